"""The choices for a hand that holds something: on a slot, at the mouth, at a site, or carried."""

import math

import numpy as np

from synoptic.agent.kinematics.arm import chest_of, pose_arm
from synoptic.agent.kinematics.trunk import Lean
from synoptic.agent.kinematics.vectors import MANY, level_axes
from synoptic.agent.planning.contacts import find_contacts, outward_faces
from synoptic.agent.planning.grips import hand_spheres
from synoptic.agent.planning.reaches import Choices, hangs
from synoptic.agent.situation import Situation, side_of
from synoptic.agent.space.obstacles import Obstacles
from synoptic.geometry.frames import UP, Array, transform_points, unit
from synoptic.geometry.mesh import triangle_areas
from synoptic.sim.instance import Instance
from synoptic.sim.requests import Place, Site, Touch

_COUNT = 240
_GAP_M = 0.004
_FACING_AWAY = 5.0  # of two keyholes, it would rather not walk round to the far one
_APPROACH_M = 0.03
# The lowest and highest arm angles from which hands are drawn.
_CARRYING = np.array(
    [(0, 0, -0.45, 0.14, -0.35, 1.45, -0.3, -0.3, -0.2), (0, 0, 0.1, 0.3, 0.2, 2.0, 1.0, 0.0, 0.1)]
)
_CRAMPED = np.array(
    [(0, 0, -0.7, 0.2, -1.0, 0.4, -0.3, -0.3, -0.2), (0, 0, 0.0, 0.5, 1.0, 2.3, 1.0, 0.3, 0.1)]
)
_HANGING = np.array(
    [(0, 0, -0.3, 0.2, -0.6, 0.3, -0.4, -1.0, -0.1), (0, 0, 0.1, 0.55, 0.6, 1.2, 1.2, 0.0, 0.1)]
)
_OFFERING = np.array(
    [(0, 0, 0.3, 0.0, -0.6, 1.0, -0.3, -0.8, -0.2), (0, 0, 0.6, 0.2, -0.2, 1.4, 0.6, -0.2, 0.1)]
)
_HOLDING_OUT = np.array(
    [(0, 0, 0.3, 0.0, -0.4, 0.6, -1.0, -0.5, -0.3), (0, 0, 0.8, 0.2, 0.1, 1.2, 0.3, 0.1, 0.1)]
)
_EATING = np.array(
    [(0, 0, 0.5, 0.0, -0.9, 2.0, -1.2, -0.5, -0.3), (0, 0, 1.1, 0.6, -0.2, 2.4, 0.5, 0.5, 0.2)]
)


def place_choices(situation: Situation, request: Place) -> Choices:
    side, rng = side_of(request.limb), situation.rng
    slots = np.array([request.container.slot_to_world(slot) for slot in request.slots])
    obstacles = situation.obstacles()
    for slot in slots:
        obstacles = obstacles.sharpened(slot[None, :3, 3] + (0, 0, 0.04), 0.16)
    chosen = slots[np.arange(_COUNT) % len(slots)]
    spins = _turns(np.tile(UP, (_COUNT, 1)), rng.uniform(0, math.tau, _COUNT))
    hands = chosen @ spins @ np.linalg.inv(request.held.to_world) @ situation.hand(side)
    hands[:, 2, 3] += 0.0005
    costs = _crowding(situation, side, hands, obstacles, letting_go=True)
    costs += rng.uniform(0, 0.4, _COUNT)
    return _choices(situation, side, hands, costs, chosen[:, :3, 2], obstacles)


def mouth_choices(
    situation: Situation, side: int, tool: Site | None, lean: Lean, effort: int
) -> Choices:
    height, rng = situation.body.height_m, situation.rng
    trunk = situation.bulk(side).trunk(situation.root, lean)
    right, forward, up = np.array(trunk.axes[3])
    mouth = np.array(trunk.origins[3]) + (0.157 * up + 0.0565 * forward) * height
    points, costs = situation.load(side)[:, :3], rng.uniform(0, 0.3, _COUNT)
    nearest = -forward
    if tool:
        axis, points = _tool_in_hand(situation, side, tool)
        tilts = rng.normal(0.65 if _is_opening(tool) else 1.4, 0.15, (_COUNT, 1))
        ways = (
            up * np.cos(tilts) - forward * np.sin(tilts) + right * rng.normal(0, 0.17, tilts.shape)
        )
        hands = _aimed(axis, unit(ways), rng)
        costs += 14 * (tilts[:, 0] - tilts.mean()) ** 2
        nearest = unit(-forward - up)
    else:
        hands = _drawn_hands(situation, side, lean, _EATING)
    if not len(points):
        arm = situation.motor.arms[side]
        points = hand_spheres(situation.body, arm.name, arm.curl)[:, :3]
    _put_extreme(
        hands,
        points,
        nearest,
        mouth + forward * (_GAP_M if situation.held(side) else 0.012) * effort**1.4,
    )
    # The hand stays low and on its own side, not in front of the eyes.
    palms = (hands @ (0, 0.04 * height, 0, 1))[:, :3] - mouth
    costs += 45 * np.maximum(palms @ up, 0) + 25 * np.maximum(0.05 - side * palms @ right, 0)
    costs += 40 * np.maximum((hands[:, :3, 3] - mouth) @ up + 0.015 * height, 0)
    aways = np.tile(unit(forward - 0.4 * up), (_COUNT, 1))
    return _choices(situation, side, hands, costs, aways, situation.obstacles())


def tool_choices(situation: Situation, request: Touch, tool: Site) -> Choices | None:
    """The tool points into the site. A vessel stops a little past level, which pours."""
    side, rng = side_of(request.limb), situation.rng
    axis, points = _tool_in_hand(situation, side, tool)
    site, costs = request.sites[0], rng.uniform(0, 0.3, _COUNT)
    if _is_opening(site):
        corners = site.triangles().reshape(-1, 3)
        centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
        targets = np.tile((*centre[:2], corners[:, 2].max()), (_COUNT, 1))
        normals, radius_m = np.tile(UP, (_COUNT, 1)), float(np.ptp(corners[:, 0])) / 2
    else:
        height = situation.body.height_m
        contacts = find_contacts(request.sites, 0.6 * height, situation.hand(side)[:3, 3], rng, 120)
        if not len(contacts.points):
            return None
        some = rng.integers(len(contacts.points), size=_COUNT)
        targets, normals, radius_m = contacts.points[some], contacts.normals[some], 0.0
        costs += contacts.costs[some]
    ways = -normals
    if _is_opening(tool):
        bearings, tilts = rng.uniform(0, math.tau, _COUNT), rng.uniform(1.62, 1.95, _COUNT)
        level = np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros(_COUNT)])
        pouring = level * np.sin(tilts)[:, None] + np.outer(np.cos(tilts), UP)
        ways = np.where(normals[:, 2:] > 0.5, pouring, ways)
        targets = targets - 0.6 * radius_m * level
    hands = _aimed(axis, ways, rng)
    if _is_opening(tool):  # a drink is poured past the thumb, so the palm ends up facing down
        hands = _spun_toward(hands, ways, rng)
    _put_extreme(hands, points, -normals, targets + _GAP_M * normals)
    obstacles = situation.obstacles()
    if not situation.world.is_held(site.instance):
        obstacles = obstacles.sharpened(targets, 0.15)
        # The side of a low boss faces along the wall, and nothing can be pointed into that.
        clear_m = obstacles.distances((targets + _APPROACH_M * normals).T)
        costs += 600 * np.maximum(0.6 * _APPROACH_M - clear_m, 0)
        toward = unit(situation.root[:2] - targets[:, :2])
        costs += _FACING_AWAY * ((normals[:, :2] * toward).sum(axis=1) < -0.05)
    costs += _crowding(situation, side, hands, obstacles)
    return _choices(situation, side, hands, costs, normals, obstacles)


def carry_choices(
    situation: Situation, side: int, lean: Lean, obstacles: Obstacles, offering: bool
) -> Choices:
    """By the body, or offered to the other hand. A vessel stays upright, and a case hangs."""
    hands = _drawn_hands(situation, side, lean, _OFFERING if offering else _CARRYING)
    cramped = np.arange(_COUNT) % 3 == 0
    hanging = hangs(situation, side) and not offering
    if hanging:
        hands = _drawn_hands(situation, side, lean, _HANGING)
    elif not offering:
        hands[cramped] = _drawn_hands(situation, side, lean, _CRAMPED)[cramped]
    item = situation.held(side)
    if item and (item.obj.slots or offering or hanging):
        _right(situation, side, hands, item)
    out_m = np.linalg.norm(hands[:, :2, 3] - situation.root[:2], axis=1)
    costs = _crowding(situation, side, hands, obstacles, 0.03)
    if offering:  # square to the other hand, and midway between the two
        right = np.array(level_axes(situation.root[2])[0])
        costs += 25 * (1 + side * hands[:, :3, 2] @ right)
        costs += 20 * np.abs((hands[:, :2, 3] - situation.root[:2]) @ right[:2] - side * 0.05)
    else:
        # Deep inside something thick there seems to be room, so the way there counts too.
        waist = np.array([*situation.root[:2], 0.63 * situation.body.height_m])
        way = waist + (hands[:, :3, 3] - waist) * np.linspace(0.2, 1, 12)[:, None, None]
        blocked = obstacles.distances(np.moveaxis(way, -1, 0)).min(axis=0) < 0.025
        costs += 3 * out_m + 200 * blocked + (25 * hands[:, 2, 3] if hanging else 3 * cramped)
        if hanging:
            costs += _before_the_knees(situation, side, hands)
    return _choices(situation, side, hands, costs, np.tile(UP, (_COUNT, 1)), obstacles)


def offer_choices(situation: Situation, side: int, point: Array, within_m: float) -> Choices:
    """The load is at about the point, upright, where another agent can take it."""
    hands, item = _drawn_hands(situation, side, Lean(), _HOLDING_OUT), situation.held(side)
    middle = situation.load(side)[:, :3].mean(axis=0)
    if item and item.obj.slots:
        _right(situation, side, hands, item)
    misses = situation.rng.normal(0, within_m, (_COUNT, 3))
    hands[:, :3, 3] = point + misses - hands[:, :3, :3] @ middle
    obstacles = situation.obstacles()
    costs = 8 * np.linalg.norm(misses, axis=1) + _crowding(situation, side, hands, obstacles, 0.03)
    return _choices(situation, side, hands, costs, -hands[:, :3, 1], obstacles)


def _right(situation: Situation, side: int, hands: Array, item: Instance) -> None:
    """Turns each hand so that the item in it is upright."""
    ups = hands[:, :3, :3] @ (situation.hand(side)[:3, :3].T @ item.to_world[:3, 2])
    righting = _turns(np.cross(ups, UP), np.arccos(ups[:, 2].clip(-1, 1)))
    hands[:, :3, :3] = righting[:, :3, :3] @ hands[:, :3, :3]


def _choices(
    situation: Situation, side: int, hands: Array, costs: Array, aways: Array, obstacles: Obstacles
) -> Choices:
    curl = situation.motor.arms[side].curl
    return Choices(hands[:, None], costs, aways, obstacles, lambda _: curl)


def _crowding(
    situation: Situation,
    side: int,
    hands: Array,
    obstacles: Obstacles,
    margin_m: float = -0.005,
    letting_go: bool = False,
) -> Array:
    """A cost for each hand that, with its load, would be inside something."""
    arm, hold = situation.motor.arms[side], situation.holds.get(side)
    curls = [arm.curl]
    if letting_go and hold and hold.curls is not None:
        curls += [hold.curls[0], hold.curls[len(hold.curls) // 3]]
    spheres = np.vstack([hand_spheres(situation.body, arm.name, curl) for curl in curls])
    spheres[:, 3] += max(-margin_m - 0.001, 0)  # the load may touch things, but not the hand
    spheres = np.vstack([spheres, situation.load(side)])
    points, radii = spheres[:, :3], spheres[:, 3]
    world = (hands[:, :3, :3] @ points.T + hands[:, :3, 3:]).transpose(1, 0, 2)
    return 3000 * np.maximum(radii + margin_m - obstacles.distances(world), 0).max(axis=1)


def _before_the_knees(situation: Situation, side: int, hands: Array) -> Array:
    """A cost for each hand whose load hangs where the legs go in a step."""
    height, load = situation.body.height_m, situation.load(side)
    points = load[:, :3] @ hands[:, :3, :3].swapaxes(1, 2) + hands[:, None, :3, 3]
    right, forward, _ = np.array(level_axes(situation.root[2]))[:, :2]
    offsets = points[..., :2] - situation.root[:2]
    inside = np.minimum.reduce(
        [
            0.11 * height - np.abs(offsets @ right),
            0.19 * height - np.abs(offsets @ forward),
            0.47 * height - points[..., 2],
        ]
    )
    return 1500 * np.maximum(inside + load[:, 3], 0).max(axis=1)


def _drawn_hands(situation: Situation, side: int, lean: Lean, angles: Array) -> Array:
    height = situation.body.height_m
    chest = chest_of(height, situation.bulk(side).trunk(situation.root, lean), side)
    drawn = situation.rng.uniform(angles[0], angles[1], (_COUNT, 9))
    wrist, along, thumb, palm = np.array(pose_arm(chest, height, tuple(drawn.T), MANY).hand)
    hands = np.tile(np.eye(4), (_COUNT, 1, 1))
    hands[:, :3] = np.array([side * thumb, along, palm, wrist]).T
    return hands


def _axis_of(site: Site) -> Array:
    """The way that a surface points, in its object's frame."""
    triangles = site.surface.triangles
    low, high = site.instance.obj.bounds
    offset = (triangles.mean(axis=(0, 1)) - (low + high) / 2) / np.maximum(high - low, 1e-6)
    if np.abs(offset).max() > 0.3:  # it is at one end
        return np.eye(3)[np.abs(offset).argmax()] * np.sign(offset[np.abs(offset).argmax()])
    mean = triangle_areas(triangles) @ outward_faces(site)[1] @ site.to_world[:3, :3]
    return (
        unit(mean) if np.linalg.norm(mean) > 0.2 * site.surface.area else np.array([0.0, 0.0, -1.0])
    )


def _is_opening(site: Site) -> bool:
    return site.instance.obj.portable and bool(_axis_of(site)[2] > 0.9)


def _tool_in_hand(situation: Situation, side: int, tool: Site) -> tuple[Array, Array]:
    """Its axis and its corners, in the Hand bone's frame."""
    to_hand = np.linalg.inv(situation.hand(side)) @ tool.to_world
    corners = tool.surface.triangles.reshape(-1, 3)
    return to_hand[:3, :3] @ _axis_of(tool), transform_points(
        to_hand, corners[:: len(corners) // 300 + 1]
    )


def _aimed(axis: Array, ways: Array, rng: np.random.Generator) -> Array:
    """Hands whose `axis` points each of the ways, spun about it at random."""
    aims = _turns(np.cross(axis, ways) + 1e-9, np.arccos((ways @ axis).clip(-1, 1)))
    return _turns(ways, rng.uniform(0, math.tau, len(ways))) @ aims


def _spun_toward(hands: Array, axes: Array, rng: np.random.Generator) -> Array:
    """Spins each about its axis until the palm faces roughly down."""
    palms, down = hands[:, :3, 2], -np.array(UP)
    across = (np.cross(axes, palms) * down).sum(axis=1)
    along = palms @ down - (palms * axes).sum(axis=1) * (axes @ down)
    return _turns(axes, np.arctan2(across, along) + rng.normal(0, 0.5, len(hands))) @ hands


def _put_extreme(hands: Array, points: Array, ways: Array, targets: Array) -> None:
    """Moves each hand so that, of its points, the one farthest that way is on the target."""
    turned = points @ hands[:, :3, :3].swapaxes(1, 2)
    farthest = (turned * np.reshape(ways, (-1, 1, 3))).sum(axis=2).argmax(axis=1)
    hands[:, :3, 3] = targets - turned[np.arange(len(hands)), farthest]


def _turns(axes: Array, angles: Array) -> Array:
    crosses = np.cross(np.eye(3), unit(axes)[:, None])
    sin, cos = np.sin(angles)[:, None, None], np.cos(angles)[:, None, None]
    turns = np.tile(np.eye(4), (len(angles), 1, 1))
    turns[:, :3, :3] += sin * crosses + (1 - cos) * crosses @ crosses
    return turns

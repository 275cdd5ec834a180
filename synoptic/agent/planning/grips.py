"""Ways of putting a hand on a surface: where, turned how, and with what room for the fingers."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from synoptic.agent.body import Body
from synoptic.agent.body_surfaces import FINGERTIP_SHAPES, surfaces_for
from synoptic.agent.flesh import FINGER_RADIUS, PALM_RADIUS, THUMB_RADIUS
from synoptic.agent.hands import CLOSED, FINGER_BONES, Side, closing, finger_frames
from synoptic.agent.kinematics.vectors import Table
from synoptic.agent.planning.contacts import Contacts
from synoptic.agent.skeleton import skeleton_for
from synoptic.agent.space.obstacles import Obstacles
from synoptic.geometry.frames import Array, unit
from synoptic.model.surfaces import HandShape
from synoptic.sim.instance import Instance
from synoptic.sim.requests import Site

GAP_M, _NEAR_M = 0.003, 0.02
_SINK_M = 0.003  # how far flesh may seem to be inside: about the error of the fine field
_ELBOW = 0.63  # in heights, above the floor
_WAY_OUT_M = np.array([0.012, 0.024, 0.04, 0.06])
_RUNGS = np.linspace(0, 1, 9)
_PALM = np.array([(x, y, 0.0) for x in (-0.014, 0.0, 0.014) for y in (0.01, 0.03, 0.05)])
_BEHIND = np.array([(0.0, y, -depth) for y in (0.0, 0.04) for depth in (0.012, 0.022)])


@dataclass(frozen=True, eq=False)
class Grips:
    sites: list[Site]
    hands: Array  # (grips, 4, 4): the Hand bone in the world
    approaches: Array  # the way that it travels as it arrives
    openings: Array  # (grips, 5): how far each digit is closed on the way in
    costs: Array

    def only(self, kept: Table) -> "Grips":
        arrays = self.hands, self.approaches, self.openings, self.costs
        return Grips([self.sites[i] for i in kept], *(array[kept] for array in arrays))


def digit_curls(shape: HandShape, shares: Array) -> Array:
    """Curls (..., 5, 3) with each digit closed by its own share (..., 5)."""
    curls = closing(shape, shares.ravel()).reshape(*shares.shape, 5, 3)
    curls = np.einsum("...ddj->...dj", curls).copy()
    if shape in FINGERTIP_SHAPES:
        curls[..., :4, :] = CLOSED[shape][:4]
    return curls


def digit_points(
    body: Body, side: Side, curls: Array, counts: tuple[int, int, int] = (5, 4, 3)
) -> tuple[Array, Array]:
    """Spheres along each digit, (..., 5, n, 3) in the Hand bone's frame, and their radii (5, 1).

    By default they are so close that no surface can pass between them.
    """
    frames = finger_frames(body, side, curls).reshape(*curls.shape[:-2], 5, 3, 4, 4)
    radii = np.array([FINGER_RADIUS] * 4 + [THUMB_RADIUS])[:, None] * body.height_m
    lengths = skeleton_for(body).lengths_m[FINGER_BONES[side]].reshape(5, 3) - radii * (0, 0, 1)
    bones = np.repeat(range(3), counts)
    along = lengths[:, bones] * np.concatenate([np.arange(1, n + 1) / n for n in counts])
    return frames[..., :3, 3][..., bones, :] + frames[..., :3, 1][..., bones, :] * along[
        ..., None
    ], radii


def hand_spheres(body: Body, side: Side, curl: Array) -> Array:
    """(n, 4) in the Hand bone's frame."""
    points, radii = digit_points(body, side, curl, (2, 1, 1))
    digits = np.concatenate([points, np.broadcast_to(radii[..., None], (5, 4, 1))], axis=-1)
    palm = np.column_stack([_PALM, np.full(len(_PALM), PALM_RADIUS)]) * body.height_m
    return np.vstack([palm, digits.reshape(-1, 4)])


def find_grips(
    body: Body,
    side: Side,
    contacts: Contacts,
    obstacles: Obstacles,
    closes: bool,
    rng: np.random.Generator,
    keep: int,
    upright: bool = False,
) -> Grips:
    """Those that leave room for the hand. `closes`: the fingers should find something to hold."""
    grips = find_palms(body, side, contacts, obstacles, closes, rng, keep, upright)
    grips = with_fingers(body, side, grips, obstacles, closes, grips.hands[:, None])
    return grips.only(np.flatnonzero(np.isfinite(grips.costs)))


def find_palms(
    body: Body,
    side: Side,
    contacts: Contacts,
    obstacles: Obstacles,
    closes: bool,
    rng: np.random.Generator,
    keep: int,
    upright: bool = False,
    whim: float = 0.0,
) -> Grips:
    """The cheapest, give or take `whim`, that leave room for the palm. Fingers come later."""
    hands, costs = _turn_hands(body, side, contacts, closes, upright, rng)
    palms = np.einsum("gij,pj->igp", hands[:, :3, :3], np.vstack([_PALM, _BEHIND]) * body.height_m)
    palms += hands[:, :3, 3].T[..., None]
    room = np.minimum(obstacles.distances(palms, _NEAR_M), palms[2]) - PALM_RADIUS * body.height_m
    room, behind = np.split(room, [len(_PALM)], axis=1)
    costs += 4 * (behind.min(axis=1) < 0)  # a hand in a slot is hard to get out
    costs += 150 * np.maximum(-room.min(axis=1) - 0.001, 0)
    fitting = np.flatnonzero(room.min(axis=1) > -_SINK_M - 0.001)
    ranks = costs[fitting] + rng.uniform(0, 1, len(fitting)) * whim
    fitting = fitting[np.argsort(ranks, kind="stable")[:keep]]
    openings = np.zeros((len(hands), 5))
    sites = [contacts.sites[index] for index in contacts.site]
    return Grips(sites, hands, contacts.approaches, openings, costs).only(fitting)


def with_fingers(
    body: Body, side: Side, grips: Grips, obstacles: Obstacles, closes: bool, hands: Array
) -> Grips:
    """Opened so that they fit in each of the hands (grips, n, 4, 4), or at an infinite cost."""
    openings, costs = grips.openings.copy(), grips.costs.copy()
    shapes = [site.surface.hand for site in grips.sites]
    for shape in dict.fromkeys(shapes):
        own = np.flatnonzero([each == shape for each in shapes])
        ladder = _ladder(body, side, shape)
        fit = _fit_fingers(ladder, hands[own], grips.approaches[own], obstacles, closes)
        openings[own], costs[own] = fit[0], costs[own] + fit[1]
    return replace(grips, openings=openings, costs=costs)


def under_base(body: Body, side: Side, grips: Grips, item: Instance) -> Array:
    """A cost for each hand that reaches below a thing's base, and so could not set it down."""
    ups = (np.linalg.inv(item.to_world) @ grips.hands)[:, 2]
    lowest_m = np.empty(len(ups))
    for shape in {site.surface.hand for site in grips.sites}:
        own = [site.surface.hand == shape for site in grips.sites]
        digits, radii = _ladder(body, side, shape)
        # The fingers open on letting go, so every step of their closing counts.
        points = np.vstack([digits[..., 4::7, :].reshape(-1, 3), _PALM * body.height_m])
        lowest_m[own] = (ups[own, :3] @ points.T).min(axis=1) + ups[own, 3] - radii.max()
    return 600 * np.maximum(item.obj.bounds[0, 2] + 0.01 - lowest_m, 0)


def close_fingers(
    body: Body, side: Side, shape: HandShape, hands: Array, opening: Array, obstacles: Obstacles
) -> Array:
    """Curls (steps, 5, 3) from the opening until each digit touches, at any moment of the hand."""

    def free_steps(curls: Array) -> Table:
        points, radii = digit_points(body, side, curls)
        world = np.einsum("mij,sdpj->isdpm", hands[:, :3, :3], points, optimize=True)
        world += hands[:, :3, 3].T[:, None, None, None]
        room = np.minimum(obstacles.distances(world, _NEAR_M), world[2]).min(axis=-1) - radii
        clear = (room >= np.minimum(room[0], 0.001) - 0.001).all(axis=2)
        return np.maximum(np.cumprod(clear, axis=0).sum(axis=0) - 1, 0)

    steps = np.linspace(0, 1, 25)[:, None]
    shares = opening + (1 - opening) * steps
    stops = shares[free_steps(digit_curls(shape, shares)), range(5)]
    together = digit_curls(shape, opening + (stops - opening) * steps[::2])
    further = together[-1].copy()  # a finger that is stopped near its root still curls at its tip
    further[:4, 1:], further[4, 2] = CLOSED[shape][:4, 1:], 1.4 * CLOSED[shape][4, 2]
    curling = together[-1] + (further - together[-1]) * steps[::2, None]
    last = curling[free_steps(curling), range(5)]
    return np.concatenate([together, together[-1] + (last - together[-1]) * steps[4::4, None]])


@lru_cache(maxsize=64)
def _ladder(body: Body, side: Side, shape: HandShape) -> tuple[Array, Array]:
    return digit_points(body, side, digit_curls(shape, np.tile(_RUNGS[:, None], 5)))


@lru_cache(maxsize=64)
def touching_frame(body: Body, side: Side, shape: HandShape) -> Table:
    """From the Hand bone to a frame on the skin whose Z points into the object."""
    frame = np.eye(4)
    if shape in FINGERTIP_SHAPES:
        tip = finger_frames(body, side, CLOSED[shape])[2]
        frame[:3, :3] = np.column_stack([tip[:3, 0], -tip[:3, 2], tip[:3, 1]])
        frame[:, 3] = tip @ (*surfaces_for(body)[f"{side}_fingertip"].point, 1)
    else:
        frame[:3, 3] = surfaces_for(body)[f"{side}_palm"].point
    return np.linalg.inv(frame)


def _turn_hands(
    body: Body,
    side: Side,
    contacts: Contacts,
    closes: bool,
    thumb_up: bool,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """A hand for each contact: across a bar, thumb up on a vessel, and any way on the rest."""
    normals, count = contacts.normals, len(contacts.normals)
    sign = 1 if side == "right" else -1
    upright = np.array([thumb_up or _has_working_end(site) for site in contacts.sites])[
        contacts.site
    ]
    lengthwise = contacts.lengthwise * rng.choice((-1, 1), (count, 1))
    wanted = np.where(upright[:, None], (0.0, 0.0, 1.0), lengthwise)
    wanted += rng.normal(0, 1, (count, 3)) * rng.choice((0.08, 0.2, 0.5), (count, 1))
    thumbs = unit(wanted - normals * (wanted * normals).sum(axis=1, keepdims=True))
    frames = np.tile(np.eye(4), (count, 1, 1))
    frames[:, :3, 0], frames[:, :3, 2] = sign * thumbs, -normals
    frames[:, :3, 1] = np.cross(-normals, sign * thumbs)
    frames[:, :3, 3] = contacts.points + GAP_M * normals
    own = np.array([touching_frame(body, side, site.surface.hand) for site in contacts.sites])
    askew = np.linalg.norm(np.cross(thumbs, contacts.lengthwise), axis=1) ** 2
    costs = contacts.costs + (3.0 if closes else 0.5) * askew + rng.uniform(0, 0.4, count)
    # A fancy for one side and one slant: the best of many draws is otherwise much the same.
    if closes:
        side_fancied, slant_fancied = rng.normal(0, 0.6, (2, 3))
        costs += normals @ side_fancied + np.cross(normals, thumbs) @ slant_fancied
    tops = np.array([_top_of(site) for site in contacts.sites])[contacts.site]
    near_top = np.maximum(contacts.points[:, 2] + 0.036 * body.height_m - tops, 0)
    costs += np.where(upright, 22 * (1 - thumbs[:, 2]) + 60 * near_top, 0)
    costs += 5 * np.maximum(-thumbs[:, 2] - 0.3, 0)
    costs += 3 * np.maximum(normals[:, 2] * -1 - 0.3, 0)
    hands = frames @ own[contacts.site]
    # Fingers that point up from below the elbow would have the whole body squat to follow them.
    low = np.clip((_ELBOW - contacts.points[:, 2] / body.height_m) / 0.12, 0, 1)
    costs += 14 * low * np.maximum(hands[:, 2, 1] - 0.25, 0)
    hanging = np.array([hangs_from(site) for site in contacts.sites])[contacts.site]
    costs += 7 * hanging * (1 + frames[:, 2, 1])  # fingers down, for the arm to hang as well
    return hands, costs


def hangs_from(site: Site) -> bool:
    """Whether the site is a handle on top of something big, such as a case or a bucket."""
    low, high = site.instance.obj.bounds[:, 2]
    above_m = site.surface.triangles[..., 2].min() - low
    return bool(site.instance.obj.portable and above_m > max(0.18, 0.85 * (high - low)))


def _top_of(site: Site) -> float:
    return float(site.instance.to_world[2, 3] + site.instance.obj.bounds[1, 2])


def _has_working_end(site: Site) -> bool:
    """A loose thing with a rim, a neck or a tip is held from the side, to leave that free."""
    obj = site.instance.obj
    if hangs_from(site):
        return False
    others = (s for s in obj.surfaces if s.kind == "interaction" and s is not site.surface)
    return obj.portable and (bool(obj.slots) or any(others))


def _fit_fingers(
    ladder: tuple[Array, Array], hands: Array, approaches: Array, obstacles: Obstacles, closes: bool
) -> tuple[Array, Array]:
    points, radii = ladder

    def placed(frames: Array, local: Array) -> Array:
        world = frames[:, :3, :3] @ local.reshape(-1, 3).T + frames[:, :3, 3:]
        return world.transpose(1, 0, 2).reshape(3, len(frames), *local.shape[:3])

    def room_at(centres: Array) -> Array:
        return (np.minimum(obstacles.distances(centres, _NEAR_M), centres[2]) - radii).min(axis=-1)

    world = placed(hands[:, 0], points)
    fits = room_at(world) > -_SINK_M + 0.001
    for later in hands.swapaxes(0, 1)[1:]:
        if len(moved := np.flatnonzero((later != hands[:, 0]).any(axis=(1, 2)))):
            room = room_at(placed(later[moved], points[:6, :, 1::2]))
            fits[moved, :6] &= room > -_SINK_M + 0.001
    earlier = world[:, :, :6, :, -1:] - 0.02 * approaches.T[..., None, None, None]
    easiest = (0.13, 0.13, 0.13, 0.13, 0.375 if closes else 0.0)
    reluctance = np.abs(_RUNGS[:6, None] - easiest) * (1.5, 1.5, 1.5, 1.5, 4.0) + 1.5 * (
        room_at(earlier) < -_SINK_M
    )
    reluctance[:, :5] += 0.2 * ~fits[:, 1:6]
    reluctance[~fits[:, :6]] = np.inf
    opened = reluctance.argmin(axis=1)
    costs = reluctance.min(axis=1).sum(axis=1) * 0.5
    if closes:
        blocked = ~fits & (np.arange(len(_RUNGS))[:, None] > opened[:, None])
        wraps = np.where(blocked.any(axis=1), _RUNGS[blocked.argmax(axis=1)], 1.1)[:, :4]
        costs += (np.maximum(0.5 - wraps, 0) * 2.5 + 0.25 * (wraps > 1)).sum(axis=1)
    return _RUNGS[opened], costs


def hindrances(body: Body, side: Side, grips: Grips, hands: Array, obstacles: Obstacles) -> Array:
    """A cost for each grip that is hard to get into or out of, or is carried into something.

    The hands are (grips, moments, 4, 4).
    """
    rungs = np.rint(grips.openings * (len(_RUNGS) - 1)).astype(int)
    ladders = {s.surface.hand: _ladder(body, side, s.surface.hand)[0] for s in grips.sites}
    digits = np.array([ladders[site.surface.hand] for site in grips.sites])
    digits = digits[np.arange(len(rungs))[:, None], rungs, np.arange(5), 4::7].reshape(-1, 10, 3)
    palm = np.broadcast_to(_PALM * body.height_m, (len(digits), *_PALM.shape))
    local = np.concatenate([palm, digits], axis=1)
    radii = np.repeat((PALM_RADIUS, FINGER_RADIUS), (len(_PALM), 10))[:, None, None] * body.height_m
    turns = hands[..., :3, :3]
    world = (turns @ local.swapaxes(1, 2)[:, None] + hands[..., :3, 3:]).transpose(2, 3, 0, 1)
    costs = np.zeros(len(hands))
    if hands.shape[1] > 1:
        room = np.minimum(obstacles.distances(world, _NEAR_M), world[2])
        depths = np.minimum(room[..., :1], radii) - room
        costs += 2000 * np.maximum(depths.max(axis=(0, 2)) - 0.004, 0)
    backward = -np.einsum("gij,gi->gj", turns[:, 0], grips.approaches)
    ways = unit(np.stack([backward, backward - (0, 1.2, 0), backward - (0, 8, 0)], axis=1))
    for moment in {0, hands.shape[1] - 1}:
        offsets = (ways @ turns[:, moment].swapaxes(1, 2))[:, :, None] * _WAY_OUT_M[:, None]
        points = (
            world[..., moment, None]
            + offsets.reshape(len(hands), -1, 3).transpose(2, 0, 1)[:, None]
        )
        room = np.minimum(obstacles.at([moment]).distances(points, _NEAR_M), points[2]) - radii
        depths = -room.min(axis=0).reshape(len(hands), 3, -1).min(axis=2)
        costs += (1500 * np.maximum(depths - 0.001, 0) + (0, 1.0, 2.5)).min(axis=1)
    return costs

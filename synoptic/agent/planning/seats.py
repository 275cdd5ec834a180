"""Sitting down: where on a seat, facing which way, and how the hips and feet get there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from synoptic.agent.flesh import girth
from synoptic.agent.kinematics.leg import ANKLE_Z, SHIN, THIGH, Foot, ankle_of
from synoptic.agent.kinematics.trunk import HIP_X, HIP_Z, Lean, Seat
from synoptic.agent.kinematics.vectors import LEFT, RIGHT, Num, clamp, heading_of, smoothstep
from synoptic.agent.planning.bulk import Bulk
from synoptic.agent.planning.contacts import find_contacts
from synoptic.agent.resting import carried_down
from synoptic.agent.situation import Situation
from synoptic.agent.space.floor import FloorMap, Region
from synoptic.agent.space.marks import nearest_marks
from synoptic.agent.space.obstacles import Obstacles
from synoptic.agent.walking.routes import Walker
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import triangle_areas
from synoptic.geometry.rays import cast
from synoptic.sim.failure import Failure
from synoptic.sim.requests import Site

_HIGHEST = 0.46  # all lengths here are in heights
_DEEPEST = 0.19  # from the hips to the seat's edge, which must stay behind the knees
_MOST_STRETCH = 0.03  # by which the feet may be farther out than they need
_MOST_HEEL_RAD = 0.5
_BOWING_ROOM_M = 0.06


@dataclass(frozen=True, eq=False)
class Sitting:
    site: Site
    root: Array
    seat: Seat
    profile: Array  # (n, 2): the seat under the thighs, ahead of the feet and above the floor
    thick: float

    def at(self, share: float) -> tuple[Seat, float, float, float]:
        """On the way down: the hips, and the feet's way forward, lift and pitch."""
        end, hip, thigh = self.seat, self._hip(share), self.thigh_rad(share)
        bow = float(_bow(share, end.drop))
        tilt = min(end.tilt * share + 0.55 * bow, math.radians(115) - thigh)
        bend = end.bend * share + (0.45 + 0.5 * self._lowness) * bow
        bend = min(bend, (math.radians(136) - thigh - tilt) / 0.6)
        held_up = thigh > _thigh_angle(hip, (0.0, ANKLE_Z))
        feet = _feet_under(hip, thigh) if held_up else (0.0, 0.0, 0.0)
        return Seat(-hip[0], HIP_Z - hip[1], tilt, bend, max(share, 1e-6)), *feet

    def thigh_rad(self, share: float) -> float:
        hip = self._hip(share)
        return max(_thigh_angle(hip, (0.0, ANKLE_Z)), self._clearing(hip))

    @property
    def _lowness(self) -> float:
        return clamp((self.seat.drop - 0.3) / 0.17, 0.0, 1.0)

    def _hip(self, share: float) -> tuple[float, float]:
        """Onto a seat the hips go back first; onto the ground they go down first."""
        low, bulge = self._lowness, share * (1 - share)
        back = self.seat.back * (share + bulge * (0.6 - 0.55 * low))
        drop = self.seat.drop * (share + bulge * (0.55 * low - 0.3))
        return -back, HIP_Z - drop

    def _clearing(self, hip: tuple[float, float]) -> float:
        """The least angle, from straight down, at which the thigh passes over the seat."""
        if not len(self.profile):
            return -1.0
        ahead, below = self.profile[:, 0] - hip[0], hip[1] - self.profile[:, 1]
        distances = np.hypot(ahead, below)
        radii = np.interp(distances, (0.08, THIGH), (0.046, 0.033)) * self.thick
        return float((np.arctan2(ahead, below) + np.arcsin(np.minimum(radii / distances, 1))).max())


def plan_sitting(
    situation: Situation, sites: Sequence[Site], floor: FloorMap, place: Region | None = None
) -> Sitting | Failure:
    """From the place, if one is given and it can."""
    height, rng, thick = situation.body.height_m, situation.rng, girth(situation.body)
    name, ids = sites[0].surface.name, tuple(site.surface.id for site in sites)
    # Only the edge of a deep seat will do for a small body, so it tries more spots there.
    area_m2 = sum(triangle_areas(site.triangles()).sum() for site in sites)
    count = round(50 * clamp(area_m2 / (0.4 * height) ** 2, 1, 3))
    contacts = find_contacts(sites, 0.25 * height, np.array([*situation.root[:2], 1]), rng, count)
    level = np.flatnonzero(contacts.normals[:, 2] > 0.7)
    if not len(level):
        return Failure("no-room", f"No part of {name} faces up within 45°. Paint its top.", ids)
    lowest_m = contacts.points[level, 2].min()
    if lowest_m > _HIGHEST * height:
        reach = f"a {height:.2f} m agent can get onto a seat {_HIGHEST * height:.2f} m up"
        return Failure("out-of-reach", f"{name} is {lowest_m:.2f} m up; {reach}.", ids)
    # Nobody sits dead square, or just the same twice.
    askew, aside_m, deeper, stretched = rng.uniform(
        (-0.13, -0.04, -0.02, 0), (0.13, 0.04, 0.02, _MOST_STRETCH)
    )
    chosen = np.repeat(level, 16)
    points = contacts.points[chosen]
    headings = np.tile(np.arange(16) * math.tau / 16, len(level)) + rng.normal(
        askew, 0.04, len(chosen)
    )
    forward = np.column_stack([np.sin(headings), -np.cos(headings), 0 * headings])
    obstacles = situation.obstacles()
    hips = points[:, 2] / height + 0.06 * thick - 0.004
    low = np.maximum(0.25 - hips, 0)

    def edges_and_least_backs(forward: Array) -> tuple[Array, Array]:
        edges = _edges(obstacles, points, forward, height) * (points[:, 2:] > 0.05).T
        for_legs = 0.225 + 0.68 * low - 2.0 * np.maximum(hips - 0.31, 0)
        return edges, np.maximum(edges.max(axis=0) + 0.065, for_legs)

    backs = edges_and_least_backs(forward)[1] + stretched
    feet = points[:, :2] + forward[:, :2] * (backs * height)[:, None]
    to_marks = nearest_marks(situation.world.seed, feet) - points[:, :2]
    headings = heading_of(*to_marks.T)
    forward = np.column_stack([np.sin(headings), -np.cos(headings), 0 * headings])
    edges, least = edges_and_least_backs(forward)
    on_marks = np.linalg.norm(to_marks, axis=1) / height
    backs = np.clip(on_marks, least, least + _MOST_STRETCH)
    seats = Seat(backs, HIP_Z - hips - 0.02 * low, -0.06 - 2.0 * low, 0.14 + 2.3 * low, 1.0)
    roots = np.column_stack([points[:, :2] + forward[:, :2] * (backs * height)[:, None], headings])

    bulk = situation.bulk()
    depths = Walker(bulk, obstacles).depths(roots, outline=True).max(axis=0) + 0.01
    seated, lean = replace(bulk, seat=seats), Lean(*np.zeros((4, len(roots))))
    centres = seated.centres(tuple(roots.T), lean, seated.trunk(roots.T, lean), {})
    above = bulk.spheres.of("belly", "chest", "head", "shoulder", "upper_arm")
    above[:2] = False  # the spheres that are sat on
    inside = bulk.spheres.radii[above, None] + 0.012 - obstacles.distances(centres[:, above])
    depths = np.maximum(depths, inside.max(axis=0))
    wanted = np.clip(0.15 - 0.9 * np.maximum(hips - 0.3, 0), 0.1, 1) * (points[:, 2] > 0.05)
    costs = 300 * np.maximum(depths, 0) + 25 * np.abs(edges - wanted - deeper * (wanted > 0)).sum(
        axis=0
    )
    costs += 30 * np.ptp(edges, axis=0) + rng.uniform(0, 0.4, len(roots)) + 4 * (backs != on_marks)
    middle = contacts.points[level].mean(axis=0)
    costs += (
        6 * np.abs(np.cross(points - middle, forward)[:, 2] - aside_m)
        + 0.15 * contacts.costs[chosen]
    )
    costs += 100 * (edges.max(axis=0) > _DEEPEST) + 100 * (points[:, 2] > _HIGHEST * height)
    costs += 0.4 * np.minimum(floor.cost_to(roots[:, :2]), 300)
    elbows = centres[:, bulk.spheres.of("upper_arm")]  # they swing out on the way down
    costs += 60 * np.maximum(0.065 * height - obstacles.distances(elbows).min(axis=0), 0)
    hands = _hands_on_the_way(roots, forward, HIP_Z - hips, height)
    costs += 120 * np.maximum(0.04 * height - obstacles.distances(hands).min(axis=0), 0)
    raised_rad = 3 * float(np.median(low))
    for share in (0.35, 0.65, 1.0):
        costs += 400 * _bowing_depths(bulk, obstacles, roots, seats, share, raised_rad)
    if place:
        costs += 25 * place.signed(roots[:, :2])[0].clip(0, 0.4)
    best = int(costs.argmin())
    if costs[best] > 100 or depths[best] > 0.02:
        sentence = (
            f"There is no room for a {height:.2f} m agent to sit on {name}: it needs a place "
            f"within {_DEEPEST * height:.2f} m of an edge, {0.2 * height:.2f} m wide, with floor "
            "in front."
        )
        return Failure("no-room", sentence, ids)
    seat = Seat(*(float(np.broadcast_to(value, len(roots))[best]) for value in seats))
    site = sites[contacts.site[chosen[best]]]
    profile = _profile(site, points[best], forward[best], height) - (seat.back, 0)
    return Sitting(site, roots[best], seat, profile, thick)


def foot_on_the_way(
    height_m: float, planted: Foot, heading: float, ahead: float, lift: float, pitch: float
) -> Foot:
    x, y = (
        planted.x + math.sin(heading) * ahead * height_m,
        planted.y - math.cos(heading) * ahead * height_m,
    )
    return Foot(x, y, planted.heading, lift * height_m, pitch)


def _bow(share: float, drop: Num) -> Num:
    """How far the trunk bows forward, that share of the way down to a seat."""
    return math.sin(math.pi * share) * np.minimum(2.6 * drop, 0.8)


def _bowing_depths(
    bulk: Bulk, obstacles: Obstacles, roots: Array, seats: Seat, share: float, raised_rad: float
) -> Array:
    """For each root, about how far the head and any load are in things, part of the way down."""
    arms, exposed = dict(bulk.arms), bulk.spheres.of("head")
    for side, arm in bulk.arms.items():
        if arm.carry is not None:
            arms[side] = replace(arm, carry=carried_down(arm.carry, share, raised_rad))
            exposed |= bulk.spheres.of("forearm", "hand") & (bulk.spheres.sides == side)
    bow = _bow(share, seats.drop)
    back, drop, tilt, bend = (share * value for value in seats[:4])
    bowed = replace(
        bulk, arms=arms, seat=Seat(back, drop, tilt + 0.55 * bow, bend + 0.7 * bow, share)
    )
    lean = Lean(*np.zeros((4, len(roots))))
    centres = bowed.centres(tuple(roots.T), lean, bowed.trunk(roots.T, lean), {})[:, exposed]
    depths = bulk.spheres.radii[exposed, None] + _BOWING_ROOM_M - obstacles.distances(centres)
    return np.maximum(depths, 0).max(axis=0)


def _hands_on_the_way(roots: Array, forward: Array, drops: Array, height_m: float) -> Array:
    """(3, points, roots): where the fingers pass as they swing out round the thighs to the lap."""
    across, up = np.cross(forward, (0, 0, 1)), np.array([0.0, 0.0, 1.0])
    offsets = [
        side * out * across + ahead * forward + (0.43 - sunk * drops)[:, None] * up
        for out, ahead, sunk in ((0.185, 0.05, 0.05), (0.185, 0.015, 0.17), (0.16, -0.015, 0.3))
        for side in (LEFT, RIGHT)
    ]
    return np.moveaxis(roots * (1, 1, 0) + height_m * np.array(offsets), -1, 0)


def _thigh_lines(points: Array, forward: Array, height_m: float, stops: Array) -> Array:
    """(sides, ..., stops, 3)"""
    across = np.cross(forward, (0, 0, 1)) * HIP_X * height_m
    starts = np.array([points + side * across for side in (LEFT, RIGHT)])
    return starts[..., None, :] + forward[..., None, :] * (stops * height_m)[:, None]


def _edges(obstacles: Obstacles, points: Array, forward: Array, height_m: float) -> Array:
    """How far the seat goes on under each thigh."""
    stops = np.arange(0, 0.26, 0.0125)
    distances = obstacles.distances(
        np.moveaxis(_thigh_lines(points, forward, height_m, stops), -1, 0)
    )
    return ((distances < 0.022) * stops).max(axis=-1) - 0.005


def _profile(site: Site, point: Array, forward: Array, height_m: float) -> Array:
    stops = np.arange(0.02, THIGH, 0.005)
    starts = _thigh_lines(point + np.array([0, 0, 0.06]), forward, height_m, stops)
    falls = cast(site.instance.placed(), starts, (0, 0, -1)).distance.reshape(2, -1).min(axis=0)
    under = falls < 0.14
    return np.column_stack([stops[under], (point[2] + 0.06 - falls[under]) / height_m])


def _thigh_angle(hip: tuple[float, float], ankle: tuple[float, float]) -> float:
    ahead, below = ankle[0] - hip[0], hip[1] - ankle[1]
    span = math.hypot(ahead, below)
    cos = (THIGH**2 - SHIN**2 + span**2) / (2 * THIGH * span)
    return math.atan2(ahead, below) + math.acos(min(cos, 1.0))


def _feet_under(hip: tuple[float, float], thigh: float) -> tuple[float, float, float]:
    """A thigh that the seat holds up lifts the heel, and then the whole foot, which dangles."""
    knee = (hip[0] + THIGH * math.sin(thigh), hip[1] - THIGH * math.cos(thigh))

    def shortfall(pitch: float, ahead: float = 0.0) -> float:
        _, y, z = ankle_of(1.0, Foot(0.0, -ahead, 0.0), pitch)
        return knee[1] - math.sqrt(max(SHIN**2 - (knee[0] + y) ** 2, 0.01)) - z

    if (lift := shortfall(_MOST_HEEL_RAD)) < 0:
        pitches = np.linspace(_MOST_HEEL_RAD, 0, 6)
        return 0.0, 0.0, float(np.interp(0, [shortfall(p) for p in pitches], pitches))
    ahead = max(knee[0] - 0.06, 0.0) * smoothstep((lift - 0.008) / 0.09)
    return ahead, shortfall(_MOST_HEEL_RAD, ahead), _MOST_HEEL_RAD

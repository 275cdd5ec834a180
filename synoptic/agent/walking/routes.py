"""From a path over the floor to where the body is, and which way it faces, at every tick."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synoptic.agent.kinematics.vectors import Table, heading_of, wrapped
from synoptic.agent.planning.bulk import Bulk
from synoptic.agent.space.floor import FloorMap
from synoptic.agent.space.obstacles import Obstacles
from synoptic.geometry.frames import Array
from synoptic.sim.actor import TICK_S

DUCKS = np.linspace(0, 1, 7)[:, None] * (0.13, 0.85, 0.0, 0.0)  # leans, from upright to lowest
TURN_RAD_S = 1.9
_SPACING_M = 0.07
_HANDS_OUT = 0.03  # in heights
_OFFSETS = np.arange(-12, 12) * math.tau / 24  # of the heading from the way of travel


@dataclass(frozen=True, eq=False)
class Route:
    roots: Array  # (ticks, 3)
    leans: Array  # (ticks, 4)
    swings: Array  # (ticks,): the share of their full swing that the arms have room for
    depth_m: float  # how much deeper into something it goes than its ends are
    blocked_at: Array


def top_speed(height_m: float, offset_rad: Array) -> Array:
    """When travelling at an angle to the way that the body faces."""
    cos, sin = np.cos(offset_rad), np.sin(offset_rad)
    lengthways = np.where(cos > 0, 1.12 * (height_m / 1.75) ** 0.7, 0.4 * height_m)
    return 1 / np.hypot(cos / lengthways, sin / (0.28 * height_m))


class Walker:
    """The resting body as spheres that can be put anywhere on the floor."""

    def __init__(self, bulk: Bulk, obstacles: Obstacles) -> None:
        spheres = bulk.spheres
        kept = np.flatnonzero(~spheres.of("upright", "overhead", "relaxed"))
        self.height_m, self._obstacles = bulk.body.height_m, obstacles
        self._bulk, self._kept, self._radii = bulk, kept, spheres.radii[kept]
        self._high = spheres.of("head", "shoulder", "chest")[kept]
        self._hands = np.flatnonzero(spheres.of("hand")[kept])
        self._outline = np.flatnonzero(
            spheres.of("foot", "hand", "stride")[kept] | (np.arange(len(kept)) % 3 == 1)
        )

    @cached_property
    def _shapes(self) -> Array:
        return self._bulk.standing(DUCKS)[:, self._kept]

    def depths(self, roots: Array, ducks: Table | int = 0, outline: bool = False) -> Array:
        """(spheres, ...) for roots (..., 3): how far each is inside something."""
        some = self._outline if outline else slice(None)
        centres = self._placed(roots, ducks, some)
        return (self._radii[some] - self._obstacles.distances(centres).T).T

    def hand_depth(self, root: Array, side: int) -> float:
        """How far that hand or its load is inside something."""
        own = self._hands[self._bulk.spheres.sides[self._kept][self._hands] == side]
        return float(self.depths(root[None])[own].max())

    def ducks(self, roots: Array) -> Table:
        """The least of DUCKS that clears the head and shoulders at each of the roots (n, 3)."""
        levels = np.broadcast_to(np.arange(len(DUCKS))[:, None], (len(DUCKS), len(roots)))
        spots = np.broadcast_to(roots, (len(DUCKS), *roots.shape))
        depths = self.depths(spots, levels)[self._high].max(axis=0)
        return (np.maximum(depths + 0.035, 0) + 0.004 * levels).argmin(axis=0)

    def headroom(self, spots: Array) -> Array:
        """Round the head of one who stands upright at each of the spots (n, 2)."""
        heads = np.array([*spots.T[:2], np.full(len(spots), 0.94 * self.height_m)])
        return self._obstacles.distances(heads) - 0.075 * self.height_m

    def resting_duck(self, root: Array) -> int:
        """Upright, unless that would put the head into something."""
        return 0 if self.headroom(root[None])[0] > 0 else int(self.ducks(root[None])[0])

    def arm_room(self, roots: Array, ducks: Table) -> Array:
        """For each root, from 0 when the hands are at something to 1 when they can swing freely."""
        centres = self._placed(roots, ducks, self._hands)
        return np.clip((self._obstacles.distances(centres).min(axis=0) - 0.09) / 0.12, 0, 1)

    def pushes(self, roots: Array, ducks: Table, roomy: bool = False) -> tuple[Array, Array, Array]:
        """For each root: the worst depth, the way out of it, and where it is.

        `roomy` allows for the hands, which swing out to pass a thigh that steps aside.
        """
        centres = self._placed(roots, ducks, slice(None))
        distances, slopes = self._obstacles.slopes(centres)
        depths = self._radii[:, None] - distances
        depths[self._hands] += _HANDS_OUT * self.height_m * roomy
        worst, each = depths.argmax(axis=0), np.arange(len(roots))
        return depths[worst, each], slopes[:2, worst, each].T, centres[:, worst, each].T

    def _placed(self, roots: Array, ducks: Table | int, some: Table | slice) -> Array:
        x, y, z = self._shapes[:, some][:, :, np.broadcast_to(ducks, roots.shape[:-1])]
        cos, sin = np.cos(roots[..., 2]), np.sin(roots[..., 2])
        return np.array([roots[..., 0] + x * cos - y * sin, roots[..., 1] + x * sin + y * cos, z])


def plan_route(
    walker: Walker, floor: FloorMap, start: Array, goal: Array, duration_s: float | None = None
) -> Route | None:
    """Start and goal are x, y and heading."""
    corners = floor.path_to(goal[:2])
    if corners is None:
        return None
    points = _rounded(corners)
    ways = np.unwrap(heading_of(*np.gradient(points, axis=0).T))
    ducks = np.zeros(len(points), int)
    if floor.must_duck(points):
        ducks = _widened(walker.ducks(np.column_stack([points, ways])), 3)
    for end, order in ((start, slice(None)), (goal, slice(None, None, -1))):
        if level := walker.resting_duck(end):  # it stays down until it is out from under
            under = np.append(walker.headroom(points[order]) < 0.05, False).argmin()
            ducks[order][: under + 2] = np.maximum(ducks[order][: under + 2], level)
    nodes, levels = _face(walker, floor, points, ways, ducks, start[2], goal[2])
    roots, ducking = _timed(walker.height_m, nodes, levels, duration_s)
    every = np.unique(np.append(np.arange(0, len(roots), 4), len(roots) - 1))
    ducks = np.rint(ducking[every]).astype(int)
    tried = []
    for attempt, roomy in enumerate((True, True, False, False, False, False)):
        tried.append(roots.copy())
        if attempt == 2:  # between two jambs, making room on one side takes it from the other
            roots = min(tried[::-1], key=lambda each: walker.pushes(each[every], ducks)[0].max())
        depths, ways_out, where = walker.pushes(roots[every], ducks, roomy)
        allowed = max(depths[0], depths[-1], -0.02)
        if depths.max() <= allowed + 0.004 and roomy and allowed > 0:
            continue
        if depths.max() <= allowed + 0.004 or attempt == 5:
            break
        shoves = ways_out * np.maximum(depths - allowed, 0)[:, None] * 2.2
        shoves = np.column_stack([np.interp(range(len(roots)), every, s) for s in shoves.T])
        inner = np.minimum(np.arange(len(roots)), np.arange(len(roots))[::-1])
        roots[:, :2] += smoothed(shoves, 12)[12:-12] * np.minimum(inner / 15, 1)[:, None]
    leans = ducking[:, None] * DUCKS[1]
    swings = -_widened(-walker.arm_room(roots[every], ducks), 4)
    return Route(
        roots,
        leans,
        np.interp(range(len(roots)), every, swings),
        float(depths.max() - max(allowed, 0)),
        where[depths.argmax()],
    )


def _rounded(corners: Array) -> Array:
    so_far = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1))])
    stops = np.linspace(0, so_far[-1], int(so_far[-1] / _SPACING_M) + 2)
    points = np.column_stack([np.interp(stops, so_far, column) for column in corners.T])
    for _ in range(8 * (len(corners) > 2)):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    return points


def _widened(levels: Table, by: int) -> Table:
    return np.lib.stride_tricks.sliding_window_view(np.pad(levels, by), 2 * by + 1).max(axis=1)


def _face(
    walker: Walker,
    floor: FloorMap,
    points: Array,
    ways: Array,
    ducks: Table,
    first: float,
    last: float,
) -> tuple[Array, Array]:
    """Chooses the heading at each point: forward where it can, sideways or back where it must."""
    count, choices = len(points), len(_OFFSETS)
    headings = ways[:, None] + _OFFSETS
    squeeze = np.zeros((count, choices))
    tight = np.flatnonzero(floor.room_at(points) < 0.3 * walker.height_m)
    if len(tight):
        roots = np.dstack([np.repeat(points[tight, None], choices, axis=1), headings[tight]])
        depths = walker.depths(roots, ducks[tight, None], outline=True).max(axis=0)
        squeeze[tight] = 3 * np.maximum(depths + 0.05, 0) + 60 * np.maximum(depths + 0.01, 0)
    spacing = math.dist(points[0], points[1])
    slowness = spacing / top_speed(walker.height_m, _OFFSETS) * (1.3 - 0.3 * np.cos(_OFFSETS))
    index = np.arange(choices)
    notches = (index - index[:, None] + choices // 2) % choices - choices // 2
    turning = np.abs(notches) * (0.6 * math.tau / choices / TURN_RAD_S) + 0.004 * notches**2
    passed = np.cumsum(np.tile(squeeze, 3), axis=1)
    begin = index[:, None] + choices
    back = notches < 0
    swept = np.abs(passed[:, begin + notches - back] - passed[:, begin - back])
    start, goal = (
        int(np.abs(wrapped(headings[i] - h)).argmin()) for i, h in ((0, first), (-1, last))
    )
    costs, came_from = np.where(index == start, 0.0, np.inf), []
    for point in range(count):
        totals = costs[:, None] + turning + swept[point]
        came_from.append(totals.argmin(axis=0))
        costs = totals.min(axis=0) + slowness + squeeze[point]
    leaving = [goal]
    for choice in came_from[::-1]:
        leaving.append(int(choice[leaving[-1]]))
    chosen = np.array(leaving[::-1])  # on arriving at each point, and on leaving the last
    offsets = _OFFSETS[start] + np.concatenate(
        [[0], np.cumsum(notches[chosen[:-1], chosen[1:]])]
    ) * (math.tau / choices)
    facing = np.column_stack([ways + offsets[:-1], ways + offsets[1:]]).ravel()
    facing += first - facing[0] - wrapped(first - facing[0])
    lacking = first - facing[0], wrapped(last - facing[-1])
    fading = np.maximum(1 - np.arange(len(facing)) / min(len(facing) - 1, 10), 0)
    facing += lacking[0] * fading + lacking[1] * fading[::-1]
    # A small turn is made while walking on; a large one is made on the spot.
    pairs = facing.reshape(-1, 2)
    kept = np.ones(pairs.shape, bool)
    small = np.flatnonzero(np.abs(pairs[1:-1, 1] - pairs[1:-1, 0]) < 0.6) + 1
    pairs[small, 0], kept[small, 1] = pairs[small].mean(axis=1), False
    nodes = np.column_stack([np.repeat(points, 2, axis=0), facing])[kept.ravel()]
    for _ in range(3):
        nodes[1:-1, 2] = (nodes[:-2, 2] + 2 * nodes[1:-1, 2] + nodes[2:, 2]) / 4
    return nodes, np.repeat(ducks, 2)[kept.ravel()]


def _timed(
    height_m: float, nodes: Array, ducks: Table, duration_s: float | None
) -> tuple[Array, Array]:
    moves = np.diff(nodes, axis=0)
    offsets = nodes[1:, 2] - heading_of(moves[:, 0], moves[:, 1])
    speeds = top_speed(height_m, offsets) / (1 + 0.25 * ducks[1:])
    going, turning = np.hypot(*moves.T[:2]) / speeds, np.abs(moves[:, 2]) / TURN_RAD_S
    # It slows for a bend, or the outer foot would be left behind.
    bends = np.convolve(np.pad(turning, 2), np.ones(5) / 5, "valid")
    seconds = np.hypot(going * (1 + np.minimum(0.6 * bends / (going + 1e-9), 0.7)), turning) + 1e-6
    times, half = np.concatenate([[0], np.cumsum(seconds)]), 17
    if duration_s:
        times *= max((duration_s - 2 * half * TICK_S - 0.3) / times[-1], 0.9)
    ticks = np.arange(0, times[-1] + TICK_S, TICK_S)
    rows = np.column_stack([np.interp(ticks, times, column) for column in (*nodes.T, ducks)])
    rows = smoothed(rows, half)
    return rows[:, :3], rows[:, 3]


def smoothed(rows: Array, half: int) -> Array:
    """Longer by `half` at each end, where it eases from the first row and into the last."""
    window = np.hanning(2 * half + 3)[1:-1]
    padded = np.pad(rows, ((2 * half, 2 * half), (0, 0)), "edge")
    return np.column_stack([np.convolve(c, window / window.sum(), "valid") for c in padded.T])

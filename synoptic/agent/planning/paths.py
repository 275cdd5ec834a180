"""The way that an arm and the trunk take from one pose to another, clear of everything.

A pose here is 13 values: a Lean and nine arm angles. The path is a spline through joint space
whose knots are all within the joints' ranges, so the whole of it is too.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from synoptic.agent.kinematics.arm import (
    RANGES,
    Arm,
    Hand,
    chest_of,
    pose_arm,
    seen_from,
    solve_arm,
)
from synoptic.agent.kinematics.trunk import Lean, Trunk
from synoptic.agent.kinematics.vectors import MANY, moved
from synoptic.agent.planning.bulk import Bulk
from synoptic.agent.planning.descent import Problem, clearances, descend, judge, soft_excess
from synoptic.agent.planning.postures import BOUNDS
from synoptic.agent.space.obstacles import Obstacles
from synoptic.geometry.frames import Array, unit
from synoptic.model.steps import Easing, ease
from synoptic.sim.actor import TICK_S

_KNOTS, _SAMPLES, _CLOSE_SAMPLES = 8, 26, 150
_BOUNDS = np.hstack([BOUNDS[:, 3:7], np.array(RANGES).T])
_SCALES = np.array([0.02, 0.12, 0.08, 0.1, 0.08, 0.08, 0.2, 0.2, 0.2, 0.25, 0.3, 0.25, 0.15])
_LEAN_SHARES = np.array([0.0, 0.02, 0.1, 0.35, 0.65, 0.9, 0.98, 1.0])
_KNEES_FIRST = np.array([0.15, 0.6, 1.0, 1.1, 1.05, 1.0])
_TRUNK_FIRST = np.array([0.0, 0.08, 0.35, 0.7, 0.94, 1.0, 1.0, 1.0])
_CURTSY = 0.025  # in heights
_GOOD_ENOUGH = 4.0
_MOST_WANTED_M = 0.028  # of room round the body
_SPARE_M = 0.01  # from the body on the way back, when the feet may have moved since the plan
_STEERED = (0, 1, 6, 7, 8, 9, 10, 11, 12)  # the values that may be bent to get round things


@dataclass(frozen=True, eq=False)
class End:
    pose: Array
    away: Array | None = None  # the way in which the hand clears what it is at
    swivel: float = 0.3


@dataclass(frozen=True, eq=False)
class Move:
    bulk: Bulk
    side: int
    root: Array
    start: End
    end: End
    obstacles: Obstacles
    may_lean: bool = True
    relaxes: bool = False  # at one end the hand is empty and at rest
    level: Array | None = None  # what should stay upright: along, toward the thumb and the palm
    retrace: Array | None = None  # the knots of the path by which it came
    other_stays: bool = False  # the other hand is on something, and does not go with the trunk

    def arm(self, values: Array) -> tuple[Trunk, Arm]:
        """For values (13, ...)."""
        height = self.bulk.body.height_m
        trunk = self.bulk.trunk(self.root, Lean(*values[:4]))
        return trunk, pose_arm(chest_of(height, trunk, self.side), height, tuple(values[4:]), MANY)

    def centres(self, values: Array) -> tuple[Array, Arm]:
        trunk, arm = self.arm(values)
        posed = {self.side: (arm.shoulder, arm.elbow, arm.hand)}
        return self.bulk.centres(tuple(self.root), Lean(*values[:4]), trunk, posed), arm


@dataclass(frozen=True, eq=False)
class Path:
    move: Move
    knots: Array
    depth_m: float  # how much deeper into something it goes than its ends are
    blocked_at: Array

    @property
    def clear(self) -> bool:
        return self.depth_m < 0.004

    def timed(self, duration_s: float | None, easing: Easing) -> Array:
        """One pose a tick. It is never quicker than a person could be."""
        poses = _basis(65) @ self.knots
        arm, height = self.move.arm(poses.T)[1], self.move.bulk.body.height_m
        travel = np.linalg.norm(np.diff(arm.hand.wrist, axis=1), axis=0) * 1.75 / height
        frames = np.array([arm.upper, arm.lower, arm.hand[1:]])
        turning = np.linalg.norm(np.diff(frames, axis=-1), axis=(1, 2)).max(axis=0) / np.sqrt(2)
        turning = np.maximum(turning, np.abs(np.diff(poses, axis=0)).max(axis=1))
        sinking = np.abs(np.diff(poses[:, 0])) * 3 + np.abs(np.diff(poses[:, 1])) * 0.4
        efforts = np.sqrt(travel**2 + (0.2 * turning) ** 2 + sinking**2) + 1e-9
        so_far = np.concatenate([[0], np.cumsum(efforts)])
        quickest_s = 1.875 * so_far[-1] / (0.2 * np.radians(440))
        seconds = max(duration_s or 0.42 + 0.48 * so_far[-1], quickest_s)
        ticks = max(round(seconds / TICK_S), 2)
        wanted = [ease(easing, tick / ticks) * so_far[-1] for tick in range(1, ticks + 1)]
        return np.column_stack([np.interp(wanted, so_far, column) for column in poses.T])


def find_path(move: Move, rng: np.random.Generator) -> Path:
    residuals = _Judge(move)
    tried: list[tuple[float, Path]] = []

    def look_closely(knots: Array, costs: Array) -> Path:
        """Often enough that no finger can pass through a thin bar between two looks."""
        faults = residuals.faults((_basis(_CLOSE_SAMPLES) @ knots).transpose(2, 0, 1)[:, None])
        for each, fault, cost in zip(knots, faults, costs, strict=True):
            depth_m, *where = fault[fault[:, 0].argmax()]
            rank = cost + 1e4 * max(depth_m - 0.002, 0)
            tried.append((rank, Path(move, each, float(depth_m), np.array(where))))
        return min(tried, key=lambda entry: entry[0])[1]

    if move.retrace is not None and move.relaxes and move.may_lean:
        back = np.vstack([move.start.pose, move.retrace[-2:0:-1], move.end.pose])
        same = np.abs(back[-1] - move.retrace[0]).max() < 0.05
        if same and (best := look_closely(back[None], np.full(1, 1e3))).depth_m < 0.002:
            return best
    exits = [_exits(move, end, rng) for end in (move.start, move.end)]
    for count, refined, rounds in ((6, 1, 3), (16, 2, 5), (32, 4, 6)):
        knots = _guess(move, exits, rng, count)
        costs = judge(_problem(move, residuals, knots), knots).costs
        detours = 0.01 * (np.diff(knots / _SCALES, axis=1) ** 2).sum(axis=(1, 2))
        # Squatting first looks odd. Lower than either end it is a curtsy, and only a last resort.
        curtsies = knots[..., 0].max(axis=1) > knots[0, [0, -1], 0].max() + _CURTSY
        detours[2::3] += 8 + 1e6 * curtsies[2::3] * (not tried)
        order = np.argsort(costs + detours)[:refined]
        knots, costs = knots[order], costs[order]
        if costs[0] < _GOOD_ENOUGH and (best := look_closely(knots[:1], costs[:1])).clear:
            break
        outcome = descend(_problem(move, residuals, knots), knots, rounds, 0.5 if tried else 2.0)
        if (best := look_closely(outcome.knots, outcome.costs)).clear:
            break
    return best


def _problem(move: Move, residuals: "_Judge", knots: Array) -> Problem:
    fixed = np.zeros(knots.shape, bool)
    fixed[:, [0, -1]] = True
    fixed[..., :4] |= not move.may_lean
    fixed[..., 0] |= move.bulk.seat.share > 0
    # Bending the knot next to a surface would spoil the straight approach for a little margin.
    firmness = np.ones(_KNOTS)
    firmness[[1, -2]] = [1 if end.away is None else 10 for end in (move.start, move.end)]
    stiffness = np.diag(firmness) * 0.06 / _SCALES[:, None, None] ** 2
    return Problem(residuals, _basis(_SAMPLES), _SCALES, _BOUNDS, stiffness, knots, fixed, _STEERED)


class _Judge:
    def __init__(self, move: Move) -> None:
        self._move = move
        spheres = move.bulk.spheres
        own_arm = spheres.of("shoulder", "upper_arm", "forearm", "hand") & (
            spheres.sides == move.side
        )
        leans = np.abs(move.end.pose[:4] - move.start.pose[:4]).max() > 0.03
        others = ~spheres.of(
            "upright",
            "overhead",
            "stride",
            "foot",
            "shin",
            *(("belly", "thigh") * bool(move.bulk.knees)),
        )
        if move.other_stays:
            others &= ~(spheres.of("forearm", "hand") & (spheres.sides == -move.side))
        exposed = others if leans else own_arm | spheres.of("head", "chest")
        # Fingers that will relax on the way count as well, once they are well clear of the grip.
        relaxed = spheres.of("relaxed") & (spheres.sides == move.side) & move.relaxes
        self._exposed = np.flatnonzero((exposed & ~spheres.of("relaxed")) | relaxed)
        self._relaxed = np.flatnonzero(relaxed[self._exposed])
        self._radii = spheres.radii[self._exposed, None, None, None].astype(np.float32)
        centres = move.centres(np.array([move.start.pose, move.end.pose]).T[:, None, None])[0]
        self._ends = centres[:, self._exposed]
        self._end_room = self._room(self._ends)
        gaps = spheres.gaps(centres)
        self._end_gaps = gaps.min(axis=-1, keepdims=True)
        sunk = (spheres.of("hand") & own_arm)[spheres.probes] & (self._end_gaps.ravel() < 0)
        self._sunk = sunk, centres[:, spheres.probes[sunk]], gaps[sunk]

    def _room(self, centres: Array) -> Array:
        distances = clearances(self._move.obstacles, centres, self._radii + _MOST_WANTED_M)
        room = np.minimum(distances, centres[2]) - self._radii
        grip = self._ends[:, self._relaxed][..., [0 if self._move.end.away is None else 1]]
        gone = np.linalg.norm(centres[:, self._relaxed] - grip, axis=0)
        room[self._relaxed] += np.maximum(0.16 - gone, 0)
        return room

    def _expected_room(self, centres: Array) -> Array:
        """What touches at an end cannot be asked to keep its distance until it has left."""
        return _rising(centres, self._ends, np.minimum(self._end_room, 0.015))

    def _expected_gaps(self, centres: Array) -> Array:
        """Fingers that are open for a grip seem to be in the thigh at rest, but only there."""
        sunk, ends, gaps = self._sunk
        if not sunk.any():
            return self._end_gaps
        expected = np.tile(self._end_gaps, (1, 1, *centres.shape[3:]))
        own = centres[:, self._move.bulk.spheres.probes[sunk]]
        expected[sunk] = np.minimum(_rising(own, ends, gaps), 0.012)
        return expected

    def __call__(self, values: Array) -> tuple[Array, Array]:
        move = self._move
        centres, arm = move.centres(values)
        exposed = centres[:, self._exposed]
        wanted = np.minimum(self._expected_room(exposed) - 0.006, _MOST_WANTED_M)
        apart = np.minimum(self._expected_gaps(centres) - 0.006, 0.015)
        rows = [
            _pressure(wanted, self._room(exposed)),
            _pressure(apart, move.bulk.spheres.gaps(centres)),
        ]
        if move.level is not None:
            parts = zip(arm.hand[1:], move.level, strict=True)
            upward = np.sum([axis[2] * part for axis, part in parts], axis=0)
            rows.append(1.5 * (1 - upward)[None])
        return np.concatenate(rows, dtype=np.float32), np.zeros((values.shape[2], 0))

    def faults(self, values: Array) -> Array:
        """(paths, samples, 4): how much deeper into something it is than need be, and where."""
        centres = self._move.centres(values)[0]
        exposed = centres[:, self._exposed]
        depths = (np.minimum(self._expected_room(exposed), 0.001) - self._room(exposed))[:, 0]
        gaps = self._move.bulk.spheres.gaps(centres)
        apart_m = 0.0 if self._move.retrace is None else _SPARE_M
        overlaps = np.minimum(self._expected_gaps(centres), apart_m) - gaps - 0.003
        deepest = np.take_along_axis(exposed[:, :, 0], depths.argmax(axis=0)[None, None], axis=1)
        depth = np.maximum(depths.max(axis=0), overlaps[:, 0].max(axis=0))
        return np.stack([depth, *deepest[:, 0]], axis=-1)


def _rising(centres: Array, ends: Array, at_ends: Array) -> Array:
    """A value that grows from what it is at each end, as a sphere gets farther from there."""
    x, y, z = centres[:, :, :1, :, :, None] - ends[..., None, :]
    rising = at_ends[..., None, :] + 0.2 * np.sqrt(x * x + y * y + z * z)
    return np.minimum(rising[..., 0], rising[..., 1])


def _pressure(wanted: Array, room: Array) -> Array:
    """Mild while only the margin is lost, and stiff on touching."""
    touching = np.maximum(np.minimum(wanted + 0.004, 0.003) - room, 0)
    return 40 * soft_excess(wanted - room, 0.003) + 250 * touching


def _exits(move: Move, end: End, rng: np.random.Generator) -> Array | None:
    """Offsets (ways, 3 stops, 3) by which the hand can be drawn straight out, the best first."""
    if end.away is None:
        return None
    height, spheres = move.bulk.body.height_m, move.bulk.spheres
    own = spheres.of("hand", "forearm") & (spheres.sides == move.side)
    centres, arm = move.centres(end.pose)
    centres, radii = centres[:, own, None, None], spheres.radii[own, None, None]
    homeward = unit(np.subtract(arm.shoulder, arm.hand.wrist) * (1, 1, 0.1))

    def squeeze(starts: Array, offsets: Array, wanted: Array) -> Array:
        stops = starts[:, None] + offsets[:, None] * np.linspace(0, 1, len(wanted) + 1)[1:, None]
        points = centres + stops.transpose(2, 0, 1)[:, None]
        room = np.minimum(move.obstacles.distances(points, 0.06), points[2]) - radii
        return (np.maximum(wanted - room, 0).max(axis=0) ** 2).sum(axis=1) * 1e4

    leanings = rng.uniform(0, 1, (18, 3)) * np.linspace(0, 1.6, 18)[:, None]
    nears = end.away + leanings[:, :1] * homeward - leanings[:, 1:2] * np.array(arm.hand.along)
    nears = unit(nears + leanings[:, 2:] * rng.normal(0, 0.6, (18, 3)))
    # From a slot, such as that behind a handle, the only way out is toward the wrist.
    nears[-5:] = unit(np.linspace(-0.1, 0.5, 5)[:, None] * end.away - np.array(arm.hand.along))
    costs = 0.6 * (1 - nears @ end.away)
    nears *= 0.045 * height
    costs += squeeze(np.zeros((18, 3)), nears, np.array([0.0, 0.0, 0.002, 0.004, 0.008, 0.012]))
    best = np.argsort(costs)[np.arange(16) % 4]
    nears, wild = nears[best], np.linspace(0.1, 0.9, 16)[:, None]
    onward = 2.0 * (best >= 13)[:, None] * unit(nears)
    fars = unit(homeward + onward + wild * (rng.normal(0, 0.6, (16, 3)) + unit(nears)))
    fars *= height * rng.uniform(0.06, 0.15, (16, 1))
    costs = costs[best] + 0.3 * squeeze(nears, fars, np.array([0.012, 0.02, 0.025, 0.03, 0.03]))
    return np.stack([0.45 * nears, nears, nears + fars], axis=1)[
        np.argsort(costs + 0.2 * wild[:, 0])
    ]


def _guess(move: Move, exits: list[Array | None], rng: np.random.Generator, count: int) -> Array:
    start, end = move.start.pose, move.end.pose
    knots = np.tile(start + (end - start) * np.linspace(0, 1, _KNOTS)[:, None], (count, 1, 1))
    knots[..., :4] = start[:4] + (end - start)[:4] * _LEAN_SHARES[:, None]
    wild = np.minimum(np.arange(count) / 6, 1.3)[:, None]
    # Under an overhang the knees must bend before the back does.
    low_first = knots[2::3, :: 1 if end[0] + end[1] > start[0] + start[1] else -1]
    lowest = low_first[:, -1:, :2]
    low_first[:, 1:-1, 0] = np.maximum(lowest[..., 0], 0.2 * lowest[..., 1]) * _KNEES_FIRST
    low_first[:, 1:-1, 1] = lowest[..., 1] * _LEAN_SHARES[1:-1] ** 2.5
    # A hand that is under something must be drawn out before the trunk rises.
    late = knots[1::3, :: 1 if end[0] + end[1] > start[0] + start[1] else -1]
    late[..., :4] = late[:, :1, :4] + (late[:, -1:, :4] - late[:, :1, :4]) * _TRUNK_FIRST[:, None]
    if not move.may_lean or move.bulk.seat.share:
        knots[2::3] = knots[0]
    halves = ((move.start, exits[0], knots), (move.end, exits[1], knots[:, ::-1]))
    for own, offsets, half in halves:
        if offsets is not None:
            chosen = offsets[np.arange(count) // 2 % len(offsets)]
            half[:, 1:4, 4:] = _backed_off(move, own, half[:, 1:4, :4], chosen)
    for _, offsets, half in halves:
        if offsets is None:
            shares = np.array([0.15, 0.42, 0.74])[:, None]
            loose = half[:, :1, 4:] * (1 - shares) + half[:, 4:5, 4:] * shares
            # A bent elbow keeps the hand near as it rises, and the trunk waits for it.
            tuck = rng.uniform(0.2, 1, (count, 1)) * (0.6 + wild)
            loose[..., 5] += tuck * (0.45, 1.0, 0.7)
            loose[..., 2] -= tuck * (0.45, 0.75, 0.4)
            loose[..., 3] += 0.05 + 0.4 * wild * rng.uniform(0, 1, (count, 1)) * (0.5, 1.0, 0.8)
            waiting = np.minimum(0.5 * tuck, 1)[..., None]
            half[:, 1:4, :4] += waiting * (half[:, :1, :4] - half[:, 1:4, :4])
            half[:, 1:4, 4:] = loose
    if move.retrace is not None:
        knots[1, 1:-1, 4:] = move.retrace[-2:0:-1, 4:]
        if move.may_lean:
            knots[1, 1:-1, :4] = move.retrace[-2:0:-1, :4]
    return np.clip(knots, *_BOUNDS)


def _backed_off(move: Move, end: End, leans: Array, offsets: Array) -> Array:
    """The arm's angles with the hand moved off from that end, and the wrist easing as it goes."""
    height, arm = move.bulk.body.height_m, move.arm(end.pose)[1]
    trunk = move.bulk.trunk(move.root, Lean(*np.moveaxis(leans, -1, 0)))
    chest = chest_of(height, trunk, move.side)
    wrists, ways = arm.hand.wrist + offsets, unit(offsets[:, :1])
    tips = wrists + 0.1 * height * np.array(arm.hand.along)
    for attempt in range(3):
        hand = Hand(tuple(np.moveaxis(wrists, -1, 0)), *arm.hand[1:])
        solved = np.stack(solve_arm(seen_from(chest, height, hand), end.swivel, MANY).angles, -1)
        angles = np.clip(solved, *_BOUNDS[:, 4:])
        if np.abs(solved - angles)[:, :2].max() < 0.02 or attempt == 2:
            break
        # A wrist at its limit tips the fingers back in, so the hand must come out farther.
        posed = pose_arm(chest, height, tuple(np.moveaxis(angles, -1, 0)), MANY).hand
        reached = np.stack(moved(posed.wrist, posed.along, 0.1 * height), axis=-1)
        wrists = wrists + 1.3 * ways * np.maximum(
            ((tips - reached) * ways).sum(-1, keepdims=True), 0
        )
    angles[:, 2, 6:] = 0.85 * angles[:, 2, 6:] + 0.15 * end.pose[10:]
    return angles


@lru_cache(maxsize=4)
def _basis(samples: int) -> Array:
    """Of the clamped cubic B-spline, (samples, knots). Samples are closer toward the ends."""
    breaks = np.concatenate([np.zeros(3), np.linspace(0, 1, _KNOTS - 2), np.ones(3)])
    even = np.linspace(0, 1, samples)[:, None]
    u = (even - 0.6 * np.sin(2 * np.pi * even) / (2 * np.pi)) * (1 - 1e-12)
    basis = ((breaks[:-1] <= u) & (u < breaks[1:])).astype(float)
    for degree in (1, 2, 3):
        spans = np.maximum(breaks[degree:] - breaks[:-degree], 1e-12)
        rising = (u - breaks[:-degree]) / spans
        basis = (rising * basis)[:, :-1] + ((1 - rising) * basis)[:, 1:]
    return basis

"""Where to stand and how to lean so that a hand can be somewhere, or go along with something.

A posture is eight values: x, y, heading, the four of a Lean, and the elbow's swivel. The arm
itself is solved exactly. Many grips and first guesses are refined together, and thinned as they go.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from synoptic.agent.kinematics.arm import (
    LENGTH,
    RANGES,
    SWIVELS,
    Hand,
    chest_of,
    hand_at,
    seen_from,
    solve_arm,
)
from synoptic.agent.kinematics.trunk import DEEPEST_CROUCH, HIGHEST_TIPTOE, Lean, Trunk
from synoptic.agent.kinematics.vectors import MANY, Num, Table, from_axes, moved
from synoptic.agent.planning.bulk import ArmPoints, Bulk
from synoptic.agent.planning.descent import clearances, soft_excess
from synoptic.agent.space.floor import FloorMap, Region
from synoptic.agent.space.obstacles import Obstacles
from synoptic.geometry.frames import UP, Array

SCALES = np.array([0.1, 0.1, 0.3, 0.04, 0.25, 0.15, 0.2, 0.35])
BOUNDS = np.array(
    [
        (-np.inf, -np.inf, -np.inf, -HIGHEST_TIPTOE, -0.12, -0.35, -0.42, SWIVELS[0]),
        (np.inf, np.inf, np.inf, DEEPEST_CROUCH, 1.45, 0.35, 0.42, SWIVELS[1]),
    ]
)
_LOW, _HIGH = np.array(RANGES[2:]).T[..., None, None, None]
_MARGINS = {
    "head": 0.035,
    "foot": 0.035,
    "forearm": 0.009,
    "upper_arm": 0.014,
    "upright": 0.02,
    "stride": 0.01,
    "overhead": 0.01,
}
_CARRYING_MARGIN_M = 0.04


class Fault(IntEnum):
    """Each is measured so that anything over zero is a fault."""

    REACH = 0  # metres short
    JOINT = 1  # radians over
    OBJECT = 2  # metres in
    SELF = 3
    PLACE = 4  # metres outside


@dataclass(frozen=True, eq=False)
class Task:
    bulk: Bulk
    side: int
    hands: Array  # (choices, moments, 4, 4): the Hand bone in the world
    costs: Array  # (choices,)
    obstacles: Obstacles
    now: Array  # the present posture
    stages: Sequence[int] = (0,)  # the moments at which one movement ends and the next begins
    spine: float = 0.5
    may_step: bool = True
    may_lean: bool = True
    under_way: bool = False  # the hand is already there, so the first posture is the present one
    place: Region | None = None  # at the first moment it should stand in here
    leeway_m: float = 0.0  # and must stand this near it
    spot: Array | None = None  # a whim: it would like to stand this far from the obvious spot
    floor: FloorMap | None = None
    keep_to: tuple[Region, Array] | None = None  # later it would like to be in this, moved so
    other_hand: tuple[Array, float] | None = None  # which must stay put: its bone and swivel
    lift_m: float = 0.0  # the hands will raise what they hold this far, with the trunk as it is
    legroom_m: float = 0.0  # more than usual, to bring a load down beside the legs


class Judge:
    """The residuals of a task, for some of its choices and moments."""

    def __init__(self, task: Task, choices: Table, moments: Sequence[int], strays: Table) -> None:
        self._leeway = task.leeway_m * strays
        self._task, self._moments = task, list(moments)
        self._hand = hand_at(task.hands[choices][:, self._moments], task.side)
        self._obstacles = task.obstacles.at(moments)
        spheres, height = task.bulk.spheres, task.bulk.body.height_m
        placed = (spheres.sides == task.side) | bool(task.other_hand)
        skipped = (spheres.of("hand") & placed) | spheres.of("relaxed")
        if task.bulk.knees:
            skipped |= spheres.of("belly", "thigh", "shin", "foot", "upright", "overhead", "stride")
        if not task.may_lean:
            skipped |= spheres.sides != task.side
            skipped |= spheres.of("thigh", "shin", "foot")
        self._exposed = np.flatnonzero(~skipped)
        kinds = spheres.kinds[self._exposed]
        self._radii = spheres.radii[self._exposed, None, None, None].astype(np.float32)
        margins = np.array([_MARGINS.get(kind, 0.025) for kind in kinds]) * height
        margins[spheres.of("stride", "thigh", "shin")[self._exposed]] += task.legroom_m
        if task.hands.shape[1] > 1:  # an idle arm must not slip past a post between two moments
            idle = spheres.of("shoulder", "upper_arm", "forearm", "hand") & (
                spheres.sides != task.side
            )
            margins[idle[self._exposed]] = 0.042 * height
        self._margins = margins[:, None, None, None].astype(np.float32)
        self._real = kinds != "overhead"
        self._legs = np.flatnonzero(spheres.of("foot", "shin"))
        self._leg_room = spheres.radii[self._legs, None, None, None] + 0.02 * height
        last, moving = task.hands.shape[1] - 1, task.obstacles.moving()
        shifted = [np.clip(np.add(moments, shift), 0, last).tolist() for shift in (-2, 2)]
        self._sweeping = [moving.at(each) for each in shifted] if moving.members else []
        self._in_air = ~np.isin(kinds, ("foot", "shin"))
        near = spheres.probe_kinds == "upper_arm"
        swaying = task.hands.shape[1] > 1  # the trunk moves with the steps, under an arm that stays
        apart = np.where(near & (not swaying), 0.002, 0.012)
        self._self_margins = apart[:, None, None, None].astype(np.float32)
        self._carried: Table | None = None
        laden = [side for side, arm in task.bulk.arms.items() if arm.carry is not None]
        if task.may_step and laden and not task.under_way:
            own = spheres.of("forearm", "hand") & np.isin(spheres.sides, laden)
            upright = task.bulk.standing(np.zeros((1, 4)))[:, own, 0]
            self._carried = np.vstack([upright, spheres.radii[own]])[..., None, None]

    def __call__(self, values: Array) -> tuple[Array, Array]:
        task, bulk = self._task, self._task.bulk
        x, y, heading, *leaning, swivel = values
        lean = Lean(*leaning)
        trunk = bulk.trunk((x, y, heading), lean)
        faults = np.full((*x.shape[1:], len(Fault)), -1.0)
        hard: list[Array] = []
        arm, angles, stretch = self._arm(trunk, task.side, self._hand, swivel, hard, faults)
        posed = {task.side: arm}
        swivels = {task.side: swivel}
        if task.other_hand:
            swivels[-task.side] = task.other_hand[1]
            other = hand_at(task.other_hand[0], -task.side)
            posed[-task.side] = self._arm(
                trunk, -task.side, other, task.other_hand[1], hard, faults
            )[0]
        centres = bulk.centres((x, y, heading), lean, trunk, posed)
        exposed = centres[:, self._exposed]
        room = clearances(self._obstacles, exposed, self._radii + self._margins + 0.012)
        room[self._in_air] = np.minimum(room, exposed[2])[self._in_air]
        depths = self._radii - room
        gaps = bulk.spheres.gaps(centres)
        faults[..., Fault.OBJECT] = depths[self._real, 0].max(axis=0)
        faults[..., Fault.SELF] = -gaps[:, 0].min(axis=0) - 0.004
        hard += [45 * soft_excess(depths + self._margins, 0.012)]
        hard += [60 * soft_excess(self._self_margins - gaps, 0.008)]
        hard += [self._folding(trunk, centres)[None], *self._placing(values, faults)]
        if self._sweeping:  # a foot stays put while things move on, and lands before they have gone
            legs = centres[:, self._legs]
            room = np.minimum(
                *(clearances(moving, legs, self._leg_room + 0.012) for moving in self._sweeping)
            )
            hard += [35 * soft_excess(self._leg_room - room, 0.012)]
        if task.lift_m:
            lifted = {}
            for each, (*_, hand) in posed.items():
                raised = hand._replace(wrist=moved(hand.wrist, UP, task.lift_m))
                lifted[each] = self._arm(trunk, each, raised, swivels[each], hard, faults)[0]
            hard += self._bearing(bulk.centres((x, y, heading), lean, trunk, lifted), faults)
        if self._carried is not None:
            hard += [self._arriving(self._carried, values, faults)]
        ease = self._ease(values, angles, stretch) / math.sqrt(x.shape[-1])
        return np.concatenate([ease, *hard], dtype=np.float32), faults

    def _arm(
        self, trunk: Trunk, side: int, hand: Hand, swivel: Num, hard: list[Array], faults: Array
    ) -> tuple[ArmPoints, Array, Array]:
        height = self._task.bulk.body.height_m
        chest = chest_of(height, trunk, side)
        solution = solve_arm(seen_from(chest, height, hand), swivel, MANY)
        angles = np.array(solution.angles[2:])
        over = np.maximum(_LOW - angles, angles - _HIGH)
        over[3] = angles[3] - _HIGH[3]
        hard += [14 * soft_excess(over + 0.09, 0.06)]
        hard += [60 * soft_excess(solution.stretch[None] - 0.965, 0.02)]
        short = (solution.stretch[0] - 0.992) * LENGTH * height
        faults[..., Fault.REACH] = np.maximum(faults[..., Fault.REACH], short)
        faults[..., Fault.JOINT] = np.maximum(faults[..., Fault.JOINT], over[:, 0].max(axis=0))
        shoulder, elbow = (
            moved(chest.origin, from_axes(chest.axes, local), height) for local in solution[2:]
        )
        return (shoulder, elbow, hand), angles, solution.stretch

    def _bearing(self, centres: Array, faults: Array) -> list[Array]:
        """With the load raised, forearms clear it, and elbows leave the trunk room to sway."""
        spheres = self._task.bulk.spheres
        forearms = centres[:, spheres.of("forearm")]
        forearms[2] -= self._task.lift_m  # since the obstacles have not risen
        depths = spheres.radii[spheres.of("forearm"), None, None, None]
        depths = depths - clearances(self._obstacles, forearms)
        gaps = spheres.gaps(centres)[spheres.probe_kinds == "upper_arm"]
        for fault, values in ((Fault.OBJECT, depths), (Fault.SELF, -gaps)):
            faults[..., fault] = np.maximum(faults[..., fault], values[:, 0].max(axis=0))
        return [45 * soft_excess(depths + 0.012, 0.012), 60 * soft_excess(0.018 - gaps, 0.008)]

    def _arriving(self, carried: Table, values: Array, faults: Array) -> Array:
        """It walks up with the load held out in front, so there must be room for that too."""
        task, (x, y, heading) = self._task, values[:3, ..., 0]
        out, back, up, radii = carried
        sin, cos = np.sin(heading), np.cos(heading)
        centres = np.array([x + out * cos - back * sin, y + out * sin + back * cos, up + 0 * x])
        depths = (radii - clearances(task.obstacles.at([0]), centres[..., None])[..., 0]).max(
            axis=0
        )
        walks = (task.now[:2] != values[:2, 0, :, 0].T).any(axis=1)
        first = faults[:, 0, Fault.OBJECT]
        np.maximum(first, depths[0], out=first, where=walks)
        row = np.zeros((1, *values.shape[1:]))
        row[..., 0] = 45 * soft_excess(depths + _CARRYING_MARGIN_M, 0.012) * walks
        return row

    def _folding(self, trunk: Trunk, centres: Array) -> Array:
        """A hip bends only so far."""
        spheres = self._task.bulk.spheres
        knee = centres[:, np.flatnonzero(spheres.kinds == "thigh")[3]]
        up = trunk.axes[0][2]
        raised: Num = sum((knee[k] - trunk.pelvis[k]) * up[k] for k in range(3))
        return 25 * soft_excess(raised / (0.245 * self._task.bulk.body.height_m) - 0.4, 0.05)

    def _ease(self, values: Array, angles: Array, stretch: Array) -> Array:
        """What makes one workable posture more natural than another."""
        task, height = self._task, self._task.bulk.body.height_m
        x, y, heading, crouch, stoop, side, twist, swivel = values
        flexion, abduction, rotation, _, pronation, wrist, deviation = angles
        to_x, to_y = (self._hand.wrist[0] - x) / height, (self._hand.wrist[1] - y) / height
        sin, cos = np.sin(heading), np.cos(heading)
        stiff = 0.75 * 5.5 ** (1 - task.spine)
        return np.array(
            [
                np.sqrt(np.hypot(crouch, 0.004) * np.where(crouch < 0, 70, 45)),
                crouch * 6,
                stoop * np.where(stoop < 0, 6, stiff),
                np.sqrt(np.hypot(stoop, 0.05)) * 0.8 * stiff,  # even a slight stoop shows
                side * 4.5 * stiff,
                twist * 1.8 * stiff,
                (swivel - 0.35) * 1.3,
                (stretch - 0.83) * 4,
                np.minimum(flexion, 0) * 2.5,
                abduction * 0.9,
                np.maximum(np.hypot(flexion, abduction) - 1.0, 0) * (0 if task.may_lean else 3),
                (rotation + 0.2) * 0.7,
                (pronation - 0.35) * 0.6,
                (wrist + 0.3) * 0.9,
                (deviation + 0.12) * 1.4,
                (task.side * (to_x * cos + to_y * sin) + 0.07) * 5,
                np.minimum(to_x * sin - to_y * cos - 0.13, 0) * 9,
            ]
        )

    def _placing(self, values: Array, faults: Array) -> list[Array]:
        task, spots = self._task, np.moveaxis(values[:2], 0, -1)
        rows = np.zeros((5, *values.shape[1:]))
        if task.place:
            outside = _outside(task.place, spots[:, :, 0]) - self._leeway
            # Where the edge of the place decides, the whim says how far inside it to stand.
            whim_m = 0.0 if task.spot is None else min(0.3 * abs(task.spot[1]), 0.05)
            inside_m = 0.03 + whim_m
            rows[0, :, :, 0] = 40 * soft_excess(outside + inside_m, 0.02)
            faults[:, 0, Fault.PLACE] = outside[0] + 0.003
        if task.spot is not None:
            wrist = np.array(self._hand.wrist[:2])[:, None, :, 0]
            ahead = (
                0.22 * task.bulk.body.height_m * np.array([np.sin(values[2]), -np.cos(values[2])])
            )
            obvious = wrist - ahead[..., 0] + task.spot[:, None, None]
            rows[1:3, :, :, 0] = 3.2 * (values[:2, :, :, 0] - obvious)
        elif task.may_step:
            rows[1:4, :, :, 0] = 1.2 * (values[:3, :, :, 0] - task.now[:3, None, None])
            rows[3] *= 0.3
        if task.keep_to:
            region, moves = task.keep_to[0], task.keep_to[1][self._moments]
            back = np.einsum("mij,vsmj->vsmi", moves[:, :2, :2], spots) + moves[:, :2, 3]
            rows[4] = 2.5 * soft_excess(_outside(region, back), 0.05) / math.sqrt(len(moves))
        return [rows]


def _outside(region: Region, spots: Array) -> Array:
    distances, slopes = region.signed(spots[0])
    return distances + ((spots - spots[0]) * slopes).sum(axis=-1)

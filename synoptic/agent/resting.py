"""How an arm hangs, lies on the lap or carries, when nothing else is asked of it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from synoptic.agent.body import Body
from synoptic.agent.kinematics.arm import RANGES, ArmAngles, Chest, Hand, seen_from, solve_arm
from synoptic.agent.kinematics.trunk import Lean
from synoptic.agent.kinematics.vectors import ONE, Maths, Num, smoothstep

CARRYING = ArmAngles(0.0, 0.0, 0.05, 0.16, -0.1, 1.45, 0.0, -0.15, 0.0)
_SHOULDER_SHARE, _ELBOW_SHARE = 0.5, 0.45  # of a stoop, that a laden arm makes up for


class Lap(NamedTuple):
    """Where a seated agent's hand lies."""

    hand: Hand
    upright: Sequence[float]  # the arm's angles before the trunk leans
    raised_rad: float  # the thigh, above level

    @property
    def detour_rad(self) -> float:
        """How far out the arm swings on the way down, to pass the thigh."""
        return 0.26 + 1.3 * max(self.raised_rad, 0)


def carried_down(angles: Sequence[float], seated: float, raised_rad: float) -> ArmAngles:
    """In sitting down, a load is held up while the trunk bows, and goes beside a raised thigh."""
    arm, bow = ArmAngles(*angles), math.sin(math.pi * seated)
    turn = max(min(4.0 * raised_rad - 0.8, 0.75) - arm.rotation, 0.0)
    return arm._replace(
        flexion=arm.flexion + 0.7 * bow,
        abduction=arm.abduction + (0.1 + 0.5 * max(raised_rad, 0)) * bow,
        rotation=arm.rotation + turn * smoothstep(2.5 * seated),
    )


def hanging(body: Body, lean: Lean, m: Maths = ONE) -> ArmAngles:
    """In a crouch it bends and moves out, to clear the floor and the knee."""
    low = m.clip(lean.crouch * 9.0, 0.0, 1.0)
    tipped = m.sqrt(lean.side * lean.side + lean.twist * lean.twist * 0.2 + 1e-9)
    return ArmAngles(
        0.0,
        0.0,
        0.4 * lean.stoop - 0.03 - 0.25 * low,
        0.11 + 0.05 * body.build + 0.3 * low + 0.9 * tipped,
        -0.2 + 0.25 * low,
        0.28 + 3.6 * m.clip(lean.crouch, 0.0, 1.0),
        0.15,
        -0.06,
        -0.05,
    )


def kept_level(angles: Sequence[float], lean: Lean, m: Maths = ONE) -> ArmAngles:
    """A pose that was chosen upright, eased so that it stays off the legs as the trunk bends."""
    arm, low = ArmAngles(*angles), m.clip(lean.crouch * 9.0, 0.0, 1.0)
    return arm._replace(
        flexion=arm.flexion + _SHOULDER_SHARE * lean.stoop,
        abduction=arm.abduction + 0.3 * low,
        elbow=m.clip(arm.elbow + _ELBOW_SHARE * lean.stoop, *RANGES[5]),
    )


def as_if_upright(angles: Sequence[float], lean: Lean) -> ArmAngles:
    """The pose that `kept_level` turns into this one, in a stoop."""
    arm = ArmAngles(*angles)
    return arm._replace(
        flexion=arm.flexion - _SHOULDER_SHARE * lean.stoop,
        elbow=arm.elbow - _ELBOW_SHARE * lean.stoop,
    )


def blend(a: Sequence[Num], b: Sequence[Num], share: Num) -> list[Num]:
    return [x + (y - x) * share for x, y in zip(a, b, strict=True)]


def on_lap(chest: Chest, height_m: float, lap: Hand, m: Maths = ONE) -> ArmAngles:
    """The hand stays where it lies, however the trunk leans."""
    angles = solve_arm(seen_from(chest, height_m, lap), 0.6, m).angles
    return ArmAngles(
        *(m.clip(angle, *limits) for angle, limits in zip(angles, RANGES, strict=True))
    )

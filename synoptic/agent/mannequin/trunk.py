"""The trunk, legs and arms as one surface. Lengths are fractions of the body's height."""

import math

import numpy as np

from synoptic.agent.mannequin.cage import Cage, Loop, Weights, oval
from synoptic.agent.mannequin.hand import add_hand
from synoptic.geometry.frames import Array, rotation, translation

# Bound with the arms half lowered, the shoulders keep their shape both hanging and raised.
ARM_DROP_RAD = math.radians(55)

# height, half width, front, back, how much build tells, weights, paint of the band below
_TRUNK: list[tuple[float, float, float, float, float, Weights, str]] = [
    (0.535, 0.089, 0.050, 0.060, 0.8, {"Hips": 1}, "trousers"),
    (0.568, 0.082, 0.050, 0.051, 1.0, {"Hips": 1}, "trousers"),
    (0.566, 0.086, 0.054, 0.055, 1.0, {"Hips": 1}, "shirt"),
    (0.578, 0.084, 0.054, 0.053, 1.1, {"Hips": 0.9, "Spine": 0.1}, "shirt"),
    (0.625, 0.073, 0.052, 0.044, 1.3, {"Hips": 0.15, "Spine": 0.8, "Chest": 0.05}, "shirt"),
    (0.685, 0.076, 0.055, 0.048, 1.1, {"Spine": 0.3, "Chest": 0.7}, "shirt"),
    (0.742, 0.081, 0.060, 0.053, 0.8, {"Chest": 0.5, "UpperChest": 0.5}, "shirt"),
    (0.775, 0.086, 0.057, 0.054, 0.8, {"UpperChest": 1}, "shirt"),
    (0.806, 0.086, 0.046, 0.048, 0.8, {"UpperChest": 1}, "shirt"),
    (0.830, 0.080, 0.032, 0.038, 0.6, {"UpperChest": 1}, "shirt"),
    (0.848, 0.038, 0.026, 0.032, 0.6, {"UpperChest": 0.9, "Neck": 0.1}, "shirt"),
    (0.853, 0.031, 0.026, 0.031, 0.6, {"UpperChest": 0.8, "Neck": 0.2}, "shirt"),
    (0.849, 0.028, 0.024, 0.028, 0.6, {"UpperChest": 0.7, "Neck": 0.3}, "shirt"),
    (0.868, 0.026, 0.024, 0.025, 0.6, {"Neck": 1}, "skin"),
    (0.890, 0.026, 0.026, 0.026, 0.6, {"Neck": 0.5, "Head": 0.5}, "skin"),
    (0.920, 0.025, 0.023, 0.030, 0.0, {"Head": 1}, "skin"),
]
_ARMPIT_ROW, _COLLAR_ROW = 6, 10
# The armhole, from the top of the shoulder down the front: (row, column), place, weights.
_ARMHOLE: list[tuple[tuple[int, int], tuple[float, float, float], Weights]] = [
    ((9, 3), (0.094, 0.0, 0.835), {"Shoulder": 0.8, "UpperArm": 0.2}),
    ((9, 2), (0.090, -0.020, 0.828), {"Shoulder": 0.8, "UpperArm": 0.2}),
    ((8, 2), (0.087, -0.030, 0.806), {"Shoulder": 0.65, "UpperArm": 0.2, "UpperChest": 0.15}),
    ((7, 2), (0.081, -0.032, 0.778), {"Shoulder": 0.35, "UpperArm": 0.15, "UpperChest": 0.5}),
    ((6, 2), (0.075, -0.032, 0.748), {"UpperChest": 0.7, "Chest": 0.3}),
    ((6, 3), (0.082, 0.0, 0.755), {"UpperChest": 0.7, "Chest": 0.2, "UpperArm": 0.1}),
]
# height, half width, front, back, weights
_LEG: list[tuple[float, float, float, float, Weights]] = [
    (0.455, 0.042, 0.045, 0.047, {"UpperLeg": 0.95, "Hips": 0.05}),
    (0.390, 0.038, 0.042, 0.040, {"UpperLeg": 1}),
    (0.322, 0.032, 0.034, 0.031, {"UpperLeg": 1}),
    (0.296, 0.030, 0.035, 0.028, {"UpperLeg": 0.8, "LowerLeg": 0.2}),
    (0.274, 0.030, 0.034, 0.028, {"UpperLeg": 0.2, "LowerLeg": 0.8}),
    (0.248, 0.029, 0.028, 0.031, {"LowerLeg": 1}),
    (0.195, 0.030, 0.027, 0.035, {"LowerLeg": 1}),
    (0.115, 0.023, 0.023, 0.024, {"LowerLeg": 1}),
    (0.064, 0.022, 0.023, 0.023, {"LowerLeg": 1}),
    (0.056, 0.022, 0.023, 0.023, {"LowerLeg": 0.9, "Foot": 0.1}),
    (0.058, 0.012, 0.012, 0.012, {"LowerLeg": 0.9, "Foot": 0.1}),
]
# from the shoulder, radius front to back, radius across, weights, paint
_ARM: list[tuple[float, float, float, Weights, str]] = [
    (0.070, 0.026, 0.024, {"UpperArm": 1}, "shirt"),
    (0.104, 0.0255, 0.024, {"UpperArm": 1}, "shirt"),
    (0.112, 0.0255, 0.024, {"UpperArm": 1}, "shirt"),
    (0.108, 0.023, 0.021, {"UpperArm": 1}, "shirt"),
    (0.160, 0.021, 0.019, {"UpperArm": 1}, "skin"),
    (0.186, 0.020, 0.019, {"UpperArm": 0.5, "LowerArm": 0.5}, "skin"),
    (0.212, 0.022, 0.021, {"LowerArm": 1}, "skin"),
    (0.255, 0.0195, 0.017, {"LowerArm": 1}, "skin"),
    (0.312, 0.015, 0.011, {"LowerArm": 0.9, "Hand": 0.1}, "skin"),
]
_LEG_X = 0.05


def add_trunk(cage: Cage, girth: float, shoulder: Array, hand_joints: dict[str, Array]) -> None:
    """`hand_joints` are measured from the shoulder, with the arm level."""
    swell = girth - 1
    rows = _trunk_rows(cage, swell)
    _add_leg(cage, rows[0], swell)
    front = [rows[row][column] for (row, column), _, _ in _ARMHOLE]
    back = [rows[row][6 - column] for (row, column), _, _ in _ARMHOLE[-2:0:-1]]
    first = len(cage.points)
    wrist = _add_arm(cage, front + back, swell)
    add_hand(cage, wrist, hand_joints)
    cage.move_since(first, translation(shoulder) @ rotation((0, 1, 0), ARM_DROP_RAD))


def _trunk_rows(cage: Cage, swell: float) -> list[Loop]:
    """Each row runs from the middle of the front, round the left side, to the spine."""
    armhole = {place: (point, weights) for place, point, weights in _ARMHOLE}
    rows: list[Loop] = []
    for row, (z, half_width, front, back, fleshy, weights, paint) in enumerate(_TRUNK):
        across, forward = oval(12, 2.0 if row >= _COLLAR_ROW else 2.5)[:7].T
        girth = 1 + swell * fleshy
        y = -forward * np.where(forward > 0, front, back) * girth
        points = np.column_stack([across * half_width * girth, y, np.full(7, z)])
        each = [weights] * 7
        if _COLLAR_ROW - 1 <= row <= _COLLAR_ROW + 2:
            points[:, 2] -= np.maximum(forward, -0.3) * 0.009  # the neckline dips in front
        for column in (2, 3, 4):
            if found := armhole.get((row, min(column, 6 - column))):
                (x, depth, height), each[column] = found
                wider = 1 + swell * (0.5 if row == _ARMPIT_ROW else 0.1)
                points[column] = x * wider, depth * girth * (1 if column < 4 else -1), height
        if row == 0:
            each = [
                {"Hips": 1 - leg, "UpperLeg": leg} for leg in (0.1, 0.3, 0.3, 0.2, 0.1, 0.05, 0)
            ]
        rows.append(cage.loop(points, each))
        if _ARMPIT_ROW < row <= _ARMPIT_ROW + 3:
            cage.strip(rows[-2][:3], rows[-1][:3], paint)
            cage.strip(rows[-2][4:], rows[-1][4:], paint)
        elif row:
            cage.strip(rows[-2], rows[-1], paint)
    top = cage.loop([(0, 0, _TRUNK[-1][0])], {"Head": 1})
    for column in (0, 2, 4):
        cage.face([*rows[-1][column : column + 3], *top], "skin")
    return rows


def _add_leg(cage: Cage, hips: Loop, swell: float) -> None:
    girth = 1 + 0.9 * swell
    groin = np.array(
        [
            (0, -0.041, 0.500),
            (0.050, -0.049, 0.498),
            (0.084, -0.032, 0.500),
            (0.095, 0.0, 0.500),
            (0.083, 0.037, 0.499),
            (0.046, 0.059, 0.497),
            (0, 0.050, 0.499),
            (0, 0.0, 0.472),
        ]
    )
    shares = (0.45, 0.8, 0.8, 0.7, 0.55, 0.4, 0.3, 0.4)
    upper = cage.loop(groin * (girth, girth, 1), [{"Hips": 1 - s, "UpperLeg": s} for s in shares])
    cage.strip(upper[:7], hips, "trousers")
    across, forward = np.roll(oval(8), 1, axis=0).T
    for z, half_width, front, back, weights in _LEG:
        girth = 1 + swell * min(2.5 * z, 0.9)
        x = np.maximum(_LEG_X + across * half_width * girth, 0.004)
        y = -forward * np.where(forward > 0, front, back) * girth
        lower = cage.loop(np.column_stack([x, y, np.full(8, z)]), weights)
        cage.tube(lower, upper, "trousers")
        upper = lower
    cage.face(upper[::-1], "trousers")


def _add_arm(cage: Cage, armhole: Loop, swell: float) -> Loop:
    """Along +X from the origin. Each ring starts on top and goes down the front."""
    forward, up = oval(10).T
    girth = 1 + 0.8 * swell
    deltoid = [0.030 - 0.021 * up, -forward * 0.027 * girth, (up * 0.023 - 0.001) * girth]
    shares = 0.9 - 0.1 * np.abs(up)
    ring = cage.loop(np.column_stack(deltoid), [{"UpperArm": s, "Shoulder": 1 - s} for s in shares])
    cage.tube(armhole, ring, "shirt")
    for x, deep, wide, weights, paint in _ARM:
        girth = 1 + swell * (1 - 2.5 * x)
        points = np.column_stack([np.full(10, x), -forward * deep * girth, up * wide * girth])
        ring = cage.tube(ring, cage.loop(points, weights), paint)
    return ring

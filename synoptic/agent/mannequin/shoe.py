"""The left shoe. Lengths are fractions of the body's height."""

import numpy as np

from synoptic.agent.mannequin.cage import Cage, Weights

_CENTRE_X = 0.05
_BALL_Y = -0.08
# From toe to heel: place, half width and height of the upper there.
_Y, _HALF_WIDTH, _TOP = np.array(
    [
        (-0.1195, 0.010, 0.017),
        (-0.108, 0.024, 0.023),
        (-0.080, 0.0285, 0.026),
        (-0.050, 0.026, 0.038),
        (-0.022, 0.023, 0.058),
        (0.004, 0.023, 0.064),
        (0.020, 0.023, 0.060),
        (0.0345, 0.012, 0.056),
    ]
).T
_SOLE_Z = 0.009
_ROCKER = np.array([0.004, 0, 0, 0, 0, 0, 0, 0.009])  # the heel and the toe curve up, to roll on


def add_shoe(cage: Cage) -> None:
    toes = np.clip(0.5 + (_BALL_Y - _Y) / 0.04, 0, 1)
    weights: list[Weights] = [{"Toes": share, "Foot": 1 - share} for share in toes]
    levels = [  # width, length, heights, paint of the band below
        (0.85, 0.97, _ROCKER, "sole"),
        (1.0, 1.0, _ROCKER, "sole"),
        (1.0, 1.0, 0.6 * _ROCKER + _SOLE_Z, "sole"),
        (0.93, 0.97, _SOLE_Z + 0.5 * (_TOP - _SOLE_Z), "shoe"),
        (0.55, 0.82, _TOP, "shoe"),
    ]
    rings = []
    for width, length, z, paint in levels:
        y = (_Y + 0.04) * length - 0.04
        outer, inner = (
            np.column_stack([_CENTRE_X + side * width * _HALF_WIDTH, y, z]) for side in (1, -1)
        )
        rings.append(cage.loop(np.vstack([outer, inner[::-1]]), weights + weights[::-1]))
        if len(rings) > 1:
            cage.tube(rings[-2], rings[-1], paint)
    half = len(_Y)
    cage.strip(rings[0][: half - 1 : -1], rings[0][:half], "sole")
    cage.strip(rings[-1][:half], rings[-1][: half - 1 : -1], "shoe")

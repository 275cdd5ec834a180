"""Rough figures for what a body reaches and how much room it needs, without posing it."""

import math

from synoptic.agent.body import Body
from synoptic.agent.flesh import girth

_SHOULDER_Z = 0.818  # all in heights
_ARM_TO_PALM = 0.365
_SHRUG_AND_TIPTOE = 0.06
_LEAN = 0.13


def highest_reach_m(body: Body) -> float:
    """Of the palm, on tiptoe, against something just in front of the toes."""
    return body.height_m * (_SHOULDER_Z + _SHRUG_AND_TIPTOE + 0.34)


def horizontal_reach_m(body: Body, height_m: float) -> float:
    """From between the ankles to the palm, with an easy lean or crouch. Zero when too high."""
    if height_m > highest_reach_m(body):
        return 0.0
    z = height_m / body.height_m
    above = max(z - _SHOULDER_Z - _SHRUG_AND_TIPTOE, 0.0)
    below = max(0.3 - z, 0.0)
    lean = _LEAN * max(1 - max(z - 0.75, 0.0) / 0.25, 0.0)
    arm = math.sqrt(max(_ARM_TO_PALM**2 - above**2 - below**2, 0.0))
    return body.height_m * (arm + lean)


def clearance_m(body: Body) -> float:
    """The radius of the floor that it takes up when standing, with its arms."""
    return body.height_m * (0.128 + 0.03 * girth(body))

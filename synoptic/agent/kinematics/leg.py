"""A leg between a hip and a foot that rolls about its heel and its ball."""

import math
from typing import NamedTuple

from synoptic.agent.kinematics.vectors import (
    Axes,
    V,
    clamp,
    cross,
    dot,
    level_axes,
    minus,
    mixed,
    moved,
    smoothstep,
    times,
    turned,
    wrapped,
)

# In heights.
THIGH, SHIN = 0.245, 0.246
LONGEST = 0.4895
ANKLE_Z = 0.039
SHORTEST = 0.2095
BALL = (0.08, 0.012)  # ahead of the ankle, and above the floor
HEEL = (-0.016, 0.0)
MOST_ROLL = math.radians(23)
_FREE_ROLL = 0.035  # as a sine: so little that the shoe gives
MOST_TOES_UP = math.radians(17)
MOST_TOES_DOWN = math.radians(48)


class Foot(NamedTuple):
    """`x` and `y` are under the ankle of the foot when flat. Pitch raises the heel."""

    x: float
    y: float
    heading: float
    lift_m: float = 0.0
    pitch: float = 0.0
    knee_rad: float = 0.0  # in the air, the knee is kept at least this bent


class Leg(NamedTuple):
    hip: V
    thigh: Axes  # right, along, forward
    knee: V
    shin: Axes
    ankle: V
    foot: Axes  # right, forward, up
    toes_rad: float


def ankle_of(height_m: float, foot: Foot, pitch: float) -> V:
    pivot_ahead, pivot_z = BALL if pitch > 0 else HEEL
    cos, sin = math.cos(pitch), math.sin(pitch)
    rise = ANKLE_Z - pivot_z
    ahead = (pivot_ahead * (1 - cos) + rise * sin) * height_m
    z = (pivot_z + pivot_ahead * sin + rise * cos) * height_m + foot.lift_m
    return foot.x + math.sin(foot.heading) * ahead, foot.y - math.cos(foot.heading) * ahead, z


def pitch_to_rise(rise: float) -> float:
    """The pitch that lifts the ankle by so many heights."""
    ahead, up = BALL[0], ANKLE_Z - BALL[1]
    return math.asin(min((up + rise) / math.hypot(ahead, up), 1.0)) - math.atan2(up, ahead)


def pose_leg(height_m: float, hip: V, hips_heading: float, foot: Foot, splay: float) -> Leg:
    """The knee points where the foot does, turned by `splay`. The heel rises if the ankle must."""
    leg = _leg_to(height_m, hip, hips_heading, foot, splay)
    # A foot that rolls far turns on the floor, not about its ankle, or its sole would slide.
    tipped = leg.foot[0][2]
    over = tipped - clamp(tipped, -_FREE_ROLL, _FREE_ROLL)
    if not (aside_m := over * max(ANKLE_Z * height_m - foot.lift_m, 0.0)):
        return leg
    x, y, _ = moved((foot.x, foot.y, 0.0), level_axes(foot.heading)[0], -0.85 * aside_m)
    return _leg_to(height_m, hip, hips_heading, foot._replace(x=x, y=y), splay)


def _leg_to(height_m: float, hip: V, hips_heading: float, foot: Foot, splay: float) -> Leg:
    toward = clamp(0.8 * wrapped(foot.heading - hips_heading) + splay, -0.6, 0.6)
    knee_axis = level_axes(hips_heading + toward)[0]
    right, ahead, above = level_axes(foot.heading)

    longest = 0.4905 * math.cos(foot.knee_rad / 2)

    def bent_for(pitch: float) -> tuple[V, V, V, float]:
        reach = minus(ankle_of(height_m, foot, pitch), hip)
        distance = math.sqrt(dot(reach, reach))
        way = times(reach, 1 / distance)
        span = clamp(distance / height_m, SHORTEST, longest)
        bulge = cross(knee_axis, way)
        bulge = times(bulge, 1 / math.sqrt(dot(bulge, bulge)))
        cos = (THIGH**2 - SHIN**2 + span * span) / (2 * THIGH * span)
        thigh, front = turned(way, bulge, cos, math.sqrt(1 - cos * cos))
        shin = mixed(way, span / SHIN, thigh, -THIGH / SHIN)
        return thigh, front, shin, math.atan2(-dot(shin, ahead), -shin[2])

    pitch = foot.pitch
    thigh, front, shin, slant = bent_for(pitch)
    # Under a nearly straight leg a rising heel would flick the knee, so there it counts for less.
    gain = 1.15 * smoothstep((0.97 - dot(thigh, shin)) / 0.3)
    for _ in range(5):
        if (over := slant - pitch - MOST_TOES_UP) < 0.001:
            break
        pitch += gain * over
        thigh, front, shin, slant = bent_for(pitch)
    pitch = clamp(pitch, slant - MOST_TOES_UP - 0.04, slant + MOST_TOES_DOWN)
    across = cross(thigh, front)
    knee = moved(hip, thigh, THIGH * height_m)
    up, forward = turned(above, ahead, math.cos(pitch), math.sin(pitch))
    sideways = math.asin(clamp(dot(shin, right), -1.0, 1.0))
    if roll := sideways - clamp(sideways, -MOST_ROLL, MOST_ROLL):  # onto the edge of the sole
        right, up = turned(right, up, math.cos(1.3 * roll), math.sin(1.3 * roll))
    relaxed = 1 - 0.4 * min(foot.lift_m / (0.025 * height_m), 1.0)
    return Leg(
        hip,
        (across, thigh, front),
        knee,
        (across, shin, cross(across, shin)),
        moved(knee, shin, SHIN * height_m),
        (right, forward, up),
        clamp(pitch, 0.0, 1.2) * relaxed,
    )

"""Line drawings for things that have no mesh: slots and joints."""

import math

import numpy as np

from editor.tools.overlay import HIGHLIGHT, Color, Lines, faded
from editor.viewport.emphasis import EMPHASIS_COLORS, Emphasis
from synoptic.geometry.frames import Array, perpendiculars, transform_points, unit
from synoptic.model import Joint

SLOT_COLOR: Color = (0.16, 0.78, 0.52, 1.0)


def _path(points: Array) -> Array:
    return np.stack([points[:-1], points[1:]], axis=1)


def _ring(from_rad: float, to_rad: float) -> Array:
    angles = np.linspace(from_rad, to_rad, 33)
    return np.column_stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)])


# A ring that comes to a point at the front, and a pin in its middle.
_SLOT = np.vstack(
    [
        _path(np.vstack([(0, -1.45, 0), _ring(-math.pi / 4, 5 * math.pi / 4), (0, -1.45, 0)])),
        np.array(
            [[(0, 0, 0), (0, 0, 1.3)], [(-0.3, 0, 0), (0.3, 0, 0)], [(0, -0.3, 0), (0, 0.3, 0)]]
        ),
    ]
)


def slot_marker(to_world: Array, object_size_m: float, emphasis: Emphasis | None) -> list[Lines]:
    """Faintly seen through whatever hides it, as most slots are behind a door."""
    segments = transform_points(to_world, _SLOT * min(0.06, 0.2 * object_size_m))
    color, width_px = (EMPHASIS_COLORS[emphasis], 3.0) if emphasis else (SLOT_COLOR, 2.0)
    return [
        Lines(segments, faded(color, 0.8 if emphasis else 0.25), width_px, on_top=True),
        Lines(segments, color, width_px, on_top=False),
    ]


def joint_marker(joint: Joint, part_corners: Array, parent_to_world: Array) -> list[Lines]:
    """The axis, dashed, and how far the part goes about it or along it."""
    point, axis = np.array(joint.point), unit(joint.axis)
    if len(part_corners):
        offsets = part_corners - point
    else:
        offsets = 0.1 * np.array([axis, -axis]) + 0.2 * perpendiculars(axis)[0]
    along = offsets @ axis
    margin_m = 0.08 * float(np.ptp(offsets, axis=0).max())
    low, high = along.min() - margin_m, along.max() + margin_m
    dashes = (point + np.outer(np.linspace(low, high, 32), axis)).reshape(-1, 2, 3)

    middle = point + offsets.mean(axis=0)
    if joint.type == "hinge":
        hub = point + along.mean() * axis
        arm = middle - hub
        if np.linalg.norm(arm) < 2 * margin_m:  # a knob, which turns about its own middle
            arm = perpendiculars(axis)[0] * 8 * margin_m
        travel = hub + _ring(*joint.limits) @ np.array([arm, np.cross(axis, arm), axis])
        travel = np.vstack([hub, travel, hub])
        segments = _path(travel)
    else:
        ends = middle + np.outer(joint.limits, axis)
        ticks = [
            [end - side * margin_m, end + side * margin_m]
            for end in ends
            for side in perpendiculars(axis)
        ]
        segments = np.array([ends, *ticks])
    return [
        Lines(transform_points(parent_to_world, dashes), HIGHLIGHT, 2.5),
        Lines(transform_points(parent_to_world, segments), faded(HIGHLIGHT, 0.7), 1.5),
    ]

"""Line drawings for things that have no mesh: slots and joints."""

import math

import numpy as np

from editor.tools.overlay import HIGHLIGHT, Color, Lines, faded, polyline
from editor.viewport.emphasis import EMPHASIS_COLORS, Emphasis
from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.model import Joint

SLOT_COLOR: Color = (0.16, 0.78, 0.52, 1.0)


def _ring(from_rad: float, to_rad: float) -> Array:
    angles = np.linspace(from_rad, to_rad, 33)
    return np.column_stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)])


# A ring that comes to a point at the front, and a pin in its middle.
_SLOT = np.vstack(
    [
        polyline(np.vstack([(0, -1.45, 0), _ring(-math.pi / 4, 5 * math.pi / 4), (0, -1.45, 0)])),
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


def joint_marker(joint: Joint, part_corners: Array, parent_to_world: Array) -> Lines:
    """The axis, dashed: a hinge's where it lies, a slide's through the part, over its travel."""
    point, axis = np.array(joint.point), unit(joint.axis)
    corners = part_corners if len(part_corners) else point + np.outer((-0.1, 0.1), axis)
    travel = (0.0, 0.0)
    if joint.type == "slide":
        point, travel = corners.mean(axis=0), joint.limits
    along = (corners - point) @ axis
    margin_m = 0.08 * float(np.ptp(corners, axis=0).max())
    low, high = along.min() + min(travel) - margin_m, along.max() + max(travel) + margin_m
    dashes = (point + np.outer(np.linspace(low, high, 32), axis)).reshape(-1, 2, 3)
    return Lines(transform_points(parent_to_world, dashes), HIGHLIGHT, 2.5)

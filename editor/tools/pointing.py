"""How the pointer lies to points, lines and circles, as they appear on the screen."""

import math

import numpy as np
from numpy.typing import ArrayLike

from editor.tools.tool import Pointer
from synoptic.geometry.distances import distances_to_segments
from synoptic.geometry.frames import Array
from synoptic.geometry.topology import Mask
from synoptic.geometry.view import View

GRAB_PX = 10.0
CLICK_PX = 4.0


def has_moved(start: Pointer, now: Pointer) -> bool:
    return math.dist(start.pixel, now.pixel) > CLICK_PX


def in_front(view: View, points: Array) -> Mask:
    return (points - view.eye) @ view.forward > 1e-3


def pixels_to_points(pointer: Pointer, points: Array) -> Array:
    distances = np.linalg.norm(pointer.view.project(points) - pointer.pixel, axis=-1)
    return np.where(in_front(pointer.view, points), distances, np.inf)


def grabbed_point(pointer: Pointer, points: ArrayLike) -> int | None:
    """The index of the nearest, if it is near enough to take hold of."""
    away_px = pixels_to_points(pointer, np.reshape(points, (-1, 3)))
    return int(away_px.argmin()) if away_px.min(initial=np.inf) < GRAB_PX else None


def pixels_to_segments(pointer: Pointer, segments: Array) -> Array:
    ends = pointer.view.project(segments)
    distances = distances_to_segments(pointer.pixel, ends[:, 0], ends[:, 1])
    return np.where(in_front(pointer.view, segments).all(axis=1), distances, np.inf)


def nearest_on_line(pointer: Pointer, point: Array, direction: Array) -> float | None:
    """How far along a line the pointer is, or None if the line points at the eye."""
    ray = pointer.ray
    across = direction - ray.direction * (direction @ ray.direction)
    if (spread := float(across @ across)) < 1e-3:
        return None
    return float((ray.origin - point) @ across) / spread


def angle_under(
    pointer: Pointer, centre: Array, axis: Array, grip: Array, last_rad: float
) -> float:
    """The turn about an axis that brings a point nearest to the pointer.

    It is judged on the screen, so that it still works when the circle is seen from its edge.
    """
    arm = grip - centre - axis * ((grip - centre) @ axis)
    angle_rad = last_rad
    for span_rad in (math.pi, 0.02):
        angles = angle_rad + np.linspace(-span_rad, span_rad, 361)
        path = (
            grip + np.outer(np.cos(angles) - 1, arm) + np.outer(np.sin(angles), np.cross(axis, arm))
        )
        radius_px = np.linalg.norm(arm) / pointer.view.metres_per_pixel(grip)
        stay = 0.1 * radius_px * np.maximum(np.abs(angles - last_rad) - 0.5, 0)
        angle_rad = float(angles[np.argmin(pixels_to_points(pointer, path) + stay)])
    return angle_rad

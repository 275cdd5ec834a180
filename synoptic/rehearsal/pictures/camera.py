"""Where to put the camera."""

import math

import numpy as np

from synoptic.geometry.frames import UP, Array, unit
from synoptic.geometry.view import View

Size = tuple[int, int]
_FOV_RAD = math.radians(26)


def framing(
    points: Array,
    size_px: Size,
    azimuth_rad: float = math.radians(30),
    elevation_rad: float = math.radians(15),
    margin: float = 0.08,
) -> View:
    """The nearest view that shows all the points. Azimuth 0 is from the front, 90° from +X."""
    level = math.cos(elevation_rad)
    back = np.array(
        [level * math.sin(azimuth_rad), -level * math.cos(azimuth_rad), math.sin(elevation_rad)]
    )
    right = np.array([math.cos(azimuth_rad), math.sin(azimuth_rad), 0.0])
    axes = np.array([right, unit(np.cross(back, right)), back])
    local = points.reshape(-1, 3) @ axes.T
    slopes = math.tan(_FOV_RAD / 2) / (1 + margin) * np.array([size_px[0] / size_px[1], 1])
    # Push each side of the view's pyramid in until it touches a point.
    high = (local[:, :2] + local[:, 2:] * slopes).max(axis=0)
    low = (local[:, :2] - local[:, 2:] * slopes).min(axis=0)
    depth = max(float(((high - low) / (2 * slopes)).max()), float(local[:, 2].max()) + 0.01)
    eye = np.array([*(high + low) / 2, depth]) @ axes
    near_m = (depth - float(local[:, 2].max())) / 4
    return View.looking_at(
        eye, eye - back, size_px, fov_rad=_FOV_RAD, up=UP, near_m=near_m, far_m=near_m * 1e4
    )

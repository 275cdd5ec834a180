"""The regions of the screen that gestures enclose, in pixels."""

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from synoptic.geometry.frames import Vec2


def lasso(pixels: ArrayLike) -> BaseGeometry:
    """All that the loop goes round, in either direction and however often it crosses itself."""
    points = np.asarray(pixels, float).reshape(-1, 2)
    if len(np.unique(points, axis=0)) < 3:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)


def rectangle(corner: Vec2, opposite: Vec2) -> BaseGeometry:
    (left, top), (right, bottom) = corner, opposite
    return lasso([(left, top), (right, top), (right, bottom), (left, bottom)])


def stroke(pixels: ArrayLike, radius_px: float) -> BaseGeometry:
    """What a round brush covers along a path of one or more points."""
    points = np.asarray(pixels, float).reshape(-1, 2)
    path = shapely.Point(points[0]) if len(points) == 1 else shapely.LineString(points)
    return path.simplify(radius_px / 50).buffer(radius_px, quad_segs=6)

"""What a part covers, seen from above, between two heights."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.geometry.frames import Array, transform_points
from synoptic.geometry.regions import polygons_of
from synoptic.model import Part, Shape
from synoptic.model.parts import triangles_of

NOTHING = shapely.Polygon()
_SKIN_M = 0.008  # gives upright faces some width, and joins what all but touches
_DENSE = 3000  # triangles
_HOLLOW_M2 = 2.0  # a smaller hole is the inside of something solid, not a room


def cover(part: Part, to_world: Array, low_m: float, high_m: float) -> BaseGeometry:
    if not part.shapes:
        return NOTHING
    heights = transform_points(to_world, corners(part.shapes))[:, 2]
    if heights.max() <= low_m or heights.min() >= high_m:
        return NOTHING
    if to_world[2, 2] < 0.9999:  # tipped over, as a lid is
        return _outline(transform_points(to_world, triangles_of(part.shapes)), low_m, high_m)
    lift_m = float(to_world[2, 3])
    flat = _upright(part.shapes, round(low_m - lift_m, 2), round(high_m - lift_m, 2))
    return shapely.transform(flat, lambda xy: xy @ to_world[:2, :2].T + to_world[:2, 3])


@lru_cache(maxsize=4096)
def corners(shapes: tuple[Shape, ...]) -> Array:
    """Of the box round the shapes, in the object's frame."""
    points = triangles_of(shapes).reshape(-1, 3)
    if not len(points):
        return np.zeros((8, 3))
    box = np.array([points.min(axis=0), points.max(axis=0)])
    return np.array([box[index, (0, 1, 2)] for index in np.ndindex(2, 2, 2)])


def grown(area: BaseGeometry, by_m: float) -> BaseGeometry:
    """With square corners, which are fewer than round ones and keep walkers off the edge."""
    return area.buffer(by_m, join_style="mitre", mitre_limit=1.45)


@lru_cache(maxsize=4096)
def _upright(shapes: tuple[Shape, ...], low_m: float, high_m: float) -> BaseGeometry:
    return _outline(triangles_of(shapes), low_m, high_m)


def _outline(triangles: Array, low_m: float, high_m: float) -> BaseGeometry:
    heights = triangles[..., 2]
    triangles = triangles[(heights.max(axis=1) > low_m) & (heights.min(axis=1) < high_m)]
    if not len(triangles):
        return NOTHING
    grid_m = 0.02 if len(triangles) > _DENSE else 0.004
    points = np.unique(np.rint(_clipped(triangles, low_m, high_m) / grid_m), axis=0) * grid_m
    points = points[np.argsort(-np.ptp(points, axis=1).sum(axis=1), kind="stable")]
    pieces = shapely.convex_hull(shapely.linestrings(points))
    area: BaseGeometry = NOTHING
    batch = 24
    while len(pieces):  # the largest few cover most of the rest
        wide = shapely.buffer(pieces[:batch], _SKIN_M, cap_style="square", join_style="bevel")
        area = shapely.union_all([area, *wide])
        shapely.prepare(area)
        pieces = pieces[batch:][~shapely.covers(area, pieces[batch:])]
        batch *= 2
    solid = [
        shapely.Polygon(
            p.exterior, [r for r in p.interiors if shapely.Polygon(r).area > _HOLLOW_M2]
        )
        for p in polygons_of(grown(grown(area, 0.04), -0.04))[0]
    ]
    return shapely.union_all(solid).simplify(0.012)


def _clipped(triangles: Array, low_m: float, high_m: float) -> Array:
    """(n, 6, 2): the ends of what lies between the heights, of each edge."""
    starts, ends = triangles, np.roll(triangles, -1, axis=1)
    rises = ends[..., 2] - starts[..., 2]
    rises[np.abs(rises) < 1e-9] = 1e-9
    shares = np.sort((np.array([low_m, high_m]) - starts[..., 2:]) / rises[..., None], axis=-1)
    within = (shares[..., 0] <= 1) & (shares[..., 1] >= 0)
    along = shares.clip(0, 1)[..., None] * (ends - starts)[:, :, None, :2]
    points = starts[:, :, None, :2] + along
    spare = points[np.arange(len(points)), within.argmax(axis=1)]
    return np.where(within[..., None, None], points, spare[:, None]).reshape(-1, 6, 2)

"""Flat regions, as shapely geometry and as triangles."""

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.errors import GEOSException
from shapely.geometry.base import BaseGeometry

from synoptic.geometry.frames import Array
from synoptic.geometry.topology import Indices


def cross_2d(a: Array, b: Array) -> Array:
    """Along the last axis; positive where b is to the left of a."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def signed_areas(triangles: Array) -> Array:
    """Of (n, 3, 2) triangles; positive where they turn from X toward Y."""
    x, y = triangles[..., 0], triangles[..., 1]
    return 0.5 * (
        (x[:, 1] - x[:, 0]) * (y[:, 2] - y[:, 0]) - (x[:, 2] - x[:, 0]) * (y[:, 1] - y[:, 0])
    )


def polygons_of(geometries: ArrayLike | BaseGeometry) -> tuple[NDArray[np.object_], Indices]:
    """The polygons in any geometries, without lines or points, and which each came from."""
    parts, owners = shapely.get_parts(np.asarray(geometries, object), return_index=True)
    parts, inner = shapely.get_parts(parts, return_index=True)
    solid = shapely.area(parts) > 0
    return parts[solid], owners[inner][solid]


def triangulate(geometries: ArrayLike | BaseGeometry) -> tuple[Array, Indices]:
    """(n, 3, 2) triangles of positive signed area, and which geometry each came from."""
    polygons, owners = polygons_of(geometries)
    try:
        cells, inner = shapely.get_parts(
            shapely.constrained_delaunay_triangles(polygons), return_index=True
        )
        triangles = shapely.get_coordinates(cells).reshape(-1, 4, 2)[:, :3]
    except GEOSException:
        # Some holes that all but touch the outline defeat it. Ear clipping is uglier, but copes.
        each = [_ears(polygon) for polygon in polygons]
        triangles = np.concatenate(each)
        inner = np.repeat(np.arange(len(each)), [len(ears) for ears in each])
    backward = signed_areas(triangles) < 0
    return np.where(backward[:, None, None], triangles[:, ::-1], triangles), owners[inner]


def _ears(polygon: shapely.Polygon) -> Array:
    from mapbox_earcut import triangulate_float64

    rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(polygon)]
    points, ends = np.concatenate(rings), np.cumsum([len(ring) for ring in rings])
    return points[triangulate_float64(points, ends.astype(np.uint32))].reshape(-1, 3, 2)


def region_of(triangles: Array, grid: float = 1e-6) -> BaseGeometry:
    """What (n, 3, 2) triangles cover, with cracks as fine as the grid closed."""
    solid = triangles[np.abs(signed_areas(triangles)) > grid**2]
    union = shapely.union_all(shapely.polygons(solid), grid_size=grid)
    grown = shapely.set_precision(union, 0).buffer(2 * grid, join_style="mitre")
    return grown.buffer(-2 * grid, join_style="mitre").simplify(2 * grid)


def edges_of(area: BaseGeometry) -> Array:
    """(n, 2, 2) segments, each with the area on its left."""
    rings = shapely.get_rings(shapely.orient_polygons(polygons_of(area)[0]))
    points, owners = shapely.get_coordinates(rings, return_index=True)
    return np.stack([points[:-1], points[1:]], axis=1)[owners[:-1] == owners[1:]]

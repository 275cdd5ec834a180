"""Filling the outline that a cut leaves, even when the mesh had gaps or flipped faces."""

import numpy as np
import shapely
from numpy.typing import NDArray

from synoptic.geometry.frames import Array
from synoptic.geometry.regions import cross_2d, triangulate

DECIMALS = 7  # corners that agree to this many places are one


def cap_triangles(rim: Array, window: Array) -> Array:
    """Triangles, counter-clockwise, for what the rim goes counter-clockwise round.

    The rim is directed segments, (n, 2, 2), in any order. Only what is in the window, given by its
    low and high corner, is filled. Every corner of the rim in it is a corner of some triangle.
    """
    segments = _closed(rim)
    if len(segments) < 3:
        return np.empty((0, 3, 2))
    low, high = window.round(DECIMALS)
    near = (segments.max(axis=1) >= low).all(axis=1) & (segments.min(axis=1) <= high).all(axis=1)
    lines = [*shapely.linestrings(segments[near]), shapely.box(*low, *high).exterior]
    cells = shapely.get_parts(shapely.polygonize([shapely.node(shapely.GeometryCollection(lines))]))
    cells = cells[shapely.area(cells) > 1e-13]
    probes = shapely.get_coordinates(shapely.point_on_surface(cells))
    solid = [
        bool((low < probe).all() and (probe < high).all() and _winding(probe, segments) > 0)
        for probe in probes
    ]
    return triangulate(cells[np.array(solid, bool)])[0]


def _closed(rim: Array) -> Array:
    """Without edges that cancel out, and with each loose end joined to the nearest loose start."""
    if not len(rim):
        return rim
    welded = rim.reshape(-1, 2).round(DECIMALS) + 0.0
    points, index = np.unique(welded, axis=0, return_inverse=True)
    edges = index.reshape(-1, 2)
    pairs, which = np.unique(np.sort(edges, axis=1), axis=0, return_inverse=True)
    net = np.bincount(which.reshape(-1), np.sign(edges[:, 1] - edges[:, 0])).astype(int)
    edges = np.repeat(np.where(net[:, None] > 0, pairs, pairs[:, ::-1]), np.abs(net), axis=0)

    leaving, arriving = (np.bincount(end, minlength=len(points)) for end in edges.T)
    every = np.arange(len(points))
    ends = np.repeat(every, np.maximum(arriving - leaving, 0))
    starts = np.repeat(every, np.maximum(leaving - arriving, 0))
    return points[np.vstack([edges, *_bridges(points, ends, starts)])]


def _bridges(
    points: Array, ends: NDArray[np.int64], starts: NDArray[np.int64]
) -> list[NDArray[np.int64]]:
    from scipy.spatial import KDTree

    bridges = []
    while len(ends):
        gaps, nearest = KDTree(points[starts]).query(points[ends])
        by_gap = np.argsort(gaps, kind="stable")
        taken, first = np.unique(np.asarray(nearest)[by_gap], return_index=True)
        bridges.append(np.column_stack([ends[by_gap[first]], starts[taken]]))
        ends, starts = np.delete(ends, by_gap[first]), np.delete(starts, taken)
    return bridges


def _winding(point: Array, segments: Array) -> int:
    start, end = segments[:, 0] - point, segments[:, 1] - point
    turn = cross_2d(start, end)
    upward = (start[:, 1] <= 0) & (end[:, 1] > 0) & (turn > 0)
    downward = (start[:, 1] > 0) & (end[:, 1] <= 0) & (turn < 0)
    return int(upward.sum() - downward.sum())

"""Cutting triangles by planes, and by outlines on the screen."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.geometry.frames import Array
from synoptic.geometry.regions import edges_of, signed_areas, triangulate
from synoptic.geometry.selection.boxes import boxes_of, overlapping
from synoptic.geometry.topology import Indices, Mask

_GRAZE_PX = 1e-7


def clip(triangles: Array, heights: Array) -> tuple[Array, Indices]:
    """What is left where the height, given at each corner, is positive; and from which triangle."""
    count = (heights > 0).sum(axis=1)
    whole, cut = np.flatnonzero(count == 3), np.flatnonzero((count == 1) | (count == 2))
    lone, first, second, after, before = _cut(triangles[cut], heights[cut])
    tip = count[cut] == 1
    kept = [
        triangles[whole],
        np.stack([lone, first, second], axis=1)[tip],
        np.stack([first, after, before], axis=1)[~tip],
        np.stack([first, before, second], axis=1)[~tip],
    ]
    return np.concatenate(kept), np.concatenate([whole, cut[tip], cut[~tip], cut[~tip]])


def waterlines(triangles: Array, heights: Array) -> tuple[Array, Indices]:
    """The segments along which the height passes through zero, and in which triangle."""
    cut = np.flatnonzero((heights > 0).sum(axis=1) % 3)
    _, first, second, _, _ = _cut(triangles[cut], heights[cut])
    return np.stack([first, second], axis=1), cut


def _cut(triangles: Array, heights: Array) -> tuple[Array, Array, Array, Array, Array]:
    """The corner that is alone on its side, the crossings of its edges, and the other corners."""
    above = heights > 0
    alone = np.argmax(above == (above.sum(axis=1) == 1)[:, None], axis=1)
    turned = np.arange(len(alone))[:, None], (alone[:, None] + np.arange(3)) % 3
    corners, levels = triangles[turned], heights[turned]
    shares = levels[:, :1] / (levels[:, :1] - levels[:, 1:])
    crossings = corners[:, :1] + shares[..., None] * (corners[:, 1:] - corners[:, :1])
    return corners[:, 0], crossings[:, 0], crossings[:, 1], corners[:, 1], corners[:, 2]


def true_edges(region: BaseGeometry) -> Array:
    """Those that have a length. The region is on the side where `sides` is positive."""
    segments = edges_of(region)
    return segments[(segments[:, 0] != segments[:, 1]).any(axis=1)]


def sides(starts: Array, ends: Array, points: Array) -> Array:
    """How far each row of (n, k, 2) points is from its line, with a sign for the side."""
    x, y = (ends - starts).T[..., None]
    across = x * (points[..., 1] - starts[:, 1:]) - y * (points[..., 0] - starts[:, :1])
    return across / np.maximum(np.hypot(x, y), 1e-300)


def crosses(segments: Array, triangles: Array) -> tuple[Mask, Mask]:
    """Whether each segment passes through its triangle's inside, and whether it ends there."""
    a, b, c = sides(segments[:, 0], segments[:, 1], triangles).T
    through = (np.minimum(np.minimum(a, b), c) < -_GRAZE_PX) & (
        np.maximum(np.maximum(a, b), c) > _GRAZE_PX
    )
    ends_inside = np.ones((2, len(segments)), bool)
    turn = np.sign(signed_areas(triangles))
    for corner in range(3):
        inside = (
            turn * sides(triangles[:, corner - 1], triangles[:, corner], segments).T > _GRAZE_PX
        )
        through &= inside[0] | inside[1]
        ends_inside &= inside
    return through, ends_inside[0] | ends_inside[1]


def clip_to_region(triangles: Array, region: BaseGeometry) -> tuple[Array, Indices]:
    """The parts of (n, 3, 2) triangles that are in the region, and which triangle each is from."""
    edges = true_edges(region)
    counts, cutter = np.zeros(len(triangles), int), np.zeros(len(triangles), int)
    for one, edge in overlapping(boxes_of(triangles), boxes_of(edges), np.array(region.bounds)):
        through, ends_inside = crosses(edges[edge], triangles[one])
        np.add.at(counts, one[through], 1 + ends_inside[through])
        cutter[one[through]] = edge[through]

    untouched, once, often = (np.flatnonzero(np.minimum(counts, 2) == n) for n in range(3))
    whole = untouched[shapely.contains_xy(region, *triangles[untouched].mean(axis=1).T)]
    # On a dense mesh nearly all are cut once, which numpy does far faster than shapely.
    lines = edges[cutter[once]]
    halves, halved = clip(triangles[once], sides(lines[:, 0], lines[:, 1], triangles[once]))
    bits, bitten = triangulate(shapely.intersection(shapely.polygons(triangles[often]), region))
    return (
        np.concatenate([triangles[whole], halves, bits]),
        np.concatenate([whole, once[halved], often[bitten]]),
    )

"""A handle that grows out of a smooth body, as on a scan, where no crease marks its ends.

Rings spread over the surface from the clicked face. On a handle they soon close round it and then
keep their length. Where they grow again, they have reached the body.
"""

from typing import TYPE_CHECKING

import numpy as np

from synoptic.geometry.boxes import area_vectors
from synoptic.geometry.caching import PerMesh
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.rays import mesh_box
from synoptic.geometry.topology import Indices, Mask, components, face_groups, welded

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LEVELS = 60
_LONGEST = 0.6  # of the mesh's diagonal: how far the rings spread
_WRAPPED = 0.3  # the mean of the normals is shorter than this once they point all round
_FLARE = 1.45  # a ring this much longer than the girth is on the body
_LARGEST = 0.25  # of the mesh's area


def handle_at(mesh: Mesh, face: int) -> Mask | None:
    """The faces of the bar, loop or knob that this face is on, if it is on one."""
    from scipy.sparse.csgraph import dijkstra

    faces = welded(mesh).faces
    step = _LONGEST * float(np.linalg.norm(np.ptp(mesh_box(mesh), axis=0))) / _LEVELS
    if not step:
        return None
    away = dijkstra(_edge_lengths(mesh), indices=faces[face], min_only=True, limit=step * _LEVELS)
    near = np.flatnonzero(np.isfinite(away)[faces].all(axis=1))
    depths = away[faces[near]] / step
    vectors = area_vectors(mesh)
    areas = np.linalg.norm(vectors, axis=1)
    wrapped = _level_of_wrapping(depths.mean(axis=1).astype(int), vectors[near])
    if wrapped is None:
        return None

    crossed, levels, lengths = _rings(welded(mesh).points.astype(float), faces[near], depths)
    # Until it has met itself on the far side, the one ring is twice as long as the girth.
    closed = (levels >= wrapped) & (lengths > wrapped * step) & (lengths < 3 * levels * step)
    first = levels[closed].min(initial=_LEVELS)
    if first > 2 * wrapped + 1:
        return None
    girth = np.median(lengths[closed & (levels <= first + wrapped)])
    on_body = np.zeros(len(near), bool)
    on_body[crossed[(levels >= first) & (lengths > _FLARE * girth)]] = True
    inside = np.union1d(near[~on_body], [face])
    groups = face_groups(faces[inside])
    handle = np.zeros(len(faces), bool)
    handle[inside[groups == groups[np.searchsorted(inside, face)]]] = True
    ends_in_reach = depths[handle[near]].max(initial=0) < _LEVELS - 2
    return handle if ends_in_reach and areas[handle].sum() < _LARGEST * areas.sum() else None


@PerMesh
def _edge_lengths(mesh: Mesh) -> "csr_array":
    from scipy.sparse import csr_array

    points, faces = welded(mesh).points, welded(mesh).faces
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    lengths = np.linalg.norm(points[starts] - points[ends], axis=1).astype(float)
    one_way = csr_array((lengths, (starts, ends)), shape=(len(points), len(points)))
    return one_way.maximum(one_way.T)


def _level_of_wrapping(levels: Indices, vectors: Array) -> int | None:
    """The first level within which the surface faces every way, if that is soon."""
    x, y, z, area = (
        np.cumsum(np.bincount(levels, weights, _LEVELS))[: _LEVELS // 3]
        for weights in (*vectors.T, np.linalg.norm(vectors, axis=1))
    )
    wrapped = np.flatnonzero(np.sqrt(x**2 + y**2 + z**2) < _WRAPPED * area)
    return int(wrapped[0]) + 1 if len(wrapped) else None


def _rings(points: Array, faces: Indices, depths: Array) -> tuple[Indices, Indices, Array]:
    """For each crossing of a face by a whole level: the face, the level and its ring's length."""
    order = np.argsort(depths, axis=1)
    faces, depths = np.take_along_axis(faces, order, 1), np.take_along_axis(depths, order, 1)
    lowest = depths[:, 0].astype(int) + 1
    counts = depths[:, 2].astype(int) + 1 - lowest
    crossed = np.repeat(np.arange(len(faces)), counts)
    levels = lowest[crossed] + np.arange(len(crossed)) - (np.cumsum(counts) - counts)[crossed]
    past_middle = (levels > depths[crossed, 1]).astype(int)
    spots, edges = [], []
    for low, high in ((0, 2), (past_middle, past_middle + 1)):
        start, end = faces[crossed, low], faces[crossed, high]
        share = (levels - depths[crossed, low]) / (depths[crossed, high] - depths[crossed, low])
        spots.append(points[start] + share[:, None] * (points[end] - points[start]))
        edges.append((start.astype(np.int64) * len(points) + end) * (_LEVELS + 1) + levels)
    kinds, numbers = np.unique(np.concatenate(edges), return_inverse=True)
    one, other = numbers.reshape(2, -1)
    ring = components(len(kinds), one, other)[one]
    lengths = np.bincount(ring, np.linalg.norm(spots[0] - spots[1], axis=1)).astype(float)
    return crossed, levels, lengths[ring]

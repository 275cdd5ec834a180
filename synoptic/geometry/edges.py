"""The edges that a person would point at: creases and rims, joined into straight lines."""

import math

import numpy as np

from synoptic.geometry.caching import PerMesh
from synoptic.geometry.frames import Array, unit
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.topology import Indices, components, face_normals, neighbours, welded

_CREASE_COS = math.cos(math.radians(20))
_STRAIGHT_COS = math.cos(math.radians(1))
_MOST_EDGES = 4000


@PerMesh
def feature_edges(mesh: Mesh) -> Array:
    """Segments, (n, 2, 3), longest first. On a dense mesh only the longest few thousand."""
    weld, across, normals = welded(mesh), neighbours(mesh), face_normals(mesh)
    faces, sides = np.nonzero((across < 0) | (across > np.arange(len(across))[:, None]))
    others = across[faces, sides]
    folded = np.einsum("ij,ij->i", normals[faces], normals[others]) < _CREASE_COS
    has_area = np.abs(normals).sum(axis=1) > 0
    keep = has_area[faces] & ((others < 0) | (folded & has_area[others]))
    faces, sides = faces[keep], sides[keep]
    edges = np.column_stack([weld.faces[faces, sides], weld.faces[faces, (sides + 1) % 3]])
    edges = np.unique(np.sort(edges, axis=1), axis=0)
    if not len(edges):
        return np.empty((0, 2, 3))
    segments = _straight_runs(weld.points.astype(float), edges)
    return segments[np.argsort(-lengths(segments), kind="stable")[:_MOST_EDGES]]


def lengths(segments: Array) -> Array:
    return np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)


def _straight_runs(points: Array, edges: Indices) -> Array:
    along = unit(points[edges[:, 1]] - points[edges[:, 0]])
    order = np.argsort(edges.ravel(), kind="stable")
    corner, edge = edges.ravel()[order], order // 2
    pairs = []
    for gap in range(1, 8):  # each pair of the edges at a corner, where up to eight meet
        same = corner[gap:] == corner[:-gap]
        one, other = edge[gap:][same], edge[:-gap][same]
        straight = np.abs((along[one] * along[other]).sum(axis=1)) > _STRAIGHT_COS
        pairs.append((one[straight], other[straight]))
    run = components(len(edges), *np.hstack(pairs))

    lead = along[np.unique(run, return_index=True)[1]][run]
    ends, end_run = points[edges].reshape(-1, 3), np.repeat(run, 2)
    order = np.lexsort(((ends * np.repeat(lead, 2, axis=0)).sum(axis=1), end_run))
    firsts = np.flatnonzero(np.diff(end_run[order], prepend=-1))
    lasts = np.append(firsts[1:], len(order)) - 1
    runs = np.stack([ends[order[firsts]], ends[order[lasts]]], axis=1)
    # A fine curve turns by little at each corner, yet is no line.
    curved = run[np.abs((along * lead).sum(axis=1)) < math.cos(math.radians(5))]
    return np.delete(runs, np.unique(curved), axis=0)

"""How far points are from triangles."""

import numpy as np
from numpy.typing import ArrayLike

from synoptic.geometry.frames import Array, unit
from synoptic.geometry.mesh import Mesh


def distances_to_mesh(points: ArrayLike, mesh: Mesh) -> Array:
    """For a few points, the distance to the nearest triangle; infinite if there is none."""
    wanted = np.asarray(points, float).reshape(-1, 3)
    if not len(mesh.faces):
        return np.full(len(wanted), np.inf)
    a, b, c = (mesh.vertices[corner] for corner in mesh.faces.T)
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    distances = []
    for point in wanted.astype(np.float32):
        gap = np.maximum(np.maximum(low - point, point - high), 0)
        at_least = np.einsum("ij,ij->i", gap, gap)
        at_most = np.einsum("ij,ij->i", a - point, a - point).min()
        near = mesh.vertices[mesh.faces[at_least <= at_most * 1.001]].astype(float)
        distances.append(_distances_to_triangles(point.astype(float), near).min())
    return np.array(distances)


def nearest_on_segments(points: ArrayLike, starts: Array, ends: Array) -> Array:
    """How far along each segment, from 0 to 1, it comes nearest to the point. Any dimension."""
    along = ends - starts
    reach = ((np.asarray(points, float) - starts) * along).sum(axis=-1)
    return np.clip(reach / np.maximum((along * along).sum(axis=-1), 1e-300), 0, 1)


def distances_to_segments(points: ArrayLike, starts: Array, ends: Array) -> Array:
    share = nearest_on_segments(points, starts, ends)[..., None]
    return np.linalg.norm(starts + share * (ends - starts) - np.asarray(points, float), axis=-1)


def _distances_to_triangles(point: Array, triangles: Array) -> Array:
    ends = np.roll(triangles, -1, axis=1)
    sides = ends - triangles
    normals = unit(np.cross(sides[:, 0], sides[:, 1]))
    turns = np.einsum("ijk,ik->ij", np.cross(sides, point - triangles), normals)
    to_plane = np.abs(((point - triangles[:, 0]) * normals).sum(axis=1))
    to_rim = distances_to_segments(point, triangles, ends).min(axis=1)
    return np.where((turns > 0).all(axis=1), to_plane, to_rim)

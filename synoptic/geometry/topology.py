"""What touches what in a mesh. Exporters split vertices at seams, so position decides."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synoptic.geometry.blocks import blockwise
from synoptic.geometry.caching import PerMesh
from synoptic.geometry.frames import unit
from synoptic.geometry.mesh import Mesh, area_columns

Indices: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]

CREASE_RAD = math.radians(32)  # a twelve-sided bar is still round
_FLAT_RAD = math.radians(2)
_FACES_AT_ONCE = 2**17
_GRID_BITS = 20  # three coordinates fit in one integer, and merge within a millionth of the size


@dataclass(frozen=True, eq=False)
class Welded:
    """A mesh's faces, in the same order, with one point for each position."""

    points: NDArray[np.float32]
    faces: Indices


def weld(points: ArrayLike) -> tuple[Indices, Indices]:
    """One point's index for each distinct position, and for each point the position's number."""
    columns = np.ascontiguousarray(np.asarray(points).reshape(-1, 3).T, float)
    if not columns.size:
        return np.empty(0, int), np.empty(0, int)
    columns = columns - columns.min(axis=1, keepdims=True)
    # The odd offset keeps round coordinates, which are common, away from the cells' borders.
    x, y, z = (columns * (2**_GRID_BITS / (columns.max() or 1.0)) + 0.4137).astype(np.int64)
    keys = (x << 2 * (_GRID_BITS + 1)) | (y << (_GRID_BITS + 1)) | z
    order = np.argsort(keys)
    starts = np.diff(keys[order], prepend=-1) != 0
    numbers = np.empty(len(keys), int)
    numbers[order] = np.cumsum(starts) - 1
    return order[starts], numbers


@PerMesh
def welded(mesh: Mesh) -> Welded:
    kept, numbers = weld(mesh.vertices)
    return Welded(mesh.vertices[kept], numbers.astype(np.int32)[mesh.faces])


def components(count: int, first: Indices, second: Indices) -> Indices:
    """For each of `count` things, the number of its group, given the pairs that are joined."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def face_groups(faces: Indices) -> Indices:
    """Labels from 0 up, the same for faces that are joined through shared corners."""
    if not len(faces):
        return np.empty(0, int)
    # A share at a time, since scipy stops every other thread for as long as a graph takes it.
    labels: Indices = np.arange(int(faces.max()) + 1)
    for some in np.array_split(faces, len(faces) // _FACES_AT_ONCE + 1):
        corners = labels[some]
        pairs = corners[:, :2].ravel(), corners[:, 1:].ravel()
        labels = components(int(labels.max()) + 1, *pairs)[labels]
    labels = labels[faces[:, 0]]
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


@PerMesh
def loose_pieces(mesh: Mesh) -> Indices:
    """For each face, the number of the loose piece that it is in, from 0 up."""
    labels = face_groups(welded(mesh).faces)
    labels.flags.writeable = False
    return labels


@PerMesh
def solids(mesh: Mesh) -> Indices:
    """Like `loose_pieces`, but solids that only touch one another stay apart."""
    points, faces = welded(mesh).points.astype(float), welded(mesh).faces
    starts, ends, thirds = (np.roll(faces, -turn, axis=1).ravel() for turn in range(3))
    low, high, backward = np.minimum(starts, ends), np.maximum(starts, ends), starts > ends
    _, edge, counts = np.unique(
        low.astype(np.int64) << 32 | high, return_inverse=True, return_counts=True
    )
    # Round a crowded edge, a solid lies between a face wound backward and the next wound forward.
    crowded = np.flatnonzero(counts[edge] > 2)
    along = unit(points[high[crowded]] - points[low[crowded]])
    zero = unit(np.cross(along, (0.318, 0.577, 0.753)))
    spokes = points[thirds[crowded]] - points[low[crowded]]
    angles = np.zeros(len(edge))
    angles[crowded] = 2e-3 * backward[crowded] + np.arctan2(
        (spokes * np.cross(along, zero)).sum(axis=1), (spokes * zero).sum(axis=1)
    )
    order = np.lexsort((angles, edge))
    following = np.arange(1, len(order) + 1)
    following[np.cumsum(counts) - 1] -= counts
    after = order[following]
    # A face with no area, as fills a T-junction, has no angle to go by.
    sliver = np.zeros(len(edge), bool)
    sliver[crowded] = np.linalg.norm(np.cross(spokes, along), axis=1) < 1e-5 * np.ptp(points)
    faced = backward[order] & ~backward[after] & ~sliver[order] & ~sliver[after]
    paired = (counts[edge[order]] == 2) | faced
    return components(len(faces), order[paired] // 3, after[paired] // 3)


@PerMesh
def neighbours(mesh: Mesh) -> Indices:
    """(faces, 3): the face across the edge from each corner to the next.

    It is -1 where there is none, where there are several, and where that face is wound the
    other way.
    """
    faces = welded(mesh).faces
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(starts, ends).astype(np.int64) << 32 | np.maximum(starts, ends)
    order = np.argsort(keys)
    keys = keys[order]
    same = np.concatenate([[False], keys[1:] == keys[:-1], [False]])
    pairs = np.flatnonzero(same[1:-1] & ~same[:-2] & ~same[2:])
    one, other = order[pairs], order[pairs + 1]
    opposed = starts[one] == ends[other]
    one, other = one[opposed], other[opposed]
    across = np.full(len(starts), -1, np.int32)
    across[one], across[other] = other // 3, one // 3
    return across.reshape(-1, 3)


@PerMesh
def face_normals(mesh: Mesh) -> NDArray[np.float32]:
    """Of length one, or zero for a face with no area."""
    normals = blockwise(lambda some: unit(some).T, area_columns(mesh.vertices, mesh.faces).T)
    return np.ascontiguousarray(normals.T, np.float32)


def flat_region(mesh: Mesh, face: int) -> Mask:
    """The faces that are joined to this one and lie in its plane."""
    normals = face_normals(mesh)
    level = np.flatnonzero(normals @ normals[face] >= math.cos(_FLAT_RAD))
    level = np.union1d(level, [face])
    labels = face_groups(welded(mesh).faces[level])
    region = np.zeros(len(mesh.faces), bool)
    region[level[labels == labels[np.searchsorted(level, face)]]] = True
    return region


@PerMesh
def smooth_regions(mesh: Mesh) -> Indices:
    """For each face, the number of its region. Regions end at every crease."""
    faces, others, creased = _folds(mesh)
    return components(len(mesh.faces), faces[~creased], others[~creased])


@PerMesh
def bulges(mesh: Mesh) -> Indices:
    """Like `smooth_regions`, but ending only at hollow creases, as where a knob meets its door."""
    faces, others, creased = _folds(mesh)
    own, other = (mesh.vertices[mesh.faces[f[creased]]].mean(axis=1) for f in (faces, others))
    creased[creased] = np.einsum("ij,ij->i", face_normals(mesh)[faces[creased]], other - own) > 0
    return components(len(mesh.faces), faces[~creased], others[~creased])


def _folds(mesh: Mesh) -> tuple[Indices, Indices, Mask]:
    """Each pair of neighbouring faces, and whether there is a crease between them."""
    normals, across = face_normals(mesh), neighbours(mesh)
    faces, sides = np.nonzero(across > np.arange(len(across))[:, None])
    others = across[faces, sides]
    cosines = np.einsum("ij,ij->i", normals.take(faces, axis=0), normals.take(others, axis=0))
    return faces, others, cosines < math.cos(CREASE_RAD)

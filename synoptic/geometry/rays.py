"""Ray casting against placed meshes. Each mesh gets one tree, in its own frame, on first use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synoptic.geometry.box_tree import BoxTree, meets_boxes
from synoptic.geometry.caching import PerMesh
from synoptic.geometry.embree import EmbreeTree
from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.geometry.mesh import Mesh, Placed, bounds, combined
from synoptic.geometry.view import Ray

_SMALL_FACES = 500
_FEW_MESHES = 24


@dataclass(frozen=True, eq=False)
class Hits:
    """For each ray: how far (infinite for a miss), which mesh and which face (-1 for a miss)."""

    distance: Array
    mesh: NDArray[np.int64]
    face: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Hit:
    placed: Placed
    face: int
    point: Array
    normal: Array  # on the side that the ray came from


def cast(meshes: Sequence[Placed], origins: ArrayLike, directions: ArrayLike) -> Hits:
    """The first thing that each ray meets, from either side. Directions have length one."""
    starts = np.asarray(origins, float).reshape(-1, 3)
    ways = np.broadcast_to(np.asarray(directions, float), starts.shape)
    hits = Hits(np.full(len(starts), np.inf), np.full(len(starts), -1), np.full(len(starts), -1))
    for index, placed in enumerate(meshes):
        if not len(placed.mesh.faces):
            continue
        to_mesh = np.linalg.inv(placed.to_world)
        # A coordinate at a time is several times faster than a ray at a time.
        local_starts = (to_mesh[:3, :3] @ starts.T + to_mesh[:3, 3:]).T
        local_ways = (to_mesh[:3, :3] @ ways.T).T
        low, high = mesh_box(placed.mesh)
        rays = np.flatnonzero(meets_boxes(low, high, local_starts, local_ways) < hits.distance)
        if not len(rays):
            continue
        if len(rays) < len(starts):
            local_starts, local_ways = local_starts[rays], local_ways[rays]
        distances, faces = _tree(placed.mesh).first_hits(local_starts, local_ways)
        nearer = distances < hits.distance[rays]
        rays = rays[nearer]
        hits.distance[rays] = distances[nearer]
        hits.mesh[rays] = index
        hits.face[rays] = faces[nearer]
    return hits


def distances_along(mesh: Mesh, origins: Array, directions: Array) -> Array:
    """`cast` for one mesh in its own frame, for a caller that has culled the rays (n, 3) itself."""
    return _tree(mesh).first_hits(origins, directions)[0]


def pick(meshes: Sequence[Placed], ray: Ray) -> Hit | None:
    hits = cast(meshes, ray.origin, ray.direction)
    if hits.mesh[0] < 0:
        return None
    placed, face = meshes[hits.mesh[0]], int(hits.face[0])
    a, b, c = transform_points(placed.to_world, placed.mesh.vertices[placed.mesh.faces[face]])
    normal = unit(np.cross(b - a, c - a))
    facing = -normal if normal @ ray.direction > 0 else normal
    return Hit(placed, face, ray.origin + hits.distance[0] * ray.direction, facing)


def merged(meshes: Sequence[Placed]) -> list[Placed]:
    """The same faces in fewer meshes, for casting many rays without asking which part they meet."""
    small = [placed for placed in meshes if len(placed.mesh.faces) <= _SMALL_FACES]
    if len(small) <= _FEW_MESHES:
        return list(meshes)
    large = (placed for placed in meshes if len(placed.mesh.faces) > _SMALL_FACES)
    return [Placed(combined(small), np.eye(4)), *large]


def prepare(mesh: Mesh) -> None:
    """Build the mesh's tree now, from any thread, so that the first ray does not wait for it."""
    if len(mesh.faces):
        _tree(mesh)


def is_prepared(mesh: Mesh) -> bool:
    return not len(mesh.faces) or _tree.knows(mesh)


@PerMesh
def mesh_box(mesh: Mesh) -> Array:
    """The low and high corners in the mesh's own frame, with room for rounding."""
    box = bounds([Placed(mesh, np.eye(4))])
    return box + 1e-6 * np.abs(box).max() * np.array([[-1.0], [1.0]])


@PerMesh
def _tree(mesh: Mesh) -> EmbreeTree | BoxTree:
    try:
        return EmbreeTree(mesh)
    except ImportError:
        return BoxTree(mesh)

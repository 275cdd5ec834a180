"""Ray casting against placed meshes. Each mesh gets one tree, in its own frame, on first use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synoptic.geometry.box_tree import BoxTree, meets_boxes
from synoptic.geometry.caching import PerMesh
from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.geometry.mesh import Mesh, Placed, bounds
from synoptic.geometry.topology import Indices
from synoptic.geometry.view import Ray

# Embree's wrapper stops every other thread while it copies faces, so it gets a few at a time.
_CHUNK = 2**15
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
        local_starts, local_ways = transform_points(to_mesh, starts), ways @ to_mesh[:3, :3].T
        low, high = mesh_box(placed.mesh)
        rays = np.flatnonzero(meets_boxes(low, high, local_starts, local_ways) < hits.distance)
        if not len(rays):
            continue
        distances, faces = _tree(placed.mesh).first_hits(local_starts[rays], local_ways[rays])
        nearer = distances < hits.distance[rays]
        rays = rays[nearer]
        hits.distance[rays] = distances[nearer]
        hits.mesh[rays] = index
        hits.face[rays] = faces[nearer]
    return hits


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
    offsets = np.cumsum([0, *(len(placed.mesh.vertices) for placed in small)])
    faces = [placed.mesh.faces + offset for placed, offset in zip(small, offsets, strict=False)]
    whole = Mesh(np.concatenate([placed.vertices() for placed in small]), np.concatenate(faces))
    return [Placed(whole, np.eye(4)), *(p for p in meshes if len(p.mesh.faces) > _SMALL_FACES)]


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


@cache
def _embree_device() -> object:
    """One for all trees: with a device each, the process crashes at about a thousand meshes."""
    from embreex.rtcore import EmbreeDevice

    return EmbreeDevice()


class _EmbreeTree:
    def __init__(self, mesh: Mesh) -> None:
        from embreex.mesh_construction import TriangleMesh
        from embreex.rtcore_scene import EmbreeScene

        self._scene = EmbreeScene(_embree_device(), robust=True)
        for start in range(0, len(mesh.faces), _CHUNK):
            used, faces = np.unique(mesh.faces[start : start + _CHUNK], return_inverse=True)
            TriangleMesh(self._scene, mesh.vertices[used], faces.reshape(-1, 3).astype(np.int32))
        # The first ray builds the tree. After it the scene is only read, which threads may share.
        self.first_hits(np.zeros((1, 3)), np.ones((1, 3)))

    def first_hits(self, origins: Array, directions: Array) -> tuple[Array, Indices]:
        found = self._scene.run(
            np.ascontiguousarray(origins, np.float32),
            np.ascontiguousarray(directions, np.float32),
            output=1,
        )
        met = found["primID"] >= 0
        faces = found["geomID"].astype(np.int64) * _CHUNK + found["primID"]
        return np.where(met, found["tfar"], np.inf), np.where(met, faces, -1)


@PerMesh
def _tree(mesh: Mesh) -> _EmbreeTree | BoxTree:
    try:
        return _EmbreeTree(mesh)
    except ImportError:
        return BoxTree(mesh)

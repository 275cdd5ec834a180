"""Ray casting against placed meshes. Each mesh gets one tree, in its own frame, on first use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from numpy.typing import ArrayLike, NDArray

from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.view import Ray

_trees: WeakKeyDictionary[Mesh, Any] = WeakKeyDictionary()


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
        to_mesh = np.linalg.inv(placed.to_world)
        found = _tree(placed.mesh).run(
            transform_points(to_mesh, starts).astype(np.float32),
            (ways @ to_mesh[:3, :3].T).astype(np.float32),
            output=1,
        )
        nearer = (found["primID"] >= 0) & (found["tfar"] < hits.distance)
        hits.distance[nearer] = found["tfar"][nearer]
        hits.mesh[nearer] = index
        hits.face[nearer] = found["primID"][nearer]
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


def _tree(mesh: Mesh) -> Any:
    if (tree := _trees.get(mesh)) is None:
        tree = _trees[mesh] = EmbreeScene(robust=True)
        TriangleMesh(tree, mesh.vertices.copy(), mesh.faces.copy())
    return tree

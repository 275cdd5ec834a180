"""A mesh that follows the skeleton: the built-in mannequin, or a designer's own character."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from synoptic.geometry.frames import Array, unit
from synoptic.geometry.mesh import Mesh


@dataclass(frozen=True, eq=False)
class SkinnedMesh:
    """The mesh is in the skin's bind pose. Each vertex follows up to four bones."""

    mesh: Mesh
    bones: NDArray[np.uint8]  # (vertices, 4), indices into BONE_NAMES
    weights: NDArray[np.float32]  # (vertices, 4), summing to one

    @classmethod
    def weighted(cls, mesh: Mesh, weights: Array) -> "SkinnedMesh":
        """From a (vertices, bones) table, of which each vertex keeps its four strongest."""
        bones = np.argsort(-weights, axis=1, kind="stable")[:, :4]
        kept = np.take_along_axis(weights, bones, axis=1)
        kept = (kept / kept.sum(axis=1, keepdims=True)).astype(np.float32)
        return cls(mesh, np.where(kept > 0, bones, 0).astype(np.uint8), kept)

    def posed(self, deformations: Array) -> Mesh:
        mesh = self.mesh
        blended = np.einsum("vk,vkij->vij", self.weights, deformations[self.bones, :3])
        linear, offset = blended[:, :, :3], blended[:, :, 3]
        normals = mesh.normals
        return Mesh(
            np.einsum("vij,vj->vi", linear, mesh.vertices) + offset,
            mesh.faces,
            normals=None if normals is None else unit(np.einsum("vij,vj->vi", linear, normals)),
            uv=mesh.uv,
            colors=mesh.colors,
            material=mesh.material,
        )


@dataclass(frozen=True, eq=False)
class Skin:
    """The bind pose need not be the skeleton's T: always draw a skin through `deformations`."""

    meshes: tuple[SkinnedMesh, ...]
    world_to_rest_bone: Array  # (bones, 4, 4), glTF's inverse bind matrices

    def deformations(self, pose: Array) -> Array:
        """For each bone, the matrix that takes its vertices from the bind pose to this one."""
        return pose @ self.world_to_rest_bone

    def posed(self, pose: Array) -> list[Mesh]:
        """The meshes in the world, for one bone-to-world matrix a bone."""
        deformations = self.deformations(pose)
        return [skinned.posed(deformations) for skinned in self.meshes]

"""A mesh that follows the skeleton: the built-in mannequin, or a designer's own character."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh


@dataclass(frozen=True, eq=False)
class SkinnedMesh:
    """The mesh is in the skeleton's rest pose. Each vertex follows up to four bones."""

    mesh: Mesh
    bones: NDArray[np.uint8]  # (vertices, 4), indices into BONE_NAMES
    weights: NDArray[np.float32]  # (vertices, 4), summing to one


@dataclass(frozen=True, eq=False)
class Skin:
    meshes: tuple[SkinnedMesh, ...]
    world_to_rest_bone: Array  # (bones, 4, 4), glTF's inverse bind matrices

    def deformations(self, pose: Array) -> Array:
        """For each bone, the matrix that takes its vertices from rest to this pose."""
        return pose @ self.world_to_rest_bone

"""glTF's axes, and its translation, rotation and scale. Quaternions are (x, y, z, w)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from synoptic.geometry.frames import Y_UP_TO_Z_UP, Array, unit

Z_UP_TO_Y_UP: Array = Y_UP_TO_Z_UP.T


def in_gltf_axes(matrices: ArrayLike) -> Array:
    """The same motions, for a world whose Y is up."""
    return Z_UP_TO_Y_UP @ np.asarray(matrices, float) @ Y_UP_TO_Z_UP


def decompose(matrices: ArrayLike) -> tuple[Array, Array, Array]:
    """Translation, quaternion and scale of one matrix, or of any stack of them. No shear."""
    stack = np.asarray(matrices, float)
    linear = stack[..., :3, :3]
    scale = np.linalg.norm(linear, axis=-2)
    scale[..., 0] *= np.where(np.linalg.det(linear) < 0, -1, 1)
    turn = linear / np.where(scale == 0, 1, scale)[..., None, :]
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(turn, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own components. The longest is the most exact.
    multiples = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    multiples = np.moveaxis(multiples, (0, 1), (-2, -1))
    best = np.argmax(np.diagonal(multiples, axis1=-2, axis2=-1), axis=-1)
    quaternion = unit(np.take_along_axis(multiples, best[..., None, None], axis=-2)[..., 0, :])
    return stack[..., :3, 3], np.where(quaternion[..., 3:] < 0, -quaternion, quaternion), scale


def node_fields(matrix: ArrayLike) -> dict[str, list[float]]:
    """A node's transform in the form that animations need, without what is at its default."""
    defaults = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    values = ((part.round(14) + 0.0).tolist() for part in decompose(matrix))
    return {k: value for k, value in zip(defaults, values, strict=True) if value != defaults[k]}


def node_matrix(node: Mapping[str, Any]) -> Array:
    """From the node's frame to its parent's."""
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = unit(node.get("rotation", (0, 0, 0, 1))).tolist()
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] += 2 * w * cross + 2 * cross @ cross
    matrix[:3, :3] *= np.array(node.get("scale", (1, 1, 1)), float)
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix

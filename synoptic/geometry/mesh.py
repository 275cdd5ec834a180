"""Immutable triangle meshes, identified by their content."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synoptic.geometry.blocks import blockwise
from synoptic.geometry.frames import Array, transform_normals, transform_points


@dataclass(frozen=True)
class Material:
    """As in glTF: the colour is linear RGBA, and multiplies the texture and vertex colours."""

    name: str = ""
    color: tuple[float, float, float, float] = (0.6, 0.6, 0.6, 1.0)
    roughness: float = 0.7
    metallic: float = 0.0
    texture: bytes | None = field(default=None, repr=False)  # a whole PNG or JPEG file

    def __post_init__(self) -> None:
        # 1, 1.0 and numpy's 1.0 must all give the same mesh key.
        object.__setattr__(self, "color", tuple(map(float, self.color)))
        object.__setattr__(self, "roughness", float(self.roughness))
        object.__setattr__(self, "metallic", float(self.metallic))


PLAIN = Material()
_ABREAST = 256


class Mesh:
    """Triangles with one material, counter-clockwise when seen from outside.

    Without normals the mesh is shaded flat. Texture coordinates start at the image's top left.
    Vertex colours are linear RGBA.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        material: Material = PLAIN,
    ) -> None:
        self.vertices: NDArray[np.float32] = _locked(vertices, np.float32, 3)
        self.faces: NDArray[np.int32] = _locked(faces, np.int32, 3)
        self.normals = None if normals is None else _locked(normals, np.float32, 3)
        self.uv = None if uv is None else _locked(uv, np.float32, 2)
        self.colors = None if colors is None else _locked(colors, np.float32, 4)
        self.material = material

    @cached_property
    def key(self) -> str:
        """The same for any two meshes with the same content."""
        digest = hashlib.sha256(repr(self.material).encode())
        digest.update(self.material.texture or b"")
        for array in (self.vertices, self.faces, self.normals, self.uv, self.colors):
            digest.update(b"-" if array is None else repr(array.shape).encode())
            if array is not None and array.size:
                digest.update(array.data)
        return digest.hexdigest()[:16]

    @cached_property
    def box(self) -> NDArray[np.float32]:
        """The low and the high corner. There must be a vertex."""
        # Rows of many vertices are compared far faster than rows of three numbers.
        whole = len(self.vertices) // _ABREAST * _ABREAST
        wide, few = self.vertices[:whole].reshape(-1, 3 * _ABREAST), self.vertices[whole:]
        if whole:
            few = np.vstack([few, np.reshape([wide.min(axis=0), wide.max(axis=0)], (-1, 3))])
        return np.array([few.min(axis=0), few.max(axis=0)])

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Mesh) and self.key == other.key)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Mesh({len(self.faces)} triangles)"

    def subset(self, face_indices: ArrayLike) -> "Mesh":
        """The given faces (indices or a mask), with only the vertices that they use."""
        used, faces = np.unique(self.faces[np.asarray(face_indices)], return_inverse=True)
        return Mesh(
            self.vertices[used],
            faces,
            normals=None if self.normals is None else self.normals[used],
            uv=None if self.uv is None else self.uv[used],
            colors=None if self.colors is None else self.colors[used],
            material=self.material,
        )

    def transformed(self, matrix: ArrayLike) -> "Mesh":
        """A copy with the transform baked in. A mirror keeps the faces pointing outward."""
        mirrors = np.linalg.det(np.asarray(matrix, float)[:3, :3]) < 0
        return Mesh(
            transform_points(matrix, self.vertices),
            self.faces[:, ::-1] if mirrors else self.faces,
            normals=None if self.normals is None else transform_normals(matrix, self.normals),
            uv=self.uv,
            colors=self.colors,
            material=self.material,
        )


def _locked(values: ArrayLike, dtype: type, width: int) -> NDArray[Any]:
    array: NDArray[Any] = np.ascontiguousarray(values, dtype).reshape(-1, width)
    array.flags.writeable = False
    return array


@dataclass(frozen=True, eq=False)
class Placed:
    """A mesh somewhere in the world, and which shape of which part it is."""

    mesh: Mesh
    to_world: Array
    part: str = ""
    shape: int = 0

    def vertices(self) -> Array:
        return transform_points(self.to_world, self.mesh.vertices)

    def triangles(self) -> Array:
        return self.vertices()[self.mesh.faces]

    def areas(self) -> Array:
        """Of each face."""
        linear = self.to_world[:3, :3]
        cofactors = np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]])
        vectors = cofactors @ area_columns(self.mesh.vertices, self.mesh.faces)
        return np.sqrt(np.einsum("ij,ij->j", vectors, vectors))


def combined(meshes: Sequence[Placed]) -> Mesh:
    """Their bare triangles, in order, as one mesh in the world."""
    vertices, faces, count = [np.empty((0, 3))], [np.empty((0, 3), np.int32)], 0
    for placed in meshes:
        vertices.append(placed.vertices())
        faces.append(placed.mesh.faces + count)
        count += len(placed.mesh.vertices)
    return Mesh(np.vstack(vertices), np.vstack(faces))


def area_columns(points: NDArray[np.floating], faces: NDArray[np.integer]) -> Array:
    """(3, n): each face's normal times its area."""
    columns = np.ascontiguousarray(points.T)  # a number at a time is fetched faster than a row

    def of(some: NDArray[np.integer]) -> Array:
        x, y, z = columns.take(some.T, axis=1).astype(float, copy=False)
        (ux, vx), (uy, vy), (uz, vz) = x[1:] - x[0], y[1:] - y[0], z[1:] - z[0]
        return np.array([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx]) / 2

    return blockwise(of, faces)


def triangle_areas(triangles: Array) -> Array:
    edges = triangles[:, 1:] - triangles[:, :1]
    return 0.5 * np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)


def bounds(meshes: Iterable[Placed]) -> Array:
    """The low and the high corner; both at the origin when there is nothing."""
    corners = []
    for placed in meshes:
        if len(placed.mesh.vertices):
            corners += _limits(placed)
    if not corners:
        return np.zeros((2, 3))
    return np.array([np.min(corners, axis=0), np.max(corners, axis=0)])


def _limits(placed: Placed) -> list[Array]:
    linear, offset = placed.to_world[:3, :3], placed.to_world[:3, 3]
    # Scaled, and turned by quarters, a box stays snug.
    squarely = (np.count_nonzero(linear, axis=1) <= 1).all()
    points = placed.mesh.box if squarely else placed.mesh.vertices

    def extremes(some: NDArray[np.float32]) -> Array:
        columns = linear @ some.T
        return np.array([columns.min(axis=1), columns.max(axis=1)]).T

    found = blockwise(extremes, points)
    return [found.min(axis=1) + offset, found.max(axis=1) + offset]

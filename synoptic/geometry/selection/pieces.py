"""Connected sheets of triangles: what a gesture takes from a mesh."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.geometry.mesh import area_columns
from synoptic.geometry.selection.clipping import clip
from synoptic.geometry.selection.screen import compact
from synoptic.geometry.topology import Indices, Mask, components, face_groups

_ALL_ROUND = 0.25  # half a ball scores 0.5, and half a pipe 0.64


@dataclass(frozen=True, eq=False)
class Piece:
    points: Array
    faces: Indices
    part: str = ""

    @classmethod
    def of_triangles(cls, triangles: Array, gap_m: float = 0.0) -> "Piece":
        """Corners that are within the gap of each other become one."""
        points = triangles.reshape(-1, 3)
        if not gap_m:
            return cls(points, np.arange(len(points)).reshape(-1, 3))
        return cls(points, first_nearby(points, gap_m).reshape(-1, 3)).where(slice(None))

    @classmethod
    def joined(cls, pieces: Sequence["Piece"]) -> "Piece":
        offsets = np.cumsum([0, *(len(piece.points) for piece in pieces)])
        faces = [piece.faces + offset for piece, offset in zip(pieces, offsets, strict=False)]
        points = np.concatenate([piece.points for piece in pieces])
        return cls(points, np.concatenate(faces), pieces[0].part)

    @property
    def triangles(self) -> Array:
        return self.points.take(self.faces, axis=0)

    @cached_property
    def _area_vectors(self) -> Array:
        return area_columns(self.points, self.faces)

    @cached_property
    def areas(self) -> Array:
        return np.sqrt((self._area_vectors**2).sum(axis=0))

    @cached_property
    def area(self) -> float:
        return float(self.areas.sum())

    @property
    def normals(self) -> Array:
        return unit(self._area_vectors.T)

    @property
    def facing(self) -> Array:
        """The way that it looks on the whole, or zero if it goes all the way round."""
        total = self._area_vectors.sum(axis=1)
        return unit(total) if np.linalg.norm(total) > _ALL_ROUND * self.area else np.zeros(3)

    def where(self, chosen: Mask | Indices | slice) -> "Piece":
        rows = np.arange(len(self.faces))[chosen]  # `take` is much faster than a mask
        used, faces = compact(self.faces.take(rows, axis=0), len(self.points))
        return Piece(self.points.take(used, axis=0), faces, self.part)

    def moved(self, matrix: Array) -> "Piece":
        if np.array_equal(matrix, np.eye(4)):  # which keeps what is known of its areas
            return self
        return Piece(transform_points(matrix, self.points), self.faces, self.part)

    def below(self, plane: Array) -> "Piece":
        """What is left where normal . p + offset is negative."""
        depths = -(self.points @ plane[:3] + plane[3])
        a, b, c = (depths > 0).take(self.faces).T
        whole = a & b & c
        astride = self.faces[(a | b | c) & ~whole]
        stumps = Piece.of_triangles(clip(self.points[astride], depths[astride])[0])
        return Piece.joined([self.where(whole), stumps])

    def connected(self) -> list["Piece"]:
        labels = face_groups(self.faces)
        if not labels.any():
            return [self] if len(labels) else []
        groups = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
        return [self.where(group) for group in groups]

    def samples(self, count: int) -> tuple[Array, Array]:
        """Points spread evenly over it in no order, the same each time, and the normals there."""
        shares, weights = _scatter(count)
        chosen = np.searchsorted(np.cumsum(self.areas), shares * self.area)
        corners = self.points.take(self.faces.take(chosen, axis=0), axis=0)
        points = np.einsum("ij,ijk->ik", weights, corners)
        return points, unit(self._area_vectors[:, chosen].T)


@cache
def _scatter(count: int) -> tuple[Array, Array]:
    """For each sample, how far through the area it lies, and where in its face."""
    rng = np.random.default_rng(0)
    return (rng.permutation(count) + 0.5) / count, rng.dirichlet((1, 1, 1), count)


def first_nearby(points: Array, gap_m: float) -> Indices:
    """For each point, the first of those that a chain of gaps this small joins it to."""
    from scipy.spatial import KDTree

    pairs = KDTree(points, balanced_tree=False).query_pairs(gap_m, output_type="ndarray")
    labels = components(len(points), pairs[:, 0], pairs[:, 1])
    return np.unique(labels, return_index=True)[1][labels]

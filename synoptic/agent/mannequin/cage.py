"""A coarse polygon model whose vertices carry bone weights, and its smoothing."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synoptic.agent.skeleton import BONE, BONE_NAMES
from synoptic.geometry.frames import Array, transform_points

Loop = list[int]
Weights = Mapping[str, float]

_MIRRORED_BONES = [
    BONE[name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left")]
    for name in BONE_NAMES
]


@dataclass(frozen=True, eq=False)
class Piece:
    """A closed surface. Each face names its paint."""

    points: Array
    weights: Array  # (points, bones)
    faces: NDArray[np.int64]
    paints: NDArray[np.str_]


def oval(count: int, squareness: float = 2.0) -> Array:
    """(sine, cosine) round a unit oval, widened by as much as smoothing will shrink it."""
    angles = np.arange(count) * math.tau / count
    spokes = np.column_stack([np.sin(angles), np.cos(angles)])
    norms = (np.abs(spokes) ** squareness).sum(axis=1, keepdims=True) ** (1 / squareness)
    return spokes / norms * 4 / (3 + math.cos(math.tau / count))


class Cage:
    """Only the left half is modelled. Vertices on x = 0 are shared with its mirror image."""

    def __init__(self) -> None:
        self.points: list[Array] = []
        self._weights: list[Array] = []
        self._faces: list[Loop] = []
        self._paints: list[str] = []

    def loop(self, points: ArrayLike, weights: Weights | Sequence[Weights]) -> Loop:
        """New vertices. Limb bones are named without their side."""
        first = len(self.points)
        for index, point in enumerate(np.array(points, float)):
            row = np.zeros(len(BONE))
            own = weights if isinstance(weights, Mapping) else weights[index]
            for bone, weight in own.items():
                row[BONE[bone if bone in BONE else f"Left{bone}"]] += weight
            self.points.append(point)
            self._weights.append(row / row.sum())
        return list(range(first, len(self.points)))

    def move_since(self, first: int, matrix: Array) -> None:
        self.points[first:] = list(transform_points(matrix, self.points[first:]))

    def face(self, corners: Loop, paint: str) -> None:
        self._faces.append(corners)
        self._paints.append(paint)

    def strip(self, near: Loop, far: Loop, paint: str) -> None:
        """Quads between two rows, facing whoever sees `near` run rightward with `far` above."""
        for i in range(len(near) - 1):
            self.face([near[i], near[i + 1], far[i + 1], far[i]], paint)

    def tube(self, near: Loop, far: Loop, paint: str) -> Loop:
        self.strip([*near, near[0]], [*far, far[0]], paint)
        return far

    def smoothed(self) -> Piece:
        """Both halves, after one round of Catmull-Clark subdivision."""
        points, weights = np.array(self.points), np.array(self._weights)
        count = len(points)
        central = np.abs(points[:, 0]) < 1e-9
        swapped = weights[:, _MIRRORED_BONES]
        weights[central] = (weights[central] + swapped[central]) / 2
        twin = np.where(central, np.arange(count), np.arange(count) + count)
        faces = self._faces + [twin[face[::-1]].tolist() for face in self._faces]
        values = np.block([[points, weights], [points * (-1, 1, 1), swapped]])
        values, quads, parents = _subdivided(values, faces)
        used, quads = np.unique(quads, return_inverse=True)
        values = values[used]
        quads = quads.reshape(-1, 4)
        triangles = np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
        paints = np.tile(np.array(self._paints * 2)[parents], 2)
        return Piece(values[:, :3], values[:, 3:], triangles, paints)


def _subdivided(
    values: Array, faces: list[Loop]
) -> tuple[Array, NDArray[np.int64], NDArray[np.int64]]:
    """New values, one quad for each corner of the closed cage, and the face that it came from."""
    corner = np.concatenate(faces)
    following = np.array([v for face in faces for v in (*face[1:], face[0])])
    face_of = np.repeat(np.arange(len(faces)), [len(face) for face in faces])
    keys = np.minimum(corner, following) * len(values) + np.maximum(corner, following)
    edges, edge_after = np.unique(keys, return_inverse=True)
    edge_before = np.empty_like(edge_after)
    starts = np.cumsum([0, *map(len, faces)])
    edge_before[1:] = edge_after[:-1]
    edge_before[starts[:-1]] = edge_after[starts[1:] - 1]

    def mean(groups: NDArray[np.int64], items: Array, count: int) -> Array:
        sums = np.zeros((count, items.shape[1]))
        np.add.at(sums, groups, items)
        return sums / np.maximum(np.bincount(groups, minlength=count), 1)[:, None]

    centres = mean(face_of, values[corner], len(faces))
    on_edges = mean(edge_after, (values[corner] + centres[face_of]) / 2, len(edges))
    valence = np.maximum(np.bincount(corner, minlength=len(values)), 1)[:, None]
    around = mean(corner, centres[face_of] + values[following], len(values))
    moved = (around + (valence - 2) * values) / valence
    first_edge, first_centre = len(values), len(values) + len(edges)
    quads = [corner, first_edge + edge_after, first_centre + face_of, first_edge + edge_before]
    return np.vstack([moved, on_edges, centres]), np.column_stack(quads), face_of

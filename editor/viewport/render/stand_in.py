"""Ways to draw less while things move: a light copy of a heavy mesh, and no hidden backs."""

import math

import numpy as np
from numpy.typing import NDArray

from synoptic.geometry.blocks import blockwise
from synoptic.geometry.mesh import Mesh, area_columns
from synoptic.geometry.topology import Indices, Mask

_MOST_CELLS = 200  # along the longest side
_SAMPLE = 4000
_HASH_FACTORS = np.random.default_rng(0).integers(2**63, size=(3, 2), dtype=np.uint64) | 1


def stand_in(mesh: Mesh, triangles: int) -> tuple[Mesh, float]:
    """About that many triangles, and roughly how far from the mesh they may lie.

    The vertices in each cell of a grid become one, which is quick enough to do between frames. A
    triangle that is left keeps its own normals and texture coordinates, so that seams do not smear.
    """
    low, high = mesh.box
    sides = (high - low).tolist()
    picks = np.random.default_rng(0).integers(len(mesh.faces), size=_SAMPLE)
    a, b, c = mesh.vertices[mesh.faces[picks]].astype(float).transpose(1, 0, 2)
    area = float(np.linalg.norm(np.cross(b - a, c - a), axis=1).mean()) / 2 * len(mesh.faces)
    cell = max(math.sqrt(2.6 * area / triangles), max(sides) / _MOST_CELLS, 1e-12)

    def cells_of(vertices: NDArray[np.float32]) -> Indices:
        cells = np.zeros(len(vertices), np.int32)
        for column, start, side in zip(vertices.T, low, sides, strict=True):
            cells *= int(side / cell) + 2
            cells += ((column - start) / np.float32(cell)).astype(np.int32)
        return cells

    def spans_three_cells(faces: Indices) -> Mask:
        first, second, third = cells.take(faces).T
        return (first != second) & (second != third) & (third != first)

    cells = blockwise(cells_of, mesh.vertices)
    corners = mesh.faces[np.flatnonzero(blockwise(spans_three_cells, mesh.faces))].ravel()
    _, cluster = np.unique(cells[corners], return_inverse=True)
    columns = mesh.vertices.take(corners, axis=0).T
    sums = np.column_stack([np.bincount(cluster, column) for column in columns])
    points = sums / np.bincount(cluster)[:, None]
    if mesh.normals is None and mesh.uv is None and mesh.colors is None:
        return Mesh(points, cluster, material=mesh.material), 0.6 * cell  # quicker to draw
    light = Mesh(
        points[cluster],
        np.arange(len(corners)),
        normals=None if mesh.normals is None else mesh.normals[corners],
        uv=None if mesh.uv is None else mesh.uv[corners],
        colors=None if mesh.colors is None else mesh.colors[corners],
        material=mesh.material,
    )
    return light, 0.6 * cell


def encloses_space(mesh: Mesh) -> bool:
    """Every edge is matched by one that runs the other way, and the faces point out."""
    bits = (mesh.vertices + np.float32(0)).view(np.uint32).astype(np.uint64)
    hashes = bits @ _HASH_FACTORS
    hashes ^= hashes >> np.uint64(29)
    first, second = (np.ascontiguousarray(column).take(mesh.faces) for column in hashes.T)
    unmatched = first * np.roll(second, 1, axis=1) - np.roll(first, 1, axis=1) * second
    if unmatched.sum():
        return False
    corners = mesh.vertices.take(mesh.faces[:, 0], axis=0).T
    return bool((corners * area_columns(mesh.vertices, mesh.faces)).sum() > 0)

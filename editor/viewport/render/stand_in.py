"""Ways to draw less while things move: a light copy of a heavy mesh, and no hidden backs."""

import math

import numpy as np

from synoptic.geometry.mesh import Mesh

_MOST_CELLS = 200  # along the longest side
_SAMPLE = 4000
_HASH_FACTORS = np.random.default_rng(0).integers(2**63, size=(3, 2), dtype=np.uint64) | 1


def stand_in(mesh: Mesh, triangles: int) -> tuple[Mesh, float]:
    """About that many triangles, and roughly how far from the mesh they may lie.

    The vertices in each cell of a grid become one, which is quick enough to do between frames. A
    triangle that is left keeps its own normals and texture coordinates, so that seams do not smear.
    """
    columns = mesh.vertices.T
    lows = [column.min() for column in columns]
    sides = [float(column.max() - low) for column, low in zip(columns, lows, strict=True)]
    picks = np.random.default_rng(0).integers(len(mesh.faces), size=_SAMPLE)
    a, b, c = mesh.vertices[mesh.faces[picks]].astype(float).transpose(1, 0, 2)
    area = float(np.linalg.norm(np.cross(b - a, c - a), axis=1).mean()) / 2 * len(mesh.faces)
    cell = max(math.sqrt(2.6 * area / triangles), max(sides) / _MOST_CELLS, 1e-12)

    cells = np.zeros(len(mesh.vertices), np.int32)
    for column, low, side in zip(columns, lows, sides, strict=True):
        cells *= int(side / cell) + 2
        cells += ((column - low) / np.float32(cell)).astype(np.int32)
    first, second, third = (corner_cells := cells[mesh.faces]).T
    kept = np.flatnonzero((first != second) & (second != third) & (third != first))
    corners = mesh.faces[kept].ravel()
    _, cluster = np.unique(corner_cells[kept].ravel(), return_inverse=True)
    sums = np.column_stack([np.bincount(cluster, column[corners]) for column in columns])
    light = Mesh(
        (sums / np.bincount(cluster)[:, None])[cluster],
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
    first, second = hashes[mesh.faces, 0], hashes[mesh.faces, 1]
    unmatched = first * np.roll(second, 1, axis=1) - np.roll(first, 1, axis=1) * second
    a, b, c = mesh.vertices[mesh.faces].astype(float).transpose(1, 0, 2)
    return bool(unmatched.sum() == 0 and (a * np.cross(b, c)).sum() > 0)

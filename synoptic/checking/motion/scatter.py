"""Evenly spaced points on triangles of any size and shape."""

import numpy as np

from synoptic.geometry.frames import Array
from synoptic.geometry.topology import Indices


def scatter(triangles: Array, spacing: float) -> tuple[Indices, Array]:
    """Each point's triangle and its shares of the corners. The widest gap is 1.3 spacings."""
    sides = np.linalg.norm(np.roll(triangles, -1, axis=1) - triangles, axis=2)
    order = (sides.argmax(axis=1)[:, None] + np.arange(3)) % 3
    a, b, c = np.take_along_axis(triangles, order[..., None], axis=1).transpose(1, 0, 2)
    length = np.maximum(sides.max(axis=1), 1e-12)
    foot = np.clip(((c - a) * (b - a)).sum(axis=1) / length**2, 1e-9, 1 - 1e-9)
    height = np.linalg.norm(np.cross(b - a, c - a), axis=1) / length
    columns, rows = (np.maximum(np.ceil(x / spacing), 1).astype(int) for x in (length, height))

    # Columns stand on the longest side, each as tall as the triangle is there.
    counts = columns * rows
    face = np.repeat(np.arange(len(triangles)), counts)
    row, column = np.divmod(np.arange(len(face)) - (counts.cumsum() - counts)[face], columns[face])
    along, foot = (column + 0.5) / columns[face], foot[face]
    of_c = (row + 0.5) / rows[face] * np.minimum(along / foot, (1 - along) / (1 - foot))
    of_b = along - of_c * foot
    shares = np.empty((len(face), 3))
    np.put_along_axis(shares, order[face], np.column_stack([1 - of_b - of_c, of_b, of_c]), axis=1)
    return face, shares


def thinned(points: Array, cell: float) -> Indices:
    """The first point in each cube of that size."""
    cells = np.floor((points - points.min(axis=0)) / cell).astype(np.int64)
    sizes = cells.max(axis=0) + 1
    return np.unique((cells[:, 0] * sizes[1] + cells[:, 1]) * sizes[2] + cells[:, 2], True)[1]

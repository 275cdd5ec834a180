"""Simple closed meshes, for blocking out and for samples."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synoptic.geometry.frames import Array, Vec2, unit
from synoptic.geometry.mesh import PLAIN, Material, Mesh

_CREASE_COS = math.cos(math.radians(50))


def _grid_faces(row_count: int, column_count: int) -> NDArray[np.int64]:
    index = np.arange(row_count * column_count).reshape(row_count, column_count)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def box(low: ArrayLike, high: ArrayLike, material: Material = PLAIN, radius: float = 0.0) -> Mesh:
    """A box between two corners, with its edges rounded to the radius."""
    corners = np.sort(np.array([low, high], float), axis=0)
    centre, half = corners.mean(axis=0), (corners[1] - corners[0]) / 2
    radius = min(radius, 0.98 * float(half.min()))
    core = half - radius
    stops = [sorted({-h, -c, c, h}) for h, c in zip(half, core, strict=True)]
    points: list[Array] = []
    normals, faces = [], []
    for axis, sign in itertools.product(range(3), (1, -1)):
        u, v = ((axis + 1) % 3, (axis + 2) % 3)[::sign]
        side = np.full((len(stops[v]), len(stops[u]), 3), sign * half[axis])
        side[..., u], side[..., v] = np.meshgrid(stops[u], stops[v])
        flat = side.reshape(-1, 3)
        inner = np.clip(flat, -core, core)
        outward = unit(flat - inner) if radius else np.tile(np.eye(3)[axis] * sign, (len(flat), 1))
        faces.append(_grid_faces(*side.shape[:2]) + sum(map(len, points)))
        points.append(centre + inner + outward * radius)
        normals.append(outward)
    return Mesh(np.vstack(points), np.vstack(faces), normals=np.vstack(normals), material=material)


def lathe(profile: Sequence[Vec2], material: Material = PLAIN, sides: int = 32) -> Mesh:
    """Turn (radius, height) points about Z. Going up the outside makes the faces point out."""
    points = np.array(profile, float)
    along = unit(np.diff(points, axis=0))
    outward = np.column_stack([along[:, 1], -along[:, 0]])
    rings = [(points[0], outward[0])]
    for point, before, after in zip(points[1:-1], outward, outward[1:], strict=False):
        if before @ after > _CREASE_COS:
            rings.append((point, unit(before + after)))
        else:
            rings += [(point, before), (point, after)]
    rings.append((points[-1], outward[-1]))
    angles = np.linspace(0, math.tau, sides, endpoint=False)[np.arange(sides + 1) % sides]
    spokes = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(sides + 1)])
    vertices, normals = (
        np.vstack([spokes * out + (0, 0, up) for out, up in column])
        for column in zip(*rings, strict=True)
    )
    faces = _grid_faces(len(rings), sides + 1)
    corners = vertices[faces]
    has_area = (corners != np.roll(corners, 1, axis=1)).any(axis=2).all(axis=1)
    return Mesh(vertices, faces, normals=normals, material=material).subset(has_area)


def cylinder(radius: float, height: float, material: Material = PLAIN, sides: int = 32) -> Mesh:
    """Standing on the origin."""
    return lathe([(0, 0), (radius, 0), (radius, height), (0, height)], material, sides)

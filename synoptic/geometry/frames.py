"""Vectors and transforms. Metres, radians, right-handed, Z up; an object's front faces -Y."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Vec2: TypeAlias = tuple[float, float]
Vec3: TypeAlias = tuple[float, float, float]
Row: TypeAlias = tuple[float, float, float, float]
Rows: TypeAlias = tuple[Row, Row, Row, Row]

IDENTITY: Rows = (
    (1.0, 0.0, 0.0, 0.0),
    (0.0, 1.0, 0.0, 0.0),
    (0.0, 0.0, 1.0, 0.0),
    (0.0, 0.0, 0.0, 1.0),
)
UP: Vec3 = (0.0, 0.0, 1.0)
FRONT: Vec3 = (0.0, -1.0, 0.0)

Y_UP_TO_Z_UP: Array = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


def vec3(values: ArrayLike) -> Vec3:
    """A vector as the document stores it: to the micrometre, so that files stay readable."""
    x, y, z = (round(value, 6) + 0.0 for value in np.asarray(values, float).tolist())
    return x, y, z


def rows(matrix: ArrayLike) -> Rows:
    """A 4x4 matrix as the document stores it."""
    a, b, c, d = (
        (x, y, z, w) for x, y, z, w in (np.asarray(matrix, float).round(12) + 0.0).tolist()
    )
    return a, b, c, d


def unit(vectors: ArrayLike) -> Array:
    """Scale along the last axis to length one. A zero vector stays zero."""
    array = np.asarray(vectors, float)
    return array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-300)


def translation(offset: ArrayLike) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def scaling(factors: ArrayLike, about: ArrayLike = (0.0, 0.0, 0.0)) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3] *= np.asarray(factors, float)
    return _keeping_still(matrix, about)


def rotation(axis: ArrayLike, angle_rad: float, about: ArrayLike = (0.0, 0.0, 0.0)) -> Array:
    x, y, z = np.asarray(axis, float).tolist()
    length = max(math.sqrt(x * x + y * y + z * z), 1e-300)  # many times faster than `unit`
    x, y, z = x / length, y / length, z / length
    cos, sin = math.cos(angle_rad), math.sin(angle_rad)
    rest = 1.0 - cos
    matrix = np.array(
        [
            [cos + x * x * rest, x * y * rest - z * sin, x * z * rest + y * sin, 0.0],
            [y * x * rest + z * sin, cos + y * y * rest, y * z * rest - x * sin, 0.0],
            [z * x * rest - y * sin, z * y * rest + x * sin, cos + z * z * rest, 0.0],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )
    return _keeping_still(matrix, about)


def _keeping_still(linear: Array, point: ArrayLike) -> Array:
    centre = np.asarray(point, float)
    linear[:3, 3] = centre - linear[:3, :3] @ centre
    return linear


def transform_points(matrix: ArrayLike, points: ArrayLike) -> Array:
    array = np.asarray(matrix, float)
    return np.asarray(points, float) @ array[:3, :3].T + array[:3, 3]


def transform_directions(matrix: ArrayLike, directions: ArrayLike) -> Array:
    return unit(np.asarray(directions, float) @ np.asarray(matrix, float)[:3, :3].T)


def transform_normals(matrix: ArrayLike, normals: ArrayLike) -> Array:
    """Unlike directions, normals stay square to their faces under uneven scaling."""
    return unit(np.asarray(normals, float) @ np.linalg.inv(np.asarray(matrix, float)[:3, :3]))


def perpendiculars(normal: ArrayLike) -> tuple[Array, Array]:
    """Unit vectors u and v such that (u, v, normal) is right-handed."""
    w = unit(normal)
    u = unit(np.cross(np.eye(3)[np.argmin(np.abs(w))], w))
    return u, np.cross(w, u)

"""Vectors as tuples of three numbers, where a number is a float or an array of candidates.

Floats make one pose cheap, arrays make a thousand cheap, and sharing the code means that what is
planned is what is performed.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Num: TypeAlias = Any
Table: TypeAlias = NDArray[Any]  # of candidates: numbers of either width, indices or a mask
V: TypeAlias = tuple[Num, Num, Num]
Axes: TypeAlias = tuple[V, V, V]

RIGHT, LEFT = 1, -1


@dataclass(frozen=True, slots=True)
class Maths:
    sin: Callable[[Num], Num]
    cos: Callable[[Num], Num]
    sqrt: Callable[[Num], Num]
    acos: Callable[[Num], Num]
    atan2: Callable[[Num, Num], Num]
    clip: Callable[[Num, float, float], Num]


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def _clamp_each(values: Num, low: float, high: float) -> Num:
    return np.minimum(np.maximum(values, low), high)


ONE = Maths(math.sin, math.cos, math.sqrt, math.acos, math.atan2, clamp)
MANY = Maths(np.sin, np.cos, np.sqrt, np.arccos, np.arctan2, _clamp_each)


def wrapped(angle_rad: Num) -> Num:
    return (angle_rad + math.pi) % math.tau - math.pi


def smoothstep(share: float) -> float:
    u = clamp(share, 0.0, 1.0)
    return u * u * (3 - 2 * u)


def dot(a: V, b: V) -> Num:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: V, b: V) -> V:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def minus(a: V, b: V) -> V:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def times(a: V, factor: Num) -> V:
    return a[0] * factor, a[1] * factor, a[2] * factor


def moved(point: V, direction: V, distance: Num) -> V:
    x, y, z = direction
    return point[0] + x * distance, point[1] + y * distance, point[2] + z * distance


def mixed(a: V, of_a: Num, b: V, of_b: Num) -> V:
    return a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b


def turned(a: V, b: V, cos: Num, sin: Num) -> tuple[V, V]:
    """Two square axes, after turning the first toward the second."""
    ax, ay, az = a
    bx, by, bz = b
    return (
        (ax * cos + bx * sin, ay * cos + by * sin, az * cos + bz * sin),
        (bx * cos - ax * sin, by * cos - ay * sin, bz * cos - az * sin),
    )


def from_axes(axes: Axes, local: V) -> V:
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = axes
    x, y, z = local
    return ax * x + bx * y + cx * z, ay * x + by * y + cy * z, az * x + bz * y + cz * z


def to_axes(axes: Axes, vector: V) -> V:
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = axes
    x, y, z = vector
    return ax * x + ay * y + az * z, bx * x + by * y + bz * z, cx * x + cy * y + cz * z


def level_axes(heading_rad: Num, m: Maths = ONE) -> Axes:
    """Right, forward and up. Heading zero faces -Y."""
    sin, cos = m.sin(heading_rad), m.cos(heading_rad)
    zero = sin * 0.0
    return (-cos, -sin, zero), (sin, -cos, zero), (zero, zero, zero + 1.0)


def heading_of(x: Num, y: Num) -> Num:
    return np.arctan2(x, -y)

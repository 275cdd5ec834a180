"""The mesh that painting is timed on, at any density, and how a time is taken."""

import math
import statistics
import time
from collections.abc import Callable

import numpy as np

from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.topology import Indices
from synoptic.geometry.view import View

SIZE_PX = (1280, 720)
EYE, TARGET = (0.9, -1.7, 1.1), (0.0, 0.0, 0.5)
VIEW = View.looking_at(EYE, TARGET, SIZE_PX)


def pot(triangles: int) -> Mesh:
    """A dimpled ball with a ring sunk into its front, so that part of it is always hidden."""
    u, v, body_faces = _lattice(0.85 * triangles, 2, math.pi)
    radius = 0.5 + 0.01 * np.sin(9 * u) * np.sin(12 * v)
    body = radius * np.array([np.sin(v) * np.cos(u), np.sin(v) * np.sin(u), -np.cos(v)])
    u, v, ring_faces = _lattice(0.15 * triangles, 4, math.tau)
    out = 0.16 + 0.03 * np.cos(v)
    ring = np.array([0.03 * np.sin(v), out * np.cos(u) - 0.54, out * np.sin(u)])
    points = np.hstack([body, ring]).T + TARGET
    return Mesh(points, np.vstack([body_faces, ring_faces + body.shape[1]]))


def loop_round_the_ring() -> Array:
    """As a hand would draw it: 120 whole pixels, about 360 across."""
    turns = np.linspace(0, math.tau, 120, endpoint=False)
    radii = 180 + 15 * np.sin(3 * turns)
    offsets = radii[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
    return np.round(VIEW.project((0.08, -0.48, 0.55)) + offsets)


def medians_ms(*works: Callable[[], object], runs: int = 9) -> list[float]:
    """Each is warmed up once. Then they take turns, so that a busy machine slows all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(runs + 1):
        for work, taken in zip(works, times, strict=True):
            began_s = time.perf_counter()
            work()
            taken.append(1000 * (time.perf_counter() - began_s))
    return [statistics.median(taken[1:]) for taken in times]


def _lattice(triangles: float, aspect: int, span_rad: float) -> tuple[Array, Array, Indices]:
    rows = round(math.sqrt(triangles / 2 / aspect))
    columns = round(triangles / 2 / rows)
    u, v = np.meshgrid(np.linspace(0, math.tau, columns + 1), np.linspace(0, span_rad, rows + 1))
    index = np.arange(u.size).reshape(u.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return u.ravel(), v.ravel(), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)

"""Shapes that several tools draw."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from editor.tools.overlay import (
    Color,
    Drawing,
    Label,
    Lines,
    Outline,
    Triangles,
    faded,
    polyline,
)
from editor.tools.pointing import in_front
from synoptic.geometry.boxes import Box
from synoptic.geometry.frames import Array, Rows, Vec2, perpendiculars, rows, transform_points, unit
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.view import View

WHITE: Color = (1.0, 1.0, 1.0, 1.0)
GHOST: Color = (0.45, 0.72, 1.0, 1.0)

_DENSE_TRIANGLES = 100_000


def tinted(mesh: Mesh, to_world: Array, color: Color) -> Drawing:
    """The same object for the same arguments, so that the viewport uploads it once."""
    return _tinted(mesh, rows(to_world), color)


@lru_cache(maxsize=12)
def _tinted(mesh: Mesh, to_world: Rows, color: Color) -> Drawing:
    if len(mesh.faces) > _DENSE_TRIANGLES:
        return Lines(transform_points(to_world, Box.around(mesh.vertices).edges), faded(color, 0.9))
    return Triangles(transform_points(to_world, mesh.vertices)[mesh.faces], color)


def dot(
    view: View, point: Array, color: Color, radius_px: float = 6, filled: bool = True
) -> list[Drawing]:
    """A handle that is the same size, and round, from wherever it is seen."""
    if not in_front(view, point):
        return []
    if not filled:
        return [Outline(screen_circle(view.project(point), radius_px), color)]
    radius_m = radius_px * view.metres_per_pixel(point)
    rim = polyline(circle(point, view.forward, radius_m, 16))
    fan = np.concatenate([rim, np.broadcast_to(point, (len(rim), 1, 3))], axis=1)
    return [Triangles(fan, color, on_top=True), Lines(rim, (0.08, 0.08, 0.1, 0.9), 1.2)]


def label(view: View, point: Array, text: str) -> list[Drawing]:
    if not in_front(view, point):
        return []
    x, y = view.project(point).tolist()
    return [Label((x, y), text)]


def circle(centre: ArrayLike, normal: ArrayLike, radius_m: float, sides: int = 64) -> Array:
    u, v = perpendiculars(normal)
    turns = np.linspace(0, math.tau, sides + 1)
    return np.asarray(centre) + radius_m * (np.outer(np.cos(turns), u) + np.outer(np.sin(turns), v))


def arrowhead(view: View, tip: Array, direction: Array, color: Color) -> Drawing:
    length_m = 16 * view.metres_per_pixel(tip)
    rim = polyline(circle(tip - unit(direction) * length_m, direction, 0.35 * length_m, 12))
    cone = np.concatenate([rim, np.broadcast_to(tip, (len(rim), 1, 3))], axis=1)
    return Triangles(cone, color, on_top=True)


def screen_circle(centre_px: ArrayLike, radius_px: float) -> Array:
    turns = np.linspace(0, math.tau, 48, endpoint=False)
    return np.asarray(centre_px) + radius_px * np.column_stack([np.cos(turns), np.sin(turns)])


def screen_rectangle(one: Vec2, opposite: Vec2) -> Array:
    """Its four corners, starting from the first."""
    (left, top), (right, bottom) = one, opposite
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

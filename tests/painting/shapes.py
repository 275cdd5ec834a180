"""Meshes and views whose right answers are known."""

import numpy as np

from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.view import View

SIZE = (1000, 800)


def grid_mesh(points):
    """Faces over an (n, m, 3) lattice, facing along the first index crossed with the second."""
    index = np.arange(points[..., 0].size).reshape(points.shape[:2])
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return Mesh(points, np.stack([a, b, c, a, c, d], axis=-1))


def wall(x=(-1, 1), z=(-1, 1), y=0.0, cells=1):
    """A rectangle that faces -Y."""
    xs, zs = np.meshgrid(np.linspace(*x, cells + 1), np.linspace(*z, cells + 1), indexing="ij")
    return grid_mesh(np.stack([xs, np.full_like(xs, y), zs], axis=-1))


def ring(radius, thickness, arc=(0, 2 * np.pi), cells=(48, 16), centre=(0, 0, 0)):
    """A torus, or an arc of one, about Y. With no radius it is a ball."""
    tube = (0, 2 * np.pi) if radius else (-np.pi / 2, np.pi / 2)
    v, u = np.meshgrid(
        np.linspace(*tube, cells[1] + 1), np.linspace(*arc, cells[0] + 1), indexing="ij"
    )
    out = radius + thickness * np.cos(v)
    points = np.stack([out * np.cos(u), thickness * np.sin(v), out * np.sin(u)], axis=-1)
    return grid_mesh(points + centre)


def placed(*meshes):
    return [Placed(mesh, np.eye(4), f"part{index}") for index, mesh in enumerate(meshes)]


def view_from(eye=(0, -4, 0), target=(0, 0, 0), **options):
    return View.looking_at(eye, target, SIZE, **options)

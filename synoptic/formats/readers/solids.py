"""The simple shapes of URDF and MJCF, centred on the origin, and painting them."""

import math

import numpy as np

from synoptic.geometry import primitives
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Material, Mesh


def box(half_sizes: Array) -> Mesh:
    return primitives.box(-half_sizes, half_sizes)


def cylinder(radius: float, half: float) -> Mesh:
    return primitives.lathe([(0, -half), (radius, -half), (radius, half), (0, half)])


def capsule(radius: float, half: float) -> Mesh:
    """A sphere, if it has no length."""
    angles = np.linspace(0, math.pi / 2, 9)
    dome = [(radius * round(math.cos(a), 12), half + radius * math.sin(a)) for a in angles]
    below = [(out, -up) for out, up in reversed(dome if half else dome[1:])]
    return primitives.lathe(below + dome)


def painted(mesh: Mesh, material: Material) -> Mesh:
    """A mesh with no texture coordinates gets the image on each of its six sides."""
    if mesh.uv is not None or not material.texture or not len(mesh.faces):
        return Mesh(mesh.vertices, mesh.faces, normals=mesh.normals, uv=mesh.uv, material=material)
    corners = mesh.vertices[mesh.faces]
    facing = np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    across = np.array([(1, 2), (0, 2), (0, 1)])[facing.argmax(axis=1)]
    shares = (corners - mesh.vertices.min(axis=0)) / (np.ptp(mesh.vertices, axis=0).max() or 1)
    return Mesh(
        corners,
        np.arange(mesh.faces.size),
        normals=None if mesh.normals is None else mesh.normals[mesh.faces],
        uv=np.take_along_axis(shares, across[:, None], axis=2),
        material=material,
    )

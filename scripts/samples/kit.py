"""Small helpers that all the samples share."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from synoptic import Draft, Material, Mesh, Part, Patch, Shape, Surface, edits, shapes
from synoptic.geometry.frames import UP, perpendiculars, translation, unit


def paint(
    name: str, srgb: str, roughness: float = 0.6, metallic: float = 0.0, alpha: float = 1.0
) -> Material:
    red, green, blue = (round((value / 255) ** 2.2, 4) for value in bytes.fromhex(srgb))
    return Material(name, (red, green, blue, alpha), roughness, metallic)


OAK = paint("Oak", "c99a63")
WALNUT = paint("Walnut", "8a5a3a")
WHITE = paint("White paint", "f3f1ec")
STEEL = paint("Steel", "d4d8dd", 0.3, 0.6)
BRASS = paint("Brass", "dcb45a", 0.35, 0.6)
IRON = paint("Iron", "3b3e44", 0.5, 0.3)


def moved(mesh: Mesh, offset: ArrayLike) -> Mesh:
    return mesh.transformed(translation(offset))


def rod(
    start: ArrayLike,
    end: ArrayLike,
    radius: float,
    material: Material,
    end_radius: float | None = None,
) -> Mesh:
    """A round bar with softened ends."""
    along = np.subtract(end, start)
    length, top = float(np.linalg.norm(along)), end_radius or radius
    bevel = min(0.25 * min(radius, top), 0.25 * length)
    profile = [(0, 0), (radius - bevel, 0), (radius, bevel), (top, length - bevel)]
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([*perpendiculars(along), unit(along), start])
    return shapes.lathe([*profile, (top - bevel, length), (0, length)], material, 16).transformed(
        matrix
    )


def add_part(draft: Draft, name: str, meshes: Iterable[Mesh], **fields: object) -> Part:
    """Meshes of one material are joined, so that a part is drawn in few calls."""
    by_material: dict[Material, list[Mesh]] = {}
    for mesh in meshes:
        by_material.setdefault(mesh.material, []).append(mesh)
    joined = tuple(Shape(_joined(group)) for group in by_material.values())
    return draft.add(Part, name, shapes=joined, **fields)


def _joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    # Rounded, so that the last digit of a sine cannot make one computer's samples differ.
    return Mesh(
        np.vstack([mesh.vertices for mesh in meshes]).round(5) + 0.0,
        np.vstack([mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]),
        normals=np.vstack([mesh.normals for mesh in meshes if mesh.normals is not None]).round(4)
        + 0.0,
        material=meshes[0].material,
    )


def wrap(points: ArrayLike) -> Patch:
    return Patch.from_arrays(*shapes.hull(np.asarray(points, float)))


def band(radius: float, low: float, high: float, top_radius: float | None = None) -> Patch:
    """The hull of a stretch of something round that stands on the origin."""
    sides = 16
    angles = np.linspace(0, math.tau, sides, endpoint=False)
    outward = 1 / math.cos(math.pi / sides)  # so that its flats, not its corners, touch
    rings = ((radius * outward, low), ((top_radius or radius) * outward, high))
    return wrap([(r * math.cos(a), r * math.sin(a), z) for r, z in rings for a in angles])


def sheet(outline: ArrayLike, height: float = 0.0) -> Patch:
    """A level, convex patch. Its outline goes counter-clockwise."""
    points = np.asarray(outline, float)
    fan = [(0, index, index + 1) for index in range(1, len(points) - 1)]
    return Patch.from_arrays(np.column_stack([points, np.full(len(points), height)]), fan, UP)


def add_touch(draft: Draft, name: str, part: Part, *patches: Patch, **fields: object) -> Surface:
    return draft.update(edits.add_surface(draft, name, "interaction", patches, part.id), **fields)

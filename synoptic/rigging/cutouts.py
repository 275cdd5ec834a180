"""Cutting a door out of a welded mesh, and hollowing out what was modelled solid behind one."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from synoptic.errors import EditError
from synoptic.geometry.boxes import Box
from synoptic.geometry.cutting import cut
from synoptic.geometry.edges import feature_edges, lengths
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Material, Mesh, Placed
from synoptic.geometry.rays import cast
from synoptic.model import Draft, Part, Shape
from synoptic.model.edits.parts import split_off
from synoptic.model.parts import at_rest
from synoptic.progress import Progress, silent

_THICKEST_LEAF_M = 0.2
_USUAL_LEAF_M = 0.04
_HANDLE_M = 0.25
_WALL_M = 0.04
_SHELF_EVERY_M = 0.36
SHELF_M = 0.012
_SHELF = Material("Shelf", (0.8, 0.82, 0.84, 1.0), roughness=0.4)


def cut_out(
    draft: Draft, part_id: str, box: Box, name: str = "Door", progress: Progress = silent
) -> Part:
    """Make a child part of what the box holds of a part. Both sides of the cut are capped."""
    part = draft.obj.get(Part, part_id)
    if not (box.size > 1e-3).all():
        raise EditError("The cut has no size. Drag out a larger rectangle, or give it more depth.")
    inside, outside = _divided(part, box, progress)
    if not inside:
        raise EditError(f"The cut misses '{part.name}'. Draw it over the mesh.")
    if not outside:
        raise EditError(
            f"The cut takes in all of '{part.name}', so there is nothing to cut it from. "
            "Draw it smaller, or give the whole part a joint."
        )
    return split_off(draft, part_id, outside, inside, name)


def leaf_box(mesh: Mesh, face: Box) -> Box:
    """The box that frees a leaf, given a rectangle on its face whose third axis points out.

    It starts in front of the handle. A thin leaf is cut right through, with the handle on its
    back. A solid body is cut as deep as the groove or step round the door, if there is one.
    """
    level = float(face.high[2])
    local = mesh.vertices @ face.axes.T
    margin = 0.02 * face.size[:2]
    within = (local[:, :2] > face.low[:2] + margin) & (local[:, :2] < face.high[:2] - margin)
    depths = local[within.all(axis=1), 2] - level
    front_m = depths[depths < _HANDLE_M].max(initial=0.0) + 0.01
    fronts, backs = _walls(mesh, face)
    front_m = max(front_m, fronts[fronts < _HANDLE_M].max(initial=0.0) + 0.01)
    thickness_m = float(np.median(-backs)) if len(backs) else np.inf
    if thickness_m > _THICKEST_LEAF_M:
        depth_m = _groove_m(mesh, face)
    elif (level - local[:, 2]).max() < thickness_m + _HANDLE_M:  # nothing is behind it
        depth_m = float((level - local[:, 2]).max()) + 0.01
    else:
        depth_m = thickness_m
    return face.with_side(2, 0, level - depth_m).with_side(2, 1, level + front_m)


def hollow_box(mesh: Mesh, doorway: Box) -> Box | None:
    """The room for a cupboard behind a rectangle on a solid body, or None if it is too shallow."""
    _, backs = _walls(mesh, doorway)
    level = float(doorway.high[2])
    depth_m = (
        float(np.min(-backs)) if len(backs) else level - (mesh.vertices @ doorway.axes[2]).min()
    )
    low = np.append(doorway.low[:2] + _WALL_M, level - depth_m + _WALL_M)
    box = Box(doorway.axes, low, np.append(doorway.high[:2] - _WALL_M, level + 0.002))
    return box if (box.size > 0.1).all() else None


def shelves_in(box: Box) -> list[Box]:
    """Evenly spaced up the box's second axis, set back a little from its front."""
    count = max(round(box.size[1] / _SHELF_EVERY_M), 1)
    room = box.with_side(2, 1, box.high[2] - 0.03)
    tops = box.low[1] + box.size[1] * np.arange(1, count) / count
    return [room.with_side(1, 0, top - SHELF_M).with_side(1, 1, top) for top in tops]


def hollow_out(draft: Draft, part_id: str, box: Box, progress: Progress = silent) -> Part:
    """Take what the box holds out of a part, line the hole, and put shelves in it."""
    part = draft.obj.get(Part, part_id)
    inside, outside = _divided(part, box, progress)
    if not inside or not outside:
        raise EditError(f"There is nothing of '{part.name}' to hollow out there. Click its front.")
    draft.update(part, shapes=tuple(outside))
    return add_shelves(draft, part_id, shelves_in(box))


def add_shelves(draft: Draft, part_id: str, boxes: Sequence[Box]) -> Part:
    part = draft.obj.get(Part, part_id)
    meshes = [box.mesh() for box in boxes]
    added = [Shape(Mesh(mesh.vertices, mesh.faces, material=_SHELF)) for mesh in meshes]
    return draft.update(part, shapes=(*part.shapes, *added))


def _divided(part: Part, box: Box, progress: Progress) -> tuple[Sequence[Shape], Sequence[Shape]]:
    inside: list[Shape] = []
    outside: list[Shape] = []
    for shape, halves in zip(part.shapes, cut(at_rest(part.shapes), box, progress), strict=True):
        for side, mesh in ((inside, halves.inside), (outside, halves.outside)):
            if mesh is shape.mesh:
                side.append(shape)
            elif mesh is not None:
                # It keeps its node's frame, from which importing again reads the designer's moves.
                side.append(replace(shape, mesh=mesh.transformed(np.linalg.inv(shape.to_object))))
    return inside, outside


def _walls(mesh: Mesh, face: Box) -> tuple[Array, Array]:
    """Over a grid on the rectangle: how far out the solid there starts, and where it ends.

    Both are measured outward from the rectangle. The lines where it never ends are left out.
    """
    shares = np.stack(np.meshgrid(*[np.linspace(0.07, 0.93, 9)] * 2), axis=-1).reshape(-1, 2)
    grid = face.low[:2] + shares * face.size[:2]
    starts = np.column_stack([grid, np.full(len(grid), face.high[2] + _HANDLE_M)]) @ face.axes
    inward, placed = -face.axes[2], [Placed(mesh, np.eye(4))]
    gone = np.zeros(len(starts))
    fronts, backs = np.full(len(starts), np.nan), np.full(len(starts), np.nan)
    going = np.arange(len(starts))
    for _ in range(12):
        hits = cast(placed, starts[going] + (gone[going, None] + 1e-4) * inward, inward)
        going, faces = going[hits.mesh >= 0], hits.face[hits.mesh >= 0]
        gone[going] += hits.distance[hits.mesh >= 0] + 1e-4
        a, b, c = (mesh.vertices[corner] for corner in mesh.faces[faces].T)
        leaving = (np.cross(b - a, c - a) @ inward > 0) & (gone[going] > _HANDLE_M + 0.002)
        fronts[going] = np.fmax(fronts[going], _HANDLE_M - gone[going])
        backs[going[leaving]] = _HANDLE_M - gone[going[leaving]]
        going = going[~leaving]
        if not len(going):
            break
    return fronts[~np.isnan(fronts)], backs[~np.isnan(backs)]


def _groove_m(mesh: Mesh, face: Box) -> float:
    """The depth at which most crease runs round the rectangle."""
    edges = feature_edges(mesh) @ face.axes.T
    middles = edges.mean(axis=1)
    depths = face.high[2] - middles[:, 2]
    outside_m = np.maximum(face.low[:2] - middles[:, :2], middles[:, :2] - face.high[:2]).max(
        axis=1
    )
    round_it = (np.abs(outside_m) < 0.03) & (np.abs(edges[:, 0, 2] - edges[:, 1, 2]) < 1e-3)
    usable = round_it & (depths > 0.015) & (depths < _THICKEST_LEAF_M)
    levels, which = np.unique(depths[usable].round(4), return_inverse=True)
    totals = np.bincount(which, lengths(edges[usable]))
    likely = levels[totals > 0.6 * face.size[:2].sum()]
    return float(likely.max()) if len(likely) else _USUAL_LEAF_M

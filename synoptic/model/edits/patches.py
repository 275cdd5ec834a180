"""Patches that are made or reshaped by hand, without regard to a mesh."""

import numpy as np
import shapely
from numpy.typing import ArrayLike

from synoptic.errors import EditError
from synoptic.geometry.boxes import Box, face_axes
from synoptic.geometry.frames import Array, unit
from synoptic.geometry.hulls import hull, principal_axes
from synoptic.geometry.regions import signed_areas, triangulate
from synoptic.geometry.selection.sheets import SEAM_M
from synoptic.geometry.topology import Indices
from synoptic.model.edits.surfaces import as_piece, is_closed
from synoptic.model.surfaces import Patch

SMALLEST_M = 1e-3
_DISC_SIDES = 48


def box_patch(box: Box, facing: ArrayLike = (0.0, 0.0, 0.0)) -> Patch:
    """With no depth along its last axis, it is a rectangle."""
    if box.size[:2].min() < SMALLEST_M:
        raise EditError("That box has no width. Drag from one corner to the opposite one.")
    return Patch.from_arrays(*hull(box.corners, box.axes[2]), facing)


def disc_patch(centre: ArrayLike, normal: ArrayLike, radius_m: float) -> Patch:
    if radius_m < SMALLEST_M:
        raise EditError("That disc has no size. Drag from its centre to its rim.")
    turns = np.linspace(0, 2 * np.pi, _DISC_SIDES, endpoint=False)
    rim = np.column_stack([np.cos(turns), np.sin(turns)]) @ face_axes(normal)[:2]
    return Patch.from_arrays(*hull(np.asarray(centre) + radius_m * rim, normal), normal)


def patch_box(patch: Patch) -> Box:
    """A snug box, upright if that fits nearly as well. Its last axis is out of a flat patch."""
    points = np.array(patch.points)
    fitted = principal_axes(points)[1]
    if np.ptp(points @ fitted[2]) >= SEAM_M:
        options = [np.eye(3), face_axes(fitted[2]), fitted]
    else:
        upright = face_axes(as_piece(patch).facing)
        snug = shapely.oriented_envelope(shapely.multipoints(points @ upright[:2].T))
        across = unit(np.diff(shapely.get_coordinates(snug), axis=0)[0] @ upright[:2])
        options = [upright, np.array([across, np.cross(upright[2], across), upright[2]])]
    boxes = [Box.around(points, axes) for axes in options]
    volumes = [np.maximum(box.size, SEAM_M).prod() for box in boxes]
    return next(
        b for b, volume in zip(boxes, volumes, strict=True) if volume <= 1.15 * min(volumes)
    )


def is_flat(box: Box) -> bool:
    return bool(box.size[2] < SEAM_M)


def stretched(patch: Patch, old: Box, new: Box) -> Patch:
    """The patch, changed as its box was. Both boxes have the same axes."""
    solid = old.size >= SEAM_M
    if (new.size[solid] < np.minimum(SMALLEST_M, old.size[solid])).any():
        raise EditError("That would squash the patch to nothing. Delete it, or leave it some size.")
    factors = np.divide(new.size, old.size, out=np.ones(3), where=solid)
    matrix = np.eye(4)
    matrix[:3, :3] = old.axes.T * factors @ old.axes
    matrix[:3, 3] = (new.low - factors * old.low) @ old.axes
    return patch.transformed(matrix)


def with_corner_moved(patch: Patch, corner: int, offset: Array) -> Patch:
    """A solid stays convex, and a flat patch may take any outline that does not cross itself."""
    points, faces = np.array(patch.points), np.array(patch.faces)
    box = patch_box(patch)
    points[corner] += offset
    if is_flat(box):
        flat = (points @ box.axes[:2].T)[faces]
        if (signed_areas(flat) <= 0).any():
            points, faces = _retriangulated(points, faces, box)
    elif is_closed(patch):
        points, faces = hull(points, patch.facing)
    return Patch.from_arrays(points, faces, patch.facing)


def _retriangulated(points: Array, faces: Indices, box: Box) -> tuple[Array, Indices]:
    edges = {(face[corner - 1], face[corner]) for face in faces.tolist() for corner in range(3)}
    border = [edge for edge in sorted(edges) if edge[::-1] not in edges]
    lines = shapely.multilinestrings((points @ box.axes[:2].T)[np.array(border)])
    triangles = triangulate(shapely.build_area(lines))[0] if lines.is_simple else np.empty(0)
    if not len(triangles):
        raise EditError("The outline would cross itself there. Move the corner less far.")
    corners, numbers = np.unique(triangles.reshape(-1, 2), axis=0, return_inverse=True)
    return corners @ box.axes[:2] + box.low[2] * box.axes[2], numbers.reshape(-1, 3)

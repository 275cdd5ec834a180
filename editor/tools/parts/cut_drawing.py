"""From a drag on the screen to a rectangle on a face, snapped to the face's creases."""

import math
from dataclasses import dataclass

import numpy as np

from editor.tools.parts.picking import GRAB_PX
from editor.tools.tool import Pointer
from editor.workspace import Workspace
from synoptic.geometry.boxes import Box, face_axes, snap_to_axes
from synoptic.geometry.edges import feature_edges
from synoptic.geometry.frames import Array, transform_directions, transform_points
from synoptic.geometry.rays import cast
from synoptic.geometry.topology import face_normals
from synoptic.geometry.view import View
from synoptic.model import Part
from synoptic.model.edits.parts import joined

_NEAR_FACE_M = 0.12
_SHARES = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 7)] * 2), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Face:
    """A plane on a part, at rest. Its axes are across, up and out."""

    part: Part
    axes: Array
    level: float  # along the third axis
    to_world: Array

    def point_under(self, pointer: Pointer) -> Array | None:
        """Along the axes."""
        out = self.to_world[:3, :3] @ self.axes[2]
        met = pointer.ray.meets_plane(
            transform_points(self.to_world, self.level * self.axes[2]), out
        )
        return (
            None if met is None else self.axes @ transform_points(np.linalg.inv(self.to_world), met)
        )

    def rectangle(self, start: Pointer, end: Pointer) -> Box | None:
        first, second = self.point_under(start), self.point_under(end)
        if first is None or second is None:
            return None
        low, high = np.minimum(first, second), np.maximum(first, second)
        low[2] = high[2] = self.level
        drawn = box = Box(self.axes, low, high)
        for axis in () if end.ctrl else (0, 1):
            for side, value in enumerate((low[axis], high[axis])):
                box = box.with_side(axis, side, self.snapped(end.view, drawn, axis, value))
        return box

    def snapped(self, view: View, box: Box, axis: int, value: float) -> float:
        """Where a side of the box goes: onto a long crease that runs beside it, if one is near."""
        edges = feature_edges(joined(self.part.shapes)) @ self.axes.T
        beside = [other for other in (0, 1) if other != axis]
        square = np.abs(edges[:, 0, axis] - edges[:, 1, axis]) < 1e-3
        depths = np.abs(edges[:, :, 2] - self.level).max(axis=1)
        starts, ends = edges[:, :, beside].min(axis=1), edges[:, :, beside].max(axis=1)
        shared = np.minimum(ends, box.high[beside]) - np.maximum(starts, box.low[beside])
        long = (shared > 0.4 * box.size[beside]).any(axis=1)
        usable = square & long & ((depths < _NEAR_FACE_M) | (axis == 2))
        if not usable.any():
            return value
        pixel_m = view.metres_per_pixel(transform_points(self.to_world, box.centre))
        offsets = np.abs(edges[usable, 0, axis] - value)
        # Of creases that are about as near, the one that lies in the face itself is the leaf's.
        off_face = (depths[usable] > 0.002) & (axis != 2)
        reach_m = (GRAB_PX if axis != 2 else GRAB_PX / 2) * pixel_m
        best = np.argmin(np.where(offsets < 1.3 * reach_m, offsets + reach_m * off_face, np.inf))
        return float(edges[usable][best, 0, axis]) if offsets[best] < 1.3 * reach_m else value


def face_between(workspace: Workspace, start: Pointer, end: Pointer) -> Face | None:
    """The face that most of the drag lies over; its corners may well be on the frame, or off it."""
    visible = workspace.visible()
    first = np.array(start.pixel)
    origins, directions = end.view.rays(first + _SHARES * (np.array(end.pixel) - first))
    hits = cast(visible, origins, directions)
    struck = np.flatnonzero(hits.mesh >= 0)
    if not len(struck):
        return None
    owners = [visible[index].part for index in hits.mesh[struck]]
    part = workspace.obj.get(Part, max(dict.fromkeys(owners), key=owners.count))
    struck = struck[[owner == part.id for owner in owners]]
    normals = np.array(
        [
            transform_directions(visible[mesh].to_world, face_normals(visible[mesh].mesh)[face])
            for mesh, face in zip(hits.mesh[struck], hits.face[struck], strict=True)
        ]
    )
    normals *= -np.sign((normals * directions[struck]).sum(axis=1, keepdims=True))
    agree = normals @ normals.T > math.cos(math.radians(10))
    most = agree[np.argmax(agree.sum(axis=1))]
    if not most.any():
        return None
    to_world = workspace.motion(part.id)
    to_rest = np.linalg.inv(to_world)
    normal = transform_directions(to_rest, np.median(normals[most], axis=0))
    axes = face_axes(snap_to_axes(normal, math.radians(8)))
    points = origins[struck] + hits.distance[struck, None] * directions[struck]
    levels = np.sort(transform_points(to_rest, points[most]) @ axes[2])
    return Face(part, axes, float(levels[len(levels) // 2]), to_world)

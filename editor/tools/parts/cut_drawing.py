"""From a drag on the screen to a rectangle on a face, snapped to the face's creases."""

import math
from dataclasses import dataclass

import numpy as np

from editor.tools.pointing import GRAB_PX
from editor.tools.tool import Pointer
from editor.workspace import Workspace
from synoptic.geometry.boxes import Box, face_axes, snap_to_axes
from synoptic.geometry.edges import feature_edges
from synoptic.geometry.frames import Array, transform_directions, transform_points
from synoptic.geometry.mesh import Placed
from synoptic.geometry.rays import cast
from synoptic.geometry.topology import Mask, face_normals
from synoptic.geometry.view import View
from synoptic.model import Part
from synoptic.model.edits.parts import joined
from synoptic.rigging.pieces import assembly_at

_NEAR_FACE_M = 0.12
_SHARES = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 7)] * 2), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Face:
    """A plane on a part, at rest. Its axes are across, up and out."""

    part: Part
    axes: Array
    level: float  # along the third axis
    to_world: Array
    steps: Array  # every level that much of the face lies at, as a panelled door has several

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
        off_steps = np.abs(edges[usable, :, 2, None] - self.steps).max(axis=1).min(axis=1)
        off_face = (off_steps > 0.002) & (axis != 2)
        reach_m = (GRAB_PX if axis != 2 else GRAB_PX / 2) * pixel_m
        best = np.argmin(np.where(offsets < 1.3 * reach_m, offsets + reach_m * off_face, np.inf))
        if offsets[best] >= 1.3 * reach_m:
            return value
        # A crease at the very end of the mesh would leave a wafer behind.
        value, ends = float(edges[usable][best, 0, axis]), edges[..., axis]
        return next((float(e) for e in (ends.min(), ends.max()) if abs(e - value) < 0.005), value)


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
    level = levels[len(levels) // 2]
    shared = (np.abs(levels - levels[:, None]) < 0.001).mean(axis=1) >= 0.12
    return Face(part, axes, float(level), to_world, np.append(levels[shared], level))


def loose_leaf(workspace: Workspace, face: Face, drawn: Box, view: View) -> tuple[Mask, Box] | None:
    """The faces and the box of a loose piece that the rectangle goes round, if there is one.

    Such a leaf needs no knife, which would only take slices of its frame along.
    """
    mesh = joined(face.part.shapes)
    start = drawn.centre + 0.3 * face.axes[2]
    hits = cast([Placed(mesh, np.eye(4))], start, -face.axes[2])
    if hits.mesh[0] < 0:
        return None
    assembly = assembly_at(workspace.obj, face.part.id, int(hits.face[0]))
    faces = assembly.faces
    if assembly.is_body or faces.all():
        return None
    box = Box.around(mesh.vertices[mesh.faces[faces].ravel()], face.axes)
    apart_m = np.abs(np.array([box.low - drawn.low, box.high - drawn.high])[:, :2]).max()
    pixel_m = view.metres_per_pixel(transform_points(face.to_world, drawn.centre))
    return (faces, box) if apart_m < 1.5 * GRAB_PX * pixel_m else None

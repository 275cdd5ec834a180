"""Move, rotate and scale."""

import numpy as np

from editor.tools.gizmo import Mode
from editor.tools.gizmo_tool import GizmoTool
from editor.tools.parts.picking import Thing, rides_on, selected_things
from editor.tools.parts.select import SelectTool
from editor.workspace import Workspace
from synoptic.geometry.boxes import Box, mesh_corners
from synoptic.geometry.frames import Array, transform_points
from synoptic.model import Draft, Part, Slot, Surface
from synoptic.model.edits.parts import with_riders
from synoptic.model.edits.transform import transform


def box_around(workspace: Workspace, things: list[Thing]) -> Box | None:
    """In the world, as they were before the gesture that is under way."""
    obj = workspace.document.committed
    points = [np.empty((0, 3))]
    parts = with_riders(obj, (thing.id for thing in things))
    for part in obj.parts:
        if part.id in parts:
            motion = obj.motion(part.id, workspace.joints)
            points += [
                transform_points(motion @ s.to_object, mesh_corners(s.mesh)) for s in part.shapes
            ]
    for thing in things:
        match obj.by_id.get(thing.id):
            case Surface(triangles=triangles, part=part_id):
                points.append(transform_points(workspace.motion(part_id), triangles.reshape(-1, 3)))
            case Slot(point=point, part=part_id):
                points.append(transform_points(workspace.motion(part_id), [point]))
    return Box.around(np.vstack(points)) if sum(map(len, points)) else None


def _motion(workspace: Workspace, thing: Thing) -> Array:
    """A part's own joint moves with it, so only what the part rides on counts."""
    return workspace.motion(thing.parent if isinstance(thing, Part) else rides_on(thing))


class _TransformTool(GizmoTool):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, SelectTool(workspace))

    @property
    def hint(self) -> str:
        if self.centre() is None:
            return f"Click a part, surface or slot to {self.title.lower()} it."
        return (
            "Drag a handle, or press X, Y or Z, type a value and press Enter. Ctrl stops snapping."
        )

    def centre(self) -> Array | None:
        box = box_around(self.workspace, selected_things(self.workspace))
        return box.centre if box else None

    def show(self, matrix: Array | None) -> None:
        if matrix is None:
            self.workspace.document.cancel_preview()
        else:
            with self.workspace.document.preview() as draft:
                self._transform(draft, matrix)

    def apply(self, matrix: Array, mode: Mode) -> None:
        things = selected_things(self.workspace)
        what = things[0].name if len(things) == 1 else f"{len(things)} Things"
        with self.workspace.edit(f"{self.title} {what}") as draft:
            self._transform(draft, matrix)

    def _transform(self, draft: Draft, matrix: Array) -> None:
        things = selected_things(self.workspace)
        if things:
            motion = _motion(self.workspace, things[-1])
            transform(
                draft, [thing.id for thing in things], np.linalg.inv(motion) @ matrix @ motion
            )


class MoveTool(_TransformTool):
    id = "move"
    title = "Move"
    icon = "mdi6.cursor-move"
    shortcut = "W"
    modes = ("move",)


class RotateTool(_TransformTool):
    id = "rotate"
    title = "Rotate"
    icon = "mdi6.rotate-3d-variant"
    shortcut = "E"
    modes = ("rotate",)


class ScaleTool(_TransformTool):
    id = "scale"
    title = "Scale"
    icon = "mdi6.resize"
    shortcut = "R"
    modes = ("scale",)

    def centre(self) -> Array | None:
        """At the base, so that what stands on something goes on standing on it."""
        box = box_around(self.workspace, selected_things(self.workspace))
        return np.append(box.centre[:2], box.low[2]) if box else None

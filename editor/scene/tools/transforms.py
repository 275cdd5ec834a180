"""Moving along an axis and turning, with a gizmo or by typed values."""

import math

import numpy as np

from editor.scene.arranging import anchors, transform
from editor.scene.tools.base import describe_selection
from editor.scene.tools.select import SelectTool
from editor.scene.workspace import SceneWorkspace
from editor.tools.gizmo import Mode
from editor.tools.gizmo_tool import GizmoTool
from editor.tools.parts import transforms
from editor.tools.tool import Pointer
from synoptic.geometry.frames import UP, Array, rotation


def centre_of_selection(workspace: SceneWorkspace) -> Array | None:
    """At its base, and as it was before the gesture that is under way."""
    scene = workspace.document.committed
    chosen = (scene.by_id[key] for key in workspace.selection)
    points = np.vstack([np.empty((0, 3)), *(anchors(scene, workspace.cast, e) for e in chosen)])
    if not len(points):
        return None
    low, high = points.min(axis=0), points.max(axis=0)
    return np.array([*(low + high)[:2] / 2, low[2]])


def turn_selection(workspace: SceneWorkspace, by_rad: float) -> None:
    if (centre := centre_of_selection(workspace)) is not None:
        with workspace.edit(f"Turn {describe_selection(workspace)}") as draft:
            transform(draft, workspace.cast, workspace.selection, rotation(UP, by_rad, centre))


class _TransformTool(GizmoTool[SceneWorkspace]):
    """Away from the gizmo it is the Select tool."""

    turns_about = (2,)

    def __init__(self, workspace: SceneWorkspace) -> None:
        super().__init__(workspace, SelectTool(workspace))
        self.move_step, self.rotate_step = 0.05, math.radians(15)

    def centre(self) -> Array | None:
        return None if self.workspace.frame else centre_of_selection(self.workspace)

    def show(self, matrix: Array | None) -> None:
        workspace = self.workspace
        if matrix is None:
            workspace.document.cancel_preview()
        else:
            with workspace.document.preview() as draft:
                transform(draft, workspace.cast, workspace.selection, matrix)

    def apply(self, matrix: Array, mode: Mode) -> None:
        workspace = self.workspace
        with workspace.edit(f"{self.title} {describe_selection(workspace)}") as draft:
            transform(draft, workspace.cast, workspace.selection, matrix)

    def drag(self, pointer: Pointer) -> None:
        super().drag(pointer)
        self._selector.drag(pointer)

    def release(self, pointer: Pointer) -> None:
        super().release(pointer)
        self._selector.release(pointer)

    def confirm(self) -> None:
        if not self.finish_gesture():
            self._selector.confirm()

    def cancel(self) -> bool:
        return self._selector.cancel() | super().cancel()


class MoveTool(_TransformTool):
    id, title = transforms.MoveTool.id, transforms.MoveTool.title
    modes = ("move",)

    @property
    def hint(self) -> str:
        if self.centre() is None:
            return "Click what is to be moved."
        return "Drag an arrow, or press X, Y or Z, type a distance and press Enter."


class RotateTool(_TransformTool):
    id, title = transforms.RotateTool.id, transforms.RotateTool.title
    modes = ("rotate",)

    @property
    def hint(self) -> str:
        if self.centre() is None:
            return "Click what is to be turned."
        return "Drag the ring, or type an angle and press Enter. Ctrl stops snapping."

"""Showing how a part opens, to have its joint worked out."""

from collections.abc import Sequence

import numpy as np

from editor.tools.drawing import GHOST, tinted
from editor.tools.gizmo import Mode
from editor.tools.gizmo_tool import GizmoTool
from editor.tools.overlay import Drawing, Lines, faded
from editor.tools.parts.picking import hit_under
from editor.tools.parts.select import SelectTool
from editor.tools.tool import Button, Option, Pointer
from editor.workspace import Workspace
from synoptic.errors import EditError
from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.geometry.view import View
from synoptic.model import Part
from synoptic.model.edits.joints import set_joint
from synoptic.model.edits.transform import transform
from synoptic.rigging.hinging import Leaf
from synoptic.rigging.posing import joint_from_pose


class PoseTool(GizmoTool):
    id = "pose"
    title = "Pose a Joint"
    icon = "mdi6.record-circle-outline"
    shortcut = "Shift+J"
    modes = ("move", "rotate")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, SelectTool(workspace))
        self._part_id: str | None = None
        self._pose = np.eye(4)

    @property
    def hint(self) -> str:
        if self._leaf():
            return "Turn and move it to where it is fully open, then Stop (Enter)."
        return "Click the part that is to move, or select it and press Start."

    def options(self) -> Sequence[Option]:
        if self._leaf():
            button = Button("Stop", self.stop, "Work out the hinge or slide that gets it here.")
        else:
            button = Button("Start", self.start, "Begin to pose the selected part.")
        return [button, *super().options()]

    def start(self) -> None:
        parts = self.workspace.selected(Part)
        try:
            if not parts:
                raise EditError("No part is selected. Click the one that is to move.")
            Leaf.of(self.workspace.obj, parts[-1].id)
        except EditError as error:
            self.workspace.refused.emit(str(error))
            return
        self.workspace.try_joints({})
        self._part_id, self._pose = parts[-1].id, np.eye(4)
        self.changed.emit()

    def stop(self) -> None:
        leaf, part_id = self._leaf(), self._part_id
        if leaf is None or part_id is None:
            return
        self.drop_gesture()
        try:
            joint = joint_from_pose(self._pose, leaf.box)
        except EditError as error:
            self.workspace.refused.emit(str(error))
            return
        self._part_id = None
        with self.workspace.edit(f"Add {joint.type.title()}") as draft:
            self.workspace.offer_to_pending_role(draft, set_joint(draft, part_id, joint))
        self.workspace.select(part_id)
        self.changed.emit()

    def missed(self, pointer: Pointer) -> None:
        posed = self._leaf() and not np.allclose(self._pose, np.eye(4))
        if not posed and (hit := hit_under(self.workspace, pointer)):
            self.workspace.select(hit.placed.part)
            self.start()

    def confirm(self) -> None:
        if not self.finish_gesture():
            self.stop()

    def cancel(self) -> bool:
        if self.drop_gesture():
            return True
        posing, self._part_id = self._part_id is not None, None
        if posing:
            self.workspace.document.cancel_preview()
            self.changed.emit()
        return posing

    def deactivate(self) -> None:
        while self.cancel():
            pass

    def centre(self) -> Array | None:
        leaf = self._leaf()
        return transform_points(self._pose, leaf.box.centre) if leaf else None

    def show(self, matrix: Array | None) -> None:
        if self._part_id and self._leaf():
            with self.workspace.document.preview() as draft:
                pose = self._pose if matrix is None else matrix @ self._pose
                transform(draft, [self._part_id], pose)

    def apply(self, matrix: Array, mode: Mode) -> None:
        self._pose = matrix @ self._pose
        self.show(None)

    def drawings(self, view: View) -> Sequence[Drawing]:
        if (leaf := self._leaf()) is None:
            return super().drawings(view)
        drawings = [tinted(leaf.mesh, np.eye(4), faded(GHOST, 0.16))]
        try:
            joint = joint_from_pose(self._pose, leaf.box)
        except EditError:
            return [*drawings, *super().drawings(view)]
        reach = unit(joint.axis) * 0.6 * float(np.ptp(leaf.box.corners @ unit(joint.axis)))
        axis = np.array(joint.point) + np.array([[-reach, reach]])
        return [*drawings, Lines(axis, GHOST, 3.0), *super().drawings(view)]

    def _leaf(self) -> Leaf | None:
        """None unless a part is being posed, and is still there."""
        obj = self.workspace.document.committed
        part = obj.find(Part, self._part_id)
        if part is None or not any(below.triangles for below in obj.subtree(part.id)):
            return None
        return Leaf.of(obj, part.id)

"""Putting a hinge or a slide on a part, adjusting it, and trying it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from editor.quantities import QuantityError
from editor.tools.drawing import GHOST, WHITE, dot, label, tinted
from editor.tools.entry import Entry
from editor.tools.overlay import HIGHLIGHT, Drawing, Lines, faded
from editor.tools.parts.clashes import warn_of_clash
from editor.tools.parts.hinge_picking import Proposal, Proposer
from editor.tools.parts.joint_handles import UNITS, Grip, JointHandles
from editor.tools.parts.picking import hit_under
from editor.tools.parts.select import choose
from editor.tools.parts.study import NOT_READY, MeshStudy, is_light
from editor.tools.pointing import has_moved
from editor.tools.tool import Button, Choice, Option, Pointer, Toggle, Tool
from editor.workspace import Workspace
from synoptic.errors import EditError
from synoptic.geometry.frames import Array, transform_points
from synoptic.geometry.view import View
from synoptic.model import Draft, Joint, Part
from synoptic.model.edits.joints import flip_joint, set_joint
from synoptic.model.edits.parts import make_part
from synoptic.model.parts import JointType
from synoptic.progress import Progress
from synoptic.rigging.hinging import Leaf
from synoptic.rigging.pieces import attach_fittings


@dataclass(eq=False)
class _Drag:
    """From a press to its release. With no grip it is a click, or else a try of the joint."""

    start: Pointer
    part: Part | None = None
    handles: JointHandles | None = None
    grip: Grip | None = None
    grabbed: Array | None = None  # the point of the part that was pressed, as it is at rest
    joints: Mapping[str, float] | None = None  # as they were tried before
    joint: Joint | None = None
    refusal: str = ""
    moved: bool = False


class JointTool(Tool):
    id = "joint"
    title = "Joint"
    icon = "mdi6.door-open"
    shortcut = "J"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.kind: JointType | Literal["auto"] = "auto"
        self.splits = True
        self._study = MeshStudy(workspace, self.changed.emit)
        self._proposer = Proposer(workspace)
        self._proposal: Proposal | None = None
        self._lit: Grip | None = None
        self._drag: _Drag | None = None
        self._entry = Entry()

    @property
    def hint(self) -> str:
        if self._entry:
            return "Enter sets how far it opens. Esc drops it."
        if self._selected():
            return (
                "Drag the part to try it. Drag the blue handles, or type a value, for how far it "
                "opens; the orange ones move the axis. Ctrl stops snapping."
            )
        if self.kind == "auto":
            return "Click the edge of a door that its hinges are on, or the front of a drawer."
        if self.kind == "hinge":
            return "Click the edge of a door that its hinges are on."
        return "Click the front of a drawer, or an edge that a door slides along."

    def options(self) -> Sequence[Option]:
        options: list[Option] = [
            Choice("kind", "Type", {"auto": "Auto", "hinge": "Hinge", "slide": "Slide"}),
            Toggle("splits", "Find doors", "Make a loose door, with its handles, a part first."),
        ]
        if self._selected():
            options.append(Button("Flip", self._flip, "Open the other way."))
        return options

    def activate(self) -> None:
        self._study.ask_again()
        self.workspace.selection_changed.connect(self._selection_changed)

    def deactivate(self) -> None:
        self.workspace.selection_changed.disconnect(self._selection_changed)
        self._proposal = None
        super().deactivate()

    def hover(self, pointer: Pointer | None) -> None:
        handles = self._handles(self._selected())
        self._lit = handles.grip_at(pointer) if handles and pointer else None
        self._proposal = self._propose(pointer) if pointer and not self._lit else None

    def press(self, pointer: Pointer) -> None:
        self.cancel()
        self.hover(pointer)
        workspace = self.workspace
        drag = self._drag = _Drag(pointer, grip=self._lit, joints=workspace.joints)
        if drag.grip:
            drag.part = self._selected()
        elif hit := hit_under(workspace, pointer):
            drag.part = workspace.obj.mover(hit.placed.part)
            if drag.part:
                undo = np.linalg.inv(workspace.motion(drag.part.id))
                drag.grabbed = transform_points(
                    workspace.motion(drag.part.parent) @ undo, hit.point
                )
        drag.handles = self._handles(drag.part)

    def drag(self, pointer: Pointer) -> None:
        if (drag := self._drag) is None or not (drag.moved or has_moved(drag.start, pointer)):
            return
        if drag.part is None or drag.handles is None:
            return
        drag.moved, self._proposal = True, None
        workspace, joint = self.workspace, drag.handles.joint
        if drag.grip:
            try:
                drag.joint = drag.handles.dragged(drag.grip, pointer, drag.joint or joint)
                drag.refusal = ""
                self._preview(drag.part, drag.joint)
            except EditError as error:
                drag.refusal = str(error)
        elif drag.grabbed is not None:
            last = workspace.joints.get(drag.part.id, 0.0)
            value = drag.handles.value_under(pointer, drag.grabbed, last)
            value = min(max(value, joint.limits[0]), joint.limits[1])
            workspace.try_joints({**workspace.joints, drag.part.id: value})

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        drag, self._drag = self._drag, None
        if drag is None:
            return
        if drag.refusal:
            self.workspace.document.cancel_preview()
            self.workspace.refused.emit(drag.refusal)
        elif drag.part and drag.joint:
            what = "Limit" if drag.grip in ("low", "high") else "Axis"
            with self.workspace.edit(f"Change {drag.joint.type.title()} {what}") as draft:
                set_joint(draft, drag.part.id, drag.joint)
            warn_of_clash(self.workspace, drag.part.id)
        elif not drag.moved and not drag.grip:
            self._click(drag.start)

    def type_key(self, key: str) -> bool:
        part = self._selected()
        if part is None or self._drag or not self._entry.take(key):
            return False
        if joint := self._typed(part, strict=False):
            self._preview(part, joint)
        else:
            self.workspace.document.cancel_preview()
        return True

    def confirm(self) -> None:
        if self._entry and (part := self._selected()):
            with self.workspace.edit("Change Joint Limit") as draft:
                set_joint(draft, part.id, self._typed(part, strict=True))
            warn_of_clash(self.workspace, part.id)
        self._entry.clear()

    def cancel(self) -> bool:
        drag, typing = self._drag, bool(self._entry)
        self._drag = None
        self._entry.clear()
        if drag or typing:
            self.workspace.document.cancel_preview()
        if drag and drag.joints is not None and drag.joints != self.workspace.joints:
            self.workspace.try_joints(drag.joints)
        return drag is not None or typing

    def drawings(self, view: View) -> Sequence[Drawing]:
        drawings: list[Drawing] = []
        proposal, selected = self._proposal, self._selected()
        if proposal and self.workspace.obj.find(Part, proposal.part.id) is proposal.part:
            drawings += self._proposal_drawings(view, proposal)
        if selected and (handles := self._handles(self.workspace.obj.find(Part, selected.id))):
            lit = _opening_grip(handles.joint) if self._entry else self._lit
            drawings += handles.drawings(view, lit, self._entry.text)
        return drawings

    def _selected(self) -> Part | None:
        """As it was before the gesture."""
        obj = self.workspace.document.committed
        parts = [obj.find(Part, entity_id) for entity_id in self.workspace.selection[-1:]]
        return next((part for part in parts if part and part.joint), None)

    def _selection_changed(self) -> None:
        self.changed.emit()

    def _handles(self, part: Part | None) -> JointHandles | None:
        obj = self.workspace.obj
        if not (part and part.joint and any(p.triangles for p in obj.subtree(part.id))):
            return None
        return JointHandles(part.joint, Leaf.of(obj, part.id), self.workspace.motion(part.parent))

    def _propose(self, pointer: Pointer) -> Proposal | None:
        if not self._study.ready():
            return None
        kind = None if self.kind == "auto" else self.kind
        proposal = self._proposer.propose(pointer, kind, self.splits)
        if proposal and not proposal.piece and (joint := proposal.part.joint):
            # A stray click must not replace a joint that is there.
            return proposal if proposal.on_edge or joint.type != proposal.kind else None
        return proposal

    def _click(self, pointer: Pointer) -> None:
        workspace, proposal = self.workspace, self._propose(pointer)
        self._proposal = None
        if proposal is None:
            if not self._study.ready():
                workspace.refused.emit(NOT_READY)
            elif hit := hit_under(workspace, pointer):
                part = workspace.obj.mover(hit.placed.part)
                choose(workspace, part or workspace.obj.get(Part, hit.placed.part))
            elif workspace.selection:
                workspace.select()
            else:
                workspace.refused.emit("There is nothing there. Click a door, a lid or a drawer.")
            return
        name = workspace.pending_name("part") or ("Door" if proposal.kind == "hinge" else "Drawer")
        splits, replaces = self.splits, bool(proposal.part.joint) and not proposal.piece

        def change(draft: Draft, _progress: Progress) -> Part:
            part = proposal.part
            if proposal.piece:
                part = make_part(draft, {part.id: proposal.piece.faces}, name)
            if splits and part.joint is None:
                attach_fittings(draft, part.id)
            part = set_joint(draft, part.id, proposal.joint())
            workspace.offer_to_pending_role(draft, part)
            return part

        def done(part: Part) -> None:
            workspace.select(part.id)
            if replaces:
                workspace.informed.emit(f"The joint of “{part.name}” was replaced.")
            elif proposal.is_body:
                workspace.informed.emit(
                    f"All of “{part.name}” will move. If the door is welded to its frame, undo "
                    "this and free it with the Cut tool."
                )
                return
            warn_of_clash(workspace, part.id)

        title = "Replace Joint" if replaces else f"Add {proposal.kind.title()}"
        workspace.edit_in_background(title, change, done)

    def _typed(self, part: Part, strict: bool) -> Joint | None:
        handles = self._handles(part)
        if handles is None:
            return part.joint
        try:
            value = self._entry.value(UNITS[handles.joint.type])
        except QuantityError:
            if strict:
                raise
            return None
        # It is the limit to which it opens that is typed; a minus sign opens it the other way.
        joint = handles.joint
        other = joint.limits[_opening_grip(joint) == "low"]
        low, high = sorted((value, other if other * value < 0 else 0.0))
        return Joint(joint.type, joint.point, joint.axis, (low, high))

    def _preview(self, part: Part, joint: Joint) -> None:
        with self.workspace.document.preview() as draft:
            set_joint(draft, part.id, joint)

    def _flip(self) -> None:
        if part := self._selected():
            with self.workspace.edit("Flip Direction") as draft:
                flip_joint(draft, part.id)
            warn_of_clash(self.workspace, part.id)

    def _proposal_drawings(self, view: View, proposal: Proposal) -> list[Drawing]:
        to_world, leaf = self.workspace.motion(proposal.part.id), proposal.leaf
        drawings = [tinted(leaf.mesh, to_world, faded(HIGHLIGHT, 0.14))]
        if is_light(self.workspace.obj):
            handles = JointHandles(proposal.joint(), leaf, to_world)
            drawings += handles.range_drawings(view)
            if proposal.kind == "hinge":  # on a thick door it lies behind the edge
                places = handles.places()
                drawings.append(Lines(np.array([[places["tail"], places["head"]]]), GHOST, 2.0))
        if proposal.edge is not None:
            drawings.append(Lines(transform_points(to_world, proposal.edge)[None], HIGHLIGHT, 4.0))
        if proposal.pivot and proposal.kind == "hinge":
            pivot = transform_points(to_world, proposal.pivot)
            drawings += dot(view, pivot, WHITE, 4.5) + label(view, pivot, "Pivot")
        return drawings


def _opening_grip(joint: Joint) -> Grip:
    return "low" if joint.open_value < 0 else "high"

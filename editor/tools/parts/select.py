"""Selecting by a click."""

from collections.abc import Sequence

from editor.tools.drawing import WHITE, dot, tinted
from editor.tools.overlay import HIGHLIGHT, Drawing, Triangles, faded
from editor.tools.parts.picking import Thing, rides_on, things_under
from editor.tools.parts.study import MeshStudy
from editor.tools.tool import Pointer, Tool
from editor.workspace import Workspace
from synoptic.geometry.frames import transform_points
from synoptic.geometry.view import View
from synoptic.model import Part, Role, Slot, Surface
from synoptic.model.edits.parts import joined
from synoptic.model.integrity import role_kind
from synoptic.rigging.filling import needs_joint


def choose(workspace: Workspace, thing: Thing) -> None:
    """Select it, and let it fill the role that is waiting for one of its kind."""
    role = workspace.obj.find(Role, workspace.pending_role)
    if role and _can_fill(workspace, role, thing):
        with workspace.edit(f"Bind {role.name}") as draft:
            workspace.offer_to_pending_role(draft, thing)
    workspace.select(thing.id)


def _can_fill(workspace: Workspace, role: Role, thing: Thing) -> bool:
    """The cabinet is not taken for its drawer just because it was clicked on the way."""
    if isinstance(thing, Part) and not thing.joint and needs_joint(workspace.obj, role):
        return False
    return role.kind == role_kind(thing)


class SelectTool(Tool):
    id = "select"
    title = "Select"
    icon = "mdi6.cursor-default-outline"
    shortcut = "Q"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._study = MeshStudy(workspace, self.changed.emit, pieces=False)
        self._hovered: str | None = None

    @property
    def hint(self) -> str:
        if role := self.workspace.obj.find(Role, self.workspace.pending_role):
            if needs_joint(self.workspace.obj, role):
                return f"Click a part that has a joint to make it “{role.name}”, or add one with J."
            return f"Click what is to be “{role.name}”."
        return "Click a part, surface or slot. Shift adds. Click again for what lies beneath."

    def hover(self, pointer: Pointer | None) -> None:
        things = self._candidates(pointer) if pointer and self._study.ready() else []
        self._hovered = things[0].id if things else None

    def press(self, pointer: Pointer) -> None:
        workspace, things = self.workspace, self._candidates(pointer)
        if pointer.shift:
            if things:
                others = [i for i in workspace.selection if i != things[0].id]
                added = [] if things[0].id in workspace.selection else [things[0].id]
                workspace.select(*others, *added)
        elif things:
            current = [i for i, thing in enumerate(things) if workspace.selection == (thing.id,)]
            choose(workspace, things[(current[0] + 1) % len(things) if current else 0])
        else:
            workspace.select()

    def drawings(self, view: View) -> Sequence[Drawing]:
        thing = self.workspace.obj.by_id.get(self._hovered or "")
        if not isinstance(thing, Part | Surface | Slot) or thing.id in self.workspace.selection:
            return ()
        return _highlight(self.workspace, view, thing)

    def _candidates(self, pointer: Pointer) -> list[Thing]:
        things = things_under(self.workspace, pointer)
        role = self.workspace.obj.find(Role, self.workspace.pending_role)
        return [thing for thing in things if role and role_kind(thing) == role.kind] or things


def _highlight(workspace: Workspace, view: View, thing: Thing) -> list[Drawing]:
    to_world = workspace.motion(rides_on(thing))
    if isinstance(thing, Part):
        return [tinted(joined(thing.shapes), to_world, faded(HIGHLIGHT, 0.22))]
    if isinstance(thing, Slot):
        return dot(view, transform_points(to_world, thing.point), HIGHLIGHT, 14, filled=False)
    return [Triangles(transform_points(to_world, thing.triangles), faded(WHITE, 0.3), on_top=True)]

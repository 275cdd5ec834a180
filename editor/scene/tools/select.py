"""Selecting, and moving by a plain drag. While the scene runs, it asks objects what they offer."""

from collections.abc import Sequence
from contextlib import suppress

from editor.household.scores import explanation_at
from editor.scene.tools.base import SceneTool
from editor.scene.tools.drags import Drag, Handle, drag_of, handles_of
from editor.scene.tools.picking import Struck, thing_under, within
from editor.scene.workspace import SceneWorkspace
from editor.tools.drawing import GHOST, WHITE, dot, screen_rectangle
from editor.tools.overlay import HIGHLIGHT, Drawing, Label, Outline
from editor.tools.parts.select import SelectTool as ObjectSelectTool
from editor.tools.pointing import grabbed_point, has_moved
from editor.tools.tool import Pointer
from synoptic.errors import EditError
from synoptic.geometry.view import View
from synoptic.model import Floor, Placement, Route, Wall
from synoptic.rehearsal.frame import AgentPose


class SelectTool(SceneTool):
    id, title = ObjectSelectTool.id, ObjectSelectTool.title

    def __init__(self, workspace: SceneWorkspace) -> None:
        super().__init__(workspace)
        self._start: Pointer | None = None
        self._now: Pointer | None = None
        self._pressed_on: Handle | Struck | None = None
        self._clicked: Struck | None = None
        self._hovered: Struck | None = None
        self._drag: Drag | None = None
        self._boxing = False

    @property
    def hint(self) -> str:
        workspace = self.workspace
        if workspace.frame:
            return "Click an object for what it offers, or an agent to give it the commands."
        if self._drag:
            return "R turns it. Ctrl stops snapping. Shift leaves joined walls behind. Esc cancels."
        if any(workspace.selected(kind) for kind in (Wall, Floor, Route)):
            return "Drag it, or one of its dots. Shift-click adds to the selection."
        return "Drag a thing to move it, or drag a box round several. Double-click opens an object."

    def hover(self, pointer: Pointer | None) -> None:
        self._now = pointer
        self._hovered = thing_under(self.workspace, pointer) if pointer else None

    def press(self, pointer: Pointer) -> None:
        self._start = self._now = pointer
        self._clicked, self._hovered = thing_under(self.workspace, pointer), None
        self._pressed_on = self._handle_at(pointer) or self._clicked

    def drag(self, pointer: Pointer) -> None:
        start, self._now = self._start, pointer
        if start is None or self.workspace.frame:
            return
        if not (self._drag or self._boxing) and has_moved(start, pointer):
            self._begin(start)
        if self._drag:
            # A wall that would have no length stays as it last was.
            with suppress(EditError), self.workspace.document.preview() as draft:
                self._drag.apply(draft, pointer)

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        workspace, start, drag, boxing = self.workspace, self._start, self._drag, self._boxing
        self._start, self._drag, self._boxing = None, None, False
        if start is None:
            return
        if drag:
            shown = workspace.obj
            with workspace.edit(drag.title) as draft:
                draft.obj = shown
        elif boxing:
            found = within(workspace, pointer.view, start.pixel, pointer.pixel)
            workspace.select(*(workspace.selection if start.shift else ()), *found)
        elif workspace.frame:
            self._ask(pointer)
        elif not isinstance(self._pressed_on, Handle):
            self._click(start.shift)

    def confirm(self) -> None:
        """A second click on an object, or Enter with one selected."""
        workspace, running = self.workspace, self.workspace.frame and self._clicked
        key = running.entity if running else next(reversed(workspace.selection), None)
        if placement := workspace.obj.find(Placement, key):
            workspace.opening_requested.emit(placement.file)

    def type_key(self, key: str) -> bool:
        turned = bool(self._drag and key.lower() == "r" and self._drag.turn())
        if turned and self._now:
            self.drag(self._now)
        return turned

    def cancel(self) -> bool:
        under_way = self._start is not None
        self._start, self._drag, self._boxing = None, None, False
        if under_way:
            self.workspace.document.cancel_preview()
        return under_way

    def drawings(self, view: View) -> Sequence[Drawing]:
        start, now, hovered = self._start, self._now, self._hovered
        if self._boxing and start and now:
            return [Outline(screen_rectangle(start.pixel, now.pixel), GHOST, filled=True)]
        drawings = list(self._drag.drawings) if self._drag else []
        lit = self._handle_at(now) if now else None
        for handle in handles_of(self.workspace):
            drawings += dot(
                view, handle.point, WHITE if lit and lit.index == handle.index else HIGHLIGHT
            )
        survey = self.workspace.survey
        if survey and now and not (lit or self._drag) and (why := explanation_at(survey, now)):
            drawings += why
        elif hovered and now and not lit and (name := self._name_of(hovered)):
            drawings.append(Label(now.pixel, name))
        return drawings

    def _name_of(self, struck: Struck) -> str:
        if struck.kind in ("wall", "floor"):
            return ""
        if isinstance(struck.what, AgentPose):
            return struck.what.name
        if struck.what and (self.workspace.frame or struck.what.id != struck.entity):
            return struck.what.id if self.workspace.frame else struck.what.obj.name
        entity = self.workspace.obj.by_id.get(struck.entity)
        return entity.name if entity else ""

    def _handle_at(self, pointer: Pointer) -> Handle | None:
        handles = handles_of(self.workspace)
        index = grabbed_point(pointer, [handle.point for handle in handles])
        return None if index is None else handles[index]

    def _begin(self, start: Pointer) -> None:
        """A floor is under most of the picture, so it moves only once it is selected."""
        workspace, pressed = self.workspace, self._pressed_on
        if isinstance(pressed, Handle):
            self._drag = drag_of(workspace, start, pressed)
        elif pressed and pressed.entity in workspace.selection:
            self._drag = drag_of(workspace, start, pressed.point)
        elif pressed and pressed.kind != "floor" and not start.shift:
            workspace.select(pressed.entity)
            self._drag = drag_of(workspace, start, pressed.point)
        else:
            self._boxing = True

    def _click(self, adding: bool) -> None:
        workspace, key = self.workspace, self._clicked.entity if self._clicked else ""
        if adding and key in workspace.selection:
            workspace.select(*(other for other in workspace.selection if other != key))
        else:
            workspace.select(*(workspace.selection if adding else ()), key)

    def _ask(self, pointer: Pointer) -> None:
        struck = self._clicked
        if struck and isinstance(struck.what, AgentPose):
            self.workspace.look(agent=struck.what.name)
        elif struck and struck.kind == "object":
            self.workspace.clicked_while_running.emit(struck.what, pointer.pixel)
        else:
            self.workspace.select()

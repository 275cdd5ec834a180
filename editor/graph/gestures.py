"""Drags on the graph. Nothing is edited until the release, so cancelling is only a repaint."""

from collections.abc import Sequence

from PySide6.QtGui import QColor, QPainter, QPen

from editor import theme
from editor.graph import curves, editing
from editor.graph.boxes import Box
from editor.graph.diagram import Diagram
from editor.graph.items import draw_arrow, to_rect
from editor.graph.scene import GraphScene
from editor.workspace import Workspace
from synoptic.model import State
from synoptic.model.edits.machines import outermost


class Gesture:
    def __init__(
        self, workspace: Workspace, scene: GraphScene, diagram: Diagram, start: complex
    ) -> None:
        self.workspace, self.scene, self.diagram = workspace, scene, diagram
        self.start = self.point = start
        self.hint = ""

    def drag(self, point: complex) -> None:
        self.point = point

    def finish(self) -> None:
        """The button was let go after a drag."""

    def draw(self, painter: QPainter) -> None:
        """Over the scene, in its coordinates."""

    def _outline(self, painter: QPainter, box: Box) -> None:
        color = QColor(theme.colors().accent_text)
        painter.setPen(QPen(color, 0))
        color.setAlphaF(0.15)
        painter.setBrush(color)
        painter.drawRoundedRect(to_rect(box), 3, 3)


class RubberBand(Gesture):
    kept: Sequence[str] = ()

    def drag(self, point: complex) -> None:
        super().drag(point)
        self.scene.mark(selected=self._chosen())

    def finish(self) -> None:
        self.workspace.select(*self._chosen())

    def draw(self, painter: QPainter) -> None:
        self._outline(painter, Box.between(self.start, self.point))

    def _chosen(self) -> list[str]:
        return [*self.kept, *self.diagram.within(Box.between(self.start, self.point))]


class MoveStates(Gesture):
    """Dropping on another state nests them in it; dropping outside their own takes them out."""

    def __init__(
        self, workspace: Workspace, scene: GraphScene, diagram: Diagram, start: complex, held: str
    ) -> None:
        super().__init__(workspace, scene, diagram, start)
        obj = diagram.obj
        self._tops = outermost(obj, set(workspace.selection).intersection(diagram.boxes))
        tops = {state.id for state in self._tops}
        self._moving = {k for k in diagram.boxes if any(a.id in tops for a in obj.ancestry(k))}
        self._held = next(state for state in obj.ancestry(held) if state.id in tops)
        self._offset = 0j
        self._parent = self._held.parent

    def drag(self, point: complex) -> None:
        super().drag(point)
        diagram, obj = self.diagram, self.diagram.obj
        siblings = obj.children(self._held.parent or self._held.machine)
        still = [state.id for state in siblings if state.id not in self._moving]
        self._offset = editing.snapped(diagram, self._held.id, point - self.start, still)
        under = (obj.get(State, key) for key in diagram.states_at(point) if key not in self._moving)
        self._parent = next((state.id for state in under if state.kind != "final"), None)
        self.hint = ""
        if self._parent != self._held.parent:
            name = obj.get(State, self._parent or self._held.parent or "").name
            self.hint = f"Drop to put it {'inside' if self._parent else 'outside'} {name}"
        self.scene.show_dragged(diagram, self._moving, self._offset)

    def finish(self) -> None:
        ids = [state.id for state in self._tops]
        parents = dict.fromkeys(ids, self._parent) if self._parent != self._held.parent else None
        if self._offset or parents:
            editing.move(self.workspace, self.diagram, ids, self._offset, parents)

    def draw(self, painter: QPainter) -> None:
        if self._parent and self._parent != self._held.parent:
            self._outline(painter, self.diagram.boxes[self._parent].grown(5))


class Connect(Gesture):
    """Draws a new arrow from a state or, given a transition, moves one end of that."""

    def __init__(
        self,
        workspace: Workspace,
        scene: GraphScene,
        diagram: Diagram,
        start: complex,
        fixed_id: str,
        loose_end: tuple[str, str] | None = None,  # a transition's id, and "source" or "target"
    ) -> None:
        super().__init__(workspace, scene, diagram, start)
        self._fixed_id, self._loose_end = fixed_id, loose_end
        self._has_left = loose_end is not None
        self._over: str | None = None

    def drag(self, point: complex) -> None:
        super().drag(point)
        self._has_left |= not self.diagram.boxes[self._fixed_id].grown(14).holds(point)
        self._over = next(self.diagram.states_at(point, 4), None)
        if self._over and (header := self.diagram.headers.get(self._over)):
            inside = self.diagram.boxes[self._over].grown(-6).holds(point)
            around = {state.id for state in self.diagram.obj.ancestry(self._fixed_id)}
            if inside and self._over in around and not header.holds(point):
                self._over = None  # its own container's floor is empty space
        self._has_left |= self._over not in (None, self._fixed_id)
        new = self._over is None and self._loose_end is None and self._has_left
        self.hint = "Drop here for a new state" if new else ""

    def finish(self) -> None:
        if self._loose_end:
            if self._over:
                editing.reconnect(self.workspace, *self._loose_end, self._over)
        elif self._has_left:
            editing.connect(self.workspace, self.diagram, self._fixed_id, self._over or self.point)

    def draw(self, painter: QPainter) -> None:
        fixed = self.diagram.boxes[self._fixed_id]
        other = self.diagram.boxes[self._over] if self._over else Box.between(self.point).grown(1)
        if self._over and self._has_left:
            self._outline(painter, other.grown(4))
        if self._over == self._fixed_id:
            curve = next(curves.loops(fixed, 0j))
        elif self._loose_end and self._loose_end[1] == "source":
            curve = curves.direct(other, fixed)
        else:
            curve = curves.direct(fixed, other)
        if self._has_left:
            draw_arrow(painter, curve, QColor(theme.colors().accent_text), 2)

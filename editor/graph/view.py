"""The graph of one machine: what the pointer does on it."""

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
)
from PySide6.QtWidgets import QApplication, QToolTip

from editor import theme
from editor.graph import editing
from editor.graph.boxes import Box
from editor.graph.diagram import Hit
from editor.graph.gestures import Connect, Gesture, MoveStates, RubberBand
from editor.graph.items import to_point
from editor.graph.machine_view import MachineView
from editor.graph.name_editor import NameEditor
from editor.graph.tips import graph_tip
from editor.widgets.text import as_tooltip
from editor.workspace import Workspace
from synoptic.model import OnAction, State, Transition

_SLACK_PX = 7
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_PANNING = Qt.KeyboardModifier.AltModifier
_FIRST_HINT = "Drag from a state’s edge to connect it. Double-click to add a state."


class GraphView(MachineView):
    opened = Signal(str)  # the id of an action or a machine to go into
    menu_wanted = Signal(QPoint)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.setObjectName("graph-view")
        self.setAccessibleName("State graph")
        self.menu_point: complex | None = None  # where the context menu that is showing was opened
        self._gesture: Gesture | None = None
        self._dragging = False
        self._pan_from: QPoint | None = None
        self._port: complex | None = None

    @property
    def busy(self) -> bool:
        """With a drag, or with a name being typed."""
        return self._gesture is not None or isinstance(QApplication.focusWidget(), NameEditor)

    def inner_machine(self, entity_id: str) -> str | None:
        """The action that an arrow names, or the path that a state runs."""
        match self.diagram.obj.by_id.get(entity_id):
            case Transition(trigger=OnAction(action=action_id)):
                return action_id
            case State(runs=runs):
                return runs
        return None

    def reveal(self, entity_id: str) -> None:
        if self._gesture is None:
            super().reveal(entity_id)

    def rename(self, entity_id: str) -> None:
        self.reveal(entity_id)
        name = self.diagram.obj.by_id[entity_id].name
        editor = NameEditor(self, name, self.to_pixel(self.diagram.centre_of(entity_id)))
        editor.named.connect(lambda text: editing.rename(self.workspace, entity_id, text))

    def hit(self, pixel: QPoint) -> Hit | None:
        return self.diagram.hit(self.to_graph(pixel), _SLACK_PX / max(self.zoom, 0.5))

    def _rebuild(self, fit: bool) -> None:
        self._gesture, self._port, self._dragging = None, None, False
        super()._rebuild(fit)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel, button = event.position().toPoint(), event.button()
        if self._gesture:
            self._end_gesture()
        elif button == Qt.MouseButton.LeftButton and not event.modifiers() & _PANNING:
            self._gesture = self._press(pixel, bool(event.modifiers() & _ADDING))
        elif button != Qt.MouseButton.RightButton:
            self._pan_from = pixel
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def _press(self, pixel: QPoint, adding: bool) -> Gesture | None:
        hit, point, before = self.hit(pixel), self.to_graph(pixel), self.chosen()
        shared = (self.workspace, self.graph_scene, self.diagram, point)
        for key, end, at in self._arrow_ends():
            if abs(at - point) * self.zoom <= _SLACK_PX:
                link = self.diagram.links[key]
                return Connect(*shared, link.target if end == "source" else link.source, (key, end))
        self._gesture = Gesture(*shared)  # keeps the view still while the selection changes
        if hit and adding:
            toggled = [key for key in before if key != hit.id] if hit.id in before else None
            self.workspace.select(*([*before, hit.id] if toggled is None else toggled))
        elif not adding and not (hit and hit.zone == "state" and hit.id in before):
            self.workspace.select(hit.id if hit else self.owner_id)
        if hit is None or hit.zone == "inside":
            band = RubberBand(*shared)
            band.kept = before if adding else ()
            return band
        if hit.zone == "port":
            return Connect(*shared, hit.id)
        if hit.zone == "state" and hit.id in self.chosen():
            return MoveStates(*shared, hit.id)
        return None

    @property
    def owner_id(self) -> str:
        """What a click on empty space selects: the action, or else the machine."""
        actions = (a.id for a in self.diagram.obj.actions if a.path == self._machine_id)
        return next(actions, self._machine_id)

    def _arrow_ends(self) -> list[tuple[str, str, complex]]:
        chosen = self.chosen()
        if len(chosen) != 1 or (route := self.diagram.routes.get(chosen[0])) is None:
            return []
        return [(chosen[0], "source", route.curve.start), (chosen[0], "target", route.curve.end)]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = event.position().toPoint()
        if self._pan_from is not None:
            self.pan(pixel - self._pan_from)
            self._pan_from, self.wandered = pixel, True
        elif gesture := self._gesture:
            travelled = (pixel - self.to_pixel(gesture.start)).manhattanLength()
            self._dragging |= travelled >= QApplication.startDragDistance() // 2
            if self._dragging:
                self.bring_into_view(Box.between(self.to_graph(pixel)))
                gesture.drag(self.to_graph(pixel))
                self.viewport().update()
        else:
            self._hover(pixel)

    def _hover(self, pixel: QPoint | None) -> None:
        hit = None if pixel is None else self.hit(pixel)
        self.graph_scene.mark(hovered=[hit.id] if hit and hit.zone != "inside" else [])
        port = None
        if pixel is not None and hit and hit.zone in ("port", "state"):
            box = self.diagram.boxes[hit.id]
            toward = self.to_graph(pixel) if hit.zone == "port" else box.centre + box.size.real
            port = box.sides_from(toward)[0]
        for point in {port, self._port} if port != self._port else ():
            if point is not None:
                self.viewport().update(QRect(-9, -9, 18, 18).translated(self.to_pixel(point)))
        self._port = port
        on_port = hit is not None and hit.zone == "port"
        self.viewport().setCursor(
            Qt.CursorShape.CrossCursor if on_port else Qt.CursorShape.ArrowCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, dragged = self._gesture, self._dragging
        self._pan_from = None
        self._end_gesture(gesture if dragged else None)
        if isinstance(gesture, MoveStates) and not dragged and not event.modifiers() & _ADDING:
            self.workspace.select(next(self.diagram.states_at(gesture.start)))
        self._hover(event.position().toPoint())

    def _end_gesture(self, finishing: Gesture | None = None) -> None:
        dragged, self._gesture, self._dragging = self._dragging, None, False
        diagram = self.diagram
        if finishing:
            finishing.finish()
        if dragged and self.diagram is diagram:
            self.graph_scene.show_diagram(diagram)
        self.graph_scene.mark(selected=self.workspace.selection)
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers():
            self.mousePressEvent(event)
            return
        hit = self.hit(event.position().toPoint())
        if hit is None or hit.zone == "inside":
            self.add_state(self.to_graph(event.position()))
        elif inner := self.inner_machine(hit.id):
            self.opened.emit(inner)
        elif hit.zone != "arrow":
            self.rename(hit.id)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        if by_key and (chosen := self.chosen()):
            self.menu_wanted.emit(self.to_pixel(self.diagram.centre_of(chosen[-1])))
        else:
            self.menu_wanted.emit(event.pos())

    def add_state(self, centre: complex) -> None:
        if state_id := editing.add_state(self.workspace, self.diagram, centre):
            self.rename(state_id)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self._gesture:
            if event.type() == QEvent.Type.KeyPress:
                self._end_gesture()
            event.accept()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._dragging:
            self._end_gesture()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            hit = self.hit(event.pos())
            tip = graph_tip(self.diagram.obj, hit.id) if hit and hit.zone != "inside" else ""
            QToolTip.showText(event.globalPos(), as_tooltip(tip), self)
            return True
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        return super().viewportEvent(event)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        colors = theme.colors()
        gesture = self._gesture if self._dragging else None
        if gesture:
            gesture.draw(painter)
        else:
            painter.setPen(QPen(QColor(colors.accent_text), 1.5 / self.zoom))
            painter.setBrush(QColor(colors.field))
            for point in (self._port, *(at for _, _, at in self._arrow_ends())):
                if point is not None:
                    painter.drawEllipse(to_point(point), 4 / self.zoom, 4 / self.zoom)
        hint = gesture.hint if gesture else "" if self.diagram.routes else _FIRST_HINT
        if hint:
            painter.resetTransform()
            painter.setFont(self.font())
            painter.setPen(QColor(colors.muted))
            below = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
            painter.drawText(self.viewport().rect().adjusted(8, 0, -8, -6), below, hint)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()  # the hint stays where it is

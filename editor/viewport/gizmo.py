"""The axes in the corner: click one to look along it, or drag to orbit."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

from editor.tools.overlay import AXIS_COLORS, faded
from editor.viewport.camera import Camera
from editor.viewport.gestures import ORBIT_RAD_PER_PX
from editor.viewport.look import qcolor
from editor.viewport.sketch import draw_plate

_AXES = {
    "right": (0, 1),
    "left": (0, -1),
    "back": (1, 1),
    "front": (1, -1),
    "top": (2, 1),
    "bottom": (2, -1),
}
_SIDE_AT = {axis: side for side, axis in _AXES.items()}
_CENTRE = QPointF(48, 46)
_ARM, _BALL = 32.0, 9.0
_CAPTION = QRectF(0, 92, 96, 20)


class AxisGizmo(QWidget):
    moved = Signal(object)  # the camera that is wanted

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFixedSize(96, 112)
        self.setMouseTracking(True)
        self.setAccessibleName("View axes")
        self.setToolTip(
            "Click an axis to look along it, or drag to orbit.\n"
            "Click the caption to switch between perspective and orthographic."
        )
        self._camera = Camera()
        self._pointer: QPointF | None = None
        self._grabbed: QPointF | None = None
        self._dragged = False

    def show_camera(self, camera: Camera) -> None:
        self._camera = camera
        self.update()

    def ball(self, side: str) -> QPointF:
        axis, sign = _AXES[side]
        right, up, _ = (self._camera.axes[:, axis] * sign * _ARM).tolist()
        return _CENTRE + QPointF(right, -up)

    def _far_to_near(self) -> list[str]:
        return sorted(_AXES, key=lambda s: self._camera.axes[2, _AXES[s][0]] * _AXES[s][1])

    def _side_under(self, pixel: QPointF) -> str | None:
        for side in reversed(self._far_to_near()):
            offset = self.ball(side) - pixel
            if QPointF.dotProduct(offset, offset) <= (_BALL + 2) ** 2:
                return side
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._grabbed is not None:
            offset = event.position() - self._grabbed
            if self._dragged or offset.manhattanLength() >= QApplication.startDragDistance():
                self._grabbed, self._dragged = event.position(), True
                turn = offset * 2 * ORBIT_RAD_PER_PX
                self.moved.emit(self._camera.orbited(-turn.x(), turn.y()))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grabbed = None
        if self._dragged:
            return
        if side := self._side_under(event.position()):
            axis, sign = _AXES[side]
            opposite = _SIDE_AT[axis, -sign]  # hidden behind it, so a second click goes there
            self.moved.emit(self._camera.from_side(opposite if side == self._camera.side else side))
        elif _CAPTION.contains(event.position()):
            self.moved.emit(self._camera.with_other_projection())

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink = self.palette().color(QPalette.ColorRole.WindowText)
        hovered = None if self._pointer is None else self._side_under(self._pointer)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = self.font()
            font.setPixelSize(11)
            painter.setFont(font)
            projection = "Orthographic" if self._camera.orthographic else "Perspective"
            caption = (self._camera.side or projection).title()
            width = painter.fontMetrics().horizontalAdvance(caption) + 14
            plate = QRectF(_CENTRE.x() - width / 2, _CAPTION.top(), width, _CAPTION.height())
            draw_plate(painter, plate, self.palette())
            painter.drawText(_CAPTION, Qt.AlignmentFlag.AlignCenter, caption)
            if self._pointer is not None:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(ink.red(), ink.green(), ink.blue(), 28))
                if _CAPTION.contains(self._pointer):
                    painter.drawRoundedRect(plate, 5, 5)
                else:
                    painter.drawEllipse(_CENTRE, 44, 44)
            font.setBold(True)
            painter.setFont(font)
            for side in self._far_to_near():
                self._draw_ball(painter, side, ink if side == hovered else None)

    def _draw_ball(self, painter: QPainter, side: str, ring: QColor | None) -> None:
        axis, sign = _AXES[side]
        color, centre = qcolor(AXIS_COLORS[axis]), self.ball(side)
        solid = sign > 0 or side == self._camera.side or ring is not None
        if sign > 0:
            painter.setPen(QPen(color, 2))
            painter.drawLine(_CENTRE, centre)
        painter.setPen(QPen(color if ring is None else ring, 1.3))
        painter.setBrush(color if solid else qcolor(faded(AXIS_COLORS[axis], 0.25)))
        radius = _BALL if solid else _BALL - 2
        painter.drawEllipse(centre, radius, radius)
        if solid:
            painter.setPen(QColor(15, 15, 20))
            area = QRectF(centre.x() - 12, centre.y() - 12, 24, 24)
            name = "XYZ"[axis] if sign > 0 else f"-{'XYZ'[axis]}"
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, name)

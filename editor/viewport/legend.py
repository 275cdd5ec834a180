"""Says what the colours and patterns in the picture mean."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from editor.tools.overlay import SURFACE_COLORS, faded
from editor.viewport.look import qcolor
from editor.viewport.markers import SLOT_COLOR
from editor.viewport.sketch import draw_plate

_CAPTIONS = {
    "interaction": "Touch",
    "positive": "Stand",
    "negative": "Keep out",
    "slot": "Slot",
}
_PAD, _SWATCH = 7, 14


class Legend(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.kinds: list[str] = []
        self.hide()

    def show_kinds(self, kinds: Collection[str]) -> None:
        shown = [kind for kind in _CAPTIONS if kind in kinds]
        if shown != self.kinds:
            self.kinds = shown
            height = max(self.fontMetrics().height(), _SWATCH) + _PAD + 3
            self.resize(sum(map(self._width_of, shown)) + 2, height)
            self.setVisible(bool(shown))
            self.update()

    def _width_of(self, kind: str) -> int:
        return _SWATCH + 3 * _PAD + self.fontMetrics().horizontalAdvance(_CAPTIONS[kind])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_plate(painter, QRectF(self.rect()), self.palette())
            x = _PAD
            for kind in self.kinds:
                caption = QRectF(x + _SWATCH + _PAD - 1, 0, self.width(), self.height())
                painter.drawText(caption, Qt.AlignmentFlag.AlignVCenter, _CAPTIONS[kind])
                painter.save()
                painter.translate(x, (self.height() - _SWATCH) // 2)
                _draw_swatch(painter, kind)
                painter.restore()
                x += self._width_of(kind)


def _draw_swatch(painter: QPainter, kind: str) -> None:
    color = SURFACE_COLORS.get(kind, SLOT_COLOR)
    square = QRectF(0.5, 0.5, _SWATCH - 1, _SWATCH - 1)
    painter.setPen(QPen(qcolor(color), 1.8 if kind == "slot" else 1.0))
    painter.setBrush(qcolor(faded(color, 1.0 if kind == "interaction" else 0.22)))
    if kind == "slot":
        painter.drawEllipse(square)
        return
    painter.drawRect(square)
    painter.setClipRect(square)
    painter.setBrush(qcolor(color))
    if kind == "positive":
        for x, y in ((4, 4), (10, 4), (4, 10), (10, 10)):
            painter.drawEllipse(QPointF(x, y), 1.3, 1.3)
    elif kind == "negative":
        painter.setPen(QPen(qcolor(color), 2))
        for reach in (7, 14, 21):
            painter.drawLine(0, reach, reach, 0)

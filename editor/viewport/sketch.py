"""A tool's flat drawings, on a clear sheet, so that dragging a lasso does not redraw the scene."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from editor.tools.overlay import Label, Outline, faded
from editor.viewport.look import qcolor

_HALO = QColor(0, 0, 0, 110)  # keeps a pale line visible on a pale mesh


class Sketch(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._outlines: list[tuple[Outline, QPolygonF]] = []
        self._labels: list[Label] = []
        self._covered = QRect()

    def show_drawings(self, drawings: Sequence[Outline | Label]) -> None:
        self._labels = [drawing for drawing in drawings if isinstance(drawing, Label)]
        self._outlines = [
            (drawing, QPolygonF([QPointF(x, y) for x, y in drawing.pixels.tolist()]))
            for drawing in drawings
            if isinstance(drawing, Outline) and len(drawing.pixels)
        ]
        areas = [polygon.boundingRect() for _, polygon in self._outlines]
        before, self._covered = self._covered, QRect()
        for area in (*areas, *map(self._plate, self._labels)):
            self._covered |= (area.adjusted(-4, -4, 4, 4) & QRectF(self.rect())).toAlignedRect()
        self.update(before | self._covered)

    def _plate(self, label: Label) -> QRectF:
        """Beside its pixel, clear of the pointer, and within the picture."""
        size = self.fontMetrics().size(0, label.text)
        width, height = size.width() + 14, size.height() + 6
        x = max(2.0, min(label.pixel[0] + 12, self.width() - width - 2))
        y = max(2.0, min(label.pixel[1] - height - 6, self.height() - height - 2))
        return QRectF(x, y, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for outline, polygon in self._outlines:
                if outline.filled:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(qcolor(faded(outline.color, 0.2 * outline.color[3])))
                    painter.drawPolygon(polygon)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for pen in (QPen(_HALO, 3.2), QPen(qcolor(outline.color), 1.6)):
                    painter.setPen(pen)
                    (painter.drawPolygon if outline.closed else painter.drawPolyline)(polygon)
            for label in self._labels:
                draw_plate(painter, self._plate(label), self.palette())
                painter.drawText(self._plate(label), Qt.AlignmentFlag.AlignCenter, label.text)


def draw_plate(painter: QPainter, area: QRectF, palette: QPalette) -> None:
    """A backing for text over the scene. Leaves the pen ready for that text."""
    backing = palette.color(QPalette.ColorRole.Window)
    backing.setAlpha(215)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(backing)
    painter.drawRoundedRect(area, 5, 5)
    painter.setPen(palette.color(QPalette.ColorRole.WindowText))

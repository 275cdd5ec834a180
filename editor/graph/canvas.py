"""A QGraphicsView that pans and zooms, and knows nothing of states."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPainter, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from editor.graph.boxes import Box
from editor.graph.items import to_point

_ZOOMS = (0.05, 3.0)
_MARGIN_PX = 12
_WORLD = QRectF(-1e6, -1e6, 2e6, 2e6)


class Canvas(QGraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.wandered = False  # the designer has panned or zoomed since the last fit
        self.setSceneRect(_WORLD)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.viewport().setMouseTracking(True)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def room(self) -> complex:
        """The size of what fits at full size."""
        size = complex(self.viewport().width(), self.viewport().height())
        return size - (2 + 2j) * _MARGIN_PX

    @property
    def seen(self) -> Box:
        size = self.viewport().size()
        corner = QPointF(size.width(), size.height())
        return Box.between(self.to_graph(QPointF()), self.to_graph(corner))

    def to_graph(self, pixel: QPointF | QPoint) -> complex:
        point = self.viewportTransform().inverted()[0].map(QPointF(pixel))
        return complex(point.x(), point.y())

    def to_pixel(self, point: complex) -> QPoint:
        return self.mapFromScene(to_point(point))

    def pan(self, pixels: QPoint) -> None:
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - pixels.x())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() - pixels.y())

    def zoom_by(self, factor: float, about: QPoint | None = None) -> None:
        about = self.viewport().rect().center() if about is None else about
        fixed = self.to_graph(about)
        self._set_zoom(self.zoom * factor)
        self.pan(about - self.to_pixel(fixed))
        self.wandered = True

    def fit(self, box: Box, least_zoom: float = 0.0, start: complex | None = None) -> None:
        """If the box is too large at the least zoom, the part of it around `start` is shown."""
        room, size = self.room, box.size + (1 + 1j)
        self._set_zoom(max(min(room.real / size.real, room.imag / size.imag, 1.0), least_zoom))
        start, half = box.centre if start is None else start, room / self.zoom / 2

        def along(wanted: float, low: float, high: float, reach: float) -> float:
            if high - low <= 2 * reach:
                return (low + high) / 2
            return min(max(wanted, low + reach), high - reach)

        x = along(start.real, box.left, box.right, half.real)
        self.centerOn(x, along(start.imag, box.top, box.bottom, half.imag))
        self.wandered = False

    def bring_into_view(self, box: Box) -> None:
        """Pans no more than it must."""
        seen = self.seen
        if seen.encloses(box):
            return
        box = box.grown(_MARGIN_PX / self.zoom)
        x = max(min(seen.right - box.right, 0), seen.left - box.left)
        y = max(min(seen.bottom - box.bottom, 0), seen.top - box.top)
        self.pan(QPoint(round(x * self.zoom), round(y * self.zoom)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        swiped = event.phase() != Qt.ScrollPhase.NoScrollPhase  # two fingers on a trackpad
        if swiped and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(event.pixelDelta())
            self.wandered = True
        else:
            self.zoom_by(1.15 ** (event.angleDelta().y() / 120), event.position().toPoint())

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position().toPoint())
            return True
        return super().viewportEvent(event)

    def _set_zoom(self, zoom: float) -> None:
        zoom = min(max(zoom, _ZOOMS[0]), _ZOOMS[1])
        self.setTransform(QTransform.fromScale(zoom, zoom))

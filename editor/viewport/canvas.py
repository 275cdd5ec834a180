"""The OpenGL widget. It draws a Picture, roughly while things move if drawing it well is slow."""

import time
from collections.abc import Callable, Sequence

from pyqtgraph.opengl import GLViewWidget
from pyqtgraph.opengl.GLGraphicsItem import GLGraphicsItem
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent

from editor.tools.overlay import Lines, Triangles
from editor.viewport.background import Background
from editor.viewport.render.picture import Picture
from editor.viewport.render.renderer import Renderer
from editor.viewport.setup import surface_format
from synoptic.geometry.frames import Array

_SMOOTH_FRAME_S = 0.028
_REST_MS = 180
_HEAVY_TRIANGLES = 150_000


class _PictureItem(GLGraphicsItem):
    def __init__(self) -> None:
        super().__init__()
        self.renderer: Renderer | None = None
        self.picture: Picture | None = None
        self.drawings: Sequence[Lines | Triangles] = ()
        self.rough = False

    def paint(self) -> None:
        if self.renderer and self.picture:
            canvas = self.view()
            self.renderer.draw(
                self.picture, self.drawings, canvas.defaultFramebufferObject(), self.rough
            )


class Canvas(GLViewWidget):
    faulted = Signal(str)  # empty once drawing works again

    def __init__(self, picture: Callable[[], Picture], background: Background) -> None:
        super().__init__()
        self.setFormat(surface_format())
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName("3D view")
        self._picture = picture
        self._background = background
        self._item = _PictureItem()
        self.addItem(self._item)
        self._fault = ""
        self._fine_frame_s: float | None = None
        self._refine = False
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._rested)

    @property
    def renderer(self) -> Renderer | None:
        return self._item.renderer

    def show_drawings(self, drawings: Sequence[Lines | Triangles]) -> None:
        self._item.drawings = drawings
        self.update()

    def refine(self) -> None:
        """Have the next frame drawn at its best, however long that takes."""
        self._refine = True
        self.update()

    def point_at(self, pixel: QPointF) -> Array | None:
        """The point of a mesh that was last drawn there."""
        if not (self.renderer and self.isValid()):
            return None
        self.makeCurrent()
        point = self.renderer.point_at((pixel.x(), pixel.y()))
        self.doneCurrent()
        return point

    def initializeGL(self) -> None:
        """Called again with a new context whenever the widget moves to another window."""
        self._item.renderer = Renderer(self.context(), self._background)

    def drawItemTree(self, item: object = None, useItemNames: bool = False) -> None:
        """In place of pyqtgraph's, which prints an item's exception and carries on."""
        try:
            self._draw()
        except Exception as error:
            # Raised once: a dialog about it makes the window repaint, which would raise it again.
            fault, earlier = f"{type(error).__name__}: {error}", self._fault
            self._set_fault(fault)
            if fault != earlier:
                raise
        else:
            self._set_fault("")

    def _set_fault(self, fault: str) -> None:
        if fault != self._fault:
            self._fault = fault
            self.faulted.emit(fault)

    def _draw(self) -> None:
        item, picture = self._item, self._picture()
        changed = picture != item.picture
        if self._refine:
            item.rough = False
        elif changed:
            item.rough = self._too_slow(picture)
        timed = (changed or self._refine) and not item.rough
        item.picture, started = picture, time.perf_counter()
        item.paint()
        if timed and self.renderer and not self.renderer.prepared_anything:
            self._fine_frame_s = time.perf_counter() - started
        if changed and not self._refine:
            self._rest.start()
        self._refine = False

    def _too_slow(self, picture: Picture) -> bool:
        before = self._item.picture
        if before is None or self._fine_frame_s is None:
            return picture.scene.triangles > _HEAVY_TRIANGLES
        moving = self._rest.isActive() or picture.camera is not before.camera
        return moving and self._fine_frame_s > _SMOOTH_FRAME_S

    def _rested(self) -> None:
        if self._item.rough:
            self.refine()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # pyqtgraph would turn its own camera, which nothing looks through

    def keyReleaseEvent(self, event: QEvent) -> None:
        event.ignore()

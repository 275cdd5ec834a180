"""The 3D view of a workspace."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget
from shiboken6 import isValid

from editor.tools.overlay import Drawing, Label, Lines, Outline, Triangles
from editor.tools.tool import AnyTool
from editor.viewport import preferences
from editor.viewport.arrivals import Arrivals
from editor.viewport.camera import Camera
from editor.viewport.canvas import Canvas
from editor.viewport.captions import Captions
from editor.viewport.contents import Contents, Outlook
from editor.viewport.gestures import Gestures
from editor.viewport.gizmo import AxisGizmo
from editor.viewport.legend import Legend
from editor.viewport.look import Look
from editor.viewport.object_contents import object_contents
from editor.viewport.render.picture import Picture
from editor.viewport.setup import opengl_problem
from editor.viewport.sketch import Sketch
from editor.viewport.skins import Skins
from editor.workspace import AnyWorkspace
from synoptic.agent.body import Body
from synoptic.agent.skin import Skin
from synoptic.geometry.frames import Array, Vec2
from synoptic.geometry.view import View

ContentsOf = Callable[[Any, Outlook], Contents]  # of a workspace

_MARGIN_PX = 8


class Viewport(QWidget):
    escaped = Signal()  # Esc, with no gesture to cancel

    def __init__(
        self,
        workspace: AnyWorkspace,
        contents_of: ContentsOf = object_contents,
        home: Camera | None = None,
    ) -> None:
        super().__init__()
        self.workspace = workspace
        self._contents_of = contents_of
        self.tool: AnyTool | None = None
        self.annotate: Callable[[Contents], None] | None = None  # adds to them; then `refresh`
        self.camera = self._home = home or Camera()
        self.preferences = preferences.load()
        self._arrivals = Arrivals(workspace, self)
        self._skins = Skins(self._arrivals)
        self.contents = Contents()
        self._drawings: list[Lines | Triangles] = []
        self._framed: Array | None = None  # kept in view through resizes, until the camera moves
        self._view: tuple[object, View] | None = None

        self.canvas = Canvas(self._picture, self._arrivals)
        self.captions = Captions(self)
        self._sketch = Sketch(self)
        self.legend = Legend(self)
        self.gizmo = AxisGizmo(self)
        self.message = QLabel(self, wordWrap=True, margin=32)
        self.message.setAutoFillBackground(True)
        self.message.setTextFormat(Qt.TextFormat.PlainText)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._show_message(opengl_problem() or "")
        if not opengl_problem():  # a canvas that cannot start blacks out its whole window
            self.canvas.setParent(self)
            self.canvas.lower()
            self.setFocusProxy(self.canvas)
        self._gestures = Gestures(self)
        self.setMinimumSize(160, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

        self.gizmo.moved.connect(self.set_camera)
        self.canvas.faulted.connect(self._show_fault, Qt.ConnectionType.QueuedConnection)
        self._arrivals.arrived.connect(self._redraw, Qt.ConnectionType.QueuedConnection)
        preferences.changed.connect(self._preferences_changed)
        workspace.changed.connect(self.refresh)
        workspace.selection_changed.connect(self.refresh)
        workspace.view_changed.connect(self.refresh)
        workspace.frame_changed.connect(self.refresh)
        self.refresh()
        self.frame_all()

    def set_tool(self, tool: AnyTool | None) -> None:
        """Deactivates the tool that was in use, and activates this one."""
        if tool is self.tool:
            return
        self._gestures.forget_press()
        if old := self.tool:
            self.tool = None
            old.changed.disconnect(self.refresh_drawings)
            old.deactivate()
        self.tool = tool
        if tool:
            tool.changed.connect(self.refresh_drawings)
            tool.activate()
        self.refresh_drawings()

    def set_skin_source(self, source: Callable[[Body], Skin]) -> None:
        """The source is called on another thread, once for each body."""
        self._skins = Skins(self._arrivals, source)
        self.refresh()

    def view(self) -> View:
        """In the canvas's own pixels, which on a HiDPI screen are not the device's."""
        key = self.camera, self._size_px(), self.contents.bounds.tobytes()
        if self._view is None or self._view[0] != key:
            self._view = key, self.camera.view(self._size_px(), self.contents.bounds)
        return self._view[1]

    def set_camera(self, camera: Camera) -> None:
        self.camera, self._framed = camera, None
        self.gizmo.show_camera(camera)
        self.canvas.update()
        if self.contents.follows_camera:
            self.refresh()
        else:
            self.refresh_drawings()

    def look_from(self, eye: ArrayLike, target: ArrayLike) -> None:
        self.set_camera(self.camera.looking_from(eye, target))

    def frame_points(self, points: ArrayLike) -> None:
        width, height = self._size_px()
        framed = np.asarray(points, float).reshape(-1, 3)
        self.set_camera(self.camera.framing(framed, width / height))
        self._framed = framed

    def frame_all(self) -> None:
        self.frame_points(self.contents.corners)

    def shows(self, points: Array) -> bool:
        """They are all in the picture, though perhaps behind something."""
        view = self.view()
        pixels = view.project(points)
        in_front = ((points - view.eye) @ view.forward > 0).all()
        return bool(in_front and (pixels >= 0).all() and (pixels <= self._size_px()).all())

    def bring_all_into_view(self) -> None:
        """Unlike `frame_all`, this leaves the camera be if it shows everything already."""
        if not self.shows(self.contents.corners):
            self.frame_all()

    def frame_selection(self) -> None:
        """Everything, when nothing that can be seen is selected."""
        corners = self.contents.emphasised_corners
        self.frame_points(corners if len(corners) else self.contents.corners)

    def reset_view(self) -> None:
        self.set_camera(self._home)
        self.frame_all()

    def zoom_at(self, pixel: QPointF, factor: float) -> None:
        """Toward what is under the pixel, so that zooming in never goes through it."""
        view, seen = self.view(), self.canvas.point_at(pixel)
        depth = self.camera.target if seen is None else seen
        about = view.ray((pixel.x(), pixel.y())).meets_plane(depth, view.forward)
        self.set_camera(self.camera.zoomed(factor, about))

    def grab_image(self) -> QImage:
        """What the designer sees once everything has loaded and come to rest, in device pixels."""
        self._lay_out()
        if opengl_problem():
            return self.grab().toImage()
        while True:
            self._arrivals.wait()
            self.refresh()
            self.canvas.refine()
            image: QImage = self.canvas.grabFramebuffer()
            if not (self._arrivals.wait() or self.canvas.lacks_textures):
                break
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self.devicePixelRatioF())
        with QPainter(image) as painter:
            for sheet in (self.captions, self._sketch, self.legend, self.gizmo):
                if sheet.isVisibleTo(self):
                    flags = QWidget.RenderFlag.DrawChildren
                    sheet.render(painter, sheet.pos(), renderFlags=flags)
        return image

    def refresh_drawings(self) -> None:
        if not isValid(self):
            return
        drawings: Sequence[Drawing] = self.tool.drawings(self.view()) if self.tool else ()
        self.captions.show_captions(self.contents.captions, self.view())
        self._sketch.show_drawings([d for d in drawings if isinstance(d, Outline | Label)])
        solid = [d for d in drawings if isinstance(d, Lines | Triangles)]
        if len(solid) != len(self._drawings) or not all(map(_alike, solid, self._drawings)):
            self._drawings = solid
            self.canvas.show_drawings(solid)

    def refresh(self) -> None:
        if not isValid(self):  # a workspace can outlive its viewport
            return
        outlook = Outlook(self.preferences, self._skins, self.camera)
        contents = self._contents_of(self.workspace, outlook)
        if self.annotate:
            self.annotate(contents)
        if not contents.looks_like(self.contents):
            self.contents = contents
            kinds: set[str] = {patch.kind for patch in contents.patches}
            self.legend.show_kinds(kinds | {"slot"} if contents.slots else kinds)
            self._place_legend()
            self.canvas.update()
        self.refresh_drawings()

    def _redraw(self) -> None:
        self.refresh()
        self.canvas.update()

    def _preferences_changed(self) -> None:
        if isValid(self):
            self.preferences = preferences.load()
            self._redraw()

    def _picture(self) -> Picture:
        return Picture(
            self.contents,
            self.camera,
            self.view(),
            self.canvas.devicePixelRatioF(),
            Look.of(self.palette()),
            self.preferences,
        )

    def _show_fault(self, fault: str) -> None:
        advice = "Your work is safe: save it, and restart Synoptic."
        self._show_message(fault and f"The 3D view could not be drawn. {advice}\n\n{fault[:400]}")

    def _show_message(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def _size_px(self) -> Vec2:
        return max(self.width(), 1), max(self.height(), 1)

    def _lay_out(self) -> None:
        for child in (self.canvas, self.captions, self._sketch, self.message):
            child.resize(self.size())
        self.gizmo.move(self.width() - self.gizmo.width() - _MARGIN_PX, _MARGIN_PX)
        self._place_legend()
        if self._framed is not None:
            self.frame_points(self._framed)
        self.refresh_drawings()

    def _place_legend(self) -> None:
        self.legend.move(QPoint(_MARGIN_PX, self.height() - self.legend.height() - _MARGIN_PX))

    def sizeHint(self) -> QSize:
        return QSize(800, 520)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.canvas.update()


def _alike(new: Lines | Triangles, old: Lines | Triangles) -> bool:
    return new is old or (
        type(new) is type(old)
        and all(np.array_equal(getattr(new, f.name), getattr(old, f.name)) for f in fields(new))
    )

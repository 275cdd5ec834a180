"""Turns the canvas's mouse and key events into camera moves and calls on the tool."""

import math
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from editor.tools.tool import Pointer

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport

Move = Literal["orbit", "pan", "zoom"]
Button = Qt.MouseButton
Modifier = Qt.KeyboardModifier
Key = Qt.Key

ORBIT_RAD_PER_PX = 0.007
_ZOOM_PER_PX = 0.005
_ZOOM_PER_NOTCH = 0.16
_NAMED_KEYS: dict[int, str] = {Key.Key_Backspace: "Backspace", Key.Key_Delete: "Delete"}
_ENTER_KEYS = (Key.Key_Return, Key.Key_Enter)


def camera_move(preset: str, button: Button, modifiers: Modifier, has_tool: bool) -> Move | None:
    """What dragging with this button does to the camera; None if the button is the tool's."""
    alt = bool(modifiers & Modifier.AltModifier)
    if button not in (Button.LeftButton, Button.MiddleButton, Button.RightButton):
        return None
    if button == Button.LeftButton and has_tool and not alt:
        return None
    if preset == "maya" and button == Button.MiddleButton:
        return "pan"
    if preset == "maya" and button == Button.RightButton and alt:
        return "zoom"
    if modifiers & Modifier.ShiftModifier:
        return "pan"
    return "zoom" if modifiers & Modifier.ControlModifier else "orbit"


class Gestures(QObject):
    def __init__(self, viewport: "Viewport") -> None:
        super().__init__(viewport)
        self._viewport = viewport
        self._move: tuple[Move, Button] | None = None
        self._last = QPointF()
        self._pressed = False  # the tool has had a press and is owed a release
        self._typed_key: int | None = None  # the tool took it before it was a key press
        viewport.canvas.installEventFilter(self)

    def forget_press(self) -> None:
        self._pressed = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QMouseEvent):
            if kind == QEvent.Type.MouseMove:
                self._mouse_moved(event)
            elif kind == QEvent.Type.MouseButtonRelease:
                self._released(event)
            else:
                self._button_down(event)
        elif isinstance(event, QWheelEvent):
            notches = event.angleDelta().y() / 120
            self._viewport.zoom_at(event.position(), math.exp(-notches * _ZOOM_PER_NOTCH))
        elif isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self._viewport.zoom_at(event.position(), math.exp(-event.value()))
        elif isinstance(event, QKeyEvent):
            if not self._key(event):
                return False
        else:
            if kind == QEvent.Type.Leave and not self._pressed:
                self._hover(None)
            elif kind == QEvent.Type.FocusOut:
                self._move = None
                if self._pressed:  # between clicks a gesture survives a visit to the tool's options
                    self._cancel()
            return False
        event.accept()
        return True

    def _pointer(self, event: QMouseEvent) -> Pointer:
        return Pointer(
            (event.position().x(), event.position().y()),
            self._viewport.view(),
            shift=bool(event.modifiers() & Modifier.ShiftModifier),
            ctrl=bool(event.modifiers() & Modifier.ControlModifier),
        )

    def _button_down(self, event: QMouseEvent) -> None:
        viewport, tool = self._viewport, self._viewport.tool
        viewport.canvas.setFocus(Qt.FocusReason.MouseFocusReason)
        if self._pressed and event.button() == Button.RightButton:
            self._cancel()  # as in Blender
        elif self._pressed or self._move:
            return
        elif move := camera_move(
            viewport.preferences.preset, event.button(), event.modifiers(), tool is not None
        ):
            self._move, self._last = (move, event.button()), event.position()
            self._hover(None)
        elif tool and event.button() == Button.LeftButton:
            if event.type() == QEvent.Type.MouseButtonDblClick:
                tool.confirm()
            else:
                self._pressed = True
                tool.press(self._pointer(event))
            viewport.refresh_drawings()

    def _mouse_moved(self, event: QMouseEvent) -> None:
        viewport = self._viewport
        if self._move:
            offset, self._last = event.position() - self._last, event.position()
            x, y, camera = offset.x(), offset.y(), viewport.camera
            match self._move[0]:
                case "orbit":
                    camera = camera.orbited(-x * ORBIT_RAD_PER_PX, y * ORBIT_RAD_PER_PX)
                case "pan":
                    camera = camera.panned((x, y), viewport.view().height_px)
                case "zoom":  # Maya goes nearer to the right and down, Blender to the right and up
                    nearer_px = x + y if viewport.preferences.preset == "maya" else x - y
                    camera = camera.zoomed(math.exp(-nearer_px * _ZOOM_PER_PX))
            viewport.set_camera(camera)
        elif self._pressed and viewport.tool:
            viewport.tool.drag(self._pointer(event))
            viewport.refresh_drawings()
        else:
            self._hover(self._pointer(event))

    def _released(self, event: QMouseEvent) -> None:
        if self._move and self._move[1] == event.button():
            self._move = None
        elif self._pressed and event.button() == Button.LeftButton and self._viewport.tool:
            self._pressed = False
            self._viewport.tool.release(self._pointer(event))
            self._viewport.refresh_drawings()

    def _hover(self, pointer: Pointer | None) -> None:
        if tool := self._viewport.tool:
            tool.hover(pointer)
            self._viewport.refresh_drawings()

    def _cancel(self) -> bool:
        self._pressed = False
        cancelled = bool(self._viewport.tool and self._viewport.tool.cancel())
        self._viewport.refresh_drawings()
        return cancelled

    def _key(self, event: QKeyEvent) -> bool:
        """True if the key is ours, which also keeps it from the window's shortcuts."""
        viewport, tool, key = self._viewport, self._viewport.tool, event.key()
        if event.type() == QEvent.Type.KeyRelease:
            return False
        pressed = event.type() == QEvent.Type.KeyPress
        if key == Key.Key_Escape:
            if pressed and not self._cancel():
                viewport.escaped.emit()
            return tool is not None  # without one, a dialog around the viewport gets it too
        if tool is None:
            return False
        if key in _ENTER_KEYS and not event.modifiers() & ~Modifier.KeypadModifier:
            if pressed:
                tool.confirm()
                viewport.refresh_drawings()
            return True

        # Only typing the key tells whether the tool wants it, and Qt asks before the press.
        used = self._typed_key == key
        text = _NAMED_KEYS.get(key, event.text())
        chord = event.modifiers() & (Modifier.ControlModifier | Modifier.MetaModifier)
        if not used and text and text.isprintable() and not chord and (used := tool.type_key(text)):
            viewport.refresh_drawings()
        self._typed_key = key if used and not pressed else None
        return used

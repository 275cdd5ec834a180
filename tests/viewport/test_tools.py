import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtTest import QTest

from editor.tools.overlay import Label, Lines, Outline, Triangles
from editor.tools.tool import Tool
from tests.viewport.looking import (
    FRONT,
    as_array,
    colors_at,
    cube,
    drag,
    is_green,
    near,
    object_of,
    on_screen,
    pixels,
)

MAGENTA = (1.0, 0.0, 1.0, 1.0)


class Recorder(Tool):
    def __init__(self, workspace):
        super().__init__(workspace)
        self.calls, self.shown, self.busy = [], [], False

    def drawings(self, view):
        return self.shown

    def show(self, *drawings):
        self.shown = drawings
        self.changed.emit()

    def press(self, pointer):
        self.busy = True
        self.calls.append(("press", pointer.pixel, pointer.shift, pointer.ctrl))

    def drag(self, pointer):
        self.calls.append(("drag", pointer.pixel))

    def release(self, pointer):
        self.busy = False
        self.calls.append(("release", pointer.pixel))

    def confirm(self):
        self.calls.append("confirm")

    def type_key(self, key):
        if self.busy:
            self.calls.append(key)
        return self.busy

    def cancel(self):
        was_busy, self.busy = self.busy, False
        self.calls += ["cancel"] * was_busy
        return was_busy


@pytest.fixture
def viewport(show, qtbot):
    viewport = show(object_of(cube()), FRONT)
    viewport.set_tool(Recorder(viewport.workspace))
    with qtbot.waitActive(viewport):
        viewport.activateWindow()
    viewport.setFocus()
    return viewport


def test_the_left_button_goes_to_the_tool(viewport):
    drag(viewport.canvas, Qt.LeftButton, (10, 20), (50, 60), Qt.ShiftModifier)
    assert viewport.tool.calls == [
        ("press", (10, 20), True, False),
        ("drag", (30, 40)),
        ("drag", (50, 60)),
        ("release", (50, 60)),
    ]


def test_hover_follows_the_pointer_until_it_leaves(viewport, qtbot):
    seen = []
    viewport.tool.hover = lambda pointer: seen.append(pointer and pointer.pixel)
    QTest.mouseMove(viewport.windowHandle(), QPoint(100, 120))
    assert seen[-1] == (100, 120)
    QTest.mouseMove(viewport.windowHandle(), viewport.gizmo.geometry().center())
    assert seen[-1] is None


def test_enter_and_a_double_click_confirm(viewport):
    QTest.keyClick(viewport.canvas, Qt.Key_Return)
    QTest.mouseDClick(viewport.windowHandle(), Qt.LeftButton, pos=QPoint(9, 9))
    click = [("press", (9, 9), False, False), ("release", (9, 9))]
    assert viewport.tool.calls == ["confirm", *click, "confirm"]


@pytest.mark.parametrize("how", ["escape", "focus", "right click"])
def test_a_cancelled_drag_gets_no_release(viewport, qtbot, how):
    QTest.mousePress(viewport.canvas, Qt.LeftButton, pos=QPoint(9, 9))
    with qtbot.assertNotEmitted(viewport.escaped):
        if how == "escape":
            QTest.keyClick(viewport.canvas, Qt.Key_Escape)
        elif how == "focus":
            viewport.canvas.clearFocus()
        else:
            QTest.mouseClick(viewport.canvas, Qt.RightButton)
    QTest.mouseMove(viewport.canvas, QPoint(30, 30))
    QTest.mouseRelease(viewport.canvas, Qt.LeftButton)
    assert viewport.tool.calls[1:] == ["cancel"]
    with qtbot.waitSignal(viewport.escaped):
        QTest.keyClick(viewport.canvas, Qt.Key_Escape)


def test_a_gesture_gets_typed_keys_before_the_shortcuts_do(viewport):
    calls = viewport.tool.calls
    QShortcut("X", viewport, lambda: calls.append("shortcut"))
    QTest.keyClicks(viewport.canvas, "x")
    viewport.tool.busy = True
    QTest.keyClicks(viewport.canvas, "x11")
    QTest.keyClick(viewport.canvas, Qt.Key_Backspace)
    QTest.keyClick(viewport.canvas, Qt.Key_Z, Qt.ControlModifier)
    assert calls == ["shortcut", "x", "1", "1", "Backspace"]


@pytest.mark.parametrize("width_px", [1.0, 3.0, 8.0])
def test_lines_have_their_width_even_when_they_pass_behind_the_eye(viewport, width_px):
    viewport.tool.show(Lines(np.array([[(0, -0.6, 0.4), (0, -20, 0.4)]]), MAGENTA, width_px))
    green = pixels(viewport)[230, 220:260, 1]
    assert (1 - green / green[0]).sum() == pytest.approx(width_px, abs=0.3)


def test_only_drawings_on_top_show_through_meshes(viewport):
    behind = np.array([[(-1, 1, 0), (1, 1, 0), (0, 1, 1)]], float)
    for on_top in (False, True):
        for lit in (False, True):
            viewport.tool.show(Triangles(behind, MAGENTA, on_top, lit))
            assert is_green(colors_at(viewport, (0, 1, 0.5))) != on_top
    viewport.tool.show(Triangles(cube().vertices[cube().faces], MAGENTA))
    assert not is_green(pixels(viewport)).any()  # lying exactly on the mesh, they still cover it
    viewport.tool.show()
    assert is_green(colors_at(viewport, (0, 1, 0.5)))


def test_a_lasso_is_drawn_without_redrawing_the_scene(viewport, qtbot, monkeypatch):
    def axis():
        return Lines(np.array([[(0, 0, 0), (0, 0, 1.0)]]), (1, 1, 1, 1))

    viewport.tool.show(axis())
    bare = as_array(viewport.grab_image())
    qtbot.wait(300)
    draws = []
    monkeypatch.setattr(viewport.canvas.renderer, "draw", lambda *arguments: draws.append(1))
    lasso = np.array([(20.5, 20.5), (120.5, 20.5), (120.5, 90.5)])
    viewport.tool.show(axis(), Outline(lasso, MAGENTA), Label((40, 200), "12 cm"))
    qtbot.waitUntil(lambda: bool(near(on_screen(viewport)[20, 70], MAGENTA)))
    assert np.abs(on_screen(viewport) - bare)[170:200, 50:100].max() > 80
    viewport.tool.show(axis())
    qtbot.waitUntil(lambda: not near(on_screen(viewport), MAGENTA).any())
    assert not draws

import os
import subprocess
import sys

import pytest
from OpenGL import GL
from PySide6.QtWidgets import QVBoxLayout, QWidget
from shiboken6 import delete

from editor.viewport import preferences, widget
from editor.viewport.render import layer
from editor.viewport.widget import Viewport
from editor.workspace import Workspace
from synoptic.geometry.primitives import box
from synoptic.model import Joint, Part, SynopticObject, Variable
from tests.assets import ROOT
from tests.viewport.looking import FRONT, GREY, colors_at, cube, is_green, object_of, part, pixels

MIDDLE = (0, 0, 0.5)


def live_buffers(viewport):
    viewport.grab_image()
    viewport.canvas.makeCurrent()
    newest = int(GL.glGenBuffers(1))  # Mesa counts up, and earlier tests have used many names
    GL.glDeleteBuffers(1, [newest])
    count = sum(bool(GL.glIsBuffer(name)) for name in range(1, newest + 2000))
    viewport.canvas.doneCurrent()
    return count


def test_a_mesh_is_uploaded_once_and_freed_when_it_goes(show):
    slide = Joint("slide", (0, 0, 0), (1, 0, 0), (0, 1))
    parts = part("a", cube(), joint=slide), part("b", cube()), part("c", box((0, 0, 1), (1, 1, 2)))
    viewport = show(SynopticObject("Three", parts=parts))
    before = live_buffers(viewport)
    viewport.workspace.try_joints({"a": 0.5})
    assert live_buffers(viewport) == before
    assert viewport.canvas.renderer.device.made["mesh"] == 2
    with viewport.workspace.edit("Delete") as draft:
        draft.remove("c")
    assert live_buffers(viewport) == before - 3  # positions, normals and faces


def test_a_closed_viewport_leaves_nothing_behind(show):
    staying = show(object_of(cube()))
    before = live_buffers(staying)
    workspace = Workspace(object_of(cube(GREY)))
    going = Viewport(workspace)
    going.show()
    going.grab_image()
    assert live_buffers(staying) > before
    delete(going)
    workspace.select("part_0")
    preferences.store("grid", True)
    assert live_buffers(staying) == before


def test_it_survives_moving_to_another_window_and_being_hidden(qtbot):
    viewport, windows = Viewport(Workspace(object_of(cube()))), [QWidget(), QWidget()]
    for window in windows:
        qtbot.addWidget(window)
        QVBoxLayout(window).addWidget(viewport)
        with qtbot.waitExposed(window):
            window.show()
        assert is_green(colors_at(viewport, MIDDLE))
    before, shadows = pixels(viewport), viewport.canvas.renderer.layer._shadows
    viewport.hide()
    assert viewport.canvas.renderer.device.count("target") == 0
    viewport.canvas.makeCurrent()
    assert not GL.glIsFramebuffer(shadows._map.name)
    viewport.show()
    assert (pixels(viewport) == before).all()


def test_nothing_is_drawn_unless_the_picture_changes(show, qtbot, monkeypatch):
    viewport = show(object_of(cube()))
    pixels(viewport)
    qtbot.wait(300)
    draws = []
    monkeypatch.setattr(viewport.canvas.renderer, "draw", lambda *arguments: draws.append(1))
    with viewport.workspace.edit("Unseen") as draft:
        draft.add(Variable, "Count")
        draft.update(draft.obj.get(Part, "part_0"), name="Renamed")
    qtbot.wait(300)
    assert not draws
    viewport.workspace.select("part_0")
    qtbot.waitUntil(lambda: bool(draws))


def test_a_fault_in_drawing_is_raised_once_and_shown_until_it_clears(show, qtbot, monkeypatch):
    viewport = show(object_of(cube()))
    with monkeypatch.context() as patched, qtbot.captureExceptions() as raised:
        patched.setattr(layer, "draw_backdrop", lambda *arguments: 1 / 0)
        for _ in range(2):
            viewport.look_from(FRONT, MIDDLE)
            qtbot.waitUntil(viewport.message.isVisible)
            qtbot.wait(50)
    assert [kind for kind, _, _ in raised] == [ZeroDivisionError]
    assert "ZeroDivisionError" in viewport.message.text()
    viewport.frame_all()
    qtbot.waitUntil(viewport.message.isHidden)
    assert is_green(colors_at(viewport, MIDDLE))


def test_without_opengl_it_shows_why_and_still_has_a_view(show, monkeypatch):
    monkeypatch.setattr(widget, "opengl_problem", lambda: "Update the driver.")
    viewport = show(object_of(cube()), FRONT)
    assert viewport.message.isVisible() and viewport.message.text() == "Update the driver."
    assert not viewport.canvas.isVisible()
    assert viewport.view().project(MIDDLE) == pytest.approx((240, 180))


HIDPI_AND_UNSHARED = """
import numpy as np
from PySide6.QtWidgets import QApplication, QWidget
from editor.viewport.widget import Viewport
from editor.workspace import Workspace
from tests.viewport.looking import *

app = QApplication([])
viewport, window = Viewport(Workspace(object_of(cube()))), QWidget()
viewport.resize(301, 203)
viewport.show()
pixels(viewport)
first = viewport.canvas.renderer
viewport.setParent(window)
window.show()
picture = pixels(viewport)
assert viewport.canvas.renderer is not first
assert picture.shape[:2] == (305, 452), picture.shape
corners = 1.5 * viewport.view().project(cube().vertices)
solid = is_green(picture) & (picture[..., 0] < 40)
assert np.abs(extent(solid) - [corners.min(axis=0), corners.max(axis=0)]).max() < 2
"""


@pytest.mark.slow
def test_hidpi_and_a_context_that_is_made_anew():
    ended = subprocess.run(
        [sys.executable, "-c", HIDPI_AND_UNSHARED],
        cwd=ROOT,
        env={**os.environ, "QT_SCALE_FACTOR": "1.5", "QT_ENABLE_HIGHDPI_SCALING": "0"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ended.returncode == 0 and "Traceback" not in ended.stderr, ended.stderr

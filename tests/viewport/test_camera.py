import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from editor.tools.tool import Tool
from editor.viewport.camera import Camera
from editor.viewport.commands import COMMANDS
from synoptic.geometry.primitives import box
from tests.viewport.looking import FRONT, GREY, cube, drag, extent, is_green, object_of, pixels

LEFT, MIDDLE, RIGHT = Qt.LeftButton, Qt.MiddleButton, Qt.RightButton
NONE, SHIFT, CTRL, ALT = Qt.NoModifier, Qt.ShiftModifier, Qt.ControlModifier, Qt.AltModifier
BY_ID = {command.id: command for command in COMMANDS}


@pytest.mark.parametrize(
    ("preset", "button", "modifiers", "move"),
    [
        ("blender", MIDDLE, NONE, "orbit"),
        ("blender", MIDDLE, SHIFT, "pan"),
        ("blender", MIDDLE, CTRL, "zoom"),
        ("blender", RIGHT, NONE, "orbit"),
        ("blender", RIGHT, SHIFT, "pan"),
        ("blender", LEFT, NONE, None),
        ("maya", LEFT, ALT, "orbit"),
        ("maya", MIDDLE, ALT, "pan"),
        ("maya", RIGHT, ALT, "zoom"),
        ("maya", RIGHT, NONE, "orbit"),
    ],
)
def test_dragging_moves_the_camera(show, preset, button, modifiers, move):
    viewport = show(object_of(cube()), FRONT)
    viewport.set_tool(Tool(viewport.workspace))
    BY_ID[f"view.preset-{preset}"].run(viewport)
    before = extent(is_green(pixels(viewport)))
    drag(viewport.canvas, button, (200, 200), (260, 200), modifiers)
    after, view = extent(is_green(pixels(viewport))), viewport.view()
    target_px = view.project((0, 0, 0.5))
    assert (view.forward[0] > 0.3) == (move == "orbit")  # the near side went with the pointer
    assert target_px == pytest.approx((300 if move == "pan" else 240, 180))
    assert (np.ptp(after[:, 1]) > 1.3 * np.ptp(before[:, 1])) == (move == "zoom")
    assert np.array_equal(before, after) == (move is None)


def test_the_wheel_zooms_toward_the_pointer_and_never_through_the_mesh(show):
    viewport = show(object_of(cube()), (1, -4, 1.5))
    spot = (0.3, -0.5, 0.8)
    pixel = QPointF(*viewport.view().project(spot))
    for _ in range(8):
        viewport.canvas.grabFramebuffer()
        turn = QWheelEvent(
            pixel, pixel, QPoint(), QPoint(0, 360), Qt.NoButton, NONE, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(viewport.canvas, turn)
    assert viewport.view().project(spot) == pytest.approx((pixel.x(), pixel.y()), abs=0.01)
    assert -0.65 < viewport.view().eye[1] < -0.5
    assert is_green(pixels(viewport)).all()


def test_the_gizmo_looks_along_an_axis_and_orbiting_brings_perspective_back(show):
    viewport = show(object_of(cube()))
    for forward in ((-1, 0, 0), (1, 0, 0)):
        QTest.mouseClick(viewport.gizmo, LEFT, pos=viewport.gizmo.ball("right").toPoint())
        assert viewport.view().orthographic
        assert viewport.view().forward == pytest.approx(forward)
        width, height = np.ptp(extent(is_green(pixels(viewport))), axis=0)
        assert abs(width - height) <= 1
    drag(viewport.gizmo, LEFT, (20, 20), (60, 30))
    assert not viewport.view().orthographic


def test_the_shortcuts(show, qtbot):
    viewport = show(object_of(box((3, 0, 0), (5, 2, 3), GREY), cube()))
    for command in COMMANDS:
        action = QAction(viewport)
        action.setShortcuts([QKeySequence(keys) for keys in command.shortcuts])
        assert len(action.shortcuts()) == len(command.shortcuts)
        assert all(keys[0].key() != Qt.Key_unknown for keys in action.shortcuts())
        action.triggered.connect(lambda _=False, run=command.run: run(viewport))
        viewport.addAction(action)
    with qtbot.waitActive(viewport):
        viewport.activateWindow()
    for key, modifiers, forward in (
        (Qt.Key_7, NONE, (0, 0, -1)),
        (Qt.Key_3, NONE, (-1, 0, 0)),
        (Qt.Key_1, CTRL, (0, -1, 0)),
        (Qt.Key_1, NONE, (0, 1, 0)),
    ):
        QTest.keyClick(viewport.canvas, key, modifiers | Qt.KeypadModifier)
        assert viewport.view().forward == pytest.approx(forward)
    viewport.workspace.select("part_1")
    QTest.keyClick(viewport.canvas, Qt.Key_F)
    corners = extent(is_green(pixels(viewport)))
    assert corners.mean(axis=0) == pytest.approx((240, 180), abs=2) and np.ptp(corners[:, 1]) > 290


def test_preferences_reach_every_viewport_and_are_remembered(show):
    first, second = show(object_of()), show(object_of())
    bare = pixels(second)
    BY_ID["view.grid"].run(first)
    BY_ID["view.preset-maya"].run(first)
    assert not np.array_equal(pixels(second), bare)
    assert BY_ID["view.grid"].checked(second)
    assert BY_ID["view.preset-maya"].checked(show(object_of()))


@given(
    seed=st.integers(0, 10**6),
    size_m=st.sampled_from([0.01, 1.0, 900.0]),
    yaw=st.floats(-4, 4),
    pitch=st.floats(-math.pi / 2, math.pi / 2),
    width_px=st.integers(150, 2000),
    orthographic=st.booleans(),
)
def test_framed_points_are_inside_the_clip_volume(seed, size_m, yaw, pitch, width_px, orthographic):
    rng = np.random.default_rng(seed)
    points = size_m * (rng.normal(size=(6, 3)) * rng.random(3) ** 3 + 5 * rng.normal(size=3))
    camera = Camera(yaw_rad=yaw, pitch_rad=pitch, always_orthographic=orthographic)
    bounds = np.array([points.min(axis=0), points.max(axis=0)])
    view = camera.framing(points, width_px / 500).view((width_px, 500), bounds)
    clip = np.column_stack([points, np.ones(6)]) @ view.world_to_clip.T
    assert (np.abs(clip[:, :3]) < clip[:, 3:]).all()

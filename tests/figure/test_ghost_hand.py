import numpy as np
import pytest

from editor.tools.ghost_hand import GhostHandTool
from editor.tools.overlay import Lines, Triangles
from editor.tools.tool import Pointer
from editor.workspace import Workspace
from synoptic.geometry.frames import rotation, translation, unit
from synoptic.geometry.primitives import box, cylinder
from synoptic.geometry.view import View
from synoptic.model import Joint, Part, Shape, Surface, SynopticObject
from synoptic.model.surfaces import Patch

VIEW = View.looking_at((0.8, -1.2, 1.4), (0, 0, 1), (800, 600))
RADIUS_M = 0.02


def surface(name, mesh):
    patch = Patch.from_arrays(mesh.vertices, mesh.faces)
    return Surface(name, name.title(), "interaction", "leaf", (patch,))


@pytest.fixture
def tool():
    bar = cylinder(RADIUS_M, 0.4).transformed(translation((0, -0.08, 0.8)))
    plate = box((-0.3, 0.04, 0.9), (-0.1, 0.045, 1.1))
    shapes = tuple(map(Shape, (box((-0.5, 0, 0), (0.5, 0.04, 2)), bar, plate)))
    leaf = Part("leaf", "Leaf", None, shapes, Joint("hinge", (0, 0, 0), (0, 0, 1), (0, 2)))
    surfaces = surface("bar", bar), surface("plate", plate)
    return GhostHandTool(Workspace(SynopticObject("Door", parts=(leaf,), surfaces=surfaces)))


def at(point, **keys):
    return Pointer(tuple(VIEW.project(np.asarray(point, float))), VIEW, **keys)


def click(tool, point):
    tool.press(at(point))
    tool.release(at(point))


def ghost(tool):
    return next((d for d in tool.drawings(VIEW) if isinstance(d, Triangles) and d.lit), None)


def tail(tool):
    return next(d for d in tool.drawings(VIEW) if isinstance(d, Lines)).segments[0, 0]


def test_a_click_puts_the_hand_there_wrapped_round_the_bar(tool):
    assert ghost(tool) is None
    click(tool, (0, -0.1, 1.12))
    assert tool.workspace.selection == ("bar",)
    points = ghost(tool).corners.reshape(-1, 3)
    assert np.median(points[:, 2]) == pytest.approx(1.12, abs=0.025)
    from_axis = np.linalg.norm(points[:, :2] - (0, -0.08), axis=1)
    assert RADIUS_M - 0.005 < from_axis.min() < RADIUS_M + 0.002
    assert -0.06 < points[:, 1].max() < 0.002
    assert ghost(tool) is ghost(tool)
    assert tool.workspace.document.undo_label is None


def test_a_surface_behind_the_door_is_not_picked_through_it(tool):
    click(tool, (-0.2, 0.04, 1))
    assert tool.workspace.selection == ()


def test_the_shape_option_edits_the_surface_and_opens_the_hand(tool):
    tool.workspace.select("bar")
    tool.shape = "platform"
    assert tool.workspace.obj.surfaces[0].hand == "platform"
    assert tool.workspace.document.undo_label == "Set Hand Shape"
    assert ghost(tool).corners[..., 1].max() < -0.08


@pytest.mark.parametrize("swing_rad", [0, 0.5])
def test_dragging_the_tail_sets_the_approach_in_the_parts_own_frame(tool, swing_rad):
    workspace = tool.workspace
    workspace.select("bar")
    workspace.try_joints({"leaf": swing_rad})
    turn = rotation((0, 0, 1), swing_rad)[:3, :3]
    centre, wanted = turn @ (0, -0.08, 1), unit((-0.7, 0.6, -0.4))
    target = at(centre - turn @ wanted * np.linalg.norm(tail(tool) - centre))
    before = workspace.obj
    tool.press(at(tail(tool)))
    tool.drag(target)
    tool.release(target)
    assert workspace.obj.surfaces[0].approach == pytest.approx(wanted, abs=0.02)
    assert at(tail(tool)).pixel == pytest.approx(target.pixel, abs=1)
    workspace.document.undo()
    assert workspace.obj == before
    workspace.document.redo()
    tool.reset_approach()
    assert workspace.obj == before


def test_escape_or_a_bare_click_on_the_tail_changes_nothing(tool):
    tool.workspace.select("bar")
    before = tool.workspace.obj
    click(tool, tail(tool))
    tool.press(at(tail(tool)))
    tool.drag(at((0.3, -0.3, 1.3)))
    assert tool.workspace.obj != before
    assert tool.cancel()
    tool.release(at((0.3, -0.3, 1.3)))
    assert tool.workspace.obj == before
    assert tool.workspace.document.undo_label is None


def test_the_tail_stays_in_sight_in_a_close_up(tool):
    click(tool, (0, -0.1, 1.0))
    close = View.looking_at((0.25, -0.15, 1.0), (0, -0.08, 1.0), (800, 600))
    arrow = next(d for d in tool.drawings(close) if isinstance(d, Lines))
    assert (np.abs(close.project(arrow.segments[0]) - (400, 300)) < (400, 300)).all()

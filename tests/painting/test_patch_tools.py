import math

import numpy as np
import pytest

from editor.tools.painting.paint import StandTool, TouchTool
from editor.tools.painting.patch import PatchTool
from editor.tools.painting.sensor import SensorTool
from synoptic.model import Sweep
from tests.painting.driving import HINGE, Hand, front, level
from tests.painting.shapes import view_from


@pytest.fixture
def hand():
    """A metre by half a metre on the floor, with the patch tool in hand."""
    hand = Hand(StandTool)
    hand.drag(level(-0.5, -1, 0.5, -0.5))
    hand.take(PatchTool)
    return hand


def spans(hand, low, high):
    return hand.box == pytest.approx(np.array([low, high]), abs=1e-4)


def test_dragging_slides_a_patch_in_its_plane_as_one_undo_step(hand):
    with hand.workspace.edit("Derive") as draft:
        draft.update(hand.surface, derived=Sweep("door"))
    hand.workspace.select()
    hand.drag([(0.1, -0.8, 0), (0.2, -0.8, 0), (0.4, -0.6, 0)])
    assert spans(hand, (-0.2, -0.8, 0), (0.8, -0.3, 0)) and hand.surface.derived is None
    hand.workspace.document.undo()
    assert spans(hand, (-0.5, -1, 0), (0.5, -0.5, 0))


def test_shift_lifts_a_patch_and_escape_puts_it_back(hand):
    hand.drag([(0.1, -0.8, 0), (0.1, -0.8, 0.3)], release=False, shift=True)
    assert spans(hand, (-0.5, -1, 0.3), (0.5, -0.5, 0.3))
    assert hand.tool.cancel() and spans(hand, (-0.5, -1, 0), (0.5, -0.5, 0))


def test_a_click_only_selects(hand):
    hand.click((0.1, -0.8, 0))
    assert hand.workspace.document.undo_label == "Paint Stand"


def test_side_handles_and_typed_sizes_stretch(hand):
    hand.drag([(0.5, -0.75, 0), (0.9, -0.75, 0)])
    assert spans(hand, (-0.5, -1, 0), (0.9, -0.5, 0))
    depth = next(option for option in hand.tool.options() if option.label == "Depth")
    setattr(hand.tool, depth.attribute, 0.1)
    assert spans(hand, (-0.5, -0.8, 0), (0.9, -0.7, 0))


@pytest.mark.parametrize("x", [-1, 1])
def test_a_corner_can_make_a_notch_but_not_cross_the_outline(hand, x):
    hand.drag([(0.5 * x, -1, 0), (-0.3 * x, -0.6, 0)])
    assert hand.surface.area == pytest.approx(0.05 + 0.05, rel=1e-3)
    hand.drag([(-0.3 * x, -0.6, 0), (0, -0.2, 0)])
    assert hand.surface.area == pytest.approx(0.1, rel=1e-3) and "cross itself" in hand.notes[0]


def test_delete_removes_only_the_chosen_patch():
    hand = Hand(TouchTool)
    hand.drag(front(-0.4, 0.4, -0.2, 0.6))
    hand.drag(front(0, 0.4, 0.2, 0.6))
    hand.take(PatchTool)
    hand.click((-0.3, 0, 0.5))
    assert hand.tool.type_key("Delete")
    hand.tool.type_key("Delete")
    assert spans(hand, (0, 0, 0.4), (0.2, 0, 0.6))


def test_a_patch_on_an_open_door_moves_along_the_door():
    hand = Hand(TouchTool)
    hand.drag(front(-0.4, 0.4, -0.2, 0.6))
    hand.workspace.try_joints({"door": 1.0})
    hand.view = view_from((-3, -3, 1), (0, 0, 0.5))
    hand.take(PatchTool)
    hand.drag([(HINGE.motion(1.0) @ (x, 0, 0.5, 1))[:3] for x in (-0.3, 0.1)])
    assert spans(hand, (0, 0, 0.4), (0.2, 0, 0.6))


def test_a_box_sensor_stands_on_the_floor_and_stays_there_when_resized():
    hand = Hand(SensorTool, depth_m=2.0)
    hand.drag([(-0.5, -1, 0), (0.5, -0.5, 0)])
    assert spans(hand, (-0.5, -1, 0), (0.5, -0.5, 2)) and hand.surface.part is None
    assert hand.surface.area == pytest.approx(7, rel=1e-4)
    hand.take(PatchTool)
    height = next(option for option in hand.tool.options() if option.label == "Height")
    setattr(hand.tool, height.attribute, 1.0)
    assert spans(hand, (-0.5, -1, 0), (0.5, -0.5, 1))


def test_a_disc_sensor_rides_on_the_face_that_it_is_drawn_on():
    hand = Hand(SensorTool, shape="disc")
    hand.drag([(0, 0, 0.5), (0.1, 0, 0.5)])
    assert hand.surface.part == "door" and hand.surface.patches[0].facing == (0, -1, 0)
    assert hand.surface.area == pytest.approx(math.pi * 0.01, rel=0.005)


@pytest.mark.parametrize("shape", ["box", "disc"])
def test_a_sensor_with_no_size_is_refused(shape):
    hand = Hand(SensorTool, shape=shape)
    hand.click((0, -1, 0))
    assert not hand.surfaces and "Drag from" in hand.refusals[0]

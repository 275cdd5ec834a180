"""One click on each real door, fridge, oven and drawer, and cuts through their faulty meshes."""

import math
from functools import cache

import numpy as np
import pytest

from editor.tools.parts.cut import CutTool
from editor.tools.parts.joint import JointTool
from editor.tools.parts.slot import SlotTool
from synoptic.formats.importing import ImportOptions, import_mesh
from synoptic.geometry.frames import transform_points
from synoptic.model import Draft, Part
from synoptic.model.edits.parts import joined, merge_parts
from tests.assets import FACTS, asset
from tests.parts.building import Desk, solid_of

FACING_BACK = ("fridge-kenney", "drawers-kenney")


@cache
def imported(name):
    path = asset(name)
    turn_rad = math.pi * (name in FACING_BACK)
    height_m = FACTS["objects"][name]["real_height_m"]
    return import_mesh(path, ImportOptions(height_m=height_m, turn_rad=turn_rad))


def desk_for(obj, side=0.35):
    centre, size = obj.bounds.mean(axis=0), np.ptp(obj.bounds, axis=0).max()
    return Desk(obj, centre + 2.2 * size * np.array([side, -1, 0.25]), centre)


@pytest.mark.parametrize(
    ("name", "click", "triangles", "axis"),
    [
        ("door-aws", (-0.419, -0.054, 1.3), 564, (0, 0, -1)),
        ("door-dungeon", (-0.72, -0.075, 1), 620, (0, 0, -1)),
        ("door-kaykit", (-0.6, -0.1, 1.5), 188, (0, 0, -1)),
        ("door-kenney", (0.43, -0.042, 1.4), 160, (0, 0, 1)),
        ("fridge-aws", (0.52, -0.3, 1.3), 100, (0, 0, 1)),
        ("fridge-aws", (-0.52, -0.3, 1.3), 274, (0, 0, -1)),
        ("fridge-kaykit", (0.68, -0.58, 0.5), 188, (0, 0, 1)),
        ("fridge-kaykit", (0.68, -0.58, 1.35), 198, (0, 0, 1)),
        ("fridge-kenney", (-0.368, -0.266, 0.8), 140, (0, 0, -1)),
        ("fridge-kenney", (-0.368, -0.266, 1.56), 44, (0, 0, -1)),
        ("oven-kaykit", (-0.1, -0.47, 0.18), 72, (1, 0, 0)),
    ],
)
@pytest.mark.parametrize("side", [-0.35, 0, 0.35])
def test_one_click_hangs_a_real_door_so_that_it_opens_to_the_front(
    name, click, triangles, axis, side
):
    desk = desk_for(imported(name), side)
    desk.use(JointTool)
    desk.click(click)
    (door,) = desk.workspace.selected(Part)
    assert (door.triangles, door.joint.axis) == (triangles, axis)
    sideways = 0 if axis[2] else 2
    assert door.joint.point[sideways] == pytest.approx(click[sideways], abs=0.035)
    middle = joined(door.shapes).vertices.mean(axis=0)
    assert transform_points(door.joint.motion(door.joint.open_value), middle)[1] < middle[1] - 0.1


@pytest.mark.parametrize("x", [-0.12, 0.12])
def test_one_click_makes_a_real_drawer_slide(x):
    desk = desk_for(imported("drawers-kenney"))
    desk.use(JointTool, kind="slide")
    desk.click((x, -0.2, 0.585))
    (drawer,) = desk.workspace.selected(Part)
    assert drawer.triangles == 44 and drawer.joint.axis == (0, -1, 0)
    assert 0.2 < drawer.joint.open_value < 0.33


LEAVES = {
    "door-aws": ((-0.419, -0.054, 2.14), (0.42, -0.054, 0)),
    "door-kenney": ((-0.447, -0.042, 2.04), (0.447, -0.042, 0)),
    "fridge-aws": ((0, -0.313, 1.91), (0.52, -0.313, 0.09)),
}


def in_one_part(name):
    draft = Draft(imported(name))
    first, *others = (part.id for part in draft.obj.parts)
    if others:
        merge_parts(draft, first, others)
    return draft.obj


@pytest.mark.parametrize(
    ("name", "triangles"), [("door-aws", 564), ("door-kenney", 160), ("fridge-aws", 100)]
)
def test_a_rectangle_round_a_leaf_that_is_loose_takes_it_whole(name, triangles):
    desk = desk_for(in_one_part(name))
    desk.use(CutTool)
    desk.drag(desk.at(LEAVES[name][0], (-4, 3)), desk.at(LEAVES[name][1], (3, -4)))
    desk.tool.confirm()
    assert desk.workspace.selected(Part)[0].triangles == triangles


@pytest.mark.parametrize("name", LEAVES)
def test_a_hatch_cut_through_a_real_leaf_loses_no_surface_and_is_capped(name):
    desk = desk_for(in_one_part(name))
    before = desk.obj.parts[0]
    first, second = np.array(LEAVES[name])
    desk.use(CutTool)
    desk.drag(0.8 * first + 0.2 * second, 0.3 * first + 0.7 * second, ctrl=True)
    desk.tool.confirm()
    rest, hatch = desk.obj.parts
    width, _, height = np.abs(second - first) / 2
    assert np.ptp(solid_of(hatch).bounds, axis=0)[[0, 2]] == pytest.approx(
        (width, height), abs=0.02
    )
    assert solid_of(rest).area + solid_of(hatch).area > solid_of(before).area + 0.05
    assert {s.mesh.material for s in hatch.shapes} <= {s.mesh.material for s in before.shapes}
    if name == "door-kenney":
        assert solid_of(hatch).is_watertight
        assert solid_of(rest).volume + solid_of(hatch).volume == pytest.approx(
            solid_of(before).volume, rel=1e-4
        )


@pytest.mark.parametrize(
    ("name", "edge", "inside"),
    [
        ("fridge-aws", (0.52, -0.3, 1.3), (0.25, -0.1, 1.1)),
        ("fridge-kaykit", (0.68, -0.58, 0.5), (0, -0.1, 0.68)),
        ("fridge-kenney", (-0.368, -0.266, 0.8), (0, -0.1, 1.0)),
    ],
)
def test_a_click_into_a_real_fridge_puts_a_slot_inside_it(name, edge, inside):
    desk = desk_for(imported(name), 0)
    desk.use(JointTool)
    desk.click(edge)
    desk.use(SlotTool)
    desk.click(inside)
    (slot,) = desk.obj.slots
    assert desk.obj.mover(slot.part) is None and not slot.open
    assert slot.point[1] > edge[1] + 0.1 and abs(slot.point[2] - inside[2]) < 0.25

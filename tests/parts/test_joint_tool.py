import math

import numpy as np
import pytest

from editor.tools.parts.joint import JointTool
from editor.tools.parts.pose import PoseTool
from editor.tools.parts.select import SelectTool
from synoptic.behavior.templates import apply_template, load_template
from synoptic.geometry.frames import rotation, transform_points
from synoptic.model import Part, Role
from synoptic.model.edits.transform import transform
from synoptic.rigging.hinging import Leaf
from tests.parts.building import (
    HANDLE,
    LEAF,
    PULL,
    Desk,
    box,
    cabinet,
    door,
    draft_of,
    frame,
    together,
    voxels,
)


def joint_of(desk, part_id="leaf"):
    return desk.obj.get(Part, part_id).joint


def opened(joint, point):
    return transform_points(joint.motion(joint.open_value), point)


@pytest.mark.parametrize("nudge_px", [(0, 0), (-5, 0), (12, 0)])
@pytest.mark.parametrize("x", [0.0, 0.9])
def test_one_click_by_either_edge_hangs_the_door_there(x, nudge_px):
    desk = Desk(door(None).obj)
    desk.use(JointTool)
    desk.click((x, -0.02, 1.5), nudge_px)
    joint = joint_of(desk)
    assert joint.point[:2] == pytest.approx((x, -0.02)) and abs(joint.axis[2]) == 1
    assert opened(joint, (0.9 - x, 0, 1))[1] < -0.85
    assert 90 <= round(math.degrees(joint.open_value)) <= 100
    assert desk.undo_steps() == ["Add Hinge"] and desk.workspace.selection == ("leaf",)


def test_it_opens_away_from_what_is_in_the_way():
    draft = draft_of(leaf=box(*LEAF), wall=box((0.3, -1.5, 0), (3, -0.3, 1.2)))
    desk = Desk(draft.obj, eye=(-1, -4, 3))
    desk.use(JointTool)
    desk.click((0, -0.02, 1.7))
    assert opened(joint_of(desk), (0.9, 0, 1))[1] > 0.8


@pytest.mark.parametrize("turn_deg", [0, 30, 90, 180])
@pytest.mark.parametrize(
    "edge", [(-0.3, -0.02, 0.5), (0.3, -0.02, 0.5), (0, -0.02, 1.0), (0, -0.02, 0)]
)
def test_a_cabinet_opens_outward_from_any_edge_and_whichever_way_it_faces(edge, turn_deg):
    draft, turn = cabinet(), rotation((0, 0, 1), math.radians(turn_deg))
    transform(draft, ["carcass", "door"], turn)
    desk = Desk(draft.obj, transform_points(turn, (0.5, -2.5, 1)), (0, 0, 0.5))
    desk.use(JointTool)
    desk.click(transform_points(turn, edge))
    joint = joint_of(desk, "door")
    assert joint.point == pytest.approx(transform_points(turn, edge), abs=1e-4)
    assert (opened(joint, (0, 0, 0.5)) @ turn[:3, :3])[1] < -0.25


def test_a_loose_leaf_is_split_off_with_its_handle_and_fills_the_waiting_role():
    draft = draft_of(all=together(frame(), box(*LEAF), box(*HANDLE)))
    role = draft.add(Role, "Leaf", kind="part")
    desk = Desk(draft.obj)
    desk.workspace.pending_role = role.id
    desk.use(JointTool)
    desk.click((0, -0.02, 1.5))
    (leaf,) = desk.obj.bound(Part, role.id)
    assert (leaf.name, leaf.triangles, leaf.parent, leaf.joint.type) == ("Leaf", 24, "all", "hinge")
    assert desk.undo_steps() == ["Add Hinge"]


@pytest.mark.parametrize("own_nodes", [True, False])
def test_the_handle_goes_with_the_door_and_the_shelf_behind_it_stays(own_nodes):
    meshes = {
        "body": cabinet().obj.parts[0].shapes[0].mesh,
        "door": box((-0.299, -0.02, 0.001), (0.299, -0.001, 0.999)),
        "shelf": box((-0.27, 0.002, 0.7), (0.27, 0.25, 0.72)),
        "knob": box((0.2, -0.06, 0.5), (0.24, -0.02, 0.54)),
    }
    draft = draft_of(**meshes) if own_nodes else draft_of(all=together(*meshes.values()))
    desk = Desk(draft.obj)
    desk.use(JointTool)
    desk.click((-0.3, -0.02, 0.3))
    moving = Leaf.of(desk.obj, desk.workspace.selection[0]).mesh
    assert len(moving.faces) == 24 and moving.vertices[:, 1].max() < 0


def test_the_second_of_two_doors_gets_its_own_hinge():
    doors = {"left": box((0, -0.02, 0), (0.5, 0, 1)), "right": box((0.51, -0.02, 0), (1, 0, 1))}
    desk = Desk(draft_of(body=box((0, 0, 0), (1, 0.5, 1)), **doors).obj)
    desk.use(JointTool)
    desk.click((0, -0.02, 0.3))
    desk.click((1, -0.02, 0.3))
    assert [joint_of(desk, name).point[0] for name in doors] == [0, 1]


def test_the_pivot_of_the_node_is_a_snap():
    draft = door(None)
    draft.update(draft.obj.get(Part, "leaf"), pivot=(0.03, 0.0, 0.1))
    desk = Desk(draft.obj)
    desk.use(JointTool)
    desk.click((0.03, 0, 0.1))
    assert joint_of(desk).point[:2] == (0.03, 0) and abs(joint_of(desk).axis[2]) == 1


def test_a_drawer_comes_out_by_most_of_its_depth():
    draft = cabinet()
    draft.remove("door")
    desk = Desk(
        draft_of(
            body=draft.obj.parts[0].shapes[0].mesh,
            drawer=box((-0.27, -0.02, 0.53), (0.27, 0.46, 0.7)),
        ).obj
    )
    desk.use(JointTool, kind="slide")
    desk.click((0, -0.02, 0.62))
    assert joint_of(desk, "drawer").axis == (0, -1, 0)
    assert 0.3 < joint_of(desk, "drawer").open_value < 0.48


def test_a_door_slides_along_the_edge_that_is_clicked():
    desk = Desk(draft_of(leaf=box(*LEAF)).obj)
    desk.use(JointTool, kind="slide")
    desk.click((0.2, -0.02, 2.0))
    assert joint_of(desk).axis == (-1, 0, 0) and 0.7 < joint_of(desk).open_value <= 0.9


@pytest.fixture
def hung():
    desk = Desk(door().obj, eye=(2.5, -4, 3))
    desk.workspace.select("leaf")
    desk.use(JointTool)
    return desk


def swung(degrees, point=(0.9, 0, 1)):
    return transform_points(PULL.motion(math.radians(degrees)), point)


def test_dragging_the_limit_is_one_step_and_snaps(hung):
    hung.drag(*(swung(degrees) for degrees in (90, 100, 110, 121)))
    assert joint_of(hung).limits == pytest.approx((0, math.radians(120)), abs=1e-5)
    assert hung.undo_steps() == ["Change Hinge Limit"]


def test_the_limit_can_be_typed(hung):
    hung.type("75 deg")
    assert joint_of(hung).open_value == pytest.approx(math.radians(75), abs=1e-5)
    hung.type("7 cows")
    assert "not a unit" in hung.refusals[0] and len(hung.undo_steps()) == 1


def test_dragging_the_leaf_tries_the_joint_and_edits_nothing(hung):
    hung.drag(*(swung(degrees, (0.6, -0.02, 1.6)) for degrees in (0, 15, 30, 40)))
    assert hung.workspace.joints["leaf"] == pytest.approx(math.radians(40), abs=0.01)
    assert not hung.undo_steps()


def test_escape_drops_a_drag(hung):
    before = hung.obj
    hung.drag(swung(90), swung(60), release=False)
    assert hung.obj is not before
    assert hung.tool.cancel() and hung.obj is before


def test_the_axis_can_be_moved_to_another_corner(hung):
    hung.drag((0, -0.02, 1), (0.5, 0, 1), (0.9, 0.02, 1))
    assert joint_of(hung).point == pytest.approx((0.9, 0.02, 1))


def test_an_axis_of_no_length_is_refused(hung):
    before = hung.obj
    hung.drag((0, -0.02, 2), (0.3, -0.02, 1), (0, -0.02, 0))
    assert hung.obj is before and "no length" in hung.refusals[0]


def test_a_click_in_the_middle_of_a_hung_door_leaves_its_hinge_alone(hung):
    hung.click((0.5, -0.02, 1.6))
    assert not hung.undo_steps()


def test_posing_a_door_open_works_out_its_hinge():
    desk = Desk(door(None).obj)
    tool, shapes = desk.use(PoseTool), desk.obj.get(Part, "leaf").shapes
    desk.click((0.5, -0.02, 1.7))
    tool.stop()
    assert "has not moved" in desk.refusals[0]
    desk.type("x-45cm")
    desk.type("y-0.45")
    centre = tool.centre()
    ring = centre + 72 * desk.view.metres_per_pixel(centre) * np.array([0.5, -0.866, 0])
    desk.click(ring)
    desk.type("-90")
    tool.confirm()
    joint = joint_of(desk)
    assert joint.axis == (0, 0, -1) and joint.open_value == pytest.approx(math.pi / 2, abs=1e-5)
    assert joint.point[:2] == pytest.approx((0, 0), abs=0.021)
    assert desk.obj.get(Part, "leaf").shapes == shapes and desk.undo_steps() == ["Add Hinge"]


def test_posing_without_a_turn_gives_a_slide():
    desk = Desk(door(None).obj)
    desk.workspace.select("leaf")
    desk.use(PoseTool).start()
    desk.type("x-0.8")
    desk.tool.stop()
    assert (joint_of(desk).type, joint_of(desk).axis, joint_of(desk).limits) == (
        "slide",
        (-1, 0, 0),
        (0, 0.8),
    )


def chest():
    """A drawer under a top, and a lid on that top."""
    xs, zs = [-0.3, -0.25, 0.25, 0.3], [0, 0.4, 0.6, 0.65]
    carcass = voxels(xs, [0, 0.45, 0.5], zs, lambda i, j, k: (i, j, k) != (1, 0, 1))
    drawer, lid = box((-0.25, 0, 0.4), (0.25, 0.44, 0.6)), box((-0.3, 0, 0.65), (0.3, 0.5, 0.7))
    return draft_of(carcass=carcass, drawer=drawer, lid=lid)


@pytest.mark.parametrize("spot", [(0, 0, 0.5), (0.245, 0, 0.5)])
def test_left_to_itself_the_tool_slides_a_drawer_and_hinges_a_lid(spot):
    desk = Desk(chest().obj, (0.5, -2, 1.4), (0, 0, 0.5))
    desk.use(JointTool)
    desk.click(spot)
    assert opened(joint_of(desk, "drawer"), (0, 0, 0)) == pytest.approx((0, -0.33, 0))
    desk.workspace.select()
    desk.click((0, 0.49, 0.7))
    assert joint_of(desk, "lid").type == "hinge"
    assert desk.undo_steps() == ["Add Slide", "Add Hinge"]


@pytest.mark.parametrize("ctrl", [False, True])
def test_a_bar_across_a_door_takes_the_hinge_only_with_ctrl(ctrl):
    barred = together(box(*LEAF), box((0.02, -0.04, 0.9), (0.88, -0.02, 1.0)))
    desk = Desk(draft_of(frame=frame(), leaf=barred).obj)
    desk.use(JointTool)
    desk.click((0.3, -0.04, 1.0), ctrl=ctrl)
    assert abs(joint_of(desk).axis[0 if ctrl else 2]) == 1


def test_replacing_a_joint_is_called_so():
    desk, told = Desk(door().obj), []
    desk.workspace.informed.connect(told.append)
    desk.use(JointTool)
    desk.click((0.9, -0.02, 1.6))
    assert desk.undo_steps() == ["Replace Joint"] and "was replaced" in told[0]


def test_selecting_the_cabinet_does_not_make_it_the_drawer():
    draft = chest()
    apply_template(draft, load_template("drawer"))
    role = next(role for role in draft.obj.roles if role.kind == "part")
    desk = Desk(draft.obj, (0.5, -2, 1.4), (0, 0, 0.5))
    desk.workspace.pending_role = role.id
    desk.use(SelectTool)
    desk.click((0, 0, 0.2))
    desk.use(JointTool)
    desk.click((0, 0, 0.5))
    assert desk.obj.get(Role, role.id).targets == ("drawer",)


@pytest.mark.parametrize(
    "typed, kind", [("z-80", "hinge"), ("z1 rad", "hinge"), ("z80 cm", "slide")]
)
def test_a_value_typed_while_posing_is_a_turn_or_a_move_by_its_look(typed, kind):
    desk = Desk(door(None).obj)
    desk.workspace.select("leaf")
    desk.use(PoseTool).start()
    desk.type(typed)
    desk.tool.stop()
    assert joint_of(desk).type == kind and 0.7 < joint_of(desk).open_value < 1.5


def test_a_near_miss_hinges_the_door_and_not_the_loose_wall_beside_it():
    walls = box((-0.3, 0.5, 0), (0.32, 0.6, 1.1)), box((0.3, 0, 0), (0.32, 0.48, 1))
    draft = draft_of(carcass=together(*walls), door=box((-0.3, -0.02, 0), (0.32, -0.001, 1)))
    desk = Desk(draft.obj, (2, -2, 1), (0, 0, 0.5))
    desk.use(JointTool)
    desk.click((0.32, 0, 0.5), (5, 0))
    assert joint_of(desk, "door") and len(desk.obj.parts) == 2

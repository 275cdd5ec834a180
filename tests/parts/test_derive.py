import math

import pytest
import shapely
from msgspec.structs import replace

from editor.tools.parts import keep_derived_fresh
from editor.workspace import Workspace
from synoptic.agent.body import Body
from synoptic.agent.envelope import clearance_m, horizontal_reach_m
from synoptic.behavior.templates import apply_template, load_template
from synoptic.errors import EditError
from synoptic.formats.native import dumps
from synoptic.geometry.frames import transform_points, translation
from synoptic.model import Joint, Surface
from synoptic.model.edits.joints import flip_joint, set_joint
from synoptic.model.edits.parts import add_part
from synoptic.model.edits.roles import bind
from synoptic.model.edits.slots import add_slot
from synoptic.model.edits.transform import transform
from synoptic.progress import silent
from synoptic.rehearsal.rehearsal import Plan, rehearse
from synoptic.rigging.derive import derive_reach, derive_sweep, take_over
from synoptic.rigging.filling import can_derive, derive_role
from tests.parts.building import PULL, box, cabinet, door, draft_of, floor_of, together


def sweep_of(mesh, kind, point, axis, limits):
    draft = draft_of(part=mesh)
    set_joint(draft, "part", Joint(kind, point, axis, limits))
    return floor_of(derive_sweep(draft, "part"))


def assert_covers_just(region, expected, within_m=0.012):
    assert region.buffer(0.002).contains(expected)
    assert expected.buffer(within_m).contains(region)


@pytest.mark.parametrize("degrees", [30, 90, 170, 270])
def test_a_door_sweeps_a_sector_and_its_own_thickness(degrees):
    angle = math.radians(degrees)
    region = sweep_of(box((0, 0, 0), (0.9, 0.04, 2)), "hinge", (0, 0, 0), (0, 0, -1), (0, angle))
    assert region.area == pytest.approx(angle / 2 * (0.9**2 + 0.04**2) + 0.9 * 0.04, rel=0.04)


def test_a_part_away_from_its_axis_sweeps_a_ring():
    region = sweep_of(box((0.5, 0, 0), (1, 0.01, 1)), "hinge", (0, 0, 0), (0, 0, 1), (0, math.tau))
    assert region.area == pytest.approx(math.pi * (1 - 0.5**2), rel=0.015)


def test_an_oven_door_covers_the_floor_that_it_folds_down_over():
    leaf = box((-0.3, 0, 0.2), (0.3, 0.05, 0.7))
    region = sweep_of(leaf, "hinge", (0, 0, 0.2), (1, 0, 0), (0, math.pi / 2))
    assert_covers_just(region, shapely.box(-0.3, -0.5, 0.3, 0.05))


def test_a_lid_reaches_behind_its_hinge_once_it_is_past_upright():
    lid = box((0, -0.4, 0.5), (1, 0, 0.501))
    region = sweep_of(lid, "hinge", (0, 0, 0.5), (-1, 0, 0), (0, math.radians(120)))
    assert_covers_just(region, shapely.box(0, -0.4, 1, 0.2))


def test_a_slide_keeps_the_notch_of_an_l_shaped_part():
    mesh = together(box((0, 0, 0), (1, 0.1, 0.2)), box((0, 0, 0), (0.1, 1, 0.2)))
    region = sweep_of(mesh, "slide", (0, 0, 0), (0, -1, 0), (0, 0.3))
    assert_covers_just(region, shapely.box(0, -0.3, 1, 0.1) | shapely.box(0, 0, 0.1, 1))


def test_the_sweep_takes_in_children_and_stays_on_the_floor():
    draft = door()
    add_part(draft, "rail", box((0.4, -0.5, 1), (0.45, 0, 1.05)), parent_id="leaf")
    surface = derive_sweep(draft, "rail")
    assert (surface.kind, surface.part, surface.derived.part) == ("negative", None, "leaf")
    assert floor_of(surface).contains(shapely.Point(-0.45, -0.44))
    assert not surface.triangles[..., 2].any()
    assert derive_sweep(draft, "leaf").id == surface.id


@pytest.mark.parametrize("height_m", [1.2, 1.6, 2.0])
def test_every_body_can_stand_clear_and_reach_the_handle_all_along_its_way(height_m):
    draft, body = door(), Body(height_m)
    sweep, stand = floor_of(derive_sweep(draft, "leaf")), floor_of(derive_reach(draft, "handle"))
    assert stand.distance(sweep) > 0.95 * clearance_m(Body(1.2))
    roomy = stand - sweep.buffer(clearance_m(body))
    for travel in (0, 0.25, 0.5, 0.75, 1):
        handle = transform_points(PULL.motion(PULL.value_at(travel)), (0.8, -0.05, 1.0))
        assert roomy.distance(shapely.Point(handle[:2])) < horizontal_reach_m(body, 1.0) - 0.1


def test_nobody_stands_behind_the_door_or_out_of_reach():
    stand = floor_of(derive_reach(door(replace(PULL, limits=(0, 0.2))), "handle"))
    assert not stand.intersects(shapely.box(-1, 0.1, 1.0, 2))
    assert (
        shapely.Point(0.8, -0.13).buffer(horizontal_reach_m(Body(2.0), 1.0) + 0.15).contains(stand)
    )


def test_a_slot_is_reached_from_the_open_side_through_the_sweep_of_its_door():
    draft = cabinet()
    set_joint(draft, "door", Joint("hinge", (-0.3, -0.02, 0), (0, 0, -1), (0, 1.6)))
    stand = floor_of(derive_reach(draft, add_slot(draft, (0, 0.15, 0.52), "carcass").id))
    assert stand.contains(shapely.Point(0, -0.3))
    assert floor_of(derive_sweep(draft, "door")).contains(shapely.Point(0, -0.3))
    assert not stand.intersects(shapely.box(-2, 0.1, 2, 2))


def test_what_cannot_be_derived_says_why():
    draft = door()
    with pytest.raises(EditError, match="does not move"):
        derive_sweep(draft, "frame")
    with pytest.raises(EditError, match="interaction surface or a slot"):
        derive_reach(draft, "leaf")
    transform(draft, ["leaf"], translation((0, 0, 2)))
    with pytest.raises(EditError, match=r"2\.9\d m up"):
        derive_reach(draft, "handle")


class HeldJobs:
    def __init__(self):
        self.waiting = []

    def start(self, title, work, done):
        self.waiting.append((work, done))

    def finish(self):
        while self.waiting:
            work, done = self.waiting.pop(0)
            done(work(silent))


@pytest.fixture
def workspace():
    draft = door()
    derive_sweep(draft, "leaf")
    derive_reach(draft, "handle")
    workspace = Workspace(draft.obj)
    workspace.jobs = HeldJobs()
    keep_derived_fresh(workspace)
    return workspace


def flip(workspace):
    with workspace.edit("Flip") as draft:
        flip_joint(draft, "leaf")


def swings_forward(workspace):
    return floor_of(workspace.obj.get(Surface, "leaf_sweep")).centroid.y < 0


def test_derived_surfaces_follow_the_joint_within_its_undo_step(workspace):
    before = dumps(workspace.obj)
    flip(workspace)
    workspace.jobs.finish()
    assert not swings_forward(workspace)
    workspace.document.undo()
    assert dumps(workspace.obj) == before and workspace.document.undo_label is None
    workspace.document.redo()
    assert not swings_forward(workspace) and not workspace.jobs.waiting


def test_an_edit_that_does_not_bear_on_them_starts_no_work(workspace):
    with workspace.edit("Rename") as draft:
        draft.update(draft.obj.parts[1], name="Other")
    assert not workspace.jobs.waiting


def test_a_late_result_is_dropped_after_undo_and_made_again_after_redo(workspace):
    flip(workspace)
    workspace.document.undo()
    workspace.jobs.finish()
    assert swings_forward(workspace)
    workspace.document.redo()
    workspace.jobs.finish()
    assert not swings_forward(workspace)


def test_a_result_waits_for_the_gesture_that_is_under_way(workspace):
    flip(workspace)
    with workspace.document.preview() as draft:
        transform(draft, ["frame"], translation((0, 0, 1)))
    workspace.jobs.finish()
    assert workspace.document.previewing
    workspace.document.cancel_preview()
    assert not swings_forward(workspace)


def test_a_surface_that_was_taken_over_stays_put(workspace):
    with workspace.edit("Take Over") as draft:
        take_over(draft, "leaf_sweep")
    flip(workspace)
    workspace.jobs.finish()
    assert swings_forward(workspace)


def test_a_sweep_empties_without_its_joint_and_fills_again_with_one(workspace):
    for joint in (None, PULL):
        with workspace.edit("Joint") as draft:
            set_joint(draft, "leaf", joint)
        workspace.jobs.finish()
        assert bool(workspace.obj.get(Surface, "leaf_sweep").patches) == bool(joint)


@pytest.mark.parametrize("height_m", [1.2, 2.0])
def test_an_agent_opens_and_closes_a_door_from_its_derived_surfaces(height_m):
    draft = door()
    apply_template(draft, load_template("door"))
    bind(draft, "role_leaf", "leaf")
    bind(draft, "role_handle", "handle")
    for role in draft.obj.roles:
        if can_derive(draft.obj, role):
            derive_role(draft, role.id)
    recording = rehearse(draft.obj, Plan(("open", "close"), body=Body(height_m)))
    assert recording.failure is None
    angles = [frame.objects[0].joints.get("leaf", 0.0) for frame in recording.frames]
    assert (max(angles), angles[-1]) == pytest.approx((math.pi / 2, 0), abs=0.01)

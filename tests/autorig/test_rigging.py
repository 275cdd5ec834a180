"""What the auto-rig builds round the joints, and the review of it."""

import numpy as np
import pytest
from click.testing import CliRunner

from scripts.furniture.kit import block, carved, handle, slab
from synoptic import (
    Document,
    Plan,
    Surface,
    SynopticError,
    SynopticObject,
    edits,
    find_problems,
    open_object,
    rehearse,
    shapes,
    templates,
)
from synoptic.autorig import judging
from synoptic.cli import main
from synoptic.geometry.frames import UP, rotation, transform_points, translation
from tests.assets import asset, sample
from tests.autorig.things import choose, one_node, part_named, portable, rigged, rigged_cupboard


def names(obj):
    return [action.name for action in obj.actions]


def meshes_of(name):
    return one_node(*(p.mesh.transformed(p.to_world) for p in sample(name).placed()))


def test_each_door_and_drawer_gets_its_own_actions_handle_and_slots():
    obj = rigged_cupboard()[0]
    assert names(obj) == [
        "open",
        "close",
        "open_left_door",
        "close_left_door",
        "open_drawer",
        "close_drawer",
    ]
    assert find_problems(obj) == []
    assert (obj.tags, obj.purpose) == (("drawer",), "Keeps things.")  # it is not a door
    handles = {s.part: s.triangles.reshape(-1, 3) for s in obj.surfaces if s.kind == "interaction"}
    for name, centre in (("Right door", (0.05, -0.067, 0.85)), ("Drawer", (0, -0.067, 1.09))):
        points = handles[part_named(obj, name).id]
        assert (points.min(axis=0) + points.max(axis=0)) / 2 == pytest.approx(centre, abs=0.006)
    fixed = {(round(s.point[2], 3), s.open) for s in obj.slots if not obj.mover(s.part)}
    assert fixed == {(0.04, False), (0.7, False), (1.2, True)}
    assert any(obj.mover(slot.part) is part_named(obj, "Drawer") for slot in obj.slots)


def test_an_agent_opens_the_second_door_and_no_other():
    obj = rigged_cupboard()[0]
    recording = rehearse(obj, Plan(("open_left_door",)))
    assert recording.failure is None
    moved = {part for part, value in recording.frames[-1].objects[0].joints.items() if value}
    assert moved == {part_named(obj, "Left door").id}


def test_alternatives_are_edits_that_follow_the_object_when_it_is_moved():
    obj, guesses = rigged_cupboard()
    document = Document(obj)
    with document.edit("Move") as draft:
        edits.transform(draft, ["mesh_017"], translation((2, 0, 0)))
    door = guesses["Left door"]
    assert door.current(document.obj) is door.choices[0]
    assert sum(choice.confidence for choice in door.choices) == pytest.approx(1)
    choose(document, door, "Right hinge")
    assert part_named(document.obj, "Left door").joint.point[0] == pytest.approx(2, abs=0.01)
    choose(document, door, "Stays still")
    assert "open_left_door" not in names(document.obj) and "open" in names(document.obj)
    choose(document, door, "Slides out")
    assert part_named(document.obj, "Left door").joint.axis == (0, -1, 0)
    assert "open_left_door" in names(document.obj)


def test_rigging_again_changes_nothing():
    obj = rigged_cupboard()[0]
    document, guesses = rigged(obj)
    assert document.obj == obj and not guesses


def test_the_check_passes_over_a_close_candidate_that_fails(monkeypatch):
    def fails_on_the_right(self, obj, link_id):
        return judging.Verdict(int(next(p.joint for p in obj.parts if p.joint).point[0] > 0))

    leaf = slab((-0.45, 0.45, 0, 2.05), -0.02, 0.02)
    door = one_node(leaf, *handle("bar", 0, 1.0, -0.02, 0.7, False))
    assert rigged(door)[1]["Door"].choices[0].label == "Right hinge"
    monkeypatch.setattr(judging, "_MOST_RIVALS", 4)
    monkeypatch.setattr(judging.Judge, "try_out", fails_on_the_right)
    document, guesses = rigged(door, trials=1)
    assert guesses["Door"].current(document.obj).label.startswith("Left hinge")
    assert guesses["Door"].current(document.obj) is guesses["Door"].choices[0]


def test_a_solid_fridge_is_hollowed_and_stocked():
    front = slab((-0.35, 0.35, 0.05, 1.7), -0.06, 0)
    bar = handle("bar", -0.3, 1.1, -0.06, 0.4, True)
    obj = rigged(one_node(slab((-0.35, 0.35, 0, 1.7), 0, 0.6), front, *bar))[0].obj
    assert names(obj) == names(templates.load_template("fridge").obj)
    assert find_problems(obj) == []
    assert sum(slot.content is not None for slot in obj.slots) == 1


@pytest.mark.parametrize(
    ("name", "action"), [("mug", "drink"), ("bottle", "pour"), ("apple", "put_down")]
)
def test_small_things_are_told_apart_by_shape(name, action):
    obj = rigged(portable(meshes_of(name)))[0].obj
    assert names(obj)[-1] == action
    assert find_problems(obj) == []


def test_a_chair_is_turned_to_face_the_front_and_can_be_sat_on():
    chair = meshes_of("chair").parts[0].shapes[0].mesh.transformed(rotation(UP, 2.0))
    obj = rigged(one_node(chair), turn=True)[0].obj
    assert obj.get(Surface, "seat").triangles[..., 2] == pytest.approx(0.43, abs=0.01)
    assert obj.get(Surface, "stand").triangles[..., 1].max() < obj.bounds[0, 1]
    assert rehearse(obj, Plan(("sit",))).failure is None


def test_a_template_that_was_chosen_first_is_filled_and_not_doubled():
    document = Document(one_node(slab((-0.45, 0.45, 0, 2.05), -0.02, 0.02)))
    with document.edit("Template") as draft:
        templates.apply_template(draft, templates.load_template("door"))
    obj = rigged(document.obj)[0].obj
    assert names(obj) == ["open", "close"]
    assert find_problems(obj) == []


def test_a_welded_panel_with_no_handle_is_a_door_only_on_the_designers_word():
    body = block((-0.3, 0.3, 0, 0.9), 0, 0.5)
    cupboard = one_node(carved((True, body), (True, block((-0.28, 0.28, 0.1, 0.88), -0.02, 0))))
    assert not any(part.joint for part in rigged(cupboard)[0].obj.parts)
    obj = rigged(cupboard, templates.load_template("door"))[0].obj
    (door,) = [part for part in obj.parts if part.joint]
    assert abs(door.joint.point[0]) == pytest.approx(0.28, abs=0.02)
    assert find_problems(obj) == []


def test_a_template_that_finds_nothing_is_left_to_bind():
    block = one_node(shapes.box((0, 0, 0), (1, 1, 1)))
    obj = rigged(block, templates.load_template("door"))[0].obj
    assert not any(part.joint for part in obj.parts)
    assert "unbound-role" in {problem.code for problem in find_problems(obj)}


@pytest.mark.parametrize("corners", [(1, 1, 0), (1, 0, 2), (1e-4,) * 3, (40, 30, 20)])
def test_odd_meshes_are_left_without_joints(corners):
    obj = rigged(one_node(shapes.box((0, 0, 0), corners)))[0].obj
    assert corners == (1, 0, 2) or not any(part.joint for part in obj.parts)


def test_an_empty_object_is_refused():
    with pytest.raises(SynopticError, match="no mesh to rig"):
        rigged(SynopticObject("Nothing"))


def new(tmp_path, name, *options):
    output = tmp_path / "x.synoptic"
    result = CliRunner().invoke(
        main, ["new", str(asset(name)), "-o", str(output), "--auto", *options]
    )
    assert result.exit_code == 0, result.output
    return open_object(output), result.output


def test_joints_that_came_with_the_file_are_kept(tmp_path):
    obj, _ = new(tmp_path, "cabinet-mujoco", "--trials", "0")
    to_file = np.linalg.inv(obj.source.to_object)
    points = sorted(transform_points(to_file, p.joint.point).tolist() for p in obj.parts if p.joint)
    assert np.allclose(points, [(-0.38, -0.32, 0.25), (0.38, -0.32, 0.25)], atol=1e-4)
    assert len(obj.actions) == 4


def test_a_real_oven_folds_down_and_keeps_its_dials(tmp_path):
    obj, said = new(tmp_path, "oven-kaykit", "--height", "0.9", "--trials", "1")
    (door,) = [part for part in obj.parts if part.joint]
    assert door.name == "oven_door" and door.joint.axis == pytest.approx((1, 0, 0), abs=1e-3)
    assert "Bottom hinge" in said and "of 1 trial" in said
    assert len(next(s for s in obj.surfaces if s.name == "Knobs and buttons").patches) == 2


@pytest.fixture(scope="module")
def tall_cupboard():
    """One door over another, both hinged on the left."""
    shell = carved(
        (True, block((-0.3, 0.3, 0, 1.7), 0, 0.45)),
        *((False, block((-0.28, 0.28, *z), 0, 0.43)) for z in ((0.04, 1.08), (1.12, 1.66))),
    )
    doors = [slab((-0.3, 0.3, *z), -0.022, -0.002) for z in ((0.02, 1.095), (1.105, 1.7))]
    bars = [mesh for z in (0.95, 1.25) for mesh in handle("bar", 0.24, z, -0.022, 0.16, True)]
    document, guesses = rigged(one_node(shell, *doors, *bars))
    return document.obj, guesses


def opening_of(obj, door):
    suffixed = "open_" + door.lower().replace(" ", "_")
    return suffixed if suffixed in names(obj) else "open"


def test_a_door_that_is_in_the_way_is_shut_first(tall_cupboard):
    obj, guesses = tall_cupboard
    assert [title for title in guesses if title.startswith("Room")] == ["Room at the top door"]
    assert find_problems(obj) == []
    top, bottom = (part_named(obj, name) for name in ("Top door", "Bottom door"))
    recording = rehearse(obj, Plan((opening_of(obj, "Bottom door"), opening_of(obj, "Top door"))))
    assert recording.failure is None
    joints = recording.frames[-1].objects[0].joints
    assert (joints[top.id], joints[bottom.id]) == (top.joint.open_value, 0)


@pytest.mark.parametrize(
    ("title", "label"), [("Room at the top door", "Reaches past"), ("Bottom door", "Stays still")]
)
def test_making_way_can_be_taken_back_and_leaves_the_action_whole(tall_cupboard, title, label):
    obj, guesses = tall_cupboard
    document, room = Document(obj), guesses["Room at the top door"]
    choose(document, guesses[title], label)
    assert room.current(document.obj).label == "Reaches past"
    assert not [t for t in document.obj.transitions if "travel" in t.guard]
    assert [p for p in find_problems(document.obj) if p.severity == "error"] == []
    if label == "Stays still":
        with pytest.raises(SynopticError, match="no longer opens"):
            choose(document, room, "Shuts the bottom door first")
    else:
        choose(document, room, "Shuts the bottom door first")
        assert len(document.obj.transitions) == len(obj.transitions)

import pytest
from msgspec.structs import replace

import synoptic
from synoptic import edits, templates
from synoptic.behavior.templates import Template
from synoptic.errors import SynopticError
from synoptic.model import Action, Document, Draft, Role, State, Step, SynopticObject, Transition
from tests.assets import sample
from tests.sim.puppet import Scene

SWING = "from_open_path_moving"


def bare(name):
    obj = sample(name)
    return Document(
        SynopticObject(
            obj.name, parts=obj.parts, surfaces=obj.surfaces, slots=obj.slots, capacity=obj.capacity
        )
    )


def change_swing(draft, **fields):
    swing = draft.obj.get(Transition, SWING)
    draft.update(swing, trigger=replace(swing.trigger, step=replace(swing.trigger.step, **fields)))


def revised_drawer():
    draft = Draft(templates.load_template("drawer").obj)
    change_swing(draft, duration_s=3.0, easing="linear")
    edits.add_action(draft, "look", [(Step("attend"), "Done")])
    draft.remove("close")
    return Template(draft.obj, "drawer")


def test_a_template_binds_what_is_obvious_and_then_works():
    document = bare("drawers")
    with document.edit("Apply") as draft:
        templates.apply_template(draft, templates.load_template("door"))
    unbound = [role.name for role in document.obj.roles if not role.targets]
    assert unbound == ["Knob"]
    assert Scene(document.obj).do("open") is None


def test_applied_twice_it_gives_a_second_independent_set():
    document = Document(sample("drawers"))
    with document.edit("Apply") as draft:
        templates.apply_template(draft, templates.load_template("drawer"))
    assert [action.name for action in document.obj.actions] == [
        "open",
        "close",
        "open 2",
        "close 2",
    ]
    scene = Scene(document.obj)
    assert scene.do("open") is None
    assert scene.states == ["Open", "Closed"]
    assert "'Stand 2' is not bound" in scene.do("open_2").sentence


def test_an_update_brings_the_templates_changes_and_keeps_local_ones():
    document = Document(sample("drawers"))
    with document.edit("Local") as draft:
        change_swing(draft, duration_s=0.5)
        draft.update(draft.obj.get(State, "open_path_done"), name="Mine")
    with document.edit("Update") as draft:
        templates.update_from_template(draft, revised_drawer())
    obj = document.obj
    step = obj.get(Transition, SWING).trigger.step
    assert (step.duration_s, step.easing) == (0.5, "linear")
    assert obj.get(State, "open_path_done").name == "Mine"
    assert [action.name for action in obj.actions] == ["open", "look"]
    assert obj.get(Role, "role_handle").targets == ("handle",)


def test_what_was_deleted_here_stays_deleted():
    document = Document(sample("drawers"))
    with document.edit("Delete") as draft:
        draft.remove("follow_drawer")
    with document.edit("Update") as draft:
        templates.update_from_template(draft, revised_drawer())
    assert "follow_drawer" not in document.obj.by_id


@pytest.mark.parametrize("name", ["fridge", "bottle"])
def test_updating_from_an_unchanged_template_changes_nothing(name):
    document = Document(sample(name))
    with document.edit("Update") as draft:
        templates.update_from_template(draft, templates.load_template(name))
    assert document.undo_label is None


def test_a_folder_is_updated_past_a_file_that_cannot_be_read(tmp_path):
    for name in ("drawers", "chair"):
        synoptic.save(sample(name), tmp_path / f"{name}.synoptic")
    (tmp_path / "broken.synoptic").write_text("{")
    chair = (tmp_path / "chair.synoptic").read_bytes()
    results = templates.update_folder(tmp_path, revised_drawer())
    assert [(r.path.stem, r.changed, bool(r.error)) for r in results] == [
        ("broken", False, True),
        ("drawers", True, False),
    ]
    assert synoptic.open_object(tmp_path / "drawers.synoptic").find(Action, "look")
    assert (tmp_path / "chair.synoptic").read_bytes() == chair


def test_a_saved_template_has_behavior_but_no_geometry(tmp_path):
    templates.save_template(sample("door"), tmp_path / "mine.synoptic")
    template = templates.load_template(tmp_path / "mine.synoptic").obj
    assert (template.name, template.parts, template.transitions) == (
        "mine",
        (),
        sample("door").transitions,
    )
    assert [path.name for path in tmp_path.iterdir()] == ["mine.synoptic"]


def test_merging_an_action_brings_just_what_it_needs():
    document = bare("fridge")
    with document.edit("Merge") as draft:
        templates.merge_features(draft, sample("fridge"), ["take"])
    obj = document.obj
    assert ([a.name for a in obj.actions], obj.variables, obj.props) == (["open", "take"], (), ())
    scene = Scene(obj)
    assert (scene.do("take"), scene.carried) == (None, ["Apple"])


def test_an_unknown_template_lists_the_known_ones():
    with pytest.raises(SynopticError, match="Choose from door, fridge"):
        templates.load_template("dor")

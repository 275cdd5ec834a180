"""The Problems and Templates panels."""

from PySide6.QtCore import QPoint

import synoptic
from editor.panels.templates.panel import BUILT_INS
from editor.shell import dialogs
from synoptic import edits
from synoptic.model import Action, Role
from tests.assets import SAMPLES
from tests.editor.driving import accept, choose_file, named, wait_until


def problems_of(designer):
    wait_until(lambda: designer.tab.problems.up_to_date)
    return [problem.code for problem in designer.tab.problems.problems]


def test_a_problem_shows_its_place_and_its_fix_is_one_undo_step(designer):
    designer.open(SAMPLES / "drawers.synoptic")
    assert problems_of(designer) == []
    designer.click_in_outliner("stand_for_handle")
    designer.keys("Del")
    assert problems_of(designer) == ["unbound-role"]
    designer.show_panel("Problems")
    designer.click(designer.tab.problems.cards[0], QPoint(60, 12))
    assert designer.workspace.selection == ("role_stand",)
    designer.press("Derive Stand")
    assert problems_of(designer) == []
    designer.keys("Ctrl+Z")
    assert problems_of(designer) == ["unbound-role"]


def test_every_built_in_template_has_a_button():
    assert sorted(BUILT_INS) == sorted(synoptic.templates.BUILT_IN)


def test_a_slot_placed_without_the_checklist_still_joins_the_shelf_role(designer):
    designer.open(SAMPLES / "fridge.synoptic")
    with designer.workspace.edit("Add Slot") as draft:
        slot = edits.add_slot(draft, (0, 0, 1.3), "cabinet")
    assert slot.id in designer.obj.get(Role, "role_shelf").targets
    designer.keys("Ctrl+Z")
    assert not designer.workspace.modified


def test_behavior_is_saved_as_a_template_applied_and_updated(at_cupboard, tmp_path):
    designer, path = at_cupboard, tmp_path / "ours.synoptic"
    cupboard = designer.tab
    designer.open(SAMPLES / "chair.synoptic")
    with designer.answering(choose_file(path)):
        designer.command("save-template")
    designer.window.switch_to(cupboard)
    with designer.answering(choose_file(path)):
        designer.command("template-from-file")
    assert [action.name for action in designer.obj.actions] == ["sit", "stand"]

    template = synoptic.Draft(synoptic.open_object(path))
    template.update(template.obj.get(Action, "sit"), name="perch")
    synoptic.save(template.obj, path)
    designer.command("update-from-template")
    assert [action.name for action in designer.obj.actions] == ["perch", "stand"]


def test_chosen_features_are_merged(at_cupboard):
    def tick_the_first(designer, dialog):
        features = named(dialog, "Features")
        designer.click(
            features.viewport(), QPoint(12, features.visualItemRect(features.item(0)).center().y())
        )
        accept(designer, dialog)

    with at_cupboard.answering(choose_file(SAMPLES / "door.synoptic"), tick_the_first):
        at_cupboard.command("merge-features")
    assert [machine.name for machine in at_cupboard.obj.machines] == [
        "Door State",
        "Open",
        "Follow Door",
    ]


def test_a_template_cannot_replace_its_own_object_by_another_name(
    at_cupboard, tmp_path, monkeypatch
):
    designer, path = at_cupboard, at_cupboard.workspace.path
    designer.command("template-door")
    (tmp_path / "inner").mkdir()
    roundabout, before = tmp_path / "inner" / ".." / path.name, path.read_bytes()
    monkeypatch.setattr(dialogs, "ask_file_to_write", lambda *_: roundabout)
    designer.command("save-template")
    assert "has no mesh" in designer.window.toast.text and path.read_bytes() == before

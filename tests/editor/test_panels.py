import math

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QSlider

from editor.panels.problems import ProblemsPanel
from editor.workspace import Workspace
from synoptic.checking.problems import Problem
from synoptic.model import Sweep
from tests.editor.driving import CTRL, LEFT, PLAIN, accept, choose_file, named
from tests.editor.things import AWKWARD_NAME, cupboard, write_box_mesh


def drop_on(designer, key):
    """The platform's drag loop cannot be driven from inside the program: this is how it ends."""
    tree, (_, spot) = designer.tab.outliner.tree, designer.outliner_spot(key)
    data = tree.mimeData(tree.selectedItems())
    tree.dropEvent(QDropEvent(QPointF(spot), Qt.DropAction.MoveAction, data, LEFT, PLAIN))
    designer.wait()


def test_selection_goes_both_ways(at_cupboard):
    designer, outliner = at_cupboard, at_cupboard.tab.outliner
    designer.click_in_outliner("lid")
    designer.click_in_outliner("knob", CTRL)
    assert designer.workspace.selection == ("lid", "knob")
    designer.click_at((0.1, -0.25, 0.4))
    assert outliner.tree.selectedItems() == [outliner.items["door"]]
    assert named(designer.tab.properties, "Name").text() == "Door"
    designer.click_in_outliner(":object")
    assert designer.workspace.selection == ()


def test_rename_in_place_keeps_any_text_and_refuses_none(at_cupboard):
    designer = at_cupboard
    designer.click_in_outliner("door")
    designer.keys("F2")
    designer.type(AWKWARD_NAME)
    assert designer.obj.by_id["door"].name == AWKWARD_NAME
    designer.double_click(*designer.outliner_spot("door"))
    designer.keys("Backspace")
    designer.keys("Return")
    assert "needs a name" in designer.window.toast.text
    assert designer.tab.outliner.items["door"].text(0) == AWKWARD_NAME


def test_dropping_reparents_but_not_onto_its_own_child(at_cupboard):
    designer, items = at_cupboard, lambda: at_cupboard.tab.outliner.items
    designer.click_in_outliner("body")
    drop_on(designer, "door")
    assert "cannot also be its parent" in designer.window.toast.text
    assert designer.obj == cupboard()
    designer.click_in_outliner("door", CTRL)
    drop_on(designer, "lid")
    assert [part.parent for part in designer.obj.parts] == ["lid", "body", None]
    assert items()["body"].parent() is items()["lid"]


def test_the_eye_hides_a_branch_and_is_no_edit(at_cupboard):
    view, spot = at_cupboard.outliner_spot("body")
    eye = QPoint(view.width() - 12, spot.y())
    at_cupboard.click(view, eye)
    assert at_cupboard.workspace.hidden == {"body", "door"}
    assert at_cupboard.workspace.selection == () and not at_cupboard.workspace.modified
    at_cupboard.click(view, eye)
    assert not at_cupboard.workspace.hidden


def test_the_filter_keeps_matches_and_their_parents(at_cupboard):
    at_cupboard.type_in("Filter", "doo")
    items = at_cupboard.tab.outliner.items
    assert [key for key, item in items.items() if not item.isHidden()] == [
        ":object",
        "body",
        "door",
    ]


def test_the_context_menu_acts_on_the_clicked_row(at_cupboard):
    at_cupboard.click_in_outliner("shelf", button=Qt.MouseButton.RightButton)
    menu, delete = QApplication.activePopupWidget(), at_cupboard.window.commands["delete"]
    at_cupboard.click(menu, menu.actionGeometry(delete).center())
    assert at_cupboard.obj.slots == ()


def test_the_object_s_fields_take_one_undo_step_each(at_cupboard):
    designer = at_cupboard
    typed = {"Tags": "oak, old,oak", "Mass": "2,5", "Capacity": "2*3", "Smell": "Of wax"}
    for label, text in typed.items():
        designer.type_in(label, text)
    designer.type_in("Size", "1.5")
    designer.press("Can be picked up")
    obj = designer.obj
    assert (obj.tags, obj.mass_kg, obj.capacity, obj.size) == (("oak", "old"), 2.5, 6, 1)
    assert (obj.senses, obj.portable) == ({"smell": "Of wax"}, True)
    for _ in range(5):
        assert designer.obj != cupboard()
        designer.keys("Ctrl+Z")
    assert designer.obj == cupboard()


def test_typing_left_behind_goes_to_what_it_was_typed_for(at_cupboard):
    at_cupboard.click_in_outliner("door")
    at_cupboard.type_in("Name", "Flap", enter=False)
    at_cupboard.click_in_outliner("lid")
    assert [part.name for part in at_cupboard.obj.parts] == ["Body", "Flap", "Lid"]


def test_a_joint_is_typed_in_degrees_tried_and_kept_sound(at_cupboard):
    designer, panel = at_cupboard, at_cupboard.tab.properties
    designer.click_in_outliner("door")
    designer.type_in("Upper limit", "120")
    assert designer.obj.by_id["door"].joint.limits == pytest.approx((0, 2 * math.pi / 3), abs=1e-5)
    before = designer.obj
    designer.type_in(z := named(panel, "Axis").fields[2], "0")
    assert "no length" in designer.window.toast.text and z.text() == "1"
    slider = named(panel, "Try it").findChild(QSlider)
    designer.drag(slider, [QPoint(6, slider.height() // 2), QPoint(slider.width() + 9, 9)])
    assert designer.workspace.joints["door"] == pytest.approx(2 * math.pi / 3, abs=1e-5)
    assert named(panel, "Tried value").text() == "120°"
    assert designer.obj is before


def test_a_slide_is_added_and_its_keep_out_area_derived_and_taken_over(at_cupboard):
    designer = at_cupboard
    designer.click_in_outliner("door")
    designer.choose("Type", "Fixed")
    assert designer.obj.by_id["door"].joint is None
    designer.choose("Type", "Slide")
    designer.type_in("Upper limit", "40 cm")
    assert designer.obj.by_id["door"].joint.limits == (0, 0.4)
    designer.press("Derive Keep-Out Area")
    (sweep,) = (surface for surface in designer.obj.surfaces if surface.derived == Sweep("door"))
    designer.click_in_outliner(sweep.id)
    designer.press("Take Over")
    assert designer.obj.by_id[sweep.id].derived is None


def test_a_surface_leaves_its_role_when_its_kind_changes(at_cupboard):
    designer = at_cupboard
    designer.click_in_outliner("knob")
    designer.choose("Role", "Grip")
    designer.choose("Grip", "Small wrap")
    designer.choose("Approach", "From above")
    knob = designer.obj.by_id["knob"]
    assert (knob.hand, knob.approach) == ("small_wrap", (0, 0, -1))
    assert designer.obj.by_id["role_grip"].targets == ("knob",)
    designer.choose("Kind", "Keep out (negative)")
    assert designer.obj.by_id["role_grip"].targets == ()
    assert "no longer fills the role Grip" in designer.window.toast.text


def test_a_role_is_bound_by_ticking(at_cupboard):
    at_cupboard.click_in_outliner("role_grip")
    targets = named(at_cupboard.tab.properties, "Filled by")
    at_cupboard.click(targets.viewport(), QPoint(12, targets.sizeHintForRow(0) // 2))
    assert at_cupboard.obj.by_id["role_grip"].targets == ("knob",)


def test_a_slot_takes_a_sample_or_a_mesh_at_its_real_height(at_cupboard, tmp_path):
    designer = at_cupboard
    designer.click_in_outliner("shelf")
    designer.choose("Holds", "Mug (sample)")
    assert designer.obj.slots[0].content.name == "Mug"

    def ten_centimetres(designer, dialog):
        designer.type_in("Real height", "10 cm", enter=False)
        accept(designer, dialog)

    with designer.answering(choose_file(write_box_mesh(tmp_path / "tin.obj")), ten_centimetres):
        designer.choose("Holds", "An object or mesh file…")
    assert designer.obj.slots[0].content.bounds[1, 2] == pytest.approx(0.1)
    designer.choose("Holds", "Nothing")
    assert designer.obj.slots[0].content is None


def test_next_problem_gets_past_two_about_one_thing_and_one_about_nothing(qtbot, monkeypatch):
    subjects = "door", "door", "", "lid"
    found = [Problem("made-up", "error", str(n), subject) for n, subject in enumerate(subjects)]
    monkeypatch.setattr("editor.panels.problems.find_problems", lambda _: found)
    workspace, told = Workspace(cupboard()), []
    workspace.informed.connect(lambda message: told.append(message))
    qtbot.addWidget(panel := ProblemsPanel(workspace))
    qtbot.waitUntil(lambda: panel.up_to_date)
    for _ in range(5):
        panel.show_next()
    workspace.select("lid")
    panel.show_next()
    assert told == ["0", "1", "2", "3", "0", "0"]

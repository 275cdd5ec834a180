"""Making and keeping scenes, through the window."""

import gc
import json
import weakref

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QPushButton, QSlider

from editor.shell.samples import FOLDER
from editor.widgets.quantity import QuantityEdit
from synoptic.formats.scene_file import open_scene
from synoptic.model import Route, Scene, Stop
from synoptic.model.edits.scenes import place
from tests.editor.driving import LEFT, PLAIN, choose_file, press, wait_until
from tests.editor.scenes import copy_samples, listed, open_draft, pick_from_library, small_room
from tests.editor.things import AWKWARD_NAME, open_saved


def drop(designer, path, world_point):
    data, window = QMimeData(), designer.window
    data.setUrls([QUrl.fromLocalFile(path)])
    spot = designer.tab.viewport.mapTo(window, designer.pixel(world_point))
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = kind(QPointF(spot), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(window.windowHandle(), event)
        designer.wait()


@pytest.mark.slow
def test_a_flat_from_nothing_is_saved_and_undone_a_gesture_at_a_time(designer, tmp_path):
    designer.press("Lay Out a Scene")
    designer.drag_through((-3, -2, 0), (1, 2, 0))
    designer.drag_through((1, -2, 0), (4, 2, 0))
    pick_from_library(designer, "door")
    designer.click_at((0.8, 0, 0))
    drop(designer, FOLDER / "chair.synoptic", (2.5, 0, 0))
    designer.keys("R")
    designer.keys("A")
    designer.click_at((-2, 0, 0))
    designer.keys("T")
    designer.click_at((2.5, 0, 0.45))
    designer.keys("Return")
    scene = designer.obj
    door, chair = scene.placements
    assert (len(scene.walls), len(scene.floors), door.cuts, door.position[0]) == (7, 2, True, 1)
    assert (chair.position, round(chair.yaw_rad, 2)) == ((2.5, 0, 0), 1.57)
    (stop,) = scene.get(Route, scene.agents[0].route).stops
    assert (stop.placement, stop.action) == (chair.id, "sit")
    wait_until(lambda: designer.tab.problems.up_to_date)
    assert designer.tab.problems.problems == []

    path = tmp_path / "flat.synscene"
    with designer.answering(press("Cancel")):
        designer.keys("Ctrl+W")
    with designer.answering(choose_file(path)):
        designer.keys("Ctrl+S")
    assert open_scene(path) == scene and designer.window.preferences.recent == [path]
    for _ in range(7):
        assert designer.obj != Scene(scene.name)
        designer.keys("Ctrl+Z")
    assert designer.obj == Scene(scene.name)
    with designer.answering(press("Don't Save")):
        designer.keys("Ctrl+W")
    assert designer.window.tabs == [] and open_scene(path) == scene


@pytest.mark.slow
def test_every_field_of_every_record_has_a_control(designer, tmp_path):
    """Each control on each page is worked, and between them they must change every field."""
    draft = small_room(tmp_path)
    copy_samples(tmp_path, "mug", "glass")
    mug = place(draft, tmp_path / "mug.synoptic")
    draft.add(Route, "Round", stops=(Stop((0, 0, 0)),))
    tab = open_draft(designer, draft, tmp_path)
    designer.patient = False

    def records():
        return [designer.obj, *designer.obj.entities(), *designer.obj.routes[0].stops]

    def name_of(control):
        """Rows that are made afresh, as when a motive follows one more, are not worked again."""
        return type(control), control.accessibleName(), control.parentWidget().accessibleName()

    def work(control):
        if isinstance(control, QuantityEdit):
            control.setFocus()
            designer.keys("Up")
        elif isinstance(control, QLineEdit):
            control.setFocus()
            designer.type("x")
        elif isinstance(control, QSlider):
            control.setFocus()
            designer.keys("Right")
        elif isinstance(control, QComboBox):
            control.setFocus()
            designer.keys("Down" if control.currentIndex() < control.count() - 1 else "Up")
        elif isinstance(control, QCheckBox) or control.text() == "Give a Mind":
            designer.click(control)
        elif control.text() == "Use Another File…":
            with designer.answering(choose_file(tmp_path / "glass.synoptic")):
                designer.click(control)

    changed = set()
    for key in ("", "floor", "wall", "fridge", mug.id, "ann", "round"):
        designer.workspace.select(key)
        worked = []
        kinds = QLineEdit, QSlider, QComboBox, QCheckBox, QPushButton
        while fresh := [
            control
            for kind in kinds
            for control in tab.properties.page.findChildren(kind)
            if control.isVisibleTo(tab.properties.page) and name_of(control) not in worked
        ]:
            worked.append(name_of(control := fresh[0]))
            if key == "fridge" and isinstance(control, QPushButton):
                continue  # the mug needs its slots
            before = records()
            work(control)
            for old, new in zip(before, records(), strict=True):
                fields = (f for f in old.__struct_fields__ if getattr(old, f) != getattr(new, f))
                changed |= {(type(old), field) for field in fields}

    every = {
        (kind, field) for kind in (Scene, Stop, *Scene.tables) for field in kind.__struct_fields__
    }
    missed = {(kind.__name__, field) for kind, field in every - changed}
    assert {each for each in missed if each[1] not in ("id", "unknown_fields")} == set()


def test_a_missing_object_is_labelled_kept_when_saved_and_relinked(designer, tmp_path):
    draft = small_room(tmp_path)
    for x in (0, 1):
        place(draft, tmp_path / "gone.synoptic", (x, -1, 0), name=AWKWARD_NAME)
    tab = open_draft(designer, draft, tmp_path)

    def warnings():
        return [c.text for c, *_ in tab.viewport.captions.shown if c.look == "warning"]

    assert f"{AWKWARD_NAME}: cannot read gone.synoptic" in warnings()
    designer.drag_through((1, -1, 0.4), (1.5, -1, 0.4))
    designer.keys("Ctrl+S")
    saved = json.loads(designer.workspace.path.read_text())["placements"][2]
    assert (saved["file"], saved["position"]) == ("gone.synoptic", [1.5, -1, 0])

    wait_until(lambda: tab.problems.up_to_date)
    with designer.answering(choose_file(FOLDER / "chair.synoptic")):
        designer.press("Relink…", tab.problems)
    assert [designer.workspace.cast.of(p).name for p in designer.obj.placements[1:]] == [
        "Chair"
    ] * 2
    assert warnings() == []
    wait_until(lambda: not tab.problems.problems)


def test_a_broken_scene_gives_one_message_and_no_tab(designer, tmp_path):
    (path := tmp_path / "bad.synscene").write_text(
        '{"format": "synscene", "version": 1, "walls": 3}'
    )
    with designer.answering(choose_file(path), press("OK")) as messages:
        designer.keys("Ctrl+O")
    assert "bad.synscene" in messages[0] and designer.window.tabs == []


def test_the_library_lists_the_scenes_folder_and_added_ones_and_searches_tags(designer, tmp_path):
    copy_samples(extra := tmp_path / "extra", "mug")
    tab = open_draft(designer, small_room(tmp_path / "own"), tmp_path / "own")
    assert listed(designer)[0] == tmp_path / "own" / "fridge.synoptic"
    designer.type_in("Search the library", "CUP", enter=False)
    assert (
        {"glass", "mug"}
        <= {path.stem for path in listed(designer)}
        < {p.stem for p in FOLDER.iterdir()}
    )
    assert "fridge" not in {path.stem for path in listed(designer)}
    with designer.answering(choose_file(extra)):
        designer.press("Add a folder")
    assert listed(designer) == [extra / "mug.synoptic"]
    assert designer.window.preferences.library == [extra]
    designer.press("Remove this folder from the library", tab.library)
    assert extra / "mug.synoptic" not in listed(designer)


@pytest.mark.slow
def test_each_kind_of_tab_has_its_own_tools_menus_and_keys(designer, tmp_path):
    def menus():
        actions = designer.window.menuBar().actions()
        return {action.text().replace("&", "") for action in actions if action.isVisible()}

    scene = open_draft(designer, small_room(tmp_path), tmp_path)
    assert "Scene" in menus() and not {"Object", "Surface", "Behavior"} & menus()
    for tool_id in scene.tools:
        designer.pick_tool(tool_id)
        assert designer.window.hint.text() == scene.tool.hint != ""
    designer.keys("P")
    cupboard = open_saved(designer, tmp_path / "cupboard.synoptic")
    designer.keys("P")
    assert (scene.tool.id, cupboard.tool.id) == ("place", "make-part")
    assert "Scene" not in menus() and "Object" in menus()


def test_a_sample_that_is_opened_from_a_scene_and_saved_takes_its_place(designer, tmp_path):
    draft = small_room(tmp_path)
    chair = place(draft, FOLDER / "chair.synoptic", (0, -1, 0))
    scene = open_draft(designer, draft, tmp_path)
    designer.double_click(scene.viewport.canvas, designer.pixel((0, -1, 0.45)))
    assert designer.workspace.path == FOLDER / "chair.synoptic"
    designer.type_in("Name", "Throne")
    with designer.answering(choose_file(copy := tmp_path / "throne.synoptic")):
        designer.keys("Ctrl+S")
    assert scene.workspace.obj.by_id[chair.id] == replace(chair, file=copy.as_posix())
    assert scene.workspace.cast.objects[copy.as_posix()].name == "Throne"


def test_a_closed_scene_is_not_kept_by_what_was_opened_from_it(designer, tmp_path):
    draft = small_room(tmp_path)
    place(draft, FOLDER / "chair.synoptic", (0, -1, 0))
    scene = open_draft(designer, draft, tmp_path)
    designer.double_click(scene.viewport.canvas, designer.pixel((0, -1, 0.45)))
    designer.window.remove_document(scene)
    kept = weakref.ref(scene.workspace)
    del scene
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert kept() is None

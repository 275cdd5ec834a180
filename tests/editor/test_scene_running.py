"""Watching and commanding a scene, through the window."""

import gc

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel

from synoptic.formats import native
from synoptic.model import Route, Stop
from synoptic.rehearsal.frame import Frame
from synoptic.scenes.simulation import Simulation
from tests.editor.driving import wait_until
from tests.editor.scenes import open_draft, small_room
from tests.editor.things import AWKWARD_NAME


@pytest.fixture
def tab(designer, tmp_path):
    """Ann walks to and fro. Waiting for all jobs to end would not do while she does."""
    draft = small_room(tmp_path)
    route = draft.add(Route, "Round", stops=(Stop((-1, -1, 0)), Stop((1, 0, 0))))
    draft.update(draft.obj.agents[0], route=route.id)
    tab = open_draft(designer, draft, tmp_path)
    designer.patient = False
    return tab


def fridge_in(tab):
    return next(pose for pose in tab.workspace.frame.objects if pose.entity == "fridge")


def said(tab):
    return tab.console.log.toPlainText()


def step(designer, tab):
    tick = tab.player.tick
    designer.keys("F10")
    wait_until(lambda: tab.player.tick == tick + 6)


def test_a_run_is_the_simulations_own_keeps_no_history_and_follows_edits(designer, tab):
    designer.type_in("Seed", "7")
    designer.keys("F5")
    wait_until(lambda: tab.player.tick > 40)
    designer.keys("F5")
    designer.wait()
    step(designer, tab)
    alone = Simulation(designer.obj, designer.workspace.cast, seed=7)
    for _ in range(tab.player.tick):
        alone.step()
    shown = tab.workspace.frame.agents[0].bones
    assert shown == pytest.approx(alone.frame().agents[0].bones, abs=0.02)
    assert np.linalg.norm(shown[0, :3, 3] - (1, 0, 0)) > 0.1
    frames = [each for each in gc.get_objects() if type(each) is Frame]
    assert sum(any(a.entity == "ann" for a in frame.agents) for frame in frames) <= 2

    designer.click_in_outliner("ann")
    designer.type_in("Height", "1.3")
    wait_until(lambda: tab.workspace.frame.agents[0].body.height_m == 1.3)
    assert tab.player.tick == 0
    designer.pick_tool("wall")
    assert tab.workspace.frame is None and not tab.player.active


@pytest.mark.drawn
@pytest.mark.slow
def test_the_console_completes_suggests_remembers_and_shows_speech(designer, tab):
    prompt, log = tab.console.prompt, tab.console.log
    designer.keys("/")
    designer.type("open the f", enter=False)
    wait_until(prompt.completing.popup().isVisible)
    designer.keys("Down")
    designer.keys("Tab")
    assert prompt.text() == "open the Fridge" and not tab.player.active

    designer.keys("Ctrl+A")
    designer.type("flurb the fridge")
    wait_until(lambda: "Try:" in said(tab))
    assert not tab.player.playing
    suggestion = tab.console.lines[-1][2][0]
    cursor = log.document().find(suggestion, said(tab).index("Try:"))
    cursor.setPosition(cursor.selectionStart())
    designer.click(log.viewport(), log.cursorRect(cursor).center() + QPoint(6, 0))
    wait_until(lambda: tab.player.playing)
    assert f"› {suggestion}" in said(tab)

    designer.type(f"say {AWKWARD_NAME} hello")
    wait_until(lambda: any(c.look == "speech" for c, *_ in tab.viewport.captions.shown))
    assert f"› say {AWKWARD_NAME} hello" in said(tab)
    for _ in range(3):
        designer.keys("Up")
    assert prompt.text() == "flurb the fridge"


def test_a_click_lists_offers_with_reasons_and_one_can_be_chosen(designer, tab):
    step(designer, tab)
    designer.click_at((-1, 1.5, 1.68))
    wait_until(QApplication.activePopupWidget)
    menu = QApplication.activePopupWidget()
    items = {item.text(): item for item in menu.actions()}
    assert items["Open"].isEnabled() and not items["Close"].isEnabled()
    assert any("Closed" in note.text() for note in menu.findChildren(QLabel))
    designer.click(menu, menu.actionGeometry(items["Open"]).center())
    wait_until(lambda: tab.player.playing)
    assert "Ann: open the Fridge" in said(tab)

    tab.player.order(lambda run: run.order("Eaten apple", "eat"))
    wait_until(lambda: "Eaten apple" in designer.window.toast.text)
    assert tab.player.playing


def test_a_saved_change_reloads_into_the_running_scene_from_here_or_outside(
    designer, tab, tmp_path
):
    path = tmp_path / "fridge.synoptic"
    step(designer, tab)
    designer.double_click(tab.viewport.canvas, designer.pixel((-1, 1.5, 1.68)))
    wait_until(lambda: designer.tab is not tab)
    designer.type_in("Name", "Larder")
    designer.keys("Ctrl+S")
    designer.wait()
    designer.keys("Ctrl+W")
    wait_until(lambda: fridge_in(tab).obj.name == "Larder")
    assert QApplication.activePopupWidget() is None

    good = native.load(path)
    path.write_text("{")
    wait_until(lambda: "fridge.synoptic" in said(tab))
    assert fridge_in(tab).obj.name == "Larder"
    native.save(replace(good, name="Icebox"), path)
    wait_until(lambda: fridge_in(tab).obj.name == "Icebox")
    assert tab.player.tick == 6 and not tab.workspace.modified

import multiprocessing

import pytest

from editor.checking import panel as check_panel
from editor.checking.key import HeatKey
from editor.tools.overlay import Triangles
from synoptic.formats.native import save
from synoptic.formats.scene_file import save_scene
from synoptic.model import Placement, Scene
from tests.checking.spoiled import barrier
from tests.editor.driving import wait_until


@pytest.fixture
def barrier_file(tmp_path):
    save(barrier(), tmp_path / "barrier.synoptic")
    return tmp_path / "barrier.synoptic"


@pytest.fixture
def no_workers(monkeypatch):
    """Starting them would take most of the test's time."""
    monkeypatch.setattr(check_panel, "cores", lambda: 0)


def run_check(designer, trials):
    designer.show_panel("Check")
    designer.type_in("Trials", str(trials))
    designer.keys("Ctrl+K")
    designer.wait()
    return designer.tab.check


def click_card(designer, words):
    findings = designer.tab.check.findings
    card = next(card for card in findings.cards if words in card.accessibleName())
    findings.ensureWidgetVisible(card)
    designer.click(card)


def has_heat(designer):
    return any(isinstance(mark, Triangles) for mark in designer.tab.viewport.contents.marks)


def test_check_replay_fix_and_undo(designer, barrier_file, no_workers, monkeypatch):
    monkeypatch.setattr("synoptic.checking.remedies._ENOUGH", 1)
    designer.open(barrier_file)
    before = designer.obj
    panel = run_check(designer, 1)
    assert panel.verdict.text() == "Fails" and has_heat(designer)
    key, viewport = designer.tab.viewport.findChild(HeatKey), designer.tab.viewport
    assert key.isVisible() and key.x() > viewport.width() / 2
    assert viewport.rect().contains(key.geometry())
    assert [band.rate.passed for band in panel.plot.bands] == [0]

    click_card(designer, "Body runs into something: Arm")
    wait_until(lambda: designer.workspace.frame)
    cause = panel.shown.cause
    assert designer.workspace.frame.tick == cause.tick and not designer.tab.player.playing
    assert [caption.text for caption in designer.tab.viewport.contents.captions] == [cause.reason]

    designer.press("Reset")
    panel.findings.verticalScrollBar().setValue(0)
    designer.press("Apply")
    assert designer.obj != before and panel.verdict.text() == "Passes"
    designer.keys("Ctrl+Z")
    assert designer.obj == before and panel.verdict.text() == "Fails"

    designer.type_in("Shortest", "130 cm")
    assert designer.obj.heights_m == (1.3, 1.95)
    assert panel.verdict.text() == "Changed since this check"
    assert not any("Keep out" in card.accessibleName() for card in panel.findings.cards)
    designer.show_panel("Graph")
    assert not has_heat(designer)


@pytest.mark.slow
def test_a_failure_is_no_longer_ringed_after_the_next_check(
    designer, barrier_file, no_workers, monkeypatch
):
    monkeypatch.setattr("synoptic.checking.batch.find_remedies", lambda *_: [])
    designer.open(barrier_file)
    panel = run_check(designer, 1)
    assert "No automatic fix" in panel.findings.cards[-1].accessibleName()
    click_card(designer, "Body runs into something: Arm")
    wait_until(lambda: designer.tab.viewport.contents.captions)
    designer.type_in("Tallest", "190 cm")
    run_check(designer, 1)
    assert panel.shown is None and not designer.tab.viewport.contents.captions


def test_tab_goes_through_the_settings_from_left_to_right(designer, barrier_file):
    designer.open(barrier_file)
    designer.show_panel("Check")
    designer.type_in("Trials", "8", enter=False)
    for height in ("1.2", "2"):
        designer.keys("Tab")
        designer.type(height, enter=height == "2")
    assert designer.obj.heights_m == (1.2, 2.0)


def test_cancel_stops_the_workers(designer, barrier_file):
    designer.open(barrier_file)
    designer.patient = False
    designer.press("Check", designer.window.workbench.shelf)
    wait_until(multiprocessing.active_children)
    designer.press("Cancel the check")
    designer.wait()
    assert designer.tab.check.results is None and multiprocessing.active_children() == []


@pytest.mark.drawn
@pytest.mark.slow
def test_a_failure_in_a_scene_is_replayed_where_the_object_stands(
    designer, barrier_file, no_workers, monkeypatch
):
    monkeypatch.setattr("synoptic.checking.batch.find_remedies", lambda *_: [])
    placement = Placement("gate", "Gate", str(barrier_file), (10.0, 5.0, 0.0), 2.0)
    save_scene(
        Scene("Yard", placements=(placement,)), file := barrier_file.with_suffix(".synscene")
    )
    designer.open(file)
    panel = run_check(designer, 1)
    assert panel.rows.row.entry.name == "Gate" and has_heat(designer)
    click_card(designer, "Arm")
    contents = designer.tab.viewport.contents
    assert panel.moment.value() == panel.shown.cause.tick
    assert contents.agents[0].pose[0, :2, 3] == pytest.approx((10, 5), abs=0.8)
    assert [caption.text for caption in contents.captions] == [panel.shown.cause.reason]

"""Watching and editing people, through the window."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from editor.tools.overlay import Label
from editor.viewport.contents import Caption
from synoptic import Mind, Simulation
from tests.editor.driving import choose_file, named, spin, wait_until
from tests.editor.scenes import open_draft
from tests.household.homes import OBEDIENT, Home


def open_home(designer, tmp_path, mind):
    """Ann, a TV, and seats that face away from it."""
    home = Home(half_m=4.0)
    home.place("tv", 0, 3)
    home.place("chair", 3, -3)
    home.place("sofa", -2, -3)
    home.add(y=0.0, mind=mind)
    return open_draft(designer, home.draft, tmp_path)


def turn_to(designer, title):
    designer.show_panel("Household")
    tabs = designer.tab.household.tabs
    index = [tabs.tabText(index) for index in range(tabs.count())].index(title)
    designer.click(tabs, tabs.tabRect(index).center())


def cells(table):
    columns, items = range(table.columnCount()), range(table.topLevelItemCount())
    return [[table.topLevelItem(row).text(column) for column in columns] for row in items]


def click_row(designer, table, row):
    designer.click(table.viewport(), table.visualItemRect(table.topLevelItem(row)).center())


@pytest.mark.slow
def test_a_new_mind_chooses_says_why_and_resumes_from_a_saved_run(designer, tmp_path):
    tab = open_home(designer, tmp_path, mind=None)
    panel = tab.household
    designer.click_in_outliner("ann")
    designer.press("Give a Mind")
    designer.type_in("fun starts", "-60")
    designer.press("Add a relationship")
    wait_until(
        lambda: not named(tab.properties, "Strength", QLineEdit).visibleRegion().isEmpty(), 5
    )
    assert designer.obj.agents[0].mind.motives == {"fun": -60}

    designer.keys("F10")
    designer.command("skip-hour")
    assert panel.clock.text() == "Day 1, 09:00" and not tab.player.playing
    turn_to(designer, "Motives")
    fun = panel.motives.plot.curves["fun"].getData()[1]
    assert fun[0] == pytest.approx(-60, abs=1) and fun[-1] > -30
    designer.click(panel.motives.bars["fun"])
    assert "fun" not in panel.motives.plot.curves

    turn_to(designer, "Objects")
    assert designer.workspace.selection == ("ann",)  # getting the keyboard picks no row
    assert cells(panel.usage)[0][0::3] == ["Chair", "Never used. It has no advert"]
    click_row(designer, panel.usage, 0)
    assert designer.workspace.selection == ("chair",)
    turn_to(designer, "Why?")
    assert cells(panel.choices.choices)[-1][1] == "watch: Tv"
    assert "fun is at -60" in panel.choices.reasons.text()
    click_row(designer, panel.choices.options, 1)
    assert "Nobody bothers for less than 10" in panel.choices.reasons.text()

    with designer.answering(choose_file(path := tmp_path / "monday.synrun")):
        designer.command("save-run")
    designer.open(path)
    resumed = designer.tab.player
    assert resumed is not tab.player and resumed.tick == tab.player.tick
    assert resumed.life.people[0].motives == tab.player.life.people[0].motives


def test_orders_queue_and_are_cancelled_and_so_is_a_fast_forward(designer, tmp_path, monkeypatch):
    tab = open_home(designer, tmp_path, OBEDIENT)
    queue, designer.patient = tab.household.queue, False
    turn_to(designer, "Queue")
    for order in ("watch the TV", "sit on the chair"):
        designer.type_in("Command", order)
    wait_until(lambda: len(queue.table.rows) == 2, 60)
    designer.keys("F5")
    designer.wait()
    assert cells(queue.table) == [
        ["watch the TV", "Now", "You"],
        ["sit on the chair", "Waiting", "You"],
    ]
    click_row(designer, queue.table, 1)
    designer.press("Cancel It")
    designer.wait()
    assert [row[0] for row in cells(queue.table)] == ["watch the TV"]

    monkeypatch.setattr(Simulation, "skip_quiet", lambda *_: None)  # or the day is over at once
    designer.command("skip-day")
    cancel = designer.window.job_bar.cancel_button
    wait_until(cancel.isVisible, 60)
    designer.click(cancel)
    designer.wait()
    assert tab.player.active and not tab.player.skipping
    assert 0 < tab.player.life.time_s == pytest.approx(tab.player.time_s)
    assert tab.player.time_s < 86_400


def test_scores_are_drawn_explained_and_follow_the_object(designer, tmp_path):
    tab = open_home(designer, tmp_path, Mind())
    designer.click_in_outliner("tv")
    designer.press("Watch")
    assert "17" in [text for text, _ in tab.viewport.captions.scores]
    best = designer.workspace.survey.destinations[0]
    for pixel in (designer.pixel(best.point) + QPoint(dx, 0) for dx in (1, 0)):
        QTest.mouseMove(
            designer.window.windowHandle(), tab.viewport.canvas.mapTo(designer.window, pixel)
        )
    spin()
    (label,) = (each for each in tab.tool.drawings(tab.viewport.view()) if isinstance(each, Label))
    words = label.text.replace("\n", " ")
    assert "This tile scores 17: +10" in words and "tried first" in words

    designer.type_in("X", "1")
    assert designer.workspace.survey.point[0] == pytest.approx(1, abs=0.01)
    designer.press("Hide the scores")
    assert tab.viewport.captions.scores == []


def test_a_face_or_a_thought_is_never_taken_for_somebody_elses(designer, tmp_path):
    viewport = open_home(designer, tmp_path, Mind()).viewport
    view, ann = viewport.view(), (0.0, 0.0, 1.0)
    heights = ((0.0, 0.0, 1 + step / 20) for step in range(100))
    bob = next(point for point in heights if view.project(ann)[1] - view.project(point)[1] > 30)
    viewport.captions.show_captions(
        [
            Caption(ann, "Ann"),
            Caption(ann, "Starving!", "thought", "mad"),
            Caption(bob, "Bob"),
            Caption(bob, "", "thought", "happy"),
        ],
        view,
    )
    shown = {(caption.text, caption.face) for caption, *_ in viewport.captions.shown}
    assert shown == {("Ann", "plain"), ("Bob", "happy"), ("Ann: Starving!", "mad")}

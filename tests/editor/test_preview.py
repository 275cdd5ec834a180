import numpy as np
import pytest

from synoptic.agent.skeleton import BONE
from synoptic.model import Part, Surface
from tests.assets import SAMPLES
from tests.editor.driving import wait_until
from tests.editor.previewing import play_to_the_end, scrub_to
from tests.graph.driving import click_on


@pytest.fixture
def at_drawers(designer):
    designer.open(SAMPLES / "drawers.synoptic")
    return designer


def player_of(designer):
    return designer.tab.preview.player


def tick_of(recording, kind, cause):
    return next(
        event.tick for event in recording.events if (event.kind, event.cause) == (kind, cause)
    )


def show_preview_tab(designer, index):
    bar = designer.tab.preview.tabs.tabBar()
    designer.click(bar, bar.tabRect(index).center())


def pixels(designer):
    image = designer.tab.viewport.grab_image()
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


@pytest.mark.drawn
def test_play_pause_step_and_reset(at_drawers):
    designer, player = at_drawers, player_of(at_drawers)
    before = pixels(designer)
    designer.choose("Speed", "4×")
    designer.press("Step")
    wait_until(lambda: player.tick > 0 and not player.playing)
    assert [e.name for e in designer.workspace.frame.events if e.kind == "step-done"] == [
        "transfer"
    ]
    assert "open_path_in_place" in designer.workspace.frame.active
    assert np.abs(pixels(designer) - before).mean() > 0.5

    designer.choose("Speed", "0.1×")
    designer.press("Play")
    stepped_to = player.tick
    wait_until(lambda: player.tick > stepped_to)
    designer.press("Pause")
    assert not player.playing
    designer.press("Reset")
    assert designer.workspace.frame is None


def test_an_abort_leaves_the_state_undetermined_and_the_next_action_goes_on_from_there(at_drawers):
    designer, player = at_drawers, player_of(at_drawers)
    whole = play_to_the_end(designer)
    assert not player.planning
    pulling = (
        tick_of(whole, kind, "from_open_path_moving") for kind in ("step-started", "step-done")
    )
    scrub_to(designer, sum(pulling) // 2)
    designer.press("Abort")
    wait_until(lambda: player.ended)
    assert "drawer_state_undetermined" in designer.workspace.frame.active
    assert 0.02 < designer.workspace.frame.objects[0].joints["top_drawer"] < 0.26

    designer.workspace.select("close")  # as a click in the graph's list does
    recording = play_to_the_end(designer)
    assert (recording.plan.actions, recording.states) == (
        ("open", "close"),
        {"Drawer State": "Closed"},
    )


@pytest.mark.slow
def test_an_action_that_is_not_on_offer_gets_a_lead_in(at_drawers):
    at_drawers.choose("Action", "close")
    recording = play_to_the_end(at_drawers)
    assert (recording.plan.actions, recording.failure) == (("open", "close"), None)


def test_a_breakpoint_pauses_and_a_log_line_selects_its_cause(at_drawers):
    designer, player, log = at_drawers, player_of(at_drawers), at_drawers.tab.preview.log
    click_on(designer, "open_path_hand_on_handle")
    designer.keys("F9")
    designer.choose("Speed", "4×")
    designer.keys("F5")
    wait_until(lambda: player.tick > 0 and not player.playing)
    assert player.tick == tick_of(player.take.recording, "state", "open_path_hand_on_handle")

    last = log.topLevelItem(log.topLevelItemCount() - 1)
    designer.click(log.viewport(), log.visualItemRect(last).center())
    assert designer.workspace.selection == ("from_open_path_in_place",)
    scrub_to(designer, 0)
    assert log.topLevelItemCount() == 1


@pytest.mark.slow
def test_an_edit_while_paused_is_replayed_to_the_same_moment(at_drawers):
    designer, player = at_drawers, player_of(at_drawers)
    first = play_to_the_end(designer)
    scrub_to(designer, 60)
    tick = player.tick
    designer.click_in_outliner("top_drawer")
    designer.type_in("Upper limit", "15 cm")
    wait_until(lambda: player.take.complete and player.take.recording.obj is designer.obj)
    assert (player.tick, designer.obj.get(Part, "top_drawer").joint.limits) == (tick, (0, 0.15))
    assert first.frames[-1].objects[0].joints == {"top_drawer": 0.28}
    assert player.take.recording.frames[-1].objects[0].joints == {"top_drawer": 0.15}


def test_a_failure_says_why(at_drawers):
    with at_drawers.workspace.edit("Spoil") as draft:
        draft.update(draft.obj.get(Surface, "handle"), part="carcass")
    play_to_the_end(at_drawers)
    verdict = at_drawers.tab.preview.verdict
    assert verdict.isVisible()
    assert "not touching 'Top drawer'" in verdict.text()


@pytest.mark.slow
def test_the_agent_can_be_resized_reseeded_and_dragged(at_drawers):
    designer, player = at_drawers, player_of(at_drawers)

    def hips():
        wait_until(lambda: not player.waiting)
        return designer.workspace.frame.agents[0].bones[BONE["Hips"], :3, 3]

    show_preview_tab(designer, 2)
    designer.press("Place the Agent")
    tall = hips()
    designer.type_in("Height", "120 cm")
    designer.choose("Hand", "Left-handed")
    assert hips()[2] / tall[2] == pytest.approx(1.2 / 1.75, rel=0.02)

    start = hips()
    designer.drag_through(start, start + np.array([0.5, 0, 0]))
    assert hips()[:2] == pytest.approx(start[:2] + np.array([0.5, 0]), abs=0.08)
    designer.keys("Ctrl+F5")
    wait_until(lambda: not player.waiting and player.take.complete)
    assert player.plan.seed != 0
    assert {event.limb for event in player.take.events if event.limb} == {"left_hand"}


@pytest.mark.slow
def test_variables_are_live(designer):
    designer.open(SAMPLES / "fridge.synoptic")
    show_preview_tab(designer, 1)
    watch = designer.tab.preview.watch
    assert (watch.topLevelItem(0).text(0), watch.topLevelItem(0).text(1)) == ("Snacks eaten", "0")
    play_to_the_end(designer)
    assert watch.topLevelItem(0).text(1) == "1"


@pytest.mark.slow
def test_space_plays_unless_a_tool_is_taking_a_typed_value(at_drawers):
    designer, player = at_drawers, player_of(at_drawers)
    designer.click_in_outliner("carcass")
    designer.pick_tool("move")
    designer.type("x20 cm")
    assert (player.active, designer.workspace.document.undo_label) == (False, "Move Carcass")
    designer.keys("Space")
    assert player.active

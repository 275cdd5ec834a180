"""A quick subset of scripts/motion_report.py: each sample, measured from skin and triangles."""

import itertools

import numpy as np
import pytest

from synoptic.agent.body import Body
from synoptic.checking.motion import measure
from synoptic.rehearsal.rehearsal import Plan, rehearse
from tests.agent.scenes import assert_sound, poses, ticks_of, way_of
from tests.assets import sample

ACTIONS = [
    ("door", "open close"),
    ("door-push", "open close"),
    ("door-sliding", "open close"),
    ("fridge", "snack"),
    ("fridge", "put"),
    ("drawers", "open close"),
    ("chair", "sit stand"),
    ("mug", "pick_up drink put_down"),
    ("bottle", "pour"),
]
BODIES = itertools.cycle([Body(1.2), Body(2.0, 0.8), Body(1.5, 0.2, "left"), Body(1.75)])


@pytest.mark.parametrize(("case", "body"), list(zip(ACTIONS, BODIES, strict=False)), ids=str)
def test_the_motion_keeps_to_every_limit(case, body):
    assert_sound(rehearse(sample(case[0]), Plan(tuple(case[1].split()), 1, body)))


TIGHT = {
    "a case before a stepping knee": ("suitcase", ("carry", "put_down"), 1, 1.75),
    "a case past a child's head": ("suitcase", ("carry", "put_down"), 2, 1.2),
    "a knee under the shoulder": ("can", ("throw",), 14, 2.0),
    "a foot that rolls in a wide side step": ("door-push", ("open", "close"), 6, 2.0),
    "a toe past the corner of a doorway": ("elevator", ("floor_2_to_1",), 24, 2.0),
    "a hand past a thigh on its way back": ("door", ("open", "close"), 24, 2.0),
    "a key in the other hand, by the open leaf": ("door-locked", ("open",), 20, 2.0),
    "an arm across the chest": ("door-locked", ("open",), 9, 2.0),
}


@pytest.mark.parametrize(("name", "actions", "seed", "height_m"), TIGHT.values(), ids=TIGHT)
@pytest.mark.slow
def test_a_tight_movement_keeps_to_every_limit(name, actions, seed, height_m):
    assert_sound(rehearse(sample(name), Plan(actions, seed, Body(height_m))))


def test_a_seed_repeats_exactly_and_another_stands_and_grips_elsewhere():
    first, again, other = (
        rehearse(sample("drawers"), Plan(("open",), s, start=(0, -2))) for s in (4, 4, 5)
    )
    assert np.array_equal(poses(first), poses(again))
    for bone in ("Root", "RightHand"):
        a, b = (way_of(r, bone)[ticks_of(r, "step-done", "grasp")[0]] for r in (first, other))
        assert np.linalg.norm(a - b) > 0.005


@pytest.mark.parametrize("step", range(5))
@pytest.mark.slow
def test_an_abort_in_any_step_ends_at_rest_and_the_action_can_be_done_again(step):
    door = sample("door")
    whole = rehearse(door, Plan(("open",)))
    starts = sorted({event.tick for event in whole.events if event.kind == "step-started"})
    starts = [tick for tick, later in itertools.pairwise(starts) if later - tick > 5] + starts[-1:]
    ends = [*starts[1:], starts[-1] + 40]
    recording = rehearse(
        door, Plan(("open", "open"), abort_ticks=((starts[step] + ends[step]) // 2,))
    )
    assert [e.kind for e in recording.events if e.kind.startswith("action-")][1] == "action-aborted"
    assert recording.failure is None and measure(recording).ok, str(measure(recording))
    assert way_of(recording, "RightHand")[-1, 2] == pytest.approx(
        way_of(recording, "RightHand")[0, 2], abs=0.02
    )


@pytest.mark.parametrize("tick", range(20, 50, 6))
def test_an_abort_with_a_foot_in_the_air_does_not_jerk_the_knees(tick):
    plan = Plan(("open",), 0, Body(1.5, 0.0), start=(0.0, -2.6), abort_ticks=(tick,))
    measures = measure(rehearse(sample("drawers"), plan))
    assert measures.ok, str(measures)

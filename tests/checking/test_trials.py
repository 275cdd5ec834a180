import dataclasses
import itertools
from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import binomtest

from synoptic.agent.body import Body
from synoptic.checking.casting import cast_trial
from synoptic.checking.heat import SCALE, floor_heat, handle_heat
from synoptic.checking.options import CheckOptions
from synoptic.checking.playing import play_trial, run_trial
from synoptic.checking.results import ActionResult, Rate, Report
from synoptic.checking.running import case_of, check
from synoptic.checking.suggestions import suggestions
from synoptic.checking.trial import Cause, Spot, Trial
from synoptic.errors import Cancelled, SynopticError
from synoptic.formats.native import load
from synoptic.geometry.distances import distances_to_mesh
from synoptic.geometry.mesh import Mesh
from synoptic.model import Draft, State, Surface
from synoptic.rehearsal.rehearsal import Plan, rehearse
from synoptic.sim.whiteboard import Whiteboard
from tests.assets import SAMPLES
from tests.checking.spoiled import named, sign


def sample(name):
    return load(SAMPLES / f"{name}.synoptic")


def made_up(height_m=1.7, passed=True, stand=None, grip=None):
    return Trial(
        "open",
        "Closed",
        Plan(body=Body(height_m)),
        None if passed else Cause("no-room", "No room.", 9),
        stands=(Spot(1, stand),) if stand else (),
        grips=(Spot(2, grip, "handle", grip),) if grip else (),
    )


def first_seed(case, action, wanted):
    return next(seed for seed in itertools.count() if wanted(cast_trial(case, action, seed)))


@pytest.mark.parametrize(
    ("name", "action", "states"),
    [
        ("door", "open", ["Closed", "Undetermined"]),
        ("door", "close", ["Open", "Undetermined"]),
        ("chair", "stand", ["Taken"]),
        ("mug", "drink", ["the start", "In hand"]),
    ],
)
def test_an_action_is_tried_from_every_state_that_offers_it(name, action, states):
    obj = sample(name)
    (action_id,) = (each.id for each in obj.actions if each.name == action)
    case = case_of(obj, CheckOptions())
    tried = Counter(cast_trial(case, action_id, seed).opening.state for seed in range(40))
    assert tried == dict.fromkeys(states, 40 // len(states))


def test_trials_cover_the_designers_heights_and_vary_all_else():
    case = case_of(replace(sample("door"), heights_m=(1.3, 1.9)), CheckOptions())
    castings = [cast_trial(case, "open", seed) for seed in CheckOptions(200).seeds]
    bodies = [casting.plan.body for casting in castings]
    heights = sorted(body.height_m for body in bodies)
    assert {body.height_m for body in bodies[:2]} == {heights[0], heights[-1]} == {1.3, 1.9}
    assert np.diff(heights).max() < 0.021
    assert len({(body.build, body.hand) for body in bodies}) == 6
    assert len({casting.plan.prelude for casting in castings}) == 4
    assert len({casting.abort[0] for casting in castings if casting.abort}) >= 6
    assert not set(CheckOptions(200).seeds) & set(CheckOptions(200, seed=1).seeds)


def test_a_trials_plan_shows_it_again_abort_and_all():
    case = case_of(sample("drawers"), CheckOptions())
    seed = first_seed(case, "close", lambda c: c.abort and c.abort[0] == 1)
    trial, recording = play_trial(case, "close", seed)
    assert trial.aborted and trial.plan.prelude and trial.plan.actions == ("close", "close")
    again = rehearse(case.obj, trial.plan)
    assert [frame.tick for frame in again.frames] == list(range(len(recording.frames)))
    assert np.array_equal(again.frames[-1].agents[0].bones, recording.frames[-1].agents[0].bones)
    assert any(again.frames[0].objects[0].joints.values())

    corners = case.obj.get(Surface, trial.grip.surface).triangles.reshape(-1, 3)
    handle = Mesh(corners, np.arange(len(corners)))
    assert distances_to_mesh(trial.grip.point, handle)[0] < 0.01
    lifted = np.add(trial.grip.point, 0.02 * np.array(trial.grip.normal))
    assert distances_to_mesh(lifted, handle)[0] > 0.02
    assert trial.grip.world[1] < trial.grip.point[1] - 0.05  # the drawer was out


def test_an_abort_that_leaves_nothing_on_offer_fails_its_trial():
    draft = Draft(sample("drawers"))
    draft.remove(*(t.id for t in draft.obj.leaving(named(draft, State, "Undetermined").id)))
    case = case_of(draft.obj, CheckOptions())
    seed = first_seed(case, "open", lambda c: c.abort and c.abort[0] == 0)
    assert run_trial(case, "open", seed).cause.code == "no-way-back"


def test_a_claim_that_is_not_given_back_fails_its_trial(monkeypatch):
    case = case_of(sign(), CheckOptions())
    assert run_trial(case, "read", 0).passed
    monkeypatch.setattr(Whiteboard, "release", lambda *_: None)
    assert run_trial(case, "read", 0).cause.code == "left-claimed"


def test_an_action_that_is_never_offered_fails_with_the_objects_reason():
    obj = sign()
    locked = replace(obj.actions[0], guard="false", refusal="It is too dark.")
    (group,) = check(replace(obj, actions=(locked,)), CheckOptions(2)).actions[0].failures
    assert (group.cause.code, group.cause.reason) == ("not-offered", "It is too dark.")


def test_progress_can_cancel():
    def progress(share, _doing):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        check(sign(), CheckOptions(1000), progress)


@pytest.mark.parametrize(
    "fields",
    [{"trials": 0}, {"seed": -1}, {"heights_m": (1.9, 1.5)}, {"heights_m": (1.5, float("nan"))}],
)
def test_options_that_make_no_sense_are_refused(fields):
    with pytest.raises(SynopticError):
        CheckOptions(**fields)


@pytest.mark.parametrize(("passed", "trials"), [(0, 5), (19, 20), (190, 200), (200, 200)])
def test_the_interval_is_wilsons(passed, trials):
    expected = binomtest(passed, trials).proportion_ci(method="wilson")
    assert Rate(passed, trials).interval == pytest.approx(tuple(expected), abs=1e-6)


def test_the_pass_mark_is_95_percent_and_is_not_rounded_up_to():
    assert Rate(190, 200).ok
    assert (Rate(1899, 2000).ok, str(Rate(1899, 2000))) == (False, "94%")


def test_the_heights_served_end_where_the_failures_begin():
    heights = np.linspace(1.2, 2.0, 81).round(2).tolist()
    result = ActionResult("open", "open", tuple(made_up(h, 1.5 <= h <= 1.9) for h in heights))
    assert result.heights_served == (1.5, 1.9)
    assert [band.rate.share for band in result.bands][::5] == [0, 0, 1, 0]
    assert ActionResult("open", "open", (made_up(passed=False),)).heights_served is None
    two = ActionResult("open", "open", (made_up(1.2, False), made_up(2.0)))
    assert "too few trials" in two.served_text


def test_it_says_which_heights_too_few_trials_leave_out():
    report = check(sample("lamp"), CheckOptions(2, heights_m=(1.3, 1.9), actions=("turn on",)))
    assert ["tried at 1.30 and 1.90 m, but at no" in note for note in report.notes] == [True]
    covered = tuple(made_up(height) for height in (1.3, 1.5, 1.7, 1.9))
    assert ActionResult("open", "open", covered).heights_skipped is None


def test_a_failure_at_a_shelf_does_not_cut_down_the_handle():
    fridge = sample("fridge")
    good = made_up(grip=(-0.3, -0.42, 0.88))
    bad = made_up(passed=False, grip=(-0.3, -0.42, 1.2))

    def drops(subject):
        failed = dataclasses.replace(bad, cause=Cause("no-room", "No room.", 9, subject=subject))
        report = Report(
            fridge, CheckOptions(2), (), (ActionResult("open", "open", (good, failed)),)
        )
        return any(fix.label.startswith("Drop") for fixes in suggestions(report) for fix in fixes)

    assert drops(bad.grip.surface)
    assert not drops(fridge.slots[0].id)


def test_heat_lies_where_trials_passed_and_failed():
    def middle(layers, color):
        triangles = [layer.triangles for layer in layers if layer.color[:3] == color]
        return np.concatenate(triangles).mean(axis=(0, 1))

    good = made_up(stand=(-1.0, -1.0, 0.0), grip=(-0.3, -0.42, 0.88))
    bad = made_up(passed=False, stand=(1.0, -1.0, 0.0), grip=(-0.3, -0.42, 1.2))
    floor, handle = floor_heat([good, bad]), handle_heat(sample("fridge"), [good, bad])
    for trial, color in ((good, SCALE[-1]), (bad, SCALE[0])):
        assert middle(floor, color) == pytest.approx(trial.stand.world, abs=0.01)
        assert middle(handle, color) == pytest.approx(trial.grip.point, abs=0.02)


def test_a_patch_is_cut_between_its_passes_and_its_failures():
    obj = sample("fridge")
    trials = tuple(made_up(passed=z < 1.1, grip=(-0.3, -0.42, z)) for z in (0.9, 1.0, 1.16, 1.2))
    report = Report(obj, CheckOptions(), (), (ActionResult("open", "open", trials),))
    fix = next(fixes[0] for fixes in suggestions(report) if fixes[0].label.startswith("Drop"))
    fix.apply(draft := Draft(obj))
    before, after = (each.get(Surface, "handle").triangles[..., 2] for each in (obj, draft.obj))
    assert after.min() == before.min()
    assert after.max() == pytest.approx(1.08, abs=0.01)

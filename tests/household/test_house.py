import json
from pathlib import Path

import pytest

import synoptic
from scripts.soak_household import soak
from synoptic import Draft, Mind, SynopticError
from tests.household.homes import HOUR_S, HOUSE, Run, kitchen
from tests.scenes.helpers import cli, cli_json

FROZEN = Path(__file__).parent / "version_1" / "evening.synrun"
HUNGRY = Mind(motives={"hunger": -20})


@pytest.mark.slow
def test_a_morning_in_the_house_leaves_nobody_stuck_or_hungry():
    report = soak(synoptic.open_scene(HOUSE), seed=0, seconds=3 * HOUR_S)
    assert (report.stuck, report.leaks) == ([], [])
    assert report.lowest["hunger"] > -40
    assert not {"fridge", "counter", "stove", "table", "meal", "tv", "toilet"} & {*report.unused}


def test_the_soak_fails_a_house_whose_people_starve():
    home = kitchen(mind=Mind(free_will=False, motives={"hunger": -80}))
    report = soak(home.draft.obj, seed=0, seconds=2 * HOUR_S)
    assert report.lowest["hunger"] < -90
    assert "stove" in report.unused
    assert not report.ok


def hungriest(scene, hours):
    run = Run(synoptic.Simulation(scene, detail=False))
    run.wait(hours * HOUR_S)
    return min(person.motives["hunger"] for person in run.simulation.life().people)


def test_without_the_fridge_hunger_shows_it():
    home = kitchen(mind=HUNGRY, restock_s=3 * HOUR_S)
    assert hungriest(home.draft.obj, 1) > 10
    home.draft.remove("fridge", "meal", "table")
    assert hungriest(home.draft.obj, 1) == pytest.approx(-27)


@pytest.mark.slow
def test_without_its_fridge_the_house_goes_hungry():
    draft = Draft(synoptic.open_scene(HOUSE))
    inside = [each.id for each in draft.obj.placements if each.container == "fridge"]
    draft.remove("fridge", *inside)
    assert hungriest(draft.obj, 36) < -75


def busy_evening(detail):
    home = kitchen(mind=HUNGRY)
    home.place("toilet", 4, 2)
    home.add("Bob", 3, -2, Mind(motives={"bladder": -50, "social": -50}))
    run = Run(synoptic.Simulation(home.draft.obj, seed=3, detail=detail))
    run.wait(2)
    order = run.simulation.command("Bob take fruit")
    run.wait(1)
    run.simulation.cancel(order.number)
    run.simulation.command("Bob turn on the stove")
    return run


@pytest.mark.parametrize(
    ("detail", "after_s"), [(False, HOUR_S), pytest.param(True, 6.0, marks=pytest.mark.slow)]
)
def test_a_saved_and_resumed_run_gives_the_same_trace_as_an_unbroken_one(tmp_path, detail, after_s):
    unbroken = busy_evening(detail)
    unbroken.wait(3.3)
    synoptic.save_run(unbroken.simulation, tmp_path / "evening.synrun")
    resumed = synoptic.resume_run(tmp_path / "evening.synrun")
    assert resumed.warning == ""
    again = Run(resumed.simulation)
    unbroken.events.clear()
    for run in (unbroken, again):
        run.wait(after_s)
    assert len(again.events) > 20
    assert again.events == unbroken.events
    assert again.life("Bob").motives == unbroken.life("Bob").motives


@pytest.mark.slow
def test_a_run_that_was_hurried_resumes_the_same(tmp_path):
    unbroken = busy_evening(detail=True)
    unbroken.wait(2)
    unbroken.simulation.hurry()
    unbroken.wait(600)
    assert "Meal/dinner" in unbroken.done()
    unbroken.simulation.hurry(False)
    unbroken.simulation.command("Ann open the fridge")
    unbroken.wait(1)
    synoptic.save_run(unbroken.simulation, tmp_path / "evening.synrun")
    again = Run(synoptic.resume_run(tmp_path / "evening.synrun").simulation)
    unbroken.events.clear()
    for run in (unbroken, again):
        run.until(lambda run=run: "Fridge/open" in run.done())
    assert again.events == unbroken.events


def test_a_run_whose_object_has_gone_resumes_with_a_warning_and_the_people_as_saved(tmp_path):
    run = busy_evening(detail=False)
    run.wait(600)
    synoptic.save_run(run.simulation, path := tmp_path / "evening.synrun")
    path.write_text(path.read_text().replace("stove.synoptic", "gone.synoptic"))
    resumed = synoptic.resume_run(path)
    assert "does not run as it did" in resumed.warning
    assert Run(resumed.simulation).life().motives == pytest.approx(run.life().motives, abs=1e-3)


@pytest.mark.parametrize(
    ("change", "words"),
    [({"scene": None}, "has no scene"), ({"tick": -1}, "is damaged"), ({"version": 2}, "newer")],
)
def test_a_damaged_run_is_refused_with_the_cause(tmp_path, change, words):
    path = tmp_path / "bad.synrun"
    path.write_text(json.dumps(json.loads(FROZEN.read_text()) | change))
    with pytest.raises(SynopticError, match=words):
        synoptic.resume_run(path)


def test_a_version_1_run_still_opens_whole():
    saved = json.loads(FROZEN.read_text())
    run = Run(synoptic.resume_run(FROZEN).simulation)
    assert (run.world.tick, len(run.simulation.journal)) == (saved["tick"], 3)
    assert run.simulation.faults == []
    for person in saved["people"]:
        assert run.life(person["name"]).motives == pytest.approx(person["motives"], abs=1e-3)


def test_the_command_line_reports_saves_and_resumes_a_household(tmp_path):
    scene, saved = tmp_path / "home.synscene", tmp_path / "home.synrun"
    synoptic.save_scene(kitchen(mind=HUNGRY).draft.obj, scene)
    code, first = cli_json("run", scene, "--for", "20", "--save", saved)
    assert (code, first["people"][0]["name"]) == (0, "Ann")
    code, second = cli_json("run", saved, "--for", "600")
    assert code == 0
    assert second["people"][0]["motives"]["hunger"] > 20 > first["people"][0]["motives"]["hunger"]
    assert "Meal " in cli("run", saved, "--for", "600").stdout

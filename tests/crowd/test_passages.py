"""The automatic door, the escalator and the elevator, with many people at once."""

import numpy as np
import pytest
from msgspec.structs import replace

import synoptic
from scripts import soak
from synoptic.crowd import go_to
from tests.crowd.yard import Yard, sample

STOREY_M = 3.2


def shaft(elevator="elevator"):
    yard = Yard(*((STOREY_M * floor, -5, -7, 5, -0.04) for floor in range(3)))
    yard.place(elevator)
    return yard


@pytest.mark.slow
def test_the_elevator_serves_ten_at_once_and_only_the_first_presses_the_button():
    yard = shaft()
    trips = {0: (2, 2, 1, 2), 1: (0, 2, 0), 2: (0, 1, 0)}
    riders = [
        (yard.person(0.8 * (-1) ** n, -3.8 - 0.9 * n, STOREY_M * start), start, end)
        for start, ends in trips.items()
        for n, end in enumerate(ends)
    ]
    outings = [p.send(go_to(p, (0, -5.5, STOREY_M * end), 1.5)) for p, _, end in riders]
    assert not yard.finish(*outings, seconds=150)
    assert [p.position[2] for p, _, _ in riders] == pytest.approx([STOREY_M * r[2] for r in riders])
    assert yard.worst_overlap_m < 0.02
    events = yard.world.trace.events
    for floor in trips:
        names = {person.name for person, start, _ in riders if start == floor}
        theirs = [event for event in events if event.agent in names]
        first_there = next(e.agent for e in theirs if e.kind == "step-done")
        opened = next(e.tick for e in events if e.text.endswith(f": Open {floor + 1}"))
        pressers = [e.agent for e in theirs if e.name == f"call to {floor + 1}" and e.tick < opened]
        assert set(pressers) == {first_there}
    assert sum(e.kind == "marker" and e.name == "press" for e in events) < len(riders) - 3


def test_someone_called_away_in_the_cab_gets_out_and_goes_on():
    yard = shaft()
    person = yard.person(0, -3)
    person.send(go_to(person, (0, -4, 2 * STOREY_M)))
    assert yard.run(40, lambda: person.position[2] > 1)
    assert not yard.finish(person.send(go_to(person, (3, -4, 0))))
    assert np.linalg.norm(person.position - (3, -4, 0)) < 0.35


def door_run(door):
    yard = Yard((0, -5, -8, 5, 8))
    instance = yard.place(door)
    yard.wall(-5, -1.85)
    yard.wall(1.85, 5)
    people = [(yard.person(0, (3 + 1.5 * n) * side), side) for side in (-1, 1) for n in range(4)]
    outings = [person.send(go_to(person, (0, -6 * side, 0), 1.5)) for person, side in people]
    gaps_m = []

    def done():
        in_doorway = [
            abs(p.position[0]) + p.radius_m for p, _ in people if abs(p.position[1]) < 0.3
        ]
        gaps_m.extend(min(instance.joints.values(), default=0) - x for x in in_doorway)
        return all(outing.finished for outing in outings)

    assert yard.run(40, done)
    return yard, instance, gaps_m


def test_the_automatic_door_is_entered_from_either_side_and_never_closes_on_anyone():
    yard, door, gaps_m = door_run("door-automatic")
    assert len(yard.done("enter from front")) == len(yard.done("enter from back")) == 4
    assert len(gaps_m) > 8 and min(gaps_m) > -0.05
    yard.run(4)
    assert not any(door.joints.values())
    stander = yard.person(0, -1.5)
    assert not yard.finish(stander.send(go_to(stander, (0, -0.4, 0), 0.05)))
    yard.run(10)
    assert min(door.joints.values()) == pytest.approx(0.9)


def test_the_escalator_takes_a_line_of_people_up_one_by_one():
    yard = Yard((0, -6, -8, 6, 7), (STOREY_M, -6, 7.34, 6, 12))
    yard.place("escalator")
    people = [yard.person(-2, -5) for _ in range(5)]
    outings = [person.send(go_to(person, (3, 10, STOREY_M), 1.5)) for person in people]
    assert not yard.finish(*outings, seconds=50)
    assert len(yard.done("ride")) == 5 and yard.worst_overlap_m < 0.02
    x, y, z = np.reshape(yard.track, (-1, 3)).T
    slope = (z > 0.1) & (z < STOREY_M - 0.1)
    assert np.abs(x[slope]).max() < 0.05
    assert np.ptp(z[slope] - y[slope] * np.tan(np.radians(30))) < 0.02


def test_the_station_passes_a_short_soak():
    report = soak.soak(synoptic.open_scene(soak.STATION), seed=0, seconds=45)
    assert report.ok, report
    assert {"West entrance", "East entrance", "Down escalator", "Elevator"} <= set(report.actions)


def test_the_soak_notices_a_door_that_shuts_on_somebody_and_bodies_that_overlap(tmp_path):
    door = sample("door-automatic")
    blind = tuple(replace(t, guard="") if "== 0" in t.guard else t for t in door.transitions)
    blind = tuple(
        t for t in blind if not any(s in t.source for s in ("clear", "closing")) or t.trigger
    )
    synoptic.save(replace(door, transitions=blind), tmp_path / "door.synoptic")
    draft = synoptic.Draft(synoptic.Scene("Trap"))
    synoptic.edits.place(draft, tmp_path / "door.synoptic")
    synoptic.edits.add_agent(draft, "Ann", (0, -1, 0), count=2)
    simulation, report = synoptic.Simulation(draft.obj, detail=False), soak.Report(0)
    watch, rows = soak.Watch(simulation, report), simulation.crowd.rows
    for tick in range(300):
        if tick == 70:
            rows.position[:], rows.driven[:] = [(0, 0, 0), (0, 0.45, 0)], True
        simulation.step()
        watch.look()
    assert "hit Ann 1" in report.hits[0] and report.worst_overlap_m > 0.05 and not report.ok

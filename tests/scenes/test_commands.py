import math

import numpy as np
import pytest

import synoptic
from synoptic import Draft, SynopticObject, edits, shapes
from tests.scenes.helpers import SQUARE, file_of, kitchen, named, obey, room

READINGS = {
    "Ann: open the Fridge.": [
        "open the fridge",
        "  OPEN   FRIDGE! ",
        "opn teh frigde",
        "fridge open",
        "ｏｐｅｎ the frídge",
        "open the fridge door",
        "please go and open the fridge",
    ],
    "Bob: open the Door.": ["Bob open the door", "open the door, Bob", "tell Bbo to open the door"],
    "Ann: give the Mug to Bob.": ["Ann give mug to Bob", "give Bob the mug", "pass the cup to bob"],
    "Bob: give the Mug to Ann.": ["give the mug to Ann"],
    "Ann: put down the Mug on the Table.": [
        "put the mug on the table",
        "on the table place the mug",
    ],
    "Ann: put the Apple in the Fridge.": ["put the apple in the fridge"],
    "Ann: pick up the Apple.": ["take the apple", "pickup an apple"],
    "Ann: pick up the Apple 2.": ["take an apple from the fridge"],
    "Ann: snack from the Fridge.": ["grab a snack", "have a snack"],
    "Ann: sit on the Chair 2.": ["have a seat", "take a seat"],
    "Ann: turn on the Lamp.": ["switch the light on", "lamp on"],
    "Ann: open left drawer of the Desk.": ["open the left drawer"],
    "Ann: go out by the Door.": ["go out of the room", "leave the kitchen", "go through the door"],
    "Ann: sit on the Chair 2. Bob: sit on the Chair.": ["everyone sit down"],
    "Ann and Bob: carry the Table to the Door.": ["carry the table to the door"],
    "Bob: say “Open the door, then stop”.": ['Bob, say "Open the door, then stop"'],
}


@pytest.fixture(scope="module")
def idle():
    """It is never stepped, so every command meets it in the same state."""
    return kitchen()


@pytest.mark.parametrize(("reading", "texts"), READINGS.items())
def test_a_command_is_read_however_it_is_put(idle, reading, texts):
    assert [idle.command(text, "Ann").sentence for text in texts] == [reading] * len(texts)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("open the window", "'window'"),
        ("go to the cable", "'cable'"),
        ("Carl open the door", "'carl'"),
        ("open the door then juggle", "'juggle'"),
        ("eat the fridge", "Its actions are: open, close"),
        ("turn off the lamp", "off already"),
        ("close", "Nothing offers that just now"),
        ("put the mug on the chair", "no free place"),
        ("carry the table", "Say where"),
        ("Bob give the mug to Bob", "cannot be the target"),
        ("go upstairs", "no floor above"),
        ("don't open the door", "what not to do"),
        ("grab the door", "done with Door"),
        ("take Bob's mug", "whose a thing is"),
        ("say", "Say what"),
        ("?!", "empty"),
        ("open " * 200, "500 characters"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(idle, text, reason):
    order = idle.command(text, "Ann")
    assert (order.ok, order.finished, order.agents) == (False, True, [])
    assert reason in order.failure.sentence


def test_suggestions_and_completions_can_be_run_as_they_are(idle):
    suggested = idle.command("unlatch the fridge", "Ann").suggestions
    completed = idle.completions("Bob give the m")
    assert "open the Fridge" in suggested
    assert completed == ["Bob give the Mug to Ann"]
    for text in (*suggested, *completed, *idle.completions("")):
        reading = idle.command(text, "Ann").sentence
        assert text.removeprefix("Bob ").replace("hello", "“hello”") in reading or "go out" in text


def test_close_means_the_nearest_thing_that_is_open():
    """Section 4 of Kallmann and Thalmann's paper on smart objects."""
    simulation = kitchen()
    obey(simulation, "open the door", "open the fridge", "close")
    states = simulation.states()
    assert (states["Fridge/Door State"], states["Door/Door State"]) == ("Closed", "Open")
    obey(simulation, "close")
    assert simulation.states()["Door/Door State"] == "Closed"


def test_going_out_of_the_room_takes_the_nearest_door_whatever_it_is_called():
    """Section 3.4 of that paper."""
    draft = room("Ann")
    edits.add_floor(draft, [(-7, -7), (7, -7), (7, 7), (-7, 7)], name="Yard")
    edits.add_walls(draft, [(-3, -3), (3, -3), (3, 3), (-3, 3)], closed=True)
    edits.place(draft, file_of("door"), (0, 3, 0), name="Tür", cuts=True)
    edits.place(draft, file_of("door"), (-3, -1, 0), math.pi / 2, "Puerta", cuts=True)
    simulation = synoptic.Simulation(draft.obj, detail=False)
    obey(simulation, "go out of the room")
    assert named(simulation, "Ann").position[0] < -3.3
    assert simulation.states() == {"Tür/Door State": "Closed", "Puerta/Door State": "Open"}


def test_the_kitchen_does_what_it_is_told():
    simulation = kitchen()
    ann, bob, mug, apple, table = (
        named(simulation, n) for n in ("Ann", "Bob", "Mug", "Apple", "Table")
    )
    possessions = simulation.world.possessions
    obey(simulation, "go to the desk")
    assert named(simulation, "Desk").distance_to(ann.position) < 1.2
    obey(simulation, "Ann give mug to Bob")
    assert possessions.carrier(mug) is bob
    obey(simulation, "put the mug on the table")
    assert mug in table.contents.values()
    obey(simulation, "Bob go to the desk", "throw the apple to Bob")
    assert math.dist(apple.to_world[:2, 3], bob.position[:2]) < 1.2
    obey(simulation, "Ann and Bob carry the table to the door")
    assert 1.0 < table.to_world[0, 3] < 2.4
    assert table.distance_to(mug.to_world[:3, 3]) < 0.01
    obey(simulation, "Ann go out of the room and say hello to Bob")
    assert simulation.world.participants[bob].heard == "hello"


def test_what_stands_loose_on_a_load_is_carried_with_it():
    draft = room("Ann", "Bob")
    top_m = synoptic.open_object(file_of("table")).slots[0].point[2]
    for name, position in (("table", (-1, 0, 0)), ("key", (-1, 0.1, top_m)), ("chair", (2, 2, 0))):
        edits.place(draft, file_of(name), position)
    simulation = synoptic.Simulation(draft.obj, detail=False)
    obey(simulation, "carry the table to the chair")
    table, key = (named(simulation, name).to_world for name in ("Table", "Key"))
    assert math.dist(table[:2, 3], (-1, 0)) > 1
    assert np.linalg.solve(table, key)[:3, 3] == pytest.approx((0, 0.1, top_m))


def test_a_key_within_reach_does_not_make_a_locked_door_offer_to_be_locked():
    draft = room("Ann")
    door = edits.place(draft, file_of("door-locked"))
    edits.place(draft, file_of("key"), (2, -2, 0))
    offers = synoptic.Simulation(draft.obj, detail=False).offers(door.id)
    assert {action.name for action, refusal in offers if not refusal} == {"open", "unlock"}


def test_the_one_for_whom_a_door_is_held_goes_through_without_touching_it():
    draft = room("Ann", "Bob")
    edits.add_walls(draft, [(-3, 0), (3, 0)])
    draft.update(edits.place(draft, file_of("door-spring")), cuts=True)
    simulation = synoptic.Simulation(draft.obj, detail=False)
    order = simulation.command("hold the door open for Bob")
    ann, bob = named(simulation, "Ann"), named(simulation, "Bob")
    while bob.position[1] < 0 and not order.finished:
        simulation.step()
        assert simulation.world.task(bob) is None
    assert bob.position[1] >= 0 > ann.position[1]
    assert simulation.world.task(ann).action.name == "hold"


def test_a_ride_that_is_named_is_taken_to_the_floor_that_is_meant():
    draft = room("Ann")
    for name, height_m in (("Gallery", 3.2), ("Roof", 6.4)):
        draft.update(edits.add_floor(draft, SQUARE, height_m), name=name)
    draft.update(edits.place(draft, file_of("elevator"), (0, 1.5, 0)), cuts=True)
    simulation = synoptic.Simulation(draft.obj, detail=False)
    assert "does not go that way" in simulation.command("take the elevator down").sentence
    assert simulation.command("go to the elevator").sentence == "Ann: go to the Elevator."
    for text, height_m in (("take the lift to the roof", 6.4), ("go down in the elevator", 3.2)):
        obey(simulation, text)
        assert named(simulation, "Ann").position[2] == pytest.approx(height_m, abs=0.05)


def test_any_portable_thing_can_be_handled_though_it_has_no_behavior(tmp_path):
    brick = Draft(SynopticObject("Brick", portable=True, mass_kg=1.0))
    edits.add_part(brick, "Brick", shapes.box((-0.05, -0.03, 0), (0.05, 0.03, 0.06)))
    shelf = Draft(SynopticObject("Plinth"))
    part = edits.add_part(shelf, "Plinth", shapes.box((-0.2, -0.2, 0), (0.2, 0.2, 0.9)))
    edits.add_slot(shelf, (0, 0, 0.9), part.id)
    draft = room("Ann", "Bob")
    for obj, position in ((brick.obj, (0, 0, 0)), (shelf.obj, (-2, 1, 0))):
        synoptic.save(obj, tmp_path / f"{obj.name}.synoptic")
        edits.place(draft, tmp_path / f"{obj.name}.synoptic", position)
    simulation = synoptic.Simulation(draft.obj, detail=False)
    run = obey(simulation, "give the brick to Bob", "throw it to Ann", "Ann put it on the plinth")
    assert {"give", "displace", "ingest"} <= set(run.basic_actions)
    assert named(simulation, "Brick").to_world[:3, 3] == pytest.approx((-2, 1, 0.9), abs=0.05)


def test_stop_ends_what_is_under_way_and_frees_the_object():
    simulation = kitchen()
    order, fridge = simulation.command("open the fridge"), named(simulation, "Fridge")
    while not any(abs(value) > 0.3 for value in fridge.joints.values()):
        assert not order.finished
        simulation.step()
    assert simulation.command("stop").ok
    synoptic.run_scene(simulation, duration_s=2)
    where = named(simulation, "Ann").position
    assert order.failure.code == "called-off"
    assert simulation.states()["Fridge/Door State"] == "Undetermined"
    synoptic.run_scene(simulation, duration_s=1)
    assert np.allclose(named(simulation, "Ann").position, where, atol=0.01)
    obey(simulation, "close the fridge")


def test_an_object_lists_what_it_offers_and_takes_an_order():
    simulation = kitchen()
    offers = {action.name: refusal for action, refusal in simulation.offers("door")}
    assert offers["open"] is None
    assert "but it is Closed" in offers["close"]
    order = simulation.order("door", "open", "Bob")
    while simulation.busy:
        simulation.step()
    assert (order.ok, order.agents) == (True, ["Bob"])
    assert simulation.states()["Door/Door State"] == "Open"

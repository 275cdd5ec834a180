"""The examples of STARFISH, and of Kallmann and Thalmann's paper on smart objects.

The door is in test_doors.py, the text commands in tests/scenes and the crowds in tests/crowd.
"""

import math

import numpy as np
import pytest

from synoptic import edits
from synoptic.geometry.frames import transform_points, translation
from synoptic.model import Draft, Part, Role, Slot, Step, SynopticObject, UseOther
from synoptic.sim import requests
from tests.assets import sample
from tests.behavior.test_statecharts import Sketch
from tests.sim.puppet import Scene


def touched(agent):
    return [r.sites[0].surface.name for r in agent.asked if isinstance(r, requests.Touch)]


def test_a_suitcase_is_grasped_by_the_lock_the_lid_or_the_handle_as_the_action_requires():
    scene = Scene(sample("suitcase"))
    assert scene.do("open").sentence == "Put it down and unlock it first."
    for action in ("unlock", "open", "close", "pick_up"):
        assert scene.do(action) is None
    assert touched(scene.agent) == ["Lock dial", "Lid strap", "Lid strap", "Handle"]
    assert scene.carried == ["Suitcase"]


def test_a_locked_door_cannot_reach_open_without_its_key():
    scene = Scene(sample("door-locked"))
    assert scene.do("open").sentence == "The door is locked. Opening it needs the key in hand."
    assert not scene.it.joints
    scene.world.hand_over(scene.world.add(sample("key")), scene.agent, "left_hand")
    assert scene.do("open") is None
    assert scene.states == ["Open", "Unlocked"]
    bob = scene.join("Bob")
    assert scene.finish(scene.ask(bob, "close")) == scene.finish(scene.ask(bob, "open")) == [None]


def test_a_locked_door_can_still_be_opened_after_an_abort():
    scene = Scene(sample("door-locked"))
    scene.world.hand_over(scene.world.add(sample("key")), scene.agent, "left_hand")
    task = scene.ask(scene.agent, "open")
    scene.wait(2)
    scene.world.abort(scene.agent)
    scene.finish(task)
    assert scene.states == ["Undetermined", "Locked"]
    assert scene.do("open") is None


def test_a_door_can_be_told_which_key_is_its_own():
    scene = Scene(sample("door-locked"))
    scene.it.props["key"] = scene.world.add(sample("key"))
    scene.world.hand_over(scene.world.add(sample("key")), scene.agent, "left_hand")
    assert scene.do("open").code == "not-offered"


def test_the_eyes_attend_while_the_arm_moves():
    states = ("both", "both.a", "both.a.a0", "both.a.a1", "both.b", "both.b.b0", "both.b.b1", "end")
    sketch = Sketch(
        *states, kind="path", parallel=("both",), final=("a1", "b1", "end"), obj=sample("door")
    )
    sketch.link("a0", "a1", Step("move", role="role_handle")).link("both", "end")
    scene = Scene(sketch.link("b0", "b1", Step("attend", role="role_handle")).draft.obj)
    assert scene.do("go") is None
    kinds = [e.kind for e in scene.world.trace.events if e.kind.startswith("step")]
    assert kinds == ["step-started", "step-started", "step-done", "step-done"]


def test_a_door_opens_after_its_button_is_pressed_and_later_shuts_by_itself():
    scene = Scene(sample("door-button"))
    scene.wait(120)
    assert not scene.it.joints
    assert scene.do("open") is None
    assert touched(scene.agent) == ["Front button"]
    assert scene.it.joints == {"front_button": 0.0, "back_button": 0.0, "leaf": 1.08}
    scene.wait(480)
    assert scene.it.joints["leaf"] == 0.0


@pytest.mark.parametrize(("y", "sides"), [(-4, ["Front", "Back"]), (4, ["Back", "Front"])])
def test_the_automatic_door_offers_only_enter_and_is_entered_from_the_nearer_side(y, sides):
    scene = Scene(sample("door-automatic"))
    scene.agent.position = np.array([0.0, y, 0.0])
    assert scene.offered == ["enter"]
    task = scene.ask(scene.agent, "enter")
    while not task.finished:
        scene.wait(1)
        assert scene.it.joints.get("left_leaf") == scene.it.joints.get("right_leaf")
    assert [request.places[0].surface.name for request in scene.agent.asked] == sides
    assert (scene.it.joints["left_leaf"], scene.it.variables["passing"]) == (0.9, 0.0)


def test_the_automatic_door_closes_only_when_nobody_is_passing():
    scene = Scene(sample("door-automatic"))
    scene.agent.position = np.zeros(3)
    scene.wait(1200)
    assert scene.it.joints["left_leaf"] == 0.9
    scene.agent.position = np.array([0.0, 5.0, 0.0])
    scene.wait(110)
    assert 0 < scene.it.joints["left_leaf"] < 0.9
    scene.agent.position = np.array([0.0, 1.9, 0.0])
    scene.wait(70)
    assert scene.it.joints["left_leaf"] == 0.9


def test_a_desk_has_a_gesture_for_each_drawer_and_one_for_its_lamp():
    scene = Scene(sample("desk"))
    names = {action.name: action.id for action in scene.it.obj.actions}
    for name in ("open left drawer", "light"):
        assert scene.do(names[name]) is None
    assert scene.it.joints == {"left_drawer": 0.26}
    assert touched(scene.agent) == ["Left handle", "Switch"]
    assert list(scene.it.contents["lamp"].lit) == ["shade"]


def test_the_fruit_on_a_table_can_be_taken():
    scene = Scene(sample("table"))
    assert scene.do("take_fruit") is scene.do("take_fruit") is None
    assert scene.carried == ["Apple", "Orange"]
    assert [item.id for item in scene.it.contents.values()] == ["Pear"]


def test_a_car_is_made_of_a_door_and_a_radio_used_one_by_one_or_as_a_whole():
    draft, uses = Draft(SynopticObject("Car")), []
    for name, content, action in (("Door", "door", "open"), ("Radio", "lamp", "turn_on")):
        slot = draft.add(Slot, name, point=(0, 0, 0), content=sample(content), built_in=True)
        role = draft.add(Role, name, kind="slot", targets=(slot.id,))
        uses.append((UseOther(action, role.id), name))
    edits.add_action(draft, "get in", uses)
    scene = Scene(draft.obj)
    door, radio = scene.it.contents.values()
    assert scene.do("get_in") is None
    assert door.joints["leaf"] > 0
    assert radio.lit
    assert scene.world.whiteboard.find(action="turn off") == [radio]
    assert scene.finish(scene.ask(scene.agent, "close", door)) == [None]
    scene.it.to_world = translation((5, 0, 0))
    scene.wait(1)
    assert door.to_world[0, 3] == 5


def test_the_clock_moves_its_hands_with_no_agent_and_offers_nothing():
    scene = Scene(sample("clock"))
    scene.world.dismiss(scene.agent)
    scene.wait(75 * 60)
    turns = {part: value / math.tau for part, value in scene.it.joints.items()}
    expected = {"second_hand": 15 / 60, "minute_hand": 75 / 3600, "hour_hand": 75 / 43_200}
    assert turns == pytest.approx(expected, rel=1e-4)
    assert scene.world.offered(scene.it) == []


@pytest.mark.parametrize(("name", "end_m"), [("escalator", 3.2), ("escalator-down", 0.0)])
def test_an_escalator_takes_an_agent_to_the_other_end_at_the_speed_of_its_steps(name, end_m):
    scene = Scene(sample(name))
    task, feet, steps = scene.ask(scene.agent, "ride"), [], []
    joint = scene.it.obj.get(Part, "steps").joint
    while not task.finished:
        scene.wait(1)
        feet.append(scene.agent.position)
        steps.append(transform_points(joint.motion(scene.it.joints["steps"]), np.zeros(3)))
    half_way = np.abs(np.array(feet)[:, 2] - 1.6).argmin()
    on_slope = slice(half_way - 60, half_way + 60)
    speeds = (np.median(np.diff(each[on_slope], axis=0), axis=0) for each in (feet, steps))
    assert next(speeds) == pytest.approx(next(speeds), abs=1e-5)
    assert (task.failure, feet[-1][2]) == (None, pytest.approx(end_m))


def test_the_elevator_serves_ten_from_three_floors_and_only_the_first_on_each_presses():
    scene = Scene(sample("elevator"))
    trips = [(2, 1), (2, 3), (2, 1), (3, 1), (3, 2), (3, 1), (1, 3), (1, 2), (1, 3), (1, 3)]
    agents = [scene.join(f"P{n}", (0, -4, 3.2 * (a - 1))) for n, (a, _) in enumerate(trips)]
    tasks = [scene.ask(p, f"floor_{a}_to_{b}") for p, (a, b) in zip(agents, trips, strict=True)]
    while not all(task.finished for task in tasks):
        scene.wait(1)
        cab_m = scene.it.joints.get("cab", 0.0)
        for floor in (1, 2, 3):
            is_ajar = scene.it.joints.get(f"door_{floor}_left", 0.0) > 0
            assert not is_ajar or cab_m == pytest.approx(3.2 * (floor - 1))
        assert all(abs(p.position[2] - cab_m) < 1e-6 for p in agents if p.position[1] > 0)
    assert [task.failure for task in tasks] == [None] * 10
    assert [p.position[2] for p in agents] == pytest.approx([3.2 * (b - 1) for _, b in trips])
    assert [agent.name for agent in agents if touched(agent)] == ["P0", "P3", "P6"]

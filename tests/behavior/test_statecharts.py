"""Expected orders are those of the SCXML recommendation's algorithm."""

import pytest

from synoptic import edits
from synoptic.model import (
    After,
    Draft,
    DriveJoint,
    EmitMarker,
    Machine,
    OnAction,
    OnEvent,
    SendEvent,
    SetVariable,
    ShowPart,
    State,
    Step,
    SynopticObject,
    Variable,
)
from tests.assets import sample
from tests.sim.puppet import Scene


class Sketch:
    """States by dotted path. Each emits "+name" on entry and "-name" on exit."""

    def __init__(self, *paths, kind="object", parallel=(), final=(), obj=None):
        self.draft = Draft(obj or SynopticObject("Thing"))
        self.states = {}
        if kind == "object":
            machine_id = self.draft.add(Machine, "M").id
        else:
            machine_id = edits.add_action(self.draft, "go").path
            self.draft.remove(*(state.id for state in self.draft.obj.children(machine_id)))
        for path in paths:
            *outer, name = path.split(".")
            self.states[name] = edits.add_state(
                self.draft,
                machine_id,
                name,
                parent=self.states[outer[-1]].id if outer else None,
                parallel=name in parallel,
                kind="final" if name in final else "normal",
                on_entry=(EmitMarker(f"+{name}"),),
                on_exit=(EmitMarker(f"-{name}"),),
            )

    def link(self, source, target, trigger=None, **fields):
        trigger = OnEvent(trigger) if isinstance(trigger, str) else trigger
        edits.connect(self.draft, self.states[source], self.states[target], trigger, **fields)
        return self

    def after(self, *events):
        scene = Scene(self.draft.obj)
        scene.world.trace.events.clear()
        for event in events:
            scene.world.live(scene.it).ensemble.send(event)
        scene.wait(1)
        return scene


def test_exits_go_inside_out_then_effects_then_entries_outside_in():
    sketch = Sketch("a", "a.a1", "a.a1.a11", "b", "b.b1", "b.b2")
    scene = sketch.link("a11", "b2", "go", effects=(EmitMarker("go"),)).after("go")
    assert scene.named("marker") == ["-a11", "-a1", "-a", "go", "+b", "+b2"]


def test_a_transition_inside_a_state_does_not_leave_it():
    scene = Sketch("a", "a.x", "a.y").link("x", "y", "go").after("go")
    assert scene.named("marker") == ["-x", "+y"]


def test_an_inner_state_hears_first_and_an_outer_one_hears_what_is_left():
    sketch = Sketch("a", "a.x", "a.y", "b").link("a", "b", "go").link("x", "y", "go")
    assert sketch.after("go").states == ["y"]
    assert sketch.after("go", "go").states == ["b"]


def test_every_region_of_a_parallel_state_hears_an_event():
    sketch = Sketch("p", "p.l", "p.l.l1", "p.l.l2", "p.r", "p.r.r1", "p.r.r2", parallel=["p"])
    sketch.link("l1", "l2", "go").link("r1", "r2", "go")
    assert sketch.after().states == ["l1", "r1"]
    assert sketch.after("go").states == ["l2", "r2"]


def test_a_parallel_state_is_left_when_all_of_its_regions_have_finished():
    paths = "p", "p.l", "p.l.l1", "p.l.l2", "p.r", "p.r.r1", "p.r.r2", "end"
    sketch = Sketch(*paths, parallel=["p"], final=["l2", "r2"])
    sketch.link("l1", "l2", "left").link("r1", "r2", "right").link("p", "end")
    assert sorted(sketch.after("left").states) == ["l2", "r1"]
    assert sketch.after("left", "right").states == ["end"]


def test_an_event_waits_until_the_last_one_has_run_to_completion():
    sketch = Sketch("a", "b", "c", "early", "late")
    sketch.link("a", "b", "go", effects=(SendEvent("next"),)).link("b", "c")
    assert sketch.link("b", "early", "next").link("c", "late", "next").after("go").states == [
        "late"
    ]


@pytest.mark.parametrize(("count", "reached"), [(0.0, "low"), (3.0, "high")])
def test_guards_and_priorities_choose_the_transition(count, reached):
    sketch = Sketch("a", "low", "high")
    sketch.draft.add(Variable, "count", initial=count)
    sketch.link("a", "low", "go").link("a", "high", "go", guard="count > 2", priority=1)
    assert sketch.after("go").states == [reached]


def test_a_timer_counts_with_no_agent():
    sketch = Sketch("tick")
    sketch.draft.add(Variable, "n")
    scene = sketch.link("tick", "tick", After(0.5), effects=(SetVariable("n", "n + 1"),)).after()
    scene.wait(119)
    assert scene.it.variables == {"n": 4}


def test_effects_drive_a_joint_and_hide_a_part():
    sketch = Sketch("a", "b", obj=sample("drawers"))
    effects = DriveJoint("role_drawer", 1.0, 1.0, "linear"), ShowPart("role_drawer", False)
    scene = sketch.link("a", "b", "go", effects=effects).after("go")
    scene.wait(15)
    assert scene.it.joints["top_drawer"] == pytest.approx(0.28 / 4)
    scene.wait(60)
    assert (scene.it.joints["top_drawer"], scene.it.hidden) == (0.28, {"top_drawer"})


def test_two_regions_of_a_path_use_two_hands_at_once():
    paths = "p", "p.l", "p.l.l1", "p.l.l2", "p.r", "p.r.r1", "p.r.r2", "end"
    sketch = Sketch(
        *paths, kind="path", parallel=["p"], final=["l2", "r2", "end"], obj=sample("mug")
    )
    sketch.link("l1", "l2", Step("move", role="role_grip")).link(
        "r1", "r2", Step("move", role="role_rim")
    )
    scene = sketch.link("p", "end").after()
    assert scene.do("go") is None
    done = [event for event in scene.world.trace.events if event.kind == "step-done"]
    assert {event.limb for event in done} == {"left_hand", "right_hand"}
    assert done[0].tick == done[1].tick


def test_a_timer_cuts_a_step_short():
    sketch = Sketch("a", "end", kind="path", final=["end"], obj=sample("door"))
    sketch.link("a", "a", Step("transfer", role="role_stand", follow=True)).link(
        "a", "end", After(1)
    )
    scene = sketch.after()
    assert scene.do("go") is None
    assert scene.named("step-stopped") == ["transfer"]


@pytest.mark.parametrize("trigger", [None, "again"])
def test_an_endless_chain_names_its_states(trigger):
    sketch, echo = Sketch("a", "b"), (SendEvent("again"),)
    sketch.link("a", "b", trigger, effects=echo).link("b", "a", trigger, effects=echo)
    fault = sketch.after("again").world.fault
    assert "'a'" in fault.sentence
    assert "'b'" in fault.sentence


def test_a_guard_with_a_typo_is_named_with_its_transition():
    sketch = Sketch("a", "b")
    sketch.draft.add(Variable, "locked", initial=False)
    fault = sketch.link("a", "b", guard="lockd").after().world.fault
    assert "no variable 'lockd'. Did you mean 'locked'?" in fault.sentence
    assert fault.ids == (sketch.draft.obj.transitions[0].id,)


def test_an_action_that_calls_itself_fails():
    scene = Sketch("a", "end", kind="path", final=["end"]).link("a", "end", OnAction("go")).after()
    assert "go → go" in scene.do("go").sentence


def test_a_path_that_runs_itself_fails():
    sketch = Sketch("a", kind="path")
    sketch.draft.update(sketch.draft.obj.get(State, sketch.states["a"].id), runs="go_path")
    assert "already running it" in sketch.after().do("go").sentence


@pytest.mark.parametrize(("guard", "words"), [(None, "leads nowhere"), ("1 > 2", "stayed false")])
def test_a_path_that_cannot_go_on_says_where_it_stopped(guard, words):
    sketch = Sketch("a", "end", kind="path", final=["end"])
    if guard:
        sketch.link("a", "end", guard=guard)
    sentence = sketch.after().do("go").sentence
    assert "stopped at 'a'" in sentence
    assert words in sentence


def test_of_two_states_that_offer_an_action_the_inner_one_leads():
    sketch = Sketch("a", "a.x", "a.y", "b")
    edits.add_action(sketch.draft, "go", [(Step("tell"), "Done")])
    scene = sketch.link("a", "b", OnAction("go")).link("x", "y", OnAction("go")).after()
    assert (scene.do("go"), scene.states) == (None, ["y"])

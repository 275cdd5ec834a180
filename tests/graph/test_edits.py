"""The operations behind the graph and the step list, with no window."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synoptic.errors import EditError
from synoptic.model import Action, Draft, OnAction, State, Step, Transition, Variable
from synoptic.model.edits import machines, paths
from synoptic.model.edits.actions import add_action
from synoptic.model.edits.fragments import Fragment, copy_states, paste_states
from synoptic.model.edits.suggestions import likely_step, steps_before
from synoptic.model.expressions import check
from synoptic.model.integrity import first_fault
from synoptic.model.wording import describe_step, describe_transition
from tests.assets import sample
from tests.graph.driving import steps_of
from tests.graph.objects import cupboard, washer, wired
from tests.sim.puppet import Scene


@given(
    st.lists(st.tuples(st.sampled_from("+-~"), st.integers(0, 9), st.integers(0, 9)), max_size=25)
)
def test_a_path_behaves_as_a_python_list(operations):
    draft = Draft(cupboard())
    action, expected = add_action(draft, "use"), []
    for number, (operation, a, b) in enumerate(operations):
        if operation == "+":
            step = Step("tell", text=str(number))
            paths.insert_step(draft, action.path, a % (len(expected) + 1), step)
            expected.insert(a % (len(expected) + 1), step)
        elif expected and operation == "-":
            doomed = paths.main_line(draft.obj, action.path).transitions[a % len(expected)]
            paths.remove_steps(draft, action.path, [doomed.id])
            expected.pop(a % len(expected))
        elif expected:
            a, b = a % len(expected), b % len(expected)
            paths.move_step(draft, action.path, a, b)
            expected.insert(b, expected.pop(a))
        line = paths.main_line(draft.obj, action.path)
        assert steps_of(draft.obj, action) == expected
        assert line.straight and first_fault(draft.obj) is None
        assert len(draft.obj.states) == max(len(expected) + 1, 2)
        assert not expected or line.transitions[-1].target == "use_path_done"


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=6))
def test_a_path_that_runs_during_a_step_stays_with_that_step(moves):
    draft = Draft(wired())
    follow = paths.follow_path(draft, "role_stand")
    draft.update(draft.obj.get(State, "open_path_holding"), runs=follow.id)
    for move in moves:
        paths.move_step(draft, "open_path", *move)
    (runner,) = (state for state in draft.obj.states if state.runs)
    assert [t.id for t in draft.obj.leaving(runner.id)] == ["from_open_path_holding"]


def test_a_path_that_loops_is_not_reshaped_as_a_list():
    draft = Draft(wired())
    draft.update(draft.obj.get(Transition, "from_open_path_moved"), target="open_path_start")
    with pytest.raises(EditError, match="straight"):
        paths.insert_step(draft, "open_path", 0, Step("release"))


def test_a_state_cannot_go_inside_itself_or_inside_a_final_one():
    with pytest.raises(EditError, match="inside itself"):
        machines.nest(Draft(washer()), ["washer_on"], "washer_drum")
    with pytest.raises(EditError, match="final"):
        machines.nest(Draft(washer()), ["washer_off"], "washer_spun")


def test_a_paste_into_another_object_brings_all_that_it_needs_and_only_once():
    source = washer()
    fragment = Fragment.decode(copy_states(source, ["washer_off", "washer_on"]).encode())
    draft = Draft(cupboard())
    draft.add(Variable, "Spare")
    draft.put(Variable("is_locked", "Something else"))
    machine = machines.add_machine(draft, "Copy")
    for _ in range(2):
        off, _on = paste_states(draft, fragment, machine.id)
    obj = draft.obj
    assert first_fault(obj) is None
    assert len(machines.states_of(obj, machine.id)) == 1 + 2 * 9
    assert [action.name for action in obj.actions] == ["close"]
    assert steps_of(obj, obj.actions[0]) == steps_of(source, source.get(Action, "close"))
    (start,) = obj.leaving(off.id)
    check(start.guard, obj)
    assert describe_transition(obj, start) == "Do “close”, if not `Is locked`"


def test_a_guard_on_a_copied_state_refers_to_the_copy():
    draft = Draft(washer())
    draft.update(
        draft.obj.leaving("washer_lit")[0], guard="active(washer_dark) or active(washer_off)"
    )
    (lamp,) = paste_states(draft, copy_states(draft.obj, ["washer_lamp"]), "washer", "washer_on")
    lit, dark = draft.obj.children(lamp.id)
    assert draft.obj.leaving(lit.id)[0].guard == f"active({dark.id}) or active(washer_off)"


def test_suggestions_know_what_a_called_action_did_and_what_closing_means():
    draft = Draft(wired())
    take = add_action(draft, "take", [(OnAction("open"), "Done")])
    after_opening = likely_step(draft, take.path, steps_before(draft.obj, "take_path_done"))
    assert describe_step(draft.obj, after_opening) == "Walk to Shelf"
    holding = steps_before(draft.obj, "close_path_holding")
    assert likely_step(draft, "close_path", holding).travel == 0


def test_an_action_that_calls_itself_does_not_trap_the_suggestions():
    draft = Draft(wired())
    draft.update(draft.obj.get(Transition, "from_open_path_moved"), trigger=OnAction("open"))
    assert len(steps_before(draft.obj, "open_path_done")) == 8


@pytest.mark.parametrize(
    ("name", "count", "travel", "eaten"),
    [("fridge", 11, 1, 1), ("door-sliding", 5, 1, 0), ("mug", 4, 0, 0)],
)
def test_the_suggested_steps_work_on_a_sample_stripped_of_its_behavior(name, count, travel, eaten):
    draft = Draft(sample(name))
    draft.remove(*(entity.id for entity in (*draft.obj.machines, *draft.obj.roles)))
    action = add_action(draft, "use")
    for index in range(count):
        step = likely_step(draft, action.path, steps_of(draft.obj, action))
        paths.insert_step(draft, action.path, index, step)
    scene = Scene(draft.obj)
    assert scene.do(action.id) is None
    joints = (part for part in draft.obj.parts if part.id in scene.it.joints)
    assert sum(part.joint.travel_at(scene.it.joints[part.id]) for part in joints) == travel
    assert sum(not item.present for item in scene.world.instances) == eaten
    assert bool(scene.carried) == draft.obj.portable


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=5), st.integers(0, 6))
def test_a_guarded_skip_stays_beside_its_step_and_is_deleted_with_it(moves, index):
    draft = Draft(sample("fridge"))
    opening = paths.main_line(draft.obj, "take_path").transitions[0]
    (skip,) = (t for t in draft.obj.leaving(opening.source) if t.guard)
    for move in moves:
        paths.move_step(draft, "take_path", *move)
    paths.insert_step(draft, "take_path", index, Step("tell", text="Hm."))
    step, beside = draft.obj.get(Transition, opening.id), draft.obj.get(Transition, skip.id)
    assert (beside.source, beside.target, beside.guard) == (step.source, step.target, skip.guard)
    paths.remove_steps(draft, "take_path", [opening.id])
    assert len(machines.transitions_of(draft.obj, "take_path")) == 6
    assert paths.main_line(draft.obj, "take_path").straight and first_fault(draft.obj) is None


def test_a_role_made_for_a_thing_follows_its_name_but_a_templates_role_does_not():
    for obj, expected in (
        (wired(), "Bring a hand to Bar"),
        (sample("fridge"), "Bring a hand to Handle"),
    ):
        draft = Draft(obj)
        machines.rename(draft, next(s for s in obj.surfaces if s.name == "Handle"), "Bar")
        reach = paths.main_line(draft.obj, "open_path").transitions[1]
        assert describe_transition(draft.obj, reach) == expected

"""A path seen as a list of steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from synoptic.errors import EditError
from synoptic.model.draft import Draft
from synoptic.model.edits.actions import add_state, connect
from synoptic.model.edits.machines import states_of, tidy, unused_state_name
from synoptic.model.machines import Machine, Perform, State, Transition, Trigger
from synoptic.model.objects import SynopticObject
from synoptic.model.steps import Step
from synoptic.model.wording import reached_name


@dataclass(frozen=True)
class Line:
    """The way through a path that takes the first unguarded choice each time."""

    transitions: tuple[Transition, ...]
    start: State | None
    end: State | None  # the final state, even if nothing leads to it yet
    straight: bool  # with its skips, it is all that there is to the path
    skips: Mapping[str, tuple[Transition, ...]]  # by step id: guarded arrows past that step alone


def main_line(obj: SynopticObject, machine_id: str) -> Line:
    start = state = obj.initial_child(machine_id)
    transitions: list[Transition] = []
    seen: set[str] = set()
    while state is not None and state.id not in seen:
        seen.add(state.id)
        if inner := obj.initial_child(state.id):
            state = inner
        elif ways := [t for around in obj.ancestry(state.id) for t in obj.leaving(around.id)]:
            way = min(ways, key=lambda w: (w.target in seen, bool(w.guard), w.trigger is None))
            if way in transitions:
                break
            transitions.append(way)
            state = obj.get(State, way.target)
    states = states_of(obj, machine_id)
    finals = [s for s in states if s.kind == "final" and s is not start]
    end = finals[0] if finals else None
    skips = {step.id: _skips_past(obj, step) for step in transitions}
    arrows = sum(len(obj.leaving(s.id)) for s in states) - sum(map(len, skips.values()))
    straight = (
        len(finals) <= 1
        and all(s.parent is None and (s.id in seen or s is end) for s in states)
        and arrows == len(transitions) == max(len(seen) - 1, 0)
        and not (end and obj.leaving(end.id))
    )
    return Line(tuple(transitions), start, end, straight, skips)


def _skips_past(obj: SynopticObject, step: Transition) -> tuple[Transition, ...]:
    beside = (t for t in obj.leaving(step.source) if t.target == step.target and t.id != step.id)
    return tuple(t for t in beside if t.trigger is None and t.guard)


def insert_step(draft: Draft, machine_id: str, index: int, trigger: Trigger | Step) -> Transition:
    line = _straight_line(draft.obj, machine_id)
    start = line.start or add_state(draft, machine_id, "Start", initial=True)
    added = connect(draft, start, start, trigger)
    order = list(line.transitions)
    order.insert(index, added)
    _chain(draft, line, start, order)
    return draft.obj.get(Transition, added.id)


def remove_steps(draft: Draft, machine_id: str, transition_ids: Sequence[str]) -> None:
    """The steps on either side are joined up."""
    line = _straight_line(draft.obj, machine_id)
    if line.start:
        skips = (skip.id for key in transition_ids for skip in line.skips.get(key, ()))
        draft.remove(*transition_ids, *skips)
        _chain(draft, line, line.start, [t for t in line.transitions if t.id not in transition_ids])


def move_step(draft: Draft, machine_id: str, index: int, new_index: int) -> None:
    line = _straight_line(draft.obj, machine_id)
    if line.start and index != new_index:
        order = list(line.transitions)
        order.insert(new_index, order.pop(index))
        _chain(draft, line, line.start, order)


def follow_path(draft: Draft, role_id: str | None) -> Machine:
    """The path, made if there is none, that keeps the agent to a surface while a state runs it."""
    step = Step("transfer", role=role_id, follow=True)
    for machine in draft.obj.machines:
        if [t.trigger for t in main_line(draft.obj, machine.id).transitions] == [Perform(step)]:
            return machine
    path = draft.add(Machine, draft.new_name(Machine, "Follow"), kind="path")
    following = add_state(draft, path.id, "Following", initial=True)
    connect(draft, following, following, step)
    return path


def _straight_line(obj: SynopticObject, machine_id: str) -> Line:
    line = main_line(obj, machine_id)
    if not line.straight:
        name = obj.get(Machine, machine_id).name
        raise EditError(f"'{name}' is not one straight line of steps. Reshape it in the graph.")
    return line


def _chain(draft: Draft, line: Line, start: State, order: Sequence[Transition]) -> None:
    """Join the transitions in this order, from the start to the end.

    A state is named for the step that leads to it, so it stays with that one. But a path that a
    state runs goes on during the step that leaves it, so such a state stays with that one.
    """
    machine_id = start.machine
    end = line.end or add_state(draft, machine_id, "Done", kind="final")
    during = {t.id: draft.obj.get(State, t.source).runs for t in line.transitions}
    running = {t.id: t.source for t in line.transitions[1:] if during[t.id]}
    inner = {t.id: t.target for t in line.transitions if t.target != end.id}
    own = {key: state_id for key, state_id in inner.items() if state_id not in running.values()}
    kept = {a.id: running.get(b.id) or own.get(a.id) for a, b in pairwise(order)}
    spare = [state_id for state_id in inner.values() if state_id not in kept.values()]
    source = start
    for transition in order:
        if transition is order[-1]:
            target = end
        elif state_id := kept[transition.id]:
            target = draft.obj.get(State, state_id)
        else:
            stem = reached_name(draft.obj, transition.trigger)
            name = unused_state_name(draft.obj, machine_id, stem)
            if spare:
                target = draft.update(draft.obj.get(State, spare.pop()), name=name)
            else:
                target = add_state(draft, machine_id, name)
        if (transition.source, transition.target) != (source.id, target.id):
            for arrow in (transition, *line.skips.get(transition.id, ())):
                draft.update(arrow, source=source.id, target=target.id)
        if source.runs != during.get(transition.id):
            draft.update(source, runs=during.get(transition.id))
        source = target
    if spare:
        draft.remove(*spare)
    tidy(draft, machine_id)

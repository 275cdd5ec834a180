"""Making actions and their paths."""

from collections.abc import Sequence
from typing import Any

from synoptic.model.draft import Draft
from synoptic.model.machines import Action, Machine, OnAction, Perform, State, Transition, Trigger
from synoptic.model.steps import Step


def add_state(draft: Draft, machine_id: str, name: str, **fields: Any) -> State:
    """Its id recalls its machine too, since many machines have a "Start"."""
    state_id = draft.new_id(f"{machine_id} {name}")
    return draft.put(State(id=state_id, name=name, machine=machine_id, **fields))


def connect(
    draft: Draft, source: State, target: State, trigger: Trigger | Step | None = None, **fields: Any
) -> Transition:
    if isinstance(trigger, Step):
        trigger = Perform(trigger)
    transition_id = draft.new_id(f"from {source.id}")
    return draft.put(Transition(transition_id, "", source.id, target.id, trigger, **fields))


def add_action(draft: Draft, name: str, steps: Sequence[tuple[Trigger | Step, str]] = ()) -> Action:
    """An action with a straight path: each step, with the name of the state that it leads to.

    With no steps the path has a start and an end, waiting to be joined.
    """
    action_id = draft.new_id(name)
    path = draft.put(
        Machine(draft.new_id(f"{action_id} path"), name[:1].upper() + name[1:], "path")
    )
    action = draft.put(Action(action_id, name, path.id))
    state = add_state(draft, path.id, "Start", initial=True)
    for number, (step, reached) in enumerate(steps, 1):
        following = add_state(
            draft, path.id, reached, kind="final" if number == len(steps) else "normal"
        )
        connect(draft, state, following, step)
        state = following
    if not steps:
        add_state(draft, path.id, "Done", kind="final")
    return action


def offer(draft: Draft, action: Action, sources: Sequence[State], target: State) -> None:
    """Offer the action in some states of an object machine, and say where it leads."""
    for source in sources:
        connect(draft, source, target, OnAction(action.id))

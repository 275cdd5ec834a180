"""The states of an object in which an action is available, and the state in which it ends."""

from collections.abc import Collection

from synoptic.model.draft import Draft
from synoptic.model.edits.actions import add_state, connect, offer
from synoptic.model.edits.machines import transitions_of
from synoptic.model.edits.paths import main_line
from synoptic.model.machines import Action, Machine, OnAction, Perform, State, Transition
from synoptic.model.objects import SynopticObject


def offers(obj: SynopticObject, action_id: str, machine_id: str) -> list[Transition]:
    return [t for t in transitions_of(obj, machine_id) if t.trigger == OnAction(action_id)]


def endings(obj: SynopticObject, action_id: str, machine_id: str) -> set[str | None]:
    """The states in which the action ends. None stands for the one in which it began."""
    found = offers(obj, action_id, machine_id)
    targets: set[str | None] = {t.target for t in found}
    if len(targets) == 1 and any(t.source != t.target for t in found):
        return targets
    return {None if t.source == t.target else t.target for t in found}


def set_available(
    draft: Draft, action_id: str, machine_id: str, state_ids: Collection[str]
) -> None:
    """Offers that stay keep their guards and effects. New ones end where the others do."""
    found = offers(draft.obj, action_id, machine_id)
    ends = endings(draft.obj, action_id, machine_id)
    end = draft.obj.find(State, ends.pop()) if len(ends) == 1 else None
    draft.remove(*(t.id for t in found if t.source not in state_ids))
    for state_id in state_ids:
        if all(t.source != state_id for t in found):
            source = draft.obj.get(State, state_id)
            connect(draft, source, end or source, OnAction(action_id))


def set_ending(draft: Draft, action_id: str, machine_id: str, state_id: str | None) -> None:
    for transition in offers(draft.obj, action_id, machine_id):
        draft.update(transition, target=state_id or transition.source)


def add_open_closed_machine(draft: Draft) -> Machine:
    """Closed, Open and Undetermined, offering each action that works a joint where it fits."""
    machine = draft.add(Machine, draft.new_name(Machine, f"{draft.obj.name} State"))
    closed = add_state(draft, machine.id, "Closed", kind="stable", initial=True)
    opened = add_state(draft, machine.id, "Open", kind="stable")
    unsure = add_state(draft, machine.id, "Undetermined", kind="undetermined")
    for action in draft.obj.actions:
        if travels := _travels(draft.obj, action):
            before = closed if travels[0] else opened
            offer(draft, action, [before, unsure], opened if travels[-1] else closed)
    return machine


def _travels(obj: SynopticObject, action: Action) -> list[float]:
    triggers = (t.trigger for t in main_line(obj, action.path).transitions)
    steps = (trigger.step for trigger in triggers if isinstance(trigger, Perform))
    return [step.travel for step in steps if step.travel is not None]

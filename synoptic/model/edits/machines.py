"""Shaping statecharts: machines, nesting, positions, names and triggers."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from synoptic.errors import EditError
from synoptic.geometry.frames import Vec2
from synoptic.model.draft import Draft
from synoptic.model.edits.actions import add_state
from synoptic.model.machines import (
    Action,
    Machine,
    MachineKind,
    Resource,
    Role,
    State,
    Transition,
    Trigger,
    Variable,
)
from synoptic.model.objects import SynopticObject
from synoptic.model.record import Entity
from synoptic.model.wording import reached_name
from synoptic.words import unused


def states_of(obj: SynopticObject, machine_id: str) -> list[State]:
    return [state for state in obj.states if state.machine == machine_id]


def transitions_of(obj: SynopticObject, machine_id: str) -> list[Transition]:
    own = {state.id for state in states_of(obj, machine_id)}
    return [transition for transition in obj.transitions if transition.source in own]


def machine_of(obj: SynopticObject, entity_id: str) -> str | None:
    """The id of the machine in which a state, transition, action or machine is seen."""
    match entity := obj.by_id.get(entity_id):
        case Machine():
            return entity.id
        case Action():
            return entity.path
        case State():
            return entity.machine
        case Transition():
            return obj.get(State, entity.source).machine
    return None


def action_of(obj: SynopticObject, machine_id: str | None) -> Action | None:
    return next((action for action in obj.actions if action.path == machine_id), None)


def outermost(obj: SynopticObject, entity_ids: Collection[str]) -> list[State]:
    """Those that are states, less any that are inside another of them."""
    chosen = set(entity_ids)
    return [
        state
        for state in obj.states
        if state.id in chosen and not any(a.id in chosen for a in obj.ancestry(state.parent))
    ]


def add_machine(draft: Draft, name: str, kind: MachineKind = "object") -> Machine:
    machine = draft.add(Machine, draft.new_name(Machine, name), kind=kind)
    if kind == "path":
        add_state(draft, machine.id, "Start", initial=True)
        add_state(draft, machine.id, "Done", kind="final")
    else:
        add_state(draft, machine.id, "Idle", initial=True, kind="stable")
    return machine


def add_variable(draft: Draft) -> Variable:
    return draft.add(Variable, draft.new_name(Variable, "variable"), initial=False)


def add_resource(draft: Draft, needed_by: State | None = None) -> Resource:
    resource = draft.add(Resource, draft.new_name(Resource, "Resource"))
    if needed_by:
        draft.update(needed_by, needs=(*needed_by.needs, resource.id))
    return resource


def unused_state_name(obj: SynopticObject, machine_id: str, stem: str) -> str:
    return unused(stem, {state.name for state in states_of(obj, machine_id)})


def rename(draft: Draft, entity: Entity, name: str) -> None:
    """An action's path follows its name, unless the path was given one of its own.

    So does a role that was made for one thing. A template's role, which has a hint, does not.
    """
    name = " ".join(name.split())
    kind = type(entity).__name__.lower()
    if not name and not isinstance(entity, Transition):
        raise EditError(f"The {kind} needs a name. Type one, or press Esc to keep the old one.")
    if isinstance(entity, Action):
        if any(other.name == name and other.id != entity.id for other in draft.obj.actions):
            raise EditError(f"There is already an action called '{name}'. Choose another name.")
        path = draft.obj.get(Machine, entity.path)
        if path.name.casefold() == entity.name.casefold():
            draft.update(path, name=name[:1].upper() + name[1:])
    for role in draft.obj.roles:
        if role.targets == (entity.id,) and role.name == entity.name != name and not role.hint:
            draft.update(role, name=draft.new_name(Role, name))
    draft.update(entity, name=name)


def remove(draft: Draft, *entity_ids: str) -> None:
    """As Draft.remove, but an action takes its path along if nothing else uses that."""
    paths = {action.path for action in draft.obj.actions if action.id in entity_ids}
    draft.remove(*entity_ids)
    used = {action.path for action in draft.obj.actions} | {s.runs for s in draft.obj.states}
    if orphaned := paths - used:
        draft.remove(*orphaned)


def update_states(draft: Draft, changes: Mapping[str, Mapping[str, Any]]) -> None:
    """Change fields of many states, by id, in one pass."""
    states = (replace(s, **changes[s.id]) if s.id in changes else s for s in draft.obj.states)
    pairs = zip(draft.obj.states, states, strict=True)
    draft.set(states=tuple(old if old == new else new for old, new in pairs))


def place_states(draft: Draft, positions: Mapping[str, Vec2]) -> None:
    rounded = {key: (float(round(x)), float(round(y))) for key, (x, y) in positions.items()}
    update_states(draft, {key: {"position": position} for key, position in rounded.items()})


def tidy(draft: Draft, machine_id: str) -> None:
    """Forget where the states were put, so that they are laid out afresh."""
    update_states(draft, {s.id: {"position": None} for s in states_of(draft.obj, machine_id)})


def set_initial(draft: Draft, state: State) -> None:
    siblings = draft.obj.children(state.parent or state.machine)
    update_states(draft, {other.id: {"initial": other.id == state.id} for other in siblings})


def nest(draft: Draft, state_ids: Collection[str], parent_id: str | None) -> None:
    """Put states inside another, or at the top of their machine."""
    obj = draft.obj
    moved = [state for state in outermost(obj, state_ids) if state.parent != parent_id]
    if not moved:
        return
    if parent := obj.find(State, parent_id):
        if any(around.id in state_ids for around in obj.ancestry(parent.id)):
            raise EditError(f"'{parent.name}' cannot go inside itself. Choose another state.")
        if parent.kind == "final":
            raise EditError(f"'{parent.name}' is final, so it can hold no states. Choose another.")
    level = parent_id or moved[0].machine
    first = obj.initial_child(level) or next((s for s in moved if s.initial), moved[0])
    changes = {s.id: {"parent": parent_id, "initial": False, "position": None} for s in moved}
    update_states(draft, changes)
    set_initial(draft, draft.obj.get(State, first.id))
    # A machine that began in one of them should go on beginning there.
    for state in moved:
        was_first = obj.initial_child(state.parent or state.machine) == state
        if was_first and parent and parent.parent == state.parent and first.id == state.id:
            set_initial(draft, parent)


def group(draft: Draft, state_ids: Collection[str]) -> State:
    """A new state around these."""
    members = outermost(draft.obj, state_ids)
    if len({(state.machine, state.parent) for state in members}) != 1:
        raise EditError("Select states that are side by side, in the same state or machine.")
    machine_id = members[0].machine
    name = unused_state_name(draft.obj, machine_id, "Group")
    around = add_state(draft, machine_id, name, parent=members[0].parent)
    nest(draft, state_ids, around.id)
    return around


def set_trigger(draft: Draft, transition: Transition, trigger: Trigger | None) -> None:
    """The state that it leads to is renamed too, if it was only named after the old trigger."""
    obj = draft.obj
    target = obj.get(State, transition.target)
    old_name, new_name = reached_name(obj, transition.trigger), reached_name(obj, trigger)
    draft.update(transition, trigger=trigger)
    in_path = obj.get(Machine, target.machine).kind == "path"
    if in_path and new_name != old_name == target.name.rstrip("0123456789").rstrip():
        draft.update(target, name=unused_state_name(obj, target.machine, new_name))


def pass_on_ending(draft: Draft, old_end: State, new_end: State) -> None:
    """The final state becomes an ordinary one, named for what leads to it."""
    arriving = (t.trigger for t in draft.obj.transitions if t.target == old_end.id)
    stem = reached_name(draft.obj, next(arriving, None))
    draft.update(new_end, kind="final", name=old_end.name)
    draft.update(old_end, kind="normal", name=unused_state_name(draft.obj, old_end.machine, stem))

"""Adding actions, machines, variables, resources, roles and props. Each new thing is selected."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from editor.shell.dialogs import ask_file_to_read
from editor.shell.reading import OBJECTS_AND_MESHES
from editor.workspace import Workspace
from synoptic.formats.opening import open_object
from synoptic.model import (
    Action,
    Draft,
    Entity,
    Part,
    Prop,
    Role,
    Slot,
    State,
    Surface,
    SynopticObject,
)
from synoptic.model.edits import actions, machines, offers
from synoptic.model.integrity import role_kind


def _create(workspace: Workspace, label: str, make: Callable[[Draft], Entity]) -> str:
    with workspace.edit(label) as draft:
        entity = make(draft)
    workspace.select(entity.id)
    return entity.id


def new_action(workspace: Workspace) -> str:
    def make(draft: Draft) -> Action:
        return actions.add_action(draft, draft.new_name(Action, "use"))

    return _create(workspace, "New Action", make)


def new_machine(workspace: Workspace) -> str:
    return _create(workspace, "New Machine", lambda draft: machines.add_machine(draft, "Machine"))


def new_open_closed_machine(workspace: Workspace) -> str:
    return _create(workspace, "New Machine", offers.add_open_closed_machine)


def new_path(workspace: Workspace) -> str:
    return _create(workspace, "New Path", lambda draft: machines.add_machine(draft, "Path", "path"))


def new_variable(workspace: Workspace) -> str:
    return _create(workspace, "New Variable", machines.add_variable)


def new_resource(workspace: Workspace, needed_by: State | None = None) -> str:
    return _create(workspace, "New Resource", lambda d: machines.add_resource(d, needed_by))


def new_role(workspace: Workspace) -> str:
    """It is filled by the selected parts, surfaces or slots that are of the first one's kind."""
    selected = (workspace.obj.by_id[key] for key in workspace.selection)
    things = [thing for thing in selected if isinstance(thing, Part | Surface | Slot)]
    kind = role_kind(things[0]) if things else "part"
    targets = tuple(thing.id for thing in things if role_kind(thing) == kind)

    def make(draft: Draft) -> Role:
        name = draft.new_name(Role, things[0].name if len(targets) == 1 else "Role")
        return draft.add(Role, name, kind=kind, targets=targets)

    return _create(workspace, "New Role", make)


def choose_object(
    parent: QWidget, workspace: Workspace, done: Callable[[SynopticObject], object]
) -> None:
    """Asks for a file and reads it away from the interface."""
    if path := ask_file_to_read(parent, "Choose the Prop’s Object", OBJECTS_AND_MESHES):
        workspace.jobs.start(f"Open {path.name}", partial(open_object, path), done)


def new_prop(parent: QWidget, workspace: Workspace, action_id: str | None) -> None:
    """It is given to the action, if there is one."""

    def add(obj: SynopticObject) -> None:
        def make(draft: Draft) -> Prop:
            name = draft.new_name(Prop, obj.name)
            prop = draft.add(Prop, name, object=obj, point=(1.0, -1.0, 0.0))
            if action := draft.obj.find(Action, action_id):
                draft.update(action, props=(*action.props, prop.id))
            return prop

        _create(workspace, "New Prop", make)

    choose_object(parent, workspace, add)

"""What the pages of the Properties panel have in common."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from editor.tools import painting, parts
from editor.widgets.binding import Binding
from editor.widgets.form import Form, When
from editor.workspace import AnyWorkspace, W, Workspace
from synoptic.model import Entity, Part, Role, Slot, Surface
from synoptic.model.edits.arranging import ride_on, roles_filled_by, unbind
from synoptic.model.edits.roles import bind, role_for
from synoptic.model.integrity import role_kind

E = TypeVar("E", bound=Entity)
Rider = TypeVar("Rider", Part, Surface, Slot)

_NEW_ROLE = ":new"  # no id has a colon
COMMANDS = {command.id: command for command in (*parts.COMMANDS, *painting.COMMANDS)}


def document_binding(workspace: AnyWorkspace, field: str, label: str) -> Binding:
    """For a field of the object or the scene itself. The label is that of its undo step."""

    def put(value: Any) -> None:
        with workspace.edit(label) as draft:
            draft.set(**{field: value})

    return Binding(lambda: getattr(workspace.obj, field), put)


class EntityPage(Form, Generic[E, W]):
    def __init__(self, workspace: W, entity: E, heading: str = "") -> None:
        super().__init__()
        self.workspace = workspace
        self._last: E = entity
        self.heading(heading or type(entity).__name__)
        self.text(
            "Name", lambda: self.entity.name, lambda name: workspace.rename(self.entity, name)
        )

    @property
    def entity(self) -> E:
        """As it is now or, once deleted, as it last was."""
        self._last = self.workspace.obj.find(type(self._last), self._last.id) or self._last
        return self._last

    def binding(self, field: str, label: str) -> Binding:
        """The label is that of its undo step."""
        return Binding(lambda: getattr(self.entity, field), self.setter(label, field))

    def setter(self, label: str, field: str) -> Callable[[Any], None]:
        def put(value: Any) -> None:
            with self.workspace.edit(label) as draft:
                draft.update(self.entity, **{field: value})

        return put


class Page(EntityPage[E, Workspace]):
    def run(self, command_id: str) -> None:
        """On this page's entity alone, whatever else was selected."""
        self.workspace.select(self.entity.id)
        COMMANDS[command_id].run(self.workspace)

    def command_button(self, command_id: str, caption: str = "", *, visible: When = None) -> None:
        command = COMMANDS[command_id]
        self.button(
            caption or command.title,
            lambda: self.run(command_id),
            icon=command.icon,
            tip=command.tip,
            visible=visible,
        )


def add_carrier_row(page: Page[Rider], label: str) -> None:
    workspace = page.workspace

    def carriers() -> dict[str | None, str]:
        others = (part for part in workspace.obj.parts if part.id != page.entity.id)
        return {None: "The object as a whole", **{part.id: part.name for part in others}}

    def carrier() -> str | None:
        entity = page.entity
        return entity.parent if isinstance(entity, Part) else entity.part

    def attach(part_id: str | None) -> None:
        name = carriers()[part_id] if part_id else workspace.obj.name
        with workspace.edit(f"Attach to {name}") as draft:
            ride_on(draft, page.entity, part_id)

    page.choice(label, carriers, carrier, attach, tip="It moves along with this part")


def add_role_row(page: Page[Rider]) -> None:
    workspace = page.workspace

    def fitting() -> dict[str | None, str]:
        kind = role_kind(page.entity)
        return {role.id: role.name for role in workspace.obj.roles if role.kind == kind}

    def filled() -> Role | None:
        return next(iter(roles_filled_by(workspace.obj, page.entity.id)), None)

    def fill(role_id: str | None) -> None:
        if role_id == _NEW_ROLE:
            with workspace.edit("New Role") as draft:
                role_for(draft, page.entity)
            return
        old, new = filled(), workspace.obj.find(Role, role_id)
        if old is new:
            return
        with workspace.edit(f"Bind {new.name}" if new else "Unbind Role") as draft:
            if old:
                unbind(draft, old, page.entity.id)
            if new:
                bind(draft, new.id, *new.targets, page.entity.id)

    page.choice(
        "Role",
        lambda: {None: "None", **fitting(), **({} if filled() else {_NEW_ROLE: "A new role"})},
        lambda: role.id if (role := filled()) else None,
        fill,
        tip="The name by which the behavior refers to it",
    )

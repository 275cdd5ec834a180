"""The entity that a form is about."""

from typing import Any, Generic, TypeVar

from editor.graph import editing
from editor.graph.choices import role_or_none
from editor.graph.inspector.expression_edit import add_expression_row
from editor.widgets.binding import Binding
from editor.widgets.form import Form
from editor.workspace import Workspace
from synoptic.model import Draft, Entity, SynopticObject
from synoptic.model.edits.targets import as_role
from synoptic.model.machines import RoleKind

E = TypeVar("E", bound=Entity)


class Subject(Generic[E]):
    def __init__(self, workspace: Workspace, entity: E) -> None:
        self.workspace = workspace
        self.id = entity.id
        self._last = entity

    @property
    def obj(self) -> SynopticObject:
        return self.workspace.obj

    @property
    def now(self) -> E:
        """As it last stood, if it has been deleted under a form that is on its way out."""
        self._last = self.obj.find(type(self._last), self.id) or self._last
        return self._last

    def change(self, label: str, **fields: Any) -> None:
        with self.workspace.edit(label) as draft:
            draft.update(self.now, **fields)

    def field(self, name: str, label: str) -> Binding:
        """`label` names the undo step."""
        return Binding(
            lambda: getattr(self.now, name), lambda value: self.change(label, **{name: value})
        )

    def add_guard_row(self, form: Form) -> None:
        def change(draft: Draft, source: str) -> None:
            draft.update(self.now, guard=source)

        get = self.field("guard", "Change Guard").get
        add_expression_row(form, self.workspace, "Only if", get, change, undo="Change Guard")

    def add_role_row(
        self, form: Form, label: str, name: str, kind: RoleKind, none: str, **options: Any
    ) -> None:
        """For a field that holds a role or None. What has no role yet is given one."""

        def roles() -> dict[str | None, str]:
            return role_or_none(self.obj, kind, getattr(self.now, name), none)

        def change(key: str | None) -> None:
            with self.workspace.edit(f"Change {type(self.now).__name__}") as draft:
                draft.update(self.now, **{name: key and as_role(draft, key).id})

        form.choice(label, roles, lambda: getattr(self.now, name), change, **options)

    def add_name_row(self, form: Form, label: str = "Name", placeholder: str = "") -> None:
        def rename(name: str) -> None:
            editing.rename(self.workspace, self.id, name)

        form.text(label, lambda: self.now.name, rename, placeholder=placeholder)

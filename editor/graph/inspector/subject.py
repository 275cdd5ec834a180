"""The entity that a form is about."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from editor.graph import editing
from editor.widgets.form import Form
from editor.workspace import Workspace
from synoptic.model import Entity, SynopticObject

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

    def field(self, name: str, label: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        """A getter and a setter. `label` names the undo step."""
        return lambda: getattr(self.now, name), lambda value: self.change(label, **{name: value})

    def add_name_row(self, form: Form, label: str = "Name", placeholder: str = "") -> None:
        def rename(name: str) -> None:
            editing.rename(self.workspace, self.id, name)

        form.text(label, lambda: self.now.name, rename, placeholder=placeholder)

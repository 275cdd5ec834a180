"""The rows for a list of effects."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QToolButton

from editor.graph.choices import EASINGS, role_choices
from editor.graph.inspector.controls import SECONDS, add_percent_row, add_title_row
from editor.graph.inspector.expression_edit import add_expression_row
from editor.graph.inspector.subject import Subject
from editor.graph.keys import new_menu
from editor.widgets.form import Form
from synoptic.errors import EditError
from synoptic.model import (
    Draft,
    DriveJoint,
    Effect,
    EmitMarker,
    SendEvent,
    SetVariable,
    ShowPart,
)
from synoptic.model.edits.machines import add_variable
from synoptic.model.edits.targets import as_role, fillables

_TITLES: dict[type[Effect], str] = {
    SetVariable: "Set a variable",
    DriveJoint: "Drive a joint",
    SendEvent: "Send an event",
    EmitMarker: "Emit a marker",
    ShowPart: "Show or hide a part",
}


def _new_effect(draft: Draft, kind: type[Effect]) -> Effect:
    if kind is SetVariable:
        variable = draft.obj.variables[0] if draft.obj.variables else add_variable(draft)
        values = {bool: "true", str: "'text'"}
        return SetVariable(variable.id, values.get(type(variable.initial), f"{variable.id} + 1"))
    if kind is SendEvent:
        return SendEvent("event")
    if kind is EmitMarker:
        return EmitMarker("sound")
    parts = fillables(draft.obj, "part", jointed=kind is DriveJoint)
    if not parts and kind is DriveJoint:
        raise EditError("No part has a joint to drive. Give a part a hinge or a slide first.")
    if not parts:
        raise EditError("There is no part to show or hide. Import a mesh or add a block first.")
    role = as_role(draft, parts[0].id)
    return DriveJoint(role.id, 1.0) if kind is DriveJoint else ShowPart(role.id, False)


class EffectRows:
    """The form must be built again when the kinds of effect in the list change."""

    def __init__(self, form: Form, subject: Subject[Any], field: str, title: str) -> None:
        self._form, self._subject, self._field = form, subject, field
        add_title_row(form, title, {f"Add an effect: {title}": ("mdi6.plus", self._offer_kinds)})
        for index, effect in enumerate(self._effects):
            buttons = {"Do it earlier": ("mdi6.arrow-up", partial(self._raise, index))}
            removal = {"Remove the effect": ("mdi6.close", partial(self._remove, index))}
            add_title_row(
                form, _TITLES[type(effect)], {**buttons, **removal} if index else removal, ""
            )
            self._add_fields(index, effect)

    @property
    def _effects(self) -> list[Effect]:
        return list(getattr(self._subject.now, self._field))

    def _edit(self, label: str, change: Callable[[Draft, list[Effect]], object]) -> None:
        with self._subject.workspace.edit(label) as draft:
            effects = self._effects
            change(draft, effects)
            draft.update(self._subject.now, **{self._field: tuple(effects)})

    def _offer_kinds(self, button: QToolButton) -> None:
        menu = new_menu(self._form)
        for kind, title in _TITLES.items():
            menu.addAction(title, partial(self._add, kind))
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _add(self, kind: type[Effect]) -> None:
        self._edit("Add Effect", lambda draft, effects: effects.append(_new_effect(draft, kind)))

    def _remove(self, index: int, _: QToolButton) -> None:
        self._edit("Remove Effect", lambda _, effects: effects.pop(index))

    def _raise(self, index: int, _: QToolButton) -> None:
        self._edit("Reorder Effects", lambda _, all_: all_.insert(index - 1, all_.pop(index)))

    def _set(self, index: int, name: str, value: Any) -> None:
        def change(draft: Draft, effects: list[Effect]) -> None:
            if name in ("event", "name") and not value.strip():
                raise EditError("It needs a name. Type one, or remove the effect.")
            stored = as_role(draft, value).id if name == "role" else value
            effects[index] = replace(effects[index], **{name: stored})

        self._edit("Change Effect", change)

    def _add_fields(self, index: int, effect: Effect) -> None:
        form, subject = self._form, self._subject

        def field(name: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
            return lambda: getattr(self._effects[index], name), partial(self._set, index, name)

        def parts() -> dict[str, str]:
            role = subject.obj.by_id[field("role")[0]()]
            fitting = role_choices(subject.obj, "part", jointed=isinstance(effect, DriveJoint))
            return {role.id: role.name} | fitting

        match effect:
            case SetVariable():
                form.choice(
                    "Variable",
                    lambda: {variable.id: variable.name for variable in subject.obj.variables},
                    *field("variable"),
                )
                add_expression_row(form, subject.workspace, "To", *field("value"), required=True)
            case DriveJoint():
                form.choice("Part", parts, *field("role"))
                add_percent_row(form, "To travel", *field("travel"), least=-1)
                form.quantity("Over", "time", *field("duration_s"), limits=SECONDS)
                form.choice("Easing", EASINGS, *field("easing"))
            case SendEvent():
                form.text("Sends", *field("event"), tip="Every running machine hears it.")
            case EmitMarker():
                form.text("Emits", *field("name"), tip="The name of a sound or a game event.")
            case ShowPart():
                form.choice("Part", parts, *field("role"))
                form.choice("Becomes", {True: "Shown", False: "Hidden"}, *field("visible"))

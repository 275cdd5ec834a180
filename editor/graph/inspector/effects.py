"""The rows for a list of effects."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QToolButton

from editor.graph.choices import EASINGS, role_or_none
from editor.graph.inspector.expression_edit import add_expression_row
from editor.graph.inspector.new_effects import TITLES, new_effect
from editor.graph.inspector.personal import add_personal_rows
from editor.graph.inspector.subject import Subject
from editor.graph.local_commands import new_menu
from editor.widgets.binding import Binding
from editor.widgets.form import Form
from editor.widgets.rows import add_color_row, add_percent_row, add_title_row
from editor.widgets.times import SECONDS
from synoptic.errors import EditError
from synoptic.model import (
    CallFunction,
    Destroy,
    Draft,
    DriveJoint,
    Effect,
    EmitMarker,
    LightPart,
    SendEvent,
    SetVariable,
    ShowPart,
    Spawn,
    SwapParts,
)
from synoptic.model.edits.targets import as_role
from synoptic.model.machines import RoleKind

_ROLE_FIELDS = ("role", "replacement")
_OUTWARD = ":outward"  # no id has a colon


class EffectRows:
    """The form must be built again when the kinds of effect in the list change."""

    def __init__(self, form: Form, subject: Subject[Any], field: str, title: str) -> None:
        self._form, self._subject, self._field = form, subject, field
        add_title_row(form, title, {f"Add an effect: {title}": ("mdi6.plus", self._offer_kinds)})
        for index, effect in enumerate(self._effects):
            buttons = {"Do it earlier": ("mdi6.arrow-up", partial(self._raise, index))}
            removal = {"Remove the effect": ("mdi6.close", partial(self._remove, index))}
            add_title_row(
                form, TITLES[type(effect)], {**buttons, **removal} if index else removal, ""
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
        for kind, title in TITLES.items():
            menu.addAction(title, partial(self._add, kind))
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _add(self, kind: type[Effect]) -> None:
        self._edit("Add Effect", lambda draft, effects: effects.append(new_effect(draft, kind)))

    def _remove(self, index: int, _: QToolButton) -> None:
        self._edit("Remove Effect", lambda _, effects: effects.pop(index))

    def _raise(self, index: int, _: QToolButton) -> None:
        self._edit("Reorder Effects", lambda _, all_: all_.insert(index - 1, all_.pop(index)))

    def _put(self, draft: Draft, index: int, **fields: Any) -> None:
        for name, value in fields.items():
            if name in ("event", "name", "function"):
                if not value.strip():
                    raise EditError("It needs a name. Type one, or remove the effect.")
                fields[name] = value.strip()
            elif name in _ROLE_FIELDS and value:
                fields[name] = as_role(draft, value).id
        effects = self._effects
        effects[index] = replace(effects[index], **fields)
        draft.update(self._subject.now, **{self._field: tuple(effects)})

    def _set(self, index: int, **fields: Any) -> None:
        with self._subject.workspace.edit("Change Effect") as draft:
            self._put(draft, index, **fields)

    def _get(self, index: int, name: str) -> Any:
        return getattr(self._effects[index], name)

    def _add_fields(self, index: int, effect: Effect) -> None:
        form, subject = self._form, self._subject

        def field(name: str) -> Binding:
            return Binding(
                partial(self._get, index, name), lambda value: self._set(index, **{name: value})
            )

        def role(label: str, kind: RoleKind, name: str = "role", none: str = "") -> None:
            def roles() -> dict[str | None, str]:
                current, jointed = self._get(index, name), isinstance(effect, DriveJoint)
                found = role_or_none(subject.obj, kind, current, none, jointed)
                inside = "A thing in " * isinstance(effect, Destroy)
                return {key: inside + text if key else text for key, text in found.items()}

            form.choice(label, roles, *field(name))

        def variables() -> dict[str | None, str]:
            return {variable.id: variable.name for variable in subject.obj.variables}

        match effect:
            case SetVariable():
                form.choice("Variable", variables, *field("variable"))
                self._add_value("To", field("value").get, lambda d, s: self._put(d, index, value=s))
            case DriveJoint():
                role("Part", "part")
                start = field("start")
                add_percent_row(form, "From travel", *start, least=-1, placeholder="where it is")
                add_percent_row(form, "To travel", *field("travel"), least=-1)
                form.quantity("Over", "time", *field("duration_s"), limits=SECONDS)
                form.choice("Easing", EASINGS, *field("easing"))
            case SendEvent():
                form.text("Sends", *field("event"), tip="Arrows that wait for this name are taken.")
                self._add_audience(index)
            case EmitMarker():
                form.text("Emits", *field("name"), tip="The name of a sound or a game event.")
            case ShowPart():
                role("Part", "part")
                form.choice("Becomes", {True: "Shown", False: "Hidden"}, *field("visible"))
            case SwapParts():
                role("Hides", "part")
                role("Shows", "part", "replacement")
            case LightPart():
                role("Part", "part")
                form.choice("Becomes", {True: "Lit", False: "Unlit"}, *field("on"))
                add_color_row(form, "Colour", *field("color"), visible=field("on").get)
            case Spawn():
                form.choice(
                    "Copy of", lambda: {p.id: p.name for p in subject.obj.props}, *field("prop")
                )
                role("Put in", "slot", none="The prop’s own place")
            case Destroy():
                role("Destroys", "slot", none="This whole object")
            case CallFunction():
                tip = "The name under which the running program has registered it."
                form.text("Function", *field("function"), tip=tip)
                self._add_arguments(index)
                form.choice(
                    "Result to", lambda: {None: "Nowhere"} | variables(), *field("variable")
                )
            case _:
                whole = subject.field(self._field, "Change Effect").item(index)

                def add_amount() -> None:
                    self._add_value("By", field("by").get, lambda d, s: self._put(d, index, by=s))

                add_personal_rows(form, lambda: subject.obj, whole, add_amount)

    def _add_value(
        self, label: str, get: Callable[[], str], change: Callable[[Draft, str], object]
    ) -> None:
        workspace = self._subject.workspace
        add_expression_row(
            self._form, workspace, label, get, change, undo="Change Effect", required=True
        )

    def _add_audience(self, index: int) -> None:
        def audiences() -> dict[str | None, str]:
            slots = role_or_none(self._subject.obj, "slot", self._get(index, "role"), "")
            inner = {key: f"What is in {name}" for key, name in slots.items()}
            return {None: "This object", _OUTWARD: "The object it is in", **inner}

        def change(key: str | None) -> None:
            self._set(index, role=None if key == _OUTWARD else key, outward=key == _OUTWARD)

        def audience() -> object:
            return self._get(index, "role") or (_OUTWARD if self._get(index, "outward") else None)

        self._form.choice("Heard by", audiences, audience, change)

    def _add_arguments(self, index: int) -> None:
        def arguments() -> tuple[str, ...]:
            return tuple(self._get(index, "arguments"))

        def argument(number: int) -> str:
            return arguments()[number]

        def change(number: int, draft: Draft, source: str) -> None:
            changed = (*arguments()[:number], source, *arguments()[number + 1 :])
            self._put(draft, index, arguments=changed)

        def keep(changed: tuple[str, ...]) -> None:
            self._set(index, arguments=changed)

        buttons: dict[str, tuple[str, Callable[[QToolButton], object]]] = {
            "Add an argument": ("mdi6.plus", lambda _: keep((*arguments(), "0")))
        }
        if arguments():
            buttons["Remove the last argument"] = ("mdi6.minus", lambda _: keep(arguments()[:-1]))
        add_title_row(self._form, "Arguments", buttons, "muted")
        for number in range(len(arguments())):
            label = f"Argument {number + 1}"
            self._add_value(label, partial(argument, number), partial(change, number))

"""The forms for a variable and for a prop."""

from editor.graph.creating import choose_object
from editor.graph.inspector.controls import add_checks_row
from editor.graph.inspector.subject import Subject
from editor.widgets.form import Form
from synoptic.model import Prop, SynopticObject, Variable

_TYPES = {bool: "Yes or no", float: "Number", str: "Text"}
_PLACES = {"hand": "In the agent’s hand", "nearby": "Nearby", "under": "Under this object"}


def fill_variable_form(form: Form, subject: Subject[Variable]) -> None:
    get, change = subject.field("initial", "Change Variable")

    def kind() -> type:
        return type(get()) if isinstance(get(), bool | str) else float

    subject.add_name_row(form)
    form.choice("Holds", _TYPES, kind, lambda chosen: chosen is kind() or change(chosen()))
    truths = {True: "true", False: "false"}
    form.choice("Starts as", truths, get, change, visible=lambda: kind() is bool)
    form.quantity("Starts as", "plain", get, change, visible=lambda: kind() is float)
    form.text("Starts as", get, change, visible=lambda: kind() is str)


def fill_prop_form(form: Form, subject: Subject[Prop]) -> None:
    def use(obj: SynopticObject) -> None:
        subject.change("Change Prop’s Object", object=obj)

    def set_actions(action_ids: list[str]) -> None:
        with subject.workspace.edit("Change Props") as draft:
            for action in draft.obj.actions:
                others = tuple(key for key in action.props if key != subject.id)
                if (action.id in action_ids) != (subject.id in action.props):
                    wanted = (subject.id,) if action.id in action_ids else ()
                    draft.update(action, props=others + wanted)

    subject.add_name_row(form)
    form.note("Object", lambda: subject.now.object.name)
    form.button(
        "Choose Another Object…",
        lambda: choose_object(form, subject.workspace, use),
        icon="mdi6.folder-open-outline",
    )
    form.choice("Starts", _PLACES, *subject.field("place", "Place Prop"))
    form.vector(
        "At",
        "length",
        *subject.field("point", "Place Prop"),
        visible=lambda: subject.now.place == "nearby",
    )
    add_checks_row(
        form,
        "Set out for",
        lambda: {action.id: action.name for action in subject.obj.actions},
        lambda: [action.id for action in subject.obj.actions if subject.id in action.props],
        set_actions,
        visible=lambda: subject.obj.actions,
    )

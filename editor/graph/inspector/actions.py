"""The form for an action."""

from editor.graph import creating
from editor.graph.inspector.controls import add_checks_row, add_title_row
from editor.graph.inspector.expression_edit import add_expression_row
from editor.graph.inspector.subject import Subject
from editor.widgets.form import Form
from synoptic.model import Action, Machine
from synoptic.model.edits import offers
from synoptic.model.edits.machines import states_of

_VARIES = ""


def fill_action_form(form: Form, subject: Subject[Action]) -> None:
    """The form must be built again when the object's machines change."""
    workspace = subject.workspace
    subject.add_name_row(form)
    add_expression_row(form, workspace, "Only if", *subject.field("guard", "Change Guard"))
    form.text(
        "Or else say",
        *subject.field("refusal", "Change Refusal"),
        placeholder="It is locked.",
        tip="What the agent is told when the guard refuses.",
        visible=lambda: subject.now.guard or subject.now.refusal,
    )

    def paths() -> dict[str, str]:
        taken = {action.path for action in subject.obj.actions} - {subject.now.path}
        return {
            m.id: m.name for m in subject.obj.machines if m.kind == "path" and m.id not in taken
        }

    tip = "The machine that holds its steps."
    form.choice("Path", paths, *subject.field("path", "Change Path"), tip=tip)
    machines = [machine for machine in subject.obj.machines if machine.kind == "object"]
    for machine in machines:
        _add_availability(form, subject, machine)
    if not machines:
        form.heading("Availability")
        form.note("", lambda: "Always available: the object has no states yet.", look="muted")
        form.button(
            "Add Closed and Open States",
            lambda: _add_states(subject),
            icon="mdi6.door",
            tip="Closed, Open and Undetermined, joined by the actions that work a joint.",
        )
    adding = ("mdi6.plus", lambda _: creating.new_prop(form, workspace, subject.id))
    add_title_row(form, "Props", {"Add a prop from a file": adding})
    add_checks_row(
        form,
        "Tried with",
        lambda: {prop.id: prop.name for prop in subject.obj.props},
        lambda: subject.now.props,
        lambda ids: subject.change("Change Props", props=tuple(ids)),
        tip="Other objects that are set out when this action is tried alone.",
        visible=lambda: subject.obj.props,
    )


def _add_states(subject: Subject[Action]) -> None:
    with subject.workspace.edit("New Machine") as draft:
        offers.add_open_closed_machine(draft)


def _add_availability(form: Form, subject: Subject[Action], machine: Machine) -> None:
    ids = (subject.id, machine.id)

    def states() -> dict[str, str]:
        return {state.id: state.name for state in states_of(subject.obj, machine.id)}

    def sources() -> list[str]:
        return [transition.source for transition in offers.offers(subject.obj, *ids)]

    def set_sources(state_ids: list[str]) -> None:
        with subject.workspace.edit("Change Availability") as draft:
            offers.set_available(draft, *ids, state_ids)

    def ending() -> str | None:
        ends = offers.endings(subject.obj, *ids)
        return ends.pop() if len(ends) == 1 else _VARIES

    def endings() -> dict[str | None, str]:
        varies: dict[str | None, str] = {_VARIES: "It depends"} if ending() == _VARIES else {}
        return {**varies, None: "The same state", **dict(states().items())}

    def set_ending(state_id: str | None) -> None:
        if state_id != _VARIES:
            with subject.workspace.edit("Change Ending") as draft:
                offers.set_ending(draft, *ids, state_id)

    form.heading(machine.name).setMinimumWidth(40)
    add_checks_row(form, "Available in", states, sources, set_sources)
    form.choice("Ends in", endings, ending, set_ending, visible=sources)
    form.note(
        "",
        lambda: "With none ticked, any state will do.",
        look="muted",
        visible=lambda: not sources(),
    )

"""The form for a transition."""

from typing import Any

from editor.graph import choices
from editor.graph.inspector.controls import SECONDS
from editor.graph.inspector.effects import EffectRows
from editor.graph.inspector.expression_edit import add_expression_row
from editor.graph.inspector.steps import StepRows
from editor.graph.inspector.subject import Subject
from editor.graph.step_cells import callable_actions
from editor.widgets.form import Form
from synoptic.errors import EditError
from synoptic.model import (
    After,
    Draft,
    Machine,
    OnAction,
    OnEvent,
    Perform,
    SendEvent,
    State,
    Transition,
    Trigger,
)
from synoptic.model.edits.machines import set_trigger, states_of
from synoptic.model.edits.suggestions import likely_step, steps_before
from synoptic.model.wording import describe_transition

_TRIGGERS: dict[type[Any], str] = {
    Perform: "A step is done",
    OnAction: "An action is done",
    OnEvent: "An event is sent",
    After: "Time has passed",
    type(None): "The guard allows",
}


def fill_transition_form(form: Form, subject: Subject[Transition]) -> None:
    """The form must be built again when the kind of trigger changes."""
    machine_id = subject.obj.get(State, subject.now.source).machine
    in_path = subject.obj.get(Machine, machine_id).kind == "path"
    triggers = {
        kind: caption
        for kind, caption in _TRIGGERS.items()
        if kind is not Perform or in_path or choices.step_of(subject.now)
    }

    def change(trigger: Trigger | type[Any]) -> None:
        with subject.workspace.edit("Change Trigger") as draft:
            if isinstance(trigger, OnEvent) and not trigger.event:
                raise EditError("The event needs a name. Type the one that an effect sends.")
            if not isinstance(trigger, type):
                set_trigger(draft, subject.now, trigger)
            elif not isinstance(subject.now.trigger, trigger):
                set_trigger(draft, subject.now, _new_trigger(draft, subject.now, trigger))

    def detail(name: str) -> Any:
        return getattr(subject.now.trigger, name)

    form.note("", lambda: describe_transition(subject.obj, subject.now), look="heading")
    form.choice("Taken when", triggers, lambda: type(subject.now.trigger), change)
    match subject.now.trigger:
        case Perform():
            StepRows(form, subject)
        case OnAction():
            form.choice(
                "Action",
                lambda: callable_actions(subject.obj, machine_id),
                lambda: subject.now.trigger,
                change,
                tip="A path does the action here. An object machine offers it in this state.",
            )
            form.button("Open the Action", lambda: subject.workspace.select(detail("action")))
        case OnEvent():
            form.text("Event", lambda: detail("event"), lambda text: change(OnEvent(text.strip())))
        case After():
            form.quantity(
                "After",
                "time",
                lambda: detail("duration_s"),
                lambda s: change(After(s)),
                limits=SECONDS,
            )
    form.heading("Transition")
    add_expression_row(form, subject.workspace, "Only if", *subject.field("guard", "Change Guard"))

    def states() -> dict[str, str]:
        return {state.id: state.name for state in states_of(subject.obj, machine_id)}

    form.choice("From", states, *subject.field("source", "Reconnect Transition"))
    form.choice("To state", states, *subject.field("target", "Reconnect Transition"))
    form.quantity(
        "Priority",
        "plain",
        *subject.field("priority", "Change Priority"),
        limits=(-1000, 1000),
        whole=True,
        tip="Of the transitions from one state that could be taken, the highest wins.",
    )
    subject.add_name_row(form, "Note", placeholder="shown on the arrow")
    EffectRows(form, subject, "effects", "Effects")


def _new_trigger(draft: Draft, transition: Transition, kind: type[Any]) -> Trigger | None:
    obj = draft.obj
    machine_id = obj.get(State, transition.source).machine
    if kind is Perform:
        return Perform(likely_step(draft, machine_id, steps_before(obj, transition.source)))
    if kind is OnAction:
        if not (calls := callable_actions(obj, machine_id)):
            raise EditError("There is no other action to choose. Add one with New Action first.")
        return next(iter(calls))
    if kind is OnEvent:
        lists = [
            *(t.effects for t in obj.transitions),
            *(s.on_entry + s.on_exit for s in obj.states),
        ]
        sent = (e.event for effects in lists for e in effects if isinstance(e, SendEvent))
        return OnEvent(next(sent, "event"))
    return After(1.0) if kind is After else None

"""The form for a transition."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from editor.graph import reaches
from editor.graph.inspector.effects import EffectRows
from editor.graph.inspector.limits import PRIORITIES
from editor.graph.inspector.steps import StepRows
from editor.graph.inspector.subject import Subject
from editor.graph.step_cells import callable_actions
from editor.widgets.form import Form
from editor.widgets.times import SECONDS
from synoptic.behavior import events
from synoptic.errors import EditError
from synoptic.model import (
    After,
    AgentWork,
    Draft,
    Machine,
    OnAction,
    OnEvent,
    Perform,
    ReachFor,
    State,
    SynopticObject,
    Transition,
    Trigger,
    UseOther,
)
from synoptic.model.edits.machines import set_trigger, states_of
from synoptic.model.edits.suggestions import likely_reach, likely_step, steps_before
from synoptic.model.edits.targets import actions_through, other_objects, use_through
from synoptic.model.wording import describe_trigger, used_action_name

_TRIGGERS: dict[type[Any], str] = {
    Perform: "A step is done",
    ReachFor: "A reach is made",
    OnAction: "An action is done",
    UseOther: "Another object is used",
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
        if not issubclass(kind, AgentWork) or in_path or isinstance(subject.now.trigger, kind)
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

    form.note("", lambda: describe_trigger(subject.obj, subject.now.trigger), look="heading")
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
        case UseOther():
            _add_use_rows(form, subject)
        case ReachFor():
            _add_reach_rows(form, subject)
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
    subject.add_guard_row(form)

    def states() -> dict[str, str]:
        return {state.id: state.name for state in states_of(subject.obj, machine_id)}

    form.choice("From", states, *subject.field("source", "Reconnect Transition"))
    form.choice("To state", states, *subject.field("target", "Reconnect Transition"))
    form.quantity(
        "Priority",
        "plain",
        *subject.field("priority", "Change Priority"),
        limits=PRIORITIES,
        whole=True,
        tip="Of the transitions from one state that could be taken, the highest wins.",
    )
    subject.add_name_row(form, "Note", placeholder="shown on the arrow")
    EffectRows(form, subject, "effects", "Effects")


def _add_reach_rows(form: Form, subject: Subject[Transition]) -> None:
    def reach() -> ReachFor:
        trigger = subject.now.trigger
        return trigger if isinstance(trigger, ReachFor) else ReachFor()

    def place() -> str | None:
        return reach().prop or reach().role

    change = partial(reaches.set_reach, subject.workspace, subject.id)
    form.choice("Reach to", reaches.WAYS, lambda: reach().put, lambda put: change(put, place()))
    form.choice(
        "Target",
        lambda: reaches.places(subject.obj, reach()),
        place,
        lambda key: change(reach().put, key),
        tip="If the container has an action that wraps each reach, that is done around it.",
    )


def _add_use_rows(form: Form, subject: Subject[Transition]) -> None:
    def use() -> UseOther:
        trigger = subject.now.trigger
        return trigger if isinstance(trigger, UseOther) else UseOther("")

    def holder() -> str | None:
        return use().prop or use().role

    def holders() -> dict[str, str]:
        obj = subject.obj
        return {
            each.id: each.name if each in obj.props else f"What is in {each.name}"
            for each in other_objects(obj)
        }

    def known() -> dict[str, str]:
        return {action.id: action.name for action in actions_through(subject.obj, holder())}

    def set_holder(key: str) -> None:
        with subject.workspace.edit("Change Trigger") as draft:
            set_trigger(draft, subject.now, _use_of(draft, key, use().action))

    def set_action(action_id: str) -> None:
        subject.change("Change Trigger", trigger=replace(use(), action=action_id))

    def type_action(name: str) -> None:
        """Most actions have the id that their first name gave them."""
        set_action(Draft(SynopticObject("")).new_id(name) if name.strip() else use().action)

    def name() -> str:
        return used_action_name(subject.obj, use())

    def actions() -> dict[str, str]:
        return {use().action: f"{name()} (missing)"} | known()

    form.choice("Object", holders, holder, set_holder)
    form.choice("Its action", actions, lambda: use().action, set_action, visible=known)
    tip = "Nothing with actions starts there, so type the name of the one to do."
    form.text("Its action", name, type_action, tip=tip, visible=lambda: not known())


def _use_of(draft: Draft, holder_id: str, wanted: str) -> UseOther:
    known = [action.id for action in actions_through(draft.obj, holder_id)]
    return use_through(draft, holder_id, wanted if wanted in known or not known else known[0])


def _new_trigger(draft: Draft, transition: Transition, kind: type[Any]) -> Trigger | None:
    obj = draft.obj
    machine_id = obj.get(State, transition.source).machine
    if kind is Perform:
        return Perform(likely_step(draft, machine_id, steps_before(obj, transition.source)))
    if kind is ReachFor:
        return likely_reach(draft, steps_before(obj, transition.source))
    if kind is OnAction:
        if not (calls := callable_actions(obj, machine_id)):
            raise EditError("There is no other action to choose. Add one with New Action first.")
        return next(iter(calls))
    if kind is UseOther:
        if not (others := other_objects(obj)):
            raise EditError("There is no other object to use. Add a prop or a slot first.")
        likeliest = max(others, key=lambda other: bool(actions_through(obj, other.id)))
        return _use_of(draft, likeliest.id, "use")
    if kind is OnEvent:
        sent = events.sent(obj)
        return OnEvent(min(sent - events.heard(obj) or sent, default="event"))
    return After(1.0) if kind is After else None

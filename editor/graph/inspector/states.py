"""The forms for a state and for a machine."""

from editor.graph import creating
from editor.graph.inspector.effects import EffectRows
from editor.graph.inspector.subject import Subject
from editor.graph.layout import is_initial
from editor.graph.tips import STATE_KINDS
from editor.widgets.form import Form
from editor.widgets.rows import add_checks_row, add_title_row
from synoptic.errors import EditError
from synoptic.model import AgentWork, Machine, State
from synoptic.model.edits import machines

_MACHINE_KINDS = {"object": "Always, for the object", "path": "When a state runs it"}


def fill_state_form(form: Form, subject: Subject[State]) -> None:
    workspace = subject.workspace

    def containers() -> dict[str | None, str]:
        obj = subject.obj
        fitting = (
            state
            for state in machines.states_of(obj, subject.now.machine)
            if state.kind != "final" and all(a.id != subject.id for a in obj.ancestry(state.id))
        )
        return {None: "Nothing", **{state.id: state.name for state in fitting}}

    def nest(parent_id: str | None) -> None:
        with workspace.edit("Nest State") as draft:
            machines.nest(draft, [subject.id], parent_id)

    def paths() -> dict[str | None, str]:
        others = (m for m in subject.obj.machines if m.id != subject.now.machine)
        return {None: "Nothing", **{m.id: m.name for m in others if m.kind == "path"}}

    def start_here(wanted: bool) -> None:
        with workspace.edit("Make Initial State") as draft:
            if not wanted:
                raise EditError("One state must come first. Tick Starts here on another instead.")
            machines.set_initial(draft, subject.now)

    def is_region() -> bool:
        parent = subject.obj.find(State, subject.now.parent)
        return parent is not None and parent.parallel

    subject.add_name_row(form)
    kinds = {kind: kind.capitalize() for kind in STATE_KINDS}
    form.choice("Kind", kinds, *subject.field("kind", "Change Kind of State"))
    form.note("", lambda: STATE_KINDS[subject.now.kind], look="muted")
    form.choice("Inside", containers, lambda: subject.now.parent, nest)
    form.choice(
        "Runs",
        paths,
        *subject.field("runs", "Change Running Path"),
        tip="A path that the agent also does for as long as this state is active.",
    )
    form.toggle(
        "Starts here",
        lambda: is_initial(subject.obj, subject.now),
        start_here,
        visible=lambda: not is_region(),
    )
    form.toggle(
        "Parallel",
        *subject.field("parallel", "Change Parallel State"),
        tip="The states inside it are all active at once.",
        visible=lambda: subject.now.parallel or subject.obj.children(subject.id),
    )
    form.toggle(
        "Pause the preview here",
        lambda: subject.id in workspace.breakpoints,
        lambda _: workspace.toggle_breakpoint(subject.id),
        tip="A breakpoint (F9)",
    )
    _add_needs(form, subject)
    EffectRows(form, subject, "on_entry", "On entry")
    EffectRows(form, subject, "on_exit", "On exit")


def _add_needs(form: Form, subject: Subject[State]) -> None:
    def applies() -> bool:
        in_path = subject.obj.get(Machine, subject.now.machine).kind == "path"
        return in_path or bool(subject.now.needs)

    adding = ("mdi6.plus", lambda _: creating.new_resource(subject.workspace, subject.now))
    add_title_row(form, "Needs", {"Add a resource": adding}, visible=applies)
    add_checks_row(
        form,
        "Waits for",
        lambda: {resource.id: resource.name for resource in subject.obj.resources},
        lambda: subject.now.needs,
        lambda ids: subject.change("Change Needs", needs=tuple(ids)),
        tip="The agent enters when it can have all of these, and keeps them until it leaves.",
        visible=lambda: applies() and subject.obj.resources,
    )


def fill_machine_form(form: Form, subject: Subject[Machine]) -> None:
    def set_kind(kind: str) -> None:
        with subject.workspace.edit("Change Kind of Machine") as draft:
            transitions = machines.transitions_of(draft.obj, subject.id)
            if kind == "object" and any(isinstance(t.trigger, AgentWork) for t in transitions):
                raise EditError("Only an agent can do steps. Remove them from this machine first.")
            draft.update(subject.now, kind=kind)

    def summary() -> str:
        obj = subject.obj
        if subject.now.kind == "object":
            return "An arrow that names an action offers it in that state, and says where it ends."
        if action := machines.action_of(obj, subject.id):
            return f"The steps of the action “{action.name}”."
        runners = [state for state in obj.states if state.runs == subject.id]
        names = [f"{state.name} in {obj.by_id[state.machine].name}" for state in runners]
        return f"Run by {', '.join(names)}." if names else "Choose it under Runs in a state."

    subject.add_name_row(form)
    form.choice(
        "Runs",
        _MACHINE_KINDS,
        lambda: subject.now.kind,
        set_kind,
        visible=lambda: machines.action_of(subject.obj, subject.id) is None,
    )
    form.note("", summary, look="muted")

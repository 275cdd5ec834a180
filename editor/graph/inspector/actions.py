"""The form for an action."""

from functools import partial

from msgspec.structs import replace

from editor.graph import creating
from editor.graph.choices import role_or_none
from editor.graph.inspector.limits import HEADCOUNTS, PRIORITIES
from editor.graph.inspector.motives import add_advert_rows
from editor.graph.inspector.subject import Subject
from editor.widgets.form import Form
from editor.widgets.rows import add_checks_row, add_title_row
from synoptic.errors import EditError
from synoptic.model import Action, Draft, Machine, Passage
from synoptic.model.edits import offers
from synoptic.model.edits.machines import states_of
from synoptic.model.edits.targets import as_role, fillables

_VARIES = ""


def fill_action_form(form: Form, subject: Subject[Action]) -> None:
    """The form must be built again when the object's machines or the adverts change."""
    workspace = subject.workspace
    subject.add_name_row(form)
    subject.add_guard_row(form)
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
    form.toggle(
        "Only other actions call it",
        *subject.field("hidden", "Change Action"),
        tip="It is not offered to agents.",
    )
    form.toggle(
        "Wraps each reach into a slot",
        *subject.field("wraps_reach", "Change Action"),
        tip="When another action takes from or puts into this object, this is done instead, as a "
        "fridge opens and closes. A reach in its path does what was asked.",
        visible=lambda: subject.obj.slots or subject.now.wraps_reach,
    )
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
    add_advert_rows(form, subject)
    _add_sharing(form, subject)
    _add_routes(form, subject)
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


def _add_sharing(form: Form, subject: Subject[Action]) -> None:
    form.heading("Several agents")
    form.toggle(
        "Any number can do it at once",
        *subject.field("shared", "Change Sharing"),
        tip="Otherwise whoever does it has the object to themselves, and others queue.",
        visible=lambda: subject.now.shared or subject.now.crew == 1,
    )
    form.quantity(
        "Crew",
        "plain",
        *subject.field("crew", "Change Crew"),
        limits=HEADCOUNTS,
        whole=True,
        tip="How many do it together, as two carry a table. It begins when all have asked.",
        visible=lambda: not subject.now.shared or subject.now.crew > 1,
    )
    form.quantity(
        "Priority",
        "plain",
        *subject.field("priority", "Change Priority"),
        limits=PRIORITIES,
        whole=True,
        tip="The highest goes first in a queue, and has a lower one aborted.",
    )


def _add_routes(form: Form, subject: Subject[Action]) -> None:
    def passage() -> Passage | None:
        return subject.now.passage

    def end(name: str) -> str | None:
        return getattr(passage(), name, None)

    def areas(name: str) -> dict[str | None, str]:
        return role_or_none(subject.obj, "positive", end(name), "Nowhere" * (name == "entry"))

    def set_end(name: str, key: str | None) -> None:
        with subject.workspace.edit("Change Passage") as draft:
            draft.update(subject.now, passage=key and _with_end(draft, passage(), name, key))

    def set_both_ways(wanted: bool) -> None:
        if old := passage():
            subject.change("Change Passage", passage=replace(old, both_ways=wanted))

    form.heading("On a route")
    tip = "An agent whose way these parts block does this action, as it opens a door."
    subject.add_role_row(form, "Clears", "clears", "part", "Nothing", tip=tip)
    tip = "It takes the agent from one standing area to another, as an elevator does."
    for label, name, visible in (("Leads from", "entry", None), ("Leads to", "exit", passage)):
        get, change = partial(end, name), partial(set_end, name)
        form.choice(label, partial(areas, name), get, change, tip=tip, visible=visible)
    form.toggle("And back", lambda: bool(end("both_ways")), set_both_ways, visible=passage)


def _with_end(draft: Draft, passage: Passage | None, name: str, key: str) -> Passage:
    """Choosing the other end turns it round."""
    role_id = as_role(draft, key).id
    if passage is None:
        others = [area.id for area in fillables(draft.obj, "positive") if area.id != role_id]
        if not others:
            raise EditError("It has nowhere to lead to. Paint a second standing area first.")
        return Passage(role_id, as_role(draft, others[0]).id)
    if role_id == (passage.exit if name == "entry" else passage.entry):
        return replace(passage, entry=passage.exit, exit=passage.entry)
    return replace(passage, **{name: role_id})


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

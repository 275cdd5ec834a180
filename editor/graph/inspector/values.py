"""The forms for a variable, a resource and a prop."""

from collections.abc import Callable

from editor.graph.choices import LIMBS
from editor.graph.creating import choose_object
from editor.graph.inspector.limits import HEADCOUNTS
from editor.graph.inspector.subject import Subject
from editor.widgets.binding import Binding
from editor.widgets.form import Form
from editor.widgets.rows import add_checks_row, add_tags_row
from synoptic.model import Prop, Resource, Search, SynopticObject, Variable
from synoptic.words import counted

_TYPES = {bool: "Yes or no", float: "Number", str: "Text"}
_PLACES = {"hand": "In the agent’s hand", "nearby": "Nearby", "under": "Under this object"}
_ACCESS = {
    "any": "Open or closed",
    "open": "Open, as a table is",
    "closed": "Closed, as a fridge is",
}
_RESOURCES = {
    "turn": "A turn",
    "place": "Room in an area",
    "thing": "A thing in hand",
    "limb": "A free limb",
}
_RESOURCE_NOTES = {
    "turn": "So many have it at once, and the rest queue.",
    "place": "So many are in the area at once, and the rest wait.",
    "thing": "The agent has to be holding it.",
    "limb": "It has to be empty, and not busy in another region of the path.",
}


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


def fill_resource_form(form: Form, subject: Subject[Resource]) -> None:
    def when(*kinds: str) -> Callable[[], bool]:
        return lambda: subject.now.kind in kinds

    def field(name: str) -> Binding:
        return subject.field(name, "Change Resource")

    def props() -> dict[str | None, str]:
        none = "(choose a prop)" if subject.obj.props else "(add a prop first)"
        return {None: none, **{prop.id: prop.name for prop in subject.obj.props}}

    def users() -> str:
        count = sum(subject.id in state.needs for state in subject.obj.states)
        if count:
            return f"Needed by {counted(count, 'state')}, orange in the graph."
        return "No state needs it yet. Select one, and tick it under Needs."

    subject.add_name_row(form)
    form.choice("It is", _RESOURCES, *field("kind"))
    form.note("", lambda: _RESOURCE_NOTES[subject.now.kind], look="muted")
    subject.add_role_row(
        form, "Area", "role", "positive", "(choose an area)", visible=when("place")
    )
    counts = when("turn", "place")
    form.quantity(
        "At once", "plain", *field("count"), limits=HEADCOUNTS, whole=True, visible=counts
    )
    form.choice("Prop", props, *field("prop"), visible=when("thing"))
    form.choice("Limb", LIMBS, *field("limb"), visible=when("limb"))
    form.note("", users, look="muted")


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

    def filled_by() -> str:
        stand_in = subject.now.object
        if subject.now.place == "under":
            return "Anything with an open slot"
        if stand_in.tags:
            return f"Anything tagged {' and '.join(stand_in.tags)}"
        return f"Anything called {stand_in.name}"

    subject.add_name_row(form)
    form.note("Stand-in", lambda: subject.now.object.name)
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
    form.heading("In a scene")
    _add_search(form, subject.field("search", "Change Search"), filled_by)


def _add_search(form: Form, optional: Binding, otherwise: Callable[[], str]) -> None:
    search, searching = optional.otherwise(Search()), optional.get

    def set_lowest(low_m: float) -> None:
        search.change(min_height_m=low_m, max_height_m=max(low_m, search.get().max_height_m))

    def set_highest(high_m: float) -> None:
        search.change(min_height_m=min(high_m, search.get().min_height_m), max_height_m=high_m)

    form.choice(
        "Filled by",
        lambda: {False: otherwise(), True: "The nearest free slot that fits"},
        lambda: searching() is not None,
        lambda wanted: optional.set(search.get() if wanted else None),
    )
    add_tags_row(
        form,
        "Tagged",
        *search.field("tags"),
        placeholder="anything",
        tip="The object with the slot must have all of these. Put commas between them.",
        visible=searching,
    )
    for label, name, put in (
        ("Lowest", "min_height_m", set_lowest),
        ("Highest", "max_height_m", set_highest),
    ):
        get, tip = search.field(name).get, "The slot’s height above the floor."
        form.quantity(label, "length", get, put, limits=(0, 10), tip=tip, visible=searching)
    form.choice("Slot", _ACCESS, *search.field("access"), visible=searching)

"""The rows for an effect on a person: on a motive, a skill or a relationship."""

from collections.abc import Callable

from editor.graph.inspector.motives import add_motive_row
from editor.household.vocabulary import Vocabulary, vocabulary_of
from editor.widgets.binding import Binding
from editor.widgets.form import Form
from editor.widgets.times import SECONDS, add_span_row
from editor.widgets.words import add_word_row
from synoptic.model import (
    AddEnvelope,
    ChangeMotive,
    ChangeRelationship,
    ChangeSkill,
    SynopticObject,
)

_WHOSE = {False: "The agent", True: "The other person"}
_WEIGHTS = {"falls": "How fast it falls", "rises": "How fast it rises"}
_SHAPES = {"square": "Steady", "peak": "Up to a peak and down", "fade": "Fading away"}
_TOWARD = {
    "object": "This object",
    "type": "Every object like this",
    "person": "The other person",
    "affinity": "An affinity",
}


def add_personal_rows(
    form: Form, obj: Callable[[], SynopticObject], effect: Binding, add_amount: Callable[[], object]
) -> None:
    """`add_amount` adds the row for the expression that says by how much."""

    def known() -> Vocabulary:
        return vocabulary_of([obj()])

    def set_toward(toward: str) -> None:
        first = next(iter(known().affinities), "music") if toward == "affinity" else ""
        effect.change(toward=toward, affinity=first and (effect.get().affinity or first))

    match effect.get():
        case ChangeMotive():
            add_motive_row(form, obj, effect.field("motive"))
            add_amount()
        case AddEnvelope():
            add_motive_row(form, obj, effect.field("motive"))
            _add_envelope(form, effect)
        case ChangeSkill():
            add_word_row(form, "Skill", lambda: known().skills, *effect.field("skill"))
            add_amount()
        case ChangeRelationship():
            form.choice("Toward", _TOWARD, effect.field("toward").get, set_toward)
            add_word_row(
                form,
                "Affinity",
                lambda: known().affinities,
                *effect.field("affinity"),
                tip="Any word, such as coffee or music.",
                visible=lambda: effect.get().toward == "affinity",
            )
            add_word_row(form, "Quality", lambda: known().qualities, *effect.field("quality"))
            add_amount()
    tip = "The other person is the one that the action is aimed at, as in a chat."
    form.choice("Of", _WHOSE, *effect.field("other"), tip=tip)


def _add_envelope(form: Form, effect: Binding) -> None:
    form.choice("Affects", _WEIGHTS, *effect.field("weight"))
    tip = "To the person’s own multiplier, which is usually 1. So 1 doubles it, and -1 stops it."
    form.quantity("Adds", "plain", *effect.field("amount"), limits=(-100, 100), tip=tip)
    add_span_row(form, "Starts after", *effect.field("delay_s"), limits=(0, SECONDS[1]))
    add_span_row(form, "Lasts", *effect.field("duration_s"), limits=SECONDS)
    form.choice("Shape", _SHAPES, *effect.field("shape"))

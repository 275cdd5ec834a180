"""The rows in which an object speaks of motives: its adverts, and the field that names one."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from editor.graph.inspector.expression_edit import add_expression_row
from editor.graph.inspector.subject import Subject
from editor.household.vocabulary import vocabulary_of
from editor.widgets.binding import Binding
from editor.widgets.form import Form
from editor.widgets.rows import add_title_row
from editor.widgets.words import add_word_row
from synoptic.household.motives import built_in_motives, key_of, no_such_motive
from synoptic.model import Action, Advert, Draft, SynopticObject

_ABOUT = "With an advert, people who want what it promises may choose it by themselves."


def add_motive_row(form: Form, obj: Callable[[], SynopticObject], motive: Binding) -> None:
    built_in = [each.name for each in built_in_motives()]
    chosen_for = [each.name for each in built_in_motives() if each.weight]
    add_word_row(form, "Motive", lambda: (*chosen_for, *vocabulary_of([obj()]).motives), *motive)
    form.note(
        "",
        lambda: no_such_motive(motive.get(), built_in_motives()),
        look="warning",
        visible=lambda: key_of(motive.get()) not in built_in,
    )


def add_advert_rows(form: Form, subject: Subject[Action]) -> None:
    """The form must be built again when the number of adverts changes."""

    def adverts(label: str) -> Binding:
        return subject.field("adverts", label)

    def add(_button: object) -> None:
        taken = {advert.motive for advert in subject.now.adverts}
        likely = (*vocabulary_of([subject.obj]).motives, *(m.name for m in built_in_motives()))
        adverts("Add Advert").append(Advert(next((m for m in likely if m not in taken), "fun")))

    def remove(index: int, _button: object) -> None:
        adverts("Remove Advert").remove(index)

    def set_guard(index: int, draft: Draft, source: str) -> None:
        changed = list(subject.now.adverts)
        changed[index] = replace(changed[index], guard=source)
        draft.update(subject.now, adverts=tuple(changed))

    add_title_row(form, "Adverts", {"Add an advert": ("mdi6.plus", add)})
    form.note("", lambda: _ABOUT, look="muted", visible=lambda: not subject.now.adverts)
    for index in range(len(subject.now.adverts)):
        advert = adverts("Change Advert").item(index)
        removal = {"Remove the advert": ("mdi6.close", partial(remove, index))}
        add_title_row(form, f"Advert {index + 1}", removal, "")
        add_motive_row(form, lambda: subject.obj, advert.field("motive"))
        tip = "Motives go from -100 to 100. Only an effect on the path really changes one."
        form.quantity("Promises", "plain", *advert.field("amount"), limits=(-200, 200), tip=tip)
        add_expression_row(
            form,
            subject.workspace,
            "While",
            advert.field("guard").get,
            partial(set_guard, index),
            undo="Change Advert",
        )

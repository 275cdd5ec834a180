"""The rows of an agent's page that make it a person."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from editor.household.vocabulary import Vocabulary, vocabulary_of
from editor.scene.panels.page import ScenePage
from editor.widgets.binding import Binding
from editor.widgets.quantity import QuantityEdit
from editor.widgets.rows import add_title_row, scroll_to
from editor.widgets.text import ElidedLabel, as_tooltip, plain_label
from editor.widgets.times import SECONDS, add_hour_row, add_span_row
from editor.widgets.words import add_word_row
from synoptic.household.motives import key_of, motives_of
from synoptic.model import Agent, Mind, Relationship, Scene, Visits
from synoptic.model.people import Toward
from synoptic.words import unused

LEVELS = (-100.0, 100.0)
_DAYS = (1, 1000)
_LIVES = {"here": "Lives here", "once": "Visits once", "often": "Visits again and again"}
_TOWARD = {
    "person": "A person",
    "object": "An object",
    "type": "A kind of object",
    "affinity": "An affinity",
}
# The field of Mind, its heading, its limits, and what it means.
_TRAITS = (
    ("motives", "Starts", LEVELS, "From -100, desperate, to 100, content"),
    ("rises", "Rises", (0.0, 100.0), "At 2, whatever helps does twice the good"),
    ("falls", "Falls", (0.0, 100.0), "At 2 it runs down twice as fast"),
)


def mind_shape(scene: Scene, mind: Mind | None) -> Hashable:
    """While this stays the same, the rows need not be made again."""
    return mind and (_traits_shown(scene, mind), tuple(mind.skills), len(mind.relationships))


def _traits_shown(scene: Scene, mind: Mind) -> tuple[str, ...]:
    """The motives that count in a choice, and any other word that the mind has, as it has it."""
    own = dict.fromkeys((*mind.motives, *mind.rises, *mind.falls))
    spelt = {key_of(word): word for word in own}
    usual = (spelt.get(key_of(m.name), m.name) for m in motives_of(scene) if m.weight)
    return tuple(dict.fromkeys((*usual, *own)))


class MindRows:
    def __init__(self, page: ScenePage[Agent]) -> None:
        self._page, self._workspace = page, page.workspace
        if page.entity.mind is None:
            page.heading("Mind")
            page.button(
                "Give a Mind",
                lambda: page.setter("Give a Mind", "mind")(Mind()),
                icon="mdi6.head-lightbulb-outline",
                tip="With one it gets hungry, tired and bored, and chooses what to do about that",
            )
            return
        self._add_basics()
        self._add_visits(self._mind("Change Visits").field("visits"))
        self._add_personality()
        self._add_skills(self._mind("Change Skills").field("skills"))
        self._add_relationships(self._mind("Change Relationships").field("relationships"))

    def _mind(self, label: str) -> Binding:
        return self._page.binding("mind", label).otherwise(Mind())

    def _known(self) -> Vocabulary:
        """What the objects speak of, and then what the people have."""
        known = vocabulary_of(self._workspace.cast.objects.values())
        for mind in (agent.mind for agent in self._workspace.obj.agents if agent.mind):
            known.skills += mind.skills
            known.qualities += (tie.quality for tie in mind.relationships)
            known.affinities += (t.word for t in mind.relationships if t.toward == "affinity")
        return known

    def _add_basics(self) -> None:
        page, mind = self._page, self._mind("Change Mind")

        def families() -> list[str]:
            return [agent.mind.family for agent in self._workspace.obj.agents if agent.mind]

        removal = ("mdi6.close", lambda _: page.setter("Take the Mind Away", "mind")(None))
        add_title_row(page, "Mind", {"Take the mind away": removal}, captioned=False)
        add_word_row(page, "Family", families, *mind.field("family"), placeholder="none")
        tip = "Without it, the person still has motives, but does only what you order"
        page.toggle("Free will", *mind.field("free_will"), tip=tip)

    def _add_visits(self, optional: Binding) -> None:
        page, visits, visiting = self._page, optional.otherwise(Visits()), optional.get

        def way() -> str:
            return "often" if visits.get().every_days else "once" if visiting() else "here"

        def set_way(wanted: str) -> None:
            if wanted == "here":
                optional.set(None)
            elif wanted != way():
                visits.change(every_days=1 if wanted == "often" else None)

        tip = "A visitor comes in at this position, and goes back there to leave"
        page.choice("Home", _LIVES, way, set_way, tip=tip)
        day, every = visits.field("day"), visits.field("every_days")
        page.quantity("First on day", "plain", *day, limits=_DAYS, whole=True, visible=visiting)
        add_hour_row(page, "Comes at", *visits.field("hour"), visible=visiting)
        add_span_row(page, "Stays", *visits.field("stay_s"), limits=SECONDS, visible=visiting)
        page.quantity("Days apart", "plain", *every, limits=_DAYS, whole=True, visible=every.get)

    def _add_personality(self) -> None:
        page, mind = self._page, self._mind("Change Personality")
        table, cells = QWidget(), list[Callable[[], None]]()
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        grid.setColumnStretch(0, 3)
        for column, (_, heading, _, tip) in enumerate(_TRAITS, 1):
            grid.addWidget(caption := plain_label(heading, look="muted"), 0, column)
            caption.setToolTip(as_tooltip(tip))
            grid.setColumnStretch(column, 2)

        def show_cell(edit: QuantityEdit, name: str, word: str) -> None:
            starts = {key_of(m.name): m.start for m in motives_of(self._workspace.obj)}
            edit.setPlaceholderText(
                f"{starts.get(key_of(word), 0):g}" if name == "motives" else "×1"
            )
            edit.set_value(mind.field(name).entry(word).get())

        for row, word in enumerate(_traits_shown(self._workspace.obj, mind.get()), 1):
            grid.addWidget(ElidedLabel(word.capitalize(), look="muted"), row, 0)
            for column, (name, heading, limits, tip) in enumerate(_TRAITS, 1):
                edit = QuantityEdit("plain", limits, optional=True)
                edit.setAccessibleName(f"{word} {heading.lower()}")
                edit.setToolTip(as_tooltip(tip))
                edit.setMinimumWidth(36)
                edit.committed.connect(page.then_refresh(mind.field(name).entry(word).set))
                grid.addWidget(edit, row, column)
                cells.append(partial(show_cell, edit, name, word))
        page.heading("Personality")
        page.row("", table, lambda: [show() for show in cells])

    def _add_skills(self, skills: Binding) -> None:
        page = self._page

        def unlearnt() -> list[str]:
            return [word for word in self._known().skills if word not in skills.get()]

        def add(_button: object) -> None:
            skills.entry(next(iter(unlearnt()), unused("skill", skills.get()))).set(50.0)
            scroll_to(page, "Level")

        def rename(old: str, new: str) -> None:
            if new in skills.get():
                self._workspace.refused.emit(f"{page.entity.name} has that skill already.")
            else:
                skills.set({new if key == old else key: n for key, n in skills.get().items()})

        def remove(word: str, _button: object) -> None:
            skills.entry(word).set(None)

        add_title_row(page, "Skills", {"Add a skill": ("mdi6.plus", add)})
        for number, word in enumerate(skills.get(), 1):
            removal = {"Remove the skill": ("mdi6.close", partial(remove, word))}
            add_title_row(page, f"Skill {number}", removal, "")
            add_word_row(page, "Skill", unlearnt, partial(str, word), partial(rename, word))
            page.quantity("Level", "plain", *skills.entry(word), limits=(0, 100), tip="0 to 100")

    def _add_relationships(self, ties: Binding) -> None:
        def add(_button: object) -> None:
            toward = next(kind for kind in _TOWARD if kind == "affinity" or self._others(kind))
            ties.append(Relationship(**self._first(toward), value=50.0))
            scroll_to(self._page, "Strength")

        def remove(index: int, _button: object) -> None:
            ties.remove(index)

        add_title_row(self._page, "Relationships", {"Add a relationship": ("mdi6.plus", add)})
        for index in range(len(ties.get())):
            removal = {"Remove the relationship": ("mdi6.close", partial(remove, index))}
            add_title_row(self._page, f"Relationship {index + 1}", removal, "")
            self._add_relationship(ties.item(index))

    def _add_relationship(self, tie: Binding) -> None:
        page = self._page

        def toward() -> str:
            return str(tie.get().toward)

        def by_word() -> bool:
            return toward() in ("type", "affinity")

        def kinds() -> dict[str, str]:
            possible = ("affinity", toward())
            return {
                key: text for key, text in _TOWARD.items() if key in possible or self._others(key)
            }

        def set_toward(kind: Toward) -> None:
            if kind != toward():
                tie.change(**self._first(kind))

        def others() -> dict[str, str]:
            return self._others(toward())

        page.choice("Toward", kinds, toward, set_toward)
        page.choice("Which", others, *tie.field("entity"), visible=lambda: not by_word())
        add_word_row(page, "Which", others, *tie.field("word"), visible=by_word)
        tip = "Liking sways what is chosen. Objects can read and change any other word"
        add_word_row(
            page, "Quality", lambda: self._known().qualities, *tie.field("quality"), tip=tip
        )
        page.quantity("Strength", "plain", *tie.field("value"), limits=LEVELS, tip="-100 to 100")

    def _others(self, toward: str) -> dict[str, str]:
        """By id, or else by word."""
        scene, cast = self._workspace.obj, self._workspace.cast
        match toward:
            case "person":
                return {a.id: a.name for a in scene.agents if a.id != self._page.entity.id}
            case "object":
                return {placement.id: placement.name for placement in scene.placements}
            case "type":
                return {obj.name: obj.name for obj in cast.objects.values()}
        return {word: word for word in self._known().affinities}

    def _first(self, toward: str) -> dict[str, Any]:
        """The fields of a relationship toward the first thing of that kind."""
        key, by_id = next(iter(self._others(toward)), "music"), toward in ("person", "object")
        return {"toward": toward, "entity": key if by_id else None, "word": "" if by_id else key}

"""A live list of mistakes. A click shows the place; a button mends those that have a clear fix."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic

from PySide6.QtCore import QTimer, Signal

from editor.command import Command
from editor.panels.templates.checklist import CAPTIONS, checklist, start
from editor.widgets.cards import Card, CardList
from editor.workspace import W, Workspace
from synoptic.checking.problems import Fix, Problem, find_problems
from synoptic.model.catalog import Catalog

_MOST_SHOWN = 100
_ICONS = {"error": "mdi6.alert-circle", "warning": "mdi6.alert-outline"}


class BaseProblems(CardList, Generic[W]):
    count_changed = Signal(int)
    place_shown = Signal()  # a problem's subject was selected

    def __init__(self, workspace: W) -> None:
        super().__init__("No problems found.")
        self._workspace = workspace
        self.problems: list[Problem] = []
        self._last_shown: Problem | None = None
        self._examined: Catalog | None = None
        self._edits_settle = QTimer(self, singleShot=True, interval=150)
        self._edits_settle.timeout.connect(self._examine)
        workspace.changed.connect(self._object_changed)
        self._edits_settle.start()

    @property
    def up_to_date(self) -> bool:
        return self._examined is self._workspace.document.committed

    def show_next(self) -> None:
        """The one after the last that was shown, unless something else has been selected since."""
        problems, selection = list(enumerate(self.problems)), self._workspace.selection
        here = [index for index, problem in problems if problem.subject in selection]
        last = next((index for index, problem in problems if problem is self._last_shown), -1)
        chosen = last if last in here or not here else here[0]
        problem = self.problems[(chosen + 1) % len(self.problems)]
        self._show(problem)
        self._workspace.informed.emit(problem.message)

    def _object_changed(self) -> None:
        if not self.up_to_date:
            self._edits_settle.start()

    def _examine(self) -> None:
        obj, find = self._workspace.document.committed, self._finder()
        self._workspace.jobs.start("", lambda _: find(), partial(self._list, obj))

    def _finder(self) -> Callable[[], list[Problem]]:
        """Called on another thread, it examines the document as it is now."""
        raise NotImplementedError

    def _add_remedy(self, card: Card, problem: Problem) -> None:
        """For a problem that no edit alone can mend."""

    def _list(self, obj: Catalog, problems: list[Problem]) -> None:
        if obj is not self._workspace.document.committed:
            return
        unchanged = [*map(_shown, problems)] == [*map(_shown, self.problems)]
        self._examined, self.problems = obj, problems
        if not unchanged:
            self.show_cards([self._card(index) for index in range(min(len(problems), _MOST_SHOWN))])
            self.count_changed.emit(len(problems))

    def _card(self, index: int) -> Card:
        problem = self.problems[index]
        card = Card(_ICONS[problem.severity], problem.severity, text=problem.message)
        card.chosen.connect(lambda: self._show(self.problems[index]))
        if problem.fix:
            card.add_button(problem.fix.label, lambda: self._mend(self.problems[index].fix))
        else:
            self._add_remedy(card, problem)
        return card

    def _show(self, problem: Problem) -> None:
        self._last_shown = problem
        self._workspace.select(problem.subject)
        self.place_shown.emit()

    def _mend(self, fix: Fix | None) -> None:
        if fix and self.up_to_date:
            self._workspace.edit_in_background(fix.label, lambda draft, _: fix.apply(draft))


class ProblemsPanel(BaseProblems[Workspace]):
    """An object's."""

    def _finder(self) -> Callable[[], list[Problem]]:
        return partial(find_problems, self._workspace.document.committed)

    def _add_remedy(self, card: Card, problem: Problem) -> None:
        if problem.code == "unbound-role":
            for item in checklist(self._workspace.document.committed):
                if item.role_id == problem.subject:
                    caption, tip = CAPTIONS[item.way]
                    begin = partial(start, self._workspace, item.role_id, item.way)
                    card.add_button(f"{caption} {item.name}", begin, tip=tip)


def _shown(problem: Problem) -> object:
    """A fix can come or go while the message stays the same."""
    return problem.message, problem.subject, problem.fix and problem.fix.label


COMMANDS: tuple[Command[BaseProblems[Any]], ...] = (
    Command(
        "next-problem",
        "Next Problem",
        "Edit",
        BaseProblems.show_next,
        ("F7",),
        "mdi6.alert-circle-outline",
        "Select what the next problem is about",
        enabled=lambda panel: bool(panel.problems),
        section="problems",
    ),
)

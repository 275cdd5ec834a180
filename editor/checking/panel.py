"""What checking an object and checking a scene have in common."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDockWidget,
    QHBoxLayout,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from editor import theme
from editor.checking.key import HeatKey
from editor.checking.marks import HeatMap
from editor.checking.rows import Row, Rows
from editor.checking.task import TaskBar
from editor.command import Command
from editor.shell import dialogs
from editor.viewport.contents import Contents
from editor.viewport.widget import Viewport
from editor.widgets.cards import Card, CardList
from editor.widgets.quantity import QuantityEdit
from editor.widgets.text import ElidedLabel, as_tooltip, plain_label
from editor.workspace import W
from synoptic.checking.options import MOST_TRIALS, CheckOptions
from synoptic.checking.problems import Problem
from synoptic.formats.files import write_atomically
from synoptic.model.catalog import Catalog
from synoptic.progress import Progress
from synoptic.threads import cores
from synoptic.words import counted

if TYPE_CHECKING:
    from editor.checking.plot import HeightPlot
    from synoptic.checking.batch import Entry
    from synoptic.checking.results import FailureGroup
    from synoptic.checking.trial import Trial

_FIRST_TRIALS = 20
_NO_FIX = "No automatic fix helps. Click a failure to see it."
_ABOUT = (
    "Check tries every action many times, with agents of different heights, builds and hands, and "
    "shows where it goes wrong."
)


@dataclass(frozen=True, eq=False)
class Results:
    document: Catalog  # as it was checked
    entries: tuple["Entry", ...]
    fixes_tried: bool = False


class CheckPanel(QWidget, Generic[W]):
    wants_attention = Signal()

    def __init__(self, workspace: W, viewport: Viewport) -> None:
        super().__init__()
        self._workspace, self._viewport = workspace, viewport
        self.results: Results | None = None
        self.heat: HeatMap | None = None
        self.plot: HeightPlot | None = None
        self.shown: Trial | None = None  # the failure that was clicked last
        self._in_front = False
        self._dock: QDockWidget | None = None

        self._start = QPushButton(theme.icon(RUN.icon, "on_accent"), "Check")
        self._start.setProperty("look", "primary")
        self._start.setAccessibleName("Run the check")
        self._start.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._start.clicked.connect(self.run)
        self.trials = QuantityEdit("plain", (1, MOST_TRIALS), whole=True)
        self.trials.set_value(_FIRST_TRIALS)
        self.task = TaskBar()
        self.verdict = ElidedLabel()
        self.show_heat = QCheckBox("Heat map")
        self.show_heat.setChecked(True)
        self._report = QPushButton("Report…")
        self._report.setToolTip("Save these results as a web page with pictures")
        self._report.clicked.connect(self._save_report)
        self._key = HeatKey(viewport)
        self._settings = QHBoxLayout()
        self._add_setting("Trials", self.trials, "Of each action. Use 200 before the object ships.")
        header = QHBoxLayout()
        header.setContentsMargins(6, 5, 6, 3)
        for row in (header, self._settings):
            row.setSpacing(6)
        header.addWidget(self._start)
        header.addLayout(self._settings)
        header.addSpacing(8)
        for widget in (self.task, self.verdict, self.show_heat, self._report):
            header.addWidget(widget, int(widget in (self.task, self.verdict)))

        self.rows, self.findings = Rows(), CardList(_ABOUT)
        self._columns = QSplitter(childrenCollapsible=False)
        self._columns.addWidget(self.rows)
        self._columns.addWidget(self.findings)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(header)
        layout.addWidget(self._columns, 1)

        self.task.changed.connect(self._refresh)
        self.rows.chosen.connect(self._row_chosen)
        self.show_heat.toggled.connect(self._refresh)
        viewport.annotate = self._annotate
        self._refresh()

    @property
    def up_to_date(self) -> bool:
        return self.results is not None and self._describes_the_document(self.results)

    @property
    def heat_showing(self) -> bool:
        return bool(self.heat) and self._in_front and self.show_heat.isChecked()

    def run(self) -> None:
        self.wants_attention.emit()
        self.trials.finish()
        options = CheckOptions(int(self.trials.value() or 1), jobs=cores())
        document, work = self._workspace.document.committed, self._checker(options)
        self.task.start(
            self._workspace.jobs,
            "Checking",
            work,
            lambda entries: self._checked(Results(document, tuple(entries))),
        )

    def showEvent(self, event: QShowEvent) -> None:
        """A dock behind another's tab is still shown, so only the dock knows if it is in front."""
        if self._dock is None:
            holder = self.parentWidget()
            while holder and not isinstance(holder, QDockWidget):
                holder = holder.parentWidget()
            if isinstance(holder, QDockWidget):
                self._dock = holder
                holder.visibilityChanged.connect(self._came_or_went)
        self._came_or_went(not self.visibleRegion().isEmpty())

    def _checker(self, options: CheckOptions) -> Callable[[Progress], Sequence["Entry"]]:
        """Called on another thread, it checks the document as it is now."""
        raise NotImplementedError

    def _describes_the_document(self, results: Results) -> bool:
        raise NotImplementedError

    def _replay(self, entry: "Entry", trial: "Trial") -> None:
        raise NotImplementedError

    def _show_problem(self, entry: "Entry", problem: Problem) -> None:
        raise NotImplementedError

    def _annotate(self, contents: Contents) -> None:
        raise NotImplementedError

    def _add_fixes(self, entry: "Entry") -> Iterator[Card]:
        raise NotImplementedError

    def _add_setting(self, label: str, field: QuantityEdit, tip: str, name: str = "") -> None:
        field.setAccessibleName(name or label)
        field.setToolTip(as_tooltip(tip))
        field.setFixedWidth(self.fontMetrics().horizontalAdvance("0.000 m") + 8)
        self._settings.addSpacing(2)
        self._settings.addWidget(plain_label(label, look="muted"))
        self._settings.addWidget(field)
        if field is not self.trials:  # a field that is added later would be last for the Tab key
            self.setTabOrder(self._last_setting, field)
        self._last_setting: QuantityEdit = field

    def _checked(self, results: Results) -> None:
        self._show_results(results)
        if all(entry.ok for entry in results.entries):
            return

        def work(progress: Progress) -> tuple["Entry", ...]:
            from synoptic.checking.batch import with_remedies
            from synoptic.checking.workers import Workers

            with Workers(cores()) as workers:
                return tuple(with_remedies(entry, progress, workers) for entry in results.entries)

        self.task.start(
            self._workspace.jobs, "Trying fixes", work, partial(self._fixes_found, results)
        )

    def _fixes_found(self, results: Results, entries: tuple["Entry", ...]) -> None:
        if not any(entry.remedies for entry in entries):
            self._workspace.informed.emit(_NO_FIX)
        if self.results is not results:
            return
        tried = replace(results, entries=entries, fixes_tried=True)
        if any(entry.remedies for entry in entries):
            self._show_results(tried)
        else:  # the row that the designer is reading stays chosen
            self.results = tried
            self._row_chosen()

    def _show_results(self, results: Results) -> None:
        self.results = results
        if self.plot is None:
            from editor.checking.plot import HeightPlot

            self.plot = HeightPlot()
            self._columns.addWidget(self.plot)
            self.rows.show()
            self._columns.setSizes([share * self.width() // 100 for share in (33, 42, 25)])
        self.rows.show_entries(results.entries)

    def _row_chosen(self) -> None:
        from synoptic.checking.results import ActionResult

        self.heat = None
        if (row := self.rows.row) and self.plot:
            trials = tuple(trial for action in row.actions for trial in action.trials)
            self.plot.show_bands(ActionResult("", "", trials).bands if trials else ())
            self.findings.show_cards(list(self._cards(row)))
            if report := row.entry.report:
                self._workspace.jobs.start(
                    "", lambda _: HeatMap(report.obj, trials), partial(self._heat_made, row)
                )
        self._refresh()

    def _heat_made(self, row: Row, heat: "HeatMap") -> None:
        if row is self.rows.row:
            self.heat = heat
            self._refresh()

    def _cards(self, row: Row) -> Iterator[Card]:
        entry = row.entry
        yield from self._add_fixes(entry)
        for problem in entry.problems:
            card = Card("mdi6.alert-circle", "error", text=problem.message)
            card.chosen.connect(partial(self._show_problem, entry, problem))
            yield card
        groups = [(action, group) for action in row.actions for group in action.failures]
        for action, group in sorted(groups, key=lambda pair: -len(pair[1].trials)):
            card = Card(
                "mdi6.account-alert",
                "warning" if action.ok else "error",
                title=f"{len(group.trials)} × {group.title}",
                text=f"'{action.name}': {group.cause.reason}",
            )
            card.setToolTip("Click to see it happen. Click again for the next such trial.")
            card.chosen.connect(replay := partial(self._replay_next, entry, group))
            card.add_button("Replay", replay)
            yield card
        if self.results and self.results.fixes_tried and not (entry.ok or entry.remedies):
            yield Card("mdi6.wrench", "muted", text=_NO_FIX)
        for note in entry.notes:
            yield Card("mdi6.information-outline", "muted", text=note)
        if not (groups or entry.problems):
            passed = counted(sum(action.rate.trials for action in row.actions), "trial")
            text = f"{passed}, and no failure." if row.actions else "No problems found."
            yield Card("mdi6.check-circle", "good", text=text)

    def _replay_next(self, entry: "Entry", group: "FailureGroup") -> None:
        trials = group.trials
        number = next((i + 1 for i, t in enumerate(trials) if t is self.shown), 0) % len(trials)
        trial = self.shown = trials[number]
        self._workspace.informed.emit(
            f"Failure {number + 1} of {len(trials)}, seed {trial.seed}: {trial.describe()}"
        )
        self._replay(entry, trial)

    def _came_or_went(self, in_front: bool) -> None:
        self._in_front = in_front
        self._refresh()

    def _refresh(self) -> None:
        results = self.results
        self._start.setEnabled(not self.task.running)
        self.verdict.setVisible(not self.task.running)
        for widget in (self.rows, self.show_heat, self._report):
            widget.setVisible(results is not None)
        self._report.setEnabled(not self.task.running)
        if results:
            ok = all(entry.ok for entry in results.entries)
            text, look = ("Passes", "heading") if ok else ("Fails", "error")
            if not self.up_to_date:
                text, look = "Changed since this check", "warning"
            self.verdict.setText(text)
            self.verdict.setProperty("look", look)
            self.verdict.style().polish(self.verdict)
        self._key.setVisible(self.heat_showing)
        self._viewport.refresh()

    def _save_report(self) -> None:
        results, workspace = self.results, self._workspace
        name = f"{workspace.path.stem if workspace.path else 'untitled'}-check.html"
        suggestion = workspace.path.with_name(name) if workspace.path else Path(name)
        path = dialogs.ask_file_to_write(self.window(), "Save Report", "Web page", suggestion)
        if path is None or results is None:
            return

        def write(progress: Progress) -> None:
            from synoptic.checking.reporting.page import as_page

            write_atomically(path, as_page(results.entries, progress))

        done = f"Saved {path.name}"
        self.task.start(workspace.jobs, "Saving", write, lambda _: workspace.informed.emit(done))


RUN: Command[CheckPanel[Any]] = Command(
    "check",
    "Check",
    "Preview",
    lambda panel: panel.run(),
    ("Ctrl+K",),
    "mdi6.clipboard-check-outline",
    "Try every action with many different agents, and see what goes wrong",
    section="check",
)

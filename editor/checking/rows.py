"""The list of what was checked: objects, their actions, and the states that those start from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from editor import theme
from editor.widgets.text import as_tooltip

if TYPE_CHECKING:
    from synoptic.checking.batch import Entry
    from synoptic.checking.results import ActionResult


@dataclass(frozen=True, eq=False)
class Row:
    """The results that the rest of the panel is about."""

    entry: "Entry"
    actions: tuple["ActionResult", ...]


class Rows(QTreeWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[Row] = []
        self.setAccessibleName("Results")
        self.setHeaderLabels(["Action", "Pass", "Likely", "Heights"])
        tips = "", "Of the trials", "The 95% confidence interval", "Those that it serves, in metres"
        for column, tip in enumerate(tips):
            self.headerItem().setToolTip(column, tip)
        self.setIndentation(12)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.currentItemChanged.connect(lambda *_: self.chosen.emit())

    @property
    def row(self) -> Row | None:
        item = self.currentItem()
        return self._rows[item.data(0, Qt.ItemDataRole.UserRole)] if item else None

    def show_entries(self, entries: Sequence["Entry"]) -> None:
        """The first that fails is chosen."""
        self.blockSignals(True)
        self.clear()
        self._rows = []
        for entry in entries:
            report = entry.report
            actions = report.actions if report else ()
            figures = [str(report.rate), report.rate.interval_text] if report and actions else []
            top = self._add(
                self.invisibleRootItem(), Row(entry, actions), entry.ok, entry.name, *figures
            )
            for action in actions:
                item = self._add_action(top, entry, action, action.name)
                for state, part in action.by_state.items() if len(action.by_state) > 1 else ():
                    self._add_action(item, entry, part, f"from {state}")
            top.setExpanded(len(entries) == 1 or not entry.ok)
        failing = next((number for number, entry in enumerate(entries) if not entry.ok), 0)
        self.setCurrentIndex(self.model().index(failing, 0))
        self.blockSignals(False)
        self.chosen.emit()

    def _add_action(
        self, parent: QTreeWidgetItem, entry: "Entry", action: "ActionResult", name: str
    ) -> QTreeWidgetItem:
        served, rate = action.heights_served, action.rate
        heights = "–".join(dict.fromkeys(f"{end:.2f}" for end in served or ()))
        heights = heights or ("too few trials" if action.too_few else "none")
        texts = name, str(rate), rate.interval_text, heights
        item = self._add(parent, Row(entry, (action,)), action.ok, *texts)
        item.setToolTip(1, f"{rate.passed} of {rate.trials}")
        return item

    def _add(self, parent: QTreeWidgetItem, row: Row, ok: bool, *texts: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, list(texts))
        look = ("mdi6.check-circle", "good") if ok else ("mdi6.close-circle", "error")
        item.setIcon(0, theme.icon(*look))
        item.setToolTip(0, as_tooltip(texts[0]))
        item.setData(0, Qt.ItemDataRole.UserRole, len(self._rows))
        self._rows.append(row)
        return item

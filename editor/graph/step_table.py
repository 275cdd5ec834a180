"""Numbered rows of steps. The drop-downs are painted, so that hundreds of rows cost little."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import (
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from editor import theme
from editor.graph.items import RELATED, mixed
from editor.graph.local_commands import new_menu
from editor.graph.step_cells import COLUMNS, Cell, row_cells
from editor.widgets.text import as_caption, as_tooltip
from editor.workspace import Workspace
from synoptic.model import Transition
from synoptic.model.edits.paths import Line
from synoptic.model.expressions import to_display
from synoptic.model.wording import describe_transition

_LOOK = """
QHeaderView::section { border: none; padding: 1px 5px; }
QTableCornerButton::section { border: none; background: palette(window); }
"""
_WIDEST = ("transfer  ", "Either hand", "What it touches", "-100%")
_PADDING_PX = 32


class StepTable(QTableWidget):
    row_dragged = Signal(int, int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(0, len(COLUMNS) + 1)
        self.workspace = workspace
        self.transitions: Sequence[Transition] = ()
        self.cells: list[list[Cell]] = []
        self.active: Collection[str] = ()
        self.related: Collection[str] = ()
        self._syncing = False
        self.setObjectName("step-table")
        self.setAccessibleName("Steps")
        self.setItemDelegate(_Painter(self))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalHeaderLabels([*COLUMNS, "In words"])
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setHighlightSections(False)
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setStretchLastSection(True)
        for column, text in enumerate(_WIDEST):
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance(text) + _PADDING_PX)
        numbers = self.verticalHeader()
        numbers.setMinimumSectionSize(0)
        numbers.setDefaultSectionSize(self.fontMetrics().height() + 9)
        numbers.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        numbers.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        numbers.setMinimumWidth(28)
        numbers.setHighlightSections(False)
        self.setStyleSheet(_LOOK)
        numbers.sectionMoved.connect(self._row_moved)
        self.itemSelectionChanged.connect(self._tell_selection)
        self.cellClicked.connect(self.drop_down)

    def show_steps(self, line: Line) -> None:
        self._syncing = True
        obj, transitions, movable = self.workspace.obj, line.transitions, line.straight
        self.transitions = transitions
        self.cells = [row_cells(self.workspace, transition) for transition in transitions]
        self.setRowCount(len(transitions))
        for row, transition in enumerate(transitions):
            sentence = describe_transition(obj, transition)
            if skips := line.skips[transition.id]:
                sentence += ", unless " + " or ".join(to_display(s.guard, obj) for s in skips)
            for column, text in enumerate([*(cell.text for cell in self.cells[row]), sentence]):
                if (item := self.item(row, column)) is None or item.text() != text:
                    item = QTableWidgetItem(text)
                    item.setToolTip(as_tooltip(text))
                    self.setItem(row, column, item)
        self._fit_targets()
        self.verticalHeader().setSectionsMovable(movable)
        self.verticalHeader().setToolTip("Drag a number to reorder" if movable else "")
        self._syncing = False
        self.show_selection()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_targets()

    def _fit_targets(self) -> None:
        """Names from a store's mesh are long, and often differ only at the end."""
        column, measure = COLUMNS.index("Target"), self.fontMetrics().horizontalAdvance
        least = measure(_WIDEST[column]) + _PADDING_PX
        names = {row[column].text for row in self.cells}
        wanted = max(map(measure, names), default=0) + _PADDING_PX
        self.setColumnWidth(column, max(least, min(wanted, self.width() // 4)))

    def chosen_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def show_selection(self) -> None:
        selection = set(self.workspace.selection)
        rows = [row for row, step in enumerate(self.transitions) if step.id in selection]
        if rows != self.chosen_rows():
            self._syncing = True
            self.clearSelection()
            flag = QItemSelectionModel.SelectionFlag
            for row in rows:
                self.setCurrentCell(row, max(self.currentColumn(), 0), flag.Select | flag.Rows)
            self._syncing = False

    def mark(self, active: Collection[str], related: Collection[str]) -> None:
        for row, transition in enumerate(self.transitions):
            if transition.id in active and transition.id not in self.active:
                self.scrollTo(self.model().index(row, 0))
        self.active, self.related = active, related
        self.viewport().update()

    def drop_down(self, row: int, column: int) -> None:
        is_cell = 0 <= row < len(self.cells) and 0 <= column < len(COLUMNS)
        if not is_cell or len(self.chosen_rows()) > 1:
            return
        if (cell := self.cells[row][column]).offer is None:
            return
        self.workspace.select(self.transitions[row].id)
        menu = new_menu(self)
        for value, caption in cell.offer().items():
            action = menu.addAction(as_caption(caption), partial(cell.choose, value))
            action.setCheckable(True)
            if value == cell.current:
                action.setChecked(True)
                menu.setActiveAction(action)
        below = self.visualRect(self.model().index(row, column)).bottomLeft()
        menu.popup(self.viewport().mapToGlobal(below))

    def _tell_selection(self) -> None:
        if not self._syncing and (rows := self.chosen_rows()):
            self.workspace.select(*(self.transitions[row].id for row in rows))

    def _row_moved(self, _logical: int, old: int, new: int) -> None:
        if not self._syncing:
            self._syncing = True
            self.verticalHeader().moveSection(new, old)  # the document has the order, not the view
            self._syncing = False
            self.row_dragged.emit(old, new)


class _Painter(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        table, colors = self.parent(), theme.colors()
        assert isinstance(table, StepTable)
        row, column, area = index.row(), index.column(), option.rect
        selected = option.state & QStyle.StateFlag.State_Selected
        fill = QColor(colors.selected if selected else colors.panel)
        if table.transitions[row].id in table.active:
            fill = mixed(fill, colors.good, 0.35)
        elif table.transitions[row].id in table.related:
            fill = mixed(fill, RELATED, 0.3)
        painter.save()
        painter.fillRect(area, fill)
        area = area.adjusted(7, 0, -4, 0)
        if column < len(COLUMNS) and table.cells[row][column].offer:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colors.accent_text if focused else colors.line))
            painter.setBrush(QColor(colors.raised))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5), 4, 4)
            arrow = QRect(area.right() - 13, area.center().y() - 6, 14, 14)
            theme.icon("mdi6.chevron-down", "muted").paint(painter, arrow)
            area.setRight(arrow.left())
        painter.setPen(QColor(colors.text))
        text = option.fontMetrics.elidedText(
            index.data() or "", Qt.TextElideMode.ElideRight, area.width()
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()

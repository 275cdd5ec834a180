"""The command palette: every command, found by typing a little of its name."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from editor import theme
from editor.shell.actions import Actions, Bound
from editor.shell.keys import keys_text
from editor.widgets.text import ElidedLabel

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def rank(query: str, title: str, context: str) -> int | None:
    """Lower is better; None is no match. The words may come in any order, or be initials."""
    query, title = query.lower().strip(), title.lower().rstrip("…")
    words, title_words = query.split(), title.split()
    tests = (
        title == query,
        title.startswith(query),
        all(any(each.startswith(word) for each in title_words) for word in words),
        "".join(word[0] for word in title_words).startswith(query),
        all(word in title for word in words),
        all(f" {word}" in f" {title} {context.lower()}".replace("/", " ") for word in words),
    )
    return tests.index(True) if any(tests) else None


class CommandPalette(QFrame):
    def __init__(self, window: QWidget, actions: Actions) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self._window, self._actions = window, actions
        self._listed: list[Bound] = []
        self.search = QLineEdit(placeholderText="Type a command")
        self.search.setProperty("look", "search")
        self.search.textChanged.connect(self._list)
        self.results = QTreeWidget(columnCount=3)
        self.results.setHeaderHidden(True)
        self.results.setRootIsDecorated(False)
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.header().setStretchLastSection(False)
        self.results.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.results.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.results.itemClicked.connect(self._run_current)
        self.results.currentItemChanged.connect(self._explain)
        self.tip = ElidedLabel(look="muted")
        self.setProperty("look", "popup")
        layout = QVBoxLayout(self)
        for widget in (self.search, self.results, self.tip):
            layout.addWidget(widget)
        self.resize(600, 400)

    def pop_up(self) -> None:
        self._actions.refresh()
        self.search.clear()
        self._list("")
        self.move(self._window.mapToGlobal(QPoint((self._window.width() - self.width()) // 2, 60)))
        self.show()
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run_current()
        elif event.key() in _LIST_KEYS:
            self.results.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def _list(self, query: str) -> None:
        found: list[tuple[bool, int, int, Bound]] = []
        for bound in self._actions.shown:
            score = rank(query, bound.title, f"{bound.command.menu} {bound.command.tip}")
            if score is not None:
                found.append((not bound.action.isEnabled(), score, len(found), bound))
        self.results.clear()
        self._listed = [bound for *_, bound in sorted(found)]
        colors = theme.colors()
        for bound in self._listed:
            menu = bound.command.menu.replace("/", " › ")
            item = QTreeWidgetItem(self.results, [bound.title, menu, keys_text(bound.command)])
            item.setIcon(0, theme.icon(bound.command.icon or "mdi6.circle-small", "muted"))
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            enabled = bound.action.isEnabled()
            for column, color in enumerate((colors.text, colors.muted, colors.accent_text)):
                item.setForeground(column, QColor(color if enabled else colors.disabled))
        if first := self.results.topLevelItem(0):
            self.results.setCurrentItem(first)
        self._explain()

    def _current(self) -> Bound | None:
        row = self.results.currentIndex().row()
        return self._listed[row] if 0 <= row < len(self._listed) else None

    def _explain(self) -> None:
        if (bound := self._current()) is None:
            self.tip.setText("No command matches that.")
        else:
            unavailable = "" if bound.action.isEnabled() else "Not available now. "
            self.tip.setText(unavailable + bound.command.tip)

    def _run_current(self) -> None:
        if (bound := self._current()) and bound.action.isEnabled():
            self.hide()
            bound.action.trigger()

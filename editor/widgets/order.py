"""A short list that is put in order."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from editor.widgets.buttons import icon_button


class OrderList(QWidget):
    """`reordered` carries all of the keys, in their new order."""

    reordered = Signal(object)

    def __init__(self, most_rows: int) -> None:
        super().__init__()
        self._most_rows = most_rows
        self._items: list[tuple[str, str]] = []
        self.rows = QListWidget()
        self.rows.setAccessibleName("Order")
        self.rows.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.rows.ensurePolished()  # its rows' height comes from the style sheet
        self.rows.currentRowChanged.connect(self._enable)
        self._buttons: dict[int, QToolButton] = {}
        column = QVBoxLayout()
        for by, name, way in ((-1, "Move earlier", "up"), (1, "Move later", "down")):
            button = self._buttons[by] = icon_button(name, f"mdi6.arrow-{way}")
            button.clicked.connect(partial(self._shift, by))
            column.addWidget(button)
        column.addStretch()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        row.addWidget(self.rows, 1, Qt.AlignmentFlag.AlignTop)
        row.addLayout(column)

    def show_items(self, captions: Mapping[str, str]) -> None:
        """The selection stays with its key."""
        if list(captions.items()) == self._items:
            return
        chosen = self._items[self.rows.currentRow()][0] if self._items else ""
        self._items = list(captions.items())
        self.rows.clear()
        self.rows.addItems([f"{n}.  {text}" for n, text in enumerate(captions.values(), 1)])
        self.rows.setCurrentRow(list(captions).index(chosen) if chosen in captions else 0)
        shown = min(len(captions), self._most_rows)
        self.rows.setFixedHeight(self.rows.sizeHintForRow(0) * shown + 4)

    def _enable(self, row: int) -> None:
        for by, button in self._buttons.items():
            button.setEnabled(0 <= row + by < len(self._items))

    def _shift(self, by: int, _: bool = False) -> None:
        keys, row = [key for key, _ in self._items], self.rows.currentRow()
        keys.insert(row + by, keys.pop(row))
        self.reordered.emit(tuple(keys))

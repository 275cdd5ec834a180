"""Labelled rows, each bound to a getter and a setter."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from editor import theme
from editor.tools.tool import Unit
from editor.widgets.fields import ChoiceBox, Slider, TextEdit
from editor.widgets.quantity import QuantityEdit, VectorEdit
from editor.widgets.text import as_caption, as_tooltip, plain_label

W = TypeVar("W", bound=QWidget)
Setter = Callable[[Any], object]
When = Callable[[], object] | None


@dataclass(frozen=True)
class _Row:
    widget: QWidget
    label: QLabel | None
    show: Callable[[], object] | None
    visible: When


class Form(QWidget):
    """`refresh` reads every getter again in place, so focus and scrolling are kept.

    A setter runs only for the designer's own changes, and the form refreshes itself after it: a
    refused change springs back. While a row's `visible` is false its getter is not called.
    """

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[_Row] = []
        self._reshape: Callable[[], None] = lambda: None
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(8)
        self._grid.setVerticalSpacing(5)
        self._grid.setColumnStretch(1, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 8, 10, 10)
        column.addLayout(self._grid)
        column.addStretch()

    def end_with(self, fill: Callable[[], object], shape: Callable[[], Hashable]) -> None:
        """`fill` adds the last rows. They are made again when `shape` gives something new."""
        fixed_rows, made_for = len(self._rows), shape()

        def reshape() -> None:
            nonlocal made_for
            if (wanted := shape()) != made_for:
                made_for = wanted
                self.clear(keep=fixed_rows)
                fill()

        fill()
        self._reshape = reshape

    def refresh(self) -> None:
        self._reshape()
        for row in tuple(self._rows):
            if row in self._rows:  # hiding a field commits it, which may clear the form
                self._refresh(row)

    def clear(self, keep: int = 0) -> None:
        """All but the first few rows."""
        rows, self._rows = self._rows[keep:], self._rows[:keep]
        for widget in (w for row in rows for w in (row.widget, row.label) if w is not None):
            widget.blockSignals(True)
            self._grid.removeWidget(widget)
            widget.hide()
            widget.deleteLater()

    def field(self, label: str) -> QWidget:
        """The widget of the showing row that has this label."""
        showing = (row.widget for row in self._rows if not row.widget.isHidden())
        return {widget.accessibleName(): widget for widget in showing}[label]

    @property
    def widgets(self) -> list[QWidget]:
        """One for each row, hidden or not, from the top."""
        return [row.widget for row in self._rows]

    def row(
        self,
        label: str,
        widget: W,
        show: Callable[[], object] | None = None,
        *,
        tip: str = "",
        visible: When = None,
    ) -> W:
        """Any widget; `show` brings it up to date. With no label it takes the whole width."""
        line, caption = len(self._rows), None
        if label:
            caption = plain_label(label, look="muted")
            caption.setToolTip(as_tooltip(tip))
            widget.setAccessibleName(label)
            self._grid.addWidget(caption, line, 0)
            self._grid.addWidget(widget, line, 1)
        else:
            self._grid.addWidget(widget, line, 0, 1, 2)
        if tip:
            widget.setToolTip(as_tooltip(tip))
        self._rows.append(_Row(widget, caption, show, visible))
        self._refresh(self._rows[-1])
        return widget

    def heading(self, text: str, *, visible: When = None) -> QLabel:
        label = plain_label(text, look="heading")
        label.setContentsMargins(0, 10 if self._rows else 0, 0, 1)
        return self.row("", label, visible=visible)

    def note(
        self, label: str, get: Callable[[], str], *, look: str = "", visible: When = None
    ) -> QLabel:
        """Text to read. It wraps."""
        note = plain_label(look=look, wrap=True)
        note.setMinimumWidth(40)
        return self.row(label, note, lambda: note.setText(get()), visible=visible)

    def text(
        self,
        label: str,
        get: Callable[[], str],
        set: Setter,
        *,
        placeholder: str = "",
        tip: str = "",
        visible: When = None,
    ) -> TextEdit:
        edit = TextEdit()
        edit.setPlaceholderText(placeholder)
        edit.committed.connect(self.then_refresh(set))
        return self.row(label, edit, lambda: edit.set_text(get()), tip=tip, visible=visible)

    def quantity(
        self,
        label: str,
        unit: Unit,
        get: Callable[[], float | None],
        set: Setter,
        *,
        limits: tuple[float, float] | None = None,
        optional: bool = False,
        whole: bool = False,
        placeholder: str = "",
        tip: str = "",
        visible: When = None,
    ) -> QuantityEdit:
        edit = QuantityEdit(unit, limits, optional, whole=whole)
        edit.setPlaceholderText(placeholder)
        edit.committed.connect(self.then_refresh(set))
        return self.row(label, edit, lambda: edit.set_value(get()), tip=tip, visible=visible)

    def vector(
        self,
        label: str,
        unit: Unit,
        get: Callable[[], Sequence[float]],
        set: Setter,
        *,
        axes: str = "XYZ",
        tip: str = "",
        visible: When = None,
    ) -> VectorEdit:
        edit = VectorEdit(unit, axes)
        edit.committed.connect(self.then_refresh(set))
        return self.row(label, edit, lambda: edit.set_value(get()), tip=tip, visible=visible)

    def choice(
        self,
        label: str,
        choices: Mapping[Any, str] | Callable[[], Mapping[Any, str]],
        get: Callable[[], object],
        set: Setter,
        *,
        tip: str = "",
        visible: When = None,
    ) -> ChoiceBox:
        """`choices` maps each value, which may be None, to its caption."""
        box = ChoiceBox()
        box.committed.connect(self.then_refresh(set))

        def show() -> None:
            box.set_choices(choices() if callable(choices) else choices, get())

        return self.row(label, box, show, tip=tip, visible=visible)

    def toggle(
        self,
        label: str,
        get: Callable[[], bool],
        set: Setter,
        *,
        tip: str = "",
        visible: When = None,
    ) -> QCheckBox:
        box = QCheckBox(as_caption(label))
        box.setAccessibleName(label)
        box.clicked[bool].connect(self.then_refresh(set))  # type: ignore[index]
        return self.row("", box, lambda: box.setChecked(get()), tip=tip, visible=visible)

    def slider(
        self,
        label: str,
        get: Callable[[], float],
        set: Setter,
        *,
        tip: str = "",
        visible: When = None,
    ) -> Slider:
        """A share from 0 to 1. It is set once for each drag."""
        slider = Slider()
        slider.committed.connect(self.then_refresh(set))
        return self.row(label, slider, lambda: slider.set_share(get()), tip=tip, visible=visible)

    def button(
        self,
        caption: str,
        press: Callable[[], object],
        *,
        icon: str = "",
        tip: str = "",
        visible: When = None,
    ) -> QPushButton:
        button = QPushButton(as_caption(caption))
        button.setAccessibleName(caption)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if icon:
            button.setIcon(theme.icon(icon))
        button.clicked[bool].connect(self.then_refresh(lambda _: press()))  # type: ignore[index]
        return self.row("", button, tip=tip, visible=visible)

    def then_refresh(self, setter: Setter) -> Callable[[Any], None]:
        def commit(value: Any) -> None:
            setter(value)
            self.refresh()

        return commit

    def _refresh(self, row: _Row) -> None:
        visible = row.visible is None or bool(row.visible())
        if visible and row.show:
            row.show()
        row.widget.setVisible(visible)
        if row.label:
            row.label.setVisible(visible)

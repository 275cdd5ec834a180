"""Rows for a Form beyond its own: shares, colours, tags, lists of ticks and titles."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QColorDialog,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from editor import theme
from editor.widgets.buttons import icon_button
from editor.widgets.form import Form, When
from editor.widgets.quantity import QuantityEdit
from editor.widgets.text import ElidedLabel, as_caption, as_tooltip
from synoptic.geometry.frames import Vec3
from synoptic.model.wording import percent

_FEW = 7


class PercentEdit(QuantityEdit):
    """A share, read and typed in per cent."""

    def __init__(self, least: float, optional: bool) -> None:
        super().__init__("plain", (least * 100, 100), optional)

    def _format(self, value: float) -> str:
        return percent(value / 100)

    def _parse(self, text: str) -> float | None:
        return super()._parse(text.replace("%", ""))

    def _nudge(self, steps: int) -> None:
        super()._nudge(steps * 50)


def add_percent_row(
    form: Form,
    label: str,
    get: Callable[[], float | None],
    set: Callable[[Any], object],
    *,
    least: float = 0.0,
    placeholder: str = "",
    tip: str = "",
    visible: When = None,
) -> None:
    """With a placeholder it may be left empty, for None."""
    edit = PercentEdit(least, optional=bool(placeholder))
    edit.setPlaceholderText(placeholder)
    edit.committed.connect(lambda value: set(value and round(value / 100, 6)))

    def show() -> None:
        share = get()
        edit.set_value(share and share * 100)

    form.row(label, edit, show, tip=tip, visible=visible)


def add_color_row(
    form: Form,
    label: str,
    get: Callable[[], Vec3],
    set: Callable[[Vec3], object],
    *,
    visible: When = None,
) -> None:
    button = QPushButton()
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show() -> None:
        swatch, color = QPixmap(16, 16), QColor.fromRgbF(*get())
        swatch.fill(color)
        button.setIcon(swatch)
        button.setText(color.name())

    def ask() -> None:
        color = QColorDialog.getColor(QColor.fromRgbF(*get()), form.window(), "Choose a Colour")
        if color.isValid():
            set((round(color.redF(), 3), round(color.greenF(), 3), round(color.blueF(), 3)))

    button.clicked.connect(ask)
    form.row(label, button, show, visible=visible)


def add_tags_row(
    form: Form,
    label: str,
    get: Callable[[], Iterable[str]],
    set: Callable[[tuple[str, ...]], object],
    *,
    placeholder: str = "Separated by commas",
    tip: str = "",
    visible: When = None,
) -> None:
    def put(text: str) -> None:
        set(tuple(dict.fromkeys(filter(None, map(str.strip, text.split(","))))))

    form.text(
        label, lambda: ", ".join(get()), put, placeholder=placeholder, tip=tip, visible=visible
    )


class CheckList(QWidget):
    """A long one shows only what is ticked, until it is unfolded."""

    def __init__(self, toggled: Callable[[list[str]], object]) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self._toggled = toggled
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._unfold = QToolButton()
        self._unfold.setAccessibleName("Show all")
        self._unfold.setIcon(theme.icon("mdi6.chevron-down"))
        self._unfold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._unfold.clicked.connect(self._show_all)
        self._column.addWidget(self._unfold)
        self._unfolded = False

    def show_choices(self, captions: Mapping[str, str], checked: Collection[str]) -> None:
        if list(captions) != list(self.boxes):
            for old in self.boxes.values():
                old.hide()
                old.deleteLater()
            self.boxes = {key: QCheckBox() for key in captions}
            for box in self.boxes.values():
                box.setMinimumWidth(40)
                box.clicked.connect(self._commit)
                self._column.insertWidget(self._column.count() - 1, box)
        for key, box in self.boxes.items():
            box.setText(as_caption(captions[key]))
            box.setToolTip(as_tooltip(captions[key]))
            box.setChecked(key in checked)
        self._fold()

    def _fold(self) -> None:
        folded = len(self.boxes) > _FEW and not self._unfolded
        for box in self.boxes.values():
            box.setVisible(box.isChecked() or not folded)
        self._unfold.setText(f"Show all {len(self.boxes)}")
        self._unfold.setVisible(folded)

    def _show_all(self) -> None:
        self._unfolded = True
        self._fold()

    def _commit(self) -> None:
        self._toggled([key for key, box in self.boxes.items() if box.isChecked()])


def add_checks_row(
    form: Form,
    label: str,
    choices: Callable[[], Mapping[str, str]],
    get: Callable[[], Collection[str]],
    set: Callable[[list[str]], object],
    *,
    tip: str = "",
    visible: When = None,
) -> None:
    checks = CheckList(set)
    form.row(label, checks, lambda: checks.show_choices(choices(), get()), tip=tip, visible=visible)


def scroll_to(form: Form, label: str) -> None:
    """The last row with that label, since one that is added out of sight seems not to be."""

    def scroll() -> None:
        if rows := [widget for widget in form.widgets if widget.accessibleName() == label]:
            scroll_into_view(rows[-1])

    QTimer.singleShot(0, form, scroll)


def scroll_into_view(row: QWidget) -> None:
    area = row.parentWidget()
    while area and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    if isinstance(area, QScrollArea):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        area.ensureWidgetVisible(row, 0, 24)


def add_title_row(
    form: Form,
    title: str,
    buttons: Mapping[str, tuple[str, Callable[[QToolButton], object]]],
    look: str = "heading",
    visible: When = None,
    captioned: bool = True,
) -> None:
    """A title with small buttons at its right: by name, each one's icon and what it does."""
    strip = QWidget()
    row = QHBoxLayout(strip)
    row.setContentsMargins(0, 6 if look == "heading" else 0, 0, 0)
    row.setSpacing(0)
    row.addWidget(ElidedLabel(title, look=look), 1)
    for name, (icon, press) in buttons.items():
        button = icon_button(name, icon)
        button.clicked.connect(partial(lambda run, own, _=False: run(own), press, button))
        if look == "heading" and captioned:
            button.setText("Add")
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        row.addWidget(button)
    form.row("", strip, visible=visible)

"""Controls that several of the inspector's forms share."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from editor import theme
from editor.widgets.form import Form, When
from editor.widgets.quantity import QuantityEdit
from editor.widgets.text import ElidedLabel, as_caption, as_tooltip
from synoptic.model.wording import percent

SECONDS = (0.01, 86_400.0)


class PercentEdit(QuantityEdit):
    """A share, read and typed in per cent."""

    def __init__(self, least: float) -> None:
        super().__init__("plain", (least * 100, 100))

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
    set: Callable[[float], object],
    *,
    least: float = 0.0,
    tip: str = "",
    visible: When = None,
) -> None:
    edit = PercentEdit(least)
    edit.committed.connect(lambda value: set(round(value / 100, 6)))
    form.row(label, edit, lambda: edit.set_value((get() or 0) * 100), tip=tip, visible=visible)


class CheckList(QWidget):
    def __init__(self, toggled: Callable[[list[str]], object]) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self._toggled = toggled
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)

    def show_choices(self, captions: Mapping[str, str], checked: Collection[str]) -> None:
        if list(captions) != list(self.boxes):
            for old in self.boxes.values():
                old.hide()
                old.deleteLater()
            self.boxes = {key: QCheckBox() for key in captions}
            for box in self.boxes.values():
                box.setMinimumWidth(40)
                box.clicked.connect(self._commit)
                self._column.addWidget(box)
        for key, box in self.boxes.items():
            box.setText(as_caption(captions[key]))
            box.setToolTip(as_tooltip(captions[key]))
            box.setChecked(key in checked)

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


def add_title_row(
    form: Form,
    title: str,
    buttons: Mapping[str, tuple[str, Callable[[QToolButton], object]]],
    look: str = "heading",
) -> None:
    """A title with small buttons at its right: by name, each one's icon and what it does."""
    strip = QWidget()
    row = QHBoxLayout(strip)
    row.setContentsMargins(0, 6 if look == "heading" else 0, 0, 0)
    row.setSpacing(0)
    row.addWidget(ElidedLabel(title, look=look), 1)
    for name, (icon, press) in buttons.items():
        button = QToolButton()
        button.setIcon(theme.icon(icon))
        button.setToolTip(name)
        button.setAccessibleName(name)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(partial(lambda run, own, _=False: run(own), press, button))
        if look == "heading":
            button.setText("Add")
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        row.addWidget(button)
    form.row("", strip)

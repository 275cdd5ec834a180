"""Fields for numbers with units."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QToolTip, QWidget

from editor.quantities import QuantityError, format_quantity, parse_quantity, require_within
from editor.tools.overlay import AXIS_COLORS
from editor.tools.tool import Unit
from editor.widgets.fields import TextEdit
from editor.widgets.text import as_tooltip
from editor.widgets.toast import Toast

ANY = (-1e6, 1e6)
_STEPS: dict[Unit, float] = {
    "length": 0.01,
    "angle": math.radians(1),
    "time": 0.1,
    "mass": 0.1,
    "pixels": 1,
    "plain": 0.1,
}


class QuantityEdit(TextEdit):
    """Takes units and arithmetic. Up and Down nudge it. Bad text keeps the old value.

    `committed` carries the new value: a float, an int if `whole`, or None for an emptied
    `optional` field.
    """

    refused = Signal(str)

    def __init__(
        self,
        unit: Unit,
        limits: tuple[float, float] | None = None,
        optional: bool = False,
        *,
        whole: bool = False,
    ) -> None:
        super().__init__()
        self._unit, self._limits = unit, limits or ANY
        self._optional, self._whole = optional, whole
        self._value: float | None = None
        self._just_refused = False

    def value(self) -> float | None:
        return self._value

    def set_value(self, value: float | None) -> None:
        """Does not emit `committed`."""
        self._value = value
        self.set_text("" if value is None else self._format(value))

    def set_limits(self, limits: tuple[float, float]) -> None:
        self._limits = limits

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance("-0.000 m") + 18, super().sizeHint().height()
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._just_refused = False
        super().keyPressEvent(event)
        if self._just_refused:
            event.accept()  # or the Enter would go on to close a dialog, or to leave the field

    def _format(self, value: float) -> str:
        return format_quantity(value, self._unit)

    def _accept(self, text: str) -> None:
        try:
            value = self._parse(text)
        except QuantityError as error:
            self.revert()
            self._refuse(str(error))
        else:
            self._commit(value)

    def _refuse(self, reason: str) -> None:
        self._just_refused = True
        if toast := self.window().findChild(Toast):
            toast.refuse(reason)
        else:
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), as_tooltip(reason))
        self.refused.emit(reason)

    def _parse(self, text: str) -> float | None:
        if self._optional and not text.strip():
            return None
        value = require_within(parse_quantity(text, self._unit), self._limits, self._unit)
        if self._whole and not math.isclose(value, round(value)):
            raise QuantityError(f"“{text.strip()}” is not a whole number. Type one such as 2.")
        return round(value) if self._whole else value

    def _commit(self, value: float | None) -> None:
        changed = value != self._value
        self.set_value(value)
        self.revert()
        if changed:
            self.committed.emit(value)

    def _nudge(self, steps: int) -> None:
        self.finish()
        value = (self._value or 0) + steps * (1 if self._whole else _STEPS[self._unit])
        value = min(max(round(value, 12), self._limits[0]), self._limits[1])
        self._commit(round(value) if self._whole else value)


class _Component(QuantityEdit):
    """One of three in a row, so it spends no room on its unit, and has its axis's colour."""

    def __init__(self, unit: Unit, axis: int) -> None:
        super().__init__(unit)
        self._color = QColor.fromRgbF(*AXIS_COLORS[axis])
        self.setMinimumWidth(40)
        self.setProperty("look", "component")

    def _format(self, value: float) -> str:
        return super()._format(round(value, 3)).removesuffix(" m")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._color)
            painter.drawRoundedRect(1, 4, 2, self.height() - 8, 1, 1)


class VectorEdit(QWidget):
    """X, Y and Z, or fewer. `committed` carries them all."""

    committed = Signal(object)

    def __init__(self, unit: Unit, axes: str = "XYZ") -> None:
        super().__init__()
        self.fields = [_Component(unit, "XYZ".index(name)) for name in axes]
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        for name, field in zip(axes, self.fields, strict=True):
            field.setAccessibleName(name)
            field.setToolTip(f"{name}, in metres" if unit == "length" else name)
            field.committed.connect(self._commit)
            layout.addWidget(field)
        self.setFocusProxy(self.fields[0])

    def set_value(self, value: Sequence[float]) -> None:
        for field, component in zip(self.fields, value, strict=True):
            field.set_value(component)

    def _commit(self) -> None:
        self.committed.emit(tuple(field.value() or 0.0 for field in self.fields))

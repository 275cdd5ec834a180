"""Fields for a time of day, and for a span that may be hours long."""

import re
from collections.abc import Callable

from editor.quantities import QuantityError, format_quantity
from editor.widgets.form import Form, Setter, When
from editor.widgets.quantity import QuantityEdit

SECONDS = (0.01, 86_400.0)  # the limits of a duration
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]([0-5][0-9]))? *(am|pm)?")
_UNITS_S = {"h": 3600, "min": 60, "s": 1}


class HourEdit(QuantityEdit):
    """Hours since midnight, as on a clock."""

    def __init__(self) -> None:
        super().__init__("plain", (0, 24))

    def _format(self, value: float) -> str:
        hours, minutes = divmod(round(value * 60), 60)
        return f"{hours:02}:{minutes:02}"

    def _parse(self, text: str) -> float:
        if clock := _CLOCK.fullmatch(text.strip().lower()):
            hours, minutes, half = int(clock[1]), int(clock[2] or 0), clock[3]
            if half and hours <= 12:
                return hours % 12 + 12 * (half == "pm") + minutes / 60
            if not half and hours + minutes / 60 <= 24:
                return hours + minutes / 60
        raise QuantityError(f"“{text.strip()}” is not a time of day. Type one such as 7:30.")

    def _nudge(self, steps: int) -> None:
        super()._nudge(steps * 5)


class SpanEdit(QuantityEdit):
    """Seconds, shown in the largest unit that they fill. A bare number is in that unit too."""

    def __init__(self, limits: tuple[float, float], optional: bool) -> None:
        super().__init__("time", limits, optional)

    @property
    def _unit_shown(self) -> str:
        return _unit_of(self.value() or 3600)

    def _format(self, value: float) -> str:
        unit = _unit_of(value or 3600)
        return f"{format_quantity(value / _UNITS_S[unit], 'plain')} {unit}"

    def _parse(self, text: str) -> float | None:
        bare = re.fullmatch(r"[0-9.,]+", text.strip())
        return super()._parse(f"{text} {self._unit_shown}" if bare else text)

    def _nudge(self, steps: int) -> None:
        super()._nudge(steps * 10 * _UNITS_S[self._unit_shown])


def _unit_of(seconds: float) -> str:
    """The largest of which it is a whole number of halves."""
    fitting = (
        u for u, size_s in _UNITS_S.items() if seconds >= size_s and not seconds % (size_s / 2)
    )
    return next(fitting, "s")


def add_hour_row(
    form: Form, label: str, get: Callable[[], float], set: Setter, *, visible: When = None
) -> None:
    edit = HourEdit()
    edit.committed.connect(form.then_refresh(set))
    form.row(label, edit, lambda: edit.set_value(get()), visible=visible)


def add_span_row(
    form: Form,
    label: str,
    get: Callable[[], float | None],
    set: Setter,
    *,
    limits: tuple[float, float],
    placeholder: str = "",
    tip: str = "",
    visible: When = None,
) -> None:
    """With a placeholder it may be left empty, for None."""
    edit = SpanEdit(limits, optional=bool(placeholder))
    edit.setPlaceholderText(placeholder)
    edit.committed.connect(form.then_refresh(set))
    form.row(label, edit, lambda: edit.set_value(get()), tip=tip, visible=visible)

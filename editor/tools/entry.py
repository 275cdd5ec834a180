"""A value that is typed into the viewport in the middle of a gesture."""

from editor.quantities import QuantityError, parse_quantity
from editor.tools.tool import Unit

_STARTS = "0123456789.,-+("


class Entry:
    """Letters are taken only after a digit, as a unit; until then they are shortcuts."""

    def __init__(self) -> None:
        self.text = ""

    def __bool__(self) -> bool:
        return bool(self.text)

    def take(self, key: str) -> bool:
        """True if the key was part of the value."""
        if key in ("Backspace", "Delete"):
            had, self.text = bool(self.text), self.text[:-1]
            return had
        if len(key) != 1 or not (self.text or key in _STARTS):
            return False
        self.text += key
        return True

    def value(self, unit: Unit) -> float:
        """Raises QuantityError."""
        return parse_quantity(self.text, unit)

    def so_far(self, unit: Unit) -> float | None:
        """None while it is not yet a value."""
        try:
            return self.value(unit)
        except QuantityError:
            return None

    def clear(self) -> None:
        self.text = ""

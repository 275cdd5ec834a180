"""Why something did not work, as a value."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Failure:
    code: str  # stable, for grouping: "out-of-reach"
    sentence: str  # for a designer to act on, with figures where there are any
    ids: tuple[str, ...] = ()  # the entities at fault

"""One line of a benchmark's results."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    name: str
    ours: float
    peer: float | None
    unit: str
    target: str
    ok: bool

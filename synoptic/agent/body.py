"""The choices that make one person differ from another."""

from dataclasses import dataclass
from typing import Literal

from synoptic.errors import SynopticError

MIN_HEIGHT_M = 1.10
MAX_HEIGHT_M = 2.05


@dataclass(frozen=True)
class Body:
    height_m: float = 1.75
    build: float = 0.5  # 0 is slim, 1 is broad
    hand: Literal["left", "right"] = "right"

    def __post_init__(self) -> None:
        if not MIN_HEIGHT_M <= self.height_m <= MAX_HEIGHT_M:
            raise SynopticError(
                f"An agent cannot be {self.height_m:g} m tall. "
                f"Give a height from {MIN_HEIGHT_M:.2f} to {MAX_HEIGHT_M:.2f} m."
            )
        if not 0 <= self.build <= 1:
            raise SynopticError(f"Build is {self.build:g}. Give one from 0 (slim) to 1 (broad).")
        if self.hand not in ("left", "right"):
            raise SynopticError(f"The preferred hand is '{self.hand}'. Give 'left' or 'right'.")

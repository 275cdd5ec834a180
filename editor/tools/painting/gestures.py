"""The outline that the pointer is drawing."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from shapely.geometry.base import BaseGeometry

from editor.tools.drawing import screen_circle, screen_rectangle
from editor.tools.overlay import Color, Drawing, Outline
from editor.tools.pointing import CLICK_PX
from synoptic.geometry.frames import Vec2
from synoptic.geometry.selection import lasso, rectangle, stroke

Shape = Literal["lasso", "rectangle", "polygon", "brush", "pick"]

_CLOSING_PX = 9.0
_STEP_PX = 1.5


@dataclass
class Gesture:
    shape: Shape
    subtracts: bool
    radius_px: float
    pixels: list[Vec2] = field(default_factory=list)

    def extend(self, pixel: Vec2) -> None:
        if self.shape in ("rectangle", "pick"):
            self.pixels[1:] = [pixel]
        elif not self.pixels or math.dist(self.pixels[-1], pixel) >= _STEP_PX:
            self.pixels.append(pixel)

    @property
    def is_click(self) -> bool:
        if self.shape in ("brush", "polygon"):
            return False
        near = all(math.dist(self.pixels[0], pixel) <= CLICK_PX for pixel in self.pixels)
        return near or self.shape == "pick"

    def closes_at(self, pixel: Vec2) -> bool:
        return len(self.pixels) > 2 and math.dist(self.pixels[0], pixel) <= _CLOSING_PX

    def region(self) -> BaseGeometry | None:
        """None for a click, which picks a feature instead."""
        if self.is_click:
            return None
        if self.shape == "brush":
            return stroke(self.pixels, self.radius_px)
        if self.shape == "rectangle":
            return rectangle(self.pixels[0], self.pixels[-1])
        region = lasso(self.pixels)
        # The pointer moves in whole pixels, which would give a straight edge dozens of corners.
        return region.simplify(min(0.75, math.sqrt(region.area) / 200))

    def drawings(self, pointer: Vec2 | None, color: Color) -> list[Drawing]:
        if self.shape == "brush" or self.is_click:
            return []
        if self.shape == "rectangle":
            corners = screen_rectangle(self.pixels[0], self.pixels[-1])
            return [Outline(corners, color, filled=True)]
        if self.shape == "lasso":
            return [Outline(np.array(self.pixels), color, filled=True)]
        closing = pointer is not None and self.closes_at(pointer)
        path = self.pixels if pointer is None or closing else [*self.pixels, pointer]
        start = Outline(
            screen_circle(self.pixels[0], _CLOSING_PX if closing else 4), color, filled=True
        )
        return [Outline(np.array(path), color, closed=closing, filled=True), start]

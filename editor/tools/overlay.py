"""What a tool wants drawn, as plain data."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from synoptic.geometry.frames import Array, Vec2

Color: TypeAlias = tuple[float, float, float, float]  # sRGB and opacity, 0 to 1

AXIS_COLORS: tuple[Color, Color, Color] = (
    (0.93, 0.27, 0.33, 1.0),
    (0.47, 0.78, 0.20, 1.0),
    (0.22, 0.53, 0.96, 1.0),
)
HIGHLIGHT: Color = (1.0, 0.62, 0.16, 1.0)
SURFACE_COLORS: dict[str, Color] = {
    "interaction": (0.92, 0.16, 0.18, 1.0),
    "positive": (0.98, 0.80, 0.10, 1.0),
    "negative": (0.16, 0.42, 0.95, 1.0),
}


def polyline(points: Array) -> Array:
    """The segments of a path, for Lines."""
    return np.stack([points[:-1], points[1:]], axis=1)


def faded(color: Color, opacity: float) -> Color:
    return color[0], color[1], color[2], opacity


@dataclass(frozen=True, eq=False)
class Lines:
    segments: Array  # (n, 2, 3), in the world
    color: Color
    width_px: float = 2.0
    on_top: bool = True


@dataclass(frozen=True, eq=False)
class Triangles:
    """Uploaded once for as long as the tool hands over this same object."""

    corners: Array  # (n, 3, 3), in the world
    color: Color
    on_top: bool = False
    lit: bool = False


@dataclass(frozen=True, eq=False)
class Outline:
    """Drawn over the picture, so that changing it does not redraw the scene."""

    pixels: Array  # (n, 2)
    color: Color
    closed: bool = True
    filled: bool = False


@dataclass(frozen=True)
class Label:
    pixel: Vec2
    text: str


Drawing: TypeAlias = Lines | Triangles | Outline | Label

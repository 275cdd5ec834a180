"""The arrows, rings and boxes that move, turn and scale things."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from editor.tools.drawing import WHITE, arrowhead, circle, dot
from editor.tools.overlay import AXIS_COLORS, Color, Drawing, Lines, Triangles, faded, polyline
from editor.tools.pointing import (
    GRAB_PX,
    angle_under,
    in_front,
    nearest_on_line,
    pixels_to_points,
    pixels_to_segments,
)
from editor.tools.tool import Pointer, Unit
from synoptic.geometry.boxes import Box
from synoptic.geometry.frames import Array, rotation, scaling, translation
from synoptic.geometry.view import View

Mode: TypeAlias = Literal["move", "rotate", "scale"]

UNITS: dict[Mode, Unit] = {"move": "length", "rotate": "angle", "scale": "plain"}
_AXES = np.eye(3)
_ARM_PX = 96.0
_RING_PX = 72.0


@dataclass(frozen=True)
class Handle:
    mode: Mode
    axis: int | None = None  # None: in the plane of the screen, or evenly
    across: bool = False  # a move in the plane that is square to the axis

    def matrix(self, centre: Array, amount: float | Array) -> Array:
        along = np.ones(3) if self.axis is None else _AXES[self.axis]
        if self.mode == "move":
            return translation(amount if isinstance(amount, np.ndarray) else amount * along)
        if self.mode == "rotate":
            return rotation(along, float(amount), centre)
        return scaling(1 + (float(amount) - 1) * along, centre)


@dataclass(frozen=True, eq=False)
class Gizmo:
    centre: Array
    modes: Collection[Mode]
    turns_about: Collection[int] = (0, 1, 2)

    def handle_at(self, pointer: Pointer) -> Handle | None:
        nearest, nearest_px = None, GRAB_PX
        for handle, segments in self._shapes(pointer.view).items():
            off_px = float(pixels_to_segments(pointer, segments).min())
            if handle.axis is None or handle.across:
                off_px = float(pixels_to_points(pointer, segments.mean(axis=(0, 1))[None])[0]) - 6
            if off_px < nearest_px:
                nearest, nearest_px = handle, off_px
        return nearest

    def amount(
        self, handle: Handle, start: Pointer, now: Pointer, last: float | Array
    ) -> float | Array:
        """What a drag comes to: an offset or a distance, an angle, or a factor."""
        if handle.axis is None and handle.mode == "scale":
            (x, y), (from_x, from_y) = now.pixel, start.pixel
            return 2 ** ((x - from_x + from_y - y) / (2 * _ARM_PX))
        if handle.axis is None or handle.across:
            normal = start.view.forward if handle.axis is None else _AXES[handle.axis]
            first, second = (p.ray.meets_plane(self.centre, normal) for p in (start, now))
            return last if first is None or second is None else second - first
        axis = _AXES[handle.axis]
        if handle.mode == "rotate":
            ring = self._shapes(start.view)[handle][:, 0]
            behind = (ring - self.centre) @ start.view.forward > 0
            grip = ring[np.argmin(pixels_to_points(start, ring) + 3 * behind)]
            first_rad = angle_under(start, self.centre, axis, grip, 0.0)
            return angle_under(now, self.centre, axis, grip, float(last) + first_rad) - first_rad
        before, after = (nearest_on_line(p, self.centre, axis) for p in (start, now))
        if before is None or after is None:
            return last
        return after - before if handle.mode == "move" else max(after / (before or 1.0), 0.01)

    def drawings(self, view: View, lit: Handle | None) -> list[Drawing]:
        drawings: list[Drawing] = []
        for handle, segments in self._shapes(view).items():
            color = WHITE if handle.axis is None else AXIS_COLORS[handle.axis]
            if handle == lit:
                color = (1.0, 0.92, 0.35, 1.0)
            if handle.axis is None:
                drawings += dot(view, self.centre, color, 6)
            elif handle.across:
                square = segments[:, 0][[[0, 1, 2], [0, 2, 3]]]
                drawings += [
                    Triangles(square, faded(color, 0.45), True),
                    Lines(segments, color, 1.2),
                ]
            else:
                drawings.append(Lines(segments, color, 4.0 if handle == lit else 2.5))
                drawings += self._tip(view, handle, segments[-1, 1], color)
        return drawings

    def _tip(self, view: View, handle: Handle, tip: Array, color: Color) -> list[Drawing]:
        if handle.mode == "move":
            return [arrowhead(view, tip + 0.04 * (tip - self.centre), tip - self.centre, color)]
        if handle.mode == "scale":
            half_m = 5 * view.metres_per_pixel(tip)
            cube = Box(_AXES, tip - half_m, tip + half_m).mesh()
            return [Triangles(cube.vertices[cube.faces].astype(float), color, on_top=True)]
        return []

    def _shapes(self, view: View) -> dict[Handle, Array]:
        """Segments for each handle that can be used from this side."""
        if not in_front(view, self.centre):
            return {}
        pixel_m, centre = view.metres_per_pixel(self.centre), self.centre
        facing = np.abs(view.ray(view.project(centre)).direction)
        shapes = {}
        for mode in self.modes:
            if mode != "rotate":
                shapes[Handle(mode)] = np.array([[centre, centre]])
            for axis, along in enumerate(_AXES):
                if mode == "rotate":
                    if axis in self.turns_about:
                        ring = circle(centre, along, _RING_PX * pixel_m)
                        shapes[Handle(mode, axis)] = polyline(ring)
                    continue
                if facing[axis] < math.cos(math.radians(10)):
                    ends = centre + np.outer((0.2, 1.0), along) * _ARM_PX * pixel_m
                    shapes[Handle(mode, axis)] = ends[None]
                if mode == "move" and facing[axis] > 0.25:
                    corners = np.array([(24, 24), (42, 24), (42, 42), (24, 42), (24, 24)])
                    square = centre + corners @ np.delete(_AXES, axis, axis=0) * pixel_m
                    shapes[Handle(mode, axis, across=True)] = polyline(square)
        return shapes

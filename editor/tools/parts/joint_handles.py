"""The handles of a joint: its two limits, the ends and the middle of its axis."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from msgspec.structs import replace

from editor.quantities import format_quantity
from editor.tools.drawing import GHOST, WHITE, arrowhead, dot, label, tinted
from editor.tools.overlay import HIGHLIGHT, Drawing, Lines, Triangles, faded, polyline
from editor.tools.pointing import (
    GRAB_PX,
    angle_under,
    grabbed_point,
    nearest_on_line,
    pixels_to_points,
)
from editor.tools.tool import Pointer, Unit
from synoptic.errors import EditError
from synoptic.geometry.boxes import snap_to_axes
from synoptic.geometry.frames import Array, perpendiculars, transform_points, unit, vec3
from synoptic.geometry.view import View
from synoptic.model import Joint
from synoptic.rigging.hinging import SNAP_RAD, Leaf

Grip: TypeAlias = Literal["low", "high", "tail", "head", "middle"]

STEPS = {"hinge": math.radians(5), "slide": 0.01}
UNITS: dict[str, Unit] = {"hinge": "angle", "slide": "length"}


@dataclass(frozen=True, eq=False)
class JointHandles:
    joint: Joint
    leaf: Leaf
    to_world: Array  # the motion of the part's parent

    @property
    def axis(self) -> Array:
        return self.to_world[:3, :3] @ unit(self.joint.axis)

    def places(self) -> dict[Grip, Array]:
        """In the world."""
        hub, tip, half_m = self._frame()
        axis = unit(self.joint.axis)
        low, high = (transform_points(self.joint.motion(v), tip) for v in self.joint.limits)
        places: dict[Grip, Array] = {"high": high, "low": low}
        if self.joint.open_value < 0:  # where both coincide, the one that opens it is taken
            places = {"low": low, "high": high}
        if self.joint.type == "hinge":
            places |= {"tail": hub - half_m * axis, "head": hub + half_m * axis, "middle": hub}
        else:
            places["tail"] = hub - half_m * axis
        return {grip: transform_points(self.to_world, place) for grip, place in places.items()}

    def grip_at(self, pointer: Pointer) -> Grip | None:
        places = self.places()
        index = grabbed_point(pointer, list(places.values()))
        return None if index is None else list(places)[index]

    def value_under(self, pointer: Pointer, grip_at_rest: Array, last: float) -> float:
        """The joint's value that brings a point of the part, in the world, to the pointer."""
        if self.joint.type == "hinge":
            centre = transform_points(self.to_world, self.joint.point)
            return angle_under(pointer, centre, self.axis, grip_at_rest, last)
        along_m = nearest_on_line(pointer, grip_at_rest, self.axis)
        return last if along_m is None else along_m

    def dragged(self, grip: Grip, pointer: Pointer, last: Joint) -> Joint:
        """The joint with one handle at the pointer. Ctrl turns snapping off."""
        if grip in ("low", "high"):
            tip = transform_points(self.to_world, self._frame()[1])
            value = self.value_under(pointer, tip, last.limits[grip == "high"])
            if not pointer.ctrl:
                value = round(value / STEPS[self.joint.type]) * STEPS[self.joint.type]
            return self.with_limit(grip, value)

        places, to_rest = self.places(), np.linalg.inv(self.to_world)
        square_on = abs(self.axis @ pointer.view.forward) > 0.25
        normal = self.axis if grip == "middle" and square_on else pointer.view.forward
        if (met := pointer.ray.meets_plane(places[grip], normal)) is None:
            return last
        point = transform_points(to_rest, met)
        if grip == "middle":
            return replace(self.joint, point=vec3(self._moved_hub(point, pointer, met)))
        fixed = places["tail"] if grip == "head" else places.get("head", places["low"])
        if pixels_to_points(pointer, fixed[None])[0] < GRAB_PX:
            raise EditError("The axis would have no length. Let go away from its other end.")
        anchor = transform_points(to_rest, fixed)
        axis = unit(point - anchor) * (1 if grip == "head" else -1)
        axis = axis if pointer.ctrl else snap_to_axes(axis, SNAP_RAD, self.leaf.box.axes)
        hinged = self.joint.type == "hinge"
        if np.allclose(axis, self.joint.axis, atol=1e-5):
            return self.joint
        return replace(
            self.joint, axis=vec3(axis), point=vec3(anchor) if hinged else self.joint.point
        )

    def with_limit(self, grip: Grip, value: float) -> Joint:
        """Rest stays within the limits, since it is the pose that was modelled."""
        low, high = self.joint.limits
        if self.joint.type == "hinge":
            value = min(max(value, -math.tau), math.tau)
        limits = (min(value, 0.0, high), high) if grip == "low" else (low, max(value, 0.0, low))
        return replace(self.joint, limits=limits)

    def range_drawings(self, view: View) -> list[Drawing]:
        """A ghost at each limit, and the way between them."""
        hub, tip, _ = self._frame()
        joint = self.joint
        values = np.linspace(*joint.limits, 41)
        path = np.array([transform_points(self.to_world @ joint.motion(v), tip) for v in values])
        drawings: list[Drawing] = [
            tinted(self.leaf.mesh, self.to_world @ joint.motion(limit), faded(GHOST, 0.16))
            for limit in joint.limits
            if limit
        ]
        drawings.append(Lines(polyline(path), GHOST, 2.0))
        if joint.type == "hinge":
            centre = np.broadcast_to(transform_points(self.to_world, hub), (len(path) - 1, 1, 3))
            drawings.append(Triangles(np.hstack([polyline(path), centre]), faded(GHOST, 0.14)))
        end, before = (path[-1], path[-2]) if joint.open_value > 0 else (path[0], path[1])
        if joint.open_value:
            back = unit(before - end) * 8 * view.metres_per_pixel(end)
            drawings.append(arrowhead(view, end + back, end - before, GHOST))
        return drawings

    def drawings(self, view: View, lit: Grip | None, typed: str) -> list[Drawing]:
        drawings = self.range_drawings(view)
        places = self.places()
        if self.joint.type == "slide":
            drawings.append(Lines(np.array([[places["tail"], places["low"]]]), HIGHLIGHT, 2.0))
        for grip, place in reversed(places.items()):
            is_limit = grip in ("low", "high")
            color = WHITE if grip == lit else GHOST if is_limit else HIGHLIGHT
            drawings += dot(view, place, color, 7 if is_limit else 5.5)
            value = self.joint.limits[grip == "high"]
            if is_limit and (value or grip == lit):
                text = format_quantity(value, UNITS[self.joint.type])
                drawings += label(view, place, f"{typed}▏" if typed and grip == lit else text)
        return drawings

    def _frame(self) -> tuple[Array, Array, float]:
        """At rest: the middle of the axis, the point whose way is shown, and half the axis."""
        box, axis = self.leaf.box, unit(self.joint.axis)
        half_m = max(float(np.ptp(box.corners @ axis)) / 2, 0.05)
        if self.joint.type == "slide":
            return box.centre, box.centre + half_m * axis, half_m
        hub = self.joint.point + axis * ((box.centre - self.joint.point) @ axis)
        arm = box.centre - hub
        if np.linalg.norm(arm) < 0.01:  # a knob, which turns about its own middle
            arm = perpendiculars(axis)[0]
        reach_m = max(float(((box.corners - hub) @ unit(arm)).max()), 0.08)
        return hub, hub + reach_m * unit(arm), half_m

    def _moved_hub(self, point: Array, pointer: Pointer, shown: Array) -> Array:
        hub, axis = self._frame()[0], unit(self.joint.axis)

        def level(points: Array) -> Array:
            return points - np.multiply.outer((points - hub) @ axis, axis)

        point, corners = level(point), level(self.leaf.box.corners)
        gaps = np.linalg.norm(corners - point, axis=1)
        snaps = not pointer.ctrl and gaps.min() < GRAB_PX * pointer.view.metres_per_pixel(shown)
        return corners[np.argmin(gaps)] if snaps else point

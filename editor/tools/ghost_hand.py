"""A ghost of the agent's hand on a surface, which shows and sets its hand shape and approach."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from editor.tools.drawing import WHITE, arrowhead, dot, label
from editor.tools.overlay import HIGHLIGHT, Color, Drawing, Lines, Triangles, faded
from editor.tools.parts.picking import patch_mesh
from editor.tools.pointing import in_front
from editor.tools.tool import Button, Choice, Option, Pointer, Tool
from editor.workspace import Workspace
from synoptic.agent.mannequin.lone_hand import LoneHand, hand_on
from synoptic.geometry.boxes import snap_to_axes
from synoptic.geometry.frames import Array, Vec2, Vec3, transform_points, unit, vec3
from synoptic.geometry.mesh import Placed
from synoptic.geometry.rays import cast, is_prepared, pick
from synoptic.geometry.view import View
from synoptic.model import Surface
from synoptic.model.surfaces import HandShape

_SHAPES = {shape: shape.replace("_", " ").capitalize() for shape in get_args(HandShape)}
_GHOST: Color = (0.55, 0.8, 1.0, 0.7)
_ARROW_M = 0.2
_SHORTEST_ARROW_PX = 90
_LONGEST_ARROW = 0.3  # of the view, so that its tail can be reached in a close-up
_GRAB_PX, _DRAG_PX = 14, 3
_SNAP_RAD = math.radians(7)
_SINK_M = 0.02  # how far behind the mesh a surface can still be clicked
_LIGHT_FACES = 50_000


@dataclass(frozen=True, eq=False)
class _Drag:
    """The arrow's tail moves on a ball round the grip, on the half where it began."""

    surface: Surface
    centre: Array
    radius_m: float
    near_half: bool
    pressed_px: Vec2
    offset_px: Array


class GhostHandTool(Tool):
    id = "hand"
    title = "Hand Shape and Approach"
    icon = "mdi6.hand-back-right-outline"
    shortcut = "Shift+G"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._clicked: tuple[str, Array] | None = None  # a surface, and a point on it at rest
        self._drag: _Drag | None = None
        self._dragged_to: Vec3 | None = None
        self._over_tail = False
        self._hovered: str | None = None
        self._laid: tuple[object, LoneHand | None] = (None, None)
        self._drawn: tuple[object, Triangles] | None = None

    @property
    def surface(self) -> Surface | None:
        """The selected one or, with none selected, the only one that there is."""
        touched = self._touchable()
        selected = [surface for surface in self.workspace.selected(Surface) if surface in touched]
        return selected[-1] if selected else touched[0] if len(touched) == 1 else None

    @property
    def shape(self) -> HandShape:
        return self.surface.hand if self.surface else "auto"

    @shape.setter
    def shape(self, shape: HandShape) -> None:
        if surface := self.surface:
            with self.workspace.edit("Set Hand Shape") as draft:
                draft.update(surface, hand=shape)

    @property
    def hint(self) -> str:
        if self._drag:
            return "Let go to set the approach. Ctrl turns snapping off; Esc cancels."
        if self.surface:
            return (
                "Drag the arrow's tail to set the approach. Click a touch surface to move the hand."
            )
        if self._touchable():
            return "Click a touch surface to see the hand on it."
        return "There is no touch surface yet. Paint one with the Touch tool."

    def options(self) -> Sequence[Option]:
        if not self.surface:
            return ()
        return (
            Choice("shape", "Hand shape", _SHAPES, "The shape that the hand takes on this surface"),
            Button("Reset Approach", self.reset_approach, "Let the hand come straight at it"),
        )

    def reset_approach(self) -> None:
        if surface := self.surface:
            with self.workspace.edit("Reset Approach") as draft:
                draft.update(surface, approach=None)

    def drawings(self, view: View) -> Sequence[Drawing]:
        if self.workspace.frame:  # the agent's own hand is there
            return ()
        shown: list[Drawing] = []
        surface, hovered = self.surface, self.workspace.obj.find(Surface, self._hovered)
        if hovered and hovered is not surface:
            corners = transform_points(self.workspace.motion(hovered.part), hovered.triangles)
            shown.append(Triangles(corners, faded(WHITE, 0.35), on_top=True))
        if not surface or not (hand := self._hand(surface)):
            return shown
        to_world = self.workspace.motion(surface.part)
        key = hand, to_world.tobytes()
        if not self._drawn or self._drawn[0] != key:
            corners = transform_points(to_world, hand.triangles)
            self._drawn = key, Triangles(corners, _GHOST, lit=True)
        centre, tail = self._arrow(view, hand, to_world)
        clear_m = float(np.linalg.norm(hand.contact - hand.pivot)) + 0.04
        tip = centre + (tail - centre) * min(clear_m / float(np.linalg.norm(tail - centre)), 0.5)
        active = self._over_tail or self._drag
        shown += [self._drawn[1], Lines(np.array([[tail, tip]]), HIGHLIGHT, 3)]
        shown.append(arrowhead(view, tip, tip - tail, HIGHLIGHT))
        shown += dot(view, tail, WHITE if active else HIGHLIGHT, 9 if active else 7)
        if self._over_tail and not self._drag:
            shown += label(view, tail, "Drag to set the approach")
        return shown

    def hover(self, pointer: Pointer | None) -> None:
        self._over_tail = bool(pointer and self._grab(pointer))
        found = self._surface_at(pointer) if pointer and not self._over_tail else None
        self._hovered = found[0] if found else None

    def press(self, pointer: Pointer) -> None:
        self._drag, self._dragged_to = self._grab(pointer), None
        if not self._drag and (found := self._surface_at(pointer)):
            self._clicked = found
            self.workspace.select(found[0])

    def drag(self, pointer: Pointer) -> None:
        drag = self._drag
        if not drag or (
            not self._dragged_to and math.dist(pointer.pixel, drag.pressed_px) < _DRAG_PX
        ):
            return
        ray = pointer.view.ray(pointer.pixel + drag.offset_px)
        aside = ray.origin - drag.centre
        aside -= ray.direction * (aside @ ray.direction)
        depth_m = math.sqrt(max(drag.radius_m**2 - float(aside @ aside), 0))
        outward = aside + ray.direction * (-depth_m if drag.near_half else depth_m)
        approach = unit(-outward @ self.workspace.motion(drag.surface.part)[:3, :3])
        self._dragged_to = vec3(approach if pointer.ctrl else snap_to_axes(approach, _SNAP_RAD))
        with self.workspace.document.preview() as draft:
            draft.update(drag.surface, approach=self._dragged_to)

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        drag, self._drag = self._drag, None
        if drag and self._dragged_to:
            with self.workspace.edit("Set Approach") as draft:
                draft.update(drag.surface, approach=self._dragged_to)

    def cancel(self) -> bool:
        drag, self._drag = self._drag, None
        if drag:
            self.workspace.document.cancel_preview()
        return drag is not None

    def _touchable(self) -> list[Surface]:
        surfaces, hidden = self.workspace.obj.surfaces, self.workspace.hidden
        return [
            s for s in surfaces if s.kind == "interaction" and s.patches and s.part not in hidden
        ]

    def _hand(self, surface: Surface) -> LoneHand | None:
        obj = self.workspace.obj
        near = self._clicked[1] if self._clicked and self._clicked[0] == surface.id else None
        if near is not None and not _is_on(surface, near):
            near = self._clicked = None  # the surface has been moved or repainted
        key = surface, obj.parts, None if near is None else tuple(near)
        if self._laid[0] != key:
            mover = obj.mover(surface.part)
            solids = [placed for placed in obj.placed() if obj.mover(placed.part) is mover]
            self._laid = key, hand_on(surface, _quick(solids), near)
        return self._laid[1]

    def _arrow(self, view: View, hand: LoneHand, to_world: Array) -> tuple[Array, Array]:
        """What it points at, and its tail."""
        centre = transform_points(to_world, hand.pivot)
        pixel_m = view.metres_per_pixel(centre)
        longest_px = _LONGEST_ARROW * min(view.width_px, view.height_px)
        length_m = max(min(_ARROW_M, longest_px * pixel_m), _SHORTEST_ARROW_PX * pixel_m)
        return centre, centre - to_world[:3, :3] @ hand.approach * length_m

    def _grab(self, pointer: Pointer) -> _Drag | None:
        surface, view = self.surface, pointer.view
        if self.workspace.frame or not surface or not (hand := self._hand(surface)):
            return None
        centre, tail = self._arrow(view, hand, self.workspace.motion(surface.part))
        if not in_front(view, tail) or math.dist(view.project(tail), pointer.pixel) > _GRAB_PX:
            return None
        near_half = bool((tail - centre) @ pointer.ray.direction <= 0)
        radius_m = float(np.linalg.norm(tail - centre))
        offset_px = view.project(tail) - pointer.pixel
        return _Drag(surface, centre, radius_m, near_half, pointer.pixel, offset_px)

    def _surface_at(self, pointer: Pointer) -> tuple[str, Array] | None:
        shells = {}
        for surface in self._touchable():
            mesh = patch_mesh(surface.patches)
            shells[Placed(mesh, self.workspace.motion(surface.part))] = surface.id
        ray = pointer.ray
        if not (hit := pick(list(shells), ray)):
            return None
        solid_m = cast(_quick(self.workspace.visible()), ray.origin, ray.direction).distance[0]
        if solid_m + _SINK_M < np.linalg.norm(hit.point - ray.origin):
            return None
        return shells[hit.placed], transform_points(np.linalg.inv(hit.placed.to_world), hit.point)


def _quick(meshes: Sequence[Placed]) -> list[Placed]:
    """Without heavy meshes whose ray trees are still being built."""
    return [p for p in meshes if len(p.mesh.faces) < _LIGHT_FACES or is_prepared(p.mesh)]


def _is_on(surface: Surface, point: Array) -> bool:
    corners = surface.triangles
    within = (corners.min(axis=1) - 0.001 <= point) & (point <= corners.max(axis=1) + 0.001)
    return bool(within.all(axis=1).any())

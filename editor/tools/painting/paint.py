"""Touch, Stand and Keep Out: one tool in three colours."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Literal

from shapely.geometry.base import BaseGeometry

from editor.tools.drawing import screen_circle
from editor.tools.overlay import SURFACE_COLORS, Color, Drawing, Outline, faded
from editor.tools.painting import options
from editor.tools.painting.applying import Application, Outcome, active_surface, erasable
from editor.tools.painting.commands import switch_exact
from editor.tools.painting.gestures import Gesture, Shape
from editor.tools.painting.highlight import Highlight
from editor.tools.painting.stage import Stage, edit_soon, is_heavy, is_ready, warm_up
from editor.tools.painting.strokes import Ground, Stroke, likely_ground
from editor.tools.tool import Button, Option, Pointer, Tool
from editor.workspace import Workspace
from synoptic.geometry.selection import stroke
from synoptic.geometry.selection.picking import Feature
from synoptic.geometry.view import View
from synoptic.model.surfaces import SurfaceKind

_PALE: Color = (0.92, 0.92, 0.95, 1.0)  # for erasing, and for the brush's ring, which lies on paint
_MIRROR_AXES = {"off": None, "x": 0, "y": 1}
_SMALLEST_PX2 = 2.0


class PaintTool(Tool):
    kind: ClassVar[SurfaceKind]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shape: Shape = "lasso"
        self.radius_px = 24.0
        self.feature: Feature = "auto"
        self.mode: Literal["add", "subtract"] = "add"
        self.ground: Literal["auto", "floor", "top"] = "auto"
        self.floor_m = 0.0
        self.mirror: Literal["off", "x", "y"] = "off"
        self.through = False
        self._exact = False  # for the next new surface
        self._pointer: Pointer | None = None
        self._last: Pointer | None = None  # of the gesture; the pointer may since have left
        self._gesture: Gesture | None = None
        self._brush_ground: Ground = "mesh"
        self._highlight = Highlight()

    @property
    def shape(self) -> Shape:
        return self._shape

    @shape.setter
    def shape(self, shape: Shape) -> None:
        self.cancel()
        self._shape = shape

    @property
    def exact(self) -> bool:
        surface = active_surface(self.workspace, self.kind)
        return surface.exact if surface else self._exact

    @exact.setter
    def exact(self, exact: bool) -> None:
        self._exact = exact
        if surface := active_surface(self.workspace, self.kind):
            switch_exact(self.workspace, [surface], exact)

    @property
    def hint(self) -> str:
        surface = active_surface(self.workspace, self.kind)
        role = self.workspace.pending_name(self.kind)
        return options.hint(self.kind, self.shape, surface, role, self._gesture is not None)

    def options(self) -> Sequence[Option]:
        afresh = Button("New Surface", self._start_afresh, "The next gesture starts a new surface.")
        return [*options.offered(self.kind, self.shape), afresh]

    def drawings(self, view: View) -> Sequence[Drawing]:
        pixel = self._pointer.pixel if self._pointer else None
        drawings = self._highlight.drawings
        if self._gesture:
            drawings += self._gesture.drawings(pixel, self._color)
        if pixel and self.shape == "brush":
            drawings.append(Outline(screen_circle(pixel, self.radius_px), _PALE))
        return drawings

    def activate(self) -> None:
        warm_up(self.workspace)

    def deactivate(self) -> None:
        self._pointer = None
        self.cancel()

    def hover(self, pointer: Pointer | None) -> None:
        self._pointer = pointer
        if self._gesture is None and not (pointer and self._previews_clicks):
            self._highlight = Highlight()
        elif pointer and self._gesture is None:
            self._show(pointer, None)
        elif pointer and self._gesture and self.shape == "polygon":
            self._show(
                pointer, replace(self._gesture, pixels=[*self._gesture.pixels, pointer.pixel])
            )

    def press(self, pointer: Pointer) -> None:
        self._pointer = pointer
        if self._gesture and self.shape == "polygon":
            if self._gesture.closes_at(pointer.pixel):
                self._finish(pointer)
                return
        else:
            self._highlight = Highlight()
            self._gesture = Gesture(self.shape, self._subtracts(pointer), self.radius_px)
            self._gesture.pixels.append(pointer.pixel)
            if self.shape == "brush":
                self._brush_ground = self._ground(pointer, None)
        self._extend(self._gesture, pointer)

    def drag(self, pointer: Pointer) -> None:
        self._pointer = pointer
        if self._gesture and self.shape != "polygon":
            self._extend(self._gesture, pointer)

    def release(self, pointer: Pointer) -> None:
        if self._gesture and self.shape != "polygon":
            self._gesture.extend(pointer.pixel)
            self._finish(pointer)

    def confirm(self) -> None:
        if self._gesture and self._last and self.shape == "polygon":
            self._finish(self._last)

    def type_key(self, key: str) -> bool:
        if key in ("[", "]") and self.shape == "brush" and not self._gesture:
            low, high = options.RADIUS.limits
            wanted_px = round(self.radius_px * (1.25 if key == "]" else 0.8))
            self.radius_px = min(max(wanted_px, low), high)
            self.changed.emit()
            return True
        if key in ("Backspace", "Delete") and self._gesture and self.shape == "polygon":
            self._gesture.pixels.pop()
            self._highlight = Highlight()
            if not self._gesture.pixels:
                self.cancel()
            return True
        return False

    def cancel(self) -> bool:
        had_gesture = self._gesture is not None
        self._gesture, self._highlight = None, Highlight()
        return had_gesture

    @property
    def _color(self) -> Color:
        subtracts = self._gesture.subtracts if self._gesture else self._subtracts(self._pointer)
        return _PALE if subtracts else SURFACE_COLORS[self.kind]

    @property
    def _previews_clicks(self) -> bool:
        """A plain click with the lasso or the rectangle is a Smart Pick too."""
        by_the_way = self.kind == "interaction" and self.shape in ("lasso", "rectangle")
        return self.shape == "pick" or (by_the_way and not is_heavy(self.workspace))

    def _subtracts(self, pointer: Pointer | None) -> bool:
        return (self.mode == "subtract") != bool(pointer and pointer.ctrl)

    def _start_afresh(self) -> None:
        self.workspace.select()
        self.workspace.informed.emit(f"The next gesture starts a new {self.title} surface.")

    def _ground(self, pointer: Pointer, region: BaseGeometry | None) -> Ground:
        if self.kind == "interaction":
            return "mesh"
        if self.ground != "auto":
            return self.ground
        stage = Stage.of(self.workspace)
        return likely_ground(stage, pointer.view, region, pointer.pixel, self.floor_m)

    def _stroke(self, pointer: Pointer, region: BaseGeometry | None) -> Stroke:
        ground = self._brush_ground if self.shape == "brush" else self._ground(pointer, region)
        return Stroke(
            pointer.view, region, pointer.pixel, ground, self.feature, self.through, self.floor_m
        )

    def _extend(self, gesture: Gesture, pointer: Pointer) -> None:
        gesture.extend(pointer.pixel)
        self._last = pointer
        self._show(pointer, gesture)

    def _show(self, pointer: Pointer, gesture: Gesture | None) -> None:
        if not is_ready(self.workspace):
            return
        stage, color = Stage.of(self.workspace), faded(self._color, 0.55)
        if gesture and self.shape == "brush":
            dab = stroke(gesture.pixels[-2:], gesture.radius_px)
            self._highlight.add_dab(stage, self._stroke(pointer, dab), color)
        elif gesture and self.shape != "pick":
            if self._highlight.rested and (region := gesture.region()) is not None:
                self._highlight.show_outline(stage, self._stroke(pointer, region), color)
        elif self._subtracts(pointer):
            hit = stage.patch_under(pointer.ray, erasable(self.workspace, stage.obj, self.kind))
            self._highlight.show_patch(stage, hit, color)
        else:
            click = self._stroke(pointer, None)
            self._highlight.show_click(stage, click, color, details_only=self.shape != "pick")

    def _finish(self, pointer: Pointer) -> None:
        assert self._gesture
        gesture, region = self._gesture, self._gesture.region()
        self.cancel()
        if region is not None and region.area < _SMALLEST_PX2:
            self.workspace.refused.emit(
                "That outline encloses nothing. Draw right round the area, or click on it."
            )
            return
        application = Application(
            self.workspace,
            Stage.of(self.workspace),
            self._stroke(pointer, region),
            self.kind,
            self._exact,
            _MIRROR_AXES[self.mirror],
        )
        if gesture.subtracts:
            edit_soon(self.workspace, f"Erase {self.title}", application.subtract, self._report)
        else:
            edit_soon(self.workspace, f"Paint {self.title}", application.add, self._report)

    def _report(self, outcome: Outcome) -> None:
        self.workspace.select(outcome.surface)
        if outcome.notes:
            self.workspace.informed.emit(" ".join(outcome.notes))


class TouchTool(PaintTool):
    id, title, icon, shortcut = "paint-interaction", "Touch", "mdi6.gesture-tap", "T"
    kind = "interaction"


class StandTool(PaintTool):
    id, title, icon, shortcut = "paint-positive", "Stand", "mdi6.shoe-print", "S"
    kind = "positive"


class KeepOutTool(PaintTool):
    id, title, icon, shortcut = "paint-negative", "Keep Out", "mdi6.cancel", "O"
    kind = "negative"

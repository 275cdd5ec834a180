"""Cutting a door out of a welded mesh."""

import math
from collections.abc import Sequence

import numpy as np

from editor.quantities import QuantityError, format_quantity
from editor.tools.drawing import GHOST, WHITE, dot, label, screen_rectangle
from editor.tools.entry import Entry
from editor.tools.overlay import HIGHLIGHT, Drawing, Lines, Outline, Triangles, faded
from editor.tools.parts.cut_drawing import Face, face_between, loose_leaf
from editor.tools.parts.study import NOT_READY, MeshStudy
from editor.tools.pointing import (
    grabbed_point,
    has_moved,
    nearest_on_line,
)
from editor.tools.tool import Button, Choice, Number, Option, Pointer, Tool
from editor.workspace import Workspace
from synoptic.geometry.boxes import Box, face_axes, snap_to_axes
from synoptic.geometry.frames import Array, transform_points
from synoptic.geometry.topology import Mask
from synoptic.geometry.view import View
from synoptic.model import Draft, Part
from synoptic.model.edits.parts import joined, make_part
from synoptic.progress import Progress
from synoptic.rigging.cutouts import cut_out, leaf_box
from synoptic.rigging.pieces import attach_fittings

_LEAST_M = 0.002
_CLEAR_M = 0.01
_SIDES = [(axis, side) for axis in range(3) for side in (0, 1)]


class CutTool(Tool):
    """A plane is a box too: one that is round everything on one side of it."""

    id = "cut"
    title = "Cut"
    icon = "mdi6.content-cut"
    shortcut = "K"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shape = "box"
        self._study = MeshStudy(workspace, self.changed.emit)
        self._stroke: tuple[Pointer, Pointer] | None = None
        self._face: Face | None = None
        self._box: Box | None = None
        self._loose: tuple[Mask, Box] | None = None  # taken whole, unless its box is adjusted
        self._is_plane = False
        self._lit: tuple[int, int] | None = None
        self._held: Box | None = None  # as it was when one of its handles was pressed
        self._entry = Entry()

    @property
    def hint(self) -> str:
        if self._waiting():
            return "Drag the handles to adjust it, or type a depth. Enter cuts; Esc drops it."
        if self.shape == "box":
            return "Drag a rectangle from corner to corner of the door. Ctrl stops snapping."
        return "Drag a line across a face. The smaller side becomes the new part."

    @property
    def depth_m(self) -> float:
        return float(self._face.level - self._box.low[2]) if self._face and self._box else 0.0

    @depth_m.setter
    def depth_m(self, value: float) -> None:
        if self._face and self._box and not self._is_plane:
            self._box = self._box.with_side(2, 0, self._face.level - value)
            self.changed.emit()

    def options(self) -> Sequence[Option]:
        options: list[Option] = [Choice("shape", "Shape", {"box": "Box", "plane": "Plane"})]
        if self._waiting():
            if not self._is_plane:
                options.append(
                    Number("depth_m", "Depth", "length", (_LEAST_M, 100), "Behind the face.")
                )
            options.append(
                Button("Cut Out", self.confirm, "Make a part of what is in the box (Enter).")
            )
        return options

    def activate(self) -> None:
        self._study.ask_again()

    def hover(self, pointer: Pointer | None) -> None:
        self._lit = None
        if pointer and (handles := self._handles()):
            index = grabbed_point(pointer, list(handles.values()))
            self._lit = None if index is None else list(handles)[index]

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        self._entry.clear()
        if self._lit:
            self._held = self._box
        else:
            self._stroke = pointer, pointer

    def drag(self, pointer: Pointer) -> None:
        if self._held and self._lit and self._face:
            self._box = self._pushed(self._face, self._held, *self._lit, pointer)
        elif self._stroke and (
            self._stroke[0] is not self._stroke[1] or has_moved(self._stroke[0], pointer)
        ):
            start = self._stroke[0]
            self._stroke, self._is_plane = (start, pointer), self.shape == "plane"
            face = face_between(self.workspace, start, pointer) if self._study.ready() else None
            draw = self._half if self._is_plane else Face.rectangle
            self._face, self._box = face, draw(face, start, pointer) if face else None

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        stroke, self._stroke, self._held = self._stroke, None, None
        if stroke is None or (stroke[0] is stroke[1] and self._box):
            return
        if not self._study.ready():
            self._refuse(NOT_READY)
        elif stroke[0] is stroke[1]:
            self._refuse("A cut needs a drag: press at one corner and let go at the other.")
        elif self._face is None:
            self._refuse("The cut misses the object. Drag over its mesh.")
        elif self._box is None or self._box.size[:2].min() < _LEAST_M:
            self._refuse("The cut has no size. Drag from one corner to the opposite one.")
        elif not self._is_plane:
            face, drawn = self._face, self._box
            self._loose = (
                None if pointer.ctrl else loose_leaf(self.workspace, face, drawn, pointer.view)
            )
            self._box = self._loose[1] if self._loose else leaf_box(joined(face.part.shapes), drawn)
        self.changed.emit()

    def type_key(self, key: str) -> bool:
        if not self._waiting() or self._is_plane or not self._entry.take(key):
            return False
        if (depth_m := self._entry.so_far("length")) and depth_m >= _LEAST_M:
            self.depth_m = depth_m
        return True

    def confirm(self) -> None:
        workspace = self.workspace
        if self._entry:
            try:
                self.depth_m = self._entry.value("length")
            except QuantityError as error:
                workspace.refused.emit(str(error))
                return
            finally:
                self._entry.clear()
        face, box = self._face, self._box
        if not (self._waiting() and face and box):
            return
        name = workspace.pending_name("part") or "Door"
        loose = self._loose[0] if self._loose and self._loose[1] is box else None

        def change(draft: Draft, progress: Progress) -> Part:
            if loose is None:
                part = cut_out(draft, face.part.id, box, name, progress)
            else:
                part = make_part(draft, {face.part.id: loose}, name)
            attach_fittings(draft, part.id)
            workspace.offer_to_pending_role(draft, part)
            return part

        def done(part: Part) -> None:
            workspace.select(part.id)
            workspace.informed.emit(
                f"“{part.name}” is free. Give it a hinge with the Joint tool (J)."
            )

        self.cancel()
        workspace.edit_in_background(f"Cut Out {name}", change, done)

    def cancel(self) -> bool:
        if self._held:
            self._box, self._held = self._held, None
            return True
        under_way = bool(self._stroke or self._box)
        self._stroke = self._face = self._box = self._lit = None
        self._entry.clear()
        self.changed.emit()
        return under_way

    def drawings(self, view: View) -> Sequence[Drawing]:
        face, box = self._face, self._box
        if face is None or box is None:
            if self._stroke is None:
                return ()
            corners = screen_rectangle(*(pointer.pixel for pointer in self._stroke))
            return [Outline(corners[::2] if self.shape == "plane" else corners, HIGHLIGHT)]
        if not (self._stroke or self._waiting()):
            return ()
        sheet = box.with_side(2, 0, box.low[2] if self._is_plane else face.level)
        sheet = sheet.with_side(2, 1, sheet.low[2])
        corners = transform_points(face.to_world, sheet.corners[[[0, 2, 6], [0, 6, 4]]])
        drawings: list[Drawing] = [
            Triangles(corners, faded(HIGHLIGHT, 0.25), on_top=True),
            Lines(transform_points(face.to_world, box.edges), faded(GHOST, 0.9), 1.3),
            Lines(transform_points(face.to_world, sheet.edges[:8]), HIGHLIGHT, 2.5),
        ]
        for handle, place in self._handles().items():
            color = WHITE if handle == self._lit else GHOST if handle[0] == 2 else HIGHLIGHT
            drawings += dot(view, place, color)
            if handle == (2, 0) and not self._is_plane:
                depth = (
                    f"{self._entry.text}▏"
                    if self._entry
                    else format_quantity(round(self.depth_m, 3), "length")
                )
                drawings += label(view, place, f"Depth {depth}")
        return drawings

    def _waiting(self) -> bool:
        """There is a box, and the part is still as it was when the box was drawn."""
        if self._stroke and self._stroke[0] is not self._stroke[1]:
            return False
        part = self._face and self.workspace.obj.find(Part, self._face.part.id)
        return bool(self._box and self._face and part and part.shapes == self._face.part.shapes)

    def _handles(self) -> dict[tuple[int, int], Array]:
        face, box = self._face, self._box
        if not (self._waiting() and face and box):
            return {}
        handles = {}
        for axis, side in [(2, 0)] if self._is_plane else _SIDES:
            place = (box.low + box.high) / 2
            if not self._is_plane:
                place[2] = face.level
                # Seen from the front, the two depth handles would hide one another.
                place[1] += 0.15 * box.size[1] * (axis == 2) * (1 if side else -1)
            place[axis] = (box.low, box.high)[side][axis]
            handles[axis, side] = transform_points(face.to_world, place @ box.axes)
        return handles

    def _pushed(self, face: Face, box: Box, axis: int, side: int, pointer: Pointer) -> Box:
        along = face.to_world[:3, :3] @ box.axes[axis]
        moved_m = nearest_on_line(pointer, self._handles()[axis, side], along)
        if self._box is None or moved_m is None:
            return self._box or box
        value = float((self._box.low, self._box.high)[side][axis]) + moved_m
        if not pointer.ctrl and not self._is_plane:
            value = face.snapped(pointer.view, box, axis, value)
        limit = box.low[axis] + _LEAST_M if side else box.high[axis] - _LEAST_M
        return box.with_side(axis, side, max(value, limit) if side else min(value, limit))

    @staticmethod
    def _half(face: Face, start: Pointer, end: Pointer) -> Box | None:
        first, second = face.point_under(start), face.point_under(end)
        if first is None or second is None or np.linalg.norm(second - first) < _LEAST_M:
            return None
        along = second - first if end.ctrl else snap_to_axes(second - first, math.radians(5))
        normal, middle = np.cross(along, (0, 0, 1)), (first + second) / 2
        if not end.ctrl and np.count_nonzero(normal) == 1:
            axis = int(np.argmax(np.abs(normal)))
            line = Box(face.axes, np.minimum(first, second), np.maximum(first, second))
            middle[axis] = face.snapped(end.view, line, axis, middle[axis])
        vertices, point = joined(face.part.shapes).vertices, middle @ face.axes
        heights = (vertices - point) @ (normal @ face.axes)
        axes = face_axes(normal @ face.axes * (1 if heights.max() < -heights.min() else -1))
        around = Box.around(vertices, axes)
        return Box(axes, around.low - _CLEAR_M, around.high + _CLEAR_M).with_side(
            2, 0, axes[2] @ point
        )

    def _refuse(self, reason: str) -> None:
        self.cancel()
        self.workspace.refused.emit(reason)

"""Moving, reshaping and deleting one patch of a surface."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from editor.tools.drawing import WHITE, dot
from editor.tools.overlay import HIGHLIGHT, Drawing, Lines, Triangles, faded
from editor.tools.painting.handles import Handle, body_handle, handles_of
from editor.tools.painting.stage import PatchHit, Stage, is_ready, warm_up
from editor.tools.pointing import grabbed_point, has_moved
from editor.tools.tool import Button, Number, Option, Pointer, Tool
from editor.workspace import Workspace
from synoptic.errors import EditError
from synoptic.geometry.boxes import Box
from synoptic.geometry.frames import transform_points
from synoptic.geometry.view import View
from synoptic.model import Patch, Surface
from synoptic.model.edits.patches import SMALLEST_M, is_flat, patch_box, stretched
from synoptic.model.edits.surfaces import replace_patch


@dataclass
class _Drag:
    surface_id: str
    index: int
    handle: Handle
    start: Pointer
    result: Patch | None = None


def _size_along(axis: int) -> property:
    return property(lambda tool: tool.size_m(axis), lambda tool, value: tool.resize(axis, value))


class PatchTool(Tool):
    id, title, icon, shortcut = "patch", "Patch", "mdi6.vector-square-edit", "Shift+E"

    first_m, second_m, third_m = map(_size_along, range(3))

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._chosen: tuple[str, int] | None = None
        self._hovered: PatchHit | None = None
        self._hot: int | None = None
        self._drag: _Drag | None = None

    @property
    def current(self) -> tuple[Surface, int] | None:
        """The patch that was clicked, or else the only patch of the selected surface."""
        for surface in reversed(self.workspace.selected(Surface)):
            if self._chosen and self._chosen[0] == surface.id:
                if self._chosen[1] < len(surface.patches):
                    return surface, self._chosen[1]
            elif len(surface.patches) == 1:
                return surface, 0
        return None

    @property
    def hint(self) -> str:
        if self.current is None:
            return "Click a patch to move, reshape or delete it."
        return "Drag the patch, or its handles to reshape it. Shift lifts it; Ctrl snaps to 1 cm."

    def options(self) -> Sequence[Option]:
        if (box := self._box) is None:
            return ()
        rise = np.abs(box.axes[: 2 if is_flat(box) else 3, 2])
        level = iter(("Width", "Depth", "Thickness"))
        labels = [
            "Height" if k == rise.argmax() and rise[k] > 0.7 else next(level)
            for k in range(len(rise))
        ]
        sizes = [
            Number(attribute, label, "length", (SMALLEST_M, 100.0))
            for attribute, label in zip(("first_m", "second_m", "third_m"), labels, strict=False)
        ]
        return [*sizes, Button("Delete Patch", self._delete, "The Delete key does the same.")]

    def size_m(self, axis: int) -> float:
        return float(box.size[axis]) if (box := self._box) else 0.0

    def resize(self, axis: int, size_m: float) -> None:
        """About its middle, except that what stands on the floor stays on it."""
        if (current := self.current) and (box := self._box):
            surface, index = current
            standing = box.axes[axis, 2] > 0.999 and abs(box.low[axis]) < SMALLEST_M
            low = box.low[axis] + (0 if standing else (box.size[axis] - size_m) / 2)
            resized = box.with_side(axis, 0, low).with_side(axis, 1, low + size_m)
            with self.workspace.edit("Stretch Patch") as draft:
                patch = stretched(surface.patches[index], box, resized)
                replace_patch(draft, surface.id, index, patch)

    def drawings(self, view: View) -> Sequence[Drawing]:
        drawings: list[Drawing] = []
        hit = self._hovered
        if hit and hit.surface in self.workspace.obj.surfaces and not self._drag:
            corners = hit.surface.patches[hit.index].triangles
            to_world = self.workspace.motion(hit.surface.part)
            drawings.append(Triangles(transform_points(to_world, corners), faded(WHITE, 0.3)))
        if (current := self.current) and (box := self._box):
            surface, index = current
            to_world = self.workspace.motion(surface.part)
            edges = transform_points(to_world, box.edges)
            drawings.append(Lines(edges[np.ptp(edges, axis=1).any(axis=1)], faded(WHITE, 0.7), 1.2))
            for number, handle in enumerate(handles_of(surface.patches[index])):
                side = handle.action == "Stretch Patch"
                radius_px = (5.5 if side else 4) + 2 * (number == self._hot and not self._drag)
                point = transform_points(to_world, handle.point)
                drawings += dot(view, point, HIGHLIGHT if side else WHITE, radius_px)
        return drawings

    def activate(self) -> None:
        warm_up(self.workspace)

    def hover(self, pointer: Pointer | None) -> None:
        self._hot = self._hovered = None
        if pointer is None:
            return
        if current := self.current:
            surface, index = current
            points = [handle.point for handle in handles_of(surface.patches[index])]
            self._hot = grabbed_point(self._at_rest(pointer, surface), points)
        if self._hot is None and is_ready(self.workspace):
            stage = Stage.of(self.workspace)
            self._hovered = stage.patch_under(pointer.ray, stage.obj.surfaces)

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        stage = Stage.of(self.workspace)
        if self._hot is not None and (current := self.current):
            surface, index = current
            handle = handles_of(surface.patches[index])[self._hot]
        elif hit := stage.patch_under(pointer.ray, stage.obj.surfaces):
            surface, index = hit.surface, hit.index
            handle = body_handle(surface.patches[index], hit.point)
        else:
            self._chosen = None
            self.workspace.select()
            return
        self._chosen = surface.id, index
        self.workspace.select(surface.id)
        self._drag = _Drag(surface.id, index, handle, self._at_rest(pointer, surface))

    def drag(self, pointer: Pointer) -> None:
        drag = self._drag
        if not drag or not (surface := self.workspace.obj.find(Surface, drag.surface_id)):
            return
        if drag.result is None and not has_moved(drag.start, pointer):
            return
        try:
            drag.result = drag.handle.reshape(drag.start, self._at_rest(pointer, surface))
        except EditError as error:
            self.workspace.informed.emit(str(error))  # the patch stays as it last could be
            return
        with self.workspace.document.preview() as draft:
            replace_patch(draft, drag.surface_id, drag.index, drag.result)

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        drag, self._drag = self._drag, None
        if drag and drag.result:
            with self.workspace.edit(drag.handle.action) as draft:
                replace_patch(draft, drag.surface_id, drag.index, drag.result)

    def type_key(self, key: str) -> bool:
        if key not in ("Delete", "Backspace") or self.current is None:
            return False
        self._delete()
        return True

    def cancel(self) -> bool:
        drag, self._drag = self._drag, None
        if drag:
            self.workspace.document.cancel_preview()
        return drag is not None

    @property
    def _box(self) -> Box | None:
        current = self.current
        return patch_box(current[0].patches[current[1]]) if current else None

    def _at_rest(self, pointer: Pointer, surface: Surface) -> Pointer:
        view = Stage.of(self.workspace).view_at_rest(pointer.view, surface.part)
        return replace(pointer, view=view)

    def _delete(self) -> None:
        self.cancel()
        if current := self.current:
            surface, index = current
            # No other patch takes its place, so that a second press cannot delete that one.
            self._chosen, self._hovered = (surface.id, len(surface.patches) - 1), None
            with self.workspace.edit("Delete Patch") as draft:
                replace_patch(draft, surface.id, index)

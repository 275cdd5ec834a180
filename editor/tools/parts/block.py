"""Blocking out an object from boxes and cylinders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from editor.quantities import format_quantity
from editor.tools.drawing import dot, label
from editor.tools.entry import Entry
from editor.tools.overlay import HIGHLIGHT, Drawing, Lines, Triangles, faded
from editor.tools.parts.picking import hit_under
from editor.tools.parts.study import MeshStudy
from editor.tools.pointing import nearest_on_line
from editor.tools.tool import Choice, Number, Option, Pointer, Toggle, Tool
from editor.workspace import Workspace
from synoptic.errors import EditError
from synoptic.geometry import primitives
from synoptic.geometry.boxes import Box, face_axes, snap_to_axes
from synoptic.geometry.frames import UP, Array, transform_points
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.view import View
from synoptic.model.edits.parts import add_part
from synoptic.rigging.hinging import SNAP_RAD

_SMALLEST_M = 0.001


@dataclass(eq=False)
class _Block:
    """Its corners are along the axes of the face that it stands on."""

    axes: Array
    parent: str | None
    first: Array
    second: Array
    height_m: float | None = None  # None while the base is being dragged


class BlockTool(Tool):
    id = "block"
    title = "Block Out"
    icon = "mdi6.cube-outline"
    shortcut = "Shift+A"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shape = "box"
        self.snaps = True
        self.step_m = 0.01
        self._study = MeshStudy(workspace, self.changed.emit, pieces=False)
        self._block: _Block | None = None
        self._hovered: _Block | None = None
        self._entry = Entry()

    @property
    def hint(self) -> str:
        if self._block and self._block.height_m is not None:
            return "Move the pointer for the height and click, or type it and press Enter."
        how = "from corner to corner" if self.shape == "box" else "out from the middle"
        return f"Drag the base {how}, on the floor or on a face."

    def options(self) -> Sequence[Option]:
        return (
            Choice("shape", "Shape", {"box": "Box", "cylinder": "Cylinder"}),
            Toggle("snaps", "Snap", "Hold Ctrl for the opposite."),
            Number("step_m", "Step", "length", (_SMALLEST_M, 10)),
        )

    def hover(self, pointer: Pointer | None) -> None:
        block = self._block
        idle = block is None and self._study.ready()
        self._hovered = self._begun_at(pointer) if pointer and idle else None
        if block and block.height_m is not None and pointer and not self._entry:
            height_m = nearest_on_line(pointer, block.second @ block.axes, block.axes[2])
            if height_m is None:  # looking straight down on it: up the screen is higher
                top = block.second @ block.axes
                rise_px = pointer.view.project(top)[1] - pointer.pixel[1]
                height_m = rise_px * pointer.view.metres_per_pixel(top)
            block.height_m = float(self._snapped(np.array(height_m), pointer))

    def press(self, pointer: Pointer) -> None:
        if self._block:
            self.hover(pointer)
            self.confirm()
            return
        self._block, self._hovered = self._begun_at(pointer), None
        if self._block is None:
            self.workspace.refused.emit("There is no floor there. Start on the floor or on a face.")

    def drag(self, pointer: Pointer) -> None:
        if (block := self._block) and block.height_m is None:
            met = pointer.ray.meets_plane(block.first @ block.axes, block.axes[2])
            if met is not None:
                block.second[:2] = self._snapped((block.axes @ met)[:2], pointer)

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        if (block := self._block) and block.height_m is None:
            block.height_m = 0.0
            if self._box(block).size[:2].min() < _SMALLEST_M:
                self.cancel()
                self.workspace.refused.emit("That base has no size. Press, and drag it out.")

    def type_key(self, key: str) -> bool:
        block = self._block
        if block is None or block.height_m is None or not self._entry.take(key):
            return False
        block.height_m = self._entry.so_far("length") or 0.0
        return True

    def confirm(self) -> None:
        if (block := self._block) is None or block.height_m is None:
            return
        workspace, part = self.workspace, None
        with workspace.edit(f"Add {self.shape.title()}") as draft:
            if self._entry:
                block.height_m = self._entry.value("length")
            if abs(block.height_m) < _SMALLEST_M:
                raise EditError("It has no height yet. Move the pointer off its base, or type one.")
            to_rest = np.linalg.inv(workspace.motion(block.parent))
            name = workspace.pending_name("part") or self.shape.title()
            mesh = self._mesh(block).transformed(to_rest)
            parent = block.parent if block.parent in draft.obj.by_id else None
            part = add_part(draft, name, mesh, parent_id=parent)
            workspace.offer_to_pending_role(draft, part)
        self._entry.clear()
        if part:
            self._block = None
            workspace.select(part.id)

    def cancel(self) -> bool:
        under_way, self._block = self._block is not None, None
        self._entry.clear()
        return under_way

    def drawings(self, view: View) -> Sequence[Drawing]:
        if (block := self._block) is None:
            spot = self._hovered
            return dot(view, spot.first @ spot.axes, HIGHLIGHT, 4) if spot else ()
        box = self._box(block)
        sizes = [format_quantity(size, "length") for size in box.size.tolist()]
        if block.height_m is None:
            sizes.pop()
        elif self._entry:
            sizes[2] = f"{self._entry.text}▏"
        drawings = label(view, block.second @ block.axes, " × ".join(sizes))
        if box.size[:2].min() >= _SMALLEST_M:
            mesh = self._mesh(block)
            corners = mesh.vertices[mesh.faces].astype(float)
            drawings.append(Triangles(corners, faded(HIGHLIGHT, 0.45), lit=True))
        return [*drawings, Lines(box.edges, HIGHLIGHT, 1.5)]

    def _begun_at(self, pointer: Pointer) -> _Block | None:
        hit = hit_under(self.workspace, pointer)
        point = hit.point if hit else pointer.ray.meets_plane((0, 0, 0), UP)
        if point is None:
            return None
        axes = face_axes(snap_to_axes(hit.normal, SNAP_RAD) if hit else UP)
        corner = axes @ point
        corner[:2] = self._snapped(corner[:2], pointer)
        return _Block(axes, hit.placed.part if hit else None, corner, corner.copy())

    def _snapped(self, values: Array, pointer: Pointer) -> Array:
        return (
            np.round(values / self.step_m) * self.step_m if self.snaps != pointer.ctrl else values
        )

    def _box(self, block: _Block) -> Box:
        rise = np.array([0.0, 0.0, block.height_m or 0.0])
        ends = np.array([block.first, block.second + rise])
        if self.shape == "cylinder":
            radius = np.array([1.0, 1.0, 0.0]) * np.linalg.norm(block.second - block.first)
            ends = np.array([block.first - radius, block.first + radius + rise])
        return Box(block.axes, ends.min(axis=0), ends.max(axis=0))

    def _mesh(self, block: _Block) -> Mesh:
        box = self._box(block)
        box = box.with_side(2, 1, max(box.high[2], box.low[2] + _SMALLEST_M))
        if self.shape == "box":
            return box.mesh()
        to_world = np.eye(4)
        to_world[:3, :3] = box.axes.T
        to_world[:3, 3] = transform_points(to_world, (*block.first[:2], box.low[2]))
        return primitives.cylinder(box.size[0] / 2, box.size[2]).transformed(to_world)

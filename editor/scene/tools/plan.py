"""Drawing walls and floors, corner by corner or as a rectangle, at the level being worked on."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely

from editor.quantities import QuantityError, format_quantity
from editor.scene.arranging import flat
from editor.scene.tools.base import SceneTool
from editor.scene.tools.snapping import Snap, grid_around, snap_in_plan
from editor.scene.workspace import SceneWorkspace
from editor.tools.drawing import GHOST, label
from editor.tools.entry import Entry
from editor.tools.overlay import Drawing, Lines, Triangles, faded, polyline
from editor.tools.pointing import has_moved
from editor.tools.tool import Number, Option, Pointer, Toggle
from synoptic.errors import EditError
from synoptic.geometry.frames import UP, Array, unit
from synoptic.geometry.regions import triangulate
from synoptic.geometry.view import View
from synoptic.model import Draft, Scene
from synoptic.model.edits.scenes import add_floor, add_walls

_SHORTEST_M = 0.02
_LONGEST_M = 1000.0


class PlanTool(SceneTool):
    """Clicks give corners, a typed length gives the next one, and a first drag a rectangle."""

    def __init__(self, workspace: SceneWorkspace) -> None:
        super().__init__(workspace)
        self._corners: list[Array] = []
        self._snap: Snap | None = None
        self._pressed: tuple[Pointer, Array] | None = None
        self._dragging = False
        self._entry = Entry()

    def extend(self, start: Array, end: Array) -> None:
        """The line has gone on by one corner."""

    def close(self, corners: Sequence[Array], at_once: bool) -> None:
        """It has come back to its start, or is a rectangle that was drawn at once."""
        raise NotImplementedError

    def shape(self, line: Array, at_once: bool) -> list[Drawing]:
        """What would be made."""
        raise NotImplementedError

    def hover(self, pointer: Pointer | None) -> None:
        level_m = self._corners[0][2] if self._corners else self.workspace.level_m
        if pointer or not self._corners:  # the way to a typed corner is kept
            self._snap = (
                snap_in_plan(self.workspace, pointer, level_m, self._corners) if pointer else None
            )

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        self._pressed = (pointer, self._snap.point) if self._snap else None

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)
        if self._pressed and not self._corners and has_moved(self._pressed[0], pointer):
            self._dragging = True

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        line, dragged, pressed = self._line(), self._dragging, self._pressed
        self._pressed, self._dragging = None, False
        if dragged and np.ptp(line, axis=0)[:2].min() >= _SHORTEST_M:
            self.close(list(line[:-1]), at_once=True)
        elif dragged and self._snap:
            self._add(line[0])
            self._add(self._snap.point)
        elif pressed and (point := self._next()) is not None:
            self._add(point)

    def type_key(self, key: str) -> bool:
        return bool(self._corners) and self._entry.take(key)

    def confirm(self) -> None:
        if not self._entry:
            self.finish()
            return
        try:
            if not _SHORTEST_M <= abs(self._entry.value("length")) <= _LONGEST_M:
                raise QuantityError("Type a length from 2 cm to 1000 m.")
        except QuantityError as error:
            self.workspace.refused.emit(str(error))
            self._entry.clear()
            return
        if (point := self._next()) is not None:
            self._add(point)

    def finish(self) -> None:
        self.cancel()

    def cancel(self) -> bool:
        under_way = bool(self._corners or self._pressed)
        self._corners, self._pressed, self._dragging = [], None, False
        self._entry.clear()
        return under_way

    def drawings(self, view: View) -> Sequence[Drawing]:
        if self._snap is None:
            return ()
        drawings, line = grid_around(self._snap.point, view), self._line()
        if len(line) > 1:
            drawings += self.shape(line, self._dragging)
            for start, end in pairwise(line[:3] if self._dragging else line[-2:]):
                length = format_quantity(round(math.dist(start, end), 2), "length")
                text = f"{self._entry.text}▏" if self._entry else length
                drawings += label(view, (start + end) / 2, text)
        return drawings + self._snap.drawings(view)

    def _next(self) -> Array | None:
        """Under the pointer, or that way by the length that has been typed."""
        if self._snap is None:
            return None
        length_m = self._entry.so_far("length")
        if length_m is None or abs(length_m) > _LONGEST_M or not self._corners:
            return self._snap.point
        last = self._corners[-1]
        return last + length_m * unit(self._snap.point - last)

    def _line(self) -> Array:
        point = self._next()
        if self._dragging and self._pressed and point is not None:
            (x0, y0, z), (x1, y1, _) = self._pressed[1], point
            return np.array([(x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z), (x0, y0, z)])
        return np.reshape([*self._corners, *([] if point is None else [point])], (-1, 3))

    def _add(self, point: Array) -> None:
        corners = self._corners
        self._entry.clear()
        if corners and math.dist(corners[-1], point) < _SHORTEST_M:
            return
        if len(corners) > 2 and math.dist(corners[0], point) < _SHORTEST_M:
            self.cancel()
            self.close(corners, at_once=False)
            return
        if corners:
            self.extend(corners[-1], point)
        corners.append(point)


class WallTool(PlanTool):
    """Each wall of a chain is an undo step, so leaving the tool loses none of them."""

    id = "wall"
    title = "Draw Walls"
    icon = "mdi6.wall"
    shortcut = "Shift+W"

    def __init__(self, workspace: SceneWorkspace) -> None:
        super().__init__(workspace)
        self.height_m, self.thickness_m, self.lays_floor = 2.6, 0.1, True

    @property
    def hint(self) -> str:
        if self._corners:
            return "Click the next corner, or type a length. Shift keeps to 15°. Enter or Esc ends."
        return "Drag out a room, or click corner after corner."

    def options(self) -> Sequence[Option]:
        return (
            *super().options(),
            Number("height_m", "Height", "length", (0.05, 100)),
            Number("thickness_m", "Thickness", "length", (0.01, 5)),
            Toggle("lays_floor", "Floor in closed rooms", "Unless there is one already"),
        )

    def extend(self, start: Array, end: Array) -> None:
        with self.workspace.edit("Draw Wall") as draft:
            self._build(draft, [start, end])

    def close(self, corners: Sequence[Array], at_once: bool) -> None:
        with self.workspace.edit("Draw Room" if at_once else "Draw Wall") as draft:
            self._build(draft, [*(corners if at_once else corners[-1:]), corners[0]])
            room, level_m = shapely.Polygon([flat(c) for c in corners]), float(corners[0][2])
            laid = (f.outline for f in draft.obj.floors if abs(f.height_m - level_m) < 0.01)
            covered = shapely.union_all(shapely.make_valid([shapely.Polygon(o) for o in laid]))
            if self.lays_floor and room.is_valid and room.difference(covered).area > 0.01:
                add_floor(draft, [flat(corner) for corner in corners], level_m)

    def shape(self, line: Array, at_once: bool) -> list[Drawing]:
        bases = polyline(line if at_once else line[-2:])
        tops = bases + np.multiply(UP, self.height_m)
        quads = np.concatenate([bases, tops[:, ::-1]], axis=1)
        faces = quads[:, [(0, 1, 2), (0, 2, 3)]].reshape(-1, 3, 3)
        return [Triangles(faces, faded(GHOST, 0.25)), Lines(bases, GHOST, 3.0)]

    def _build(self, draft: Draft[Scene], corners: Sequence[Array]) -> None:
        """Only where there is no wall yet, so that two rooms share the one between them."""
        base_m = float(corners[0][2])
        level = (wall for wall in draft.obj.walls if abs(wall.base_m - base_m) < 0.01)
        standing = [shapely.LineString([wall.start, wall.end]) for wall in level]
        for start, end in pairwise(map(flat, corners)):
            line = shapely.LineString([start, end])
            strips = (wall.buffer(0.005, cap_style="flat") for wall in standing)
            along = [s for s in strips if line.intersection(s).length > 5 * _SHORTEST_M]
            for piece in shapely.get_parts(
                line.difference(shapely.union_all(along)) if along else line
            ):
                if piece.length >= _SHORTEST_M / 2:
                    size = {"height_m": self.height_m, "thickness_m": self.thickness_m}
                    add_walls(draft, list(piece.coords), False, base_m=base_m, **size)


class FloorTool(PlanTool):
    id = "floor"
    title = "Draw a Floor"
    icon = "mdi6.vector-square"
    shortcut = "Shift+F"

    @property
    def hint(self) -> str:
        if self._corners:
            return "Click the next corner, or type a length. Enter or the first corner closes it."
        return "Drag out a rectangle, or click corner after corner."

    def finish(self) -> None:
        corners = self._corners
        if self.cancel() and corners:
            self.close(corners, at_once=False)

    def close(self, corners: Sequence[Array], at_once: bool) -> None:
        outline = [flat(corner) for corner in corners]
        with self.workspace.edit("Draw Floor") as draft:
            if len(outline) > 2 and not shapely.Polygon(outline).is_valid:
                raise EditError("That outline crosses itself. Go round the floor in order.")
            add_floor(draft, outline, float(corners[0][2]))

    def shape(self, line: Array, at_once: bool) -> list[Drawing]:
        drawings: list[Drawing] = [Lines(polyline(line), GHOST, 3.0)]
        if len(line) > 2 and (area := shapely.Polygon(line[:, :2])).is_valid and area.area > 1e-6:
            plan = triangulate(area)[0]
            faces = np.concatenate([plan, np.full((len(plan), 3, 1), line[0, 2])], axis=2)
            drawings.append(Triangles(faces, faded(GHOST, 0.25)))
        return drawings

"""Putting down the object that was picked from the library."""

import math
from collections.abc import Sequence

import numpy as np

from editor.scene.tools.base import SceneTool
from editor.scene.tools.landing import (
    Landing,
    belongs_in_a_wall,
    cuts_floors,
    free_slots,
    is_small,
    land,
)
from editor.scene.tools.picking import ground_under
from editor.scene.tools.snapping import on_grid
from editor.scene.workspace import SceneWorkspace
from editor.tools.drawing import GHOST, dot, label
from editor.tools.overlay import Drawing, Lines, Triangles, faded, polyline
from editor.tools.tool import Button, Option, Pointer, Toggle
from editor.viewport.markers import SLOT_COLOR
from synoptic.geometry.boxes import Box
from synoptic.geometry.frames import transform_points
from synoptic.geometry.view import View
from synoptic.model import SynopticObject
from synoptic.model.edits.parts import joined
from synoptic.model.edits.scenes import place

_DENSE_TRIANGLES = 50_000


class PlaceTool(SceneTool):
    id = "place"
    title = "Place an Object"
    icon = "mdi6.sofa-single-outline"
    shortcut = "P"

    def __init__(self, workspace: SceneWorkspace) -> None:
        super().__init__(workspace)
        self._yaw_rad = 0.0
        self._in_wall: dict[str, bool] = {}  # by file, where the designer has said
        self._pointer: Pointer | None = None
        self._landing: Landing | None = None
        self._ghost: list[Drawing] = []

    @property
    def in_wall(self) -> bool:
        guess = self._obj is not None and belongs_in_a_wall(self._obj)
        return self._in_wall.get(self.workspace.placing, guess)

    @in_wall.setter
    def in_wall(self, in_wall: bool) -> None:
        self._in_wall[self.workspace.placing] = in_wall

    @property
    def hint(self) -> str:
        if not self.workspace.placing:
            return "Pick an object in the Library, or drag one from there."
        return "Click to put it down, and with Shift to put down more. R turns it. Esc stops."

    def options(self) -> Sequence[Option]:
        return (
            *super().options(),
            Toggle("in_wall", "Set into walls", "As a door or a window: it cuts its own opening"),
            Button("Turn", self._turn, "A quarter turn (R)"),
        )

    def activate(self) -> None:
        self._yaw_rad = 0.0

    def deactivate(self) -> None:
        self.hover(None)

    def hover(self, pointer: Pointer | None) -> None:
        workspace, obj = self.workspace, self._obj
        self._pointer, self._landing, self._ghost = pointer, None, []
        point = ground_under(workspace, pointer) if pointer and workspace.placing else None
        if pointer is None or point is None:
            return
        if obj is None:
            self._landing = Landing(on_grid(workspace, pointer, point), self._yaw_rad)
        else:
            self._landing = land(workspace, pointer, obj, point, self._yaw_rad, self.in_wall)
            self._ghost = _ghost(obj, self._landing)

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        self.hover(pointer)
        workspace, landing, obj = self.workspace, self._landing, self._obj
        if obj is None and (fault := workspace.cast.faults.get(workspace.placing)):
            workspace.refused.emit(fault)
        elif landing:
            cuts = landing.in_wall or (obj is not None and cuts_floors(obj))
            name = obj.name if obj else ""
            with workspace.edit(f"Place {name or 'Object'}") as draft:
                placement = place(draft, workspace.placing, name=name, cuts=cuts)
                draft.update(placement, **landing.fields)
            workspace.select(placement.id)
            if not pointer.shift:
                workspace.tool_requested.emit("select")

    def type_key(self, key: str) -> bool:
        if key.lower() == "r":
            self._turn()
        return key.lower() == "r"

    def drawings(self, view: View) -> Sequence[Drawing]:
        drawings, obj, landing = list(self._ghost), self._obj, self._landing
        if obj and landing and is_small(obj):
            for *_, to_world in free_slots(self.workspace, obj):
                drawings += dot(view, to_world[:3, 3], SLOT_COLOR, 5, filled=False)
        if landing and landing.where:
            drawings += label(view, landing.position, landing.where)
        return drawings

    @property
    def _obj(self) -> SynopticObject | None:
        return self.workspace.cast.objects.get(self.workspace.placing)

    def _turn(self) -> None:
        landing = self._landing
        in_wall = landing is not None and landing.in_wall
        self._yaw_rad = (
            landing.yaw_rad + math.pi if landing and in_wall else self._yaw_rad + math.pi / 2
        )
        self.hover(self._pointer)


def _ghost(obj: SynopticObject, landing: Landing) -> list[Drawing]:
    """Its shape, and its outline on the floor with a point at the front."""
    (left, front, low), (right, back, _) = obj.bounds
    middle, nose = (left + right) / 2, min(0.15, (right - left) / 3)
    corners = [
        (left, front),
        (middle - nose, front),
        (middle, front - nose),
        (middle + nose, front),
    ]
    corners += [(right, front), (right, back), (left, back), (left, front)]
    outline = polyline(np.array([(x, y, low) for x, y in corners]))
    to_world = landing.to_world
    mesh = joined(tuple(s for part in obj.parts if not part.hidden for s in part.shapes))
    body: Drawing
    if len(mesh.faces) > _DENSE_TRIANGLES:
        body = Lines(transform_points(to_world, Box.around(obj.bounds).edges), GHOST)
    else:
        triangles = transform_points(to_world, mesh.vertices)[mesh.faces]
        body = Triangles(triangles, faded(GHOST, 0.7), on_top=True, lit=True)
    return [Lines(transform_points(to_world, outline), GHOST), body]

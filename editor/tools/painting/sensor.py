"""Boxes and discs that stand free of the mesh, such as the beam of an automatic door."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from editor.tools.drawing import label
from editor.tools.overlay import SURFACE_COLORS, Drawing, Triangles, faded
from editor.tools.painting.applying import KIND_NAMES
from editor.tools.painting.stage import FLOOR_REACH_M, Stage, warm_up
from editor.tools.pointing import has_moved
from editor.tools.tool import Choice, Number, Option, Pointer, Tool
from editor.workspace import Workspace
from synoptic.errors import EditError
from synoptic.geometry.boxes import Box, face_axes, snap_to_axes
from synoptic.geometry.frames import UP, Array
from synoptic.geometry.rays import pick
from synoptic.geometry.view import View
from synoptic.model import Patch
from synoptic.model.edits.patches import box_patch, disc_patch
from synoptic.model.edits.surfaces import add_surface
from synoptic.model.surfaces import SurfaceKind


@dataclass
class _Drag:
    start: Pointer
    part: str | None
    origin: Array  # in the world, like the rest
    axes: Array
    extent: Array  # along the first two axes


class SensorTool(Tool):
    id, title, icon, shortcut = "sensor", "Sensor", "mdi6.access-point", "Shift+S"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shape: Literal["box", "disc"] = "box"
        self.kind: SurfaceKind = "interaction"
        self.depth_m = 0.3
        self._drag: _Drag | None = None

    @property
    def hint(self) -> str:
        how = "from corner to corner" if self.shape == "box" else "from the centre to the rim"
        return f"Drag {how}, on the floor or on a face. The Patch tool reshapes it later."

    def options(self) -> Sequence[Option]:
        kinds = {str(kind): name for kind, name in KIND_NAMES.items()}
        options: list[Option] = [
            Choice("shape", "Shape", {"box": "Box", "disc": "Disc"}),
            Choice("kind", "Kind", kinds, "What the new surface means to an agent."),
        ]
        if self.shape == "box":
            tip = "How far the box stands out from where it is drawn. Zero makes a flat rectangle."
            options.append(Number("depth_m", "Stands Out", "length", (0.0, 100.0), tip))
        return options

    def drawings(self, view: View) -> Sequence[Drawing]:
        if (drag := self._drag) is None:
            return ()
        try:
            patch = self._patch(drag)
        except EditError:
            return ()
        width, height = np.abs(drag.extent)
        size = f"{width:.2f} × {height:.2f} m"
        if self.shape == "disc":
            size = f"Radius {math.hypot(width, height):.2f} m"
        solid = Triangles(patch.triangles, faded(SURFACE_COLORS[self.kind], 0.55), lit=True)
        return [solid, *label(view, drag.origin + drag.extent @ drag.axes[:2], size)]

    def activate(self) -> None:
        warm_up(self.workspace)
        self.kind = next((k for k in KIND_NAMES if self.workspace.pending_name(k)), self.kind)

    def press(self, pointer: Pointer) -> None:
        stage = Stage.of(self.workspace)
        if (hit := pick([*stage.meshes, stage.floor(0.0)], pointer.ray)) is None:
            self.workspace.refused.emit("Start on the floor or on a face of the object.")
        elif hit.placed.part:
            axes = face_axes(snap_to_axes(hit.normal, math.radians(3)))
            self._drag = _Drag(pointer, hit.placed.part, hit.point, axes, np.zeros(2))
        else:
            self._drag = _Drag(pointer, None, hit.point * (1, 1, 0), face_axes(UP), np.zeros(2))

    def drag(self, pointer: Pointer) -> None:
        if (drag := self._drag) and has_moved(drag.start, pointer):
            point = pointer.ray.meets_plane(drag.origin, drag.axes[2])
            if point is not None:
                extent = drag.axes[:2] @ (point - drag.origin)
                drag.extent = np.clip(extent, -FLOOR_REACH_M, FLOOR_REACH_M)

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        drag, self._drag = self._drag, None
        if drag is None:
            return
        made = []
        with self.workspace.edit("Add Sensor") as draft:
            patch = self._patch(drag).transformed(Stage.of(self.workspace).to_rest(drag.part))
            name = self.workspace.pending_name(self.kind) or "Sensor"
            made.append(add_surface(draft, name, self.kind, [patch], drag.part))
            self.workspace.offer_to_pending_role(draft, made[0])
        if made:
            self.workspace.select(made[0].id)

    def cancel(self) -> bool:
        drag, self._drag = self._drag, None
        return drag is not None

    def _patch(self, drag: _Drag) -> Patch:
        if self.shape == "disc":
            return disc_patch(drag.origin, drag.axes[2], math.hypot(*drag.extent))
        far = drag.origin + np.array([*drag.extent, self.depth_m]) @ drag.axes
        facing = np.zeros(3) if self.depth_m else drag.axes[2]
        return box_patch(Box.around([drag.origin, far], drag.axes), facing)

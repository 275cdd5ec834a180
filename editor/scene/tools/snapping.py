"""Where a point of the plan comes to rest: on a corner, on a wall, in line, or on the grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from editor.scene.arranging import anchors
from editor.scene.tools.picking import on_plane
from editor.scene.workspace import SceneWorkspace
from editor.tools.drawing import GHOST, dot
from editor.tools.overlay import Drawing, Lines, faded
from editor.tools.pointing import pixels_to_points, pixels_to_segments
from editor.tools.tool import Pointer
from synoptic.geometry.distances import nearest_on_segments
from synoptic.geometry.frames import Array, unit
from synoptic.geometry.view import View

_CORNER_PX, _WALL_PX, _IN_LINE_PX = 12.0, 7.0, 5.0
_TURN_RAD = math.radians(15)
_MAGNET = (0.2, 0.85, 0.55, 1.0)


@dataclass(frozen=True, eq=False)
class Snap:
    point: Array
    caught: bool = False  # by a corner or a wall
    in_line_with: list[Array] = field(default_factory=list)

    def drawings(self, view: View) -> list[Drawing]:
        drawings = dot(view, self.point, _MAGNET if self.caught else GHOST, 6 if self.caught else 4)
        if self.in_line_with:
            guides = np.array([(other, self.point) for other in self.in_line_with])
            drawings.append(Lines(guides, faded(_MAGNET, 0.7), 1.2))
        return drawings


def is_snapping(workspace: SceneWorkspace, pointer: Pointer) -> bool:
    return workspace.snaps != pointer.ctrl


def on_grid(workspace: SceneWorkspace, pointer: Pointer, point: Array) -> Array:
    """Only across the plan: its height stays."""
    step_m = workspace.grid_m if is_snapping(workspace, pointer) else 0.001
    return np.array([*np.round(point[:2] / step_m) * step_m, point[2]])


def snap_in_plan(
    workspace: SceneWorkspace,
    pointer: Pointer,
    level_m: float,
    drawn: Sequence[Array] = (),
    leaving: Array | None = None,
) -> Snap | None:
    """`drawn` is the line so far. What meets at the corner that is `leaving` catches nothing."""
    if (raw := on_plane(pointer, level_m)) is None:
        return None
    if pointer.shift and drawn:
        return Snap(_at_a_round_angle(workspace, pointer, drawn[-1], raw))
    if not is_snapping(workspace, pointer):
        return Snap(on_grid(workspace, pointer, raw))
    corners, walls = _magnets(workspace, level_m, leaving)
    corners = np.vstack([corners, *drawn])
    if (away_px := pixels_to_points(pointer, corners)).min(initial=np.inf) < _CORNER_PX:
        return Snap(corners[away_px.argmin()], caught=True)
    point, in_line = on_grid(workspace, pointer, raw), []
    for axis in (0, 1) if len(corners) else ():
        off_m = np.abs(corners[:, axis] - raw[axis])
        if (near := off_m < _IN_LINE_PX * pointer.view.metres_per_pixel(raw)).any():
            other = corners[near][np.linalg.norm(corners[near] - raw, axis=1).argmin()]
            point[axis] = other[axis]
            in_line.append(other)
    if (away_px := pixels_to_segments(pointer, walls)).min(initial=np.inf) < _WALL_PX:
        start, end = walls[away_px.argmin()]
        point = start + nearest_on_segments(point, start, end) * (end - start)
        return Snap(point, caught=True)
    return Snap(point, in_line_with=in_line)


def grid_around(point: Array, view: View) -> list[Drawing]:
    """Floors hide the viewport's own grid, and the upper levels have none."""
    cell_m = 1.0 if view.metres_per_pixel(point) < 0.08 else 5.0
    centre = np.array([*np.round(point[:2] / cell_m) * cell_m, point[2]])
    steps = np.arange(-4, 5) * cell_m
    ends = np.sqrt((4.6 * cell_m) ** 2 - steps**2)
    across = np.stack([np.column_stack([side * ends, steps, 0 * steps]) for side in (-1, 1)], 1)
    segments = centre + np.vstack([across, across[..., (1, 0, 2)]])
    return [Lines(segments, faded(GHOST, 0.4), 1.0, on_top=False)]


def _at_a_round_angle(
    workspace: SceneWorkspace, pointer: Pointer, start: Array, raw: Array
) -> Array:
    x, y, _ = raw - start
    angle_rad = round(math.atan2(y, x) / _TURN_RAD) * _TURN_RAD
    length_m = on_grid(workspace, pointer, np.array([math.hypot(x, y), 0, 0]))[0]
    return start + length_m * unit((math.cos(angle_rad), math.sin(angle_rad), 0))


def _magnets(
    workspace: SceneWorkspace, level_m: float, leaving: Array | None
) -> tuple[Array, Array]:
    """Corners and walls of this level. The corners of the one below count too, for tracing."""
    scene, cast = workspace.document.committed, workspace.cast
    below_m = max((z for z in workspace.levels if z < level_m - 0.01), default=level_m)
    walls = np.reshape([anchors(scene, cast, wall) for wall in scene.walls], (-1, 2, 3))
    corners = np.vstack([walls.reshape(-1, 3), *(anchors(scene, cast, f) for f in scene.floors)])
    corners = corners[(corners[:, 2] > below_m - 0.01) & (corners[:, 2] < level_m + 0.01)]
    walls = walls[np.abs(walls[:, 0, 2] - level_m) < 0.01]
    if leaving is not None:
        corners = corners[np.linalg.norm(corners - leaving, axis=1) > 0.02]
        walls = walls[(np.linalg.norm(walls - leaving, axis=2) > 0.02).all(axis=1)]
    corners[:, 2] = level_m
    return corners, walls

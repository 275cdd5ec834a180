"""The ways in which the Select tool drags. Each works out its edit afresh from where it began."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from editor.quantities import format_quantity
from editor.scene.arranging import (
    anchors,
    change_stop,
    holders,
    move_corners,
    on_top_of,
    transform,
    unseated,
)
from editor.scene.tools.base import describe_selection
from editor.scene.tools.landing import belongs_in_a_wall, cuts_floors, is_small, land
from editor.scene.tools.picking import ground_under, on_plane
from editor.scene.tools.route import stop_under
from editor.scene.tools.snapping import grid_around, on_grid, snap_in_plan
from editor.scene.workspace import SceneWorkspace
from editor.tools.drawing import label
from editor.tools.overlay import Drawing
from editor.tools.tool import Pointer
from synoptic.geometry.frames import UP, Array, rotation, translation, vec3
from synoptic.model import Agent, Draft, Entity, Floor, Placement, Route, Scene, Wall


@dataclass(frozen=True, eq=False)
class Handle:
    """A wall's end, a floor's corner or a route's stop."""

    entity: Entity
    index: int
    point: Array


class Drag:
    def __init__(self, workspace: SceneWorkspace) -> None:
        self.workspace = workspace
        self.title = f"Move {describe_selection(workspace)}"
        self.drawings: list[Drawing] = []

    def apply(self, draft: Draft[Scene], pointer: Pointer) -> None:
        raise NotImplementedError

    def turn(self) -> bool:
        """By a quarter, if it can."""
        return False


class MoveObject(Drag):
    """One placement, which finds walls and slots as a new one does."""

    def __init__(self, workspace: SceneWorkspace, placement: Placement, grabbed: Array) -> None:
        super().__init__(workspace)
        scene = workspace.obj
        self._loose = unseated(scene, workspace.cast, placement)
        self._grabbed, self._yaw_rad = grabbed, self._loose.yaw_rad
        held = (p.id for p in scene.placements if placement.id in holders(scene, p))
        self._on_top = on_top_of(scene, workspace.cast, [placement.id])
        self._moving = {placement.id, *held, *self._on_top}
        self._obj = workspace.cast.objects[placement.file]

    def turn(self) -> bool:
        self._yaw_rad += math.pi if self._in_wall else math.pi / 2
        return True

    @property
    def _in_wall(self) -> bool:
        return belongs_in_a_wall(self._obj) or (self._loose.cuts and not cuts_floors(self._obj))

    def apply(self, draft: Draft[Scene], pointer: Pointer) -> None:
        workspace, loose, obj = self.workspace, self._loose, self._obj
        if is_small(obj) and not self._in_wall and obj.portable:
            point = ground_under(workspace, pointer)
        elif (point := on_plane(pointer, self._grabbed[2])) is not None:
            point = point - self._grabbed + loose.position
        if point is None:
            return
        landing = land(workspace, pointer, obj, point, self._yaw_rad, self._in_wall, self._moving)
        turn = rotation(UP, landing.yaw_rad - loose.yaw_rad, loose.position)
        shift = translation(landing.position - loose.position)
        transform(draft, workspace.cast, self._on_top, shift @ turn, alone=True)
        draft.update(loose, **landing.fields, cuts=loose.cuts or landing.in_wall)
        self.drawings = (
            label(pointer.view, landing.position, landing.where) if landing.where else []
        )


class MoveAgent(Drag):
    """It steps onto whichever floor is under the pointer."""

    def __init__(self, workspace: SceneWorkspace, agent: Agent, start: Pointer) -> None:
        super().__init__(workspace)
        self._agent = agent
        self._offset_px = start.view.project(agent.position) - start.pixel

    def apply(self, draft: Draft[Scene], pointer: Pointer) -> None:
        x, y = self._offset_px + pointer.pixel
        if (point := ground_under(self.workspace, Pointer((x, y), pointer.view))) is not None:
            draft.update(self._agent, position=vec3(on_grid(self.workspace, pointer, point)))


class MoveSelection(Drag):
    """Across the plan. With Shift, walls leave their neighbours behind."""

    def __init__(self, workspace: SceneWorkspace, grabbed: Array) -> None:
        super().__init__(workspace)
        self._grabbed = grabbed

    def apply(self, draft: Draft[Scene], pointer: Pointer) -> None:
        workspace = self.workspace
        if (point := on_plane(pointer, self._grabbed[2])) is None:
            return
        offset = (point - self._grabbed) * (1, 1, 0)
        walls = workspace.selected(Wall)
        if len(workspace.selection) == len(walls) == 1 and not pointer.shift:
            start, end = anchors(draft.obj, workspace.cast, draft.obj.by_id[walls[0].id])
            # Sideways only, which keeps the walls at its ends as square as they were.
            across = np.cross(end - start, (0, 0, 1)) / np.linalg.norm(end - start)
            offset = across * on_grid(workspace, pointer, np.array([offset @ across, 0, 0]))[0]
        else:
            offset = on_grid(workspace, pointer, offset)
        transform(draft, workspace.cast, workspace.selection, translation(offset), pointer.shift)
        distance = format_quantity(round(float(np.linalg.norm(offset)), 3), "length")
        self.drawings = label(pointer.view, point, distance)


class MoveCorner(Drag):
    """All that meets there comes along, unless Shift is held."""

    def __init__(self, workspace: SceneWorkspace, handle: Handle) -> None:
        super().__init__(workspace)
        self._handle, self.title = handle, "Move Corner"

    def apply(self, draft: Draft[Scene], pointer: Pointer) -> None:
        before, own = self._handle.point, self._handle.entity
        if (snap := snap_in_plan(self.workspace, pointer, before[2], leaving=before)) is None:
            return
        walls = draft.obj.walls
        move_corners(
            draft, before[None], snap.point[None], lambda e: e.id == own.id or not pointer.shift
        )
        self.drawings = grid_around(snap.point, pointer.view) + snap.drawings(pointer.view)
        for wall in (wall for wall in draft.obj.walls if wall not in walls):
            middle = np.array([*np.add(wall.start, wall.end) / 2, wall.base_m])
            length = format_quantity(round(math.dist(wall.start, wall.end), 2), "length")
            self.drawings += label(pointer.view, middle, length)


class MoveStop(Drag):
    def __init__(self, workspace: SceneWorkspace, route: Route, index: int) -> None:
        super().__init__(workspace)
        self._route, self._index, self.title = route, index, "Move Stop"

    def apply(self, draft: Draft[Scene], pointer: Pointer) -> None:
        old = self._route.stops[self._index]
        if new := stop_under(self.workspace, pointer):
            action = old.action if new.placement == old.placement else new.action
            stop = replace(old, position=new.position, placement=new.placement, action=action)
            change_stop(draft, self._route.id, self._index, stop)


def handles_of(workspace: SceneWorkspace) -> list[Handle]:
    """Those of the one thing that is selected."""
    if len(workspace.selection) != 1 or workspace.frame:
        return []
    entity = workspace.obj.by_id[workspace.selection[0]]
    if not isinstance(entity, Wall | Floor | Route) or entity.id in workspace.hidden:
        return []
    points = enumerate(anchors(workspace.obj, workspace.cast, entity))
    return [Handle(entity, i, point) for i, point in points if point[2] < workspace.ceiling_m]


def drag_of(workspace: SceneWorkspace, start: Pointer, grabbed: Handle | Array) -> Drag:
    if isinstance(grabbed, Handle):
        if isinstance(grabbed.entity, Route):
            return MoveStop(workspace, grabbed.entity, grabbed.index)
        return MoveCorner(workspace, grabbed)
    match [workspace.obj.by_id[key] for key in workspace.selection]:
        case [Placement() as placement] if workspace.cast.of(placement):
            return MoveObject(workspace, placement, grabbed)
        case [Agent() as agent]:
            return MoveAgent(workspace, agent, start)
    return MoveSelection(workspace, grabbed)

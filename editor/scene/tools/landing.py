"""Where an object comes to rest: in a wall, against one, in a slot, on a top or on the floor."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from editor.scene.arranging import turned, yaw_of
from editor.scene.tools.picking import Struck, solid_under
from editor.scene.tools.snapping import is_snapping, on_grid
from editor.scene.workspace import SceneWorkspace
from editor.tools.pointing import pixels_to_points
from editor.tools.tool import Pointer
from synoptic.geometry.distances import distances_to_segments
from synoptic.geometry.frames import UP, Array, rotation, translation, unit, vec3
from synoptic.model import Placement, Slot, SynopticObject, Wall
from synoptic.scenes.layout import doorway_leaves, placement_to_world
from synoptic.sim.instance import slot_to_object

_THICKEST_OPENING_M = 0.7
_SMALL_M = (0.6, 0.6, 0.9)  # what a designer would stand on a table
_WALL_PULL_M = 0.3
_SLOT_PX = 14.0
_SLOT_PULL_M = 0.2
_CLEARANCE_M = 0.01


@dataclass(frozen=True, eq=False)
class Landing:
    position: Array
    yaw_rad: float
    where: str = ""  # in words, if it is not simply on the floor
    in_wall: bool = False
    container: str | None = None
    slot: str | None = None

    @property
    def to_world(self) -> Array:
        return translation(self.position) @ rotation(UP, self.yaw_rad)

    @property
    def fields(self) -> dict[str, Any]:
        """Of a Placement."""
        place = {"position": vec3(self.position), "yaw_rad": turned(self.yaw_rad)}
        return {**place, "container": self.container, "slot": self.slot}


def belongs_in_a_wall(obj: SynopticObject) -> bool:
    """Thin, and something that people pass through or that is tagged as a door or a window."""
    _, depth_m, height_m = obj.bounds[1] - obj.bounds[0]
    clears = any(action.clears for action in obj.actions)
    passed = any(action.passage for action in obj.actions) or (clears and doorway_leaves(obj))
    tagged = "window" in obj.tags or ("door" in obj.tags and height_m > 1.8 and not clears)
    return bool(depth_m < _THICKEST_OPENING_M and (passed or tagged))


def cuts_floors(obj: SynopticObject) -> bool:
    return any(action.passage for action in obj.actions)


def is_small(obj: SynopticObject) -> bool:
    size = obj.bounds[1] - obj.bounds[0]
    takes_weight = any(surface.kind == "positive" for surface in obj.surfaces) and not obj.portable
    return bool((size < _SMALL_M).all() and not (takes_weight and size[2] > 0.7))


def land(
    workspace: SceneWorkspace,
    pointer: Pointer,
    obj: SynopticObject,
    point: Array,
    yaw_rad: float,
    in_wall: bool,
    moving: Collection[str] = (),
) -> Landing:
    """`point` is where its origin would be with no snapping, and `moving` is no place to land."""
    free = Landing(on_grid(workspace, pointer, point), yaw_rad)
    struck = solid_under(workspace, pointer, moving)
    if is_small(obj) and not in_wall:
        slot = _in_slot(workspace, pointer, obj, struck, moving)
        return slot or _on_top(workspace, struck, yaw_rad) or free
    if not is_snapping(workspace, pointer):
        return free
    if struck and struck.kind == "wall" and (wall := workspace.obj.find(Wall, struck.entity)):
        base_m = point[2] if _rises_past(wall, point[2]) else wall.base_m
        point = np.array([*(struck.point + 0.1 * struck.normal)[:2], base_m])
    elif (wall := _nearest_wall(workspace, point, 0.2 if in_wall else obj.bounds[1, 1])) is None:
        return free
    return _at_wall(wall, obj, on_grid(workspace, pointer, point), point, yaw_rad, in_wall)


def free_slots(
    workspace: SceneWorkspace, obj: SynopticObject, moving: Collection[str] = ()
) -> Iterator[tuple[Placement, Slot, Array]]:
    """Those in sight that have room for it, each with its place in the world."""
    scene, cast = workspace.document.committed, workspace.cast
    staying = [placement for placement in scene.placements if placement.id not in moving]
    for placement in staying:
        container = cast.of(placement)
        if not container or not container.slots or placement.id in workspace.hidden:
            continue
        held = {slot.id: slot.content for slot in container.slots if not slot.built_in}
        held |= {p.slot: cast.of(p) for p in staying if p.container == placement.id and p.slot}
        room = container.capacity - sum(item.size for item in held.values() if item)
        to_world = placement_to_world(scene, cast, placement)
        if obj.size <= room and to_world[2, 3] < workspace.ceiling_m:
            for slot in container.slots:
                if not slot.built_in and not held[slot.id]:
                    yield placement, slot, to_world @ slot_to_object(slot)


def _in_slot(
    workspace: SceneWorkspace,
    pointer: Pointer,
    obj: SynopticObject,
    struck: Struck | None,
    moving: Collection[str],
) -> Landing | None:
    """A slot behind a door is reached by pointing anywhere at the side of its object."""
    found = []
    slots = free_slots(workspace, obj, moving) if is_snapping(workspace, pointer) else ()
    for placement, slot, to_world in slots:
        point = to_world[:3, 3]
        away_px = float(pixels_to_points(pointer, point[None])[0])
        container = workspace.cast.of(placement)
        if struck and struck.entity == placement.id:
            near = np.linalg.norm(struck.point - point) < _SLOT_PULL_M
            fits = near or away_px < _SLOT_PX or struck.normal[2] < 0.7
        else:
            fits = slot.open and away_px < _SLOT_PX and not (container and container.portable)
        if fits:
            where = f"In {placement.name}: {slot.name}"
            landing = Landing(point, yaw_of(to_world), where, False, placement.id, slot.id)
            found.append((away_px, landing))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _on_top(workspace: SceneWorkspace, struck: Struck | None, yaw_rad: float) -> Landing | None:
    if struck and struck.kind == "object" and struck.normal[2] > 0.9:
        return Landing(
            struck.point.round(3), yaw_rad, f"On {workspace.obj.by_id[struck.entity].name}"
        )
    return None


def _rises_past(wall: Wall, height_m: float) -> bool:
    return wall.base_m - 0.05 <= height_m < wall.base_m + wall.height_m - 0.1


def _nearest_wall(workspace: SceneWorkspace, point: Array, reach_m: float) -> Wall | None:
    def gap_m(wall: Wall) -> float:
        away_m = distances_to_segments(point[:2], np.array(wall.start), np.array(wall.end))
        return float(away_m) - wall.thickness_m / 2

    walls = (w for w in workspace.obj.walls if w.id not in workspace.hidden)
    wall = min((wall for wall in walls if _rises_past(wall, point[2])), key=gap_m, default=None)
    return wall if wall and gap_m(wall) < reach_m + _WALL_PULL_M else None


def _at_wall(
    wall: Wall, obj: SynopticObject, gridded: Array, point: Array, yaw_rad: float, in_wall: bool
) -> Landing:
    """In it, facing the way nearest to how it did; or with its back to it, on the point's side."""
    start = np.array([*wall.start, point[2]])
    along = unit((wall.end[0] - wall.start[0], wall.end[1] - wall.start[1], 0.0))
    front = np.cross(along, UP)  # where it faces when its own X runs along the wall
    wall_rad = math.atan2(along[1], along[0])
    flipped = math.cos(yaw_rad - wall_rad) < -1e-6 if in_wall else (point - start) @ front < 0
    sign = -1.0 if flipped else 1.0
    low, high = np.sort(sign * obj.bounds[:, 0])
    margin_m = wall.thickness_m / 2 + (0.0 if in_wall else _CLEARANCE_M)
    first_m, last_m = margin_m - low, math.dist(wall.start, wall.end) - margin_m - high
    reach_m = float((gridded - start) @ along)
    reach_m = min(max(reach_m, first_m), last_m) if first_m <= last_m else (first_m + last_m) / 2
    out_m = 0.0 if in_wall else margin_m + obj.bounds[1, 1]
    position = start + reach_m * along + sign * out_m * front
    where = f"{'In' if in_wall else 'Against'} {wall.name}"
    return Landing(position.round(4), wall_rad + math.pi * flipped, where, in_wall)

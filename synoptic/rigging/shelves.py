"""From a point on a mesh to a place where something can stand."""

from dataclasses import dataclass

import numpy as np

from synoptic.errors import EditError
from synoptic.geometry.boxes import Box, face_axes, snap_to_axes, upright_axes
from synoptic.geometry.frames import UP, Array, unit
from synoptic.geometry.mesh import Placed
from synoptic.geometry.rays import Hit, cast, pick
from synoptic.geometry.view import Ray
from synoptic.model import Part, SynopticObject
from synoptic.model.edits.parts import joined
from synoptic.rigging.cutouts import SHELF_M, hollow_box, shelves_in
from synoptic.rigging.hinging import SNAP_RAD, Leaf

_LEVEL_COS = 0.8
_FROM_EDGE_M = 0.1
_DOOR_WITHIN_M = 0.08
_SHELF_BELOW_M = 0.45
_FROM_FRONT_M = 0.14
_UP = np.array(UP)


@dataclass(frozen=True, eq=False)
class Place:
    """In the object's frame at rest."""

    point: Array
    part: str
    open: bool  # nothing has to be moved to get at it
    hollow: Box | None = None  # the part is solid there, and this must be taken out of it first
    shelf: Box | None = None  # the part is an empty shell there, and this must be put in first


def place_at(obj: SynopticObject, part_id: str, point: Array, normal: Array, sight: Array) -> Place:
    """On a level face, the point itself. On a wall or a lip, the shelf that is meant.

    The normal is on the side from which the point is seen, and `sight` is the way the eye looks.
    """
    meshes = obj.placed()
    if normal[2] > _LEVEL_COS:
        return Place(point, part_id, _is_open(obj, part_id, point))
    mover = obj.mover(part_id)
    alongside = [placed for placed in meshes if obj.mover(placed.part) is mover]
    out_from_wall = point + _FROM_EDGE_M * normal
    for start, drop_m in (
        (point - _FROM_EDGE_M * normal + 0.06 * _UP, 0.06),  # over the lip of a shelf
        (point - 0.02 * normal + 0.06 * _UP, 0.06),  # over a bar of a rack
        (out_from_wall, _SHELF_BELOW_M),
    ):
        if (shelf := _shelf_under(alongside, start)) and start[2] - shelf.point[2] <= drop_m:
            part, spot = shelf.placed.part, shelf.point
            if start is out_from_wall:
                spot = _brought_forward(alongside, spot, sight)
            return Place(spot, part, _is_open(obj, part, spot))
    if place := _in_solid(obj, part_id, point, normal) or _in_shell(
        obj, part_id, out_from_wall, sight
    ):
        return place
    raise EditError("Nothing could stand there. Click a level face, such as a shelf or a top.")


def _shelf_under(meshes: list[Placed], start: Array) -> Hit | None:
    hit = pick(meshes, Ray(start, -_UP))
    if hit is None:
        return None
    a, b, c = hit.placed.mesh.vertices[hit.placed.mesh.faces[hit.face]]
    # Seen from inside a solid, its underside would pass for a shelf.
    faces_up = (hit.placed.to_world[:3, :3] @ np.cross(b - a, c - a))[2] > 0
    return hit if faces_up and hit.normal[2] > _LEVEL_COS else None


def _brought_forward(meshes: list[Placed], spot: Array, sight: Array) -> Array:
    """Toward the eye along its shelf: the back of a deep cupboard is out of reach."""
    back_m = np.arange(0, 0.8, 0.02)
    toward_eye = -unit(sight * (1, 1, 0))
    drops_m = cast(meshes, spot + np.outer(back_m, toward_eye) + 0.02 * _UP, -_UP).distance
    on_shelf = np.logical_and.accumulate(np.abs(drops_m - 0.02) < 0.005)
    return spot + toward_eye * max(back_m[on_shelf].max(initial=0.0) - _FROM_FRONT_M, 0.0)


def _is_open(obj: SynopticObject, part_id: str, point: Array) -> bool:
    """Whether there is a way to it from above or from some side, with every joint at rest."""
    ways = np.array([(0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)], float)
    meshes = obj.placed()
    hits = cast(meshes, np.tile(point + 0.02 * _UP, (len(ways), 1)), ways)
    moves = obj.mover(part_id) or any(obj.mover(meshes[i].part) for i in hits.mesh if i >= 0)
    return not moves or bool((hits.mesh < 0).any())


def _in_solid(obj: SynopticObject, part_id: str, point: Array, normal: Array) -> Place | None:
    """Many fridges are a door on a solid block."""
    if abs(normal[2]) > 0.1:
        return None
    mover = obj.mover(part_id)
    doors = [part for part in obj.parts if part.joint and part.joint.type == "hinge"]
    axes = face_axes(snap_to_axes(normal, SNAP_RAD))
    local = axes @ point
    mesh = joined(obj.get(Part, part_id).shapes)
    body = Box.around(mesh.vertices, axes)
    for door in doors:
        if door is mover or not door.triangles:
            continue
        outline = Box.around(Leaf.of(obj, door.id).box.corners, axes)
        covers = (outline.low[:2] < local[:2]).all() and (local[:2] < outline.high[:2]).all()
        if not covers or abs(outline.low[2] - local[2]) > _DOOR_WITHIN_M:
            continue
        low = np.append(np.maximum(outline.low, body.low)[:2], local[2])
        high = np.append(np.minimum(outline.high, body.high)[:2], local[2])
        if room := hollow_box(mesh, Box(axes, low, high)):
            levels = np.array([room.low[1], *(shelf.high[1] for shelf in shelves_in(room))])
            level = levels[levels <= max(local[1] + 0.05, levels[0])].max()
            inset_m = min(_FROM_EDGE_M, room.size[0] / 2)
            across = np.clip(local[0], room.low[0] + inset_m, room.high[0] - inset_m)
            depth = room.high[2] - min(_FROM_FRONT_M, room.size[2] / 2)
            return Place(np.array([across, level, depth]) @ axes, part_id, False, room)
    return None


def _in_shell(obj: SynopticObject, part_id: str, point: Array, sight: Array) -> Place | None:
    """Others are walls round nothing. The new shelf's slot is in sight, and near its front."""
    mesh = joined(obj.get(Part, part_id).shapes)
    upright = upright_axes(mesh)
    ways = np.vstack([upright[:2], -upright[:2]])
    walls = [placed for placed in obj.placed() if obj.mover(placed.part) is obj.mover(part_id)]
    to_walls_m = cast(walls, np.tile(point, (4, 1)), ways).distance
    # The front is the side toward the eye, and of two such the one with no wall.
    axes = face_axes(
        ways[np.argmax(np.isinf(to_walls_m) * 2.0 * (ways @ sight < 0) - ways @ sight)]
    )
    left_m, right_m, back_m = cast(
        walls, np.tile(point, (3, 1)), np.array([-axes[0], axes[0], -axes[2]])
    ).distance
    if not np.isfinite([left_m, right_m, back_m]).all():
        return None
    across, level, depth = axes @ point
    low, high = np.array([across - left_m, level - SHELF_M, depth - back_m]), across + right_m
    # It stops short of the doors and of what is mounted inside them.
    starts = np.column_stack(
        [np.linspace(low[0], high, 12)[1:-1], np.full((10, 2), (level, depth))]
    )
    to_door_m = cast(obj.placed(), starts @ axes, axes[2]).distance.min()
    front = min(depth + to_door_m, float((mesh.vertices @ axes[2]).max())) - 0.02
    if np.isfinite(to_door_m):
        front = min(front, _end_of_wall(walls, axes, low[0], level, (depth, front)))
    shelf = Box(axes, low, np.array([high, level, front]))
    if min(shelf.size[0], shelf.size[2]) < 0.1:
        return None
    spot_depth = front - min(_FROM_FRONT_M, shelf.size[2] / 2)
    along_x, _, along_z = axes @ sight
    across += (spot_depth - depth) * along_x / min(along_z, -0.2)
    inset_m = min(_FROM_EDGE_M, shelf.size[0] / 2)
    spot = np.array([np.clip(across, low[0] + inset_m, high - inset_m), level, spot_depth]) @ axes
    return Place(spot, part_id, _is_open(obj, part_id, spot), shelf=shelf)


def _end_of_wall(
    walls: list[Placed], axes: Array, across: float, level: float, depths: tuple[float, float]
) -> float:
    """How far forward the left wall goes: a hollow door adds room that is not the cabinet's."""
    tried = np.linspace(*depths, 40)
    starts = np.column_stack([np.full((len(tried), 2), (across + 0.05, level)), tried]) @ axes
    return float(tried[cast(walls, starts, -axes[0]).distance < 0.08].max(initial=depths[0]))

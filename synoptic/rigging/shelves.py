"""From a point on a mesh to a place where something can stand."""

from dataclasses import dataclass

import numpy as np

from synoptic.errors import EditError
from synoptic.geometry.boxes import Box, face_axes, snap_to_axes
from synoptic.geometry.frames import UP, Array
from synoptic.geometry.mesh import Placed
from synoptic.geometry.rays import Hit, cast, pick
from synoptic.geometry.view import Ray
from synoptic.model import Part, SynopticObject
from synoptic.model.edits.parts import joined
from synoptic.rigging.cutouts import hollow_box, shelves_in
from synoptic.rigging.hinging import SNAP_RAD, Leaf

_LEVEL_COS = 0.8
_FROM_EDGE_M = 0.1
_DOOR_WITHIN_M = 0.08
_UP = np.array(UP)


@dataclass(frozen=True, eq=False)
class Place:
    """In the object's frame at rest."""

    point: Array
    part: str
    open: bool  # nothing has to be moved to get at it
    hollow: Box | None = None  # the part is solid there, and this must be taken out of it first


def place_at(obj: SynopticObject, part_id: str, point: Array, normal: Array) -> Place:
    """On a level face, the point itself. On a wall or a lip, the shelf that is meant."""
    meshes = obj.placed()
    if normal[2] > _LEVEL_COS:
        return Place(point, part_id, _is_open(obj, part_id, point))
    mover = obj.mover(part_id)
    alongside = [placed for placed in meshes if obj.mover(placed.part) is mover]
    for start, depth_m in (
        (point - _FROM_EDGE_M * normal + 0.06 * _UP, 0.06),  # over the lip of a shelf
        (point - 0.02 * normal + 0.06 * _UP, 0.06),  # over a bar of a rack
        (point + _FROM_EDGE_M * normal, np.inf),  # out from a wall, and down
    ):
        if (shelf := _shelf_under(alongside, start)) and start[2] - shelf.point[2] <= depth_m:
            part = shelf.placed.part
            return Place(shelf.point, part, _is_open(obj, part, shelf.point))
    if place := _in_solid(obj, part_id, point, normal):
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
            depth = room.high[2] - min(0.14, room.size[2] / 2)
            return Place(np.array([across, level, depth]) @ axes, part_id, False, room)
    return None

"""What of an object is under the pointer."""

import math
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from editor.tools.pointing import GRAB_PX, pixels_to_points
from editor.tools.tool import Pointer
from editor.workspace import Workspace
from synoptic.geometry.frames import transform_points
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.rays import Hit, cast, pick
from synoptic.geometry.view import Ray
from synoptic.model import Part, Patch, Slot, Surface

Thing: TypeAlias = Part | Surface | Slot


def hit_under(workspace: Workspace, pointer: Pointer) -> Hit | None:
    return pick(workspace.visible(), pointer.ray)


def hits_around(workspace: Workspace, pointer: Pointer) -> list[Hit]:
    """Under the pointer first, then close by: an edge is as often missed as hit."""
    visible = workspace.visible()
    cross = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    offsets = np.vstack([(0, 0), 7 * cross, 18 * cross])
    origins, directions = pointer.view.rays(pointer.pixel + offsets)
    struck = cast(visible, origins, directions).mesh
    hits = (
        pick([visible[struck[ray]]], Ray(origins[ray], directions[ray]))
        for ray in np.flatnonzero(struck >= 0)
    )
    return [hit for hit in hits if hit]


def face_in_part(workspace: Workspace, hit: Hit) -> int:
    """The number of the face in its part's joined mesh."""
    before = workspace.obj.get(Part, hit.placed.part).shapes[: hit.placed.shape]
    return hit.face + sum(len(shape.mesh.faces) for shape in before)


def things_under(workspace: Workspace, pointer: Pointer) -> list[Thing]:
    """Slots, then surfaces, then the part: what is small comes before what it lies on."""
    obj, ray = workspace.obj, pointer.ray
    hit = hit_under(workspace, pointer)
    depth_m = float(np.linalg.norm(hit.point - ray.origin)) if hit else math.inf
    found: list[tuple[tuple[int, float], Thing]] = []
    for slot in obj.slots:
        point = transform_points(workspace.motion(slot.part), slot.point)
        off_px = pixels_to_points(pointer, point[None])[0]
        in_sight = (point - ray.origin) @ ray.direction < depth_m + 0.15
        if slot.part not in workspace.hidden and in_sight and off_px < 1.6 * GRAB_PX:
            found.append(((0, off_px), slot))
    for surface in obj.surfaces:
        if surface.patches and surface.part not in workspace.hidden:
            placed = Placed(patch_mesh(surface.patches), workspace.motion(surface.part))
            if cast([placed], ray.origin, ray.direction).distance[0] < depth_m + 0.01:
                found.append(((1 if surface.kind == "interaction" else 2, surface.area), surface))
    things = [thing for _, thing in sorted(found, key=lambda pair: pair[0])]
    return [*things, obj.get(Part, hit.placed.part)] if hit else things


def selected_things(workspace: Workspace) -> list[Thing]:
    chosen = (workspace.obj.by_id[entity_id] for entity_id in workspace.selection)
    return [thing for thing in chosen if isinstance(thing, Part | Surface | Slot)]


def rides_on(thing: Thing) -> str | None:
    return thing.id if isinstance(thing, Part) else thing.part


@lru_cache(maxsize=64)
def patch_mesh(patches: tuple[Patch, ...]) -> Mesh:
    corners = np.concatenate([patch.triangles for patch in patches]).reshape(-1, 3)
    return Mesh(corners, np.arange(len(corners)))

"""What of a scene is under the pointer."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from editor.scene.arranging import anchors
from editor.scene.marks import legs
from editor.scene.sight import feet_of, meshes_of, sight_of
from editor.scene.workspace import SceneWorkspace
from editor.tools.pointing import GRAB_PX, in_front, pixels_to_points, pixels_to_segments
from editor.tools.tool import Pointer
from synoptic.geometry.frames import UP, Array, Vec2, transform_points
from synoptic.geometry.rays import pick
from synoptic.geometry.view import Ray, View
from synoptic.rehearsal.frame import AgentPose, ObjectPose

_BODY_RADIUS_M = 0.24
_FARTHEST_M = 500.0  # near the horizon, one pixel is any distance


@dataclass(frozen=True, eq=False)
class Struck:
    entity: str
    point: Array
    normal: Array
    what: ObjectPose | AgentPose | None = None  # None for a route

    @property
    def kind(self) -> str:
        if isinstance(self.what, ObjectPose):
            return self.what.kind
        return "person" if self.what else "route"


def on_plane(pointer: Pointer, height_m: float) -> Array | None:
    point = pointer.ray.meets_plane((0, 0, height_m), UP)
    far = point is None or np.linalg.norm((point - pointer.ray.origin)[:2]) > _FARTHEST_M
    return None if far else point


def solid_under(
    workspace: SceneWorkspace, pointer: Pointer, ignored: Collection[str] = ()
) -> Struck | None:
    """An object, a wall or a floor."""
    ray = pointer.ray
    owners = {
        placed: pose
        for pose in sight_of(workspace, pointer.view.forward).objects
        if pose.entity not in ignored and _may_meet(pose, ray)
        for placed in meshes_of(pose)
    }
    if (hit := pick(list(owners), ray)) is None:
        return None
    return Struck(owners[hit.placed].entity, hit.point, hit.normal, owners[hit.placed])


def ground_under(workspace: SceneWorkspace, pointer: Pointer) -> Array | None:
    """On the nearest floor in sight or, if there is none, at the level being worked on."""
    floors = [
        placed
        for pose in sight_of(workspace, pointer.view.forward).objects
        if pose.kind == "floor"
        for placed in meshes_of(pose)
    ]
    hit = pick(floors, pointer.ray)
    if hit and hit.normal[2] > 0.5:
        return np.array([*hit.point[:2], round(float(hit.point[2]), 4)])
    return on_plane(pointer, workspace.level_m)


def thing_under(workspace: SceneWorkspace, pointer: Pointer) -> Struck | None:
    ray = pointer.ray
    people = (_strike(p, ray) for p in sight_of(workspace, pointer.view.forward).people)
    found = filter(None, (solid_under(workspace, pointer), *people))
    nearest = min(found, key=lambda s: float((s.point - ray.origin) @ ray.direction), default=None)
    if workspace.frame is None and (nearest is None or nearest.kind == "floor"):
        return _route_under(workspace, pointer) or nearest
    return nearest


def within(workspace: SceneWorkspace, view: View, one: Vec2, other: Vec2) -> list[str]:
    """The ids of all in sight that lies wholly inside a rectangle on the screen."""
    low, high = np.minimum(one, other), np.maximum(one, other)
    found = []
    for entity in workspace.obj.entities():
        points = anchors(workspace.obj, workspace.cast, entity)
        if entity.id in workspace.hidden or not len(points) or not in_front(view, points).all():
            continue
        pixels = view.project(points)
        inside = ((pixels >= low) & (pixels <= high)).all()
        if inside and points[:, 2].min() < workspace.ceiling_m:
            found.append(entity.id)
    return found


def _may_meet(pose: ObjectPose, ray: Ray) -> bool:
    """A quick test against a ball around it, with room for its joints to have moved."""
    if pose.kind != "object" or any(pose.joints.values()):
        return True
    low, high = pose.obj.bounds
    offset = transform_points(pose.to_world, (low + high) / 2) - ray.origin
    return bool(np.linalg.norm(np.cross(offset, ray.direction)) <= np.linalg.norm(high - low) / 2)


def _strike(person: AgentPose, ray: Ray) -> Struck | None:
    top_m = float(person.bones[:, 2, 3].max() - feet_of(person)[2])
    spine = feet_of(person) + np.outer(np.linspace(0.15, top_m, 10), UP)
    along = (spine - ray.origin) @ ray.direction
    nearest = ray.origin + np.outer(along, ray.direction)
    misses_m = np.linalg.norm(nearest - spine, axis=1)
    best = int(misses_m.argmin())
    if misses_m[best] > _BODY_RADIUS_M or along[best] < 0:
        return None
    return Struck(person.entity, nearest[best], -ray.direction, person)


def _route_under(workspace: SceneWorkspace, pointer: Pointer) -> Struck | None:
    for route in workspace.obj.routes:
        points = anchors(workspace.obj, workspace.cast, route)
        if route.id in workspace.hidden or not (points[:, 2] < workspace.ceiling_m).any():
            continue
        to_stops_px = pixels_to_points(pointer, points)
        to_legs_px = pixels_to_segments(pointer, legs(points, route.loop))
        if to_stops_px.min() < GRAB_PX or to_legs_px.min(initial=np.inf) < GRAB_PX / 2:
            point = on_plane(pointer, points[to_stops_px.argmin(), 2])
            return None if point is None else Struck(route.id, point, np.array(UP))
    return None

"""The floor that a part sweeps, and the floor from which a body reaches something."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.agent.body import Body
from synoptic.agent.envelope import clearance_m, highest_reach_m, horizontal_reach_m
from synoptic.errors import EditError
from synoptic.geometry.caching import PerMesh
from synoptic.geometry.frames import Array, transform_points
from synoptic.geometry.mesh import Mesh, Placed, triangle_areas
from synoptic.geometry.rays import cast
from synoptic.geometry.regions import polygons_of
from synoptic.geometry.sweep import floor_shadow, floor_sweep
from synoptic.model import Joint, Part, Slot, Surface, SynopticObject
from synoptic.model.edits.parts import joined
from synoptic.progress import Progress, portion, silent
from synoptic.rigging.hinging import subtree_mesh

_BODIES = [Body(height_m) for height_m in (1.2, 1.6, 2.0)]
_SWEEP_STEP_RAD = math.radians(3)
_REACH_STEP_RAD = math.radians(12)
_IN_THE_WAY_M = (0.05, 1.5)  # lower is stepped over; the agent minds its own head
_TABLE_M = 0.9
_SPOKES = np.linspace(0, math.tau, 48, endpoint=False)
_AIMS = 6
_SHOULDER_M = 0.15  # a body need not be squarely in line with what it reaches for
_NARROWEST_M = 0.06
_SCRAP_SHARE = 0.1  # of the largest area; such scraps are left round corners


def swept_floor(obj: SynopticObject, part_id: str, progress: Progress = silent) -> BaseGeometry:
    """What the part, and all that ride on it, pass over between the limits of its joint."""
    part = obj.get(Part, part_id)
    if part.joint is None:
        raise EditError(
            f"'{part.name}' does not move, so it sweeps nothing. Give it a joint first."
        )
    poses = [part.joint.motion(value) for value in _stops(part.joint, _SWEEP_STEP_RAD, math.inf)]
    return floor_sweep(subtree_mesh(obj, part_id), poses, progress)


def standing_floor(
    obj: SynopticObject, target_id: str, progress: Progress = silent
) -> BaseGeometry:
    """Where some body reaches a surface or a slot, at some point of the travel of its part.

    It keeps a small body's room from the object and from that part's sweep. A door that merely
    shuts a slot away is not counted, since it is open by the time that the slot is used.
    """
    target = obj.by_id.get(target_id)
    if not isinstance(target, Surface | Slot):
        raise EditError("A standing area is for a surface or a slot. Select one first.")
    if isinstance(target, Surface) and not target.patches:
        raise EditError(f"'{target.name}' is empty, so there is nothing to reach. Paint it first.")
    mover = obj.mover(target.part)
    carrying = {part.id for part in obj.lineage(target.part)}
    opened = {
        part.id
        for part in obj.parts
        if isinstance(target, Slot) and (door := obj.mover(part.id)) and door.id not in carrying
    }
    poses: list[dict[str, float]] = [{}]
    if mover and mover.joint:
        poses = [{mover.id: value} for value in _stops(mover.joint, _REACH_STEP_RAD, 0.15)]

    regions, lowest_m = [], math.inf
    for number, joints in enumerate(poses):
        progress(0.5 * number / len(poses), "Finding where to stand")
        around = [placed for placed in obj.placed(joints) if placed.part not in opened]
        for points in _aims(target):
            aims = transform_points(obj.motion(target.part, joints), points)
            lowest_m = min(lowest_m, float(aims[:, 2].min()))
            regions.append(_within_reach(aims, around, _TABLE_M if obj.portable else 0.0))
    region = shapely.union_all([seen for seen, _ in regions])
    if region.is_empty:  # shut in on all sides, as in a solid that only stands for a cupboard
        region = shapely.union_all([near for _, near in regions])
    if region.is_empty:
        raise EditError(
            f"'{target.name}' is {lowest_m:.2f} m up; the tallest agent reaches "
            f"{highest_reach_m(_BODIES[-1]):.2f} m. Lower it, or check the object's size."
        )

    taken = [_footprint(joined(part.shapes)) for part in obj.parts if part.id not in opened]
    if mover:
        taken.append(swept_floor(obj, mover.id, portion(progress, 0.5, 1.0)))
    free = region.difference(shapely.union_all(taken).buffer(clearance_m(_BODIES[0])))
    free = free.buffer(-_NARROWEST_M / 2).buffer(_NARROWEST_M / 2).simplify(0.004)
    if free.is_empty:
        raise EditError(
            f"There is no free floor within reach of '{target.name}'. Move it nearer to an edge "
            "of the object, or paint a standing area."
        )
    areas = polygons_of(free)[0]
    scraps = shapely.area(areas) < _SCRAP_SHARE * shapely.area(areas).max()
    return shapely.MultiPolygon(list(areas[~scraps]))


def _stops(joint: Joint, step_rad: float, step_m: float) -> list[float]:
    low, high = sorted(joint.limits)
    if joint.type == "hinge":
        high = min(high, low + math.tau)
    count = math.ceil((high - low) / (step_rad if joint.type == "hinge" else step_m))
    return np.linspace(low, high, min(max(count, 1), 120) + 1).tolist()


@PerMesh
def _footprint(mesh: Mesh) -> BaseGeometry:
    return floor_shadow(mesh, _IN_THE_WAY_M)


def _aims(target: Surface | Slot) -> list[Array]:
    """For each patch, a few points spread over it."""
    if isinstance(target, Slot):
        return [np.array([target.point]) + np.array([0.0, 0.0, 0.03])]
    aims = []
    for patch in sorted(target.patches, key=lambda patch: -patch.area)[:12]:
        areas = np.cumsum(triangle_areas(patch.triangles))
        faces = np.searchsorted(areas, (np.arange(_AIMS) + 0.5) / _AIMS * areas[-1])
        aims.append(patch.triangles[faces].mean(axis=1))
    return aims


def _within_reach(
    aims: Array, around: list[Placed], lifted_m: float
) -> tuple[BaseGeometry, BaseGeometry]:
    """The floor near enough to some points with a clear way to one, and all that is near enough."""
    reaches_m = [max(horizontal_reach_m(b, z + lifted_m) for b in _BODIES) for z in aims[:, 2]]
    near = shapely.union_all(shapely.buffer(shapely.points(aims[:, :2]), reaches_m, quad_segs=12))
    if near.is_empty:
        return near, near
    level = np.column_stack([np.cos(_SPOKES), np.sin(_SPOKES), np.zeros(len(_SPOKES))])
    outward = np.array([level, (level + np.array([0.0, 0.0, 1.0])) / math.sqrt(2)])
    reach_m = max(reaches_m)
    starts = aims[:, None, None] + reach_m * outward
    hits = cast(around, starts, -np.broadcast_to(outward, starts.shape).reshape(-1, 3))
    clear = (hits.distance > reach_m - 0.005).reshape(-1, len(_SPOKES)).any(axis=0)
    centre = aims[:, :2].mean(axis=0)
    rim = centre + 2 * reach_m * level[:, :2]
    wedges = np.stack([np.broadcast_to(centre, rim.shape), rim, np.roll(rim, -1, axis=0)], axis=1)
    fan = shapely.union_all(shapely.polygons(wedges[clear & np.roll(clear, -1)]))
    seen = near.intersection(fan.buffer(_SHOULDER_M))
    return shapely.MultiPolygon(list(polygons_of(seen)[0])), near

"""Parts that run into each other, or into a neighbour, within the limits of their joints.

Points on each of the two follow their paths through the other. A path counts only if it still
crosses when shifted 10 mm in any direction, so parts may rub, and sheets need no inside.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from synoptic.checking.motion.scatter import scatter, thinned
from synoptic.checking.problems import Fix, Problem
from synoptic.geometry.boxes import area_vectors, slab
from synoptic.geometry.frames import Array, Vec3, rows, transform_points, translation, unit, vec3
from synoptic.geometry.mesh import Mesh, Placed, triangle_areas
from synoptic.geometry.rays import cast, mesh_box
from synoptic.model import Draft, Joint, Part, SynopticObject
from synoptic.model.edits.joints import flip_joint, set_joint
from synoptic.model.edits.parts import joined
from synoptic.progress import Progress, silent
from synoptic.rehearsal.rehearsal import Neighbour, Surroundings

_ALLOWED_M = 0.01
_NEAR_THE_PIN_M = 0.06  # where knuckles and the heel of a door overlap unseen
_STEP = {"hinge": math.radians(3), "slide": 0.02}
_MOST_STEPS = 60
_POINTS, _SUSPECTS = 2500, 200
_LEAST_USEFUL_SHARE = 0.4
_AXES = np.vstack([np.eye(3), -np.eye(3)])
_SHIFTS = _ALLOWED_M * np.vstack([_AXES, unit(list(itertools.product((-1, 1), repeat=3)))])


@dataclass(frozen=True)
class _Obstacle:
    name: str
    mover: str | None  # the jointed part of the same object that carries it
    mesh: Mesh
    to_object: Array


@dataclass(frozen=True)
class Collision:
    part: Part
    obstacle: _Obstacle
    limit: float  # which the joint is on its way to
    clear_until: float  # the last value tried at which they are apart
    point: Vec3


def find_collisions(
    obj: SynopticObject, surroundings: Surroundings | None = None, progress: Progress = silent
) -> list[Problem]:
    """Other joints are held open. Two jointed parts count only if each is in the other's way."""
    around = surroundings or Surroundings()
    lowered = translation((0, 0, -around.lift_m))
    neighbours = [Neighbour(n.obj, rows(lowered @ n.to_world)) for n in around.neighbours]
    jointed = [p for p in obj.parts if p.joint and p.joint.limits[0] < p.joint.limits[1]]
    found: list[Collision] = []
    for number, part in enumerate(jointed):
        progress(number / len(jointed), f"Moving {part.name} through its limits")
        found += _collisions(obj, part, neighbours)
    pairs = {(each.part.id, each.obstacle.mover) for each in found}
    problems = []
    for (part, _), group in itertools.groupby(found, lambda each: (each.part, each.limit)):
        above = {None, *(ancestor.id for ancestor in obj.lineage(part.id))}
        real = [
            c for c in group if c.obstacle.mover in above or (c.obstacle.mover, part.id) in pairs
        ]
        if real:
            first = min(real, key=lambda each: abs(each.clear_until))
            problems.append(_problem(obj, first, neighbours))
    return problems


def _collisions(
    obj: SynopticObject, part: Part, neighbours: Sequence[Neighbour]
) -> list[Collision]:
    """With any latch or lever that rides on it at rest or turned, whichever gets farther."""
    found = list(_sweep(obj, part, {}, neighbours))
    turned = {p.id: p.joint.open_value for p in obj.subtree(part.id) if p.joint and p.id != part.id}
    if not (found and turned):
        return found

    def reached(collisions: list[Collision]) -> float:
        return min((abs(each.clear_until) for each in collisions), default=math.inf)

    return max(found, list(_sweep(obj, part, turned, neighbours)), key=reached)


def _sweep(
    obj: SynopticObject, part: Part, pose: Mapping[str, float], neighbours: Sequence[Neighbour]
) -> Iterator[Collision]:
    joint = part.joint
    riders = [rider for rider in obj.subtree(part.id) if not rider.hidden]
    shapes = ((obj.motion(rider.id, pose), shape) for rider in riders for shape in rider.shapes)
    mesh = joined(tuple(replace(s, to_object=rows(move @ s.to_object)) for move, s in shapes))
    if joint is None or not len(mesh.faces):
        return
    others = {other.id: other.joint.open_value for other in obj.parts if other.joint}
    others |= {ancestor.id: 0.0 for ancestor in obj.lineage(part.id)}
    obstacles = list(_obstacles(obj, {rider.id for rider in riders}, others, neighbours))
    rest = min(max(0.0, joint.limits[0]), joint.limits[1])
    for limit in (limit for limit in joint.limits if limit != rest):
        travel = math.copysign(min(abs(limit - rest), math.tau), limit - rest)
        travel = travel if joint.type == "hinge" else limit - rest
        count = min(math.ceil(abs(travel) / _STEP[joint.type]), _MOST_STEPS)
        values = np.linspace(rest, rest + travel, count + 1)
        moves = np.array([joint.motion(value) for value in values.tolist()])
        for obstacle in obstacles:
            to_obstacle = np.linalg.inv(obstacle.to_object) @ moves
            if joint.type == "slide" and _is_housed(mesh, obstacle.mesh, to_obstacle):
                continue
            meetings = (
                _meeting(mesh, moves[0], obstacle.mesh, to_obstacle, joint),
                _meeting(
                    obstacle.mesh, obstacle.to_object, mesh, np.linalg.inv(to_obstacle), joint
                ),
            )
            for (step, point), placing in zip(meetings, (moves, None), strict=True):
                if step >= 0:
                    to_object = obstacle.to_object if placing is None else placing[step]
                    where = vec3(transform_points(to_object, point))
                    yield Collision(part, obstacle, limit, float(values[step]), where)


def _obstacles(
    obj: SynopticObject,
    moving: set[str],
    joints: Mapping[str, float],
    neighbours: Sequence[Neighbour],
) -> Iterator[_Obstacle]:
    for part in obj.parts:
        if part.triangles and not part.hidden and part.id not in moving:
            mover = obj.mover(part.id)
            to_object = obj.motion(part.id, joints)
            yield _Obstacle(part.name, mover.id if mover else None, joined(part.shapes), to_object)
    for neighbour in neighbours:
        shapes = tuple(s for part in neighbour.obj.parts if not part.hidden for s in part.shapes)
        if len((mesh := joined(shapes)).faces):
            yield _Obstacle(neighbour.obj.name, None, mesh, np.array(neighbour.to_world))


def _meeting(
    probe: Mesh, to_object: Array, wall: Mesh, to_wall: Array, joint: Joint
) -> tuple[int, Array]:
    """The first step in which a point of the probe sets off deep into the wall, and that point."""
    points = _points_near(probe, wall, to_wall)
    if joint.type == "hinge" and len(points):
        offsets = transform_points(to_object, points) - joint.point
        points = points[
            np.linalg.norm(np.cross(offsets, unit(joint.axis)), axis=1) > _NEAR_THE_PIN_M
        ]
    if len(points):
        paths = points @ to_wall[:, :3, :3].swapaxes(1, 2) + to_wall[:, None, :3, 3]
        steps = _first_crossings(wall, paths)
        suspects = np.flatnonzero(steps >= 0)
        suspects = suspects[~_is_buried(wall, paths[0, suspects])]
        suspects = suspects[np.argsort(steps[suspects], kind="stable")]
        suspects = suspects[:: len(suspects) // _SUSPECTS + 1]
        for shift in _SHIFTS:
            suspects = suspects[_first_crossings(wall, paths[:, suspects] + shift) >= 0]
        if len(suspects):
            return int(steps[suspects[0]]), points[suspects[0]]
    return -1, np.zeros(3)


def _points_near(probe: Mesh, wall: Mesh, to_wall: Array) -> Array:
    """Spread over those of the probe's triangles that the wall's box passes through."""
    corners = np.array(list(itertools.product(*mesh_box(wall).T)))
    passed = np.vstack([transform_points(move, corners) for move in np.linalg.inv(to_wall)])
    low, high = passed.min(axis=0) - _ALLOWED_M, passed.max(axis=0) + _ALLOWED_M
    beyond = np.packbits(np.hstack([probe.vertices < low, probe.vertices > high]), axis=1)[:, 0]
    faces = probe.faces[np.bitwise_and.reduce(beyond[probe.faces], axis=1) == 0]
    if not len(faces):
        return np.empty((0, 3))
    triangles = probe.vertices[faces].astype(float)
    spacing_m = max(math.sqrt(triangle_areas(triangles).sum() / _POINTS), _ALLOWED_M)
    face, shares = scatter(triangles, spacing_m)
    points = np.einsum("nk,nkc->nc", shares, triangles[face])
    points = points[((points > low) & (points < high)).all(axis=1)]
    return points[thinned(points, spacing_m / 1.5)] if len(points) else points


def _first_crossings(wall: Mesh, paths: Array) -> Array:
    """For paths (stops, points, 3): the step in which each first meets a triangle, or -1."""
    starts, along = paths[:-1].reshape(-1, 3), np.diff(paths, axis=0).reshape(-1, 3)
    hits = cast([Placed(wall, np.eye(4))], starts, unit(along + 1e-12))
    crossed = (hits.distance <= np.linalg.norm(along, axis=1)).reshape(len(paths) - 1, -1)
    return np.where(crossed.any(axis=0), crossed.argmax(axis=0), -1)


def _is_housed(part: Mesh, housing: Mesh, to_housing: Array) -> bool:
    """A slide that starts well inside something is meant to run there, as a pocket door is."""
    points = transform_points(to_housing[0], _points_near(part, housing, to_housing[:1]))
    for shift in _SHIFTS[: len(_AXES)]:
        points = points[_is_buried(housing, points + shift)]
    return len(points) > 0


def _is_buried(wall: Mesh, points: Array) -> NDArray[np.bool_]:
    """Inside it from the start, as a drawer is in a chest that was modelled solid."""
    ways = np.tile(_AXES, (len(points), 1))
    hits = cast([Placed(wall, np.eye(4))], np.repeat(points, len(_AXES), axis=0), ways)
    met = hits.face >= 0
    from_behind = np.zeros(len(ways), bool)
    normals = area_vectors(Mesh(wall.vertices, wall.faces[hits.face[met]]))
    from_behind[met] = (normals * ways[met]).sum(axis=1) > 0
    return from_behind.reshape(-1, len(_AXES)).sum(axis=1) >= 3


def _problem(obj: SynopticObject, found: Collision, neighbours: Sequence[Neighbour]) -> Problem:
    part, joint = found.part, found.part.joint
    assert joint
    message = (
        f"{part.name} runs into {found.obstacle.name} after "
        f"{joint_text(joint, found.clear_until)} of its {joint_text(joint, found.limit)}."
    )
    fix = None
    if abs(found.clear_until) >= _LEAST_USEFUL_SHARE * abs(found.limit) or (
        found.limit != joint.open_value
    ):
        fix = limiting(part, found.limit, found.clear_until)
    else:
        fix = next((f for f in _rehangings(obj, part) if _clears(obj, part, f, neighbours)), None)
    advice = " Move the joint, reduce its limit, or make room." if fix is None else ""
    pose = ((part.id, found.clear_until),)
    return Problem("parts-collide", "error", message + advice, part.id, fix, found.point, pose)


def _rehangings(obj: SynopticObject, part: Part) -> Iterator[Fix]:
    """The other way, and then with the pin on each edge that is near it."""
    yield Fix(f"Open {part.name} the other way", partial(flip_joint, part_id=part.id))
    joint = part.joint
    if joint is None or joint.type != "hinge" or not part.triangles:
        return
    axis, edges = unit(joint.axis), slab(joined(part.shapes)).edges
    parallel = edges[np.abs(unit(edges[:, 1] - edges[:, 0]) @ axis) > 0.99]
    shifts = np.cross(axis, np.cross(parallel[:, 0] - joint.point, axis))
    for shift in sorted(shifts, key=np.linalg.norm)[:2]:
        moved = replace(joint, point=vec3(joint.point + shift))
        label = f"Move the hinge of {part.name} {100 * np.linalg.norm(shift):.0f} cm, to its corner"
        yield Fix(label, partial(set_joint, part_id=part.id, joint=moved))


def _clears(obj: SynopticObject, part: Part, fix: Fix, neighbours: Sequence[Neighbour]) -> bool:
    fix.apply(draft := Draft(obj))
    return not _collisions(draft.obj, draft.obj.get(Part, part.id), neighbours)


def limiting(part: Part, old: float, new: float) -> Fix:
    """One of a joint's limits is drawn in, to whole degrees or centimetres."""
    joint = part.joint
    assert joint
    grain = math.radians(1) if joint.type == "hinge" else 0.01
    new = math.trunc(new / grain + 1e-6) * grain
    low, high = (new if limit == old else limit for limit in joint.limits)
    change = partial(set_joint, part_id=part.id, joint=replace(joint, limits=(low, high)))
    return Fix(f"Limit {part.name} to {joint_text(joint, new)}", change)


def joint_text(joint: Joint, value: float) -> str:
    return f"{math.degrees(value):.0f}°" if joint.type == "hinge" else f"{value:.2f} m"

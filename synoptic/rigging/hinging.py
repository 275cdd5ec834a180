"""From an edge or a direction to a joint that works: which way it opens, and how far."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from synoptic.errors import EditError
from synoptic.geometry.boxes import Box, area_vectors, slab, snap_to_axes
from synoptic.geometry.caching import PerMesh
from synoptic.geometry.frames import FRONT, UP, Array, transform_points, unit, vec3
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.rays import cast, mesh_box
from synoptic.geometry.topology import Mask
from synoptic.model import Joint, Part, SynopticObject
from synoptic.model.edits.parts import joined

SNAP_RAD = math.radians(4)

_SAMPLES = 400
_STEPS = 9
_SLACK_M = 0.004  # things that only touch do not block one another
_THICK_M = 0.06
_OUTSIDE_M = 0.1  # this far from the middle of the object, a leaf has an inside and an outside
_TALL_M = 1.0  # nothing taller than this folds down
_DRAWER_OUT = 0.75
_SMALLEST_DRAWER_M = 0.12
_SLIDING_DOOR_OUT = 0.9


@dataclass(frozen=True)
class Leaf:
    """What is to move and what stays, both at rest in the object's frame."""

    mesh: Mesh
    rest: tuple[Mesh, ...]

    @classmethod
    def of(cls, obj: SynopticObject, part_id: str) -> "Leaf":
        part = obj.get(Part, part_id)
        moving = {below.id for below in obj.subtree(part_id)}
        mesh = subtree_mesh(obj, part_id)
        if not len(mesh.faces):
            raise EditError(f"'{part.name}' has no mesh to move. Choose a part that has one.")
        return cls(
            mesh, tuple(joined(p.shapes) for p in obj.parts if p.id not in moving and p.shapes)
        )

    @classmethod
    def of_faces(cls, obj: SynopticObject, part_id: str, faces: Mask) -> "Leaf":
        """Some faces of a part's joined mesh, as they would be if made a part."""
        mesh = joined(obj.get(Part, part_id).shapes)
        others = [joined(part.shapes) for part in obj.parts if part.id != part_id and part.shapes]
        return cls(mesh.subset(faces), (Mesh(mesh.vertices, mesh.faces[~faces]), *others))

    @property
    def box(self) -> Box:
        return slab(self.mesh)


def subtree_mesh(obj: SynopticObject, part_id: str) -> Mesh:
    """The part and all that ride on it."""
    return joined(tuple(shape for part in obj.subtree(part_id) for shape in part.shapes))


def hinge_on(leaf: Leaf, edge: ArrayLike, exactly: bool = False) -> Joint:
    """A hinge along a segment, opening the way that is free; with both free, outward.

    A thick door would swing away from its cabinet on a front edge, leaving a gap. Unless the
    segment is meant exactly, the hinge goes as far toward the door's back as is free.
    """
    start, end = np.asarray(edge, float)
    if np.linalg.norm(end - start) < 1e-6:
        raise EditError("That axis has no length. Choose an edge, or two points that differ.")
    axis, point = snap_to_axes(end - start, SNAP_RAD), vec3((start + end) / 2)
    ways = [Joint("hinge", point, vec3(sign * axis), (0.0, math.pi / 2)) for sign in (1, -1)]
    joint = min(ways, key=lambda way: blocked_share(leaf, way) - _outwardness(leaf, way))
    if not exactly:
        joint = _seated(leaf, joint)
    # A lid or an oven door stops square; a door goes a little past, to be out of the way.
    wider = Joint("hinge", joint.point, joint.axis, (0.0, math.radians(100)))
    if abs(axis[2]) > 0.7 and blocked_share(leaf, wider) <= blocked_share(leaf, joint) + 0.01:
        return wider
    return joint


def slide_along(leaf: Leaf, direction: ArrayLike) -> Joint:
    """A slide in this direction, or in the opposite one if only that is free."""
    if np.linalg.norm(np.asarray(direction, float)) < 1e-6:
        raise EditError("That direction has no length. Click a face or an edge of the part.")
    box = leaf.box
    axis = snap_to_axes(direction, SNAP_RAD, box.axes)
    extent_m = float(np.ptp(box.corners @ axis))
    across_m = np.sort(np.delete(box.size, np.argmax(np.abs(box.axes @ axis))))
    if across_m[0] < 0.25 * extent_m and box.size[2] > 0.5 * extent_m:
        travel_m = _SLIDING_DOOR_OUT * extent_m
    elif extent_m < 0.5 * across_m[0]:  # only the front of a drawer was modelled
        depth_m = max((float(np.ptp(mesh.vertices @ axis)) for mesh in leaf.rest), default=0.0)
        travel_m = max(min(_DRAWER_OUT * depth_m, 0.4), extent_m, 0.05)
    else:
        travel_m = _DRAWER_OUT * extent_m
    limits = 0.0, max(round(travel_m, 3), 0.001)
    onward, back = (Joint("slide", vec3(box.centre), vec3(s * axis), limits) for s in (1, -1))
    return back if blocked_share(leaf, back) + 0.1 < blocked_share(leaf, onward) else onward


def is_drawer(leaf: Leaf) -> bool:
    """Deep as well as wide, unlike a door, and with some of the object above it, unlike a lid."""
    box = leaf.box
    upright = int(np.argmax(np.abs(box.axes[:, 2])))
    plan_m = np.delete(box.size, upright)
    if plan_m.min() < max(_SMALLEST_DRAWER_M, 0.3 * plan_m.max(), 0.6 * box.size[upright]):
        return False
    rest = [Placed(mesh, np.eye(4)) for mesh in leaf.rest]
    return bool(cast(rest, box.centre, np.array(UP)).mesh[0] >= 0)


def likely_hinge(leaf: Leaf, pivot: ArrayLike | None = None) -> Joint:
    """With no edge given: the one by the pivot, or else the one across from the handle."""
    box = leaf.box
    edges = long_edges(box)
    along = unit(edges[:, 1] - edges[:, 0])
    middles = edges.mean(axis=1)
    outward = unit(_away_from_rest(leaf) + 0.1 * np.array(FRONT))
    upright = 1.0 if box.size[2] > _TALL_M else 0.05
    preference = upright * np.abs(along[:, 2]) + 0.02 * np.sign((middles - box.centre) @ outward)
    if pivot is not None and is_on(box, pivot):
        offsets = np.linalg.norm(np.cross(np.asarray(pivot) - middles, along), axis=1)
        preference -= offsets
    else:
        local = leaf.mesh.vertices @ box.axes.T
        proud = ((local < box.low - 0.01) | (local > box.high + 0.01)).any(axis=1)
        handle = leaf.mesh.vertices[proud].mean(axis=0) if proud.any() else box.centre
        to_handle, to_centre = (
            np.linalg.norm(np.cross(point - middles, along), axis=1)
            for point in (handle, box.centre)
        )
        preference += 0.3 * to_handle / np.maximum(to_centre, 1e-9)
    return hinge_on(leaf, edges[np.argmax(preference)])


def is_on(box: Box, pivot: ArrayLike) -> bool:
    """Whether a node's origin is by an edge of its box, as when it was meant for a hinge."""
    edges = long_edges(box)
    along = unit(edges[:, 1] - edges[:, 0])
    offsets = np.linalg.norm(np.cross(np.asarray(pivot) - edges[:, 0], along), axis=1)
    local = box.axes @ np.asarray(pivot)
    outside_m = np.maximum(box.low - local, local - box.high).max()
    return bool(offsets.min() < 0.15 * np.median(box.size) and outside_m < 0.03)


def long_edges(box: Box) -> Array:
    """The edges that could carry a hinge: not those across a slab's thickness."""
    edges = box.edges
    return edges[np.repeat(box.size >= 0.4 * np.median(box.size), 4)]


def blocked_share(leaf: Leaf, joint: Joint) -> float:
    """The share of the leaf's surface that runs into the rest, or the floor, on its way open."""
    points = _samples(leaf.mesh)
    values = np.linspace(0, joint.open_value, _STEPS + 1)
    path = np.array([transform_points(joint.motion(value), points) for value in values])
    steps = np.diff(path, axis=0).reshape(-1, 3)
    low, high = path.min(axis=(0, 1)), path.max(axis=(0, 1))
    near = [m for m in leaf.rest if (mesh_box(m)[0] < high).all() and (low < mesh_box(m)[1]).all()]
    hits = cast([Placed(mesh, np.eye(4)) for mesh in near], path[:-1], unit(steps))
    struck = (hits.distance < np.linalg.norm(steps, axis=1)).reshape(_STEPS, -1)
    floor_m = min(float(points[:, 2].min()), 0.0) - 0.02
    return float((struck | (path[1:, :, 2] < floor_m)).any(axis=0).mean())


@PerMesh
def _samples(mesh: Mesh) -> Array:
    """Points spread evenly over the surface, and a little inside it."""
    vectors = area_vectors(mesh)
    areas = np.cumsum(np.linalg.norm(vectors, axis=1))
    faces = np.searchsorted(areas, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * areas[-1])
    weights = np.random.default_rng(0).dirichlet((1, 1, 1), _SAMPLES)
    points = np.einsum("ij,ijk->ik", weights, mesh.vertices[mesh.faces[faces]])
    return points - _SLACK_M * unit(vectors[faces])


def _away_from_rest(leaf: Leaf) -> Array:
    if not leaf.rest:
        return np.zeros(3)
    ends = np.vstack([mesh_box(mesh) for mesh in leaf.rest])
    return leaf.box.centre - (ends.min(axis=0) + ends.max(axis=0)) / 2


def _setting_off(leaf: Leaf, joint: Joint) -> Array:
    """Which of its two broad sides leads, as the leaf starts to open."""
    box = leaf.box
    thin = box.axes[np.argmin(box.size)]
    return thin * np.sign(np.cross(joint.axis, box.centre - joint.point) @ thin)


def _seated(leaf: Leaf, joint: Joint) -> Joint:
    way = _setting_off(leaf, joint)
    to_back_m = float(((joint.point - leaf.box.corners) @ way).max())
    if to_back_m < _THICK_M or _away_from_rest(leaf) @ way < _OUTSIDE_M:
        return joint
    allowed = blocked_share(leaf, joint) + 0.003
    for share in (1.0, 0.75, 0.5, 0.25):
        moved = replace(joint, point=vec3(joint.point - share * to_back_m * way))
        if blocked_share(leaf, moved) <= allowed:
            return moved
    return joint


def _outwardness(leaf: Leaf, joint: Joint) -> float:
    """What setting off this way is worth, as a share that may be blocked."""
    way = _setting_off(leaf, joint)
    away_m = float(_away_from_rest(leaf) @ way)
    if abs(away_m) > _OUTSIDE_M:
        return math.copysign(0.1, away_m)
    return 0.02 * float(way @ FRONT) + 0.02 * float(way @ UP)

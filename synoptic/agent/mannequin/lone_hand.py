"""The mannequin's hand on its own, laid on a surface to show how it would be held."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from synoptic.agent.body import Body
from synoptic.agent.body_surfaces import FINGERTIP_SHAPES, touching_surfaces
from synoptic.agent.flesh import FINGER_RADIUS
from synoptic.agent.hands import CLOSED, FINGER_BONES, closing, finger_frames
from synoptic.agent.mannequin.figure import mannequin
from synoptic.agent.skeleton import BONE, skeleton_for
from synoptic.agent.skin import SkinnedMesh
from synoptic.geometry.frames import FRONT, UP, Array, perpendiculars, transform_points, unit
from synoptic.geometry.mesh import Mesh, Placed, triangle_areas
from synoptic.geometry.rays import cast, pick
from synoptic.geometry.view import Ray
from synoptic.model import Surface
from synoptic.model.surfaces import HandShape, Patch

_HAND, _FOREARM = BONE["RightHand"], BONE["RightLowerArm"]
_FINGERS = FINGER_BONES["right"]
_CLOSING_STEPS = 24
_CUFF_HEIGHTS = 0.045  # of forearm that is shown
_THICKEST_GRIP_M = 0.1
_ROOM_M = 0.3


@dataclass(frozen=True, eq=False)
class LoneHand:
    """In the object's frame at rest."""

    triangles: Array
    contact: Array
    pivot: Array  # what the hand swings about when its approach changes: the middle of a bar
    approach: Array


def hand_on(
    surface: Surface, solids: Sequence[Placed], near: Array | None = None, body: Body | None = None
) -> LoneHand | None:
    """A right hand at the point, or in the middle of a large patch. None if there is none.

    The fingers close until they meet the surface or the solids, which are in the object's frame.
    """
    patches = [patch for patch in surface.patches if patch.area > 0]
    if not patches:
        return None
    body = body or Body()
    if near is None:
        large = [patch for patch in patches if patch.area > 0.7 * max(p.area for p in patches)]
        patch = max(large, key=lambda patch: np.mean(patch.points, axis=0) @ FRONT)
    else:
        patch = min(patches, key=lambda p: float(np.linalg.norm(_outside(p, near))))
    shell = [Placed(Mesh(patch.points, patch.faces), np.eye(4))]
    pivot, inward = _pivot(patch, shell, solids, near)
    approach = inward if surface.approach is None else unit(surface.approach)
    hit = pick(shell, Ray(pivot - approach * _span(patch), approach))
    contact, inward = (hit.point, -hit.normal) if hit else (pivot, inward)

    (own,) = touching_surfaces(body, "right_hand", surface.hand)
    frame = np.eye(4)
    frame[:3, :3] = _axes(patch, inward)
    if surface.hand in FINGERTIP_SHAPES:
        fingers = finger_frames(body, "right", CLOSED[surface.hand])
        touching = transform_points(fingers[_FINGERS.index(own.bone)], own.point)
        ahead = unit(touching * (0, 1, 1))  # from the wrist, the tip leads the way in
        frame[:3, :3] = frame[:3, :3] @ np.array([(1, 0, 0), np.cross(ahead, (1, 0, 0)), ahead])
        frame[:3, 3] = contact - frame[:3, :3] @ touching
    else:
        frame[:3, 3] = contact - frame[:3, :3] @ own.point
        curl = _closed_on(body, surface.hand, frame, [*shell, *solids])
        fingers = finger_frames(body, "right", curl)
    return LoneHand(transform_points(frame, _triangles(body, fingers)), contact, pivot, approach)


def _outside(patch: Patch, point: Array) -> Array:
    return point - np.clip(point, np.min(patch.points, axis=0), np.max(patch.points, axis=0))


def _span(patch: Patch) -> float:
    return float(np.linalg.norm(np.ptp(patch.points, axis=0))) + 0.01


def _pivot(
    patch: Patch, shell: Sequence[Placed], solids: Sequence[Placed], near: Array | None
) -> tuple[Array, Array]:
    """A point half way through the patch, and the direction straight into it."""
    centres = patch.triangles.mean(axis=1)
    aim = np.average(centres, 0, triangle_areas(patch.triangles)) if near is None else near
    side = np.array(patch.facing) if any(patch.facing) else _open_side(patch, solids, aim)
    tries = [(aim, side), *((aim, axis) for axis in np.eye(3))]
    tries.append((centres[np.linalg.norm(centres - aim, axis=1).argmin()], side + 0.01))
    rays = (Ray(point + unit(way) * _span(patch), -unit(way)) for point, way in tries)
    if (hit := next(filter(None, (pick(shell, ray) for ray in rays)), None)) is None:
        return aim, -side
    thickness_m = float(cast(shell, hit.point - 1e-4 * hit.normal, -hit.normal).distance[0])
    depth_m = thickness_m / 2 if thickness_m < _THICKEST_GRIP_M else 0.0
    return hit.point - hit.normal * depth_m, -hit.normal


def _open_side(patch: Patch, solids: Sequence[Placed], aim: Array) -> Array:
    """The first of front, back, top and the sides that has room for an arm."""
    ways = np.array([FRONT, np.negative(FRONT), UP, (1, 0, 0), (-1, 0, 0)], float)
    edges_m = ((np.array(patch.points) - aim) @ ways.T).max(axis=0) + 0.005
    room_m = cast(solids, aim + ways * edges_m[:, None], ways).distance
    return ways[np.minimum(room_m, _ROOM_M).argmax()]


def _bar_axis(patch: Patch, inward: Array) -> Array | None:
    """The direction in which the patch does not curve or, if it is flat, in which it is long."""
    plane = np.array(perpendiculars(inward))
    a, b, c = patch.triangles.transpose(1, 0, 2)
    normals = unit(np.cross(b - a, c - a))
    shares = triangle_areas(patch.triangles) * np.abs(normals @ inward)
    tilts = normals @ plane.T
    curving, ways = np.linalg.eigh((tilts.T * shares) @ tilts / max(shares.sum(), 1e-12))
    if curving[1] > max(3 * curving[0], 0.03):
        return ways[:, 0] @ plane
    flat = (patch.points - np.mean(patch.points, axis=0)) @ plane.T
    _, spreads, ways = np.linalg.svd(flat, full_matrices=False)
    is_strip = spreads[0] > 1.3 * spreads[1] and np.ptp(flat @ ways[1]) < _THICKEST_GRIP_M
    return ways[0] @ plane if is_strip else None


def _axes(patch: Patch, inward: Array) -> Array:
    """The knuckles lie along a bar. Otherwise the fingers point up, or away on a level surface."""
    onward = np.array(UP) - 0.6 * np.array(FRONT)
    if (across := _bar_axis(patch, inward)) is None:
        across = np.cross(onward, inward)
    across = unit(across) if np.linalg.norm(across) > 1e-6 else perpendiculars(inward)[0]
    # A right hand's thumb is on its bone's +X side.
    if np.cross(inward, across) @ onward + across @ UP < 0:
        across = -across
    return np.column_stack([across, np.cross(inward, across), inward])


def _closed_on(body: Body, shape: HandShape, to_object: Array, solids: Sequence[Placed]) -> Array:
    """All joints close together. Where a bone touches, it and those before it stop."""
    curls = closing(shape, np.linspace(0, 1, _CLOSING_STEPS))
    lengths_m = skeleton_for(body).lengths_m[_FINGERS]
    along = np.array([0.35, 0.7, 1.0])[:, None, None] * lengths_m[:, None]
    stops = np.full((5, 3), _CLOSING_STEPS - 1)

    def at(steps: NDArray[np.int64]) -> Array:
        return curls[steps, np.arange(5)[:, None], np.arange(3)]

    before = to_object @ finger_frames(body, "right", curls[0])
    for step in range(1, _CLOSING_STEPS):
        now = to_object @ finger_frames(body, "right", at(np.minimum(stops, step)))
        starts = before[:, :3, 3] + along * before[:, :3, 1]
        moves = now[:, :3, 3] + along * now[:, :3, 1] - starts
        reach_m = np.linalg.norm(moves, axis=-1) + FINGER_RADIUS * body.height_m
        hits = cast(solids, starts, unit(moves + 1e-6 * now[:, :3, 2]).reshape(-1, 3))
        touches = (hits.distance.reshape(reach_m.shape) < reach_m).any(axis=0).reshape(5, 3)
        held = np.logical_or.accumulate(touches[:, ::-1], axis=1)[:, ::-1]
        held[4] = touches[4, 1:].any()  # the thumb's angles are not one to a bone
        stops = np.where(held, np.minimum(stops, step - 1), stops)
        before = to_object @ finger_frames(body, "right", at(np.minimum(stops, step)))
    return at(stops)


def _triangles(body: Body, fingers: Array) -> Array:
    """In the frame of the Hand bone."""
    rest = skeleton_for(body).rest
    pose = np.linalg.inv(rest[_HAND]) @ rest
    pose[_FINGERS] = fingers
    mesh = _hand_skin(body).posed(mannequin(body).deformations(pose))
    return mesh.vertices[mesh.faces].astype(float)


@lru_cache(maxsize=4)
def _hand_skin(body: Body) -> SkinnedMesh:
    skin = mannequin(body)
    bare = next(each for each in skin.meshes if (each.bones == _HAND).any())
    from_wrist = transform_points(skin.world_to_rest_bone[_HAND], bare.mesh.vertices)[:, 1]
    own = np.isin(bare.bones[:, 0], [_FOREARM, _HAND, *_FINGERS])
    faces = bare.mesh.faces[
        (own & (from_wrist > -_CUFF_HEIGHTS * body.height_m))[bare.mesh.faces].all(1)
    ]
    used, corners = np.unique(faces, return_inverse=True)
    return SkinnedMesh(
        Mesh(bare.mesh.vertices[used], corners), bare.bones[used], bare.weights[used]
    )

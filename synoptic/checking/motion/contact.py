"""How well a hand lies on what it holds or presses."""

import math
from collections.abc import Iterator

import numpy as np

from synoptic.agent.body_surfaces import FINGERTIP_SHAPES, touching_surfaces
from synoptic.agent.flesh import PALM_RADIUS
from synoptic.agent.skeleton import BONE_NAMES
from synoptic.checking.motion.reading import Reading, Track, worst
from synoptic.checking.motion.solids import part_label, solid_of
from synoptic.geometry.distances import distances_to_mesh, nearest_on_segments
from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.model import Part, Surface
from synoptic.rehearsal.frame import Contact, ObjectPose

_STILL_M, _STILL_RAD = 0.0001, 0.001  # a hand that has moved less on the part is not measured anew
_LIFT_M = 0.001


def hand_contact(track: Track) -> tuple[Reading, Reading]:
    """The worst distance and the worst angle."""
    pairs = list(_readings(track))
    return worst(pair[0] for pair in pairs), worst(pair[1] for pair in pairs)


def _readings(track: Track) -> Iterator[tuple[Reading, Reading]]:
    last: dict[Contact, tuple[Array, Array]] = {}
    for frame in track.frames:
        agent = frame.agents[track.agent]
        for contact in agent.contacts:
            if not contact.limb.endswith("hand"):
                continue
            held = next(pose for pose in frame.objects if pose.id == contact.instance)
            surface = held.obj.get(Surface, contact.surface)
            (own,) = touching_surfaces(agent.body, contact.limb, surface.hand)
            to_part = np.linalg.inv(held.part_to_world(surface.part)) @ agent.bones[own.bone]
            point, normal = transform_points(to_part, own.point), to_part[:3, :3] @ own.normal
            if contact in last:
                moved, turned = np.linalg.norm(np.subtract((point, normal), last[contact]), axis=1)
                if moved < _STILL_M and turned < _STILL_RAD:
                    continue
            last[contact] = point, normal

            triangles = surface.triangles
            nearest = _nearest(point, triangles)
            distance_m = float(np.linalg.norm(nearest - point))
            part = held.obj.find(Part, surface.part)
            if part and part.triangles:  # a hull may bridge air, which no hand can hold
                meshes = [solid_of(p.shapes).mesh for p in held.obj.parts if _rigid(held, p, part)]
                distance_m = max(distance_m, min(distances_to_mesh(point, m)[0] for m in meshes))
            in_hand = point - normal * PALM_RADIUS * agent.body.height_m
            pinches = surface.hand in FINGERTIP_SHAPES
            angle_rad = 0.0 if pinches else _tilt(nearest, normal, in_hand, triangles)
            label = f"on {part_label(held.obj.name, surface.name)}"
            where = frame.time_s, BONE_NAMES[own.bone], label, held.id, surface.part or ""
            yield Reading(float(distance_m), *where), Reading(angle_rad, *where)


def _rigid(held: ObjectPose, other: Part, part: Part) -> bool:
    """Whether the other part has triangles that move as one with this one."""
    return bool(other.triangles) and held.obj.mover(other.id) is held.obj.mover(part.id)


def _tilt(on_surface: Array, normal: Array, in_hand: Array, triangles: Array) -> float:
    """Seen from just above the surface, a face gives its normal and an edge any that it has."""
    above = on_surface - normal * _LIFT_M
    inward = unit(_nearest(above, triangles) - above)
    if inward @ (on_surface - in_hand) < 0:
        inward = -inward  # the surface is behind the hand
    return math.acos(min(max(float(inward @ normal), -1.0), 1.0))


def _nearest(point: Array, triangles: Array) -> Array:
    ends = np.roll(triangles, -1, axis=1)
    sides = ends - triangles
    normals = unit(np.cross(sides[:, 0], sides[:, 1]))
    over = (np.einsum("ijk,ik->ij", np.cross(sides, point - triangles), normals) > 0).all(axis=1)
    on_faces = point - normals * ((point - triangles[:, 0]) * normals).sum(axis=1, keepdims=True)
    on_edges = triangles + nearest_on_segments(point, triangles, ends)[..., None] * sides
    choices = np.vstack([on_faces[over], on_edges.reshape(-1, 3)])
    return choices[np.linalg.norm(choices - point, axis=1).argmin()]

"""How well a hand lies on what it holds or presses."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from synoptic.agent.body_surfaces import FINGERTIP_SHAPES, touching_surfaces
from synoptic.agent.flesh import PALM_RADIUS
from synoptic.agent.skeleton import BONE_NAMES
from synoptic.checking.motion.reading import Reading, Track, changing, undone, worst
from synoptic.checking.motion.solids import part_label, solid_of
from synoptic.geometry.distances import distances_to_mesh, nearest_on_segments
from synoptic.geometry.frames import Array, unit
from synoptic.geometry.mesh import Mesh
from synoptic.model import Surface, SynopticObject
from synoptic.rehearsal.frame import Contact

_STILL_M = 0.0002  # a hand that has moved less on the part is not measured anew
_LEVER_M = 0.05  # at which a turn of the hand counts as a move
_LIFT_M = 0.001


def hand_contact(track: Track) -> tuple[Reading, Reading]:
    """The worst distance and the worst angle."""
    pairs = list(_readings(track))
    return worst(pair[0] for pair in pairs), worst(pair[1] for pair in pairs)


def _readings(track: Track) -> Iterator[tuple[Reading, Reading]]:
    held_in: dict[Contact, list[int]] = {}
    for number, frame in enumerate(track.frames):
        for contact in frame.agents[track.agent].contacts:
            if contact.limb.endswith("hand"):
                held_in.setdefault(contact, []).append(number)
    objects = track.frames[0].objects
    for contact, numbers in held_in.items():
        index = [pose.id for pose in objects].index(contact.instance)
        obj = objects[index].obj
        surface = obj.get(Surface, contact.surface)
        triangles, meshes = surface.triangles, _meshes_under(obj, surface)
        (own,) = touching_surfaces(track.body, contact.limb, surface.hand)
        from_world = undone(track.part_to_world(index, surface.part)[numbers])
        to_part = from_world @ track.poses[numbers, own.bone]
        where = BONE_NAMES[own.bone], f"on {part_label(obj.name, surface.name)}", contact.instance
        for at in changing(to_part, np.array(own.point), _LEVER_M, _STILL_M):
            point, normal = to_part[at, :3] @ (*own.point, 1), to_part[at, :3, :3] @ own.normal
            nearest = _nearest(point, triangles)
            to_mesh_m = min((distances_to_mesh(point, mesh)[0] for mesh in meshes), default=0)
            distance_m = max(math.dist(nearest, point), float(to_mesh_m))
            in_hand = point - normal * PALM_RADIUS * track.body.height_m
            pinches = surface.hand in FINGERTIP_SHAPES
            angle_rad = 0.0 if pinches else _tilt(nearest, normal, in_hand, triangles)
            found = Reading(
                distance_m, track.frames[numbers[at]].time_s, *where, surface.part or ""
            )
            yield found, replace(found, value=angle_rad)


def _meshes_under(obj: SynopticObject, surface: Surface) -> list[Mesh]:
    """All that moves as one with it. A hull may bridge air, which no hand can hold."""
    mover = obj.mover(surface.part)
    parts = (part for part in obj.parts if part.triangles and obj.mover(part.id) is mover)
    return [solid_of(part.shapes).mesh for part in parts]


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

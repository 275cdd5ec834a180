"""Poses and recordings built by hand, so that the right answer is known."""

import math
from types import SimpleNamespace

import numpy as np

from synoptic.agent.body import Body
from synoptic.agent.mannequin import mannequin
from synoptic.agent.skeleton import BONE, BONE_NAMES, PARENTS, skeleton_for
from synoptic.geometry.frames import rotation, translation
from synoptic.geometry.mesh import Mesh
from synoptic.model import Part, SynopticObject
from synoptic.model.parts import Shape
from synoptic.rehearsal.frame import AgentPose, Frame, ObjectPose

BODY = Body()
ARMS_DOWN = {"UpperArm": [("x", 80)], "LowerArm": [("x", 14)]}


def posed(body=BODY, at=(0, 0, 0), **turns):
    """From the T pose. Turns are (axis, degrees) by bone; with no side named, both are mirrored."""
    pose = skeleton_for(body).rest_local.copy()
    pose[0] = translation(at) @ pose[0]
    for bone, name in enumerate(BONE_NAMES):
        either = name.removeprefix("Left").removeprefix("Right")
        for axis, degrees in turns.get(name, turns.get(either, ())):
            sign = -1 if name.startswith("Right") and axis != "x" else 1
            pose[bone] = pose[bone] @ rotation(
                np.eye(3)["xyz".index(axis)], math.radians(sign * degrees)
            )
        if bone:
            pose[bone] = pose[PARENTS[bone]] @ pose[bone]
    return pose


def skin_vertices(pose, body=BODY, bones=None):
    """All of them, or those that mostly follow the named bones."""
    skin = mannequin(body)
    vertices = np.vstack([mesh.vertices for mesh in skin.posed(pose)]).astype(float)
    owners = np.concatenate([each.bones[:, 0] for each in skin.meshes])
    return vertices if bones is None else vertices[np.isin(owners, [BONE[b] for b in bones])]


def thing(*meshes, **fields):
    part = Part(id="body", name="Body", shapes=tuple(Shape(mesh) for mesh in meshes))
    return SynopticObject(name="Thing", parts=(part,), **fields)


def sheet(a, b, c, d):
    return Mesh([a, b, c, d], [0, 1, 2, 0, 2, 3])


def still(obj, to_world=None, joints=None, hidden=(), name="thing"):
    placement = np.eye(4) if to_world is None else to_world
    return ObjectPose(name, obj, placement, joints or {}, frozenset(hidden))


def recorded(poses, objects=(), contacts=(), body=BODY):
    """Objects and contacts are the same in every frame, or are functions of the tick."""
    frames = []
    for tick, pose in enumerate(poses):
        now, touching = (tuple(x(tick) if callable(x) else x) for x in (objects, contacts))
        frames.append(Frame(tick, now, (AgentPose(body, pose, touching),), frozenset(), {}, ()))
    first = frames[0].objects[0].obj if frames and frames[0].objects else None
    return SimpleNamespace(obj=first, frames=frames, events=[], failure=None)

"""The 56 bones of Godot's humanoid profile, sized for a body.

The rest pose is a T facing -Y, with the left arm along +X and the palms down. A bone's +Y points
to its child, and turning about its +X flexes the joint. A pose is one bone-to-world matrix a bone.
Lengths are Drillis and Contini's fractions of height.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from synoptic.agent.body import Body
from synoptic.geometry.frames import Array, Vec3, unit

_UP, _DOWN = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)
_FORWARD, _BACK = (0.0, -1.0, 0.0), (0.0, 1.0, 0.0)
_ARM_Z = 0.818
_SHOULDER_X = 0.105
_ELBOW_X = _SHOULDER_X + 0.186
_WRIST_X = _ELBOW_X + 0.146


@dataclass(frozen=True)
class _Bone:
    name: str
    parent: str | None
    head: Vec3  # in heights
    tail: Vec3
    z_axis: Vec3


def _trunk() -> list[_Bone]:
    names = ("Hips", "Spine", "Chest", "UpperChest", "Neck", "Head")
    heights = (0.55, 0.60, 0.67, 0.745, 0.845, 0.89, 1.0)
    bones = [_Bone("Root", None, (0, 0, 0), (0, 0, 0.1), _FORWARD)]
    for name, low, high in zip(names, heights, heights[1:], strict=False):
        bones.append(_Bone(name, bones[-1].name, (0, 0, low), (0, 0, high), _FORWARD))
    return [*bones, _Bone("Jaw", "Head", (0, -0.01, 0.905), (0, -0.048, 0.88), _DOWN)]


def _left_hand() -> list[_Bone]:
    bones = []
    fingers = {  # knuckle from the wrist, place across the palm, length
        "Index": (0.054, -0.0165, 0.049),
        "Middle": (0.055, -0.0055, 0.053),
        "Ring": (0.053, 0.0055, 0.049),
        "Little": (0.049, 0.016, 0.040),
    }
    for finger, (knuckle, across, length) in fingers.items():
        parent, x = "Hand", _WRIST_X + knuckle
        for segment, share in (("Proximal", 0.45), ("Intermediate", 0.3), ("Distal", 0.25)):
            head, x = (x, across, _ARM_Z), x + share * length
            bones.append(_Bone(finger + segment, parent, head, (x, across, _ARM_Z), _DOWN))
            parent = finger + segment
    thumb = [(0.012, -0.012, -0.003), (0.029, -0.029, -0.006), (0.042, -0.042, -0.008)]
    thumb.append((0.053, -0.053, -0.010))
    points = [(_WRIST_X + x, y, _ARM_Z + z) for x, y, z in thumb]
    parent = "Hand"
    for index, segment in enumerate(("ThumbMetacarpal", "ThumbProximal", "ThumbDistal")):
        bones.append(_Bone(segment, parent, points[index], points[index + 1], (0.5, 0.5, -0.7)))
        parent = segment
    return bones


def _left_side() -> list[_Bone]:
    shoulder, elbow, wrist = ((x, 0.0, _ARM_Z) for x in (_SHOULDER_X, _ELBOW_X, _WRIST_X))
    hip, knee, ankle = ((0.05, 0.0, z) for z in (0.53, 0.285, 0.039))
    ball, toe_tip = (0.05, -0.08, 0.012), (0.05, -0.118, 0.012)
    return [
        _Bone("Eye", "Head", (0.018, -0.042, 0.936), (0.018, -0.052, 0.936), _UP),
        _Bone("Shoulder", "UpperChest", (0.015, 0, _ARM_Z), shoulder, _UP),
        _Bone("UpperArm", "Shoulder", shoulder, elbow, _DOWN),
        _Bone("LowerArm", "UpperArm", elbow, wrist, _FORWARD),
        _Bone("Hand", "LowerArm", wrist, (_WRIST_X + 0.055, 0, _ARM_Z), _DOWN),
        *_left_hand(),
        _Bone("UpperLeg", "Hips", hip, knee, _FORWARD),
        _Bone("LowerLeg", "UpperLeg", knee, ankle, _BACK),
        _Bone("Foot", "LowerLeg", ankle, ball, _UP),
        _Bone("Toes", "Foot", ball, toe_tip, _DOWN),
    ]


def _all_bones() -> list[_Bone]:
    bones = _trunk()
    central = {bone.name for bone in bones}
    for side, sign in (("Left", 1), ("Right", -1)):
        for bone in _left_side():
            head, tail, z_axis = (
                (sign * x, y, z) for x, y, z in (bone.head, bone.tail, bone.z_axis)
            )
            parent = bone.parent if bone.parent in central else f"{side}{bone.parent}"
            bones.append(_Bone(side + bone.name, parent, head, tail, z_axis))
    return bones


_BONES = _all_bones()
BONE_NAMES = tuple(bone.name for bone in _BONES)  # parents come before their children
BONE = {name: index for index, name in enumerate(BONE_NAMES)}
PARENTS = tuple(BONE[bone.parent] if bone.parent else -1 for bone in _BONES)


@dataclass(frozen=True, eq=False)
class Skeleton:
    rest: Array  # (bones, 4, 4): the T pose, standing on the origin
    rest_local: Array  # the same, each in its parent's frame
    lengths_m: Array


@lru_cache(maxsize=64)
def skeleton_for(body: Body) -> Skeleton:
    heads = np.array([bone.head for bone in _BONES], float) * body.height_m
    tails = np.array([bone.tail for bone in _BONES], float) * body.height_m
    y_axes = unit(tails - heads)
    x_axes = unit(np.cross(y_axes, [bone.z_axis for bone in _BONES]))
    rest = np.tile(np.eye(4), (len(_BONES), 1, 1))
    rest[:, :3] = np.stack([x_axes, y_axes, np.cross(x_axes, y_axes), heads], axis=-1)
    rest_local = rest.copy()
    rest_local[1:] = np.linalg.inv(rest[list(PARENTS[1:])]) @ rest[1:]
    return Skeleton(rest, rest_local, np.linalg.norm(tails - heads, axis=1))

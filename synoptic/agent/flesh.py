"""The body's volume, as capsules on bones. Motion keeps it clear, and a skin stays inside it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from synoptic.agent.body import Body
from synoptic.agent.skeleton import BONE, BONE_NAMES, skeleton_for
from synoptic.geometry.frames import Array, Vec3, transform_points, vec3

# Sizes are in heights, for a medium build.
PALM_RADIUS = 0.009
FINGER_RADIUS = 0.0052
THUMB_RADIUS = 0.006
HEAD_RADIUS = 0.053
HEAD_CENTRES: tuple[Vec3, Vec3] = ((0.0, -0.006, 0.918), (0.0, 0.0, 0.947))
TRUNK = {  # height of a capsule that lies across the body, its half width, its radius
    "Hips": (0.535, 0.095, 0.060),
    "Spine": (0.615, 0.080, 0.055),
    "Chest": (0.690, 0.082, 0.059),
    "UpperChest": (0.765, 0.082, 0.058),
}
LIMBS = {  # the radius of the half nearer the trunk, and of the other half
    "UpperArm": (0.027, 0.024),
    "LowerArm": (0.022, 0.018),
    "UpperLeg": (0.045, 0.037),
    "LowerLeg": (0.033, 0.025),
}
_BETWEEN = (  # capsules that fill the hollows between those of TRUNK
    ("Hips", 0.500, 0.097, 0.052),
    ("Hips", 0.575, 0.087, 0.055),
    ("Spine", 0.652, 0.080, 0.055),
    ("Chest", 0.730, 0.085, 0.059),
    ("UpperChest", 0.795, 0.100, 0.048),
)


@dataclass(frozen=True)
class Capsule:
    """Its ends are in the bone's frame."""

    bone: int
    start: Vec3
    end: Vec3
    radius_m: float


def girth(body: Body) -> float:
    """How much thicker the trunk and limbs are than those of a medium build."""
    return 0.88 + 0.24 * body.build


@lru_cache(maxsize=64)
def capsules_for(body: Body) -> tuple[Capsule, ...]:
    skeleton, height, thick = skeleton_for(body), body.height_m, girth(body)
    capsules = []

    def at_rest(name: str, start: Vec3, end: Vec3, radius: float) -> None:
        to_bone = np.linalg.inv(skeleton.rest[BONE[name]])
        a, b = transform_points(to_bone, np.array([start, end]) * height)
        capsules.append(Capsule(BONE[name], vec3(a), vec3(b), radius * height))

    def along(name: str, start: float, end: float, radius: float, across: float = 0.0) -> None:
        length = float(skeleton.lengths_m[BONE[name]])
        a, b = ((across * height, share * length, 0.0) for share in (start, end))
        capsules.append(Capsule(BONE[name], a, b, radius * height))

    for name, (z, half_width, radius) in TRUNK.items():
        x = (half_width - radius) * (1.2 - 0.2 * thick)
        at_rest(name, (-x, 0, z), (x, 0, z), radius * thick)
    for name, z, half_width, radius in _BETWEEN:
        x = (half_width - radius) * (1.2 - 0.2 * thick)
        at_rest(name, (-x, 0.002, z), (x, 0.002, z), radius * thick)
    at_rest("Neck", (0, 0.002, 0.83), (0, 0, 0.89), 0.031)
    at_rest("Head", (0, -0.046, 0.922), (0, -0.032, 0.884), 0.017)  # nose and chin
    at_rest("Head", *HEAD_CENTRES, HEAD_RADIUS)
    for side, sign in (("Left", 1), ("Right", -1)):
        at_rest(f"{side}Shoulder", (sign * 0.02, 0.002, 0.820), (sign * 0.103, 0, 0.815), 0.030)
        for name, (near, far) in LIMBS.items():
            along(side + name, 0.0, 0.5, near * thick)
            along(side + name, 0.5, 0.93 if name == "LowerArm" else 1.0, far * thick)
        for across in (-0.013, 0.0, 0.013):
            along(f"{side}Hand", 0.15, 0.9, PALM_RADIUS, across)
        for x in (sign * 0.041, sign * 0.059):
            at_rest(f"{side}Foot", (x, 0.016, 0.018), (x, -0.066, 0.018), 0.018)
        at_rest(f"{side}Foot", (sign * 0.05, 0, 0.039), (sign * 0.05, -0.04, 0.024), 0.021)
        for x in (sign * 0.035, sign * 0.05, sign * 0.065):
            at_rest(f"{side}Toes", (x, -0.08, 0.012), (x, -0.106, 0.012), 0.012)
    for name in BONE_NAMES:
        if name.endswith(("Metacarpal", "Proximal", "Intermediate", "Distal")):
            radius = THUMB_RADIUS if "Thumb" in name else FINGER_RADIUS
            tip = 1 - radius * height / skeleton.lengths_m[BONE[name]]
            along(name, 0.0, float(tip) if name.endswith("Distal") else 1.0, radius)
    return tuple(capsules)


def posed_capsules(body: Body, pose: Array) -> tuple[Array, Array]:
    """The ends (..., capsules, 2, 3) in the world, and the radii, for poses (..., bones, 4, 4)."""
    capsules = capsules_for(body)
    ends = np.array([[(*c.start, 1.0), (*c.end, 1.0)] for c in capsules])
    frames = pose[..., [c.bone for c in capsules], :3, :]
    return ends @ np.swapaxes(frames, -1, -2), np.array([c.radius_m for c in capsules])

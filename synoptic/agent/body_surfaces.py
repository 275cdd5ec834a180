"""The agent's own interaction surfaces: where its body meets an object's."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from synoptic.agent.body import Body
from synoptic.agent.flesh import FINGER_RADIUS, PALM_RADIUS, TRUNK, girth
from synoptic.agent.skeleton import BONE, skeleton_for
from synoptic.geometry.frames import Array, Vec3, transform_points, vec3
from synoptic.model.surfaces import HandShape
from synoptic.sim.requests import BodyPart

FINGERTIP_SHAPES: tuple[HandShape, ...] = ("press", "precision_pinch", "tripod", "lateral_pinch")


@dataclass(frozen=True)
class BodySurface:
    """A small disc on a bone, in the bone's frame. Contact is made at its centre."""

    bone: int
    point: Vec3
    normal: Vec3
    radius_m: float

    def in_world(self, pose: Array) -> tuple[Array, Array]:
        """The centre and the normal, for poses (..., bones, 4, 4)."""
        frame = pose[..., self.bone, :3, :]
        return frame @ (*self.point, 1.0), frame[..., :3] @ self.normal


@lru_cache(maxsize=64)
def surfaces_for(body: Body) -> Mapping[str, BodySurface]:
    """`mouth`, `backside`, and `left_` or `right_` with `palm`, `fingertip`, `sole` or `toe`."""
    skeleton, height = skeleton_for(body), body.height_m

    def at_rest(name: str, point: Vec3, normal: Vec3, radius: float) -> BodySurface:
        to_bone = np.linalg.inv(skeleton.rest[BONE[name]])
        centre = vec3(transform_points(to_bone, np.array(point) * height))
        return BodySurface(BONE[name], centre, vec3(to_bone[:3, :3] @ normal), radius * height)

    hips_z, _, hips_radius = TRUNK["Hips"]
    surfaces = {
        "mouth": at_rest("Head", (0, -0.0565, 0.902), (0, -1, 0), 0.012),
        "backside": at_rest("Hips", (0, 0, hips_z - hips_radius * girth(body)), (0, 0, -1), 0.05),
    }
    for side, sign in (("Left", 1), ("Right", -1)):
        tip = BONE[f"{side}IndexDistal"]
        own = {
            "palm": BodySurface(
                BONE[f"{side}Hand"],
                (0, 0.041 * height, PALM_RADIUS * height),
                (0, 0, 1),
                0.018 * height,
            ),
            "fingertip": BodySurface(
                tip, (0, float(skeleton.lengths_m[tip]), 0), (0, 1, 0), FINGER_RADIUS * height
            ),
            "sole": at_rest(f"{side}Toes", (sign * 0.05, -0.088, 0), (0, 0, -1), 0.02),
            "toe": at_rest(f"{side}Toes", (sign * 0.05, -0.118, 0.012), (0, -1, 0), 0.012),
        }
        surfaces |= {f"{side.lower()}_{name}": surface for name, surface in own.items()}
    return surfaces


def touching_surfaces(body: Body, limb: BodyPart, shape: HandShape = "auto") -> list[BodySurface]:
    """Those of which one meets the object. A foot presses with its sole and kicks with its toe."""
    surfaces = surfaces_for(body)
    if limb == "backside":
        return [surfaces[limb]]
    side, kind = limb.split("_")
    if kind == "foot":
        return [surfaces[f"{side}_sole"], surfaces[f"{side}_toe"]]
    return [surfaces[f"{side}_fingertip" if shape in FINGERTIP_SHAPES else f"{side}_palm"]]

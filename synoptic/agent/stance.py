"""How a body stands when it has nothing to do."""

import math

from synoptic.agent.body import Body
from synoptic.agent.skeleton import BONE_NAMES, PARENTS, skeleton_for
from synoptic.geometry.frames import Array, rotation


def standing_pose(body: Body) -> Array:
    """On the origin, facing -Y."""
    pose = skeleton_for(body).rest_local.copy()
    for index, name in enumerate(BONE_NAMES):
        bend = 80 if "UpperArm" in name else 14 if "LowerArm" in name else 0
        pose[index] = pose[index] @ rotation((1, 0, 0), math.radians(bend))
        if index:
            pose[index] = pose[PARENTS[index]] @ pose[index]
    return pose

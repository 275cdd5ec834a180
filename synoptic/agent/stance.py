"""How a body stands when it has nothing to do."""

from synoptic.agent.body import Body
from synoptic.agent.motor import Motor
from synoptic.geometry.frames import Array


def standing_pose(body: Body) -> Array:
    """On the origin, facing -Y."""
    return Motor(body, (0.0, 0.0, 0.0)).pose

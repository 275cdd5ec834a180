"""Lines and words for what has no mesh: stops, and the places where agents start."""

import numpy as np

from editor.tools.drawing import circle
from editor.tools.overlay import Color, polyline
from synoptic.geometry.frames import FRONT, UP, Array, rotation, transform_points, translation
from synoptic.model import Placement, Scene, Stop
from synoptic.model.machines import Action
from synoptic.scenes.cast import Cast

AGENT_COLOR: Color = (0.45, 0.72, 1.0, 1.0)


def ring(centre: Array, radius_m: float) -> Array:
    return polyline(circle(centre, UP, radius_m, 32))


def start_mark(position: Array, heading_rad: float, radius_m: float = 0.36) -> Array:
    """A ring that comes to a point at the front."""
    tip = np.array([(-0.4, -0.92, 0), np.multiply(FRONT, 1.45), (0.4, -0.92, 0)]) * radius_m
    to_world = translation(position) @ rotation(UP, heading_rad)
    return np.vstack([ring(position, radius_m), polyline(transform_points(to_world, tip))])


def legs(points: Array, loop: bool) -> Array:
    """The segments from each stop to the next."""
    return polyline(np.vstack([points, points[:1]]) if loop and len(points) > 2 else points)


def stop_title(scene: Scene, cast: Cast, stop: Stop) -> str:
    if (placement := scene.find(Placement, stop.placement)) is None:
        return ""
    obj = cast.of(placement)
    action = obj.find(Action, stop.action) if obj else None
    return f"{placement.name}: {action.name if action else stop.action or 'look'}"

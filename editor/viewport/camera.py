"""A turntable camera. Every movement gives a new one."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from synoptic.geometry.frames import Array, Vec2
from synoptic.geometry.view import View

_TAN_HALF_FOV = math.tan(math.radians(34) / 2)
_DISTANCE_LIMITS_M = (1e-3, 1e6)
_FILL = 0.86  # how much of the picture a framed thing takes

# Where the camera stands, as (yaw, pitch). At yaw zero it is in front, on -Y.
HOME: Vec2 = (math.radians(32), math.radians(20))
SIDES: dict[str, Vec2] = {
    "front": (0.0, 0.0),
    "back": (math.pi, 0.0),
    "right": (math.pi / 2, 0.0),
    "left": (-math.pi / 2, 0.0),
    "top": (0.0, math.pi / 2),
    "bottom": (0.0, -math.pi / 2),
}


@dataclass(frozen=True, eq=False)
class Camera:
    target: Array = field(default_factory=lambda: np.zeros(3))
    distance_m: float = 5.0
    yaw_rad: float = HOME[0]
    pitch_rad: float = HOME[1]
    always_orthographic: bool = False
    side: str | None = None  # a view along an axis is orthographic until it is orbited away from

    @property
    def orthographic(self) -> bool:
        return self.always_orthographic or self.side is not None

    @cached_property
    def axes(self) -> Array:
        """Rows: right, up and back, in the world."""
        sin, cos = math.sin(self.yaw_rad), math.cos(self.yaw_rad)
        rise, run = math.sin(self.pitch_rad), math.cos(self.pitch_rad)
        return np.array(
            [[cos, sin, 0.0], [-sin * rise, cos * rise, run], [sin * run, -cos * run, rise]]
        )

    def view(self, size_px: Vec2, scene_bounds: Array) -> View:
        """The clip planes take in the scene, and the floor for a good way round it."""
        _, up, back = self.axes
        reach_m = float(np.linalg.norm(np.abs(scene_bounds - self.target).max(axis=0)))
        reach_m = 2.0 ** math.ceil(math.log2(reach_m + 2))  # so that most edits leave the view be
        if self.orthographic:
            # Backing away changes nothing in the picture, and nothing is left behind the eye.
            away_m = 1.5 * reach_m + 4 * self.distance_m
            near_m, far_m = away_m / 100, 2 * away_m
        else:
            away_m = self.distance_m
            near_m, far_m = away_m / 50, 2 * reach_m + 40 * away_m
        return View.looking_at(
            self.target + back * away_m,
            self.target,
            size_px,
            fov_rad=2 * math.atan(_TAN_HALF_FOV * self.distance_m / away_m),
            orthographic=self.orthographic,
            up=up,
            near_m=near_m,
            far_m=far_m,
        )

    def orbited(self, yaw_rad: float, pitch_rad: float) -> "Camera":
        pitch = min(max(self.pitch_rad + pitch_rad, -math.pi / 2), math.pi / 2)
        return replace(self, yaw_rad=self.yaw_rad + yaw_rad, pitch_rad=pitch, side=None)

    def panned(self, offset_px: Vec2, height_px: float) -> "Camera":
        """What is as far away as the target follows the pointer."""
        metres_per_px = 2 * _TAN_HALF_FOV * self.distance_m / height_px
        right, up, _ = self.axes
        shift = (up * offset_px[1] - right * offset_px[0]) * metres_per_px
        return replace(self, target=self.target + shift)

    def zoomed(self, factor: float, about: Array | None = None) -> "Camera":
        """A factor below one goes nearer. The point stays where it is in the picture."""
        low, high = _DISTANCE_LIMITS_M
        distance_m = min(max(self.distance_m * factor, low), high)
        still = self.target if about is None else about
        target = still + (self.target - still) * distance_m / self.distance_m
        return replace(self, target=target, distance_m=distance_m)

    def from_side(self, side: str) -> "Camera":
        return replace(self, yaw_rad=SIDES[side][0], pitch_rad=SIDES[side][1], side=side)

    def with_other_projection(self) -> "Camera":
        return replace(self, always_orthographic=not self.orthographic, side=None)

    def framing(self, points: Array, aspect: float) -> "Camera":
        """Looking the same way, from as near as shows all of the points."""
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        local = (points - centre) @ self.axes.T
        slopes = np.array([aspect, 1.0]) * _TAN_HALF_FOV * _FILL
        nearer = np.zeros((len(local), 1)) if self.orthographic else local[:, 2:]
        # The eye must be behind each of the four planes that touch the points.
        high = (local[:, :2] + nearer * slopes).max(axis=0)
        low = (local[:, :2] - nearer * slopes).min(axis=0)
        distance_m = float(((high - low) / (2 * slopes)).max())
        distance_m = max(distance_m, 1.2 * float(nearer.max()), 10 * _DISTANCE_LIMITS_M[0])
        target = centre + (high + low) / 2 @ self.axes[:2]
        return replace(self, target=target, distance_m=distance_m)

    def looking_from(self, eye: ArrayLike, target: ArrayLike) -> "Camera":
        centre = np.array(target, float)
        x, y, z = (np.asarray(eye, float) - centre).tolist()
        level_m = math.hypot(x, y)
        return replace(
            self,
            target=centre,
            distance_m=max(math.hypot(level_m, z), _DISTANCE_LIMITS_M[0]),
            yaw_rad=math.atan2(x, -y) if level_m else 0.0,
            pitch_rad=math.atan2(z, level_m),
            side=None,
        )

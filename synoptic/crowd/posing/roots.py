"""Where bodies are shown: a moment behind where steering has them.

That takes out its jolts, and lets a foot be aimed with some knowledge of what is coming.
"""

import math

import numpy as np

from synoptic.agent.kinematics.vectors import MANY, Num, heading_of, wrapped
from synoptic.crowd.posing.columns import Columns, eased, spring
from synoptic.geometry.frames import Array

LAG_S = 0.2
_MOST_TURN_RAD_S = 2.4


class Roots(Columns):
    def __init__(self, places: Array) -> None:
        self.state = np.array([places, np.zeros_like(places)])  # x, y and heading, and their speeds
        # The speed still to be gained, and the turn to be made.
        self.gaining = np.zeros_like(places)
        self.onward = np.zeros_like(places)  # what is expected after that: a pull, a rate of turn

    @property
    def now(self) -> Array:
        return self.state[0]

    @property
    def speeds(self) -> Array:
        return self.state[1]

    def follow(self, position: Array, velocity: Array, heading: Array) -> None:
        now, speeds = self.state
        spring(self.state[:, :2], position, 2 / LAG_S)
        # Whoever is walking briskly, and more or less forward, faces the way that they are going.
        speed = np.hypot(*velocity)
        astray = wrapped(heading_of(*velocity) - heading)
        heading = heading + astray * eased(2 * speed - 0.5) * eased(3.5 - 2 * np.abs(astray))
        self.gaining[:2] += 0.4 * (velocity - speeds[:2] - self.gaining[:2])
        self.gaining[2] = wrapped(heading - now[2])
        spring(self.state[:, 2], now[2] + self.gaining[2], 2 / LAG_S, _MOST_TURN_RAD_S)
        # One that is slowing will stop, and not go into reverse.
        way = speeds[:2] / (np.hypot(*speeds[:2]) + 1e-6)
        braking = np.minimum((self.gaining[:2] * way).sum(axis=0), 0.0)
        self.onward[:2] = MANY.clip((self.gaining[:2] - braking * way) / LAG_S, -1.2, 1.2)
        self.onward[2] = speeds[2]

    def after(self, seconds: Num) -> Array:
        """A guess at x, y and heading."""
        made, later_s = -np.expm1(seconds * (-2 / LAG_S)), np.maximum(seconds - LAG_S, 0.0)
        guess = self.now.copy()
        guess[:2] += self.speeds[:2] * seconds + self.gaining[:2] * (seconds - made * (LAG_S / 2))
        guess[:2] += self.onward[:2] * (0.3 * later_s * later_s)
        turn, most = (
            self.gaining[2] * made + self.onward[2] * 0.4 * later_s,
            _MOST_TURN_RAD_S * seconds,
        )
        guess[2] += np.minimum(np.maximum(turn, -most), most)
        return guess


def carried(places: Array, motion: Array) -> Array:
    """Rows of x, y and heading, after the floor has made that movement."""
    x, y, heading = places
    (a, b, _, east), (c, d, _, north) = motion[:2].tolist()
    return np.array([a * x + b * y + east, c * x + d * y + north, heading + math.atan2(c, a)])

"""One arm's channels. From the bottom: background, travel, carry and object."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from synoptic.agent.body import Body
from synoptic.agent.channels import Fade, Spring, Track
from synoptic.agent.hands import RELAXED, Side, finger_frames
from synoptic.agent.kinematics.arm import (
    RANGES,
    Chest,
    Hand,
    hand_at,
    keeping_palm,
    seen_from,
    solve_arm,
    solve_within_limits,
)
from synoptic.agent.kinematics.trunk import Lean
from synoptic.agent.kinematics.vectors import RIGHT, clamp
from synoptic.agent.resting import CARRYING, Lap, blend, carried_down, hanging, kept_level, on_lap
from synoptic.agent.walking.poise import ASIDE_RATE
from synoptic.geometry.frames import Array
from synoptic.sim.requests import BodyPart, Site

_MOST_RAD_A_TICK = 0.12
_MOST_SWIVEL_A_TICK = 0.025


@dataclass(eq=False)
class Anchor:
    """Where the hand must be: on a site that may move, or else in the world."""

    hand_to_site: Array
    site: Site | None
    planned: Sequence[float]  # the angles that were expected to put it there
    pull: Track[float] = field(default_factory=lambda: Track(1.0))  # rises as the hand arrives

    @property
    def to_world(self) -> Array:
        return self.site.to_world @ self.hand_to_site if self.site else self.hand_to_site


class ArmChannels:
    def __init__(self, body: Body, side: int) -> None:
        self.side = side
        self.name: Side = "right" if side == RIGHT else "left"
        self.limb: BodyPart = "right_hand" if side == RIGHT else "left_hand"
        self.angles: Sequence[float] = hanging(body, Lean())
        self.lap: Lap | None = None
        self.carry: Sequence[float] = CARRYING
        self.carrying = Fade()
        self.path: Track[Sequence[float]] = Track(self.angles)
        self.working = Fade()
        self.anchor: Anchor | None = None
        self.swivel = Track(0.0)
        self.stretch = 0.0  # over 1, the anchor is out of reach
        self.fingers = Track((RELAXED, finger_frames(body, self.name, RELAXED)))
        self._body = body
        self.aside = Spring(ASIDE_RATE)
        self._swivel_offset = 0.0

    @property
    def curl(self) -> Array:
        return self.fingers.value[0]

    def carry_when(self, seated: float) -> Sequence[float]:
        lap = self.lap
        return carried_down(self.carry, seated, lap.raised_rad) if seated and lap else self.carry

    def play_fingers(self, curls: Array) -> None:
        frames = finger_frames(self._body, self.name, curls)
        self.fingers.play(list(zip(curls, frames, strict=True)))

    def freeze(self) -> None:
        """Stay just so, moving with the chest."""
        self.anchor, self._swivel_offset, self.stretch = None, 0.0, 0.0
        self.path.hold(self.angles)
        self.working.cut_in()

    def advance(
        self, chest: Chest, lean: Lean, seated: float, swing: float, aside: float
    ) -> Sequence[float]:
        self.fingers.advance()
        working, carrying = self.working.advance(), self.carrying.advance()
        wanted = self.path.advance()
        if self.anchor:
            wanted = self._anchored(self.anchor, chest, wanted)
        if working < 1:
            idle = list(hanging(self._body, lean))
            if seated and self.lap:
                lying = on_lap(chest, self._body.height_m, self.lap.hand)
                idle = blend(idle, blend(self.lap.upright, lying, seated**12), seated)
                midway = math.sqrt(4 * seated * (1 - seated))
                idle[3] += midway * self.lap.detour_rad  # round the thigh, not through it
                idle[5] += midway * 1.4 * self.lap.detour_rad
            idle[2] += swing - 0.25 * abs(swing)
            idle[5] += 0.45 * (swing + abs(swing))
            if carrying:
                idle = blend(idle, kept_level(self.carry_when(seated), lean), carrying)
            idle[3] += self.aside.toward(aside) * clamp(1.6 - idle[5], 0.0, 1.0)
            wanted = blend(idle, wanted, working) if working else idle
        self.angles = [
            clamp(clamp(angle, low, high), was - _MOST_RAD_A_TICK, was + _MOST_RAD_A_TICK)
            for angle, was, (low, high) in zip(wanted, self.angles, RANGES, strict=True)
        ]
        return self.angles

    def _anchored(self, anchor: Anchor, chest: Chest, path: Sequence[float]) -> Sequence[float]:
        """Makes up for sway, breath and whatever else the plan did not foresee."""
        swivel, pull = self.swivel.advance(), anchor.pull.advance()
        if not pull:
            return path
        hand: Hand = seen_from(chest, self._body.height_m, hand_at(anchor.to_world, self.side))
        first = swivel + 0.96 * self._swivel_offset
        first += clamp(_squeeze_rad(self.angles), 0.0, _MOST_SWIVEL_A_TICK)
        solution, used = solve_within_limits(hand, first)
        if abs(used - first) > _MOST_SWIVEL_A_TICK:
            used = first + float(np.sign(used - first)) * _MOST_SWIVEL_A_TICK
            solution = solve_arm(hand, used)
        solution = keeping_palm(hand, used, solution)
        self._swivel_offset, self.stretch = used - swivel, solution.stretch
        triples = zip(path, solution.angles, anchor.planned, strict=True)
        return [angle + pull * (solved - planned) for angle, solved, planned in triples]


def _squeeze_rad(angles: Sequence[float]) -> float:
    """How much farther the upper arm lies across the chest than the armpit has room for."""
    flexion, abduction = angles[2:4]
    return -abduction - 0.2 - 0.32 * max(flexion, 0.0)

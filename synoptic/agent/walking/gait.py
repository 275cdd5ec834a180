"""Footsteps under a body whose way over the floor is already known.

Each step is aimed at where the body will be while that foot bears it. So one rule gives walking,
starting, turning on the spot, side and back steps, and a last step that lands on the target.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from synoptic.agent.channels import Track, ticks_in
from synoptic.agent.kinematics.leg import Foot
from synoptic.agent.kinematics.vectors import LEFT, RIGHT, clamp, smoothstep, wrapped
from synoptic.agent.space.obstacles import Obstacles
from synoptic.sim.actor import TICK_S

Root = Sequence[float]  # x, y and a heading that is never wrapped

STANCE_X = 0.056  # in heights
NARROWEST = 0.092
TOE_OUT = 0.1
STRIKE_TICKS = 7
_LONG_STEP = 0.3
_SHOE = np.array(
    [(-0.01, 0.04, 0.092, 0.0), (0.035, 0.035, 0.035, 0.17), (0.027, 0.03, 0.032, 0.035)]
)


@dataclass
class Footstep:
    side: int
    start: Foot
    end: Foot
    ticks: int
    pause: int  # with both feet down, afterwards
    stride: float  # 0 for a shuffle, 1 for a full step forward
    bulge_m: float
    detour: tuple[float, float] = (0.0, 0.0)
    done: int = 0


def home(height_m: float, root: Root, side: int, wider_m: float = 0.0) -> Foot:
    x, y, heading = root
    out = side * (STANCE_X * height_m + wider_m)
    return Foot(x - math.cos(heading) * out, y - math.sin(heading) * out, heading - side * TOE_OUT)


class Gait:
    def __init__(self, height_m: float, root: Root) -> None:
        self.planted = {side: home(height_m, root, side) for side in (LEFT, RIGHT)}
        self.step: Footstep | None = None
        self.settled = True  # no step is wanted but the one under way
        self.landed: int | None = None  # the side that came down in this tick
        # What a foot must keep out of, as it will be after each of so many ticks.
        self.obstacles: Callable[[list[int]], Obstacles] = lambda _: Obstacles()
        self._height_m = height_m
        self._last: Footstep | None = None
        self._since = 99
        self._strike = 0.0  # how far the foot that has just landed has still to roll

    @property
    def bearing(self) -> int:
        """The side that takes the weight, or 0 for both."""
        if self.step:
            return -self.step.side if self.step.done < 0.7 * self.step.ticks else self.step.side
        return self._last.side if self._last and not self.settled else 0

    def take_over(
        self, step: Footstep | None, last: Footstep | None, since: int, strike: float
    ) -> None:
        """From another gait, in the middle of a step or so many ticks after the last."""
        self.step, self._last, self._since, self._strike = step, last, since, strike
        self.settled = False

    def slack_m(self, side: int) -> float:
        """How much higher than planned a foot in the air may pass. The hips come down first."""
        if self.step and self.step.side == side:
            u = self.step.done / self.step.ticks
            return self._height_m * math.sin(math.pi * u) * (0.1 * (0.85 - u))
        return 0.0

    def advance(self, root: Track[Root], tiptoe_rad: float) -> dict[int, Foot]:
        self.landed = None
        self._since += 1
        if root.remaining:
            self.settled = False
        if self.step:
            self.step.done += 1
            if self.step.done == self.step.ticks:
                self.planted[self.step.side], self.landed = self.step.end, self.step.side
                self._strike = self.step.end.pitch - self._heel_rise(self.step.end, root.value)
                self._last, self.step, self._since = self.step, None, 0
        elif not self.settled and (self._last is None or self._since >= self._last.pause):
            step = self._next_step(root)
            self.step = step and self._cleared(step)
            self.settled = self.step is None and not root.remaining
        feet = {}
        for side, foot in self.planted.items():
            if self.step and self.step.side == side and self.step.done:
                foot = self._swinging(self.step)
            else:
                foot = Foot(foot.x, foot.y, foot.heading, 0.0, self._roll(side, root.value))
            if tiptoe_rad:
                pitch = foot.pitch + tiptoe_rad * (1 - max(foot.pitch, 0.0) / 0.9)
                foot = foot._replace(pitch=pitch)
            feet[side] = foot
        return feet

    def _roll(self, side: int, root: Root) -> float:
        pitch = self._heel_rise(self.planted[side], root)
        if self._last and self._last.side == side and self._since < STRIKE_TICKS:
            pitch += self._strike * (1 - smoothstep(self._since / STRIKE_TICKS))
        return pitch

    def _heel_rise(self, foot: Foot, root: Root) -> float:
        behind = -_ahead_of(root, foot) / self._height_m
        return 0.85 * clamp((behind - 0.04) / 0.21, 0.0, 1.1) ** 1.5

    def _swinging(self, step: Footstep) -> Foot:
        u, start, end = step.done / step.ticks, step.start, step.end
        along = smoothstep((u - 0.06) / 0.88)
        arc = math.sin(math.pi * u)
        midway = math.sin(math.pi * along)
        out = step.side * step.bulge_m * midway
        heading = start.heading + (end.heading - start.heading) * along
        pitch = start.pitch + (end.pitch - start.pitch) * smoothstep((u - 0.15) / 0.85)
        return Foot(
            start.x + (end.x - start.x) * along - math.cos(heading) * out + step.detour[0] * midway,
            start.y + (end.y - start.y) * along - math.sin(heading) * out + step.detour[1] * midway,
            heading,
            (0.014 + 0.006 * step.stride) * self._height_m * arc * (1.25 - 0.25 * arc * arc),
            pitch + (0.12 + 0.2 * step.stride) * math.sin(math.pi * min(1.3 * u, 1.0)) ** 2,
            (0.4 + 0.6 * step.stride) * max(min((u - 0.12) / 0.25, (0.97 - u) / 0.5), 0.0),
        )

    def _next_step(self, root: Track[Root]) -> Footstep | None:
        height = self._height_m
        soon, later = root.ahead(15), root.ahead(35)
        velocity = [(b - a) / (20 * TICK_S) for a, b in zip(soon, later, strict=True)]
        forward = velocity[0] * math.sin(soon[2]) - velocity[1] * math.cos(soon[2])
        sideways = -velocity[0] * math.cos(soon[2]) - velocity[1] * math.sin(soon[2])
        stride = clamp(forward / (0.6 * height) - 0.4 * abs(velocity[2]), 0.0, 1.0)
        pace = (height / 1.75) ** 0.3
        ticks, pause = (
            ticks_in((0.33 + 0.09 * stride) * pace),
            ticks_in((0.06 + 0.04 * stride) * pace),
        )
        steps = {side: self._aim(root, side, ticks, pause, sideways) for side in (LEFT, RIGHT)}
        needs = {}
        for side, step in steps.items():
            start, end = step.start, step.end
            needs[side] = math.dist(start[:2], end[:2]) / height
            needs[side] += 0.14 * abs(end.heading - start.heading)
        least = 0.05 if root.remaining > 2 * ticks else 0.024
        if self._last and self._since < 20 and needs[-self._last.side] > least:
            return steps[-self._last.side]
        leading = 0.05 * (sideways / height - 0.3 * velocity[2])
        side = RIGHT if needs[RIGHT] + leading > needs[LEFT] - leading else LEFT
        return steps[side] if needs[side] > least else None

    def _cleared(self, step: Footstep) -> Footstep:
        """Moves the landing, and bends the swing, out of whatever the foot would be in."""
        standing = self.obstacles([step.ticks, 2 * (step.ticks + step.pause)])
        for _ in range(2):
            x, y = self._way_out(standing, [step.end, step.end])
            if not (x or y):
                break
            step.end = step.end._replace(x=step.end.x + x, y=step.end.y + y)
        moments = [round(share * step.ticks) for share in (0.35, 0.5, 0.65)]
        feet = [self._swinging(replace(step, done=done)) for done in moments]
        step.detour = self._way_out(self.obstacles(moments), feet)
        if math.dist(step.start[:2], step.end[:2]) > _LONG_STEP * self._height_m:
            self._round_corners(step, standing.still())
        return step

    def _round_corners(self, step: Footstep, obstacles: Obstacles) -> None:
        """In a long swing the toe is quick enough to cut a corner between two looks."""
        moments = range(round(0.25 * step.ticks), round(0.8 * step.ticks))
        for _ in range(3):
            feet = [self._swinging(replace(step, done=done)) for done in moments]
            x, y = self._way_out(obstacles, feet, 0.008)
            if not (x or y):
                return
            step.detour = step.detour[0] + 1.5 * x, step.detour[1] + 1.5 * y

    def _way_out(
        self, obstacles: Obstacles, feet: list[Foot], margin_m: float = 0.018
    ) -> tuple[float, float]:
        """For a foot at each of the obstacles' moments."""
        ahead, up, radii = _SHOE[..., None] * self._height_m
        x, y, heading, lift_m = np.array(feet).T[:4]
        points = np.array([x + np.sin(heading) * ahead, y - np.cos(heading) * ahead, up + lift_m])
        distances, slopes = obstacles.slopes(points)
        depths = (radii + margin_m - distances).ravel()
        way = slopes[:2].reshape(2, -1)[:, depths.argmax()]
        away_x, away_y = (way * clamp(float(depths.max()), 0.0, 0.07)).tolist()
        return away_x, away_y

    def _aim(
        self, root: Track[Root], side: int, ticks: int, pause: int, sideways: float
    ) -> Footstep:
        height, other = self._height_m, self.planted[-side]
        landing = root.ahead(ticks)
        bearing = root.ahead(ticks + round(0.38 * (ticks + 2 * pause)))
        leaving = root.ahead(2 * (ticks + pause))
        wider_m = 0.45 * abs(sideways) * (ticks + pause) * TICK_S
        x, y, *_ = home(height, bearing, side, wider_m if root.remaining > ticks + 15 else 0.0)
        # The foot on the inside of a turn opens ahead of it, so that the other can follow.
        turn = leaving[2] - landing[2]
        heading = landing[2] + clamp(turn * (0.9 if turn * side < 0 else 0.5), -0.55, 0.55)
        opening = clamp(side * (other.heading - heading) + TOE_OUT, -0.18, 1.15)
        heading = other.heading - side * opening
        for facing in (landing[2], (heading + other.heading) / 2):
            out_x, out_y = -side * math.cos(facing), -side * math.sin(facing)
            short = NARROWEST * height - (x - other.x) * out_x - (y - other.y) * out_y
            if short > 0:
                x, y = x + out_x * short, y + out_y * short
        start = self.planted[side]._replace(pitch=self._roll(side, root.value))
        end = Foot(x, y, heading)
        stride = clamp(_ahead_of(start, end) / (0.55 * height), 0.0, 1.0)
        strike = 0.26 * clamp(_ahead_of(landing, end) / (0.13 * height), 0.0, 1.0)
        end = end._replace(pitch=self._heel_rise(end, landing) - strike)
        facing = (root.value[2] + landing[2]) / 2
        middle = ((start.x + x) / 2 - other.x, (start.y + y) / 2 - other.y)
        apart = -side * (middle[0] * math.cos(facing) + middle[1] * math.sin(facing))
        bulge_m = clamp(NARROWEST * height - apart, 0.0, 0.06 * height)
        return Footstep(side, start, end, ticks, pause, stride, bulge_m)


def _ahead_of(origin: Sequence[float], foot: Foot) -> float:
    heading = origin[2] + wrapped(foot.heading - origin[2]) / 2
    return (foot.x - origin[0]) * math.sin(heading) - (foot.y - origin[1]) * math.cos(heading)

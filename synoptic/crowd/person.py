"""One member of a crowd: the world's Actor, and whoever is sent on errands."""

import math
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from synoptic.agent.body import Body
from synoptic.agent.envelope import clearance_m
from synoptic.crowd import needs, transfers
from synoptic.crowd.choosing import Chooser, action_of
from synoptic.crowd.itineraries import Itinerary
from synoptic.crowd.legs import Legs
from synoptic.crowd.sketch import Sketch
from synoptic.crowd.steering import STEER_TICKS
from synoptic.geometry.frames import Array, translation
from synoptic.model import Action, Step
from synoptic.sim.actor import TICK_S, Activity
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.requests import BodyPart, Request, Rest, Site, Transfer

if TYPE_CHECKING:
    from synoptic.crowd.crowd import Crowd

Errand: TypeAlias = Generator[float | None, None, Failure | None]
"""Yields to let time pass: a number of seconds, or None for a moment. Closing it calls it off."""


@dataclass(eq=False)
class Outing:
    """An errand that a person was sent on, and how that went."""

    errand: Errand
    wake_s: float = 0.0
    finished: bool = False
    failure: Failure | None = None


class Person:
    capacity = 5

    def __init__(self, crowd: "Crowd", row: int, name: str, body: Body) -> None:
        self.crowd, self.row, self.name, self.body = crowd, row, name, body
        self.radius_m = crowd.rows.radius[row] = clearance_m(body)
        self.pace_m_s = crowd.rows.pace[row] = (
            0.7 * body.height_m * crowd.world.rng.uniform(0.9, 1.08)
        )
        self.outing: Outing | None = None
        self.doing = ""  # for a designer to read: "queueing for Fridge"
        self.setbacks: deque[Failure] = deque(maxlen=20)  # why it skipped stops of its route
        self.queueing = False  # or waiting for a turn, so that its place is not to be taken
        self.has_walked = False  # in the action that it is doing
        self.stepping_out_of: Instance | None = None  # a cab in which an action left it
        self._carried_tick = -math.inf
        self.legs = Legs(self)
        self._sketch = Sketch(self)

    @property
    def position(self) -> Array:
        return self.crowd.rows.position[self.row].copy()

    @property
    def heading_rad(self) -> float:
        return float(self.crowd.rows.heading[self.row])

    @property
    def hands(self) -> tuple[BodyPart, ...]:
        both: tuple[BodyPart, ...] = ("right_hand", "left_hand")
        return both if self.body.hand == "right" else both[::-1]

    def send(self, errand: Errand) -> Outing:
        """Start an errand, in place of any other."""
        self.stop()
        self.outing = Outing(errand)
        self.crowd.stir()
        return self.outing

    def stop(self) -> None:
        """Call off its errand, and any action that it is doing."""
        if outing := self.outing:
            outing.errand.close()
            self._end(outing, Failure("called-off", f"{self.name} was called away."))
        self.crowd.world.abort(self)

    def think(self) -> None:
        outing, task = self.outing, self.crowd.world.task(self)
        if outing and not (task and task.guest):
            try:
                outing.wake_s = self.crowd.now_s + (next(outing.errand) or 0.0)
            except StopIteration as finished:
                self._end(outing, finished.value)

    def report_stuck(self, how: str) -> Failure:
        """Notes it for the crowd's report, and gives the failure."""
        x, y, z = self.position
        failure = Failure("stuck", f"{self.name} {how}, at ({x:.1f}, {y:.1f}, {z:.1f}).")
        self.crowd.note_stuck(self, failure)
        return failure

    def approach(self, request: Transfer, short_m: float = 1.0) -> Activity:
        """Claim a spot in the region, and come within this distance of it, in stride."""
        stance = yield from transfers.approach(self, request, short_m)
        return stance if isinstance(stance, Failure) else None

    def obstacle_before(self, point: Array) -> tuple[Instance, Action] | None:
        x, y, z = point.tolist()
        if self.crowd.ground.level_under(z) == self.legs.level_number and self.legs.way_to((x, y)):
            return None
        goals = needs.around(self, point, 0.7)
        way = Chooser(self, {}).choose(goals, "there") if goals else None
        obstacle = next(way.obstacles(), None) if isinstance(way, Itinerary) else None
        return (obstacle.instance, action_of(obstacle)) if obstacle else None

    def leave_seat(self) -> Activity:
        """For a seat that has no action to get up with."""
        if self.touching("backside"):
            return (yield from self.perform(Rest(step=Step("move", "backside"), limb="backside")))
        return None

    def carry(self, motion: Array) -> None:
        """A ride waits for whoever is ahead; a floor that moves does not."""
        crowd, row, tick = self.crowd, self.row, self.crowd.world.tick
        starts, self._carried_tick = tick > self._carried_tick + 1, tick
        if starts or tick % STEER_TICKS == 0:
            crowd.rows.held_up[row] |= starts and self._is_hemmed_in()
            here = crowd.rows.position[row]
            self.drift((motion[:2, :3] @ here + motion[:2, 3] - here[:2]) / TICK_S)
        if not (crowd.rows.held_up[row] and crowd.world.presence.is_riding(self)):
            self.shift(motion)

    @property
    def is_carried(self) -> bool:
        return self.crowd.world.tick <= self._carried_tick + 1

    def drift(self, velocity: Array) -> None:
        """Tells the others that it is being taken this way, and cannot step aside."""
        rows = self.crowd.rows
        rows.drift[self.row], rows.carried_s[self.row] = velocity, self.crowd.now_s
        self.crowd.stir()

    def shift(self, motion: Array) -> None:
        """Move the whole body, without a step."""
        rows, row = self.crowd.rows, self.row
        (cos, _, _, east), (sin, _, _, north), (_, _, _, up), _ = motion.tolist()
        x, y, z = rows.position[row].tolist()
        rows.position[row] = cos * x - sin * y + east, sin * x + cos * y + north, z + up
        x, y = rows.home[row].tolist()
        if (east or north or sin) and not math.isnan(x):
            rows.home[row] = cos * x - sin * y + east, sin * x + cos * y + north
        if sin:
            rows.heading[row] += math.atan2(sin, cos)
            rows.facing[row] += math.atan2(sin, cos)

    def perform(self, request: Request) -> Activity:
        return self._sketch.perform(request)

    def relax(self) -> Activity:
        self.has_walked = False
        if self.outing:  # it may be dozing through a wait that has been cut short
            self.outing.wake_s = min(self.outing.wake_s, self.crowd.now_s)
            self.crowd.stir()
        self._sketch.relax()
        yield from ()
        return None

    def update(self) -> None:
        """Nothing: the crowd moves everybody at once."""

    def touching(self, limb: BodyPart) -> Site | None:
        site = self._sketch.hands.on.get(limb)
        return site if site and site.instance.present else None

    def limb_to_world(self, limb: BodyPart) -> Array:
        return self._sketch.hands.to_world(limb)

    def start_holding(self, limb: BodyPart, grip: Site, take: Callable[[Array], None]) -> None:
        hands = self._sketch.hands
        hands.move(limb, hands.resting_point(limb, carrying=True), 0.0)
        hands.on[limb] = grip
        take(hands.to_world(limb) @ translation(-grip.surface.triangles.mean(axis=(0, 1))))

    def _is_hemmed_in(self) -> bool:
        return len(self.crowd.near(self.position, 2 * self.radius_m + 0.12)) > 1

    def _end(self, outing: Outing, failure: Failure | None) -> None:
        outing.finished, outing.failure, self.outing, self.doing = True, failure, None, ""
        if self.crowd.world.task(self) is None:
            self.legs.unclaim()

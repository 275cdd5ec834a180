"""Close work without a posed body: it has to be within reach, and it takes its natural time."""

import math
from collections.abc import Generator
from typing import TYPE_CHECKING

import numpy as np

from synoptic.agent.envelope import highest_reach_m, horizontal_reach_m
from synoptic.crowd.bearing import bear
from synoptic.crowd.hands import Hands
from synoptic.crowd.legs import facing
from synoptic.crowd.places import facing_freely, round_about
from synoptic.crowd.steering import STEER_TICKS
from synoptic.crowd.sweeps import Sweep
from synoptic.crowd.transfers import STRETCH, points_on, settle, transfer
from synoptic.geometry.frames import Array, Vec2, transform_points, unit
from synoptic.model import Step
from synoptic.model.steps import ease
from synoptic.sim.actor import TICK_S, Activity
from synoptic.sim.failure import Failure
from synoptic.sim.requests import (
    Attend,
    Bear,
    BodyPart,
    Displace,
    Grasp,
    Offer,
    Operate,
    Place,
    Release,
    Request,
    Rest,
    Ride,
    Site,
    Speak,
    ToMouth,
    Touch,
    Transfer,
)
from synoptic.sim.targets import floor_around

if TYPE_CHECKING:
    from synoptic.crowd.person import Person

_HAND_M_S, _WORKING_M_S = 1.2, 0.7
_FOOT_REACH = 0.45  # in heights, both out and up


class Sketch:
    def __init__(self, person: "Person") -> None:
        self._person = person
        self.hands = Hands(person)
        self._stood_at = person.legs.here
        self._working = 0
        self._on_a_ride = False  # also between two stretches of it

    def perform(self, request: Request) -> Activity:
        person = self._person
        match request:
            case Transfer():
                if not request.step.follow:
                    yield from self.stand_up()
                    self._draw_in()
                failure = yield from transfer(person, request)
            case Ride():
                failure = yield from self._ride(request)
            case Bear():
                failure = yield from bear(person, request)
            case _:
                self._working += 1
                try:
                    self._pin()
                    failure = yield from self._work(request)
                finally:
                    self._working -= 1
                    self._pin()
        if failure is None:
            request.progress = 1.0
        return failure

    def relax(self) -> None:
        self._draw_in()
        if "backside" not in self.hands.on:
            self._person.legs.stand(None)
            self._person.crowd.rows.escaping[self._person.row] = False

    def take_over(self, seat: Site | None, stood_at: Vec2) -> None:
        """From a posed body that is at rest, and may be seated."""
        person, self.hands = self._person, Hands(self._person)
        if seat:
            self._stood_at, self.hands.on["backside"] = stood_at, seat
            person.crowd.rows.escaping[person.row] = True
            x, y, _ = seat.centre().tolist()
            person.crowd.rows.position[person.row, :2] = x, y
            person.legs.stand((x, y), person.heading_rad)
        self._pin()

    def stand_up(self) -> Generator[None, None, None]:
        if self.hands.on.pop("backside", None):
            person = self._person
            person.legs.stand(person.legs.roads().nearest_free(self._stood_at))
            yield from self._pass(None, 0.5)
            yield from settle(person)
            person.crowd.rows.escaping[person.row] = False
            self._pin()

    def _work(self, request: Request) -> Activity:
        hands, person = self.hands, self._person
        match request:
            case Touch(limb="backside"):
                yield from self._sit(request)
            case Touch():
                return (yield from self._touch(request))
            case Place():
                return (yield from self._place(request))
            case Operate():
                return (yield from self._operate(request))
            case Grasp(limb=limb):
                yield from self._pass(request, 0.3)
                if request.lifts:
                    hands.lift_off(limb)
            case Rest(limb="backside") | Release(limb="backside"):
                yield from self.stand_up()
            case Rest(limb=limb) | Release(limb=limb):
                yield from self._pass(request, self._bring_back(limb))
            case ToMouth(limb=limb, tool=tool):
                held = person.crowd.world.held(person, limb)
                tip = tool.centre() if tool else held.to_world[:3, 3] if held else hands.point(limb)
                yield from self._bring(request, limb, tip, hands.mouth())
            case Offer(limb=limb, to=other):
                yield from self._face(other.position)
                between = (person.position + other.position) / 2
                between[2] += 0.6 * person.body.height_m
                yield from self._bring(request, limb, hands.point(limb), between)
            case Displace():
                yield from self._displace(request)
            case Attend():
                yield from self._face(request.point)
                yield from self._pass(request, 0.9)
            case Speak(to=listener):
                if listener:
                    yield from self._face(listener.position)
                yield from self._pass(request, 0.0)
        return None

    def _touch(self, request: Touch) -> Activity:
        limb, hands = request.limb, self.hands
        each = [points_on([site]) for site in request.sites]
        found = yield from self._reach(request, np.vstack(each), request.sites[0].surface.name)
        if isinstance(found, Failure):
            return Failure(found.code, found.sentence, (request.sites[0].surface.id,))
        site = request.sites[
            int(np.searchsorted(np.cumsum([len(e) for e in each]), found, "right"))
        ]
        tip = request.tool.centre() if request.tool else hands.point(limb)
        yield from self._bring(request, limb, tip, np.vstack(each)[found])
        if request.tool is None:
            hands.on[limb] = site
            hands.anchor(limb)
        return None

    def _place(self, request: Place) -> Activity:
        points = np.array([request.container.slot_to_world(slot)[:3, 3] for slot in request.slots])
        found = yield from self._reach(request, points, request.slots[0].name)
        if isinstance(found, Failure):
            return Failure(found.code, found.sentence, (request.slots[0].id,))
        limb, held = request.limb, request.held
        yield from self._bring(request, limb, held.to_world[:3, 3], points[found])
        while math.dist(held.to_world[:3, 3], points[found]) > 0.02:  # the body was still moving
            self.hands.move(
                limb, self.hands.point(limb) + points[found] - held.to_world[:3, 3], 0.0
            )
            yield
        return None

    def _reach(
        self, request: Touch | Place, points: Array, name: str
    ) -> Generator[None, None, int | Failure]:
        """Which of the points to go to, after a step toward them if need be."""
        person, body = self._person, self._person.body
        heights = points[:, 2] - person.position[2]
        reaches = np.array([STRETCH * horizontal_reach_m(body, z) for z in heights])
        highest_m = highest_reach_m(body)
        if request.limb.endswith("foot"):
            highest_m = _FOOT_REACH * body.height_m
            reaches = highest_m * (heights <= highest_m)
        whose = f"a {body.height_m:.2f} m agent reaches"
        if heights.min() > highest_m:
            sentence = f"{name} is {heights.min():.2f} m up; {whose} {highest_m:.2f} m."
            return Failure("out-of-reach", sentence)

        def short_m() -> Array:
            return np.hypot(*(points[:, :2] - person.legs.here).T) - reaches

        tied = "backside" in self.hands.on or any(map(self.hands.is_anchored, person.hands))
        if short_m().min() > 0 and not tied:
            nearest = points[short_m().argmin()]
            floor = floor_around((*nearest[:2], person.position[2]), 1.2, name)
            walk = Transfer(step=Step("transfer"), places=(floor,), upcoming=(request,))
            if failure := (yield from transfer(person, walk)):
                return failure
        best = int(short_m().argmin())
        if (missing_m := short_m()[best]) > 0.05:
            away = f"{missing_m + reaches[best]:.2f} m from where {person.name} can stand"
            return Failure("out-of-reach", f"{name} is {away}; {whose} {reaches[best]:.2f} m.")
        spot = round_about(person.legs.here, 0.01)
        if not len(facing_freely(spot, person.legs.level, points[best, None])):
            return Failure(
                "out-of-reach", f"{name} is behind a wall from where {person.name} stands."
            )
        return best

    def _operate(self, request: Operate) -> Activity:
        joint = request.part.joint
        assert joint is not None
        start = transform_points(
            np.linalg.inv(request.instance.part_to_world(request.part.id)),
            self.hands.point(request.limb),
        )
        ends = [transform_points(joint.motion(v), start) for v in (request.start, request.end)]
        ticks = _ticks(request.step.duration_s or 0.3 + math.dist(*ends) / _WORKING_M_S)
        sweep = Sweep(self._person, request)
        for tick in range(1, ticks + 1):
            if tick % STEER_TICKS == 1 and (failure := (yield from sweep.await_room())):
                return failure
            request.advance(ease(request.step.easing, tick / ticks))
            yield
        return None

    def _displace(self, request: Displace) -> Generator[None, None, None]:
        hands, limb = self.hands, request.limb
        if request.thrown:
            yield from self._face(request.toward)
        swing = 0.3 * unit(request.toward - hands.point(limb)) + (0, 0, 0.25 * request.thrown)
        hands.move(limb, hands.point(limb) + swing, 0.3)
        yield from self._pass(None, 0.3 if request.thrown else 0.1)
        request.launch()
        yield from self._pass(request, self._bring_back(limb))

    def _sit(self, request: Touch) -> Generator[None, None, None]:
        person, here = self._person, self._person.legs.here
        site = min(request.sites, key=lambda each: math.dist(each.centre()[:2], here))
        x, y, _ = site.centre().tolist()
        self._stood_at, person.crowd.rows.escaping[person.row] = here, True
        person.legs.stand(here, facing((x, y), here))
        yield from settle(person)
        person.legs.stand((x, y), facing((x, y), here))
        person.legs.unclaim()
        yield from self._pass(request, 1.4)
        self.hands.on["backside"] = site

    def _ride(self, request: Ride) -> Activity:
        """Never ends: the world closes it."""
        person, end = self._person, request.ahead[-1]
        self._on_a_ride = person.crowd.rows.escaping[person.row] = True
        self._pin()
        person.legs.unclaim()
        person.legs.stand(None, facing(person.legs.here, (end[0], end[1])))
        while True:
            yield

    def _face(self, point: Array) -> Generator[None, None, None]:
        person, here = self._person, self._person.legs.here
        if not any(map(self.hands.is_anchored, person.hands)) and "backside" not in self.hands.on:
            person.legs.stand(here, facing(here, (point[0], point[1])))
            yield from settle(person)

    def _bring(
        self, request: Request, limb: BodyPart, tip: Array, point: Array
    ) -> Generator[None, None, None]:
        """The limb moves so that the tip, which goes with it, ends at the point."""
        duration_s = request.step.duration_s or 0.35 + math.dist(tip, point) / _HAND_M_S
        self.hands.move(limb, self.hands.point(limb) + point - tip, duration_s)
        if not self._person.crowd.world.held(self._person, limb):
            self.hands.on.pop(limb, None)
        yield from self._pass(request, duration_s)
        yield

    def _bring_back(self, limb: BodyPart) -> float:
        hands, carrying = self.hands, bool(self._person.crowd.world.held(self._person, limb))
        point = hands.resting_point(limb, carrying)
        duration_s = 0.2 + math.dist(hands.point(limb), point) / _HAND_M_S
        hands.move(limb, point, duration_s)
        if not carrying:
            hands.on.pop(limb, None)
        return duration_s

    def _draw_in(self) -> None:
        self._on_a_ride = False
        grips = self._person.crowd.world.possessions.grips
        for limb in self.hands.in_use():
            if (grip := grips.get((self._person, limb))) is None or grip.carries:
                self._bring_back(limb)
        self._pin()

    def _pin(self) -> None:
        on, anchored = self.hands.on, self.hands.is_anchored
        busy = self._working or self._on_a_ride or "backside" in on or any(map(anchored, on))
        self._person.crowd.rows.pinned[self._person.row] = bool(busy)

    def _pass(self, request: Request | None, natural_s: float) -> Generator[None, None, None]:
        ticks = _ticks((request and request.step.duration_s) or natural_s)
        for tick in range(1, ticks + 1):
            if request:
                request.progress = tick / ticks
            yield


def _ticks(duration_s: float) -> int:
    return max(round(duration_s / TICK_S), 1)

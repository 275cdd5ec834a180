"""What a person can be sent to do. Errands compose with `yield from`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from synoptic.crowd import needs
from synoptic.crowd.journeys import Destination, travel, use
from synoptic.crowd.legs import STUCK_WAITING_S, facing
from synoptic.crowd.person import Errand, Person
from synoptic.crowd.places import facing_freely, in_room_of, out_of_the_way, round_about, untaken
from synoptic.crowd.transfers import settle
from synoptic.geometry.frames import Array, Vec2, Vec3
from synoptic.model import Action
from synoptic.sim.casting import point_of
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.participant import Aim

_CHOOSES_M = 2.0  # how far from a place a walker picks its own spot there
_STRUNG_OUT_M = 2.5


@dataclass(frozen=True)
class Visit:
    """A stop on a route. With an instance and no action, the person goes to it and looks."""

    position: Vec3
    radius_m: float = 1.0
    wait_s: float = 0.0
    instance: Instance | None = None
    action: Action | None = None


@dataclass(eq=False)
class Group:
    """People who keep together. They join it by following a route with it."""

    reached: dict[Person, int] = field(default_factory=dict)  # how many stops each has come to


def wait(seconds: float) -> Errand:
    yield seconds
    return None


def go_to(person: Person, point: ArrayLike, radius_m: float = 0.3, stay: bool = True) -> Errand:
    """To a free spot this near the point or, when others fill all that, as near as there is one.

    Unless it is to `stay`, it takes no spot, and ends in stride once it is that near.
    """
    goal = np.asarray(point, float)
    name = f"({goal[0]:.1f}, {goal[1]:.1f}, {goal[2]:.1f})"
    near_m = radius_m + _CHOOSES_M if stay else max(radius_m, 0.5)
    there = Destination(name, lambda: needs.around(person, goal, radius_m + 0.5), lambda: near_m)
    if not stay:
        return (yield from travel(person, there))
    return (yield from _arrive(person, there, lambda: goal, 0.0, radius_m))


def approach(person: Person, other: Aim, within_m: float = 0.0) -> Errand:
    """Go to an object or to somebody, and face them."""
    name = other.id if isinstance(other, Instance) else getattr(other, "name", "the spot")
    size_m = (
        float(np.hypot(*np.ptp(other.obj.bounds, axis=0)[:2])) / 2
        if isinstance(other, Instance)
        else 0.3
    )
    near_m = size_m + max(within_m, 0.9)
    there = Destination(name, lambda: needs.beside(person, other), lambda: near_m + _CHOOSES_M)
    return (yield from _arrive(person, there, lambda: point_of(other), 0.75, near_m))


def make_room(person: Person) -> Errand:
    """Out of doorways, and off the floor from which objects are used."""
    return _take_a_spot(person, person.position, 0.0, 0.3, "a place to wait", aside=True)


def follow(
    person: Person, visits: Sequence[Visit], loop: bool = True, group: Group | None = None
) -> Errand:
    """A stop that fails is skipped, and noted in `setbacks`. When all fail, so does the route."""
    group = group or Group()
    group.reached[person] = min(group.reached.values(), default=0)
    failures: list[Failure] = []
    try:
        for number in count():
            if not visits or (number >= len(visits) and not loop):
                break
            visit = visits[number % len(visits)]  # they may be edited on the way
            halts = visit.wait_s > 0 or len(group.reached) > 1 or len(visits) == 1
            errand = _visit(person, visit, halts or (not loop and number == len(visits) - 1))
            failure = yield from _keeping_with(group, person, errand)
            if failure:
                person.setbacks.append(failure)
            failures = [*failures, failure] if failure else failures[: len(failures) * (not loop)]
            if len(failures) == len(visits):
                return failures[0]
            group.reached[person] += 1
            yield from _await_the_rest(group, person)
            person.doing = "waiting"
            yield 0.0 if failure else visit.wait_s
    finally:
        del group.reached[person]
        person.crowd.rows.pace[person.row] = person.pace_m_s
    return next(iter(failures), None)


def _visit(person: Person, visit: Visit, halts: bool) -> Errand:
    if visit.instance is None:
        return (yield from go_to(person, visit.position, visit.radius_m, halts))
    if visit.action is None:
        return (yield from approach(person, visit.instance, visit.radius_m))
    failure = yield from use(person, visit.instance, visit.action)
    if halts and not failure and not person.touching("backside"):
        yield from make_room(person)
    return failure


def _arrive(
    person: Person, there: Destination, point: Callable[[], Array], least_m: float, most_m: float
) -> Errand:
    for _ in range(3):  # a door may shut in the last few steps
        if failure := (yield from travel(person, there)):
            break
        failure = yield from _take_a_spot(person, point(), least_m, most_m, there.name)
        if not (failure and failure.code == "no-route"):
            break
    return failure


def _take_a_spot(
    person: Person, point: Array, least_m: float, most_m: float, name: str, aside: bool = False
) -> Errand:
    """With a least distance, it is something to look at."""
    legs, centre = person.legs, (float(point[0]), float(point[1]))
    spot: Vec2 | None = None
    for spill_m in (0.6, 2.5, 6.0, 15.0):
        spots = round_about(centre, most_m + spill_m + 2.0 * aside, 0.15 + spill_m / 12)
        apart = spots.away_from(centre)
        scatter = person.crowd.world.rng.uniform(0, min(most_m, 2.0), len(spots))
        spots = spots.dearer(
            (1 if aside else 20) * np.maximum(apart - most_m, 0) + scatter * (most_m > 0.5)
        )
        spots = spots.dearer(0.15 * spots.away_from(legs.here) + apart * (most_m <= 0.5))
        spots = in_room_of(spots.where(apart >= least_m), legs.roads(), legs.here)
        spots = untaken(out_of_the_way(spots, legs.level), person).cheapest(40)
        spots = seen if len(seen := facing_freely(spots, legs.level, point[None])) else spots
        if (spot := spots.best()) and legs.claim(spot):
            break
    if spot is None:
        return Failure("no-room", f"{person.name} finds no room to stand near {name}.")
    enough_m = max(most_m, math.dist(spot, centre)) + 0.2

    def short_m() -> float:
        """In a throng, as near as the spot is as good as pushing through to it."""
        hindered = person.crowd.rows.hindered_s[person.row] > 1.0
        content = hindered and math.dist(legs.here, centre) < enough_m and legs.claim(legs.here)
        return math.inf if content else 0.4

    if failure := (yield from legs.walk(spot, short_m, name)):
        return failure
    spot = spot if math.dist(legs.here, spot) < 0.5 else legs.here
    legs.stand(spot, facing(spot, centre) if least_m else math.nan)
    yield from settle(person)
    return None


def _keeping_with(group: Group, person: Person, errand: Errand) -> Errand:
    """All go at the pace of the slowest, and whoever is well ahead dawdles."""
    if len(group.reached) == 1:
        return (yield from errand)
    rows = person.crowd.rows
    try:
        while True:
            others = [each for each in group.reached if each is not person]
            here, heading_rad = person.position, person.heading_rad
            ahead = (math.sin(heading_rad), -math.cos(heading_rad), 0.0)
            lead_m = max((float((here - each.position) @ ahead) for each in others), default=0.0)
            pace = min(each.pace_m_s for each in group.reached)
            rows.pace[person.row] = pace * min(max(1.5 - lead_m / _STRUNG_OUT_M, 0.5), 1.0)
            yield next(errand)
    except StopIteration as finished:
        return finished.value
    finally:
        errand.close()


def _await_the_rest(group: Group, person: Person) -> Errand:
    since_s = person.crowd.now_s
    while late := [each for each, stops in group.reached.items() if stops < group.reached[person]]:
        person.doing = f"waiting for {late[0].name}"
        if person.crowd.now_s - since_s > 2 * STUCK_WAITING_S:
            return person.report_stuck(f"waited {2 * STUCK_WAITING_S:g} s for {late[0].name}")
        yield 0.3
    return None

"""The walks within an action: into a region, along with one that moves, or on to a ride."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from synoptic.agent.envelope import horizontal_reach_m
from synoptic.crowd.legs import STUCK_WAITING_S, facing
from synoptic.crowd.lines import SPACING_M, stand_in_line
from synoptic.crowd.places import (
    Spots,
    facing_freely,
    height_of,
    in_regions,
    in_room_of,
    is_aboard,
    is_within,
    untaken,
)
from synoptic.geometry.frames import Array, Vec2, translation, unit
from synoptic.model import After, Perform, Role, State, Step, Surface
from synoptic.sim.actor import Activity
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.requests import Place, Request, Site, Touch, Transfer
from synoptic.sim.targets import Target

if TYPE_CHECKING:
    from synoptic.crowd.person import Person

STRETCH = 1.25  # how much farther than its easy reach a body can lean
_OTHER_FLOOR_M = 1.0
_RIDERS_APART_M = 0.85
_KEEP_RIGHT_M = 0.48  # of the middle of a passage, so that two streams pass


@dataclass(frozen=True)
class Stance:
    spot: Vec2
    facing_rad: float = math.nan
    exact: bool = False  # what comes next begins only from the spot itself


def transfer(person: "Person", request: Transfer) -> Activity:
    if request.step.follow:
        return (yield from _keep_to(person, request))
    stance = yield from approach(person, request, 0.4)
    if isinstance(stance, Failure):
        return stance
    person.legs.stand(stance.spot, stance.facing_rad)
    if stance.exact:
        yield from settle(person)
    if _boarding_point(request) is not None:
        since_s = person.crowd.now_s
        while _rider_near(person):
            if person.crowd.now_s - since_s > STUCK_WAITING_S:
                return person.report_stuck(f"waited {STUCK_WAITING_S:g} s for room to ride")
            yield from person.crowd.beat()
    return None


def settle(person: "Person", most_s: float = 4.0) -> Generator[None, None, None]:
    """Until it is at its stand, and turned the right way."""
    crowd, rows = person.crowd, person.crowd.rows
    until_s = crowd.now_s + most_s
    while crowd.now_s < until_s:
        off_rad = math.remainder(
            np.nan_to_num(rows.facing[person.row] - person.heading_rad), math.tau
        )
        if abs(off_rad) < 0.35 and not math.dist(person.legs.here, rows.home[person.row]) > 0.1:
            return
        yield from crowd.beat()


def approach(
    person: "Person", request: Transfer, short_m: float
) -> Generator[None, None, Stance | Failure]:
    """Claims a spot in the region, queueing if none is free, and walks to this near it."""
    legs, site = person.legs, request.places[0]
    what = (
        site.surface.name
        if site.instance.id == "floor"
        else f"'{site.surface.name}' of {site.instance.id}"
    )
    work, boarding = (
        next(filter(None, map(_work_of, request.upcoming)), None),
        _boarding_point(request),
    )
    spots = _spots_for(person, request, what, work, boarding)
    if isinstance(spots, Failure):
        return spots
    exact = work is not None or boarding is not None
    cab = any(map(is_aboard, request.places))
    chosen: list[Vec2] = []
    tries = count()

    def claims(first: bool) -> bool:
        refusals = next(tries) if first else 0
        due = first and (len(spots) == 1 or refusals % 4 == 0)
        if due and (spot := _claim_best(person, spots, evicts=refusals % 20 == 4)):
            chosen.append(spot)
        return bool(chosen)

    # Someone on the way out of an object cannot queue inside it, so goes on with no place.
    # Nor is there any call to, for someone who only passes through.
    may_queue = exact or cab or not (person.has_walked or _far_end(person, site) is not None)
    key = site.instance.id, (site.surface.id, *site.to_world[:3, 3].round(1))
    if not claims(not may_queue or key not in person.crowd.lines):
        head = spots.best()
        assert head is not None
        if not may_queue:
            legs.unclaim()
            chosen.append(head)
        elif failure := (
            yield from stand_in_line(person, key, _run_up(person, head, boarding), what, claims)
        ):
            return failure
    person.has_walked, spot = True, chosen[0]

    def near_enough_m() -> float:
        arrived = not exact and _is_well_in(person, request.places, spot, 0.35 if cab else 0.2)
        return math.inf if arrived else short_m

    if failure := (yield from legs.walk(spot, near_enough_m, what)):
        return Failure(failure.code, failure.sentence, (site.surface.id,))
    if work:
        nearest = work.points[np.hypot(*(work.points[:, :2] - spot).T).argmin()]
        return Stance(spot, facing(spot, nearest) + math.pi * work.sitting, True)
    if boarding is not None:
        return Stance(spot, facing(spot, (boarding[0], boarding[1])), True)
    return Stance(spot, _facing_out(person, spot) if cab else math.nan)


@dataclass(frozen=True)
class _Work:
    points: Array  # (n, 3): any one of them has to be reached
    sitting: bool = False


def points_on(sites: Sequence[Site]) -> Array:
    """A few for each patch: its middle, and its middle brought toward its ends."""
    points = []
    for site in sites:
        to_world = site.to_world
        for patch in site.surface.patches:
            corners = np.array(patch.points) @ to_world[:3, :3].T + to_world[:3, 3]
            middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
            ends = corners[np.append(corners.argmin(axis=0), corners.argmax(axis=0))]
            far = np.linalg.norm(ends - middle, axis=1) > 0.15
            points += [middle, *(0.8 * ends[far] + 0.2 * middle)]
    return np.array(points)


def _work_of(request: Request) -> _Work | None:
    match request:
        case Touch(limb="backside", sites=sites):
            return _Work(np.array([s.centre() for s in sites]), sitting=True)
        case Touch(sites=sites):
            return _Work(points_on(sites))
        case Place(container=container, slots=slots):
            return _Work(np.array([container.slot_to_world(slot)[:3, 3] for slot in slots]))
    return None


def _spots_for(
    person: "Person", request: Transfer, what: str, work: _Work | None, boarding: Array | None
) -> Spots | Failure:
    legs, ids = person.legs, (request.places[0].surface.id,)
    level, here = legs.level, legs.here
    places = [s for s in request.places if abs(height_of(s) - level.height_m) < _OTHER_FLOOR_M]
    if not places:
        sentence = (
            f"{what[0].upper()}{what[1:]} is {height_of(request.places[0]):.2f} m up, and "
            f"{person.name} is on the floor at {level.height_m:.2f} m."
        )
        return Failure("no-route", sentence, ids)
    keep_out = [s for s in request.keep_out if abs(height_of(s) - level.height_m) < _OTHER_FLOOR_M]
    painted = in_regions(places, keep_out)
    for roads in map(legs.roads, (False, True)):
        if len(spots := in_room_of(painted, roads, here)):
            break
    else:
        if painted.within(roads.free).any():
            return Failure("no-route", f"{person.name} finds no way to {what}.", ids)
        sentence = (
            f"{person.name} is {2 * person.radius_m:.2f} m wide, and finds no room in {what}."
        )
        return Failure("no-room", f"{sentence} Paint it wider, or move what is in it.", ids)

    walked = spots.away_from(here)
    if work:
        heights = work.points[:, 2] - level.height_m
        reaches = np.array([STRETCH * horizontal_reach_m(person.body, z) for z in heights])
        apart = np.linalg.norm(spots.points[:, None] - work.points[:, :2], axis=2)
        awkward = 4 * np.abs(apart - 0.27 * person.body.height_m) + 20 * (apart > reaches)
        spots = spots.dearer(awkward.min(axis=1) + 0.5 * walked).cheapest(120)
        spots = seen if len(seen := facing_freely(spots, level, work.points)) else spots
        spots = spots.dearer(2 * ~roads.in_sight(roads.nearest_free(here) or here, spots.points))
        return spots.where(spots.costs < spots.costs.min() + 3)
    if boarding is not None:
        return spots.dearer(4 * spots.away_from(boarding)).cheapest(1)
    spots = spots.dearer(3 * spots.within(level.lanes))
    if any(map(is_aboard, places)):
        return spots.dearer(-walked)  # from the back, to leave room for the next
    middle = spots.points.mean(axis=0)
    if (far_end := _far_end(person, places[0])) is None:
        x, y = (middle - here) / max(math.dist(here, middle), 1.0)
        return spots.dearer(walked + 0.6 * np.maximum((spots.points - middle) @ (-y, x) + 0.35, 0))
    x, y = unit(far_end[:2] - middle) * (-1 if person.has_walked else 1)
    spots = spots.dearer(walked + 3 * np.abs((spots.points - middle) @ (-y, x) + _KEEP_RIGHT_M))
    return spots.where(spots.costs < spots.costs.min() + 0.8)


def _far_end(person: "Person", site: Site) -> Array | None:
    """If the site is one end of a passage that the person simply walks through."""
    task, obj = person.crowd.world.task(person), site.instance.obj
    if task is None or task.instance is not site.instance or task.action.passage is None:
        return None
    passage = task.action.passage
    ends = [obj.bound(Surface, role) for role in (passage.entry, passage.exit)]
    for near, far in (ends, ends[::-1]):
        if any(each is site.surface for each in near) and far and far[0].patches:
            middle = Site(site.instance, far[0]).centre()
            return middle if abs(middle[2] - height_of(site)) < _OTHER_FLOOR_M else None
    return None


def _claim_best(person: "Person", spots: Spots, evicts: bool) -> Vec2 | None:
    """Bystanders give up their places to someone who is using an object."""
    crowd = person.crowd
    if evicts:
        middle = spots.points.mean(axis=0)
        for other in crowd.near((*middle, person.position[2]), spots.away_from(middle).max() + 0.7):
            idle = other is not person and crowd.world.task(other) is None
            if idle and not other.legs.is_busy:
                other.legs.unclaim()
                other.legs.stand(None)
    spot = (untaken(spots, person) if len(spots) > 1 else spots).best()
    return spot if spot and person.legs.claim(spot) else None


def _run_up(person: "Person", head: Vec2, boarding: Array | None) -> list[Vec2]:
    """Nobody comes the other way off a ride, so its line can lead straight up to it."""
    if boarding is None:
        return [head]
    back, roads = SPACING_M * unit(head - boarding[:2]), person.legs.roads()
    spots = np.array(head) + np.arange(5)[:, None] * back
    return [head, *((x, y) for x, y in spots[1:][roads.in_sight(head, spots[1:])].tolist())]


def _is_well_in(person: "Person", places: Sequence[Site], spot: Vec2, depth_m: float) -> bool:
    here = person.legs.here
    if math.dist(here, spot) > 2.0:
        return False
    if not any(is_within(place, here, depth_m) for place in places):
        return False
    roads = person.legs.roads()
    return bool(roads.in_sight(roads.nearest_free(here) or here, np.array([spot]))[0])


def _facing_out(person: "Person", spot: Vec2) -> float:
    """Toward the nearest narrow place, which in a cab is its door."""
    mouths = [narrow.area.centroid.coords[0] for narrow in person.legs.level.narrows]
    mouth = min(mouths, key=lambda point: math.dist(point, spot), default=None)
    return facing(spot, (mouth[0], mouth[1])) if mouth and math.dist(mouth, spot) < 4 else math.nan


def _boarding_point(request: Transfer) -> Array | None:
    """Where the ride that follows this walk first takes its rider."""
    instance = request.places[0].instance
    for arrow in instance.obj.transitions:
        if isinstance(arrow.trigger, Perform) and arrow.trigger.step is request.step:
            for following in instance.obj.leaving(arrow.target):
                if isinstance(following.trigger, Perform) and following.trigger.step.ride:
                    return _first_centre(instance, following.trigger.step)
    return None


def _first_centre(instance: Instance, ride: Step) -> Array | None:
    role = instance.obj.find(Role, ride.role)
    return next(iter(Target(instance, role).centres()), None) if role else None


def _rider_near(person: "Person") -> bool:
    near = person.crowd.near(person.position, _RIDERS_APART_M)
    return any(map(person.crowd.world.presence.is_riding, near))


def _lingers(person: "Person") -> bool:
    """Whether its action has a wait in it."""
    if (task := person.crowd.world.task(person)) is None:
        return False
    obj = task.instance.obj
    timed = (t for t in obj.transitions if isinstance(t.trigger, After))
    return any(obj.get(State, t.source).machine == task.action.path for t in timed)


def _keep_to(person: "Person", request: Transfer) -> Activity:
    """Never ends. It steps to the nearest of the region whenever that has moved off.

    One who is going to stay there goes round with the region, so as not to be left in a doorway.
    """
    legs, crowd, site = person.legs, person.crowd, request.places[0]
    on_site = np.linalg.solve(site.to_world, [*person.position, 1.0]) if _lingers(person) else None
    try:
        while True:
            here, level = legs.here, legs.level
            if on_site is not None:
                x, y = (site.to_world @ on_site)[:2].tolist()
                roomy = level.room_at(np.array([[x, y]]))[0] > legs.radius_m / 2
                if roomy and math.dist(here, (x, y)) < 0.3 and legs.claim((x, y)):
                    person.shift(translation((x - here[0], y - here[1], 0.0)))
                    legs.stand((x, y), float(crowd.rows.facing[person.row]))
                    yield
                    continue
            if not any(is_within(place, here, 0.1) for place in request.places):
                spots = in_regions(request.places)
                spots = spots.dearer(spots.away_from(here)).cheapest(40)
                if spot := spots.where(level.room_at(spots.points) > legs.radius_m).best():
                    legs.claim(spot)
                    legs.stand(spot, float(crowd.rows.facing[person.row]))
            for _ in range(2):
                yield from crowd.beat()
    finally:
        legs.stand(None)

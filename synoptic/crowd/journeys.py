"""Getting to an object or a place, by whatever has to be opened, fetched or ridden on the way."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from synoptic.crowd import needs
from synoptic.crowd.choosing import Chooser, Setbacks, action_of
from synoptic.crowd.fixtures import Piece
from synoptic.crowd.itineraries import Itinerary, Link, Point
from synoptic.crowd.legs import STUCK_WAITING_S, Nearness
from synoptic.crowd.lines import SPACING_M, stand_in_line
from synoptic.crowd.person import Errand, Person
from synoptic.crowd.places import height_of, is_within
from synoptic.geometry.frames import Vec2
from synoptic.model import Action
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.participant import Aim
from synoptic.sim.requests import Site
from synoptic.sim.routing.seats import way_to_rise

HAND_OVER_M = 2.5  # from this near, an action's own first walk takes over
_MOST_TRIES = 8
_LONGEST_DOZE_S = 3600.0
_OPENS_WITHIN_S = 15.0
_UNLOCKS_WITHIN_S = 60.0


@dataclass(frozen=True)
class Destination:
    name: str
    points: Callable[[], Sequence[Point]]  # asked again on the way, since things move
    within_m: Callable[[], float] = lambda: HAND_OVER_M


def travel(person: Person, destination: Destination) -> Errand:
    """Until only a short, open walk is left. It ends in stride."""
    setbacks: Setbacks = {}
    tries: dict[object, int] = {}
    awaited: set[Instance] = set()
    while True:
        if failure := (yield from _get_up(person)):
            return failure
        person.doing = f"going to {destination.name}"
        chooser = Chooser(person, setbacks)
        choice = chooser.choose(destination.points(), destination.name)
        if isinstance(choice, Failure):
            if not (lock := chooser.stopped_by) or lock.instance in awaited:
                return choice
            awaited.add(lock.instance)
            yield from _await_key_holder(person, lock.instance, action_of(lock))
            continue
        if isinstance(choice, Instance):
            failure = yield from fetch(person, choice)
            if failure and not person.crowd.world.is_held(choice):
                return failure
            continue
        leg, obstacle = choice.legs[0], next(choice.obstacles(), None)
        if obstacle is None and leg.way.cost_m <= destination.within_m() + 0.3:
            return None
        key = (obstacle.instance, action_of(obstacle).id) if obstacle else None
        tries[key] = tries.get(key, 0) + 1
        if tries[key] > _MOST_TRIES:
            return person.report_stuck(
                f"set out for {destination.name} {_MOST_TRIES} times in vain"
            )
        person.legs.unclaim()
        if obstacle is None:
            set_out_s = person.crowd.now_s
            failure = yield from _walk(
                person, choice.end.xy, destination.within_m, destination.name
            )
            # A walk stops short of one who sits on the floor, though the itinerary does not.
            if failure is None and person.crowd.now_s == set_out_s:
                return None
        elif isinstance(obstacle, Link):
            failure = yield from _pass(person, obstacle)
        else:
            failure = yield from _clear(person, choice, obstacle)
        if failure and failure.code in ("stuck", "aborted"):
            return failure
        if failure and key and (tries[key] > 2 or failure.code not in ("way-lost", "blocked")):
            setbacks[key] = failure


def use(person: Person, instance: Instance, action: Action, target: Aim | None = None) -> Errand:
    """Fetch what the action needs in hand, go to the object, queue for it, and do the action."""
    world = person.crowd.world
    if instance not in world.instances:
        return Failure("gone", f"{instance.id} is gone.", (action.id,))
    for prop in needs.missing_props(person, instance, action):
        things = needs.things_for(person, instance, prop)
        if things and (failure := (yield from fetch(person, things[0]))):
            return failure
    along = target is not None and _is_taken_along(person, instance, action)
    if along and (failure := (yield from fetch(person, instance))):
        return failure

    def points() -> list[Point] | None:
        gone = instance not in world.instances
        return None if gone else needs.starting_points(person, instance, action, target)

    here = [Point(person.legs.level_number, person.legs.here)]
    there = Destination(instance.id, lambda: points() or here, lambda: _queue_m(person, instance))
    for _ in range(_MOST_TRIES):
        # With nowhere to stand, the action itself says so.
        if points() and (failure := (yield from travel(person, there))):
            break
        failure = yield from do(person, instance, action, target)
        if not (failure and failure.code == "no-route" and _is_shut_out(person, points())):
            break
    return failure


def fetch(person: Person, item: Instance) -> Errand:
    """Get that thing in hand, out of whatever it is kept in."""
    world = person.crowd.world
    if (carrier := world.possessions.carrier(item)) is person:
        return None
    if carrier:
        return Failure("in-use", f"{carrier.name} has {item.id}. Ask them to give it.")
    if (way := needs.way_to_get(person, item) if item.present else None) is None:
        return Failure("no-action", f"{item.id} has no action that leaves it in the hand. Add one.")
    with closing(use(person, *way, target=None if way[0] is item else item)) as getting:
        try:
            # Whoever gets there first keeps it, so there is no point in queueing on.
            while (carrier := world.possessions.carrier(item)) is None or carrier is person:
                yield next(getting)
            return Failure("in-use", f"{carrier.name} got to {item.id} first.")
        except StopIteration as finished:
            if failure := finished.value:
                return failure
    if world.possessions.carrier(item) is not person:
        return Failure("no-prop", f"'{way[1].name}' did not leave {item.id} in the hand.")
    return None


def do(person: Person, instance: Instance, action: Action, target: Aim | None = None) -> Errand:
    """From where the person is, standing in line for as long as the object is another's."""
    crowd, world = person.crowd, person.crowd.world
    if instance not in world.instances:
        return Failure("gone", f"{instance.id} is gone.", (action.id,))
    person.has_walked, person.doing = False, f"doing '{action.name}' with {instance.id}"
    task = world.ask(person, instance, action, target, wait=True)
    where, moved_s = person.position, crowd.now_s
    try:
        while not task.finished:
            yield max(min(task.who.idle_until_s - crowd.now_s, _LONGEST_DOZE_S), 0.0)
            if task.waiting and person in world.whiteboard.queue(instance):
                yield from _queue(person, instance, action, target)
            if math.dist(person.position, where) > 0.5 or person.queueing:
                where, moved_s = person.position, crowd.now_s
            elif action.passage and crowd.now_s - moved_s > STUCK_WAITING_S:
                return person.report_stuck(f"waited {STUCK_WAITING_S:g} s for {instance.id}")
    finally:
        if world.task(person) is task:
            world.abort(person)
    if task.aborted:
        return Failure("aborted", f"'{action.name}' was cut short.", (action.id,))
    if task.failure and task.failure.code in ("stuck", "in-use") and crowd.now_s - moved_s > 5:
        crowd.note_stuck(person, task.failure)
    return task.failure


def _await_key_holder(person: Person, lock: Instance, action: Action) -> Errand:
    """Somebody who has the key and is on an errand may well be about to use it."""
    until_s = person.crowd.now_s + _UNLOCKS_WITHIN_S

    def is_over() -> bool:
        holder = needs.key_holder(person, lock, action)
        return not (holder and holder.outing) or person.crowd.now_s > until_s

    if not is_over():
        x, y = lock.to_world[:2, 3].tolist()
        yield from person.legs.wait_aside(is_over, lock.id, (x, y))
    return None


def _is_shut_out(person: Person, points: Sequence[Point] | None) -> bool:
    """As when a door has closed on someone in a queue."""
    ours = (point.xy for point in points or () if point.level == person.legs.level_number)
    return bool(points) and not any(map(person.legs.way_to, ours))


def _queue(person: Person, instance: Instance, action: Action, target: Aim | None) -> Errand:
    board, here = person.crowd.world.whiteboard, person.legs.here
    points = [point.xy for point in needs.starting_points(person, instance, action, target) or []]
    head = min(points, key=lambda xy: math.dist(xy, here), default=here)
    key = instance.id, int(person.legs.roads().rooms_of(np.array([head]))[0])
    # The world gives up for those who queue too long.
    yield from stand_in_line(
        person,
        key,
        [head],
        instance.id,
        lambda _: person not in board.queue(instance),
        patient=True,
    )
    return None


def _queue_m(person: Person, instance: Instance) -> float:
    """The longer the line, the sooner a newcomer has to join it."""
    lines = person.crowd.lines.items()
    lengths = [len(line.members) for key, line in lines if key[0] == instance.id]
    return HAND_OVER_M + SPACING_M * max(lengths, default=0)


def _is_taken_along(person: Person, instance: Instance, action: Action) -> bool:
    kinds = [step.kind for step in needs.coming_steps(person, instance, action)]
    return (
        "give" in kinds and instance.obj.portable and needs.way_to_get(person, instance) is not None
    )


def _walk(person: Person, goal: Vec2, within_m: Nearness, what: str) -> Errand:
    failure = yield from person.legs.walk(goal, within_m, what, detours=False)
    return (
        Failure("way-lost", failure.sentence) if failure and failure.code == "no-route" else failure
    )


def _pass(person: Person, link: Link) -> Errand:
    instance = link.instance
    if failure := (
        yield from _walk(person, link.entry.xy, lambda: _queue_m(person, instance), instance.id)
    ):
        return failure
    failure = yield from do(person, instance, link.action)
    return (
        Failure("blocked", failure.sentence) if failure and failure.code == "no-route" else failure
    )


def _clear(person: Person, itinerary: Itinerary, piece: Piece) -> Errand:
    crowd, instance, leg = person.crowd, piece.instance, itinerary.legs[0]
    x, y = leg.way.line.interpolate(max(leg.barriers()[0][0] - 0.05, 0.0)).coords[0]

    def near_m() -> float:
        return HAND_OVER_M if piece.is_barrier else math.inf

    if failure := (yield from _walk(person, (x, y), near_m, instance.id)):
        return failure
    if instance not in crowd.world.instances:
        return None
    live = crowd.world.live(instance)

    def is_left_alone() -> bool:
        return not (live.users or live.drives)

    if piece.is_barrier and not is_left_alone():
        waiting = person.legs.wait_aside(
            lambda: is_left_alone() or not piece.is_barrier, instance.id, (x, y)
        )
        if failure := (yield from waiting):
            return failure
    if not piece.is_barrier:
        return None
    action = action_of(piece)
    if failure := (yield from do(person, instance, action)):
        if failure.code == "no-route" and person.legs.way_to((x, y)) is None:
            return Failure("way-lost", failure.sentence)  # something shut while it waited
        return failure if piece.is_barrier else None
    until_s = crowd.now_s + _OPENS_WITHIN_S
    while piece.is_barrier and piece in person.legs.level.pieces:
        if crowd.now_s > until_s or not (live.drives or live.has_timer()):
            return Failure(
                "no-route", f"'{action.name}' leaves {piece.root.name} in the way.", (action.id,)
            )
        yield None
    return None


def _get_up(person: Person) -> Errand:
    """Off a ride or a seat, or out of a cab, wherever an earlier errand left the person."""
    while person.crowd.world.task(person) or person.is_carried:
        yield None
    if (rise := way_to_rise(person.crowd.world, person)) and (
        failure := (yield from do(person, *rise))
    ):
        return failure
    yield from person.leave_seat()
    if cab := _cab_of(person):
        return (yield from _step_out(person, cab))
    return None


def _cab_of(person: Person) -> Instance | None:
    here, level = person.legs.here, person.legs.level
    for piece in level.pieces:
        instance = piece.instance
        if piece.carries and any(action.passage for action in instance.obj.actions):
            sites = (Site(instance, s) for s in instance.obj.surfaces if s.carries and s.patches)
            on = (s for s in sites if abs(height_of(s) - person.position[2]) < 0.5)
            if any(is_within(site, here, 0.0) for site in on):
                return instance
    return None


def _step_out(person: Person, cab: Instance) -> Errand:
    """At the first floor where it opens."""
    crowd, legs, since_s = person.crowd, person.legs, person.crowd.now_s
    person.doing = f"waiting for {cab.id} to open"
    while crowd.now_s - since_s < STUCK_WAITING_S:
        links = [link for link in crowd.atlas.links(legs.radius_m) if link.instance is cab]
        doors = [p for p in legs.level.pieces if p.instance is cab and not p.carries]
        is_open = not doors or any(abs(p.pose()[0] - p.open_pose()[0]) < 0.05 for p in doors)
        landing = next((k.exit.xy for k in links if k.exit.level == legs.level_number), None)
        if landing and is_open and not person.is_carried:
            person.stepping_out_of = cab
            try:
                failure = yield from legs.walk(landing, 0.5, f"the way out of {cab.id}")
            finally:
                person.stepping_out_of = None
            if failure is None or failure.code == "stuck":
                return failure
        yield 0.3
    return person.report_stuck(f"was shut in {cab.id} for {STUCK_WAITING_S:g} s")

"""One person's walking on one floor: along a way, in turn through narrow places, or to a stand."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise, product, zip_longest
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import shapely

from synoptic.crowd.contacts import TUCK_M
from synoptic.crowd.levels import Level, map_radius_m
from synoptic.crowd.narrows import Narrow, Ticket
from synoptic.crowd.places import spot_aside
from synoptic.crowd.roadmap import Roadmap, Way
from synoptic.geometry.frames import Vec2
from synoptic.sim.actor import Activity
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance

if TYPE_CHECKING:
    from synoptic.crowd.person import Person

Nearness: TypeAlias = float | Callable[[], float]
"""How much of a way may be left when a walk ends; or a function that is asked on every beat."""

STUCK_WALKING_S = 30.0
STUCK_WAITING_S = 180.0
_ASKS_M = 2.0  # how far before a narrow place a walker asks for its turn
_CLEAR_M = 1.0  # and how far beyond it the walker gives its turn up
_RETHINK_S = 1.5
_DETOUR_M = 6.0
_HAS_TURN = 1e7  # added to the rank of whoever has been let into a narrow place


@dataclass
class _Crossing:
    narrow: Narrow
    ticket: Ticket
    entry_m: float  # how much of the way is left there
    exit_m: float


class Legs:
    def __init__(self, person: "Person") -> None:
        self._person = person
        self.radius_m = map_radius_m(person.radius_m)
        self._walk: object = None  # the latest walk. An earlier one ends when it sees another here

    @property
    def here(self) -> Vec2:
        x, y, _ = self._person.crowd.rows.position[self._person.row].tolist()
        return x, y

    @property
    def level_number(self) -> int:
        crowd = self._person.crowd
        return crowd.ground.level_under(float(crowd.rows.position[self._person.row, 2]))

    @property
    def level(self) -> Level:
        return self._person.crowd.terrain.levels[self.level_number]

    @property
    def is_busy(self) -> bool:
        """Walking, or waiting for a turn to."""
        return self._walk is not None or self._person.queueing

    def roads(self, ghost: bool = False, polite: bool = True) -> Roadmap:
        """Those who sit on the floor do not give way, so the map goes round them."""
        me, level = self._person, self.level
        others = (p for p in me.crowd.on_the_floor if p is not me and p.legs.level is level)
        sitters = tuple(me.crowd.on_the_floor[other] for other in others)
        return level.chart(self.radius_m, self._within(), ghost, sitters * polite).roads

    def way_to(self, goal: Vec2) -> Way | None:
        ghosts = (False, True) if self._within() else (False,)
        manners = (True, False) if self._person.crowd.on_the_floor else (True,)
        for polite, ghost in product(manners, ghosts):
            roads = self.roads(ghost, polite)
            start, end = roads.nearest_free(self.here), roads.nearest_free(goal)
            if start and end and math.dist(end, goal) < 0.5 and (way := roads.way(start, end)):
                if math.dist(start, self.here) > 0.1:
                    return Way((self.here, *way.corners), way.cost_m, escapes=True)
                return way
        return None

    def stand(self, spot: Vec2 | None, facing_rad: float = math.nan) -> None:
        """Go straight there, and come back after giving way. With None, anywhere will do."""
        rows, row = self._person.crowd.rows, self._person.row
        self._walk, rows.walking[row], rows.facing[row] = None, False, facing_rad
        rows.home[row], rows.calm_s[row] = spot or math.nan, 0.0
        self._person.crowd.stir()

    def claim(self, spot: Vec2) -> bool:
        board = self._person.crowd.world.whiteboard
        return board.claim_place(self._person, (*spot, self.level.height_m))

    def unclaim(self) -> None:
        self._person.crowd.world.whiteboard.free_place(self._person)

    def wait_aside(self, done: Callable[[], bool], what: str, toward: Vec2) -> Activity:
        """Out of the way of those whom it waits for."""
        person = self._person
        since_s, doing = person.crowd.now_s, person.doing
        spot = spot_aside(person, self.here, toward)
        self.stand(spot if spot and self.claim(spot) else None, facing(spot or self.here, toward))
        person.doing, person.queueing = f"waiting for {what}", True
        try:
            while not done():
                if person.crowd.now_s - since_s > STUCK_WAITING_S:
                    return person.report_stuck(f"waited {STUCK_WAITING_S:g} s for {what}")
                yield from person.crowd.beat()
        finally:
            person.doing, person.queueing = doing, False
            self.unclaim()
        return None

    def walk(self, goal: Vec2, within_m: Nearness, what: str, detours: bool = True) -> Activity:
        """Until that much of the way is left. Ended or closed, it leaves the person in stride."""
        walk = self._walk = _Walk(self, self._person, goal, what)
        try:
            return (yield from walk.run(within_m, detours))
        finally:
            walk.leave_narrow()
            if self._walk is walk:
                self.stand(None)
                self._person.crowd.rows.escaping[self._person.row] = False

    def take_up(self, walk: "_Walk") -> None:
        self.stand(None)
        self._walk = walk

    def is_on(self, walk: "_Walk") -> bool:
        return self._walk is walk

    def _within(self) -> Instance | None:
        task = self._person.crowd.world.task(self._person)
        return task.instance if task and not task.winding_down else self._person.stepping_out_of


class _Walk:
    def __init__(self, legs: Legs, person: "Person", goal: Vec2, what: str) -> None:
        self._legs, self._person, self._goal, self._what = legs, person, goal, what
        self._rank = -person.crowd.now_s - 1e-6 * person.row
        self._corners: list[Vec2] = []  # from the last one passed
        self._beyond: list[float] = []
        self._crossings: list[_Crossing] = []

    def run(self, within_m: Nearness, detours: bool) -> Activity:
        legs, person, crowd = self._legs, self._person, self._person.crowd
        level, least_m, left_m = None, math.inf, math.inf
        gained_s = planned_s = crowd.now_s
        while legs.is_on(self):
            now_s = crowd.now_s
            if level is not legs.level or now_s - max(gained_s, planned_s) > _RETHINK_S:
                level, planned_s, way = legs.level, now_s, legs.way_to(self._goal)
                if way is None or not (detours or way.cost_m < left_m + _DETOUR_M):
                    return Failure("no-route", f"{person.name} finds no way to {self._what}.")
                if way.cost_m > least_m + _DETOUR_M:
                    least_m = way.cost_m
                self._set_out(way, level)
            if (left_m := self._advance()) <= (within_m() if callable(within_m) else within_m):
                return None
            if left_m < least_m - 0.15:
                least_m, gained_s = left_m, now_s
            elif now_s - gained_s > STUCK_WALKING_S:
                return person.report_stuck(
                    f"got no nearer to {self._what} in {STUCK_WALKING_S:g} s"
                )
            if crossing := self._barred_at(left_m):
                if failure := (yield from self._await_turn(crossing)):
                    return failure
                level, least_m, left_m, gained_s = None, math.inf, math.inf, crowd.now_s
                continue
            yield from crowd.beat()
        return None

    def leave_narrow(self) -> None:
        if self._crossings:
            crossing = self._crossings.pop(0)
            crossing.narrow.leave(crossing.ticket)

    def _await_turn(self, crossing: _Crossing) -> Activity:
        narrow, ticket, crowd = crossing.narrow, crossing.ticket, self._person.crowd
        failure = yield from self._legs.wait_aside(
            lambda: narrow.admits(ticket, crowd.now_s), "a turn to go through", ticket.entry
        )
        self._legs.take_up(self)
        return failure

    def _set_out(self, way: Way, level: Level) -> None:
        rows, row = self._person.crowd.rows, self._person.row
        self._legs.take_up(self)
        self._corners = list(way.corners)
        lengths = [math.dist(a, b) for a, b in pairwise(way.corners)]
        self._beyond = list(accumulate(reversed(lengths[1:]), initial=0.0))[::-1]
        rows.walking[row], tight_m = True, self._person.radius_m - 2 * TUCK_M
        rows.escaping[row] = way.escapes and level.room_at(np.array([self._legs.here]))[0] < tight_m
        crossings = _crossings(way, level) if len(rows.heading) > 1 else []
        old = next(iter(self._crossings), None)
        if old and crossings and crossings[0].narrow is old.narrow:
            crossings[0].ticket = old.ticket
        elif (
            old
            and old.ticket.inside
            and (out_m := math.dist(old.ticket.exit, way.corners[0])) < _CLEAR_M
        ):
            old.exit_m, old.entry_m = sum(lengths) + out_m - _CLEAR_M, math.inf
            crossings.insert(0, old)
        else:
            self.leave_narrow()
        self._crossings = crossings

    def _advance(self) -> float:
        """Aims at the next corner. Returns the length of the way that is left."""
        rows, row, corners = self._person.crowd.rows, self._person.row, self._corners
        here = self._legs.here
        while len(corners) > 2 and _is_round(here, *corners[:3]):
            if rows.escaping[row] and math.dist(here, corners[1]) > 0.06:
                break
            del corners[0], self._beyond[0]
            rows.escaping[row] = False
        rows.target[row], rows.beyond[row] = corners[1], self._beyond[0]
        return math.dist(here, corners[1]) + self._beyond[0]

    def _barred_at(self, left_m: float) -> _Crossing | None:
        while self._crossings and left_m < self._crossings[0].exit_m:
            self.leave_narrow()
        crowd, crossing = self._person.crowd, next(iter(self._crossings), None)
        if crossing and left_m < crossing.entry_m + _ASKS_M:
            crossing.ticket.inside |= left_m < crossing.entry_m + 0.01
            if not crossing.narrow.admits(crossing.ticket, crowd.now_s):
                return crossing
        rank = self._rank
        if crossing and crossing.ticket.admitted:
            ticket = crossing.ticket
            since_s = crossing.narrow.seniority_s(ticket)
            rank = _HAS_TURN - since_s - 1e-5 * (ticket.asked_s - since_s)
        crowd.rows.rank[self._person.row] = rank
        return None


def facing(spot: Vec2, point: Vec2) -> float:
    return math.atan2(point[0] - spot[0], spot[1] - point[1])


def _is_round(here: Vec2, before: Vec2, corner: Vec2, after: Vec2) -> bool:
    """Whether the walker is at the corner, or has come out from behind what it goes round."""
    if (apart_m := math.dist(here, corner)) < 0.2:
        return True
    on_x, on_y = after[0] - corner[0], after[1] - corner[1]
    from_x, from_y = here[0] - corner[0], here[1] - corner[1]
    bend = (corner[0] - before[0]) * on_y - (corner[1] - before[1]) * on_x
    length = math.hypot(on_x, on_y) + 1e-9
    inward_m = math.copysign(1, bend) * (on_x * from_y - on_y * from_x) / length
    along_m = (on_x * from_x + on_y * from_y) / length
    return apart_m < 2.5 and (inward_m < 0.04 or (along_m > 0 and inward_m < 0.2))


def _crossings(way: Way, level: Level) -> list[_Crossing]:
    if not level.narrows:
        return []
    line, found = way.line, []
    for number in np.flatnonzero(shapely.intersects(level.necks, line)):
        narrow = level.narrows[number]
        points = shapely.get_coordinates(narrow.area.intersection(line))
        if len(points):
            left_m = line.length - shapely.line_locate_point(line, shapely.points(points))
            (ax, ay), (bx, by) = points[[left_m.argmax(), left_m.argmin()]].tolist()
            found.append(_Crossing(narrow, Ticket((ax, ay), (bx, by)), left_m.max(), left_m.min()))
    found.sort(key=lambda crossing: -crossing.entry_m)
    for crossing, following in zip_longest(found, found[1:]):
        latest_m = following.entry_m + _CLEAR_M if following else 0.0
        crossing.exit_m = min(crossing.exit_m, max(crossing.exit_m - _CLEAR_M, latest_m))
    return found

"""Queueing in single file, clear of the floor that others need."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from synoptic.crowd.legs import STUCK_WAITING_S, facing
from synoptic.crowd.places import Spots, in_view, out_of_the_way, round_about, spot_aside
from synoptic.geometry.frames import Vec2
from synoptic.sim.actor import Activity

if TYPE_CHECKING:
    from synoptic.crowd.person import Person

LineKey = tuple[str, Hashable]
"""The id of the object that is queued for, and which of its lines this is."""

SPACING_M = 0.76
_DISCRETION_M = 0.9  # between the first in line and whoever is being served
_TURNS = np.linspace(0, math.tau, 24, endpoint=False)


@dataclass(eq=False)
class Line:
    spots: list[Vec2]  # the first is what they wait for, and the first in line has the second
    members: list["Person"] = field(default_factory=list)

    def spot(self, place: int, person: "Person") -> Vec2:
        while len(self.spots) < place + 2:
            self.spots.append(self._next_spot(person) or self.spots[-1])
        return self.spots[place + 1]

    def _next_spot(self, person: "Person") -> Vec2 | None:
        level, last = person.legs.level, self.spots[-1]
        if len(self.spots) == 1:
            spots = round_about(last, 3.0, 0.2)
            spots = spots.dearer(spots.away_from(last) + 0.4 * spots.away_from(person.legs.here))
            spots = spots.where(spots.away_from(last) > _DISCRETION_M)
        else:
            bearing = math.atan2(last[1] - self.spots[-2][1], last[0] - self.spots[-2][0])
            steps = SPACING_M * np.column_stack(
                [np.cos(_TURNS + bearing), np.sin(_TURNS + bearing)]
            )
            spots = Spots(steps + last, 1 - np.cos(_TURNS))
            for other in self.spots[:-1]:
                spots = spots.where(spots.away_from(other) > SPACING_M - 0.02)
        return in_view(out_of_the_way(spots, level), level, person.legs.roads(), last).best()


def stand_in_line(
    person: "Person",
    key: LineKey,
    head: Sequence[Vec2],
    what: str,
    served: Callable[[bool], bool],
    patient: bool = False,
) -> Activity:
    """Until `served`, which is told whether the person is first. Those with one key form one line.

    `head` is where they are served, and perhaps the line's first places.
    Unless `patient`, a line that does not move for long is stuck.
    """
    crowd, legs, doing = person.crowd, person.legs, person.doing
    line = crowd.lines.setdefault(key, Line(list(head)))
    line.members.append(person)
    person.doing, person.queueing = f"queueing for {what}", True
    place, moved_s, settled = -1, crowd.now_s, False
    moving: Activity | None = None
    try:
        while not served((now := line.members.index(person)) == 0):
            if now != place:
                place, moved_s, settled = now, crowd.now_s, False
            if not settled:
                spot: Vec2 | None = line.spot(place, person)
                if spot and not legs.claim(spot):  # the one ahead may be about to move up
                    spot = spot_aside(person, spot) if crowd.now_s - moved_s > 1.0 else None
                if settled := bool(spot and legs.claim(spot)):
                    assert spot is not None
                    if moving:
                        moving.close()
                    moving = _step_up(person, spot, facing(spot, line.spots[place]), what)
            if moving:
                next(moving, None)
            if not patient and crowd.now_s - moved_s > STUCK_WAITING_S:
                return person.report_stuck(
                    f"queued {STUCK_WAITING_S:g} s for {what} without moving up"
                )
            yield from crowd.beat()
    finally:
        if moving:
            moving.close()
        person.doing, person.queueing = doing, False
        line.members.remove(person)
        if not line.members:
            del crowd.lines[key]
    return None


def _step_up(person: "Person", spot: Vec2, facing_rad: float, what: str) -> Activity:
    far = math.dist(person.legs.here, spot) > 1.0
    if not (far and (yield from person.legs.walk(spot, 0.5, f"the queue for {what}"))):
        person.legs.stand(spot, facing_rad)
    return None

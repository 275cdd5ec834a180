"""Carrying a load between several people, round whatever is in its way."""

import math
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from synoptic.geometry.frames import Array, transform_points
from synoptic.sim.actor import TICK_S, Activity
from synoptic.sim.bearing import Load
from synoptic.sim.failure import Failure
from synoptic.sim.requests import Bear

if TYPE_CHECKING:
    from synoptic.crowd.person import Person

_BEARING_M_S = 0.6
_LIFTING_S = 1.5
_HELD_UP_S = 30.0


def bear(person: "Person", request: Bear) -> Activity:
    load, crowd, rows = request.load, person.crowd, person.crowd.rows
    leads = load.bearers[0] is person
    if leads and (failure := plan_course(person, load)):
        return failure
    crew = [other.row for other in crowd.people if other in load.bearers]
    stride = TICK_S / (request.step.duration_s or _LIFTING_S + load.length_m / _BEARING_M_S)
    share, held_up_s = 0.0, 0.0
    person.legs.stand(None)
    person.legs.unclaim()
    while share < 1 and not load.ended:
        if leads and rows.held_up[crew].any():
            if (held_up_s := held_up_s + TICK_S) > _HELD_UP_S:
                return person.report_stuck(f"could not get {load.instance.id} past somebody")
        elif leads:
            load.advance(min(load.share + stride, 1.0))
        person.shift(_on_the_floor(load, share, load.share))
        share = request.progress = load.share
        ahead = transform_points(
            _on_the_floor(load, share, min(share + stride, 1.0)), person.position
        )
        person.drift((ahead - person.position)[:2] / TICK_S)
        yield
    return None


def plan_course(leader: "Person", load: Load) -> Failure | None:
    """Straight, if there is room for it any way round. Otherwise it goes end first."""
    level, origin = leader.legs.level, load.start[:2, 3]
    (ax, ay), (bx, by) = origin.tolist(), load.course[-1, :2].tolist()
    arms = np.array([bearer.position[:2] for bearer in load.bearers]) - origin
    size = np.ptp(load.instance.obj.bounds, axis=0)[:2]
    long_m = max(float(np.hypot(*arms.T).max()) + leader.radius_m, float(np.hypot(*size)) / 2)
    roads = level.chart(round(long_m, 1)).roads
    if (
        roads.nearest_free((ax, ay)) == (ax, ay)
        and roads.in_sight((ax, ay), load.course[-1:, :2])[0]
    ):
        return None
    wide_m = max(float(size.min()) / 2, leader.legs.radius_m)
    for radius_m in (long_m, (long_m + wide_m) / 2, wide_m):
        roads = level.chart(round(radius_m, 2)).roads
        start, end = roads.nearest_free((ax, ay)), roads.nearest_free((bx, by))
        if start and end and math.dist(end, (bx, by)) < radius_m and (way := roads.way(start, end)):
            break
    else:
        sentence = f"{load.instance.id} is {2 * wide_m:.2f} m wide, and no way there is that wide."
        return Failure("no-route", f"{sentence} Open any door on the way first.")
    course, turn = [(ax, ay, 0.0)], 0.0
    for (x0, y0), (x1, y1) in pairwise(way.corners):
        bearing = math.atan2(y1 - y0, x1 - x0) - math.atan2(arms[0, 1], arms[0, 0])
        turn += math.remainder(bearing - turn, math.pi)
        course += [(x0, y0, turn), (x1, y1, turn)]
    load.course = np.array(course)
    return None


def _on_the_floor(load: Load, start: float, end: float) -> Array:
    motion = load.to_world_at(end) @ np.linalg.inv(load.to_world_at(start))
    motion[2, 3] = 0.0
    return motion

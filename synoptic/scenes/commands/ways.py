"""Places that commands only imply: beyond a way out, and where a load can be set down."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import shapely

from synoptic.crowd.person import Person
from synoptic.geometry.frames import Array, transform_points, vec3
from synoptic.geometry.mesh import bounds
from synoptic.geometry.regions import polygons_of
from synoptic.model import Action, Floor
from synoptic.scenes.areas import middles
from synoptic.scenes.building import outline_of
from synoptic.scenes.commands.surroundings import Surroundings, Thing
from synoptic.scenes.layout import doorway_leaves
from synoptic.scenes.people import ON_FLOOR_M, level_under
from synoptic.sim.instance import Instance
from synoptic.sim.requests import Site

_BEYOND_M = (1.5, 1.0, 0.6)
_BEARER_M = 0.7  # how far someone who carries a load stands out from it


def exits(around: Surroundings, person: Person) -> list[tuple[Thing, Array]]:
    """Whatever clears a route, has a passage or opens a wall, with a point on its far side.

    The nearest is first. Last come the other floors on the level.
    """
    here = person.position
    found: list[tuple[Thing, Array]] = [
        (item, point) for item in around.objects() for point in _far_sides(around, item, here)
    ]
    found.sort(key=lambda way: around.distance_m(person, way[0]))
    floors = (f for f in around.setup.scene.floors if abs(f.height_m - here[2]) < ON_FLOOR_M)
    others = [(f, around.point_of(f)) for f in floors if not around.is_on(person, f)]
    return [*found, *sorted(others, key=lambda way: math.dist(here, way[1]))]


def rides(item: Instance, level_m: float) -> list[tuple[Action, float]]:
    """Its passages from that level to another, with how far each rises. The shortest is first."""
    found = []
    for action in item.obj.actions:
        if passage := action.passage:
            ends = [
                list(middles(item.obj, item.to_world, r)) for r in (passage.entry, passage.exit)
            ]
            for entries, beyond in (ends, ends[::-1])[: 1 + passage.both_ways]:
                if any(abs(point[2] - level_m) < ON_FLOOR_M for point in entries):
                    found += [(action, float(point[2] - level_m)) for point in beyond]
    return sorted(
        (ride for ride in found if abs(ride[1]) > ON_FLOOR_M), key=lambda ride: abs(ride[1])
    )


def room_for(around: Surroundings, load: Instance, place: Thing) -> Array:
    """The nearest spot that holds the load and its bearers, and leaves doors free to swing."""
    near = around.point_of(place)
    level_m, carried = float(load.to_world[2, 3]), set(load.with_contents())
    solids, swept = [around.walls(level_m)], []
    for item in (item for item in around.objects() if item not in carried):
        corners = transform_points(item.to_world, list(product(*item.obj.bounds.T)))
        if corners[:, 2].min() < level_m + 1.8 and corners[:, 2].max() > level_m + 0.15:
            solids.append(outline_of(corners))
            sites = (Site(item, s) for s in item.obj.surfaces if s.kind == "negative" and s.patches)
            swept += [outline_of(site.triangles()) for site in sites]
    floors = around.setup.building.floors.values()
    plans = [block.plan for block in floors if abs(block.high_m - level_m) < ON_FLOOR_M]
    plans = [around.setup.building.floors[place.id].plan] if isinstance(place, Floor) else plans
    goal, start = shapely.Point(near[:2]), shapely.Point(load.to_world[:2, 3])
    free = shapely.union_all(plans or [goal.buffer(50)]).difference(shapely.union_all(solids))
    half_m = float(np.ptp(load.obj.bounds, axis=0)[:2].max()) / 2
    for radius_m in (half_m + _BEARER_M, half_m + _BEARER_M / 2, half_m):
        roomy = free.buffer(-radius_m).difference(shapely.union_all(swept).buffer(radius_m))
        # Of the two sides of a door, the one that the load is on.
        rooms = polygons_of(roomy)[0]
        room = min(rooms, key=lambda r: r.distance(goal) + 0.3 * r.distance(start), default=None)
        if room is not None and room.distance(goal) < radius_m + 2.0:
            return np.array([*shapely.shortest_line(room, goal).coords[0], level_m])
    return near


def _far_sides(around: Surroundings, item: Instance, here: Array) -> Iterator[Array]:
    obj, placement = item.obj, around.setup.placement_of(item)
    passages = [action.passage for action in obj.actions if action.passage]
    for passage in passages:
        entries, ends = (
            list(middles(obj, item.to_world, r)) for r in (passage.entry, passage.exit)
        )
        entries, ends = ([*entries, *ends],) * 2 if passage.both_ways else (entries, ends)
        if entries := [point for point in entries if abs(point[2] - here[2]) < ON_FLOOR_M]:
            start = min(entries, key=lambda point: math.dist(point, here))
            beyond = [point for point in ends if math.dist(point, start) > 0.5]
            yield from sorted(beyond, key=lambda point: math.dist(point, start))
    leaves = doorway_leaves(obj)
    cuts = placement is not None and placement.cuts and not around.container(item)
    if passages or not (leaves or cuts) or abs(item.to_world[2, 3] - here[2]) > ON_FLOOR_M:
        return
    leaves = leaves or {part.id for part in obj.parts if part.joint}
    low, high = bounds(placed for placed in obj.placed() if not leaves or placed.part in leaves)
    if low[2] > ON_FLOOR_M or high[2] < 1.2:  # a window or a hatch
        return
    middle = transform_points(item.to_world, [*(low + high)[:2] / 2, 0.0])
    through = item.to_world[:3, int(np.argmin((high - low)[:2]))]
    through = through * (1 if through @ (middle - here) > 0 else -1)
    points = (middle + through * beyond_m for beyond_m in _BEYOND_M)
    on_floor = [p for p in points if level_under(around.setup.building, vec3(p)) is not None]
    yield from on_floor[:1]

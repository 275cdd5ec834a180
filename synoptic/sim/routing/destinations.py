"""Scoring the places from which something can be used: tiles of the floor, and chairs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import shapely

from synoptic.geometry.frames import UP, Array, Vec3, rotation, unit, vec3
from synoptic.geometry.mesh import Placed
from synoptic.geometry.rays import cast
from synoptic.geometry.regions import region_of
from synoptic.geometry.topology import Mask
from synoptic.model import Slot
from synoptic.model.routing import TILE_M, Posture, Routing
from synoptic.sim.actor import Actor
from synoptic.sim.casting import point_of
from synoptic.sim.instance import Instance
from synoptic.sim.requests import Site
from synoptic.sim.routing.cascade import POSTURE_WORDS, Preferences, Wish, cascade
from synoptic.sim.routing.seats import Seat, seats_of

if TYPE_CHECKING:
    from synoptic.sim.world import World

_AT_OPTIMAL, _PAINTED, _SIDEWAYS, _OCCUPIED = 10.0, 5.0, -3.0, -20.0
_HEAD_M, _STEP_M = 1.9, 0.12  # what lies between these heights is in the way
_LOW_EYES_M, _LOW_REACH_M = 0.75, 0.5  # of one who sits on the ground
_IN_A_TILE = TILE_M / 3 * np.array([(x, y, 0) for x, y in product((0, -1, 1), repeat=2)])
_OCTANTS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))

Reason = tuple[str, float]


@dataclass(frozen=True, eq=False)
class Destination:
    point: Vec3  # the middle of the tile or of the seat, on the floor
    posture: Posture
    reasons: tuple[Reason, ...]  # they add up to its score
    objection: str = ""  # why it cannot be had
    footing: Vec3 = (0.0, 0.0, 0.0)  # free floor to walk to
    seat: Seat | None = None

    @property
    def score(self) -> float:
        return sum(points for _, points in self.reasons)

    def explanation(self) -> str:
        what = self.seat.site.instance.id if self.seat else "This tile"
        terms = ", ".join(f"{points:+g} {why}" for why, points in self.reasons)
        return f"{what} scores {self.score:g}: {terms}. {self.objection}".strip()


@dataclass(frozen=True, eq=False)
class Subject:
    """What a go-to is for: an object, or one of its slots."""

    instance: Instance
    slot: Slot | None = None
    painted: tuple[Site, ...] = ()
    keep_out: tuple[Site, ...] = ()

    @property
    def name(self) -> str:
        return f"'{self.slot.name}' of {self.instance.id}" if self.slot else self.instance.id

    @property
    def point(self) -> Array:
        if self.slot:
            return self.instance.slot_to_world(self.slot)[:3, 3]
        return point_of(self.instance)

    def containers(self, world: "World") -> list[tuple[Instance, Slot]]:
        """From the inside out."""
        found, item = [(self.instance, self.slot)] if self.slot else [], self.instance
        while seat := world.possessions.seats.get(item):
            found.append((item := seat.container, seat.slot))
        return found


@dataclass(frozen=True, eq=False)
class Survey:
    subject: str
    point: Vec3
    yaw_rad: float  # of the tiles, which are TILE_M square
    preferences: Preferences
    destinations: tuple[Destination, ...]  # in the order in which they are tried
    chosen: Destination | None = None


def survey(world: "World", actor: Actor, subject: Subject, routing: Routing, asker: str) -> Survey:
    containers = subject.containers(world)
    outermost = containers[-1][0] if containers else subject.instance
    yaw_rad = _yaw_of(outermost)
    wishes = [Wish(asker, routing, _yaw_of(subject.instance) - yaw_rad)]
    wishes += [
        Wish(f"'{slot.name}' of {item.id}", slot.routing, _yaw_of(item) - yaw_rad)
        for item, slot in containers
        if slot.routing
    ]
    base_m, own_m = outermost.to_world[2, 3], actor.position[2]
    centre = np.array([*subject.point[:2], own_m if -0.3 < base_m - own_m < _HEAD_M else base_m])
    scorer = _Scorer(world, actor, subject, cascade(wishes), centre, rotation(UP, yaw_rad)[:3, :3])
    grain_m = 0.3 if scorer.preferences.farthest == 1 else TILE_M

    def order(each: Destination) -> tuple[bool, float, float, float]:
        stretch = round(math.dist(each.footing, centre) / grain_m)
        return bool(each.objection), -each.score, stretch, math.dist(each.footing, actor.position)

    destinations = tuple(sorted((*scorer.tiles(), *scorer.chairs()), key=order))
    return Survey(subject.name, vec3(centre), yaw_rad, scorer.preferences, destinations)


@dataclass
class _Scorer:
    world: "World"
    actor: Actor
    subject: Subject
    preferences: Preferences
    centre: Array
    axes: Array

    def __post_init__(self) -> None:
        range_m = (self.preferences.farthest + 0.5) * TILE_M * math.sqrt(2)
        fixed = (item for item in self.world.instances if not item.obj.portable)
        self._near = [item for item in fixed if item.distance_to(self.centre) < range_m]

    def tiles(self) -> Iterator[Destination]:
        on_floor = [posture for posture in self.preferences.postures if posture != "chair"]
        above_m = self.subject.point[2] - self.centre[2]
        if self.preferences.farthest == 1 and above_m > _LOW_REACH_M and len(on_floor) > 1:
            on_floor = ["standing"]  # else it would sit down only to get up again
        span = range(-self.preferences.farthest, self.preferences.farthest + 1)
        cells = [cell for cell in product(span, span) if self._allows(*cell)]
        if not (on_floor and cells):
            return
        middles = self.centre + TILE_M * np.array([(*cell, 0) for cell in cells]) @ self.axes.T
        spots = middles[:, None] + _IN_A_TILE @ self.axes.T
        sits = on_floor[0] == "ground"
        objections = self._objections(spots.reshape(-1, 3), sits).reshape(spots.shape[:2])
        painted = _touches(self.subject.painted, spots)
        others = [each for each in self.world.participants if each is not self.actor]
        places = [(each.name, each.position) for each in others]
        in_use = self._in_use(spots) if sits else {}
        for index, cell in enumerate(cells):
            middle, free = middles[index], spots[index][objections[index] == ""]
            reasons = [*self._for_distance(*cell), *self._for_postures(on_floor)]
            reasons += [("for being painted", _PAINTED)] * int(painted[index])
            there = [name for name, place in places if math.dist(place, middle) < TILE_M / 2]
            reasons += [(f"since {name} is there", _OCCUPIED) for name in there[:1]]
            owners = [name for name, covered in in_use.items() if covered[index]]
            reasons += [(f"for sitting in the way of {name}", _OCCUPIED) for name in owners[:1]]
            tile = Destination(vec3(middle), on_floor[0], tuple(reasons), footing=vec3(middle))
            if len(free):
                nearest = np.linalg.norm(free - self.centre, axis=1).argmin()
                yield replace(tile, footing=vec3(free[nearest * (self.preferences.farthest == 1)]))
            else:
                yield replace(tile, objection=str(objections[index, 0]))

    def chairs(self) -> Iterator[Destination]:
        """A chair also counts the postures that rank below sitting on it."""
        postures = list(self.preferences.postures)
        if "chair" not in postures:
            return
        for seat in (seat for item in self._near for seat in seats_of(item)):
            chair = seat.site.instance
            point = np.array([*seat.site.centre()[:2], self.centre[2]])
            x, y = _cell_of(*((point - self.centre) @ self.axes / TILE_M)[:2])
            if abs(chair.to_world[2, 3] - point[2]) > 1.0 or not self._allows(x, y):
                continue
            front = -chair.to_world[:3, 1]
            facing = float(front @ unit(self.centre - point))
            lower = postures[postures.index("chair") :]
            reasons = [*self._for_distance(x, y), *self._for_postures(lower)]
            reasons += [("for facing sideways", _SIDEWAYS)] * (facing < math.sqrt(0.5))
            objection = "It faces away." if facing < -0.1 else self._objection_to(seat, point)
            footing = vec3(point + 0.6 * front)
            yield Destination(vec3(point), "chair", tuple(reasons), objection, footing, seat)

    def _allows(self, x: int, y: int) -> bool:
        """Each side is a cone, and the tiles on a diagonal are a side of their own."""
        wanted, ring = self.preferences, max(abs(x), abs(y))
        if not wanted.nearest <= ring <= wanted.farthest:
            return False
        return _OCTANTS.index((int(x / ring), int(y / ring))) in wanted.sides

    def _for_distance(self, x: int, y: int) -> list[Reason]:
        wanted, ring = self.preferences, max(abs(x), abs(y))
        if wanted.nearest == wanted.farthest:
            return []
        why = f"for being {ring} tiles off, where {wanted.optimal:g} is best"
        return [(why, float(_AT_OPTIMAL - abs(ring - wanted.optimal)))]

    def _for_postures(self, postures: Sequence[Posture]) -> list[Reason]:
        return [(f"for {POSTURE_WORDS[p]}", self.preferences.postures[p]) for p in postures]

    def _objection_to(self, seat: Seat, point: Array) -> str:
        world, sat_on = self.world, self.actor.touching("backside")
        if sitter := world.whiteboard.sitter(seat.site, but=self.actor):
            return f"{sitter.name} has it."
        own = sat_on is not None and sat_on.instance is seat.site.instance
        if not own and (refusal := world.refusal(self.actor, seat.site.instance, seat.action)):
            return refusal.sentence
        return str(self._screened(point[None])[0])

    def _objections(self, spots: Array, sits: bool) -> Array:
        meshes, owners = _meshes_of(self._near)
        hits = cast(meshes, np.add(spots, (0, 0, _HEAD_M)), (0, 0, -1))
        texts = np.array([*(f"{owner} stands on it." for owner in owners), ""], object)
        objections = texts[np.where(hits.distance < _HEAD_M - _STEP_M, hits.mesh, -1)]
        objections[_covers(self.subject.keep_out, spots)] = "It is painted to keep out of."
        free = objections == ""
        objections[free] = self._screened(spots[free], _LOW_EYES_M if sits else _HEAD_M)
        return np.asarray(objections)

    def _in_use(self, spots: Array) -> dict[str, Mask]:
        """By object, which tiles reach into floor that is painted for it."""
        painted = {
            item.id: [Site(item, s) for s in item.obj.surfaces if s.kind != "interaction"]
            for item in self._near
            if item is not self.subject.instance
        }
        return {name: _touches(sites, spots) for name, sites in painted.items() if sites}

    def _screened(self, spots: Array, eyes_m: float = _HEAD_M) -> Array:
        """What stands between each and the subject, looking over all that is lower."""
        own = {self.subject.instance, *(item for item, _ in self.subject.containers(self.world))}
        level_m = self.centre[2] + eyes_m
        tall = (i for i in self._near if i.to_world[2, 3] + i.obj.bounds[1, 2] > level_m)
        meshes, owners = _meshes_of([item for item in tall if item not in own])
        gaps = self.centre - spots
        hits = cast(meshes, np.add(spots, (0, 0, eyes_m)), unit(gaps))
        texts = np.array([*(f"{owner} is between." for owner in owners), ""], object)
        between = hits.distance < np.linalg.norm(gaps, axis=1) - 0.05
        return np.asarray(texts[np.where(between, hits.mesh, -1)])


def _cell_of(x: float, y: float) -> tuple[int, int]:
    """What is in the middle tile counts as being in the nearest one beside it."""
    if max(abs(x), abs(y)) > 0.5:
        return round(x), round(y)
    return (int(np.sign(x)), 0) if abs(x) > abs(y) else (0, int(np.sign(y)))


def _meshes_of(items: Sequence[Instance]) -> tuple[list[Placed], list[str]]:
    pairs = [(placed, item.id) for item in items for placed in item.placed()]
    return [placed for placed, _ in pairs], [owner for _, owner in pairs]


def _touches(sites: Sequence[Site], tiles: Array) -> Mask:
    return np.asarray(_covers(sites, tiles).any(axis=1))


def _covers(sites: Sequence[Site], spots: Array) -> Mask:
    covered = np.zeros(spots.shape[:-1], bool)
    for site in (site for site in sites if site.surface.patches):
        area = region_of(site.triangles()[..., :2])
        covered |= shapely.intersects_xy(area, spots[..., 0], spots[..., 1])
    return covered


def _yaw_of(instance: Instance) -> float:
    return math.atan2(instance.to_world[1, 0], instance.to_world[0, 0])

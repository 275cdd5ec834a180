"""Choosing where to stand: in a painted region, round a point, or out of everybody's way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.geometry.base import BaseGeometry

from synoptic.crowd.levels import Level
from synoptic.crowd.roadmap import Roadmap
from synoptic.geometry.frames import Array, Vec2, transform_points
from synoptic.geometry.regions import region_of
from synoptic.model import Surface
from synoptic.sim.requests import Site

if TYPE_CHECKING:
    from synoptic.crowd.person import Person

_TOES_M = 0.15  # with its middle this far outside a region, a body still has its feet in it
_ELBOW_M = 0.06  # left between neighbours
_FEW = 24  # spots that are tried first
_IN_LANE, _IN_USE = 6.0, 2.0  # the metres that a bystander will walk to keep out of each


@dataclass(frozen=True)
class Spots:
    points: Array  # (n, 2)
    costs: Array  # in metres of walking

    def __len__(self) -> int:
        return len(self.costs)

    def where(self, keep: NDArray[np.bool_]) -> "Spots":
        return Spots(self.points[keep], self.costs[keep])

    def dearer(self, costs: ArrayLike) -> "Spots":
        return Spots(self.points, self.costs + np.asarray(costs))

    def away_from(self, point: Vec2 | Array) -> Array:
        return np.hypot(self.points[:, 0] - point[0], self.points[:, 1] - point[1])

    def within(self, area: BaseGeometry) -> NDArray[np.bool_]:
        return shapely.contains_xy(area, self.points[:, 0], self.points[:, 1])

    def cheapest(self, count: int) -> "Spots":
        order = np.argsort(self.costs, kind="stable")[:count]
        return Spots(self.points[order], self.costs[order])

    def best(self) -> Vec2 | None:
        if not len(self):
            return None
        x, y = self.points[self.costs.argmin()].tolist()
        return x, y


def in_regions(sites: Sequence[Site], keep_out: Sequence[Site] = ()) -> Spots:
    """Dearer near the edge, and near what is to be kept out of."""
    samples = [(site, *_samples(site.surface)) for site in sites]
    points = np.vstack([transform_points(site.to_world, each)[:, :2] for site, each, _ in samples])
    depths = np.concatenate([depths for _, _, depths in samples])
    spots = Spots(points, 3 * np.maximum(0.25 - depths, 0) + 4 * (depths < 0))
    for site in keep_out:
        depths = _depths_in(site, spots.points)
        spots = spots.dearer(12 * np.maximum(depths + 0.3, 0)).where(depths < 0)
    return spots


def _depths_in(site: Site, points: Array) -> Array:
    """How far inside the site each point is, seen from above. Negative outside."""
    to_world = site.to_world
    local = (points - to_world[:2, 3]) @ to_world[:2, :2]
    return _depths(_plan(site.surface), local)


def is_within(site: Site, point: Vec2, depth_m: float) -> bool:
    to_world = site.to_world
    x, y = ((point - to_world[:2, 3]) @ to_world[:2, :2]).tolist()
    return bool(shapely.contains_xy(_core(site.surface, depth_m), x, y))


def is_aboard(site: Site) -> bool:
    """On a part that carries people, such as a cab."""
    return any(s.carries and s.part == site.surface.part for s in site.instance.obj.surfaces)


def height_of(site: Site) -> float:
    return float(transform_points(site.to_world, _samples(site.surface)[0][0])[2])


def round_about(point: Vec2 | Array, radius_m: float, spacing_m: float = 0.22) -> Spots:
    """A sunflower of points, at no cost."""
    offsets = _sunflower(min(int(math.pi * (radius_m / spacing_m) ** 2) + 1, 1500)) * radius_m
    return Spots(offsets + point[:2], np.zeros(len(offsets)))


def in_room_of(spots: Spots, roads: Roadmap, point: Vec2) -> Spots:
    if (start := roads.nearest_free(point)) is None:
        return spots.where(np.zeros(len(spots), bool))
    rooms = roads.rooms_of(np.vstack([spots.points, start]))
    return spots.where(rooms[:-1] == rooms[-1])


def facing_freely(spots: Spots, level: Level, targets: Array) -> Spots:
    """Those from which the nearest of some points is not behind a wall."""
    if not len(spots):
        return spots
    nearest = np.linalg.norm(spots.points[:, None] - targets[:, :2], axis=2).argmin(axis=1)
    keep = np.ones(len(spots), bool)
    for number in np.unique(nearest):
        if not (screens := level.screens_before(targets[number])).is_empty:
            ends = np.broadcast_arrays(spots.points[nearest == number], targets[number, :2])
            lines = shapely.linestrings(np.stack(ends, axis=1))
            keep[nearest == number] = ~shapely.intersects(screens, lines)
    return spots.where(keep)


def untaken(spots: Spots, person: "Person") -> Spots:
    """Those that nobody has claimed; dearer where someone merely stands."""
    if not len(spots):
        return spots
    rows, height_m = person.crowd.rows, person.legs.level.height_m
    standing = ~rows.walking
    standing[person.row] = False
    bodies = np.column_stack([rows.position, rows.radius])[standing]
    spots = spots.dearer(1.5 * _touches(spots, bodies, height_m, person.radius_m))
    claims = person.crowd.world.whiteboard.places(but=person)
    return spots.where(~_touches(spots, claims, height_m, person.radius_m))


def out_of_the_way(spots: Spots, level: Level) -> Spots:
    return spots.dearer(
        _IN_LANE * spots.within(level.lanes) + _IN_USE * spots.within(level.keep_clear)
    )


def in_view(spots: Spots, level: Level, roads: Roadmap, point: Vec2) -> Spots:
    """The cheapest few that are a straight walk from the point, through no narrow place."""
    start = roads.nearest_free(point) or point
    spots = spots.where(spots.within(roads.free)).cheapest(8 * _FEW)
    for some in (spots.cheapest(_FEW), spots):
        if len(some := some.where(roads.in_sight(start, some.points))) and level.narrows:
            lines = shapely.linestrings(np.stack(np.broadcast_arrays(some.points, start), axis=1))
            some = some.where(shapely.intersects(level.necks[:, None], lines).sum(axis=0) == 0)
        if len(some):
            break
    return some


def spot_aside(person: "Person", near: Vec2, toward: Vec2 | None = None) -> Vec2 | None:
    """Waiting to go `toward` something, people keep to the right."""
    level, spots = person.legs.level, round_about(near, 3.2, 0.28)
    spots = spots.dearer(spots.away_from(near))
    if toward and (length := math.dist(near, toward)) > 0.1:
        left = np.array([near[1] - toward[1], toward[0] - near[0]]) / length
        spots = spots.dearer(0.5 * ((spots.points - toward) @ left > 0))
    spots = untaken(out_of_the_way(spots, level), person)
    return in_view(spots, level, person.legs.roads(), near).best()


def _touches(spots: Spots, discs: Array, height_m: float, radius_m: float) -> NDArray[np.bool_]:
    low, high = spots.points.min(axis=0) - 1, spots.points.max(axis=0) + 1
    near = ((discs[:, :2] > low) & (discs[:, :2] < high)).all(axis=1)
    x, y, _, radii = discs[near & (np.abs(discs[:, 2] - height_m) < 1)].T
    apart = np.hypot(spots.points[:, :1] - x, spots.points[:, 1:] - y)
    return np.asarray((apart < radii + radius_m + _ELBOW_M).any(axis=1))


@lru_cache(maxsize=64)
def _sunflower(count: int) -> Array:
    turns, radii = np.arange(count) * 2.399963, np.sqrt(np.arange(count) / count)
    return radii[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])


@lru_cache(maxsize=512)
def _plan(surface: Surface) -> BaseGeometry:
    """An upright sheet counts as a narrow strip."""
    corners = surface.triangles[..., :2]
    area = region_of(corners)
    if area.is_empty:
        area = shapely.MultiPoint(corners.reshape(-1, 2)).convex_hull.buffer(0.03)
    shapely.prepare(area)
    return area


@lru_cache(maxsize=512)
def _core(surface: Surface, depth_m: float) -> BaseGeometry:
    core = _plan(surface).buffer(-depth_m)
    shapely.prepare(core)
    return core


@lru_cache(maxsize=512)
def _samples(surface: Surface) -> tuple[Array, Array]:
    """Points (n, 3) on and just round the surface, and how far inside it each is."""
    area = _plan(surface)
    step_m = max(0.09, math.sqrt(area.area / 500))
    low, high = np.reshape(area.buffer(_TOES_M).bounds, (2, 2))
    xs, ys = (np.arange(a, b, step_m) for a, b in zip(low, high, strict=True))
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    points = np.vstack([shapely.get_coordinates(area.point_on_surface()), grid])
    depths = _depths(area, points)
    heights = np.full(len(points), surface.triangles[..., 2].min())
    return np.column_stack([points, heights])[depths > -_TOES_M], depths[depths > -_TOES_M]


def _depths(area: BaseGeometry, points: Array) -> Array:
    edge_m = shapely.distance(area.boundary, shapely.points(points))
    return np.where(shapely.contains_xy(area, points[:, 0], points[:, 1]), edge_m, -edge_m)

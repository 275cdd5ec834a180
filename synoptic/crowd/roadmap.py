"""Shortest ways across one floor for one width of body: a graph of corners in sight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from shapely.geometry.base import BaseGeometry

from synoptic.crowd.footprints import grown
from synoptic.geometry.frames import Array, Vec2
from synoptic.geometry.regions import cross_2d, polygons_of
from synoptic.geometry.topology import Indices

Tolls: TypeAlias = tuple[float, ...]
"""What it costs, in metres, to get through each barrier."""

_SLACK_M = 0.003
_SHUT = 1e9


@dataclass(frozen=True)
class Way:
    corners: tuple[Vec2, ...]  # with both ends
    cost_m: float
    escapes: bool = False  # it starts where a body does not fit

    @property
    def line(self) -> shapely.LineString:
        return shapely.LineString(self.corners)


class Roadmap:
    """`floor` is less all that is solid. Barriers, such as shut leaves, are crossed for a toll."""

    def __init__(self, floor: BaseGeometry, barriers: Sequence[BaseGeometry], radius_m: float):
        self._passable = grown(floor, -radius_m).simplify(_SLACK_M)
        wide = [grown(barrier, radius_m) for barrier in barriers]
        self.free = self._passable.difference(shapely.union_all(wide)) if wide else self._passable
        self.barriers = np.array([grown(each, -_SLACK_M) for each in wide], object)
        self._limits = grown(self._passable, _SLACK_M).boundary
        self._rooms = polygons_of(self.free)[0]
        for geometry in (self.free, self._limits, self._rooms, self.barriers):
            shapely.prepare(geometry)
        self._shut: Tolls = (math.inf,) * len(barriers)
        self._sights = lru_cache(64)(self._look_from)
        self._spreads = lru_cache(32)(self._spread_from)
        self._ways = lru_cache(256)(self._find_way)

    def rooms_of(self, points: Array) -> Indices:
        """The same number for points that can be walked between; -1 where a body does not fit."""
        rooms = np.full(len(points), -1)
        for number, room in enumerate(self._rooms):
            rooms[shapely.intersects_xy(room, points[:, 0], points[:, 1])] = number
        return rooms

    def nearest_free(self, point: Vec2) -> Vec2 | None:
        if shapely.contains_xy(self.free, *point):
            return point
        if self._inner.is_empty:
            return None
        x, y = shapely.shortest_line(self._inner, shapely.Point(point)).coords[0]
        return x, y

    def in_sight(self, start: Vec2, ends: Array) -> NDArray[np.bool_]:
        """Whether a body can walk straight to each of the free points."""
        clear, crossed = self._try(_lines(np.array(start), ends))
        return clear & ~crossed.any(axis=1)

    def way(self, start: Vec2, goal: Vec2, tolls: Tolls | None = None) -> Way | None:
        """Between free points. With no tolls, every barrier is shut."""
        return self._ways(start, goal, tolls or self._shut)

    def _find_way(self, start: Vec2, goal: Vec2, tolls: Tolls) -> Way | None:
        prices = np.minimum(tolls, _SHUT)
        clear, crossed = self._try(_lines(np.array(start), np.array([goal])))
        best = Way((start, goal), math.dist(start, goal) + float(crossed[0] @ prices))
        if clear[0] and not crossed.any():
            return best
        if not clear[0]:
            best = Way((), math.inf)
        costs, previous = self._spreads(start, tolls)
        seen, lengths, crossed = self._sights(goal)
        totals = costs[seen] + lengths + crossed @ prices
        if len(totals) and totals.min() < best.cost_m:
            node, corners = int(seen[totals.argmin()]), [goal]
            while node < len(self._corners):
                corners.append((float(self._corners[node, 1, 0]), float(self._corners[node, 1, 1])))
                node = previous[node]
            best = Way((start, *reversed(corners)), float(totals.min()))
        return best if best.cost_m < _SHUT else None

    def _spread_from(self, start: Vec2, tolls: Tolls) -> tuple[Array, Indices]:
        """The cost to each corner, and the corner before it. The start is the last node."""
        count, prices = len(self._corners), np.minimum(tolls, _SHUT)
        firsts, ends, lengths, crossed = self._edges
        seen, reaches, passed = self._sights(start)
        weights = np.concatenate([lengths + crossed @ prices, reaches + passed @ prices]) + 1e-9
        links = np.concatenate([ends, seen]).astype(np.int32)
        rows = np.append(firsts, len(links)).astype(np.int32)
        graph = csr_array((weights, links, rows), shape=(count + 1, count + 1))
        costs, previous = dijkstra(graph, indices=[count], return_predecessors=True)
        return costs[0], previous[0]

    def _look_from(self, point: Vec2) -> tuple[Indices, Array, Array]:
        at = np.array(point)
        seen = np.flatnonzero(_grazes(self._corners, at))
        clear, crossed = self._try(_lines(at, self._corners[seen, 1]))
        seen = seen[clear]
        return seen, np.hypot(*(self._corners[seen, 1] - at).T), crossed[clear]

    def _try(self, lines: NDArray[np.object_]) -> tuple[NDArray[np.bool_], Array]:
        """Which lines are clear of all that is solid, and which barriers each of those crosses."""
        clear = ~shapely.intersects(self._limits, lines)
        crossed = np.zeros((len(lines), len(self.barriers)))
        if len(self.barriers):
            crossed[clear] = shapely.intersects(self.barriers[None], lines[clear, None])
        return clear, crossed

    @cached_property
    def _inner(self) -> BaseGeometry:
        return grown(self.free, -_SLACK_M)

    @cached_property
    def _corners(self) -> Array:
        """(n, 3, 2): each corner that a way may bend round, between its two neighbours."""
        found = [np.empty((0, 3, 2))]
        for area in (self._passable, self.free) if len(self.barriers) else (self.free,):
            for ring in shapely.get_rings(shapely.orient_polygons(polygons_of(area)[0])):
                points = shapely.get_coordinates(ring)[:-1]
                before, after = np.roll(points, 1, axis=0), np.roll(points, -1, axis=0)
                juts = cross_2d(points - before, after - points) < -1e-9
                found.append(np.stack([before, points, after], axis=1)[juts])
        corners = np.concatenate(found)
        return corners[np.sort(np.unique(corners[:, 1].round(5), axis=0, return_index=True)[1])]

    @cached_property
    def _edges(self) -> tuple[Indices, Indices, Array, Array]:
        """As the rows of a sparse matrix: where each begins, then ends, lengths and barriers."""
        corners, points = self._corners, self._corners[:, 1]
        grazes = _grazes(corners[:, None], points[None])
        a, b = np.nonzero(np.triu(grazes & grazes.T, 1))
        clear, crossed = self._try(_lines(points[a], points[b]))
        starts, ends = np.append(a[clear], b[clear]), np.append(b[clear], a[clear])
        order = np.argsort(starts, kind="stable")
        firsts = np.searchsorted(starts[order], np.arange(len(points) + 1))
        lengths = np.hypot(*(points[starts] - points[ends]).T)
        return firsts, ends[order], lengths[order], np.tile(crossed[clear], (2, 1))[order]


def _grazes(corners: Array, points: Array) -> NDArray[np.bool_]:
    """Whether the line from each point touches the corner without pointing into it."""
    at = corners[..., 1, :]
    rays = at - points
    return (
        cross_2d(rays, corners[..., 0, :] - at) * cross_2d(rays, corners[..., 2, :] - at) >= -1e-7
    )


def _lines(starts: Array, ends: Array) -> NDArray[np.object_]:
    return np.asarray(shapely.linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=1)))

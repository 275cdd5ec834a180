"""One floor with what stands on it, as maps for planning and as edges for steering."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from synoptic.crowd.fixtures import Fixture, Outline, Piece
from synoptic.crowd.footprints import grown
from synoptic.crowd.narrows import Narrow, find_narrows
from synoptic.crowd.roadmap import Roadmap
from synoptic.geometry.frames import Array
from synoptic.geometry.regions import edges_of, polygons_of
from synoptic.sim.instance import Instance

_CRACK_M = 0.06  # half of the widest gap in a floor that is stepped over


@dataclass(frozen=True)
class Chart:
    """A roadmap, with the piece that each of its barriers is."""

    roads: Roadmap
    barriers: tuple[Piece, ...]


class Level:
    """Made anew when something on it is moved, added or taken away, but not when a joint moves."""

    def __init__(self, height_m: float, area: BaseGeometry, fixtures: Sequence[Fixture]) -> None:
        self.height_m, self.fixtures = height_m, fixtures
        self.pieces = [piece for fixture in fixtures for piece in fixture.pieces]
        self._area = area
        self._gateways = {fixture.instance for fixture in fixtures if fixture.passages}
        self._floors = lru_cache(4)(self._floor_with)
        self._charts = lru_cache(48)(self._make_chart)

    def chart(
        self,
        radius_m: float,
        within: Instance | None = None,
        ghost: bool = False,
        sitters: tuple[Outline, ...] = (),
    ) -> Chart:
        """An object with a passage counts as shut, except to someone `within` one of its actions.

        To them it counts as open or, with `ghost`, as if its leaves were not there at all.
        """
        solids, barriers = list(sitters), []
        for piece in self.pieces:
            if piece.is_barrier:
                barriers.append((piece, piece.outline(piece.rough_pose())))
            elif piece.instance not in self._gateways or piece.cleared_by:
                solids.append(piece.outline(piece.rough_pose()))
            elif piece.instance is not within:
                solids.append(piece.outline(piece.rest_pose()))
            elif piece.carries:
                solids.append(piece.outline(piece.pose()))
            elif not ghost:
                solids.append(piece.outline(piece.open_pose()))
        present = tuple(
            each for each in solids if not (each.solid.is_empty and each.tread.is_empty)
        )
        return self._charts(radius_m, present, tuple(barriers))

    def room_at(self, points: Array) -> Array:
        """The distance to whatever is solid, with its leaves as they are now."""
        solids = [self.solid, *(piece.outline(piece.pose()).solid for piece in self.pieces)]
        apart = shapely.distance(np.array(solids)[:, None], shapely.points(points))
        return np.nan_to_num(apart, nan=np.inf).min(axis=0)

    def screens_before(self, point: Array) -> BaseGeometry:
        """What cannot be reached over to get at the point, apart from whatever it is in or on."""
        spot = shapely.Point(point[:2])
        near = [each for each in self._screens if 0.02 < each.distance(spot) < 1.5]
        return _prepared(shapely.union_all(near))

    def rim(self, outlines: Sequence[Outline]) -> Array:
        """The edges of what can be walked on, with the pieces' treads but not their solids."""
        return self._floors(tuple(each for each in outlines if not each.tread.is_empty))[1]

    @cached_property
    def narrows(self) -> list[Narrow]:
        parts = polygons_of(self._floors(())[0].union(self.solid))[0]
        whole = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(parts)))
        near = whole if whole.length < 20_000 else self.solid.envelope
        return find_narrows(whole.difference(self.solid), near.buffer(2))

    @cached_property
    def necks(self) -> NDArray[np.object_]:
        necks = np.array([narrow.necks for narrow in self.narrows], object)
        shapely.prepare(necks)
        return necks

    @cached_property
    def lanes(self) -> BaseGeometry:
        """The ways into and out of narrow places."""
        return _prepared(shapely.union_all([narrow.lane for narrow in self.narrows]))

    @cached_property
    def keep_clear(self) -> BaseGeometry:
        return _prepared(shapely.union_all([each.keep_clear for each in self.fixtures]).buffer(0.2))

    @cached_property
    def solid(self) -> BaseGeometry:
        return _prepared(shapely.union_all([fixture.solid for fixture in self.fixtures]))

    @cached_property
    def _screens(self) -> list[BaseGeometry]:
        return [fixture.screen for fixture in self.fixtures if not fixture.screen.is_empty]

    def _floor_with(self, outlines: tuple[Outline, ...]) -> tuple[BaseGeometry, Array]:
        treads = [fixture.tread for fixture in self.fixtures] + [each.tread for each in outlines]
        floor = shapely.union_all([self._area, *treads])
        floor = grown(grown(floor, _CRACK_M), -_CRACK_M).difference(self.solid).simplify(0.01)
        return floor, edges_of(floor)

    def _make_chart(
        self,
        radius_m: float,
        solids: tuple[Outline, ...],
        barriers: tuple[tuple[Piece, Outline], ...],
    ) -> Chart:
        floor = self._floors(tuple(each for each in solids if not each.tread.is_empty))[0]
        if solids:
            floor = floor.difference(shapely.union_all([each.solid for each in solids]))
        roads = Roadmap(floor, [outline.solid for _, outline in barriers], radius_m)
        return Chart(roads, tuple(piece for piece, _ in barriers))


def map_radius_m(radius_m: float) -> float:
    """Bodies of about one width share their maps."""
    return round(0.04 * math.ceil((radius_m - 0.03) / 0.04), 2)


def _prepared(area: BaseGeometry) -> BaseGeometry:
    shapely.prepare(area)
    return area

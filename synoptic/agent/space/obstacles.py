"""The objects of a world as things to keep clear of, now or over a coming movement."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np
from scipy.spatial import ConvexHull

from synoptic.agent.kinematics.vectors import Num, Table
from synoptic.agent.space.field import MOST_CELLS, Cells, DistanceField, within_box
from synoptic.geometry.frames import Array, Rows, transform_points
from synoptic.geometry.mesh import Mesh, triangle_areas
from synoptic.sim.instance import Instance

Joints: TypeAlias = Mapping[Instance, Mapping[str, float]]
"""Joint values that differ from the present ones."""

FAR_M = 0.22
_COARSE_M, _FINE_M = 0.02, 0.005
_MOST_VOXELS = 6e6
_BATCH = 2**14  # triangles, which then stay in the cache
_BULKY_M = 0.13  # a load that is wider than this, as well as longer, needs more than a core
_MOST_PACKED = 20
UNDERFOOT_M = 0.025  # mats and thresholds are walked on
_LEAST_DECK_M2 = 0.02  # a door sill is one


class Solid:
    """Shapes that move as one, in their object's frame at rest, less what is underfoot."""

    def __init__(self, shapes: tuple[tuple[Mesh, Rows], ...], floor_m: float) -> None:
        self._meshes = [(transform_points(at, mesh.vertices), mesh.faces) for mesh, at in shapes]
        self._shapes, self._floor_m = shapes, floor_m
        self.low = np.min([[c.min() for c in vertices.T] for vertices, _ in self._meshes], axis=0)
        self.high = np.max([[c.max() for c in vertices.T] for vertices, _ in self._meshes], axis=0)

    @cached_property
    def coarse(self) -> DistanceField:
        low, high = self.low - FAR_M, self.high + FAR_M
        cell_m = max(_COARSE_M, float((high - low).prod() / _MOST_VOXELS) ** (1 / 3))
        return DistanceField(self._triangles(low, high), low, high, cell_m, MOST_CELLS, filled=True)

    @cached_property
    def points(self) -> Array:
        return self.coarse.surface_points()

    @cached_property
    def outline(self) -> Array:
        """Spheres (n, 4) that stand for it while it is carried: dots on its skin, and a core."""
        corners = np.concatenate([v[f[:: len(f) // 600 + 1]] for v, f in self._meshes])
        ends = np.roll(corners, 1, axis=1)
        bulky = np.median(self.high - self.low) > _BULKY_M
        shares = np.arange(10) / 10 if bulky else (0, 0.3, 0.6)
        points = np.concatenate([corners + (ends - corners) * u for u in shares]).reshape(-1, 3)
        gaps, spheres = np.linalg.norm(points - (self.low + self.high) / 2, axis=1), []
        for _ in range(48 if bulky else 20):
            spheres.append((*points[gaps.argmax()], 0.003))
            others = np.linalg.norm(points - spheres[-1][:3], axis=1)
            gaps = np.minimum(gaps, others) if len(spheres) > 1 else others
        if bulky:
            return np.vstack([spheres, _packed(np.concatenate([v for v, _ in self._meshes]))])
        axis = int((self.high - self.low).argmax())
        low, high = self.low[axis], self.high[axis]
        for stop in low + (high - low) * np.linspace(0.15, 0.85, 6):
            if len(ring := points[np.abs(points[:, axis] - stop) < 0.1 * (high - low)]):
                centre = np.percentile(ring, (15, 85), axis=0).mean(axis=0)
                centre[axis] = stop
                girth_m = np.percentile(
                    np.linalg.norm(np.delete(ring - centre, axis, 1), axis=1), 30
                )
                spheres.append((*centre, min(girth_m, stop - low, high - stop)))
        return np.array(spheres)

    def fine(self, low: Array, high: Array) -> DistanceField:
        cell_m = max(_FINE_M, float((high - low).prod() / 1.5e6) ** (1 / 3))
        triangles = (within_box(batch, low, high) for batch in self._triangles(low, high))
        return DistanceField(triangles, low, high, cell_m, 7)

    def seen_from(self, floor_m: float) -> "Solid":
        """From so far up it. A landing that is stood on is then no more in the way than a floor."""
        near = self._decks_m[np.abs(self._decks_m - floor_m) < UNDERFOOT_M]
        return _solid(self._shapes, float(near[-1])) if len(near) else self

    @cached_property
    def _decks_m(self) -> Array:
        """The heights, to a centimetre, at which it is level enough to tread on."""
        corners = np.concatenate([v[f[np.ptp(v[f, 2], axis=1) < 0.001]] for v, f in self._meshes])
        heights_m, which = np.unique(corners[:, 0, 2].round(2), return_inverse=True)
        return heights_m[np.bincount(which, triangle_areas(corners)) > _LEAST_DECK_M2]

    def _triangles(self, low: Array, high: Array) -> Iterator[Array]:
        floor = np.maximum(low, (-np.inf, -np.inf, self._floor_m + UNDERFOOT_M))
        batch: list[Array] = []
        for vertices, faces in self._meshes:
            beyond = np.zeros(len(vertices), np.uint8)
            for axis, column in enumerate(vertices.T):
                beyond |= (column < floor[axis]).view(np.uint8) << np.uint8(axis)
                beyond |= (column > high[axis]).view(np.uint8) << np.uint8(3 + axis)
            for start in range(0, len(faces), _BATCH):
                a, b, c = beyond.take(some := faces[start : start + _BATCH]).T
                batch.append(vertices.take(some.compress((a & b & c) == 0, axis=0), axis=0))
                if sum(map(len, batch)) >= _BATCH:
                    yield np.concatenate(batch)
                    batch = []
        if any(map(len, batch)):
            yield np.concatenate(batch)


def _packed(vertices: Array) -> Array:
    """Spheres (n, 4) spread through the vertices' hull, so that no limb fits between them."""
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    some = vertices[:: len(vertices) // 2000 + 1]
    thickened = np.vstack([some, *(some + way for way in 0.002 * np.eye(3))])  # a sheet has no hull
    faces = np.unique(ConvexHull(thickened, qhull_options="QJ").equations.round(3), axis=0)
    centres = low + (high - low) * (np.indices((15, 15, 15)).reshape(3, -1).T + 0.5) / 15
    radii = -(centres @ faces[:, :3].T + faces[:, 3]).max(axis=1)
    centres, radii = centres[radii > 0], radii[radii > 0]
    outside_m, spheres = np.full(len(radii), np.inf), np.empty((0, 4))
    for _ in range(min(len(radii), _MOST_PACKED)):
        best = int(np.minimum(outside_m + radii, 3 * radii).argmax())
        spheres = np.vstack([spheres, (*centres[best], radii[best])])
        gaps_m = np.linalg.norm(centres - centres[best], axis=1) - radii[best]
        outside_m = np.minimum(outside_m, gaps_m)
    return spheres


_solid = lru_cache(maxsize=128)(Solid)


@lru_cache(maxsize=48)
def _fine_field(solid: Solid, box: tuple[float, ...]) -> DistanceField:
    return solid.fine(np.array(box[:3]), np.array(box[3:]))


@dataclass(frozen=True, eq=False)
class Obstacle:
    instance: Instance
    mover: str | None
    solid: Solid
    to_rest: Table  # (moments, 4, 4), or (1, 4, 4) when it stays still
    fine: tuple[DistanceField, ...] = ()

    @property
    def name(self) -> str:
        part = self.instance.obj.mover(self.mover)
        return part.name if part else self.instance.obj.name

    def points(self) -> Array:
        """(3, n) on its surface, at the first moment."""
        turn, offset = self.to_rest[0, :3, :3], self.to_rest[0, :3, 3:]
        return turn.T @ (self.solid.points - offset)

    @cached_property
    def _to_cells(self) -> Cells:
        return self.solid.coarse.to_cells(self.to_rest)

    def look_up(self, points: Cells, within_m: Table, slopes: bool) -> tuple[Table, Table]:
        """Which of the points (3, n) are near it, and their distances, with gradients under."""
        field, rows, moments = self.solid.coarse, self._to_cells, len(self.to_rest)
        cells = rows[..., :3] @ points.reshape(3, -1, moments).transpose(2, 0, 1) + rows[..., 3:]
        cells = cells.transpose(1, 2, 0).reshape(3, -1)
        index, squares = field.locate(cells)
        most = np.minimum((within_m / field.cell_m + 2) ** 2, MOST_CELLS**2)
        near = squares.reshape(len(most), -1) < np.ceil(most).astype(np.uint8)
        found = near.ravel().nonzero()[0]
        if not len(found):
            return found, cells[:1]
        cells = cells.take(found, axis=1)
        values = field.interpolate(cells, index.take(found), slopes)
        close = (values[0] < 0.045).nonzero()[0] if self.fine else found[:0]
        for fine in self.fine if len(close) else ():
            offset = ((field.low - fine.low) / fine.cell_m)[:, None].astype(np.float32)
            finer = cells.take(close, axis=1) * np.float32(field.cell_m / fine.cell_m) + offset
            covered = fine.covers(finer).nonzero()[0]
            finer, at = finer.take(covered, axis=1), close[covered]
            sharp = fine.interpolate(finer, fine.locate(finer)[0], slopes)
            rough = values.take(at, axis=1)
            rough[0] = np.maximum(rough[0], sharp[0])
            values[:, at] = np.where(sharp[0] < fine.range_m - fine.cell_m, sharp, rough)
        if slopes and moments == 1:
            values[1:] = self.to_rest[0, :3, :3].T @ values[1:]
        elif slopes:
            turns = self.to_rest[:, :3, :3].transpose(1, 2, 0).take(found % moments, axis=2)
            values[1:] = (turns * values[1:, None]).sum(axis=0)
        return found, values


def solids_of(instance: Instance) -> dict[str | None, Solid]:
    """By the jointed part that carries them."""
    groups: dict[str | None, list[tuple[Mesh, Rows]]] = {}
    for part in instance.obj.parts:
        shapes = [(s.mesh, s.to_object) for s in part.shapes if len(s.mesh.faces)]
        if shapes and part.id not in instance.hidden:
            mover = instance.obj.mover(part.id)
            groups.setdefault(mover.id if mover else None, []).extend(shapes)
    grounded = not instance.obj.portable and instance.obj.bounds[1, 2] > 0.3
    floor_m = 0.0 if grounded else -np.inf
    solids = {mover: _solid(tuple(shapes), floor_m) for mover, shapes in groups.items()}
    if grounded and None in solids and (up_m := -instance.to_world[2, 3]) > UNDERFOOT_M:
        solids[None] = solids[None].seen_from(up_m)
    return solids


@dataclass(frozen=True, eq=False)
class Obstacles:
    members: tuple[Obstacle, ...] = ()

    @classmethod
    def among(
        cls,
        instances: Iterable[Instance],
        skipped: Collection[Instance] = (),
        moments: Sequence[Joints] = ({},),
    ) -> "Obstacles":
        members = []
        for instance in instances:
            if not instance.present or instance in skipped:
                continue
            for mover, solid in solids_of(instance).items():
                moves = mover and any(instance in joints for joints in moments)
                poses = moments if moves else moments[:1]
                to_world = [instance.part_to_world(mover, joints.get(instance)) for joints in poses]
                if (np.array(to_world) == to_world[0]).all():
                    del to_world[1:]
                members.append(Obstacle(instance, mover, solid, np.linalg.inv(to_world)))
        return cls(tuple(members))

    def at(self, moments: Sequence[int]) -> "Obstacles":
        chosen = list(moments)
        return Obstacles(
            tuple(
                Obstacle(each.instance, each.mover, each.solid, each.to_rest[chosen], each.fine)
                if len(each.to_rest) > 1
                else each
                for each in self.members
            )
        )

    def still(self) -> "Obstacles":
        return Obstacles(tuple(each for each in self.members if len(each.to_rest) == 1))

    def moving(self) -> "Obstacles":
        return Obstacles(tuple(each for each in self.members if len(each.to_rest) > 1))

    def sharpened(self, points: Array, around_m: float, moment: int = 0) -> "Obstacles":
        """Accurate enough for fingers near these points (n, 3), as things are at that moment."""
        members = []
        for each in self.members:
            local = transform_points(each.to_rest[moment % len(each.to_rest)], points)
            low = np.maximum(local.min(axis=0) - around_m, each.solid.low - 0.04)
            high = np.minimum(local.max(axis=0) + around_m, each.solid.high + 0.04)
            if (low < high).all():
                box = np.concatenate([np.floor(low / 0.04), np.ceil(high / 0.04)]) * 0.04
                if (field := _fine_field(each.solid, tuple(box))) not in each.fine:
                    each = replace(each, fine=(*each.fine, field))
            members.append(each)
        return Obstacles(tuple(members))

    def distances(self, points: Array, within_m: Num = FAR_M) -> Array:
        """For points (3, ...). If things move, the last axis is the moments.

        What is much farther than `within_m` is just said to be far. That is one number, or one for
        each index of the second axis.
        """
        return self._nearest(points, within_m, slopes=False)[0]

    def slopes(self, points: Array, within_m: Num = FAR_M) -> tuple[Array, Array]:
        """The distances, and the direction (3, ...) in which each grows."""
        found = self._nearest(points, within_m, slopes=True)
        return found[0], found[1:]

    def nearest_to(self, point: Array) -> Obstacle | None:
        def distance(member: Obstacle) -> float:
            return float(Obstacles((member,)).at([0]).distances(point[:, None])[0])

        return min(self.members, key=distance, default=None)

    def _nearest(self, points: Array, within_m: Num, slopes: bool) -> Table:
        within_m = np.asarray(within_m).reshape(-1, 1)
        flat = np.asarray(points, np.float32).reshape(3, -1)
        best = np.zeros((4 if slopes else 1, flat.shape[1]), np.float32)
        best[0] = FAR_M
        for each in self.members if flat.size else ():
            found, values = each.look_up(flat, within_m, slopes)
            if len(found):
                nearer = (values[0] < best[0].take(found)).nonzero()[0]
                best[:, found[nearer]] = values.take(nearer, axis=1)
        return best.reshape(len(best), *points.shape[1:])

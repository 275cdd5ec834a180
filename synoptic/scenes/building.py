"""The shapes of walls and floors: joined at their corners, and open where an object cuts them."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.geometry.frames import Array, Rows, rows, unit
from synoptic.geometry.mesh import Material, Mesh, Placed
from synoptic.geometry.regions import triangulate
from synoptic.geometry.selection.clipping import clip, true_edges
from synoptic.model import Floor, Part, Scene, Shape, SynopticObject, Wall
from synoptic.scenes.cast import Cast
from synoptic.scenes.layout import placement_to_world

PLASTER = Material("Plaster", (0.73, 0.68, 0.6, 1.0), 0.9)
FLOORING = Material("Flooring", (0.4, 0.33, 0.26, 1.0), 0.8)
SLAB_M = 0.15
_JOINED_M = 0.02  # wall ends this close make a corner
_NARROWEST_OPENING_M = 0.3  # a door frame that only grazes the next wall leaves it whole
_LOWEST_SILL_M = 0.12
_HEADROOM_M = 2.2
_TUCK_M = 0.002  # an opening is this much smaller than its object, so that no crack shows


@dataclass(frozen=True)
class Block:
    """A region of the plan, between two heights."""

    plan: BaseGeometry
    low_m: float
    high_m: float


@dataclass(frozen=True, eq=False)
class Building:
    """By the id of each wall and floor. A floor is one block, whose top is walked on."""

    walls: dict[str, tuple[Block, ...]]
    floors: dict[str, Block]
    objects: dict[str, SynopticObject]  # each as one part, already in place in the world


def build(scene: Scene, cast: Cast) -> Building:
    """Quick after an edit: only the walls and floors that it touched are worked out again."""
    cutters = []
    for placement in scene.placements:
        if placement.cuts and (obj := cast.of(placement)):
            shapes = tuple(s for part in obj.parts for s in part.shapes if len(s.mesh.faces))
            if shapes:
                cutters.append(_cutter(shapes, rows(placement_to_world(scene, cast, placement))))
    ends = np.array([(wall.start, wall.end) for wall in scene.walls]).reshape(-1, 2, 2)
    walls = {}
    for wall, own in zip(scene.walls, ends, strict=True):
        meets = (np.linalg.norm(ends[:, :, None] - own, axis=3) < _JOINED_M).any(axis=(1, 2))
        plan = _footprint(wall, tuple(scene.walls[index] for index in np.flatnonzero(meets)))
        near = tuple(cutter for cutter in cutters if plan.intersects(cutter.plan))
        walls[wall.id] = _wall_blocks(wall, plan, near)
    floors = {floor.id: _floor_block(floor, tuple(cutters)) for floor in scene.floors}
    objects = {f.id: _solid(f.name, (floors[f.id],), FLOORING) for f in scene.floors}
    objects |= {wall.id: _solid(wall.name, walls[wall.id], PLASTER) for wall in scene.walls}
    return Building(walls, floors, objects)


def cut_away(name: str, blocks: tuple[Block, ...], top_m: float) -> SynopticObject:
    """A wall up to some height in the world, so that what is behind it shows."""
    kept = tuple(Block(b.plan, b.low_m, min(b.high_m, top_m)) for b in blocks if b.low_m < top_m)
    return _solid(name, kept, PLASTER)


def outline_of(points: Array) -> BaseGeometry:
    """The convex outline of points, from above."""
    return shapely.MultiPoint(np.unique(points.reshape(-1, 3)[:, :2], axis=0)).convex_hull


class _Cutter:
    def __init__(self, triangles: Array) -> None:
        self.triangles = triangles
        self.low, self.high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
        self.plan = shapely.box(*self.low[:2], *self.high[:2])

    def between(self, *slabs: tuple[Array, float, float]) -> Array:
        """The points of what lies between two levels along each of some directions."""
        kept = self.triangles
        for direction, low, high in slabs:
            kept = clip(kept, kept @ direction - low)[0]
            kept = clip(kept, high - kept @ direction)[0]
        return kept.reshape(-1, 3)


@lru_cache(maxsize=128)
def _cutter(shapes: tuple[Shape, ...], to_world: Rows) -> _Cutter:
    placed = (Placed(shape.mesh, np.array(to_world) @ shape.to_object) for shape in shapes)
    return _Cutter(np.concatenate([each.triangles() for each in placed]))


def _strip(start: Array, end: Array, thickness_m: float) -> BaseGeometry:
    side = unit([start[1] - end[1], end[0] - start[0]]) * thickness_m / 2
    return shapely.Polygon([start - side, end - side, end + side, start + side])


@lru_cache(maxsize=2048)
def _footprint(wall: Wall, walls: tuple[Wall, ...]) -> BaseGeometry:
    """With the mitre at each corner: what both walls would cover if they went on."""
    own, ends = np.array([wall.start, wall.end]), np.array([(w.start, w.end) for w in walls])
    pieces = [_strip(own[0], own[1], wall.thickness_m)]
    for tip, tail in (own, own[::-1]):
        for index, end in np.argwhere(np.linalg.norm(ends - tip, axis=2) < _JOINED_M):
            other = walls[index]
            if other.id == wall.id or abs(other.base_m - wall.base_m) > _LOWEST_SILL_M:
                continue
            length_m = 1.5 * max(wall.thickness_m, other.thickness_m)
            beyond = [
                _strip(a - unit(a - b) * length_m, a + unit(a - b) * length_m, each.thickness_m)
                for each, a, b in ((wall, tip, tail), (other, *ends[index, [end, 1 - end]]))
            ]
            if unit(tip - tail) @ unit(ends[index, end] - ends[index, 1 - end]) < 0.999:
                pieces.append(beyond[0].intersection(beyond[1]))
    return shapely.union_all(pieces, grid_size=1e-6).buffer(0).simplify(1e-5)


@lru_cache(maxsize=512)
def _wall_blocks(wall: Wall, plan: BaseGeometry, cutters: tuple[_Cutter, ...]) -> tuple[Block, ...]:
    top_m = wall.base_m + wall.height_m
    openings = [opening for cutter in cutters if (opening := _opening(wall, cutter))]
    levels = sorted({wall.base_m, top_m, *(z for o in openings for z in (o.low_m, o.high_m))})
    blocks = []
    for low_m, high_m in pairwise(levels):
        gaps = [o.plan for o in openings if o.low_m < (low_m + high_m) / 2 < o.high_m]
        left = plan.difference(shapely.union_all(gaps)) if gaps else plan
        if left.area > 1e-6:
            blocks.append(Block(left, low_m, high_m))
    return tuple(blocks)


def _opening(wall: Wall, cutter: _Cutter) -> Block | None:
    """The rectangle round as much of the object as is inside the wall."""
    start, top_m = np.array([*wall.start, 0.0]), wall.base_m + wall.height_m
    along = unit(np.array([*wall.end, 0.0]) - start)
    across = np.array([-along[1], along[0], 0.0])
    half_m = wall.thickness_m / 2 - min(0.02, wall.thickness_m / 4)
    length_m, spare_m = math.dist(wall.start, wall.end), 2 * wall.thickness_m
    points = cutter.between(
        (across, start @ across - half_m, start @ across + half_m),
        (along, start @ along - spare_m, start @ along + length_m + spare_m),
        (np.eye(3)[2], wall.base_m, top_m),
    )
    reach = (points - start) @ along
    if not len(points) or min(np.ptp(reach), np.ptp(points[:, 2])) < _NARROWEST_OPENING_M:
        return None
    near, far = (start + along * u for u in (reach.min() + _TUCK_M, reach.max() - _TUCK_M))
    low_m, high_m = float(points[:, 2].min()), float(points[:, 2].max())
    return Block(
        _strip(near[:2], far[:2], 2 * wall.thickness_m),
        wall.base_m if low_m < wall.base_m + _LOWEST_SILL_M else low_m + _TUCK_M,
        top_m if high_m > top_m - _TUCK_M else high_m - _TUCK_M,
    )


@lru_cache(maxsize=64)
def _floor_block(floor: Floor, cutters: tuple[_Cutter, ...]) -> Block:
    """An object that comes up from below has a hole over it, for as far as heads need one."""
    plan: BaseGeometry = shapely.make_valid(shapely.Polygon(floor.outline)).buffer(0)
    level_m = floor.height_m
    for cutter in cutters:
        if cutter.low[2] < level_m - 2 * SLAB_M and cutter.high[2] > level_m - SLAB_M:
            points = cutter.between((np.eye(3)[2], level_m - SLAB_M - _HEADROOM_M, level_m - 0.02))
            plan = plan.difference(outline_of(points).buffer(-_TUCK_M, join_style="mitre"))
    return Block(plan, level_m - SLAB_M, level_m)


@lru_cache(maxsize=2048)
def _solid(name: str, blocks: tuple[Block, ...], material: Material) -> SynopticObject:
    """Cached, so that what an edit leaves alone stays the same object, with its GPU buffers."""
    triangles = [np.empty((0, 3, 3))]
    for block in blocks:
        # Where one block sits on another, neither has a face.
        above = [b.plan for b in blocks if b.low_m == block.high_m]
        below = [b.plan for b in blocks if b.high_m == block.low_m]
        for touching, height_m, order in ((above, block.high_m, 1), (below, block.low_m, -1)):
            bare = block.plan.difference(shapely.union_all(touching))
            if bare.area > 1e-9:
                triangles.append(_at(triangulate(bare)[0][:, ::order], height_m))
        if block.plan.area > 1e-9:
            edges = true_edges(block.plan)
            quads = np.hstack([_at(edges, block.low_m), _at(edges[:, ::-1], block.high_m)])
            triangles += [quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]
    corners = np.concatenate(triangles).reshape(-1, 3)
    mesh = Mesh(corners, np.arange(len(corners)), material=material)
    shapes = (Shape(mesh),) if len(corners) else ()
    return SynopticObject(name, size=1000, parts=(Part("solid", name, shapes=shapes),))


def _at(points: Array, height_m: float) -> Array:
    return np.concatenate([points, np.full((*points.shape[:-1], 1), height_m)], axis=-1)

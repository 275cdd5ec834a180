"""Who is in a scene: each agent, or each member of a group, with a body and room to start in."""

import math
import zlib
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.agent.body import MAX_HEIGHT_M, MIN_HEIGHT_M, Body
from synoptic.geometry.caching import PerMesh
from synoptic.geometry.frames import Array, Vec3, transform_points
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.regions import polygons_of
from synoptic.model import Agent, Scene
from synoptic.scenes.areas import walls_at
from synoptic.scenes.building import Building, outline_of
from synoptic.scenes.cast import Cast
from synoptic.scenes.layout import placement_to_world
from synoptic.words import unused

ON_FLOOR_M = 0.3  # a point this far above or below a floor is on it
_RADIUS_M = 0.3
_SPACING_M = 0.85
_JITTER_M = 0.08
_LONGEST_NUDGE_M = 1.5
_LEFT_HANDED = 0.1


@dataclass(frozen=True)
class Member:
    agent: Agent
    name: str  # unique in the scene
    body: Body
    position: Vec3
    heading_rad: float


def level_under(building: Building, point: Vec3) -> float | None:
    """The height of the floor that a point is on. With no floors, the ground is at zero."""
    if not building.floors:
        return 0.0 if abs(point[2]) <= ON_FLOOR_M else None
    spot = shapely.Point(point[:2])
    levels = [
        block.high_m
        for block in building.floors.values()
        if abs(block.high_m - point[2]) <= ON_FLOOR_M and block.plan.dwithin(spot, 1e-3)
    ]
    return max(levels, default=None)


def members(scene: Scene, cast: Cast, building: Building, seed: int = 0) -> list[Member]:
    """Those for whom there is no floor, or no room on it, are left out."""
    found: list[Member] = []
    names: set[str] = set()
    taken: dict[float, list[Array]] = {}
    blocked: dict[float, BaseGeometry] = {}
    # Lone agents first, since the designer chose exactly where they stand.
    for agent in sorted(scene.agents, key=lambda agent: agent.count > 1):
        if (level_m := level_under(building, agent.position)) is None:
            continue
        if level_m not in blocked:
            blocked[level_m] = _blocked(scene, cast, building, level_m)
        rng = np.random.default_rng([seed, zlib.crc32(agent.id.encode())])
        others = taken.setdefault(level_m, [])
        spots = _spots(agent, _free(building, level_m, agent, blocked[level_m]), others, rng)
        others.extend(spots)
        for number, (x, y) in enumerate(spots.tolist(), 1):
            label, body, heading_rad = agent.name.strip() or "Agent", _body(agent), 0.0
            if agent.count > 1:
                label, body = f"{label} {number}", _varied(agent, rng)
                heading_rad = float(rng.normal(0, 0.35))
            names.add(name := unused(label, names))
            heading_rad += agent.heading_rad
            found.append(Member(agent, name, body, (x, y, level_m), heading_rad))
    order = {agent.id: index for index, agent in enumerate(scene.agents)}
    return sorted(found, key=lambda member: order[member.agent.id])


def _body(agent: Agent) -> Body:
    return Body(agent.height_m, agent.build, agent.hand)


def _varied(agent: Agent, rng: np.random.Generator) -> Body:
    """Rounded, so that a large crowd shares a few dozen skeletons and skins."""
    height_m = agent.height_m + 0.04 * round(float(np.clip(rng.normal(0, 1.8), -4, 4)))
    build = agent.build + 0.25 * int(rng.integers(-1, 2))
    return Body(
        round(min(max(height_m, MIN_HEIGHT_M), MAX_HEIGHT_M), 3),
        min(max(build, 0.0), 1.0),
        "left" if rng.random() < _LEFT_HANDED else agent.hand,
    )


@PerMesh
def _outer_points(mesh: Mesh) -> Array:
    """The vertices that are farthest out in each of many directions."""
    ways = np.random.default_rng(0).normal(size=(96, 3)).astype(np.float32)
    return mesh.vertices[np.unique([(mesh.vertices @ way).argmax() for way in ways])].astype(float)


def _blocked(scene: Scene, cast: Cast, building: Building, level_m: float) -> BaseGeometry:
    low_m, high_m = level_m + 0.05, level_m + 1.9
    plans = [walls_at(building, level_m, 1.9)]
    for placement in scene.placements:
        obj = cast.of(placement)
        for placed in obj.placed(None, placement_to_world(scene, cast, placement)) if obj else ():
            if len(placed.mesh.faces):
                points = transform_points(placed.to_world, _outer_points(placed.mesh))
                if points[:, 2].min() < high_m and points[:, 2].max() > low_m:
                    plans.append(outline_of(points))
    return shapely.union_all(shapely.buffer(plans, _RADIUS_M, quad_segs=3))


def _free(building: Building, level_m: float, agent: Agent, blocked: BaseGeometry) -> BaseGeometry:
    if building.floors:
        level = [b.plan for b in building.floors.values() if abs(b.high_m - level_m) < 0.01]
        return shapely.union_all(level).buffer(-_RADIUS_M).difference(blocked)
    return shapely.Point(agent.position[:2]).buffer(10 + agent.count**0.5).difference(blocked)


def _spots(
    agent: Agent, free: BaseGeometry, others: list[Array], rng: np.random.Generator
) -> Array:
    """The nearest free places, all in one room."""
    centre = np.array(agent.position[:2])
    spot = shapely.Point(centre)
    room = min(polygons_of(free)[0], key=spot.distance, default=shapely.Polygon())
    if others:
        bodies = shapely.buffer(shapely.points(others), 2 * _RADIUS_M + 0.05, quad_segs=3)
        room = room.difference(shapely.union_all(bodies))
    if agent.count == 1:
        # An outline can be far larger than what is really in the way, so trust a distant choice.
        if room.is_empty or room.distance(spot) > _LONGEST_NUDGE_M:
            return centre[None]
        return shapely.get_coordinates(shapely.shortest_line(room, spot))[:1]
    span = np.arange(-(size := 4 + 3 * math.ceil(agent.count**0.5)), size + 1)
    columns, rows = (each.ravel() for each in np.meshgrid(span, span))
    offsets = _SPACING_M * np.column_stack([columns + rows % 2 / 2, rows * math.sqrt(3) / 2])
    offsets += rng.uniform(-_JITTER_M, _JITTER_M, offsets.shape)
    spots = centre + offsets[np.argsort(np.linalg.norm(offsets, axis=1), kind="stable")]
    shapely.prepare(room)
    return spots[shapely.contains_xy(room, *spots.T)][: agent.count]

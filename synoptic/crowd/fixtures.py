"""One object as the walkers on one floor meet it: what is solid, what moves, what they tread on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.agent.space.floor import footprint
from synoptic.behavior.paths import steps_of
from synoptic.crowd.footprints import NOTHING, corners, cover
from synoptic.crowd.ground import STEP_M
from synoptic.geometry.frames import Array
from synoptic.geometry.regions import edges_of
from synoptic.model import Action, Joint, Part, Surface
from synoptic.sim.instance import Instance
from synoptic.sim.requests import Site

Pose: TypeAlias = tuple[float, ...]
"""The values of the joints that move a piece."""

_HEAD_M = 1.8
_SHOULDER_M = 1.45
_SMALL_M = 0.35  # the movement of a smaller part, such as a lever, is nothing to a walker
_NOOK_M2 = 0.2
_AJAR = 0.05  # of a joint's travel


@dataclass(frozen=True, eq=False)
class Outline:
    solid: BaseGeometry
    tread: BaseGeometry  # what is level with the floor, and so adds to it

    @cached_property
    def edges(self) -> Array:
        return edges_of(self.solid)


class Piece:
    """Parts that move as one, or that an action clears out of the way."""

    def __init__(self, instance: Instance, height_m: float, root: Part, parts: list[Part]) -> None:
        obj = instance.obj
        self.instance, self.root = instance, root
        self._height_m, self._parts = height_m, parts
        self._joints = [(p.id, p.joint) for p in obj.lineage(root.id) if p.joint]
        self._values: list[float] = []
        self._rounded: tuple[Pose, Pose] = ((), ())
        self.carries = any(s.carries and obj.mover(s.part) is root for s in obj.surfaces)
        lineage = {part.id for part in obj.lineage(root.id)}
        self.cleared_by = next(
            (a for a in obj.actions if any(p.id in lineage for p in obj.bound(Part, a.clears))),
            None,
        )
        self._sweeps = lru_cache(32)(self._sweep_between)
        self.outline = lru_cache(512)(self._outline_at)

    def pose(self) -> Pose:
        """Rounded, so that outlines can be kept."""
        return self._poses()[0]

    def rough_pose(self) -> Pose:
        """One of a few, so that a leaf on its way does not call for a new map at every step."""
        return self._poses()[0 if self.carries else 1]

    def _poses(self) -> tuple[Pose, Pose]:
        values = [self.instance.joints.get(part_id, 0.0) for part_id, _ in self._joints]
        if values != self._values:
            self._values, pairs = values, list(zip(values, self._joints, strict=True))
            self._rounded = (
                tuple(round(value / _grain(j)) * _grain(j) for value, (_, j) in pairs),
                tuple(j.value_at(round(6 * j.travel_at(value)) / 6) for value, (_, j) in pairs),
            )
        return self._rounded

    def rest_pose(self) -> Pose:
        return (0.0,) * len(self._joints)

    def open_pose(self) -> Pose:
        """With its own joint at its far limit."""
        return (self.root.joint.open_value, *self.pose()[1:]) if self.root.joint else self.pose()

    def sweep_to(self, value: float) -> BaseGeometry:
        """The floor that it passes over, from about where it is, as its joint goes to the value."""
        now, *above = self.rough_pose()
        return self._sweeps(now, value, tuple(above))

    @property
    def is_barrier(self) -> bool:
        """Whether its action has yet to move it out of the way."""
        if self.cleared_by is None:
            return False
        if self.root.joint is None:
            return True
        travel = self.root.joint.travel_at(self.instance.joints.get(self.root.id, 0.0))
        return abs(travel - self._cleared_travel) > _AJAR

    def ever_in_the_way(self) -> bool:
        joints = [joint for _, joint in self._joints]
        if len(joints) != 1 or self.carries:
            return True
        outlines = (self.outline((float(value),)) for value in np.linspace(*joints[0].limits, 5))
        return any(not (each.solid.is_empty and each.tread.is_empty) for each in outlines)

    @cached_property
    def _cleared_travel(self) -> float:
        obj = self.instance.obj
        steps = steps_of(obj, self.cleared_by) if self.cleared_by else []
        travels = [s.travel for s in steps if self.root in obj.bound(Part, s.role)]
        return next((travel for travel in reversed(travels) if travel is not None), 1.0)

    def _sweep_between(self, start: float, end: float, above: Pose) -> BaseGeometry:
        solids = [
            self.outline((value, *above)).solid for value in np.linspace(start, end, 4).tolist()
        ]
        return shapely.union_all([a.union(b).convex_hull for a, b in pairwise(solids)])

    def _outline_at(self, pose: Pose) -> Outline:
        joints = {part_id: value for (part_id, _), value in zip(self._joints, pose, strict=True)}
        solid = _cover(self.instance, self._parts, joints, self._height_m, STEP_M, _HEAD_M)
        if not self.carries:
            smooth = solid.convex_hull  # so that nobody is caught behind a handle
            slight = not solid.is_empty and smooth.area - solid.area < _NOOK_M2
            return Outline(smooth if slight else solid, NOTHING)
        tread = _cover(self.instance, self._parts, joints, self._height_m, -STEP_M, STEP_M)
        return Outline(solid, tread if tread.difference(solid).area > 0.1 else NOTHING)


class Fixture:
    def __init__(self, instance: Instance, height_m: float) -> None:
        self.instance, self._height_m = instance, height_m
        obj = instance.obj
        cleared = {part.id for action in obj.actions for part in obj.bound(Part, action.clears)}
        roots = {
            part.id
            for part in obj.parts
            if part.id in cleared or (part.joint and _size_m(obj.subtree(part.id)) > _SMALL_M)
        }
        groups: dict[str | None, list[Part]] = {}
        for part in obj.parts:
            if part.id not in instance.hidden:
                root = next((p.id for p in obj.lineage(part.id) if p.id in roots), None)
                groups.setdefault(root, []).append(part)
        self._still = groups.pop(None, [])
        pieces = (Piece(instance, height_m, obj.get(Part, r), p) for r, p in groups.items() if r)
        self.pieces = [piece for piece in pieces if piece.ever_in_the_way()]
        self.solid = self._between(STEP_M, _HEAD_M)
        self.tread = self._between(-STEP_M, STEP_M)
        self.passages: list[Action] = [action for action in obj.actions if action.passage]

    @cached_property
    def screen(self) -> BaseGeometry:
        """What is too high to reach over."""
        return self._between(_SHOULDER_M, _HEAD_M)

    @cached_property
    def keep_clear(self) -> BaseGeometry:
        """No place for bystanders: the floor that is painted for its users, or to keep them out."""
        sites = (Site(self.instance, surface) for surface in self.instance.obj.surfaces)
        return footprint([site for site in sites if self._is_painted_floor(site.surface, site)])

    def _is_painted_floor(self, surface: Surface, site: Site) -> bool:
        if surface.kind == "interaction" or surface.carries or not surface.patches:
            return False
        return abs(site.triangles()[..., 2].min() - self._height_m) < 2 * STEP_M

    def _between(self, low_m: float, high_m: float) -> BaseGeometry:
        return _cover(self.instance, self._still, {}, self._height_m, low_m, high_m)


def is_clutter(instance: Instance) -> bool:
    """Too small to walk round."""
    return instance.obj.portable and float(np.ptp(instance.obj.bounds, axis=0).max()) < _SMALL_M


def _cover(
    instance: Instance,
    parts: Iterable[Part],
    joints: Mapping[str, float],
    floor_m: float,
    low_m: float,
    high_m: float,
) -> BaseGeometry:
    frames = ((part, instance.to_world @ instance.obj.motion(part.id, joints)) for part in parts)
    covers = [cover(part, frame, floor_m + low_m, floor_m + high_m) for part, frame in frames]
    covers = [each for each in covers if not each.is_empty]
    return shapely.union_all(covers) if covers else NOTHING


def _grain(joint: Joint) -> float:
    return 0.1 if joint.type == "slide" and abs(joint.axis[2]) > 0.45 else 0.02


def _size_m(parts: list[Part]) -> float:
    boxes = [corners(part.shapes) for part in parts if part.shapes]
    return float(np.ptp(np.concatenate(boxes), axis=0).max()) if boxes else 0.0

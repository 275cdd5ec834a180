"""What a step's role stands for in the world."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from synoptic.behavior.paths import GRIP_ROLE as GRIP_ROLE
from synoptic.geometry.frames import UP, Array, Rows, transform_points, translation
from synoptic.geometry.hulls import hull
from synoptic.geometry.mesh import Mesh, bounds
from synoptic.model import Part, Patch, Role, Slot, Surface, SynopticObject
from synoptic.model.catalog import E
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.possessions import Possessions
from synoptic.sim.requests import Site

_NEAR_M = 1.0


class StepFailed(Exception):
    """Carries a failure out of the depths of working out a step."""

    def __init__(self, code: str, sentence: str, *ids: str) -> None:
        super().__init__(sentence)
        self.failure = Failure(code, sentence, ids)


class SlotInUse(StepFailed):
    """It is full for now, of something that an action is using."""


@dataclass(frozen=True)
class Target:
    instance: Instance
    role: Role
    unlisted: tuple[Site, ...] = ()  # in place of what the role is bound to

    @classmethod
    def among(cls, instance: Instance, slots: Iterable[Slot]) -> "Target":
        chosen = list(slots)
        name = chosen[0].name if len(chosen) == 1 else "Slots"
        return cls(instance, Role("role_target", name, "slot", tuple(slot.id for slot in chosen)))

    def bound(self, kind: type[E]) -> list[E]:
        found = (self.instance.obj.find(kind, target) for target in self.role.targets)
        return [entity for entity in found if entity is not None]

    @property
    def slots(self) -> list[Slot]:
        return self.bound(Slot)

    @property
    def parts(self) -> list[Part]:
        return self.bound(Part)

    def items(self, possessions: Possessions) -> list[Instance]:
        occupants = (possessions.occupant(self.instance, slot) for slot in self.slots)
        if items := [item for item in occupants if item]:
            return items
        sentence = f"'{self.role.name}' of {self.instance.obj.name} is empty. Put something in it."
        raise StepFailed("slot-empty", sentence, self.role.id)

    def vacancies(self, possessions: Possessions) -> list[Slot]:
        if slots := [s for s in self.slots if not possessions.occupant(self.instance, s)]:
            return slots
        raise StepFailed("slot-full", self.why_full(possessions), self.role.id)

    def why_full(self, possessions: Possessions) -> str:
        held = (
            " and ".join(item.id for item in self.items(possessions)) if self.slots else "nothing"
        )
        return (
            f"'{self.role.name}' of {self.instance.id} is full: it holds {held}. "
            "Take something out, or add a slot."
        )

    def sites(self, possessions: Possessions) -> tuple[Site, ...]:
        """Its surfaces; for a part, those that ride on it; for a slot, those of what is in it."""
        if self.unlisted:
            return self.unlisted
        if self.role.kind == "slot":
            return tuple(site for item in self.items(possessions) for site in grips(item))
        obj = self.instance.obj
        surfaces = self.bound(Surface)
        for part in self.parts:
            riding = {rider.id for rider in obj.subtree(part.id)}
            surfaces += [s for s in obj.surfaces if s.kind == "interaction" and s.part in riding]
        if sites := tuple(Site(self.instance, s) for s in surfaces if s.patches):
            return sites
        sentence = f"Nothing is painted for '{self.role.name}' of {obj.name}. Paint its surface."
        raise StepFailed("empty-surface", sentence, *self.role.targets)

    def centres(self) -> list[Array]:
        instance = self.instance
        surfaces = [s for s in self.bound(Surface) if s.patches]
        return [
            *(instance.slot_to_world(slot)[:3, 3] for slot in self.slots),
            *(Site(instance, s).centre() for s in surfaces),
            *(bounds(m for m in instance.placed() if m.part == p.id).mean(0) for p in self.parts),
        ]

    def spots(self, radius_m: float, floor_m: float | None = None) -> list[Site]:
        """The floor round each of its parts, surfaces or slots."""
        z = self.instance.to_world[2, 3] if floor_m is None else floor_m
        name, role_id = self.role.name, self.role.id
        return [floor_around((x, y, z), radius_m, name, role_id) for x, y, _ in self.centres()]

    def standing_places(self, possessions: Possessions, floor_m: float) -> tuple[Site, ...]:
        """An influence surface is its own; for anything else, the floor round about it."""
        spots = [] if self.role.kind in ("positive", "negative") else self.spots(_NEAR_M, floor_m)
        return tuple(spots) or self.sites(possessions)


def floor_around(point: ArrayLike, radius_m: float, name: str, surface_id: str = "floor") -> Site:
    floor = Surface(surface_id, f"the floor near {name}", "positive", patches=(_disc(radius_m),))
    return Site(Instance("floor", SynopticObject("Floor"), translation(point)), floor)


@lru_cache(maxsize=32)
def _disc(radius_m: float) -> Patch:
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    rim = radius_m * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return Patch.from_arrays(rim, [(0, i, i + 1) for i in range(1, 15)], UP)


def role_in(instance: Instance, role_id: str) -> Target:
    """A role that one object expects of another."""
    if role := instance.obj.find(Role, role_id):
        return Target(instance, role)
    wanted = role_id.removeprefix("role_").replace("_", " ")
    raise StepFailed("unbound-role", f"{instance.obj.name} has no '{wanted}' role. Give it one.")


def grips(item: Instance) -> tuple[Site, ...]:
    """Where to take hold of a thing: its grip, else all that is painted to touch, else anywhere."""
    painted = [s for s in item.obj.surfaces if s.kind == "interaction" and s.patches]
    chosen = [s for s in item.obj.bound(Surface, GRIP_ROLE) if s.patches] or painted
    return tuple(Site(item, surface) for surface in chosen) or (outside(item),)


def outside(item: Instance) -> Site:
    """The hull of a whole thing, for when nothing on it is painted."""
    shapes = tuple((s.mesh, s.to_object) for part in item.obj.parts for s in part.shapes)
    if not shapes:
        raise StepFailed("empty-surface", f"{item.obj.name} has no shape to take hold of.")
    return Site(item, Surface("whole", item.obj.name, "interaction", patches=(_hull_of(shapes),)))


@lru_cache(maxsize=32)
def _hull_of(shapes: tuple[tuple[Mesh, Rows], ...]) -> Patch:
    points = [transform_points(to_object, mesh.vertices) for mesh, to_object in shapes]
    return Patch.from_arrays(*hull(np.vstack(points)))

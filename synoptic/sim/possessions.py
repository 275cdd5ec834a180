"""Who holds what, what is inside what, and where that puts everything."""

from dataclasses import dataclass, field

import numpy as np

from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import bounds
from synoptic.geometry.rays import cast
from synoptic.model import Slot
from synoptic.sim.actor import TICK_S, Actor
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.requests import BodyPart, Site

_GRAVITY = 9.81
_SET_DOWN_M = 0.05  # nearer to its slot than this, a thing stays just as it was put


@dataclass(eq=False)
class Grip:
    site: Site
    object_to_limb: Array | None  # None when the hand is on it but does not carry it


@dataclass(eq=False)
class Seat:
    container: Instance
    slot: Slot
    object_to_slot: Array = field(default_factory=lambda: np.eye(4))
    expelled: bool = False  # it no longer counts as inside, but nobody has taken it away yet


@dataclass(eq=False)
class _Fall:
    height_m: float
    speed: float = 0.0


class Possessions:
    def __init__(self, instances: list[Instance]) -> None:
        self._instances = instances
        self.grips: dict[tuple[Actor, BodyPart], Grip] = {}
        self.seats: dict[Instance, Seat] = {}
        self.ingested: dict[Actor, list[Instance]] = {}
        self._falls: dict[Instance, _Fall] = {}

    def held(self, actor: Actor, limb: BodyPart) -> Instance | None:
        grip = self.grips.get((actor, limb))
        return grip.site.instance if grip and grip.object_to_limb is not None else None

    def carried_by(self, actor: Actor) -> list[Instance]:
        return [item for hand in actor.hands if (item := self.held(actor, hand))]

    def is_held(self, instance: Instance) -> bool:
        return any(self.held(*holder) is instance for holder in self.grips)

    def occupant(self, container: Instance, slot: Slot) -> Instance | None:
        seats = self.seats.items()
        return next((i for i, s in seats if s.container is container and s.slot is slot), None)

    def lifts(self, site: Site) -> bool:
        """Whether grasping here picks the object up."""
        loose = site.instance.obj.portable or site.instance in self.seats
        return loose and site.instance.obj.mover(site.surface.part) is None

    def grasp(self, actor: Actor, limb: BodyPart, site: Site, lifts: bool) -> None:
        item, object_to_limb = site.instance, None
        if lifts:
            object_to_limb = np.linalg.inv(actor.limb_to_world(limb)) @ item.to_world
            self._falls.pop(item, None)
            for grip in self.grips.values():  # it changes hands
                if grip.site.instance is item:
                    grip.object_to_limb = None
        self.grips[actor, limb] = Grip(site, object_to_limb)
        if lifts and (seat := self.seats.get(item)) and seat.expelled:
            del self.seats[item]

    def let_go(self, actor: Actor, limb: BodyPart) -> None:
        item = self.held(actor, limb)
        self.grips.pop((actor, limb), None)
        if item is None:
            return
        for (other, other_limb), grip in self.grips.items():
            if grip.site.instance is item and self.lifts(grip.site):
                self.grasp(other, other_limb, grip.site, lifts=True)
                return
        if seat := self.seats.get(item):
            self._set_down(item, seat)
        else:
            self._drop(item)

    def put_in(self, item: Instance, container: Instance, slot: Slot) -> None:
        self._unseat(item)
        container.contents[slot.id] = item
        self.seats[item] = Seat(container, slot)

    def expel(self, item: Instance) -> None:
        """Its container gives it up. It stays where it is until someone takes it."""
        seat = self.seats[item]
        seat.container.contents.pop(seat.slot.id, None)
        seat.expelled = True
        if self.is_held(item):
            del self.seats[item]

    def swallow(self, actor: Actor, item: Instance) -> None:
        self._unseat(item)
        self.grips = {key: g for key, g in self.grips.items() if g.site.instance is not item}
        self.ingested.setdefault(actor, []).append(item)
        _set_present(item, False)

    def bring_up(self, actor: Actor, point: Array) -> Instance:
        item = self.ingested[actor].pop()
        item.to_world = item.to_world.copy()
        item.to_world[:3, 3] = point
        _set_present(item, True)
        self._drop(item)
        return item

    def space_in(self, actor: Actor) -> int:
        return actor.capacity - sum(item.obj.size for item in self.ingested.get(actor, []))

    def release_fixtures(self, actor: Actor) -> None:
        """Let go of all that the agent has hold of but does not carry."""
        for limb in actor.hands:
            if self.held(actor, limb) is None:
                self.grips.pop((actor, limb), None)

    def update(self) -> None:
        for item, fall in list(self._falls.items()):
            fall.speed += _GRAVITY * TICK_S
            drop_m = min(fall.speed * TICK_S, fall.height_m)
            item.to_world = item.to_world.copy()
            item.to_world[2, 3] -= drop_m
            fall.height_m -= drop_m
            if fall.height_m <= 0:
                del self._falls[item]
        carried = set()
        for (actor, limb), grip in self.grips.items():
            if grip.object_to_limb is not None:
                grip.site.instance.to_world = actor.limb_to_world(limb) @ grip.object_to_limb
                carried.add(grip.site.instance)
        for item in sorted(self.seats.keys() - carried, key=self._depth):
            seat = self.seats[item]
            item.to_world = seat.container.slot_to_world(seat.slot) @ seat.object_to_slot

    def _depth(self, item: Instance) -> int:
        return 1 + self._depth(self.seats[item].container) if item in self.seats else 0

    def _unseat(self, item: Instance) -> None:
        if (seat := self.seats.pop(item, None)) and not seat.expelled:
            del seat.container.contents[seat.slot.id]

    def _set_down(self, item: Instance, seat: Seat) -> None:
        offset = np.linalg.inv(seat.container.slot_to_world(seat.slot)) @ item.to_world
        if np.linalg.norm(offset[:3, 3]) < _SET_DOWN_M:
            seat.object_to_slot = offset
        else:
            self._unseat(item)
            self._drop(item)

    def _drop(self, item: Instance) -> None:
        low, high = bounds(item.placed())
        skipped = {item, *item.contents.values()}
        others = [p for other in self._instances if other not in skipped for p in other.placed()]
        middle = (low + high) / 2
        to_support_m = float(cast(others, middle, (0, 0, -1)).distance[0]) - (middle[2] - low[2])
        self._falls[item] = _Fall(max(0.0, min(to_support_m, float(low[2]))))


def _set_present(item: Instance, present: bool) -> None:
    item.present = present
    for inner in item.contents.values():
        _set_present(inner, present)


def too_big(item: Instance, container_name: str, space: int, capacity: int) -> Failure | None:
    if item.obj.size <= space:
        return None
    return Failure(
        "no-space",
        f"{item.obj.name} has size {item.obj.size}, but {container_name} has only {space} of its "
        f"capacity of {capacity} free. Raise the capacity or lower the size.",
    )

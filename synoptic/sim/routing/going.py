"""Go-to: trying the destinations, best first, by way of any door and chair that that takes."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from synoptic.geometry.frames import UP, rotation, translation, unit
from synoptic.model import Action, Patch, Role, Slot, Step, Surface, SynopticObject
from synoptic.model.routing import TILE_M
from synoptic.sim.actor import TICK_S, Activity, Wayfinder
from synoptic.sim.admission import LONGEST_WAIT_S
from synoptic.sim.casting import Casting, wrapper_of
from synoptic.sim.instance import Instance
from synoptic.sim.participant import Participant
from synoptic.sim.requests import Attend, Request, Site, Touch, Transfer
from synoptic.sim.routing.destinations import Destination, Subject, Survey, survey
from synoptic.sim.routing.seats import Seat, seats_of, way_to_rise
from synoptic.sim.targets import SlotInUse, StepFailed, Target, floor_around

T = TypeVar("T")
Work = Generator[None, None, None]
_MOST_TRIES, _MOST_DOORS = 6, 8
_LOOK_EVERY_TICKS = 30
_TILE = Patch.from_arrays(
    TILE_M / 2 * np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]),
    [(0, 1, 2), (0, 2, 3)],
    UP,
)
_NOWHERE = SynopticObject("Floor")


def subject_of(casting: Casting, step: Step) -> Subject:
    instance, obj = casting.instance, casting.instance.obj
    role, avoided = obj.find(Role, step.role), obj.kept_out_of(step)
    keep_out = tuple(Site(instance, surface) for surface in avoided if surface.patches)
    if step.prop and not casting.searches(step.prop):
        return Subject(casting.prop(step.prop), None, (), keep_out)
    if step.prop or (role and role.kind == "slot"):
        target = casting.target(step)
        assert target is not None
        slot = _best_slot(casting, step, target)
        return Subject(target.instance, slot, (), keep_out)
    painted = obj.bound(Surface, step.role) if role and role.kind == "positive" else []
    return Subject(instance, None, tuple(Site(instance, s) for s in painted if s.patches), keep_out)


def survey_of(casting: Casting, step: Step, subject: Subject | None = None) -> Survey:
    assert step.routing is not None
    subject = subject or subject_of(casting, step)
    return survey(casting.world, casting.actor, subject, step.routing, casting.instance.id)


def _best_slot(casting: Casting, step: Step, target: Target) -> Slot:
    """The nearest to a free chair if the agent wants one, or else to the agent."""
    world, actor = casting.world, casting.actor
    points = [actor.position]
    if step.routing and step.routing.postures[:1] == ("chair",):
        seats = (seat.site for item in world.instances for seat in seats_of(item))
        free = (site for site in seats if not world.whiteboard.sitter(site, but=actor))
        points = [site.centre() for site in free] or points

    def away_m(slot: Slot) -> float:
        gaps = target.instance.slot_to_world(slot)[:3, 3] - np.array(points)
        return float(np.hypot(gaps[:, 0], gaps[:, 1]).min())

    return min(target.slots, key=away_m)


def once_free(who: Participant, find: Callable[[], T]) -> Generator[None, None, T]:
    """A slot that is full only while somebody cooks or eats is worth waiting for."""
    try:
        for _ in range(round(LONGEST_WAIT_S / TICK_S / _LOOK_EVERY_TICKS)):
            try:
                return find()
            except SlotInUse:
                who.waits_for = "a free place"
            for _ in range(_LOOK_EVERY_TICKS):
                yield
        return find()
    finally:
        who.waits_for = ""


@dataclass
class Going:
    casting: Casting
    who: Participant
    ask: Callable[[Participant, Request], Work]
    call: Callable[[Instance, Action], Activity]

    def get_up(self) -> Work:
        """By the seat's own action. The seat's own paths have their own steps for that."""
        rise = way_to_rise(self.casting.world, self.who.actor)
        if rise and rise[0] is not self.casting.instance:
            yield from self._do(*rise)

    def go_to(self, step: Step, upcoming: tuple[Request, ...]) -> Work:
        world, who = self.casting.world, self.who
        world.whiteboard.intend(who.actor, None)
        subject = yield from once_free(who, lambda: subject_of(self.casting, step))
        if carrier := world.possessions.carrier(subject.instance):
            if carrier is who.actor:
                return
            raise StepFailed("in-use", f"{carrier.name} has {subject.instance.id}.")
        if wrapped := [item for item, slot in subject.containers(world) if wrapper_of(item, slot)]:
            upcoming = ()  # the container's own action decides where the reach is made from
            yield from self._await_turn(wrapped[-1])
        who.survey = found = survey_of(self.casting, step, subject)
        possible = [each for each in found.destinations if not each.objection]
        failures: list[StepFailed] = []
        for destination in possible[:_MOST_TRIES]:
            who.survey = replace(found, chosen=destination)
            yield from self._open_the_way(destination)
            try:
                return (yield from self._arrive(step, subject, found, destination, upcoming))
            except StepFailed as stopped:
                failures.append(stopped)
        who.survey = found
        raise _no_destination(found, failures)

    def _await_turn(self, container: Instance) -> Work:
        """Waiting in front of it would keep whoever has it from finishing."""
        board, who = self.casting.world.whiteboard, self.who
        try:
            for _ in range(round(LONGEST_WAIT_S / TICK_S)):
                if not board.rival(container, but=who.actor):
                    break
                who.waits_for = container.id
                yield
        finally:
            who.waits_for = ""
        board.intend(who.actor, container)

    def _open_the_way(self, destination: Destination) -> Work:
        actor = self.who.actor
        for _ in range(_MOST_DOORS if isinstance(actor, Wayfinder) else 0):
            assert isinstance(actor, Wayfinder)
            if not (obstacle := actor.obstacle_before(np.array(destination.footing))):
                return
            try:
                yield from self._do(*obstacle)
            except StepFailed:
                if actor.obstacle_before(np.array(destination.footing)) == obstacle:
                    raise  # else somebody opened it first

    def _arrive(
        self,
        step: Step,
        subject: Subject,
        found: Survey,
        destination: Destination,
        upcoming: tuple[Request, ...],
    ) -> Work:
        if destination.seat:
            return (yield from self._sit(destination.seat))
        yield from self.get_up()
        name, footing = f"the floor by {subject.name}", np.array(destination.footing)
        if destination.posture == "ground":
            # An agent sits down backward, so it faces the way from its seat to its feet.
            ahead = 0.3 * unit(np.array(found.point) - footing)
            sit = Touch(
                step=Step("move", "backside"),
                limb="backside",
                sites=(floor_around(footing - ahead, 0.1, subject.name),),
            )
            place = floor_around(footing + ahead, 0.25, subject.name)
            yield from self.ask(self.who, Transfer(step=step, places=(place,), upcoming=(sit,)))
            return (yield from self.ask(self.who, sit))
        to_world = translation(destination.point) @ rotation(UP, found.yaw_rad)
        tile = Surface("floor", name, "positive", patches=(_TILE,))
        places = (Site(Instance("floor", _NOWHERE, to_world), tile),)
        request = Transfer(step=step, places=places, keep_out=subject.keep_out, upcoming=upcoming)
        yield from self.ask(self.who, request)
        if found.preferences.farthest > 1:
            look = Attend(step=Step("attend", duration_s=0.3), sense="sight", point=subject.point)
            yield from self.ask(self.who, look)

    def _sit(self, seat: Seat) -> Work:
        board, actor = self.casting.world.whiteboard, self.who.actor
        if (on := actor.touching("backside")) and on.is_same(seat.site):
            return
        if sitter := board.sitter(seat.site, but=actor):
            raise StepFailed("in-use", f"{sitter.name} has taken {seat.site.instance.id}.")
        board.intend(actor, seat.site.instance, seat.site.surface.id)
        try:
            yield from self.get_up()
            yield from self._do(seat.site.instance, seat.action)
        finally:
            board.intend(actor, None)

    def _do(self, instance: Instance, action: Action) -> Work:
        if failure := (yield from self.call(instance, action)):
            raise StepFailed(failure.code, failure.sentence)


def _no_destination(found: Survey, failures: list[StepFailed]) -> StepFailed:
    start = f"There is no place from which to use {found.subject}."
    if failures:
        return StepFailed(failures[0].failure.code, f"{start} {failures[0].failure.sentence}")
    if found.destinations:
        best = found.destinations[0]
        what = best.seat.site.instance.id if best.seat else "the best tile"
        return StepFailed("no-destination", f"{start} As for {what}: {best.objection}")
    return StepFailed("no-destination", f"{start} It needs a chair near it. Place one.")

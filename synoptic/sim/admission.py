"""Asking the whiteboard for an object: refusal, the queue, and gathering a crew."""

import math
from collections.abc import Generator
from itertools import permutations

from synoptic.behavior.paths import steps_of
from synoptic.model import Action, Surface
from synoptic.sim.actor import TICK_S, Activity, Actor
from synoptic.sim.failure import Failure
from synoptic.sim.live_object import LiveObject
from synoptic.sim.participant import Participant
from synoptic.sim.requests import Site
from synoptic.sim.whiteboard import Claim
from synoptic.words import counted

LONGEST_WAIT_S = 300.0
_CREW_WAIT_S = 60.0
_LOOK_EVERY_TICKS = 6
_BEST_FIT_UP_TO = 6  # in a larger crew, they take their places in the order in which they came


def await_turn(live: LiveObject, action: Action, who: Participant, queues: bool) -> Activity:
    """An action of higher priority has the one under way aborted."""
    world, actor, instance = live.world, who.actor, live.instance
    board = world.whiteboard
    if (refusal := board.refusal(actor, instance, action)) is None:
        return None
    claim = board.claims.get(instance)
    outranks = claim is not None and action.priority > claim.action.priority
    if not (queues or outranks):
        return refusal
    board.enqueue(actor, instance, action)
    who.waits_for = instance.id
    live.log("queued", f"{actor.name} queues for {instance.id}", action, action.name, actor)
    try:
        if outranks:
            world.ask_to_abort(instance)
        for _ in range(round(LONGEST_WAIT_S / TICK_S / _LOOK_EVERY_TICKS)):
            if not instance.present or board.refusal(actor, instance, action) is None:
                return None
            for _ in range(_LOOK_EVERY_TICKS):
                yield
    finally:
        board.dequeue(actor, instance)
        who.waits_for = ""
    sentence = f"{actor.name} gave up after queueing for {LONGEST_WAIT_S:g} s. {refusal.sentence}"
    return Failure("in-use", sentence, (action.id,))


def await_crew(
    live: LiveObject, claim: Claim, who: Participant
) -> Generator[None, None, int | Failure]:
    """Returns the agent's place in the crew."""
    action, since_s = claim.action, live.trace.now_s
    who.waits_for = "help"
    try:
        while not claim.sealed:
            if live.trace.now_s - since_s > _CREW_WAIT_S:
                sentence = (
                    f"'{action.name}' takes {counted(action.crew, 'agent')}, and only "
                    f"{len(claim.members)} came. Ask another to do it too."
                )
                return Failure("no-crew", sentence, (action.id,))
            yield
    finally:
        who.waits_for = ""
    if not claim.steps_done and not claim.broken:
        claim.members[:] = _by_nearness(live, action, claim.members)
    return claim.members.index(who.actor)


def _by_nearness(live: LiveObject, action: Action, members: list[Actor]) -> list[Actor]:
    """So that each has the nearest end."""
    roles = (live.obj.bound(Surface, step.role) for step in steps_of(live.obj, action))
    ends = next((surfaces for surfaces in roles if len(surfaces) >= len(members)), [])
    if not (ends and all(end.patches for end in ends)) or len(members) > _BEST_FIT_UP_TO:
        return members
    middles = [Site(live.instance, end).centre() for end in ends]

    def walked(order: tuple[Actor, ...]) -> float:
        pairs = zip(order, middles, strict=False)
        return sum(math.dist(actor.position[:2], middle[:2]) ** 2 for actor, middle in pairs)

    return list(min(permutations(members), key=walked))

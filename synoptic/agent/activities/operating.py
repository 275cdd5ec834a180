"""Operate: the object moves its joint at the agent's pace, and the body follows the hand."""

import math
from dataclasses import replace

import numpy as np

from synoptic.agent.activities.moving import free_arms, using_arm
from synoptic.agent.activities.travelling import plant_feet
from synoptic.agent.channels import ticks_in
from synoptic.agent.kinematics.trunk import Lean
from synoptic.agent.kinematics.vectors import heading_of, wrapped
from synoptic.agent.planning.following import (
    frames_through,
    hand_depths,
    looked_at_closely,
    through,
)
from synoptic.agent.planning.postures import Fault
from synoptic.agent.planning.reaches import Choices, task_for
from synoptic.agent.planning.rolling import rolled, settled, swings
from synoptic.agent.planning.search import Found, search
from synoptic.agent.planning.touches import motions, sequel, sharpened_at, stages_of
from synoptic.agent.situation import Situation, side_of
from synoptic.agent.space.obstacles import Obstacles
from synoptic.agent.walking.routes import TURN_RAD_S, smoothed, top_speed
from synoptic.geometry.frames import Array
from synoptic.model.steps import ease
from synoptic.sim.actor import TICK_S, Activity
from synoptic.sim.failure import Failure
from synoptic.sim.requests import Operate, Site

_ROLLS = np.array([0.3, 0.6, 0.9])  # shares of the swing that a grip may give back


def operate(situation: Situation, request: Operate, site: Site) -> Activity:
    side = side_of(request.limb)
    while -side in situation.busy or situation.travelling:
        yield
    if abs(request.end - request.start) < 1e-9:
        return None
    with using_arm(situation, side):
        postures, hands = _foreseen(situation, request, side)
        if postures is None:
            found, hands = _plan(situation, request, site)
            if not found.workable and situation.motor.arms[-side].anchor:
                yield from free_arms(situation, [-side])
                found, hands = _plan(situation, request, site)
            if not found.workable:
                return _explain(situation, request, found)
            postures = found.postures
        if not situation.seated:
            yield from plant_feet(situation)
        yield from _go_along(situation, request, postures, hands)
    return None


def _foreseen(situation: Situation, request: Operate, side: int) -> tuple[Array | None, Array]:
    """The postures that were planned with the grip, if things stand as was expected."""
    hold, anchor = situation.holds.get(side), situation.motor.arms[side].anchor
    if hold and hold.course and anchor:
        choices, found = hold.course.choices, hold.course.found
        for stage in choices.stages:
            moments = slice(stage.first, stage.last + 1)
            postures, hands = found.postures[moments], choices.hands[found.choice, moments]
            drift = postures[0] - situation.posture(side)
            drift[2] = wrapped(drift[2])
            same = (stage.instance, stage.part_id, stage.end) == (
                request.instance,
                request.part.id,
                request.end,
            )
            if (
                same
                and np.abs(hands[0] - anchor.to_world).max() < 0.005
                and np.abs(drift).max() < 0.02
            ):
                return postures, hands
    return None, np.empty(0)


def _plan(situation: Situation, request: Operate, site: Site) -> tuple[Found, Array]:
    """With the movements after it in mind, if it can."""
    side = side_of(request.limb)
    arm = situation.motor.arms[side]
    hand = arm.anchor.to_world if arm.anchor else situation.hand(side)
    for later, effort in ((sequel(request, request.upcoming), 1), ([], 2), ([], 4)):
        stages, moments = stages_of([request, *later], hand[:3, 3])
        moves, own = motions(site, moments), slice(0, stages[0].last + 1)
        hands, obstacles = (
            moves @ _grips_from(situation, side, site, hand, moves),
            situation.obstacles(moments),
        )
        obstacles = sharpened_at(situation, obstacles, site)
        costs = np.array(
            [hand_depths(situation.body, side, h, arm.curl, obstacles).max() for h in hands]
        )
        costs = 3000 * np.maximum(costs, 0)
        choices = Choices(hands, costs, np.zeros((len(hands), 3)), obstacles, lambda _: arm.curl)
        choices = replace(choices, stages=tuple(stages), spine=site.surface.spine)
        task = replace(task_for(situation, side, choices, arm.curl), under_way=True)
        founds = [looked_at_closely(task, f, arm.curl) for f in search(task, situation.rng, effort)]
        for each in founds:
            each.faults[0] = -1.0  # it is there already, whatever the planner's margins say
        found = max(founds, key=lambda each: each.workable_moments)
        if found.workable:
            break
    part = replace(found, postures=found.postures[own], faults=found.faults[own])
    return part, hands[found.choice, own]


def _grips_from(situation: Situation, side: int, site: Site, hand: Array, moves: Array) -> Array:
    """(n, moments, 4, 4) on the unmoved site: the hand held fast, and rolling more and more."""
    fast = np.tile(hand, (1, len(moves), 1, 1))
    if (swing := swings(moves, hand[:3, 3])) is None:
        return fast
    hands, name = np.tile(hand, (len(_ROLLS), 1, 1)), situation.motor.arms[side].name
    rolling, sound = rolled(situation.body, name, site, hands, -_ROLLS[:, None, None] * swing)
    return np.concatenate([fast, rolling[sound]])


def _go_along(situation: Situation, request: Operate, postures: Array, hands: Array) -> Activity:
    motor, side, step = situation.motor, side_of(request.limb), request.step
    arm = motor.arms[side]
    postures = postures.copy()
    postures[:, 2] += math.tau * round((motor.root.value[2] - postures[0, 2]) / math.tau)
    postures[0] = situation.posture(side)
    seconds = _least_seconds(situation.body.height_m, postures, hands)
    if step.duration_s is None and step.easing == "smooth":
        shares = _cruising(seconds)
    else:
        peak = {"linear": 1.0, "smooth": 1.875}.get(step.easing, 2.0)
        least_s = float(seconds.max()) * len(seconds) * peak
        ticks = ticks_in(max(step.duration_s or least_s, 0.75 * least_s))
        shares = np.array([ease(step.easing, (tick + 1) / ticks) for tick in range(ticks)])
    rows = through(postures, shares)
    situation.drawn_m += math.dist(rows[0, :2], rows[-1, :2])

    def obstacles_after(ticks: list[int]) -> Obstacles:
        if not motor.root.remaining or request.progress == 1:
            return situation.obstacles()
        then = np.minimum(len(shares) - motor.root.remaining + np.array(ticks), len(shares) - 1)
        values = [request.value_at(share) for share in shares[then].tolist()]
        return situation.obstacles([{request.instance: {request.part.id: v}} for v in values])

    motor.gait.obstacles = obstacles_after
    motor.root.play(rows[:, :3].tolist())
    motor.lean.play([Lean(*row) for row in rows[:, 3:7].tolist()])
    arm.swivel.play(rows[:, 7].tolist())
    sights = through(hands[:, :3, 3], np.minimum(shares + 0.2, 1)) + np.array([0, 0, 0.1])
    grips = _on_site(situation, request, hands, shares)
    try:
        for tick, (share, sight) in enumerate(zip(shares.tolist(), sights.tolist(), strict=True)):
            request.advance(share)
            if grips is not None and arm.anchor:
                arm.anchor.hand_to_site = grips[tick]
            motor.gaze.point = tuple(sight)
            yield
        request.instance.joints[request.part.id] = request.end
    finally:
        for track in (motor.root, motor.lean, arm.swivel):
            track.hold()
    return None


def _on_site(situation: Situation, request: Operate, hands: Array, shares: Array) -> Array | None:
    """The hand in its site's frame at each of the shares, if it rolls."""
    arm = situation.motor.arms[side_of(request.limb)]
    if (anchor := arm.anchor) is None or anchor.site is None:
        return None
    instance, part = anchor.site.instance, anchor.site.surface.part
    values = map(request.value_at, np.linspace(0, 1, len(hands)).tolist())
    to_world = [instance.part_to_world(part, {request.part.id: value}) for value in values]
    grips = np.linalg.inv(to_world) @ hands
    if np.ptp(grips, axis=0).max() < 0.01:
        return None
    return settled(situation.body, arm.name, anchor.site, frames_through(grips, shares))


def _least_seconds(height_m: float, postures: Array, hands: Array) -> Array:
    """For each gap between postures, going as fast as is comfortable."""
    moves = np.diff(postures, axis=0)
    speeds = top_speed(height_m, postures[1:, 2] - heading_of(moves[:, 0], moves[:, 1]))
    speeds = np.minimum(speeds, 0.7) / (1 + 8 * np.abs(postures[1:, 3]))
    times = [
        np.hypot(np.hypot(moves[:, 0], moves[:, 1]) / speeds, moves[:, 2] / (0.75 * TURN_RAD_S)),
        np.linalg.norm(np.diff(hands[:, :3, 3], axis=0), axis=1) / 0.75,
        np.linalg.norm(np.diff(hands[:, :3, :3], axis=0), axis=(1, 2)) / 4.5,
        np.abs(moves[:, 3:] / (0.25, 1.2, 1.0, 1.5, 2.5)).max(axis=1),
    ]
    return np.max(times, axis=0) + 1e-4


def _cruising(seconds: Array) -> Array:
    """The share done at each tick: easing in and out, and slower where the feet have more to do."""
    times = np.concatenate([[0], np.cumsum(seconds)])
    ticks = np.arange(0, times[-1] + TICK_S, TICK_S)
    shares = np.interp(ticks, times, np.linspace(0, 1, len(times)))
    return smoothed(shares[:, None], min(8 + len(ticks) // 4, 24))[:, 0].clip(0, 1)


def _explain(situation: Situation, request: Operate, found: Found) -> Failure:
    joint, travel = request.part.joint, abs(request.end - request.start)
    managed = travel * max(found.workable_moments - 1, 0) / (len(found.postures) - 1)
    hinge = joint is not None and joint.type == "hinge"
    done, whole = (f"{math.degrees(v):.0f}°" if hinge else f"{v:.2f} m" for v in (managed, travel))
    cramped = found.worst in (Fault.OBJECT, Fault.SELF)
    why = "there is no room for its body" if cramped else "its arm cannot follow"
    sentence = (
        f"A {situation.body.height_m:.2f} m agent finds no way to move {request.part.name} all "
        f"{whole}: its best try gets to {done}, and then {why}. Narrow the joint's limits, or move "
        "the handle."
    )
    return Failure("no-room" if cramped else "out-of-reach", sentence, (request.part.id,))

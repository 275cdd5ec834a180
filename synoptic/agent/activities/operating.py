"""Operate: the object moves its joint at the agent's pace, and the body follows the hand."""

import math
from dataclasses import replace

import numpy as np

from synoptic.agent.activities.moving import free_arms, using_arm
from synoptic.agent.activities.travelling import plant_feet
from synoptic.agent.channels import ticks_in
from synoptic.agent.kinematics.trunk import Lean
from synoptic.agent.kinematics.vectors import heading_of, wrapped
from synoptic.agent.planning.grips import hand_spheres
from synoptic.agent.planning.postures import Fault
from synoptic.agent.planning.reaches import Choices, task_for
from synoptic.agent.planning.search import Found, search
from synoptic.agent.planning.touches import motions, sequel, stages_of
from synoptic.agent.situation import Situation, side_of
from synoptic.agent.space.obstacles import Obstacles
from synoptic.agent.walking.routes import TURN_RAD_S, smoothed, top_speed
from synoptic.geometry.frames import Array
from synoptic.model.steps import ease
from synoptic.sim.actor import TICK_S, Activity
from synoptic.sim.failure import Failure
from synoptic.sim.requests import Operate, Site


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
        hands, own = motions(site, moments) @ hand, slice(0, stages[0].last + 1)
        obstacles, costs = situation.obstacles(moments), np.zeros(1)
        choices = Choices(hands[None], costs, np.zeros((1, 3)), obstacles, lambda _: arm.curl)
        choices = replace(choices, stages=tuple(stages), spine=site.surface.spine)
        task = replace(task_for(situation, side, choices), under_way=True)
        found = search(task, situation.rng, effort)[0]
        clashes = _hand_depths(situation, side, hands, obstacles)
        found.faults[:, Fault.OBJECT] = np.maximum(found.faults[:, Fault.OBJECT], clashes)
        found.faults[0] = -1.0  # it is there already, whatever the planner's margins say
        if found.workable:
            break
    return replace(found, postures=found.postures[own], faults=found.faults[own]), hands[own]


def _hand_depths(situation: Situation, side: int, hands: Array, obstacles: Obstacles) -> Array:
    """How much deeper into things, or nearer the floor, the hand is taken at each moment."""
    arm = situation.motor.arms[side]
    spheres = hand_spheres(situation.body, arm.name, arm.curl)
    centres = (hands[:, :3, :3] @ spheres[:, :3].T + hands[:, :3, 3:]).transpose(1, 2, 0)
    # A hand needs some room under it, to be drawn out again.
    room = np.minimum(obstacles.distances(centres), centres[2] - 0.04)
    return (np.minimum(room[:, :1], spheres[:, 3:]) - room).max(axis=0) - 0.005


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
    rows = _through(postures, shares)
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
    sights = _through(hands[:, :3, 3], np.minimum(shares + 0.2, 1)) + np.array([0, 0, 0.1])
    try:
        for share, sight in zip(shares.tolist(), sights.tolist(), strict=True):
            request.advance(share)
            motor.gaze.point = tuple(sight)
            yield
        request.instance.joints[request.part.id] = request.end
    finally:
        for track in (motor.root, motor.lean, arm.swivel):
            track.hold()
    return None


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


def _through(knots: Array, shares: Array) -> Array:
    """A smooth curve through evenly spaced knots."""
    slopes = np.gradient(knots, axis=0)
    place = shares * (len(knots) - 1)
    at = np.minimum(place.astype(int), len(knots) - 2)
    u = (place - at)[:, None]
    change = knots[at + 1] - knots[at]
    bulge = (1 - u) * (slopes[at] - change) - u * (slopes[at + 1] - change)
    return knots[at] + u * change + u * (1 - u) * bulge


def _explain(situation: Situation, request: Operate, found: Found) -> Failure:
    joint, travel = request.part.joint, abs(request.end - request.start)
    managed = travel * max(found.workable_moments - 1, 0) / (len(found.postures) - 1)
    hinge = joint is not None and joint.type == "hinge"
    done, whole = (f"{math.degrees(v):.0f}°" if hinge else f"{v:.2f} m" for v in (managed, travel))
    cramped = found.worst in (Fault.OBJECT, Fault.SELF)
    why = "there is no room for its body" if cramped else "its arm cannot follow"
    sentence = (
        f"A {situation.body.height_m:.2f} m agent can move {request.part.name} only {done} of "
        f"{whole}; then {why}. Narrow the joint's limits, or move the handle."
    )
    return Failure("no-room" if cramped else "out-of-reach", sentence, (request.part.id,))

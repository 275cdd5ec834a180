"""Playing what was planned: an arm's path and the fingers. Other activities are made of these."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from synoptic.agent.arm_channels import Anchor
from synoptic.agent.channels import ticks_in
from synoptic.agent.hands import RELAXED, closing
from synoptic.agent.kinematics.arm import ArmAngles
from synoptic.agent.kinematics.trunk import Lean
from synoptic.agent.kinematics.vectors import smoothstep
from synoptic.agent.planning.aims import carry_choices
from synoptic.agent.planning.paths import End, Move, Path, find_path
from synoptic.agent.planning.postures import Fault
from synoptic.agent.planning.reaches import (
    angles_at,
    hangs,
    present_end,
    resting_lean,
    task_for,
    upright_axis,
)
from synoptic.agent.planning.search import search
from synoptic.agent.planning.touches import sharpened_at
from synoptic.agent.resting import CARRYING, as_if_upright
from synoptic.agent.situation import Situation
from synoptic.agent.space.obstacles import Obstacles
from synoptic.geometry.frames import UP, Array, unit
from synoptic.model import Step
from synoptic.sim.requests import Request
from synoptic.sim.targets import StepFailed

_BLOCKED_M = 0.007  # a hand that crosses a thin panel reads little deeper than this
_OWN_PACE = Step("move")
_DANGLING = CARRYING._replace(flexion=-0.1, abduction=0.28, elbow=0.35)


def wait(
    ticks: int, request: Request | None = None, span: tuple[float, float] = (0.0, 1.0)
) -> Iterator[None]:
    """Takes the request's progress through the span meanwhile."""
    for tick in range(ticks):
        if request:
            request.progress = max(request.progress, span[0] + (span[1] - span[0]) * tick / ticks)
        yield


@contextmanager
def using_arm(situation: Situation, side: int) -> Iterator[None]:
    situation.busy.add(side)
    try:
        yield
    finally:
        situation.busy.discard(side)


def play_path(
    situation: Situation,
    path: Path,
    request: Request | None,
    curl: Array,
    anchor: Anchor | None = None,
    leans: bool = True,
    curl_span: tuple[float, float] = (0.05, 0.45),
) -> Iterator[None]:
    """From the pose that the arm is really in, which may differ a little from the one planned."""
    motor, side = situation.motor, path.move.side
    arm, knots = motor.arms[side], path.knots.copy()
    knots[0, 4:] = arm.angles
    if leans:
        knots[0, :4] = motor.lean.value
    step = request.step if request else _OWN_PACE
    poses = replace(path, knots=knots).timed(step.duration_s, step.easing)
    shares = np.arange(1, len(poses) + 1) / len(poses)
    arm.freeze()
    arm.path.play(poses[:, 4:].tolist())
    if leans:
        motor.lean.play([Lean(*row) for row in poses[:, :4].tolist()])
    if curl is not arm.curl:
        closed = np.clip((shares - curl_span[0]) / (curl_span[1] - curl_span[0]), 0, 1)
        closed = closed * closed * (3 - 2 * closed)
        arm.play_fingers(arm.curl + closed[:, None, None] * (curl - arm.curl))
    arm.swivel.hold(path.move.end.swivel)
    if anchor:
        arm.anchor = anchor
        anchor.pull.play([smoothstep((share - 0.8) / 0.2) for share in shares.tolist()])
    try:
        yield from wait(len(poses), request)
    finally:
        if arm.path.remaining:
            arm.freeze()
            arm.fingers.hold()
            if leans:
                motor.lean.hold()


def move_fingers(
    situation: Situation, side: int, curls: Array, seconds: float, request: Request | None = None
) -> Iterator[None]:
    """Through the curls, starting from the one that is nearest to how they are."""
    arm, ticks = situation.motor.arms[side], ticks_in(seconds)
    first = int(np.abs(curls - arm.curl).sum(axis=(1, 2)).argmin())
    curls = np.concatenate([arm.curl[None], curls[first:]])
    stops = np.array([smoothstep((tick + 1) / ticks) for tick in range(ticks)]) * (len(curls) - 1)
    whole = np.minimum(stops.astype(int), len(curls) - 2)
    arm.play_fingers(
        curls[whole] + (stops - whole)[:, None, None] * (curls[whole + 1] - curls[whole])
    )
    yield from wait(ticks, request)


def flatten_fingers(situation: Situation, side: int, seconds: float) -> Iterator[None]:
    """Back the way that they closed, so that the thumb goes round what it holds."""
    held, flattening = situation.holds[side].curls, closing("auto", np.array([0.125, 0.0]))
    curls = flattening if held is None else np.concatenate([held[::-4], flattening])
    return move_fingers(situation, side, curls, seconds)


def let_go(situation: Situation, side: int) -> Iterator[None]:
    """Opens an empty hand, and leaves it where it is."""
    arm, hold = situation.motor.arms[side], situation.holds.get(side)
    if situation.held(side):
        return
    situation.world.possessions.let_go(situation.actor, arm.limb)
    site = situation.touched.pop(arm.limb, None)
    arm.carrying.on = False
    if hold and hold.closed and hold.curls is not None:
        hold.closed = False
        if site and site.instance.present:
            yield from move_fingers(situation, side, hold.curls[::-1], 0.22)


def carry_pose(
    situation: Situation, side: int, lean: Lean, obstacles: Obstacles, offering: bool = False
) -> Sequence[float]:
    choices = carry_choices(situation, side, lean, obstacles, offering)
    now = np.array([*situation.root, *lean, 0.2])
    task = replace(task_for(situation, side, choices), now=now, may_step=False, may_lean=False)
    found = search(replace(task, other_hand=None), situation.rng)[0]
    angles = angles_at(task, choices.hands[found.choice, 0], found.postures[0]).tolist()
    if found.faults[0, [Fault.REACH, Fault.SELF]].max() >= 0.01:
        return CARRYING
    return ArmAngles(*angles) if offering else as_if_upright(angles, lean)


def withdraw(situation: Situation, side: int, request: Request | None = None) -> Iterator[None]:
    """Brings an arm back to rest with its load, and the trunk if nothing else needs it."""
    motor, arm = situation.motor, situation.motor.arms[side]
    site = situation.touched.get(arm.limb)
    yield from let_go(situation, side)
    if not arm.working.on:
        return
    yield from wait(arm.fingers.remaining)  # after an abort they may still be opening
    held, root = situation.held(side), np.array(motor.root.value)
    obstacles = situation.obstacles()
    if site and site.instance.present and not situation.world.is_held(site.instance):
        obstacles = sharpened_at(situation, obstacles, site)
    elif arm.anchor:
        obstacles = obstacles.sharpened(situation.hand(side)[None, :3, 3], 0.2)
    if motor.root.remaining and situation.travelling:
        obstacles = Obstacles()
    leans = not (motor.arms[-side].anchor or -side in situation.busy or situation.travelling)
    lean = Lean(*resting_lean(situation.bulk(side), obstacles, root)) if leans else motor.lean.goal
    arm.carrying.on = held is not None
    start, tried = present_end(situation, side), []
    hold = situation.holds.get(side)
    known = (path.knots for path in (hold.paths if hold else ()))
    came = next((knots for knots in known if np.abs(knots[-1] - start.pose).max() < 0.15), None)
    for attempt in range(3):
        if held:  # with no room in front, it lets the arm hang
            low = attempt == 2 and not (held.obj.slots or hangs(situation, side))
            arm.carry = _DANGLING if low else carry_pose(situation, side, lean, obstacles)
        bulk = situation.bulk(side, arm.curl)
        end = End(bulk.resting(side, root, lean))
        move = Move(
            bulk, side, root, start, end, obstacles, leans, not held, upright_axis(situation, side)
        )
        tried.append((find_path(replace(move, retrace=came), situation.rng), arm.carry))
        if tried[-1][0].clear:
            break
    path, arm.carry = min(tried, key=lambda each: each[0].depth_m)
    path = _unblocked(situation, path)
    if not held:
        situation.holds.pop(side, None)
    if -side not in situation.busy:
        motor.gaze.point = None
    motor.gaze.held = None
    yield from _close_if_open(situation, side)
    for _ in play_path(
        situation, path, request, arm.curl if held else RELAXED, None, leans, (0.55, 1.0)
    ):
        if arm.path.remaining == 22:
            next(_close_if_open(situation, -side), None)
        yield
    arm.working.on = False
    if held:
        situation.holds[side].away = np.zeros(3)


def _unblocked(situation: Situation, path: Path) -> Path:
    """Backs out level, then to either side, when leaving along the surface's normal is blocked."""
    move = path.move
    homeward = unit([*(move.root[:2] - situation.hand(move.side)[:2, 3]), 0.0])
    across = np.cross(homeward, UP)
    for away in (homeward, unit(homeward + across), unit(homeward - across), across, -across):
        if path.depth_m <= _BLOCKED_M:
            return path
        other = find_path(replace(move, start=replace(move.start, away=away)), situation.rng)
        path = min(path, other, key=lambda each: each.depth_m)
    if path.depth_m <= _BLOCKED_M:
        return path
    thing = move.obstacles.nearest_to(path.blocked_at)
    raise StepFailed(
        "no-room",
        f"A {situation.body.height_m:.2f} m agent cannot draw its arm back: at best it would go "
        f"{path.depth_m * 100:.1f} cm into {thing.name if thing else 'its own body'}. "
        "Leave more room round the hand, or move the part less far.",
    )


def _close_if_open(situation: Situation, side: int) -> Iterator[None]:
    """A hand that was given something has waited for the other one to get out of the way."""
    hold = situation.holds.get(side)
    if hold and hold.curls is not None and not hold.closed and situation.held(side):
        hold.closed = True
        yield from move_fingers(situation, side, hold.curls, 0.25)


def free_arms(situation: Situation, sides: Sequence[int]) -> Iterator[None]:
    """Takes idle hands off things, so that the body can move. One that is eating stays as it is."""
    for side in sides:
        arm = situation.motor.arms[side]
        if (
            side not in situation.busy
            and arm.working.on
            and (arm.anchor or not situation.held(side))
        ):
            with using_arm(situation, side):
                yield from withdraw(situation, side)

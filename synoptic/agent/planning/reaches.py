"""A whole reach: where to stand, the posture on arriving and the path, or why there is none."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from synoptic.agent.envelope import highest_reach_m, horizontal_reach_m
from synoptic.agent.kinematics.arm import RANGES, chest_of, hand_at, seen_from, solve_arm
from synoptic.agent.kinematics.trunk import Lean
from synoptic.agent.planning.bulk import Bulk
from synoptic.agent.planning.following import looked_at_closely, sunk_hand_m
from synoptic.agent.planning.grips import hangs_from
from synoptic.agent.planning.paths import End, Move, Path, find_path
from synoptic.agent.planning.postures import Fault, Task
from synoptic.agent.planning.search import Found, on_a_mark, search
from synoptic.agent.situation import Situation
from synoptic.agent.space.obstacles import Obstacles
from synoptic.agent.walking.routes import DUCKS, Walker
from synoptic.geometry.frames import Array
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.requests import Site

_MOST_BLOCKED = 3  # a path that is not found is the dearest thing to look for


@dataclass(frozen=True, eq=False)
class Stage:
    """One coming movement of a joint, and the postures that go along with it."""

    instance: Instance
    part_id: str
    start: float
    end: float
    first: int  # of the moments
    last: int


@dataclass(frozen=True, eq=False)
class Choices:
    """Places for the hand that would all do."""

    hands: Array  # (choices, moments, 4, 4)
    costs: Array
    aways: Array  # (choices, 3): the way from which the hand arrives
    obstacles: Obstacles
    curl: Callable[[int], Array]  # of the fingers on the way there
    sites: list[Site] = field(default_factory=list)  # for each, if the hand itself touches
    openings: Array | None = None
    stages: tuple[Stage, ...] = ()
    spine: float = 0.5
    keep_to: tuple[Site, ...] = ()
    keep_to_moves: Array | None = None
    lift_m: float = 0.0
    legroom_m: float = 0.0


@dataclass(frozen=True, eq=False)
class Reach:
    side: int
    choices: Choices
    found: Found
    paths: tuple[Path, ...]  # to the first moment and, to show that there is a way back, the last
    asked_for: object = None  # what it answers, when it is kept for later

    @property
    def path(self) -> Path:
        return self.paths[0]

    @property
    def root(self) -> Array:
        return self.found.postures[0, :3]

    @property
    def hand(self) -> Array:
        return self.choices.hands[self.found.choice, 0]


@dataclass(frozen=True, eq=False)
class Miss:
    """The nearest that it came."""

    task: Task
    found: Found
    path: Path | None = None


def task_for(situation: Situation, side: int, choices: Choices, curl: Array | None = None) -> Task:
    other = situation.motor.arms[-side]
    held_still = (other.anchor.to_world, other.swivel.goal) if other.anchor else None
    return Task(
        situation.bulk(side, curl),
        side,
        choices.hands,
        choices.costs,
        choices.obstacles,
        situation.posture(side),
        [0, *(stage.last for stage in choices.stages)],
        choices.spine,
        may_step=not situation.seated and held_still is None,
        other_hand=held_still,
        lift_m=choices.lift_m,
        legroom_m=choices.legroom_m,
    )


def angles_at(task: Task, hand: Array, posture: Array) -> Array:
    height = task.bulk.body.height_m
    trunk = task.bulk.trunk(posture[:3], Lean(*posture[3:7]))
    local = seen_from(chest_of(height, trunk, task.side), height, hand_at(hand, task.side))
    return np.clip(solve_arm(local, float(posture[7])).angles, *np.transpose(RANGES))


def resting_lean(bulk: Bulk, obstacles: Obstacles, root: Array) -> Array:
    return DUCKS[0 if bulk.seat.share else Walker(bulk, obstacles).resting_duck(root)]


def _rests_clear(task: Task, found: Found) -> bool:
    """Whether it can be where the plan begins and ends with its arms down, upright or ducked."""
    if not task.may_step:
        return True
    for moment in {0, len(found.postures) - 1}:
        root, walker = found.postures[moment, :3], Walker(task.bulk, task.obstacles.at([moment]))
        level, arrives = walker.resting_duck(root), not moment and (root != task.now[:3]).any()
        if (level or arrives) and walker.depths(root[None], level).max() > 0:
            return False
        # A load is held out in front, and comes round with the trunk when that straightens.
        laden = task.bulk.arms[-task.side].carry is not None
        if moment and laden and walker.hand_depth(root, -task.side) > 0:
            return False
    return True


def present_end(situation: Situation, side: int) -> End:
    arm, hold = situation.motor.arms[side], situation.holds.get(side)
    away = (
        situation.hand(side)[:3, :3] @ hold.away
        if hold and arm.working.on and hold.away.any()
        else None
    )
    return End(np.array([*situation.motor.lean.value, *arm.angles]), away, arm.swivel.value)


def hangs(situation: Situation, side: int) -> bool:
    site = situation.touched.get(situation.motor.arms[side].limb)
    return site is not None and hangs_from(site)


def upright_axis(situation: Situation, side: int) -> Array | None:
    """Of a held vessel or a hanging case, in the hand's own axes."""
    item = situation.held(side)
    if item is None or not (item.obj.slots or hangs(situation, side)):
        return None
    x, y, z = situation.hand(side)[:3, :3].T @ item.to_world[:3, 2]
    return np.array([y, side * x, z])


def find_reach(situation: Situation, task: Task, choices: Choices, effort: int = 1) -> Reach | Miss:
    founds = search(task, situation.rng, effort)
    miss = Miss(task, founds[0])
    blocked = 0
    for rough in _usable(task, founds, situation.world.seed):
        curl = choices.curl(rough.choice)
        exact = replace(task, bulk=situation.bulk(task.side, curl))
        found = looked_at_closely(exact, rough, curl) if choices.sites else rough
        if not choices.sites:  # a grip was checked when it was chosen, but this hand was not
            sunk_m = sunk_hand_m(exact, found, curl)
            found.faults[0, Fault.OBJECT] = max(found.faults[0, Fault.OBJECT], sunk_m)
        if not _rests_clear(task, found):
            found.faults[0, Fault.OBJECT] = 0.02
        if not found.workable:
            miss = Miss(task, found)
            continue
        paths = []
        for moment in sorted({0, len(found.postures) - 1}):
            paths.append(_path_to(situation, exact, choices, found, moment))
            if not paths[-1].clear:
                break
        else:
            return Reach(task.side, choices, found, tuple(paths))
        miss = Miss(task, found, paths[-1])
        blocked += rough in founds  # one that is on a mark is an extra try
        if blocked == _MOST_BLOCKED:
            break
    return miss


def _usable(task: Task, founds: Iterable[Found], seed: int) -> Iterable[Found]:
    for found in founds:
        if found.workable and (not task.floor or task.floor.cost_to(found.postures[0, :2]) < 99):
            if marked := on_a_mark(task, found, seed):
                yield marked
            yield found


def _path_to(situation: Situation, task: Task, choices: Choices, found: Found, moment: int) -> Path:
    side, posture, choice = task.side, found.postures[moment], found.choice
    bulk, obstacles = task.bulk, choices.obstacles.at([moment])
    start = present_end(situation, side)
    if not task.may_lean:
        start = replace(start, pose=np.concatenate([posture[3:7], start.pose[4:]]))
    elif moment or np.abs(posture[:3] - task.now[:3]).max() > 1e-6:
        lean = resting_lean(bulk, obstacles, posture[:3])
        start = End(bulk.resting(side, posture[:3], lean.tolist()))
    first, hand = choices.hands[choice, [0, moment]]
    away = hand[:3, :3] @ first[:3, :3].T @ choices.aways[choice]
    end = End(np.concatenate([posture[3:7], angles_at(task, hand, posture)]), away, posture[7])
    may_lean = task.may_lean and task.other_hand is None
    relaxes = start.away is None and situation.held(side) is None
    level = upright_axis(situation, side)
    move = Move(bulk, side, posture[:3], start, end, obstacles, may_lean, relaxes, level)
    return find_path(replace(move, other_stays=task.other_hand is not None), situation.rng)


def too_high(situation: Situation, name: str, lowest_m: float, *ids: str) -> Failure | None:
    body = situation.body
    highest_m = highest_reach_m(body)
    if lowest_m <= highest_m:
        return None
    sentence = (
        f"{name} is {lowest_m:.2f} m up; a {body.height_m:.2f} m agent reaches {highest_m:.2f} m."
    )
    return Failure("out-of-reach", sentence, ids)


def explain(miss: Miss, name: str, *ids: str) -> Failure:
    task, found = miss.task, miss.found
    body, faults = task.bulk.body, found.faults.max(axis=0)
    agent = f"a {body.height_m:.2f} m agent"
    wrist = task.hands[found.choice, 0, :3, 3]
    if miss.path:
        thing = task.obstacles.nearest_to(miss.path.blocked_at)
        sentence = (
            f"The arm of {agent} has no way to {name}: at best it would go "
            f"{miss.path.depth_m * 100:.1f} cm into {thing.name if thing else 'its own body'}. "
            "Leave more room in front of it."
        )
        return Failure("no-room", sentence, ids)
    if found.workable:
        sentence = (
            f"There is no way for {agent} to walk to where it could reach {name}, "
            f"{np.linalg.norm(found.postures[0, :2] - task.now[:2]):.2f} m away. Clear a way."
        )
        return Failure("no-route", sentence, ids)
    if found.worst in (Fault.OBJECT, Fault.SELF):
        into = "an object" if found.worst is Fault.OBJECT else "itself"
        sentence = (
            f"There is no room for {agent} to reach {name}, {wrist[2]:.2f} m up: its body would "
            f"be {faults[found.worst] * 100:.1f} cm inside {into}. Move it nearer to an open side."
        )
        return Failure("no-room", sentence, ids)
    if found.worst is Fault.JOINT:
        sentence = (
            f"To lay its hand on {name}, {wrist[2]:.2f} m up, {agent} would have to bend its arm "
            f"{np.degrees(faults[Fault.JOINT]):.0f}° too far. Paint more sides of it."
        )
        return Failure("out-of-reach", sentence, ids)
    short_m = max(faults[Fault.REACH], 0) + max(faults[Fault.PLACE], 0)
    reach_m = horizontal_reach_m(body, float(wrist[2]))
    sentence = (
        f"{name} is {wrist[2]:.2f} m up and {max(short_m, 0.01):.2f} m too far from where the "
        f"agent can be; at that height {agent} reaches about {reach_m:.2f} m. Move it, or where "
        "to stand."
    )
    return Failure("out-of-reach", sentence, ids)

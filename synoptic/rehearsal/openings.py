"""Which action to try first, and what must come before one that is not on offer."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from synoptic.behavior.paths import steps_of
from synoptic.model import Action, OnAction, Perform, Role, State, SynopticObject, Transition
from synoptic.progress import Progress, silent
from synoptic.rehearsal.rehearsal import Cue, Plan, find_action
from synoptic.rehearsal.setting import Setting
from synoptic.rehearsal.stagehand import TICKS_TO_WORK_A_JOINT, Stagehand
from synoptic.sim.actor import TICK_S
from synoptic.sim.targets import StepFailed
from synoptic.sim.world import World

_MOST_SITUATIONS = 24
_LONGEST_WAY = 4
_LONGEST_WAIT_S = 120.0


@dataclass(frozen=True)
class Opening:
    """A state that offers an action, and how to get there from the object's start."""

    action: str
    state: str  # for a designer to read
    # Any one will do: they leave it more or less ajar.
    preludes: tuple[tuple[Cue, ...], ...] = ((),)
    lead_in: tuple[str, ...] = ()  # what the agent must then do itself, as `sit` before `stand`
    steps: int = 1  # how many the action takes from here


def offered_at_start(obj: SynopticObject) -> list[Action]:
    world = World()
    instance = world.add(obj)
    world.settle()
    return [] if world.fault else world.offered(instance)


def showpiece(obj: SynopticObject) -> Action | None:
    """The action that shows the most, among those that are ready to play."""
    offered = offered_at_start(obj)

    def merit(action: Action) -> tuple[bool, bool, int]:
        steps = steps_of(obj, action)
        roles = [obj.get(Role, step.role) for step in steps if step.role]
        return action in offered, all(role.targets or role.optional for role in roles), len(steps)

    return max(obj.actions, key=merit, default=None)


def lead_up(obj: SynopticObject, action: Action, progress: Progress = silent) -> tuple[str, ...]:
    """The fewest actions, by id, that end with this one on offer: `open` comes before `close`.

    If nothing puts it on offer it stands alone, so that it fails with the object's reason.
    """
    for opening in openings(obj, progress, actions_only=True):
        if opening.action == action.id:
            return (*(cue.action for cue in opening.preludes[0]), *opening.lead_in, action.id)
    return (action.id,)


def with_lead_in(obj: SynopticObject, plan: Plan, progress: Progress = silent) -> Plan:
    if plan.prelude:
        return plan
    before = lead_up(obj, find_action(obj, plan.actions[0]), progress)[:-1]
    return replace(plan, actions=(*before, *plan.actions))


def openings(
    obj: SynopticObject, progress: Progress = silent, actions_only: bool = False
) -> Iterator[Opening]:
    """Each action with each state that offers it, the nearest first.

    A stagehand finds them by doing actions, and also by aborting them and by waiting.
    """
    by_length = sorted(obj.actions, key=lambda action: len(steps_of(obj, action)))
    ways = [Opening("", "")]
    seen, given = {_Run(obj, ways[0]).situation}, set()
    paths = {machine.id for machine in obj.machines if machine.kind == "path"}
    offering = (
        obj.get(State, t.source) for t in obj.transitions if isinstance(t.trigger, OnAction)
    )
    missing = {s.id for s in offering if s.machine not in paths} | {a.id for a in obj.actions}
    visited: set[str] = set()
    for number, way in enumerate(ways):
        progress(number / _MOST_SITUATIONS, "Finding the states")
        here = _Run(obj, way)
        if here.state in visited and not missing:
            continue  # other contents or variables matter only while something is yet to be found
        visited.add(here.state)
        missing -= here.world.live(here.subject).active_ids()
        onward: list[tuple[Hashable, Opening]] = []
        for action in by_length:
            run = _Run(obj, way, action)
            if run.started and (action.id, run.state) not in given:
                given.add((action.id, run.state))
                missing.discard(action.id)
                yield replace(way, action=action.id, state=run.state, steps=max(run.steps, 1))
            if run.done:
                onward.append((run.situation, run.way))
                if not actions_only and (aborted := run.aborted()):
                    onward.append((_Run(obj, aborted).situation, aborted))
        if not actions_only and (waited := here.waited()):
            onward.append((_Run(obj, waited).situation, waited))
        for situation, new in onward:
            length = len(new.preludes[0]) + len(new.lead_in)
            if situation not in seen and len(ways) < _MOST_SITUATIONS and length <= _LONGEST_WAY:
                seen.add(situation)
                ways.append(new)


class _Run(Setting):
    """The stagehand goes one way, and then tries one more action."""

    def __init__(self, obj: SynopticObject, way: Opening, action: Action | None = None) -> None:
        super().__init__(obj, Plan(prelude=way.preludes[0]))
        self._way, self._hand = way, Stagehand()
        self._actions = [*(obj.get(Action, a) for a in way.lead_in), *filter(None, [action])]
        self.started = self.done = False
        self.steps, self.state = 0, ""
        self._last_joint_tick: int | None = None
        self.world.admit(self._hand)
        try:
            self.hand_over_props(self._hand, self._actions)
        except StepFailed:
            return
        self._given_props = bool(self.world.possessions.carried_by(self._hand))
        self.world.settle()
        for earlier in self._actions[: len(way.lead_in)]:
            list(self.perform(self._hand, earlier))
        names = [state.name for state in self.leaves]
        self.state = (
            " + ".join(names + ["In hand"] * self.world.is_held(self.subject)) or "the start"
        )
        if action and action in self.world.offered(self.subject, self._hand):
            self._try(action)

    def _try(self, action: Action) -> None:
        world, obj = self.world, self.subject.obj
        self.started = True
        first, tick = len(world.trace.events), world.tick
        turn = self.perform(self._hand, action)
        list(turn)
        self.done = turn.failure is None
        for event in world.trace.events[first:]:
            if event.kind == "step-started" and event.instance == self.subject.id:
                self.steps += 1
                trigger = obj.get(Transition, event.cause).trigger
                if isinstance(trigger, Perform) and trigger.step.travel is not None:
                    self._last_joint_tick = event.tick - tick
        self._ticks = world.tick - tick

    @property
    def _attached(self) -> tuple[bool, ...]:
        """How the stagehand is tied up with things, which it could not pass on to the agent."""
        carried = self.world.possessions.carried_by(self._hand)
        return bool(carried), self.subject in carried, bool(self._hand.touching("backside"))

    @property
    def situation(self) -> Hashable:
        subject = self.subject
        flags = tuple(bool(value) for value in subject.variables.values())
        filled = bool(subject.contents), len(subject.contents) == len(subject.obj.slots)
        return tuple(s.id for s in self.leaves), self._attached, flags, filled, subject.present

    @property
    def way(self) -> Opening:
        done = tuple(action.id for action in self._actions)
        if self._given_props or any(self._attached):
            return replace(self._way, lead_in=done)
        cues = tuple(map(Cue, done))
        return Opening("", "", tuple((*prelude, *cues) for prelude in self._way.preludes))

    def aborted(self) -> Opening | None:
        """Stopped while its last joint is a quarter, half or three quarters of the way."""
        prepared = any(state.kind == "undetermined" for state in self.subject.obj.states)
        if not prepared or self._way.lead_in or self._given_props or any(self._attached):
            return None
        ticks = [max(self._ticks // 2, 1)]
        if self._last_joint_tick is not None:
            ticks = [self._last_joint_tick - 1 + TICKS_TO_WORK_A_JOINT * n // 4 for n in (2, 1, 3)]
        before, action = self._way.preludes[0], self._actions[-1]
        return Opening("", "", tuple((*before, Cue(action.id, tick)) for tick in ticks))

    def waited(self) -> Opening | None:
        """Until the machines move on by themselves, if they do."""
        before = self.leaves
        if self._way.lead_in:
            return None
        for ticks in range(1, round(_LONGEST_WAIT_S / TICK_S)):
            self.world.step()
            if self.leaves != before:
                return Opening("", "", ((*self._way.preludes[0], Cue("", ticks)),))
            if not self.moves_on():
                break
        return None

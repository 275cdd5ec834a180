"""One agent doing some of an object's actions, starting from a seeded place on an open floor."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from synoptic.agent.body import Body
from synoptic.errors import SynopticError
from synoptic.geometry.frames import IDENTITY, Rows, Vec2
from synoptic.model import Action, SynopticObject
from synoptic.progress import Progress, silent
from synoptic.rehearsal.frame import Frame
from synoptic.sim.failure import Failure
from synoptic.sim.trace import Event
from synoptic.words import folded


@dataclass(frozen=True)
class Cue:
    """An action that is done in no time before the agent comes on. With no action, a wait."""

    action: str  # an id
    ticks: int = 0  # after which the action is aborted, if any


@dataclass(frozen=True)
class Neighbour:
    """A wall or another object."""

    obj: SynopticObject
    to_world: Rows = IDENTITY
    fills: tuple[str, ...] = ()  # ids of the props of the object that is being tried
    slot: str = ""  # the id of the slot, if that object starts in one of this one's


@dataclass(frozen=True)
class Surroundings:
    """What is really round an object, seen from the floor under it. No stand-ins are set out."""

    neighbours: tuple[Neighbour, ...] = ()
    lift_m: float = 0.0


@dataclass(frozen=True)
class Plan:
    """All that decides a rehearsal: the same object and plan give the same frames."""

    actions: tuple[str, ...] = ()  # names or ids
    seed: int = 0
    body: Body = field(default_factory=Body)
    start: Vec2 | None = None
    abort_ticks: tuple[int, ...] = ()  # the action under way at each of these is aborted
    duration_s: float = 0.0  # go on at least this long, for objects that move by themselves
    prelude: tuple[Cue, ...] = ()
    surroundings: Surroundings | None = None  # None: an open floor


@dataclass(eq=False)
class Recording:
    obj: SynopticObject
    plan: Plan
    frames: list[Frame] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # the tick at which each action was asked for
    failure: Failure | None = None
    states: dict[str, str] = field(default_factory=dict)  # at the end: machine name to state name
    offered: tuple[str, ...] = ()  # at the end: action ids
    wall_s: float = 0.0
    finished: bool = False

    @property
    def events(self) -> list[Event]:
        return [event for frame in self.frames for event in frame.events]

    @property
    def basic_actions(self) -> list[str]:
        """The kinds that were completed, in order."""
        return [event.name for event in self.events if event.kind == "step-done"]


def rehearse(obj: SynopticObject, plan: Plan, progress: Progress = silent) -> Recording:
    recording = Recording(obj, plan)
    for frame in record(recording):
        progress(frame.time_s / (frame.time_s + 10), "Rehearsing")
    return recording


def record(recording: Recording) -> Iterator[Frame]:
    """Fill an empty recording, yielding each frame once it is there for other threads to read."""
    # Here, so that the editor does not load the motion planner until something is played.
    from synoptic.rehearsal.stage import Stage

    resumed = time.perf_counter()
    stage = Stage(recording.obj, recording.plan)
    for _ in stage.play(recording.starts):
        recording.frames.append(stage.frame())
        recording.wall_s += time.perf_counter() - resumed
        yield recording.frames[-1]
        resumed = time.perf_counter()
    recording.failure = stage.failure
    recording.states = stage.states()
    recording.offered = stage.offered()
    recording.finished = True


def find_action(obj: SynopticObject, wanted: str) -> Action:
    for key in (lambda a: a.id, lambda a: a.name, lambda a: folded(a.name)):
        for action in obj.actions:
            if key(action) in (wanted, folded(wanted)):
                return action
    names = ", ".join(action.name for action in obj.actions)
    advice = f"Choose from: {names}." if names else "It has none yet: apply a template or wire one."
    raise SynopticError(f"{obj.name} has no action '{wanted}'. {advice}")

"""Statecharts, the actions that they offer, and the roles through which they see geometry."""

from typing import Literal, TypeAlias

from synoptic.geometry.frames import Vec2
from synoptic.model.effects import Effect
from synoptic.model.record import Entity, Id, Record, Seconds
from synoptic.model.steps import Step

Value: TypeAlias = bool | float | str
RoleKind = Literal["part", "interaction", "positive", "negative", "slot"]
MachineKind = Literal["object", "path"]
StateKind = Literal["normal", "stable", "undetermined", "final"]


class Role(Entity, frozen=True):
    """A name for parts, surfaces or slots. Given several, a step uses whichever suits best."""

    kind: RoleKind
    targets: tuple[Id, ...] = ()
    hint: str = ""  # tells whoever applies a template what to bind
    derive_from: Id | None = None  # the role whose sweep or reach can fill this one
    optional: bool = False  # left unbound, the steps that name it are skipped


class Variable(Entity, frozen=True):
    initial: Value = 0.0


class Machine(Entity, frozen=True):
    """Object machines all run side by side, for as long as the object exists.

    A path runs afresh, for one agent, when its action starts or when a state runs it.
    """

    kind: MachineKind = "object"


class State(Entity, frozen=True):
    machine: Id
    parent: Id | None = None
    kind: StateKind = "normal"
    initial: bool = False  # where no sibling is marked, the first is the initial one
    parallel: bool = False  # all of its children are active at once
    runs: Id | None = None  # a path that runs for as long as this state is active
    on_entry: tuple[Effect, ...] = ()
    on_exit: tuple[Effect, ...] = ()
    position: Vec2 | None = None  # in the graph, from its parent's corner; None: laid out for it


class OnEvent(Record, frozen=True, tag_field="on", tag="event"):
    event: str


class After(Record, frozen=True, tag_field="on", tag="timer"):
    duration_s: Seconds


class Perform(Record, frozen=True, tag_field="on", tag="step"):
    """In a path: the agent does the step, and the transition is taken when it is done."""

    step: Step


class OnAction(Record, frozen=True, tag_field="on", tag="action"):
    """The transition is taken when the action is done.

    In an object machine this offers the action while the source is active. In a path it calls it.
    """

    action: Id


Trigger: TypeAlias = OnEvent | After | Perform | OnAction


class Transition(Entity, frozen=True):
    """With no trigger it is taken as soon as its guard allows. Its name may be empty."""

    source: Id
    target: Id
    trigger: Trigger | None = None
    guard: str = ""  # an expression
    effects: tuple[Effect, ...] = ()
    priority: int = 0  # the highest wins; among equals, the first


class Action(Entity, frozen=True):
    """Something an agent can ask to do. Always on offer, unless an object machine offers it."""

    path: Id
    guard: str = ""
    refusal: str = ""  # what to say when the guard refuses
    props: tuple[Id, ...] = ()

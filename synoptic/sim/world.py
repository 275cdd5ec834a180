"""A running world: fixed steps and one seeded generator, so the same start gives the same trace."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from numpy.random import default_rng

from synoptic.errors import BehaviorError
from synoptic.geometry.frames import Array
from synoptic.model import Action, SynopticObject
from synoptic.sim.action_run import ActionRun
from synoptic.sim.actor import Activity, Actor
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.live_object import LiveObject
from synoptic.sim.performer import Participant
from synoptic.sim.possessions import Possessions
from synoptic.sim.requests import BodyPart
from synoptic.sim.targets import grips
from synoptic.sim.trace import Trace
from synoptic.words import unused


@dataclass(eq=False)
class Task:
    """An action that an agent was asked to do, and how that went."""

    instance: Instance
    action: Action
    activity: Activity
    winding_down: bool = False  # the action is over, and the agent is coming to rest
    finished: bool = False
    failure: Failure | None = None


class World:
    def __init__(self, seed: int = 0) -> None:
        self.rng = default_rng(seed)
        self.instances: list[Instance] = []
        self.trace = Trace()
        self.possessions = Possessions(self.instances)
        self.participants: dict[Actor, Participant] = {}
        self.fault: Failure | None = None  # a machine cannot go on, so neither can the world
        self._live: dict[Instance, LiveObject] = {}
        self._unstarted: list[LiveObject] = []
        self._tasks: dict[Actor, Task] = {}

    @property
    def tick(self) -> int:
        return self.trace.tick

    def held(self, actor: Actor, limb: BodyPart) -> Instance | None:
        return self.possessions.held(actor, limb)

    def is_held(self, instance: Instance) -> bool:
        return self.possessions.is_held(instance)

    def live(self, instance: Instance) -> LiveObject:
        return self._live[instance]

    def add(self, obj: SynopticObject, to_world: Array | None = None) -> Instance:
        """Place an object, with all that starts in its slots."""
        instance = Instance(unused(obj.name, {other.id for other in self.instances}), obj)
        if to_world is not None:
            instance.to_world = to_world
        self.instances.append(instance)
        self._live[instance] = LiveObject(instance, self.possessions, self.trace)
        self._unstarted.append(self._live[instance])
        for slot in obj.slots:
            if slot.content:
                item = self.add(slot.content, instance.slot_to_world(slot))
                self.possessions.put_in(item, instance, slot)
        return instance

    def admit(self, actor: Actor) -> None:
        self.participants[actor] = Participant(actor)

    def hand_over(self, item: Instance, actor: Actor, limb: BodyPart) -> None:
        """Have the agent begin with the item in hand."""
        grip = grips(item)[0]
        item.to_world = actor.start_holding(limb, grip)
        self.possessions.grasp(actor, limb, grip, lifts=True)

    def offered(self, instance: Instance, actor: Actor | None = None) -> list[Action]:
        """An action whose guard cannot be worked out is not on offer. Asking for it says why."""
        actions = []
        for action in instance.obj.actions:
            with suppress(BehaviorError):
                if not isinstance(self._live[instance].offer(action, actor), Failure):
                    actions.append(action)
        return actions

    def ask(self, actor: Actor, instance: Instance, action: Action) -> Task:
        """Start an action, in place of any that the agent is doing."""
        self.abort(actor)
        run = ActionRun(self._live[instance], action, self.participants[actor])
        if previous := self._tasks.get(actor):
            previous.activity.close()
            previous.finished = True
        task = self._tasks[actor] = Task(instance, action, run.run())
        return task

    def abort(self, actor: Actor) -> None:
        task = self._tasks.get(actor)
        if task and not task.winding_down:
            with self._noting_faults():
                task.activity.close()
            self._wind_down(actor, task)

    def settle(self) -> None:
        """Start the machines of newly placed objects and put things in place. No time passes."""
        with self._noting_faults():
            while self._unstarted:
                self._unstarted.pop(0).start()
        self.possessions.update()

    def step(self) -> None:
        if self._unstarted:
            self.settle()
        if self.fault:
            return
        self.trace.tick += 1
        with self._noting_faults():
            for live in self._live.values():
                live.tick()
            for actor, task in list(self._tasks.items()):
                self._give_turn(actor, task)
        for actor in self.participants:
            actor.update()
        self.possessions.update()

    def _give_turn(self, actor: Actor, task: Task) -> None:
        try:
            next(task.activity)
        except StopIteration as finished:
            if task.winding_down:
                task.finished = True
                del self._tasks[actor]
                return
            task.failure = finished.value
            if task.failure:
                cause = task.failure.ids[-1] if task.failure.ids else task.action.id
                sentence, code = task.failure.sentence, task.failure.code
                self.trace.add("action-failed", sentence, task.instance.id, cause, code)
            self._wind_down(actor, task)

    def _wind_down(self, actor: Actor, task: Task) -> None:
        self.possessions.release_fixtures(actor)
        self.participants[actor].at_mouth.clear()
        task.activity, task.winding_down = actor.relax(), True

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except BehaviorError as error:
            self.fault = Failure("bad-wiring", str(error), (error.entity_id,))
            owner = next(i for i in self.instances if error.entity_id in i.obj.by_id)
            self.trace.add("action-failed", str(error), owner.id, error.entity_id, "bad-wiring")

"""The world of a rehearsal: the object, its props and the agent."""

import math
from collections.abc import Iterator

import numpy as np

from synoptic.agent.humanoid import Humanoid
from synoptic.behavior.paths import steps_of
from synoptic.geometry.frames import Vec2, translation
from synoptic.geometry.mesh import bounds
from synoptic.model import SynopticObject
from synoptic.rehearsal.frame import AgentPose, Contact, Frame, ObjectPose
from synoptic.rehearsal.rehearsal import Plan, find_action
from synoptic.sim.actor import TICK_S
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.requests import BodyPart
from synoptic.sim.targets import StepFailed
from synoptic.sim.world import World

_LIMBS: tuple[BodyPart, ...] = ("left_hand", "right_hand", "left_foot", "right_foot", "backside")
_TIME_LIMIT_S = 300.0


class Stage:
    def __init__(self, obj: SynopticObject, plan: Plan) -> None:
        self._plan = plan
        self._actions = [find_action(obj, name) for name in plan.actions]
        self._world = World(plan.seed)
        self._subject = self._world.add(obj)
        self._set_out_props()
        self._world.settle()
        self._agent = Humanoid(self._world, plan.body, *self._starting_place())
        self._world.admit(self._agent)
        self._events_seen = 0
        self.failure: Failure | None = None
        try:
            self._hand_over_props()
        except StepFailed as stopped:
            self.failure = stopped.failure
        self._world.settle()

    def play(self, starts: list[int]) -> Iterator[None]:
        world = self._world
        yield
        for action in self._actions:
            if self.failure or world.fault:
                break
            starts.append(world.tick)
            task = world.ask(self._agent, self._subject, action)
            deadline = world.tick + _TIME_LIMIT_S / TICK_S
            while not (task.finished or world.fault or self.failure):
                if world.tick in self._plan.abort_ticks:
                    world.abort(self._agent)
                elif world.tick > deadline:
                    sentence = f"'{action.name}' was still going after {_TIME_LIMIT_S:g} s. "
                    advice = "Look for a loop, or a follow step, that never reaches a final state."
                    self.failure = Failure("endless", sentence + advice, (action.id,))
                    world.abort(self._agent)
                world.step()
                yield
            self.failure = self.failure or task.failure
        while not (self.failure or world.fault) and world.trace.now_s < self._plan.duration_s:
            world.step()
            yield
        self.failure = world.fault or self.failure

    def frame(self) -> Frame:
        world, agent = self._world, self._agent
        events = tuple(world.trace.events[self._events_seen :])
        self._events_seen += len(events)
        contacts = []
        for limb in _LIMBS:
            grip = world.possessions.grips.get((agent, limb))
            site = grip.site if grip else agent.touching(limb)
            if site and site.instance.present:
                contacts.append(Contact(limb, site.instance.id, site.surface.part, site.surface.id))
        return Frame(
            world.tick,
            tuple(map(_pose_of, world.instances)),
            (AgentPose(agent.body, agent.pose.copy(), tuple(contacts)),),
            world.live(self._subject).active_ids(),
            dict(self._subject.variables),
            events,
        )

    def states(self) -> dict[str, str]:
        charts = self._world.live(self._subject).machines
        return {c.machine.name: " + ".join(state.name for state in c.leaves) for c in charts}

    def offered(self) -> tuple[str, ...]:
        if self._world.fault:
            return ()
        return tuple(action.id for action in self._world.offered(self._subject, self._agent))

    def _set_out_props(self) -> None:
        world, subject = self._world, self._subject
        for prop in subject.obj.props:
            if prop.place == "hand":
                continue
            stand_in = subject.props[prop.id] = world.add(prop.object, translation(prop.point))
            vacant = [slot for slot in prop.object.slots if slot.content is None]
            if prop.place == "under" and vacant:
                stand_in.to_world = translation(np.multiply(vacant[0].point, (-1, -1, 0)))
                world.possessions.put_in(subject, stand_in, vacant[0])

    def _hand_over_props(self) -> None:
        """Unless an earlier action will give the agent something of its own to use."""
        obj = self._subject.obj
        wanted: set[str] = set()
        for action in self._actions:
            wanted.update(action.props)
            if any(step.kind == "expel" for step in steps_of(obj, action)):
                break
        props = [prop for prop in obj.props if prop.place == "hand" and prop.id in wanted]
        # The other hand first, which leaves the preferred one free for doors.
        for prop, hand in zip(props, self._agent.hands[::-1], strict=False):
            item = self._subject.props[prop.id] = self._world.add(prop.object)
            self._world.hand_over(item, self._agent, hand)

    def _starting_place(self) -> tuple[Vec2, float]:
        low, high = bounds(placed for item in self._world.instances for placed in item.placed())
        centre = (low + high) / 2
        sideways, back, turn = self._world.rng.uniform((-1.2, 1.2, -0.5), (1.2, 2.0, 0.5))
        x, y = self._plan.start or (centre[0] + sideways, low[1] - back)
        facing_it = math.atan2(centre[0] - x, y - centre[1])
        return (float(x), float(y)), facing_it + float(turn)


def _pose_of(item: Instance) -> ObjectPose:
    hidden = item.hidden if item.present else frozenset(part.id for part in item.obj.parts)
    return ObjectPose(item.id, item.obj, item.to_world, dict(item.joints), hidden)

"""Doing one step: asking the agent for the motion, and keeping the world's books."""

from collections.abc import Callable, Generator, Iterable, Iterator

import numpy as np

from synoptic.geometry.frames import vec3
from synoptic.model import Action, Marker, Slot, Step, Transition
from synoptic.model.wording import describe_step
from synoptic.sim import encounters, shifting
from synoptic.sim.actor import TICK_S, Activity
from synoptic.sim.casting import Casting
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.limbs import Limbs
from synoptic.sim.live_object import LiveObject
from synoptic.sim.participant import Participant
from synoptic.sim.possessions import too_big
from synoptic.sim.requests import BodyPart, Grasp, Operate, Release, Request, Rest, ToMouth, Touch
from synoptic.sim.routing.going import Going
from synoptic.sim.targets import StepFailed, Target
from synoptic.sim.trace import EventKind
from synoptic.sim.translation import Translator, is_skipped

_MOUTHFUL_S = 0.7
_POUR_S = 1.2
_AT_SLOT_M = 0.05


class Performance:
    def __init__(
        self,
        live: LiveObject,
        who: Participant,
        casting: Casting,
        transition: Transition,
        step: Step,
        following: Callable[[], Iterable[Step]],
        call: Callable[[Instance, Action], Activity],
        words: str = "",
    ) -> None:
        self._going = Going(casting, who, self._ask, call)
        self._words = words or describe_step(live.obj, step)
        self._live = live
        self._possessions = live.possessions
        self._who = who
        self._actor = who.actor
        self._casting = casting
        self._transition = transition
        self._step = step
        self._following = following
        self._markers: list[Marker] = sorted(step.markers, key=lambda marker: marker.at)
        self._limb: BodyPart | None = None

    def run(self) -> Activity:
        if is_skipped(self._live.instance, self._step):
            return None
        self._log("step-started")
        try:
            yield from self._do()
        except StepFailed as stopped:
            failure = stopped.failure
            return Failure(failure.code, failure.sentence, (*failure.ids, self._transition.id))
        except GeneratorExit:
            self._log("step-stopped")
            raise
        self._pass_markers(1.0)
        self._log("step-done")
        return None

    def _do(self) -> Iterator[None]:
        step = self._step
        if step.kind == "transfer" and step.routing:
            ahead = self._translator().foresee((), self._following())
            yield from self._going.go_to(step, ahead)
            return
        if step.kind == "transfer" and not step.follow:
            yield from self._going.get_up()
        translator = self._translator()
        requests = translator.requests(step)
        ahead = self._translator().foresee(requests, self._following()) if requests else ()
        for index, request in enumerate(requests):
            request.upcoming = (*requests[index + 1 :], *ahead)
            yield from self._ask(self._who, request)
        match step.kind:
            case "transfer" if step.ride:
                yield from shifting.ride(self._casting, step, self._ask)
            case "transfer" if step.held:
                yield from shifting.bear(self._casting, step, self._ask)
            case "displace":
                yield from shifting.displace(translator, step, self._ask)
            case "give":
                limb, item = translator.holding_limb(step, None)
                yield from encounters.give(self._casting, limb, item, self._ask)
            case "speak":
                self._live.log("said", f"“{step.text}”", self._transition, step.text, self._actor)
                yield from encounters.speak(self._live.world, self._who, step, step.text, self._ask)
            case "attend" if step.sense == "hearing" and step.aimed:
                while self._who.listening_to:
                    yield
                self._tell(self._who.heard or "Nothing has been said.")
            case "ingest":
                yield from self._ingest(translator, translator.target(step))
            case "expel":
                self._expel(translator.target(step))
                yield from self._pause(0.0)
            case "tell":
                self._tell(step.text)
                yield from self._pause(0.0)
            case "attend":
                target = translator.target(step)
                obj = target.instance.obj if target else self._live.obj
                self._tell(
                    obj.senses.get(step.sense) or f"{obj.name} offers nothing to {step.sense}."
                )

    def _translator(self) -> Translator:
        limbs = Limbs.of(self._actor, self._possessions, self._who.busy, self._who.last_limb)
        return Translator(self._live.instance, self._possessions, limbs, self._casting)

    def _ask(self, who: Participant, request: Request) -> Generator[None, None, None]:
        limb: BodyPart | None = getattr(request, "limb", None)
        if limb:
            self._limb = who.last_limb = limb
            who.busy.add(limb)
            who.at_mouth.discard(limb)
        self._before(who, request)
        activity = who.actor.perform(request)
        try:
            while True:
                next(activity)
                if request.step is self._step:
                    self._pass_markers(request.progress)
                yield
        except StopIteration as finished:
            _raise_if(finished.value)
        finally:
            activity.close()
            who.busy -= {limb}
        self._after(who, request)

    def _before(self, who: Participant, request: Request) -> None:
        match request:
            case Release(limb=limb):
                self._possessions.let_go(who.actor, limb)
            case Touch(limb=limb) | Rest(limb=limb) | ToMouth(limb=limb):
                if self._possessions.held(who.actor, limb) is None:
                    self._possessions.let_go(who.actor, limb)
            case Operate(instance=instance, part=part) if instance is self._live.instance:
                self._live.drives.pop(part.id, None)

    def _after(self, who: Participant, request: Request) -> None:
        match request:
            case Grasp(limb=limb, lifts=lifts) if site := who.actor.touching(limb):
                self._require_free(site.instance, who)
                self._possessions.grasp(who.actor, limb, site, lifts)
            case ToMouth(limb=limb):
                who.at_mouth.add(limb)

    def _require_free(self, item: Instance, who: Participant) -> None:
        """Two may reach for one thing. It is the first's, unless it is being given."""
        carrier = self._possessions.carrier(item)
        if carrier and carrier not in (who.actor, self._actor):
            raise StepFailed("in-use", f"{carrier.name} took {item.id} first.")

    def _ingest(self, translator: Translator, target: Target | None) -> Iterator[None]:
        limb, held = translator.holding_limb(self._step, target)
        self._limb = limb
        item = next(iter(held.contents.values()), None) if self._step.contents else held
        if item is None:
            raise StepFailed("slot-empty", f"{held.obj.name} is empty. Fill it first.")
        if target is None:
            space = self._possessions.space_in(self._actor)
            _raise_if(too_big(item, "the agent", space, self._actor.capacity))
            if limb not in self._who.at_mouth:
                yield from self._ask(self._who, ToMouth(step=Step("move"), limb=limb))
            yield from self._pause(_POUR_S if self._step.contents else _MOUTHFUL_S)
            self._possessions.swallow(self._actor, item)
            return
        container = _slotted(target).instance
        if container is item:
            raise StepFailed("no-space", f"{item.obj.name} cannot go inside itself.")
        if item in self._possessions.seats and item is held:
            self._possessions.expel(item)
        _raise_if(too_big(item, container.obj.name, container.space, container.obj.capacity))
        if item is held and self._nearest_vacancy(target, item)[1] > _AT_SLOT_M:
            yield from self._ask(self._who, translator.place(Step("move", self._step.limb), target))
        yield from self._pause(_POUR_S if self._step.contents else 0.0)
        if not item.present:
            raise StepFailed("gone", f"{item.id} is gone.")
        self._possessions.put_in(item, container, self._nearest_vacancy(target, item)[0])

    def _nearest_vacancy(self, target: Target, item: Instance) -> tuple[Slot, float]:
        gaps = (
            (slot, target.instance.slot_to_world(slot)[:3, 3] - item.to_world[:3, 3])
            for slot in target.vacancies(self._possessions)
        )
        return min(((slot, float(np.linalg.norm(gap))) for slot, gap in gaps), key=lambda s: s[1])

    def _expel(self, target: Target | None) -> None:
        if target is not None:
            touched = [
                site.instance for h in self._actor.hands if (site := self._actor.touching(h))
            ]
            at_hand = [*self._possessions.carried_by(self._actor), *touched]
            items = _slotted(target).items(self._possessions)
            item = next((item for item in items if item in at_hand), items[0])
            if self._possessions.seats[item].slot.built_in:
                sentence = f"{item.id} is built in, so it cannot be taken out. Untick Built in."
                raise StepFailed("built-in", sentence, target.role.id)
            self._possessions.expel(item)
        elif self._possessions.ingested.get(self._actor):
            hand = self._actor.limb_to_world(self._actor.hands[0])
            self._possessions.bring_up(self._actor, hand[:3, 3])
        else:
            raise StepFailed(
                "slot-empty",
                "The agent has ingested nothing to expel. To take something out of the object, "
                "give the step the role of a slot.",
            )

    def _tell(self, text: str) -> None:
        self._who.learn(text)
        self._live.log("told", f"The agent learns: {text}", self._transition, text, self._actor)

    def _pause(self, natural_s: float) -> Iterator[None]:
        ticks = round((self._step.duration_s or natural_s) / TICK_S)
        for tick in range(ticks):
            self._pass_markers(tick / ticks)
            yield

    def _pass_markers(self, progress: float) -> None:
        while self._markers and self._markers[0].at <= progress:
            name = self._markers.pop(0).name
            self._live.log("marker", f"Marker '{name}'", self._transition, name)

    def _log(self, kind: EventKind) -> None:
        point: tuple[float, ...] = ()
        if kind == "step-done" and self._limb:
            point = vec3(self._actor.limb_to_world(self._limb)[:3, 3])
        elif kind == "step-done" and self._step.kind == "transfer":
            point = vec3(self._actor.position)[:2]  # not the hips, which may still be swaying
        instance, cause = self._live.instance.id, self._transition.id
        doing = self._step.kind, self._limb or "", point, self._actor.name
        self._live.trace.add(kind, self._words, instance, cause, *doing)


def _raise_if(failure: Failure | None) -> None:
    if failure:
        raise StepFailed(failure.code, failure.sentence, *failure.ids)


def _slotted(target: Target) -> Target:
    if target.role.kind != "slot":
        sentence = f"'{target.role.name}' cannot contain anything. Choose the role of a slot."
        raise StepFailed("no-role", sentence, target.role.id)
    return target

"""An object's own life: its machines, variables and joint drives, and the actions on offer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from synoptic.behavior.chart import Chart
from synoptic.behavior.ensemble import Ensemble
from synoptic.behavior.evaluation import evaluate, show
from synoptic.errors import BehaviorError, ExpressionError
from synoptic.model import (
    Action,
    DriveJoint,
    Effect,
    EmitMarker,
    Entity,
    Machine,
    OnAction,
    Part,
    SendEvent,
    SetVariable,
    ShowPart,
    Slot,
    State,
    Transition,
    Value,
    Variable,
)
from synoptic.model.expressions import check, to_display
from synoptic.model.steps import ease
from synoptic.sim.actor import Actor
from synoptic.sim.failure import Failure
from synoptic.sim.instance import Instance
from synoptic.sim.possessions import Possessions
from synoptic.sim.trace import EventKind, Trace


@dataclass(frozen=True)
class _Drive:
    effect: DriveJoint
    start_s: float
    start: float
    end: float


class LiveObject:
    def __init__(self, instance: Instance, possessions: Possessions, trace: Trace) -> None:
        self.instance = instance
        self.obj = instance.obj
        self.possessions = possessions
        self.trace = trace
        self.ensemble = Ensemble()
        self.drives: dict[str, _Drive] = {}  # by part id
        instance.variables = {variable.id: variable.initial for variable in self.obj.variables}
        host = ObjectHost(self, None)
        self.machines = [
            Chart(self.obj, m.id, host) for m in self.obj.machines if m.kind == "object"
        ]
        self.ensemble.roots += self.machines

    def start(self) -> None:
        for chart in self.machines:
            chart.start()
        self.ensemble.settle()

    def tick(self) -> None:
        for part_id, drive in list(self.drives.items()):
            share = (self.trace.now_s - drive.start_s) / drive.effect.duration_s
            travelled = (drive.end - drive.start) * ease(drive.effect.easing, share)
            self.instance.joints[part_id] = drive.start + travelled
            if share >= 1:
                del self.drives[part_id]
        self.ensemble.settle()

    def drive(self, effect: DriveJoint) -> None:
        for part in self.obj.bound(Part, effect.role):
            if part.joint:
                start, end = (
                    self.instance.joints.get(part.id, 0.0),
                    part.joint.value_at(effect.travel),
                )
                self.drives[part.id] = _Drive(effect, self.trace.now_s, start, end)

    def log(self, kind: EventKind, text: str, cause: Entity, name: str = "") -> None:
        self.trace.add(kind, text, self.instance.id, cause.id, name)

    def active_ids(self) -> frozenset[str]:
        return frozenset(each for chart in self.ensemble.charts() for each in chart.live_ids)

    def offer(
        self, action: Action, actor: Actor | None
    ) -> list[tuple[Chart, Transition]] | Failure:
        """The arrows that will be taken when the action is done, or why it is not on offer."""
        host = ObjectHost(self, actor)
        arrows = []
        for chart in self.machines:
            naming = [
                transition
                for state in self.obj.states
                if state.machine == chart.machine.id
                for transition in self.obj.leaving(state.id)
                if transition.trigger == OnAction(action.id)
            ]
            here = [transition for transition in naming if chart.is_active(transition.source)]
            here.sort(key=lambda t: -len(list(self.obj.ancestry(t.source))))  # inner first
            if arrow := next(filter(host.allows, here), None):
                arrows.append((chart, arrow))
            elif here:
                return self._guard_refuses(action, here[0])
            elif naming:
                now = " and ".join(state.name for state in chart.leaves)
                wanted = " or ".join(
                    dict.fromkeys(self.obj.get(State, t.source).name for t in naming)
                )
                sentence = (
                    f"'{action.name}' needs {chart.machine.name} to be {wanted}, but it is {now}."
                )
                return Failure("not-offered", sentence, (action.id,))
        return arrows if host.allows(action) else self._guard_refuses(action, action)

    def _guard_refuses(self, action: Action, guarded: Action | Transition) -> Failure:
        why = f"'{action.name}' needs \"{to_display(guarded.guard, self.obj)}\" to be true."
        return Failure("not-offered", action.refusal or why, (guarded.id,))


class ObjectHost:
    """Guards and effects, for the object alone or as seen by the agent that is using it."""

    def __init__(self, live: LiveObject, actor: Actor | None) -> None:
        self._live = live
        self._actor = actor
        self._obj = live.obj
        self._instance = live.instance

    @property
    def now_s(self) -> float:
        return self._live.trace.now_s

    def allows(self, transition: Transition | Action) -> bool:
        return not transition.guard or bool(self._evaluate(transition.guard, transition))

    def entered(self, state: State) -> None:
        machine = self._obj.get(Machine, state.machine)
        self._live.log("state", f"{machine.name}: {state.name}", state)

    def begin(self, chart: Chart, transition: Transition) -> bool:
        return False

    def stop(self, chart: Chart, transition: Transition) -> None:
        pass

    def apply(self, effects: Sequence[Effect], cause: State | Transition) -> None:
        for effect in effects:
            match effect:
                case SetVariable(variable_id, source):
                    value = self._instance.variables[variable_id] = self._evaluate(source, cause)
                    name = self._obj.get(Variable, variable_id).name
                    self._live.log("variable", f"{name} = {show(value)}", cause, variable_id)
                case DriveJoint():
                    self._live.drive(effect)
                case SendEvent(event):
                    self._live.ensemble.send(event)
                    self._live.log("event", f"Event '{event}'", cause, event)
                case EmitMarker(name):
                    self._live.log("marker", f"Marker '{name}'", cause, name)
                case ShowPart(role, visible):
                    roots = self._obj.bound(Part, role)
                    parts = {part.id for root in roots for part in self._obj.subtree(root.id)}
                    hidden = self._instance.hidden
                    self._instance.hidden = hidden - parts if visible else hidden | parts

    def variable(self, variable_id: str) -> Value:
        return self._instance.variables[variable_id]

    def query(self, function: str, argument: str) -> Value:
        instance = self._instance
        carried = self._live.possessions.carried_by(self._actor) if self._actor else []
        filled = [slot.id in instance.contents for slot in self._obj.bound(Slot, argument)]
        answers: dict[str, Callable[[], Value]] = {
            "active": lambda: argument in self._live.active_ids(),
            "travel": lambda: self._travel(argument),
            "count": lambda: float(filled.count(True)),
            "vacant": lambda: float(filled.count(False)),
            "space": lambda: float(instance.space),
            "holding": lambda: any(argument in ("", *item.obj.tags) for item in carried),
            "carried": lambda: instance in carried,
        }
        return answers[function]()

    def _travel(self, role_id: str) -> float:
        joints = self._instance.joints
        parts = self._obj.bound(Part, role_id)
        travels = [p.joint.travel_at(joints.get(p.id, 0.0)) for p in parts if p.joint]
        farthest: float = max(travels, key=abs, default=0.0)
        return round(farthest, 6)

    def _evaluate(self, source: str, cause: Entity) -> Value:
        try:
            check(source, self._obj)
            return evaluate(source, self)
        except ExpressionError as error:
            message = f'"{to_display(source, self._obj)}" cannot be worked out. {error}'
            raise BehaviorError(message, cause.id) from error

"""One agent following one action's path."""

from collections.abc import Callable, Iterable, Iterator

from synoptic.behavior.chart import Chart
from synoptic.behavior.paths import likely_steps
from synoptic.model import Action, After, OnAction, Perform, State, Step, Transition
from synoptic.model.expressions import to_display
from synoptic.sim.actor import Activity
from synoptic.sim.failure import Failure
from synoptic.sim.live_object import LiveObject, ObjectHost
from synoptic.sim.performer import Participant, Performance

_PATIENCE_S = 10.0


class ActionRun(ObjectHost):
    def __init__(
        self,
        live: LiveObject,
        action: Action,
        who: Participant,
        callers: tuple[Action, ...] = (),
        afterwards: Callable[[], Iterable[Step]] = tuple,
    ) -> None:
        super().__init__(live, who.actor)
        self._action = action
        self._who = who
        self._callers = callers
        self._afterwards = afterwards
        self._chart = Chart(live.obj, action.path, self)
        self._activities: dict[tuple[Chart, str], Activity] = {}  # by transition id

    def run(self) -> Activity:
        """Closing it aborts the action."""
        live, action = self._live, self._action
        if action in self._callers:
            names = " → ".join(caller.name for caller in (*self._callers, action))
            sentence = f"'{action.name}' calls itself ({names}). Remove one of those calls."
            return Failure("call-cycle", sentence, (action.id,))
        arrows = live.offer(action, self._who.actor)
        if isinstance(arrows, Failure):
            return arrows

        live.log("action-started", f"'{action.name}' starts", action, action.name)
        joints_before = dict(live.instance.joints)
        live.ensemble.roots.append(self._chart)
        try:
            failure = yield from self._follow_path()
        except GeneratorExit:
            self._leave_path()
            live.log("action-aborted", f"'{action.name}' is aborted", action, action.name)
            self._leave_undetermined(arrows)
            raise
        self._leave_path()
        if failure is None:
            for chart, arrow in arrows:
                chart.take(arrow)
            live.log("action-done", f"'{action.name}' is done", action, action.name)
        elif live.instance.joints != joints_before:
            self._leave_undetermined(arrows)
        live.ensemble.settle()
        return failure

    def begin(self, chart: Chart, transition: Transition) -> bool:
        def following() -> Iterator[Step]:
            state = self._obj.get(State, transition.target)
            yield from likely_steps(self._obj, state, self.allows)
            for outer in list(self._obj.ancestry(state.id))[1:]:
                yield from likely_steps(self._obj, outer, self.allows, entering=False)
            yield from self._afterwards()

        match transition.trigger:
            case Perform(step):
                activity = Performance(self._live, self._who, transition, step, following).run()
            case OnAction(action_id):
                called, callers = self._obj.get(Action, action_id), (*self._callers, self._action)
                activity = ActionRun(self._live, called, self._who, callers, following).run()
            case _:
                return False
        self._activities[chart, transition.id] = activity
        return True

    def stop(self, chart: Chart, transition: Transition) -> None:
        if activity := self._activities.pop((chart, transition.id), None):
            activity.close()

    def _follow_path(self) -> Activity:
        self._chart.start()
        last_busy_s = self.now_s
        while True:
            self._live.ensemble.settle()
            if self._chart.done:
                return None
            if self._activities or self._live.drives or self._has_timer():
                last_busy_s = self.now_s
            elif failure := self._stuck(waited_s=self.now_s - last_busy_s):
                return failure
            if failure := self._give_turns():
                return failure
            yield

    def _give_turns(self) -> Failure | None:
        for key, activity in list(self._activities.items()):
            if self._activities.get(key) is not activity:
                continue  # an earlier one finished, and that stopped this one
            del self._activities[key]  # while it runs, nothing that it sets off may close it
            chart, transition = key[0], self._obj.get(Transition, key[1])
            try:
                next(activity)
            except StopIteration as finished:
                if finished.value:
                    return finished.value
                if transition in chart.under_way:
                    chart.take(transition)
                continue
            if transition in chart.under_way and key not in self._activities:
                self._activities[key] = activity
            else:
                activity.close()
        return None

    def _exits(self) -> list[Transition]:
        return [t for c in self._chart.family() for s in c.active for t in self._obj.leaving(s.id)]

    def _has_timer(self) -> bool:
        return any(isinstance(t.trigger, After) and self.allows(t) for t in self._exits())

    def _stuck(self, waited_s: float) -> Failure | None:
        name, exits = self._action.name, self._exits()
        if not self._chart.leaves:
            return Failure("stuck", f"'{name}' has no steps. Add some.", (self._action.id,))
        state = min(self._chart.leaves, key=lambda leaf: leaf.kind == "final")
        if not exits:
            advice = "which leads nowhere. Connect it to the next state, or make it a final state."
        elif waited_s < _PATIENCE_S:
            return None
        elif guard := next((t.guard for t in exits if t.guard), ""):
            advice = f'where "{to_display(guard, self._obj)}" stayed false for {_PATIENCE_S:g} s.'
        else:
            advice = f"where what it waits for did not happen in {_PATIENCE_S:g} s."
        return Failure("stuck", f"'{name}' stopped at '{state.name}', {advice}", (state.id,))

    def _leave_path(self) -> None:
        self._chart.stop()
        self._live.ensemble.roots.remove(self._chart)
        # What is still in the hand leaves with the agent, even if no expel step said so.
        for item in self._live.possessions.carried_by(self._who.actor):
            if item in self._live.possessions.seats:
                self._live.possessions.expel(item)

    def _leave_undetermined(self, arrows: list[tuple[Chart, Transition]]) -> None:
        for chart, arrow in arrows:
            around = self._obj.ancestry(arrow.source)
            neighbours = (s for a in around for s in self._obj.children(a.parent or a.machine))
            if state := next((s for s in neighbours if s.kind == "undetermined"), None):
                chart.jump(state.id)

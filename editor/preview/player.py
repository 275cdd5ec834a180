"""Plays rehearsals. They are simulated ahead on another thread, so any moment can be shown.

The simulation is deterministic. Aborting, going on with another action and editing therefore all
work the same way: change the plan or the object, simulate again, and stay at the same tick.
"""

import time
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from editor.preview.playback import Playback
from editor.preview.take import Take
from editor.workspace import Workspace
from synoptic.errors import Cancelled
from synoptic.model import Action, State, SynopticObject
from synoptic.progress import Progress
from synoptic.rehearsal.openings import showpiece, with_lead_in
from synoptic.rehearsal.rehearsal import Plan, Recording, record
from synoptic.sim.trace import Event

_NO_ACTION_S = 10.0


@dataclass(eq=False)
class _Simulation:
    """Filled in by the thread that runs it."""

    recording: Recording | None = None
    stopped: bool = False

    @property
    def broke(self) -> bool:
        return self.stopped and not (self.recording and self.recording.finished)


class Player(Playback):
    began = Signal()  # the first frame of a preview is on show

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.plan = Plan()
        self.take: Take | None = None
        self._chosen: str | None = None
        self._showpiece: tuple[SynopticObject, Action | None] | None = None
        self._coming: _Simulation | None = None
        self._simulated: SynopticObject | None = None
        self._one_step = False
        self._last_beat_s = 0.0
        self._joints = workspace.joints
        self._beats = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._beats.timeout.connect(self._beat)
        self._edits_settle = QTimer(self, singleShot=True, interval=120)
        self._edits_settle.timeout.connect(self._follow_edit)
        workspace.changed.connect(self._object_changed)
        workspace.view_changed.connect(self._yield_to_tried_joints)

    @property
    def action(self) -> Action | None:
        obj = self.workspace.document.committed
        if chosen := obj.find(Action, self._chosen):
            return chosen
        if self._showpiece is None or self._showpiece[0] is not obj:
            self._showpiece = obj, showpiece(obj)
        return self._showpiece[1]

    @property
    def active(self) -> bool:
        return self._coming is not None

    @property
    def seed(self) -> int:
        return self.plan.seed

    def set_seed(self, seed: int) -> None:
        self.adjust(seed=seed)

    @property
    def waiting(self) -> bool:
        """The moment to show has not been simulated yet."""
        return self.active and not (self._current and (self.tick < self._last_tick or self.ended))

    @property
    def planning(self) -> bool:
        """Some of the preview has not been simulated yet."""
        return self.active and not (self._current and self._current.complete)

    @property
    def ended(self) -> bool:
        return bool(self._current and self._current.complete and self.tick >= self._last_tick)

    @property
    def can_abort(self) -> bool:
        return self._current is not None and self._current.is_acting(self.tick)

    def choose(self, action_id: str) -> None:
        """At the end of a preview the next Play goes on from there; before that, it starts over."""
        if self.active and not self.ended and self.action and self.action.id != action_id:
            self.reset()
        self._chosen = action_id
        self.changed.emit()

    def adjust(self, **fields: Any) -> None:
        """Change the seed, the body or the start, and show the same actions again from the top."""
        actions = self.plan.actions
        if self.plan.abort_ticks:  # with no abort, a second try would not be on offer
            actions = tuple(action for action, _ in groupby(actions))
        self.plan = replace(self.plan, **fields, actions=actions, abort_ticks=())
        if self.active:
            self.tick = 0
            self._simulate(lead_in=True)
        self.changed.emit()

    def replay(self, plan: Plan, tick: int) -> None:
        """Show just this plan, paused at that tick."""
        self.reset()
        self.plan, self.tick, self._chosen = plan, tick, plan.actions[-1]
        self._simulate()

    def cue(self) -> bool:
        """Put the agent on its mark, unless a preview is already showing."""
        if not self.active:
            action = self.action
            if action is None and not self.workspace.obj.machines:
                self.workspace.refused.emit(
                    "There is nothing to play yet. Apply a template, or add an action in the Graph."
                )
                return False
            self._start((action.id,) if action else ())
        return True

    def play(self, one_step: bool = False) -> None:
        if self.ended:
            self._go_on()
        if self.cue():
            self._one_step = one_step
            self._set_playing(True)

    def pause(self) -> None:
        self._set_playing(False)

    def seek(self, tick: int) -> None:
        if self._current:
            self.tick = min(max(tick, 0), self._last_tick)
            self._show()
            self.changed.emit()

    def abort(self) -> None:
        if self._current and self.can_abort:
            begun = sum(start <= self.tick for start in self._current.recording.starts)
            earlier = (tick for tick in self.plan.abort_ticks if tick < self.tick)
            actions = self.plan.actions[:begun]
            self.plan = replace(self.plan, actions=actions, abort_ticks=(*earlier, self.tick))
            self._simulate()
            self.play()

    def reset(self) -> None:
        self._coming = self.take = None
        self.tick, self.playing = 0, False
        self._beats.stop()
        self._edits_settle.stop()
        self.workspace.show_frame(None)
        self.changed.emit()
        self.moved.emit()

    @property
    def _current(self) -> Take | None:
        """The take, unless a newer one is on its way."""
        take = self.take
        return take if take and self._coming and take.recording is self._coming.recording else None

    @property
    def _last_tick(self) -> int:
        return self.take.last_tick if self.take else -1

    def _start(self, actions: tuple[str, ...]) -> None:
        duration_s = 0.0 if actions else _NO_ACTION_S
        self.plan = replace(
            self.plan, actions=actions, abort_ticks=(), duration_s=duration_s, prelude=()
        )
        self.tick = 0
        self._simulate(lead_in=True)

    def _go_on(self) -> None:
        """From the end: do the chosen action next if it can follow, or else start over with it."""
        action, take = self.action, self._current
        if action and take and not take.recording.failure and action.id in take.recording.offered:
            aborted = bool(self.plan.abort_ticks) and (
                self.plan.abort_ticks[-1] >= take.recording.starts[-1]
            )
            if aborted or (action.id,) != self.plan.actions[-1:]:
                self.plan = replace(self.plan, actions=(*self.plan.actions, action.id))
                self._simulate()
                return
        self._start((action.id,) if action else ())

    def _simulate(self, lead_in: bool = False) -> None:
        obj = self._simulated = self.workspace.document.committed
        plan = self.plan
        coming = self._coming = _Simulation()

        def work(progress: Progress) -> None:
            def check_in(share: float, doing: str) -> None:
                if self._coming is not coming:
                    raise Cancelled
                progress(share, doing)

            try:
                whole = with_lead_in(obj, plan, check_in) if lead_in and plan.actions else plan
                coming.recording = Recording(obj, whole)
                for _ in record(coming.recording):
                    check_in(0.0, "")
            finally:
                coming.stopped = True

        self.workspace.jobs.start("", work, lambda _: None)
        self._beats.start()
        self.changed.emit()

    def _set_playing(self, playing: bool) -> None:
        self.playing, self._owed_ticks, self._last_beat_s = playing, 0.0, time.monotonic()
        if playing:
            self._beats.start()
        self.changed.emit()

    def _beat(self) -> None:
        now_s = time.monotonic()
        elapsed_s, self._last_beat_s = now_s - self._last_beat_s, now_s
        if self._coming and self._coming.broke:  # its job reports why
            self.reset()
        self._adopt_when_ready()
        if (take := self._current) is None:
            return
        take.catch_up()
        if self.playing:
            self._advance(take, min(self.tick + self._ticks_due(elapsed_s), take.last_tick))
        self._show()
        if take.complete and not self.playing:
            self._beats.stop()
            self.changed.emit()

    def _adopt_when_ready(self) -> None:
        """The old picture stays up until the new recording has reached the same moment."""
        recording = self._coming.recording if self._coming else None
        if self._current or recording is None:
            return
        if not (recording.finished or len(recording.frames) > self.tick):
            return
        if recording.plan.actions != self.plan.actions:
            first, second = (recording.obj.get(Action, a).name for a in recording.plan.actions[:2])
            self.workspace.informed.emit(
                f"'{second}' is not on offer yet, so '{first}' plays first."
            )
        is_first = self.take is None
        self.plan, self.take = recording.plan, Take(recording)
        self.take.catch_up()
        self.tick = min(self.tick, self.take.last_tick)
        self._show()
        self.changed.emit()
        if is_first:
            self.began.emit()

    def _advance(self, take: Take, until: int) -> None:
        while self.playing and self.tick < until:
            self.tick += 1
            events = take.recording.frames[self.tick].events
            for event in events:
                self._react(take, event)
            if events:
                self.changed.emit()
        if self.playing and self.ended:
            self.pause()

    def _react(self, take: Take, event: Event) -> None:
        if event.kind == "action-failed":
            self.workspace.refused.emit(event.text)
        elif event.kind == "step-done" and self._one_step:
            self.pause()
        elif event.kind == "state" and event.cause in self.workspace.breakpoints:
            state = self.workspace.obj.find(State, event.cause)
            if state and take.is_own(event):
                self.pause()
                self.workspace.informed.emit(f"Paused at the breakpoint on '{state.name}'.")

    def _show(self) -> None:
        if self.take:
            self.workspace.show_frame(self.take.recording.frames[self.tick])
        self.moved.emit()

    def _object_changed(self) -> None:
        if self.workspace.document.previewing:
            return
        if self.active and self.workspace.document.committed is not self._simulated:
            self._edits_settle.start()
        self._joints = self.workspace.joints
        self.changed.emit()

    def _follow_edit(self) -> None:
        obj = self.workspace.document.committed
        if self.plan.actions and all(obj.find(Action, action) for action in self.plan.actions):
            self._simulate()
        else:
            self.reset()

    def _yield_to_tried_joints(self) -> None:
        tried, self._joints = self.workspace.joints != self._joints, self.workspace.joints
        if tried and self.active:
            self.reset()

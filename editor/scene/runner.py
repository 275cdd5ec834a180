"""The clock of a scene that is watched. It keeps only the latest frame, so it can run for ever."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from editor.preview.playback import Playback
from editor.scene.stepping import Question, Stepper, Turn
from editor.scene.workspace import SceneWorkspace
from synoptic.scenes.life import Life
from synoptic.sim.actor import TICK_S

if TYPE_CHECKING:
    from synoptic.scenes.commands.director import Order
    from synoptic.scenes.simulation import Simulation
    from synoptic.sim.routing.destinations import Survey

T = TypeVar("T")

_FRAME_MS = 16
_STEP_TICKS = 6
_BUDGET_S = 0.1, 0.5  # of stepping for one picture: the longer when hurrying or drawing is slow
_SMOOTHING = 0.15
_LIFE_EVERY_S = 0.4


class Runner(Playback):
    ordered = Signal(object)  # an Order has been understood, or not
    obeyed = Signal(object)  # one that took some time has ended
    happened = Signal(object)  # some Events
    troubled = Signal(str)  # someone is stuck, or something is missing or wrongly wired
    lived = Signal()  # there is a new `life`, or none

    def __init__(self, workspace: SceneWorkspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.pace = 1.0  # the share of the chosen speed that this computer keeps up
        self.life: Life | None = None  # a few times a second, and while fast-forwarding too
        self._seed = 0
        self._stepper: Stepper | None = None
        self._showing = self._working = False
        self._questions: list[Question] = []
        self._hurry_to = 0  # the tick to reach as soon as can be
        self._last_turn_s = self._shown_s = self._lived_s = 0.0
        self._troubles: set[tuple[str, tuple[str, ...]]] = set()
        self._next_turn = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._next_turn.timeout.connect(self._take_turn)
        self._glancing = QTimer(self, interval=round(1000 * _LIFE_EVERY_S))
        self._glancing.timeout.connect(self._show_life)
        workspace.changed.connect(self._follow_edit)
        workspace.cast_changed.connect(self._soon)

    @property
    def active(self) -> bool:
        return self._showing

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def hurrying(self) -> bool:
        return self._showing and self.tick < self._hurry_to

    @property
    def skipping(self) -> bool:
        return bool(self._stepper and self._stepper.skip_to_s)

    @property
    def time_s(self) -> float:
        return self.life.time_s if self.life and self.skipping else self.tick * TICK_S

    def latest_survey(self, agent: str | None) -> "Survey | None":
        return self._stepper.surveys.get(agent or "") if self._stepper and self._showing else None

    def skip(self, span_s: float) -> None:
        """Fast-forward, with close work sketched. A run that was paused stays so afterward."""
        if not self._showing:
            self.play()
        self._current_stepper().skip_to_s = self.time_s + span_s
        self._soon()
        self.changed.emit()

    def adopt(self, simulation: "Simulation") -> None:
        """One of the workspace's scene and cast, which is shown paused where it has got to."""
        self.reset()
        self._seed, self._showing = simulation.world.seed, True
        stepper = self._current_stepper()
        stepper.simulation, stepper.cast, self.tick = (
            simulation,
            self.workspace.cast,
            simulation.world.tick,
        )
        self._soon()
        self.changed.emit()

    def set_seed(self, seed: int) -> None:
        self._seed = seed
        self._start_over()

    def play(self, one_step: bool = False) -> None:
        self._showing = True
        self.playing, self._owed_ticks, self._last_turn_s = not one_step, 0.0, time.monotonic()
        if one_step:
            self._hurry_to = max(self._hurry_to, self.tick) + _STEP_TICKS
        self._soon()
        self.changed.emit()

    def pause(self) -> None:
        self.playing, self._hurry_to = False, 0
        if self._life_is_stale:
            self._soon()
        self.changed.emit()

    def restart(self) -> None:
        self._start_over()
        self.play()

    def reset(self) -> None:
        self._showing = self.playing = False
        self._start_over()
        self._next_turn.stop()
        self.workspace.show_frame(None)

    def ask(self, question: Callable[["Simulation"], T], answer: Callable[[T], object]) -> None:
        """The question is put on the simulation's thread, and answered on the interface's."""
        self._questions.append((question, answer))
        self._soon()

    def order(self, give: Callable[["Simulation"], "Order"]) -> None:
        """It plays, unless nobody can act on the order."""
        self.ask(give, self._given)

    def _given(self, order: "Order") -> None:
        self.ordered.emit(order)
        if order.ok and not self.playing:
            self.play()

    def _start_over(self) -> None:
        if self._stepper:
            self._stepper.skip_to_s = 0.0
        self._stepper, self._questions, self._troubles = None, [], set()
        self._show_life()
        self.tick, self._hurry_to, self.pace = 0, 0, 1.0
        self._soon()
        self.changed.emit()
        self.moved.emit()

    def _follow_edit(self) -> None:
        if self._stepper and self._stepper.scene is not self.workspace.document.committed:
            self._start_over()

    def _soon(self) -> None:
        if not self._next_turn.isActive():
            self._next_turn.start(0)

    def _current_stepper(self) -> Stepper:
        if self._stepper is None:
            self._stepper = Stepper(self.workspace.document.committed, self._seed)
        return self._stepper

    def _take_turn(self) -> None:
        if self._working or not (self._showing or self._questions):
            return
        stepper, now_s = self._current_stepper(), time.monotonic()
        if stepper.skip_to_s and stepper.simulation and not self._questions:
            self._start_skipping(stepper)
            return
        elapsed_s, self._last_turn_s = now_s - self._last_turn_s, now_s
        ticks, budget_s = 0, min(max(2 * (now_s - self._shown_s), _BUDGET_S[0]), _BUDGET_S[1])
        if self.hurrying:
            ticks, budget_s = self._hurry_to - self.tick, _BUDGET_S[1]
        elif self.playing and stepper.simulation:
            ticks = self._ticks_due(elapsed_s)
        questions, self._questions, self._working = self._questions, [], True
        if notes_life := bool(
            questions or not self.playing or now_s > self._lived_s + _LIFE_EVERY_S
        ):
            self._lived_s = now_s
        work = partial(
            stepper.take_turn, self.workspace.cast, questions, ticks, budget_s, notes_life
        )
        title = "" if stepper.simulation else "Setting the scene"
        self.workspace.jobs.start(
            title, work, partial(self._show, stepper, elapsed_s), self._turn_ended
        )

    def _start_skipping(self, stepper: Stepper) -> None:
        def ended(_done: bool) -> None:
            """Cancelled, it goes on from where it had got to. Failed, it has no simulation."""
            self._glancing.stop()
            self._working, stepper.skip_to_s = False, 0.0
            if stepper is self._stepper and stepper.simulation is None:
                self.reset()
            elif stepper is self._stepper and stepper.simulation:
                self.tick, self._last_turn_s = stepper.simulation.world.tick, time.monotonic()
            self._soon()
            self.changed.emit()

        self._working = True
        self._glancing.start()
        self.workspace.jobs.start("Fast-forwarding", stepper.skip, lambda _: None, ended)

    def _show_life(self) -> None:
        life = self._stepper.life if self._stepper and self._showing else None
        if life is not self.life:
            self.life = life
            self.lived.emit()

    def _turn_ended(self, done: bool) -> None:
        """Cancelled or failed, the run is over; its job reports why."""
        self._working = False
        if not done:
            self.reset()
        elif (
            self._questions
            or self._stepper is None
            or self._stepper.cast is not self.workspace.cast
        ):
            self._soon()
        elif self.playing or self.hurrying or self.skipping or self._life_is_stale:
            spent_ms = round((time.monotonic() - self._last_turn_s) * 1000)
            self._next_turn.start(max(_FRAME_MS - spent_ms, 1))

    @property
    def _life_is_stale(self) -> bool:
        return self._showing and (
            self.life is None or round(self.life.time_s / TICK_S) != self.tick
        )

    def _show(self, stepper: Stepper, elapsed_s: float, turn: Turn) -> None:
        if stepper is not self._stepper:
            return
        if self.playing and self.tick and elapsed_s > TICK_S:
            share = (turn.frame.tick - self.tick) * TICK_S / (elapsed_s * self.speed)
            self.pace += _SMOOTHING * (share - self.pace)
        self.tick, self._shown_s = turn.frame.tick, time.monotonic()
        for answer in turn.answers:
            answer()
        for refusal in turn.refusals:
            self.workspace.refused.emit(refusal)
        if not self._showing:
            return
        self.workspace.show_frame(turn.frame)
        self._show_life()
        self.happened.emit(turn.frame.events)
        for order in turn.finished:
            self.obeyed.emit(order)
        for trouble in turn.troubles:
            if (trouble.code, trouble.ids) not in self._troubles:
                self.troubled.emit(trouble.sentence)
        self._troubles = {(trouble.code, trouble.ids) for trouble in turn.troubles}
        self.moved.emit()

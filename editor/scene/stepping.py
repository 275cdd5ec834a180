"""The part of a run that is done on a job's thread. No Qt.

One job at a time has the simulation: it answers what was asked meanwhile, steps to the moment that
is due, and hands back a frame. Or else it fast-forwards, and hands back nothing.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from synoptic.errors import Cancelled, SynopticError
from synoptic.model import Scene
from synoptic.progress import Progress
from synoptic.rehearsal.frame import Frame
from synoptic.scenes.cast import Cast
from synoptic.scenes.life import Life
from synoptic.sim.failure import Failure

if TYPE_CHECKING:
    from synoptic.scenes.commands.director import Order
    from synoptic.scenes.simulation import Simulation
    from synoptic.sim.routing.destinations import Survey

Question = tuple[Callable[["Simulation"], Any], Callable[[Any], object]]  # and who gets the answer

_GLANCE_S = 2.0  # while fast-forwarding: each redraws the window, and takes time from the run


@dataclass(frozen=True)
class Turn:
    frame: Frame
    answers: list[Callable[[], object]]  # to be called on the interface's thread
    refusals: list[str]
    finished: list["Order"]
    troubles: list[Failure]


@dataclass(eq=False)
class Stepper:
    """The fields below `skip_to_s` belong to the job that is under way, if there is one."""

    scene: Scene
    seed: int
    skip_to_s: float = 0.0  # where a fast-forward is going; zero ends it
    simulation: "Simulation | None" = None
    cast: Cast | None = None
    orders: list["Order"] = field(default_factory=list)
    life: Life | None = None  # the latest; the interface may read it at any time
    surveys: dict[str, "Survey"] = field(default_factory=dict)  # likewise, by agent

    def take_turn(
        self,
        cast: Cast,
        questions: Sequence[Question],
        ticks: int,
        budget_s: float,
        notes_life: bool,
        progress: Progress,
    ) -> Turn:
        """It steps fewer ticks if they would take longer than the budget."""
        simulation = self._simulation_with(cast)
        answers, refusals = self._answer(simulation, questions)
        deadline_s = time.monotonic() + budget_s
        for _ in range(ticks):
            progress(0.0, "")
            simulation.step()
            if time.monotonic() > deadline_s:
                break
        if notes_life:
            self._note_life(simulation)
        finished = [order for order in self.orders if order.finished]
        self.orders = [order for order in self.orders if not order.finished]
        return Turn(
            simulation.frame(), answers, refusals, finished, [*simulation.faults, *simulation.stuck]
        )

    def skip(self, progress: Progress) -> None:
        """The simulation is handed back unless something fails."""
        simulation, self.simulation = self.simulation, None
        assert simulation is not None
        from_s, to_s = simulation.time_s, self.skip_to_s
        noted_s = share = 0.0
        simulation.hurry(True)
        with suppress(Cancelled):
            for _ in simulation.until(to_s):
                if not self.skip_to_s:
                    break
                if time.monotonic() > noted_s + _GLANCE_S:
                    noted_s = time.monotonic()
                    share = (simulation.time_s - from_s) / (to_s - from_s)
                    self._note_life(simulation)
                progress(share, "")  # every time, since that is how it learns of being cancelled
        simulation.hurry(False)
        simulation.events()  # hours of small talk would flood the console
        self._note_life(simulation)
        self.simulation = simulation

    def _simulation_with(self, cast: Cast) -> "Simulation":
        from synoptic.scenes.simulation import Simulation  # slow to import

        if self.simulation is None:
            self.simulation = Simulation(self.scene, cast, self.seed)
        elif self.cast is not cast:
            self.simulation.reload(cast)
        self.cast = cast
        return self.simulation

    def _answer(
        self, simulation: "Simulation", questions: Sequence[Question]
    ) -> tuple[list[Callable[[], object]], list[str]]:
        from synoptic.scenes.commands.director import Order  # slow to import

        answers: list[Callable[[], object]] = []
        refusals = []
        for question, answer in questions:
            try:
                found = question(simulation)
            except SynopticError as error:  # such as about a thing that has just been eaten
                refusals.append(str(error))
                continue
            answers.append(partial(answer, found))
            if isinstance(found, Order) and not found.finished:
                self.orders.append(found)
        return answers, refusals

    def _note_life(self, simulation: "Simulation") -> None:
        everyone = simulation.world.participants.items()
        self.surveys = {actor.name: who.survey for actor, who in everyone if who.survey}
        self.life = simulation.life()

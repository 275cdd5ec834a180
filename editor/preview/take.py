"""A recording as the timeline and the log see it, growing while it is being simulated."""

from dataclasses import dataclass

from synoptic.rehearsal.rehearsal import Recording
from synoptic.sim.trace import Event

_ENDS_A_STEP = ("step-done", "step-stopped")


@dataclass
class Span:
    """One step on the timeline."""

    started: Event
    end_tick: int | None = None
    lane: int = 0


class Take:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.last_tick = -1
        self.events: list[Event] = []
        self.spans: list[Span] = []
        self.complete = False

    def catch_up(self) -> None:
        """Read what the simulating thread has added since the last call."""
        finished = self.recording.finished  # first, or frames added in between would be missed
        for frame in self.recording.frames[self.last_tick + 1 :]:
            self.last_tick += 1
            for event in frame.events:
                self._note(event)
        self.complete = finished

    def is_own(self, event: Event) -> bool:
        """Whether it comes from the object being edited, rather than from a prop."""
        return event.instance == self.recording.frames[0].objects[0].id

    def is_acting(self, tick: int) -> bool:
        so_far = [event.kind for event in self.events if event.tick <= tick]
        ended = so_far.count("action-done") + so_far.count("action-aborted")
        return "action-failed" not in so_far and so_far.count("action-started") > ended

    def _note(self, event: Event) -> None:
        self.events.append(event)
        running = [span for span in self.spans if span.end_tick is None]
        if event.kind == "step-started":
            taken = {span.lane for span in running}
            self.spans.append(Span(event, lane=min(set(range(len(taken) + 1)) - taken)))
        for span in running:
            its_end = event.kind in _ENDS_A_STEP and event.cause == span.started.cause
            if its_end or event.kind == "action-failed":
                span.end_tick = event.tick

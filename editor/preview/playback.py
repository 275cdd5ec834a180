"""What the transport and its commands know of anything that plays."""

import secrets

from PySide6.QtCore import QObject, Signal

from synoptic.sim.actor import TICK_S

_LONGEST_FRAME_S = 0.25  # a slow computer plays slowly rather than jump


class Playback(QObject):
    changed = Signal()  # what is to be played, or whether it is playing
    moved = Signal()  # the tick, or how much has been simulated

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tick = 0
        self.speed = 1.0
        self.playing = False
        self._owed_ticks = 0.0

    @property
    def active(self) -> bool:
        """The viewport shows a run, playing or paused, or is about to."""
        raise NotImplementedError

    @property
    def seed(self) -> int:
        raise NotImplementedError

    def set_seed(self, seed: int) -> None:
        """A run that is showing starts over."""
        raise NotImplementedError

    def play(self, one_step: bool = False) -> None:
        raise NotImplementedError

    def pause(self) -> None:
        raise NotImplementedError

    def reset(self) -> None:
        raise NotImplementedError

    def play_or_pause(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def play_another_seed(self) -> None:
        self.set_seed((self.seed + 1 + secrets.randbelow(9998)) % 10_000)
        self.play()

    def _ticks_due(self, elapsed_s: float) -> int:
        """At the chosen speed. What is left of a tick is carried over to the next call."""
        self._owed_ticks += min(elapsed_s, _LONGEST_FRAME_S) * self.speed / TICK_S
        ticks, self._owed_ticks = int(self._owed_ticks), self._owed_ticks % 1
        return ticks

"""Things that the picture can do without for a moment: skins and large textures."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Semaphore
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

T = TypeVar("T")

_turns = Semaphore(2)


class Background(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pending: set[Future[Any]] = set()
        # Polled, so that a worker never calls into a widget that has been closed meanwhile.
        self._poll = QTimer(self, interval=30)
        self._poll.timeout.connect(self._collect)

    def start(self, work: Callable[[], T]) -> Future[T]:
        def in_turn() -> T:
            with _turns:
                return work()

        worker = ThreadPoolExecutor(1, "viewport")
        future = worker.submit(in_turn)
        worker.shutdown(wait=False)  # its thread ends with the work
        self._pending.add(future)
        self._poll.start()
        return future

    def finish(self) -> bool:
        """Wait for all that is under way. True if there was anything."""
        waited = bool(self._pending)
        wait(self._pending)
        self._collect()
        return waited

    def _collect(self) -> None:
        done = {future for future in self._pending if future.done()}
        self._pending -= done
        if not self._pending:
            self._poll.stop()
        if done:
            self.arrived.emit()

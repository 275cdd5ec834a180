"""Long work on other threads, with its results delivered on the interface's."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from synoptic.errors import Cancelled, SynopticError
from synoptic.progress import Progress

T = TypeVar("T")
Failed = Callable[[str], object]

_PATIENCE_S = 2.0  # when shutting down, for work that writes nothing


@dataclass(eq=False)
class Job:
    title: str  # empty for work that the designer need not see
    owner: "ThreadedJobs"
    done: Callable[[Any], object]
    failed: Failed
    writes: bool
    ended: Callable[[bool], object] | None = None
    share: float = 0.0
    doing: str = ""
    cancelled: bool = False
    began_s: float = field(default_factory=time.monotonic)
    result: Any = None
    error: BaseException | None = None

    def report(self, share: float, doing: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.share, self.doing = share, doing


class JobRunner(QObject):
    """All the jobs of one window."""

    changed = Signal()  # one began, ended or was cancelled
    _finished = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._threads: dict[Job, threading.Thread] = {}
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        """No thread is left, and every result has been handed over."""
        return not self._threads

    @property
    def writing(self) -> bool:
        return any(job.writes for job in self._threads)

    @property
    def running(self) -> list[Job]:
        return [job for job in self._threads if not job.cancelled]

    def start(self, job: Job, work: Callable[[Progress], object]) -> None:
        earlier = [thread for other, thread in self._threads.items() if job.writes and other.writes]
        # Leaving the program waits for a file that is being written, and for nothing else.
        thread = threading.Thread(
            target=self._work, args=(job, work, earlier), name="job", daemon=not job.writes
        )
        self._threads[job] = thread
        thread.start()
        self.changed.emit()

    def cancel(self, job: Job) -> None:
        """The work stops at its next report. Should it finish instead, its result is dropped."""
        if not job.writes:
            job.cancelled = True
            self.changed.emit()

    @property
    def busy(self) -> bool:
        """Some thread is still at work, even if its job was cancelled."""
        return any(thread.is_alive() for thread in self._threads.values())

    def finish_writing(self) -> None:
        for job, thread in self._threads.items():
            if job.writes and thread.is_alive():
                thread.join()

    def shut_down(self) -> None:
        for job in self.running:
            job.cancelled = not job.writes
        deadline_s = time.monotonic() + _PATIENCE_S
        for job, thread in self._threads.items():
            thread.join(None if job.writes else max(deadline_s - time.monotonic(), 0))
            job.cancelled = True

    def _work(
        self, job: Job, work: Callable[[Progress], object], earlier: list[threading.Thread]
    ) -> None:
        for thread in earlier:
            thread.join()
        try:
            job.result = work(job.report)
        except BaseException as error:  # noqa: BLE001 - raised again by _deliver
            job.error = error
        self._finished.emit(job)

    def _deliver(self, job: Job) -> None:
        self._threads.pop(job).join()
        self.changed.emit()
        wanted, went_well = not (job.cancelled or job.owner.closed), False
        try:
            if job.error:
                raise job.error
            if wanted:
                job.done(job.result)
                went_well = True
        except Cancelled:
            pass
        except SynopticError as error:
            if wanted:
                job.failed(str(error))
        finally:
            if job.ended and not job.owner.closed:
                job.ended(went_well)


class ThreadedJobs:
    """The Jobs of one document, or of the window itself."""

    def __init__(self, runner: JobRunner, report: Failed) -> None:
        self._runner, self._report = runner, report
        self.closed = False

    def start(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        ended: Callable[[bool], object] | None = None,
        *,
        failed: Failed | None = None,
        writes: bool = False,
    ) -> None:
        """Jobs that `write` run one after another, in order, and cannot be cancelled."""
        if not self.closed:
            self._runner.start(Job(title, self, done, failed or self._report, writes, ended), work)

    def close(self) -> None:
        self.closed = True
        for job in self._runner.running:
            if job.owner is self:
                self._runner.cancel(job)


def jobs_around(widget: QObject | None) -> ThreadedJobs | None:
    """For a dialog's own unseen work: jobs of the window that the widget belongs to, if any."""
    while widget is not None:
        if runner := widget.findChild(JobRunner):
            return ThreadedJobs(runner, lambda _: None)
        widget = widget.parent()
    return None

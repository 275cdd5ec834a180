"""Claims that other running editors can see, and that end with their editor however it ends."""

from pathlib import Path

from PySide6.QtCore import QLockFile, QSysInfo


class Lock:
    def __init__(self, path: Path) -> None:
        self._file = QLockFile(str(path))
        self._file.setStaleLockTime(0)  # a document may stay open for days

    def take(self, force: bool = False) -> bool:
        """False if another has it, or it cannot be written. `force` overrules another computer."""
        if self._file.isLocked() or self._file.tryLock(0):
            return True
        # Qt goes by the process id, which may have been reused. Removal fails while it is held.
        may_be_stale = self.held_by_another and (force or not self.other_computer)
        return may_be_stale and self._file.removeStaleLockFile() and self._file.tryLock(0)

    def release(self) -> None:
        self._file.unlock()

    @property
    def held_by_another(self) -> bool:
        """As `take` last found it."""
        return self._file.error() == QLockFile.LockError.LockFailedError

    @property
    def other_computer(self) -> str:
        """The name of the one that has it, unless that is this one."""
        _, host, _ = self._file.getLockInfo()
        return "" if host == QSysInfo.machineHostName() else host

"""A document's file, which other programs and other editors may change, move or have open."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from editor.safety.documents import AnyDocument, read_document
from editor.safety.locks import Lock
from editor.shell.banner import Banner, Link
from editor.shell.samples import is_sample
from editor.shell.stamps import Stamp, stamp_of
from editor.shell.watching import FileWatch
from synoptic.model import Edit

if TYPE_CHECKING:
    from editor.shell.tab import AnyTab


class DiskFile(QObject):
    def __init__(self, tab: "AnyTab") -> None:
        super().__init__(tab)
        self.banner, self.sharing_banner = Banner(warning=True), Banner(warning=True)
        self.saves_under_way = 0
        self.stamp: Stamp | None = None  # of the version that the document started from
        self._base: AnyDocument | None = None  # that version, if it is known
        self._seen: Stamp | None = None  # the last that was looked into
        self._tab, self._workspace = tab, tab.workspace
        self._path: Path | None = None
        self._lock: Lock | None = None
        self._watch = FileWatch(self, self.check)
        document = None if tab.workspace.modified else tab.workspace.document.committed
        self.start_from(document, stamp_of(tab.workspace.path))

    @property
    def changed_elsewhere(self) -> bool:
        """Saving now would replace something that this editor has not read."""
        return not self.saves_under_way and stamp_of(self._path) not in (None, self.stamp)

    def start_from(self, document: AnyDocument | None, stamp: Stamp | None) -> None:
        """The workspace's file held this when it had that stamp."""
        self._base, self.stamp, self._seen = document, stamp, stamp
        self.banner.hide()
        path = self._workspace.path
        if path != self._path:
            self.close()
            if path and not is_sample(path):
                real = path.resolve()
                self._path, self._lock = path, Lock(real.with_name(f".{real.name}.lock"))
                self._watch.follow([real])
                self._claim()
        if stamp_of(self._path) != stamp:
            self._watch.look_soon()

    def check(self) -> None:
        if self._lock and self._lock.held_by_another:
            self._claim(tell=False)
        path, stamp = self._path, stamp_of(self._path)
        if path is None or stamp == self._seen:
            return
        if self.saves_under_way:
            self._watch.look_soon()
            return
        self._seen = stamp
        if stamp is None:
            self._warn(
                f"“{path.name}” has been moved, renamed or deleted. The document here is whole.",
                ("Save it again", self._tab.save_wanted.emit),
                ("Save it elsewhere", self._tab.save_as_wanted.emit),
            )
        else:
            self._tab.jobs.start(
                "",
                lambda _: read_document(path),
                partial(self._compare, stamp),
                failed=partial(self._unreadable, stamp),
            )

    def close(self) -> None:
        self._watch.follow([])
        self.sharing_banner.hide()
        if self._lock:
            self._lock.release()
        self._path = self._lock = None

    def _claim(self, force: bool = False, tell: bool = True) -> None:
        assert self._lock and self._path
        if self._lock.take(force) or not self._lock.held_by_another:
            self.sharing_banner.hide()
        elif tell:
            host = self._lock.other_computer
            links: list[Link] = [("Work on a copy", self._tab.save_as_wanted.emit)]
            if host:
                links.append(("It is closed there", partial(self._claim, force=True)))
            self.sharing_banner.tell(
                f"“{self._path.name}” is also open in another editor{f' on {host}' if host else ''}"
                ". Saving in one replaces what was saved in the other.",
                links,
            )

    def _compare(self, stamp: Stamp, found: AnyDocument) -> None:
        if not self._is_current(stamp):
            return
        ours = self._workspace.document.committed
        if stamp == self.stamp or _same(found, self._base) or _same(found, ours):
            self._accept(stamp, found)
        elif _same(ours, self._base):
            self._reload(stamp, found)
        else:
            self._warn(
                f"“{self._name}” has changed on disk, and you have unsaved changes here.",
                ("Load that version", partial(self._reload, stamp, found)),
                ("Keep mine", partial(self._accept, stamp, found)),
                ("Save mine elsewhere", self._tab.save_as_wanted.emit),
            )

    def _unreadable(self, stamp: Stamp, message: str) -> None:
        if self._is_current(stamp):
            self._warn(
                f"The file has changed on disk, but the document here is as it was. {message}",
                ("Save mine elsewhere", self._tab.save_as_wanted.emit),
            )

    def _reload(self, stamp: Stamp, found: AnyDocument) -> None:
        """As a step that can be undone, so that nothing is lost by it."""
        self._tab.drop_gesture()
        document = self._workspace.document
        document.apply(Edit.between(document.committed, found, "Reload from Disk"))
        self._accept(stamp, found)
        self._workspace.informed.emit(f"Reloaded {self._name}. Undo brings back what was here.")
        self._tab.warn_of_typos()

    def _accept(self, stamp: Stamp, found: AnyDocument) -> None:
        self.start_from(found, stamp)
        self._workspace.mark_saved(found, self._path)

    def _warn(self, message: str, *links: Link) -> None:
        self._workspace.mark_saved(None, self._path)  # no file has what is here any longer
        self.banner.tell(message, links)

    def _is_current(self, stamp: Stamp) -> bool:
        return stamp == self._seen and not self.saves_under_way

    @property
    def _name(self) -> str:
        return self._path.name if self._path else ""


def _same(first: AnyDocument, second: AnyDocument | None) -> bool:
    return second is not None and not Edit.between(first, second, "")

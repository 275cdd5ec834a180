"""New, Open, Import, Save and Close."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from editor.safety.documents import write_document
from editor.scene import runs
from editor.scene.arranging import relink_file
from editor.scene.workspace import SceneWorkspace, read_cast
from editor.shell import dialogs, reading
from editor.shell.samples import is_sample
from editor.shell.scene_tab import SceneTab
from editor.shell.stamps import Stamp, stamp_of
from editor.shell.tab import AnyTab
from editor.workspace import Workspace
from synoptic.formats import native
from synoptic.formats.backups import backup_path
from synoptic.formats.files import same_file
from synoptic.formats.scene_file import RUN_SUFFIX, is_run_file, is_scene_file, open_scene
from synoptic.formats.scene_file import SUFFIX as SCENE_SUFFIX
from synoptic.model import Scene, SynopticObject
from synoptic.progress import Progress
from synoptic.scenes import saved_runs
from synoptic.scenes.cast import Cast

if TYPE_CHECKING:
    from editor.shell.window import Window

_AMONG_SAMPLES = "That folder holds the editor's own samples. Choose another."
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(?= *(\.|$))", re.IGNORECASE)


def suggested_path(tab: AnyTab, ending: str) -> Path:
    """Beside the document or its mesh, but never among the samples."""
    near = tab.workspace.path or tab.origin
    name = file_stem(tab.title, tab.kind) + ending
    return near.with_name(name) if near and not is_sample(near) else Path(name)


def file_stem(title: str, otherwise: str) -> str:
    """One that every system allows, with room left for the mesh file's longer name."""
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]+', " ", title)[:200]
    stem = stem.encode(errors="ignore")[:200].decode(errors="ignore").strip(" .")
    device = _WINDOWS_DEVICE.match(stem)
    return f"{device[0]}_{stem[device.end() :]}" if device else stem or otherwise


class Files:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self._opened_from: WeakValueDictionary[str, AnyTab] = WeakValueDictionary()  # by file

    def new(self) -> None:
        workspace = Workspace(SynopticObject("Untitled"))
        workspace.mark_saved(workspace.obj, None)  # there is nothing to lose yet
        self._window.add_document(workspace).use_tool("block")

    def new_scene(self) -> None:
        workspace = SceneWorkspace(Scene("Untitled Scene"))
        workspace.mark_saved(workspace.obj, None)
        self._window.add_document(workspace).use_tool("wall")

    def choose_and_open(self) -> None:
        filters = reading.EVERYTHING, reading.OBJECTS, reading.SCENES, reading.MESHES
        if path := dialogs.ask_file_to_read(self._window, "Open", *filters):
            self.open(path)

    def choose_and_import(self) -> None:
        if path := dialogs.ask_file_to_read(self._window, "Import Mesh", reading.MESHES):
            self.open(path)

    def choose_and_resume(self) -> None:
        if path := dialogs.ask_file_to_read(self._window, "Resume Run", reading.RUNS):
            self.open(path)

    def save_run(self, tab: SceneTab) -> None:
        suggestion = suggested_path(tab, RUN_SUFFIX)
        path = dialogs.ask_file_to_write(self._window, "Save Run", "Saved runs", suggestion)
        if path and is_sample(path):
            self._cannot_save(_AMONG_SAMPLES)
        elif path:
            runs.save(tab.player, path)

    def open_listed(self, path: Path) -> None:
        """A recent file or a sample, which may be gone by now."""
        if path.exists():
            self.open(path)
            return
        self._window.set_recent(
            [other for other in self._window.preferences.recent if other != path]
        )
        message = f"“{path.name}” is no longer in {path.parent}. If it has moved, use File › Open."
        dialogs.tell_failure(self._window, "Cannot Open", message)

    def open(
        self, path: Path, *, ask: bool = True, failed: Callable[[str], object] | None = None
    ) -> None:
        """In a tab of its own. Without `ask`, a mesh takes the import defaults."""
        path = path.absolute()
        if tab := self.tab_of(path):
            self._window.switch_to(tab)
            return
        failed = failed or partial(dialogs.tell_failure, self._window, "Cannot Open")
        start_job = partial(self._window.own_jobs.start, failed=failed)
        stamp = stamp_of(path)  # first, so that a change during the reading is noticed
        if is_run_file(path):
            resumed = partial(self._run_resumed, path)
            start_job(f"Resuming {path.name}", partial(runs.resume, path), resumed)
        elif is_scene_file(path):
            start_job(
                f"Reading {path.name}",
                partial(_read_scene, path),
                partial(self._scene_opened, path, stamp),
            )
        else:
            opened = partial(self._opened, path, stamp)
            reading.read_object(self._window, start_job, path, opened, ask=ask)

    def open_previous_version(self, tab: AnyTab) -> None:
        path = tab.workspace.path
        if path and (backup := backup_path(path.resolve())).exists():
            self.open(backup)
        else:
            tab.workspace.informed.emit("There is none yet. Each save keeps the version before it.")

    def open_from_scene(self, scene: AnyTab, file: str) -> None:
        """If it has to be saved elsewhere, as a sample has, the scene will use that copy."""
        self._opened_from[file] = scene
        self.open(Path(file))

    def save(self, tab: AnyTab, then: Callable[[], object] | None = None) -> None:
        path = tab.workspace.path
        if path is None or is_sample(path):
            self.save_as(tab, then)
        elif self._may_overwrite(tab, path):
            self._write(tab, path, then)

    def save_as(self, tab: AnyTab, then: Callable[[], object] | None = None) -> None:
        suggestion = suggested_path(tab, tab.suffix)
        path = dialogs.ask_file_to_write(
            self._window, "Save As", f"Synoptic {tab.kind}s", suggestion
        )
        if path is None:
            return
        if is_sample(path):
            self._cannot_save(_AMONG_SAMPLES)
        elif self.tab_of(path) not in (None, tab):
            self._cannot_save(f"“{path.name}” is open in another tab. Close that one first.")
        else:
            self._write(tab, path, then)

    def close(self, tab: AnyTab) -> None:
        self.settle([tab], partial(self._window.remove_document, tab))

    def settle(self, tabs: Sequence[AnyTab], then: Callable[[], object]) -> None:
        """Call `then` once every tab is saved or given up, and never if the designer cancels."""
        if self._window.jobs.writing:
            again = partial(self.settle, tabs, then)
            self._window.own_jobs.start("", lambda _: None, lambda _: again(), writes=True)
            return
        for number, tab in enumerate(tabs):
            if tab not in self._window.tabs or not tab.workspace.modified:
                continue
            self._window.switch_to(tab)
            answer = dialogs.ask_to_save(self._window, tab.title)
            if answer == dialogs.Button.Save:
                self.save(tab, partial(self.settle, tabs[number:], then))
            if answer != dialogs.Button.Discard:
                return
        then()

    def tab_of(self, path: Path) -> AnyTab | None:
        for tab in self._window.tabs:
            if tab.workspace.path and same_file(tab.workspace.path, path):
                return tab
        return None

    def _opened(self, path: Path, stamp: Stamp | None, obj: SynopticObject, imported: bool) -> None:
        if tab := self.tab_of(path):  # it was asked for twice
            self._window.switch_to(tab)
            return
        workspace = Workspace(obj)
        if not imported:
            workspace.mark_saved(obj, path if path.suffix.lower() == native.SUFFIX else None)
        self._add(workspace, path, stamp)
        unfinished = imported or any(not (role.targets or role.optional) for role in obj.roles)
        self._window.workbench.bring_forward("Templates" if unfinished else "Outliner")

    def _scene_opened(self, path: Path, stamp: Stamp | None, found: tuple[Scene, Cast]) -> None:
        if tab := self.tab_of(path):
            self._window.switch_to(tab)
            return
        workspace = SceneWorkspace(*found)
        workspace.mark_saved(found[0], path if path.suffix.lower() == SCENE_SUFFIX else None)
        self._add(workspace, path, stamp)
        if found[1].faults:
            self._window.workbench.bring_forward("Problems")

    def _run_resumed(self, path: Path, found: tuple[saved_runs.Resumed, Cast]) -> None:
        """The run has its own copy of the scene, which opens as a scene with no file yet."""
        resumed, cast = found
        workspace = SceneWorkspace(resumed.simulation.scene, cast)
        workspace.mark_saved(workspace.obj, None)
        self._add(workspace, path, None)
        tab = self._window.tab
        assert isinstance(tab, SceneTab)
        tab.player.adopt(resumed.simulation)
        if resumed.warning:
            tab.banner.tell(resumed.warning, ())

    def _add(self, workspace: Workspace | SceneWorkspace, path: Path, stamp: Stamp | None) -> None:
        blank = self._window.tab if self._window.tab and _is_blank(self._window.tab) else None
        tab = self._window.add_document(workspace, path)
        if blank and blank.kind == tab.kind:
            self._window.remove_document(blank)
        if workspace.path:
            tab.file.start_from(workspace.document.committed, stamp)
        tab.warn_of_typos()
        self._remember(path)

    def _use_copy_in_scene(self, original: Path | None, copy: Path) -> None:
        if original and (is_sample(original) or original.suffix.lower() != native.SUFFIX):
            file = next((file for file in self._opened_from if Path(file) == original), "")
            scene = self._opened_from.pop(file, None)
            if scene and scene in self._window.tabs:
                with scene.workspace.edit(f"Use {copy.name}") as draft:
                    relink_file(draft, file, copy.as_posix())

    def _write(self, tab: AnyTab, path: Path, then: Callable[[], object] | None) -> None:
        obj = tab.workspace.document.committed

        def write(_: Progress) -> Stamp | None:
            write_document(obj, path)
            return stamp_of(path)

        def done(stamp: Stamp | None) -> None:
            self._use_copy_in_scene(tab.workspace.path or tab.origin, path)
            tab.workspace.mark_saved(obj, path)
            tab.file.start_from(obj, stamp)
            tab.workspace.informed.emit(f"Saved {path.name}")
            self._remember(path)
            if then:
                then()

        def ended(_went_well: bool) -> None:
            tab.file.saves_under_way -= 1

        tab.file.saves_under_way += 1
        title = f"Saving {path.name}"
        tab.jobs.start(title, write, done, ended, failed=self._cannot_save, writes=True)

    def _may_overwrite(self, tab: AnyTab, path: Path) -> bool:
        if not tab.file.changed_elsewhere:
            return True
        question = (
            f"“{path.name}” has changed on disk since it was opened here. Replace it with this "
            "version? To keep both, cancel and use Save As."
        )
        return dialogs.ask_to_replace(self._window, question)

    def _cannot_save(self, message: str) -> None:
        dialogs.tell_failure(self._window, "Cannot Save", message)

    def _remember(self, path: Path) -> None:
        if not is_sample(path):
            self._window.set_recent([path, *self._window.preferences.recent])


def _read_scene(path: Path, progress: Progress) -> tuple[Scene, Cast]:
    scene = open_scene(path)
    return scene, read_cast(scene, None, progress)


def _is_blank(tab: AnyTab) -> bool:
    document = tab.workspace.document
    return not (tab.origin or tab.workspace.path or document.undo_label or document.redo_label)

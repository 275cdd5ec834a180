"""Everything about one open document that panels and tools share. No Qt."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, Protocol, TypeAlias

from psygnal import Signal
from typing_extensions import TypeVar

from synoptic.errors import SynopticError
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Placed
from synoptic.model import (
    Document,
    Draft,
    Edit,
    Entity,
    Part,
    Perform,
    Role,
    Slot,
    Surface,
    SynopticObject,
    Transition,
)
from synoptic.model.draft import C
from synoptic.model.edits.arranging import rename_object
from synoptic.model.edits.machines import remove, rename
from synoptic.model.edits.paths import main_line, remove_steps
from synoptic.model.edits.roles import bind
from synoptic.model.integrity import role_kind
from synoptic.model.machines import RoleKind
from synoptic.progress import Progress, silent
from synoptic.rehearsal.frame import Frame

T = TypeVar("T")
E = TypeVar("E", bound=Entity)
Ended: TypeAlias = Callable[[bool], object]


class Jobs(Protocol):
    def start(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        ended: Ended | None = None,
    ) -> None:
        """Do the work away from the interface, with progress and Cancel, then call `done` on it.

        If either raises SynopticError, the designer is shown its message. However it goes,
        `ended` is called last, with whether all went well.
        """


class ImmediateJobs:
    """Does the work on the spot, for scripts and for tests of tools."""

    def __init__(self, report: Callable[[str], object]) -> None:
        self._report = report

    def start(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        ended: Ended | None = None,
    ) -> None:
        went_well = False
        try:
            done(work(silent))
            went_well = True
        except SynopticError as error:
            self._report(str(error))
        finally:
            if ended:
                ended(went_well)


class BaseWorkspace(Generic[C]):
    """What objects and scenes have in common. `obj` is the one or the other."""

    changed = Signal()  # the document, by an edit, an undo or a gesture under way
    edited = Signal()  # a new undo step was made; comes after `changed`
    saved = Signal()
    selection_changed = Signal()
    view_changed = Signal()  # a way of looking that is no edit, such as what is hidden
    frame_changed = Signal()  # the preview moved on, began or ended
    informed = Signal(str)
    refused = Signal(str)  # something changed nothing, and this is why
    tool_requested = Signal(str)  # by id

    def __init__(self, obj: C, path: Path | None = None) -> None:
        self.document = Document(obj, self._object_changed)
        self.path = path
        self.jobs: Jobs = ImmediateJobs(self.refused.emit)
        self.selection: tuple[str, ...] = ()  # entity ids, the most recent last
        self.hidden: frozenset[str] = frozenset()  # entity ids
        self.frame: Frame | None = None  # while the preview is showing
        self._saved: C | None = obj if path else None

    @property
    def obj(self) -> C:
        return self.document.obj

    @property
    def modified(self) -> bool:
        return bool(Edit.between(self._saved, self.document.committed, "")) if self._saved else True

    def mark_saved(self, obj: C | None, path: Path | None) -> None:
        """`obj` is what the file holds. With None, the document is unsaved whatever is undone."""
        self._saved, self.path = obj, path
        self.saved.emit()

    @contextmanager
    def edit(self, label: str) -> Iterator[Draft[C]]:
        """One undo step. A SynopticError in the block changes nothing and is told as a refusal."""
        before = self.document.committed
        try:
            with self.document.edit(label) as draft:
                yield draft
        except SynopticError as error:
            self.refused.emit(str(error))
        if self.document.committed is not before:
            self.edited.emit()

    def edit_in_background(
        self,
        label: str,
        change: Callable[[Draft[C], Progress], T],
        done: Callable[[T], Any] | None = None,
        ended: Ended | None = None,
    ) -> None:
        """One undo step that takes long to work out. `change` must touch nothing but its draft."""
        before = self.document.committed
        draft = Draft(before)
        began_again = False

        def end(went_well: bool) -> None:
            if ended and not began_again:
                ended(went_well)

        def commit(result: T) -> None:
            nonlocal began_again
            if self.document.committed is not before:
                # Another edit came first, and must not be overwritten: work from that one.
                began_again = True
                self.edit_in_background(label, change, done, ended)
                return
            self.document.apply(Edit.between(before, draft.obj, label))
            if self.document.committed is not before:
                self.edited.emit()
            if done:
                done(result)

        self.jobs.start(label, lambda progress: change(draft, progress), commit, end)

    def select(self, *entity_ids: str) -> None:
        chosen = tuple(dict.fromkeys(i for i in entity_ids if i in self.obj.by_id))
        if chosen != self.selection:
            self.selection = chosen
            self.selection_changed.emit()

    def selected(self, kind: type[E]) -> list[E]:
        found = (self.obj.find(kind, entity_id) for entity_id in self.selection)
        return [entity for entity in found if entity is not None]

    def rename(self, entity: Entity | None, name: str) -> None:
        """One undo step. None is the document itself."""
        raise NotImplementedError

    def delete(self, entity_ids: Collection[str]) -> None:
        """One undo step, whichever menu, panel or key asked for it."""
        first, *others = (self.obj.by_id[entity_id] for entity_id in entity_ids)
        what = f"{len(others) + 1} Items" if others else first.name or type(first).__name__
        with self.edit(f"Delete {what}") as draft:
            self._remove(draft, entity_ids)

    def delete_selection(self) -> None:
        self.delete(self.selection)

    def hide(self, entity_ids: Iterable[str]) -> None:
        self.hidden = frozenset(entity_ids)
        self.view_changed.emit()

    def show_frame(self, frame: Frame | None) -> None:
        if frame is not self.frame:
            self.frame = frame
            self.frame_changed.emit()

    def _remove(self, draft: Draft[C], entity_ids: Iterable[str]) -> None:
        draft.remove(*entity_ids)

    def _object_changed(self) -> None:
        self.hidden = self.hidden.intersection(self.obj.by_id)
        selection = self.selection
        self.selection = tuple(i for i in selection if i in self.obj.by_id)
        self.changed.emit()
        if self.selection != selection:
            self.selection_changed.emit()


class Workspace(BaseWorkspace[SynopticObject]):
    """An object's."""

    breakpoints_changed = Signal()
    overview_wanted = Signal()  # something was made for the designer, perhaps out of sight

    def __init__(self, obj: SynopticObject, path: Path | None = None) -> None:
        super().__init__(obj, path)
        self.joints: Mapping[str, float] = {}  # being tried, by part id; not an edit
        self.breakpoints: frozenset[str] = frozenset()  # ids of states at which the preview pauses
        self.pending_role: str | None = None  # the next part, surface or slot chosen fills this
        self.listed_path = ""  # showing as a list of steps, which closes up when one is deleted

    def rename(self, entity: Entity | None, name: str) -> None:
        kind = type(entity).__name__ if entity else "Object"
        is_step = isinstance(entity, Transition) and isinstance(entity.trigger, Perform)
        with self.edit(f"Rename {'Step' if is_step else kind}") as draft:
            if entity:
                rename(draft, entity, name)
            else:
                rename_object(draft, name)

    def try_joints(self, joints: Mapping[str, float]) -> None:
        self.joints = dict(joints)
        self.view_changed.emit()

    def toggle_breakpoint(self, state_id: str) -> None:
        self.breakpoints ^= {state_id}
        self.breakpoints_changed.emit()

    def pending_name(self, kind: RoleKind) -> str | None:
        """The name of the role that is waiting to be filled, if it is of this kind."""
        role = self.obj.find(Role, self.pending_role)
        return role.name if role and role.kind == kind else None

    def offer_to_pending_role(self, draft: Draft, target: Part | Surface | Slot) -> None:
        role = draft.obj.find(Role, self.pending_role)
        if role and role.kind == role_kind(target):
            bind(draft, role.id, *role.targets, target.id)

    def motion(self, part_id: str | None) -> Array:
        """Takes what rides on the part from rest to where the viewport shows it."""
        if self.frame:
            return self.frame.objects[0].part_to_world(part_id)
        return self.obj.motion(part_id, self.joints)

    def visible(self) -> list[Placed]:
        """The object's own meshes, where the viewport shows them."""
        if self.frame:
            pose = self.frame.objects[0]
            meshes = self.obj.placed(pose.joints, pose.to_world)
        else:
            meshes = self.obj.placed(self.joints)
        return [placed for placed in meshes if placed.part not in self.hidden]

    def _remove(self, draft: Draft, entity_ids: Iterable[str]) -> None:
        doomed = list(entity_ids)
        line = main_line(draft.obj, self.listed_path)
        if line.straight and {step.id for step in line.transitions}.issuperset(doomed):
            remove_steps(draft, self.listed_path, doomed)
        else:
            remove(draft, *doomed)

    def _object_changed(self) -> None:
        parts = ((self.obj.find(Part, part_id), value) for part_id, value in self.joints.items())
        self.joints = {
            part.id: min(max(value, min(part.joint.limits)), max(part.joint.limits))
            for part, value in parts
            if part and part.joint
        }
        if not self.document.previewing:
            self._drop_pending_role_once_filled()
        super()._object_changed()

    def _drop_pending_role_once_filled(self) -> None:
        role = self.obj.find(Role, self.pending_role)
        if role is None or role.targets:
            self.pending_role = None


AnyWorkspace: TypeAlias = BaseWorkspace[Any]
W = TypeVar("W", bound=AnyWorkspace, default=Workspace)

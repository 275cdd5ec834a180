"""Keeping derived surfaces in step with what they were derived from."""

from editor.workspace import Workspace
from synoptic.model import Draft, Edit, Patch, Surface, SynopticObject
from synoptic.progress import Progress
from synoptic.rigging.derive import inputs, refresh_derived


def keep_derived_fresh(workspace: Workspace) -> None:
    """From now on, a change to what a surface came from updates it, in the same undo step."""
    keeper = _Keeper(workspace)
    # A signal holds a bound method weakly, and nothing else holds the keeper.
    workspace.changed.connect(lambda: keeper.check())
    keeper.note_new(workspace.document.committed)


class _Keeper:
    """Watches every change, not only new edits: an undo may come before a refresh has landed."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._seen = workspace.document.committed
        # By surface and by the identity of its patches: those patches and what they came from.
        self._origins: dict[tuple[str, int], tuple[tuple[Patch, ...], object]] = {}
        self._finished: list[tuple[SynopticObject, SynopticObject, list[str]]] = []
        self._asked: dict[str, object] = {}

    def note_new(self, obj: SynopticObject) -> None:
        """Patches that turn up by any other way are taken to be fresh."""
        for surface in obj.surfaces:
            if surface.derived and surface.patches and _key(surface) not in self._origins:
                self._origins[_key(surface)] = surface.patches, inputs(obj, surface.derived)

    def check(self) -> None:
        document = self._workspace.document
        if document.previewing:  # amending now would end the gesture that is being shown
            return
        if (obj := document.committed) is not self._seen:
            self._seen = obj
            self.note_new(obj)
            self._ask(obj)
        while self._finished and not document.previewing:
            self._land(*self._finished.pop(0))

    def _ask(self, obj: SynopticObject) -> None:
        wanted = {
            surface.id: now
            for surface in obj.surfaces
            if surface.derived
            and (now := inputs(obj, surface.derived)) != self._origins.get(_key(surface), (0, 0))[1]
        }
        stale = [key for key, now in wanted.items() if self._asked.get(key) != now]
        self._asked = wanted
        if not stale:
            return

        def work(progress: Progress) -> SynopticObject:
            draft = Draft(obj)
            refresh_derived(draft, progress, stale)
            return draft.obj

        def done(refreshed: SynopticObject) -> None:
            self._finished.append((obj, refreshed, stale))
            self.check()

        self._workspace.jobs.start("Update Derived Surfaces", work, done)

    def _land(self, asked: SynopticObject, refreshed: SynopticObject, ids: list[str]) -> None:
        document = self._workspace.document
        obj = document.committed
        draft = Draft(obj)
        for surface_id in ids:
            new, surface = refreshed.get(Surface, surface_id), obj.find(Surface, surface_id)
            if surface is None or surface.derived is None or surface.derived != new.derived:
                continue
            if (origin := inputs(obj, surface.derived)) == inputs(asked, surface.derived):
                if new.patches != surface.patches:
                    surface = draft.update(surface, patches=new.patches)
                self._origins[_key(surface)] = surface.patches, origin
                self._asked.pop(surface_id, None)
        if edit := Edit.between(obj, draft.obj, ""):
            document.amend(edit)


def _key(surface: Surface) -> tuple[str, int]:
    return surface.id, id(surface.patches)

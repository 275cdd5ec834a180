"""Which surface a stroke goes to, and what the designer is told about it."""

from dataclasses import dataclass, field

from editor.tools.painting.stage import Stage
from editor.tools.painting.strokes import Catch, Stroke, catch
from editor.workspace import Workspace
from synoptic.errors import EditError
from synoptic.geometry.selection.erasing import Eraser
from synoptic.model import Draft, Part, Surface, SynopticObject
from synoptic.model.edits.surfaces import add_surface, erase, is_near, paint, replace_patch
from synoptic.model.surfaces import SurfaceKind
from synoptic.progress import Progress

KIND_NAMES: dict[SurfaceKind, str] = {
    "interaction": "Touch",
    "positive": "Stand",
    "negative": "Keep Out",
}
_RUNS_ON_M = 0.02


def active_surface(workspace: Workspace, kind: SurfaceKind) -> Surface | None:
    """The surface that a gesture would change. A role that is waiting always gets a new one."""
    if workspace.pending_name(kind):
        return None
    return next((s for s in reversed(workspace.selected(Surface)) if s.kind == kind), None)


def erasable(workspace: Workspace, obj: SynopticObject, kind: SurfaceKind) -> list[Surface]:
    """The active surface, or if there is none, all of the kind that are not hidden."""
    active = active_surface(workspace, kind)
    shown = [s for s in obj.surfaces if s.kind == kind and s.part not in workspace.hidden]
    return [surface for surface in shown if active is None or surface.id == active.id]


@dataclass
class Outcome:
    surface: str
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Application:
    """One gesture on its way into a draft. It only reads the workspace."""

    workspace: Workspace
    stage: Stage
    stroke: Stroke
    kind: SurfaceKind
    exact: bool
    mirror_axis: int | None

    def add(self, draft: Draft, progress: Progress) -> Outcome:
        progress(0.0, "Finding what is under the outline")
        active = self._active(draft)
        caught = catch(self.stage, self.stroke, active.part if active else None, progress)
        notes = []
        if active and self._fits(active, caught):
            surface = active
        else:
            name = self.workspace.pending_name(self.kind) or self._name(caught.part)
            surface = self._new(draft, name, self.exact)
            self.workspace.offer_to_pending_role(draft, surface)
            if active:
                notes.append(f"'{active.name}' rides on another part, so this is a new surface.")
        surface = self._paint(draft, self.stage, surface, caught, progress)
        if caught.left_out and caught.part:
            others = ", ".join(f"'{name}'" for name in caught.left_out)
            painted = draft.obj.get(Part, caught.part).name
            notes.append(f"A surface rides on one part: painted '{painted}' and left out {others}.")
        if self.mirror_axis is not None:
            notes += self._add_mirrored(draft, surface, caught, self.mirror_axis, progress)
        return Outcome(surface.id, notes)

    def subtract(self, draft: Draft, progress: Progress) -> Outcome:
        active = self._active(draft)
        surfaces = erasable(self.workspace, draft.obj, self.kind)
        changed = []
        for index, surface in enumerate(surfaces):
            progress(index / len(surfaces), "Erasing")
            erased = self._erase(draft, self.stage, self.stroke, surface)
            if self.mirror_axis is not None:
                image = self.stroke.mirrored(self.stage, surface.part, self.mirror_axis)
                for target in filter(None, (surface, _twin(draft, surface))):
                    erased |= self._erase(draft, self.stage.at_rest(), image, target)
            if erased:
                changed.append(surface.id)
        if not changed:
            what = f"'{active.name}'" if active else f"a {KIND_NAMES[self.kind]} surface"
            raise EditError(f"No part of {what} shows there, so there is nothing to subtract.")
        return Outcome(changed[0])

    def _active(self, draft: Draft) -> Surface | None:
        """Asked late, since an earlier gesture may have finished in the background meanwhile."""
        surface = active_surface(self.workspace, self.kind)
        return surface and draft.obj.find(Surface, surface.id)

    def _fits(self, surface: Surface, caught: Catch) -> bool:
        """A stretch of floor may ride on any part, as the place to stand does on a door."""
        if caught.part is None or not surface.patches:
            return True
        mover = self.stage.mover(caught.part)
        if self.stage.mover(surface.part) != mover:
            return False
        if mover or surface.part in (None, caught.part) or self.stage.obj.portable:
            return True
        # Two parts with no joints yet may well be two doors, unless the paint runs on.
        return any(is_near(patch, caught.pieces, _RUNS_ON_M) for patch in surface.patches)

    def _name(self, part_id: str | None) -> str:
        part = self.stage.obj.find(Part, part_id)
        if self.kind == "interaction" and self.stage.obj.mover(part_id):
            return "Handle"
        if self.kind == "interaction" and self.stage.obj.portable:
            return "Grip"
        if part is None or len(self.stage.obj.parts) == 1:
            return KIND_NAMES[self.kind]
        link = {"interaction": "", "positive": " on", "negative": " of"}[self.kind]
        return f"{KIND_NAMES[self.kind]}{link} {part.name}"

    def _new(self, draft: Draft, name: str, exact: bool) -> Surface:
        return draft.update(add_surface(draft, name, self.kind), exact=exact)

    @staticmethod
    def _paint(
        draft: Draft, stage: Stage, surface: Surface, caught: Catch, progress: Progress
    ) -> Surface:
        if caught.part and not surface.patches:
            surface = draft.update(surface, part=caught.part)
        to_rest = stage.to_rest(surface.part)
        return paint(draft, surface.id, [piece.moved(to_rest) for piece in caught.pieces], progress)

    def _add_mirrored(
        self, draft: Draft, surface: Surface, caught: Catch, axis: int, progress: Progress
    ) -> list[str]:
        stage = self.stage.at_rest()
        try:
            stroke = self.stroke.mirrored(self.stage, surface.part, axis)
            image = catch(stage, stroke, caught.part, progress)
        except EditError:
            return ["There is nothing to paint on the other side, so this was not mirrored."]
        notes = []
        if not self._fits(surface, image):
            surface = _twin(draft, surface) or self._new(draft, _twin_name(surface), surface.exact)
            notes.append(f"The other side is another part, so it went to '{surface.name}'.")
            if not self._fits(surface, image):
                surface = self._new(draft, surface.name, surface.exact)
        self._paint(draft, stage, surface, image, progress)
        return notes

    def _erase(self, draft: Draft, stage: Stage, stroke: Stroke, surface: Surface) -> bool:
        if stroke.region is None:
            current = draft.obj.get(Surface, surface.id)
            if hit := stage.patch_under(stroke.view.ray(stroke.pixel), [current]):
                replace_patch(draft, surface.id, hit.index)
            return hit is not None
        through = stroke.through or stroke.ground == "floor"
        occluders = None if through else stage.meshes_about(surface.part)
        view = stage.view_at_rest(stroke.view, surface.part)
        return erase(draft, surface.id, Eraser(view, stroke.region, occluders))


def _twin_name(surface: Surface) -> str:
    return f"{surface.name} (mirrored)"


def _twin(draft: Draft, surface: Surface) -> Surface | None:
    twins = (
        s for s in draft.obj.surfaces if (s.name, s.kind) == (_twin_name(surface), surface.kind)
    )
    return next(twins, None)

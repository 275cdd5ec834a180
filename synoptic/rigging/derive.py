"""Influence surfaces that are worked out from the object, and kept up to date with it."""

from collections.abc import Collection

from synoptic.errors import EditError
from synoptic.model import Draft, Part, Patch, Reach, Slot, Surface, Sweep, SynopticObject
from synoptic.model.edits.surfaces import add_surface, floor_patches
from synoptic.model.surfaces import SurfaceKind
from synoptic.progress import Progress, portion, silent
from synoptic.rigging.floors import standing_floor, swept_floor


def derive_sweep(draft: Draft, part_id: str, progress: Progress = silent) -> Surface:
    """The negative surface of the floor that a part passes over. Deriving again updates it.

    Given a part that only rides on a jointed one, it is the sweep of that one.
    """
    part = draft.obj.mover(part_id) or draft.obj.get(Part, part_id)
    return _derive(draft, Sweep(part.id), f"{part.name} Sweep", "negative", progress)


def derive_reach(draft: Draft, target_id: str, progress: Progress = silent) -> Surface:
    """The positive surface from which a body reaches a surface or a slot."""
    target = draft.obj.by_id.get(target_id)
    if not isinstance(target, Slot) and getattr(target, "kind", None) != "interaction":
        raise EditError(
            "A standing area is for an interaction surface or a slot. Select one first."
        )
    name = f"Stand for {draft.obj.by_id[target_id].name}"
    return _derive(draft, Reach(target_id), name, "positive", progress)


def refresh_derived(
    draft: Draft, progress: Progress = silent, only: Collection[str] | None = None
) -> None:
    """Work out derived surfaces again. One that no longer has an answer is left empty."""
    surfaces = [s for s in draft.obj.surfaces if s.derived and (only is None or s.id in only)]
    for number, surface in enumerate(surfaces):
        report = portion(progress, number / len(surfaces), (number + 1) / len(surfaces))
        try:
            patches = _patches(draft.obj, surface.derived, report) if surface.derived else ()
        except EditError:
            patches = ()
        if patches != surface.patches:
            draft.update(surface, patches=patches)


def take_over(draft: Draft, surface_id: str) -> Surface:
    """Keep a derived surface as it is now, to be changed by hand."""
    surface = draft.obj.get(Surface, surface_id)
    if surface.derived is None:
        raise EditError(f"'{surface.name}' is not derived, so it is already yours to change.")
    return draft.update(surface, derived=None)


def inputs(obj: SynopticObject, source: Sweep | Reach) -> object:
    """All that a derived surface depends on, to be compared for equality."""
    if isinstance(source, Sweep):
        return obj.get(Part, source.part).joint, [part.shapes for part in obj.subtree(source.part)]
    target = obj.by_id[source.target]
    assert isinstance(target, Slot | Surface)
    place = target.point if isinstance(target, Slot) else target.patches
    mover = obj.mover(target.part)
    parts = [(part.id, part.parent, part.shapes, part.joint is None) for part in obj.parts]
    return place, target.part, mover and mover.joint, parts, obj.portable


def _derive(
    draft: Draft, source: Sweep | Reach, name: str, kind: SurfaceKind, progress: Progress
) -> Surface:
    patches = _patches(draft.obj, source, progress)
    surface = next((s for s in draft.obj.surfaces if s.derived == source), None)
    return draft.update(surface or add_surface(draft, name, kind), patches=patches, derived=source)


def _patches(obj: SynopticObject, source: Sweep | Reach, progress: Progress) -> tuple[Patch, ...]:
    if isinstance(source, Sweep):
        return tuple(floor_patches(swept_floor(obj, source.part, progress)))
    return tuple(floor_patches(standing_floor(obj, source.target, progress)))

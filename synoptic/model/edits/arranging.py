"""Naming the object, and changing what its things ride on and what they are for."""

from synoptic.errors import EditError
from synoptic.model.draft import Draft
from synoptic.model.edits.parts import reparent
from synoptic.model.edits.roles import bind
from synoptic.model.machines import Role
from synoptic.model.objects import Slot, SynopticObject
from synoptic.model.parts import Part
from synoptic.model.surfaces import Surface, SurfaceKind


def rename_object(draft: Draft, name: str) -> None:
    if not (name := " ".join(name.split())):
        raise EditError("The object needs a name. Type one, or press Esc to keep the old one.")
    draft.set(name=name)


def ride_on(draft: Draft, rider: Part | Surface | Slot, part_id: str | None) -> None:
    """None is the object as a whole. The rider stays where it is at rest."""
    if isinstance(rider, Part):
        reparent(draft, rider.id, part_id)
    else:
        draft.update(rider, part=part_id)


def roles_filled_by(obj: SynopticObject, target_id: str) -> list[Role]:
    return [role for role in obj.roles if target_id in role.targets]


def set_surface_kind(draft: Draft, surface_id: str, kind: SurfaceKind) -> list[Role]:
    """It is no longer derived, and leaves its roles, which are of the old kind. Returns those."""
    surface = draft.obj.get(Surface, surface_id)
    if surface.kind == kind:
        return []
    draft.update(surface, kind=kind, derived=None)
    return [unbind(draft, role, surface_id) for role in roles_filled_by(draft.obj, surface_id)]


def unbind(draft: Draft, role: Role, target_id: str) -> Role:
    return bind(draft, role.id, *(other for other in role.targets if other != target_id))

"""Binding roles to geometry."""

from synoptic.model.draft import Draft
from synoptic.model.integrity import role_kind
from synoptic.model.machines import Role
from synoptic.model.objects import Slot
from synoptic.model.parts import Part
from synoptic.model.surfaces import Surface


def bind(draft: Draft, role_id: str, *target_ids: str) -> Role:
    """Fill the role with exactly these parts, surfaces or slots."""
    return draft.update(draft.obj.get(Role, role_id), targets=tuple(dict.fromkeys(target_ids)))


def role_for(draft: Draft, target: Part | Surface | Slot) -> Role:
    """A role that the target fills, made for it if there is none."""
    for role in draft.obj.roles:
        if target.id in role.targets:
            return role
    name = draft.new_name(Role, target.name)
    return draft.add(Role, name, kind=role_kind(target), targets=(target.id,))

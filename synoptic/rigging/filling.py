"""Filling the roles of a template with derived surfaces."""

from synoptic.model import Draft, Part, Perform, Role, Surface, SynopticObject
from synoptic.model.edits.roles import bind
from synoptic.progress import Progress, silent
from synoptic.rigging.derive import derive_reach, derive_sweep


def _origins(obj: SynopticObject, role: Role) -> list[str]:
    origin = obj.find(Role, role.derive_from)
    if origin is None:
        return []
    if role.kind == "negative":
        return [part.id for part in obj.bound(Part, origin.id) if part.joint]
    if role.kind == "positive" and origin.kind == "slot":
        return list(origin.targets)
    painted = [surface.id for surface in obj.bound(Surface, origin.id) if surface.patches]
    return painted if role.kind == "positive" else []


def needs_joint(obj: SynopticObject, role: Role) -> bool:
    """Whether some step works the part that fills it."""
    steps = (t.trigger.step for t in obj.transitions if isinstance(t.trigger, Perform))
    return any(step.role == role.id and step.travel is not None for step in steps)


def can_derive(obj: SynopticObject, role: Role) -> bool:
    return bool(_origins(obj, role))


def derive_role(draft: Draft, role_id: str, progress: Progress = silent) -> None:
    role = draft.obj.get(Role, role_id)
    derive = derive_sweep if role.kind == "negative" else derive_reach
    surfaces = [derive(draft, origin, progress) for origin in _origins(draft.obj, role)]
    bind(draft, role.id, *(surface.id for surface in surfaces))

"""Which geometry stands out, given what is selected."""

from collections.abc import Iterator, Sequence
from typing import Literal

from editor.tools.overlay import HIGHLIGHT, Color
from synoptic.model import DriveJoint, Part, Perform, Role, ShowPart, SynopticObject, Transition

Emphasis = Literal["selected", "bound"]  # bound: it fills the role of a selected step
EMPHASIS_COLORS: dict[Emphasis, Color] = {"selected": HIGHLIGHT, "bound": (0.1, 0.88, 0.92, 1.0)}


def emphasised(obj: SynopticObject, selection: Sequence[str]) -> dict[str, Emphasis]:
    found: dict[str, Emphasis] = {}
    for entity_id in selection:
        for role_id in _roles(obj, entity_id):
            if role := obj.find(Role, role_id):
                found |= dict.fromkeys(role.targets, "bound")
    found |= dict.fromkeys(selection, "selected")
    for entity_id, emphasis in list(found.items()):
        if (part := obj.find(Part, entity_id)) and not part.shapes:  # only its children can show it
            for child in obj.subtree(part.id):
                found.setdefault(child.id, emphasis)
    return found


def _roles(obj: SynopticObject, entity_id: str) -> Iterator[str | None]:
    yield entity_id
    if transition := obj.find(Transition, entity_id):
        if isinstance(transition.trigger, Perform):
            yield transition.trigger.step.role
        for effect in transition.effects:
            if isinstance(effect, DriveJoint | ShowPart):
                yield effect.role

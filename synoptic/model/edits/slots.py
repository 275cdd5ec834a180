"""Slots, and what starts in them."""

from numpy.typing import ArrayLike

from synoptic.geometry.frames import vec3
from synoptic.model.draft import Draft
from synoptic.model.objects import Slot, SynopticObject


def add_slot(draft: Draft, point: ArrayLike, part_id: str | None, name: str = "Slot") -> Slot:
    """The object's capacity grows, if need be, so that each slot can hold something."""
    slot = draft.add(Slot, draft.new_name(Slot, name), point=vec3(point), part=part_id)
    _make_room(draft)
    return slot


def fill_slot(draft: Draft, slot_id: str, content: SynopticObject | None) -> Slot:
    """Start with a copy of another object in the slot. The capacity grows to fit it."""
    slot = draft.update(draft.obj.get(Slot, slot_id), content=content)
    _make_room(draft)
    return slot


def _make_room(draft: Draft) -> None:
    needed = sum(slot.content.size if slot.content else 1 for slot in draft.obj.slots)
    draft.set(capacity=max(draft.obj.capacity, needed))

"""Rigging what opens: handles, slots and a template for each door, drawer and lid."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from synoptic.autorig.clearing import cleared, is_clear
from synoptic.autorig.freeing import add_tray, tray_boards
from synoptic.autorig.guess import Choice, Guess, removable, stated
from synoptic.autorig.motions import Motion, odds
from synoptic.autorig.movers import Mover
from synoptic.autorig.painting import bare_patches, hand_for, handle_patches
from synoptic.autorig.places import EASY_HEIGHTS_M, Spot, make_room, shelf_spots, spots_behind
from synoptic.autorig.signs import SURE
from synoptic.autorig.survey import OUT
from synoptic.autorig.wiring import disown, link_using, unwire, wire
from synoptic.behavior.templates import load_template
from synoptic.behavior.templates.library import Template
from synoptic.errors import EditError
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh
from synoptic.model import Draft, Joint, Part, Shape, Slot, Surface, SynopticObject, TemplateLink
from synoptic.model.edits.joints import set_joint
from synoptic.model.edits.slots import add_slot, fill_slot
from synoptic.model.edits.surfaces import add_surface
from synoptic.model.edits.transform import transformed_joint
from synoptic.progress import Progress
from synoptic.rigging.derive import refresh_derived
from synoptic.rigging.hinging import subtree_mesh

_MOST_SLOTS = 9
_INTO_DRAWER_M = 0.14


@dataclass(eq=False)
class Opening:
    """One mover as it is being rigged. Its methods stay usable as edits afterwards."""

    mover: Mover
    mesh: Mesh  # where it was surveyed
    anchor: Shape  # one of its shapes then, which tells how it has been moved since
    handle: str
    slots: list[str]
    template: Template

    def placement(self, obj: SynopticObject) -> Array | None:
        shapes = (shape for part in obj.subtree(self.mover.part) for shape in part.shapes)
        now = next((shape for shape in shapes if shape.mesh == self.anchor.mesh), None)
        return None if now is None else now.to_object @ np.linalg.inv(self.anchor.to_object)

    def move_by(self, motion: Motion, draft: Draft, progress: Progress) -> None:
        if (placement := self.placement(draft.obj)) is None:
            raise EditError(
                f"The {self.mover.name.lower()} has been reshaped since it was guessed. "
                "Give it a joint with the Joint tool."
            )
        joint, *others = (
            transformed_joint(j, placement) for j in (motion.joint, *motion.fallbacks)
        )
        if not self.mover.given:
            placed = Motion(motion.label, joint, motion.score, tuple(others))
            joint = cleared(draft.obj, self.mover.part, placed, progress).joint
        set_joint(draft, self.mover.part, joint)
        if not self.mover.found.handles and (handle := draft.obj.find(Surface, self.handle)):
            patches, _ = bare_patches(self.mover.plate, motion.joint, self.mesh)
            draft.update(handle, patches=tuple(p.transformed(placement) for p in patches))
        if link_using(draft.obj, self.mover.part):
            refresh_derived(draft, progress)
        else:
            self.use(self.template, draft, progress)

    def moves_by(self, motion: Motion, obj: SynopticObject) -> bool:
        part, placement = obj.find(Part, self.mover.part), self.placement(obj)
        if part is None or part.joint is None or placement is None:
            return False
        theirs = part.joint
        if self.mover.given and not np.allclose(theirs.limits, motion.joint.limits, atol=1e-4):
            return False  # its readings differ only in their limits
        return any(
            ours.type == theirs.type
            and np.allclose([theirs.point, theirs.axis], [ours.point, ours.axis], atol=1e-4)
            for ours in (transformed_joint(j, placement) for j in (motion.joint, *motion.fallbacks))
        )

    def fix(self, draft: Draft, progress: Progress) -> None:
        unwire(draft, link_using(draft.obj, self.mover.part))
        set_joint(draft, self.mover.part, None)
        refresh_derived(draft, progress)

    def is_fixed(self, obj: SynopticObject) -> bool:
        return (part := obj.find(Part, self.mover.part)) is not None and part.joint is None

    def use(self, template: Template, draft: Draft, progress: Progress) -> None:
        obj, part_id = draft.obj, self.mover.part
        unwire(draft, link_using(obj, part_id))
        slots = [slot for slot_id in self.slots if (slot := obj.find(Slot, slot_id))]
        low_m, high_m = EASY_HEIGHTS_M
        slots = [slot for slot in slots if low_m < slot.point[2] < high_m] or slots
        handle = obj.find(Surface, self.handle)
        knob = obj.mover(handle.part) if handle else None
        fillers = {
            "part": [part_id],
            "interaction": [handle.id] if handle else [],
            "Knob": [knob.id] if knob and knob.id != part_id else [],
            "slot": [slot.id for slot in slots],
        }
        before = draft.obj
        wire(draft, template, fillers, self.mover.name, progress)
        if "door" in template.obj.tags and not self.mover.plate.is_passage:
            disown(draft, before, template)
        goods = [prop.object for prop in template.obj.props if prop.place == "hand"]
        if goods and len(slots) > 1 and not any(slot.content for slot in slots):
            easiest = min(slots, key=lambda slot: abs(slot.point[2] - 1.0))
            fill_slot(draft, easiest.id, goods[0])

    def uses(self, template: Template, obj: SynopticObject) -> bool:
        link = obj.find(TemplateLink, link_using(obj, self.mover.part))
        return link is not None and link.source == template.source

    def motion_guess(self, motions: list[Motion]) -> Guess:
        mover = self.mover
        # The usual corrections come first: the other side, the other way and the other kind.
        first, *others = motions
        other_kind = [m for m in others if m.joint.type != first.joint.type][:1]
        usual = [m for m in others if _is_usual_correction(first.joint, m.joint)][:2]
        motions = list(dict.fromkeys([first, *usual, *other_kind, *others]))
        chances = odds(motions) * mover.found.confidence
        choices = [
            Choice(m.label, partial(self.move_by, m), partial(self.moves_by, m), float(chance))
            for m, chance in zip(motions, chances, strict=True)
        ]
        still = Choice("Stays still", self.fix, self.is_fixed, 1 - mover.found.confidence)
        choices.insert(2 if mover.found.confidence < SURE else len(choices), still)
        return Guess(mover.name, mover.part, tuple(choices))


def _is_usual_correction(joint: Joint, other: Joint) -> bool:
    """Along the same line but the other way about: either its side or its swing differs."""
    return other.type == joint.type and np.dot(other.axis, joint.axis) < -0.7


def prepare(
    draft: Draft, mover: Mover, template: Template | None, progress: Progress
) -> tuple[Opening, list[Guess]]:
    """Paint its handle and place its slots. With no template it gets the plain one of its kind."""
    plate, drawer = mover.plate, mover.is_drawer
    mesh = subtree_mesh(draft.obj, mover.part)
    guesses = [_paint_handle(draft, mover, mesh)]
    template = template or load_template("drawer" if drawer else "door")
    spots: list[Spot] = []
    if drawer:
        back = float((mesh.vertices @ plate.side.axes[OUT]).min())
        only_front = plate.level - back < 0.1 and not mover.given
        if only_front and (boards := tray_boards(plate, back)):
            tray = add_tray(draft, mover.part, boards)
            if is_clear(draft.obj, mover.part):
                label = "Added, as only its front was modelled"
                guesses.append(removable(f"{mover.name}'s box", label, [tray.id], 0.7))
            else:
                draft.remove(tray.id)
        spots = shelf_spots(draft.obj, plate, plate.level - _INTO_DRAWER_M, mover.part)
    elif not plate.is_passage and not plate.side.is_top:
        spots = spots_behind(draft.obj, plate, mesh)
        low_m, high_m = EASY_HEIGHTS_M
        easy = any(low_m < point[2] < high_m for point, _ in spots)
        wanted = any(role.kind == "slot" for role in template.obj.roles)
        if wanted and not easy and make_room(draft, plate, progress):
            spots = spots_behind(draft.obj, plate, mesh)
            guesses.append(stated("Inside", "Shelving added", 0.7, "It had none within reach."))
    spots = sorted(spots, key=lambda spot: abs(spot[0][2] - 1.0))[:_MOST_SLOTS]
    name = f"In {mover.name.lower()}" if drawer else "Shelf"
    slots = [draft.update(add_slot(draft, *spot, name), open=False).id for spot in spots]
    handle = guesses[0].subject or ""
    anchor = next(shape for part in draft.obj.subtree(mover.part) for shape in part.shapes)
    return Opening(mover, mesh, anchor, handle, slots, template), guesses


def _paint_handle(draft: Draft, mover: Mover, mesh: Mesh) -> Guess:
    plate, handles = mover.plate, mover.found.handles
    patches = handle_patches(plate, handles, mesh) if handles else []
    hand = hand_for(handles[0]) if handles else "auto"
    label, confidence = "The bar" if handles and handles[0].is_bar else "The knob", 0.9
    if not patches:
        patches, hand = bare_patches(plate, mover.motions[0].joint, mesh)
        label = "None, so it is pushed" if hand == "push" else "None, so its edge is held"
        confidence = 0.7
    elif not handles[0].is_sure:
        label, confidence = "The finger pull", 0.6
    surface = add_surface(draft, "Handle", "interaction", patches, _bearer(draft.obj, mover))
    name = surface.name if surface.name == "Handle" else f"{mover.name} handle"
    draft.update(surface, hand=hand, name=name)
    return removable(f"{mover.name}'s handle", label, [surface.id], confidence)


def _bearer(obj: SynopticObject, mover: Mover) -> str:
    """The part that the handle is on: a lever may have come with a joint of its own."""
    survey = mover.plate.side.survey
    if mover.given and mover.found.handles:
        bump = mover.found.handles[0]
        pieces = mover.plate.side.relief.within(bump.tip_low, bump.tip_high).piece
        part = survey.parts[survey.part_of_piece[np.bincount(pieces[pieces >= 0]).argmax()]]
        if any(above.id == mover.part for above in obj.lineage(part.id)):
            return part.id
    return mover.part

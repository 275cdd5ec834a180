"""The auto-rig from start to finish."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from synoptic.autorig.grips import study_holdable
from synoptic.autorig.guess import Choice, Guess, removable, stated
from synoptic.autorig.judging import Judge
from synoptic.autorig.kinds import fridge_odds, named_template
from synoptic.autorig.making_way import make_way
from synoptic.autorig.movers import Mover, find_movers
from synoptic.autorig.opening import Opening, prepare
from synoptic.autorig.painting import control_patches
from synoptic.autorig.places import find_seat, top_spots
from synoptic.autorig.placing import lift_m, place
from synoptic.autorig.still import rig_holdable, seat_guess
from synoptic.autorig.survey import OUT, Survey
from synoptic.autorig.wiring import opens, seats, take_back_unfilled
from synoptic.behavior.templates import apply_template, load_template
from synoptic.behavior.templates.library import Template
from synoptic.errors import EditError
from synoptic.model import Draft
from synoptic.model.edits.slots import add_slot
from synoptic.model.edits.surfaces import add_surface
from synoptic.progress import Progress, portion, silent

_HIGHEST_BENCH_M = 0.62


def auto_rig(
    draft: Draft,
    template: Template | None = None,
    progress: Progress = silent,
    *,
    trials: int = 2,
    turn: bool = False,
    mount: bool = False,
) -> list[Guess]:
    """Guess what moves and how the object is used, and rig it so. What it already has is kept.

    Each door's first action is tried `trials` times. With `turn`, the front that is found is
    turned to face -Y; with `mount`, something too low to open standing up is lifted off the floor.
    """
    if not any(part.triangles for part in draft.obj.parts):
        raise EditError("There is no mesh to rig. Import one, or block one out, first.")
    progress(0.0, "Looking it over")
    template = template or take_back_unfilled(draft)
    survey = Survey(draft.obj)
    movers = []
    if template is None or opens(template):
        movers = find_movers(draft, survey, template is not None, portion(progress, 0.02, 0.2))
    if movers:  # which may have been shut since
        survey = movers[0].plate.side.survey
    judge = Judge(trials, portion(progress, 0.4, 1.0))
    rig = _Rig(draft, survey, template, judge, portion(progress, 0.2, 0.4), turn, mount)
    return rig.moving(movers) if movers else rig.still()


@dataclass(frozen=True)
class _Rig:
    draft: Draft
    survey: Survey
    template: Template | None
    judge: Judge
    progress: Progress
    turn: bool
    mount: bool

    def moving(self, movers: list[Mover]) -> list[Guess]:
        draft = self.draft
        used = {target for role in draft.obj.roles for target in role.targets}
        fresh = [mover for mover in movers if mover.part not in used]
        if not fresh:
            return []
        draft.set(portable=False)
        fridge = 0.0 if self.template or used else fridge_odds(draft.obj, movers)
        first = self.template or (load_template("fridge") if fridge > 0.5 else None)
        if first:
            fresh.sort(key=lambda mover: mover.is_drawer != ("drawer" in first.obj.tags))
        # Only the template's own door is told to make room for shelves and is stocked.
        prepared = [
            prepare(
                draft, mover, first if mover is fresh[0] else None, portion(self.progress, 0, 0)
            )
            for mover in fresh
        ]
        openings = [opening for opening, _ in prepared]
        extras = [guess for _, guesses in prepared for guess in guesses]
        if not used:
            extras += [*self._controls(movers), *self._tops(movers), *self._placing(fresh)]
        for number, opening in enumerate(openings):
            stage = portion(self.progress, number / len(openings), (number + 1) / len(openings))
            opening.use(opening.template, draft, stage)
        extras += [guess for opening in openings for guess in make_way(draft, opening, openings)]
        guesses = []
        for opening in openings:
            motions, verdict = self.judge.settle(draft, opening)
            guess = opening.motion_guess(motions)
            note = f"{opening.mover.note} {verdict.note}".strip()
            guesses.append(replace(guess, note=note, failed=verdict.failures > 0))
        if fridge > 0.1:
            guesses.append(_fridge_guess(openings[0], fridge))
        return guesses + extras

    def still(self) -> list[Guess]:
        draft, template = self.draft, self.template
        if draft.obj.actions:
            return []
        if template.obj.portable if template else draft.obj.portable:
            thing = study_holdable(self.survey)
            name = thing.template
            if name == "pick-up":
                name = named_template(draft.obj, ("food", "cup", "bottle")) or name
            if template:
                thing = replace(thing, confidence=1.0)
            template = template or load_template(name)
            return self._checked(rig_holdable(draft, self.survey, thing, template, self.progress))
        seat = find_seat(self.survey) if template is None or seats(template) else None
        if seat and (template or seat.confidence > 0.5):
            placement = place(draft, seat.front if self.turn else None)
            seat = replace(seat, confidence=1.0) if template else seat
            guess = seat_guess(seat, template or load_template("seat"), placement)
            guess.choices[0].apply(draft, self.progress)
            return self._checked([guess])
        advice = "If something does, mark it with the Part or the Cut tool."
        if not template:
            advice = "If it opens, give it a template and auto-rig it again: weaker signs then do."
        guesses = [stated("Moving parts", "None found", 0.8, advice), *self._tops([])]
        if seat and seat.pad.triangles[..., 2].max() < _HIGHEST_BENCH_M:
            guess = seat_guess(seat, load_template("seat"), np.eye(4))
            guesses.append(replace(guess, choices=guess.choices[::-1]))
        if template:
            apply_template(draft, template)
        return guesses

    def _checked(self, guesses: list[Guess]) -> list[Guess]:
        verdict = self.judge.try_out(self.draft.obj, self.draft.obj.templates[-1].id)
        return [replace(guesses[0], note=verdict.note, failed=verdict.failures > 0), *guesses[1:]]

    def _controls(self, movers: list[Mover]) -> list[Guess]:
        plate, obj = movers[0].plate, self.draft.obj
        if plate.side.is_top or plate.is_passage:
            return []
        patches = control_patches(plate.side, [mover.plate for mover in movers])
        fixed = [part for part in obj.parts if not obj.mover(part.id)]
        if not patches or not fixed:
            return []
        body = max(fixed, key=lambda part: part.triangles)
        surface = add_surface(self.draft, "Knobs and buttons", "interaction", patches, body.id)
        return [removable(surface.name, f"{len(patches)} painted", [surface.id], 0.7)]

    def _tops(self, movers: list[Mover]) -> list[Guess]:
        if self.survey.obj.slots or any(mover.plate.is_passage for mover in movers):
            return []
        fixed = np.ones(len(self.survey.part_of_piece), bool)
        for mover in movers:
            fixed &= ~mover.found.load.pieces
        obj = self.draft.obj
        spots = [
            s for s in top_spots(self.survey, fixed) if s[1] in obj.by_id and not obj.mover(s[1])
        ]
        ids = [add_slot(self.draft, *spot, "Top").id for spot in spots]
        return [removable("Top", "Slots for putting things down", ids, 0.8)] if ids else []

    def _placing(self, movers: list[Mover]) -> list[Guess]:
        plate = movers[0].plate
        front = plate.side.axes[OUT]
        if plate.side.is_top:  # a lid is lifted from the side away from its hinge
            front = np.cross(front, movers[0].motions[0].joint.axis)
        elif plate.is_passage or plate.side in self.survey.slants:
            among = [wall.axes[OUT] for wall in self.survey.walls]
            front = next(out for out in among if abs(out @ front) > 0.6)
        lift = lift_m(self.draft.obj, movers) if self.mount else 0.0
        place(self.draft, front if self.turn else None, lift)
        note = "It is too low to open standing up. Give --mount 0 to leave it on the floor."
        return [stated("Height", f"Mounted {lift:g} m up", 0.7, note)] if lift else []


def _fridge_guess(opening: Opening, fridge: float) -> Guess:
    kinds = [
        ("A fridge", load_template("fridge"), fridge),
        ("A cupboard", load_template("door"), 1 - fridge),
    ]
    choices = [
        Choice(label, partial(opening.use, template), partial(opening.uses, template), chance)
        for label, template, chance in kinds
    ]
    return Guess("What it is", None, tuple(choices if fridge > 0.5 else choices[::-1]))

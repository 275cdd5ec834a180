"""A door's actions first shut whatever, left open below it, is where an agent has to stand."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely

from synoptic.autorig.guess import Choice, Guess
from synoptic.autorig.opening import Opening
from synoptic.autorig.survey import OUT
from synoptic.autorig.wiring import calls_to, drop_calls
from synoptic.errors import EditError
from synoptic.geometry.frames import transform_points
from synoptic.model import Action, Draft, OnAction, Part, Perform, State, Surface, SynopticObject
from synoptic.model.edits.actions import connect
from synoptic.model.edits.machines import machine_of, transitions_of
from synoptic.model.edits.paths import insert_step
from synoptic.progress import Progress, silent
from synoptic.rigging.floors import swept_floor
from synoptic.rigging.hinging import subtree_mesh

_LANE_M = 0.6  # in front of a handle, where the arm and the body go
_LEAST_OVERLAP_M2 = 0.03
_SHUT_TRAVEL = 0.02


@dataclass(frozen=True)
class _Stroke:
    """An action whose own path moves a part."""

    action: Action
    role: str
    shuts: bool


def _strokes(obj: SynopticObject, opening: Opening) -> list[_Stroke]:
    part = obj.find(Part, opening.mover.part)
    return [
        _Stroke(action, step.role, step.travel == 0)
        for action in obj.actions
        for transition in transitions_of(obj, action.path)
        if isinstance(transition.trigger, Perform)
        and (step := transition.trigger.step).travel is not None
        and step.role
        and part in obj.bound(Part, step.role)
    ]


def _in_the_way(obj: SynopticObject, opening: Opening, others: list[Opening]) -> list[Opening]:
    """A drawer comes straight out, so it can be pulled from beside whatever is open."""
    mover, handle = opening.mover, obj.find(Surface, opening.handle)
    joint, placement = obj.get(Part, mover.part).joint, opening.placement(obj)
    if mover.is_drawer or mover.plate.side.is_top or not (handle and joint) or placement is None:
        return []
    grip = handle.triangles.mean(axis=(0, 1))
    values = map(joint.value_at, np.linspace(0, 1, 7).tolist())
    track = np.array([transform_points(joint.motion(value), grip) for value in values])
    out = _LANE_M * placement[:3, :3] @ mover.plate.side.axes[OUT]
    lane = shapely.MultiPoint(np.vstack([track, track + out])[:, :2]).convex_hull
    return [
        other
        for other in others
        if subtree_mesh(obj, other.mover.part).vertices[:, 2].max() < grip[2]
        and lane.intersection(swept_floor(obj, other.mover.part)).area > _LEAST_OVERLAP_M2
    ]


def _shutters(obj: SynopticObject, openings: list[Opening]) -> list[_Stroke]:
    return [stroke for each in openings for stroke in _strokes(obj, each) if stroke.shuts]


@dataclass(frozen=True)
class _Room:
    """A door, and those below it that are in its way. Its methods stay usable as edits."""

    opening: Opening
    below: list[Opening]

    def calls(self, obj: SynopticObject) -> list[str]:
        paths = {stroke.action.path for stroke in _strokes(obj, self.opening)}
        found = calls_to(obj, [stroke.action.id for stroke in _shutters(obj, self.below)])
        return [call for call in found if machine_of(obj, call) in paths]

    def reach_past(self, draft: Draft, _: Progress = silent) -> None:
        drop_calls(draft, self.calls(draft.obj))

    def shut_first(self, draft: Draft, _: Progress = silent) -> None:
        self.reach_past(draft)
        own, theirs = _strokes(draft.obj, self.opening), _shutters(draft.obj, self.below)
        if not (own and theirs):
            raise EditError("One of them no longer opens. Give it a hinge or a slide again first.")
        for stroke, shutter in product(own, theirs):
            call = insert_step(draft, stroke.action.path, 0, OnAction(shutter.action.id))
            source, target = (draft.obj.get(State, end) for end in (call.source, call.target))
            guard = f"travel({shutter.role}) < {_SHUT_TRAVEL}"
            connect(draft, source, target, guard=guard, priority=1)


def make_way(draft: Draft, opening: Opening, among: list[Opening]) -> list[Guess]:
    others = [other for other in among if other is not opening and _shutters(draft.obj, [other])]
    below = _in_the_way(draft.obj, opening, others)
    if not (below and _strokes(draft.obj, opening)):
        return []
    room = _Room(opening, below)
    room.shut_first(draft)
    names = " and ".join(other.mover.name.lower() for other in below)
    choices = (
        Choice(f"Shuts the {names} first", room.shut_first, lambda obj: bool(room.calls(obj)), 0.8),
        Choice("Reaches past", room.reach_past, lambda obj: not room.calls(obj), 0.2),
    )
    note = "When open, it is in the agent's way."
    return [Guess(f"Room at the {opening.mover.name.lower()}", below[0].mover.part, choices, note)]

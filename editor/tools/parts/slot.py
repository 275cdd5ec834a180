"""Clicking a shelf to place a slot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from editor.tools.drawing import circle, label
from editor.tools.overlay import HIGHLIGHT, Drawing, Lines, faded, polyline
from editor.tools.parts.picking import hit_under
from editor.tools.parts.study import MeshStudy
from editor.tools.tool import Option, Pointer, Toggle, Tool
from editor.workspace import Workspace
from synoptic.errors import EditError
from synoptic.geometry.frames import UP, transform_directions, transform_points
from synoptic.geometry.view import View
from synoptic.model import Draft, Slot
from synoptic.model.edits.slots import add_slot
from synoptic.progress import Progress
from synoptic.rigging.cutouts import add_shelves, hollow_out, shelves_in
from synoptic.rigging.shelves import Place, place_at


@dataclass(frozen=True)
class _Opened:
    before: Mapping[str, float]
    after: Mapping[str, float]


class SlotTool(Tool):
    id = "slot"
    title = "Slot"
    icon = "mdi6.tray-arrow-down"
    shortcut = "L"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._opened: _Opened | None = None
        self._opens_doors = True
        self._study = MeshStudy(workspace, self.changed.emit, pieces=False)
        self._hovered: Place | None = None

    @property
    def hint(self) -> str:
        if self._hovered and self._hovered.hollow:
            return (
                "This is solid behind its door. Click to hollow it out and put a slot on a shelf."
            )
        if self._hovered and self._hovered.shelf:
            return "There is no shelf here. Click to add one, with a slot on it."
        return "Click a shelf or a top to put a slot on it."

    @property
    def opens_doors(self) -> bool:
        return self._opens_doors

    @opens_doors.setter
    def opens_doors(self, value: bool) -> None:
        self.deactivate()
        self._opens_doors = value
        self.activate()

    def options(self) -> Sequence[Option]:
        return [Toggle("opens_doors", "Open doors", "Hold everything open, to see the shelves.")]

    def activate(self) -> None:
        workspace = self.workspace
        if self._opens_doors and self._opened is None:
            wide = {part.id: part.joint.open_value for part in workspace.obj.parts if part.joint}
            self._opened = _Opened(workspace.joints, wide)
            workspace.try_joints(wide)

    def deactivate(self) -> None:
        if self._opened and self.workspace.joints == self._opened.after:
            self.workspace.try_joints(self._opened.before)
        self._opened = self._hovered = None

    def hover(self, pointer: Pointer | None) -> None:
        try:
            self._hovered = self._place(pointer) if pointer and self._study.ready() else None
        except EditError:
            self._hovered = None

    def press(self, pointer: Pointer) -> None:
        workspace = self.workspace
        try:
            place = self._place(pointer)
        except EditError as error:
            workspace.refused.emit(str(error))
            return
        name = workspace.pending_name("slot") or "Slot"

        def change(draft: Draft, progress: Progress) -> Slot:
            if place.hollow:
                hollow_out(draft, place.part, place.hollow, progress)
            elif place.shelf:
                add_shelves(draft, place.part, [place.shelf])
            slot = draft.update(add_slot(draft, place.point, place.part, name), open=place.open)
            workspace.offer_to_pending_role(draft, slot)
            return slot

        self._hovered = None
        title = f"{_first(place)} and Add Slot" if _first(place) else "Add Slot"
        workspace.edit_in_background(title, change, lambda slot: workspace.select(slot.id))

    def drawings(self, view: View) -> Sequence[Drawing]:
        if (place := self._hovered) is None:
            return ()
        to_world = self.workspace.motion(place.part)
        point = transform_points(to_world, place.point)
        stem = np.array([[point, point + 0.1 * np.array(UP)]])
        drawings: list[Drawing] = [
            Lines(np.vstack([polyline(circle(point, UP, 0.06, 32)), stem]), HIGHLIGHT, 2.5)
        ]
        boxes = [place.hollow, *shelves_in(place.hollow)] if place.hollow else [place.shelf]
        if edges := [box.edges for box in boxes if box]:
            shown = transform_points(to_world, np.vstack(edges))
            drawings.append(Lines(shown, faded(HIGHLIGHT, 0.7), 1.2))
            drawings += label(view, point, _first(place))
        return drawings

    def _place(self, pointer: Pointer) -> Place:
        if (hit := hit_under(self.workspace, pointer)) is None:
            raise EditError("There is nothing there to put a slot on. Click a shelf or a top.")
        to_rest = np.linalg.inv(self.workspace.motion(hit.placed.part))
        point = transform_points(to_rest, hit.point)
        normal, sight = transform_directions(to_rest, [hit.normal, pointer.ray.direction])
        return place_at(self.workspace.obj, hit.placed.part, point, normal, sight)


def _first(place: Place) -> str:
    """What has to be done to the mesh before the slot can go there."""
    return "Hollow Out" if place.hollow else "Fit Shelf" if place.shelf else ""

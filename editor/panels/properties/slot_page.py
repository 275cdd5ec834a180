"""A slot, and the object that starts in it."""

from functools import partial
from pathlib import Path

from editor.graph.inspector.routing import add_routing_rows
from editor.panels.properties.page import Page, add_carrier_row, add_role_row
from editor.shell import dialogs, reading
from editor.shell.samples import is_portable, sample_paths, sample_title
from editor.workspace import Workspace
from synoptic.geometry.frames import vec3
from synoptic.model import Routing, Slot, SynopticObject
from synoptic.model.edits.slots import fill_slot

_PRESENT, _FROM_FILE = "present", "file"


class SlotPage(Page[Slot]):
    def __init__(self, workspace: Workspace, slot: Slot) -> None:
        super().__init__(workspace, slot)
        small = filter(is_portable, sample_paths())
        self._samples = {path: f"{sample_title(path)} (sample)" for path in small}
        add_carrier_row(self, "Rides on")
        add_role_row(self)
        move = self.setter("Move Slot", "point")
        self.vector(
            "Position", "length", lambda: self.entity.point, lambda point: move(vec3(point))
        )
        self.quantity(
            "Turn",
            "angle",
            *self.binding("yaw_rad", "Turn Slot"),
            tip="Of what it holds, anticlockwise from above",
        )
        self.toggle(
            "Open to reach at any time",
            *self.binding("open", "Set Slot Open"),
            tip="A table top is open; a shelf behind a door is not",
        )
        self.heading("Contents")
        self.choice(
            "Holds",
            self._contents,
            lambda: _PRESENT if self.entity.content else None,
            self._choose,
            tip="The object that starts in this slot. A copy of it is kept in this file",
        )
        self.toggle(
            "Built in",
            *self.binding("built_in", "Set Slot Built In"),
            tip="It is a piece of this object, as a radio is of a car, and cannot be taken out",
            visible=lambda: self.entity.content or self.entity.built_in,
        )
        self.command_button("derive-reach")
        self.heading("Routing")
        routing = self.binding("routing", "Change Routing")
        self.toggle(
            "Limit where it is used from",
            lambda: routing.get() is not None,
            lambda wanted: routing.set(Routing() if wanted else None),
            tip="It narrows every go-to for this slot, and for whatever is in it",
        )
        add_routing_rows(self, routing)

    def _contents(self) -> dict[object, str]:
        content = self.entity.content
        choices: dict[object, str] = {_PRESENT: content.name} if content else {}
        choices |= {None: "Nothing", _FROM_FILE: "An object or mesh file…"}
        choices.update(self._samples.items())
        return choices

    def _choose(self, choice: object) -> None:
        window = self.window()
        fill = partial(_fill, self.workspace, self.entity.id)  # this page may be gone by then
        if choice == _FROM_FILE:
            choice = dialogs.ask_file_to_read(window, "Put in Slot", reading.OBJECTS_AND_MESHES)
        elif choice is None:
            fill(None)
        if isinstance(choice, Path):
            reading.read_object(window, self.workspace.jobs.start, choice, lambda obj, _: fill(obj))


def _fill(workspace: Workspace, slot_id: str, content: SynopticObject | None) -> None:
    with workspace.edit(f"Put {content.name} in Slot" if content else "Empty Slot") as draft:
        fill_slot(draft, slot_id, content)

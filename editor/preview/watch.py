"""Live values: the state of each machine, the variables, the joints and what is in hand."""

import math
from collections.abc import Iterator

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTreeWidgetItem

from editor.preview.readout import Readout
from editor.quantities import format_quantity
from editor.workspace import Workspace
from synoptic.behavior.evaluation import show


class Watch(Readout):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Variables", "Variables, states and joints show their live values here.")
        self._workspace = workspace
        self.setColumnWidth(0, 140)
        workspace.frame_changed.connect(self._refresh)
        workspace.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        rows = list(readings(self._workspace))
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(len(rows))
        for index, (name, value) in enumerate(rows):
            item = self.topLevelItem(index) or QTreeWidgetItem(self)
            item.setText(0, name)
            item.setText(1, value)


def readings(workspace: Workspace) -> Iterator[tuple[str, str]]:
    obj, frame = workspace.obj, workspace.frame
    for variable in obj.variables:
        values = frame.variables if frame else {}
        yield variable.name, show(values.get(variable.id, variable.initial))
    for machine in obj.machines:
        if machine.kind != "object":
            continue
        states = [
            s for s in obj.states if frame and s.machine == machine.id and s.id in frame.active
        ]
        first = obj.initial_child(machine.id)
        yield machine.name, ", ".join(s.name for s in states) or (first.name if first else "")
    joints = frame.objects[0].joints if frame else workspace.joints
    for part in obj.parts:
        if part.joint and part.joint.type == "hinge":
            yield part.name, f"{math.degrees(joints.get(part.id, 0.0)):.0f}°"
        elif part.joint:
            yield part.name, format_quantity(round(joints.get(part.id, 0.0), 2), "length")
    for contact in frame.agents[0].contacts if frame else ():
        own = frame is not None and contact.instance == frame.objects[0].id
        surface = obj.by_id.get(contact.surface) if own else None
        yield (
            contact.limb.replace("_", " ").capitalize(),
            surface.name if surface else contact.instance,
        )

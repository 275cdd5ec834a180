"""A part and its joint."""

import math
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QHBoxLayout, QWidget

from editor.panels.properties.page import Page, add_carrier_row, add_role_row
from editor.tools.tool import Unit
from editor.widgets.fields import Slider
from editor.widgets.quantity import QuantityEdit
from editor.workspace import Workspace
from synoptic.model import Joint, Part, Sweep
from synoptic.model.edits.joints import set_joint
from synoptic.model.parts import JointType
from synoptic.words import counted

_JOINTS: dict[JointType | None, str] = {None: "Fixed", "hinge": "Hinge", "slide": "Slide"}
_NO_JOINT = Joint("hinge", (0, 0, 0), (0, 0, 1), (0, 0))
_WIDEST: dict[JointType, float] = {"hinge": 10 * math.tau, "slide": 100.0}


class PartPage(Page[Part]):
    def __init__(self, workspace: Workspace, part: Part) -> None:
        super().__init__(workspace, part)
        add_carrier_row(self, "Parent")
        add_role_row(self)
        self.note("Mesh", lambda: counted(self.entity.triangles, "triangle"))
        self.toggle(
            "Starts hidden",
            *self.binding("hidden", "Set Part Hidden"),
            tip="In the preview and in scenes, until an effect shows it",
        )

        self.heading("Joint")
        self.choice("Type", _JOINTS, self._type, self._set_type)
        for command_id in ("add-hinge", "add-slide"):
            self.command_button(command_id, visible=lambda: self._type() is None)
        self.vector(
            "Point",
            "length",
            lambda: self._joint.point,
            partial(self._change, "Move Joint", "point"),
            tip="A point on the joint's axis",
            visible=self._type,
        )
        self.vector(
            "Axis",
            "plain",
            lambda: self._joint.axis,
            partial(self._change, "Set Joint Axis", "axis"),
            tip="The direction that it turns about or slides along",
            visible=self._type,
        )
        self._add_range_rows("hinge", "angle")
        self._add_range_rows("slide", "length")
        self.command_button("flip-joint", visible=self._type)
        self.command_button("derive-sweep", visible=lambda: self._type() and not self._has_sweep())

    @property
    def _joint(self) -> Joint:
        return self.entity.joint or _NO_JOINT

    def _type(self) -> JointType | None:
        return self.entity.joint.type if self.entity.joint else None

    def _has_sweep(self) -> bool:
        sweep = Sweep(self.entity.id)
        return any(surface.derived == sweep for surface in self.workspace.obj.surfaces)

    def _add_range_rows(self, joint_type: JointType, unit: Unit) -> None:
        def applies() -> bool:
            return self._type() == joint_type

        widest = _WIDEST[joint_type]
        ends = [QuantityEdit(unit, (-widest, widest)) for _ in range(2)]
        for end, name in enumerate(("Lower limit", "Upper limit")):
            ends[end].setAccessibleName(name)
            ends[end].committed.connect(partial(self._set_limit, end))

        def show_limits() -> None:
            for edit, limit in zip(ends, self._joint.limits, strict=True):
                edit.set_value(limit)

        tip = "From and to. Zero is the pose in which it was modelled"
        self.row("Limits", _side_by_side(*ends), show_limits, tip=tip, visible=applies)

        slider, tried = Slider(), QuantityEdit(unit)
        tried.setAccessibleName("Tried value")
        tried.setFixedWidth(tried.sizeHint().width())
        slider.moved.connect(self._try_share)
        tried.committed.connect(self._try)

        def show_tried() -> None:
            low, high = self._joint.limits
            value = self.workspace.joints.get(self.entity.id, 0.0)
            slider.set_share((value - low) / (high - low) if high > low else 0.0)
            tried.set_limits((low, high))
            tried.set_value(value)

        tip = "Move the part to see how it goes. This changes nothing in the object"
        self.row("Try it", _side_by_side(slider, tried), show_tried, tip=tip, visible=applies)

    def _set_type(self, joint_type: JointType | None) -> None:
        if joint_type != self._type():
            self.run({None: "remove-joint", "hinge": "add-hinge", "slide": "add-slide"}[joint_type])

    def _set_limit(self, end: int, value: float) -> None:
        low, high = self._joint.limits
        self._change("Set Joint Limits", "limits", (low, value) if end else (value, high))
        self.refresh()

    def _change(self, label: str, field: str, value: Any) -> None:
        with self.workspace.edit(label) as draft:
            set_joint(draft, self.entity.id, replace(self._joint, **{field: value}))

    def _try_share(self, share: float) -> None:
        low, high = self._joint.limits
        self._try(low + share * (high - low))

    def _try(self, value: float) -> None:
        self.workspace.try_joints({**self.workspace.joints, self.entity.id: value})


def _side_by_side(*widgets: QWidget) -> QWidget:
    row = QWidget()
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for widget in widgets:
        layout.addWidget(widget)
    return row

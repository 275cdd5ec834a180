"""A placed object: its file, where it is, and how it differs from others of its kind."""

from collections.abc import Hashable
from functools import partial
from pathlib import PurePosixPath

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from editor.scene.arranging import holders, relink_file, unseated
from editor.scene.panels.page import ScenePage
from editor.scene.tools.landing import free_slots
from editor.scene.workspace import SceneWorkspace
from editor.shell import dialogs, reading
from editor.widgets.rows import add_tags_row
from editor.widgets.text import ElidedLabel, as_tooltip
from synoptic.behavior.paths import steps_of
from synoptic.geometry.frames import vec3
from synoptic.model import Placement, Prop, Slot, SynopticObject, Value, Variable

Seat = tuple[str, str | None] | None


def choose_another_file(
    parent: QWidget, workspace: SceneWorkspace, placement: Placement, every: bool
) -> None:
    """For this placement, or for `every` one that names the same file."""
    title = f"Choose the Object for {placement.name}"
    if path := dialogs.ask_file_to_read(parent.window(), title, reading.OBJECTS):
        with workspace.edit(f"Relink {placement.name}") as draft:
            if every:
                relink_file(draft, placement.file, path.as_posix())
            else:
                draft.update(placement, file=path.as_posix())


class PlacementPage(ScenePage[Placement]):
    def __init__(self, workspace: SceneWorkspace, placement: Placement) -> None:
        super().__init__(workspace, placement, "Object")

    @property
    def _obj(self) -> SynopticObject | None:
        return self.workspace.cast.of(self.entity)

    @property
    def _loose(self) -> Placement:
        return unseated(self.workspace.obj, self.workspace.cast, self.entity)

    def _shape(self) -> Hashable:
        return id(self._obj)

    def _fill(self) -> None:
        self._add_file_rows()
        self.heading("Place")
        self.vector(
            "Position",
            "length",
            lambda: self._loose.position,
            lambda point: self._put("Move", replace(self._loose, position=vec3(point))),
        )
        self.quantity(
            "Turn",
            "angle",
            lambda: self._loose.yaw_rad,
            lambda yaw_rad: self._put("Turn", replace(self._loose, yaw_rad=yaw_rad)),
            tip="Anticlockwise from above",
        )
        self.choice("Starts in", self._seats, self._seat, self._take_seat, tip="Another's slot")
        self.toggle(
            "Cuts walls and floors",
            *self.binding("cuts", "Set Cutting"),
            tip="It makes its own opening, as a door or an escalator does",
        )
        add_tags_row(
            self,
            "More tags",
            *self.binding("tags", "Set Tags"),
            tip="Besides the object's own. Commands find it by these too",
        )
        if obj := self._obj:
            self._add_survey_buttons(obj)
            self.heading("Starting values", visible=lambda: obj.variables)
            for variable in obj.variables:
                self._add_variable_row(variable)
            self.heading("Used with", visible=lambda: obj.props)
            for prop in obj.props:
                self._add_prop_row(prop)

    def _add_survey_buttons(self, obj: SynopticObject) -> None:
        offered = (action for action in obj.actions if not action.hidden)
        routed = [a for a in offered if any(step.routing for step in steps_of(obj, a))]
        self.heading("Show where people go", visible=lambda: routed)
        for action in routed:
            self.button(
                action.name[:1].upper() + action.name[1:],
                partial(self.workspace.survey_requested.emit, self.entity.id, action.id),
                icon="mdi6.view-grid-outline",
                tip="Score the floor and the chairs, as the chosen agent would for this action",
            )

    def _add_file_rows(self) -> None:
        workspace, name = self.workspace, ElidedLabel()

        def show_file() -> None:
            name.setText(PurePosixPath(self.entity.file).name)
            name.setToolTip(as_tooltip(self.entity.file))

        def fault() -> str:
            return workspace.cast.faults.get(self.entity.file, "")

        self.row("File", name, show_file)
        self.note("", fault, look="warning", visible=fault)
        self.button(
            "Relink…",
            lambda: choose_another_file(self, workspace, self.entity, every=True),
            icon="mdi6.link-variant",
            tip="Choose its file again, for every object here that names the same one",
            visible=fault,
        )
        self.button(
            "Open the Object",
            lambda: workspace.opening_requested.emit(self.entity.file),
            icon="mdi6.open-in-new",
            tip="In a tab of its own. What you save there shows here at once",
            visible=lambda: not fault(),
        )
        self.button(
            "Use Another File…",
            lambda: choose_another_file(self, workspace, self.entity, every=False),
            icon="mdi6.swap-horizontal",
            visible=lambda: not fault(),
        )

    def _add_variable_row(self, variable: Variable) -> None:
        def get() -> Value:
            value = self.entity.variables.get(variable.id, variable.initial)
            alike = all(
                isinstance(value, k) == isinstance(variable.initial, k) for k in (bool, str)
            )
            return value if alike else variable.initial

        def put(value: Value) -> None:
            values = {**self.entity.variables, variable.id: value}
            if value == variable.initial:
                del values[variable.id]
            self.setter(f"Set {variable.name}", "variables")(values)

        if isinstance(variable.initial, bool):
            self.toggle(variable.name, lambda: bool(get()), put)
        elif isinstance(variable.initial, str):
            self.text(variable.name, lambda: str(get()), put)
        else:
            self.quantity(variable.name, "plain", lambda: float(get()), put)

    def _add_prop_row(self, prop: Prop) -> None:
        def choices() -> dict[str | None, str]:
            others = (p for p in self.workspace.obj.placements if p.id != self.entity.id)
            return {None: "Whatever fits", **{other.id: other.name for other in others}}

        def put(placement_id: str | None) -> None:
            props = {key: value for key, value in self.entity.props.items() if key != prop.id}
            chosen = {prop.id: placement_id} if placement_id else {}
            self.setter(f"Set {prop.name}", "props")(props | chosen)

        tip = "Only this one will do, as one key opens one door"
        self.choice(prop.name, choices, lambda: self.entity.props.get(prop.id), put, tip=tip)

    def _seat(self) -> Seat:
        return (self.entity.container, self.entity.slot) if self.entity.container else None

    def _seats(self) -> dict[Seat, str]:
        scene, own = self.workspace.obj, self.entity
        seats: dict[Seat, str] = {None: "No slot"}
        if container := scene.find(Placement, own.container):
            holder = self.workspace.cast.of(container)
            slot = holder.find(Slot, own.slot) if holder else None
            seats[self._seat()] = f"{container.name}: {slot.name if slot else own.slot}"
        inside = {own.id, *(p.id for p in scene.placements if own.id in holders(scene, p))}
        for other, free, _ in free_slots(self.workspace, self._obj, inside) if self._obj else ():
            seats[other.id, free.id] = f"{other.name}: {free.name}"
        return seats

    def _take_seat(self, seat: Seat) -> None:
        container, slot = seat or (None, None)
        self._put("Move", replace(self._loose, container=container, slot=slot))

    def _put(self, verb: str, placement: Placement) -> None:
        with self.workspace.edit(f"{verb} {placement.name}") as draft:
            draft.put(placement)

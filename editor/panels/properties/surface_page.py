"""A surface, and how a hand meets it."""

import math
from typing import get_args

from editor.panels.kinds import KINDS
from editor.panels.properties.page import Page, add_carrier_row, add_role_row
from editor.workspace import Workspace
from synoptic.errors import EditError
from synoptic.geometry.frames import Vec3, unit, vec3
from synoptic.model import Reach, Surface, Sweep
from synoptic.model.edits.arranging import set_surface_kind
from synoptic.model.edits.surfaces import set_exact
from synoptic.model.surfaces import HandShape, SurfaceKind
from synoptic.model.wording import name_of
from synoptic.words import counted

_KINDS = {kind: KINDS[kind].title for kind in get_args(SurfaceKind)}
_SHAPES = {False: "Hull", True: "Exact"}
_HANDS = {shape: shape.replace("_", " ").capitalize() for shape in get_args(HandShape)}
_APPROACHES: dict[Vec3 | None, str] = {
    None: "Straight at the surface",
    (0.0, 1.0, 0.0): "From the front",
    (0.0, -1.0, 0.0): "From behind",
    (1.0, 0.0, 0.0): "From the left",
    (-1.0, 0.0, 0.0): "From the right",
    (0.0, 0.0, -1.0): "From above",
    (0.0, 0.0, 1.0): "From below",
}


class SurfacePage(Page[Surface]):
    def __init__(self, workspace: Workspace, surface: Surface) -> None:
        super().__init__(workspace, surface)
        self.choice("Kind", _KINDS, lambda: self.entity.kind, self._set_kind)
        add_carrier_row(self, "Rides on")
        add_role_row(self)
        self.choice(
            "Shape",
            _SHAPES,
            lambda: self.entity.exact,
            self._set_exact,
            tip="A hull wraps what was painted; an exact shape follows the mesh",
            visible=self._is_touched,
        )
        self.toggle(
            "Carries whoever stands in it",
            *self.binding("carries", "Set Surface Carries"),
            tip="They move with the part that it rides on, as in an elevator",
            visible=self._can_carry,
        )
        self.note("Extent", self._extent)
        self.note("Derived", self._derivation, visible=lambda: self.entity.derived)
        self.command_button("take-over", "Take Over", visible=lambda: self.entity.derived)

        self.heading("Hand", visible=self._is_touched)
        self.choice(
            "Grip",
            _HANDS,
            *self.binding("hand", "Set Hand Shape"),
            tip="The shape that the hand takes on it",
            visible=self._is_touched,
        )
        self.choice(
            "Approach",
            self._approaches,
            lambda: self.entity.approach,
            self._set_approach,
            tip="The way that the palm travels as it arrives",
            visible=self._is_touched,
        )
        self.vector(
            "Direction",
            "plain",
            lambda: self.entity.approach or (0, 0, 0),
            self._set_approach,
            visible=lambda: self._is_touched() and self.entity.approach,
        )
        self.slider(
            "Spine",
            *self.binding("spine", "Set Spine"),
            tip="How readily the trunk bends to reach it: from upright to leaning in",
            visible=self._is_touched,
        )
        self.command_button("derive-reach", visible=self._is_touched)

    def _is_touched(self) -> bool:
        return self.entity.kind == "interaction"

    def _can_carry(self) -> bool:
        moves = self.workspace.obj.mover(self.entity.part) is not None
        return self.entity.carries or (self.entity.kind == "positive" and moves)

    def _extent(self) -> str:
        surface = self.entity
        if not surface.patches:
            return "Nothing painted yet"
        area_m2 = surface.area
        area = f"{area_m2:.2f} m²" if area_m2 >= 0.1 else f"{area_m2 * 1e4:.3g} cm²"
        return f"{counted(len(surface.patches), 'patch')}, {area}"

    def _derivation(self) -> str:
        match self.entity.derived:
            case Sweep(part):
                return f"Follows the sweep of {name_of(self.workspace.obj, part)}"
            case Reach(target):
                return f"Follows the reach to {name_of(self.workspace.obj, target)}"
        return ""

    def _approaches(self) -> dict[Vec3 | None, str]:
        own = self.entity.approach
        return _APPROACHES if own in _APPROACHES else {**_APPROACHES, own: "Its own direction"}

    def _set_approach(self, direction: Vec3 | None) -> None:
        with self.workspace.edit("Set Approach") as draft:
            if direction and math.hypot(*direction) < 1e-6:
                raise EditError("That direction has no length. Give X, Y or Z a value.")
            draft.update(self.entity, approach=vec3(unit(direction)) if direction else None)

    def _set_kind(self, kind: SurfaceKind) -> None:
        left = []
        with self.workspace.edit("Set Surface Kind") as draft:
            left = set_surface_kind(draft, self.entity.id, kind)
        if left:
            roles = ", ".join(role.name for role in left)
            self.workspace.informed.emit(f"{self.entity.name} no longer fills the role {roles}.")

    def _set_exact(self, exact: bool) -> None:
        surface_id = self.entity.id
        self.workspace.edit_in_background(
            "Set Surface Shape",
            lambda draft, progress: set_exact(draft, surface_id, exact, progress),
        )

"""The pages of a scene, its walls, its floors and its agents, and the panel that shows them."""

import math
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
import shapely

from editor.household.mind_rows import MindRows, mind_shape
from editor.household.motive_rows import MotiveRows
from editor.panels.properties.page import document_binding
from editor.panels.properties.panel import BaseProperties
from editor.scene.arranging import flat, move_corners
from editor.scene.panels.page import SIZES_M, ScenePage
from editor.scene.panels.placement_page import PlacementPage
from editor.scene.panels.route_page import RoutePage
from editor.scene.tools.agent import MOST_IN_A_GROUP
from editor.scene.workspace import SceneWorkspace
from editor.widgets.form import Form
from editor.widgets.rows import add_title_row
from editor.widgets.times import SECONDS, add_hour_row, add_span_row
from synoptic.agent.body import MAX_HEIGHT_M, MIN_HEIGHT_M
from synoptic.errors import EditError
from synoptic.geometry.frames import Vec2, unit
from synoptic.model import Agent, Entity, Floor, Placement, Route, Wall
from synoptic.words import counted

_FIRST_STEPS = (
    "Drag out a room with the Wall tool, drag objects in from the Library, add an agent, and press "
    "Play."
)


class WholePage(Form):
    def __init__(self, workspace: SceneWorkspace) -> None:
        super().__init__()

        def summary() -> str:
            scene = workspace.obj
            counts = {
                "object": len(scene.placements),
                "agent": sum(agent.count for agent in scene.agents),
                "route": len(scene.routes),
                "wall": len(scene.walls),
                "floor": len(scene.floors),
            }
            return ", ".join(counted(number, noun) for noun, number in counts.items() if number)

        self.heading("Scene")
        self.text("Name", lambda: workspace.obj.name, partial(workspace.rename, None))
        self.note("Holds", summary, visible=summary)
        self.note("", lambda: _FIRST_STEPS, look="muted", visible=lambda: not workspace.obj.agents)
        start = document_binding(workspace, "start_hour", "Set Start Time")
        add_hour_row(self, "Clock starts", *start)
        add_span_row(
            self,
            "Restock after",
            *document_binding(workspace, "restock_s", "Set Restocking"),
            limits=SECONDS,
            placeholder="never",
            tip="What is eaten or used up comes back to its slot after this long",
        )
        MotiveRows(self, workspace)


class WallPage(ScenePage[Wall]):
    def _fill(self) -> None:
        for label, end in (("From", "start"), ("To", "end")):
            get = self.binding(end, "Move Corner").get
            self.vector(label, "length", get, partial(self._move, end), axes="XY")
        self.quantity(
            "Length",
            "length",
            lambda: math.dist(self.entity.start, self.entity.end),
            self._set_length,
            limits=(0.01, SIZES_M[1]),
            tip="Its far end moves, with whatever meets it there",
        )
        self.quantity(
            "Base", "length", *self.binding("base_m", "Raise Wall"), tip="What it stands on"
        )
        self.quantity("Height", "length", *self.binding("height_m", "Set Height"), limits=SIZES_M)
        self.quantity(
            "Thickness", "length", *self.binding("thickness_m", "Set Thickness"), limits=SIZES_M
        )

    def _move(self, end: str, point: Vec2) -> None:
        wall = self.entity
        before, after = (np.array([(*p, wall.base_m)]) for p in (getattr(wall, end), point))
        with self.workspace.edit("Move Corner") as draft:
            move_corners(draft, before, after, lambda _: True)

    def _set_length(self, length_m: float) -> None:
        start = np.array(self.entity.start)
        self._move("end", flat(start + length_m * unit(self.entity.end - start)))


class FloorPage(ScenePage[Floor]):
    def _shape(self) -> Hashable:
        return len(self.entity.outline)

    def _fill(self) -> None:
        self.quantity("Height", "length", *self.binding("height_m", "Raise Floor"))
        self.note("Area", lambda: f"{shapely.Polygon(self.entity.outline).area:.1f} m²")
        for index in range(len(self.entity.outline)):
            add_title_row(
                self,
                f"Corner {index + 1}",
                {
                    "Add a corner after it": ("mdi6.plus", partial(self._split, index)),
                    "Remove": ("mdi6.close", partial(self._remove, index)),
                },
                look="muted",
            )
            get, put = partial(self._corner, index), partial(self._replace, index, "Move Corner")
            self.vector("At", "length", get, put, axes="XY")

    def _corner(self, index: int) -> Vec2:
        return self.entity.outline[index % len(self.entity.outline)]

    def _split(self, index: int, _button: object) -> None:
        middle = flat(np.add(self._corner(index), self._corner(index + 1)) / 2)
        self._replace(index, "Add Corner", self._corner(index), middle)

    def _remove(self, index: int, _button: object) -> None:
        self._replace(index, "Remove Corner")

    def _replace(self, index: int, label: str, *corners: Vec2) -> None:
        outline = (*self.entity.outline[:index], *corners, *self.entity.outline[index + 1 :])
        with self.workspace.edit(label) as draft:
            if len(outline) < 3:
                raise EditError("A floor needs at least three corners. Delete the floor instead.")
            draft.update(self.entity, outline=outline)


class AgentPage(ScenePage[Agent]):
    def _shape(self) -> Hashable:
        return mind_shape(self.workspace.obj, self.entity.mind)

    def _fill(self) -> None:
        workspace = self.workspace
        self.quantity(
            "People",
            "plain",
            *self.binding("count", "Set People"),
            limits=(1, MOST_IN_A_GROUP),
            whole=True,
            tip="More than one make a group, whose bodies vary about this one",
        )
        self.vector("Position", "length", *self.binding("position", "Move Agent"))
        self.quantity("Facing", "angle", *self.binding("heading_rad", "Turn Agent"))
        self.choice(
            "Route",
            lambda: {None: "None", **{route.id: route.name for route in workspace.obj.routes}},
            *self.binding("route", "Set Route"),
        )
        self.button(
            "Draw a New Route",
            lambda: workspace.tool_requested.emit("route"),
            icon="mdi6.map-marker-path",
        )
        self.toggle(
            "Keep together",
            *self.binding("together", "Set Keeping Together"),
            tip="They wait for each other at each stop",
            visible=lambda: self.entity.count > 1 or self.entity.together,
        )
        self.heading("Body")
        limits = MIN_HEIGHT_M, MAX_HEIGHT_M
        self.quantity("Height", "length", *self.binding("height_m", "Set Height"), limits=limits)
        self.slider("Build", *self.binding("build", "Set Build"), tip="From slim to broad")
        hands = {"right": "Right-handed", "left": "Left-handed"}
        self.choice("Hand", hands, *self.binding("hand", "Set Hand"))
        MindRows(self)


_PAGES: dict[type[Entity], Callable[[SceneWorkspace, Any], Form]] = {
    Placement: PlacementPage,
    Wall: WallPage,
    Floor: FloorPage,
    Agent: AgentPage,
    Route: RoutePage,
}


class SceneProperties(BaseProperties[SceneWorkspace]):
    def __init__(self, workspace: SceneWorkspace) -> None:
        super().__init__(workspace)
        self._refresh()

    def _page_for(self, entity: Entity | None) -> Form:
        return (
            _PAGES[type(entity)](self._workspace, entity) if entity else WholePage(self._workspace)
        )

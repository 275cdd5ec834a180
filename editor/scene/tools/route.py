"""Drawing a route, one stop at a click."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from editor.scene.arranging import change_stop, stop_point
from editor.scene.marks import ring, stop_title
from editor.scene.tools.base import SceneTool
from editor.scene.tools.picking import ground_under, solid_under, thing_under
from editor.scene.tools.snapping import on_grid
from editor.scene.workspace import SceneWorkspace
from editor.tools.drawing import GHOST
from editor.tools.overlay import Drawing, Label, Lines
from editor.tools.tool import Choice, Option, Pointer
from synoptic.geometry.frames import vec3
from synoptic.geometry.view import View
from synoptic.model import Agent, Placement, Route, Stop

LOOK = "Look at it"


def actions_at(workspace: SceneWorkspace, stop: Stop) -> dict[str, str]:
    """What a stop at an object can do, by id. One that the object has lost is still listed."""
    placement = workspace.obj.find(Placement, stop.placement)
    obj = workspace.cast.of(placement) if placement else None
    named = {action.id: action.name for action in (obj.actions if obj else ()) if not action.hidden}
    lost = {stop.action: f"{stop.action} (missing)"} if stop.action else {}
    return {"": LOOK, **lost, **named}


def first_action(workspace: SceneWorkspace, stop: Stop) -> str:
    return next(filter(None, actions_at(workspace, replace(stop, action=""))), "")


def stop_under(workspace: SceneWorkspace, pointer: Pointer) -> Stop | None:
    struck = solid_under(workspace, pointer)
    if struck and struck.kind in ("object", "missing"):
        stop = Stop((0.0, 0.0, 0.0), placement=struck.entity)
        point = stop_point(workspace.obj, workspace.cast, stop)
        return replace(stop, position=vec3(point), action=first_action(workspace, stop))
    ground = ground_under(workspace, pointer)
    return None if ground is None else Stop(vec3(on_grid(workspace, pointer, ground)))


class RouteTool(SceneTool):
    """Goes on with the selected route. A new one is given to the agents that are selected."""

    id = "route"
    title = "Draw a Route"
    icon = "mdi6.map-marker-path"
    shortcut = "T"

    def __init__(self, workspace: SceneWorkspace) -> None:
        super().__init__(workspace)
        self._pointer: Pointer | None = None
        self._stop: Stop | None = None
        self._agent: Agent | None = None

    @property
    def action(self) -> str:
        """That of the last stop."""
        return route.stops[-1].action if (route := self._route) and route.stops else ""

    @action.setter
    def action(self, action_id: str) -> None:
        if (route := self._route) and route.stops:
            with self.workspace.edit("Choose Action") as draft:
                change_stop(
                    draft,
                    route.id,
                    len(route.stops) - 1,
                    replace(route.stops[-1], action=action_id),
                )

    @property
    def hint(self) -> str:
        if self._route:
            return "Click the next place or object. Click an agent to have it follow. Enter ends."
        if agents := self.workspace.selected(Agent):
            return f"Click the first place or object on the route of {agents[-1].name}."
        return "Click an agent, and then the places and objects that it is to visit."

    def options(self) -> Sequence[Option]:
        route = self._route
        if not (route and route.stops and route.stops[-1].placement):
            return super().options()
        actions = actions_at(self.workspace, route.stops[-1])
        return *super().options(), Choice("action", "At the last stop", actions)

    def hover(self, pointer: Pointer | None) -> None:
        struck = thing_under(self.workspace, pointer) if pointer else None
        self._pointer = pointer
        self._agent = self.workspace.obj.find(Agent, struck.entity if struck else None)
        self._stop = stop_under(self.workspace, pointer) if pointer and not self._agent else None

    def release(self, pointer: Pointer) -> None:
        self.hover(pointer)
        workspace, route, stop = self.workspace, self._route, self._stop
        if self._agent and route:
            with workspace.edit(f"Follow {route.name}") as draft:
                draft.update(self._agent, route=route.id)
        elif self._agent:
            workspace.select(self._agent.id)
        elif stop and route:
            with workspace.edit("Add Stop") as draft:
                draft.update(route, stops=(*route.stops, stop))
        elif stop:
            with workspace.edit("Draw Route") as draft:
                route = draft.add(Route, draft.new_name(Route, "Route"), stops=(stop,))
                for agent in workspace.selected(Agent):
                    draft.update(agent, route=route.id)
            workspace.select(route.id)

    def confirm(self) -> None:
        self.workspace.tool_requested.emit("select")

    def drawings(self, view: View) -> Sequence[Drawing]:
        scene, cast, route, pointer = (
            self.workspace.obj,
            self.workspace.cast,
            self._route,
            self._pointer,
        )
        if pointer and self._agent and route:
            return [Label(pointer.pixel, f"{self._agent.name} follows {route.name}")]
        if pointer is None or self._stop is None:
            return ()
        point = stop_point(scene, cast, self._stop)
        segments = [ring(point, 0.14)]
        if route and route.stops:
            segments.append(np.array([(stop_point(scene, cast, route.stops[-1]), point)]))
        title = stop_title(scene, cast, self._stop)
        return [
            Lines(np.vstack(segments), GHOST),
            *([Label(pointer.pixel, title)] if title else []),
        ]

    @property
    def _route(self) -> Route | None:
        return next(reversed(self.workspace.selected(Route)), None)

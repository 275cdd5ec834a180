"""A route, and each of its stops."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from msgspec.structs import replace

from editor.scene.arranging import change_stop, stop_point
from editor.scene.panels.page import SIZES_M, ScenePage
from editor.scene.tools.route import actions_at, first_action
from editor.widgets.binding import Binding
from editor.widgets.rows import add_checks_row, add_title_row
from synoptic.geometry.frames import vec3
from synoptic.model import Route, Stop


class RoutePage(ScenePage[Route]):
    def _shape(self) -> Hashable:
        return len(self.entity.stops)

    def _fill(self) -> None:
        workspace = self.workspace
        self.toggle("Start again at the end", *self.binding("loop", "Set Looping"))
        add_checks_row(
            self,
            "Followed by",
            lambda: {agent.id: agent.name for agent in workspace.obj.agents},
            lambda: [agent.id for agent in workspace.obj.agents if agent.route == self.entity.id],
            self._set_followers,
            visible=lambda: workspace.obj.agents,
        )
        for index in range(len(self.entity.stops)):
            self._add_stop_rows(index)
        self.button(
            "Add Stops", lambda: workspace.tool_requested.emit("route"), icon="mdi6.map-marker-plus"
        )

    def _add_stop_rows(self, index: int) -> None:
        workspace = self.workspace

        def stop() -> Stop:
            return self.entity.stops[index]

        def binding(field: str) -> Binding:
            def put(value: Any) -> None:
                self._change("Change Stop", index, replace(stop(), **{field: value}))

            return Binding(lambda: getattr(stop(), field), put)

        def places() -> dict[str | None, str]:
            return {None: "A place", **{each.id: each.name for each in workspace.obj.placements}}

        def go_to(placement_id: str | None) -> None:
            if placement_id != stop().placement:
                here = vec3(stop_point(workspace.obj, workspace.cast, stop()))
                moved = replace(stop(), placement=placement_id, position=here)
                self._change(
                    "Change Stop", index, replace(moved, action=first_action(workspace, moved))
                )

        add_title_row(
            self,
            f"Stop {index + 1}",
            {
                "Earlier": ("mdi6.arrow-up", partial(self._swap, index - 1)),
                "Later": ("mdi6.arrow-down", partial(self._swap, index)),
                "Remove": ("mdi6.close", lambda _: self._change("Remove Stop", index, None)),
            },
            captioned=False,
        )
        self.choice("Go to", places, lambda: stop().placement, go_to)
        self.choice(
            "Action",
            lambda: actions_at(workspace, stop()),
            *binding("action"),
            visible=lambda: stop().placement or stop().action,
        )
        self.vector(
            "Position", "length", *binding("position"), visible=lambda: not stop().placement
        )
        self.quantity(
            "Within",
            "length",
            *binding("radius_m"),
            limits=SIZES_M,
            tip="Anywhere this near will do",
        )
        self.quantity("Wait", "time", *binding("wait_s"), limits=(0, 86_400))

    def _change(self, label: str, index: int, stop: Stop | None) -> None:
        with self.workspace.edit(label) as draft:
            change_stop(draft, self.entity.id, index, stop)

    def _swap(self, first: int, _button: object) -> None:
        stops = list(self.entity.stops)
        if 0 <= first < len(stops) - 1:
            stops[first : first + 2] = stops[first + 1], stops[first]
            self.setter("Reorder Stops", "stops")(tuple(stops))

    def _set_followers(self, agent_ids: list[str]) -> None:
        route = self.entity
        with self.workspace.edit(f"Follow {route.name}") as draft:
            for agent in draft.obj.agents:
                if (agent.id in agent_ids) != (agent.route == route.id):
                    draft.update(agent, route=route.id if agent.id in agent_ids else None)

"""Adding an agent or a group."""

import math
from collections.abc import Sequence

import numpy as np

from editor.scene.arranging import turned
from editor.scene.marks import AGENT_COLOR, start_mark
from editor.scene.tools.base import SceneTool
from editor.scene.tools.picking import ground_under, on_plane
from editor.scene.tools.snapping import on_grid
from editor.scene.workspace import SceneWorkspace
from editor.tools.overlay import Drawing, Lines
from editor.tools.pointing import has_moved
from editor.tools.tool import Number, Option, Pointer
from synoptic.agent.body import MAX_HEIGHT_M, MIN_HEIGHT_M
from synoptic.geometry.frames import UP, Array
from synoptic.geometry.view import View
from synoptic.model.edits.scenes import add_agent

# Short, and unlike each other, since commands are typed.
_NAMES = ("Ann", "Bob", "Cleo", "Dev", "Emma", "Femi", "Gus", "Hana", "Ivan", "Joy", "Kit", "Luis")
MOST_IN_A_GROUP = 5000


class AgentTool(SceneTool):
    id = "agent"
    title = "Add Agents"
    icon = "mdi6.account-plus-outline"
    shortcut = "A"

    def __init__(self, workspace: SceneWorkspace) -> None:
        super().__init__(workspace)
        self.count, self.height_m = 1, 1.75
        self._point: Array | None = None
        self._heading_rad = 0.0
        self._pressed: Pointer | None = None

    @property
    def hint(self) -> str:
        return "Click where it starts, or drag to say which way it faces too."

    def options(self) -> Sequence[Option]:
        return (
            *super().options(),
            Number("count", "People", "plain", (1, MOST_IN_A_GROUP), "More make a group", True),
            Number("height_m", "Height", "length", (MIN_HEIGHT_M, MAX_HEIGHT_M)),
        )

    def hover(self, pointer: Pointer | None) -> None:
        point = ground_under(self.workspace, pointer) if pointer else None
        self._heading_rad, self._point = 0.0, None
        if pointer and point is not None:
            self._point = on_grid(self.workspace, pointer, point)

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        self._pressed = pointer

    def drag(self, pointer: Pointer) -> None:
        if self._pressed is None or self._point is None or not has_moved(self._pressed, pointer):
            return
        if (toward := on_plane(pointer, self._point[2])) is not None:
            x, y, _ = toward - self._point
            self._heading_rad = turned(math.radians(round(math.degrees(math.atan2(x, -y)))))

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        workspace, pressed, self._pressed = self.workspace, self._pressed, None
        if pressed is None or self._point is None:
            return
        taken = {agent.name for agent in workspace.obj.agents}
        name = next((name for name in _NAMES if name not in taken), "Agent")
        with workspace.edit("Add Agent" if self.count == 1 else "Add Group") as draft:
            agent = add_agent(
                draft,
                name if self.count == 1 else "Group",
                self._point,
                heading_rad=self._heading_rad,
                height_m=self.height_m,
                count=self.count,
            )
        workspace.select(agent.id)

    def cancel(self) -> bool:
        under_way, self._pressed = self._pressed is not None, None
        return under_way

    def drawings(self, view: View) -> Sequence[Drawing]:
        if (point := self._point) is None:
            return ()
        mark = start_mark(point, self._heading_rad, 0.36 * max(1.0, 1.3 * self.count**0.5 - 0.3))
        upright = np.array([(point, point + np.multiply(UP, self.height_m))])
        return [Lines(np.vstack([mark, upright]), AGENT_COLOR, 2.5)]

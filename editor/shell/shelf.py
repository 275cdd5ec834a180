"""The tool shelf: every tool, grouped in the order in which the work is done."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

from editor import theme
from editor.shell.actions import Actions
from editor.tools import painting, parts
from editor.tools.ghost_hand import GhostHandTool
from editor.tools.tool import Tool

TOOLS: tuple[type[Tool], ...] = (*parts.TOOLS, *painting.TOOLS, GhostHandTool)

GROUPS: dict[str, dict[str, str]] = {
    "arrange": {"select": "Select", "move": "Move", "rotate": "Rotate", "scale": "Scale"},
    "build": {
        "make-part": "Part",
        "cut": "Cut",
        "block": "Block",
        "joint": "Joint",
        "pose": "Pose",
        "slot": "Slot",
    },
    "paint": {
        "paint-interaction": "Touch",
        "paint-positive": "Stand",
        "paint-negative": "Keep Out",
        "patch": "Patch",
        "sensor": "Sensor",
        "hand": "Hand",
    },
}
_AFTER_THE_TOOLS = {"undo": "Undo", "redo": "Redo", "save": "Save", "export": "Export"}


class Shelf(QToolBar):
    def __init__(self, actions: Actions) -> None:
        super().__init__("Tools")
        self.setObjectName("shelf")
        self.setMovable(False)
        self.setIconSize(QSize(22, 22))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        for number, group in enumerate(GROUPS.values()):
            if number:
                self.addSeparator()
            for tool_id, caption in group.items():
                self._add(actions, f"tool-{tool_id}", caption)
        for kind in ("interaction", "positive", "negative"):
            action = actions[f"tool-paint-{kind}"]
            action.setIcon(theme.icon(actions.command(action.objectName()).icon, kind))
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        for command_id, caption in _AFTER_THE_TOOLS.items():
            self._add(actions, command_id, caption)

    def _add(self, actions: Actions, command_id: str, caption: str) -> None:
        action = actions[command_id]
        action.setIconText(caption)
        self.addAction(action)
        self.widgetForAction(action).setMinimumWidth(50)

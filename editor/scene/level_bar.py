"""The controls in the viewport's corner: which level is worked on, and how much is in sight."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from editor.scene.workspace import STOREY_M, SceneWorkspace, Walls
from editor.widgets.buttons import icon_button
from editor.widgets.fields import ChoiceBox
from editor.widgets.quantity import QuantityEdit

WALLS: dict[Walls, str] = {"cutaway": "Cut away", "low": "Low walls", "full": "Full walls"}
_NEW = "new"


def add_level(workspace: SceneWorkspace) -> None:
    workspace.look(level_m=workspace.levels[-1] + STOREY_M)
    workspace.informed.emit("Draw walls or a floor here. Type another height if need be.")


class LevelBar(QFrame):
    def __init__(self, workspace: SceneWorkspace, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._workspace = workspace
        self.setProperty("look", "card")
        self._level = self._choice("Level", "The level that you work on (Page Up, Page Down)")
        self._level.committed.connect(self._choose)
        self._height = QuantityEdit("length", (-1000, 1000))
        self._height.setAccessibleName("Level height")
        self._height.setToolTip("Type a height to draw walls and floors there")
        self._height.setFixedWidth(self.fontMetrics().horizontalAdvance("-00.00 m") + 8)
        self._height.committed.connect(self._choose)
        self._above = icon_button("Hide the levels above", "mdi6.layers-off-outline")
        self._above.setCheckable(True)
        self._above.clicked.connect(lambda: workspace.look(hides_above=self._above.isChecked()))
        self._walls = self._choice("Walls", "Cut away lowers the walls that would hide a floor")
        self._walls.committed.connect(lambda walls: workspace.look(walls=walls))
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 3, 4, 3)
        row.setSpacing(3)
        for widget in (self._level, self._height, self._above, self._walls):
            row.addWidget(widget)
        workspace.changed.connect(self._refresh)
        workspace.view_changed.connect(self._refresh)
        self._refresh()
        self.move(8, 8)

    def _choice(self, name: str, tip: str) -> ChoiceBox:
        box = ChoiceBox()
        box.setAccessibleName(name)
        box.setToolTip(tip)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("Low walls") + 34)
        return box

    def _choose(self, level: float | str) -> None:
        if isinstance(level, str):
            add_level(self._workspace)
        else:
            self._workspace.look(level_m=level)

    def _refresh(self) -> None:
        workspace = self._workspace
        choices: dict[float | str, str] = {_NEW: "Add a level above"}
        choices |= {z: f"Level {n}" for n, z in reversed(list(enumerate(workspace.levels, 1)))}
        self._level.set_choices(choices, workspace.level_m)
        self._height.set_value(workspace.level_m)
        self._above.setChecked(workspace.hides_above)
        self._walls.set_choices(WALLS, workspace.walls)
        self.adjustSize()

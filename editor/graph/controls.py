"""The buttons around the graph. They take width, of which a bottom dock has more than height."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QToolButton, QVBoxLayout, QWidget

from editor import theme
from editor.command import Command
from editor.graph import catalog, view_commands
from editor.graph.commands import NEW, SHOW_GRAPH, SHOW_STEPS
from editor.graph.local_commands import command_button, show_menu
from editor.widgets.text import plain_label

if TYPE_CHECKING:
    from editor.graph.panel import GraphPanel

T = TypeVar("T")


class Controls:
    def __init__(self, panel: "GraphPanel") -> None:
        self._panel = panel
        self._refreshers: list[Callable[[], object]] = []

    def refresh(self) -> None:
        for refresh in self._refreshers:
            refresh()

    def list_with_buttons(self) -> QWidget:
        add = QToolButton()
        add.setObjectName("catalog.add")
        add.setText("New")
        add.setIcon(theme.icon("mdi6.plus"))
        add.setToolTip("A new action, machine, variable, resource, role or prop")
        add.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        add.clicked.connect(
            lambda: show_menu(add, self._panel, NEW, add.mapToGlobal(add.rect().bottomLeft()))
        )
        bar = QHBoxLayout()
        bar.setContentsMargins(3, 2, 3, 0)
        bar.addWidget(add)
        bar.addStretch()
        for command in (catalog.RENAME, catalog.DELETE):
            bar.addWidget(self._button(command, self._panel.catalog))
        side = QWidget()
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(bar)
        column.addWidget(self._panel.catalog)
        return side

    def side_strip(self) -> QWidget:
        strip = QWidget()
        column = QVBoxLayout(strip)
        column.setContentsMargins(4, 3, 4, 3)
        column.setSpacing(2)
        modes = [
            self._button(SHOW_GRAPH, self._panel, "Graph"),
            self._button(SHOW_STEPS, self._panel, "Steps"),
        ]
        tools = [
            self._button(view_commands.ADD_STATE, self._panel.view, "State"),
            self._button(view_commands.TIDY, self._panel.view, "Tidy"),
            self._button(view_commands.FIT, self._panel.view, "Fit"),
        ]
        for button in (*modes, *tools):
            button.setMinimumWidth(max(mode.sizeHint().width() for mode in modes) + 4)
            column.addWidget(button)
        for button in modes:
            button.setProperty("look", "segment")
        column.insertSpacing(len(modes), 8)
        column.addStretch()

        def refresh() -> None:
            strip.setVisible(self._panel.machine is not None)
            for tool in tools:
                tool.setVisible(not self._panel.showing_steps)

        self._refreshers.append(refresh)
        return strip

    def _button(self, command: Command[T], target: T, caption: str = "") -> QToolButton:
        button = command_button(command, target, caption)
        button.setCheckable(command.checked is not None)

        def refresh() -> None:
            button.setEnabled(command.can_run(target))
            button.setChecked(bool(command.checked and command.checked(target)))

        self._refreshers.append(refresh)
        return button

    def invitation(self) -> QWidget:
        heading = plain_label("What can an agent do with this object?", look="heading")
        body = plain_label(
            "An action, such as “open”, is a list of steps: walk up, reach, grasp, pull. "
            "Make one here, or apply a template.",
            look="muted",
            wrap=True,
        )
        button = QPushButton(theme.icon("mdi6.plus", "on_accent"), "New Action")
        button.setObjectName("graph-new-action")
        button.setProperty("look", "primary")
        button.clicked.connect(self._panel.new_action)
        page = QWidget()
        column = QVBoxLayout(page)
        column.addStretch()
        for label in (heading, body):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(label)
        column.addWidget(button, 0, Qt.AlignmentFlag.AlignCenter)
        column.addStretch()
        return page

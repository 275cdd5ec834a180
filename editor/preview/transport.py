"""The row of preview controls under the viewport."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QToolButton, QWidget

from editor import theme
from editor.command import Command
from editor.preview import commands
from editor.preview.player import Player
from editor.preview.timeline import Timeline
from editor.widgets.fields import ChoiceBox
from editor.widgets.text import as_tooltip, plain_label
from synoptic.sim.actor import TICK_S

_SPEEDS = {0.1: "0.1×", 0.25: "0.25×", 0.5: "0.5×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}
_ROOM_FOR_CAPTIONS_PX = 760


class Transport(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.setProperty("look", "panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.action = self._choice("Action", "The action to play", 112)
        self.action.setPlaceholderText("No action")
        self.action.committed.connect(player.choose)
        self.play = QPushButton()
        self.play.setProperty("look", "primary")
        self.play.setFixedWidth(self.fontMetrics().horizontalAdvance("Pause") + 44)
        self._bind(self.play, commands.PLAY)
        self.buttons = {
            command: self._tool_button(command)
            for command in (commands.STEP, commands.ABORT, commands.RESET, commands.NEW_SEED)
        }
        self.timeline = Timeline(player)
        self._clock = plain_label(look="muted")
        self._clock.setFixedWidth(self.fontMetrics().horizontalAdvance("000.0 s"))
        self._clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = self._choice("Speed", "Playing speed", 66)
        self.speed.set_choices(_SPEEDS, player.speed)
        self.speed.committed.connect(self._set_speed)

        row = QHBoxLayout(self)
        row.setContentsMargins(6, 3, 6, 3)
        row.setSpacing(3)
        *stepping, new_seed = self.buttons.values()
        for widget in (self.action, self.play, *stepping, self.timeline, self._clock):
            row.addWidget(widget)
        row.addWidget(self.speed)
        row.addWidget(new_seed)
        player.changed.connect(self._refresh)
        player.moved.connect(self._show_time)
        self._refresh()
        self._show_time()

    def resizeEvent(self, event: QResizeEvent) -> None:
        style = Qt.ToolButtonStyle
        for command, button in self.buttons.items():
            captioned = self.width() >= _ROOM_FOR_CAPTIONS_PX and command is not commands.NEW_SEED
            button.setToolButtonStyle(
                style.ToolButtonTextBesideIcon if captioned else style.ToolButtonIconOnly
            )

    def _choice(self, name: str, tip: str, width_px: int) -> ChoiceBox:
        box = ChoiceBox()
        box.setAccessibleName(name)
        box.setToolTip(tip)
        box.setFixedWidth(width_px)
        return box

    def _tool_button(self, command: Command[Player]) -> QToolButton:
        button = QToolButton()
        button.setText(command.title)
        button.setIcon(theme.icon(command.icon))
        self._bind(button, command)
        return button

    def _bind(self, button: QPushButton | QToolButton, command: Command[Player]) -> None:
        keys = QKeySequence(command.shortcuts[0]).toString(QKeySequence.SequenceFormat.NativeText)
        button.setObjectName(command.id)
        button.setAccessibleName(command.title)
        button.setToolTip(as_tooltip(f"{command.title}  ({keys})\n{command.tip}"))
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(lambda: command.run(self._player))

    def _set_speed(self, speed: float) -> None:
        self._player.speed = speed

    def _refresh(self) -> None:
        player = self._player
        actions = {action.id: action.name for action in player.workspace.obj.actions}
        self.action.set_choices(actions, player.action.id if player.action else None)
        self.action.setEnabled(bool(actions))
        self.play.setText("Pause" if player.playing else "Play")
        self.play.setIcon(theme.icon("mdi6.pause" if player.playing else "mdi6.play", "on_accent"))
        for command, button in self.buttons.items():
            button.setEnabled(command.enabled is None or command.enabled(player))

    def _show_time(self) -> None:
        self._clock.setText(f"{self._player.tick * TICK_S:.1f} s")

"""The row of preview controls under the viewport."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QToolButton, QWidget

from editor import theme
from editor.command import Command
from editor.preview import commands
from editor.preview.playback import Playback
from editor.preview.player import Player
from editor.preview.timeline import Timeline
from editor.shell.keys import command_tooltip
from editor.widgets.fields import ChoiceBox
from editor.widgets.text import plain_label
from synoptic.sim.actor import TICK_S

_SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
_ROOM_FOR_CAPTIONS_PX = 760


P = TypeVar("P", bound=Playback)


class Transport(QWidget, Generic[P]):
    """A subclass adds its own controls with `_lay_out`."""

    def __init__(self, player: P, speeds: Sequence[float], *stepping: Command[Any]) -> None:
        super().__init__()
        self._player = player
        self.setProperty("look", "panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.play = QPushButton()
        self.play.setProperty("look", "primary")
        self.play.setFixedWidth(self.fontMetrics().horizontalAdvance("Pause") + 44)
        self._bind(self.play, commands.PLAY)
        self.buttons = {
            command: self._tool_button(command) for command in (*stepping, commands.NEW_SEED)
        }
        self._clock = plain_label(look="muted")
        self._clock.setMinimumWidth(self.fontMetrics().horizontalAdvance("000.0 s"))
        self._clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = self._choice("Speed", "Playing speed", 66)
        self.speed.set_choices({speed: f"{speed:g}×" for speed in speeds}, player.speed)
        self.speed.committed.connect(self._set_speed)

    def _lay_out(
        self, first: Sequence[QWidget], middle: QWidget, last: Sequence[QWidget] = ()
    ) -> None:
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 3, 6, 3)
        row.setSpacing(3)
        *stepping, new_seed = self.buttons.values()
        for widget in (*first, self.play, *stepping, middle, self._clock, self.speed, *last):
            row.addWidget(widget, int(widget is middle))
        row.addWidget(new_seed)
        self._player.changed.connect(self._refresh)
        self._player.moved.connect(self._show_time)
        self._refresh()
        self._show_time()

    def take_space_from(self, *widgets: QWidget) -> None:
        """Space plays or pauses there, unless a tool wants it, as in "20 cm"."""
        for widget in widgets:
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Not a window shortcut, which would take Space from every button and check box.
        is_space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        if is_space and event.type() == QEvent.Type.KeyPress:
            self._player.play_or_pause()
            return True
        return False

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

    def _tool_button(self, command: Command[Any]) -> QToolButton:
        button = QToolButton()
        button.setText(command.title)
        button.setIcon(theme.icon(command.icon))
        self._bind(button, command)
        return button

    def _bind(self, button: QPushButton | QToolButton, command: Command[Any]) -> None:
        button.setObjectName(command.id)
        button.setAccessibleName(command.title)
        button.setToolTip(command_tooltip(command))
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(lambda: command.run(self._player))

    def _set_speed(self, speed: float) -> None:
        self._player.speed = speed

    def _refresh(self) -> None:
        player = self._player
        self.play.setText("Pause" if player.playing else "Play")
        self.play.setIcon(theme.icon("mdi6.pause" if player.playing else "mdi6.play", "on_accent"))
        for command, button in self.buttons.items():
            button.setEnabled(command.can_run(player))

    def _show_time(self) -> None:
        self._clock.setText(f"{self._player.tick * TICK_S:.1f} s")


class ActionTransport(Transport[Player]):
    """An object's, with a choice of action and a timeline."""

    def __init__(self, player: Player) -> None:
        super().__init__(player, _SPEEDS, commands.STEP, commands.ABORT, commands.RESET)
        self.action = self._choice("Action", "The action to play", 140)
        self.action.setPlaceholderText("No action")
        self.action.committed.connect(player.choose)
        self.timeline = Timeline(player)
        self._lay_out([self.action], self.timeline)

    def _refresh(self) -> None:
        player = self._player
        actions = {action.id: action.name for action in player.workspace.obj.actions}
        self.action.set_choices(actions, player.action.id if player.action else None)
        self.action.setEnabled(bool(actions))
        super()._refresh()

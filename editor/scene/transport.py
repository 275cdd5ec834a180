"""The row of controls under a scene's viewport."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton

from editor import theme
from editor.command import Command
from editor.preview import commands
from editor.preview.transport import Transport
from editor.scene.runner import Runner
from editor.scene.skips import SKIPS
from editor.widgets.quantity import QuantityEdit
from editor.widgets.text import ElidedLabel, plain_label

_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
_KEEPING_UP = 0.8

RESTART = Command(
    "restart",
    "Restart",
    "Preview",
    Runner.restart,
    ("Shift+Home",),
    "mdi6.skip-previous",
    "Play from the top, with the same seed",
    enabled=lambda runner: runner.active,
    only="scene",
)


class SceneTransport(Transport[Runner]):
    def __init__(self, runner: Runner) -> None:
        super().__init__(runner, _SPEEDS, commands.STEP, RESTART, commands.RESET)
        self.status = ElidedLabel(look="muted")
        self.status.setContentsMargins(8, 0, 4, 0)
        self.seed = QuantityEdit("plain", (0, 1e6), whole=True)
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip("The same scene, seed and commands give the same run")
        self.seed.setFixedWidth(self.fontMetrics().horizontalAdvance("000000") + 12)
        self.seed.committed.connect(runner.set_seed)
        caption = plain_label("Seed", look="muted")
        caption.setContentsMargins(6, 0, 2, 0)
        self.skip = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.skip.setAccessibleName("Fast-Forward")
        self.skip.setToolTip("Fast-forward an hour, to the morning, or a day")
        self.skip.setIcon(theme.icon("mdi6.fast-forward"))
        self.skip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.skip.setMenu(menu := QMenu(self.skip))
        for command in SKIPS:
            menu.addAction(command.title, partial(command.run, runner))
        self._lay_out([], self.status, [self.skip, caption, self.seed])
        runner.lived.connect(self._show_time)

    def _refresh(self) -> None:
        super()._refresh()
        self.seed.set_value(self._player.seed)
        self.skip.setEnabled(not self._player.skipping)
        self._show_time()

    def _show_time(self) -> None:
        runner = self._player
        minutes, seconds = divmod(round(runner.time_s, 1), 60)
        hours, past = divmod(int(minutes), 60)
        # In words, or it would be taken for the time of day.
        self._clock.setText(f"{hours} h {past:02} min" if hours else f"{past}:{seconds:04.1f}")
        status = ""
        if runner.active and not runner.workspace.frame:
            status = "Setting the scene…"
        elif runner.skipping:
            status = "Fast-forwarding…"
        elif runner.playing and runner.pace < _KEEPING_UP:
            status = f"Slowed to {runner.pace * runner.speed:.1f}×"
        if status != self.status.text():
            self.status.setText(status)

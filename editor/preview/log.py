"""What has happened so far. Choosing a line selects its cause."""

from bisect import bisect_right

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem

from editor import theme
from editor.preview.player import Player
from editor.preview.readout import Readout
from editor.preview.take import Take
from editor.widgets.text import as_tooltip
from synoptic.model import Machine, State
from synoptic.sim.actor import TICK_S
from synoptic.sim.trace import Event, EventKind

_ICONS: dict[EventKind, tuple[str, str]] = {
    "action-started": ("mdi6.play-outline", "accent_text"),
    "action-done": ("mdi6.check", "good"),
    "action-aborted": ("mdi6.hand-back-left", "warning"),
    "action-failed": ("mdi6.alert-circle", "error"),
    "step-started": ("mdi6.arrow-right-thin", "text"),
    "state": ("mdi6.circle-double", "muted"),
    "event": ("mdi6.flash-outline", "muted"),
    "variable": ("mdi6.variable", "muted"),
    "marker": ("mdi6.rhombus-medium", "warning"),
    "told": ("mdi6.message-outline", "accent_text"),
}


class Log(Readout):
    def __init__(self, player: Player) -> None:
        super().__init__("Log", "Press Play, and each thing that happens is listed here.")
        self._player = player
        self._take: Take | None = None
        self._lines: list[Event] = []
        self._events_read = 0
        self.setUniformRowHeights(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(0, self.fontMetrics().horizontalAdvance("000.0") + 8)
        self.itemClicked.connect(self._select_cause)
        self.itemActivated.connect(self._select_cause)
        player.moved.connect(self._refresh)

    def _refresh(self) -> None:
        take = self._player.take
        if take is not self._take:
            self.clear()
            self._take, self._lines, self._events_read = take, [], 0
        if take is None:
            return
        due = bisect_right(take.events, self._player.tick, key=lambda event: event.tick)
        while self._lines and self._lines[-1].tick > self._player.tick:
            self.takeTopLevelItem(len(self._lines) - 1)
            self._lines.pop()
        fresh = [e for e in take.events[self._events_read : due] if _is_worth_a_line(take, e)]
        self._events_read = due
        for event in fresh:
            item = QTreeWidgetItem(self, [f"{event.tick * TICK_S:.1f}", event.text])
            item.setIcon(1, theme.icon(*_ICONS[event.kind]))
            item.setToolTip(1, as_tooltip(event.text))
            self._lines.append(event)
        if fresh:
            self.scrollToBottom()

    def _select_cause(self, item: QTreeWidgetItem) -> None:
        event = self._lines[self.indexOfTopLevelItem(item)]
        if self._take and self._take.is_own(event):
            self._player.workspace.select(event.cause)


def _is_worth_a_line(take: Take, event: Event) -> bool:
    if event.kind != "state":
        return event.kind in _ICONS
    # A path's states only repeat its steps.
    obj = take.recording.obj
    state = obj.find(State, event.cause) if take.is_own(event) else None
    return state is not None and obj.get(Machine, state.machine).kind == "object"

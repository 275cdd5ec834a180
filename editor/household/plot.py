"""Motives against the clock. Imported only once there is a run, since pyqtgraph loads slowly."""

import math
from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from editor import theme
from editor.widgets.plots import still_plot, take_theme
from synoptic.scenes.life import PersonLife

_TICK_STEPS_H = (0.25, 0.5, 1, 2, 3, 6, 12, 24, 48, 96)
_TICK_PX = 56
_ABSENCE_H = 0.25  # samples are five minutes apart while a person is there


class MotivePlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.curves: dict[str, pg.PlotCurveItem] = {}
        self._view = view = still_plot("Motives over time")
        view.getAxis("left").setTicks([[(level, str(level)) for level in (-100, 0, 100)]])
        self._zero = pg.InfiniteLine(0, angle=0)
        view.addItem(self._zero)
        self._now = pg.ScatterPlotItem(size=6, pen=None)  # or a young run would show nothing
        view.addItem(self._now)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 2, 8, 0)
        layout.addWidget(view)
        self._take_colors()

    def show_history(self, start_hour: float, person: PersonLife, lines: Mapping[str, str]) -> None:
        """`lines` has the colour of each motive to draw."""
        view, hours = self._view, start_hour + person.times_s / 3600
        for name in self.curves.keys() - lines.keys():
            view.removeItem(self.curves.pop(name))
        joined = np.diff(hours, append=np.inf) < _ABSENCE_H
        for index, name in enumerate(person.motives):
            if name in lines:
                if name not in self.curves:
                    self.curves[name] = pg.PlotCurveItem(antialias=True)
                    view.addItem(self.curves[name])
                pen = pg.mkPen(lines[name], width=1.6)
                self.curves[name].setData(hours, person.history[:, index], connect=joined, pen=pen)
        levels = [person.motives[name] for name in lines] if len(hours) else []
        brushes = [pg.mkBrush(color) for color in lines.values()][: len(levels)]
        self._now.setData(np.repeat(hours[-1:], len(levels)), levels, brush=brushes)
        first_h = float(hours[0]) if len(hours) else start_hour
        last_h = float(hours.max(initial=first_h + 1))
        spare_h = (last_h - first_h) / 100
        view.setRange(xRange=(first_h - spare_h, last_h + spare_h), yRange=(-112, 112), padding=0)
        view.getAxis("bottom").setTicks([_ticks(first_h, last_h, view.width())])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._take_colors()

    def _take_colors(self) -> None:
        take_theme(self._view)
        self._zero.setPen(pg.mkPen(theme.colors().line))


def _ticks(first_h: float, last_h: float, width_px: int) -> list[tuple[float, str]]:
    """Midnight is marked with the day that it begins."""
    least_h = (last_h - first_h) * _TICK_PX / max(width_px - 40, _TICK_PX)
    step_h = next((step for step in _TICK_STEPS_H if step >= least_h), _TICK_STEPS_H[-1])
    ticks = []
    for number in range(math.ceil(first_h / step_h), math.floor(last_h / step_h) + 1):
        days, minutes = divmod(round(number * step_h * 60), 1440)
        text = f"{minutes // 60:02}:{minutes % 60:02}" if minutes else f"Day {days + 1}"
        ticks.append((number * step_h, text))
    return ticks

"""Pass rate against height. Imported only once there are results, since pyqtgraph loads slowly."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QVBoxLayout, QWidget

from editor import theme
from editor.widgets.plots import still_plot, take_theme
from synoptic.checking.results import PASS_MARK, Band


class HeightPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bands: Sequence[Band] = ()
        self._view = still_plot("Pass rate against height")
        self._view.getAxis("left").setTicks([[(share, f"{share}%") for share in (0, 50, 100)]])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 8, 0)
        layout.addWidget(self._view)

    def show_bands(self, bands: Sequence[Band]) -> None:
        self.bands = bands
        view, colors = self._view, theme.colors()
        view.clear()
        take_theme(view)
        view.getAxis("bottom").setLabel("Passes, by the agent's height", color=colors.muted)
        if not bands:
            return
        low_m, high_m = bands[0].low_m - 0.09, bands[-1].high_m + 0.09
        step = 1 if high_m - low_m < 0.6 else 2
        ticks = [(tenth / 10, f"{tenth / 10:.1f} m") for tenth in range(12, 21, step)]
        view.getAxis("bottom").setTicks([ticks])
        view.setRange(xRange=(low_m, high_m), yRange=(-8, 110), padding=0)
        heights = np.array([band.middle_m for band in bands])
        shares = 100 * np.array([band.rate.share for band in bands])
        least, most = 100 * np.transpose([band.rate.interval for band in bands])
        faint = QColor(colors.muted)
        faint.setAlpha(50)
        view.addItem(
            pg.BarGraphItem(
                x=heights, y0=least, y1=most, width=0.012, brush=faint, pen=pg.mkPen(None)
            )
        )
        dashes = pg.mkPen(colors.muted, style=Qt.PenStyle.DashLine)
        view.addItem(pg.InfiniteLine(100 * PASS_MARK, angle=0, pen=dashes))
        view.plot(
            heights,
            shares,
            pen=pg.mkPen(colors.muted, width=1.5),
            symbol=["o" if band.rate.ok else "t" for band in bands],
            symbolSize=10,
            symbolPen=None,
            symbolBrush=[colors.good if band.rate.ok else colors.error for band in bands],
            antialias=True,
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.bands:
            self.show_bands(self.bands)

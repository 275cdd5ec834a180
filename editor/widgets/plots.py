"""The plot that panels use. It is slow to import, as pyqtgraph is."""

import pyqtgraph as pg
from PySide6.QtCore import Qt

from editor import theme


def still_plot(name: str) -> pg.PlotWidget:
    """One that the mouse and the keyboard leave alone."""
    view = pg.PlotWidget(enableMenu=False)
    view.setAccessibleName(name)
    view.setMouseEnabled(x=False, y=False)
    view.hideButtons()
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return view


def take_theme(view: pg.PlotWidget) -> None:
    colors = theme.colors()
    view.setBackground(colors.panel)
    for side in ("left", "bottom"):
        view.getAxis(side).setPen(colors.line)
        view.getAxis(side).setTextPen(colors.muted)

"""The docks and tool bars around the viewport. They hold the panels of every open document."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QMainWindow,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from editor.shell.actions import Actions
from editor.shell.options_bar import OptionsBar
from editor.shell.shelf import Shelf
from editor.shell.tab import DocumentTab

_Area = Qt.DockWidgetArea
PANELS = ("Outliner", "Templates", "Properties", "Problems", "Graph", "Preview")
_LAYOUT_VERSION = 1  # raise it when the docks change, so that kept layouts are set aside


class Workbench(QMainWindow):
    def __init__(self, actions: Actions, kept_layout: QByteArray) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        option = QMainWindow.DockOption
        self.setDockOptions(
            option.AllowNestedDocks | option.AllowTabbedDocks | option.GroupedDragging
        )
        self.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.shelf = Shelf(actions)
        self.options = OptionsBar()
        self.addToolBar(self.shelf)
        self.addToolBarBreak()
        self.addToolBar(self.options)
        self._pages = QStackedWidget()
        self.setCentralWidget(self._pages)
        self._tidy = QTimer(self, singleShot=True, interval=0)
        self._tidy.timeout.connect(self._fit_title_bars)
        self._stacks = {name: QStackedWidget() for name in PANELS}
        self.docks = {name: self._dock(name) for name in PANELS}
        self._before_maximizing: QByteArray | None = None
        self._put_away: list[QDockWidget] = []
        self._arrange()
        self._sized = self.restoreState(kept_layout, _LAYOUT_VERSION)

    def add(self, tab: DocumentTab) -> None:
        self._pages.addWidget(tab)
        for name, panel in tab.panels.items():
            self._stacks[name].addWidget(panel)
        tab.templates.wants_attention.connect(partial(self.reveal, "Templates"))
        tab.workspace.selection_changed.connect(partial(self._make_way_for_properties, tab))

    def _make_way_for_properties(self, tab: DocumentTab) -> None:
        """An empty list of problems should not hide what was just selected."""
        covering = self.docks["Problems"] in self.tabifiedDockWidgets(self.docks["Properties"])
        if covering and tab.workspace.selection and not tab.problem_count:
            self.bring_forward("Properties")

    def show_tab(self, tab: DocumentTab) -> None:
        self._pages.setCurrentWidget(tab)
        for name, panel in tab.panels.items():
            self._stacks[name].setCurrentWidget(panel)

    def show_problem_count(self, count: int) -> None:
        self.docks["Problems"].setWindowTitle(f"Problems ({count})" if count else "Problems")

    def reveal(self, name: str) -> None:
        if self.maximized:
            self.toggle_maximized()
        self.docks[name].show()
        self.docks[name].raise_()

    def bring_forward(self, name: str) -> None:
        """Unlike `reveal`, this leaves a closed panel closed."""
        self.docks[name].raise_()

    def is_showing(self, name: str) -> bool:
        """Open, and not behind another panel's tab."""
        dock = self.docks[name]
        # Qt parks the panels that are behind a tab outside their window.
        in_front = dock.isFloating() or dock.geometry().bottom() >= 0
        return dock.isVisible() and in_front

    def toggle_panel(self, name: str) -> None:
        if self.is_showing(name):
            self.docks[name].hide()
        else:
            self.reveal(name)
            _focus_inside(self._stacks[name])

    def focus_next_panel(self) -> None:
        stops = [self._pages, *(self._stacks[name] for name in PANELS if self.is_showing(name))]
        focus = QApplication.focusWidget()
        here = next((i for i, stop in enumerate(stops) if focus and stop.isAncestorOf(focus)), -1)
        for stop in stops[here + 1 :]:
            if stop is not self._pages and _focus_inside(stop):
                return
        self._focus_viewport()

    @property
    def maximized(self) -> bool:
        return self._before_maximizing is not None

    def toggle_maximized(self) -> None:
        if self._before_maximizing is None:
            self._before_maximizing = self.saveState(_LAYOUT_VERSION)
            for dock in self.docks.values():
                dock.hide()
        else:
            self.restoreState(self._before_maximizing, _LAYOUT_VERSION)
            self._before_maximizing = None

    def layout_to_keep(self) -> QByteArray | None:
        """None until it has been seen, since it has no sizes yet."""
        if not self._sized:
            return None
        self._bring_back_floating()
        return self._before_maximizing or self.saveState(_LAYOUT_VERSION)

    def reset_layout(self) -> None:
        self._before_maximizing = None
        self._arrange()
        self._size_docks()

    def showEvent(self, event: QShowEvent) -> None:
        self._bring_back_floating()
        if not self._sized:
            self._sized = True
            self._size_docks()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._put_away = [d for d in self.docks.values() if d.isFloating() and d.isVisible()]
            for dock in self._put_away:
                dock.hide()

    def _bring_back_floating(self) -> None:
        while self._put_away:
            self._put_away.pop().show()

    def _dock(self, name: str) -> QDockWidget:
        dock = QDockWidget(name, self)
        dock.setObjectName(name)
        self._stacks[name].setProperty("look", "panel")
        self._stacks[name].setMinimumSize(280 if name == "Properties" else 200, 110)
        dock.setWidget(self._stacks[name])
        for signal in (dock.dockLocationChanged, dock.topLevelChanged, dock.visibilityChanged):
            signal.connect(self._tidy_soon)
        return dock

    def _arrange(self) -> None:
        docks = self.docks
        for dock in docks.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        self.addDockWidget(_Area.LeftDockWidgetArea, docks["Outliner"])
        self.addDockWidget(_Area.RightDockWidgetArea, docks["Properties"])
        self.addDockWidget(_Area.BottomDockWidgetArea, docks["Graph"])
        self.addDockWidget(_Area.BottomDockWidgetArea, docks["Preview"])
        self.tabifyDockWidget(docks["Outliner"], docks["Templates"])
        self.tabifyDockWidget(docks["Properties"], docks["Problems"])
        for dock in docks.values():
            dock.show()
        self._fit_title_bars()
        docks["Outliner"].raise_()
        docks["Properties"].raise_()

    def _size_docks(self) -> None:
        docks, across = self.docks, Qt.Orientation.Horizontal
        left_px, right_px = max(236, self.width() // 7), max(320, self.width() // 5)
        self.resizeDocks([docks["Outliner"], docks["Properties"]], [left_px, right_px], across)
        graph_px = self.width() - right_px - 4
        self.resizeDocks([docks["Graph"], docks["Preview"]], [graph_px, right_px], across)
        self.resizeDocks([docks["Graph"]], [round(self.height() * 0.33)], Qt.Orientation.Vertical)

    def _tidy_soon(self) -> None:
        self._tidy.start()

    def _fit_title_bars(self) -> None:
        """A panel that has a tab is dragged by that, and needs no title bar as well."""
        for dock in self.docks.values():
            tabbed = any(not other.isHidden() for other in self.tabifiedDockWidgets(dock))
            blank = dock.titleBarWidget()
            if tabbed and blank is None:
                dock.setTitleBarWidget(QWidget(dock))
            elif not tabbed and blank is not None:
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                blank.deleteLater()

    def _focus_viewport(self) -> None:
        if page := self._pages.currentWidget():
            page.setFocus()


def _focus_inside(panel: QWidget) -> bool:
    for widget in panel.findChildren(QWidget):
        takes_focus = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        if takes_focus and widget.isVisible() and widget.isEnabled():
            widget.activateWindow()
            widget.setFocus(Qt.FocusReason.TabFocusReason)
            return True
    return False

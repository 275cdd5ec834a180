"""Shows the page for the last thing selected, or the object's own when nothing is."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QScrollArea, QVBoxLayout, QWidget

from editor.graph.inspector import KINDS, BehaviorInspector
from editor.panels.properties.object_page import ObjectPage
from editor.panels.properties.part_page import PartPage
from editor.panels.properties.role_page import RolePage
from editor.panels.properties.slot_page import SlotPage
from editor.panels.properties.surface_page import SurfacePage
from editor.widgets.form import Form
from editor.widgets.text import plain_label
from editor.workspace import Workspace
from synoptic.model import Entity, Part, Role, Slot, Surface

_PAGES: dict[type[Entity], Callable[[Workspace, Any], Form]] = {
    Part: PartPage,
    Surface: SurfacePage,
    Slot: SlotPage,
    Role: RolePage,
}


class PropertiesPanel(QScrollArea):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(widgetResizable=True)
        self._workspace = workspace
        self._subject: str | None = None
        self.inspector = BehaviorInspector(workspace)
        self.page: Form | None = None  # None while the inspector shows
        self._others = plain_label(look="muted", wrap=True)
        self._others.setContentsMargins(10, 8, 10, 0)
        content = QWidget()
        self._column = QVBoxLayout(content)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self._others)
        self._column.addWidget(self.inspector, 1)
        self.setWidget(content)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        workspace.selection_changed.connect(self._refresh)
        workspace.changed.connect(self._refresh)
        workspace.view_changed.connect(self._refresh)
        self.inspector.grew.connect(self._reveal)
        self._refresh()

    def _reveal(self, row: QWidget) -> None:
        def scroll() -> None:
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            self.ensureWidgetVisible(row, 0, 24)

        QTimer.singleShot(0, row, scroll)

    def _refresh(self) -> None:
        selection = self._workspace.selection
        subject = selection[-1] if selection else ""
        self._others.setText(f"{len(selection)} things are selected. This is the last of them.")
        self._others.setVisible(len(selection) > 1)
        if subject != self._subject:
            self._subject = subject
            self._turn_to(self._workspace.obj.by_id.get(subject))
        elif self.page:
            self.page.refresh()

    def _turn_to(self, entity: Entity | None) -> None:
        old, self.page = self.page, None
        if old:
            old.hide()
            old.deleteLater()
        if entity and type(entity) in _PAGES:
            self.page = _PAGES[type(entity)](self._workspace, entity)
        elif not isinstance(entity, tuple(KINDS)):
            self.page = ObjectPage(self._workspace)
        self.inspector.setVisible(self.page is None)
        if self.page:
            self._column.addWidget(self.page, 1)
        self.verticalScrollBar().setValue(0)

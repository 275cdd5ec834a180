"""Shows the page for the last thing selected, or the document's own when nothing is."""

from collections.abc import Callable
from typing import Any, Generic

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from editor.graph.inspector import KINDS, BehaviorInspector
from editor.panels.properties.object_page import ObjectPage
from editor.panels.properties.part_page import PartPage
from editor.panels.properties.role_page import RolePage
from editor.panels.properties.slot_page import SlotPage
from editor.panels.properties.surface_page import SurfacePage
from editor.widgets.form import Form
from editor.widgets.rows import scroll_into_view
from editor.widgets.text import plain_label
from editor.workspace import W, Workspace
from synoptic.model import Entity, Part, Role, Slot, Surface

_PAGES: dict[type[Entity], Callable[[Workspace, Any], Form]] = {
    Part: PartPage,
    Surface: SurfacePage,
    Slot: SlotPage,
    Role: RolePage,
}


class BaseProperties(QScrollArea, Generic[W]):
    """A subclass calls `_refresh` once it is ready."""

    def __init__(self, workspace: W) -> None:
        super().__init__(widgetResizable=True)
        self._workspace = workspace
        self._subject: str | None = None
        self.page: Form | None = None
        self._others = plain_label(look="muted", wrap=True)
        self._others.setContentsMargins(10, 8, 10, 0)
        content = QWidget()
        self._column = QVBoxLayout(content)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self._others)
        self.setWidget(content)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        workspace.selection_changed.connect(self._refresh)
        workspace.changed.connect(self._refresh)
        workspace.view_changed.connect(self._refresh)

    def _page_for(self, entity: Entity | None) -> Form | None:
        raise NotImplementedError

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
        self.page = self._page_for(entity)
        if self.page:
            self._column.addWidget(self.page, 1)
        self.verticalScrollBar().setValue(0)


class PropertiesPanel(BaseProperties[Workspace]):
    """An object's. It has no page while the inspector shows."""

    def __init__(self, workspace: Workspace) -> None:
        self.inspector = BehaviorInspector(workspace)
        super().__init__(workspace)
        self._column.addWidget(self.inspector, 1)
        self.inspector.grew.connect(self._reveal)
        self._refresh()

    def _page_for(self, entity: Entity | None) -> Form | None:
        inspected = isinstance(entity, KINDS)
        self.inspector.setVisible(inspected)
        if entity and type(entity) in _PAGES:
            return _PAGES[type(entity)](self._workspace, entity)
        return None if inspected else ObjectPage(self._workspace)

    def _reveal(self, row: QWidget) -> None:
        QTimer.singleShot(0, row, lambda: scroll_into_view(row))

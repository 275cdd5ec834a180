"""The list of an object's actions, machines, variables, resources and props."""

from collections.abc import Collection
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from editor import theme
from editor.command import Command
from editor.graph import editing
from editor.graph.items import RELATED
from editor.graph.local_commands import LocalKeys, show_menu
from editor.graph.name_editor import NameEditor
from editor.widgets.text import as_tooltip
from editor.workspace import Workspace
from synoptic.model import SynopticObject

_MACHINE_ICONS = {"object": "mdi6.state-machine", "path": "mdi6.vector-polyline"}


class Entry(NamedTuple):
    """With no id it is a heading."""

    name: str
    id: str = ""
    machine_id: str = ""
    icon: str = ""


def _entries(obj: SynopticObject) -> list[Entry]:
    owned = {action.path for action in obj.actions}
    machines = sorted((m for m in obj.machines if m.id not in owned), key=lambda m: m.kind)
    groups = {
        "Actions": [
            Entry(a.name, a.id, a.path, "mdi6.gesture-tap") for a in obj.actions if not a.hidden
        ],
        "Called by actions": [
            Entry(a.name, a.id, a.path, "mdi6.subdirectory-arrow-right")
            for a in obj.actions
            if a.hidden
        ],
        "Machines": [Entry(m.name, m.id, m.id, _MACHINE_ICONS[m.kind]) for m in machines],
        "Variables": [Entry(v.name, v.id, icon="mdi6.variable") for v in obj.variables],
        "Resources": [Entry(r.name, r.id, icon="mdi6.ticket-outline") for r in obj.resources],
        "Props": [Entry(p.name, p.id, icon="mdi6.cube-outline") for p in obj.props],
    }
    return [e for title, group in groups.items() if group for e in (Entry(title), *group)]


class Catalog(QListWidget):
    chosen = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.entries: list[Entry] = []
        self._syncing = False
        self._active: Collection[str] = ()
        self._related: Collection[str] = ()
        self.setObjectName("graph-catalog")
        self.setAccessibleName("Actions, machines and variables")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setStyleSheet("QListView::item:disabled { color: palette(placeholder-text); }")
        self.setIconSize(QSize(14, 14))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._open_menu)
        self.itemSelectionChanged.connect(self._choose)
        self.itemClicked.connect(self._choose)
        self.itemDoubleClicked.connect(self.rename)
        LocalKeys(self, self, (RENAME, DELETE))

    @property
    def current_id(self) -> str:
        items = self.selectedItems()
        return self.entries[self.row(items[0])].id if items else ""

    def item_for(self, entity_id: str) -> QListWidgetItem:
        return self.item([entry.id for entry in self.entries].index(entity_id))

    def refresh(self, machine_id: str) -> None:
        """The row that is selected is the selected thing's, or else the showing machine's."""
        self._syncing = True
        if (entries := _entries(self.workspace.obj)) != self.entries:
            scrolled = self.verticalScrollBar().value()
            self.clear()
            self.entries = entries
            for entry in entries:
                self.addItem(self._item(entry))
            self._paint_marks()
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        rows = list(enumerate(entries))
        selection = self.workspace.selection
        wanted = [row for row, e in rows if e.id in selection and e.machine_id in ("", machine_id)]
        wanted += [row for row, e in rows if e.id and e.machine_id == machine_id]
        if wanted and not (self.currentRow() == wanted[0] and self.selectedItems()):
            self.setCurrentRow(wanted[0])
        self._syncing = False

    def mark(self, active: Collection[str], related: Collection[str]) -> None:
        """Each holds ids of machines: those that are running, and those that use the selection."""
        if (active, related) != (self._active, self._related):
            self._active, self._related = active, related
            self._paint_marks()

    def rename(self) -> None:
        if entity_id := self.current_id:
            item = self.item_for(entity_id)
            self.scrollToItem(item)
            editor = NameEditor(self, item.text(), self.visualItemRect(item).center())
            editor.named.connect(lambda name: editing.rename(self.workspace, entity_id, name))

    def _item(self, entry: Entry) -> QListWidgetItem:
        item = QListWidgetItem(entry.name)
        item.setSizeHint(QSize(0, self.fontMetrics().height() + (4 if entry.id else 2)))
        if not entry.id:
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            small = self.font()
            small.setPointSizeF(small.pointSizeF() * 0.85)
            small.setBold(True)
            item.setFont(small)
        return item

    def _paint_marks(self) -> None:
        for row, entry in enumerate(self.entries):
            icon, color, note = entry.icon, "muted", ""
            if entry.machine_id in self._active:
                icon, color, note = "mdi6.play-circle", "good", " is running"
            elif entry.machine_id in self._related:
                color, note = RELATED.name(), " uses what is selected"
            if entry.id:
                self.item(row).setIcon(theme.icon(icon, color))
                self.item(row).setToolTip(as_tooltip(entry.name + note))

    def _choose(self) -> None:
        if not self._syncing and (entity_id := self.current_id):
            self.chosen.emit(entity_id)

    def _open_menu(self, pixel: QPoint) -> None:
        if self.itemAt(pixel) and self.current_id:
            show_menu(self, self, (RENAME, DELETE), self.viewport().mapToGlobal(pixel))


RENAME: Command[Catalog] = Command(
    "catalog.rename",
    "Rename",
    "List",
    Catalog.rename,
    ("F2",),
    "mdi6.pencil-outline",
    enabled=lambda catalog: bool(catalog.current_id),
)
DELETE: Command[Catalog] = Command(
    "catalog.delete",
    "Delete",
    "List",
    lambda catalog: catalog.workspace.delete([catalog.current_id]),
    ("Del", "Backspace"),
    "mdi6.trash-can-outline",
    enabled=lambda catalog: bool(catalog.current_id),
)

"""The objects that can be placed: the samples, the scene's own folder, and any that are added."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QSize, Qt, QUrl
from PySide6.QtGui import QDrag, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from editor.scene.catalogue import Listed, list_objects
from editor.scene.workspace import SceneWorkspace
from editor.shell import dialogs, samples
from editor.shell.gallery import Gallery, path_of
from editor.shell.jobs import ThreadedJobs
from editor.shell.preferences import Preferences
from editor.widgets.buttons import icon_button
from editor.widgets.fields import ChoiceBox
from editor.widgets.text import as_tooltip, plain_label

_THUMBNAIL = QSize(104, 72)


class _DraggableGallery(Gallery):
    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        if item := self.currentItem():
            data, drag = QMimeData(), QDrag(self)
            data.setUrls([QUrl.fromLocalFile(path_of(item))])
            drag.setMimeData(data)
            drag.setPixmap(item.icon().pixmap(32))
            drag.setHotSpot(QPoint(-14, -14))  # clear of the ghost
            drag.exec(Qt.DropAction.CopyAction)
            self.clearSelection()


class Library(QWidget):
    def __init__(
        self, workspace: SceneWorkspace, jobs: ThreadedJobs, preferences: Preferences
    ) -> None:
        super().__init__()
        self._workspace, self._preferences = workspace, preferences
        self._listed: list[Listed] = []
        self._folder: Path | None = None  # the only one to show
        self.search = QLineEdit(
            placeholderText="Search by name, tag or purpose", clearButtonEnabled=True
        )
        self.search.setAccessibleName("Search the library")
        self.source = ChoiceBox()
        self.source.setAccessibleName("Folder")
        self.source.setFixedWidth(150)
        self.gallery = _DraggableGallery("Library", _THUMBNAIL, jobs, preferences.cache)
        self.gallery.setDragEnabled(True)
        self._nothing = plain_label("Nothing here matches that.", look="muted")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._forget = icon_button(
            "Remove this folder from the library", "mdi6.folder-remove-outline"
        )
        add = icon_button("Add a folder", "mdi6.folder-plus-outline")
        row = QHBoxLayout()
        for widget in (self.search, self.source, self._forget, add):
            row.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 2)
        layout.setSpacing(4)
        layout.addLayout(row)
        layout.addWidget(self._nothing)
        layout.addWidget(self.gallery, 1)

        self.search.textChanged.connect(self._filter)
        self.source.committed.connect(self._show_folder)
        self.gallery.picked.connect(workspace.take_in_hand)
        add.clicked.connect(self._add_folder)
        self._forget.clicked.connect(self._forget_folder)
        workspace.saved.connect(self.look_again)
        workspace.cast_changed.connect(self.look_again)
        self._filter()

    def look_again(self) -> None:
        folders, known = list(self._folders()), self._listed
        self._workspace.jobs.start("", lambda _: list_objects(folders, known), self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self.look_again()

    def _folders(self) -> dict[Path, str]:
        path = self._workspace.path
        own = {path.resolve().parent: "The scene’s folder"} if path else {}
        added = {folder: folder.name or str(folder) for folder in self._preferences.library}
        return {**added, **own, samples.FOLDER: "Samples"}

    def _show(self, listed: list[Listed]) -> None:
        if listed != self._listed:
            self._listed = listed
            self.gallery.show_files({each.path: each.name for each in listed})
            for row, each in enumerate(listed):
                tip = "\n".join(filter(None, (each.name, each.about, str(each.path))))
                self.gallery.item(row).setToolTip(as_tooltip(tip))
        self._filter()

    def _filter(self) -> None:
        shown = [
            each.matches(self.search.text()) and self._folder in (None, each.folder)
            for each in self._listed
        ]
        for row, is_shown in enumerate(shown):
            self.gallery.item(row).setHidden(not is_shown)
        self._nothing.setVisible(bool(shown) and not any(shown))
        self._forget.setVisible(self._folder in self._preferences.library)
        self.source.set_choices({None: "All folders", **self._folders()}, self._folder)
        self.gallery.draw_next()

    def _show_folder(self, folder: Path | None) -> None:
        self._folder = folder
        self._filter()
        self.look_again()

    def _add_folder(self) -> None:
        if folder := dialogs.ask_folder(self.window(), "Add a Folder to the Library"):
            self._preferences.library = [*self._preferences.library, folder.resolve()]
            self._show_folder(folder.resolve())

    def _forget_folder(self) -> None:
        self._preferences.library = [f for f in self._preferences.library if f != self._folder]
        self._show_folder(None)

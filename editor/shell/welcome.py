"""The page that shows when no document does: ways to start, samples and recent files."""

from collections import deque
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPainter, QPainterPath, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from editor import theme
from editor.shell import samples
from editor.shell.actions import Actions
from editor.shell.jobs import ThreadedJobs
from editor.shell.manual import TUTORIAL
from editor.widgets.text import as_tooltip, plain_label

_THUMBNAIL = QSize(144, 132)
_PATH = Qt.ItemDataRole.UserRole


class WelcomePage(QWidget):
    chosen = Signal(Path)

    def __init__(self, actions: Actions, jobs: ThreadedJobs, cache: Path) -> None:
        super().__init__()
        self._jobs, self._cache = jobs, cache
        self._drawing = False
        self._undrawn: deque[tuple[QListWidgetItem, Path]] = deque()
        self.setProperty("look", "panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.recent = self._file_list("Recent files")
        self.recent.setIconSize(QSize(16, 16))
        self.samples = self._file_list("Samples")
        self._no_recent = plain_label("Files that you open will be listed here.", look="muted")

        content = QWidget()
        content.setMaximumSize(1200, 540)
        columns = QHBoxLayout(content)
        columns.setSpacing(40)
        columns.addWidget(self._start_column(actions))
        columns.addLayout(self._samples_column(), 1)
        page = QHBoxLayout(self)
        page.setContentsMargins(24, 24, 24, 24)
        page.addWidget(content)

    def set_recent(self, paths: list[Path]) -> None:
        self.recent.clear()
        for path in paths:
            item = QListWidgetItem(theme.icon("mdi6.file-outline", "muted"), path.name, self.recent)
            item.setData(_PATH, str(path))
            item.setToolTip(as_tooltip(str(path)))
        self._no_recent.setVisible(not paths)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw_next()

    def _start_column(self, actions: Actions) -> QWidget:
        panel = QWidget()
        panel.setFixedWidth(290)
        column = QVBoxLayout(panel)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(plain_label("Synoptic", look="title"))
        column.addWidget(plain_label("Teach 3D objects how they are used.", look="muted"))
        column.addSpacing(18)
        for command_id, caption, icon in (
            ("import", "Import a Mesh…", theme.icon("mdi6.import", "on_accent")),
            ("open", "Open an Object…", actions["open"].icon()),
            ("new", "Start from Blocks", actions["new"].icon()),
            ("tutorial", "Take the Tutorial", actions["tutorial"].icon()),
        ):
            button = QPushButton(icon, f" {caption}")
            button.setProperty("look", "primary" if command_id == "import" else "")
            button.setMinimumHeight(34)
            button.setToolTip(actions[command_id].toolTip())
            button.clicked.connect(actions[command_id].trigger)
            column.addWidget(button)
            if command_id == "tutorial" and not TUTORIAL.is_file():
                button.hide()
        column.addWidget(plain_label("Or drop a file anywhere on this window.", look="muted"))
        column.addSpacing(18)
        clear = QToolButton()
        clear.setDefaultAction(actions["clear-recent"])
        actions["clear-recent"].setIconText("Clear")
        heading = QHBoxLayout()
        heading.addWidget(plain_label("Recent", look="heading"), 1)
        heading.addWidget(clear)
        column.addLayout(heading)
        column.addWidget(self._no_recent)
        column.addWidget(self.recent, 1)
        return panel

    def _samples_column(self) -> QVBoxLayout:
        view = self.samples
        view.setProperty("look", "gallery")
        view.setViewMode(QListWidget.ViewMode.IconMode)
        view.setMovement(QListWidget.Movement.Static)
        view.setResizeMode(QListWidget.ResizeMode.Adjust)
        view.setIconSize(_THUMBNAIL)
        view.setSpacing(4)
        blank = QPixmap(_THUMBNAIL)
        blank.fill(Qt.GlobalColor.transparent)
        for path in samples.sample_paths():
            item = QListWidgetItem(QIcon(blank), samples.sample_title(path), view)
            item.setData(_PATH, str(path))
            item.setSizeHint(_THUMBNAIL + QSize(14, self.fontMetrics().height() + 24))
            self._undrawn.append((item, path))
        column = QVBoxLayout()
        column.setSpacing(6)
        column.addSpacing(21)
        for text, look in (
            ("Samples", "heading"),
            ("Open one and press Play to watch an agent use it.", "muted"),
        ):
            column.addWidget(label := plain_label(text, look=look))
            label.setIndent(4)
        column.addSpacing(14)
        column.addWidget(view, 1)
        return column

    def _file_list(self, name: str) -> "_FileList":
        view = _FileList()
        view.setAccessibleName(name)
        view.picked.connect(self.chosen)
        return view

    def _draw_next(self) -> None:
        """One at a time, and only while the page shows, so as not to hold up a document."""
        if self._undrawn and self.isVisible() and not self._drawing:
            self._drawing = True
            item, path = self._undrawn.popleft()
            size_px = (_THUMBNAIL.width() * 2, _THUMBNAIL.height() * 2)
            self._jobs.start(
                "",
                lambda _: samples.thumbnail(path, size_px, self._cache),
                partial(self._drawn, item),
                failed=lambda _: self._drawn(item, b""),  # opening it will say what is wrong
            )

    def _drawn(self, item: QListWidgetItem, png: bytes) -> None:
        picture = QPixmap()
        if png and picture.loadFromData(png):
            icon = QIcon(rounded := _rounded(picture))
            icon.addPixmap(rounded, QIcon.Mode.Selected)
            item.setIcon(icon)
        self._drawing = False
        self._draw_next()


class _FileList(QListWidget):
    """One click opens a file, and so does Enter."""

    picked = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.itemClicked.connect(self._pick)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentItem():
            self._pick(self.currentItem())
        else:
            super().keyPressEvent(event)

    def _pick(self, item: QListWidgetItem) -> None:
        path = Path(item.data(_PATH))
        self.clearSelection()
        self.picked.emit(path)


def _rounded(picture: QPixmap) -> QPixmap:
    result = QPixmap(picture.size())
    result.fill(Qt.GlobalColor.transparent)
    outline = QPainterPath()
    outline.addRoundedRect(QRectF(picture.rect()), 10, 10)
    with QPainter(result) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(outline, picture)
    return result

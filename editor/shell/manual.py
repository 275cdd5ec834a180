"""The pages of docs/, in a window that can stay open beside the work."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from editor.command import Command
from editor.shell import samples

FOLDER = samples.FOLDER.with_name("docs")
TUTORIAL = FOLDER / "tutorial.md"
_PICTURE_PX = 640


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Synoptic Manual")
        self.pages = _Pages()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        back = buttons.addButton("Back", QDialogButtonBox.ButtonRole.ResetRole)
        back.setEnabled(False)
        back.clicked.connect(self.pages.backward)
        self.pages.backwardAvailable.connect(back.setEnabled)
        layout = QVBoxLayout(self)
        layout.addWidget(self.pages)
        layout.addWidget(buttons)
        self.resize(_PICTURE_PX + 90, 640)


class _Pages(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Manual")
        self.document().setDocumentMargin(18)
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(self._dress)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or found is None:
            return found
        picture, ratio = QImage.fromData(found), self.devicePixelRatioF()
        if picture.width() > _PICTURE_PX:
            smoothly = Qt.TransformationMode.SmoothTransformation
            picture = picture.scaledToWidth(round(_PICTURE_PX * ratio), smoothly)
            picture.setDevicePixelRatio(ratio)
        return picture

    def _follow(self, link: QUrl) -> None:
        url = self.source().resolved(link)
        if url.isLocalFile() and url.path().endswith(".md"):
            self.setSource(url)
        else:
            QDesktopServices.openUrl(url)

    def _dress(self, url: QUrl) -> None:
        """Qt gives Markdown headings neither room nor anchors."""
        block = self.document().begin()
        while block.isValid():
            if (style := block.blockFormat()).headingLevel():
                style.setTopMargin(18)
                style.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(style)
                if "-".join(block.text().lower().split()) == url.fragment():
                    top = self.document().documentLayout().blockBoundingRect(block).top()
                    self.document().size()  # lays out the rest, so that it can scroll that far
                    self.verticalScrollBar().setValue(round(top))
            block = block.next()


def show_tutorial(parent: QWidget) -> None:
    manual = parent.findChild(Manual) or Manual(parent)
    manual.show()
    manual.pages.setSource(QUrl.fromLocalFile(TUTORIAL))
    manual.raise_()
    manual.activateWindow()


SHOW_TUTORIAL: Command[QWidget] = Command(
    "tutorial",
    "Tutorial",
    "Help",
    show_tutorial,
    icon="mdi6.school-outline",
    tip="Ten minutes from a static mesh to a working fridge",
    enabled=lambda _: TUTORIAL.is_file(),
)

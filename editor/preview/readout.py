"""Two columns of text that say what they are for while they are empty."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QTreeWidget

from editor import theme


class Readout(QTreeWidget):
    def __init__(self, name: str, when_empty: str) -> None:
        super().__init__()
        self._when_empty = when_empty
        self.setAccessibleName(name)
        self.setAccessibleDescription(when_empty)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.topLevelItemCount() == 0:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colors().muted))
                area = self.viewport().rect().adjusted(16, 8, -16, -8)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area, flags, self._when_empty)

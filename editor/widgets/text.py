"""Showing text as it was typed. Qt would take `<b>` for markup and `&` for a shortcut."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy


def as_caption(text: str) -> str:
    """For a menu item, a tab or a button."""
    return text.replace("&", "&&")


def as_tooltip(text: str) -> str:
    """For a tooltip. A long one is wrapped."""
    if not text:
        return ""
    spacing = "pre-wrap" if max(map(len, text.split("\n"))) > 60 else "pre"
    return f"<p style='white-space:{spacing}'>{html.escape(text)}</p>"


def plain_label(text: str = "", *, look: str = "", wrap: bool = False) -> QLabel:
    """`look` is "muted", "heading", "title", "warning" or "error": the theme styles those."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("look", look)
    return label


class ElidedLabel(QLabel):
    """One line that gives way when there is little room. Its tooltip has the whole text."""

    def __init__(self, text: str = "", *, look: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setProperty("look", look)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(as_tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, int(self.alignment()) | Qt.TextFlag.TextSingleLine, text)

"""Typing a name in place."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget


class NameEditor(QLineEdit):
    """Enter or leaving it emits `named`; Esc does not. Either way it then goes away."""

    named = Signal(str)

    def __init__(self, over: QWidget, name: str, centre: QPoint) -> None:
        super().__init__(name, over)
        self._over, self._name, self._closed = over, name, False
        self.setObjectName("graph-name-editor")
        self.setAccessibleName("Name")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        width = min(max(self.fontMetrics().horizontalAdvance(name) + 30, 110), over.width())
        self.resize(width, self.sizeHint().height() + 2)
        corner = centre - self.rect().center()
        self.move(min(max(corner.x(), 0), over.width() - width), max(corner.y(), 0))
        self.show()
        self.selectAll()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        keys = (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if isinstance(event, QKeyEvent) and event.key() in keys:
            if event.type() == QEvent.Type.KeyPress:
                self._close(keep=event.key() != Qt.Key.Key_Escape)
            event.accept()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._close(keep=True)

    def _close(self, keep: bool) -> None:
        if self._closed:
            return
        self._closed = True
        if self.hasFocus():
            self._over.setFocus()
        self.hide()
        self.deleteLater()
        if keep and self.text() != self._name:
            self.named.emit(self.text())

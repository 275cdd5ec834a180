"""A short message over the viewport, where the designer is looking."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QWidget

from editor import theme
from editor.widgets.text import plain_label

_WIDEST_PX = 500


class Toast(QFrame):
    """Lets clicks through, and goes by itself once there has been time to read it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._anchor = self._window = window
        self._icon = QLabel()
        self._label = plain_label(wrap=True)
        self.setObjectName("toast")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 9, 14, 9)
        layout.setSpacing(9)
        layout.addWidget(self._icon)
        layout.addWidget(self._label)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    @property
    def text(self) -> str:
        return self._label.text() if self.isVisible() else ""

    def float_over(self, anchor: QWidget) -> None:
        self._anchor = anchor
        anchor.installEventFilter(self)
        self._place()

    def inform(self, message: str) -> None:
        self._show(message, "mdi6.information-outline", "accent_text", 2500)

    def refuse(self, message: str) -> None:
        self._show(message, "mdi6.alert-outline", "warning", 4500)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show) and watched is self._anchor:
            self._place()
        return False

    def _show(self, message: str, icon: str, color: str, least_ms: int) -> None:
        self.setProperty("look", color)
        self.style().polish(self)
        self._icon.setPixmap(theme.icon(icon, color).pixmap(20))
        self._label.setText(message)
        self.setAccessibleName(message)
        self.show()
        self.raise_()
        self._place()
        self._timer.start(least_ms + 40 * len(message))

    def _place(self) -> None:
        room_px = max(min(_WIDEST_PX, self._anchor.width() - 80), 160)
        width_px = min(self.fontMetrics().horizontalAdvance(self._label.text()) + 4, room_px)
        self._label.setMinimumHeight(0)  # or the last message's height would hold
        self._label.setFixedSize(width_px, max(self._label.heightForWidth(width_px), 1))
        self.adjustSize()
        corner = QPoint((self._anchor.width() - self.width()) // 2, 10)
        self.move(self._anchor.mapTo(self._window, corner))

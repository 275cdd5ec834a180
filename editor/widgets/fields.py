"""Plain input widgets, with the manners that a panel of properties needs."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSlider


class TextEdit(QLineEdit):
    """Enter or leaving the field emits `committed`, if the text changed. Esc takes typing back."""

    committed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._settled = ""
        self.editingFinished.connect(self.finish)

    def set_text(self, text: str) -> None:
        """Leaves alone what is being typed, unless the value beneath it has changed."""
        if text != self._settled:
            self._settled = text
            self.revert()

    def revert(self) -> None:
        self.setText(self._settled)
        self.setCursorPosition(0)
        if self.hasFocus():
            self.selectAll()

    def finish(self) -> None:
        if self.text() != self._settled:
            self._accept(self.text())

    def _accept(self, text: str) -> None:
        self._settled = text
        self.committed.emit(text)

    def _nudge(self, steps: int) -> None:
        """Up or Down was pressed."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            typing = self.text() != self._settled
            keys = QKeySequence.StandardKey
            # With nothing typed, Undo means the document's. X11 has Ctrl+E for the End key.
            history = event.matches(keys.Undo) or event.matches(keys.Redo)
            control = event.modifiers() == Qt.KeyboardModifier.ControlModifier
            if (history and not typing) or (control and event.key() == Qt.Key.Key_E):
                event.ignore()
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._settled:
            self.revert()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            steps = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self._nudge(steps if event.key() == Qt.Key.Key_Up else -steps)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.setCursorPosition(0)


class ChoiceBox(QComboBox):
    """A drop-down of any Python values. `committed` carries the one that the designer picks."""

    committed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._choices: list[tuple[Any, str]] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setMaxVisibleItems(16)
        self.activated.connect(self._commit)

    def set_choices(self, captions: Mapping[Any, str], current: object) -> None:
        if list(captions.items()) != self._choices:
            self._choices = list(captions.items())
            self.clear()
            self.addItems(list(captions.values()))
        values = list(captions)
        self.setCurrentIndex(values.index(current) if current in values else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 28, 480))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the pointer

    def _commit(self, index: int) -> None:
        self.committed.emit(self._choices[index][0])


class Slider(QSlider):
    """A share from 0 to 1. `moved` follows the handle; `committed` comes when it is let go."""

    moved = Signal(float)
    committed = Signal(float)
    _TICKS = 1000

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, self._TICKS)
        self.setSingleStep(self._TICKS // 50)
        self.setPageStep(self._TICKS // 10)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(self._changed)
        self.sliderReleased.connect(self._changed)

    def set_share(self, share: float) -> None:
        if not self.isSliderDown():
            blocked = self.blockSignals(True)
            self.setValue(round(share * self._TICKS))
            self.blockSignals(blocked)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _changed(self) -> None:
        share = self.value() / self._TICKS
        self.moved.emit(share)
        if not self.isSliderDown():
            self.committed.emit(share)

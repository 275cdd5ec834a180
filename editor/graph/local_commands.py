"""Commands that belong to one widget: its keys while it has focus, and its context menu."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QKeyCombination, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from editor import theme
from editor.command import Command
from editor.shell.keys import command_tooltip, keys_text
from editor.widgets.text import as_caption

T = TypeVar("T")


class LocalKeys(QObject, Generic[T]):
    """Takes the commands' keys ahead of the window's own Delete, Copy, F and so on."""

    def __init__(self, widget: QWidget, target: T, commands: Iterable[Command[T]]) -> None:
        super().__init__(widget)
        self._target = target
        self._commands = {
            QKeySequence(k): command for command in commands for k in command.shortcuts
        }
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        if not isinstance(watched, QWidget) or watched.focusWidget() not in (watched, None):
            return False  # a name is being typed in it
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        command = self._commands.get(QKeySequence(QKeyCombination(modifiers, Qt.Key(event.key()))))
        if command is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and command.can_run(self._target):
            command.run(self._target)
        return True


def new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def show_menu(parent: QWidget, target: T, commands: Sequence[Command[T]], at: QPoint) -> QMenu:
    """Only those that can be run now, at a point of the screen."""
    menu, section = new_menu(parent), None
    for command in commands:
        if command.menu and command.can_run(target):
            if section not in (None, command.section):
                menu.addSeparator()
            section = command.section
            keys = f"\t{keys_text(command)}" if command.shortcuts else ""
            action = menu.addAction(as_caption(command.title) + keys, partial(command.run, target))
            if command.checked:
                action.setCheckable(True)
                action.setChecked(command.checked(target))
            elif command.icon:
                action.setIcon(theme.icon(command.icon))
    menu.popup(at)
    return menu


def command_button(command: Command[T], target: T, caption: str = "") -> QToolButton:
    button = QToolButton()
    button.setObjectName(command.id)
    button.setText(caption or command.title)
    button.setAccessibleName(command.title)
    button.setIcon(theme.icon(command.icon))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setToolTip(command_tooltip(command))
    if caption:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.clicked.connect(lambda: command.run(target))
    return button

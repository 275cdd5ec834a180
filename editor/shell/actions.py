"""Turns declared commands into the actions that menus, tool bars and the palette share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar, QWidget

from editor import theme
from editor.command import Command, Kind
from editor.shell.keys import command_tooltip, keys_here
from editor.widgets.fields import TextEdit
from editor.widgets.text import as_caption

Target = TypeVar("Target")

# macOS moves these to the application's menu. Left to itself, Qt would guess by their titles.
_MAC_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


@dataclass(frozen=True)
class Bound:
    command: Command[Any]
    target: Callable[[], Any]  # gives None while there is nothing to act on
    action: QAction

    @property
    def title(self) -> str:
        return self.action.text().replace("&&", "&")

    @property
    def enabled(self) -> bool:
        target = self.target()
        return target is not None and self.command.can_run(target)


class Actions(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._bound: dict[str, Bound] = {}
        self._menus: dict[str, QMenu] = {}
        self._kind: Kind = "object"

    def __iter__(self) -> Iterator[Bound]:
        return iter(self._bound.values())

    def __getitem__(self, command_id: str) -> QAction:
        return self._bound[command_id].action

    def command(self, command_id: str) -> Command[Any]:
        return self._bound[command_id].command

    def add(self, commands: Iterable[Command[Target]], target: Callable[[], Target | None]) -> None:
        for command in commands:
            if command.id in self._bound:
                raise ValueError(f"Two commands have the id '{command.id}'.")
            action = QAction(self)
            action.setObjectName(command.id)
            action.setShortcuts([QKeySequence(keys) for keys in keys_here(command.shortcuts)])
            action.setMenuRole(_MAC_ROLES.get(command.id, QAction.MenuRole.NoRole))
            action.setCheckable(command.checked is not None)
            action.setStatusTip(command.tip)
            if command.icon:
                action.setIcon(theme.icon(command.icon))
            self._bound[command.id] = bound = Bound(command, target, action)
            self.retitle(command.id, command.title)
            action.triggered.connect(partial(self._run, bound))
            self._window.addAction(action)

    def retitle(self, command_id: str, title: str) -> None:
        bound = self._bound[command_id]
        bound.action.setText(as_caption(title))
        bound.action.setToolTip(command_tooltip(bound.command, title))

    @property
    def shown(self) -> list[Bound]:
        return [bound for bound in self if bound.command.only in (None, self._kind)]

    def show_kind(self, kind: Kind) -> None:
        """Only the commands for this kind of document, and only the menus that have some."""
        self._kind = kind
        for bound in self:
            bound.action.setVisible(bound.command.only in (None, kind))
        used = {f"{bound.command.menu}/" for bound in self.shown}
        for path, menu in self._menus.items():
            menu.menuAction().setVisible(any(place.startswith(f"{path}/") for place in used))

    def refresh(self) -> None:
        for bound in self.shown:
            bound.action.setEnabled(bound.enabled)
            if checked := bound.command.checked:
                target = bound.target()
                bound.action.setChecked(target is not None and bool(checked(target)))

    def fill_menus(self, bar: QMenuBar, order: Iterable[str]) -> None:
        """Menus that `order` does not name come after those that it does, but before Help."""
        tops = [*order, *(bound.command.menu.split("/")[0] for bound in self)]
        used = {bound.command.menu.split("/")[0] for bound in self}
        keys = (key.toString() for bound in self for key in bound.action.shortcuts())
        mnemonics = {key.removeprefix("Alt+").lower() for key in keys if key.startswith("Alt+")}
        for name in sorted(dict.fromkeys(tops), key=lambda name: name == "Help"):
            if name in used:
                menu = bar.addMenu(_with_mnemonic(name, mnemonics))
                menu.aboutToShow.connect(self.refresh)
                self._fill(menu, name)

    def menu(self, path: str) -> QMenu:
        return self._menus[path]

    def _fill(self, menu: QMenu, path: str) -> None:
        self._menus[path] = menu
        sections: dict[str, list[QAction]] = {}
        for bound in self:
            action = bound.action
            if bound.command.menu.startswith(f"{path}/"):
                name = bound.command.menu.removeprefix(f"{path}/").split("/")[0]
                if f"{path}/{name}" in self._menus:
                    continue
                self._fill(submenu := QMenu(as_caption(name), menu), f"{path}/{name}")
                action = submenu.menuAction()
            elif bound.command.menu != path:
                continue
            sections.setdefault(bound.command.section, []).append(action)
        for actions in sections.values():
            menu.addSeparator()
            menu.addActions(actions)

    def _run(self, bound: Bound, _checked: bool = False) -> None:
        # What is half typed counts, or Ctrl+S would save without it.
        if isinstance(field := QApplication.focusWidget(), TextEdit):
            field.finish()
        if bound.enabled:
            bound.command.run(bound.target())
        self.refresh()


def _with_mnemonic(name: str, taken: set[str]) -> str:
    for index, letter in enumerate(name.lower()):
        if letter not in taken:
            taken.add(letter)
            return f"{name[:index]}&{name[index:]}"
    return name

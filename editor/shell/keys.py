"""A command's keys on this operating system, which may keep some shortcuts for itself."""

import sys
from collections.abc import Iterable
from typing import Any

from PySide6.QtGui import QKeySequence

from editor.command import Command
from editor.widgets.text import as_tooltip

# On macOS, Qt's Ctrl is the Command key and its Meta is the Control key.
_INSTEAD: dict[str, dict[str, tuple[str, ...]]] = {
    "darwin": {
        "Ctrl+Space": ("Meta+M",),  # Spotlight
        "Ctrl+Tab": ("Meta+Tab",),  # the application switcher
        "Ctrl+Shift+Tab": ("Meta+Shift+Tab",),
        "Ctrl+F5": ("Alt+F5",),  # VoiceOver
        "Del": ("Del", "Backspace"),  # a Mac's key marked "delete" is Backspace
    },
    "win32": {
        "Ctrl+Alt+R": ("Ctrl+Shift+R",),  # Ctrl+Alt is AltGr, which types letters
    },
}


def keys_here(shortcuts: Iterable[str], platform: str = sys.platform) -> list[str]:
    instead = _INSTEAD.get(platform, {})
    return list(dict.fromkeys(key for keys in shortcuts for key in instead.get(keys, (keys,))))


def keys_text(command: Command[Any]) -> str:
    """Its first shortcut as this system writes it. Empty if it has none."""
    first = next(iter(keys_here(command.shortcuts)), "")
    return QKeySequence(first).toString(QKeySequence.SequenceFormat.NativeText)


def command_tooltip(command: Command[Any], title: str = "") -> str:
    heading, keys = (title or command.title).rstrip("…"), keys_text(command)
    heading += f"  ({keys})" if keys else ""
    return as_tooltip(f"{heading}\n{command.tip}".strip())

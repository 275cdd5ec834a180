"""The rules of Windows and macOS that can be checked on any system."""

from collections import Counter
from functools import partial

import pytest
from PySide6.QtGui import QAction, QKeySequence

from editor.preview.commands import NEW_SEED
from editor.preview.transport import ActionTransport
from editor.shell.files import file_stem
from editor.shell.keys import keys_here
from tests.assets import ROOT

# In Qt's spelling, where on macOS Ctrl is the Command key and Meta is Control.
TAKEN = {
    "darwin": "Ctrl+Space Meta+Space Ctrl+Alt+Space Ctrl+Tab Ctrl+Shift+Tab Ctrl+` Ctrl+H "
    "Ctrl+Alt+H Ctrl+M Ctrl+Alt+D Ctrl+Shift+Q Ctrl+Shift+3 Ctrl+Shift+4 Ctrl+Shift+5 Ctrl+F5 "
    "Ctrl+Alt+F5 Ctrl+F1 Ctrl+F3 F11 Meta+Left Meta+Right Meta+Up Meta+Down",
    "win32": "Alt+F4 Alt+Tab Alt+Space Alt+Esc Ctrl+Esc Ctrl+Shift+Esc Ctrl+Shift+0 "
    + " ".join(f"Ctrl+Alt+{key}" for key in "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"),
}


def test_shortcuts_avoid_each_system_s_own_and_each_other(window):
    for platform, taken in TAKEN.items():
        for kind in ("object", "scene"):
            commands = [b.command for b in window.commands if b.command.only in (None, kind)]
            keys = (key for command in commands for key in keys_here(command.shortcuts, platform))
            uses = Counter(QKeySequence(key).toString() for key in keys)
            assert [key for key in uses if uses[key] > 1 or key in ("", *taken.split())] == []
    moved = [
        b.command.id for b in window.commands if b.action.menuRole() != QAction.MenuRole.NoRole
    ]
    assert sorted(moved) == ["about", "quit"]


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        ('Door: "A"?', "Door   A"),
        ("CON", "CON_"),
        ("aux.left", "aux_.left"),
        ("Console", "Console"),
        (" . ", "object"),
        ("門" * 200, "門" * 66),
    ],
    ids=range(6),
)
def test_a_suggested_name_is_one_that_every_system_allows(title, stem):
    assert file_stem(title, "object") == stem


def test_the_project_s_own_files_can_be_checked_out_anywhere():
    folders = ("synoptic", "editor", "samples", "docs", "scripts", "tests")
    paths = [path.relative_to(ROOT) for folder in folders for path in (ROOT / folder).rglob("*")]
    assert len({str(path).casefold() for path in paths}) == len(paths)
    for path in paths:
        assert file_stem(path.name, "") == path.name.strip(".")


def test_a_button_tells_of_the_key_that_works_here(at_cupboard, monkeypatch):
    monkeypatch.setattr("editor.shell.keys.keys_here", partial(keys_here, platform="darwin"))
    transport = ActionTransport(at_cupboard.tab.player)
    assert "Alt+F5" in transport.buttons[NEW_SEED].toolTip()
    transport.deleteLater()

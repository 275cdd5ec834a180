"""The Help menu's two dialogs."""

from importlib.metadata import version

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from editor.shell import dialogs
from editor.shell.actions import Actions
from editor.widgets.text import plain_label


def show_shortcuts(parent: QWidget, actions: Actions) -> None:
    tree = QTreeWidget(columnCount=2)
    tree.setHeaderHidden(True)
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
    tree.setMinimumSize(460, 480)
    menus: dict[str, QTreeWidgetItem] = {}
    for bound in actions:
        keys = [
            k.toString(QKeySequence.SequenceFormat.NativeText) for k in bound.action.shortcuts()
        ]
        if keys:
            if (menu := bound.command.menu.split("/")[0]) not in menus:
                menus[menu] = QTreeWidgetItem(tree, [menu])
            QTreeWidgetItem(menus[menu], [bound.command.title.rstrip("…"), " or ".join(keys)])
    tree.expandAll()
    escape = "Esc cancels a gesture, then leaves the tool, then clears the selection."
    _show(parent, "Keyboard Shortcuts", tree, plain_label(escape, look="muted"))


def show_about(parent: QWidget) -> None:
    _show(
        parent,
        "About Synoptic",
        plain_label("Synoptic", look="title"),
        plain_label("Teach 3D objects how they are used."),
        plain_label(f"Version {version('synoptic')}", look="muted"),
    )


def _show(parent: QWidget, title: str, *widgets: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.setContentsMargins(18, 14, 18, 14)
    for widget in (*widgets, buttons):
        layout.addWidget(widget)
    dialogs.accepted(dialog)

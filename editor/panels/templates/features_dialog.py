"""Choosing which features of another object to merge in."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from editor.widgets.text import plain_label
from synoptic.model import SynopticObject


class FeaturesDialog(QDialog):
    def __init__(self, other: SynopticObject, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Merge Features")
        machines = (machine for machine in other.machines if machine.kind == "object")
        self._features = (*other.actions, *machines, *other.variables)
        self.list = QListWidget()
        self.list.setAccessibleName("Features")
        self.list.setSpacing(3)
        self.list.setMinimumWidth(340)
        for feature in self._features:
            item = QListWidgetItem(f"{feature.name}  ({type(feature).__name__.lower()})", self.list)
            item.setCheckState(Qt.CheckState.Unchecked)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        merge = buttons.addButton("Merge", QDialogButtonBox.ButtonRole.AcceptRole)
        merge.setDefault(True)
        merge.setEnabled(False)
        self.list.itemChanged.connect(lambda _: merge.setEnabled(bool(self.chosen())))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        advice = (
            f"Tick what to bring over from {other.name}. The roles, states and other actions "
            "that it needs come with it."
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 14, 18, 14)
        for widget in (plain_label(advice, wrap=True), self.list, buttons):
            layout.addWidget(widget)

    def chosen(self) -> list[str]:
        return [
            feature.id
            for row, feature in enumerate(self._features)
            if self.list.item(row).checkState() == Qt.CheckState.Checked
        ]

"""A role, and what fills it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy

from editor.panels.kinds import KINDS
from editor.panels.properties.page import Page
from editor.workspace import Workspace
from synoptic.model import Role
from synoptic.model.edits.arranging import unbind
from synoptic.model.edits.roles import bind
from synoptic.model.integrity import role_kind

_ROWS_SHOWN = 8


class RolePage(Page[Role]):
    def __init__(self, workspace: Workspace, role: Role) -> None:
        super().__init__(workspace, role)
        self._listed: list[tuple[str, str]] = []
        self.note("Kind", lambda: KINDS[self.entity.kind].title)
        self.text(
            "Hint",
            lambda: self.entity.hint,
            self.setter("Set Role Hint", "hint"),
            placeholder="What to bind to it",
            tip="Shown to whoever applies this behavior as a template",
        )
        self.toggle(
            "Optional",
            lambda: self.entity.optional,
            self.setter("Set Role Optional", "optional"),
            tip="Left unbound, the steps that name it are skipped",
        )
        self.heading("Filled by")
        self.targets = QListWidget()
        self.targets.setAccessibleName("Filled by")
        self.targets.setIconSize(QSize(16, 16))
        self.targets.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.targets.ensurePolished()  # its rows' height comes from the style sheet
        self.targets.itemChanged.connect(self._toggle)
        self.row("", self.targets, self._show_targets, visible=self._candidates)
        self.note(
            "",
            lambda: "There is nothing of this kind yet. Make one with the tools above.",
            look="muted",
            visible=lambda: not self._candidates(),
        )

    def _candidates(self) -> list[tuple[str, str]]:
        obj, kind = self.workspace.obj, self.entity.kind
        things = (*obj.parts, *obj.surfaces, *obj.slots)
        return [(thing.id, thing.name) for thing in things if role_kind(thing) == kind]

    def _show_targets(self) -> None:
        self.targets.blockSignals(True)
        if (candidates := self._candidates()) != self._listed:
            self._listed = candidates
            self.targets.clear()
            for _, name in candidates:
                QListWidgetItem(KINDS[self.entity.kind].icon, name, self.targets)
        for row, (target_id, _) in enumerate(candidates):
            bound = target_id in self.entity.targets
            state = Qt.CheckState.Checked if bound else Qt.CheckState.Unchecked
            self.targets.item(row).setCheckState(state)
        self.targets.blockSignals(False)
        row_px = self.targets.sizeHintForRow(0)
        self.targets.setFixedHeight(row_px * min(len(candidates), _ROWS_SHOWN) + 4)

    def _toggle(self, item: QListWidgetItem) -> None:
        role, (target_id, _) = self.entity, self._listed[self.targets.row(item)]
        binding = item.checkState() == Qt.CheckState.Checked
        with self.workspace.edit(f"{'Bind' if binding else 'Unbind'} {role.name}") as draft:
            if binding:
                bind(draft, role.id, *role.targets, target_id)
            else:
                unbind(draft, role, target_id)

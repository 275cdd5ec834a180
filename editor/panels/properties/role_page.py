"""A role, and what fills it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy

from editor.panels.kinds import KINDS
from editor.panels.properties.page import Page
from editor.widgets.order import OrderList
from editor.workspace import Workspace
from synoptic.model import Role
from synoptic.model.edits.arranging import unbind
from synoptic.model.edits.roles import bind
from synoptic.model.integrity import role_kind

_ROWS_SHOWN = 8
_ORIGIN_KINDS = {"negative": ("part",), "positive": ("interaction", "slot")}


class RolePage(Page[Role]):
    def __init__(self, workspace: Workspace, role: Role) -> None:
        super().__init__(workspace, role)
        self._listed: list[tuple[str, str]] = []
        self.note(
            "Kind", lambda: KINDS[self.entity.kind].title, visible=lambda: self.entity.targets
        )
        self.choice(
            "Kind",
            {key: kind.title for key, kind in KINDS.items()},
            *self.binding("kind", "Set Role Kind"),
            visible=lambda: not self.entity.targets,
        )
        self.text(
            "Hint",
            *self.binding("hint", "Set Role Hint"),
            placeholder="What to bind to it",
            tip="Shown to whoever applies this behavior as a template",
        )
        self.toggle(
            "Optional",
            *self.binding("optional", "Set Role Optional"),
            tip="Left unbound, the steps that name it are skipped",
        )
        self.choice(
            "Derive from",
            self._origins,
            *self.binding("derive_from", "Set Role Origin"),
            tip="Whoever applies this as a template can fill it from that role's sweep or reach",
            visible=lambda: self.entity.kind in _ORIGIN_KINDS,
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
        self._add_order()

    def _add_order(self) -> None:
        def applies() -> bool:
            return len(self.entity.targets) > 1

        def show() -> None:
            by_id = self.workspace.obj.by_id
            self.order.show_items({key: by_id[key].name for key in self.entity.targets})

        self.heading("Order", visible=applies)
        self.order = OrderList(_ROWS_SHOWN)
        self.order.reordered.connect(self.setter("Reorder Role", "targets"))
        tip = "A ride goes through them in this order, and a crew is dealt them in it"
        self.row("", self.order, show, tip=tip, visible=applies)

    def _origins(self) -> dict[str | None, str]:
        kinds, roles = _ORIGIN_KINDS[self.entity.kind], self.workspace.obj.roles
        fitting = (r for r in roles if r.kind in kinds or r.id == self.entity.derive_from)
        return {None: "Nothing", **{role.id: role.name for role in fitting}}

    def _candidates(self) -> list[tuple[str, str]]:
        obj, kind = self.workspace.obj, self.entity.kind
        things = (*obj.parts, *obj.surfaces, *obj.slots)
        return [(thing.id, thing.name) for thing in things if role_kind(thing) == kind]

    def _show_targets(self) -> None:
        self.targets.blockSignals(True)
        if fresh := (candidates := self._candidates()) != self._listed:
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
        ticked = (row for row, (key, _) in enumerate(candidates) if key in self.entity.targets)
        if fresh and (first := next(ticked, 0)) >= _ROWS_SHOWN:
            self.targets.scrollToItem(
                self.targets.item(first), QListWidget.ScrollHint.PositionAtTop
            )

    def _toggle(self, item: QListWidgetItem) -> None:
        role, (target_id, _) = self.entity, self._listed[self.targets.row(item)]
        binding = item.checkState() == Qt.CheckState.Checked
        with self.workspace.edit(f"{'Bind' if binding else 'Unbind'} {role.name}") as draft:
            if binding:
                bind(draft, role.id, *role.targets, target_id)
            else:
                unbind(draft, role, target_id)

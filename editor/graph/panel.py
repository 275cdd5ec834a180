"""The Graph panel: an object's actions and machines, and one of them as a graph or as steps."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from editor import theme
from editor.command import Command
from editor.graph import catalog, creating, editing, view_commands
from editor.graph.following import Follower, machines_among
from editor.graph.keys import command_button, is_enabled, show_menu
from editor.graph.step_list import StepList
from editor.graph.usage import users_of
from editor.graph.view import GraphView
from editor.widgets.text import plain_label
from editor.workspace import Workspace
from synoptic.model import Machine, State, SynopticObject, Transition
from synoptic.model.edits.machines import action_of, machine_of

T = TypeVar("T")


class GraphPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("graph-panel")
        self.workspace = workspace
        self.machine_id = ""
        self.catalog = catalog.Catalog(workspace)
        self.view = GraphView(workspace)
        self.steps = StepList(workspace)
        self._wants_steps = False
        self._follower = Follower()
        self._active: frozenset[str] = frozenset()
        self._related: list[str] = []
        self._shown: tuple[SynopticObject, str, bool] | None = None
        self._refreshers: list[Callable[[], object]] = []
        self._pages = QStackedWidget()
        self._invitation = self._build_invitation()
        self._build()
        view_commands.attach_commands(self.view)
        self.catalog.chosen.connect(self.open)
        self.view.opened.connect(self.open)
        self.steps.opened.connect(self.open)
        workspace.changed.connect(self._refresh)
        workspace.selection_changed.connect(self._reveal_selection)
        workspace.frame_changed.connect(self._show_frame)
        workspace.breakpoints_changed.connect(self._mark)
        self._reveal_selection()

    @property
    def machine(self) -> Machine | None:
        return self.workspace.obj.find(Machine, self.machine_id)

    @property
    def has_path(self) -> bool:
        return self.machine is not None and self.machine.kind == "path"

    @property
    def showing_steps(self) -> bool:
        return self._wants_steps and self.has_path

    def open(self, entity_id: str) -> None:
        """Selects it and shows its machine, even if it was selected already."""
        if self.workspace.selection == (entity_id,):
            self._reveal_selection()
        self.workspace.select(entity_id)

    def show_steps(self, wanted: bool) -> None:
        self._wants_steps = wanted
        self._refresh()

    def add(self, make: Callable[[Workspace], str]) -> None:
        """Something new, with its name ready to be typed over."""
        make(self.workspace)
        if self.isVisible():
            self.catalog.rename()

    def new_action(self) -> None:
        self._wants_steps = True
        self.add(creating.new_action)

    def new_prop(self) -> None:
        action = action_of(self.workspace.obj, self.machine_id)
        creating.new_prop(self, self.workspace, action.id if action else None)

    def sizeHint(self) -> QSize:
        return QSize(900, 220)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        obj = self.workspace.obj
        if self.machine is None:
            machine_ids = [*(action.path for action in obj.actions), *(m.id for m in obj.machines)]
            self.machine_id = next(iter(machine_ids), "")
        if not self.isVisible() or self.workspace.document.previewing:
            return
        self.catalog.refresh(self.machine_id)
        page = self.steps if self.showing_steps else self.view
        shown, self._shown = self._shown, (obj, self.machine_id, self.showing_steps)
        if shown is None or shown[0] is not obj or shown[1:] != self._shown[1:]:
            page.show_machine(self.machine_id)
        self._pages.setCurrentWidget(page if self.machine else self._invitation)
        self._related = users_of(obj, self.workspace.selection)
        self._mark()
        for refresh in self._refreshers:
            refresh()

    def _reveal_selection(self) -> None:
        obj, selection = self.workspace.obj, self.workspace.selection
        homes = [(key, home) for key in selection if (home := machine_of(obj, key))]
        users = [(key, machine_of(obj, key) or "") for key in users_of(obj, selection)]
        near = [user for user in users if user[1] == self.machine_id]
        key, machine_id = homes[-1] if homes else next(iter(near or users), ("", ""))
        if homes:
            self._follower.note_choice(obj.get(Machine, machine_id), bool(self.workspace.frame))
        self.machine_id = machine_id or self.machine_id
        if (
            homes
            and isinstance(entity := obj.by_id[key], State | Transition)
            and self.showing_steps
        ):
            self._refresh()
            self._wants_steps = entity in self.steps.line.transitions
        self._refresh()
        if self.showing_steps and self.isVisible():
            self.steps.show_selection()
        elif len(homes) <= 1:
            self.view.reveal(key)

    def _show_frame(self) -> None:
        frame = self.workspace.frame
        if frame is None:
            self._follower.stop()
        if (active := frame.active if frame else frozenset()) == self._active:
            return
        begun, self._active = active - self._active, active
        machine_id = self._follower.next_machine(self.workspace.obj, active)
        if machine_id and machine_id != self.machine_id and not self.view.busy:
            self.machine_id = machine_id
            self._refresh()
        self._mark()
        for key in sorted(begun.intersection(self.view.diagram.routes)):
            self.view.reveal(key)

    def _mark(self) -> None:
        workspace, obj = self.workspace, self.workspace.obj
        self.view.graph_scene.mark(
            selected=workspace.selection,
            active=self._active,
            related=self._related,
            breakpoint=workspace.breakpoints,
        )
        self.view.viewport().update()
        self.steps.table.mark(self._active, self._related)
        self.catalog.mark(machines_among(obj, self._active), machines_among(obj, self._related))

    def _build(self) -> None:
        for page in (self._invitation, self.view, self.steps):
            self._pages.addWidget(page)
        splitter = QSplitter()
        splitter.addWidget(self._build_list())
        splitter.addWidget(self._pages)
        splitter.setStretchFactor(1, 1)
        splitter.setCollapsible(1, False)
        splitter.setSizes([150, 650])
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(splitter, 1)
        row.addWidget(self._build_strip())

    def _build_list(self) -> QWidget:
        add = QToolButton()
        add.setObjectName("catalog.add")
        add.setText("New")
        add.setIcon(theme.icon("mdi6.plus"))
        add.setToolTip("A new action, machine, variable or prop")
        add.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        add.clicked.connect(
            lambda: show_menu(self, self, _NEW, add.mapToGlobal(add.rect().bottomLeft()))
        )
        bar = QHBoxLayout()
        bar.setContentsMargins(3, 2, 3, 0)
        bar.addWidget(add)
        bar.addStretch()
        for command in (catalog.RENAME, catalog.DELETE):
            bar.addWidget(self._button(command, self.catalog))
        side = QWidget()
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(bar)
        column.addWidget(self.catalog)
        return side

    def _build_strip(self) -> QWidget:
        strip = QWidget()
        column = QVBoxLayout(strip)
        column.setContentsMargins(4, 3, 4, 3)
        column.setSpacing(2)
        modes = [self._button(_GRAPH, self, "Graph"), self._button(_STEPS, self, "Steps")]
        tools = [
            self._button(view_commands.ADD_STATE, self.view, "State"),
            self._button(view_commands.TIDY, self.view, "Tidy"),
            self._button(view_commands.FIT, self.view, "Fit"),
        ]
        for button in (*modes, *tools):
            button.setMinimumWidth(max(mode.sizeHint().width() for mode in modes) + 4)
            column.addWidget(button)
        for button in modes:
            button.setProperty("look", "segment")
        column.insertSpacing(len(modes), 8)
        column.addStretch()

        def refresh() -> None:
            strip.setVisible(self.machine is not None)
            for tool in tools:
                tool.setVisible(not self.showing_steps)

        self._refreshers.append(refresh)
        return strip

    def _button(self, command: Command[T], target: T, caption: str = "") -> QToolButton:
        button = command_button(command, target, caption)
        button.setCheckable(command.checked is not None)

        def refresh() -> None:
            button.setEnabled(is_enabled(command, target))
            button.setChecked(bool(command.checked and command.checked(target)))

        self._refreshers.append(refresh)
        return button

    def _build_invitation(self) -> QWidget:
        heading = plain_label("What can an agent do with this object?", look="heading")
        body = plain_label(
            "An action, such as “open”, is a list of steps: walk up, reach, grasp, pull. "
            "Make one here, or apply a template.",
            look="muted",
            wrap=True,
        )
        button = QPushButton(theme.icon("mdi6.plus", "on_accent"), "New Action")
        button.setObjectName("graph-new-action")
        button.setProperty("look", "primary")
        button.clicked.connect(self.new_action)
        page = QWidget()
        column = QVBoxLayout(page)
        column.addStretch()
        for label in (heading, body):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(label)
        column.addWidget(button, 0, Qt.AlignmentFlag.AlignCenter)
        column.addStretch()
        return page


def _new(
    title: str, run: Callable[[GraphPanel], object], icon: str, tip: str
) -> Command[GraphPanel]:
    key = "-".join(title.rstrip("…").lower().replace("/", " ").split())
    return Command(f"behavior.{key}", title, "Behavior", run, icon=icon, tip=tip, section="new")


_NEW = (
    _new("New Action", GraphPanel.new_action, "mdi6.gesture-tap", "Something an agent can do."),
    _new(
        "New Closed/Open Machine",
        lambda panel: creating.new_open_closed_machine(panel.workspace),
        "mdi6.door",
        "Closed, Open and Undetermined, joined by the actions that work a joint.",
    ),
    _new(
        "New Machine",
        lambda panel: panel.add(creating.new_machine),
        "mdi6.state-machine",
        "States of the object itself. It is always running.",
    ),
    _new(
        "New Path",
        lambda panel: panel.add(creating.new_path),
        "mdi6.vector-polyline",
        "Steps for a state to run beside an action.",
    ),
    _new(
        "New Variable",
        lambda panel: panel.add(creating.new_variable),
        "mdi6.variable",
        "A value for guards to read and effects to set.",
    ),
    _new(
        "New Prop…",
        GraphPanel.new_prop,
        "mdi6.cube-outline",
        "Another object that an action needs.",
    ),
)
_GRAPH: Command[GraphPanel] = Command(
    "behavior.graph",
    "Show as Graph",
    "Behavior",
    lambda panel: panel.show_steps(False),
    icon="mdi6.graph-outline",
    checked=lambda panel: not panel.showing_steps,
    section="view",
)
_STEPS: Command[GraphPanel] = Command(
    "behavior.steps",
    "Show as Steps",
    "Behavior",
    lambda panel: panel.show_steps(True),
    icon="mdi6.format-list-numbered",
    tip="For an action or a path.",
    enabled=lambda panel: panel.has_path,
    checked=lambda panel: panel.showing_steps,
    section="view",
)
COMMANDS: tuple[Command[GraphPanel], ...] = (
    *_NEW,
    _GRAPH,
    _STEPS,
    *(
        Command(
            f"behavior.{command.id}",
            f"{command.title} Graph",
            "Behavior",
            lambda panel, run=command.run: run(panel.view),
            icon=command.icon,
            tip=command.tip,
            enabled=lambda panel: panel.machine is not None and panel.view.isVisible(),
            section="view",
        )
        for command in (view_commands.TIDY, view_commands.FIT)
    ),
    Command(
        "behavior.breakpoint",
        "Toggle Breakpoint",
        "Behavior",
        lambda panel: editing.toggle_breakpoints(panel.workspace),
        ("F9",),
        "mdi6.record-circle-outline",
        "The preview pauses on entering the selected state.",
        lambda panel: bool(panel.workspace.selected(State) or panel.workspace.selected(Transition)),
        section="debug",
    ),
)

"""One open document, with the viewport, tools and panels that show it."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from editor.graph.panel import GraphPanel
from editor.panels.outliner import OutlinerPanel
from editor.panels.problems import ProblemsPanel
from editor.panels.properties import PropertiesPanel
from editor.panels.templates import TemplatesPanel
from editor.preview.panel import PreviewPanel
from editor.shell.banner import Banner
from editor.shell.jobs import JobRunner, ThreadedJobs
from editor.shell.shelf import TOOLS
from editor.shell.source_mesh import SourceMesh
from editor.shell.stamps import stamp_of
from editor.tools.parts import keep_derived_fresh
from editor.tools.tool import Tool
from editor.viewport.widget import Viewport
from editor.workspace import Workspace
from synoptic.model import Part, Slot, Surface

_RESTING_TOOL = "select"
_INPUT = {
    QEvent.Type.MouseMove,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonRelease,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.KeyPress,
    QEvent.Type.Wheel,
    QEvent.Type.FocusOut,
    QEvent.Type.Leave,
}


class DocumentTab(QWidget):
    """The widget is the middle of the window. The workbench puts the panels in its docks."""

    changed = Signal()  # anything that a title, a command's state or the tool's options may show
    tool_used = Signal()  # only the tool's hint and options may have changed

    def __init__(self, workspace: Workspace, runner: JobRunner, origin: Path | None) -> None:
        super().__init__()
        self.workspace = workspace
        self.origin = origin  # the file that it was opened or imported from
        self.stamp = stamp_of(workspace.path)  # of its file, as last read or written here
        self.problem_count = 0
        self.jobs = workspace.jobs = ThreadedJobs(runner, workspace.refused.emit)
        self.tools = {kind.id: kind(workspace) for kind in TOOLS}
        self.viewport = Viewport(workspace)
        self.banner = Banner()
        self.outliner = OutlinerPanel(workspace)
        self.properties = PropertiesPanel(workspace)
        self.templates = TemplatesPanel(workspace)
        self.problems = ProblemsPanel(workspace)
        self.graph = GraphPanel(workspace)
        self.preview = PreviewPanel(workspace, self.viewport)
        self.source_mesh = SourceMesh(workspace, self.banner, self)
        keep_derived_fresh(workspace)

        self.setProperty("look", "panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.banner)
        layout.addWidget(self.viewport, 1)
        layout.addWidget(self.preview.transport)
        self.setFocusProxy(self.viewport)

        for signal in (
            workspace.changed,
            workspace.saved,
            workspace.selection_changed,
            workspace.view_changed,
            *(tool.changed for tool in self.tools.values()),
        ):
            signal.connect(self._announce)
        workspace.tool_requested.connect(self.use_tool)
        self.problems.count_changed.connect(self._count_problems)
        self.problems.place_shown.connect(self._frame_problem)
        self.viewport.escaped.connect(self.escape)
        self.viewport.canvas.installEventFilter(self)
        self.use_tool(_RESTING_TOOL)

    @property
    def title(self) -> str:
        path = self.workspace.path
        return path.stem if path else self.workspace.obj.name

    @property
    def panels(self) -> dict[str, QWidget]:
        """By the name of their dock."""
        return {
            "Outliner": self.outliner,
            "Templates": self.templates,
            "Properties": self.properties,
            "Problems": self.problems,
            "Graph": self.graph,
            "Preview": self.preview,
        }

    @property
    def tool(self) -> Tool:
        return self.viewport.tool or self.tools[_RESTING_TOOL]

    def use_tool(self, tool_id: str) -> None:
        if self.viewport.tool is not self.tools[tool_id]:
            self.viewport.set_tool(self.tools[tool_id])
        if self.isVisible():
            self.setFocus()
        self.changed.emit()

    def drop_gesture(self) -> bool:
        """True if there was one."""
        dropped = self.tool.cancel()
        if dropped:
            self.tool.changed.emit()
        return dropped

    def escape(self) -> None:
        """Each press backs out of one thing: the gesture, then the tool, then the selection."""
        if self.drop_gesture():
            return
        if self.tool.id != _RESTING_TOOL:
            self.use_tool(_RESTING_TOOL)
        else:
            self.workspace.select()

    def close_down(self) -> None:
        self.jobs.close()
        self.preview.close_down()
        self.source_mesh.stop_watching()
        self.viewport.set_tool(None)
        for widget in (self, *self.panels.values()):
            widget.hide()
            widget.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self.tool_used.emit()
        return False

    def _announce(self) -> None:
        self.changed.emit()

    def _frame_problem(self) -> None:
        if any(self.workspace.selected(kind) for kind in (Part, Surface, Slot)):
            self.viewport.frame_selection()

    def _count_problems(self, count: int) -> None:
        self.problem_count = count
        self.templates.show_problem_count(count)
        self.changed.emit()

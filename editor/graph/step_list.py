"""A path as a list of steps, and the buttons that add, remove and reorder them."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedLayout, QVBoxLayout, QWidget

from editor import theme
from editor.command import Command
from editor.graph.choices import STEP_KINDS, StepKind, likely_work
from editor.graph.local_commands import LocalKeys, command_button, new_menu, show_menu
from editor.graph.step_cells import COLUMNS, Call, as_trigger, call_word, calls
from editor.graph.step_table import StepTable
from editor.widgets.text import ElidedLabel, as_caption, as_tooltip, plain_label
from editor.workspace import Workspace
from synoptic.model import Draft, OnAction, Step
from synoptic.model.edits import paths
from synoptic.model.edits.suggestions import likely_step, steps_along
from synoptic.model.wording import describe_step

_BRANCHES = (
    "This path branches or loops, and this is its main line. Add or remove steps in the Graph."
)


class StepList(QWidget):
    opened = Signal(str)  # the id of an action that a step calls

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.machine_id = ""
        self.line = paths.main_line(workspace.obj, "")
        self.table = StepTable(workspace)
        self.table.row_dragged.connect(self.move_row)
        self.table.cellDoubleClicked.connect(self._open)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._open_menu)
        LocalKeys(self.table, self, _COMMANDS)
        empty = plain_label("No steps yet. Add the first thing that the agent does.", look="muted")
        empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        empty.setWordWrap(True)
        self._pages = QStackedLayout()
        self._pages.addWidget(empty)
        self._pages.addWidget(self.table)

        self._suggested = QPushButton(theme.icon("mdi6.plus", "on_accent"), "")
        self._suggested.setObjectName("add-suggested-step")
        self._suggested.setProperty("look", "primary")
        self._suggested.setMinimumWidth(90)
        self._suggested.clicked.connect(lambda: self.add(None))
        self._other = QPushButton("Other Step")
        self._other.setObjectName("add-other-step")
        self._other.setIcon(theme.icon("mdi6.chevron-down"))
        self._other.clicked.connect(self._offer_kinds)
        self._note = ElidedLabel(look="muted")
        self._buttons = {
            command: command_button(command, self) for command in (_UP, _DOWN, _REMOVE)
        }
        footer = QHBoxLayout()
        footer.setContentsMargins(6, 3, 4, 3)
        footer.setSpacing(5)
        footer.addWidget(self._other)
        footer.addWidget(self._suggested)
        footer.addWidget(self._note, 1)
        for button in self._buttons.values():
            footer.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(0)
        column.addLayout(self._pages, 1)
        column.addLayout(footer)

    def show_machine(self, machine_id: str) -> None:
        self.machine_id = machine_id
        self.line = paths.main_line(self.workspace.obj, machine_id)
        self._pages.setCurrentIndex(1 if self.line.transitions else 0)
        self.table.show_steps(self.line)
        self.show_selection()

    def show_selection(self) -> None:
        self.table.show_selection()
        straight, index = self.line.straight, self._insertion_index()
        for button in (self._suggested, self._other, *self._buttons.values()):
            button.setVisible(straight)
        for command, tool in self._buttons.items():
            tool.setEnabled(command.can_run(self))
        at_end = index == len(self.line.transitions)
        self._note.setText(_BRANCHES if not straight else "" if at_end else f"after step {index}")
        draft = Draft(self.workspace.obj)
        step = likely_step(draft, self.machine_id, self._steps_before())
        sentence = describe_step(draft.obj, step)
        brief = self.fontMetrics().elidedText(sentence, Qt.TextElideMode.ElideRight, 260)
        self._suggested.setText(as_caption(brief))
        self._suggested.setToolTip(as_tooltip(f"Add the likely next step, a {step.kind} (N)"))

    def add(self, what: StepKind | Call | None) -> None:
        """After the selected row, or at the end. None adds the likely next step."""
        index, before = self._insertion_index(), self.workspace.obj
        with self.workspace.edit("Add Step") as draft:
            trigger = (
                as_trigger(draft, what)
                if isinstance(what, Call)
                else likely_work(draft, self.machine_id, self._steps_before(), what)
            )
            added = paths.insert_step(draft, self.machine_id, index, trigger)
        if self.workspace.obj is not before:
            self.workspace.select(added.id)

    def remove(self) -> None:
        rows = self.table.chosen_rows()
        self.workspace.delete([self.line.transitions[row].id for row in rows])
        if left := self.line.transitions:
            self.workspace.select(left[min(rows[0], len(left) - 1)].id)

    def move_row(self, row: int, new_row: int) -> None:
        moved = self.line.transitions[row]
        with self.workspace.edit("Reorder Steps") as draft:
            paths.move_step(draft, self.machine_id, row, new_row)
        self.workspace.select(moved.id)

    def can_shift(self, by: int) -> bool:
        rows, count = self.table.chosen_rows(), len(self.line.transitions)
        return self.line.straight and len(rows) == 1 and 0 <= rows[0] + by < count

    def shift(self, by: int) -> None:
        row = self.table.chosen_rows()[0]
        self.move_row(row, row + by)

    def _insertion_index(self) -> int:
        rows = self.table.chosen_rows()
        return rows[-1] + 1 if rows else len(self.line.transitions)

    def _steps_before(self) -> list[Step]:
        way = self.line.transitions[: self._insertion_index()]
        return list(steps_along(self.workspace.obj, way))

    def _offer_kinds(self) -> None:
        menu = new_menu(self)
        for kind, meaning in STEP_KINDS.items():
            menu.addAction(f"{kind}\t{meaning}", partial(self.add, kind))
        menu.addSeparator()
        for call, name in calls(self.workspace.obj, self.machine_id).items():
            menu.addAction(f"{call_word(call)}\t{as_caption(name)}", partial(self.add, call))
        menu.popup(self._other.mapToGlobal(self._other.rect().bottomLeft()))

    def _open(self, row: int, column: int) -> None:
        trigger = self.line.transitions[row].trigger
        if column == len(COLUMNS) and isinstance(trigger, OnAction):
            self.opened.emit(trigger.action)

    def _open_menu(self, pixel: QPoint) -> None:
        show_menu(self, self, _COMMANDS, self.table.viewport().mapToGlobal(pixel))


def _shift_command(way: str, by: int) -> Command[StepList]:
    return Command(
        f"steps.{way.lower()}",
        f"Move Step {way}",
        "Steps",
        lambda steps: steps.shift(by),
        (f"Alt+{way}", f"Ctrl+{way}"),
        f"mdi6.arrow-{way.lower()}",
        enabled=lambda steps: steps.can_shift(by),
    )


_UP, _DOWN = _shift_command("Up", -1), _shift_command("Down", 1)
_REMOVE: Command[StepList] = Command(
    "steps.delete",
    "Delete Step",
    "Steps",
    StepList.remove,
    ("Del", "Backspace"),
    "mdi6.trash-can-outline",
    enabled=lambda steps: steps.line.straight and bool(steps.table.chosen_rows()),
)
_COMMANDS: tuple[Command[StepList], ...] = (
    Command(
        "steps.add",
        "Add the Likely Next Step",
        "Steps",
        lambda steps: steps.add(None),
        ("N", "Ins"),
        "mdi6.plus",
        enabled=lambda steps: steps.line.straight,
    ),
    Command(
        "steps.choose",
        "Open the Drop-down",
        "",
        lambda steps: steps.table.drop_down(steps.table.currentRow(), steps.table.currentColumn()),
        ("Return", "Enter", "F2"),
    ),
    _UP,
    _DOWN,
    _REMOVE,
)

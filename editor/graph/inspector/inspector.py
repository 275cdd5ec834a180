"""Shows the form for whichever piece of behavior was selected last."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from editor.graph.choices import step_of
from editor.graph.inspector.actions import fill_action_form
from editor.graph.inspector.states import fill_machine_form, fill_state_form
from editor.graph.inspector.subject import Subject
from editor.graph.inspector.transitions import fill_transition_form
from editor.graph.inspector.values import fill_prop_form, fill_resource_form, fill_variable_form
from editor.widgets.form import Form
from editor.workspace import Workspace
from synoptic.model import (
    Action,
    CallFunction,
    Effect,
    Entity,
    Machine,
    Prop,
    Resource,
    State,
    SynopticObject,
    Transition,
    Variable,
)

_FORMS: dict[type[Entity], Callable[[Form, Subject[Any]], None]] = {
    Machine: fill_machine_form,
    State: fill_state_form,
    Transition: fill_transition_form,
    Action: fill_action_form,
    Variable: fill_variable_form,
    Resource: fill_resource_form,
    Prop: fill_prop_form,
}
KINDS = tuple(_FORMS)


class BehaviorInspector(Form):
    grew = Signal(QWidget)  # the last of the rows that a new effect or marker brought

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("behavior-inspector")
        self._workspace = workspace
        self._shape: object = None
        self._subject_id: str | None = None
        workspace.changed.connect(self.refresh)
        workspace.selection_changed.connect(self.refresh)
        workspace.breakpoints_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        obj = self._workspace.obj
        selected = (obj.by_id[key] for key in reversed(self._workspace.selection))
        entity = next((each for each in selected if isinstance(each, KINDS)), None)
        shape = entity and (type(entity), entity.id, _rows_needed(obj, entity))
        if shape == self._shape:
            super().refresh()
            return
        self._shape = shape
        had_focus = (focused := QApplication.focusWidget()) and self.isAncestorOf(focused)
        before = [widget.accessibleName() for widget in self.widgets]
        self.clear()
        if entity:
            _FORMS[type(entity)](self, Subject(self._workspace, entity))
        if entity and entity.id == self._subject_id:
            self._tell_growth(before)
        self._subject_id = entity.id if entity else None
        if had_focus:
            self.setFocus()  # Tab goes on from here, not from some other panel

    def _tell_growth(self, before: list[str]) -> None:
        """Only when the new rows are one run, with all the old ones kept around it."""
        after = [widget.accessibleName() for widget in self.widgets]
        added = len(after) - len(before)
        for start in range(len(before), -1, -1) if added > 0 else ():
            if after[:start] + after[start + added :] == before:
                self.grew.emit(self.widgets[start + added - 1])
                return


def _rows_needed(obj: SynopticObject, entity: Entity) -> object:
    """While this stays the same the form is refreshed in place, and keeps its focus."""
    match entity:
        case Transition():
            step = step_of(entity)
            return type(entity.trigger), step and len(step.markers), _kinds(entity.effects)
        case State():
            return _kinds(entity.on_entry), _kinds(entity.on_exit)
        case Action():
            return len(entity.adverts), [m for m in obj.machines if m.kind == "object"]
    return None


def _kinds(effects: tuple[Effect, ...]) -> list[object]:
    return [len(e.arguments) if isinstance(e, CallFunction) else type(e) for e in effects]

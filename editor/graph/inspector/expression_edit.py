"""Typing a guard or a value, with names in place of ids and with completion."""

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QVBoxLayout, QWidget

from editor.widgets.fields import TextEdit
from editor.widgets.form import Form
from editor.widgets.text import plain_label
from editor.workspace import Workspace
from synoptic.errors import ExpressionError
from synoptic.model import Draft, Entity, Role, SetVariable, SynopticObject, Variable
from synoptic.model.edits.targets import with_spare_roles
from synoptic.model.expressions import FUNCTIONS, KEYWORDS, from_display, spellings, to_display
from synoptic.model.references import expression_ids

_INSERTION = Qt.ItemDataRole.UserRole
_FITS = 28  # characters; more are written out again under the field
_CLOSED_QUOTES = re.compile(r"""`[^`]*`|'[^']*'|"[^"]*\"""")
_BEING_TYPED = re.compile(r"(?:(\w+)\s*\((?:[^(),]*(,))?\s*)?(`[^`]*|\w*)$")
_ROLE_KINDS = {
    "travel": ("part",),
    "count": ("slot",),
    "vacant": ("slot",),
    "inside": ("positive", "negative", "interaction"),
}


def completions(obj: SynopticObject, before_cursor: str) -> tuple[int, dict[str, str]]:
    """Where the word being typed starts, and what might replace it, each with its caption."""
    masked = _CLOSED_QUOTES.sub(lambda quoted: "#" * len(quoted.group()), before_cursor)
    match = _BEING_TYPED.search(masked)
    if match is None or re.search("['\"]", masked[: match.start(3)]):
        return len(before_cursor), {}
    function, typed = FUNCTIONS.get(match[1] or ""), match[3].lstrip("`").casefold()
    if function and function.arguments and (kind := function.arguments[0]):
        ending = ", " if len(function.arguments) > 1 and not match[2] else ")"
        offers = {name + ending: name for name in _names(obj, kind, match[1])}
    else:
        offers = {name: name for name in spellings(obj, Variable).values()}
        for name, each in FUNCTIONS.items():
            offers[f"{name}(" if each.arguments else f"{name}()"] = f"{name}()  –  {each.help}"
        offers |= {word: word for word in sorted(KEYWORDS)}
        if not typed and masked.strip():
            return len(before_cursor), {}
    fitting = {
        text: caption
        for text, caption in offers.items()
        if text.lstrip("`").casefold().startswith(typed)
    }
    return match.start(3), {} if match[3] in fitting else fitting


def _names(obj: SynopticObject, kind: type[Entity], function: str) -> list[str]:
    if kind is not Role:
        return list(spellings(obj, kind).values())
    obj, fitting = with_spare_roles(obj), _ROLE_KINDS.get(function)
    names = spellings(obj, Role)
    return [names[role.id] for role in obj.roles if fitting is None or role.kind in fitting]


class _Field(TextEdit):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._word_start = 0
        self._offers = QStandardItemModel(self)
        self.completions = QCompleter(self._offers, self)
        self.completions.setWidget(self)
        self.completions.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completions.activated[QModelIndex].connect(self._insert)  # type: ignore[index]
        self.textEdited.connect(self._offer)

    def _nudge(self, steps: int) -> None:
        self._offer()

    def _offer(self) -> None:
        before = self.text()[: self.cursorPosition()]
        self._word_start, offers = completions(self._workspace.obj, before)
        self._offers.clear()
        for text, caption in offers.items():
            item = QStandardItem(caption)
            item.setData(text, _INSERTION)
            self._offers.appendRow(item)
        popup = self.completions.popup()
        assert popup is not None
        if not offers:
            popup.hide()
            return
        area = self.rect()
        area.setWidth(min(max(popup.sizeHintForColumn(0) + 24, self.width()), 480))
        area.moveRight(self.rect().right())  # the dock is at the window's right edge
        self.completions.complete(area)
        typed_some = self._word_start < len(before)
        popup.setCurrentIndex(popup.model().index(0, 0) if typed_some else QModelIndex())

    def _insert(self, index: QModelIndex) -> None:
        text, rest = index.data(_INSERTION), self.text()[self.cursorPosition() :]
        rest = rest.removeprefix(")") if text.endswith(")") else rest
        head = self.text()[: self._word_start] + text
        self.setText(head + rest)
        self.setCursorPosition(len(head))
        if text.endswith(("(", ", ")):
            self._offer()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            popup = self.completions.popup()
            takes = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)
            if popup and popup.isVisible() and (takes or event.key() == Qt.Key.Key_Escape):
                index = popup.currentIndex()
                popup.hide()
                if takes and index.isValid():
                    self._insert(index)
                if not takes or index.isValid():
                    return True
        return super().event(event)


class ExpressionEdit(QWidget):
    """`committed` carries the stored form. A mistake stays as typed, with its message below."""

    committed = Signal(str)

    def __init__(self, workspace: Workspace, required: bool) -> None:
        super().__init__()
        self._workspace, self._required = workspace, required
        self._shown = ""
        self.field = _Field(workspace)
        self.field.committed.connect(self._check)
        self.message = plain_label(look="error", wrap=True)
        self.message.hide()
        self._in_full = plain_label(look="muted", wrap=True)
        self._in_full.setMinimumWidth(40)
        self._in_full.hide()
        self.field.installEventFilter(self)
        self.setFocusProxy(self.field)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.field)
        column.addWidget(self.message)
        column.addWidget(self._in_full)

    def set_source(self, source: str) -> None:
        if (shown := to_display(source, self._workspace.obj)) != self._shown:
            self._shown = shown
            self.field.set_text(shown)
            self._in_full.setText(shown)
            self._in_full.setVisible(len(shown) > _FITS)
            self.message.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Esc gives up on a mistake."""
        escapes = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if not escapes or self.message.isHidden():
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.field.set_text(self._shown)
            self.message.hide()
        event.accept()
        return True

    def _check(self, typed: str) -> None:
        try:
            source = from_display(typed, with_spare_roles(self._workspace.obj))
            if self._required and not source:
                raise ExpressionError("Type a value, such as true, 1 or 'text'.")
        except ExpressionError as error:
            self.message.setText(str(error))
            self.message.show()
        else:
            self.message.hide()
            self.committed.emit(source)


def add_expression_row(
    form: Form,
    workspace: Workspace,
    label: str,
    get: Callable[[], str],
    change: Callable[[Draft, str], object],
    *,
    undo: str,
    required: bool = False,
) -> None:
    """A surface, slot or jointed part that the expression names is given a role."""

    def commit(source: str) -> None:
        with workspace.edit(undo) as draft:
            named = expression_ids(SetVariable("", source))
            for role in with_spare_roles(draft.obj).roles:
                if role.id in named:
                    draft.put(role)
            change(draft, source)

    edit = ExpressionEdit(workspace, required)
    edit.field.setPlaceholderText("" if required else "always")
    edit.field.setAccessibleName(label)
    edit.committed.connect(commit)
    tip = "For example: not locked and travel(Leaf) < 0.5\nPress Down to see what can be typed."
    form.row(label, edit, lambda: edit.set_source(get()), tip=tip)

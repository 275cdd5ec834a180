"""The graph's keys and its context menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData, QPoint
from PySide6.QtGui import QCursor, QGuiApplication

from editor.command import Command
from editor.graph import editing
from editor.graph.local_commands import LocalKeys, show_menu
from editor.graph.view import GraphView
from synoptic.model import Draft, State
from synoptic.model.edits import machines
from synoptic.model.edits.fragments import copy_states

MIME_TYPE = "application/x-synoptic-states"
_ARROW_KEYS = {"Left": -1 + 0j, "Right": 1 + 0j, "Up": -1j, "Down": 1j}


def _states(view: GraphView) -> list[str]:
    return [key for key in view.chosen() if key in view.diagram.boxes]


def _only(view: GraphView) -> str:
    chosen = view.chosen()
    return chosen[0] if len(chosen) == 1 else ""


def _state(view: GraphView) -> State | None:
    return view.diagram.obj.find(State, _only(view))


def _has_choice(view: GraphView) -> bool:
    return bool(view.chosen())


def _has_states(view: GraphView) -> bool:
    return bool(_states(view))


def _point(view: GraphView) -> complex:
    """Where the menu was opened, or the pointer is, or else the middle of the view."""
    if view.menu_point is not None:
        return view.menu_point
    pointer = view.to_graph(view.viewport().mapFromGlobal(QCursor.pos()))
    return pointer if view.seen.holds(pointer) else view.seen.centre


def _encoded(view: GraphView) -> bytes:
    draft = Draft(view.diagram.obj)
    machines.place_states(draft, view.diagram.positions())
    fragment = copy_states(draft.obj, view.chosen())
    tops = {s.id: view.diagram.boxes[s.id] for s in fragment.copied if s.parent is None}
    machines.place_states(draft, {key: (box.left, box.top) for key, box in tops.items()})
    return copy_states(draft.obj, view.chosen()).encode()


def _copy(view: GraphView) -> None:
    data = QMimeData()
    data.setData(MIME_TYPE, _encoded(view))
    QGuiApplication.clipboard().setMimeData(data)


def _cut(view: GraphView) -> None:
    _copy(view)
    view.workspace.delete(view.chosen())


def _can_paste(view: GraphView) -> bool:
    data = QGuiApplication.clipboard().mimeData()
    return data is not None and data.hasFormat(MIME_TYPE)


def _paste(view: GraphView) -> None:
    data = bytes(QGuiApplication.clipboard().mimeData().data(MIME_TYPE).data())
    point = _point(view)
    editing.paste(view.workspace, view.diagram, data, point, view.diagram.container_at(point))


def _duplicate(view: GraphView) -> None:
    if bounds := view.diagram.bounds(view.chosen()):
        tops = machines.outermost(view.diagram.obj, _states(view))
        parent_id = tops[0].parent if tops else None
        data = _encoded(view)
        editing.paste(view.workspace, view.diagram, data, bounds.centre, parent_id, "Duplicate")


def _connect(view: GraphView) -> None:
    """The first selected state to the second; or one alone to a new state beside it."""
    source, *others = _states(view)
    box = view.diagram.boxes[source]
    to = others[0] if others else complex(box.right + 160, box.centre.imag)
    editing.connect(view.workspace, view.diagram, source, to)


def _make_initial(view: GraphView) -> None:
    if state := _state(view):
        with view.workspace.edit("Make Initial State") as draft:
            machines.set_initial(draft, state)


def _toggle(field: str, on: object, off: object, label: str, view: GraphView) -> None:
    if state := _state(view):
        with view.workspace.edit(label) as draft:
            draft.update(state, **{field: off if getattr(state, field) == on else on})


def _switch(
    title: str, field: str, on: object, off: object, fits: Callable[[GraphView], bool]
) -> Command[GraphView]:
    return Command(
        f"graph.{title.lower()}",
        title,
        "Graph",
        partial(_toggle, field, on, off, f"Change {title} State"),
        enabled=fits,
        checked=lambda view: getattr(_state(view), field) == on,
        section="state",
    )


def _take_out(view: GraphView) -> None:
    obj, boxes = view.diagram.obj, view.diagram.boxes
    if (state := _state(view)) and (parent := obj.find(State, state.parent)):
        below = boxes[state.id].moved(1j * (boxes[parent.id].bottom + 30 - boxes[state.id].top))
        offset = view.diagram.free_corner(below, parent.parent) - boxes[state.id].corner
        editing.move(view.workspace, view.diagram, [state.id], offset, {state.id: parent.parent})


def _step(direction: complex, extend: bool, view: GraphView) -> None:
    """Select the nearest state or arrow that lies that way."""
    diagram, chosen = view.diagram, view.chosen()
    if not chosen:
        if first := diagram.obj.initial_child(diagram.machine_id):
            view.workspace.select(first.id)
        return
    here = diagram.centre_of(chosen[-1])
    offsets = {key: (diagram.centre_of(key) - here) / direction for key in diagram.extents}
    ahead = [(at.real + 3 * abs(at.imag), key) for key, at in offsets.items() if at.real > 4]
    if ahead:
        key = min(ahead)[1]
        view.workspace.select(*(other for other in chosen if extend and other != key), key)


def _nudge(direction: complex, view: GraphView) -> None:
    tops = [state.id for state in machines.outermost(view.diagram.obj, _states(view))]
    editing.move(view.workspace, view.diagram, tops, direction * 12)


def _frame(view: GraphView) -> None:
    if view.chosen() and (bounds := view.diagram.bounds(view.chosen())):
        view.fit(bounds)
        view.wandered = True
    else:
        view.fit_all()


def _tidy(view: GraphView) -> None:
    view.wandered = False
    with view.workspace.edit("Tidy Graph") as draft:
        machines.tidy(draft, view.diagram.machine_id)


def _command(
    title: str,
    run: Callable[[GraphView], object],
    section: str,
    *shortcuts: str,
    when: Callable[[GraphView], object] | None = None,
    icon: str = "",
    tip: str = "",
) -> Command[GraphView]:
    """With no section it is only a key, and in no menu."""
    key = "graph." + title.lower().replace(" ", "-")
    enabled = when and (lambda view: bool(when(view)))
    menu = "Graph" if section else ""
    return Command(key, title, menu, run, shortcuts, icon, tip, enabled, section=section)


ADD_STATE = _command(
    "Add State",
    lambda view: view.add_state(_point(view)),
    "add",
    "N",
    "Ins",
    icon="mdi6.plus",
    tip="Or double-click empty space.",
)
TIDY = _command(
    "Tidy", _tidy, "view", "T", icon="mdi6.auto-fix", tip="Lay the states out automatically."
)
FIT = _command(
    "Fit",
    GraphView.fit_all,
    "view",
    "Home",
    icon="mdi6.fit-to-screen-outline",
    tip="The wheel zooms. The middle button or Alt+drag pans.",
)
VIEW_COMMANDS: tuple[Command[GraphView], ...] = (
    _command(
        "Open",
        lambda view: view.opened.emit(view.inner_machine(_only(view))),
        "add",
        "Return",
        "Enter",
        when=lambda view: view.inner_machine(_only(view)),
    ),
    ADD_STATE,
    _command("Connect", _connect, "add", "C", when=lambda view: len(_states(view)) in (1, 2)),
    _command("Rename", lambda view: view.rename(_only(view)), "add", "F2", when=_only),
    _command("Start Here", _make_initial, "state", when=_state),
    _switch(
        "Final",
        "kind",
        "final",
        "normal",
        lambda v: bool(_state(v)) and _only(v) not in v.diagram.headers,
    ),
    _switch("Parallel", "parallel", True, False, lambda view: _only(view) in view.diagram.headers),
    _command(
        "Group",
        lambda view: editing.group(view.workspace, view.diagram, _states(view)),
        "state",
        "Ctrl+G",
        when=_has_states,
    ),
    _command(
        "Take Out of Group",
        _take_out,
        "state",
        "Ctrl+Shift+G",
        when=lambda view: (state := _state(view)) and state.parent,
    ),
    _command(
        "Toggle Breakpoint",
        lambda view: editing.toggle_breakpoints(view.workspace),
        "state",
        "F9",
        when=_has_choice,
    ),
    _command("Cut", _cut, "clipboard", "Ctrl+X", when=_has_choice),
    _command("Copy", _copy, "clipboard", "Ctrl+C", when=_has_choice),
    _command("Paste", _paste, "clipboard", "Ctrl+V", when=_can_paste),
    _command("Duplicate", _duplicate, "clipboard", "Ctrl+D", when=_has_choice),
    _command(
        "Delete",
        lambda view: view.workspace.delete(view.chosen()),
        "clipboard",
        "Del",
        "Backspace",
        when=_has_choice,
    ),
    _command(
        "Select All", lambda view: view.workspace.select(*view.diagram.extents), "view", "Ctrl+A"
    ),
    TIDY,
    FIT,
    _command("Frame", _frame, "", "F"),
    _command("Zoom In", lambda view: view.zoom_by(1.25), "", "+", "=", "Shift++"),
    _command("Zoom Out", lambda view: view.zoom_by(0.8), "", "-"),
    *(
        command
        for key, way in _ARROW_KEYS.items()
        for command in (
            _command(f"Select {key}", partial(_step, way, False), "", key),
            _command(f"Also Select {key}", partial(_step, way, True), "", f"Shift+{key}"),
            _command(f"Nudge {key}", partial(_nudge, way), "", f"Ctrl+{key}", when=_has_states),
        )
    ),
)


def attach_commands(view: GraphView) -> None:
    LocalKeys(view, view, VIEW_COMMANDS)
    view.menu_wanted.connect(partial(_open_menu, view))


def _open_menu(view: GraphView, pixel: QPoint) -> None:
    hit = view.hit(pixel)
    if hit is None or hit.id not in view.chosen():
        view.workspace.select(hit.id if hit else view.owner_id)
    commands = VIEW_COMMANDS
    if hit and hit.zone != "inside":
        commands = tuple(c for c in commands if c.section != "view" and c is not ADD_STATE)
    view.menu_point = view.to_graph(pixel)
    menu = show_menu(view, view, commands, view.viewport().mapToGlobal(pixel))
    menu.destroyed.connect(lambda: setattr(view, "menu_point", None))

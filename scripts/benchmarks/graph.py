"""The Graph panel on a path of 500 steps, painting included."""

import statistics
import time
from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from editor import theme
from editor.graph import editing
from editor.graph.panel import GraphPanel
from editor.workspace import Workspace
from scripts.benchmarks.row import Row
from synoptic.model import Draft, Role, Step, SynopticObject
from synoptic.model.edits.actions import add_action
from synoptic.rehearsal.frame import Frame

_STEPS = 500


def rows() -> list[Row]:
    app = QApplication([])
    theme.apply_theme(app, "dark")
    draft = Draft(SynopticObject("Long"))
    step = Step("move", role=draft.add(Role, "Handle", kind="interaction").id)
    short = add_action(draft, "short", [(step, "Done")])
    long = add_action(draft, "long", [(step, f"State {number}") for number in range(_STEPS)])
    workspace = Workspace(draft.obj)
    panel = GraphPanel(workspace)
    panel.show()
    view, states = panel.view, [state.id for state in draft.obj.children(long.path)]

    def row(name: str, most_ms: float, work: Callable[[int], object]) -> Row:
        times_ms = []
        for turn in range(7):
            start_s = time.process_time()
            work(turn)
            app.processEvents()
            times_ms.append(1000 * (time.process_time() - start_s))
        took_ms = round(statistics.median(times_ms), 1)
        title = f"graph of {_STEPS} steps: {name}"
        return Row(title, took_ms, None, "ms", f"at most {most_ms:g}", took_ms <= most_ms)

    def open_afresh(_: int) -> None:
        workspace.select(short.id)
        workspace.select(long.id)

    def light(turn: int) -> None:
        workspace.show_frame(Frame(turn, (), (), frozenset({states[turn]}), {}, ()))

    def drag(turn: int) -> None:
        view.graph_scene.show_dragged(view.diagram, {states[1]}, 2j * turn)

    return [
        row("open", 300, open_afresh),
        row("light a state", 16, light),
        row("drag a state", 16, drag),
        row("drop it", 200, lambda _: editing.move(workspace, view.diagram, [states[1]], 4j)),
    ]

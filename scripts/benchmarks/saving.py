"""Saving after a small edit, and undoing it, in the editor's window."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from editor.workspace import Workspace
from scripts.benchmarks.driving import Editor, editor
from scripts.benchmarks.row import Row, against_smallest
from scripts.benchmarks.subject import lasso_the_ring, object_of, pot
from scripts.benchmarks.timing import ASKED, SIZES, medians, taken_ms
from synoptic.formats import native
from synoptic.model import Part, Shape


def rows() -> list[Row]:
    """Each size is open in a tab, and they take turns."""
    sizes = list(dict.fromkeys(["20k", *ASKED.sizes]))
    with editor() as ours:
        found = medians(*(each for size in sizes for each in _measures(ours, size)), runs=9)
    saves, undos = (dict(zip(sizes, found[at::2], strict=True)) for at in (0, 1))
    return [
        *against_smallest("save after a small edit", saves, "ms"),
        *against_smallest("undo", undos, "ms"),
    ]


def _measures(ours: Editor, size: str) -> list[Callable[[], float]]:
    """The same patches lie on every size of mesh, so that only the mesh differs."""
    lasso_the_ring(painted := Workspace(object_of(pot(SIZES["20k"]))))
    with painted.edit("Replace Mesh") as draft:
        draft.put(replace(draft.obj.parts[0], shapes=(Shape(pot(SIZES[size])),)))
    native.save(painted.obj, path := ours.folder / f"pot-{size}.synoptic")
    ours.open(path)
    ours.settle()
    tab, workspace = ours.tab, ours.tab.workspace

    def rename() -> None:
        part: Part = workspace.obj.parts[0]
        workspace.rename(part, "Pot" if part.name == "Jar" else "Jar")
        QApplication.processEvents()

    def undo() -> None:
        ours.window.commands["undo"].trigger()
        QApplication.processEvents()

    def save_ms() -> float:
        ours.window.switch_to(tab)
        rename()
        ours.settle()
        return taken_ms(ours.save)

    def undo_ms() -> float:
        with workspace.edit("Delete") as draft:
            draft.remove(workspace.obj.surfaces[0].id)
        ours.settle()
        undoing_ms = taken_ms(undo)
        if not workspace.obj.surfaces:
            raise RuntimeError("Undo did not bring the surface back.")
        return undoing_ms

    return [save_ms, undo_ms]

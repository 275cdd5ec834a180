"""Getting a dense mesh ready for pointing at, so that hovering never stalls the window."""

from collections.abc import Callable

from editor.workspace import Workspace
from synoptic.geometry import rays
from synoptic.geometry.boxes import slab
from synoptic.geometry.edges import feature_edges
from synoptic.geometry.mesh import Mesh
from synoptic.model import SynopticObject
from synoptic.model.edits.parts import joined
from synoptic.progress import Progress
from synoptic.rigging.pieces import pieces_of

NOT_READY = "The mesh is still being studied. Try again when that is done."
_QUICK_TRIANGLES = 20_000
_TRIANGLES_PER_PART = 400  # a part costs about as much, however simple it is
_STUDIES: tuple[Callable[[Mesh], object], ...] = (pieces_of, feature_edges, slab, rays.prepare)


def is_light(obj: SynopticObject) -> bool:
    """Whether anything can be worked out about it between two moves of the pointer."""
    return sum(part.triangles + _TRIANGLES_PER_PART for part in obj.parts) <= _QUICK_TRIANGLES


class MeshStudy:
    """Builds ray trees and, for tools that need them, finds pieces and edges."""

    def __init__(
        self, workspace: Workspace, done: Callable[[], object], pieces: bool = True
    ) -> None:
        self._workspace = workspace
        self._done = done
        self._pieces = pieces
        self._asked: object = None
        self._known: object = None

    def ready(self) -> bool:
        """Starts the work if it is needed, but only once: the designer may have cancelled it."""
        obj = self._workspace.document.committed
        if is_light(obj):
            return True
        meshes = [shape.mesh for part in obj.parts for shape in part.shapes]
        wanted = [part.shapes for part in obj.parts] if self._pieces else meshes
        if wanted == self._known or (not self._pieces and all(map(rays.is_prepared, meshes))):
            return True

        def work(progress: Progress) -> None:
            for number, part in enumerate(obj.parts):
                progress(number / len(obj.parts), "Studying the mesh")
                for shape in part.shapes:
                    rays.prepare(shape.mesh)
                if self._pieces and part.triangles:
                    mesh = joined(part.shapes)
                    for step, study in enumerate(_STUDIES):
                        progress(
                            (number + step / len(_STUDIES)) / len(obj.parts),
                            "Finding pieces and edges",
                        )
                        study(mesh)

        def finish(_: None) -> None:
            self._known = wanted
            self._done()

        if wanted != self._asked:
            self._asked = wanted
            self._workspace.jobs.start("Study the Mesh", work, finish)
        return wanted == self._known

    def ask_again(self) -> None:
        self._asked = None
        self.ready()

"""Making a part of a node, of loose pieces, or of the faces inside an outline."""

from collections.abc import Sequence

import numpy as np
import shapely

from editor.tools.drawing import screen_rectangle, tinted
from editor.tools.overlay import HIGHLIGHT, Drawing, Outline, faded
from editor.tools.parts.picking import face_in_part, hit_under
from editor.tools.parts.study import NOT_READY, MeshStudy
from editor.tools.pointing import has_moved, in_front
from editor.tools.tool import Choice, Option, Pointer, Tool
from editor.workspace import Workspace
from synoptic.geometry.frames import Array, Vec2, transform_points
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.view import View
from synoptic.model import Draft, Part
from synoptic.model.edits.parts import Faces, joined, make_part, merge_parts
from synoptic.progress import Progress
from synoptic.rigging.pieces import assembly_at, pieces_of


class MakePartTool(Tool):
    id = "make-part"
    title = "Make Part"
    icon = "mdi6.puzzle-outline"
    shortcut = "P"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.takes = "fittings"
        self.outline = "box"
        self._study = MeshStudy(workspace, self.changed.emit)
        self._hovered: tuple[str, Mesh] | None = None
        self._hovered_key: object = None
        self._start: Pointer | None = None
        self._path: list[Vec2] = []

    @property
    def hint(self) -> str:
        return (
            "Click a piece to make it a part, or drag round several. "
            "Shift adds to the selected part."
        )

    def options(self) -> Sequence[Option]:
        takes = {
            "fittings": "Piece and fittings",
            "piece": "Piece",
            "node": "Node",
            "faces": "Faces",
        }
        return (
            Choice(
                "takes", "Take", takes, "Fittings are small pieces mounted on it, like handles."
            ),
            Choice(
                "outline", "Drag", {"box": "Box", "lasso": "Lasso"}, "It reaches right through."
            ),
        )

    def activate(self) -> None:
        self._study.ask_again()

    def hover(self, pointer: Pointer | None) -> None:
        faces = self._clicked(pointer) if pointer and self._study.ready() else {}
        key = [(part_id, mask.tobytes(), self.workspace.obj) for part_id, mask in faces.items()]
        if key != self._hovered_key:
            self._hovered_key, self._hovered = key, None
            for part_id, mask in faces.items():
                mesh = joined(self.workspace.obj.get(Part, part_id).shapes)
                self._hovered = part_id, mesh if mask.all() else mesh.subset(mask)

    def press(self, pointer: Pointer) -> None:
        self._start, self._path = pointer, [pointer.pixel]

    def drag(self, pointer: Pointer) -> None:
        if self._start and (len(self._path) > 1 or has_moved(self._start, pointer)):
            self._path.append(pointer.pixel)

    def release(self, pointer: Pointer) -> None:
        if self._start is None:
            return
        self.drag(pointer)
        outline = self._outline() if len(self._path) > 1 else None
        self.cancel()
        self.hover(None)
        workspace = self.workspace
        if not self._study.ready():
            workspace.refused.emit(NOT_READY)
            return
        faces = self._clicked(pointer) if outline is None else self._enclosed(pointer.view, outline)
        into = workspace.selected(Part)[-1:] if pointer.shift else []
        name = workspace.pending_name("part") or "Part"
        before = workspace.obj

        def change(draft: Draft, _progress: Progress) -> Part:
            part = make_part(draft, faces, name)
            if into and into[0].id != part.id and into[0].id in draft.obj.by_id:
                part = merge_parts(draft, into[0].id, [part.id])
            workspace.offer_to_pending_role(draft, part)
            return part

        def done(part: Part) -> None:
            workspace.select(part.id)
            if workspace.obj is before:
                workspace.informed.emit(f"“{part.name}” is a part already.")

        workspace.edit_in_background("Add to Part" if into else "Make Part", change, done)

    def cancel(self) -> bool:
        dragging, self._start, self._path = self._start is not None, None, []
        return dragging

    def drawings(self, view: View) -> Sequence[Drawing]:
        if len(self._path) > 1:
            return [Outline(self._outline(), HIGHLIGHT, filled=True)]
        if self._hovered is None:
            return ()
        part_id, mesh = self._hovered
        return [tinted(mesh, self.workspace.motion(part_id), faded(HIGHLIGHT, 0.4))]

    def _outline(self) -> Array:
        if self.outline == "lasso":
            return np.array(self._path)
        return screen_rectangle(self._path[0], self._path[-1])

    def _clicked(self, pointer: Pointer) -> Faces:
        if (hit := hit_under(self.workspace, pointer)) is None:
            return {}
        part, face = (
            self.workspace.obj.get(Part, hit.placed.part),
            face_in_part(self.workspace, hit),
        )
        if self.takes == "node":
            node = part.shapes[hit.placed.shape].node
            counts = [len(shape.mesh.faces) for shape in part.shapes]
            return {part.id: np.repeat([shape.node == node for shape in part.shapes], counts)}
        if self.takes == "fittings":
            return {part.id: assembly_at(self.workspace.obj, part.id, face).faces}
        labels = pieces_of(joined(part.shapes)).labels
        return {part.id: labels == labels[face]}

    def _enclosed(self, view: View, outline: Array) -> Faces:
        """What lies wholly inside the outline, seen or not: a door has a back, too."""
        if len(outline) < 3:
            return {}
        region = shapely.make_valid(shapely.Polygon(outline), method="structure")
        shapely.prepare(region)
        faces = {}
        for part in self.workspace.obj.parts:
            if part.id in self.workspace.hidden or not part.triangles:
                continue
            mesh = joined(part.shapes)
            points = transform_points(self.workspace.motion(part.id), mesh.vertices)
            inside = shapely.contains_xy(region, *view.project(points).T) & in_front(view, points)
            mask = np.asarray(inside[mesh.faces].all(axis=1))
            if self.takes == "node":
                mask[:] = mask.all()
            elif self.takes != "faces":
                labels = pieces_of(mesh).labels
                mask = (np.bincount(labels, ~mask) == 0)[labels]
            faces[part.id] = mask
        return faces

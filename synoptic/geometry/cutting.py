"""Cutting meshes with a box, and closing both sides of the cut."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from synoptic.geometry.boxes import Box
from synoptic.geometry.capping import DECIMALS, cap_triangles
from synoptic.geometry.frames import Array, transform_normals, unit
from synoptic.geometry.mesh import Mesh, Placed, triangle_areas
from synoptic.progress import Progress, silent

ON_PLANE_M = 1e-4  # a vertex as near as this is moved onto the plane, so that no slivers are made

_SIDES = [(axis, side) for axis in range(3) for side in (0, 1)]


@dataclass(frozen=True, eq=False)
class Halves:
    """What became of one mesh, in the world. A mesh that was not cut is handed back as it came."""

    inside: Mesh | None
    outside: Mesh | None


def cut(meshes: Sequence[Placed], box: Box, progress: Progress = silent) -> list[Halves]:
    """Divide meshes into what is in the box and what is not, keeping all that vertices carry.

    The meshes are capped as one solid, since a solid with several materials is several meshes.
    They need not be watertight. A face on a side of the box goes with the solid behind it.
    """
    sheets = [_Sheet.of(placed, box) for placed in meshes]
    ends = np.array([box.low, box.high]).round(DECIMALS)
    for step, (axis, side) in enumerate(_SIDES):
        progress(0.6 * step / len(_SIDES), "Cutting")
        for sheet in sheets:
            sheet.split(axis, ends[side, axis])
    for sheet in sheets:
        sheet.sort(ends)
    touched = [sheet for sheet in sheets if sheet.inside.any()]
    if touched and not all(sheet.inside.all() for sheet in sheets):
        for step, (axis, side) in enumerate(_SIDES):
            progress(0.6 + 0.3 * step / len(_SIDES), "Closing the cut")
            _cap(sheets, ends, axis, side)
    progress(0.9, "Closing the cut")
    return [sheet.halves(box) for sheet in sheets]


@dataclass(eq=False)
class _Sheet:
    """A mesh being cut. Each row of `table` is a vertex: its place in the box's frame, then all
    else that it carries."""

    source: Mesh
    table: Array
    faces: NDArray[np.int64]
    inside: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(0, bool))
    caps: list[tuple[bool, Array]] = field(default_factory=list)  # is inside; rows, three a face

    @classmethod
    def of(cls, placed: Placed, box: Box) -> "_Sheet":
        mesh = placed.mesh
        columns = [(placed.vertices() @ box.axes.T).round(DECIMALS)]
        if mesh.normals is not None:
            columns.append(transform_normals(placed.to_world, mesh.normals) @ box.axes.T)
        columns += [values.astype(float) for values in (mesh.uv, mesh.colors) if values is not None]
        return cls(mesh, np.hstack(columns), mesh.faces.astype(np.int64))

    def split(self, axis: int, level: float) -> None:
        """Split along the whole plane, not only at the box, or edges would no longer pair up."""
        self.table[np.abs(self.table[:, axis] - level) < ON_PLANE_M, axis] = level
        height = self.table[:, axis] - level
        signs = np.sign(height).astype(np.int8)[self.faces]
        crossing = (signs > 0).any(axis=1) & (signs < 0).any(axis=1)
        if not crossing.any():
            return
        signs = signs[crossing]
        # First comes the corner that is on the plane or, with none, the one alone on its side.
        first = np.argmax(signs == -signs.sum(axis=1, keepdims=True), axis=1)
        order = (first[:, None] + np.arange(3)) % 3
        turned = np.take_along_axis(self.faces[crossing], order, axis=1)
        through_corner = signs.sum(axis=1) == 0
        (a, b, c), (p, q, r) = turned[~through_corner].T, turned[through_corner].T

        edges = np.concatenate([np.column_stack(pair) for pair in ((a, b), (a, c), (q, r))])
        # Always from below to above, so that both copies of a seam give the very same point.
        edges = np.where(height[edges[:, :1]] < 0, edges, edges[:, ::-1])
        edges, which = np.unique(edges, axis=0, return_inverse=True)
        below, above = edges.T
        share = (height[below] / (height[below] - height[above]))[:, None]
        added = self.table[below] + share * (self.table[above] - self.table[below])
        added[:, :3] = added[:, :3].round(DECIMALS)
        added[:, axis] = level
        ab, ac, qr = np.split(which.reshape(-1) + len(self.table), [len(a), 2 * len(a)])
        pieces = ((a, ab, ac), (ab, b, c), (ab, c, ac), (p, q, qr), (p, qr, r))
        self.table = np.vstack([self.table, added])
        self.faces = np.vstack([self.faces[~crossing], *map(np.column_stack, pieces)])

    def sort(self, ends: Array) -> None:
        self.inside = np.ones(len(self.faces), bool)
        for axis, side in _SIDES:
            self.inside &= self.behind(axis, side, ends[side, axis])

    def behind(self, axis: int, side: int, level: float) -> NDArray[np.bool_]:
        """The faces that are on the box's side of one of its planes."""
        outward = 1 if side else -1
        signs = np.sign(self.table[:, axis] - level).astype(np.int8) * outward
        total = signs[self.faces[:, 0]] + signs[self.faces[:, 1]] + signs[self.faces[:, 2]]
        result = total < 0
        a, b, c = (self.table[corner, :3] for corner in self.faces[total == 0].T)
        result[total == 0] = np.cross(b - a, c - a)[:, axis] * outward > 0
        return result

    def edges_on(self, axis: int, level: float) -> tuple[Array, NDArray[np.int64]]:
        """The directed edges that lie in a plane, and the face of each."""
        on = (self.table[:, axis] == level)[self.faces]
        face, corner = np.nonzero(on & np.roll(on, -1, axis=1))
        pairs = np.column_stack([self.faces[face, corner], self.faces[face, (corner + 1) % 3]])
        return self.table[pairs, :3], face

    def add_cap(self, inside: bool, triangles: Array, like_face: int) -> None:
        """The cap is of one flat colour: that of the middle of a face that was cut."""
        rows = np.tile(self.table[self.faces[like_face]].mean(axis=0), (3 * len(triangles), 1))
        rows[:, :3] = triangles.reshape(-1, 3)
        if self.source.normals is not None:
            sides = triangles[:, 1:] - triangles[:, :1]
            rows[:, 3:6] = unit(np.cross(sides[:, 0], sides[:, 1]).sum(axis=0))
        self.caps.append((inside, rows))

    def halves(self, box: Box) -> Halves:
        if not self.caps and (self.inside.all() or not self.inside.any()):
            return Halves(self.source, None) if self.inside.any() else Halves(None, self.source)
        return Halves(self._half(True, box), self._half(False, box))

    def _half(self, inside: bool, box: Box) -> Mesh | None:
        faces = self.faces[self.inside == inside]
        used = np.zeros(len(self.table), bool)
        used[faces] = True
        table = np.vstack([self.table[used], *(rows for of, rows in self.caps if of == inside)])
        if not len(table):
            return None
        caps = np.arange(used.sum(), len(table)).reshape(-1, 3)
        source = self.source
        widths = [3, *(0 if x is None else x.shape[1] for x in (source.normals, source.uv))]
        points, normals, uv, colors = np.split(table, np.cumsum(widths), axis=1)
        return Mesh(
            points @ box.axes,
            np.vstack([(np.cumsum(used) - 1)[faces], caps]),
            normals=unit(normals) @ box.axes if normals.size else None,
            uv=uv if uv.size else None,
            colors=colors if colors.size else None,
            material=source.material,
        )


def _cap(sheets: Sequence[_Sheet], ends: Array, axis: int, side: int) -> None:
    level = ends[side, axis]
    across = [(axis + 1) % 3, (axis + 2) % 3]
    found = [(sheet, *sheet.edges_on(axis, level)) for sheet in sheets]
    # The cap takes its look from the largest face that is cut here, in the box if there is one.
    donors = []
    for index, (sheet, _, faces) in enumerate(found):
        if len(faces):
            areas = triangle_areas(sheet.table[sheet.faces[faces], :3])
            best = np.lexsort((areas, sheet.inside[faces]))[-1]
            donors.append((sheet.inside[faces[best]], areas[best], index, faces[best]))
    if not donors:
        return
    *_, donor, face = max(donors)
    behind = [sheet.behind(axis, side, level)[faces] for sheet, _, faces in found]
    for inside in (True, False):
        rim = np.concatenate(
            [edges[own == inside] for (_, edges, _), own in zip(found, behind, strict=True)]
        )[..., across]
        faces_up = inside == bool(side)
        # A cap runs round its rim the other way from the faces that it joins.
        flat = cap_triangles(rim[:, ::-1] if faces_up else rim, ends[:, across])
        if len(flat):
            triangles = np.full((len(flat), 3, 3), level)
            triangles[..., across] = flat if faces_up else flat[:, ::-1]
            sheets[donor].add_cap(inside, triangles, int(face))

"""Making surfaces, and changing their patches. All of it is in the object's frame at rest."""

from collections.abc import Iterable, Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from synoptic.errors import EditError
from synoptic.geometry import rays
from synoptic.geometry.frames import UP
from synoptic.geometry.mesh import Placed
from synoptic.geometry.regions import polygons_of, triangulate
from synoptic.geometry.selection import Piece
from synoptic.geometry.selection.erasing import Eraser
from synoptic.geometry.selection.sheets import enclosed, mosaic, overlay
from synoptic.geometry.selection.wrapping import Wrap, absorb, wrap
from synoptic.model.draft import Draft
from synoptic.model.objects import SynopticObject
from synoptic.model.surfaces import Patch, Surface, SurfaceKind
from synoptic.progress import Progress, silent

_TOUCHING_M = 1e-3
_SPECK = 0.004


def add_surface(
    draft: Draft,
    name: str,
    kind: SurfaceKind,
    patches: Iterable[Patch] = (),
    part: str | None = None,
) -> Surface:
    """The name is numbered if another surface has it."""
    name = draft.new_name(Surface, name)
    return draft.add(Surface, name, kind=kind, patches=tuple(patches), part=part)


def floor_patches(region: BaseGeometry, height_m: float = 0.0) -> list[Patch]:
    """A level patch for each polygon of a region in X and Y, keeping its notches and holes."""
    patches = []
    for polygon in polygons_of(region)[0]:
        corners, faces = np.unique(
            triangulate(polygon)[0].reshape(-1, 2), axis=0, return_inverse=True
        )
        points = np.column_stack([corners, np.full(len(corners), height_m)])
        patches.append(Patch.from_arrays(points, faces.reshape(-1, 3), UP))
    return patches


def set_patches(draft: Draft, surface_id: str, patches: Iterable[Patch]) -> Surface:
    """A derived surface is taken over: it no longer follows what it was derived from."""
    return draft.update(draft.obj.get(Surface, surface_id), patches=tuple(patches), derived=None)


def replace_patch(draft: Draft, surface_id: str, index: int, *replacements: Patch) -> Surface:
    """With no replacement, the patch is removed."""
    patches = draft.obj.get(Surface, surface_id).patches
    return set_patches(draft, surface_id, (*patches[:index], *replacements, *patches[index + 1 :]))


def paint(
    draft: Draft, surface_id: str, pieces: Sequence[Piece], progress: Progress = silent
) -> Surface:
    """Add selected pieces to a surface, merging them with the patches that they touch."""
    surface = draft.obj.get(Surface, surface_id)
    near = [patch for patch in surface.patches if is_near(patch, pieces, _TOUCHING_M)]
    if keeps_outline(surface):
        near = [patch for patch in near if not _is_free_solid(patch, surface)]
        merged = [_patch(sheet) for sheet in overlay([as_piece(patch) for patch in near], pieces)]
    else:
        meshes = rays.merged(_meshes_under(draft.obj, surface))
        old = {Wrap(_painted_side(patch), as_piece(patch)): patch for patch in near}
        wraps = absorb(list(old), wrap(pieces, meshes, progress), meshes)
        merged = [old.get(w) or _hull_patch(w) for w in wraps]
    if not merged:
        raise EditError("That is too thin to make a patch. Zoom in, or draw a wider outline.")
    return set_patches(draft, surface_id, [*(p for p in surface.patches if p not in near), *merged])


def erase(draft: Draft, surface_id: str, eraser: Eraser) -> bool:
    """Take what the eraser covers out of a surface. False if it covers none of it."""
    surface = draft.obj.get(Surface, surface_id)
    patches: list[Patch] = []
    for patch in surface.patches:
        if keeps_outline(surface) and not _is_free_solid(patch, surface):
            left = eraser.on_sheet(as_piece(patch))
            patches += [patch] if left is None else map(_patch, left)
        elif (left := eraser.on_hull(as_piece(patch))) is None:
            patches.append(patch)
        else:
            patches += [Patch.from_arrays(hull.points, hull.faces, patch.facing) for hull in left]
    if touched := tuple(patches) != surface.patches:
        set_patches(draft, surface_id, patches)
    return touched


def set_exact(draft: Draft, surface_id: str, exact: bool, progress: Progress = silent) -> Surface:
    """Switch a touch surface between hulls and the mesh's own shape.

    A hull does not remember its paint, so going to exact takes all of the mesh that it encloses
    and that looks its way. A hull with no mesh in it stays as it is.
    """
    surface = draft.obj.get(Surface, surface_id)
    if exact == surface.exact or surface.kind != "interaction":
        return draft.update(surface, exact=exact)
    meshes = rays.merged(_meshes_under(draft.obj, surface))
    patches: list[Patch] = []
    lots: list[list[Piece]] = []
    for index, patch in enumerate(surface.patches):
        progress(index / len(surface.patches), "Reshaping the patches")
        if not exact:
            patches += map(_hull_patch, wrap([as_piece(patch)], meshes))
        elif under := enclosed(np.array(patch.points), np.array(patch.facing), meshes):
            lots.append(under)
        else:
            patches.append(patch)
    found = mosaic(lots)
    least = _SPECK * max((sheet.area for sheet in found), default=0.0)
    patches += [_patch(sheet) for sheet in found if sheet.area >= least]
    return draft.update(surface, exact=exact, patches=tuple(patches))


def keeps_outline(surface: Surface) -> bool:
    """Where to stand and where to keep out are never hulled: their notches matter."""
    return surface.exact or surface.kind != "interaction"


def as_piece(patch: Patch) -> Piece:
    return Piece(np.array(patch.points), np.array(patch.faces))


def is_closed(patch: Patch) -> bool:
    """Whether it is a solid, with no open edge."""
    edges = {(face[corner - 1], face[corner]) for face in patch.faces for corner in range(3)}
    return all((end, start) in edges for start, end in edges)


def _is_free_solid(patch: Patch, surface: Surface) -> bool:
    """A box among the sheets of an influence surface."""
    return surface.kind != "interaction" and is_closed(patch)


def _patch(sheet: Piece) -> Patch:
    return Patch.from_arrays(sheet.points, sheet.faces, sheet.facing)


def _hull_patch(wrapped: Wrap) -> Patch:
    return Patch.from_arrays(wrapped.hull.points, wrapped.hull.faces, wrapped.paint.facing)


def _painted_side(patch: Patch) -> Piece:
    piece = as_piece(patch)
    front = piece.normals @ np.array(patch.facing) > -0.3
    return piece.where(front) if front.any() else piece


def is_near(patch: Patch, pieces: Sequence[Piece], within_m: float) -> bool:
    """Judged by their boxes."""
    points = np.array(patch.points)
    low, high = points.min(axis=0) - within_m, points.max(axis=0) + within_m
    return any(
        (piece.points.max(axis=0) >= low).all() and (piece.points.min(axis=0) <= high).all()
        for piece in pieces
        if len(piece.points)
    )


def _meshes_under(obj: SynopticObject, surface: Surface) -> list[Placed]:
    """Those that move as the surface does."""
    return [placed for placed in obj.placed() if obj.mover(placed.part) is obj.mover(surface.part)]

"""What an outline on the screen takes from the meshes behind it."""

import importlib
from collections.abc import Iterable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.geometry import rays
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.regions import signed_areas
from synoptic.geometry.selection.boxes import Grid, extents
from synoptic.geometry.selection.clipping import clip_to_region, true_edges
from synoptic.geometry.selection.occlusion import Occlusion
from synoptic.geometry.selection.pieces import Piece, first_nearby
from synoptic.geometry.selection.screen import Faces, Screen
from synoptic.geometry.topology import (
    Indices,
    Mask,
    bulges,
    loose_pieces,
    neighbours,
    smooth_regions,
    weld,
)
from synoptic.progress import Progress, silent

EDGE_ON_PX2 = 1e-9
_SAME_CORNER_PX = 2e-3


def prepare(meshes: Iterable[Mesh], progress: Progress = silent) -> None:
    """Do the one-off work for each mesh, so that the first gesture is as quick as the rest."""
    for library in ("scipy.ndimage", "scipy.sparse.csgraph", "scipy.spatial"):
        importlib.import_module(library)
    steps = rays.prepare, neighbours, loose_pieces, smooth_regions, bulges
    work = [(step, mesh) for mesh in meshes for step in steps]
    for index, (step, mesh) in enumerate(work):
        progress(index / len(work), "Studying the mesh")
        step(mesh)


def is_prepared(mesh: Mesh) -> bool:
    return rays.is_prepared(mesh) and bulges.knows(mesh)


def select(
    screen: Screen, region: BaseGeometry, *, through: bool = False, progress: Progress = silent
) -> list[Piece]:
    """The front faces that show in the region, clipped to it, as connected pieces of each part.

    With `through`, hidden faces and back faces are taken too.
    """
    if not region.area:
        return []
    window = np.array(region.bounds) + np.array([-1, -1, 1, 1])
    if (faces := screen.faces_in(window)) is None or not len(faces.corners):
        return []
    shapely.prepare(region)
    some = np.arange(0, len(faces.corners), 16)
    grid = Grid(window, float(np.median(extents(faces.boxes(some)))) / 2)
    cells = faces.cells(grid)
    inside, astride = _against_outline(faces, region, grid, cells)
    facing = (np.abs(faces.areas_px) if through else faces.areas_px) > EDGE_ON_PX2
    chosen: Indices = np.flatnonzero(facing & (inside | astride))

    glimpses, glimpsed = np.empty((0, 3, 2)), chosen[:0]
    if not through and len(chosen):
        occlusion = Occlusion(screen, faces, region, window, progress)
        seen, glimpses, glimpsed = occlusion.split(chosen, grid, cells)
        chosen = chosen[seen]
    border = chosen[astride[chosen]]
    clippings, clipped = clip_to_region(faces.on_screen(border), region)
    owners = np.concatenate([border[clipped], glimpsed])
    fragments = np.concatenate([clippings, glimpses])
    return _pieces(screen, faces, chosen[inside[chosen]], fragments, owners)


def _against_outline(
    faces: Faces, region: BaseGeometry, grid: Grid, cells: Indices
) -> tuple[Mask, Mask]:
    """The faces that are surely inside the region, and those that its edge may cross."""
    from scipy.ndimage import label

    edge = grid.traced(true_edges(region))
    astride = grid.touching(edge, cells)
    # The edge divides the grid into fields, and one face speaks for all in its field.
    fields, count = label(~edge)
    field = fields.ravel().take(cells[0].astype(np.intp) * grid.size + cells[1]).astype(np.intp)
    field[astride] = 0
    spokesmen = np.zeros(count + 1, int)
    spokesmen[field] = np.arange(len(field))
    inside = shapely.contains_xy(region, *faces.pixels[faces.corners[spokesmen, 0]].T)
    return inside.take(field) & ~astride, astride


def _pieces(
    screen: Screen, faces: Faces, whole: Indices, fragments: Array, owners: Indices
) -> list[Piece]:
    points, corners = faces.points, faces.corners.take(whole, axis=0)
    if len(owners):
        backward = signed_areas(fragments) * faces.areas_px[owners] > 0
        fragments = np.where(backward[:, None, None], fragments[:, ::-1], fragments)
        fresh = screen.lift(faces, owners, fragments).reshape(-1, 3)
        old = np.unique(faces.corners[owners])
        gap_m = _SAME_CORNER_PX * screen.view.metres_per_pixel(fresh.mean(axis=0))
        firsts = first_nearby(np.concatenate([points[old], fresh]), gap_m)[len(old) :]
        numbers = np.concatenate([old, len(points) + np.arange(len(fresh))])[firsts]
        a, b, c = (stitched := numbers.reshape(-1, 3)).T
        solid = (a != b) & (b != c) & (c != a)
        points, corners = (
            np.concatenate([points, fresh]),
            np.concatenate([corners, stitched[solid]]),
        )
        owners = owners[solid]

    mesh = faces.mesh[np.concatenate([whole, owners])]
    meshes_by_part: dict[str, list[int]] = {}
    for index in np.flatnonzero(np.bincount(mesh)).tolist():
        meshes_by_part.setdefault(screen.meshes[index].part, []).append(index)
    pieces = []
    for part, indices in meshes_by_part.items():
        own = corners if len(meshes_by_part) == 1 else corners[np.isin(mesh, indices)]
        piece = Piece(points, own, part).where(slice(None))
        pieces += (_across_seams(piece) if len(indices) > 1 else piece).connected()
    return pieces


def _across_seams(piece: Piece) -> Piece:
    """A part has a mesh for each material, and a piece does not end where the colour does."""
    kept, numbers = weld(piece.points)
    return Piece(piece.points[kept], numbers[piece.faces], piece.part)

"""One click takes a whole feature of a mesh."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from synoptic.geometry import topology
from synoptic.geometry.frames import transform_points
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.rays import Hit, mesh_box
from synoptic.geometry.selection.necks import handle_at
from synoptic.geometry.selection.pieces import Piece
from synoptic.geometry.selection.screen import compact
from synoptic.geometry.topology import Indices, Mask

Feature = Literal["auto", "piece", "flat", "smooth"]

_DETAIL = 0.12  # a detail, such as a handle, spreads over less than this share of the whole
_MAIN_SHARE = 0.25
_SCULPTED_FACES = 500  # a smooth region of fewer faces has no handle growing out of it


def feature_faces(hit: Hit, feature: Feature, meshes: Sequence[Placed]) -> Mask:
    """The faces of the hit mesh that make up the feature.

    "auto" takes a detail whole, whether loose or welded on, and else the face up to its creases.
    """
    if feature == "flat":
        return topology.flat_region(hit.placed.mesh, hit.face)
    if feature == "piece":
        return _region(topology.loose_pieces, hit)
    detail = detail_faces(hit, meshes) if feature == "auto" else None
    return _region(topology.smooth_regions, hit) if detail is None else detail


def detail_faces(hit: Hit, meshes: Sequence[Placed]) -> Mask | None:
    """The faces of the handle, knob or other small thing that was hit, if it was one."""
    piece, bulge = _region(topology.loose_pieces, hit), _region(topology.bulges, hit)
    if _is_detail(hit.placed, piece, meshes):
        # A lever is wanted without its back plate, but one rib of a grip is not wanted alone.
        lever, whole = (piece_of(hit.placed, faces).area for faces in (bulge, piece))
        return bulge if lever >= _MAIN_SHARE * whole else piece
    if _is_detail(hit.placed, bulge, meshes):
        return bulge
    sculpted = _region(topology.smooth_regions, hit).sum() >= _SCULPTED_FACES
    return handle_at(hit.placed.mesh, hit.face) if sculpted else None


def _region(labelling: Callable[[Mesh], Indices], hit: Hit) -> Mask:
    labels = labelling(hit.placed.mesh)
    return labels == labels[hit.face]


def piece_of(placed: Placed, faces: Mask) -> Piece:
    mesh = topology.welded(placed.mesh)
    used, corners = compact(mesh.faces[faces], len(mesh.points))
    return Piece(transform_points(placed.to_world, mesh.points[used]), corners, placed.part)


def _is_detail(placed: Placed, faces: Mask, meshes: Sequence[Placed]) -> bool:
    """By the two longest sides of its box, so that a long bar counts and a panel does not."""
    whole = [transform_points(p.to_world, mesh_box(p.mesh)) for p in meshes if len(p.mesh.faces)]
    chosen = np.flatnonzero(faces)
    corners = placed.mesh.vertices[placed.mesh.faces[chosen[:: 1 + len(chosen) // 2000]].ravel()]
    own, all_over = (
        np.sort(np.ptp(points, axis=0))[1:].prod()
        for points in (transform_points(placed.to_world, corners), np.concatenate(whole))
    )
    return bool(own < _DETAIL * all_over)

"""One click takes a whole feature of a mesh."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from synoptic.geometry import topology
from synoptic.geometry.frames import transform_points
from synoptic.geometry.mesh import Placed
from synoptic.geometry.rays import Hit, mesh_box
from synoptic.geometry.selection.pieces import Piece
from synoptic.geometry.selection.screen import compact
from synoptic.geometry.topology import Mask

Feature = Literal["auto", "piece", "flat", "smooth"]

_DETAIL = 0.12  # a detail, such as a handle, spreads over less than this share of the whole


def feature_faces(hit: Hit, feature: Feature, meshes: Sequence[Placed]) -> Mask:
    """The faces of the hit mesh that make up the feature.

    "auto" takes a detail whole, whether loose or welded on, and else the face up to its creases.
    """
    mesh = hit.placed.mesh
    if feature == "flat":
        return topology.flat_region(mesh, hit.face)
    if feature != "smooth":
        for labelling in (topology.loose_pieces, topology.bulges):
            labels = labelling(mesh)
            faces = labels == labels[hit.face]
            if feature == "piece" or _is_detail(hit.placed, faces, meshes):
                return faces
    labels = topology.smooth_regions(mesh)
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

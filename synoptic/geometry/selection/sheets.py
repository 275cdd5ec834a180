"""Exact patches: sheets that follow the mesh, kept light enough for a text file."""

from collections.abc import Sequence

import numpy as np

from synoptic.geometry.frames import Array, perpendiculars
from synoptic.geometry.hulls import bounding_planes
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.rays import cast
from synoptic.geometry.regions import region_of, triangulate
from synoptic.geometry.selection.picking import piece_of
from synoptic.geometry.selection.pieces import Piece
from synoptic.geometry.topology import Mask

SEAM_M = 2e-5  # patches are stored to the micrometre, so nearer corners were once the same
_LIGHT_FACES = 1500
_MARGIN_M = 3e-4


def sheets(pieces: Sequence[Piece]) -> list[Piece]:
    """The same area as connected sheets, with what overlaps in a plane counted once."""
    solid = [_thinned(piece).triangles for piece in pieces if piece.area > 0]
    if not solid:
        return []
    stitched = Piece.of_triangles(np.concatenate(solid), gap_m=SEAM_M)
    found = [_fused(whole) for whole in stitched.connected() if whole.area > SEAM_M**2]
    # Flat sheets may overlap and yet share no corner.
    flat = [sheet for sheet in found if _is_flat(sheet.points, sheet.facing)]
    if len(flat) > 1:
        found = [sheet for sheet in found if sheet not in flat]
        found += _fused(Piece.joined(flat)).connected()
    return [sheet for sheet in found if sheet.area > SEAM_M**2]


def overlay(old: Sequence[Piece], new: Sequence[Piece]) -> list[Piece]:
    """Both lots as sheets, without a second coat where one lies on the other."""
    fresh = [piece.where(~_lying_on(piece, old)) for piece in map(_thinned, new)]
    return sheets([*(piece.where(~_lying_on(piece, fresh)) for piece in old), *fresh])


def mosaic(lots: Sequence[Sequence[Piece]]) -> list[Piece]:
    """Like `overlay`, for many lots that overlap only a little."""
    laid: list[Piece] = []
    for lot in lots:
        laid += [piece.where(~_lying_on(piece, laid)) for piece in map(_thinned, lot)]
    return sheets(laid)


def enclosed(hull_points: Array, facing: Array, meshes: Sequence[Placed]) -> list[Piece]:
    """The mesh that a hull was wrapped round, as nearly as the hull can tell."""
    planes = bounding_planes(hull_points)
    flat = _is_flat(hull_points, facing)
    # The margin lets in the faces on which the hull rests; it must not widen a flat one.
    margins = (np.abs(planes[:, :3] @ facing) > 0.99) * _MARGIN_M if flat else SEAM_M
    planes[:, 3] -= margins
    low, high = hull_points.min(axis=0) - _MARGIN_M, hull_points.max(axis=0) + _MARGIN_M
    found = []
    for placed in meshes:
        points = placed.vertices()
        codes = np.packbits(np.hstack([points < low, points > high]), axis=1)[:, 0]
        piece = piece_of(placed, np.bitwise_and.reduce(codes[placed.mesh.faces.T]) == 0)
        if facing.any():
            piece = piece.where(piece.normals @ facing > (0.9 if flat else -0.3))
        piece = _inside(piece, planes)
        # A face that only touches the hull leaves a sliver as wide as the margin.
        longest = np.linalg.norm(piece.triangles - piece.triangles[:, [1, 2, 0]], axis=2).max(
            axis=1
        )
        piece = piece.where(piece.areas > SEAM_M * longest)
        found.append(Piece.of_triangles(piece.triangles, gap_m=SEAM_M / 4))
    return [piece for piece in found if piece.area > 0]


def _inside(piece: Piece, planes: Array) -> Piece:
    beyond = np.concatenate(
        [
            np.packbits(batch @ planes[:, :3].T > -planes[:, 3], axis=1)
            for batch in np.array_split(piece.points, 1 + len(piece.points) // 4096)
        ]
    )
    a, b, c = beyond[piece.faces.T]
    whole = ~(a | b | c).any(axis=1)
    border = piece.where(~whole & ~(a & b & c).any(axis=1))
    for plane in planes:
        if (border.points @ plane[:3] > -plane[3]).any():
            border = border.below(plane)
    return Piece.joined([piece.where(whole), border])


def _is_flat(points: Array, normal: Array) -> bool:
    return bool(len(points) and normal.any() and np.ptp(points @ normal) < SEAM_M)


def _thinned(piece: Piece) -> Piece:
    target = _LIGHT_FACES + _border_length(piece)
    if len(piece.faces) <= 1.5 * target:
        return piece
    from fast_simplification import simplify

    # Its thresholds are absolute, so the piece is brought to a standard size.
    centre, size = piece.points.mean(axis=0), np.ptp(piece.points, axis=0).max()
    points, faces = simplify(
        (piece.points - centre) / size,
        piece.faces.astype(np.int32),
        target_count=target,
        preserve_border=True,
    )
    return Piece(points * size + centre, faces, piece.part)


def _border_length(piece: Piece) -> int:
    """In edges. Each of them keeps a face, however hard the rest is thinned."""
    ends = np.sort([piece.faces.ravel(), np.roll(piece.faces, 1, axis=1).ravel()], axis=0)
    return int(
        (np.unique(ends[0].astype(np.int64) << 32 | ends[1], return_counts=True)[1] == 1).sum()
    )


def _fused(piece: Piece) -> Piece:
    """Each set of faces in one plane, redrawn with as few as its outline needs."""
    triangles, normals = piece.triangles, piece.normals
    left = piece.areas > 0
    kept = []
    for seed in np.argsort(-piece.areas)[:64]:
        if not left[seed]:
            continue
        normal = normals[seed]
        heights = (triangles - triangles[seed, 0]) @ normal
        level = left & (np.abs(heights).max(axis=1) < SEAM_M) & (normals @ normal > 0)
        if level.sum() > 1:
            axes = np.array(perpendiculars(normal))
            redrawn = triangulate(region_of(triangles[level] @ axes.T, 2e-6))[0]
            kept.append(redrawn @ axes + normal * (triangles[seed, 0] @ normal))
            left &= ~level
    fused = Piece.of_triangles(np.concatenate([*kept, triangles[left]]), gap_m=SEAM_M)
    return fused.where(fused.areas > 0)


def _lying_on(piece: Piece, others: Sequence[Piece]) -> Mask:
    """The faces whose middles and corners are all on the others, and look the same way."""
    solid = [other for other in others if len(other.faces)]
    if not solid:
        return np.zeros(len(piece.faces), bool)
    under = Piece.joined(solid)
    weights = np.vstack([np.eye(3) + 0.01, 1 - 0.98 * np.eye(3), np.ones(3)])
    points = weights / weights.sum(axis=1, keepdims=True) @ piece.triangles
    ways = np.repeat(-piece.normals, len(weights), axis=0)
    placed = Placed(Mesh(under.points, under.faces), np.eye(4))
    hits = cast([placed], points.reshape(-1, 3) - _MARGIN_M * ways, ways)
    alike = np.einsum("ij,ij->i", under.normals[hits.face], ways) < 0
    return ((hits.distance < 2 * _MARGIN_M) & alike).reshape(-1, len(weights)).all(axis=1)

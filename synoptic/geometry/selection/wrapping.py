"""Convex hulls round painted pieces, as many as it takes not to bridge empty air."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synoptic.geometry.frames import Array, unit
from synoptic.geometry.hulls import bounding_planes, principal_axes, small_hull, trimmed_hull
from synoptic.geometry.mesh import Placed
from synoptic.geometry.rays import cast
from synoptic.geometry.selection.pieces import Piece
from synoptic.geometry.topology import Mask
from synoptic.progress import Progress, silent

MOST_PIECES = 16  # of one gesture; the smallest beyond that share hulls
MOST_HULLS = 10  # of one piece
_BRIDGING = 0.06  # the share of a hull that may be far from the paint
_STRIP = 0.4  # a piece with less than this share of its hull's area is a strip, not a shell
_SPECK = 0.004
_SAMPLES = 1200


@dataclass(frozen=True, eq=False)
class Wrap:
    """A hull, and the paint that it stands for."""

    paint: Piece
    hull: Piece

    @classmethod
    def round(cls, paint: Piece) -> "Wrap":
        return cls(paint, Piece(*small_hull(paint.points, paint.facing), paint.part))

    @cached_property
    def samples(self) -> tuple[Array, Array]:
        return self.paint.samples(_SAMPLES)

    @cached_property
    def tolerance_m(self) -> float:
        """How far the hull may stray: less for a thin bar than for a broad panel."""
        points = self.hull.points
        length = float(np.linalg.norm(np.ptp(points @ principal_axes(points)[1].T, axis=0)))
        sides = 1 if self.paint.facing.any() else 2  # a bar that is painted all round is no broader
        return min(0.3 * self.paint.area / (sides * length), 0.08 * length)

    def bridging(self, tolerance_m: float, meshes: Sequence[Placed]) -> float:
        """The share of the hull that is far from the paint, where no solid explains why."""
        from scipy.spatial import KDTree

        if not len(self.hull.faces):
            return 0.0
        paint, normals = self.samples
        probes = self.hull.samples(200)[0]
        gaps, nearest = KDTree(paint, balanced_tree=False).query(probes, eps=0.05)
        far = gaps > max(tolerance_m, 1.5 * np.sqrt(self.paint.area / _SAMPLES))
        to_paint = unit(paint[nearest] - probes)
        # Only the near side gets painted, so a hull's back is always far from it. Behind a shell,
        # such as a mug's wall, that is harmless. Behind a strip it may be the gap for the fingers.
        behind = far & (np.einsum("ij,ij->i", to_paint, normals[nearest]) > 0.35)
        if self.paint.area < _STRIP * self.hull.area:
            behind[behind] = _in_solid(probes[behind], to_paint[behind], meshes)
        return float((far & ~behind).mean())


def wrap(
    pieces: Sequence[Piece], meshes: Sequence[Placed] = (), progress: Progress = silent
) -> list[Wrap]:
    """A hull for each piece, or several for one that is far from convex.

    The meshes, in the pieces' frame, tell solid from air.
    """
    groups = _gathered([piece for piece in pieces if piece.area > 0])
    wraps = []
    for index, piece in enumerate(groups):
        progress(index / len(groups), "Wrapping the paint")
        if len((whole := Wrap.round(piece)).hull.faces):
            # A speck beside the main piece is not worth many hulls.
            share = piece.area / groups[0].area
            wraps += _split(whole, meshes, max(1, round(MOST_HULLS * min(1.0, 2 * share**0.5))))
    return wraps


def absorb(old: Sequence[Wrap], new: Sequence[Wrap], meshes: Sequence[Placed]) -> list[Wrap]:
    """Both lots, with each new hull merged into the old ones that it touches and fits with."""
    wraps = list(old)
    apart: list[Wrap] = []
    for fresh in new:
        if any(_holds(other.hull, fresh.paint.points) for other in wraps):
            continue
        grown = fresh
        for other in list(wraps):
            tolerance_m = min(grown.tolerance_m, other.tolerance_m) / 2
            if merged := _merged(grown, other, tolerance_m, meshes):
                wraps.remove(other)
                grown = merged
        (apart if grown is fresh else wraps).append(grown)
    return wraps + apart


def _gathered(pieces: list[Piece]) -> list[Piece]:
    """Largest first. A grille or a keyboard would otherwise give hundreds of patches."""
    pieces = _with_their_specks(sorted(pieces, key=lambda piece: -piece.area))
    if len(pieces) <= MOST_PIECES:
        return pieces
    large, small = pieces[: MOST_PIECES // 2], pieces[MOST_PIECES // 2 :]
    centres = np.array([piece.points.mean(axis=0) for piece in small])
    distances = [np.linalg.norm(centres - centres[0], axis=1)]
    while len(distances) < MOST_PIECES // 2:
        loneliest = centres[np.min(distances, axis=0).argmax()]
        distances.append(np.linalg.norm(centres - loneliest, axis=1))
    labels = np.argmin(distances, axis=0)
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return large + [Piece.joined([small[index] for index in group]) for group in groups]


def _with_their_specks(pieces: list[Piece]) -> list[Piece]:
    """A silhouette frays into specks, which belong with the piece that they lie beside."""
    from scipy.spatial import KDTree

    gathered: list[Piece] = []
    while pieces and len(gathered) < MOST_PIECES:
        host, *pieces = pieces
        if specks := [piece for piece in pieces if piece.area < _SPECK * host.area]:
            tree = KDTree(host.samples(_SAMPLES)[0], balanced_tree=False)
            gaps = tree.query([speck.points.mean(axis=0) for speck in specks])[0]
            if beside := set(itertools.compress(specks, gaps < 0.06 * np.sqrt(host.area))):
                host = Piece.joined([host, *(speck for speck in specks if speck in beside)])
                pieces = [piece for piece in pieces if piece not in beside]
        gathered.append(host)
    return gathered + pieces


def _split(whole: Wrap, meshes: Sequence[Placed], most: int) -> list[Wrap]:
    if most == 1:
        return [whole]
    tolerance_m = whole.tolerance_m
    faults = {whole: whole.bridging(tolerance_m, meshes)}
    while len(faults) < most and max(faults.values()) > _BRIDGING:
        worst = max(faults, key=lambda w: (faults[w] > _BRIDGING) * faults[w] * w.hull.area)
        plane = _best_cut(worst, tolerance_m)
        halves = [Wrap.round(worst.paint.below(side * plane)) for side in (1, -1)]
        if all(len(half.hull.faces) for half in halves):
            del faults[worst]
            faults |= {half: half.bridging(tolerance_m, meshes) for half in halves}
        else:
            faults[worst] = 0.0
    return list(faults)


def _best_cut(whole: Wrap, thickness_m: float) -> Array:
    """Of a few likely planes, the one that leaves the least volume in the two hulls."""
    from scipy.spatial import ConvexHull

    points, normals = (values[:120] for values in whole.samples)
    shell = np.stack([points, points - normals * thickness_m / 2], axis=1)
    # The innermost of the paint is the bottom of a notch, which is where a cut belongs.
    planes = ConvexHull(shell.reshape(-1, 3), qhull_options="QJ").equations
    dense = whole.samples[0]
    notch = dense[(dense @ planes[:, :3].T + planes[:, 3]).max(axis=1).argmin()]

    options: list[tuple[float, ...]] = []
    for axis in principal_axes(dense)[1]:
        heights = points @ axis
        low, high = heights.min(), heights.max()
        if high - low < thickness_m and options:
            continue
        for level in (*(low + (high - low) * np.array([0.15, 0.5, 0.85])), notch @ axis):
            if 4 <= (below := heights < level).sum() <= len(points) - 4:
                halves = (shell[side].reshape(-1, 3) for side in (below, ~below))
                volume = sum(ConvexHull(half, qhull_options="QJ").volume for half in halves)
                options.append((volume * (1 + 0.2 * abs(below.mean() - 0.5)), *axis, -level))
    return np.array(min(options, default=(0.0, 0.0, 0.0, 0.0, 1.0))[1:])


def _merged(one: Wrap, other: Wrap, tolerance_m: float, meshes: Sequence[Placed]) -> Wrap | None:
    a, b = one.hull.points, other.hull.points
    if max((a.min(axis=0) - b.max(axis=0)).max(), (b.min(axis=0) - a.max(axis=0)).max()) > 1e-3:
        return None
    paint = Piece.joined([one.paint, other.paint])
    both = Wrap(paint, Piece(*trimmed_hull(np.vstack([a, b]), paint.facing), paint.part))
    return both if both.bridging(tolerance_m, meshes) <= _BRIDGING else None


def _holds(hull: Piece, points: Array) -> bool:
    planes = bounding_planes(hull.points)
    batches = (points[start : start + 2048] for start in range(0, len(points), 2048))
    return all((batch @ planes[:, :3].T + planes[:, 3]).max() < 2e-5 for batch in batches)


def _in_solid(points: Array, directions: Array, meshes: Sequence[Placed]) -> Mask:
    """From inside a solid, a ray meets the back of a face."""
    hits = cast(meshes, points, directions)
    inside = hits.mesh < 0
    for index in np.unique(hits.mesh[~inside]):
        placed, rays = meshes[index], hits.mesh == index
        a, b, c = placed.mesh.vertices[placed.mesh.faces[hits.face[rays]].T]
        ways = directions[rays] @ np.linalg.inv(placed.to_world)[:3, :3].T
        inside[rays] = np.einsum("ij,ij->i", np.cross(b - a, c - a), ways) > 0
    return inside

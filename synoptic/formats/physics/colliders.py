"""Convex collision shapes for an object's parts, with room left for each joint to move."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from synoptic.geometry.boxes import upright_axes
from synoptic.geometry.convex import Convex, decompose
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh, triangle_areas
from synoptic.geometry.topology import solids, weld
from synoptic.model import Part, Shape, SynopticObject
from synoptic.model.parts import triangles_of
from synoptic.progress import Progress

_MOST_PIECES = 96  # for the whole object
_MOST_TRIANGLES = 6000  # likewise; a finer mesh is simplified first
_GAP_M = 0.002
_SHAVED_M = 0.02  # a deeper overlap is cut out rather than shaved off
_LEAST_LEFT = 0.25  # so is one that takes more, as a button would all of its thin plate
_POSES = 13


def colliders_of(
    obj: SynopticObject, progress: Progress, hidden_too: bool = False
) -> dict[str, list[Convex]]:
    """By part id, in the object's frame at rest."""
    shown = [part for part in obj.parts if hidden_too or part.id not in obj.hidden_at_start]
    sizes = {p.id: math.sqrt(triangle_areas(triangles_of(p.shapes)).sum()) for p in shown}
    tolerance_m = min(0.01, 0.04 * float(np.ptp(obj.bounds, axis=0).max()))
    pieces: dict[str, list[Convex]] = {part.id: [] for part in obj.parts}
    for number, part in enumerate(part for part in shown if sizes[part.id] > 0):
        progress(number / len(shown), f"Making collision shapes for {part.name}")
        share = sizes[part.id] / sum(sizes.values())
        pieces[part.id] = list(_pieces(part.shapes, share, tolerance_m))
    for part in obj.parts:
        if part.joint:
            progress(1.0, f"Making room for {part.name}")
            _make_room(obj, part, pieces)
    return pieces


@lru_cache(maxsize=16)  # an object is often exported to several formats in a row
def _pieces(shapes: tuple[Shape, ...], share: float, tolerance_m: float) -> tuple[Convex, ...]:
    most = max(2, round(_MOST_PIECES * share))
    mesh = _simplified(triangles_of(shapes), round(_MOST_TRIANGLES * share))
    return tuple(decompose(_solids(mesh, most), upright_axes(mesh), tolerance_m, most))


def _simplified(triangles: Array, most: int) -> Mesh:
    corners = triangles.reshape(-1, 3)
    kept, numbers = weld(corners)
    points, faces = corners[kept], numbers.reshape(-1, 3)
    if len(faces) > max(2 * most, 2000):
        import fast_simplification

        points, faces = fast_simplification.simplify(points, faces, target_count=max(most, 1000))
    return Mesh(points, faces)


def _solids(mesh: Mesh, most: int) -> list[Array]:
    """Each apart, since faces buried in a neighbour would look like hollows. Crumbs go together."""
    triangles, labels = mesh.vertices[mesh.faces].astype(float), solids(mesh)
    by_size = np.argsort(-np.bincount(labels, triangle_areas(triangles)))
    own = by_size if len(by_size) <= 0.75 * most else by_size[: most // 2]
    rest = triangles[~np.isin(labels, own)]
    return [*(triangles[labels == label] for label in own), *([rest] if len(rest) else [])]


def _make_room(obj: SynopticObject, part: Part, pieces: dict[str, list[Convex]]) -> None:
    """Meshes often run into each other a little, and in a simulator that would jam the joint."""
    assert part.joint
    riding = {rider.id for rider in obj.subtree(part.id)}
    moving = [piece for rider in sorted(riding) for piece in pieces[rider]]
    if not moving:
        return
    poses = [part.joint.motion(value) for value in np.linspace(*part.joint.limits, _POSES)]
    if part.joint.type == "slide":
        ends = (np.vstack([p.moved(pose).points for pose in poses[:: _POSES - 1]]) for p in moving)
        swept = [(solid, np.eye(3)) for points in ends if (solid := Convex.around(points))]
    else:
        swept = [(p.moved(pose), pose[:3, :3].T) for pose in (np.eye(4), *poses) for p in moving]
    for other in obj.parts:
        if other.id in riding:
            continue
        # Parts with joints of their own may well be in the way, as an outer door is of a drawer.
        is_fixed = obj.mover(other.id) in (None, *obj.lineage(part.id))
        for solid, axes in swept if is_fixed else [(piece, np.eye(3)) for piece in moving]:
            pieces[other.id] = [rest for p in pieces[other.id] for rest in _less(p, solid, axes)]


def _less(piece: Convex, solid: Convex, axes: Array) -> Sequence[Convex]:
    if (piece.box[0] > solid.box[1] + _GAP_M).any() or (solid.box[0] > piece.box[1] + _GAP_M).any():
        return [piece]
    depth_m, way = piece.overlap(solid)
    if depth_m < -_GAP_M / 2:
        return [piece]
    if depth_m < _SHAVED_M:
        shaved = piece.beyond(way, float((solid.points @ way).max()) + _GAP_M)
        if shaved and shaved.volume > _LEAST_LEFT * piece.volume:
            return [shaved]
    outside = []
    rest: Convex | None = piece
    for each in (way, *axes, *-axes):
        level = float((solid.points @ each).max()) + _GAP_M
        if rest and (kept := rest.beyond(each, level)):
            outside.append(kept)
        rest = rest and rest.beyond(-each, -level)
    return outside

"""Dividing a node's new mesh among the parts that shared its old one, as the designer had."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synoptic.geometry.boxes import Box, face_axes, upright_axes
from synoptic.geometry.cutting import cut
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.rays import cast
from synoptic.geometry.topology import face_groups, weld
from synoptic.progress import Progress
from synoptic.rigging.reimport.clouds import Cloud

_TOUCHING_M = 2e-4
_FACING_M = 0.02  # what facing another way counts for, beside distance
_SAME_AREA = 0.01
_ROOM_TO_GROW_M = (0.25, 0.1, 0.03, 0.005)
_THINNEST_WALL_M = 0.01


def divide(meshes: list[Placed], olds: Sequence[Cloud], progress: Progress) -> list[list[Placed]]:
    """For each old share, the new faces that take its place. What was cut out is cut out again."""
    shares: list[list[Placed]] = [[] for _ in olds]
    waiting = sorted(range(len(olds)), key=lambda index: olds[index].area)
    while meshes and len(waiting) > 1:
        progress(1 - len(waiting) / len(olds), "Matching parts")
        new = Cloud(meshes)
        owners = np.array(waiting)[_owners(new, [olds[index] for index in waiting])]
        for index in waiting[:-1]:  # the largest gets what is left
            misfit = abs(new.areas[owners == index].sum() - olds[index].area)
            if misfit > _SAME_AREA * olds[index].area:
                others = [olds[other] for other in waiting if other != index]
                inside, outside = _cut(meshes, _cut_box(olds[index], others), progress)
                if inside and abs(Cloud(inside).area - olds[index].area) < misfit:
                    shares[index], meshes = inside, outside
                    waiting.remove(index)
                    break
        else:
            for index in waiting:
                shares[index] = _chosen(meshes, owners == index)
            return shares
    shares[waiting[-1]] = meshes
    return shares


def hollowed_like(meshes: list[Placed], old: Cloud, progress: Progress) -> list[Placed]:
    """The meshes less the box that had been hollowed out of the old one, if there was any."""
    new = Cloud(meshes)
    faces = np.flatnonzero((old.areas > 0) & (new.distances(old.centres) > _THINNEST_WALL_M))
    hits = cast(meshes, old.centres[faces], old.normals[faces])
    first_faces = np.cumsum([0, *(len(each.mesh.faces) for each in meshes)])
    hit_normals = new.normals[first_faces[hits.mesh.clip(0)] + hits.face.clip(0)]
    lining = faces[(hits.mesh >= 0) & ((hit_normals * old.normals[faces]).sum(axis=1) > 0)]
    # The old outside is within the new solid too, if that has grown. It faces no other wall.
    starts = old.centres[lining] + _TOUCHING_M * old.normals[lining]
    across = cast([Placed(_soup(old.triangles), np.eye(4))], starts, old.normals[lining])
    if not len(sides := lining[across.mesh >= 0]):
        return meshes
    box = _upright_box(old.triangles[sides])
    centres, normals = old.centres[lining] @ box.axes.T, old.normals[lining] @ box.axes.T
    # A hollow's faces lie on the sides of its box and look inward.
    walls = (np.abs(centres - np.array([box.low, box.high])[:, None]) < _TOUCHING_M) & (
        normals * np.array([1, -1])[:, None, None] > 0.99
    )
    wall_areas = np.einsum("sfa,f->sa", walls, old.areas[lining])
    if np.count_nonzero(wall_areas) < 5 or wall_areas.sum() < 0.9 * old.areas[sides].sum():
        return meshes
    for side, axis in np.argwhere(wall_areas == 0).tolist():
        box = _grown(box, axis, side, _THINNEST_WALL_M)
    return _cut(meshes, box, progress)[1] or meshes


def _owners(new: Cloud, olds: Sequence[Cloud]) -> NDArray[Any]:
    """For each new face, the old share that it belongs to."""
    from scipy.spatial import KDTree

    marks = [
        np.hstack([points, _FACING_M * normals])
        for old in olds
        for points, normals in (
            (old.centres, old.normals),
            (old.points, old.normals[old.faces_of_points]),
        )
    ]
    tree = KDTree(np.vstack(marks), balanced_tree=False, compact_nodes=False)
    distances, nearest = tree.query(np.hstack([new.centres, _FACING_M * new.normals]), eps=0.5)
    owners = np.repeat(np.arange(len(marks)) // 2, [len(each) for each in marks])[nearest]
    # A face that was changed goes with the rest of its loose piece, unless its owner has none.
    pieces = face_groups(weld(new.triangles)[1].reshape(-1, 3))
    votes = np.zeros((pieces.max() + 1, len(olds)))
    np.add.at(votes, (pieces, owners), new.areas + 1e-12)
    winners = votes.argmax(axis=1)
    return np.where((distances > _TOUCHING_M) & np.isin(owners, winners), winners[pieces], owners)


def _cut_box(old: Cloud, others: Sequence[Cloud]) -> Box | None:
    """A box that holds the old share and nothing of the others, as large as they allow."""
    corners = old.triangles.reshape(-1, 3)
    rest = np.vstack([points for other in others for points in (other.points, other.centres)])

    def is_clear(box: Box) -> bool:
        local = rest @ box.axes.T
        return not ((local > box.low + _TOUCHING_M) & (local < box.high - _TOUCHING_M)).all(1).any()

    # The last face is a cap, if there is one, and so shows how a slanting cut was turned.
    boxes = _upright_box(old.triangles), Box.around(corners, face_axes(old.normals[-1]))
    box = next((each for each in boxes if each.size.min() > _TOUCHING_M and is_clear(each)), None)
    for axis, side in np.ndindex(3, 2):
        if box is not None:
            grown = (_grown(box, axis, side, 2 * room_m) for room_m in _ROOM_TO_GROW_M)
            clear = (
                room_m
                for room_m, each in zip(_ROOM_TO_GROW_M, grown, strict=True)
                if is_clear(each)
            )
            box = _grown(box, axis, side, next(clear, 0.0))
    return box


def _upright_box(triangles: Array) -> Box:
    return Box.around(triangles.reshape(-1, 3), upright_axes(_soup(triangles)))


def _soup(triangles: Array) -> Mesh:
    return Mesh(triangles, np.arange(3 * len(triangles)))


def _grown(box: Box, axis: int, side: int, by_m: float) -> Box:
    return box.with_side(axis, side, box.high[axis] + by_m if side else box.low[axis] - by_m)


def _cut(
    meshes: list[Placed], box: Box | None, progress: Progress
) -> tuple[list[Placed], list[Placed]]:
    """What is inside and what is outside, each still in its node's frame."""
    if box is None:
        return [], meshes
    inside: list[Placed] = []
    outside: list[Placed] = []
    for whole, halves in zip(meshes, cut(meshes, box, progress), strict=True):
        for side, mesh in ((inside, halves.inside), (outside, halves.outside)):
            if mesh is whole.mesh:
                side.append(whole)
            elif mesh is not None:
                side.append(Placed(mesh.transformed(np.linalg.inv(whole.to_world)), whole.to_world))
    return inside, outside


def _chosen(meshes: list[Placed], mask: NDArray[np.bool_]) -> list[Placed]:
    ends = np.cumsum([len(each.mesh.faces) for each in meshes])
    return [
        each if own.all() else Placed(each.mesh.subset(own), each.to_world)
        for each, own in zip(meshes, np.split(mask, ends[:-1]), strict=True)
        if own.any()
    ]

"""What joint a click would make, and on what."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from editor.tools.parts.picking import face_in_part, hits_around
from editor.tools.pointing import GRAB_PX, pixels_to_points, pixels_to_segments
from editor.tools.tool import Pointer
from editor.workspace import Workspace
from synoptic.geometry.distances import nearest_on_segments
from synoptic.geometry.edges import feature_edges, lengths
from synoptic.geometry.frames import Array, Vec3, transform_directions, transform_points, unit, vec3
from synoptic.geometry.rays import Hit, cast
from synoptic.geometry.topology import Mask
from synoptic.model import Joint, Part
from synoptic.model.edits.parts import joined
from synoptic.model.parts import JointType
from synoptic.rigging.hinging import Leaf, hinge_on, is_drawer, is_on, long_edges, slide_along
from synoptic.rigging.pieces import Assembly, assembly_at

_ON_EDGE_PX = 5.0
_BOX_EDGE_BONUS_PX = 10.0
_HIDDEN_PENALTY_PX = 14.0
_BY_THE_BORDER = 0.15  # of the leaf's width


@dataclass(frozen=True, eq=False)
class Proposal:
    kind: JointType
    part: Part
    piece: Assembly | None  # to be made a part of its own first; None for the whole part
    leaf: Leaf
    edge: Array | None  # at rest; None when a face was pointed at
    direction: Array  # of a slide
    pivot: Vec3 | None  # worth offering
    on_edge: bool  # the pointer is right on the edge, not merely nearest to it
    is_body: bool
    exactly: bool  # the hinge is to be on the very edge, as with a pivot or with Ctrl

    def joint(self) -> Joint:
        """Slow the first time on a dense mesh, since it tries both ways for collisions."""
        if self.kind == "slide" or self.edge is None:
            return _slide(self.leaf, vec3(self.direction))
        return _hinge(self.leaf, vec3(self.edge[0]), vec3(self.edge[1]), self.exactly)


_slide = lru_cache(maxsize=16)(slide_along)


@lru_cache(maxsize=16)
def _hinge(leaf: Leaf, start: Vec3, end: Vec3, exactly: bool) -> Joint:
    return hinge_on(leaf, (start, end), exactly)


class Proposer:
    """Remembers the pieces that it has taken apart, for as long as the parts stay the same."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._parts: tuple[Part, ...] = ()
        self._leaves: dict[tuple[str, int | None], Leaf] = {}

    def propose(self, pointer: Pointer, kind: JointType | None, split: bool) -> Proposal | None:
        """With no kind, a drawer gets a slide and all else a hinge, but a joint keeps its type."""
        workspace = self._workspace
        found = [
            (assembly_at(workspace.obj, hit.placed.part, face_in_part(workspace, hit)), hit)
            for hit in hits_around(workspace, pointer)
        ]
        if not found:
            return None
        # On the line between a door and its frame, it is the door that is meant.
        under, hit = min(found, key=lambda pair: _unlikeliness(pair[0]))
        part, piece = _meant(workspace, under, split)
        leaf, to_world = self._leaf(part, piece), workspace.motion(part.id)
        is_body = under.is_body and part is under.part
        guessed = kind is None
        if kind is None:
            drawer = not is_body and is_drawer(leaf)
            kind = part.joint.type if part.joint and not piece else "slide" if drawer else "hinge"
        creases = feature_edges(joined(part.shapes))
        edge, off_px = _nearest_edge(workspace, pointer, leaf, creases, to_world)
        pivot = part.pivot if not piece and part.pivot and is_on(leaf.box, part.pivot) else None
        exactly = pointer.ctrl
        if kind == "hinge" and pivot and (off := _pixels_to(pointer, to_world, pivot)) < GRAB_PX:
            edge, off_px, exactly = _through(leaf, np.array(pivot)), off, True
        chosen = edge if kind == "hinge" or (off_px < _ON_EDGE_PX and not guessed) else None
        direction = _slide_direction(pointer, hit, chosen, to_world)
        on_edge = chosen is not None and off_px < GRAB_PX
        return Proposal(
            kind, part, piece, leaf, chosen, direction, pivot, on_edge, is_body, exactly
        )

    def _leaf(self, part: Part, piece: Assembly | None) -> Leaf:
        obj = self._workspace.obj
        if obj.parts is not self._parts:
            self._parts, self._leaves = obj.parts, {}
        key = part.id, piece.piece if piece else None
        if key not in self._leaves:
            self._leaves[key] = (
                Leaf.of_faces(obj, part.id, piece.faces) if piece else Leaf.of(obj, part.id)
            )
        return self._leaves[key]


def _unlikeliness(under: Assembly) -> tuple[bool, ...]:
    """A panel that is a part of its own is more likely a door than a loose wall of the body."""
    return under.is_body, not under.is_panel, under.part.id == under.body_part


def _meant(workspace: Workspace, under: Assembly, split: bool) -> tuple[Part, Assembly | None]:
    """The selected part, unless another door is clearly pointed at; else the one pointed at."""
    obj = workspace.obj
    for selected in workspace.selected(Part)[-1:]:
        holds_body = any(part.id == under.body_part for part in obj.subtree(selected.id))
        its_own = any(part is selected for part in obj.lineage(under.part.id))
        another_door = selected.joint and not its_own and under.is_panel and not under.is_body
        has_mesh = any(part.triangles for part in obj.subtree(selected.id))
        if has_mesh and not holds_body and not another_door:
            return selected, None
    if (mover := obj.mover(under.part.id)) and not under.is_panel:
        return mover, None
    in_body = under.part.id == under.body_part and not under.part.joint
    return under.part, under if split and in_body and not under.is_body else None


def _nearest_edge(
    workspace: Workspace, pointer: Pointer, leaf: Leaf, creases: Array, to_world: Array
) -> tuple[Array, float]:
    """An edge of the leaf's box, which a bevel does not confuse, or a crease right under it."""
    box_edges = long_edges(leaf.box)
    creases = creases[lengths(creases) > 0.5 * np.median(leaf.box.size)]
    creases = creases[
        pixels_to_segments(pointer, transform_points(to_world, creases)) < _ON_EDGE_PX
    ]
    if not pointer.ctrl:
        creases = creases[_is_by_the_border(leaf, creases)]
    edges = np.concatenate([box_edges, creases])
    shown = transform_points(to_world, edges)
    off_px = pixels_to_segments(pointer, shown)

    view = pointer.view
    share = nearest_on_segments(pointer.pixel, *view.project(shown).transpose(1, 0, 2))
    spots = shown[:, 0] + share[:, None] * (shown[:, 1] - shown[:, 0])
    origins, directions = view.rays(view.project(spots))
    depths_m = np.linalg.norm(spots - origins, axis=1)
    hidden_m = np.maximum(depths_m - cast(workspace.visible(), origins, directions).distance, 0)
    score = off_px + _HIDDEN_PENALTY_PX * np.minimum(hidden_m / 0.03, 1) + 20 * depths_m
    score[: len(box_edges)] -= _BOX_EDGE_BONUS_PX
    best = int(np.argmin(score))
    return edges[best], float(off_px[best])


def _is_by_the_border(leaf: Leaf, creases: Array) -> Mask:
    """The bars and mouldings across a door are not where it is hinged."""
    box = leaf.box
    ends = creases @ box.axes.T
    reach_m = _BY_THE_BORDER * np.median(box.size)
    by_a_side = (ends < box.low + reach_m).all(axis=1) | (ends > box.high - reach_m).all(axis=1)
    return np.delete(by_a_side, np.argmin(box.size), axis=1).sum(axis=1) > 0


def _through(leaf: Leaf, pivot: Array) -> Array:
    """The nearest edge, moved over to pass through the pivot. At a corner, the upright one."""
    edges = long_edges(leaf.box)
    along = unit(edges[:, 1] - edges[:, 0])
    offsets = np.cross(along, np.cross(pivot - edges[:, 0], along))
    best = np.argmin(np.linalg.norm(offsets, axis=1) - 0.05 * np.abs(along[:, 2]))
    return edges[best] + offsets[best]


def _slide_direction(pointer: Pointer, hit: Hit, edge: Array | None, to_world: Array) -> Array:
    if edge is None:
        return transform_directions(np.linalg.inv(to_world), hit.normal)
    to_ends = pixels_to_points(pointer, transform_points(to_world, edge))
    return (edge[1] - edge[0]) * (1 if to_ends[1] < to_ends[0] else -1)


def _pixels_to(pointer: Pointer, to_world: Array, point: Vec3) -> float:
    return float(pixels_to_points(pointer, transform_points(to_world, [point]))[0])

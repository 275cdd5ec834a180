"""The loose pieces of a part, and which of them belong together, as a handle does with its door."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from synoptic.geometry.boxes import Box, area_vectors, upright_axes
from synoptic.geometry.caching import PerMesh
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.topology import Indices, Mask, loose_pieces
from synoptic.model import Draft, Part, SynopticObject
from synoptic.model.edits.parts import joined, reparent

_TOUCHING_M = 0.015
_OVERHANG_M = 0.005
_FITTING_STANDS_OUT_M = 0.3
_FITTING_SHARE = 0.7  # of its host's face; anything larger is a leaf in a frame
_SHELF_DEPTH_M = 0.15
_SOLID_SHARE = 0.55  # of its outline that a panel fills, and a frame does not
_SMALLEST_PANEL_M = 0.13
_HOSTS_TRIED = 12


@dataclass(frozen=True, eq=False)
class Pieces:
    """The boxes are along the mesh's upright axes."""

    labels: Indices  # for each face
    low: Array
    high: Array
    solid: Mask

    @property
    def bulk(self) -> Array:
        return _bulk(self.high - self.low)

    def with_fittings(self, host: int) -> Mask:
        """The piece and the smaller ones that are mounted on it, or on one another."""
        return _mounted(self.low, self.high, host)

    def host(self, piece: int, but: int | None = None) -> int:
        """The panel that a piece is mounted on, or the piece itself if it is mounted on none."""
        while True:
            able = self.solid & _could_fit(self.low[piece], self.high[piece], self.low, self.high)
            hosts = [h for h in np.flatnonzero(able).tolist() if h != but]
            hosts = sorted(hosts, key=self.bulk.__getitem__)[:_HOSTS_TRIED]
            above = next((h for h in hosts if self.with_fittings(h)[piece]), None)
            if above is None:
                return piece
            piece = above


@PerMesh
def pieces_of(mesh: Mesh) -> Pieces:
    labels, axes = loose_pieces(mesh), upright_axes(mesh)
    if not len(labels):
        return Pieces(labels, np.empty((0, 3)), np.empty((0, 3)), np.empty(0, bool))
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    corners = (mesh.vertices @ axes.T)[mesh.faces[order].ravel()]
    low, high = np.minimum.reduceat(corners, 3 * starts), np.maximum.reduceat(corners, 3 * starts)
    areas = (area_vectors(mesh) @ axes.T)[order]
    seen = np.maximum(*(np.add.reduceat(np.maximum(s * areas, 0), starts) for s in (1, -1)))
    outlines = _face_areas(high - low)
    broadest = outlines.argmax(axis=1)[:, None]
    solid = np.take_along_axis(seen >= _SOLID_SHARE * outlines, broadest, axis=1)[:, 0]
    return Pieces(labels, low, high, solid)


def body_of(obj: SynopticObject) -> tuple[str, int] | None:
    """The part and the number of the bulkiest piece: the cabinet, the frame or the wall."""
    return _body_among(obj.parts)


@lru_cache(maxsize=2)
def _body_among(parts: tuple[Part, ...]) -> tuple[str, int] | None:
    bulks = [(part.id, pieces_of(joined(part.shapes)).bulk) for part in parts if part.triangles]
    if not bulks:
        return None
    part_id, bulk = max(bulks, key=lambda pair: float(pair[1].max()))
    return part_id, int(bulk.argmax())


@dataclass(frozen=True)
class Assembly:
    """A piece with its fittings. The body comes without, since its doors would count as such."""

    part: Part
    piece: int
    body_part: str  # the id of the part that holds the object's body
    is_body: bool
    is_panel: bool  # rather than a frame, or something too small to be a door

    @property
    def faces(self) -> Mask:
        """Over the part's joined mesh."""
        pieces = pieces_of(joined(self.part.shapes))
        if self.is_body:
            return pieces.labels == self.piece
        return pieces.with_fittings(self.piece)[pieces.labels]


def assembly_at(obj: SynopticObject, part_id: str, face: int) -> Assembly:
    """What a designer means who points at a face of a part's joined mesh."""
    part = obj.get(Part, part_id)
    pieces = pieces_of(joined(part.shapes))
    body_part, body_piece = body_of(obj) or ("", 0)
    body = body_piece if body_part == part_id else None
    piece = pieces.host(int(pieces.labels[face]), but=body)
    middling_m = float(np.median(pieces.high[piece] - pieces.low[piece]))
    is_panel = bool(pieces.solid[piece]) and middling_m > _SMALLEST_PANEL_M
    return Assembly(part, piece, body_part, piece == body, is_panel)


def attach_fittings(draft: Draft, part_id: str) -> None:
    """Make the parts that are mounted on this one, such as a handle of its own node, ride on it."""
    obj = draft.obj
    host = obj.get(Part, part_id)
    body_part, _ = body_of(obj) or ("", 0)
    if not host.triangles or part_id == body_part:
        return
    related = {part.id for part in (*obj.lineage(part_id), *obj.subtree(part_id))}
    free = [
        part
        for part in obj.parts
        if part.triangles
        and part.id not in related
        and obj.mover(part.id) is obj.mover(host.parent)
    ]
    axes = upright_axes(joined(host.shapes))
    boxes = [Box.around(joined(part.shapes).vertices, axes) for part in (host, *free)]
    mounted = _mounted(np.array([b.low for b in boxes]), np.array([b.high for b in boxes]), 0)
    ids = {part.id for part, found in zip(free, mounted[1:], strict=True) if found}
    for part in free:
        if part.id in ids and part.parent not in ids:
            reparent(draft, part.id, part_id)


def _mounted(low: Array, high: Array, host: int) -> Mask:
    found = np.arange(len(low)) == host
    waiting = np.flatnonzero(_could_fit(low, high, low[host], high[host]))
    newest = np.array([host])
    while len(newest) and len(waiting):
        touching = np.zeros(len(waiting), bool)
        for piece in newest:
            gap = np.maximum(low[waiting] - high[piece], low[piece] - high[waiting])
            touching |= gap.max(axis=1) < _TOUCHING_M
        newest, waiting = waiting[touching], waiting[~touching]
        found[newest] = True
    return found


def _face_areas(size: Array) -> Array:
    return np.roll(size, 1, axis=-1) * np.roll(size, 2, axis=-1)


def _bulk(size: Array) -> Array:
    return _face_areas(size).sum(axis=-1)


def _could_fit(low: Array, high: Array, host_low: Array, host_high: Array) -> NDArray[np.bool_]:
    """Within the host's outline along two axes, and not far out along the third."""
    beyond = np.maximum(host_low - low, high - host_high)
    outline, host_outline = (
        _face_areas(s).max(axis=-1) for s in (high - low, host_high - host_low)
    )
    # A shelf of a shallow cupboard also comes up to the door, but it is deep and goes right across.
    out = beyond > _OVERHANG_M
    deep = (out & (high - low > _SHELF_DEPTH_M)).any(axis=-1)
    across = (~out & (high - low > _FITTING_SHARE * (host_high - host_low))).any(axis=-1)
    return (
        ~(deep & across)
        & (out.sum(axis=-1) <= 1)
        & (beyond.max(axis=-1) < _FITTING_STANDS_OUT_M)
        & (outline < _FITTING_SHARE * host_outline)
    )

"""Finding the node of a new file that takes the place of each share of an old one."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synoptic.formats.readers.scene import SourceNode
from synoptic.geometry.frames import IDENTITY, Array, Rows, rows
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.model import Shape, SynopticObject
from synoptic.rigging.reimport.clouds import Cloud

_NEAR = 0.1  # of a share's own size
_NO_MESH = Mesh([], [])


@dataclass(eq=False)
class Share:
    """What one part has of one node of the old file."""

    part: str
    node: str
    shapes: list[Shape]
    moved: Array  # by the designer, since the import

    @cached_property
    def cloud(self) -> Cloud:
        """Where the import had put it."""
        return self.cloud_at(np.eye(4))

    def cloud_at(self, change: Array) -> Cloud:
        back = change @ np.linalg.inv(self.moved)
        return Cloud([Placed(shape.mesh, back @ shape.to_object) for shape in self.shapes])


@dataclass(eq=False)
class NewNode:
    source: SourceNode
    to_object: Array

    @property
    def meshes(self) -> list[Placed]:
        return [Placed(mesh, self.to_object) for mesh in self.source.meshes]

    @cached_property
    def cloud(self) -> Cloud:
        return Cloud(self.meshes)


def shares_of(obj: SynopticObject, imported_at: Mapping[str, Array]) -> list[Share]:
    """Blocks that the designer added are left alone, unless there is nothing but blocks."""
    has_source = any(shape.node for part in obj.parts for shape in part.shapes)
    groups: dict[tuple[str, str, Rows], list[Shape]] = defaultdict(list)
    for part in obj.parts:
        for shape in part.shapes:
            if len(shape.mesh.faces) and (shape.node or not has_source):
                moved = _designers_move(shape, imported_at.get(shape.node))
                groups[part.id, shape.node, rows(moved.round(8))].append(shape)
    return [
        Share(part, node, shapes, np.array(moved)) for (part, node, moved), shapes in groups.items()
    ]


def _designers_move(shape: Shape, imported_at: Array | None) -> Array:
    if imported_at is None or shape.to_object == IDENTITY:  # baked, so no longer to be told
        return np.eye(4)
    return shape.to_object @ np.linalg.inv(Shape.placed(_NO_MESH, imported_at).to_object)


def match(shares: Sequence[Share], nodes: Sequence[NewNode]) -> dict[Share, NewNode]:
    """By name, and else by geometry. A share that nothing replaces is left out."""
    by_name = {node.source.name: node for node in nodes}
    sharers = Counter(share.node for share in shares)
    homes = {}
    for share in shares:
        named = by_name.get(share.node)
        if named and (sharers[share.node] == 1 or len(nodes) == 1):
            homes[share] = named
        elif nodes:
            # A part that was split off here may since have become a node of its own.
            gaps = {node: node.cloud.gap_from(share.cloud) for node in nodes}
            best = min(gaps, key=lambda node: (gaps[node], node is not named))
            if named and gaps[best] > gaps[named] / 2:
                best = named
            if best is named or gaps[best] < _NEAR * share.cloud.size:
                homes[share] = best
    return homes


def share_under(node: NewNode, shares: Sequence[Share]) -> Share | None:
    """The old share whose place a node with no part of its own has taken, if any."""
    gaps = {share: share.cloud.gap_from(node.cloud) for share in shares}
    best = min(gaps, key=gaps.__getitem__, default=None)
    return best if best and gaps[best] < _NEAR * node.cloud.size else None

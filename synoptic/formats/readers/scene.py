"""What every reader gives: a mesh file's nodes, in the file's own axes and units."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from synoptic.geometry.frames import Array, transform_points
from synoptic.geometry.mesh import Mesh, Placed, bounds
from synoptic.model.parts import Joint

UpAxis = Literal["x", "y", "z"]

_SAMPLES = 40_000


@dataclass(frozen=True, eq=False)
class SourceNode:
    name: str
    meshes: tuple[Mesh, ...] = ()
    parent: int | None = None  # the index of an earlier node
    to_file: Array = field(default_factory=lambda: np.eye(4))
    pivot: Array | None = None  # in the file's frame; None where the format has no such thing
    joint: Joint | None = None  # likewise


@dataclass(frozen=True, eq=False)
class SourceScene:
    path: Path
    nodes: tuple[SourceNode, ...]
    up: UpAxis  # as the file declares it, or else as is usual for the format
    metres_per_unit: float | None = None  # None: the file does not say
    warnings: tuple[str, ...] = ()
    digest: str = ""
    states_up: bool = True

    @property
    def triangles(self) -> int:
        return sum(len(mesh.faces) for node in self.nodes for mesh in node.meshes)

    @cached_property
    def bounds(self) -> Array:
        corners = np.vstack(list(self.node_bounds.values()) or [np.zeros(3)])
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    @cached_property
    def node_bounds(self) -> dict[SourceNode, Array]:
        """In the file's frame, for each node that has meshes."""
        solid = (node for node in self.nodes if node.meshes)
        return {n: bounds(Placed(mesh, n.to_file) for mesh in n.meshes) for n in solid}

    @cached_property
    def surface_points(self) -> Array:
        """Spread evenly over the triangles, and the same each time. Empty if they have no area."""
        placed = self.placed(np.eye(4))
        areas = [each.areas() for each in placed]
        total, chance = sum(each.sum() for each in areas), np.random.default_rng(0)
        points = [np.empty((0, 3))]
        for each, own in zip(placed, areas, strict=True):
            if own.sum() > 0 and (count := round(_SAMPLES * own.sum() / total)):
                ends = np.cumsum(own)
                chosen = np.searchsorted(ends, chance.random(count) * ends[-1])
                faces = each.mesh.faces.take(chosen, axis=0)
                weights = chance.dirichlet((1, 1, 1), count)
                spots = np.einsum("pc,pci->pi", weights, each.mesh.vertices.take(faces, axis=0))
                points.append(transform_points(each.to_world, spots))
        return np.vstack(points)

    def placed(self, file_to_world: Array) -> list[Placed]:
        return [
            Placed(mesh, file_to_world @ node.to_file, node.name, index)
            for node in self.nodes
            for index, mesh in enumerate(node.meshes)
        ]

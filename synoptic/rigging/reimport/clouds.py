"""Comparing meshes that have no vertex in common, through points spread over them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from synoptic.geometry.frames import Array, unit
from synoptic.geometry.mesh import Placed

_SPREAD_POINTS = 30_000
_PROBES = 400


class Cloud:
    """The faces of some meshes, in order, and points spread evenly over them."""

    def __init__(self, meshes: Sequence[Placed]) -> None:
        self.triangles: Array = np.concatenate([each.triangles() for each in meshes])
        sides = self.triangles[:, 1:] - self.triangles[:, :1]
        crossed = np.cross(sides[:, 0], sides[:, 1])
        self.centres: Array = self.triangles.mean(axis=1)
        self.normals = unit(crossed)
        self.areas: Array = np.linalg.norm(crossed, axis=1) / 2
        self.area = float(self.areas.sum())
        random = np.random.default_rng(0)
        picks = np.searchsorted(np.cumsum(self.areas), random.random(_SPREAD_POINTS) * self.area)
        self.faces_of_points = picks.clip(max=len(self.areas) - 1)
        weights = random.dirichlet((1, 1, 1), _SPREAD_POINTS)
        self.points: Array = np.einsum("pc,pci->pi", weights, self.triangles[self.faces_of_points])
        self.size = float(np.linalg.norm(np.ptp(self.points, axis=0)))

    @property
    def spacing(self) -> float:
        """Hardly any place on the faces is farther than this from one of the points."""
        return 1.5 * float(np.sqrt(self.area / _SPREAD_POINTS))

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.points)

    def distances(self, points: Array) -> Array:
        """Roughly, and zero for a point that is on the faces."""
        return np.maximum(self._tree.query(points)[0] - self.spacing, 0)

    def gap_from(self, other: "Cloud") -> float:
        """How far the other's faces are from these, on average."""
        return float(self.distances(other.points[:_PROBES]).mean())

"""Boxes that need not line up with the axes."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from synoptic.geometry import primitives
from synoptic.geometry.caching import PerMesh
from synoptic.geometry.frames import UP, Array, rotation, unit
from synoptic.geometry.mesh import Mesh, Placed, area_columns, bounds

_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))
_EDGES = np.array([(a, a | bit) for bit in (4, 2, 1) for a in range(8) if not a & bit])
_RIM_SHARE = 0.08


@dataclass(frozen=True, eq=False)
class Box:
    """All points whose coordinates along the axes lie between `low` and `high`."""

    axes: Array  # a right-handed set of unit vectors, one a row
    low: Array
    high: Array

    @classmethod
    def around(cls, points: ArrayLike, axes: ArrayLike | None = None) -> "Box":
        frame = np.eye(3) if axes is None else np.asarray(axes, float)
        local = frame @ np.asarray(points, float).T
        return cls(frame, local.min(axis=1), local.max(axis=1))

    @property
    def size(self) -> Array:
        return self.high - self.low

    @property
    def centre(self) -> Array:
        return (self.low + self.high) / 2 @ self.axes

    @property
    def corners(self) -> Array:
        return (self.low + _CORNERS * self.size) @ self.axes

    @property
    def edges(self) -> Array:
        """Twelve segments, (12, 2, 3)."""
        return self.corners[_EDGES]

    def with_side(self, axis: int, side: int, value: float) -> "Box":
        """The box with its low (0) or high (1) side along one axis moved."""
        ends = np.array([self.low, self.high])
        ends[side, axis] = value
        return Box(self.axes, ends[0], ends[1])

    def mesh(self) -> Mesh:
        to_world = np.eye(4)
        to_world[:3, :3] = self.axes.T
        return primitives.box(self.low, self.high).transformed(to_world)


def snap_to_axes(direction: ArrayLike, within_rad: float, axes: Array | None = None) -> Array:
    """The nearest axis, pointing the same way, if it is near enough; else the direction itself."""
    frame = np.eye(3) if axes is None else axes
    along = unit(direction)
    cosines = frame @ along
    nearest = int(np.argmax(np.abs(cosines)))
    if abs(cosines[nearest]) < math.cos(within_rad):
        return along
    return frame[nearest] * np.sign(cosines[nearest]) + 0.0


def face_axes(normal: ArrayLike) -> Array:
    """Across, up and out, for someone who looks at a face with this normal."""
    out = unit(normal)
    across = np.cross(UP, out)
    across = unit(across) if np.linalg.norm(across) > 1e-6 else np.array([1.0, 0.0, 0.0])
    return np.array([across, np.cross(out, across), out])


def area_vectors(mesh: Mesh) -> Array:
    """For each face, its normal times its area."""
    return np.ascontiguousarray(area_columns(mesh.vertices, mesh.faces).T)


@PerMesh
def upright_axes(mesh: Mesh) -> Array:
    """The axes, turned about the vertical to line up with most of the mesh's walls."""
    x, y, _ = area_vectors(mesh).T
    weights = np.hypot(x, y)
    quarter_turns = np.exp(4j * np.arctan2(y, x))
    mean = (weights * quarter_turns).sum()
    if abs(mean) <= 0.3 * weights.sum():  # round, or lying flat
        return np.eye(3)
    agreeing = np.abs(np.angle(quarter_turns / mean)) < math.radians(20)
    yaw_rad = float(np.angle((weights * quarter_turns)[agreeing].sum())) / 4
    return np.eye(3) if abs(yaw_rad) < math.radians(1) else rotation(UP, -yaw_rad)[:3, :3]


@PerMesh
def mesh_corners(mesh: Mesh) -> Array:
    """Of the box round it along its own axes; none if it is empty."""
    if not len(mesh.vertices):
        return np.empty((0, 3))
    return Box(np.eye(3), *bounds([Placed(mesh, np.eye(4))])).corners


@PerMesh
def slab(mesh: Mesh) -> Box:
    """The box round a mesh, less handles: a flat thing is as thick as it is at its rim."""
    box = Box.around(mesh.vertices, upright_axes(mesh))
    thin, *wide = np.argsort(box.size).tolist()
    if box.size[thin] > 0.8 * box.size[wide[0]]:
        return box
    local = mesh.vertices @ box.axes.T
    rims = [
        local[np.abs(local[:, axis] - end[axis]) <= _RIM_SHARE * box.size[axis], thin]
        for axis in wide
        for end in (box.low, box.high)
    ]
    rim = sorted(rims, key=lambda depths: float(np.ptp(depths)))[1]  # the thinnest may be a lip
    return box.with_side(thin, 0, rim.min()).with_side(thin, 1, rim.max())

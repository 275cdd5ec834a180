"""Ray casting in plain numpy, for machines on which Embree does not run."""

import numpy as np

from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.topology import Indices

_BRANCHES = 4
_BATCH = 2048
_EDGE_SLACK = 1e-9  # so that no ray slips between two faces


def meets_boxes(low: Array, high: Array, origins: Array, directions: Array) -> Array:
    """How far along each ray it enters its box; infinite if it does not."""
    inverse = 1 / np.where(np.abs(directions) < 1e-30, 1e-30, directions)
    one, other = (low - origins) * inverse, (high - origins) * inverse
    near, far = np.minimum(one, other).T, np.maximum(one, other).T
    enters = np.maximum(np.maximum(near[0], near[1]), np.maximum(near[2], 0))
    return np.where(enters <= np.minimum(np.minimum(far[0], far[1]), far[2]), enters, np.inf)


class BoxTree:
    """Faces in Morton order, under nested boxes. All rays go down it together, level by level."""

    def __init__(self, mesh: Mesh) -> None:
        self._vertices = mesh.vertices
        corners = mesh.vertices[mesh.faces.T].astype(float)
        margin = 1e-7 * np.abs(corners).max()
        low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
        self._order = np.argsort(_morton_codes(low + high))
        self._faces = mesh.faces[self._order]
        self._levels = [(low[self._order], high[self._order])]
        while len(self._levels[0][0]) > 1:
            low, high = self._levels[0]
            starts = np.arange(0, len(low), _BRANCHES)
            boxes = np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)
            self._levels.insert(0, boxes)

    def first_hits(self, origins: Array, directions: Array) -> tuple[Array, Indices]:
        distances, faces = np.full(len(origins), np.inf), np.full(len(origins), -1)
        for start in range(0, len(origins), _BATCH):
            rays = np.arange(start, min(start + _BATCH, len(origins)))
            nodes = np.zeros_like(rays)
            for low, high in self._levels:
                rays = np.repeat(rays, _BRANCHES)
                nodes = (nodes[:, None] * _BRANCHES + np.arange(_BRANCHES)).ravel()
                rays, nodes = rays[nodes < len(low)], nodes[nodes < len(low)]
                met = meets_boxes(low[nodes], high[nodes], origins[rays], directions[rays]) < np.inf
                rays, nodes = rays[met], nodes[met]
            triangles = self._vertices[self._faces[nodes]].astype(float)
            found = _distances(triangles, origins[rays], directions[rays])
            np.minimum.at(distances, rays, found)
            nearest = (found == distances[rays]) & (found < np.inf)
            faces[rays[nearest]] = self._order[nodes[nearest]]
        return distances, faces


def _morton_codes(points: Array) -> Indices:
    cells = ((points - points.min(axis=0)) * (1023 / (np.ptp(points, axis=0).max() or 1))).astype(
        int
    )
    spread = np.array([int(f"{number:b}", 8) for number in range(1024)])
    return spread[cells] @ (1, 2, 4)


def _distances(triangles: Array, origins: Array, directions: Array) -> Array:
    a, b, c = triangles.transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    turned = np.cross(origins - a, directions)
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = -1 / np.einsum("ij,ij->i", normals, directions)
        u = np.einsum("ij,ij->i", c - a, turned) * scale
        v = -np.einsum("ij,ij->i", b - a, turned) * scale
        along = np.einsum("ij,ij->i", origins - a, normals) * scale
        inside = (np.minimum(u, v) >= -_EDGE_SLACK) & (u + v <= 1 + _EDGE_SLACK) & (along >= 0)
    return np.where(inside, along, np.inf)

"""The floor that a mesh covers, at rest or as it moves."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.geometry.boxes import upright_axes
from synoptic.geometry.frames import Array, transform_points
from synoptic.geometry.hulls import hull
from synoptic.geometry.mesh import Mesh
from synoptic.progress import Progress, silent

_THIN_M = 0.002  # what a sheet seen from its edge covers, on either side
_HULL_ABOVE = 24


def floor_shadow(mesh: Mesh, between_m: tuple[float, float]) -> BaseGeometry:
    """What lies under the triangles that come between two heights."""
    heights = mesh.vertices[:, 2][mesh.faces]
    faces = mesh.faces[(heights.max(axis=1) > between_m[0]) & (heights.min(axis=1) < between_m[1])]
    return floor_sweep(Mesh(mesh.vertices, faces), [np.eye(4)] * 2, cells=10)


def floor_sweep(
    mesh: Mesh, poses: Sequence[Array], progress: Progress = silent, cells: int = 6
) -> BaseGeometry:
    """What the mesh passes over, going straight from each of two or more poses to the next.

    The mesh is taken as convex lumps, on a grid of so many cells a side, so that the cost hardly
    depends on the number of triangles while notches and corners are kept.
    """
    if not len(mesh.faces):
        return shapely.Polygon()
    stays_level = all(np.allclose(pose[:2, 2], 0, atol=1e-6) for pose in poses)
    lumps = _lumps(mesh, cells if stays_level else cells // 2 + 1, stays_level)
    points = np.vstack(lumps)
    owners = np.repeat(np.arange(len(lumps)), [2 * len(lump) for lump in lumps])
    steps = []
    for number in range(1, len(poses)):
        progress(number / len(poses), "Sweeping")
        ends = [transform_points(pose, points)[:, :2] for pose in poses[number - 1 : number + 1]]
        paths = shapely.linestrings(np.hstack(ends).reshape(-1, 2), indices=owners)
        steps.append(
            shapely.union_all(shapely.buffer(shapely.convex_hull(paths), _THIN_M, quad_segs=1))
        )
    return shapely.union_all(steps).simplify(_THIN_M / 2)


def _lumps(mesh: Mesh, cells: int, flatten: bool) -> list[Array]:
    """Triangles that span the same cells go together, so that large ones stay apart."""
    points = mesh.vertices.astype(float)
    if flatten:
        points[:, 2] = 0
    local = points @ upright_axes(mesh).T
    local -= local.min(axis=0)
    cell_m = np.maximum(local.max(axis=0) / cells, 0.03)
    grid = np.minimum(local // cell_m, cells - 1).astype(np.int64)
    a, b, c = (grid[corner] for corner in mesh.faces.T)
    spans = np.hstack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])
    keys = spans @ cells ** np.arange(6)
    members = np.unique(keys[:, None] * len(points) + mesh.faces)
    lump, vertex = np.divmod(members, len(points))
    clouds = np.split(points[vertex], np.flatnonzero(np.diff(lump)) + 1)
    return [_outermost(cloud) for cloud in clouds]


def _outermost(cloud: Array) -> Array:
    if len(cloud) <= _HULL_ABOVE:
        return cloud
    corners, _ = hull(cloud)
    return corners if len(corners) else cloud[np.r_[cloud.argmin(axis=0), cloud.argmax(axis=0)]]

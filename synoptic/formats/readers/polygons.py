"""Cutting faces with any number of corners, concave ones too, into triangles."""

from typing import Any

import mapbox_earcut
import numpy as np
from numpy.typing import NDArray

from synoptic.geometry.frames import Array, perpendiculars


def triangulate(
    vertices: NDArray[Any], corners: NDArray[Any], counts: NDArray[Any]
) -> NDArray[np.intp]:
    """Triangles as indices into `corners`, which lists each face's vertices one face after another.

    Each keeps the winding of its face. Faces with fewer than three corners give nothing.
    """
    if (counts == 3).all():
        return np.arange(len(corners)).reshape(-1, 3)
    starts = np.cumsum(counts) - counts
    triangles = [np.empty((0, 3), np.intp)]
    for size in np.unique(counts[counts >= 3]).tolist():
        rings = starts[counts == size, None] + np.arange(size)
        fan = np.array([(0, corner, corner + 1) for corner in range(1, size - 1)])
        points = np.nan_to_num(vertices[corners[rings]].astype(float), posinf=0, neginf=0)
        spokes = points[:, 1:] - points[:, :1]
        blades = np.cross(spokes[:, :-1], spokes[:, 1:])
        normals = blades.sum(axis=1)
        fans_well = (np.einsum("fbi,fi->fb", blades, normals) >= 0).all(axis=1)
        triangles.append(rings[fans_well][:, fan].reshape(-1, 3))
        if size == 4:  # the other diagonal must do
            triangles.append(rings[~fans_well][:, (fan + 1) % 4].reshape(-1, 3))
        else:
            triangles += [
                rings[f][_ears(points[f], normals[f])] for f in np.flatnonzero(~fans_well)
            ]
    return np.concatenate(triangles)


def _ears(points: Array, normal: Array) -> NDArray[np.intp]:
    flat = np.ascontiguousarray(points @ np.transpose(perpendiculars(normal)))
    found = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32))
    ears = found.astype(np.intp).reshape(-1, 3)
    a, b, c = points[ears.T]
    backward = np.cross(b - a, c - a) @ normal < 0
    return np.where(backward[:, None], ears[:, ::-1], ears)

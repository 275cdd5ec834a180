"""Points of painted surfaces that can really be touched, with their normals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synoptic.agent.kinematics.vectors import Table
from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.geometry.mesh import triangle_areas
from synoptic.geometry.rays import cast
from synoptic.model import Patch
from synoptic.sim.requests import Site

_PROBE_M = 0.015
_BAND_M = 0.22  # of a tall surface, only this far from the easiest height is tried


@dataclass(frozen=True, eq=False)
class Contacts:
    sites: Sequence[Site]
    site: Table  # for each contact, its index in the sites
    points: Array
    normals: Array
    approaches: Array
    lengthwise: Array  # along a bar, and shorter the less the surface is like one
    costs: Array


def outward_faces(site: Site) -> tuple[Array, Array]:
    """The site's triangles and normals, in the world."""
    normals = np.concatenate([_normals(patch) for patch in site.surface.patches])
    return site.triangles(), normals @ site.to_world[:3, :3].T


def handy_box(site: Site, easiest_m: float) -> Array:
    """The corners (8, 3), in the world, of a box round the part of the site that is tried."""
    points = site.surface.triangles.reshape(-1, 3)
    low, high = points.min(axis=0), points.max(axis=0)
    to_world = site.to_world
    if to_world[2, 2] > 0.99:
        low[2], high[2] = _band(low[2], high[2], easiest_m - to_world[2, 3])
    return transform_points(to_world, np.where(np.indices((2, 2, 2)).reshape(3, 8).T, high, low))


def find_contacts(
    sites: Sequence[Site], easiest_m: float, start: Array, rng: np.random.Generator, count: int
) -> Contacts:
    """Cheaper when nearer to `start`, facing it, at an easy height and lying on the mesh."""
    each = [_on_site(site, easiest_m, rng, count // len(sites) + 16) for site in sites]
    points, normals, approaches, lengthwise, costs = map(np.concatenate, zip(*each, strict=True))
    site = np.repeat(np.arange(len(sites)), [len(found[0]) for found in each])
    away = start - points
    distances = np.linalg.norm(away, axis=1)
    costs += 1.2 * distances + 1.5 * np.abs(points[:, 2] - easiest_m)
    costs += 0.4 * (1 - (unit(away) * normals).sum(axis=1))
    return Contacts(
        sites, site, points, normals, approaches, lengthwise, costs - costs.min(initial=99)
    )


def scatter_on(
    triangles: Array, weights: Array, rng: np.random.Generator, count: int
) -> tuple[Array, Table]:
    """Points, and the triangle of each."""
    faces = np.searchsorted(np.cumsum(weights), rng.random(count) * weights.sum())
    faces = np.minimum(faces, len(triangles) - 1)
    shares = rng.exponential(1, (count, 3))
    shares /= shares.sum(axis=1, keepdims=True)
    return np.einsum("nc,nck->nk", shares, triangles[faces]), faces


def _band(low: float, high: float, easiest: float) -> tuple[float, float]:
    middle = min(max(easiest, low + _BAND_M), high - _BAND_M)
    return max(low, middle - _BAND_M), min(high, middle + _BAND_M)


def _normals(patch: Patch) -> Array:
    a, b, c = patch.triangles.transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    backward = normals.sum(axis=0) @ patch.facing < -0.1 * np.linalg.norm(normals, axis=1).sum()
    return unit(-normals if backward else normals)


def _on_site(
    site: Site, easiest_m: float, rng: np.random.Generator, count: int
) -> tuple[Array, ...]:
    triangles, face_normals = outward_faces(site)
    cloud, faces = scatter_on(triangles, triangle_areas(triangles), rng, 4 * count)
    low, high = _band(triangles[..., 2].min(), triangles[..., 2].max(), easiest_m)
    kept = np.flatnonzero((cloud[:, 2] >= low - 1e-6) & (cloud[:, 2] <= high + 1e-6))[:count]
    points, normals = cloud[kept], face_normals[faces[kept]]
    # A hull may be buried in the object, or bridge air. A sensor is all air, and still works.
    gaps = cast(site.instance.placed(), points + _PROBE_M * normals, -normals).distance - _PROBE_M
    costs = np.where(gaps > 0.0055, 8 + 60 * np.minimum(gaps, 0.05), 0.0)
    exposed = gaps > -0.005
    points = points + normals * np.clip(-gaps, -0.002, 0.005)[:, None]
    points, normals, costs = points[exposed], normals[exposed], costs[exposed]
    approaches = -normals
    if site.surface.approach is not None and any(site.surface.approach):
        way = unit(site.to_world[:3, :3] @ site.surface.approach)
        costs += 2 * (1 + normals @ way) + 20 * np.maximum(normals @ way, 0)
        approaches = np.tile(way, (len(points), 1))
    lengthwise, off_centre = _local_shape(points, cloud[:160])
    return points, normals, approaches, lengthwise, costs + 12 * off_centre


def _local_shape(points: Array, cloud: Array) -> tuple[Array, Array]:
    offsets = cloud - points[:, None]
    weights = np.exp(-np.einsum("nck,nck->nc", offsets, offsets) / 0.06**2) + 1e-12
    weights /= weights.sum(axis=1, keepdims=True)
    middles = np.einsum("nc,nck->nk", weights, offsets)
    spreads = (offsets * weights[..., None]).swapaxes(1, 2) @ offsets
    sizes, axes = np.linalg.eigh(spreads - middles[:, :, None] * middles[:, None])
    longest = axes[..., 2]
    elongation = np.clip(1.4 - 2 * sizes[:, 1] / (sizes[:, 2] + 1e-12), 0, 1)
    return longest * elongation[:, None], np.abs((middles * longest).sum(axis=1))

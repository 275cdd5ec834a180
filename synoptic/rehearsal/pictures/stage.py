"""Meshes under a studio's lights, and the colour that a ray sees there."""

from collections.abc import Sequence

import numpy as np

from synoptic.geometry.frames import UP, Array, unit
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.rays import cast
from synoptic.geometry.topology import Indices
from synoptic.geometry.view import View
from synoptic.rehearsal.pictures.paint import dot, sample

_MERGE_BELOW_FACES = 40_000
_LAYERS = 5  # of glass and tinted surfaces that a ray goes through


def lights(view: View) -> tuple[Array, Array]:
    """The directions to the key light, which casts shadows, and to the fill light."""
    right, up = view.eye_to_world[:3, 0], np.array(UP)
    back = np.cross(right, up)
    return unit(-0.5 * right + 0.55 * back + 1.1 * up), unit(0.9 * right + 0.6 * back + 0.1 * up)


class _Bundle:
    """Meshes behind few ray trees: the small ones share one, and large ones keep their own."""

    def __init__(self, meshes: Sequence[Placed]) -> None:
        small = [i for i, p in enumerate(meshes) if 0 < len(p.mesh.faces) < _MERGE_BELOW_FACES]
        large = [i for i, p in enumerate(meshes) if len(p.mesh.faces) >= _MERGE_BELOW_FACES]
        self.trees = [meshes[i] for i in large]
        if small:
            starts = np.cumsum([0, *(len(meshes[i].mesh.vertices) for i in small)])
            faces = [meshes[i].mesh.faces + start for i, start in zip(small, starts, strict=False)]
            merged = Mesh(np.vstack([meshes[i].vertices() for i in small]), np.vstack(faces))
            self.trees.append(Placed(merged, np.eye(4)))
        self._order = np.array([*large, *small], int)
        self._first_face = np.cumsum([0, *(len(meshes[i].mesh.faces) for i in self._order)])

    def cast(self, origins: Array, ways: Array) -> tuple[Indices, Array, Indices, Indices]:
        """For the rays that hit: their indices, the distance, the mesh and its face."""
        hits = cast(self.trees, origins, ways)
        rays = np.flatnonzero(hits.mesh >= 0)
        face = self._first_face[hits.mesh[rays]] + hits.face[rays]
        slot = np.searchsorted(self._first_face, face, side="right") - 1
        return rays, hits.distance[rays], self._order[slot], face - self._first_face[slot]


class Stage:
    def __init__(
        self, meshes: Sequence[Placed], tints: Sequence[Placed], view: View, pixel_m: float
    ) -> None:
        self._meshes, self._lit_count = [*meshes, *tints], len(meshes)
        self._view, self._pixel_m = view, pixel_m
        self._all = _Bundle(self._meshes)
        solid = [placed for placed in meshes if placed.mesh.material.color[3] > 0.6]
        self.casters = (self._all if len(solid) == len(self._meshes) else _Bundle(solid)).trees
        self._key, self._fill = lights(view)

    def trace(self, pixels: Array) -> tuple[Array, Array]:
        """Premultiplied linear RGBA, and the last point that each ray met, or else NaN."""
        result, met = np.zeros((len(pixels), 4)), np.full((len(pixels), 3), np.nan)
        origins, ways = self._view.rays(pixels)
        live = np.arange(len(pixels))
        for _ in range(_LAYERS):
            if not len(live):
                break
            rays, distance, owner, face = self._all.cast(origins, ways)
            live, ways = live[rays], ways[rays]
            points = met[live] = origins[rays] + distance[:, None] * ways
            color = self._shade(owner, face, points, ways)
            share = np.clip(color[:, 3], 0, 1) * (1 - result[live, 3])
            color[:, 3] = 1
            result[live] += np.maximum(color, 0) * share[:, None]
            on = result[live, 3] < 0.98
            live, ways, origins = live[on], ways[on], (points + 0.02 * self._pixel_m * ways)[on]
        return result, met

    def _shade(self, owner: Indices, face: Indices, points: Array, ways: Array) -> Array:
        color = np.empty((len(points), 4))
        normal, flat = np.empty_like(points), np.empty_like(points)
        for index in np.unique(owner):
            own = np.flatnonzero(owner == index)
            color[own], normal[own], flat[own] = sample(self._meshes[index], face[own], points[own])
        flat *= np.where(dot(flat, ways) > 0, -1, 1)[:, None]
        normal *= np.where(dot(normal, flat) < 0, -1, 1)[:, None]

        key = np.maximum(normal @ self._key, 0)
        facing = np.flatnonzero(key > 0)
        lifted = points[facing] + normal[facing] * max(self._pixel_m, 0.003)
        key[facing[np.isfinite(cast(self.casters, lifted, self._key).distance)]] *= 0.35
        light = 0.36 + 0.12 * normal[:, 2] + 0.62 * key + 0.2 * np.maximum(normal @ self._fill, 0)
        light += 0.12 * np.abs(dot(normal, ways))
        roughness = np.array([p.mesh.material.roughness for p in self._meshes])[owner]
        halfway = np.maximum(dot(normal, unit(self._key - ways)), 0)
        shine = key * (1 - roughness) ** 2 * 0.6 * halfway ** (8 + 60 * (1 - roughness))
        lit = owner < self._lit_count
        color[lit, :3] = (color[:, :3] * light[:, None] + shine[:, None])[lit]
        return color

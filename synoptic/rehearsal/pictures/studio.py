"""Meshes under a studio's lights, and the colour that a ray sees there."""

from collections.abc import Sequence

import numpy as np

from synoptic.geometry.frames import UP, Array, unit
from synoptic.geometry.mesh import Mesh, Placed, combined
from synoptic.geometry.rays import cast
from synoptic.geometry.topology import Indices
from synoptic.geometry.view import View
from synoptic.rehearsal.pictures.paint import dot, sample

_MERGE_BELOW_FACES = 40_000
_LAYERS = 5  # of glass and tinted surfaces that a ray goes through

Memory = dict[tuple[tuple[Mesh, bytes], ...], Placed]
"""The trees of the last picture, so that what stands still need not have its own built again."""


def lights(view: View) -> tuple[Array, Array]:
    """The directions to the key light, which casts shadows, and to the fill light."""
    right, up = view.eye_to_world[:3, 0], np.array(UP)
    back = np.cross(right, up)
    return unit(-0.5 * right + 0.55 * back + 1.1 * up), unit(0.9 * right + 0.6 * back + 0.1 * up)


class _Bundle:
    """Meshes behind few ray trees: small ones of a kind share one, and large ones keep theirs."""

    def __init__(self, meshes: Sequence[Placed], solid: Sequence[bool], memory: Memory) -> None:
        keys = [(placed.mesh, placed.to_world.tobytes()) for placed in meshes]
        seen = {key for group in memory for key in group}
        groups: dict[tuple[bool, bool, int], list[int]] = {}
        for index, placed in enumerate(meshes):
            if count := len(placed.mesh.faces):
                kind = (
                    solid[index],
                    keys[index] in seen,
                    -1 if count < _MERGE_BELOW_FACES else index,
                )
                groups.setdefault(kind, []).append(index)
        known = dict(memory)
        memory.clear()
        for members in groups.values():
            group = tuple(keys[index] for index in members)
            memory[group] = known.get(group) or _joined([meshes[index] for index in members])
        self.trees = [memory[tuple(keys[i] for i in members)] for members in groups.values()]
        self.casters = [tree for tree, kind in zip(self.trees, groups, strict=True) if kind[0]]
        self._order = np.array([index for members in groups.values() for index in members], int)
        self._tree_face = np.cumsum([0, *(len(tree.mesh.faces) for tree in self.trees)])
        self._first_face = np.cumsum([0, *(len(meshes[i].mesh.faces) for i in self._order)])

    def cast(self, origins: Array, ways: Array) -> tuple[Indices, Array, Indices, Indices]:
        """For the rays that hit: their indices, the distance, the mesh and its face."""
        hits = cast(self.trees, origins, ways)
        rays = np.flatnonzero(hits.mesh >= 0)
        face = self._tree_face[hits.mesh[rays]] + hits.face[rays]
        slot = np.searchsorted(self._first_face, face, side="right") - 1
        return rays, hits.distance[rays], self._order[slot], face - self._first_face[slot]


def _joined(meshes: Sequence[Placed]) -> Placed:
    return meshes[0] if len(meshes) == 1 else Placed(combined(meshes), np.eye(4))


class Studio:
    def __init__(
        self,
        meshes: Sequence[Placed],
        tints: Sequence[Placed],
        view: View,
        pixel_m: float,
        memory: Memory,
    ) -> None:
        self._meshes, self._lit_count = [*meshes, *tints], len(meshes)
        self._view, self._pixel_m = view, pixel_m
        solid = [placed.mesh.material.color[3] > 0.6 for placed in meshes] + [False] * len(tints)
        self._all = _Bundle(self._meshes, solid, memory)
        self.casters = self._all.casters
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

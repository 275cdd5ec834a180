"""Lit, shadowed and anti-aliased pictures of meshes."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from synoptic.geometry.frames import UP, Array, unit
from synoptic.geometry.mesh import Mesh, Placed, bounds
from synoptic.geometry.rays import cast
from synoptic.geometry.topology import Indices
from synoptic.geometry.view import View
from synoptic.rehearsal.pictures.floor import Floor
from synoptic.rehearsal.pictures.paint import dot, sample, to_linear, to_srgb

Rgb = tuple[int, int, int]
BACKDROP: Rgb = (236, 238, 242)

_MERGE_BELOW_FACES = 40_000
_LAYERS = 5  # of glass and tinted surfaces that a ray goes through
_EDGE_CONTRAST = 0.05
_SUBSAMPLES = np.array([(1, 3), (3, -1), (-1, -3), (-3, 1)]) / 8


def render(
    meshes: Sequence[Placed],
    view: View,
    *,
    tints: Sequence[Placed] = (),
    backdrop: Rgb | None = BACKDROP,
) -> Image.Image:
    """Tints are unlit and cast no shadow. With no backdrop the image is transparent round them."""
    width, height = round(view.width_px), round(view.height_px)
    pixels = np.dstack(np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)).astype(float)
    stage = _Stage(meshes, tints, view)
    behind = np.zeros((height, width, 4))
    behind[..., 3] = stage.floor_darkness(pixels)

    front = np.zeros((height, width, 4))
    window = stage.window()
    if front[window].size:
        front[window] = stage.trace(pixels[window].reshape(-1, 2)).reshape(front[window].shape)
        edges = np.zeros((height, width), bool)
        edges[window] = _edges(np.sqrt(front[window]))
        extra = stage.trace((pixels[edges][:, None] + _SUBSAMPLES).reshape(-1, 2))
        front[edges] = (front[edges] + extra.reshape(-1, len(_SUBSAMPLES), 4).sum(axis=1)) / 5

    if backdrop is None:
        alpha = front[..., 3:] + (1 - front[..., 3:]) * behind[..., 3:] / 2
        color = to_srgb(front[..., :3] / np.maximum(front[..., 3:], 1e-6)) * front[..., 3:]
        image = np.concatenate([color / np.maximum(alpha, 1e-6), alpha], axis=-1)
    else:
        seen = (1 - front[..., 3:]) * (1 - behind[..., 3:])
        image = to_srgb(front[..., :3] + seen * to_linear(np.array(backdrop) / 255))
    return Image.fromarray((image * 255).round().astype(np.uint8))


def _edges(image: Array) -> NDArray[np.bool_]:
    down, along = (np.abs(np.diff(image, axis=a)).max(axis=-1) > _EDGE_CONTRAST for a in (0, 1))
    edges = np.zeros(image.shape[:2], bool)
    edges[1:] |= down
    edges[:-1] |= down
    edges[:, 1:] |= along
    edges[:, :-1] |= along
    return edges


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


class _Stage:
    def __init__(self, meshes: Sequence[Placed], tints: Sequence[Placed], view: View) -> None:
        self._meshes, self._lit_count, self._view = [*meshes, *tints], len(meshes), view
        self._all = _Bundle(self._meshes)
        solid = [placed for placed in meshes if placed.mesh.material.color[3] > 0.6]
        self._casters = (self._all if len(solid) == len(self._meshes) else _Bundle(solid)).trees
        right = view.eye_to_world[:3, 0]
        back = np.cross(right, UP)
        self._key = unit(-0.5 * right + 0.55 * back + 1.1 * np.array(UP))
        self._fill = unit(0.9 * right + 0.6 * back + 0.1 * np.array(UP))
        self._low, self._high = bounds(self._meshes)
        centre = (self._low + self._high) / 2
        self._pixel_m = max(view.metres_per_pixel(centre), 1e-7)

    def window(self) -> tuple[slice, slice]:
        """The rows and columns in which a mesh may show."""
        view = self._view
        points = np.vstack([np.empty((0, 3)), *(tree.vertices() for tree in self._all.trees)])
        if not len(points):
            return slice(0), slice(0)
        if ((points - view.eye) @ view.forward).min() <= 0:
            return slice(None), slice(None)
        pixels = view.project(points)
        left, top = np.clip(pixels.min(axis=0) - 2, 0, 1e6).astype(int)
        right, bottom = np.clip(pixels.max(axis=0) + 3, 0, 1e6).astype(int)
        return slice(top, bottom), slice(left, right)

    def floor_darkness(self, pixels: Array) -> Array:
        origins, ways = self._view.rays(pixels)
        falls = (ways[..., 2] < -1e-3) & (origins[..., 2] > 0)
        darkness = np.zeros(falls.shape)
        if falls.any() and min(falls.shape) > 1:
            reach = origins[..., 2:] / -np.minimum(ways[..., 2:], -1e-3)
            points = origins[..., :2] + reach * ways[..., :2]
            blur_m = np.hypot(*np.gradient(points, axis=(0, 1))) + 1e-9
            extent_m = 2.0 ** round(math.log2(self._pixel_m * self._view.height_px))
            floor = Floor(self._casters, self._key, extent_m)
            darkness[falls] = floor.darkness(points[falls], blur_m[falls])
        return darkness

    def trace(self, pixels: Array) -> Array:
        """Premultiplied linear RGBA."""
        result = np.zeros((len(pixels), 4))
        origins, ways = self._view.rays(pixels)
        live = np.arange(len(pixels))
        for _ in range(_LAYERS):
            if not len(live):
                break
            rays, distance, owner, face = self._all.cast(origins, ways)
            live, ways = live[rays], ways[rays]
            points = origins[rays] + distance[:, None] * ways
            color = self._shade(owner, face, points, ways)
            share = np.clip(color[:, 3], 0, 1) * (1 - result[live, 3])
            color[:, 3] = 1
            result[live] += np.maximum(color, 0) * share[:, None]
            on = result[live, 3] < 0.98
            live, ways, origins = live[on], ways[on], (points + 0.02 * self._pixel_m * ways)[on]
        return result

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
        key[facing[np.isfinite(cast(self._casters, lifted, self._key).distance)]] *= 0.35
        light = 0.36 + 0.12 * normal[:, 2] + 0.62 * key + 0.2 * np.maximum(normal @ self._fill, 0)
        light += 0.12 * np.abs(dot(normal, ways))
        roughness = np.array([p.mesh.material.roughness for p in self._meshes])[owner]
        halfway = np.maximum(dot(normal, unit(self._key - ways)), 0)
        shine = key * (1 - roughness) ** 2 * 0.6 * halfway ** (8 + 60 * (1 - roughness))
        lit = owner < self._lit_count
        color[lit, :3] = (color[:, :3] * light[:, None] + shine[:, None])[lit]
        return color

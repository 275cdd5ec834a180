"""Lit, shadowed and anti-aliased pictures of meshes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import binary_dilation

from synoptic.geometry.frames import Array, perpendiculars
from synoptic.geometry.mesh import Mesh, Placed, bounds
from synoptic.geometry.view import View
from synoptic.rehearsal.pictures.floor import Floor
from synoptic.rehearsal.pictures.paint import to_linear, to_srgb
from synoptic.rehearsal.pictures.studio import Memory, Studio, lights

Rgb = tuple[int, int, int]
BACKDROP: Rgb = (236, 238, 242)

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
    return Camera(view, bounds([*meshes, *tints]).mean(axis=0), backdrop).shoot(meshes, tints)


class Camera:
    """Stays in one place, and so traces again only what has moved or had its shadow moved."""

    def __init__(self, view: View, subject: Array, backdrop: Rgb | None = BACKDROP) -> None:
        self.view, self._backdrop = view, backdrop
        self._pixel_m = max(view.metres_per_pixel(subject), 1e-7)
        width, height = round(view.width_px), round(view.height_px)
        grid = np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)
        self._pixels = np.dstack(grid).astype(float)
        key = lights(view)[0]
        self._floor = Floor(view, self._pixels, key, self._pixel_m * height)
        self._across_light = np.transpose(perpendiculars(key))
        self._shown: dict[tuple[Mesh, bytes], Placed] = {}
        self._trees: Memory = {}
        self._centres, self._front = np.zeros((2, height, width, 4))
        # Where what each pixel shows is, as the light sees it.
        self._in_light = np.full((height, width, 2), np.nan)
        self._darkness = np.full((height, width), np.nan)
        self._image = np.zeros((height, width, 3 if backdrop else 4), np.uint8)

    def shoot(self, meshes: Sequence[Placed], tints: Sequence[Placed] = ()) -> Image.Image:
        studio = Studio(meshes, tints, self.view, self._pixel_m, self._trees)
        stale = self._stale([*meshes, *tints])
        if stale.any():
            self._centres[stale], met = studio.trace(self._pixels[stale])
            self._in_light[stale] = met @ self._across_light
            self._front[stale] = self._centres[stale]
            window = tuple(slice(max(at.min() - 1, 0), at.max() + 2) for at in np.nonzero(stale))
            edges = np.zeros_like(stale)
            edges[window] = stale[window] & _edges(np.sqrt(self._centres[window]))
            extra = studio.trace((self._pixels[edges][:, None] + _SUBSAMPLES).reshape(-1, 2))[0]
            self._front[edges] += extra.reshape(-1, len(_SUBSAMPLES), 4).sum(axis=1)
            self._front[edges] /= 1 + len(_SUBSAMPLES)
        darkness = self._floor.darkness(studio.casters)
        stale |= darkness != self._darkness
        self._darkness = darkness
        self._image[stale] = self._blended(self._front[stale], darkness[stale, None])
        return Image.fromarray(self._image.copy())

    def _stale(self, meshes: Sequence[Placed]) -> NDArray[np.bool_]:
        before, view = self._shown, self.view
        now = self._shown = {(p.mesh, p.to_world.tobytes()): p for p in meshes if len(p.mesh.faces)}
        stale = np.zeros(self._darkness.shape, bool)
        shadows = []
        for key in before.keys() ^ now.keys():
            points = (before.get(key) or now[key]).vertices()
            if ((points - view.eye) @ view.forward).min() <= 0:
                return ~np.zeros_like(stale)
            pixels, shadow = view.project(points), points @ self._across_light
            left, top = np.clip(pixels.min(axis=0) - 2, 0, 1e6).astype(int)
            right, bottom = np.clip(pixels.max(axis=0) + 3, 0, 1e6).astype(int)
            stale[top:bottom, left:right] = True
            slack_m = 3 * self._pixel_m + 0.003
            shadows.append((shadow.min(axis=0) - slack_m, shadow.max(axis=0) + slack_m))
        if shadows:
            near = _within(self._in_light, np.min(shadows, (0, 1)), np.max(shadows, (0, 1)))
            spots = self._in_light[near]
            stale[near] |= np.any([_within(spots, *box) for box in shadows], axis=0)
        return binary_dilation(stale).astype(bool)

    def _blended(self, front: Array, darkness: Array) -> Array:
        color, cover = front[:, :3], front[:, 3:]
        if self._backdrop is None:
            alpha = cover + (1 - cover) * darkness / 2
            straight = to_srgb(color / np.maximum(cover, 1e-6)) * cover / np.maximum(alpha, 1e-6)
            return (np.hstack([straight, alpha]) * 255).round()
        behind = (1 - cover) * (1 - darkness) * to_linear(np.array(self._backdrop) / 255)
        return (to_srgb(color + behind) * 255).round()


def _within(points: Array, low: Array, high: Array) -> NDArray[np.bool_]:
    u, v = points[..., 0], points[..., 1]
    return (low[0] < u) & (u < high[0]) & (low[1] < v) & (v < high[1])


def _edges(image: Array) -> NDArray[np.bool_]:
    down, along = (np.abs(np.diff(image, axis=a)).max(axis=-1) > _EDGE_CONTRAST for a in (0, 1))
    edges = np.zeros(image.shape[:2], bool)
    edges[1:] |= down
    edges[:-1] |= down
    edges[:, 1:] |= along
    edges[:, :-1] |= along
    return edges

"""The floor: a grid that fades into the backdrop, with soft shadows."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from synoptic.geometry.frames import UP, Array
from synoptic.geometry.mesh import Placed, bounds
from synoptic.geometry.rays import cast
from synoptic.geometry.view import View

_GRID_M = 0.5
_CELLS = 110
_BORDER_CELLS = 8


class Floor:
    """As one view sees it. Shadows are cast on a coarse map and blurred: both quick and soft."""

    def __init__(self, view: View, pixels: Array, to_light: Array, extent_m: float) -> None:
        self._to_light = to_light
        self._cell_m = 2.0 ** round(math.log2(extent_m)) / _CELLS
        origins, ways = view.rays(pixels)
        falls = (ways[..., 2] < -1e-3) & (origins[..., 2] > 0)
        reach = origins[..., 2] / -np.minimum(ways[..., 2], -1e-3)
        self._lines = np.zeros(falls.shape)
        self._places = [origins[..., axis] + reach * ways[..., axis] for axis in (0, 1)]
        for place in self._places:
            blur_m = np.hypot(*np.gradient(place)) + 1e-9 if min(place.shape) > 1 else _GRID_M
            to_line_m = np.abs(place - np.round(place / _GRID_M) * _GRID_M)
            line = np.maximum(1 - to_line_m / blur_m, 0) * np.maximum(1 - 12 * blur_m / _GRID_M, 0)
            self._lines = np.maximum(self._lines, 0.16 * line * falls)
            place[~falls] = np.inf

    def darkness(self, casters: Sequence[Placed]) -> Array:
        """From 0 to 1, at each pixel."""
        low, high = bounds(casters)
        slant = -self._to_light[:2] / self._to_light[2] * max(high[2], 0)
        low, high = low[:2] + np.minimum(slant, 0), high[:2] + np.maximum(slant, 0)
        # The cells are fixed to the world, so that a still shadow does not shimmer in a video.
        cell_m = self._cell_m
        while (high - low).max() > 3 * _CELLS * cell_m:
            cell_m *= 2
        first, last = np.floor(low / cell_m) - _BORDER_CELLS, np.ceil(high / cell_m) + _BORDER_CELLS
        x, y = np.meshgrid(*map(np.arange, first, last), indexing="ij")
        starts = np.stack([x, y, np.full_like(x, -0.01)], axis=-1) * cell_m
        shaded = np.isfinite(cast(casters, starts, self._to_light).distance).reshape(x.shape)
        near = np.exp(-cast(casters, starts, UP).distance.reshape(x.shape) / (5 * cell_m))
        shadows = 0.3 * gaussian_filter(shaded * 1.0, 1.2) + 0.4 * gaussian_filter(near, 1.7)

        row, column = (
            place / cell_m - start for place, start in zip(self._places, first, strict=True)
        )
        on_map = (row > 0) & (row < x.shape[0]) & (column > 0) & (column < x.shape[1])
        darkness = self._lines.copy()
        shadow = map_coordinates(shadows, [row[on_map], column[on_map]], order=1)
        darkness[on_map] += (1 - darkness[on_map]) * shadow
        return darkness

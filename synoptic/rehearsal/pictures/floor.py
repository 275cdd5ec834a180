"""The floor: a grid that fades into the backdrop, with soft shadows."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from synoptic.geometry.frames import UP, Array
from synoptic.geometry.mesh import Placed, bounds
from synoptic.geometry.rays import cast

_GRID_M = 0.5
_CELLS = 150
_BORDER_CELLS = 8


class Floor:
    """Shadows are cast once on a coarse map and blurred, which is both quick and soft."""

    def __init__(self, casters: Sequence[Placed], to_light: Array, extent_m: float) -> None:
        low, high = bounds(casters)
        slant = -to_light[:2] / to_light[2] * max(high[2], 0)
        low, high = low[:2] + np.minimum(slant, 0), high[:2] + np.maximum(slant, 0)
        # The cells are fixed to the world, so that a still shadow does not shimmer in a video.
        self._cell_m = extent_m / _CELLS
        while (high - low).max() > 3 * _CELLS * self._cell_m:
            self._cell_m *= 2
        self._first = np.floor(low / self._cell_m) - _BORDER_CELLS
        last = np.ceil(high / self._cell_m) + _BORDER_CELLS
        x, y = np.meshgrid(*map(np.arange, self._first, last), indexing="ij")
        starts = np.stack([x, y, np.full_like(x, -0.01)], axis=-1) * self._cell_m
        shaded = np.isfinite(cast(casters, starts, to_light).distance).reshape(x.shape)
        overhead_m = cast(casters, starts, UP).distance.reshape(x.shape)
        near = np.exp(-overhead_m / (6 * self._cell_m))
        self._dark = 0.3 * gaussian_filter(shaded * 1.0, 1.4) + 0.4 * gaussian_filter(near, 2.0)

    def darkness(self, points: Array, blur_m: Array) -> Array:
        """0 to 1 at each (x, y). `blur_m` is how much floor one pixel covers there, in x and y."""
        cells = points / self._cell_m - self._first
        shadow = map_coordinates(self._dark, cells.T, order=1)
        to_line_m = np.abs(points - np.round(points / _GRID_M) * _GRID_M)
        lines = np.clip(1 - to_line_m / blur_m, 0, 1) * np.clip(1 - 12 * blur_m / _GRID_M, 0, 1)
        return 1 - (1 - shadow) * (1 - 0.16 * np.maximum(lines[:, 0], lines[:, 1]))

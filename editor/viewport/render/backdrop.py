"""The sky, the floor and its grid, in one pass behind everything else."""

import math

import numpy as np

from editor.tools.overlay import AXIS_COLORS
from editor.viewport.render.buffers import draw_square
from editor.viewport.render.device import Device
from editor.viewport.render.picture import Picture
from editor.viewport.render.program import Uniforms, use

_PLANES = {"front": (0, 2), "back": (0, 2), "left": (1, 2), "right": (1, 2)}
_FINEST_CELL_PX = 7


def draw_backdrop(device: Device, picture: Picture, shared: Uniforms) -> None:
    view, camera, look = picture.view, picture.camera, picture.look
    # From the side the floor is a line, so the grid stands up to face the camera.
    across, along = _PLANES.get(camera.side or "", (0, 1))
    plane_to_clip = view.world_to_clip[np.ix_((0, 1, 3), (across, along, 3))]
    if np.linalg.cond(plane_to_clip) < 1e12:
        clip_to_plane = np.linalg.inv(plane_to_clip)
    else:  # edge on
        clip_to_plane = np.diag([0.0, 0.0, -1.0])

    focus = camera.target.copy()
    height_m = 0.0 if view.orthographic else abs(float(focus[2]))
    span_m = camera.distance_m + height_m
    level = math.log10(view.metres_per_pixel(focus) * span_m / camera.distance_m * _FINEST_CELL_PX)
    use(
        device,
        "backdrop",
        shared,
        clip_to_plane=clip_to_plane,
        focus=(focus[across], focus[along]),
        pool_m=span_m * (1.6 if view.orthographic else 1.1),
        cell_m=10.0 ** math.ceil(level),
        fine_strength=min(1.0, 0.15 + 1.5 * (math.ceil(level) - level)),
        sky=look.sky,
        horizon=look.horizon,
        ground=look.floor,
        grid=look.grid,
        grid_shown=float(picture.preferences.grid),
        across_color=AXIS_COLORS[across],
        along_color=AXIS_COLORS[along],
    )
    draw_square(device)

"""The handles of a patch, and what dragging each one does. All in the patch's frame at rest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from editor.tools.pointing import nearest_on_line
from editor.tools.tool import Pointer
from synoptic.geometry.boxes import Box, face_axes, snap_to_axes
from synoptic.geometry.frames import Array, translation
from synoptic.model import Patch
from synoptic.model.edits.patches import (
    SMALLEST_M,
    is_flat,
    patch_box,
    stretched,
    with_corner_moved,
)

_MOST_CORNER_HANDLES = 24
_SNAP_M = 0.01


@dataclass(frozen=True, eq=False)
class Handle:
    point: Array
    action: str
    reshape: Callable[[Pointer, Pointer], Patch]  # from the press to the pointer now


def handles_of(patch: Patch) -> list[Handle]:
    """One on each side of its box, and one on each corner if there are few."""
    box = patch_box(patch)
    handles = []
    for axis in range(2 if is_flat(box) else 3):
        for side in (0, 1):
            point = box.centre + (side - 0.5) * box.size[axis] * box.axes[axis]
            stretch = partial(_stretch, patch, box, axis, side, point)
            handles.append(Handle(point, "Stretch Patch", stretch))
    if len(patch.points) <= _MOST_CORNER_HANDLES:
        for index, corner in enumerate(np.array(patch.points)):
            handles.append(Handle(corner, "Reshape Patch", partial(_pull, patch, box, index)))
    return handles


def body_handle(patch: Patch, point: Array) -> Handle:
    return Handle(point, "Move Patch", partial(_move, patch, patch_box(patch), point))


def _sliding_normal(patch: Patch, box: Box, pointer: Pointer) -> Array:
    """A flat patch slides in its plane, a box on the floor stays on it, and others face the eye."""
    if is_flat(box):
        return box.axes[2]
    on_floor = abs(min(z for _, _, z in patch.points)) < SMALLEST_M
    if on_floor and abs(pointer.view.forward[2]) > 0.1:
        return np.array([0.0, 0.0, 1.0])
    # The side of its box that is most nearly the one it was painted from.
    toward = np.array(patch.facing) if any(patch.facing) else pointer.view.forward
    return snap_to_axes(toward, np.pi / 2, box.axes)


def _slide(point: Array, normal: Array, start: Pointer, now: Pointer) -> Array:
    if abs(start.ray.direction @ normal) < 0.08:
        # From its edge, a plane turns a pixel into metres. Slide along the edge instead.
        along = np.cross(normal, start.view.forward)
        return _along(point, along / np.linalg.norm(along), start, now)
    first, last = (pointer.ray.meets_plane(point, normal) for pointer in (start, now))
    if first is None or last is None:
        return np.zeros(3)
    axes = face_axes(normal)[:2]
    return _snapped(axes @ (last - first), now) @ axes


def _along(point: Array, direction: Array, start: Pointer, now: Pointer) -> Array:
    first, last = (nearest_on_line(pointer, point, direction) for pointer in (start, now))
    if first is None or last is None:
        return np.zeros(3)
    return direction * _snapped(np.array(last - first), now)


def _snapped(offset: Array, pointer: Pointer) -> Array:
    return np.round(offset / _SNAP_M) * _SNAP_M if pointer.ctrl else offset


def _move(patch: Patch, box: Box, point: Array, start: Pointer, now: Pointer) -> Patch:
    normal = _sliding_normal(patch, box, start)
    return patch.transformed(
        translation((_along if now.shift else _slide)(point, normal, start, now))
    )


def _pull(patch: Patch, box: Box, corner: int, start: Pointer, now: Pointer) -> Patch:
    normal = _sliding_normal(patch, box, start)
    offset = _slide(np.array(patch.points[corner]), normal, start, now)
    return with_corner_moved(patch, corner, offset)


def _stretch(
    patch: Patch, box: Box, axis: int, side: int, point: Array, start: Pointer, now: Pointer
) -> Patch:
    shift_m = float(_along(point, box.axes[axis], start, now) @ box.axes[axis])
    least_m = 2 * SMALLEST_M
    if side:
        level = max(box.high[axis] + shift_m, box.low[axis] + least_m)
    else:
        level = min(box.low[axis] + shift_m, box.high[axis] - least_m)
    return stretched(patch, box, box.with_side(axis, side, level))

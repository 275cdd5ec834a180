"""Working out a joint from where a part was put."""

import math

import numpy as np
from numpy.typing import ArrayLike

from synoptic.errors import EditError
from synoptic.geometry.boxes import Box, snap_to_axes
from synoptic.geometry.frames import Array, transform_points, unit, vec3
from synoptic.model import Joint
from synoptic.rigging.hinging import SNAP_RAD

_LEAST_TURN_RAD = math.radians(3)
_LEAST_SHIFT_M = 0.002
_SNAP_SHARE = 0.15  # of the part's width: posing by eye is no better than this


def joint_from_pose(motion: ArrayLike, box: Box) -> Joint:
    """The hinge or slide that best gives a rigid motion of the part in this box.

    Any such motion is a screw: a turn about a line and a shift along it. With a turn, the shift
    is taken for a slip of the hand, and a line that passes near an edge of the box moves onto it.
    """
    from scipy.spatial.transform import Rotation

    matrix = np.asarray(motion, float)
    turn = Rotation.from_matrix(matrix[:3, :3]).as_rotvec()
    angle_rad = float(np.linalg.norm(turn))
    shift = transform_points(matrix, box.centre) - box.centre
    if angle_rad < _LEAST_TURN_RAD:
        travel_m = float(np.linalg.norm(shift))
        if travel_m < _LEAST_SHIFT_M:
            raise EditError(
                "The part has not moved. Move or turn it to where it is open, then Stop."
            )
        axis = snap_to_axes(shift, SNAP_RAD, box.axes)
        return Joint("slide", vec3(box.centre), vec3(axis), (0.0, float(shift @ axis)))

    axis = snap_to_axes(turn, SNAP_RAD, box.axes)
    chord = shift - axis * (shift @ axis)
    # The line is square to the middle of the chord, as far off as the angle requires.
    point = box.centre + chord / 2 + np.cross(axis, chord) / (2 * math.tan(angle_rad / 2))
    return Joint("hinge", vec3(_onto_an_edge(point, axis, box)), vec3(axis), (0.0, angle_rad))


def _onto_an_edge(point: Array, axis: Array, box: Box) -> Array:
    edges = box.edges
    parallel = np.abs(unit(edges[:, 1] - edges[:, 0]) @ axis) > 0.999
    if not parallel.any():
        return point
    middles = edges[parallel].mean(axis=1)
    offsets = np.linalg.norm(np.cross(middles - point, axis), axis=1)
    width_m = float(np.linalg.norm(np.ptp(middles, axis=0)))
    return middles[np.argmin(offsets)] if offsets.min() < _SNAP_SHARE * width_m else point

"""Reshapes a character so that its joints are where the agent's are.

The character keeps the pose that it was modelled in, T or A: the agent's skeleton is bent to that
pose, and each bone's skin is moved and stretched onto it. Lengths are fractions of the height.
"""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from synoptic.agent.body import Body
from synoptic.agent.character.by_name import SIDES
from synoptic.agent.character.rig import Rig
from synoptic.agent.flesh import PALM_RADIUS
from synoptic.agent.skeleton import BONE, BONE_NAMES, PARENTS, skeleton_for
from synoptic.geometry.frames import (
    FRONT,
    UP,
    Array,
    perpendiculars,
    rotation,
    scaling,
    transform_points,
    translation,
    unit,
)

_HAND_LENGTH, _TOE_REACH = 0.108, 0.118


class Fit:
    """`warps` take each bone's skin from the rig to `bind_pose`, at a height of one."""

    def __init__(self, rig: Rig, joints: Mapping[str, int], followed: NDArray[np.int64]) -> None:
        upright = _upright(rig, joints)
        self._at = {name: transform_points(upright, rig.positions[j]) for name, j in joints.items()}
        self._vertices = transform_points(upright, rig.vertices)
        self._owners = followed[rig.owners]
        body = Body()
        skeleton = skeleton_for(body)
        self._lengths = skeleton.lengths_m / body.height_m
        self._rest, self._local = skeleton.rest.copy(), skeleton.rest_local.copy()
        for matrices in (self._rest, self._local):
            matrices[:, :3, 3] /= body.height_m
        self.bind_pose = self._rest.copy()
        self.warps = np.tile(self._trunk_warp(), (len(BONE), 1, 1))
        self._fit_head()
        for side in SIDES:
            self._fit_arm(side)
            self._fit_leg(side)
        self.warps = self.warps @ upright

    def _trunk_warp(self) -> Array:
        """One smooth stretch from hips to shoulders, since no two rigs agree on the spine."""
        ends = [[side + name for side in SIDES] for name in ("UpperLeg", "UpperArm")]
        theirs = np.array([[self._at[name] for name in pair] for pair in ends])
        ours = np.array([[self._rest[BONE[name], :3, 3] for name in pair] for pair in ends])
        wide = np.clip(np.ptp(ours[1, :, 0]) / max(np.ptp(theirs[1, :, 0]), 1e-9), 0.8, 1.2)
        (their_low, their_high), (low, high) = theirs.mean(axis=1), ours.mean(axis=1)
        # Some rigs have the shoulders well back. Following them alone would make the figure stoop.
        their_high[1] = (their_high[1] + 2 * self._at["Head"][1]) / 3
        source, target = np.eye(4), scaling((wide, 1, 1))
        source[:3, 2], source[:3, 3] = their_high - their_low, their_low
        target[:3, 2], target[:3, 3] = high - low, low
        return target @ np.linalg.inv(source)

    def _fit_head(self) -> None:
        joint = self._at["Head"]
        place = transform_points(self.warps[BONE["Neck"]], joint)
        size = np.clip((1 - place[2]) / max(1 - joint[2], 1e-9), 0.75, 1.2)
        for bone in self._family("Head"):
            self.warps[bone] = translation(place) @ scaling([size] * 3) @ translation(-joint)

    def _fit_arm(self, side: str) -> None:
        upper, lower, hand = (side + name for name in ("UpperArm", "LowerArm", "Hand"))
        collar = self.warps[BONE[f"{side}Shoulder"]]
        miss = self._rest[BONE[upper], :3, 3] - transform_points(collar, self._at[upper])
        collar[:3, 3] += miss / 2
        self._lay(upper, self._at[lower])
        self._lay(lower, self._at[hand])
        girth = self._fit_palm(side)
        for bone in self._family(hand)[1:]:
            name, parent = BONE_NAMES[bone], PARENTS[bone]
            if name not in self._at:
                self.bind_pose[bone] = self.bind_pose[parent] @ self._local[bone]
                continue
            onward = BONE_NAMES[bone + 1]
            if onward in self._at and not name.endswith("Distal"):
                self._lay(name, self._at[onward], girth)
            else:
                tip = self._far_end(name)
                rest_of_finger = self._lengths[self._family(name)].sum() / self._lengths[bone]
                self._lay(name, self._at[name] + (tip - self._at[name]) / rest_of_finger, girth)

    def _fit_palm(self, side: str) -> float:
        """Returns how much to thicken the fingers, so that they still lie side by side."""
        hand, bone = f"{side}Hand", BONE[f"{side}Hand"]
        wrist = self._at[hand]
        names = [f"{side}{finger}Proximal" for finger in ("Index", "Middle", "Ring", "Little")]
        knuckles = [name for name in names if name in self._at]
        if len(knuckles) < 2:
            reach = self._far_end(hand) - wrist
            self._lay(hand, wrist + reach * self._lengths[bone] / _HAND_LENGTH)
            return 1.0
        theirs = np.array([self._at[name] for name in knuckles]) - wrist
        ours = self._local[[BONE[name] for name in knuckles], :3, 3]
        their_axes, our_axes = (_axes(p.mean(axis=0), p[-1] - p[0]) for p in (theirs, ours))
        frame = translation(wrist)
        frame[:3, :3] = their_axes @ our_axes.T
        to_hand = np.linalg.inv(frame)
        local = theirs @ frame[:3, :3]
        wide = np.ptp(ours[:, 0]) / max(np.ptp(local[:, 0]), 1e-9)
        long = ours[:, 1].mean() / max(local[:, 1].mean(), 1e-9)
        skin = transform_points(to_hand, self._vertices[self._owners == bone])
        palm = skin[skin[:, 1] > 0.6 * local[:, 1].mean(), 2]
        thick = np.clip(PALM_RADIUS / max(palm.max(initial=0), 1e-9), 0.7, 1.2) if len(palm) else 1
        self._place(bone, frame, (np.clip(wide, 0.5, 2), np.clip(long, 0.3, 3), thick))
        return float(np.clip(wide, 0.7, 1.2))

    def _fit_leg(self, side: str) -> None:
        upper, lower, foot, toes = (side + n for n in ("UpperLeg", "LowerLeg", "Foot", "Toes"))
        shoe = self._vertices[np.isin(self._owners, self._family(foot))]
        sole_z = shoe[:, 2].min() if len(shoe) else 0.0
        # The sole must meet the floor, so the ankle is taken to be as far above it as ours is.
        ankle = np.array([*self._at[foot][:2], sole_z + self._rest[BONE[foot], 2, 3]])
        self._lay(upper, self._at[lower])
        self._lay(lower, ankle)
        heading = (self._at[toes] - ankle) * (1, 1, 0) if toes in self._at else np.zeros(3)
        heading = unit(heading) if heading @ FRONT > 0.02 else np.array(FRONT)
        yaw = rotation(UP, float(np.arctan2(heading[0], -heading[1])))
        reach = ((shoe - ankle) @ heading).max(initial=1e-9)
        stretch = yaw @ scaling((1, np.clip(_TOE_REACH / reach, 0.7, 1.2), 1)) @ yaw.T
        place = translation((self.bind_pose[BONE[lower]] @ self._local[BONE[foot]])[:3, 3])
        from_ankle = translation(-self._rest[BONE[foot], :3, 3])
        for bone in self._family(foot):
            self.bind_pose[bone] = place @ yaw @ from_ankle @ self._rest[bone]
            self.warps[bone] = place @ stretch @ translation(-ankle)

    def _lay(self, name: str, end: Array, girth: float = 1.0) -> None:
        """Swing the bone to lie as theirs does, and stretch their skin to its length."""
        bone = BONE[name]
        frame = self.bind_pose[PARENTS[bone]] @ self._local[bone]
        along = end - self._at[name]
        length = float(np.linalg.norm(along))
        if length < 1e-6:
            along, length = frame[:3, 1], float(self._lengths[bone])
        frame = _swing(frame[:3, 1], unit(along)) @ frame
        frame[:3, 3] = self._at[name]
        self._place(bone, frame, (girth, self._lengths[bone] / length, girth))

    def _place(self, bone: int, their_frame: Array, stretch: tuple[float, float, float]) -> None:
        self.bind_pose[bone] = self.bind_pose[PARENTS[bone]] @ self._local[bone]
        self.bind_pose[bone, :3, :3] = their_frame[:3, :3]
        self.warps[bone] = self.bind_pose[bone] @ scaling(stretch) @ np.linalg.inv(their_frame)

    def _far_end(self, name: str) -> Array:
        """Of the skin on a bone that has no child to point at."""
        start = self._at[name]
        offsets = self._vertices[np.isin(self._owners, self._family(name))] - start
        if not len(offsets):
            return start
        distances = np.linalg.norm(offsets, axis=1)
        way = unit(offsets[distances >= 0.7 * distances.max()].mean(axis=0))
        return start + way * (offsets @ way).max()

    @staticmethod
    def _family(name: str) -> list[int]:
        family = [BONE[name]]
        family += (bone for bone, parent in enumerate(PARENTS) if parent in family)
        return family


def _upright(rig: Rig, joints: Mapping[str, int]) -> Array:
    """Stands the rig on the floor, facing front, at a height of one."""
    left, right = ([joints[side + n] for n in ("Foot", "UpperLeg", "UpperArm")] for side in SIDES)
    positions = rig.positions
    rise = (positions[left[2]] + positions[right[2]]) - (positions[left[0]] + positions[right[0]])
    up = unit(rise)
    nearest = np.abs(up).argmax()
    if abs(up[nearest]) > 0.99:  # a slight lean is the figure's posture
        up = np.eye(3)[nearest] * np.sign(up[nearest])
    across, _, backward = _axes(up, (positions[left[1:]] - positions[right[1:]]).sum(axis=0)).T
    turn = np.eye(4)
    turn[:3, :3] = across, -backward, up
    heights = rig.vertices @ up
    return scaling([1 / np.ptp(heights)] * 3) @ translation((0, 0, -heights.min())) @ turn


def _axes(y: Array, roughly_x: Array) -> Array:
    z = np.cross(roughly_x, y)
    z = unit(z) if z.any() else perpendiculars(y)[0]
    return np.column_stack([np.cross(unit(y), z), unit(y), z])


def _swing(start: Array, end: Array) -> Array:
    axis = np.cross(start, end)
    sine = float(np.linalg.norm(axis))
    return rotation(
        axis if sine > 1e-9 else perpendiculars(start)[0], math.atan2(sine, start @ end)
    )

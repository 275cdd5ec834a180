"""What the body does between the moments of a planned movement, and whether that is clear too."""

from dataclasses import replace

import numpy as np

from synoptic.agent.body import Body
from synoptic.agent.kinematics.vectors import RIGHT
from synoptic.agent.planning.grips import hand_spheres
from synoptic.agent.planning.postures import Fault, Judge, Task
from synoptic.agent.planning.search import Found
from synoptic.agent.space.obstacles import Obstacles
from synoptic.geometry.frames import Array, transform_points

_LOOKS = 4  # from one moment to the next
_HALF_A_LOOK_M = 0.015
_CROSSED_M = 0.004  # distances have no sign, so a finger never reads much deeper than this
_UNSURE_M = 0.018  # the error of the coarse field


def through(knots: Array, shares: Array) -> Array:
    """A smooth curve through evenly spaced knots."""
    slopes = np.gradient(knots, axis=0)
    place = shares * (len(knots) - 1)
    at = np.minimum(place.astype(int), len(knots) - 2)
    u = (place - at).reshape(-1, *[1] * (knots.ndim - 1))
    change = knots[at + 1] - knots[at]
    bulge = (1 - u) * (slopes[at] - change) - u * (slopes[at + 1] - change)
    return knots[at] + u * change + u * (1 - u) * bulge


def frames_through(frames: Array, shares: Array) -> Array:
    """The same for rigid frames, which stay rigid."""
    between = through(frames, shares)
    left, _, right = np.linalg.svd(between[:, :3, :3])
    between[:, :3, :3] = left @ right
    return between


def looked_at_closely(task: Task, found: Found, curl: Array) -> Found:
    """With the faults on the way to each moment added to its own, and those of the hand.

    The task's bulk should have the fingers in the curl, which the search could not know.
    """
    count = len(found.postures)
    if count == 1:
        judge = Judge(task, np.array([found.choice]), [0], np.ones(1, bool))
        return replace(found, faults=judge(found.postures.T[:, None, None])[1][0])
    shares = np.linspace(0, 1, (count - 1) * _LOOKS + 1)
    hands = frames_through(task.hands[found.choice], shares)
    obstacles = Obstacles(
        tuple(
            replace(each, to_rest=frames_through(each.to_rest, shares))
            if len(each.to_rest) > 1
            else each
            for each in task.obstacles.members
        )
    )
    dense = replace(task, hands=hands[None], obstacles=obstacles, place=None, keep_to=None)
    judge = Judge(dense, np.zeros(1, int), range(len(shares)), np.ones(1, bool))
    faults = judge(through(found.postures, shares).T[:, None, None])[1][0]
    clashes = hand_depths(task.bulk.body, task.side, hands, curl, obstacles)
    clashes = np.maximum(clashes, _slips_through(task, hands, curl))
    faults[:, Fault.OBJECT] = np.maximum(faults[:, Fault.OBJECT], clashes)
    if task.under_way:  # it is there already, whatever the planner's margins say
        faults -= np.maximum(faults[0], 0) * np.maximum(1 - np.arange(len(faults)) / 8, 0)[:, None]
    worst = found.faults.copy()
    worst[1:] = np.maximum(worst[1:], faults[1:].reshape(count - 1, _LOOKS, -1).max(axis=1))
    return replace(found, faults=worst)


def _slips_through(task: Task, hands: Array, curl: Array) -> Array:
    """The depth, after each look, of a finger that has crossed a surface since the one before."""
    depths = np.full(len(hands), -1.0)
    still = task.obstacles.still()
    if not still.members:
        return depths
    near = hand_depths(task.bulk.body, task.side, hands, curl, still) > -_HALF_A_LOOK_M
    if near.any():
        between = frames_through(hands, np.linspace(0, 1, (len(hands) - 1) * _LOOKS + 1))
        closer = hand_depths(task.bulk.body, task.side, between, curl, still)[1:]
        closer = closer.reshape(-1, _LOOKS).max(axis=1)
        depths[1:] = np.where(closer > _CROSSED_M, closer, -1.0)
    return depths


def sunk_hand_m(task: Task, found: Found, curl: Array) -> float:
    """How far the hand is in something where it arrives, less the error of the fine field."""
    spheres = hand_spheres(task.bulk.body, "right" if task.side == RIGHT else "left", curl)
    centres = transform_points(task.hands[found.choice, 0], spheres[:, :3])
    return float((spheres[:, 3] - task.obstacles.at([0]).distances(centres.T)).max()) - 0.004


def hand_depths(body: Body, side: int, hands: Array, curl: Array, obstacles: Obstacles) -> Array:
    """How much deeper into things, or the floor, the hand is taken at each moment."""
    spheres = hand_spheres(body, "right" if side == RIGHT else "left", curl)
    centres = (hands[:, :3, :3] @ spheres[:, :3].T + hands[:, :3, 3:]).transpose(1, 2, 0)
    radii = spheres[:, 3:]
    still = obstacles.still()
    passing = still.distances(centres, 0.05) < radii + _UNSURE_M
    if passing.any():
        still = still.sharpened(centres[:, passing].T, 0.04)
    room = Obstacles((*still.members, *obstacles.moving().members)).distances(centres, 0.05)
    room = np.minimum(room, centres[2])
    return (np.minimum(room[:, :1], radii) - room).max(axis=0) - 0.002

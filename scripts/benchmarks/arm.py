"""One arm solve, beside mink's on the same nine-joint chain, ranges and hand poses."""

import importlib.util
import time

import numpy as np

from scripts.benchmarks.row import Row
from synoptic.agent.kinematics.arm import (
    COLLAR,
    LOWER,
    RANGES,
    UPPER,
    Chest,
    Hand,
    pose_arm,
    solve_within_limits,
)
from synoptic.geometry.frames import Array

_HEIGHT_M = 1.75
_CHEST = Chest((0.0, 0.0, 0.0), ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)))
_NEAR_M, _NEAR_RAD = 0.001, 0.01
_START = (0.0, 0.0, 0.5, 0.2, -0.2, 1.2, 0.3, -0.2, 0.0)


def _targets(count: int) -> list[Hand]:
    """Hands that the arm can reach, in heights."""
    low = (0.0, 0.0, 0.0, 0.0, -0.7, 0.7, -0.7, -0.7, -0.3)
    high = (0.1, 0.15, 1.3, 0.7, 0.4, 2.0, 1.0, 0.7, 0.2)
    angles = np.random.default_rng(0).uniform(low, high, (count, 9))
    return [pose_arm(_CHEST, 1.0, row).hand for row in angles.tolist()]


def _matrix(hand: Hand) -> Array:
    """With the axes that the hand of the MuJoCo model has."""
    wrist, along, thumb, palm = np.array(hand)
    return np.vstack([np.column_stack([-palm, thumb, -along, wrist * _HEIGHT_M]), (0, 0, 0, 1)])


def _ours(targets: list[Hand]) -> tuple[float, float]:
    """Microseconds a solve, and the share of the targets that were reached."""
    start = time.process_time()
    solutions = [solve_within_limits(target, 0.4)[0] for target in targets]
    seconds = time.process_time() - start
    reached = 0
    for target, solution in zip(targets, solutions, strict=True):
        angles = np.clip(solution.angles, *np.transpose(RANGES)).tolist()
        error = _matrix(pose_arm(_CHEST, 1.0, angles).hand) - _matrix(target)
        turn = np.linalg.norm(error[:3, :3]) / np.sqrt(2)
        reached += bool(np.linalg.norm(error[:, 3]) < _NEAR_M and turn < _NEAR_RAD)
    return 1e6 * seconds / len(targets), reached / len(targets)


def _model_xml() -> str:
    axes = ("0 -1 0", "0 0 1", "1 0 0", "0 -1 0", "0 0 -1", "1 0 0", "0 0 1", "0 1 0", "1 0 0")
    joints = [
        f'<joint axis="{a}" range="{r[0]} {r[1]}"/>' for a, r in zip(axes, RANGES, strict=True)
    ]
    collar, upper, lower = (length * _HEIGHT_M for length in (COLLAR, UPPER, LOWER))
    places = ("0 0 0", f"{collar} 0 0", f"0 0 {-upper}", f"0 0 {-lower}")
    bodies = "".join(
        f'<body pos="{place}"><geom size="0.01"/>{"".join(joints[first:last])}'
        for place, (first, last) in zip(places, ((0, 2), (2, 5), (5, 7), (7, 9)), strict=True)
    )
    chain = f'{bodies}<site name="hand"/>{"</body>" * 4}'
    return f'<mujoco><compiler angle="radian"/><worldbody>{chain}</worldbody></mujoco>'


def _minks(targets: list[Hand]) -> tuple[float, float]:
    import mink
    import mujoco

    model = mujoco.MjModel.from_xml_string(_model_xml())
    arm, limits = mink.Configuration(model), [mink.ConfigurationLimit(model)]
    task = mink.FrameTask("hand", "site", position_cost=1.0, orientation_cost=0.3)
    poses = [mink.SE3.from_matrix(_matrix(target)) for target in targets]
    reached, start = 0, time.process_time()
    for pose in poses:
        arm.update(np.array(_START))
        task.set_target(pose)
        for _ in range(30):
            arm.integrate_inplace(mink.solve_ik(arm, [task], 1.0, "daqp", 1e-5, limits=limits), 1.0)
            error = task.compute_error(arm)
            if np.linalg.norm(error[:3]) < _NEAR_M and np.linalg.norm(error[3:]) < _NEAR_RAD:
                reached += 1
                break
    return 1e6 * (time.process_time() - start) / len(targets), reached / len(targets)


def rows() -> list[Row]:
    targets = _targets(1000)
    ours_us, ours_share = _ours(targets)
    peer_us = peer_share = None
    if importlib.util.find_spec("mink"):
        peer_us, peer_share = _minks(targets)
    faster = peer_us is not None and 10 * ours_us <= peer_us
    peer_percent = None if peer_share is None else 100 * peer_share
    return [
        Row("arm solve", ours_us, peer_us, "µs", "10× faster than mink", faster),
        Row("arm targets reached", 100 * ours_share, peer_percent, "%", "≥ 98", ours_share >= 0.98),
    ]

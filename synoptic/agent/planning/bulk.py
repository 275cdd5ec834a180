"""The body as spheres, for many candidate poses at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from synoptic.agent.body import Body
from synoptic.agent.flesh import HEAD_RADIUS, LIMBS, girth
from synoptic.agent.kinematics.arm import Hand, chest_of, pose_arm
from synoptic.agent.kinematics.leg import ANKLE_Z, THIGH
from synoptic.agent.kinematics.trunk import HIP_X, Lean, Seat, Trunk, carriage_of, pose_trunk
from synoptic.agent.kinematics.vectors import (
    LEFT,
    MANY,
    RIGHT,
    Num,
    Table,
    V,
    level_axes,
    minus,
    mixed,
    moved,
    times,
)
from synoptic.agent.resting import hanging, kept_level, on_lap
from synoptic.agent.walking.gait import STANCE_X
from synoptic.geometry.frames import Array

ArmPoints = tuple[V, V, Hand]  # shoulder, elbow and hand

# Along, toward the thumb, toward the palm and radius, in heights.
LOOSE_HAND = np.array(
    [
        (0.03, 0.0, 0.002, 0.02),
        (0.062, 0.0, 0.008, 0.021),
        (0.088, 0.0, 0.022, 0.018),
        (0.055, 0.034, 0.018, 0.012),
    ]
)
_RELAXED_TIPS = np.array([(0.06, 0.038, 0.02), (0.095, 0.016, 0.022), (0.088, -0.008, 0.032)])
_TRUNK = (  # bone, height above its origin, half width, radius
    (0, -0.035, 0.097, 0.058),
    (0, 0.025, 0.087, 0.057),
    (1, 0.035, 0.081, 0.057),
    (2, 0.025, 0.083, 0.060),
    (3, 0.010, 0.084, 0.060),
    (3, 0.050, 0.098, 0.048),
)
_STANDING = (  # where the body will be when it straightens up and steps: out, ahead, up, radius
    ("overhead", 0.0, 0.0, 0.94, 0.06),
    ("overhead", 0.0, 0.0, 0.76, 0.06),
    ("upright", 0.11, 0.0, 0.78, 0.032),
    ("upright", 0.03, 0.0, 0.62, 0.06),
    ("upright", 0.04, 0.0, 0.52, 0.06),
    ("upright", 0.16, 0.0, 0.49, 0.025),
    ("upright", 0.16, 0.025, 0.43, 0.04),
    ("stride", 0.054, 0.035, 0.43, 0.044),
    ("stride", 0.058, 0.07, 0.33, 0.038),
)
_BEYOND_THE_HAND_M, _BULKY_M, _SPARSE_M = 0.24, 0.4, 0.025
_FLOOR, _LEGS, _ARMS, _JOINTS = 13, {LEFT: 16, RIGHT: 19}, {LEFT: 22, RIGHT: 28}, 34


@dataclass(frozen=True, eq=False)
class ArmState:
    """An arm that the plan does not move. With no other pose it hangs."""

    spheres: Array  # (n, 4) in metres, as LOOSE_HAND: the hand and what it holds
    carry: Sequence[float] | None = None
    fixed: Sequence[float] | None = None
    lap: Hand | None = None


@dataclass(frozen=True, eq=False)
class Bulk:
    body: Body
    arms: Mapping[int, ArmState]
    seat: Seat = field(default_factory=Seat)
    knees: Mapping[int, tuple[V, V]] | None = None  # with the ankles, when the legs stay put

    def trunk(self, root: Sequence[Num] | Array, lean: Lean) -> Trunk:
        x, y, heading = root
        carriage = carriage_of(lean, self.seat, MANY)
        return pose_trunk(self.body.height_m, x, y, heading, carriage, MANY)

    def idle_angles(self, side: int, lean: Lean, trunk: Trunk) -> Sequence[Num]:
        arm, height = self.arms[side], self.body.height_m
        if arm.fixed is not None:
            return arm.fixed
        if arm.carry is not None:
            return kept_level(arm.carry, lean, MANY)
        if arm.lap:
            return on_lap(chest_of(height, trunk, side), height, arm.lap, MANY)
        return hanging(self.body, lean, MANY)

    def resting(self, side: int, root: Array, lean: Sequence[float]) -> Array:
        """The lean, and then the angles of that arm when it is idle."""
        leaning = Lean(*lean)
        return np.array([*lean, *self.idle_angles(side, leaning, self.trunk(root, leaning))])

    def centres(
        self, root: Sequence[Num], lean: Lean, trunk: Trunk, posed: Mapping[int, ArmPoints]
    ) -> Table:
        """(3, spheres, ...), with the arms that are not `posed` left as they are."""
        height = self.body.height_m
        joints: list[V] = []
        for origin, (right, _, up) in zip(trunk.origins, trunk.axes, strict=True):
            joints += [origin, right, up]
        right, forward, _ = level_axes(root[2], MANY)
        floor = (root[0], root[1], 0.0)
        joints += [trunk.axes[3][1], floor, right, forward]
        for side in (LEFT, RIGHT):
            hip = moved(trunk.pelvis, right, side * HIP_X * height)
            legs = (
                self.knees[side]
                if self.knees
                else self._leg(side, hip, floor, right, forward, lean)
            )
            joints += [hip, *legs]
        for side in (LEFT, RIGHT):
            if side not in posed:
                arm = pose_arm(
                    chest_of(height, trunk, side), height, self.idle_angles(side, lean, trunk), MANY
                )
            shoulder, elbow, hand = posed.get(side) or (arm.shoulder, arm.elbow, arm.hand)
            joints += [shoulder, elbow, *hand]
        shape = np.broadcast_shapes(
            *{getattr(joint[0], "shape", ()) for joint in (*joints[::3], joints[-5], joints[-11])}
        )
        table = np.empty((3, _JOINTS + 1, *shape), np.float32)
        for index, (x, y, z) in enumerate((*joints, (0.0, 0.0, 1.0))):
            table[0, index], table[1, index], table[2, index] = x, y, z
        return (self.spheres.weights @ table.reshape(3, _JOINTS + 1, -1)).reshape(3, -1, *shape)

    def standing(self, leans: Array) -> Array:
        """(3, spheres, leans) on the origin, facing -Y."""
        lean, zero = Lean(*leans.T), np.zeros(len(leans))
        return self.centres((zero, zero, zero), lean, self.trunk((zero, zero, zero), lean), {})

    def _leg(self, side: int, hip: V, floor: V, right: V, forward: V, lean: Lean) -> tuple[V, V]:
        height = self.body.height_m
        rise = 0.13 * MANY.clip(lean.crouch - 0.07, 0.0, 1.0) + MANY.clip(-lean.crouch, 0.0, 1.0)
        x, y, _ = moved(moved(floor, right, side * STANCE_X * height), forward, 0.6 * rise * height)
        ankle = (x, y, (ANKLE_Z + rise) * height)
        reach = minus(ankle, hip)
        ahead = reach[0] * forward[0] + reach[1] * forward[1]
        squared = ahead * ahead + reach[2] * reach[2]
        bulge = np.sqrt(np.maximum((THIGH * height) ** 2 / squared - 0.25, 0.001))
        splayed = mixed(forward, 0.97, right, side * 0.24)
        x, y, z = moved(moved(hip, reach, 0.5), times(splayed, -reach[2]), bulge)
        return (x, y, z + ahead * bulge), ankle

    @cached_property
    def spheres(self) -> "Spheres":
        return Spheres(self.body, {side: arm.spheres for side, arm in self.arms.items()})


class Spheres:
    """Each centre is a weighted sum of joints and axes, so that one product places them all."""

    def __init__(self, body: Body, hands: Mapping[int, Array]) -> None:
        self._height, self._thick = body.height_m, girth(body)
        self._rows: list[tuple[str, int, float, Mapping[int, float]]] = []
        self._add_trunk()
        for side in (LEFT, RIGHT):
            self._add_limbs(side, hands[side])
        self.weights = np.zeros((len(self._rows), _JOINTS + 1), np.float32)
        entries = [(at, *each) for at, row in enumerate(self._rows) for each in row[3].items()]
        rows, columns, weights = zip(*entries, strict=True)
        self.weights[rows, columns] = weights
        self.kinds, self.sides, self.radii = (
            np.array([r[i] for r in self._rows]) for i in range(3)
        )
        far_out, bulky = np.zeros((2, len(self._rows)), bool)
        for side, hand in hands.items():
            own = (self.kinds == "hand") & (self.sides == side)
            out_m = np.linalg.norm(hand[:, :3], axis=1)
            far_out[own], bulky[own] = out_m > _BEYOND_THE_HAND_M, out_m.max() > _BULKY_M
        names, self._name_of = np.unique(self.kinds, return_inverse=True)
        self._names: list[str] = names.tolist()
        arm, upper = self.of("upper_arm", "forearm", "hand"), self.of("upper_arm")
        trunk, leg = self.of("belly", "chest", "head"), self.of("thigh", "shin")
        other_arm = arm[:, None] & arm & (self.sides[:, None] > self.sides)
        pairs = (arm[:, None] & (trunk | leg)) | other_arm
        pairs |= self.of("thigh")[:, None] & self.of("chest", "head", "shoulder")
        pairs |= self.of("hand")[:, None] & self.of("shoulder", "upper_arm")
        pairs |= self.of("relaxed")[:, None] & self.of("belly", "thigh")
        pairs &= ~(upper[:, None] & self.of("head"))
        self.probes, self._walls = (np.flatnonzero(pairs.any(axis=axis)) for axis in (1, 0))
        reach = self.radii[self.probes, None] + self.radii[self._walls]
        # A knee is not quite where it was planned: the feet land where the last steps put them.
        reach += 0.007 * self._height * (upper[self.probes, None] & leg[self._walls])
        # The outline of a big load is sparse, while the legs sway and the head turns beside it.
        reach += _SPARSE_M * np.outer(far_out[self.probes], leg[self._walls])
        reach += _SPARSE_M * np.outer(bulky[self.probes], self.of("head")[self._walls])
        reach += _SPARSE_M / 2 * np.outer(bulky[self.probes], self.of("belly")[self._walls])
        self._reach = np.where(pairs[self.probes][:, self._walls], reach, -9.0).astype(np.float32)
        self._reach_squared = self._reach * np.abs(self._reach)
        self._row_starts = np.arange(0, self._reach.size, len(self._walls))[:, None]
        self.probe_kinds = self.kinds[self.probes]

    def of(self, *kinds: str) -> Table:
        return np.array([kind in kinds for kind in self._names])[self._name_of]

    def gaps(self, centres: Array) -> Array:
        """From each sphere that could touch the body to the nearest, (probes, variants, ...).

        The centres are (3, spheres, variants, ...), and variants share their nearest sphere.
        """
        flat = centres.reshape(*centres.shape[:3], -1)
        first = flat[:, :, 0] - flat[:, :1, 0]
        probes, walls = first[:, self.probes].T, first[:, self._walls].transpose(2, 0, 1)
        # The square of the distance, less that of the radii, ranks the near ones well enough.
        scores = np.ascontiguousarray(probes) @ np.ascontiguousarray(-2 * walls)
        scores += (walls * walls).sum(axis=1)[:, None]
        scores -= self._reach_squared
        nearest = scores.argmin(axis=2).T
        reach = self._reach.take(nearest + self._row_starts)
        count, walls = flat.shape[3], self._walls[nearest]
        x, y, z = probes.T - first.reshape(3, -1).take(walls * count + np.arange(count), axis=1)
        gaps = np.repeat((np.sqrt(x * x + y * y + z * z) - reach)[:, None], flat.shape[2], axis=1)
        if flat.shape[2] > 1:
            probe, at = np.nonzero(gaps[:, 0] < 0.025)
            between = flat[:, self.probes[probe], :, at] - flat[:, walls[probe, at], :, at]
            gaps[probe, :, at] = np.linalg.norm(between, axis=1) - reach[probe, at, None]
        return gaps.reshape(-1, *centres.shape[2:])

    def _add(self, kind: str, side: int, radius: float, weights: Mapping[int, float]) -> None:
        self._rows.append((kind, side, radius * self._height, weights))

    def _add_trunk(self) -> None:
        height, thick = self._height, self._thick
        for bone, above, half_width, radius in _TRUNK:
            for side in (LEFT, RIGHT):
                out = side * (half_width - radius) * (1.2 - 0.2 * thick) * height
                weights = {3 * bone: 1.0, 3 * bone + 1: out, 3 * bone + 2: above * height}
                self._add("chest" if bone > 1 else "belly", 0, radius * thick, weights)
        for ahead, above, radius in (
            (0.006, 0.173, HEAD_RADIUS - 0.003),
            (0.0, 0.202, HEAD_RADIUS),
            (-0.016, 0.2, HEAD_RADIUS),  # when it looks up
            (0.046, 0.177, 0.017),
            (0.0, 0.11, 0.032),
        ):
            self._add("head", 0, radius, {9: 1.0, 11: above * height, 12: ahead * height})
        for bent in (0.35, 0.65):  # where the head passes as it goes down
            weights = {9: bent, 11: bent * 0.2 * height, _FLOOR: 1 - bent}
            self._add("overhead", 0, 0.058, weights | {_JOINTS: (1 - bent) * 0.94 * height})
        for kind, out, ahead, up, radius in _STANDING:
            for side in (LEFT, RIGHT) if out else (0,):
                weights = {_FLOOR: 1.0, _FLOOR + 1: side * out * height, _FLOOR + 2: ahead * height}
                self._add(kind, 0, radius, weights | {_JOINTS: up * height})

    def _add_limbs(self, side: int, hand: Array) -> None:
        leg, arm, height = _LEGS[side], _ARMS[side], self._height
        for kind, bone, start, shares in (
            ("thigh", "UpperLeg", leg, (0.3, 0.55, 0.78, 1.0)),
            ("shin", "LowerLeg", leg + 1, (0.3, 0.65)),
            ("shoulder", "UpperArm", arm, (0.0, 0.2, 0.38)),
            ("upper_arm", "UpperArm", arm, (0.55, 0.7, 0.85, 1.0)),
            ("forearm", "LowerArm", arm + 1, (0.2, 0.4, 0.58, 0.75, 0.92)),
        ):
            for share in shares:
                radius = LIMBS[bone][share > 0.5] * self._thick
                radius *= 0.72 if kind == "forearm" and share > 0.9 else 1.0  # the wrist
                self._add(kind, side, radius, {start: 1 - share, start + 1: share})
        for ahead in (-0.008, 0.095):
            out = side * (STANCE_X + 0.1 * ahead) * height
            weights = {_FLOOR: 1.0, _FLOOR + 1: out, _FLOOR + 2: ahead * height}
            self._add("foot", side, 0.028, weights | {_JOINTS: 0.035 * height})
        for along, thumb, palm in (_RELAXED_TIPS * height).tolist():
            weights = {arm + 2: 1.0, arm + 3: along, arm + 4: thumb, arm + 5: palm}
            self._add("relaxed", side, 0.007, weights)
        for along, thumb, palm, radius_m in hand.tolist():
            weights = {arm + 2: 1.0, arm + 3: along, arm + 4: thumb, arm + 5: palm}
            self._add("hand", side, radius_m / height, weights)

"""The left hand, along +X with the palm down. Lengths are fractions of the body's height."""

import numpy as np

from synoptic.agent.flesh import FINGER_RADIUS, PALM_RADIUS, THUMB_RADIUS
from synoptic.agent.mannequin.cage import Cage, Loop, Weights, oval
from synoptic.geometry.frames import Array, unit

FINGERS = {
    finger: [finger + segment for segment in ("Proximal", "Intermediate", "Distal")]
    for finger in ("Index", "Middle", "Ring", "Little")
} | {"Thumb": ["ThumbMetacarpal", "ThumbProximal", "ThumbDistal"]}

_SQUARE = 0.95  # half the side of a square that smooths to a circle of radius one


def add_hand(cage: Cage, forearm: Loop, joints: dict[str, Array]) -> None:
    """`joints` has the wrist under "Hand", and for each finger its three joints and its tip."""
    wrist = joints["Hand"]
    forward, up = oval(10).T
    points = wrist + np.column_stack([np.zeros(10), -forward * 0.0145, up * 0.0098])
    ring = cage.tube(forearm, cage.loop(points, {"LowerArm": 0.45, "Hand": 0.55}), "skin")

    # Round a palm ring: the middle of the back, to the thumb's edge, under, and up the far edge.
    across = np.array([0, -0.52, -1, -1, -0.52, 0, 0.52, 1, 1, 0.52])
    side = np.array([1, 0.95, 0.6, -0.8, -0.98, -1, -0.98, -0.8, 0.55, 0.9])
    thumb_shares = np.array([0, 0.05, 0.35, 0.55, 0.35, 0, 0, 0, 0, 0])
    rings = []
    for x, half_width, back, thumb in ((0.010, 0.019, 0.0092, 0.8), (0.033, 0.0228, 0.008, 0.6)):
        z = side * np.where(side > 0, back, PALM_RADIUS)
        points = wrist + np.column_stack([np.full(10, x), across * half_width, z])
        weights = [{"Hand": 1 - s, "ThumbMetacarpal": s} for s in thumb_shares * thumb]
        rings.append(cage.loop(points, weights))
    heel, middle = rings
    cage.tube(ring, heel, "skin")
    cage.strip(heel[3:] + heel[:3], middle[3:] + middle[:3], "skin")
    _add_thumb(cage, [heel[2], heel[3], middle[3], middle[2]], joints["Thumb"])

    names = list(FINGERS)[:4]
    knuckles = np.array([joints[name][0] for name in names])
    edge = np.array([0, 0.0058, 0])
    gaps = np.vstack([knuckles[0] - edge, (knuckles[1:] + knuckles[:-1]) / 2, knuckles[3] + edge])
    beside = [names[max(i - 1, 0) : i + 1] for i in range(5)]
    webs: list[Weights] = [
        {"Hand": 0.6} | {f"{name}Proximal": 0.4 / len(pair) for name in pair} for pair in beside
    ]
    taper = np.array([0.75, 1, 1, 1, 0.7])[:, None]
    top = cage.loop(gaps + taper * (0, 0, 0.0068), webs)
    under = cage.loop(gaps - taper * (0.002, 0, PALM_RADIUS), webs)
    cage.tube(middle, [*top[2::-1], *under, *top[:2:-1]], "skin")
    for i, name in enumerate(names):
        base = [top[i + 1], top[i], under[i], under[i + 1]]
        radius = FINGER_RADIUS * (0.9 if name == "Little" else 1)
        _add_digit(cage, base, joints[name], FINGERS[name], radius, 0.45)


def _add_thumb(cage: Cage, base: Loop, joints: Array) -> None:
    root = _ring(joints[0] + 0.72 * (joints[1] - joints[0]), joints[1] - joints[0], 0.0074)
    base = cage.tube(base[3:] + base[:3], cage.loop(root, {"ThumbMetacarpal": 1}), "skin")
    _add_digit(cage, base, joints, FINGERS["Thumb"], THUMB_RADIUS, None)


def _add_digit(
    cage: Cage, ring: Loop, joints: Array, bones: list[str], radius: float, start: float | None
) -> None:
    """`start` is how far along the first bone the first ring lies, if there is one there."""
    first, second, third = bones
    stops: list[tuple[int, float, float, Weights]] = [
        (1, 0.0, 0.98, {first: 0.5, second: 0.5}),
        (1, 0.5, 0.92, {second: 1}),
        (2, 0.0, 0.9, {second: 0.45, third: 0.55}),
        (2, 0.7, 0.88, {third: 1}),
        (2, 1.02, 0.55, {third: 1}),
    ]
    if start is not None:
        stops.insert(0, (0, start, 1.0, {first: 1}))
    for bone, share, size, weights in stops:
        along = joints[bone + 1] - joints[bone]
        points = _ring(joints[bone] + share * along, along, radius * size)
        ring = cage.tube(ring, cage.loop(points, weights), "skin")
    cage.face(ring, "skin")


def _ring(centre: Array, along: Array, radius: float) -> Array:
    back = unit(np.cross((0, 0, 1), along))
    up = np.cross(unit(along), back)
    return centre + _SQUARE * radius * np.array([up + back, up - back, -up - back, back - up])

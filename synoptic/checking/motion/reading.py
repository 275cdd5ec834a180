"""What a measure is taken from, and what it gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synoptic.agent.body import Body
from synoptic.geometry.frames import Array
from synoptic.geometry.topology import Indices
from synoptic.rehearsal.frame import Frame


@dataclass(frozen=True)
class Reading:
    """The worst value of one measure, and where to look for it."""

    value: float = 0.0
    time_s: float = 0.0
    bone: str = ""
    against: str = ""  # the part, the other bone or the joint's movement, for a designer to read
    instance: str = ""
    part: str = ""  # an id in that instance's object

    def __str__(self) -> str:
        return f"{self.bone} {self.against}".strip() + f" at {self.time_s:.2f} s" * bool(self.bone)


def worst(readings: Iterable[Reading]) -> Reading:
    return max([Reading(), *readings], key=lambda reading: reading.value)


@dataclass(frozen=True, eq=False)
class Track:
    """One agent through all the frames."""

    frames: Sequence[Frame]
    agent: int

    @property
    def body(self) -> Body:
        return self.frames[0].agents[self.agent].body

    @cached_property
    def poses(self) -> Array:
        return np.array([frame.agents[self.agent].bones for frame in self.frames])

    @cached_property
    def times_s(self) -> Array:
        return np.array([frame.time_s for frame in self.frames])

    def peak(self, values: Array, bones: Sequence[str], against: str = "") -> Reading:
        """The greatest of a (frames, bones) table."""
        frame, bone = divmod(int(values.argmax()), values.shape[1])
        return Reading(float(values[frame, bone]), float(self.times_s[frame]), bones[bone], against)


def changing(matrices: Array, centre: Array, radius_m: float, step_m: float) -> Indices:
    """The matrices that are worth looking at: between two, a ball moves by less than the step."""
    change = np.diff(matrices[:, :3], axis=0)
    moves_m = np.linalg.norm(change[..., :3] @ centre + change[..., 3], axis=1)
    moves_m += np.linalg.norm(change[..., :3], axis=(1, 2)) * radius_m
    steps = np.floor(np.cumsum(moves_m) / step_m)
    steps[-1:] += np.any(moves_m > 1e-6)  # where it ends up is looked at too
    return np.flatnonzero(np.diff(steps, prepend=[-1, 0]))

"""What a check found: pass rates, how sure they are, and failures by cause."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from synoptic.checking.options import CheckOptions
from synoptic.checking.problems import Problem
from synoptic.checking.trial import Cause, Trial
from synoptic.model import SynopticObject
from synoptic.rehearsal.rehearsal import Surroundings

PASS_MARK = 0.95
_Z = 1.959964  # for 95% confidence
_BAND_M = 0.05
_WIDEST_GAP_M = 0.25
_FEWEST_IN_A_RANGE = 4  # fewer passes in a row may be luck

_TITLES = {
    "out-of-reach": "Out of reach",
    "no-room": "No room",
    "no-route": "No way to walk there",
    "not-offered": "Not on offer",
    "hits-object": "Body runs into something",
    "hits-itself": "Body runs into itself",
    "hits-floor": "Body goes into the floor",
    "poor-contact": "Hand off the surface",
    "foot-slide": "Foot slides",
    "joint-limit": "Joint past its range",
    "too-fast": "Jerky movement",
    "no-release": "Never lets go",
    "no-way-back": "No way on after an abort",
    "trapped": "Agent is shut in",
    "left-claimed": "Something stays claimed",
    "crashed": "The trial crashed",
}


@dataclass(frozen=True)
class Rate:
    passed: int
    trials: int

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Rate":
        return cls(sum(trial.passed for trial in trials), len(trials))

    @property
    def share(self) -> float:
        return self.passed / self.trials if self.trials else 1.0

    @property
    def ok(self) -> bool:
        return self.share >= PASS_MARK

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95% confidence."""
        if not self.trials:
            return 0.0, 1.0
        n, p = self.trials, self.share
        middle, spread = p + _Z**2 / (2 * n), _Z * math.sqrt(p * (1 - p) / n + (_Z / 2 / n) ** 2)
        low, high = ((middle + side * spread) / (1 + _Z**2 / n) for side in (-1, 1))
        return max(min(low, p), 0.0), min(max(high, p), 1.0)

    def __str__(self) -> str:
        """Rounded down, so that a rate under the pass mark never reads as on it."""
        return f"{100 * self.passed // self.trials if self.trials else 100}%"

    @property
    def interval_text(self) -> str:
        low, high = self.interval
        return f"{math.floor(100 * low)}–{math.ceil(100 * high - 1e-9)}%"


@dataclass(frozen=True)
class Band:
    """The trials in a narrow range of heights."""

    low_m: float
    high_m: float
    rate: Rate

    @property
    def middle_m(self) -> float:
        return (self.low_m + self.high_m) / 2


@dataclass(frozen=True)
class FailureGroup:
    """Trials that failed in the same way on the same thing."""

    trials: tuple[Trial, ...]

    @property
    def cause(self) -> Cause:
        """That of the first."""
        assert self.trials[0].cause
        return self.trials[0].cause

    @property
    def title(self) -> str:
        code, culprit = self.cause.code, self.cause.culprit
        title = _TITLES.get(code, code.replace("-", " ").capitalize())
        return f"{title}: {culprit}" if culprit else title


@dataclass(frozen=True)
class ActionResult:
    id: str
    name: str
    trials: tuple[Trial, ...]

    @cached_property
    def rate(self) -> Rate:
        return Rate.of(self.trials)

    @property
    def ok(self) -> bool:
        return self.rate.ok

    @cached_property
    def failures(self) -> list[FailureGroup]:
        """The commonest first."""
        groups = defaultdict(list)
        for trial in self.trials:
            if trial.cause:
                groups[trial.cause.code, trial.cause.culprit].append(trial)
        return sorted(
            (FailureGroup(tuple(g)) for g in groups.values()), key=lambda g: -len(g.trials)
        )

    @property
    def by_state(self) -> dict[str, "ActionResult"]:
        return {
            state: replace(self, trials=tuple(t for t in self.trials if t.state == state))
            for state in dict.fromkeys(trial.state for trial in self.trials)
        }

    @cached_property
    def bands(self) -> list[Band]:
        """From short to tall; wider when there are few trials."""
        heights = [trial.body.height_m for trial in self.trials]
        low, span = min(heights), max(heights) - min(heights)
        count = max(min(round(span / _BAND_M), len(heights) // _FEWEST_IN_A_RANGE), 1 + (span > 0))
        groups = defaultdict(list)
        for trial, height_m in zip(self.trials, heights, strict=True):
            groups[min(int((height_m - low) / (span or 1) * count), count - 1)].append(trial)
        return [
            Band(min(ends), max(ends), Rate.of(trials))
            for _, trials in sorted(groups.items())
            for ends in [[trial.body.height_m for trial in trials]]
        ]

    @property
    def heights_served(self) -> tuple[float, float] | None:
        """The widest range of the tried heights that meets the pass mark, and at its ends too."""
        groups = defaultdict(list)
        for trial in self.trials:
            groups[trial.body.height_m].append(trial)
        heights = sorted(groups)
        rates = [Rate.of(groups[height_m]) for height_m in heights]
        if self.ok and self.bands[0].rate.share > 0.5 < self.bands[-1].rate.share:
            return heights[0], heights[-1]
        ranges = []
        for first in (index for index, rate in enumerate(rates) if rate.ok):
            so_far = Rate(0, 0)
            for height_m, rate in zip(heights[first:], rates[first:], strict=True):
                so_far = Rate(so_far.passed + rate.passed, so_far.trials + rate.trials)
                if rate.ok and so_far.ok and so_far.trials >= _FEWEST_IN_A_RANGE:
                    ranges.append((heights[first], height_m))
        return max(ranges, key=lambda ends: ends[1] - ends[0], default=None)

    @property
    def heights_skipped(self) -> tuple[float, float] | None:
        """The widest gap between tried heights, if it is too wide to take on trust."""
        heights = sorted(trial.body.height_m for trial in self.trials)
        gaps = [ends for ends in pairwise(heights) if ends[1] - ends[0] > _WIDEST_GAP_M]
        return max(gaps, key=lambda ends: ends[1] - ends[0], default=None)

    @property
    def served_text(self) -> str:
        served = self.heights_served
        if served:
            return f"{served[0]:.2f} to {served[1]:.2f} m"
        return "unknown heights (too few trials)" if self.too_few else "no range of heights"

    @property
    def too_few(self) -> bool:
        """Whether some passed, but there were not enough trials to make a range of them."""
        return self.rate.passed > 0 and len(self.trials) < 2 * _FEWEST_IN_A_RANGE


@dataclass(frozen=True)
class Report:
    obj: SynopticObject  # with the heights that were tried
    options: CheckOptions
    problems: tuple[Problem, ...]  # found without an agent
    actions: tuple[ActionResult, ...]
    notes: tuple[str, ...] = ()  # what was left out and why, and workers that died
    surroundings: Surroundings | None = None

    @property
    def ok(self) -> bool:
        return not self.problems and all(action.ok for action in self.actions)

    @property
    def trials(self) -> list[Trial]:
        return [trial for action in self.actions for trial in action.trials]

    @property
    def rate(self) -> Rate:
        return Rate.of(self.trials)

"""Thresholds and unions of intervals on a line, with ERM in O(n log n + kn)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .arrays import Bools, Floats, check_count
from .classes import Hypothesis, HypothesisClass
from .tables import MAX_CELLS, check_size


def cuts_between(line: Floats) -> Floats:
    """n+1 cuts for n sorted points: cut i is above point i-1 and at most point i."""
    middles = line[:-1] / 2 + line[1:] / 2
    return np.concatenate([[-np.inf], np.where(middles > line[:-1], middles, line[1:]), [np.inf]])


def prefix_sums(values: Floats) -> Floats:
    """Along the last axis, the sums of the first 0, 1, …, n values."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.cumsum(values, axis=-1, out=sums[..., 1:])
    return sums


def best_runs(gains: Floats, k: int) -> list[tuple[int, int]]:
    """At most k disjoint ranges [start, stop) with the largest total gain."""
    flips = np.flatnonzero(np.diff(gains > 0, prepend=False, append=False)).tolist()
    if len(flips) <= 2 * k:
        return list(zip(flips[::2], flips[1::2], strict=True))
    check_size(k * len(gains), MAX_CELLS / 4, "Fitting this many intervals", "intervals × points")
    # After step j, best[i] is the most that j ends of ranges, all at or before i, can earn.
    sums, steps = prefix_sums(gains), [np.zeros(len(gains) + 1)]
    for sign in (-1, 1) * k:
        steps.append(np.maximum.accumulate(steps[-1] + sign * sums))
    ends = [len(gains)]
    for best in steps[:0:-1]:
        ends.append(int(np.searchsorted(best, best[ends[-1]])))
    return [(a, b) for a, b in zip(ends[:0:-2], ends[-2::-2], strict=True) if a < b]


@dataclass(frozen=True)
class Threshold(Hypothesis):
    """1 from `cut` upwards."""

    cut: float

    def _predict(self, points: Floats) -> Bools:
        return points[:, 0] >= self.cut


@dataclass(frozen=True)
class Thresholds(HypothesisClass):
    """The classifiers x ≥ t."""

    d: ClassVar[int] = 1

    @property
    def vc_dimension(self) -> int:
        return 1

    def _behaviours(self, points: Floats) -> Bools:
        check_size(len(points) ** 2, MAX_CELLS, "Listing thresholds", "table cells")
        return np.asarray(points[:, 0] >= cuts_between(points[:, 0])[:, None])

    def _erm(self, points: Floats, gains: Floats) -> Threshold:
        return Threshold(float(cuts_between(points[:, 0])[prefix_sums(gains).argmin()]))


@dataclass(frozen=True)
class IntervalUnion(Hypothesis):
    """1 on each [low, high) of `intervals`, which are in order."""

    intervals: tuple[tuple[float, float], ...]

    def _predict(self, points: Floats) -> Bools:
        x = points[:, 0]
        return np.asarray(np.searchsorted(np.ravel(self.intervals), x, side="right") % 2 == 1)


@dataclass(frozen=True)
class Intervals(HypothesisClass):
    """Unions of at most k intervals."""

    k: int = 1
    d: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_count(self.k, "k")

    @property
    def vc_dimension(self) -> int:
        return 2 * self.k

    def _behaviours(self, points: Floats) -> Bools:
        n = len(points)
        check_size(self.growth(n) * n, MAX_CELLS, "Listing unions of intervals", "table cells")
        # Each round adds one more run, after a gap, to every labelling of the round before.
        start, stop = np.triu_indices(n + 1, 1)
        runs = (start[:, None] <= np.arange(n)) & (np.arange(n) < stop[:, None])
        rounds, end = [np.zeros((1, n), bool)], np.array([-1])
        for _ in range(min(self.k, n)):
            later = len(start) - np.searchsorted(start, end, side="right")
            old = np.repeat(np.arange(len(end)), later)
            new = len(start) + np.arange(len(old)) - np.cumsum(later)[old]
            rounds.append(rounds[-1][old] | runs[new])
            end = stop[new]
        return np.concatenate(rounds)

    def _erm(self, points: Floats, gains: Floats) -> IntervalUnion:
        cuts = cuts_between(points[:, 0])
        runs = best_runs(gains, self.k)
        return IntervalUnion(tuple((float(cuts[a]), float(cuts[b])) for a, b in runs))

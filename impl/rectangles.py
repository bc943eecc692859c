"""Axis-aligned rectangles, with ERM in O(nd) when one fits and O(n^(2d-1)) otherwise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints, check_count
from .classes import Hypothesis, HypothesisClass, best_row
from .intervals import Intervals, best_runs, prefix_sums
from .tables import check_size, combine

MAX_STEPS = 10**9


class Grid:
    """Points binned so that every rectangle with anchors on its sides is a block of bins."""

    def __init__(self, points: Floats, anchors: Bools) -> None:
        columns = []
        for column in points.T:
            values, place = np.unique(column, return_inverse=True)
            anchored = np.bincount(place[anchors], minlength=len(values)) > 0
            columns.append(np.cumsum(np.append(False, anchored[1:] | anchored[:-1]))[place])
        # The last axis costs linear time and the others quadratic, so the longest goes last.
        self.bins: Ints = np.array(sorted(columns, key=np.max))
        self.shape: list[int] = (self.bins.max(axis=1) + 1).tolist()
        self.steps = (self.shape[-1] + 30) * math.prod(n * (n + 1) // 2 for n in self.shape[:-1])
        # In many dimensions a few points have far fewer labellings than blocks.
        self.suits = self.steps < 1000 << min(len(points), 20) or len(points) > 20

    def slabs(self, values: Floats) -> Iterator[tuple[tuple[tuple[int, int], ...], Floats]]:
        """Batches (ranges, sums) that cover every choice of ranges on all axes but the last.

        `values` is (points, kinds) and `sums` is (slabs, kinds, last axis). Slab i of a batch
        ends i bins later than `ranges` says, on the last axis that has a range.
        """
        check_size(self.steps, MAX_STEPS, "Searching all rectangles", "steps")
        totals = np.zeros((*self.shape, values.shape[1]))
        np.add.at(totals, tuple(self.bins), values)
        return _slabs(np.ascontiguousarray(totals.swapaxes(-1, -2)), ())


def _slabs(
    totals: Floats, ranges: tuple[tuple[int, int], ...]
) -> Iterator[tuple[tuple[tuple[int, int], ...], Floats]]:
    if totals.ndim == 2:
        yield ranges, totals[None]
        return
    for start in range(len(totals)):
        sums = np.cumsum(totals[start:], axis=0)
        if totals.ndim == 3:
            yield (*ranges, (start, start + 1)), sums
        else:
            for stop, slab in enumerate(sums, start + 1):
                yield from _slabs(slab, (*ranges, (start, stop)))


def _best_block(grid: Grid, gains: Floats) -> Bools:
    """The points in the block of bins with the largest total gain."""
    most, block = -np.inf, np.zeros(0)
    for ranges, sums in grid.slabs(gains[:, None]):
        running = prefix_sums(sums[:, 0])
        earned = (running - np.minimum.accumulate(running, axis=1)).max(axis=1)
        slab = earned.argmax()
        if earned[slab] > most:
            run = best_runs(sums[slab, 0], 1) or [(0, 0)]
            most, block = earned[slab], np.array([*ranges, *run])
            block[-2:-1, 1] += slab
    return np.asarray(((block[:, :1] <= grid.bins) & (grid.bins < block[:, 1:])).all(axis=0))


@dataclass(frozen=True)
class Rectangle(Hypothesis):
    """1 where low ≤ x ≤ high in every coordinate."""

    low: tuple[float, ...]
    high: tuple[float, ...]

    def _predict(self, points: Floats) -> Bools:
        return np.asarray(((points >= self.low) & (points <= self.high)).all(axis=1))


def enclose(points: Floats, inside: Bools) -> Rectangle:
    """The tightest rectangle around some of the points, left open where none lies beyond it."""
    low = points[inside].min(axis=0, initial=np.inf)
    high = points[inside].max(axis=0, initial=-np.inf)
    low[low == points.min(axis=0)] = -np.inf
    high[high == points.max(axis=0)] = np.inf
    return Rectangle(tuple(low.tolist()), tuple(high.tolist()))


@dataclass(frozen=True)
class Rectangles(HypothesisClass):
    """Products of d intervals."""

    d: int

    def __post_init__(self) -> None:
        check_count(self.d, "d")

    @property
    def vc_dimension(self) -> int:
        return 2 * self.d

    def _behaviours(self, points: Floats) -> Bools:
        table = np.ones((1, len(points)), bool)
        for column in points.T:
            table = combine(np.logical_and, table, Intervals().behaviours(column))
        return table

    def _erm(self, points: Floats, gains: Floats) -> Rectangle:
        positive = gains > 0
        covered = enclose(points, positive).predict(points)
        if np.array_equal(covered, positive):
            return enclose(points, positive)
        grid = Grid(points[covered], positive[covered])
        if grid.suits:
            covered[covered] = _best_block(grid, gains[covered])
        else:
            table = self._behaviours(points[covered])
            covered[covered] = table[best_row(table, gains[covered])]
        return enclose(points, covered & positive)

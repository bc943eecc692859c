"""Spatial trees, grown a level at a time and only where asked, for many samples at once.

A tree never sees a label, and the law of its cuts depends on a cell's points but not on their
order. PLAL's error bound needs exactly that.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import as_numbers
from .grouping import distinct_rows

Array = NDArray[Any]

SKETCH = 31  # Random points of a cell that stand in for its quantiles.
# A fitted cut is the middle of the cell's range, moved to lie between these ranks of the sketch.
CUT_RANKS = {"dyadic": (3, 27), "kd": (15, 15), "rp": (15, 15)}
OBLIQUE = -1  # In place of an axis: the cut is across a random direction.


def as_samples(points: ArrayLike) -> Array:
    samples = as_numbers(points, "points")
    if samples.ndim != 3 or not samples.size:
        raise ValueError(f"points must have shape (trials, m, d), none zero, got {samples.shape}")
    return samples


def ranges(starts: Array, sizes: Array) -> Array:
    """The concatenation of `arange(start, start + size)`."""
    indices: Array = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    indices += np.arange(len(indices))
    return indices


@dataclass(frozen=True)
class Cells:
    """Non-empty cells: their numbers, their sizes, and their rows, cell after cell."""

    ids: Array
    sizes: Array
    rows: Array

    @cached_property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    def per_row(self, per_cell: Array) -> Array:
        return np.repeat(per_cell, self.sizes, axis=0)

    def where(self, keep: Array) -> Cells:
        if keep.all():
            return self
        return Cells(self.ids[keep], self.sizes[keep], self.rows[self.per_row(keep)])

    def constant(self, values: Array) -> Array:
        """For each cell, whether `values` (one per row) are all equal."""
        same = values == self.per_row(values[self.starts])
        return np.logical_and.reduceat(same, self.starts)


@dataclass(frozen=True)
class Cuts:
    """How one level's cells were split. `children` is (2, cells), with -1 for an empty child."""

    ids: Array
    axis: Array
    direction: Array
    threshold: Array
    children: Array


def split_axis(previous: Array, dimension: int) -> Array:
    """The axis to cut after `previous`: each in turn."""
    return np.asarray((previous + 1) % dimension)


def coordinate(X: Array, cells: Cells, axis: Array, direction: Array) -> Array:
    """The position of each row along its cell's axis or direction."""
    if axis.min() == axis.max() != OBLIQUE:
        return np.asarray(X[:, axis[0]][cells.rows.astype(np.intp)])
    values: Array = X[cells.rows, cells.per_row(axis)]
    if (axis == OBLIQUE).any():
        cell = cells.per_row(np.arange(len(axis)))
        oblique = np.flatnonzero(axis[cell] == OBLIQUE)
        for at in np.array_split(oblique, 1 + len(oblique) * X.shape[1] // 2**16):
            pairs = np.ascontiguousarray(X[cells.rows[at]]), direction.take(cell[at], axis=0)
            values[at] = np.nan_to_num(np.einsum("ij,ij->i", *pairs))  # Far outliers overflow.
    return values


class Forest:
    """One tree for each sample in `points`, of shape (trials, m, d).

    Rows index the samples laid end to end. Cells are numbered level by level, roots first.
    """

    def __init__(self, points: Array, tree: str, scale: bool, rng: np.random.Generator) -> None:
        if tree not in CUT_RANKS:
            raise ValueError(f"tree must be one of {list(CUT_RANKS)}, got {tree!r}")
        self.trials, self.m, d = points.shape
        self.X, self.tree, self.rng = points.reshape(-1, d), tree, rng
        self.fixed = tree == "dyadic" and not scale
        if self.fixed and not 0 <= points.min() <= points.max() <= 1:
            raise ValueError(
                "without scaling, a dyadic tree needs points in [0, 1], "
                f"got values from {points.min()} to {points.max()}"
            )
        self.cuts: list[Cuts] = []
        # What each cell of the newest level inherits, indexed by its number less `_first`.
        self._first = 0
        self._axis = np.full(self.trials, -1)
        self._low = np.zeros((self.trials, d if self.fixed else 0))
        self._width = np.broadcast_to(1.0, (self.trials, d))
        if scale and tree != "dyadic":
            least, low, high, most = np.quantile(
                points / 2, [0, 0.1, 0.9, 1], axis=1, method="nearest"
            )
            width = np.where(high > low, high - low, most - least)
            self._width = np.where(width > 0, np.maximum(width, 1e-300), np.inf)

    def roots(self) -> Cells:
        rows = np.arange(len(self.X), dtype=np.int32 if len(self.X) < 2**31 else np.int64)
        return Cells(np.arange(self.trials), np.full(self.trials, self.m), rows)

    def coincide(self, cells: Cells, among: Array) -> Array:
        """Which of the cells `among` have all their points at one place, past any cutting."""
        first, last = cells.rows[cells.starts], cells.rows[cells.starts + cells.sizes - 1]
        same: Array = among & (self.X[first] == self.X[last]).all(axis=1)
        for column in self.X.T:
            if not same.any():
                break
            suspects = cells.where(same)
            same[same] = suspects.constant(column[suspects.rows])
        return same

    def split(self, cells: Cells) -> Cells:
        """The non-empty children of some cells of the newest level, rows in the same order."""
        count, index = len(cells.ids), cells.ids - self._first
        low, width = self._low[index], self._width[index]
        axis, direction = self._orient(cells, self._axis[index], width)
        if self.fixed:
            along = np.arange(count), axis
            width[along] /= 2
            threshold = low[along] + width[along]
            values = coordinate(self.X, cells, axis, direction)
        else:
            values, threshold = self._fit(cells, axis, direction)
        right = values >= cells.per_row(threshold)
        del values
        right_sizes = np.add.reduceat(right, cells.starts, dtype=cells.rows.dtype)
        sizes = np.concatenate([cells.sizes - right_sizes, right_sizes])
        rows = np.concatenate([cells.rows.compress(~right), cells.rows.compress(right)])

        kept = np.flatnonzero(sizes)
        self._first += len(self._axis)
        ids = self._first + np.arange(len(kept))
        children = np.full(2 * count, -1)
        children[kept] = ids
        self.cuts.append(Cuts(cells.ids, axis, direction, threshold, children.reshape(2, count)))
        low = np.concatenate([low, low])
        if self.fixed:
            low[count:][along] = threshold
        parent = kept % count
        self._axis, self._low, self._width = axis[parent], low[kept], width[parent]
        return Cells(ids, sizes[kept], rows)

    def in_each_trial(self, X: ArrayLike) -> Array:
        """New points as (trials, n, d). Points of shape (n, d) are shared by all trials."""
        points, d = as_numbers(X, "X"), self.X.shape[1]
        if points.shape[:-2] not in ((), (self.trials,)) or points.shape[1:][-1:] != (d,):
            raise ValueError(
                f"X must have shape (n, {d}) or ({self.trials}, n, {d}), got {points.shape}"
            )
        return np.broadcast_to(points, (self.trials, *points.shape[-2:]))

    def locate(self, points: ArrayLike) -> Array:
        """The smallest non-empty cell that holds each new point, as (trials, n)."""
        X = self.in_each_trial(points).reshape(-1, self.X.shape[1])
        rows = np.arange(len(X))
        cell = np.repeat(np.arange(self.trials), len(X) // self.trials)
        for cuts in self.cuts:
            slot = np.searchsorted(cuts.ids, cell[rows]).clip(max=len(cuts.ids) - 1)
            was_split = cuts.ids[slot] == cell[rows]
            rows, slot = rows[was_split], slot[was_split]
            if not len(rows):
                break
            alone = Cells(slot, np.ones_like(slot), rows)
            values = coordinate(X, alone, cuts.axis[slot], cuts.direction[slot])
            child = cuts.children[(values >= cuts.threshold[slot]).astype(np.intp), slot]
            rows = rows[child >= 0]
            cell[rows] = child[child >= 0]
        return cell.reshape(self.trials, -1)

    def _sketch(self, cells: Cells) -> Array:
        """Positions in `cells.rows`. Taking the first few would tie the cuts to PLAL's queries."""
        draws = self.rng.integers(cells.sizes[:, None], size=(len(cells.ids), SKETCH))
        return cells.starts[:, None] + draws

    def _orient(self, cells: Cells, previous: Array, width: Array) -> tuple[Array, Array]:
        no_direction = np.empty((len(previous), 0))
        if self.tree == "dyadic":
            return split_axis(previous, self.X.shape[1]), no_direction
        if self.tree == "rp":
            return np.full_like(previous, OBLIQUE), self.rng.normal(size=width.shape) / width
        spread = np.ptp(self.X[cells.rows[self._sketch(cells)]] / 2, axis=1)
        with np.errstate(over="ignore"):
            return (spread / width).argmax(axis=1), no_direction

    def _fit(self, cells: Cells, axis: Array, direction: Array) -> tuple[Array, Array]:
        """Coordinates, and thresholds with points on both sides. Moves `axis` past flat ones."""
        values = coordinate(self.X, cells, axis, direction)
        least = np.minimum.reduceat(values, cells.starts)
        most = np.maximum.reduceat(values, cells.starts)
        for _ in range(self.X.shape[1]):
            if not (flat := least == most).any():
                break
            axis[flat] = split_axis(axis[flat], self.X.shape[1])
            again = cells.where(flat)
            values[cells.per_row(flat)] = new = coordinate(
                self.X, again, axis[flat], direction[flat]
            )
            least[flat] = np.minimum.reduceat(new, again.starts)
            most[flat] = np.maximum.reduceat(new, again.starts)
        lower, upper = np.sort(values[self._sketch(cells)])[:, CUT_RANKS[self.tree]].T
        middle = np.clip(least / 2 + most / 2, lower, upper)
        return values, np.maximum(middle, np.nextafter(least, most))


def data_diameters(
    points: ArrayLike, depth: int, *, tree: str = "dyadic", scale: bool = False, rng: Any = 0
) -> Array:
    """The largest distance within any cell, for each sample and each level from 0 to `depth`.

    `points` has shape (trials, m, d) and the result (trials, depth + 1).
    """
    forest = Forest(as_samples(points), tree, scale, np.random.default_rng(rng))
    cells, diameters = forest.roots(), np.zeros((forest.trials, depth + 1))
    if forest.fixed:  # Duplicates move neither its cuts nor a diameter.
        rows = np.sort(distinct_rows(np.c_[cells.per_row(cells.ids), forest.X])[0])
        cells = Cells(cells.ids, np.bincount(rows // forest.m), rows)
    for longest in diameters.T:
        X, trial = forest.X.take(cells.rows, axis=0), cells.rows // forest.m
        low, high = (cells.per_row(f.reduceat(X, cells.starts)) for f in (np.minimum, np.maximum))
        reach = _lengths(np.maximum(X - low, high - X))  # To the farthest corner of the cell's box.
        peaks = np.flatnonzero(reach == cells.per_row(np.maximum.reduceat(reach, cells.starts)))
        outermost = X[peaks[np.searchsorted(peaks, cells.starts)]]
        np.maximum.at(longest, trial, _lengths(X - cells.per_row(outermost)))
        # Only points that reach farther than those pairs can beat them; try all their pairs.
        ends = reach > longest[trial]
        X, trial, cell = X[ends], trial[ends], cells.per_row(cells.ids)[ends]
        first, gap = np.arange(len(X)), 1
        while len(first := first[first + gap < len(X)]):
            first = first[cell[first] == cell[first + gap]]
            np.maximum.at(longest, trial[first], _lengths(X[first] - X[first + gap]))
            gap += 1
        if not reach.any():
            break
        cells = forest.split(cells.where(reach[cells.starts] > 0))
    return diameters


def _lengths(vectors: Array) -> Array:
    """Euclidean lengths, without the underflow of squares."""
    return np.asarray(reduce(np.hypot, np.abs(vectors).T))

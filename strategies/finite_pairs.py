"""A source and a target on the same atoms, with exact weight ratios and mixed PL."""

import math
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from boundcheck.impl import discrepancy
from boundcheck.impl.arrays import Columns, Floats, Ints, as_labels, as_points, as_weights
from boundcheck.impl.grouping import grid_boxes
from boundcheck.impl.tables import MAX_CELLS, check_size, combine, symmetric_differences

from .checks import check_range
from .finite import Atoms, read_labels
from .interface import TIE, Pair
from .rows import check_unit_cube, describe, merge_rows, to_unit_cube
from .steps import PLSteps


class AtomPair(Pair):
    """Two weightings of the same labelled points; either may give a point weight 0.

    >>> pair = AtomPair([0, 0.5, 1], source=[1, 2, 1], target=[1, 0, 1], labels=[0, 1, 0])
    >>> pair.weight_ratio(), pair.box_ratio(0.6), pair.target.phi(0.6), pair.mixed_phi(0.6)
    (0.5, 1.5, 0.0, 1.0)
    """

    source: Atoms
    target: Atoms
    recipe: str | None = None

    def __init__(
        self, points: ArrayLike, source: ArrayLike, target: ArrayLike, labels: ArrayLike
    ) -> None:
        count = len(as_points(points, "points"))
        self.source = Atoms(points, as_weights(source, count, "source"), labels)
        self.target = Atoms(points, as_weights(target, count, "target"), labels)
        self.points, self.labels = self.source.points, self.source.labels

    @classmethod
    def from_data(
        cls,
        X_source: ArrayLike,
        y_source: ArrayLike,
        X_target: ArrayLike,
        y_target: ArrayLike,
        *,
        positive: object = None,
    ) -> Self:
        """Two data sets, read as by `Atoms.from_data`. A point in both gets their pooled label."""
        source = as_points(X_source, "X_source")
        columns = Columns(X_source, source.shape[1])
        target = columns.points(X_target, "X_target")
        y = (
            as_labels(y_source, len(source), "y_source"),
            as_labels(y_target, len(target), "y_target"),
        )
        names, ones = read_labels(np.concatenate(y), positive)
        rows = np.concatenate([source, target])
        points, totals, labels, atom = merge_rows(rows, np.ones(len(rows)), ones)
        in_source = np.bincount(atom[: len(source)], minlength=len(points))
        pair = cls(points, in_source, totals - in_source, labels)
        pair.source.names = pair.target.names = names
        pair.source.columns = pair.target.columns = columns
        return pair

    def in_unit_cube(self) -> "AtomPair":
        """The same pair with each feature moved and stretched to span [0, 1] over both sides."""
        pair = AtomPair(to_unit_cube(self.points), *self._relative_weights, self.labels)
        pair.source.names = pair.target.names = self.source.names
        return pair

    def relabel(self, labels: ArrayLike) -> "AtomPair":
        """The same points and weights with other labels."""
        return AtomPair(self.points, *self._relative_weights, labels)

    @property
    def _relative_weights(self) -> tuple[Floats, Floats]:
        return self.source.relative_weights, self.target.relative_weights

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        return self.recipe or describe(
            "AtomPair", self.points, *self._relative_weights, self.labels
        )

    @cached_property
    def mixed_steps(self) -> PLSteps:
        """The whole of `mixed_phi`."""
        return self.target.steps_against(self.source)

    def mixed_phi(self, lam: float) -> float:
        return self.mixed_steps.phi(lam)

    def mixed_phi_plus(self, lam: float) -> float:
        return self.mixed_steps.phi_plus(lam)

    def mixed_phi_inverse(self, epsilon: float) -> float:
        return self.mixed_steps.phi_inverse(epsilon)

    def weight_ratio(self, sets: ArrayLike | None = None, eta: float = 0.0) -> float:
        """The weight ratio over the rows of a (sets, atoms) table, by default the single atoms.

        Only sets of target mass at least η count; it is infinite if there are none.
        """
        return float(discrepancy.weight_ratio(self.source.weights, self.target.weights, sets, eta))

    def a_distance(self, sets: ArrayLike) -> float:
        """The largest difference between the two masses of a row of the table (Definition 37)."""
        return float(discrepancy.a_distance(self.source.weights, self.target.weights, sets))

    def cells(self, side: float) -> Ints:
        """Each atom's box in algorithm A's grid [i·side, (i+1)·side), of ⌊1/side⌋ + 1 a side."""
        check_unit_cube(self.points)
        return grid_boxes(self.points, side)

    def grid_ratio(self, side: float, eta: float = 0.0) -> float:
        """The weight ratio over the boxes of one grid, that of `cells`."""
        box = self.cells(side)
        source, target = (np.bincount(box, weights) for weights in self._relative_weights)
        return float(discrepancy.weight_ratio(source, target, None, eta))

    def difference_ratio(self, table: ArrayLike, side: float | None = None) -> float:
        """The weight ratio over HΔH, for H given as a table of its labellings of the atoms.

        With `side`, over each such set cut by each box of `cells`: C_I of Theorem 55.
        """
        sets = symmetric_differences(table)
        if side is not None:
            box = self.cells(side)
            sets = combine(np.logical_and, sets, box == np.unique(box)[:, None])
        return self.weight_ratio(sets)

    def box_ratio(self, side: float | None = None, eta: float = 0.0) -> float:
        check_range(eta, "eta", 0, math.inf, "[)")
        if side is None and eta == 0:  # A small enough box holds one atom.
            return self.weight_ratio()
        if side is not None:
            check_range(side, "side", 0, 1, "(]")
            check_unit_cube(self.points)
        order = np.argsort(self.points[:, -1])
        *axes, last = self.points[order].T
        weights = np.array([self.source.weights[order], self.target.weights[order]])
        slabs = np.ones((1, len(self)), bool)
        for x in axes:
            start, stop = _windows(np.sort(x), side)
            check_size(len(start) * slabs.size, MAX_CELLS, "This box ratio", "boxes × atoms")
            rank = np.argsort(np.argsort(x))
            slabs = combine(
                np.logical_and, slabs, (start[:, None] <= rank) & (rank < stop[:, None])
            )
            slabs = slabs[(slabs & (weights[1] > 0)).any(axis=1)]
        start, stop = _windows(last, side)
        check_size(len(slabs) * len(start), MAX_CELLS / 25, "This box ratio", "boxes")
        # A box is a difference of two running sums, so light atoms are summed apart from heavy.
        sums = np.zeros((2, len(slabs), len(self) + 1), np.longdouble)
        source, target = masses = np.zeros((2, len(slabs), len(start)))
        bands = np.abs(np.frexp(weights)[1]) // 20
        for band in np.unique(bands):
            alike = np.where(bands == band, weights, 0)
            np.cumsum(alike[:, None] * slabs, axis=2, dtype=sums.dtype, out=sums[..., 1:])
            masses += sums[..., stop] - sums[..., start]
        heavy = discrepancy.heavy_sets(target, eta)
        return float(np.min(source[heavy] / target[heavy], initial=math.inf))


def _windows(x: Floats, side: float | None) -> tuple[Ints, Ints]:
    """The ranges [start, stop) of sorted coordinates that an interval of this length can hold."""
    if side is None:
        edges = np.append(np.unique(x, return_index=True)[1], len(x))
        check_size(len(edges) ** 2 / 2, MAX_CELLS / 25, "This box ratio", "boxes")
        first, second = np.triu_indices(len(edges), 1)
        return edges[first], edges[second]
    # The contents change only where an end passes a point; opening an end gives what lies between.
    lows = np.concatenate([x, x - side, [0, 1]]).clip(0, 1 - side)
    nudges = np.array([[-TIE], [TIE]]) * side
    start, stop = np.searchsorted(x, lows + nudges), np.searchsorted(x, lows + side + nudges)
    return np.divmod(np.unique(start[:, None] * (len(x) + 1) + stop), len(x) + 1)

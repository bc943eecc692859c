"""What every hypothesis class offers, and the two finite ones."""

import itertools
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .arrays import (
    Bools,
    Columns,
    Floats,
    Ints,
    as_bits,
    as_labels,
    as_points,
    as_weights,
    check_count,
)
from .grouping import distinct_rows
from .search import Search
from .tables import (
    as_table,
    distinct_labellings,
    minimizers,
    sauer_bound,
    split_weights,
    vc_dimension,
)


@dataclass(frozen=True)
class Hypothesis(ABC):
    """A 0/1 classifier. It checks points against the columns that it was fitted on, if any."""

    columns: Columns | None = field(default=None, kw_only=True, repr=False, compare=False)

    def predict(self, X: ArrayLike) -> Bools:
        return self._predict(self.columns.points(X) if self.columns else as_points(X))

    @abstractmethod
    def _predict(self, points: Floats) -> Bools: ...


class HypothesisClass(ABC):
    """A set of 0/1 classifiers. A subclass sees only distinct points, sorted if on a line."""

    @property
    @abstractmethod
    def vc_dimension(self) -> int:
        """The VC dimension, or an upper bound on it where `vc_is_exact` is false."""

    @property
    def vc_is_exact(self) -> bool:
        return True

    def growth(self, m: int) -> int:
        """The most labellings of m points: exact where that is known, else an upper bound."""
        return self._growth(int(m)) if check_count(m, "m", 0) else 1

    def behaviours(self, X: ArrayLike) -> Bools:
        """Every distinct labelling of the points by the class: (labellings, points)."""
        points = self.points(X)
        first, group = distinct_rows(points)
        return distinct_labellings(self._behaviours(points[first])[:, group])

    def erm(self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> Hypothesis:
        """A hypothesis with the least weighted error on 0/1 labels."""
        points = self.points(X)
        return replace(self._erm(*tally(points, y, weights)), columns=Columns(X, points.shape[1]))

    def points(self, X: ArrayLike, name: str = "X") -> Floats:
        """X as points of the class's domain."""
        dimension = getattr(self, "d", None)
        return Columns((), dimension).points(X, name) if dimension else as_points(X, name)

    def _growth(self, m: int) -> int:
        return sauer_bound(m, self.vc_dimension)

    @abstractmethod
    def _behaviours(self, points: Floats) -> Bools: ...

    @abstractmethod
    def _erm(self, points: Floats, gains: Floats) -> Hypothesis:
        """A hypothesis whose positive points have the largest total gain."""


def tally(points: Floats, y: ArrayLike, weights: ArrayLike | None) -> tuple[Floats, Floats]:
    """The distinct points that lean to a label, and their weight on 1 less their weight on 0."""
    labels = as_bits(as_labels(y, len(points)), "y")
    zeros, ones = split_weights(labels, as_weights(weights, len(points)))
    first, group = distinct_rows(points)
    gains = np.subtract(np.bincount(group, ones), np.bincount(group, zeros), dtype=float)
    leaning = gains != 0 if gains.any() else slice(1)
    return points.take(first[leaning], axis=0), gains[leaning]


def best_row(table: Bools, gains: Floats) -> int:
    """The row whose positive atoms have the largest total gain."""
    return int(minimizers(table, np.maximum(-gains, 0), np.maximum(gains, 0)))


@dataclass(frozen=True)
class Constant(Hypothesis):
    label: bool

    def _predict(self, points: Floats) -> Bools:
        return np.full(len(points), self.label)


@dataclass(frozen=True)
class Constants(HypothesisClass):
    """All 0 and all 1, on any domain."""

    @property
    def vc_dimension(self) -> int:
        return 1

    def _growth(self, m: int) -> int:
        return 2

    def _behaviours(self, points: Floats) -> Bools:
        return np.repeat([[False], [True]], len(points), axis=1)

    def _erm(self, points: Floats, gains: Floats) -> Constant:
        return Constant(bool(best_row(self._behaviours(points), gains)))


@dataclass(frozen=True)
class TableRow(Hypothesis):
    index: int
    owner: "FiniteClass" = field(repr=False)

    def _predict(self, points: Floats) -> Bools:
        return np.asarray(self.owner.table[self.index, self.owner.atoms(points)])


class FiniteClass(HypothesisClass):
    """Any class on a finite domain: row i of the table labels the points as hypothesis i does."""

    def __init__(self, points: ArrayLike, table: ArrayLike) -> None:
        self.domain, self.table = as_points(points, "points").copy(), as_table(table).copy()
        count, self.d = self.domain.shape
        if self.table.shape[1] != count:
            raise ValueError(f"table must have {count} columns, got {self.table.shape[1]}")
        first, group = distinct_rows(self.domain)
        if not np.array_equal(self.table, self.table[:, first[group]]):
            raise ValueError("table must give copies of a point the same label")
        self._search = Search(self.domain)

    def atoms(self, X: ArrayLike) -> Ints:
        """Each point's column in the table."""
        points = self.points(X)
        atoms = self._search.nearest(points)
        outside = ~np.isclose(self.domain[atoms], points, rtol=1e-14, atol=0).all(axis=1)
        if outside.any():
            raise ValueError(
                f"X holds {points[outside][0].tolist()}, not one of the class's points"
            )
        return atoms

    @cached_property
    def vc_dimension(self) -> int:
        return vc_dimension(self.table)

    def _growth(self, m: int) -> int:
        rows, count = distinct_labellings(self.table), len(self.domain)
        m = min(m, count)
        if m < count and math.comb(count, m) * (len(rows) + 100) > 10**6:
            return min(len(rows), super()._growth(m))
        subsets = itertools.combinations(range(count), m)
        return max(len(distinct_labellings(rows[:, subset])) for subset in subsets)

    def _behaviours(self, points: Floats) -> Bools:
        return self.table[:, self.atoms(points)]

    def _erm(self, points: Floats, gains: Floats) -> TableRow:
        return TableRow(best_row(self._behaviours(points), gains), self)

    def __repr__(self) -> str:
        return f"FiniteClass({self.domain.tolist()}, {self.table.astype(int).tolist()})"

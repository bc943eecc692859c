"""Learning from PLAL's labels (Urner 2013, Section 6.5)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Columns, as_numbers
from .labeling import BatchLabeling, Labeling, Oracle, Partition, plal
from .learners import Learner, TwoStage
from .neighbors import NearestNeighbor
from .search import squared_distances
from .trees import Array

MOST_PAIRS = 8192  # Past this many distances in one cell, a search structure pays for itself.


@dataclass
class _Known:
    """A first stage whose work is already done."""

    labels: Array

    def fit(self, X: Any, y: Any) -> None: ...

    def predict(self, X: Any) -> Array:
        return self.labels


class AfterPLAL:
    """Label a sample with PLAL, then fit a copy of `learner` (ERM, RLM or any classifier) to it.

    `options` go to `plal`. After `fit`, `labeling` is its result and `student` the fitted copy.
    """

    def __init__(self, learner: Learner, **options: Any) -> None:
        self.learner, self.options = learner, options

    def fit(self, X: ArrayLike, oracle: Oracle) -> Self:
        self.labeling = plal(X, oracle, **self.options)
        labels = self.labeling.labels
        self._stages = TwoStage(_Known(labels), self.learner).fit(X, labels, X)
        self.columns, self.student = self._stages.columns, self._stages.student
        return self

    def predict(self, X: ArrayLike) -> Array:
        Columns.of(self)
        return self._stages.predict(X)


class NearestInCell:
    """NN∘PLAL: the label of the nearest sample point within the same final cell.

    `options` go to `plal`, and after `fit` its result is `labeling`.
    """

    def __init__(self, **options: Any) -> None:
        self.options = options

    def fit(self, X: ArrayLike, oracle: Oracle) -> Self:
        self.labeling = plal(X, oracle, **self.options)
        forest = self.labeling.partition.forest
        forest.X = forest.X.copy()  # The caller may reuse the array.
        self.columns = Columns(X, forest.X.shape[1])
        return self

    def predict(self, X: ArrayLike) -> Array:
        points = Columns.of(self).points(X)
        labels: Array = nearest_in_cell(self.labeling, points)[0]
        return labels


def nearest_in_cell(run: Labeling | BatchLabeling, X: ArrayLike) -> Array:
    """NN∘PLAL's labels, (trials, n), for points of shape (n, d) or (trials, n, d).

    A point whose cell is empty looks in the parent cell. Of equally near rows the earliest wins.
    """
    partition, forest = run.partition, run.partition.forest
    points = forest.in_each_trial(X)
    cell = forest.locate(points).ravel()
    points = points.reshape(len(cell), -1)
    members, starts = _members(partition)
    start, size = starts[cell], np.where(partition.homogeneous[cell], 1, partition.size[cell])
    crowded = (size > 1) & (size * np.bincount(cell)[cell] > MOST_PAIRS)

    nearest, least = members[start], np.full(len(cell), np.inf)
    pending, rank = np.flatnonzero(~crowded), 0
    while len(pending := pending[size[pending] > max(rank, 1)]):
        rows = members[start[pending] + rank]
        distance, known = squared_distances(forest.X[rows], points[pending]), least[pending]
        better = (distance < known) | ((distance == known) & (rows < nearest[pending]))
        nearest[pending[better]], least[pending[better]] = rows[better], distance[better]
        rank += 1

    rest = np.flatnonzero((size > 1) & np.isinf(least))
    rest = rest[np.argsort(cell[rest])]
    for group in np.split(rest, np.flatnonzero(np.diff(cell[rest], prepend=-1)))[1:]:
        rows = np.sort(members[start[group[0]] :][: size[group[0]]])
        nearest[group] = NearestNeighbor().fit(forest.X[rows], rows).predict(points[group])
    return run.labels.ravel()[nearest].reshape(forest.trials, -1)


def _members(partition: Partition) -> tuple[Array, Array]:
    """The rows in an order that keeps every cell together, and where each cell starts in it."""
    forest = partition.forest
    sizes = np.append(partition.size, 0)  # The last entry is for empty children, numbered -1.
    starts = np.arange(len(sizes)) * forest.m  # Right for the roots.
    for cuts in forest.cuts:
        left, right = cuts.children
        starts[left] = starts[cuts.ids]
        starts[right] = starts[cuts.ids] + sizes[left]
    return np.argsort(starts[partition.cell]), starts


def statistical_query(query: Callable[[Any, Array], ArrayLike], X: Any, run: Labeling) -> float:
    """The mean of `query(X, labels)`, a value in [0, 1] for each row, under PLAL's labels.

    If the run kept its guarantee, every such answer is within epsilon of the true labels' answer.
    """
    if len(X) != len(run.labels):
        raise ValueError(f"X must have the run's {len(run.labels)} rows, got {len(X)}")
    values = as_numbers(query(X, run.labels.copy()), "the query's answer")
    if values.shape != run.labels.shape:
        raise ValueError(f"query must return {len(X)} values, got shape {values.shape}")
    if values.min() < 0 or values.max() > 1:
        raise ValueError(f"query must stay in [0, 1], got {values.min()} to {values.max()}")
    return float(values.mean())

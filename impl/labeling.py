"""PLAL: label a whole sample from few label queries (Urner 2013, Algorithm 1).

With probability at least 1 - delta, at most an epsilon-fraction of the labels is wrong, for any
points, any tree here and any number of classes. How many labels that takes depends on the data.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import as_labels, as_points, check_fraction, whole
from .grouping import distinct_rows
from .trees import Array, Cells, Forest, as_samples, ranges

Oracle = Callable[[Array], ArrayLike]
QueryNumbers = Callable[[int, float, float], int]


def printed_query_numbers(level: int, epsilon: float, delta: float) -> int:
    """q_k as printed, rounded up. Its union bound adds up to 4·delta, not delta."""
    return whole((level * math.log(4) - math.log(delta)) / epsilon)


def repaired_query_numbers(level: int, epsilon: float, delta: float) -> int:
    """⌈(2k ln 2 + ln(4/delta)) / epsilon⌉, for which the error bound holds."""
    return printed_query_numbers(level + 1, epsilon, delta)


def rows_to_check(cells: Cells, q: int) -> Cells:
    """The first `q` rows of each cell, or all that it has."""
    if (cells.sizes <= q).all():
        return cells
    sizes = np.minimum(cells.sizes, q)
    return Cells(cells.ids, sizes, cells.rows[ranges(cells.starts, sizes)])


def shuffle_front(cells: Cells, q: int, shuffled: Array, rng: np.random.Generator) -> None:
    """Make each cell's first `q` rows those of a uniformly random order, and mark them `shuffled`.

    A large cell is shuffled only a part at a time: rows left in memory order are faster to read.
    """
    if (cells.sizes <= q).all():
        return
    front = rows_to_check(cells, q)
    ready = np.add.reduceat(shuffled[front.rows], front.starts, dtype=np.intp)
    for i in np.flatnonzero((ready < q) & (cells.sizes > q)):
        rest = cells.rows[cells.starts[i] + ready[i] : cells.starts[i] + cells.sizes[i]]
        count = min(len(rest), max(q, len(rest) // 64, 4096))
        picks = rng.choice(len(rest), count, replace=False)
        picked = rest[picks]
        if count < len(rest):
            rest[count:] = np.delete(rest, picks)
        rest[:count], shuffled[picked] = picked, True


def rows_to_ask(rows: Array, queried: Array) -> Array:
    """Those of `rows` whose label is not known from an earlier level."""
    return rows.compress(~queried.take(rows))


def is_homogeneous(checked: Cells, seen: Array) -> Array:
    """For each cell, whether the labels seen in it (one per checked row) are all the same."""
    return checked.constant(seen)


def cell_label(checked: Cells, seen: Array) -> Array:
    """For each cell, the label that its unqueried rows get if it is homogeneous."""
    return seen[checked.starts]


@dataclass(frozen=True, eq=False)
class Partition:
    """Where a run ended: `cell` has an entry per row, the other arrays one per cell of `forest`.

    A cell is `homogeneous` if it had its full q_k points and their labels agreed.
    """

    forest: Forest
    cell: Array
    level: Array
    size: Array
    homogeneous: Array


@dataclass(frozen=True, eq=False)
class Labeling:
    """A label for each row, and the indices of the rows that were asked for, ascending."""

    labels: Array
    queried: Array
    partition: Partition = field(repr=False)


@dataclass(frozen=True, eq=False)
class BatchLabeling:
    """Independent runs. Arrays have shape (trials, m), or (trials,) where they count queries."""

    labels: Array
    queried: Array
    queries: Array
    partition: Partition = field(repr=False)

    @property
    def cell(self) -> Array:
        """The number of each point's final cell; no two trials share a number."""
        return self.partition.cell.reshape(self.labels.shape)

    @property
    def level(self) -> Array:
        """The level of each point's final cell."""
        return self.partition.level[self.cell]

    @property
    def homogeneous(self) -> Array:
        """Whether each point's final cell was declared homogeneous."""
        return self.partition.homogeneous[self.cell]

    @property
    def distinct_queries(self) -> Array:
        """The queries that each trial pays for if labels are cached by location."""
        forest, rows = self.partition.forest, np.flatnonzero(self.queried)
        trial = rows // forest.m
        first, _ = distinct_rows(np.c_[trial, forest.X[rows]])
        return np.bincount(trial[first], minlength=forest.trials)

    def in_homogeneous_cell(self, X: ArrayLike) -> Array:
        """Whether new points, (n, d) or (trials, n, d), lie in a cell declared homogeneous."""
        return self.partition.homogeneous[self.partition.forest.locate(X)]


class _Answers:
    """What the oracle has said so far."""

    def __init__(self, oracle: Oracle, n: int) -> None:
        self.oracle = oracle
        self.queried = np.zeros(n, bool)
        self.labels: Array = np.empty(0)

    def ask(self, rows: Array) -> None:
        rows = rows_to_ask(rows, self.queried)
        if not len(rows):
            return
        new = as_labels(self.oracle(rows.astype(np.intp)), len(rows), "the oracle's answer")
        if not len(self.labels):
            self.labels = np.zeros(len(self.queried), new.dtype)
        # Widen for longer strings, but never let numpy turn numbers into text.
        kinds = {self.labels.dtype.kind, new.dtype.kind}
        alike = len(kinds) == 1 or kinds <= set("biuf")
        dtype = np.result_type(self.labels, new) if alike else np.dtype(object)
        self.labels = self.labels.astype(dtype, copy=False)
        self.labels[rows] = new
        self.queried[rows] = True


def _run(
    forest: Forest,
    oracle: Oracle,
    epsilon: float,
    delta: float,
    query_numbers: QueryNumbers,
    shuffle: bool,
) -> tuple[Array, Array, Partition]:
    """Algorithm 1 on every tree of the forest: labels, the mask of queried rows, and the cells."""
    check_fraction(epsilon, "epsilon")
    check_fraction(delta, "delta")
    active = forest.roots()
    answers = _Answers(oracle, len(active.rows))
    shuffled = np.zeros(len(active.rows), bool)
    finished: list[Cells] = []
    history: list[tuple[Array, ...]] = []
    q = 1
    while True:
        level = len(history)
        # Never fewer than before, so that the checked rows include every label seen in a cell.
        q = max(q, min(query_numbers(level, epsilon, delta), forest.m + 1))
        if shuffle:
            shuffle_front(active, q, shuffled, forest.rng)
        checked = rows_to_check(active, q)
        answers.ask(checked.rows)
        seen = answers.labels[checked.rows]
        agree = is_homogeneous(checked, seen)
        declared = agree & (active.sizes >= q)
        label = cell_label(checked, seen)
        history.append((np.full(len(agree), level), active.sizes, declared, label))

        split = ~agree & (active.sizes > q)
        # Duplicates that disagree would stay together, and mixed, until all were asked for.
        if (stuck := forest.coincide(active, among=split)).any():
            answers.ask(active.where(stuck).rows)
            split &= ~stuck
        finished.append(active.where(~split))
        if not split.any():
            break
        active = active.where(split)
        active = forest.split(active)

    final_cell = np.empty(len(shuffled), active.rows.dtype)
    for cells in finished:
        final_cell[cells.rows] = cells.per_row(cells.ids.astype(final_cell.dtype))
    levels, sizes, homogeneous, cell_labels = zip(*history, strict=True)
    labels = np.concatenate(cell_labels, dtype=answers.labels.dtype)[final_cell]
    np.copyto(labels, answers.labels, where=answers.queried)
    tables = map(np.concatenate, (levels, sizes, homogeneous))
    return labels, answers.queried, Partition(forest, final_cell, *tables)


def _by_position(oracle: Oracle, X: Any) -> Oracle:
    """The oracle, refusing `y[rows]` on a Series whose shuffled index makes that other rows."""
    if not hasattr(X, "iloc") or X.index.dtype.kind not in "iu":
        return oracle

    def checked(rows: Array) -> ArrayLike:
        answer: Any = oracle(rows.copy())
        indexed_by_rows = hasattr(answer, "iloc") and np.array_equal(answer.index, rows)
        if indexed_by_rows and not np.array_equal(X.index[rows], rows):
            raise ValueError(
                "the oracle's answer is indexed by the row positions, which are not X's index "
                "labels: write y.iloc[rows].to_numpy(), not y[rows] or y.loc[rows]"
            )
        return answer  # type: ignore[no-any-return]

    return checked


def plal(
    X: ArrayLike,
    oracle: Oracle,
    epsilon: float = 0.1,
    delta: float = 0.05,
    rng: Any = 0,
    *,
    tree: str = "dyadic",
    query_numbers: QueryNumbers = repaired_query_numbers,
    scale: bool = True,
    shuffle: bool = True,
) -> Labeling:
    """Label every row of `X`, asking `oracle(row_indices) -> labels` for as few as it can.

    The oracle is called with non-empty batches, and never twice for a row. `tree` is "dyadic",
    "kd" or "rp". `scale=False, shuffle=False` runs Algorithm 1 as printed, whose guarantee needs
    rows drawn independently from one distribution on the unit cube.

    >>> x = np.linspace(0, 50, 10_000)
    >>> result = plal(x, lambda rows: np.where(x[rows] < 25, "near", "far"))
    >>> result.labels[[0, -1]].tolist(), len(result.queried)
    (['near', 'far'], 116)
    """
    if not callable(oracle):
        raise TypeError(f"oracle must be a function of row indices, got a {type(oracle).__name__}")
    forest = Forest(as_points(X, "X")[None], tree, scale, np.random.default_rng(rng))
    oracle = _by_position(oracle, X)
    labels, queried, partition = _run(forest, oracle, epsilon, delta, query_numbers, shuffle)
    return Labeling(labels, np.flatnonzero(queried), partition)


def plal_batch(
    points: ArrayLike,
    true_labels: ArrayLike,
    epsilon: float = 0.1,
    delta: float = 0.05,
    rng: Any = 0,
    *,
    tree: str = "dyadic",
    query_numbers: QueryNumbers = repaired_query_numbers,
    scale: bool = False,
    shuffle: bool = False,
) -> BatchLabeling:
    """Run PLAL on each sample of `points` (trials, m, d), with `true_labels` (trials, m) as oracle.

    This is for simulations, so by default it neither scales nor shuffles. With another tree or
    either option, pass the sampler's `rng` to keep successive batches independent.
    """
    forest = Forest(as_samples(points), tree, scale, np.random.default_rng(rng))
    truth, shape = np.asarray(true_labels), (forest.trials, forest.m)
    if truth.shape != shape:
        raise ValueError(f"true_labels must have shape {shape}, got {truth.shape}")
    truth, queries = truth.ravel(), np.zeros(forest.trials, np.intp)

    def oracle(rows: Array) -> Array:
        queries[:] += np.bincount(rows // forest.m, minlength=forest.trials)
        return truth[rows]

    labels, queried, partition = _run(forest, oracle, epsilon, delta, query_numbers, shuffle)
    return BatchLabeling(labels.reshape(shape), queried.reshape(shape), queries, partition)

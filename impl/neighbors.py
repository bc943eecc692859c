"""The nearest-neighbour rule (Urner 2013, Definition 11), for one sample or a batch of trials."""

from collections.abc import Callable
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Columns, Floats, Ints, Labels, as_labels, as_numbers, as_points
from .search import Search, TreeSearch


class NearestNeighbor:
    """Label a point like the nearest training row; of equally near rows, like the earliest.

    >>> NearestNeighbor().fit([0, 2], ["a", "b"]).predict([0.5, 1, 9]).tolist()
    ['a', 'a', 'b']
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points = as_points(X)
        self.labels = as_labels(y, len(points)).copy()
        self.columns = Columns(X, points.shape[1])
        self.search = Search(points)
        return self

    def neighbors(self, X: ArrayLike) -> Ints:
        """The training row that is nearest to each point."""
        queries = Columns.of(self).points(X)
        return self.search.nearest(queries)

    def predict(self, X: ArrayLike) -> Labels:
        rows = self.neighbors(X)
        return self.labels[rows]

    def __repr__(self) -> str:
        return "NearestNeighbor()"


class _Rankings:
    """Each query's nearest atoms in order, worked out as far as they are asked for."""

    def __init__(self, atoms: bytes, queries: bytes, dimension: int) -> None:
        self.tree = TreeSearch(np.frombuffer(atoms).reshape(-1, dimension))
        self.queries = np.frombuffer(queries).reshape(-1, dimension)
        self.known: dict[int, tuple[Ints, Ints]] = {}

    def first(self, k: int, wanted: Ints) -> tuple[Ints, Ints]:
        """`TreeSearch.ranked` for the `wanted` queries."""
        if k not in self.known:
            count = len(self.queries)
            self.known[k] = np.empty((count, min(k, self.tree.tree.n)), np.intp), np.full(count, -1)
        ranking, settled = self.known[k]
        if len(new := wanted[settled[wanted] < 0]):
            ranking[new], settled[new] = self.tree.ranked(self.queries[new], k)
        return ranking[wanted], settled[wanted]


_rankings = lru_cache(maxsize=1)(_Rankings)  # A case runs batch after batch on the same atoms.


def nearest_seen(
    support_points: ArrayLike, seen: ArrayLike, queries: ArrayLike | None = None
) -> Ints:
    """The nearest seen atom, (trials, queries), from (trials, atoms) counts or flags.

    The queries default to the atoms. Of equally near atoms the earliest wins.
    """
    atoms = as_points(support_points, "support_points")
    targets = atoms
    if queries is not None:
        targets = Columns(support_points, atoms.shape[1]).points(queries, "queries")
    flags = np.asarray(seen) > 0
    if flags.ndim != 2 or flags.shape[1] != len(atoms):
        raise ValueError(f"seen must have shape (trials, {len(atoms)}), got {flags.shape}")
    if not flags.any(axis=1).all():
        raise ValueError("seen must hold at least one atom in every trial")

    by_atom = np.ascontiguousarray(flags.T)
    rankings = _rankings(atoms.tobytes(), targets.tobytes(), atoms.shape[1])
    found = np.empty((len(targets), len(flags)), np.intp)
    pending = np.arange(len(targets))
    for k in (16, 64, 250):
        ranking, settled = rankings.first(k, pending)
        rank = first_seen(by_atom, ranking)
        starts = np.arange(0, ranking.size, ranking.shape[1])
        found[pending] = ranking.take(starts[:, None] + rank, mode="clip")
        pending = pending[rank.max(axis=1, initial=0) >= settled]
        if not len(pending):
            return found.T
    # These queries are far from all that some trial saw: searching the sample is cheaper.
    for trial, row in enumerate(flags):
        sample = np.flatnonzero(row)
        found[pending, trial] = sample[Search(atoms[sample]).nearest(targets[pending])]
    return found.T


def first_seen(by_atom: Bools, ranking: Ints) -> np.ndarray:
    """How many atoms at the head of each query's ranking each trial missed: (queries, trials)."""
    missed = np.ones((len(ranking), by_atom.shape[1]), bool)
    rank = np.zeros(missed.shape, np.uint8)
    for atoms in ranking.T:
        np.greater(missed, by_atom.take(atoms, axis=0), out=missed)
        if not missed.any():
            break
        rank += missed.view(np.uint8)
    return rank


def voronoi_cells(
    samples: ArrayLike, labels: ArrayLike | Callable[[Floats], Labels]
) -> tuple[Floats, Labels]:
    """The rule on a line for (trials, m) samples: sorted cuts (trials, m-1) and labels (trials, m).

    Label i holds from cut i-1 to cut i; the outer cells are unbounded. `labels` is an array like
    `samples` or, faster, a function of the points.
    """
    points = as_numbers(samples, "samples")
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(f"samples must have shape (trials, m) with m ≥ 1, got {points.shape}")
    line = np.sort(points, axis=1)
    repeated = line[:, 1:] == line[:, :-1]
    if callable(labels):
        cells = np.asarray(labels(line))
    elif np.shape(labels) == points.shape:
        order = np.argsort(points, axis=1, kind="stable" if repeated.any() else None)
        cells = np.take_along_axis(np.asarray(labels), order, axis=1)
    else:
        raise ValueError(f"labels must have shape {points.shape}, got {np.shape(labels)}")
    if repeated.any():  # The earliest copy of a point speaks for all of them.
        own = np.pad(~repeated, ((0, 0), (1, 0))) * np.arange(line.shape[1])
        cells = np.take_along_axis(cells, np.maximum.accumulate(own, axis=1), axis=1)
    return (line[:, 1:] + line[:, :-1]) / 2, cells

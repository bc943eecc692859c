"""Exact nearest-neighbour search. Of equally near points, every path picks the earliest."""

import numpy as np

from .arrays import Floats, Ints
from .grouping import distinct_rows


def squared_distances(points: Floats, queries: Floats) -> Floats:
    """Squared distances along the last axis, from differences so that an offset costs nothing."""
    gaps = points - queries
    return np.asarray(np.einsum("...i,...i->...", gaps, gaps))


def choose(candidates: Ints, distances: Floats) -> Ints:
    """The earliest of the nearest candidates, which lie along the first axis."""
    nearest = distances == distances.min(axis=0)
    return np.asarray(np.where(nearest, candidates, np.iinfo(np.intp).max).min(axis=0))


class LineSearch:
    """Binary search among points on a line."""

    def __init__(self, points: Floats) -> None:
        self.rows = distinct_rows(points)[0]
        self.line = points[self.rows, 0]

    def nearest(self, queries: Floats) -> Ints:
        order = np.argsort(queries[:, 0])  # Sorted queries walk the line once, within the cache.
        x = queries[order, 0]
        above = np.searchsorted(self.line[:-1], x)
        sides = np.stack([np.maximum(above - 1, 0), above])
        found = np.empty_like(order)
        found[order] = choose(self.rows[sides], np.abs(self.line[sides] - x))
        return found


class TreeSearch:
    """A k-d tree, for few dimensions."""

    def __init__(self, points: Floats) -> None:
        from scipy.spatial import cKDTree

        self.rows = _in_cell_order(points)
        self.tree = cKDTree(points[self.rows], leafsize=24, balanced_tree=False)

    def ranked(self, queries: Floats, k: int) -> tuple[Ints, Ints]:
        """Each query's k nearest rows in order, and how many of them no further row ties with."""
        k = min(k, self.tree.n)
        distances, found = (a.reshape(-1, k) for a in self.tree.query(queries, k))
        if not np.isfinite(distances).all():
            raise ValueError("distances between the points overflow; rescale the features")
        rows = self.rows[found]
        tied = np.flatnonzero((distances[:, 1:] == distances[:, :-1]).any(axis=1))
        rows[tied] = np.take_along_axis(rows[tied], np.lexsort((rows[tied], distances[tied])), 1)
        if k == self.tree.n:
            return rows, np.full(len(rows), k)
        return rows, (distances < distances[:, -1:]).sum(axis=1)

    def nearest(self, queries: Floats) -> Ints:
        found = np.empty(len(queries), np.intp)
        pending, k = _in_cell_order(queries), 2
        while len(pending):
            unsettled = []
            for block in np.array_split(pending, 1 + len(pending) * k // 2**20):
                rows, settled = self.ranked(queries[block], k)
                found[block] = rows[:, 0]
                unsettled.append(block[settled == 0])
            pending, k = np.concatenate(unsettled), 3 * k
        return found


def _in_cell_order(points: Floats) -> Ints:
    """An order that keeps near points together, so that a large tree is read from the cache."""
    n, d = points.shape
    if n < 4096:
        return np.arange(n)
    parts = 2 ** max(1, 16 // d)
    cell = np.zeros(n, np.uint16)
    for column in points.T[:16]:
        low, high = np.quantile(column[:: n // 512], [0.01, 0.99])
        position = (column - low) * (parts / (high - low or 1))
        cell = cell * parts + np.clip(position, 0, parts - 1).astype(np.uint16)
    return np.argsort(cell, kind="stable")


class BlockSearch:
    """Matrix products in single precision, with every close call settled in double precision."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self.centre = np.median(points[:: 1 + len(points) // 16], axis=0)
        self.scale = max(points.max() - self.centre.min(), self.centre.max() - points.min()) or 1
        # Against a lifted query (q, 1), the row (-2p, |p|²) gives |p - q|² - |q|².
        self.lifted, self.norms = self._lift(points)
        self.lifted[:, :-1] *= -2
        self.lifted[:, -1] = self.norms**2

    def _lift(self, points: Floats) -> tuple[np.ndarray, Floats]:
        lifted = np.ones((len(points), points.shape[1] + 1), np.float32)
        np.divide(points - self.centre, self.scale, out=lifted[:, :-1])
        return lifted, np.sqrt(np.einsum("ij,ij->i", lifted[:, :-1], lifted[:, :-1]), dtype=float)

    def nearest(self, queries: Floats) -> Ints:
        found = np.empty(len(queries), np.intp)
        step = min(512, 64 + 2 * queries.shape[1])
        for start in range(0, len(queries), step):
            block = queries[start : start + step]
            with np.errstate(over="ignore", invalid="ignore"):  # An overflow is a close call.
                lifted, norms = self._lift(block)
                tiles = range(0, len(self.points), 4096)
                best = np.stack([self._in_tile(block, lifted, norms, tile) for tile in tiles])
            if len(best) > 1:
                distances = np.stack([squared_distances(self.points[b], block) for b in best])
                best = choose(best, distances)
            found[start : start + step] = best.ravel()
        return found

    def _in_tile(self, queries: Floats, lifted: np.ndarray, norms: Floats, start: int) -> Ints:
        from scipy.spatial.distance import cdist

        tile = slice(start, start + 4096)
        scores = lifted @ self.lifted[tile].T
        each, best = np.arange(len(scores)), scores.argmin(axis=1)
        # A point nearer than the best has at most this norm, which bounds its rounding error.
        reach = np.minimum(2 * norms + self.norms[tile][best], self.norms[tile].max())
        error = (lifted.shape[1] + 8) * 2.0**-22 * reach * (reach + 2 * norms) + 1e-30
        limit = scores[each, best] + error
        scores[each, best] = np.inf
        close = np.flatnonzero(~(scores.min(axis=1) > limit))
        if len(close):
            scores[each, best] = -np.inf
            rivals = np.flatnonzero(~(scores[close] > limit[close, None]).all(axis=0))
            distances = cdist(queries[close], self.points[tile][rivals], "sqeuclidean")
            best[close] = rivals[distances.argmin(axis=1)]
        return np.asarray(start + best)


class Search:
    """The fastest of the three searches for the points' shape."""

    def __init__(self, points: Floats) -> None:
        n, d = points.shape
        self.rows = np.arange(n)
        if d > 1 and not np.diff(np.sort(points[:, 0])).all():
            # Repeated points would all be ties, and would share one leaf of the tree.
            self.rows = np.sort(distinct_rows(points)[0])
        wide = d > 15 or len(self.rows) < 32 * 2**d
        self.path = (LineSearch if d == 1 else BlockSearch if wide else TreeSearch)(
            points[self.rows]
        )

    def nearest(self, queries: Floats) -> Ints:
        """The row of the nearest point to each query."""
        return self.rows[self.path.nearest(queries)]

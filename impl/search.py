"""Exact nearest-neighbour search. Of equally near points, every path picks the earliest."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints
from .grouping import distinct_rows, rough_order, stable_sort

Singles = NDArray[np.float32]
TILE = 4096
OVERFLOW = "distances between the points overflow; rescale the features"


def squared_distances(points: Floats, queries: Floats) -> Floats:
    """Squared distances along the last axis, from differences so that an offset costs nothing."""
    gaps = points - queries
    return np.asarray(np.einsum("...i,...i->...", gaps, gaps))


def choose(candidates: Ints, distances: Floats) -> Ints:
    """The earliest of the nearest candidates, which lie along the first axis."""
    farther = distances > distances.min(axis=0)
    return np.asarray((candidates + farther * 2**62).min(axis=0))


class LineSearch:
    """Binary search among points on a line."""

    def __init__(self, points: Floats) -> None:
        self.rows, self.line = stable_sort(points[:, 0])
        if not (rises := self.line[1:] > self.line[:-1]).all():
            firsts = np.append(True, rises)
            self.rows, self.line = self.rows[firsts], self.line[firsts]

    def nearest(self, queries: Floats) -> Ints:
        order = rough_order(queries[:, 0])
        found = np.empty_like(order)
        for start in range(0, len(order), 8192):  # Sorted blocks stay within the cache.
            block = order[start : start + 8192]
            x = queries[:, 0].take(block)
            low, high = np.searchsorted(self.line, [x.min(), x.max()])
            sides = np.searchsorted(self.line[low:high], x) + np.array([[low - 1], [low]])
            gaps = np.abs(self.line.take(sides, mode="clip") - x)
            found[block] = choose(self.rows.take(sides, mode="clip"), gaps)
        return found


class DirectSearch:
    """Every distance, for a handful of points."""

    def __init__(self, points: Floats) -> None:
        self.points = points

    def nearest(self, queries: Floats) -> Ints:
        from scipy.spatial.distance import cdist

        blocks = np.array_split(queries, 1 + len(queries) * len(self.points) // 2**16)
        return np.concatenate([cdist(q, self.points, "sqeuclidean").argmin(1) for q in blocks])


class TreeSearch:
    """A k-d tree, for few dimensions."""

    def __init__(self, points: Floats) -> None:
        from scipy.spatial import cKDTree

        self.rows = _in_cell_order(points)
        self.tree = cKDTree(
            points.take(self.rows, axis=0), leafsize=6 * points.shape[1] + 8, balanced_tree=False
        )

    def ranked(self, queries: Floats, k: int) -> tuple[Ints, Ints]:
        """Each query's k nearest rows in order, and how many of them no further row ties with."""
        k = min(k, self.tree.n)
        distances, found = (a.reshape(-1, k) for a in self.tree.query(queries, k))
        if not np.isfinite(distances).all():
            raise ValueError(OVERFLOW)
        rows = self.rows[found]
        tied = np.flatnonzero((distances[:, 1:] == distances[:, :-1]).any(axis=1))
        rows[tied] = np.take_along_axis(rows[tied], np.lexsort((rows[tied], distances[tied])), 1)
        if k == self.tree.n:
            return rows, np.full(len(rows), k)
        return rows, (distances < distances[:, -1:]).sum(axis=1)

    def nearest(self, queries: Floats) -> Ints:
        # Enough neighbours to get past most ties, and a radius that most queries need no more
        # than, which prunes the tree before any point is found.
        probes = self.tree.query(queries[:: 1 + len(queries) // 32], 8)[0]
        needs = np.sort([probes[:, 0], (probes == probes[:, :1]).sum(axis=1)])
        radius, ties = needs[:, -1 - len(probes) // 10]
        found = np.empty(len(queries), np.intp)
        jobs = [(_in_cell_order(queries), int(ties) + 1, (1.25 if ties == 1 else 1.001) * radius)]
        while jobs:
            pending, k, radius = jobs.pop()
            for block in np.array_split(pending, 1 + len(pending) * k // 2**18):
                distances, near = self.tree.query(
                    queries.take(block, axis=0), k, distance_upper_bound=radius + 1e-100
                )
                distances = np.ascontiguousarray(distances.T)
                found[block] = choose(self.rows.take(near.T, mode="clip"), distances)
                beyond = distances[0] >= (radius + 1e-100) * (1 - 1e-9)
                if beyond.any():
                    if radius == np.inf:
                        raise ValueError(OVERFLOW)
                    jobs.append((block[beyond], k, np.inf))
                if (tied := (distances[0] == distances[-1]) & ~beyond).any():
                    jobs.append((block[tied], 4 * k, 1.001 * distances[0, tied].max()))
        return found


def _in_cell_order(points: Floats) -> Ints:
    """An order that keeps near points together, so that a large tree is read from the cache."""
    n, d = points.shape
    if n < 4096:
        return np.arange(n)
    parts = 2 ** max(1, 16 // d)
    cell = np.zeros(n, np.uint16)
    for column in points.T[:16]:
        low, high = np.sort(column[:: n // 512])[[5, -6]]
        position = (column - low) * (parts / (high - low or 1))
        cell = cell * parts + np.clip(position, 0, parts - 1).astype(np.uint16)
    return np.argsort(cell, kind="stable")


class BlockSearch:
    """Matrix products in single precision, with every close call settled in double precision.

    A product that overflows or underflows counts as a close call.
    """

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, points: Floats) -> None:
        self.points = points
        self.centre = np.median(points[:: 1 + len(points) // 16], axis=0)
        self.lifted, self.norms = self._lift(points)
        self.lifted[:, -1] = self.norms**2

    def _lift(self, points: Floats) -> tuple[Singles, Singles]:
        """The centred points with a last coordinate of 1, and their norms without it."""
        lifted = np.ones((len(points), points.shape[1] + 1), np.float32)
        centred = np.subtract(points, self.centre, out=lifted[:, :-1])
        return lifted, np.sqrt(np.einsum("ij,ij->i", centred, centred))

    @np.errstate(over="ignore", invalid="ignore")
    def nearest(self, queries: Floats) -> Ints:
        found = np.empty(len(queries), np.intp)
        step = max(min(512, 64 + 2 * queries.shape[1]), 2**17 // len(self.points))
        for start in range(0, len(queries), step):
            block = queries[start : start + step]
            lifted, norms = self._lift(block)
            lifted[:, :-1] *= -2  # (-2q, 1) · (p, |p|²) is |p - q|² - |q|².
            tiles = range(0, len(self.points), TILE)
            best = np.stack([self._in_tile(block, lifted, norms, tile) for tile in tiles])
            if len(best) > 1:
                distances = np.stack([squared_distances(self.points[b], block) for b in best])
                best = choose(best, distances)
            found[start : start + step] = best.ravel()
        return found

    def _in_tile(self, queries: Floats, lifted: Singles, norms: Singles, start: int) -> Ints:
        from scipy.spatial.distance import cdist

        tile = slice(start, start + TILE)
        scores = lifted @ self.lifted[tile].T
        each, best = np.arange(len(scores)), scores.argmin(axis=1)
        # A point nearer than the best has at most this norm, which bounds its rounding error.
        reach = np.minimum(2 * norms + self.norms[tile][best], self.norms[tile].max())
        error = reach * (reach + 2 * norms) * ((lifted.shape[1] + 8) * 2.0**-22) + 1e-30
        limit = scores[each, best] + error
        scores[each, best] = np.inf
        close = np.flatnonzero(~(scores.min(axis=1) > limit))
        scores[each, best] = -np.inf
        for first in range(0, len(close), 8):
            few = close[first : first + 8]
            rivals = np.flatnonzero(~(scores[few] > limit[few, None]).all(axis=0))
            distances = cdist(queries[few], self.points[tile][rivals], "sqeuclidean")
            best[few] = rivals[distances.argmin(axis=1)]
        return np.asarray(start + best)


def _suits_a_tree(points: Floats) -> bool:
    """Whether the points are many for the number of dimensions that they really fill."""
    from scipy.spatial.distance import cdist

    n, d = points.shape
    if d > 15 or n < min(32 * 2**d, 1024):
        return False
    if n >= 32 * 2**d:
        return True
    # In D dimensions the distance to the k-th neighbour grows like k^(1/D).
    sample = points[:: n // 512]
    near = np.sort(cdist(sample[:: len(sample) // 24], sample), axis=1)[:, 1:9] + 1e-100
    return bool(np.log2(n / 32) * np.log(near[:, -1:] / near[:, :-1]).mean() > 1.3)


@np.errstate(over="ignore", invalid="ignore")
def scan(points: Floats, queries: Floats) -> Ints | None:
    """The nearest rows by one pass over the points, or None if rounding could decide any."""
    (n, d), each = points.shape, np.arange(len(queries))
    step, doubled, ones = max(2**16 // max(len(queries), d), 64), -2 * queries, np.ones(d)
    rows, scores, largest = [], [], 0.0
    for start in range(0, n, step):
        tile = points[start : start + step]
        norms, table = np.square(tile) @ ones, doubled @ tile.T
        table += norms  # |p - q|² - |q|².
        best = table.argmin(axis=1)
        rows.append(start + best)
        scores.append(table[each, best])
        table[each, best] = np.inf
        scores.append(table.min(axis=1))
        largest = max(largest, norms.max())
    first, second = np.sort(scores, axis=0)[:2]
    error = (largest + np.square(queries) @ ones) * (d + 8) * 2.0**-48 + 1e-290
    clear = (second - first > error).all()
    return np.array(rows)[np.argmin(scores[::2], axis=0), each] if clear else None


class Search:
    """The fastest search for these points, of which it keeps a copy."""

    def __init__(self, points: Floats) -> None:
        self.points = points.copy()
        self.rows: Ints | None = None
        # Building a structure costs about as much as scanning for this many queries.
        self.scans_left = 100 if points.shape[1] > 1 and len(points) >= 2048 else 0

    @cached_property
    def path(self) -> LineSearch | DirectSearch | TreeSearch | BlockSearch:
        points = self.points
        if points.shape[1] == 1:
            return LineSearch(points)
        if points.size < 256:
            return DirectSearch(points)
        if not np.diff(np.sort(points[:, 0])).all():
            # Repeated points would all be ties, and would share one leaf of the tree.
            self.rows = np.sort(distinct_rows(points)[0])
            points = points.take(self.rows, axis=0)
        return TreeSearch(points) if _suits_a_tree(points) else BlockSearch(points)

    def nearest(self, queries: Floats) -> Ints:
        """The row of the nearest point to each query."""
        self.scans_left -= len(queries) + 8
        if self.scans_left > 0 and len(queries):
            if (found := scan(self.points, queries)) is not None:
                return found
            self.scans_left = 0
        found = self.path.nearest(queries)
        return found if self.rows is None else self.rows[found]

"""The labellings that hyperplanes give a set of points, in any position, and how to find one."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats
from .classes import Hypothesis
from .tables import MAX_CELLS, check_size, distinct_labellings

MAX_PLANE_POINTS = 10_000


@dataclass(frozen=True)
class Halfspace(Hypothesis):
    """1 where normal · (x - origin) ≥ offset. An origin amid the data keeps the sum accurate."""

    normal: tuple[float, ...]
    offset: float
    origin: tuple[float, ...]

    def _predict(self, points: Floats) -> Bools:
        return np.asarray((points - self.origin) @ self.normal >= self.offset)


class Frame:
    """Points centred, and scaled to a spread of 1 with wild outliers set aside.

    A point within `flat` of a hyperplane lies on it: the gap is no more than rounding.
    """

    def __init__(self, points: Floats) -> None:
        self.points, self.origin = points, np.median(points, axis=0)
        self.spread = np.full(points.shape[1], np.inf)  # A constant column scales to 0.
        rounding = 16 * np.spacing(np.abs(self.origin))
        for axis, gaps in enumerate(np.abs(points - self.origin).T):
            real = gaps[gaps > 64 * rounding[axis]]
            if len(real):
                self.spread[axis] = real[real <= 1e8 * _usual(real)].max()
        self.flat = max(1e-11, float((rounding / self.spread).max()))
        self.scaled = (points - self.origin) / self.spread

    def directions(self) -> Floats:
        """Unit vectors, one dimension up, that hyperplanes through 0 split like the points."""
        vectors = np.column_stack([self.scaled, np.ones(len(self.scaled))])
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _usual(gaps: Floats) -> float:
    """The median gap, or up to 1,000 times that if many distinct gaps are: those are a cluster."""
    ordered, distinct = np.sort(gaps), np.unique(gaps)
    median = ordered[(len(ordered) - 1) // 2]
    return float(max(median, min(distinct[(len(distinct) - 1) * 9 // 10], 1e3 * median)))


def separate(frame: Frame, labels: Bools) -> Halfspace | None:
    """A halfspace with exactly these labels, by linear programming, or None."""
    return _solve(frame, labels, "highs")


def _solve(frame: Frame, labels: Bools, method: str) -> Halfspace | None:
    from scipy.optimize import linprog

    n, d = frame.points.shape
    if labels.all() or not labels.any():
        return Halfspace((0.0,) * d, -1.0 if labels[0] else 1.0, (0.0,) * d)
    signed = frame.directions() * np.where(labels, 1, -1)[:, None]
    # Widen the margin on a few rows, add the rows that fall short of it, and repeat.
    batch = 100 + 4 * d
    active = np.arange(0, n, 1 + n // batch)
    while True:
        solution = linprog(
            np.append(np.zeros(d + 1), -1),
            A_ub=np.column_stack([-signed[active], np.ones(len(active))]),
            b_ub=np.zeros(len(active)),
            bounds=[(-1, 1) if used else (0, 0) for used in np.abs(signed).max(axis=0)]
            + [(0, None)],
            method=method,
            options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
        )
        if not solution.success or solution.x[-1] < frame.flat / 8:
            return None
        weights, margins = solution.x[:-1], signed @ solution.x[:-1]
        short = np.setdiff1d(np.flatnonzero(margins < 0.9 * solution.x[-1]), active)
        if not len(short):
            break
        active = np.append(active, short[np.argsort(margins[short])[:batch]])
    normal = tuple((weights[:-1] / frame.spread).tolist())
    found = Halfspace(normal, -float(weights[-1]), tuple(frame.origin.tolist()))
    if np.array_equal(found.predict(frame.points), labels):
        return found
    # Among tight clusters the simplex method can call a point optimal that is not even feasible.
    return _solve(frame, labels, "highs-ipm") if method == "highs" else None


def realize(frame: Frame, labels: Bools) -> Halfspace:
    """A halfspace with labels that one is known to give."""
    found = separate(frame, labels) or _solve(frame, labels, "highs-ipm")
    if found is None:
        raise ValueError(
            "the best halfspace passes between points of X that are too nearly coincident or "
            "coplanar to separate in floating point; round X to fewer digits"
        )
    return found


def linear_labellings(vectors: Floats, flat: float) -> Bools:
    """All splits of unit vectors by a hyperplane through 0, some of them more than once.

    A hyperplane can be turned until it is pinned by vectors that span it. Those are then split
    by the same rule, one dimension down.
    """
    _, sizes, basis = np.linalg.svd(vectors, full_matrices=False)
    vectors = vectors @ basis[sizes > flat].T
    n, rank = vectors.shape
    if rank == 1:
        return np.array([vectors[:, 0] > 0, vectors[:, 0] < 0])
    cells = math.comb(n, rank - 1) * 2**rank * n if n > rank else 2**n * n
    check_size(cells, MAX_CELLS, f"Listing halfspaces on {n} points", "table cells")
    if n == rank:
        return _all_labellings(n)
    pins = np.array(list(itertools.combinations(range(n), rank - 1)))
    _, sizes, basis = np.linalg.svd(vectors[pins])
    heights = basis[sizes[:, -1] > flat / n, -1] @ vectors.T
    on = np.abs(heights) <= flat
    on[on.all(axis=1)] = np.abs(heights[on.all(axis=1)]) <= flat / n
    plain = on.sum(axis=1) == rank - 1
    tables = [_fill(heights[plain] > 0, on[plain], _all_labellings(rank - 1))]
    crowded = np.flatnonzero(~plain)
    for plane in crowded[np.unique(on[crowded], axis=0, return_index=True)[1]]:
        within = vectors[on[plane]]
        within = within @ np.linalg.svd(within, full_matrices=False)[2][: rank - 1].T
        splits = distinct_labellings(linear_labellings(within, flat))
        tables.append(_fill(heights[[plane]] > 0, on[[plane]], splits))
    table = np.concatenate(tables)
    return np.concatenate([table, ~table])


def _all_labellings(n: int) -> Bools:
    return np.asarray(np.indices((2,) * n, dtype=np.uint8).reshape(n, -1).T == 1)


def _fill(above: Bools, on: Bools, splits: Bools) -> Bools:
    """Each hyperplane's labelling, with every one of the splits on the points that lie on it."""
    table = np.repeat(above[None], len(splits), axis=0)
    table[:, on] = np.tile(splits, len(above))
    return table.reshape(-1, above.shape[1])


def best_halfplane(points: Floats, gains: Floats, flat: float) -> Bools:
    """The best labelling in the plane, by turning a line about each point: O(n² log n)."""
    check_size(len(points), MAX_PLANE_POINTS, "ERM on inseparable points", "distinct points")
    most, best = -np.inf, gains > 0
    xs, ys = np.ascontiguousarray(points.T)
    for x, y in points:
        pivot = np.abs(xs - x) + np.abs(ys - y) <= flat
        angles = np.arctan2(ys - y, xs - x)
        behind = angles < 0
        angles[behind] += np.pi
        order = np.flatnonzero(~pivot)
        order = order[np.argsort(angles[order])]
        # Once the line has passed a point ahead it is on the right; one behind, on the left.
        turned, own = gains[order], gains[pivot].sum()
        left = turned @ ~behind[order] + np.cumsum(np.where(behind[order], turned, -turned))
        earned = np.stack([left, turned.sum() - left]) + max(own, 0)
        earned[:, np.diff(angles[order], append=angles[order[0]] + np.pi) <= flat] = -np.inf
        right, passed = divmod(int(earned.argmax()), len(order))
        if earned[right, passed] > most:
            most, best = earned[right, passed], np.full(len(points), own > 0)
            best[order] = (np.arange(len(order)) > passed) ^ behind[order] ^ bool(right)
    return best

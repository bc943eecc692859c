"""Affine halfspaces and unions of two, with ERM that is exact or refuses."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Columns, Floats, check_count
from .classes import HypothesisClass, best_row
from .intervals import Intervals, Thresholds, best_runs, cuts_between, prefix_sums
from .tables import MAX_CELLS, check_size, combine, distinct_labellings, sauer_bound

# Points this close to a hyperplane, relative to the spread of the data, lie on it.
FLAT = 1e-9
MAX_PLANE_POINTS = 10_000
MAX_UNION_LABELLINGS = 10_000


@dataclass(frozen=True)
class Halfspace:
    """1 where normal · (x - origin) ≥ offset. An origin amid the data keeps the sum accurate."""

    normal: tuple[float, ...]
    offset: float
    origin: tuple[float, ...]

    def predict(self, X: ArrayLike) -> Bools:
        points = Columns((), len(self.normal)).points(X)
        return np.asarray((points - self.origin) @ self.normal >= self.offset)


@dataclass(frozen=True)
class HalfspaceUnion:
    first: Halfspace
    second: Halfspace

    def predict(self, X: ArrayLike) -> Bools:
        return self.first.predict(X) | self.second.predict(X)


def _frame(points: Floats) -> tuple[Floats, Floats]:
    """A centre and a spread for each column that an outlier does not move."""
    origin = np.median(points, axis=0)
    gaps = np.abs(points - origin).T
    # A gap that is only rounding, as between 0.3 and 0.1 + 0.2, is no spread.
    real = [gap[gap > 1e-14 * abs(centre)] for gap, centre in zip(gaps, origin, strict=True)]
    return origin, np.array([np.median(gap) if len(gap) else np.inf for gap in real])


def _directions(points: Floats) -> Floats:
    """Unit vectors, one dimension up, that linear halfspaces split as affine ones split points."""
    origin, spread = _frame(points)
    vectors = np.column_stack([(points - origin) / spread, np.ones(len(points))])
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def separate(points: Floats, labels: Bools) -> Halfspace | None:
    """A halfspace with exactly these labels, by linear programming, or None."""
    from scipy.optimize import linprog

    n, d = points.shape
    if labels.all() or not labels.any():
        return Halfspace((0.0,) * d, -1.0 if labels[0] else 1.0, (0.0,) * d)
    origin, spread = _frame(points)
    signed = _directions(points) * np.where(labels, 1, -1)[:, None]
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
            options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
        )
        if not solution.success or solution.x[-1] < FLAT / 100:
            return None
        weights, margins = solution.x[:-1], signed @ solution.x[:-1]
        short = np.setdiff1d(np.flatnonzero(margins < 0.9 * solution.x[-1]), active)
        if not len(short):
            break
        active = np.append(active, short[np.argsort(margins[short])[:batch]])
    normal = tuple((weights[:-1] / spread).tolist())
    found = Halfspace(normal, -float(weights[-1]), tuple(origin.tolist()))
    return found if np.array_equal(found.predict(points), labels) else None


def _realize(points: Floats, labels: Bools) -> Halfspace:
    found = separate(points, labels)
    if found is None:
        raise ValueError(
            "the best halfspace passes between points of X that are too nearly coincident or "
            "coplanar to separate in floating point; round X to fewer digits"
        )
    return found


def _linear_labellings(vectors: Floats) -> Bools:
    """All splits of unit vectors by a hyperplane through 0, some of them more than once.

    A hyperplane can be turned until it is pinned by vectors that span it. Those are then split
    by the same rule, one dimension down.
    """
    _, sizes, basis = np.linalg.svd(vectors, full_matrices=False)
    vectors = vectors @ basis[sizes > FLAT].T
    n, rank = vectors.shape
    if rank == 1:
        return np.array([vectors[:, 0] > 0, vectors[:, 0] < 0])
    cells = math.comb(n, rank - 1) * 2**rank * n if n > rank else 2**n * n
    check_size(cells, MAX_CELLS, f"Listing halfspaces on {n} points", "table cells")
    if n == rank:
        return _all_labellings(n)
    pins = np.array(list(itertools.combinations(range(n), rank - 1)))
    _, sizes, basis = np.linalg.svd(vectors[pins])
    heights = basis[sizes[:, -1] > FLAT / n, -1] @ vectors.T
    on = np.abs(heights) <= FLAT
    on[on.all(axis=1)] = np.abs(heights[on.all(axis=1)]) <= FLAT / n
    plain = on.sum(axis=1) == rank - 1
    tables = [_fill(heights[plain] > 0, on[plain], _all_labellings(rank - 1))]
    crowded = np.flatnonzero(~plain)
    for plane in crowded[np.unique(on[crowded], axis=0, return_index=True)[1]]:
        within = vectors[on[plane]]
        within = within @ np.linalg.svd(within, full_matrices=False)[2][: rank - 1].T
        splits = distinct_labellings(_linear_labellings(within))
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


def _best_halfplane(points: Floats, gains: Floats) -> Bools:
    """The best labelling in the plane, by turning a line about each point: O(n² log n)."""
    check_size(len(points), MAX_PLANE_POINTS, "ERM on inseparable points", "distinct points")
    most, best = -np.inf, gains > 0
    xs, ys = np.ascontiguousarray(points.T)
    for x, y in points:
        pivot = np.abs(xs - x) + np.abs(ys - y) <= FLAT
        angles = np.arctan2(ys - y, xs - x)
        behind = angles < 0
        angles[behind] += np.pi
        order = np.flatnonzero(~pivot)
        order = order[np.argsort(angles[order])]
        # Once the line has passed a point ahead it is on the right; one behind, on the left.
        turned, own = gains[order], gains[pivot].sum()
        left = turned @ ~behind[order] + np.cumsum(np.where(behind[order], turned, -turned))
        earned = np.stack([left, turned.sum() - left]) + max(own, 0)
        earned[:, np.diff(angles[order], append=angles[order[0]] + np.pi) <= FLAT] = -np.inf
        right, passed = divmod(int(earned.argmax()), len(order))
        if earned[right, passed] > most:
            most, best = earned[right, passed], np.full(len(points), own > 0)
            best[order] = (np.arange(len(order)) > passed) ^ behind[order] ^ bool(right)
    return best


def _ray(cut: float, upwards: bool) -> Halfspace:
    """The points of a line from the cut upwards, or all the others."""
    if upwards:
        return Halfspace((1.0,), float(cut), (0.0,))
    return Halfspace((-1.0,), -math.nextafter(cut, -math.inf), (0.0,))


@dataclass(frozen=True)
class Halfspaces(HypothesisClass):
    """Affine halfspaces in d dimensions."""

    d: int

    def __post_init__(self) -> None:
        check_count(self.d, "d")

    @property
    def vc_dimension(self) -> int:
        return self.d + 1

    def _growth(self, m: int) -> int:
        return 2 * sauer_bound(m - 1, self.d)  # Cover's count for points in general position.

    def _behaviours(self, points: Floats) -> Bools:
        if self.d == 1:
            rays = Thresholds().behaviours(points)
            return np.concatenate([rays, ~rays])
        return distinct_labellings(_linear_labellings(_directions(points)))

    def _erm(self, points: Floats, gains: Floats) -> Halfspace:
        if self.d == 1:
            below = prefix_sums(gains)
            upwards = bool(below[-1] - below.min() >= below.max())
            cut = below.argmin() if upwards else below.argmax()
            return _ray(cuts_between(points[:, 0])[cut], upwards)
        if found := separate(points, gains > 0):
            return found
        origin, spread = _frame(points)
        varying = ((points - origin) / spread)[:, np.isfinite(spread)]
        if varying.shape[1] == 1:
            labels = Halfspaces(1).erm(varying, gains > 0, np.abs(gains)).predict(varying)
        elif varying.shape[1] == 2:
            labels = _best_halfplane(varying, gains)
        else:
            table = self._behaviours(points)
            labels = table[best_row(table, gains)]
        return _realize(points, labels)


@dataclass(frozen=True)
class HalfspaceUnions(HypothesisClass):
    """Unions of two affine halfspaces in d dimensions.

    The VC dimension is 2 on a line and 5 in the plane: the 0s form a convex set, so shattered
    points are in convex position, where each halfplane takes one arc. Above that it is a bound.
    """

    d: int

    def __post_init__(self) -> None:
        check_count(self.d, "d")

    @property
    def vc_is_exact(self) -> bool:
        return self.d <= 2

    @property
    def vc_dimension(self) -> int:
        if self.vc_is_exact:
            return {1: 2, 2: 5}[self.d]
        return next(m for m in itertools.count(self.d) if self._pairs(m + 1) < 2 ** (m + 1))

    def _pairs(self, m: int) -> int:
        return math.comb(Halfspaces(self.d).growth(m) + 1, 2)

    def _growth(self, m: int) -> int:
        return min(super()._growth(m), self._pairs(m))

    def _behaviours(self, points: Floats) -> Bools:
        if self.d == 1:
            return ~Intervals().behaviours(points)
        table = Halfspaces(self.d).behaviours(points)
        return combine(np.logical_or, table, table)

    def _erm(self, points: Floats, gains: Floats) -> HalfspaceUnion:
        if self.d == 1:
            cuts, (start, stop) = cuts_between(points[:, 0]), [*best_runs(-gains, 1), (0, 0)][0]
            return HalfspaceUnion(_ray(cuts[start], False), _ray(cuts[stop], True))
        if found := separate(points, gains > 0):
            return HalfspaceUnion(found, found)
        table = Halfspaces(self.d).behaviours(points)
        check_size(len(table), MAX_UNION_LABELLINGS, "ERM for unions", "halfspace labellings")
        # The best pair leaves out the least gain.
        outside = (~table).astype(float)
        blocks = np.array_split(outside * gains, 1 + len(table) // 256)
        first = np.concatenate([(block @ outside.T).min(axis=1) for block in blocks]).argmin()
        second = (outside @ (outside[first] * gains)).argmin()
        return HalfspaceUnion(_realize(points, table[first]), _realize(points, table[second]))

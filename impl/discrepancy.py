"""Compare two distributions over a collection of sets (Urner 2013, Definitions 37-39 and 53).

`sets` says how every function reads its first two arguments:

- a (sets, atoms) boolean matrix, or None for the single atoms: they are weights or counts over a
  finite support, (..., atoms), and the result has their leading axes;
- `Boxes(side)` or a hypothesis class: they are two samples of points.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Columns, Floats, as_masses, as_points, check_fraction, whole
from .classes import HypothesisClass
from .grouping import distinct_rows, grid_boxes
from .intervals import Intervals, Thresholds, prefix_sums
from .rectangles import MAX_STEPS, Grid, Rectangles
from .tables import as_table, check_size


@dataclass(frozen=True)
class Boxes:
    """The boxes of the grid with this side and a corner at the origin."""

    side: float


Sets = ArrayLike | Boxes | HypothesisClass | None


def _pool(source: ArrayLike, target: ArrayLike, sets: Sets) -> tuple[Floats, Floats]:
    """A point for each occupied location or box, and (2, points) counts of the two samples."""
    read = sets.points if isinstance(sets, HypothesisClass) else as_points
    first = read(source, "source")
    both = np.concatenate([first, Columns(source, first.shape[1]).points(target, "target")])
    group = grid_boxes(both, sets.side) if isinstance(sets, Boxes) else distinct_rows(both)[1]
    points = np.empty((group.max() + 1, both.shape[1]))
    points[group] = both
    counts = [np.bincount(part, minlength=len(points)) for part in np.split(group, [len(first)])]
    return points, np.array(counts, float)


def _shares(weights: ArrayLike, atoms: int, name: str) -> Floats:
    masses = as_masses(weights, atoms, name)
    total = masses.sum(axis=-1, keepdims=True)
    if not total.all():
        raise ValueError(f"{name} must have some weight in every trial")
    return np.asarray(masses / total)


def set_masses(source: ArrayLike, target: ArrayLike, sets: Sets) -> tuple[Floats, Floats]:
    """The share of the source and of the target in each set."""
    if isinstance(sets, Boxes | HypothesisClass):
        points, counts = _pool(source, target, sets)
        if isinstance(sets, Thresholds):
            above = prefix_sums(counts[:, ::-1])
            return above[0] / above[0, -1], above[1] / above[1, -1]
        source, target = counts
        sets = None if isinstance(sets, Boxes) else sets.behaviours(points)
    table = None if sets is None else as_table(sets, "sets")
    atoms = np.atleast_1d(source).shape[-1] if table is None else table.shape[1]
    p, q = _shares(source, atoms, "source"), _shares(target, atoms, "target")
    if table is None:
        return p, q
    blocks = np.array_split(table, 1 + table.size // 2**22)
    p, q = (np.concatenate([side @ block.T for block in blocks], axis=-1) for side in (p, q))
    return p, q


def heavy_sets(target: Floats, eta: float) -> Bools:
    """The sets that count: those with target mass at least η, and not 0."""
    return (target > 0) & (target >= eta * (1 - 1e-9))


def shrunk_ratios(source: Floats, target: Floats, epsilon: float) -> Floats:
    """The ratio of two masses, with each moved by ε against it."""
    return (source - epsilon) / (target + epsilon)


def _least_ratio(
    source: ArrayLike, target: ArrayLike, sets: Sets, eta: float, epsilon: float
) -> Floats:
    if not 0 <= eta < np.inf:
        raise ValueError(f"eta must be at least 0 and finite, got {eta}")
    if isinstance(sets, Rectangles) or (isinstance(sets, Intervals) and sets.k == 1):
        points, counts = _pool(source, target, sets)
        if eta == 0:  # A ratio of sums is at least the least ratio of their terms.
            return _least_ratio(counts[0], counts[1], None, eta, epsilon)
        grid, sizes = Grid(points, counts[1] > 0), counts.sum(axis=1)
        if grid.suits:
            check_size(grid.steps, MAX_STEPS / 10, "This weight ratio", "steps")
            least = np.inf
            for _, slabs in grid.slabs(counts.T):
                least = _least_in_runs(slabs, sizes, eta, epsilon, least)
            return np.asarray(least)[()]
    p, q = set_masses(source, target, sets)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where(heavy_sets(q, eta), shrunk_ratios(p, q, epsilon), np.inf)
    return np.asarray(ratios.min(axis=-1))[()]


def _least_in_runs(slabs: Floats, sizes: Floats, eta: float, epsilon: float, least: float) -> float:
    """Lower `least` to the best ratio of a run of bins in (slabs, 2, bins) counts.

    Dinkelbach's method: the run that minimises source - least·target has a smaller ratio, unless
    none has. It takes a few rounds, each linear in the bins.
    """
    source, target = prefix_sums(slabs[:, 0]), prefix_sums(slabs[:, 1])
    needed = whole(eta * sizes[1])
    # For each stop, the last start that leaves enough target points; the shift keeps slabs apart.
    shifted = (target + (sizes[1] + needed) * np.arange(len(target))[:, None]).ravel()
    last = np.searchsorted(shifted, shifted - needed, side="right") - 1
    stops = np.flatnonzero(target >= needed)
    p, q, width = source.ravel() / sizes[0], target.ravel() / sizes[1], target.shape[1]
    while len(stops):
        excess = p - (least if least < np.inf else 0) * q
        highest = np.maximum.accumulate(excess.reshape(-1, width), axis=1).ravel()
        stop = stops[(excess[stops] - highest[last[stops]]).argmin()]
        start = stop - stop % width
        start += excess[start : last[stop] + 1].argmax()
        ratio = float(shrunk_ratios(p[stop] - p[start], q[stop] - q[start], epsilon))
        if ratio >= least:
            break
        least = ratio
    return least


def weight_ratio(
    source: ArrayLike, target: ArrayLike, sets: Sets = None, eta: float = 0.0
) -> Floats:
    """The least source mass over target mass among sets of target mass at least η, and not 0.

    It is infinite if no set is that heavy.

    >>> float(weight_ratio([0.1, 0.6, 0.7, 0.8], [0.2, 0.9], Boxes(0.5)))
    0.5
    """
    return _least_ratio(source, target, sets, eta, 0.0)


def weight_ratio_estimate(
    source: ArrayLike, target: ArrayLike, sets: Sets, eta: float, epsilon: float
) -> Floats:
    """Theorem 40's estimate: the least (source - ε) / (target + ε) among sets of target mass η."""
    if not check_fraction(epsilon, "epsilon") < eta:
        raise ValueError(f"eta must be greater than epsilon={epsilon}, got {eta}")
    return _least_ratio(source, target, sets, eta, epsilon)


def a_distance(source: ArrayLike, target: ArrayLike, sets: Sets) -> Floats:
    """d_A: the largest difference between the two masses of a set."""
    if isinstance(sets, HypothesisClass):  # Two ERM calls find the set without listing them all.
        points, counts = _pool(source, target, sets)
        sizes = counts.sum(axis=1)
        gaps = counts[0] * sizes[1] - counts[1] * sizes[0]
        sides = (gaps, -gaps) if gaps.any() else ()
        best = [g[sets.erm(points, g > 0, np.abs(g)).predict(points)].sum() for g in sides]
        return np.asarray(max(best, default=0) / sizes.prod())[()]
    p, q = set_masses(source, target, sets)
    return np.asarray(np.abs(p - q).max(axis=-1))[()]


def is_approximation(
    sample: ArrayLike, distribution: ArrayLike, sets: Sets, epsilon: float
) -> Bools:
    """Whether the sample gets the mass of every set right to within ε."""
    return a_distance(sample, distribution, sets) <= check_fraction(epsilon, "epsilon") * (1 + 1e-9)


def is_net(sample: ArrayLike, distribution: ArrayLike, sets: Sets, epsilon: float) -> Bools:
    """Whether the sample meets every set of mass at least ε."""
    check_fraction(epsilon, "epsilon")
    if isinstance(sets, Boxes | HypothesisClass):
        return weight_ratio(sample, distribution, sets, epsilon) > 0
    # An empty sample has no shares: it stands in as a full one, and then meets nothing.
    empty = ~np.any(sample, axis=-1, keepdims=True)
    met, masses = set_masses(np.asarray(sample) + empty, distribution, sets)
    return np.asarray((((met > 0) & ~empty) | ~heavy_sets(masses, epsilon)).all(axis=-1))[()]

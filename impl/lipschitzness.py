"""Estimate a data set's Probabilistic Lipschitzness (Urner 2013, Definition 18)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_labels, as_numbers, as_points, check_fraction, label_codes, whole
from .grouping import distinct_rows
from .search import Search, squared_distances


def opposite_distances(X: ArrayLike, y: ArrayLike) -> Floats:
    """Each row's distance to the nearest row of another label; infinite if there is none."""
    points = as_points(X)
    names, codes = label_codes(as_labels(y, len(points)))
    first, group = distinct_rows(np.column_stack([points, codes]))
    points, codes = points[first], codes[first]
    squared = np.full(len(points), np.inf)
    # Two labels differ in some bit of their codes, so log₂(classes) splits cover every pair.
    for bit in range((len(names) - 1).bit_length()):
        is_set = (codes >> bit) & 1 == 1
        for side in (is_set, ~is_set):
            own, others = points[side], points[~side]
            nearest = others[Search(others).nearest(own)]
            squared[side] = np.minimum(squared[side], squared_distances(nearest, own))
    return np.asarray(np.sqrt(squared)[group])


@dataclass(frozen=True, eq=False)
class PLProfile:
    """The least φ for which the rows, equally weighted, are φ-Lipschitz."""

    distances: Floats  # `opposite_distances`, sorted.

    def __call__(self, radius: ArrayLike) -> Floats:
        """φ(λ): the share of rows with another label strictly nearer than λ."""
        limit = as_numbers(radius, "radius") * (1 - 1e-9)
        return np.searchsorted(self.distances, limit) / len(self.distances)

    def inverse(self, epsilon: float) -> float:
        """φ⁻¹(ε): the infimum of the λ with φ(λ) ≥ ε."""
        rows = whole(check_fraction(epsilon, "epsilon") * len(self.distances))
        return float(self.distances[rows - 1])


def pl_profile(X: ArrayLike, y: ArrayLike) -> PLProfile:
    """The PL function of a sample, in the units of its features.

    It approaches the distribution's from below, as more rows bring other labels nearer.

    >>> float(pl_profile([0, 1, 2, 5], [0, 0, 1, 1])(1.5))
    0.5
    """
    return PLProfile(np.sort(opposite_distances(X, y)))

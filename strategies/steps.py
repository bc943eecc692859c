"""The exact PL function of a finite support, which is a step function."""

import math
from collections.abc import Callable

import numpy as np

from boundcheck.impl.arrays import Floats
from boundcheck.impl.search import Search, squared_distances
from boundcheck.impl.tables import check_size

from .checks import check_range
from .interface import TIE


def least_radii(points: Floats, labels: Floats, others: Floats, other_labels: Floats) -> Floats:
    """For each point, the least distance over label difference to any of the others."""
    if points.size * len(others) <= 2**16:
        gaps = abs(labels[:, None] - other_labels)
        distances = np.sqrt(squared_distances(points[:, None], others))
        ratios = np.divide(distances, gaps, out=np.full(gaps.shape, np.inf), where=gaps > 0)
        return np.asarray(ratios.min(axis=1))
    levels, radii = np.unique(other_labels), np.full(len(points), np.inf)
    check_size(len(levels) * len(points), 10**8, "φ", "atoms × distinct label probabilities")
    for level in levels:
        alike, differ = others[other_labels == level], np.flatnonzero(labels != level)
        if len(differ):
            nearest = alike[Search(alike).nearest(points[differ])]
            distances = np.sqrt(squared_distances(nearest, points[differ]))
            radii[differ] = np.minimum(radii[differ], distances / abs(labels[differ] - level))
    return radii


class PLSteps:
    """φ rises to `masses[i]` just after `radii[i]`. Both are sorted, and the radii finite."""

    def __init__(self, radii: Floats, weights: Floats) -> None:
        order = np.argsort(radii)[: np.isfinite(radii).sum()]
        self.radii: Floats = radii[order]
        self.masses: Floats = np.minimum(np.cumsum(weights[order]), 1)

    @property
    def lipschitz(self) -> float:
        return 1 / float(self.radii[0]) if len(self.radii) else 0.0

    def _below(self, lam: float, nudge: float) -> float:
        check_range(lam, "lam", 0, math.inf)
        count = np.searchsorted(self.radii, lam * (1 + nudge))
        return float(self.masses[count - 1]) if count else 0.0

    def phi(self, lam: float) -> float:
        return self._below(lam, -TIE)

    def phi_plus(self, lam: float) -> float:
        return self._below(lam, TIE)

    def phi_inverse(self, epsilon: float) -> float:
        check_range(epsilon, "epsilon", 0, math.inf, "(]")
        step = np.searchsorted(self.masses, epsilon * (1 - TIE))
        return float(self.radii[step]) if step < len(self.radii) else math.inf

    def constant(self, shape: Callable[[Floats], Floats]) -> float:
        """The least C with φ(λ) ≤ C·shape(λ) for all λ, for a continuous increasing shape."""
        with np.errstate(divide="ignore", over="ignore"):
            return float(np.max(self.masses / shape(self.radii), initial=0))

"""Families whose density and labels vary along the first axis only; the other axes are uniform.

φ is exact for all of them, and the same in every dimension.
"""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from boundcheck.impl.arrays import Floats, check_count

from .checks import check_range
from .continuous import Continuous
from .steps import PLSteps


class _TwoClusters(Continuous):
    """Label 1 right of ½, and a density that is symmetric about ½ (Urner 2013, Section 3.2.1)."""

    @abstractmethod
    def _depth(self, share: Floats) -> Floats:
        """The inverse of `_within`."""

    @abstractmethod
    def _within(self, depth: Floats) -> Floats:
        """Pr[|x₁ − ½| ≤ depth], for a depth up to ½."""

    def _quantile(self, U: Floats) -> Floats:
        X, signed = U.copy(), 2 * U[..., 0] - 1
        X[..., 0] = 0.5 + np.copysign(self._depth(abs(signed)), signed)
        return X

    def _cdf(self, X: Floats) -> Floats:
        shifted = X[:, :1] - 0.5
        return np.hstack([(1 + np.copysign(self._within(abs(shifted)), shifted)) / 2, X[:, 1:]])

    def _rule(self, X: Floats) -> Floats:
        return (X[..., 0] > 0.5).astype(float)

    def _phi(self, lam: float) -> float:
        return float(self._within(np.array(min(lam, 0.5))))

    def _radii(self, X: Floats) -> Floats:
        return abs(X[..., 0] - 0.5)

    def _ones(self, low: Floats, high: Floats) -> Floats:
        corner = np.eye(1, self.dimension) / 2
        return self._mass(np.maximum(low, corner), np.maximum(high, corner))

    def _cuts(self) -> list[float]:
        return [0.5]


@dataclass(eq=False)
class PolynomialClusters(_TwoClusters):
    """Density proportional to |x₁ − ½|^alpha, so that φ(λ) = min(1, 2λ)^(alpha + 1)."""

    alpha: float = 1.0
    dimension: int = 1

    def __post_init__(self) -> None:
        check_range(self.alpha, "alpha", 0, math.inf, "[)")
        super().__post_init__()

    def _depth(self, share: Floats) -> Floats:
        return share ** (1 / (self.alpha + 1)) / 2

    def _within(self, depth: Floats) -> Floats:
        return (2 * depth) ** (self.alpha + 1)


@dataclass(eq=False)
class ExponentialClusters(_TwoClusters):
    """Density proportional to exp(−1/|x₁ − ½|), so that φ(λ) ≤ e²·exp(−1/λ)."""

    dimension: int = 1

    def _points(self, rng: Generator, shape: tuple[int, ...]) -> Floats:
        # Faster than `_quantile`: rejection from a density ∝ exp(−1/t)/t² keeps 55% of its draws.
        X, kept = rng.random((math.prod(shape), self.dimension)), np.empty(0)
        while len(kept) < len(X):
            depths = 1 / (2 + rng.standard_exponential(2 * (len(X) - len(kept))))
            kept = np.append(kept, depths.compress(rng.random(len(depths)) < 4 * depths**2))
        X[:, 0] = 0.5 + np.copysign(kept[: len(X)], X[:, 0] - 0.5)
        return X.reshape(*shape, self.dimension)

    def _depth(self, share: Floats) -> Floats:
        from scipy.special import expn

        # Newton's method for s = 1/depth in log(E₂(s)/s) = goal, where E₂(s) ≈ exp(−s)/(s + 2).
        goal = np.log(np.maximum(share, 1e-200) * expn(2, 2) / 2)
        s = np.maximum(-goal - np.log(goal * (goal + 4) + 8), 2)
        for _ in range(4):
            tail = expn(2, s)
            s += (np.log(tail / s) - goal) * s * tail * np.exp(s)
        return np.asarray(np.minimum(1 / s, 0.5))

    def _within(self, depth: Floats) -> Floats:
        from scipy.special import expn

        with np.errstate(divide="ignore", over="ignore"):
            return np.asarray(2 * depth * expn(2, 1 / depth) / expn(2, 2))


@dataclass(eq=False)
class Zigzag(Continuous):
    """Uniform points whose P(y = 1) runs from `low` to `high` and back, in `slopes` straight runs.

    Noisy Lipschitz labels, as steep everywhere as their constant allows; constant if low == high.
    """

    low: float = 0.0
    high: float = 1.0
    slopes: int = 1
    dimension: int = 1

    def __post_init__(self) -> None:
        check_range(self.low, "low", 0, 1)
        check_range(self.high, "high", self.low, 1)
        check_count(self.slopes, "slopes")
        self._rise = self.high - self.low
        super().__post_init__()
        self._radius = 1 / (self._rise * self.slopes) if self._rise else math.inf
        self._profile = PLSteps(np.array([self._radius / self._contrast]), np.ones(1))

    @property
    def lipschitz(self) -> float:
        return self._profile.lipschitz

    @property
    def bayes_error(self) -> float:
        return self._pieces().bayes_error

    def phi(self, lam: float) -> float:
        return self._profile.phi(lam)

    def phi_plus(self, lam: float) -> float:
        return self._profile.phi_plus(lam)

    def phi_inverse(self, epsilon: float) -> float:
        return self._profile.phi_inverse(epsilon)

    def _phi(self, lam: float) -> float:
        return self.phi(lam / self._contrast)

    def _rule(self, X: Floats) -> Floats:
        teeth = X[..., 0] * (self.slopes / 2)
        return np.asarray(self.low + 2 * self._rise * abs(teeth - np.rint(teeth)))

    def _radii(self, X: Floats) -> Floats:
        return np.full(X.shape[:-1], self._radius)

    def _ones(self, low: Floats, high: Floats) -> Floats:
        def integral(x: Floats) -> Floats:
            teeth = np.rint(x * (self.slopes / 2))
            part = x * self.slopes - 2 * teeth
            area: Floats = teeth + part * abs(part) / 2
            return self.low * x + self._rise * area / self.slopes

        section = (high - low)[:, 1:].prod(axis=1)
        return np.asarray((integral(high[:, 0]) - integral(low[:, 0])) * section)

    def _cuts(self) -> list[float]:
        if not self.low < 0.5 < self.high:
            return []
        share = (0.5 - self.low) / self._rise
        return [(i + (1 - share if i % 2 else share)) / self.slopes for i in range(self.slopes)]

"""Distributions made from another: placed in a larger cube, or restricted to a slab."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from boundcheck.impl import Constants, Halfspaces, HalfspaceUnions, HypothesisClass
from boundcheck.impl.arrays import Bools, Floats, check_count
from boundcheck.impl.classes import Constant

from .checks import check_range
from .continuous import Continuous, unwrap
from .interface import Classifier, Distribution, Pair
from .layers import Zigzag
from .rows import with_coordinates


@dataclass(eq=False)
class Embedded(Distribution):
    """`base` on a flat through the centre of a larger cube, with its distances times `scale`.

    With `rotation` 0 the flat follows the first axes; any other value seeds a random tilt.
    """

    base: Continuous
    dimension: int
    rotation: int = 0

    def __post_init__(self) -> None:
        check_count(self.dimension, "dimension", self.base.dimension)
        self._axes = np.eye(self.base.dimension, self.dimension)
        if check_count(self.rotation, "rotation", 0):
            tilt = np.random.default_rng(self.rotation).normal(size=self._axes.T.shape)
            self._axes = np.linalg.qr(tilt)[0].T
        self.scale = float(1 / abs(self._axes).sum(axis=0).max())

    def _sample(self, rng: Generator, shape: tuple[int, ...]) -> tuple[Floats, Bools]:
        X, y = self.base._sample(rng, shape)
        return (0.5 + (X - 0.5) @ (self.scale * self._axes)).clip(0, 1), y

    def _project(self, X: ArrayLike) -> Floats:
        return 0.5 + (with_coordinates(X, self.dimension) - 0.5) @ self._axes.T / self.scale

    def label_probability(self, X: ArrayLike) -> Floats:
        return self.base.label_probability(self._project(X))

    def radii(self, X: ArrayLike) -> Floats:
        return self.scale * self.base.radii(self._project(X))

    @property
    def bayes_error(self) -> float:
        return self.base.bayes_error

    @property
    def lipschitz(self) -> float:
        return self.base.lipschitz / self.scale

    def phi(self, lam: float) -> float:
        return self.base.phi(lam / self.scale)

    def phi_plus(self, lam: float) -> float:
        return self.base.phi_plus(lam / self.scale)

    def phi_inverse(self, epsilon: float) -> float:
        return self.scale * self.base.phi_inverse(epsilon)

    def best_error(self, hypotheses: HypothesisClass) -> float:
        if isinstance(hypotheses, Halfspaces | HalfspaceUnions):
            return self.base.best_error(replace(hypotheses, d=self.base.dimension))
        if isinstance(hypotheses, Constants):
            return self.base.best_error(hypotheses)
        raise NotImplementedError(f"the best error of {hypotheses!r} on {self!r} is not known")

    def error(self, classifier: Classifier) -> float:
        if isinstance(rule := unwrap(classifier), Constant):
            return self.base.error(rule)
        raise NotImplementedError(f"{rule!r} has no exact error on a flat; use estimate_error")

    @property
    def errors_are_exact(self) -> bool:
        return self.base.errors_are_exact

    def _neighbor_errors(
        self, target: "Embedded", rng: Generator, m: int, trials: int, test_points: int
    ) -> Floats:
        # The embedding keeps every nearest neighbour.
        return self.base._neighbor_errors(target.base, rng, m, trials, test_points)


@dataclass(eq=False)
class Slab(Continuous):
    """`base` given that low ≤ x₁ ≤ high, which has probability `mass`.

    φ, `radii` and `lipschitz` still look at all of the base's support, so they are bounds.
    """

    base: Continuous
    low: float
    high: float
    noise: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        check_range(self.low, "low", 0, 1, "[)")
        check_range(self.high, "high", self.low, 1, "(]")
        self.dimension, self.noise = self.base.dimension, self.base.noise
        super().__post_init__()
        self._corners = np.repeat([[[0.0]], [[1.0]]], self.dimension, axis=2)
        self._corners[:, 0, 0] = self.low, self.high
        self._start, end = (self.base._cdf(corner)[0] for corner in self._corners)
        self._spans = end - self._start
        self.mass = float(self._spans[0])
        check_range(self.mass, "the mass between low and high", 1e-3, math.inf)

    @property
    def bayes_error(self) -> float:
        return self._pieces().bayes_error if isinstance(self.base, Zigzag) else self.noise

    @property
    def lipschitz(self) -> float:
        return self.base.lipschitz

    def phi(self, lam: float) -> float:
        return min(1.0, self.base.phi(lam) / self.mass)

    def phi_plus(self, lam: float) -> float:
        return min(1.0, self.base.phi_plus(lam) / self.mass)

    def phi_inverse(self, epsilon: float) -> float:
        return math.inf if epsilon > 1 else self.base.phi_inverse(epsilon * self.mass)

    def _phi(self, lam: float) -> float:
        return self.phi(lam / self._contrast)

    def _points(self, rng: Generator, shape: tuple[int, ...]) -> Floats:
        missing, kept = math.prod(shape), [np.empty((0, self.dimension))]
        while missing:
            X = self.base._points(rng, (min(int(1.1 * missing / self.mass) + 8, 2**18),))
            kept.append(X[(self.low <= X[:, 0]) & (X[:, 0] <= self.high)][:missing])
            missing -= len(kept[-1])
        return np.concatenate(kept).reshape(*shape, self.dimension)

    def _rule(self, X: Floats) -> Floats:
        return self.base._rule(X)

    def _radii(self, X: Floats) -> Floats:
        return self.base._radii(X)

    def _cdf(self, X: Floats) -> Floats:
        return np.asarray((self.base._cdf(X.clip(*self._corners)) - self._start) / self._spans)

    def _quantile(self, U: Floats) -> Floats:
        return self.base._quantile(self._start + U * self._spans)

    def _ones(self, low: Floats, high: Floats) -> Floats:
        return self.base._ones(low.clip(*self._corners), high.clip(*self._corners)) / self.mass

    def _cuts(self) -> list[float] | None:
        return self.base._cuts()


@dataclass(eq=False)
class SlabPair(Pair):
    """A source with a density, and as target its part with low ≤ x₁ ≤ high.

    Every weight ratio is the slab's mass; for a `side` that is a lower bound. φ is an upper bound.
    """

    source: Continuous
    low: float
    high: float

    def __post_init__(self) -> None:
        self.target: Slab = Slab(self.source, self.low, self.high)

    def weight_ratio(self) -> float:
        return self.target.mass

    def box_ratio(self, side: float | None = None, eta: float = 0.0) -> float:
        return self.target.mass

    def mixed_phi(self, lam: float) -> float:
        return self.target.phi(lam)

    def mixed_phi_plus(self, lam: float) -> float:
        return self.target.phi_plus(lam)

    def mixed_phi_inverse(self, epsilon: float) -> float:
        return self.target.phi_inverse(epsilon)

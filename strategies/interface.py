"""What every distribution, and every pair of source and target, knows about itself.

Points lie in the unit cube, except for real data. Floats within 1e-9 of each other, relatively,
are equal. A certificate that is not exact errs towards the weaker hypothesis: φ upwards, φ⁻¹ and
weight ratios downwards.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from boundcheck.impl import HypothesisClass, neighbors, search
from boundcheck.impl.arrays import Bools, Floats, as_bits, as_labels, check_count

Seed = Generator | int | None
Classifier = Any  # Has `predict`, or is a function, from (n, d) points to n labels.
Layer = dict[str, Any]

TIE = 1e-9
SKETCH_POINTS = 400
TEST_POINTS = 16


class Rebuildable:
    """Equal when the reprs are, since a repr is the call that rebuilds the object."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and repr(other) == repr(self)

    def __hash__(self) -> int:
        return hash(repr(self))


class Distribution(Rebuildable, ABC):
    """A distribution over points and 0/1 labels."""

    dimension: int

    def sample(self, rng: Seed, m: int, trials: int = 1) -> tuple[Floats, Bools]:
        """Independent samples: points (trials, m, dimension) and boolean labels (trials, m)."""
        shape = check_count(trials, "trials", 0), check_count(m, "m", 0)
        return self._sample(np.random.default_rng(rng), shape)

    @abstractmethod
    def _sample(self, rng: Generator, shape: tuple[int, ...]) -> tuple[Floats, Bools]: ...

    @abstractmethod
    def label_probability(self, X: ArrayLike) -> Floats:
        """P(y = 1 | x) at points of the support, with the coordinates on the last axis."""

    @abstractmethod
    def radii(self, X: ArrayLike) -> Floats:
        """For each point x of the support, the least ‖x − y‖ / |l(x) − l(y)| over the support.

        x counts towards φ(λ) when this is below λ. For deterministic labels it is the distance to
        the other label.
        """

    @property
    @abstractmethod
    def bayes_error(self) -> float:
        """The least error of any classifier; 0 exactly when the labels are deterministic."""

    @property
    @abstractmethod
    def lipschitz(self) -> float:
        """A Lipschitz constant of the labels on the support, or infinity if there is none."""

    @abstractmethod
    def phi(self, lam: float) -> float:
        """φ(λ) of Urner 2013, Definition 18: opposite labels exactly λ apart do not count."""

    @abstractmethod
    def phi_plus(self, lam: float) -> float:
        """The right limit φ(λ+), in which they do count."""

    @abstractmethod
    def phi_inverse(self, epsilon: float) -> float:
        """The infimum of the λ with φ(λ) ≥ ε; infinite if there is none."""

    @abstractmethod
    def best_error(self, hypotheses: HypothesisClass) -> float:
        """The least true error in the class. Exact, or NotImplementedError."""

    @abstractmethod
    def error(self, classifier: Classifier) -> float:
        """The true error of a classifier. Exact, or NotImplementedError."""

    def estimate_error(self, classifier: Classifier, rng: Seed, test_points: int = 10_000) -> float:
        """The share of mistakes on fresh points: unbiased, and binomial, but not the true error."""
        X, y = self.sample(rng, check_count(test_points, "test_points"))
        return float(np.mean(self._predictions(classifier, X[0]) != y[0]))

    def _predictions(self, classifier: Classifier, X: Floats) -> Bools:
        name = "the classifier's output"
        predict: Any = getattr(classifier, "predict", classifier)
        return self._as_bits(as_labels(predict(X), len(X), name), name)

    def _as_bits(self, labels: ArrayLike, name: str) -> Bools:
        return as_bits(labels, name)

    @property
    def errors_are_exact(self) -> bool:
        """Whether `nearest_neighbor_errors` gives true errors rather than estimates."""
        return self.dimension == 1

    def nearest_neighbor_errors(
        self, rng: Seed, m: int, trials: int, test_points: int = TEST_POINTS
    ) -> Floats:
        """The error of the nearest-neighbour rule on each of `trials` samples of size m.

        Where `errors_are_exact` is false, each is the share of mistakes on `test_points` fresh
        points: right inside a mean, but not inside an event.
        """
        return self._errors_on(self, rng, m, trials, test_points)

    def _errors_on(self, target: Any, rng: Seed, m: int, trials: int, test_points: int) -> Floats:
        for value, name in ((m, "m"), (trials, "trials"), (test_points, "test_points")):
            check_count(value, name)
        errors = self._neighbor_errors(target, np.random.default_rng(rng), m, trials, test_points)
        return errors.clip(0, 1)

    def _neighbor_errors(
        self, target: Any, rng: Generator, m: int, trials: int, test_points: int
    ) -> Floats:
        def block(count: int) -> Floats:
            X, y = self._sample(rng, (count, m))
            tests, truth = target._sample(rng, (count, test_points))
            return np.asarray(np.mean(_neighbor_labels(X, y, tests) != truth, axis=1))

        return in_blocks(block, trials, 2**16 // (m * test_points * self.dimension))

    def sketch(self) -> list[Layer]:
        """Plain data for a picture: one layer of at most 400 points, or none above the plane."""
        if self.dimension > 2:
            return []
        names = ("points", "weights", "labels")
        columns = {name: part.tolist() for name, part in zip(names, self._sketch(), strict=True)}
        return [{"name": "distribution", **columns}]

    def _sketch(self) -> tuple[Floats, Floats, Floats]:
        X = self.sample(0, SKETCH_POINTS)[0][0]
        return X.round(4), np.full(len(X), 1 / len(X)), self.label_probability(X).round(4)


class Pair(Rebuildable, ABC):
    """A source and a target with the same labelling function. `target.phi` is the target's PL."""

    source: Distribution
    target: Distribution

    @property
    def dimension(self) -> int:
        return self.source.dimension

    @abstractmethod
    def weight_ratio(self) -> float:
        """The pointwise weight ratio of Definition 38: over all measurable sets."""

    @abstractmethod
    def box_ratio(self, side: float | None = None, eta: float = 0.0) -> float:
        """The weight ratio over all axis-aligned boxes of target mass at least η.

        With `side`, over every cube of that side inside the unit cube, at any position and with
        each face open or closed. That one can exceed 1.
        """

    @abstractmethod
    def mixed_phi(self, lam: float) -> float:
        """φ(λ) with x drawn from the target and y from the source."""

    @abstractmethod
    def mixed_phi_plus(self, lam: float) -> float:
        """The right limit of `mixed_phi`."""

    @abstractmethod
    def mixed_phi_inverse(self, epsilon: float) -> float:
        """The infimum of the λ with `mixed_phi(λ)` ≥ ε."""

    @property
    def errors_are_exact(self) -> bool:
        return self.source.errors_are_exact

    def nearest_neighbor_errors(
        self, rng: Seed, m: int, trials: int, test_points: int = TEST_POINTS
    ) -> Floats:
        """As for one distribution, trained on the source and scored on the target."""
        return self.source._errors_on(self.target, rng, m, trials, test_points)

    def sketch(self) -> list[Layer]:
        """The layers "source" and "target", or none above the plane."""
        sides = {"source": self.source, "target": self.target}
        return [layer | {"name": name} for name in sides for layer in sides[name].sketch()]


def _neighbor_labels(X: Floats, y: Bools, tests: Floats) -> Bools:
    """For each trial, the labels that the nearest-neighbour rule gives to its test points."""
    if tests.shape[1] > 64 or X.size * tests.shape[1] > 2**20:
        rules = (neighbors.NearestNeighbor().fit(*sample) for sample in zip(X, y, strict=True))
        return np.array([rule.predict(own) for rule, own in zip(rules, tests, strict=True)])
    # So few queries do not repay a search structure. Storing X by axis keeps numpy's loops long.
    by_axis = np.ascontiguousarray(X.transpose(2, 0, 1)).transpose(1, 2, 0)
    distances = search.squared_distances(by_axis[:, None], tests[:, :, None])
    rows = search.choose(np.arange(X.shape[1])[:, None, None], distances.transpose(2, 0, 1))
    return np.take_along_axis(y, rows, axis=1)


def in_blocks(block: Callable[[int], Floats], trials: int, size: int) -> Floats:
    """The results of `trials` trials, run `size` at a time to bound the memory."""
    size = max(size, 1)
    return np.concatenate([block(min(size, trials - done)) for done in range(0, trials, size)])


def flip_coins(rng: Generator, chances: Floats) -> Bools:
    """A label for each P(y = 1). Deterministic labels use no random numbers."""
    ones = chances == 1
    return ones if (ones | (chances == 0)).all() else rng.random(chances.shape) < chances

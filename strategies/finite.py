"""Weighted atoms, drawn or taken from real data, with everything about them exact."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from boundcheck.impl import HypothesisClass, neighbors
from boundcheck.impl.arrays import (
    Bools,
    Columns,
    Floats,
    Ints,
    Labels,
    as_bits,
    as_labels,
    as_numbers,
    as_points,
    as_weights,
    check_count,
)
from boundcheck.impl.grouping import distinct_rows
from boundcheck.impl.learners import binary_labels
from boundcheck.impl.search import Search

from .interface import SKETCH_POINTS, TIE, Classifier, Distribution, Seed, flip_coins, in_blocks
from .rows import check_unit_cube, describe, merge_rows, to_unit_cube, with_coordinates
from .steps import PLSteps, least_radii
from .weighted import WeightedChoice


def read_labels(labels: Labels, positive: object) -> tuple[Labels, Bools]:
    """`binary_labels`, but True stays 1: that is how a classifier's boolean output is read."""
    if labels.dtype == bool and positive is not None and not positive:
        raise ValueError(f"positive must be True for boolean labels, got {positive!r}; negate y")
    return binary_labels(labels, positive)


class Atoms(Distribution):
    """Distinct `points` with relative `weights`, and P(y = 1) at each as `labels`.

    Atoms keep their order. One of weight 0 is in the domain but not the support.

    >>> P = Atoms([0, 0.5, 1], [2, 1, 1], [0, 0, 1])
    >>> P.phi(0.5), P.phi_plus(0.5), P.phi_inverse(0.75)
    (0.0, 0.5, 1.0)
    """

    recipe: str | None = None  # A shorter call that builds the same atoms.
    names: Labels | None = None  # What real data calls the labels 0 and 1.
    columns: Columns | None = None  # What it calls the features.

    def __init__(self, points: ArrayLike, weights: ArrayLike | None, labels: ArrayLike) -> None:
        self.points = as_points(points, "points").copy()
        count, self.dimension = self.points.shape
        if len(distinct_rows(self.points)[0]) < count:
            raise ValueError("points must be distinct; Atoms.from_data merges repeated rows")
        self.relative_weights = as_weights(weights, count).copy()
        self.weights: Floats = self.relative_weights / self.relative_weights.sum()
        self.labels = as_numbers(labels, "labels").copy()
        if self.labels.shape != (count,) or self.labels.min() < 0 or self.labels.max() > 1:
            raise ValueError(f"labels must be {count} probabilities, got {self.labels!r}")
        self.support: Ints = np.flatnonzero(self.weights)
        for array in (self.points, self.weights, self.labels):
            array.flags.writeable = False  # Certificates are cached.

    @classmethod
    def from_data(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        positive: object = None,
    ) -> Self:
        """The distribution of a random row, in the features' own units. For φ, see `in_unit_cube`.

        y holds any two labels, of which `positive`, or else the later, is 1. Repeated rows become
        one atom, whose label is noisy if they disagree.
        """
        rows = as_points(X)
        names, ones = read_labels(as_labels(y, len(rows)), positive)
        atoms = cls(*merge_rows(rows, as_weights(weights, len(rows)), ones)[:3])
        atoms.names, atoms.columns = names, Columns(X, atoms.dimension)
        return atoms

    def in_unit_cube(self) -> "Atoms":
        """The same atoms with each feature moved and stretched to span [0, 1]."""
        atoms = Atoms(to_unit_cube(self.points), self.relative_weights, self.labels)
        atoms.names = self.names
        return atoms

    def relabel(self, labels: ArrayLike) -> "Atoms":
        """The same points and weights with other labels."""
        return Atoms(self.points, self.relative_weights, labels)

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        return self._repr

    @cached_property
    def _repr(self) -> str:
        return self.recipe or describe("Atoms", self.points, self.relative_weights, self.labels)

    def _indices(self, rng: Generator, shape: tuple[int, ...]) -> Ints:
        if self.weights.min() == self.weights.max():
            return rng.integers(len(self), size=shape)
        return self._choice.draw(rng, shape)

    @cached_property
    def _choice(self) -> WeightedChoice:
        return WeightedChoice(self.weights)

    def _sample(self, rng: Generator, shape: tuple[int, ...]) -> tuple[Floats, Bools]:
        drawn = self._indices(rng, shape)
        return self.points[drawn], flip_coins(rng, self.labels[drawn])

    def counts(self, rng: Seed, m: int, trials: int = 1) -> Ints:
        """How often each atom occurs in samples of size m: (trials, atoms). A large m is free."""
        rng, n = np.random.default_rng(rng), len(self)
        shape = check_count(trials, "trials", 0), check_count(m, "m", 0)
        if m <= n * (8 if self.weights.min() == self.weights.max() else 1):
            slots = self._indices(rng, shape) + n * np.arange(trials)[:, None]
            return np.bincount(slots.ravel(), minlength=trials * n).reshape(trials, n)
        counts = np.zeros((trials, n), np.intp)
        counts[:, self.support] = rng.multinomial(m, self.weights[self.support], trials)
        return counts

    def label_counts(self, rng: Seed, m: int, trials: int = 1) -> tuple[Ints, Ints]:
        """`counts` split into the draws labelled 0 and those labelled 1."""
        rng = np.random.default_rng(rng)
        counts = self.counts(rng, m, trials)
        ones = rng.binomial(counts, self.labels) if self.bayes_error else counts * (self.labels > 0)
        return counts - ones, ones

    def index(self, X: ArrayLike) -> Ints:
        """Which atom each point is."""
        points = with_coordinates(X, self.dimension)
        flat = points.reshape(-1, self.dimension)
        found = Search(self.points).nearest(flat)
        strays = flat[~np.isclose(self.points[found], flat, rtol=TIE, atol=1e-15).all(axis=1)]
        if len(strays):
            raise ValueError(f"X holds {strays[0].tolist()}, which is not an atom")
        return found.reshape(points.shape[:-1])

    def label_probability(self, X: ArrayLike) -> Floats:
        return self.labels[self.index(X)]

    def radii(self, X: ArrayLike) -> Floats:
        return self._radii_of(self.index(X), self.labels)

    def _radii_of(self, atoms: Ints, labels: Floats) -> Floats:
        check_unit_cube(self.points)
        distinct, place = np.unique(atoms, return_inverse=True)
        support = self.points[self.support], labels[self.support]
        return least_radii(self.points[distinct], labels[distinct], *support)[place]

    def steps_against(self, other: "Atoms") -> PLSteps:
        """φ with x from these atoms and y from `other`, which has the same points and labels."""
        return PLSteps(other._radii_of(self.support, self.labels), self.weights[self.support])

    @cached_property
    def steps(self) -> PLSteps:
        """The whole of φ: where it jumps, and how high."""
        return self.steps_against(self)

    @property
    def lipschitz(self) -> float:
        return self.steps.lipschitz

    def phi(self, lam: float) -> float:
        return self.steps.phi(lam)

    def phi_plus(self, lam: float) -> float:
        return self.steps.phi_plus(lam)

    def phi_inverse(self, epsilon: float) -> float:
        return self.steps.phi_inverse(epsilon)

    def margin(self, classifier: Classifier) -> float:
        """The largest γ for which this is a γ-margin classifier (Definition 10), or infinity."""
        guesses = self._predictions(classifier, self.points).astype(float)
        return float(self._radii_of(self.support, guesses).min())

    @cached_property
    def bayes_error(self) -> float:
        return float(self.weights @ np.minimum(self.labels, 1 - self.labels))

    def errors(self, predictions: ArrayLike) -> Floats:
        """The true error of each row of 0/1 predictions at the atoms: (..., atoms) to (...)."""
        guesses = as_bits(predictions, "predictions")
        if guesses.shape[-1:] != (len(self),):
            raise ValueError(f"predictions must have {len(self)} columns, got {guesses.shape}")
        return np.minimum(abs(guesses - self.labels) @ self.weights, 1)

    def error(self, classifier: Classifier) -> float:
        return float(self.errors(self._predictions(classifier, self.points)))

    def _predictions(self, classifier: Classifier, X: Floats) -> Bools:
        by_name = hasattr(classifier, "feature_names_in_") or hasattr(classifier, "columns")
        table = self.columns.frame(X) if self.columns and by_name else X
        return super()._predictions(classifier, table)

    def _as_bits(self, labels: ArrayLike, name: str) -> Bools:
        labels = np.asarray(labels)
        if self.names is None or labels.dtype == bool:
            return as_bits(labels, name)
        ones = labels == self.names[1]
        strays = labels[~ones & (labels != self.names[0])]
        if strays.size and self.names[0] != self.names[1]:  # One class leaves the other unnamed.
            allowed = self.names.tolist()
            raise ValueError(f"{name} must be boolean or in {allowed}, got {strays.tolist()[0]!r}")
        return np.asarray(ones)

    def best_error(self, hypotheses: HypothesisClass) -> float:
        lean = self.weights * (2 * self.labels - 1)
        return self.error(hypotheses.erm(self.points, lean > 0, abs(lean) if lean.any() else None))

    @property
    def errors_are_exact(self) -> bool:
        return True

    def nearest_neighbor_predictions(self, rng: Seed, m: int, trials: int = 1) -> Bools:
        """What the nearest-neighbour rule says at every atom after each sample: (trials, atoms).

        A repeated atom has the label of one draw. Of equally near atoms the first in coordinate
        order wins, so ties depend neither on the labels nor on how the atoms were listed.
        """
        rng, n = np.random.default_rng(rng), len(self)
        order = np.lexsort(self.points.T[::-1])
        seen = (self.counts(rng, check_count(m, "m"), trials) > 0).take(order, axis=1)
        drawn = flip_coins(rng, np.broadcast_to(self.labels[order], seen.shape))
        atoms = self.points[order]
        if n <= 250 or n <= min(4096, 32 * seen.sum(axis=1).min(initial=n)):
            nearest = neighbors.nearest_seen(atoms, seen, self.points)
            if not self.bayes_error:
                return np.asarray((self.labels[order] == 1).take(nearest.T).T)
            return np.take_along_axis(drawn, nearest, 1)
        # Ranking the atoms costs more than searching each sample once they are many or rarely seen.
        rules = (
            neighbors.NearestNeighbor().fit(atoms[row], labels[row])
            for row, labels in zip(seen, drawn, strict=True)
        )
        return np.array([rule.predict(self.points) for rule in rules])

    def _neighbor_errors(
        self, target: Any, rng: Generator, m: int, trials: int, test_points: int
    ) -> Floats:
        def block(count: int) -> Floats:
            return np.asarray(target.errors(self.nearest_neighbor_predictions(rng, m, count)))

        return in_blocks(block, trials, 2**20 // len(self))

    def _sketch(self) -> tuple[Floats, Floats, Floats]:
        shown, weights = self.support, self.weights[self.support]
        if len(shown) > SKETCH_POINTS:  # A sample keeps the heavy atoms, and the total mass.
            shown, counts = np.unique(
                self._indices(np.random.default_rng(0), (SKETCH_POINTS,)), return_counts=True
            )
            weights = counts / SKETCH_POINTS
        return self.points[shown], weights, self.labels[shown]

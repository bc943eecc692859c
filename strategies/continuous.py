"""What the families with a density share: label noise, φ⁻¹, and exact errors from box masses."""

import math
from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from boundcheck.impl import (
    Constants,
    Halfspaces,
    HalfspaceUnions,
    HypothesisClass,
    Intervals,
    NearestNeighbor,
    Rectangles,
    Thresholds,
    TwoStage,
    neighbors,
)
from boundcheck.impl.arrays import Bools, Floats, check_count
from boundcheck.impl.classes import Constant
from boundcheck.impl.halfspaces import HalfspaceUnion
from boundcheck.impl.hyperplanes import Halfspace
from boundcheck.impl.intervals import IntervalUnion, Threshold
from boundcheck.impl.learners import ProperLearner
from boundcheck.impl.rectangles import Rectangle

from .checks import check_range
from .finite import Atoms
from .interface import Classifier, Distribution, flip_coins, in_blocks
from .rows import with_coordinates


@dataclass(eq=False)
class Continuous(Distribution):
    """Independent coordinates and a labelling rule, with each label flipped with chance `noise`.

    A family describes itself without the noise, in the methods that start with an underscore.
    """

    noise: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        check_count(self.dimension, "dimension")
        check_range(self.noise, "noise", 0, 0.5, "[)")
        self._contrast = 1 - 2 * self.noise

    def _points(self, rng: Generator, shape: tuple[int, ...]) -> Floats:
        return self._quantile(rng.random((*shape, self.dimension)))

    def _quantile(self, U: Floats) -> Floats:
        """The inverse of `_cdf`, for any leading axes."""
        return U

    def _cdf(self, X: Floats) -> Floats:
        """Each axis's distribution function, at (n, dimension) points of the cube."""
        return X

    @abstractmethod
    def _rule(self, X: Floats) -> Floats: ...

    @abstractmethod
    def _radii(self, X: Floats) -> Floats: ...

    @abstractmethod
    def _phi(self, lam: float) -> float: ...

    @abstractmethod
    def _ones(self, low: Floats, high: Floats) -> Floats:
        """The mass labelled 1 in each of n boxes, given by (n, dimension) corners."""

    @abstractmethod
    def _cuts(self) -> list[float] | None:
        """Where the likelier label changes along the first axis; None if other axes matter."""

    def _mass(self, low: Floats, high: Floats) -> Floats:
        return np.asarray((self._cdf(high) - self._cdf(low)).prod(axis=1))

    def box_masses(self, low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats]:
        """The mass labelled 0 and the mass labelled 1 in boxes with (n, dimension) corners."""
        lows, highs = (np.clip(np.reshape(c, (-1, self.dimension)), 0.0, 1.0) for c in (low, high))
        lows, highs = np.broadcast_arrays(lows, np.maximum(lows, highs))
        mass = self._mass(lows, highs)
        ones = (self.noise * mass + self._contrast * self._ones(lows, highs)).clip(0, mass)
        return mass - ones, ones

    def _chances(self, X: Floats) -> Floats:
        return self.noise + self._contrast * self._rule(X) if self.noise else self._rule(X)

    def _sample(self, rng: Generator, shape: tuple[int, ...]) -> tuple[Floats, Bools]:
        X = self._points(rng, shape)
        return X, flip_coins(rng, self._chances(X))

    def label_probability(self, X: ArrayLike) -> Floats:
        return self._chances(with_coordinates(X, self.dimension))

    def radii(self, X: ArrayLike) -> Floats:
        return self._radii(with_coordinates(X, self.dimension)) / self._contrast

    @property
    def bayes_error(self) -> float:
        return self.noise

    @property
    def lipschitz(self) -> float:
        return math.inf

    def phi(self, lam: float) -> float:
        check_range(lam, "lam", 0, math.inf)
        return min(1.0, self._phi(min(lam * self._contrast, self.dimension)))

    def phi_plus(self, lam: float) -> float:
        return self.phi(lam)

    def phi_inverse(self, epsilon: float) -> float:
        check_range(epsilon, "epsilon", 0, math.inf, "(]")
        low, high = 0.0, self.dimension / self._contrast
        if self.phi(high) < epsilon:
            return math.inf
        while high - low > 1e-13 * high:
            middle = (low + high) / 2
            low, high = (middle, high) if self.phi(middle) < epsilon else (low, middle)
        return low

    def _slices(self, cuts: ArrayLike, axis: int = 0) -> tuple[Floats, Floats, Floats]:
        """Cut the cube across an axis: the centres of the slices, and their masses of 0 and 1."""
        edges = np.unique(np.append(cuts, [0, 1]).clip(0, 1))
        low, high = (
            np.zeros((len(edges) - 1, self.dimension)),
            np.ones((len(edges) - 1, self.dimension)),
        )
        low[:, axis], high[:, axis] = edges[:-1], edges[1:]
        return (low + high) / 2, *self.box_masses(low, high)

    def _pieces(self) -> Atoms:
        """An atom for each slice on which one label is the likelier."""
        centres, zeros, ones = self._slices(self._cuts() or [])
        return Atoms(centres, zeros + ones, ones / np.where(ones > 0, zeros + ones, 1))

    def best_error(self, hypotheses: HypothesisClass) -> float:
        # On each line along the first axis these classes do no better than on the central one,
        # and there they gain nothing by cutting a piece in two.
        geometric = Thresholds | Intervals | Rectangles | Halfspaces | HalfspaceUnions
        layered = self._cuts() is not None and isinstance(hypotheses, geometric)
        if layered or isinstance(hypotheses, Constants):
            return self._pieces().best_error(hypotheses)
        raise NotImplementedError(f"the best error of {hypotheses!r} on {self!r} is not known")

    def error(self, classifier: Classifier) -> float:
        rule = unwrap(classifier)
        if isinstance(rule, Rectangle):
            with_coordinates(np.zeros((1, len(rule.low))), self.dimension)
            zeros, ones = self.box_masses(rule.low, rule.high)
            return float(self.error(Constant(False)) + zeros[0] - ones[0])
        centres, zeros, ones = self._slices(*_breaks(rule))
        return float(np.where(self._predictions(classifier, centres), zeros, ones).sum())

    def _neighbor_errors(
        self, target: Any, rng: Generator, m: int, trials: int, test_points: int
    ) -> Floats:
        if self.dimension > 1:
            return super()._neighbor_errors(target, rng, m, trials, test_points)
        all_zeros, all_ones = target.box_masses(0, 1)
        pieces = len(self._cuts() or []) + 1
        reduce = self.bayes_error == 0 and m > 16 * pieces

        def block(count: int) -> Floats:
            cuts, cells = neighbors.voronoi_cells(
                self._extremes(rng, m, count) if reduce else self._points(rng, (count, m))[..., 0],
                lambda line: flip_coins(rng, self._chances(line[..., None])),
            )
            # Start from the last cell's label everywhere, and correct it below each change.
            changes = np.flatnonzero(cells[:, 1:] != cells[:, :-1])
            trial = changes // max(cuts.shape[1], 1)
            signs = 2 * cells.take(changes + trial).astype(np.int8) - 1
            corrections = target._surplus_below(cuts.take(changes)[:, None]) * signs
            last: Floats = np.where(cells[:, -1], all_zeros, all_ones)
            return last + np.bincount(trial, corrections, count)

        return in_blocks(block, trials, 2**15 // (2 * pieces if reduce else m))

    def _surplus_below(self, cuts: Floats) -> Floats:
        """On a line, the mass labelled 0 less the mass labelled 1, below each of (n, 1) cuts."""
        start = np.zeros((1, 1))
        return self._contrast * (self._mass(start, cuts) - 2 * self._ones(start, cuts))

    def _extremes(self, rng: Generator, m: int, trials: int) -> Floats:
        """Of m draws on a line, the first and last in each piece of one label: (trials, 2·pieces).

        The draws between them change no nearest-neighbour label, so any m costs the same.
        """
        edges = np.unique(self._cdf(np.array([0, *(self._cuts() or []), 1.0])[:, None]))
        counts = rng.multinomial(m, np.diff(edges), trials)
        first = 1 - rng.random(counts.shape) ** (1 / np.maximum(counts, 1))
        rest = rng.random(counts.shape) ** (1 / np.maximum(counts - 1, 1))
        last = first + (1 - first) * rest * (counts > 1)
        U = edges[:-1] + np.diff(edges) * np.stack([first, last])
        # An empty piece repeats a point of the fullest one.
        U = np.where(counts > 0, U, U[0, np.arange(trials), counts.argmax(axis=1), None])
        return self._quantile(np.hstack([*U])[..., None])[..., 0]


def unwrap(classifier: Classifier) -> Classifier:
    """The hypothesis that a fitted learner predicts with."""
    if isinstance(classifier, TwoStage):
        return unwrap(classifier.student)
    if isinstance(classifier, ProperLearner) and classifier.names.tolist() == [0, 1]:
        return classifier.hypothesis
    return classifier


def _breaks(rule: Classifier) -> tuple[Floats, int]:
    """Where the labels of a rule that reads one axis can change, and which axis that is."""
    match rule:
        case Constant():
            return np.empty(0), 0
        case Threshold(cut):
            return np.array([cut]), 0
        case IntervalUnion(intervals):
            return np.ravel(intervals), 0
        case Halfspace(normal, offset, origin) if np.count_nonzero(normal) <= 1:
            axis = int(np.argmax(np.abs(normal)))
            return np.array([origin[axis] + offset / (normal[axis] or 1)]), axis
        case HalfspaceUnion(first, second) if _breaks(first)[1] == _breaks(second)[1]:
            return np.append(_breaks(first)[0], _breaks(second)[0]), _breaks(first)[1]
        case NearestNeighbor() if rule.columns.count == 1:
            line = rule.search.path.line  # type: ignore[union-attr]
            return (line[1:] + line[:-1]) / 2, 0
    raise NotImplementedError(f"{rule!r} has no exact error on a density; use estimate_error")

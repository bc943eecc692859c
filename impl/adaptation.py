"""Algorithm A: ERM on the source points that lie near the target (Urner 2013, Section 5.7)."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints, as_points
from .classes import HypothesisClass
from .grouping import distinct_rows, grid_boxes
from .learners import ProperLearner
from .tables import minimizers


def margin_boxes(X: ArrayLike, margin: float | None) -> Ints:
    """Step 1: each point's box, of diameter `margin`. With None, each location is its own box."""
    points = as_points(X)
    if margin is None:
        return distinct_rows(points)[1]
    if not 0 < margin < math.inf:
        raise ValueError(f"margin must be positive and finite, or None, got {margin}")
    return grid_boxes(points, margin / math.sqrt(points.shape[1]))


def in_target_boxes(target: ArrayLike, boxes: ArrayLike | None = None) -> Bools:
    """Step 2: which atoms share a box with the target sample, from (trials, atoms) counts.

    `boxes` gives each atom's box; by default each atom has its own.
    """
    seen = np.asarray(target) > 0
    if boxes is None:
        return seen
    box = np.asarray(boxes)
    if box.shape != seen.shape[-1:]:
        raise ValueError(f"boxes must have shape {seen.shape[-1:]}, got {box.shape}")
    hit = np.zeros((*seen.shape[:-1], box.max() + 1), bool)
    *trials, atoms = np.nonzero(seen)
    hit[(*trials, box[atoms])] = True
    return hit[..., box]


def adapted_minimizers(
    table: ArrayLike,
    zeros: Floats | Ints,
    ones: Floats | Ints,
    target: ArrayLike,
    boxes: ArrayLike | None = None,
    worst: ArrayLike | None = None,
) -> Ints:
    """Algorithm A on a finite support: `minimizers` of the source counts that pass step 2."""
    kept = in_target_boxes(target, boxes)
    return minimizers(table, zeros * kept, ones * kept, worst=worst)


class AlgorithmA(ProperLearner):
    """Fit a class to the labelled source rows whose box holds a target point; `kept` marks them.

    `margin` is γ, in the units of the features. None gives the finite-domain form of
    Section 5.7.2, which keeps the rows that occur in the target sample.
    """

    def __init__(
        self, hypotheses: HypothesisClass, margin: float | None, *, positive: object = None
    ) -> None:
        self.hypotheses, self.margin, self.positive = hypotheses, margin, positive

    def fit(self, X: ArrayLike, y: ArrayLike, X_target: ArrayLike) -> Self:
        source, ones = self._read(X, y)
        both = np.concatenate([source, self.columns.points(X_target, "X_target")])
        is_target = np.arange(len(both)) >= len(source)
        self.kept = in_target_boxes(is_target, margin_boxes(both, self.margin))[: len(source)]
        if not self.kept.any():
            raise ValueError(
                f"no row of X shares a box with a row of X_target at margin={self.margin}, so "
                "nothing is left to learn from; use a larger margin or more points"
            )
        return self._keep(self.hypotheses.erm(source[self.kept], ones[self.kept]))

    def __repr__(self) -> str:
        return f"AlgorithmA({self.hypotheses!r}, margin={self.margin})"

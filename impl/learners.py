"""ERM, RLM and the two-stage proper learner."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Columns, Floats, Labels, as_labels, as_points, as_weights, label_codes
from .classes import Constants, FiniteClass, Hypothesis, HypothesisClass, TableRow
from .tables import minimizers, split_weights


class Learner(Protocol):
    """Ours, or any scikit-learn classifier."""

    def fit(self, X: Any, y: Any, /) -> Any: ...
    def predict(self, X: Any, /) -> Any: ...


def binary_labels(labels: Labels, positive: object = None) -> tuple[Labels, Bools]:
    """The labels that stand for 0 and 1, and which rows hold the second."""
    names, codes = label_codes(labels)
    if len(names) > 2:
        raise ValueError(f"y must hold at most two labels, got {len(names)}: {names[:5].tolist()}")
    if positive is not None:
        if len(names) == 2 and positive not in names.tolist():
            raise ValueError(f"positive must be one of {names.tolist()}, got {positive!r}")
        ones = np.array([name == positive for name in names.tolist()])
        if not ones.any():
            mixed = isinstance(positive, str) != isinstance(names[0], str)
            return np.array([names[0], positive], object if mixed else None), ones[codes]
        return names[np.argsort(ones)[[0, -1]]], ones[codes]
    if len(names) == 2:
        return names, codes == 1
    # A lone 0, 1 or -1 still says which side it is on, and what the other side is called.
    pair = {0: [0, 1], 1: [0, 1], -1: [-1, 1]}.get(names.tolist()[0])
    if pair is None:
        return names[[0, 0]], codes == 0
    return np.array(pair, names.dtype), labels == 1


class ProperLearner:
    """A learner whose `hypothesis` comes from a class. Label 1 is `positive`, else the later."""

    hypothesis: Hypothesis
    positive: object

    def _read(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Bools]:
        points = as_points(X)
        self.names, ones = binary_labels(as_labels(y, len(points)), self.positive)
        self.columns = Columns(X, points.shape[1])
        return points, ones

    def _keep(self, hypothesis: Hypothesis) -> Self:
        self.hypothesis = replace(hypothesis, columns=self.columns)
        return self

    def predict(self, X: ArrayLike) -> Labels:
        points = Columns.of(self).points(X)
        return self.names[self.hypothesis.predict(points).astype(np.intp)]


class ERM(ProperLearner):
    """Exact empirical risk minimisation over a class, for any two labels.

    >>> from boundcheck.impl import Thresholds
    >>> ERM(Thresholds()).fit([1, 2, 4], ["no", "no", "yes"]).hypothesis
    Threshold(cut=3.0)
    """

    def __init__(self, hypotheses: HypothesisClass, *, positive: object = None) -> None:
        self.hypotheses, self.positive = hypotheses, positive

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        points, ones = self._read(X, y)
        weights = as_weights(sample_weight, len(points), "sample_weight")
        return self._keep(self.hypotheses.erm(points, ones, weights))

    def __repr__(self) -> str:
        return f"ERM({self.hypotheses!r})"


class RLM(ProperLearner):
    """The least error rate plus penalty (Urner 2013, Section 6.5.1).

    Give a `FiniteClass` and a penalty for each row, or a list of classes and one for each class.
    """

    def __init__(
        self,
        hypotheses: FiniteClass | Sequence[HypothesisClass],
        penalty: ArrayLike,
        *,
        positive: object = None,
    ) -> None:
        if isinstance(hypotheses, HypothesisClass) and not isinstance(hypotheses, FiniteClass):
            raise ValueError(f"hypotheses must be a FiniteClass or a list, got {hypotheses!r}")
        self.hypotheses, self.penalty, self.positive = hypotheses, penalty, positive

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        points, labels = self._read(X, y)
        weights = as_weights(sample_weight, len(points), "sample_weight")
        zeros, ones = split_weights(labels, weights)
        if isinstance(self.hypotheses, FiniteClass):
            atoms, table = self.hypotheses.atoms(points), self.hypotheses.table
            on_zero, on_one = (np.bincount(atoms, side, table.shape[1]) for side in (zeros, ones))
            row = minimizers(table, on_zero, on_one, self.penalty)
            return self._keep(TableRow(int(row), self.hypotheses))
        best = [each.erm(points, labels, weights) for each in self.hypotheses]
        table = np.array([hypothesis.predict(points) for hypothesis in best])
        return self._keep(best[int(minimizers(table, zeros, ones, self.penalty))])

    def __repr__(self) -> str:
        return f"RLM({self.hypotheses!r}, {self.penalty!r})"


def relabel(first: Learner, unlabeled: Any) -> tuple[Any, Labels]:
    """The second stage's training set: the unlabelled points, as the first stage labels them."""
    return unlabeled, np.asarray(first.predict(unlabeled))


def _fitted(stage: Learner, X: Any, labels: Labels, *more: Any) -> Learner:
    """A fitted copy of a stage. Many classifiers refuse a single label, so a constant stands in."""
    if not isinstance(stage, ProperLearner) and np.all(labels == labels[0]):
        return ERM(Constants()).fit(X, labels)
    stage = copy.deepcopy(stage)
    stage.fit(X, labels, *more)
    return stage


class TwoStage:
    """Label the unlabelled points with one learner, then fit another to them.

    This is proper semi-supervised learning (Urner 2013, Chapter 4) and, when the unlabelled points
    come from the target, proper domain adaptation (Theorem 59). The fitted copies of the two
    stages are `teacher` and `student`.
    """

    def __init__(self, first: Any, second: Learner) -> None:
        self.first, self.second = first, second

    def fit(
        self, X: ArrayLike, y: ArrayLike, X_unlabeled: ArrayLike, X_first: ArrayLike | None = None
    ) -> Self:
        """`X_first` is a separate target sample for a first stage that adapts, as algorithm A."""
        points = as_points(X)
        self.columns = Columns(X, points.shape[1])
        unlabeled = self._table(X_unlabeled, "X_unlabeled")
        more = [] if X_first is None else [self._table(X_first, "X_first")]
        self.teacher = _fitted(self.first, self._table(X), as_labels(y, len(points)), *more)
        self.student = _fitted(self.second, *relabel(self.teacher, unlabeled))
        return self

    def _table(self, X: Any, name: str = "X") -> Any:
        """Checked points, kept in a DataFrame for stages that pick their columns by name."""
        points, names = Columns.of(self).points(X, name), self.columns.names
        return X[names] if names and hasattr(X, "columns") else self.columns.frame(points)

    def predict(self, X: ArrayLike) -> Labels:
        table = self._table(X)
        return np.asarray(self.student.predict(table))

    def __repr__(self) -> str:
        return f"TwoStage({self.first!r}, {self.second!r})"

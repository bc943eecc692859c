"""Realistic bugs in the learners that take PLAL's labels. Call one to make a mutant."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from boundcheck import mutant
from boundcheck.impl import active, labeling, tables
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.impl.labeling import BatchLabeling, Labeling, Oracle
from boundcheck.impl.search import squared_distances
from boundcheck.impl.trees import Array, Cells
from boundcheck.theorems.chapter2.class_bugs import REPEATS_COUNT_ONCE

Real = Callable[..., Any]


def _balanced(real: Real, table: Bools, zeros: Floats, ones: Floats) -> Any:
    return real(table, *(n / np.maximum(n.sum(axis=-1, keepdims=True), 1) for n in (zeros, ones)))


def _with_penalty(change: Callable[[Floats, Floats], Floats]) -> dict[Real, Real]:
    def minimizers(
        real: Real, table: Bools, zeros: Any, ones: Any, penalty: Any, *rest: Any
    ) -> Any:
        return real(table, zeros, ones, change(np.array(penalty), zeros + ones), *rest)

    return {tables.minimizers: minimizers}


def _fit_to_queries(real: Real, self: active.AfterPLAL, X: Array, oracle: Oracle) -> Any:
    asked = real(self, X, oracle).labeling.queried
    self._stages.student = copy.copy(self.learner).fit(X[asked], self.labeling.labels[asked])
    return self


def _mean_over_queries(real: Real, query: Real, X: Array, run: Labeling) -> float:
    return float(np.mean(query(X, run.labels)[run.queried]))


def _nearest_anywhere(real: Real, run: BatchLabeling, X: Array) -> Array:
    forest = run.partition.forest
    sample = forest.X.reshape(forest.trials, 1, forest.m, -1)
    nearest = squared_distances(sample, forest.in_each_trial(X)[:, :, None]).argmin(axis=2)
    return np.take_along_axis(run.labels, nearest, axis=1)


def _first_in_cell(real: Real, run: BatchLabeling, X: Array) -> Array:
    shared = run.partition.forest.locate(X)[:, :, None] == run.cell[:, None]
    first = np.take_along_axis(run.labels, shared.argmax(axis=2), axis=1)
    return np.where(shared.any(axis=2), first, real(run, X))


def _never_agree(real: Real, checked: Cells, seen: Array) -> Array:
    return np.zeros(len(checked.ids), bool)


repeats_count_once = partial(mutant, REPEATS_COUNT_ONCE.name, patch=REPEATS_COUNT_ONCE.patch)
balanced_labels = partial(
    mutant, "ERM gives each label the same total weight", patch={tables.empirical_risks: _balanced}
)
rounded_risks = partial(
    mutant,
    "ERM compares error rates rounded to two decimals",
    patch={tables.empirical_risks: lambda real, *args: real(*args).round(2)},
)
penalty_subtracted = partial(
    mutant, "RLM subtracts its penalty", patch=_with_penalty(lambda penalty, _: -penalty)
)
penalty_on_counts = partial(
    mutant,
    "RLM adds its penalty to the count of errors, not their rate",
    patch=_with_penalty(lambda penalty, counts: penalty / counts.sum(axis=-1).max()),
)
fitted_to_queries = partial(
    mutant,
    "the learner after PLAL sees the queried points only",
    patch={active.AfterPLAL.fit: _fit_to_queries},
)
mean_over_queries = partial(
    mutant,
    "a statistical query averages the queried points only",
    patch={active.statistical_query: _mean_over_queries},
)
nearest_anywhere = partial(
    mutant, "NN∘PLAL looks outside the cell", patch={active.nearest_in_cell: _nearest_anywhere}
)
first_in_cell = partial(
    mutant,
    "NN∘PLAL takes the cell's first point, not the nearest",
    patch={active.nearest_in_cell: _first_in_cell},
)
never_homogeneous = partial(
    mutant, "PLAL never declares a cell homogeneous", patch={labeling.is_homogeneous: _never_agree}
)

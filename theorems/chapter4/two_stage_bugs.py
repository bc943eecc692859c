"""Realistic bugs in the two-stage learner and in ERM for halfspaces. Each call makes a mutant."""

from functools import partial
from typing import Any

import numpy as np

from boundcheck import Sampler, mutant
from boundcheck.impl import Halfspaces, TwoStage
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.impl.halfspaces import Halfspace, HalfspaceUnion
from boundcheck.impl.learners import relabel
from boundcheck.strategies import Atoms
from boundcheck.theorems.chapter2 import class_bugs
from boundcheck.theorems.chapter4.two_stage_trials import erm_excess, two_stage_excess


def _labels_only(_: Any, P: Atoms, accurate: Any, H: Any, m: int, n: int) -> Sampler:
    table = H.behaviours(P.points)
    return lambda rng, trials: erm_excess(P, table, P.labels > 0, P.counts(rng, m, trials))


def _out_of_order(real: Any, first: Any, unlabeled: Floats) -> tuple[Floats, Any]:
    return unlabeled, real(first, np.sort(unlabeled, axis=0))[1]


def _least_squares(_: Any, H: Halfspaces, points: Floats, gains: Floats) -> Halfspace:
    scale = np.sqrt(abs(gains))
    lifted = np.column_stack([points, -np.ones(len(points))]) * scale[:, None]
    *normal, offset = np.linalg.lstsq(lifted, np.sign(gains) * scale)[0]
    return Halfspace(tuple(normal), offset, (0.0,) * H.d)


def _both(_: Any, union: HalfspaceUnion, X: Floats) -> Bools:
    return union.first.predict(X) & union.second.predict(X)


# The source is the labelled sample; the name is that of the same bug in domain adaptation.
labeled_sample_reused = partial(
    mutant,
    "second stage trained on the source",
    patch={
        TwoStage.fit: lambda real, learner, X, y, unlabeled: real(learner, X, y, X),
        two_stage_excess: _labels_only,
    },
)
repeats_dropped = partial(
    mutant,
    "second stage drops repeated unlabelled points",
    patch={relabel: lambda real, first, unlabeled: real(first, np.unique(unlabeled, axis=0))},
)
labels_out_of_order = partial(
    mutant, "first stage labels the points in sorted order", patch={relabel: _out_of_order}
)
teacher_returned = partial(
    mutant,
    "two-stage learner predicts with its first stage",
    patch={TwoStage.predict: lambda _, learner, X: learner.teacher.predict(X)},
)
least_squares = partial(
    mutant, "halfspace ERM by least squares", patch={Halfspaces._erm: _least_squares}
)
intersection = partial(
    mutant, "union of halfspaces predicts with 'and'", patch={HalfspaceUnion._predict: _both}
)
upwards_only, one_halfspace, repeats_count_once = (
    partial(mutant, bug.name, patch=bug.patch)
    for bug in (class_bugs.UPWARD_RAYS, class_bugs.ONE_HALFSPACE, class_bugs.REPEATS_COUNT_ONCE)
)

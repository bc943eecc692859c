"""Realistic bugs in algorithm A and in proper domain adaptation. Each call makes a mutant."""

from typing import Any

import numpy as np

from boundcheck.impl import TwoStage, in_target_boxes, margin_boxes
from boundcheck.impl.learners import relabel
from boundcheck.theorems.chapter5.discrepancy_bugs import bug

no_filter = bug(
    "algorithm A without its filter",
    in_target_boxes,
    lambda _, target, boxes=None: np.ones(np.shape(target), bool),
)
inverted_filter = bug(
    "algorithm A keeps the boxes that the target misses",
    in_target_boxes,
    lambda real, *samples: ~real(*samples),
)
exact_matches = bug(
    "algorithm A keeps only exact matches instead of boxes",
    in_target_boxes,
    lambda real, target, boxes=None: real(target),
)
two_hits_needed = bug(
    "algorithm A needs a target point twice",
    in_target_boxes,
    lambda real, target, boxes=None: real(np.asarray(target) > 1, boxes),
)
wide_boxes = bug(
    "algorithm A's boxes have side γ instead of γ/√d",
    margin_boxes,
    lambda real, X, margin: real(X, margin * np.shape(X)[1] ** 0.5),
)


def _first_label(real: Any, first: Any, unlabeled: Any) -> Any:
    points, labels = real(first, unlabeled)
    return points, np.full_like(labels, labels[0])


second_stage_on_source = bug(
    "second stage trained on the source",
    TwoStage.fit,
    lambda real, learner, X, y, X_unlabeled: real(learner, X, y, X),
)
one_label_for_all = bug("second stage gets one label for every point", relabel, _first_label)

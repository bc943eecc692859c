"""The VC dimensions and Sauer's lemma, from which every sample size here is computed."""

import itertools

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

from boundcheck import Comparison, afford, claim, exact
from boundcheck.impl import (
    HalfspaceUnions,
    HypothesisClass,
    Intervals,
    Rectangles,
    Thresholds,
    sauer_bound,
    shatters,
    vc_dimension,
)
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import classes
from boundcheck.theorems.chapter2 import class_bugs as bugs
from boundcheck.theorems.chapter2.tasks import CIRCLE, classes_and_points


@claim(
    "Urner 2013, Theorem 16, Sauer's lemma",
    given=classes_and_points(),
    pinned=[{"hypotheses": Intervals(2), "points": list(range(7))}],
    mutants=[bugs.SHORT_SAUER_SUM, bugs.GREEDY_DIMENSION],
    effort=0.3,
)
def sauers_lemma(hypotheses: HypothesisClass, points: ArrayLike) -> Comparison:
    """The VC dimension limits the labellings.

    A class of VC dimension d labels m points in at most Σ_{i ≤ d} (m choose i) ways.
    """
    afford(40_000)
    table = hypotheses.behaviours(points)
    return exact(len(table)) <= sauer_bound(table.shape[1], vc_dimension(table))


def largest_shattered(hypotheses: HypothesisClass, points: ArrayLike) -> int:
    table = hypotheses.behaviours(points)
    count = table.shape[1]
    afford(40_000 + 2000 * 2**count)
    subsets = (
        s for size in range(count, -1, -1) for s in itertools.combinations(range(count), size)
    )
    return len(next(subset for subset in subsets if shatters(table, subset)))


@claim(
    "Urner 2013, Definition 15",
    given=classes_and_points(),
    pinned=[{"hypotheses": Thresholds(), "points": [0, 1, 2]}],
    mutants=[bugs.SHATTERS_BY_COUNT],
    effort=0.3,
)
def no_larger_set_shattered(hypotheses: HypothesisClass, points: ArrayLike) -> Comparison:
    """No shattered set has more points than the class's stated VC dimension."""
    return exact(largest_shattered(hypotheses, points)) <= hypotheses.vc_dimension


def spread_points(hypotheses: HypothesisClass) -> Floats:
    """As many points as the VC dimension, placed so that the class shatters them."""
    d = getattr(hypotheses, "d", 1)
    if d == 1:
        return np.linspace(0, 1, hypotheses.vc_dimension)[:, None]
    if isinstance(hypotheses, HalfspaceUnions):
        return np.array(CIRCLE)
    return np.vstack([np.eye(d), -np.eye(d) if isinstance(hypotheses, Rectangles) else np.zeros(d)])


@claim(
    "Urner 2013, Definition 15, the dimension is attained",
    given={"hypotheses": st.integers(1, 4).flatmap(classes)},
    pinned=[{"hypotheses": Intervals()}],
    mutants=[bugs.NO_EMPTY_INTERVAL],
    witness=True,
    effort=0.3,
)
def some_set_shattered(hypotheses: HypothesisClass) -> Comparison:
    """Each geometric class shatters a set as large as its stated VC dimension."""
    size = largest_shattered(hypotheses, spread_points(hypotheses))
    return exact(size) >= hypotheses.vc_dimension

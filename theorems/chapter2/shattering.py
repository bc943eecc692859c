"""The growth functions and VC dimensions from which every sample size here is computed."""

import itertools
import math

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

from boundcheck import Comparison, afford, claim, exact
from boundcheck.impl import (
    FiniteClass,
    Halfspaces,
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
from boundcheck.theorems.chapter2.tasks import Case

CIRCLE = [(math.cos(i * math.tau / 5), math.sin(i * math.tau / 5)) for i in range(5)]


@st.composite
def classes_and_points(draw: st.DrawFn) -> Case:
    """A geometric class or any table, and up to seven points of its domain."""
    if draw(st.booleans()):
        masks = draw(st.lists(st.integers(0, 63), min_size=1, max_size=24))
        table = np.array(masks)[:, None] >> np.arange(6) & 1
        points = draw(st.lists(st.integers(0, 5), min_size=1, max_size=6))
        return {"hypotheses": FiniteClass(range(6), table), "points": points}
    d = draw(st.integers(1, 3))
    anywhere = st.lists(st.tuples(*[st.integers(0, 20)] * d), min_size=1, max_size=7)
    return {"hypotheses": draw(classes(d)), "points": draw(anywhere)}


@claim(
    "Balcan 2010, Claim 4, the count of labellings",
    given=classes_and_points(),
    pinned=[
        {"hypotheses": Halfspaces(2), "points": CIRCLE},
        {"hypotheses": FiniteClass([0, 1], [[0, 0], [0, 1]]), "points": [1]},
    ],
    mutants=[bugs.HOMOGENEOUS_GROWTH, bugs.FIRST_POINTS_GROWTH],
    effort=0.3,
)
def growth_counts_labellings(hypotheses: HypothesisClass, points: ArrayLike) -> Comparison:
    """A class labels any m points in at most C[m] ways."""
    afford(40_000)
    labellings, m = hypotheses.behaviours(points).shape
    return exact(labellings) <= hypotheses.growth(m)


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

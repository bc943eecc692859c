"""Balcan's two sample-size bounds in terms of the growth function C[m]."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from boundcheck import Comparison, afford, claim, exact, mutant, probability, sampled
from boundcheck.impl import FiniteClass, Halfspaces, HypothesisClass
from boundcheck.impl.arrays import Floats
from boundcheck.impl.tables import empirical_risks
from boundcheck.strategies import Atoms
from boundcheck.theorems.chapter2 import class_bugs as bugs
from boundcheck.theorems.chapter2.sample_sizes import symmetrization_size
from boundcheck.theorems.chapter2.tasks import (
    CIRCLE,
    classes_and_points,
    listed,
    lone_hypothesis,
    pac_tasks,
    table_cost,
)


@claim(
    "Balcan 2010, Theorem 1",
    given=pac_tasks() | pac_tasks(realizable=True),
    pinned=[lone_hypothesis(0.028, epsilon=0.1, delta=0.01)],
    mutants=[
        bugs.ONE_SIDED_ERROR,
        mutant(
            "consistent error bound ÷ 5",
            tighten_limit=5,
            pinned=[lone_hypothesis(0.021, epsilon=0.1, delta=0.05)],
        ),
    ],
    gap="The proof uses Claim 1, which asks for m > 8/ε. The theorem's sample size implies that "
    "only when C[2m] ≥ 8δ.",
    effort=0.5,
)
def consistent_hypotheses(
    P: Atoms, hypotheses: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """Consistent hypotheses are accurate.

    For any class C, distribution and target function, if m > (2/ε)·(log₂(2·C[2m]) + log₂(1/δ)),
    then with probability at least 1-δ every hypothesis with error above ε errs on the sample.
    """
    table, errors = listed(P, hypotheses)
    m = symmetrization_size(2 / epsilon, hypotheses.growth, delta)

    def worst_consistent(rng: Generator, trials: int) -> Floats:
        risks = empirical_risks(table, *np.array(P.label_counts(rng, m, trials), float))
        return np.asarray(np.where(risks == 0, errors, 0).max(axis=1))

    return probability(sampled(worst_consistent) > epsilon, cost=table_cost(table)) <= delta


@claim(
    "Balcan 2010, Theorem 2",
    given=pac_tasks(),
    pinned=[lone_hypothesis(0.5, epsilon=0.1, delta=0.1)],
    mutants=[bugs.REPEATS_COUNT_ONCE, mutant("uniform deviation bound ÷ 9", tighten_limit=9)],
    effort=0.5,
)
def uniform_convergence(
    P: Atoms, hypotheses: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """Empirical errors converge uniformly.

    For any class C, distribution and target function, if m > (8/ε²)·(log₂(2·C[2m]) + log₂(1/δ)),
    then with probability at least 1-δ every hypothesis has an empirical error less than ε from its
    true error.
    """
    table, errors = listed(P, hypotheses)
    m = symmetrization_size(8 / epsilon**2, hypotheses.growth, delta)

    def deviation(rng: Generator, trials: int) -> Floats:
        risks = empirical_risks(table, *np.array(P.label_counts(rng, m, trials), float))
        return np.asarray(abs(risks - errors).max(axis=1))

    return probability(sampled(deviation) >= epsilon, cost=table_cost(table)) <= delta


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

"""What is safe to compute from PLAL's labels (Urner 2013, Lemma 68 and Section 6.5)."""

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, claim, exceeds, probability, sampled
from boundcheck.impl import (
    plal_batch,
    printed_query_numbers,
    repaired_query_numbers,
    statistical_query,
)
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.impl.labeling import Labeling, QueryNumbers
from boundcheck.strategies import (
    Atoms,
    Distribution,
    atoms,
    deltas,
    distributions,
    epsilons,
    sample_sizes,
    two_points,
    with_epsilon,
)
from boundcheck.theorems.arguments import named
from boundcheck.theorems.chapter6 import plal_bugs, second_stage_bugs

DIGITS = 10  # Points that make up one uniform number.


def alarm(P: Atoms, X: Floats, y: Bools, head: int, delta: float) -> Bools:
    """An event of probability at most δ, within that of both labels among the first `head` points.

    Later points, read as the digits of a number, thin it out, so it depends on the points alone.
    """
    ones, head = float(P.weights @ P.labels), min(head, y.shape[1])
    below, number = P.weights.cumsum() - P.weights, np.ones(len(X))
    if head < y.shape[1]:
        for digit in P.index(X[:, head : head + DIGITS]).T:
            number = below[digit] + P.weights[digit] * number
    mixed = (y[:, :head] != y[:, :1]).any(axis=1)
    return np.asarray(mixed & (number * (1 - ones**head - (1 - ones) ** head) <= delta))


def barely_robust_learner_fails(
    P: Atoms, m: int, epsilon: float, delta: float, query_numbers: QueryNumbers
) -> Comparison:
    """Lemma 68 for a learner that uses up all that Definition 67 allows, for any η < 1.

    It returns P's labelling, or the opposite one if over εm of its labels are wrong. On the `alarm`
    event one wrong label is enough.
    """

    def fails(rng: Generator, trials: int) -> Bools:
        X, y = P.sample(rng, m, trials)
        run = plal_batch(X, y, epsilon, delta, query_numbers=query_numbers)
        wrong = (run.labels != y).mean(axis=1)
        touchy = alarm(P, X, y, query_numbers(0, epsilon, delta), delta)
        return np.asarray(exceeds(wrong, epsilon) | (touchy & (wrong > 0)))

    return probability(fails, cost=100 + m * (4 + P.dimension)) <= 2 * delta


def with_stray(ones: float, stray: float) -> Atoms:
    """Labels 0 and 1 at the ends of the line, and beside the first a light atom of label 1."""
    return Atoms([0, 0.25, 1], [round(1 - ones, 9), stray, round(ones - stray, 9)], [0, 1, 1])


def _beyond_epsilon(ones: float, stray: float, share: float) -> tuple[Atoms, float]:
    """The rarer label has more than ε, by enough to show in a sample."""
    return with_stray(ones, stray), round(share * ones, 3)


_STRAYS = st.builds(
    _beyond_epsilon,
    epsilons(0.05, 0.5),
    st.sampled_from([0.002, 0.005, 0.01, 0.03]),
    st.sampled_from([0.8, 0.9, 0.95]),
)
FINITE = named(
    "P epsilon",
    with_epsilon(atoms((1, 3)), 0.01) | _STRAYS,
    delta=deltas(0.01, 0.499),
    m=sample_sizes(1, 2000),
)
BOTH_FAILURES = {"P": with_stray(0.5, 0.005), "epsilon": 0.45, "delta": 0.41, "m": 1000}
UNEVEN = {"P": two_points(0.25), "epsilon": 0.1, "delta": 0.1, "m": 400}


@claim(
    "Urner 2013, Lemma 68",
    given=FINITE,
    pinned=[BOTH_FAILURES],
    erratum=Erratum(
        "edge",
        "The lemma adds the learner's δ to the δ of Theorem 62, which the printed query numbers "
        "miss when δ is large. At ε = 0.45 and δ = 0.41, PLAL mislabels half of a balanced sample "
        "with probability ½. A learner built to be fragile on a separate event of probability δ "
        "then fails with probability about 0.88, above 2δ. We know no natural learner that does.",
        "Use the query numbers ⌈(2k ln 2 + ln(4/δ))/ε⌉.",
        "robust_learner_repaired",
    ),
)
def robust_learner_as_printed(P: Atoms, epsilon: float, delta: float, m: int) -> Comparison:
    """PLAL's labels cost a robust learner little.

    Suppose that with probability 1-δ no change to an ε-fraction of m labels raises a learner's
    error by more than η. Then with probability 1-2δ, neither do the labels of PLAL at (ε, δ).
    """
    return barely_robust_learner_fails(P, m, epsilon, delta, printed_query_numbers)


@claim(
    "Urner 2013, Lemma 68, repaired",
    given=FINITE,
    pinned=[BOTH_FAILURES],
    mutants=[plal_bugs.majority_label(pinned=[UNEVEN])],
)
def robust_learner_repaired(P: Atoms, epsilon: float, delta: float, m: int) -> Comparison:
    """PLAL's labels cost a robust learner little, given the repaired query numbers.

    Suppose that with probability 1-δ no change to an ε-fraction of m labels raises a learner's
    error by more than η. Then with probability 1-2δ, neither do the labels of PLAL at (ε, δ) with
    query numbers ⌈(2k ln 2 + ln(4/δ))/ε⌉.
    """
    return barely_robust_learner_fails(P, m, epsilon, delta, repaired_query_numbers)


@claim(
    "Urner 2013, Section 6.5, statistical queries",
    given=named(
        "P epsilon",
        with_epsilon(distributions((1, 3)), 0.01),
        delta=deltas(0.01),
        m=sample_sizes(1, 2000),
    ),
    pinned=[{"P": two_points(0.38), "epsilon": 0.1, "delta": 0.5, "m": 1000}],
    mutants=[second_stage_bugs.mean_over_queries(pinned=[UNEVEN])],
    effort=0.5,
)
def statistical_queries(P: Distribution, epsilon: float, delta: float, m: int) -> Comparison:
    """PLAL's labels can answer statistical queries.

    With the repaired query numbers and probability 1-δ, the sample mean of every [0, 1]-valued
    function of a point and its label is within ε of its value under the true labels. Two are
    tried: the label itself, and whether it is wrong, which moves the most.
    """

    def shift(X: Floats, y: Bools, run: Labeling) -> float:
        share_of_ones = statistical_query(lambda _, labels: labels, X, run)
        share_wrong = statistical_query(lambda _, labels: labels != y, X, run)
        return max(abs(share_of_ones - float(y.mean())), share_wrong)

    def shifts(rng: Generator, trials: int) -> list[float]:
        X, y = P.sample(rng, m, trials)
        runs = plal_batch(X, y, epsilon, delta)
        return [
            shift(X[i], y[i], Labeling(runs.labels[i], np.flatnonzero(asked), runs.partition))
            for i, asked in enumerate(runs.queried)
        ]

    return probability(sampled(shifts) > epsilon, cost=3000 + m * (6 + P.dimension)) <= delta

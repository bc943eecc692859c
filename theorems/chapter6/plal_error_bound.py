"""Theorem 62: PLAL mislabels few points, whatever the distribution."""

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, claim, probability, sampled
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import Distribution, distributions
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.plal_trials import (
    TREES,
    TWO_ENDS,
    case,
    error_cases,
    mislabelled_share,
    run_cost,
    runs,
    speckled,
)

CASES = st.builds(lambda drawn, tree: drawn | {"tree": tree}, error_cases(distributions()), TREES)


@claim(
    "Urner 2013, Theorem 62",
    given=CASES,
    pinned=[case(TWO_ENDS, 100, 0.4, 0.45, tree="dyadic")],
    erratum=Erratum(
        "edge",
        "The proof gives each of the 2^k cells of level k the confidence δ/2^(2k−1), which adds up "
        "to 4δ, not δ. On two equal atoms with opposite labels, at ε = 0.4 and δ = 0.45, the root "
        "checks two labels. They agree half of the time, and then about half of the sample is "
        "wrong: with m = 100 the failure probability is 0.48. At δ ≤ 0.1 only a very slight "
        "excess is known, at tiny ε.",
        "Use the query numbers ⌈(2k·ln 2 + ln(4/δ))/ε⌉, for which the same proof adds up to δ.",
        "mistakes_repaired",
    ),
)
def mistakes_as_printed(
    P: Distribution, m: int, epsilon: float, delta: float, tree: str
) -> Comparison:
    """PLAL mislabels at most εm of m points, with probability at least 1 − δ.

    The points are drawn independently from any distribution on the unit cube with deterministic
    labels. In a cell of level k, PLAL checks ⌈(2k·ln 2 + ln(1/δ))/ε⌉ labels.
    """
    wrong = mislabelled_share(P, m, epsilon, delta, printed=True, tree=tree)
    return probability(sampled(wrong) > epsilon, cost=run_cost(P, m, tree)) <= delta


@claim(
    "Urner 2013, Theorem 62, repaired",
    given=CASES,
    pinned=[case(TWO_ENDS, 1000, 0.47, 0.98, tree="dyadic")],
    mutants=[
        plal_bugs.majority_label(pinned=[case(speckled(1, 0.3), 100, tree="dyadic")]),
        plal_bugs.half_the_queries(pinned=[case(TWO_ENDS, 200, 0.45, 0.03, tree="dyadic")]),
    ],
)
def mistakes_repaired(
    P: Distribution, m: int, epsilon: float, delta: float, tree: str
) -> Comparison:
    """With slightly more queries, PLAL mislabels at most εm of m points with probability 1 − δ.

    In a cell of level k it checks ⌈(2k·ln 2 + ln(4/δ))/ε⌉ labels. Each such cell then goes wrong
    with probability at most δ/(2·4^k), and over all cells that adds up to δ.
    """
    wrong = mislabelled_share(P, m, epsilon, delta, printed=False, tree=tree)
    return probability(sampled(wrong) > epsilon, cost=run_cost(P, m, tree)) <= delta


@claim(
    "Urner 2013, Theorem 62, the union bound of the proof, repaired",
    given=CASES,
    pinned=[case(speckled(2, 0.5), 1000, 0.47, 0.98, tree="dyadic")],
    mutants=[
        plal_bugs.root_queries_everywhere(
            pinned=[case(speckled(64, 0.14), 6400, 0.1, 0.5, tree="dyadic")]
        )
    ],
)
def every_cell_is_mostly_right(
    P: Distribution, m: int, epsilon: float, delta: float, tree: str
) -> Comparison:
    """With probability 1 − δ, no final cell has more than an ε-share of its points mislabelled.

    This is what the proof shows for the repaired query numbers, and it implies the theorem.
    """
    run = runs(P, m, epsilon, delta, printed=False, tree=tree)

    def worst_cell(rng: Generator, trials: int) -> Floats:
        result, truth = run(rng, trials)
        cell, size = result.cell, result.partition.size
        wrong = np.bincount(cell[result.labels != truth], minlength=len(size))
        return np.asarray((wrong / size)[cell].max(axis=1))

    return probability(sampled(worst_cell) > epsilon, cost=run_cost(P, m, tree)) <= delta

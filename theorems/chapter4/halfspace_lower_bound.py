"""Halfspaces take Ω(1/ε²) labels to learn properly (Urner 2013, Theorem 28 and Corollary 34)."""

from hypothesis import assume
from hypothesis import strategies as st

from boundcheck import (
    Comparison,
    Erratum,
    afford,
    claim,
    exact,
    growth,
    mutant,
    probability,
    sampled,
)
from boundcheck.impl import HalfspaceUnions
from boundcheck.strategies import deltas, dimensions, epsilons
from boundcheck.theorems.chapter2.sample_sizes import realizable_size
from boundcheck.theorems.chapter4.coin_sizes import coin_bound, largest_below
from boundcheck.theorems.chapter4.label_needs import DECADES, best_proper_excess, supervised_labels

GIVEN = {"d": dimensions(), "epsilon": epsilons(1e-5), "delta": deltas(high=0.499)}


def printed_bound(epsilon: float, delta: float) -> float:
    return coin_bound(4 * epsilon, delta) / 2


def interval_size(epsilon: float, delta: float) -> int:
    """What suffices on a line for the learner that says 0 between the outermost 0s that it saw.

    Its error exceeds ε with probability at most Pr[Bin(m, ε) ≤ 1], as does the mass outside the
    range of m points.
    """
    from scipy.special import bdtr

    too_few, enough = 1, realizable_size(2, epsilon, delta)
    while enough - too_few > 1:
        m = (too_few + enough) // 2
        too_few, enough = (m, enough) if bdtr(1, m, epsilon) > delta else (too_few, m)
    return enough


@claim(
    "Urner 2013, Theorem 28",
    given=GIVEN,
    pinned=[{"d": 1, "epsilon": 0.003, "delta": 0.1}],
    erratum=Erratum(
        "misprint",
        "The word “proper”, which the surrounding text and the proof use, is missing. By "
        "Definition 5 an agnostic learner may output any classifier, so it can learn the union "
        "itself: on a line, 1,296 examples suffice at ε = 0.003 and δ = 0.1, against a bound of "
        "1,549. The range that Theorem 29 needs is missing too: the formula is infinite at δ = ½.",
        "Bound the sample complexity of proper learning, for ε < ¼ and δ < ¼.",
        "three_points_repaired",
    ),
)
def three_points_as_printed(d: int, epsilon: float, delta: float) -> Comparison:
    """Halfspaces take Ω(1/ε²) examples to learn, even if a union of two realises the labels.

    The sample complexity of agnostic learning is at least (1 − 16ε²)/(32ε²)·ln(1/(8δ(1 − 2δ))), so
    no size that suffices for some learner on all such distributions is smaller.
    """
    afford(20_000)
    unions = realizable_size(HalfspaceUnions(d).vc_dimension, epsilon, delta)
    enough = interval_size(epsilon, delta) if d == 1 else unions
    return exact(enough) >= printed_bound(epsilon, delta)


@claim(
    "Urner 2013, Theorem 28, repaired",
    given=GIVEN,
    pinned=[{"d": 2, "epsilon": 0.003, "delta": 0.24}],
    witness=True,
    mutants=[mutant("failure probability above 2.3δ", tighten=2.3)],
    effort=0.5,
)
def three_points_repaired(d: int, epsilon: float, delta: float) -> Comparison:
    """Halfspaces take Ω(1/ε²) examples to learn properly, even if a union realises the labels.

    For ε, δ < ¼ and fewer than (1 − 16ε²)/(32ε²)·ln(1/(8δ(1 − 2δ))) examples, every proper learner
    errs over ε more than the best halfspace with probability above δ. The witness is three
    collinear points with masses (1 ± 4ε, 1, 1 ∓ 4ε)/3, and the learner is the best one for them.
    """
    assume(epsilon < 0.25 and delta < 0.25)
    m = largest_below(printed_bound(epsilon, delta))
    return probability(sampled(best_proper_excess(4 * epsilon, d, m)) > epsilon, cost=40) > delta


@claim(
    "Urner 2013, Corollary 34",
    given={"d": st.integers(1, 8), "delta": deltas(0.05, 0.2)},
    witness=True,
    mutants=[mutant("proper learning exponent × 1.15", tighten=1.15)],
)
def proper_halfspace_rate(d: int, delta: float) -> Comparison:
    """Under PL, halfspaces still take Ω(1/ε²) examples to learn properly.

    If φ(√d/2) = 1, the ends and the middle of the cube's diagonal can be labelled 1, 0, 1. The rate
    is that of the best proper learner for these three points.
    """
    return growth(lambda rng, epsilon: supervised_labels(rng, d, epsilon, delta), over=DECADES) >= 2

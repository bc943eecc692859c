"""How fast the sample size of the best possible learner grows as ε shrinks.

Theorem 16 is checked on the exact optimal risk. Corollary 17 is checked by running ERM, which is
proper and is optimal for the same priors.
"""

from functools import partial

from hypothesis import assume
from numpy.random import Generator

from boundcheck import Comparison, Erratum, claim, growth, mutant
from boundcheck.impl import Constants, FiniteClass, HypothesisClass, two_coin_risk
from boundcheck.impl.arrays import Bools
from boundcheck.impl.tables import distinct_labellings
from boundcheck.strategies import deltas
from boundcheck.theorems.chapter2.hard_tasks import (
    CLASSES,
    EPSILONS,
    LINE,
    coin_size,
    first_minimizer,
    identification_risk,
    identification_size,
    least_size,
    nontrivial,
    restricted,
)

# Guessing fails these priors only a third or a half of the time, so they need a smaller δ.
GIVEN = {"hypotheses": CLASSES, "delta": deltas(0.02, 0.2)}
TWO_CONSTANTS = [{"hypotheses": Constants(), "delta": 0.1}]
ONE_HYPOTHESIS = [{"hypotheses": FiniteClass(LINE, [[0, 0, 0, 0]]), "delta": 0.1}]
STEEPER_REALIZABLE = mutant("realizable exponent × 1.2", tighten=1.2)
STEEPER_AGNOSTIC = mutant("agnostic exponent × 1.1", tighten=1.1)

complementary_pair = partial(
    Erratum,
    "edge",
    "For the class of the two constant classifiers, which has VC dimension 1, one example "
    "identifies the target on any distribution, so no C₁ > 0 serves all ε. Nor does one serve "
    "large ε and δ: for ε = δ = ½, repeating the first label seen learns every class that "
    "contains the two constants, however large its VC dimension.",
    "Require two hypotheses that agree on one point and differ on another, and small ε and δ.",
)
single_hypothesis = partial(
    Erratum,
    "edge",
    "A class with one hypothesis is learned by returning it, whatever ε and δ are, while the "
    "bound C₁·ln(1/δ)/ε² grows without limit.",
    "Require at least two hypotheses, and small ε and δ.",
)


def contested_point(hypotheses: HypothesisClass) -> Bools:
    """The class's labellings of one point, chosen so that there are two if possible."""
    table = restricted(hypotheses)[1]
    return distinct_labellings(table[:, [table.var(axis=0).argmax()]])


def optimal_realizable(hypotheses: HypothesisClass, delta: float) -> Comparison:
    def size(rng: Generator, epsilon: float) -> int:
        return least_size(identification_risk(restricted(hypotheses)[1], epsilon), delta)

    return growth(size, over=EPSILONS) >= 1


def optimal_agnostic(hypotheses: HypothesisClass, delta: float) -> Comparison:
    def size(rng: Generator, epsilon: float) -> int:
        # The wrong side of a coin with bias 2ε is an excess error only if the class has both.
        both = len(contested_point(hypotheses)) == 2
        return least_size(lambda m: both * two_coin_risk(m, 2 * epsilon), delta)

    return growth(size, over=EPSILONS[:4]) >= 2


def proper_realizable(hypotheses: HypothesisClass, delta: float) -> Comparison:
    def size(rng: Generator, epsilon: float) -> int:
        table = restricted(hypotheses)[1]
        return identification_size(rng, table, first_minimizer(table), epsilon, delta, trials=400)

    return growth(size, over=EPSILONS) >= 1


def proper_agnostic(hypotheses: HypothesisClass, delta: float) -> Comparison:
    def size(rng: Generator, epsilon: float) -> int:
        table = contested_point(hypotheses)
        return coin_size(rng, table, first_minimizer(table), epsilon, delta, trials=400)

    return growth(size, over=EPSILONS) >= 2


@claim(
    "Urner 2013, Theorem 16, realizable lower rate",
    given=GIVEN,
    pinned=TWO_CONSTANTS,
    erratum=complementary_pair("lower_rates.realizable_repaired"),
    effort=0.1,
)
def realizable_as_printed(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Every learner of any class needs Ω(1/ε) examples for realizable tasks."""
    return optimal_realizable(hypotheses, delta)


@claim(
    "Urner 2013, Theorem 16, realizable lower rate, repaired",
    given=GIVEN,
    mutants=[STEEPER_REALIZABLE],
    witness=True,
    effort=0.1,
)
def realizable_repaired(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Every learner of a class needs Ω(1/ε) examples for realizable tasks.

    This holds for small δ, if two hypotheses agree on one point and differ on another.
    """
    assume(nontrivial(restricted(hypotheses)[1]))
    return optimal_realizable(hypotheses, delta)


@claim(
    "Urner 2013, Theorem 16, agnostic lower rate",
    given=GIVEN,
    pinned=ONE_HYPOTHESIS,
    erratum=single_hypothesis("lower_rates.agnostic_repaired"),
    effort=0.1,
)
def agnostic_as_printed(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Every learner of any class needs Ω(1/ε²) examples for arbitrary tasks."""
    return optimal_agnostic(hypotheses, delta)


@claim(
    "Urner 2013, Theorem 16, agnostic lower rate, repaired",
    given=GIVEN,
    mutants=[STEEPER_AGNOSTIC],
    witness=True,
    effort=0.1,
)
def agnostic_repaired(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Every learner of a class needs Ω(1/ε²) examples for arbitrary tasks.

    This holds for small δ, if there are at least two hypotheses.
    """
    assume(len(contested_point(hypotheses)) == 2)
    return optimal_agnostic(hypotheses, delta)


@claim(
    "Urner 2013, Corollary 17, realizable lower rate",
    given=GIVEN,
    pinned=TWO_CONSTANTS,
    erratum=complementary_pair("lower_rates.proper_realizable_repaired"),
    effort=0.1,
)
def proper_realizable_as_printed(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Every proper learner of any class needs Ω(1/ε) examples for realizable tasks."""
    return proper_realizable(hypotheses, delta)


@claim(
    "Urner 2013, Corollary 17, realizable lower rate, repaired",
    given=GIVEN,
    mutants=[STEEPER_REALIZABLE],
    witness=True,
    effort=0.1,
)
def proper_realizable_repaired(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Every proper learner of a class needs Ω(1/ε) examples for realizable tasks.

    This holds for small δ, if two hypotheses agree on one point and differ on another.
    """
    assume(nontrivial(restricted(hypotheses)[1]))
    return proper_realizable(hypotheses, delta)


@claim(
    "Urner 2013, Corollary 17, agnostic lower rate",
    given=GIVEN,
    pinned=ONE_HYPOTHESIS,
    erratum=single_hypothesis("lower_rates.proper_agnostic_repaired"),
    effort=0.1,
)
def proper_agnostic_as_printed(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Every proper learner of any class needs Ω(1/ε²) examples for arbitrary tasks."""
    return proper_agnostic(hypotheses, delta)


@claim(
    "Urner 2013, Corollary 17, agnostic lower rate, repaired",
    given=GIVEN,
    mutants=[STEEPER_AGNOSTIC],
    witness=True,
    effort=0.1,
)
def proper_agnostic_repaired(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Every proper learner of a class needs Ω(1/ε²) examples for arbitrary tasks.

    This holds for small δ, if there are at least two hypotheses.
    """
    assume(len(contested_point(hypotheses)) == 2)
    return proper_agnostic(hypotheses, delta)

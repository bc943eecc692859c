"""How fast the sample size that ERM really needs grows as ε shrinks."""

import math
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, claim, exceeds, growth, mutant, sample_size
from boundcheck.impl import Constants, HypothesisClass
from boundcheck.impl.arrays import Bools
from boundcheck.strategies import Atoms, deltas, lattice
from boundcheck.theorems.chapter2.hard_tasks import (
    CLASSES,
    EPSILONS,
    CountLearner,
    coin_size,
    first_minimizer,
    identification_size,
    nontrivial,
    restricted,
)
from boundcheck.theorems.chapter2.tasks import erm_predictions, worst_excess

# A trivial class needs one example at any ε, which would pass without showing anything.
NONTRIVIAL = CLASSES.filter(lambda hypotheses: nontrivial(restricted(hypotheses)[1]))
# Each step of a measurement is a rate among few trials, so δ is moderate.
GIVEN = {"hypotheses": NONTRIVIAL, "delta": deltas(0.1, 0.2)}


def own_erm(hypotheses: HypothesisClass) -> tuple[Bools, CountLearner]:
    points, table = restricted(hypotheses)
    return table, partial(erm_predictions, hypotheses, points)


def needed(rng: Generator, P: Atoms, table: Bools, epsilon: float, delta: float) -> int:
    """The examples that the worst empirical minimiser needs."""

    def fails(rng: Generator, m: int, trials: int) -> Bools:
        return exceeds(worst_excess(P, table, m)(rng, trials), epsilon)

    return sample_size(rng, fails, delta, trials=100, start=len(P))


@claim(
    "Urner 2013, Theorem 16, realizable upper rate",
    given={"run": st.integers(1, 3), "delta": deltas(0.05, 0.5)},
    mutants=[mutant("realizable exponent ÷ 1.5", tighten=1.5)],
    effort=0.1,
)
def realizable_rate(run: int, delta: float) -> Comparison:
    """A realizable task takes O(ln(1/ε)/ε) examples.

    The logarithm is needed here: the target is all 0, the hypotheses are short intervals of mass
    just over ε, and the worst minimiser fails until the sample has met every one of them.
    """

    def size(rng: Generator, epsilon: float) -> int:
        count = run * (round(1 / epsilon) - 1)
        starts = np.arange(-run, count - run + 1)[:, None]
        table = (starts >= 0) & (starts <= np.arange(count)) & (np.arange(count) < starts + run)
        return needed(rng, lattice(count).relabel(np.zeros(count)), table, epsilon, delta)

    return growth(size, over=[1 / 8, 1 / 16, 1 / 32, 1 / 64], logs=1) <= 1


@claim(
    "Urner 2013, Theorem 16, agnostic upper rate",
    given=GIVEN,
    # A factor ln(1/ε) would add 0.1 to the exponent over this range.
    mutants=[mutant("agnostic exponent less one logarithm", tighten=2 / 1.9)],
    tolerance=0.03,
    effort=0.1,
)
def agnostic_rate(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Any task takes O(1/ε²) examples, with no logarithm."""

    def size(rng: Generator, epsilon: float) -> int:
        table = restricted(hypotheses)[1]
        return coin_size(rng, table, first_minimizer(table), epsilon, delta, trials=400)

    return growth(size, over=EPSILONS) <= 2


@claim(
    "Urner 2013, Corollary 17, realizable upper rate",
    given=GIVEN,
    mutants=[mutant("realizable exponent ÷ 1.5", tighten=1.5)],
    effort=0.1,
)
def proper_realizable_rate(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Each class's own ERM learns a realizable task from O(ln(1/ε)/ε) examples."""

    def size(rng: Generator, epsilon: float) -> int:
        return identification_size(rng, *own_erm(hypotheses), epsilon, delta, trials=15)

    return growth(size, over=[1e-2, 1e-6, 1e-10, 1e-13], logs=1) <= 1


@claim(
    "Urner 2013, Corollary 17, agnostic upper rate",
    given=GIVEN,
    mutants=[mutant("agnostic exponent ÷ 1.25", tighten=1.25)],
    effort=0.1,
)
def proper_agnostic_rate(hypotheses: HypothesisClass, delta: float) -> Comparison:
    """Each class's own ERM learns any task from O(1/ε²) examples."""

    def size(rng: Generator, epsilon: float) -> int:
        return coin_size(rng, *own_erm(hypotheses), epsilon, delta, trials=15)

    return growth(size, over=[1e-1, 5e-2, 2e-7, 1e-7]) <= 2


@claim(
    "Urner 2013, Theorem 16, upper bounds for all ε and δ",
    erratum=Erratum(
        "edge",
        "As ε and δ both approach 1, (d·ln(1/ε) + ln(1/δ))/ε tends to 0, but a learner takes at "
        "least one example, so no constant C₂ serves all ε and δ in (0, 1). Corollary 17 inherits "
        "this. The rates as ε shrinks are not affected.",
        "Keep ε and δ at most ½, or add a constant inside the brackets, as Balcan's bound does.",
        "erm_guarantees.every_minimizer_realizable",
    ),
)
def one_constant_as_printed() -> Comparison:
    """One constant C₂ bounds the realizable sample complexity for all ε and δ in (0, 1).

    The examples needed, divided by (d·ln(1/ε) + ln(1/δ))/ε, then stay bounded as ε = δ = 1 - η
    and η shrinks. The class is the two constants, so d = 1.
    """
    P = Atoms([0], None, [1])

    def constant(rng: Generator, eta: float) -> float:
        examples = needed(rng, P, Constants().behaviours(P.points), 1 - eta, 1 - eta)
        return examples / (-2 * math.log1p(-eta) / (1 - eta))

    return growth(constant, over=EPSILONS) <= 0

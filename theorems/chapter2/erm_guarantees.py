"""The upper bounds of class learning and proper learning, with explicit constants.

Theorem 16 is checked for the worst empirical minimiser, and Corollary 17 for the hypothesis that
each class's own ERM returns. The sizes are those of `sample_sizes`.
"""

from numpy.random import Generator

from boundcheck import Comparison, Sampler, claim, mutant, probability, sampled
from boundcheck.impl import Constants, HypothesisClass, Thresholds
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import Atoms, two_points
from boundcheck.theorems.chapter2 import class_bugs as bugs
from boundcheck.theorems.chapter2.sample_sizes import agnostic_size, realizable_size
from boundcheck.theorems.chapter2.tasks import (
    erm_cost,
    erm_predictions,
    listed,
    pac_task,
    pac_tasks,
    table_cost,
    worst_excess,
)

RARE_ONES = pac_task(Atoms([0, 1], [0.992, 0.008], [0, 1]), Thresholds())
NEARLY_FAIR = pac_task(two_points(0.002), Constants())


def erm_excess(P: Atoms, hypotheses: HypothesisClass, m: int) -> Sampler:
    """The true error of the class's ERM, less the least among all of the class's labellings."""
    best = listed(P, hypotheses)[1].min()

    def excess(rng: Generator, trials: int) -> Floats:
        guesses = erm_predictions(hypotheses, P.points, *P.label_counts(rng, m, trials))
        return P.errors(guesses) - float(best)

    return excess


@claim(
    "Urner 2013, Theorem 16, realizable upper bound",
    given=pac_tasks(realizable=True),
    pinned=[RARE_ONES],
    mutants=[bugs.ONE_SIDED_ERROR],
    effort=0.5,
)
def every_minimizer_realizable(
    P: Atoms, hypotheses: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """Every empirical minimiser learns a realizable task.

    For a class of VC dimension d and the least m > (2/ε)·log₂(2Φ(2m)/δ), where Φ is Sauer's bound,
    all of them have error at most ε with probability 1-δ.
    """
    table, m = listed(P, hypotheses)[0], realizable_size(hypotheses.vc_dimension, epsilon, delta)
    excess = sampled(worst_excess(P, table, m))
    return probability(excess > epsilon, cost=table_cost(table)) <= delta


@claim(
    "Urner 2013, Theorem 16, agnostic upper bound",
    given=pac_tasks(noisy=True),
    pinned=[NEARLY_FAIR],
    mutants=[bugs.REPEATS_COUNT_ONCE, mutant("agnostic excess bound ÷ 30", tighten_limit=30)],
    effort=0.5,
)
def every_minimizer_agnostic(
    P: Atoms, hypotheses: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """Every empirical minimiser comes close to the class's best.

    For any distribution, a class of VC dimension d and the least m > (32/ε²)·log₂(2Φ(2m)/δ), where
    Φ is Sauer's bound, all of them err at most ε more than the best with probability 1-δ.
    """
    table, m = listed(P, hypotheses)[0], agnostic_size(hypotheses.vc_dimension, epsilon, delta)
    excess = sampled(worst_excess(P, table, m))
    return probability(excess > epsilon, cost=table_cost(table)) <= delta


@claim(
    "Urner 2013, Corollary 17, realizable upper bound",
    given=pac_tasks(realizable=True),
    pinned=[RARE_ONES],
    mutants=[
        bugs.CUT_ON_A_POINT,
        bugs.UNBOUNDED_AXIS,
        bugs.UPWARD_RAYS,
        bugs.NO_INTERCEPT,
        bugs.ONE_HALFSPACE,
        bugs.LAST_ROW_SKIPPED,
    ],
)
def proper_realizable(
    P: Atoms, hypotheses: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """ERM properly learns a realizable task.

    For a class of VC dimension d and the least m > (2/ε)·log₂(2Φ(2m)/δ), where Φ is Sauer's bound,
    it returns a member with error at most ε with probability 1-δ.
    """
    excess = erm_excess(P, hypotheses, realizable_size(hypotheses.vc_dimension, epsilon, delta))
    return probability(sampled(excess) > epsilon, cost=erm_cost(hypotheses)) <= delta


@claim(
    "Urner 2013, Corollary 17, agnostic upper bound",
    given=pac_tasks(noisy=True),
    pinned=[NEARLY_FAIR],
    mutants=[bugs.IGNORES_WEIGHTS, bugs.GREEDY_INTERVALS, bugs.BOUNDING_BOX, bugs.UNWEIGHTED_SWEEP],
)
def proper_agnostic(
    P: Atoms, hypotheses: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """ERM properly learns any task.

    For a class of VC dimension d and the least m > (32/ε²)·log₂(2Φ(2m)/δ), where Φ is Sauer's
    bound, it returns a member that errs at most ε more than the best with probability 1-δ.
    """
    excess = erm_excess(P, hypotheses, agnostic_size(hypotheses.vc_dimension, epsilon, delta))
    return probability(sampled(excess) > epsilon, cost=erm_cost(hypotheses)) <= delta

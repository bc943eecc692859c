"""PL does not make proper learning cheap (Urner 2013, Theorem 23).

The witness class gives two points at distance 1 the same label, and shatters v − 1 more points.
Those have no mass, so for every VC dimension v ≥ 1 the choice is between the two constants. ERM is
then a majority vote, the best learner when a fair coin picks the heavier point.
"""

import numpy as np
from numpy.random import Generator

from boundcheck import Comparison, claim, growth, mutant, probability, sample_size, sampled
from boundcheck.impl import Constants, minimizers
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import deltas, epsilons, two_points
from boundcheck.theorems.chapter4.coin_sizes import coin_bound, largest_below

JUST_OVER = 1.0001


def excess_error(epsilon: float, rng: Generator, m: int, trials: int) -> Floats:
    """ERM's error beyond the class's best, where the two masses differ by just over ε."""
    P = two_points(JUST_OVER * epsilon / 2)
    table = Constants().behaviours(P.points)
    counts = P.counts(rng, m, trials)
    mirrored = rng.random(trials) < 0.5
    counts[mirrored] = counts[mirrored, ::-1]
    wrong = minimizers(table, counts * [1, 0], counts * [0, 1]) == mirrored
    return np.asarray(wrong * np.ptp(P.errors(table)))


@claim(
    "Urner 2013, Theorem 23",
    given={"delta": deltas(0.05, 0.2)},
    witness=True,
    mutants=[mutant("proper learning exponent × 1.15", tighten=1.15)],
)
def proper_learning_rate(delta: float) -> Comparison:
    """Proper learning needs Ω(1/ε²) examples, even under PL with deterministic labels.

    If φ(1) = 1, this holds for some class of each VC dimension v ≥ 1.
    """

    def examples(rng: Generator, epsilon: float) -> int:
        def fails(rng: Generator, m: int, trials: int) -> object:
            return excess_error(epsilon, rng, m, trials) > epsilon

        return sample_size(rng, fails, delta, start=round(2 / epsilon**2))

    return growth(examples, over=[1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6]) >= 2


@claim(
    "Urner 2013, Theorem 23, with the constant of Theorem 29",
    given={"epsilon": epsilons(), "delta": deltas(high=0.249)},
    pinned=[{"epsilon": 0.01, "delta": 0.24}],
    witness=True,
    mutants=[mutant("failure probability above 2.3δ", tighten=2.3)],
    effort=0.4,
)
def too_few_for_proper_learning(epsilon: float, delta: float) -> Comparison:
    """Two points are enough to make proper learning slow.

    For δ < ¼ and fewer than (1 − ε²)/ε²·ln(1/(8δ(1 − 2δ))) examples, the best proper learner errs
    over ε more than the better constant with probability above δ.
    """
    m = largest_below(coin_bound(epsilon, delta))
    excess = sampled(lambda rng, trials: excess_error(epsilon, rng, m, trials))
    return probability(excess > epsilon, cost=30) > delta

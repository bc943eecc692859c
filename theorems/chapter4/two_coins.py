"""Telling two coins apart, and its reduction to learning (Urner 2013, Theorem 29 and Lemma 30)."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, afford, claim, exact, exceeds, mutant, probability
from boundcheck.impl import (
    Halfspaces,
    minimizers,
    solve_two_coins,
    two_coin_risk,
    two_coins_by_learning,
)
from boundcheck.impl.arrays import Bools, Ints
from boundcheck.quantities import Quantity
from boundcheck.strategies import deltas, epsilons, sample_sizes, three_collinear
from boundcheck.theorems.chapter4 import coin_bugs as bugs
from boundcheck.theorems.chapter4.coin_sizes import coin_bound, largest_below

CONFIDENCES = {"epsilon": epsilons(), "delta": deltas(high=0.249)}


def vote_errs(tosses: int, epsilon: float) -> Quantity:
    def wrong(rng: Generator, trials: int) -> Bools:
        favours_heads = rng.random(trials) < 0.5
        heads = rng.binomial(tosses, np.where(favours_heads, 1 + epsilon, 1 - epsilon) / 2)
        return np.asarray(solve_two_coins(heads, tosses, rng) != favours_heads)

    return probability(wrong, cost=10)


@claim(
    "Urner 2013, Theorem 29",
    given=CONFIDENCES,
    pinned=[{"epsilon": 0.01, "delta": 0.24}],
    mutants=[mutant("failure probability above 2.3δ", tighten=2.3)],
    effort=0.4,
)
def too_few_tosses(epsilon: float, delta: float) -> Comparison:
    """Two similar coins take Ω(1/ε²) tosses to tell apart.

    A fair choice picks a coin with heads probability (1 + ε)/2 or (1 − ε)/2. For δ < ¼ and fewer
    than (1 − ε²)/ε²·ln(1/(8δ(1 − 2δ))) tosses, even a majority vote, which is the best guess, is
    wrong with probability above δ.
    """
    return vote_errs(largest_below(coin_bound(epsilon, delta)), epsilon) > delta


@claim(
    "Urner 2013, Theorem 29, exactly",
    given=CONFIDENCES,
    mutants=[bugs.doubled_bias()],
    effort=0.4,
)
def too_few_tosses_exactly(epsilon: float, delta: float) -> Comparison:
    """The same holds for the exact risk of the best guess, a binomial tail."""
    risk = two_coin_risk(largest_below(coin_bound(epsilon, delta)), epsilon)
    return exact(risk, within=(0, 1)) > delta


@claim(
    "Urner 2013, Theorem 29, the best guess",
    given={"tosses": sample_sizes(), "epsilon": epsilons()},
    pinned=[{"tosses": 3, "epsilon": 0.5}],
    mutants=[bugs.majority_off_by_one(), bugs.heads_against_all()],
    effort=0.4,
)
def majority_is_best(tosses: int, epsilon: float) -> Comparison:
    """A majority vote attains the least risk of any guess between the two coins."""
    return vote_errs(tosses, epsilon) <= two_coin_risk(tosses, epsilon)


def proper_learner(table: Bools, penalty: list[float], zeros: Ints, ones: Ints) -> Bools:
    return np.asarray(table[minimizers(table, zeros, ones, penalty)])


@claim(
    "Urner 2013, Lemma 30",
    given={
        "epsilon": epsilons(),
        "m": sample_sizes(),
        "favours_heads": st.booleans(),
        "penalty": st.tuples(*[st.sampled_from([0, 0, 0.01, 0.1, 1])] * 6).map(list),
    },
    pinned=[{"epsilon": 0.5, "m": 40, "favours_heads": False, "penalty": [0] * 6}],
    tolerance=0.05,
    mutants=[
        bugs.ends_swapped(),
        bugs.no_middle_point(),
        bugs.reads_the_middle(
            pinned=[{"epsilon": 0.5, "m": 200, "favours_heads": True, "penalty": [0] * 6}]
        ),
    ],
)
def learning_solves_coins(
    epsilon: float, m: int, favours_heads: bool, penalty: list[float]
) -> Comparison:
    """A proper learner for halfspaces tells two coins apart.

    Turn m tosses into a sample from three collinear points labelled 1, 0, 1, and guess heads if the
    learner labels the first point 1. This is wrong no more often than the learner errs over ε/4
    more than the best halfspace. The learners checked minimise the error plus any penalty.
    """
    bias = epsilon if favours_heads else -epsilon
    P = three_collinear(bias)
    table = Halfspaces(1).behaviours(P.points)
    learner: Callable[[Ints, Ints], Bools] = partial(proper_learner, table, penalty)

    def guess_is_wrong(rng: Generator, trials: int) -> Bools:
        heads = rng.binomial(m, (1 + bias) / 2, trials)
        return np.asarray(two_coins_by_learning(heads, m, learner, rng) != favours_heads)

    def learner_fails(rng: Generator, trials: int) -> Bools:
        errors = P.errors(learner(*P.label_counts(rng, m, trials)))
        return exceeds(errors, P.errors(table).min() + epsilon / 4)

    return probability(guess_is_wrong, cost=70) <= probability(learner_fails, cost=70)


def least_learning_failure(m: int, epsilon: float) -> float:
    """The best proper learner votes among the two thirds of its points that are tosses."""
    return math.fsum(
        math.comb(m, k) * 2**k / 3**m * two_coin_risk(k, epsilon) for k in range(m + 1)
    )


@claim(
    "Urner 2013, Lemma 30, the strict inequality",
    given={"epsilon": epsilons(), "m": sample_sizes(1, 100)},
    pinned=[{"epsilon": 0.01, "m": 2}],
    gap="The reduction is right with probability at least 1 − δ, while the lemma says more than "
    "1 − δ. A majority vote on all m tosses achieves that.",
    mutants=[mutant("two-coin risk × 1.01", tighten=1.01)],
    effort=0.3,
)
def coins_are_strictly_easier(epsilon: float, m: int) -> Comparison:
    """Telling two coins apart is strictly easier than learning.

    If some proper learner comes within ε/4 of the best halfspace on three collinear points with
    probability 1 − δ after m examples, then m tosses identify the coin with probability above
    1 − δ. That is, the least risk for the coins over the least such δ is below 1.
    """
    afford(1000 * m)
    return exact(two_coin_risk(m, epsilon) / least_learning_failure(m, epsilon)) < 1

"""A learner for domain adaptation solves the Left/Right problem."""

from typing import Any

from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, claim, probability
from boundcheck.impl import left_right_by_adaptation
from boundcheck.impl.arrays import Bools, Ints
from boundcheck.quantities import Quantity
from boundcheck.strategies import epsilons, sample_sizes
from boundcheck.theorems.chapter5 import adaptation_bugs
from boundcheck.theorems.chapter5 import left_right_bugs as bugs
from boundcheck.theorems.chapter5.left_right_game import (
    deal,
    filter_failure,
    filtered_constant,
    game_cost,
)

GAMES = {
    "n": sample_sizes(1, 500).map(lambda half: 2 * half),
    "s": st.integers(1, 12),
    "t": st.integers(0, 12),
}


def _reduction_errs(n: int, s: int, t: int) -> Quantity:
    def wrong(rng: Generator, trials: int) -> Any:
        def learner(source: Ints, labels: Bools, target: Ints, held_out: Ints) -> Bools:
            return filtered_constant(rng, source, labels, target)

        (left, right, middle), is_right = deal(rng, trials, n, s, s, t + 1)
        return left_right_by_adaptation(left, right, middle, learner, rng) != is_right

    return probability(wrong, cost=2 * game_cost(s, s, t))


@claim(
    "Urner 2013, Lemma 48",
    given=GAMES | {"epsilon": epsilons(0.001, 0.5)},
    pinned=[{"n": 20, "s": 8, "t": 5, "epsilon": 0.001}],
    mutants=[bugs.labels_swapped(), bugs.left_only(), adaptation_bugs.no_filter()],
    effort=0.5,
)
def adaptation_solves_left_right(n: int, s: int, t: int, epsilon: float) -> Comparison:
    """A learner for domain adaptation solves the Left/Right problem with failure rate ε + δ.

    The learner reaches error ε with probability 1-δ from s source and t target points, and the
    problem's samples have s, s and t + 1 points. The learner here is algorithm A's finite form
    with the two constants, and δ is its exact failure rate.
    """
    return _reduction_errs(n, s, t) <= epsilon + filter_failure(n, s, t)


@claim(
    "Urner 2013, Lemma 48, the learner's input in the proof",
    given=GAMES,
    mutants=[bugs.held_out_kept(pinned=[{"n": 4, "s": 4, "t": 1}])],
    effort=0.5,
)
def reduction_leaks_nothing(n: int, s: int, t: int) -> Comparison:
    """The reduction gives the learner no more than s source points and t target points.

    So it errs at least as often as the learner does on samples of those sizes.
    """
    return _reduction_errs(n, s, t) >= filter_failure(n, s, t)

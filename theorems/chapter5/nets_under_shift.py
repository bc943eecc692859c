"""ε-nets carry over from the source to the target, and make every consistent hypothesis good."""

from typing import Any

import numpy as np
from hypothesis import assume
from numpy.random import Generator

from boundcheck import Comparison, always, claim, conditioned, sampled
from boundcheck.impl import (
    FiniteClass,
    HypothesisClass,
    adapted_minimizers,
    in_target_boxes,
    is_net,
)
from boundcheck.strategies import AtomPair, epsilons, pairs, sample_sizes, with_class
from boundcheck.theorems.arguments import extended, named
from boundcheck.theorems.chapter5 import discrepancy_bugs as bugs
from boundcheck.theorems.chapter5.finite_shifts import disagreements, listed, table_cost
from boundcheck.theorems.chapter5.target_filtering import (
    WITH_MARGIN,
    algorithm_boxes,
    assume_right_near_target,
)

LINE = [0, 0.5, 1]
# The one set has target mass ½ and source mass ¼, spread over two points.
SPREAD_SET = {
    "pair": AtomPair(LINE, [1, 1, 6], [1, 1, 2], [0, 0, 0]),
    "sets": FiniteClass(LINE, [[1, 1, 0]]),
    "epsilon": 0.5,
    "m": 3,
}


@claim(
    "Urner 2013, Lemma 54",
    given=named(
        "pair sets",
        with_class(pairs(max_atoms=12, covered=False)),
        epsilon=epsilons(),
        m=sample_sizes(1, 200),
    ),
    pinned=[SPREAD_SET | {"epsilon": 0.501}, SPREAD_SET],
    mutants=[
        bugs.strict_net(),
        bugs.atomwise_net(),
        bugs.inverted_ratio(pinned=[SPREAD_SET | {"epsilon": 0.4}]),
    ],
    effort=0.5,
)
def net_carries_over(pair: AtomPair, sets: HypothesisClass, epsilon: float, m: int) -> Comparison:
    """Every (Cε)-net for the source is an ε-net for the target.

    C is the weight ratio over the same sets. Among source samples of any size m that are such a
    net, every set that is missed has target mass below ε.
    """
    table = listed(sets, pair)
    C, masses = pair.weight_ratio(table), table @ pair.target.weights
    assume(0 < C * epsilon < 1)

    def heaviest_missed(rng: Generator, trials: int) -> Any:
        S = pair.source.counts(rng, m, trials)
        missed = np.where(S @ table.T.astype(float) == 0, masses, 0).max(axis=1)
        return conditioned(missed, on=is_net(S, pair.source.weights, table, C * epsilon))

    return always(sampled(heaviest_missed) < epsilon, cost=2 * table_cost(table))


# The wrong hypothesis errs at two points, one of each label, of target mass 0.1 each.
TWO_MISTAKES = {
    "pair": AtomPair([0, 0.3, 0.6, 1], [1, 1, 4, 4], [1, 1, 4, 4], [0, 1, 1, 0]),
    "H": FiniteClass([0, 0.3, 0.6, 1], [[0, 1, 1, 0], [1, 0, 1, 0]]),
    "k": 4,
    "s": 5,
    "t": 50,
}


@claim(
    "Urner 2013, Theorem 55, the last step of the proof, repaired",
    given=extended(WITH_MARGIN, epsilon=epsilons(), s=sample_sizes(1, 200), t=sample_sizes(1, 200)),
    pinned=[TWO_MISTAKES | {"epsilon": 0.201}, TWO_MISTAKES | {"epsilon": 0.15}],
    mutants=[
        bugs.one_sided_differences(),
        bugs.unions_for_differences(),
        bugs.class_for_differences(),
    ],
    effort=0.5,
)
def net_makes_erm_good(
    pair: AtomPair, H: HypothesisClass, k: int, epsilon: float, s: int, t: int
) -> Comparison:
    """If the points that algorithm A keeps are an ε-net for HΔH, its target error is below ε.

    The net is for the target, and the samples have any sizes s and t. A member of H with no target
    error must also be right on the source in every box with target mass.
    """
    table = listed(H, pair)
    assume_right_near_target(pair, table, k)
    sets, boxes, errors = disagreements(table), algorithm_boxes(pair, k), pair.target.errors(table)

    def error(rng: Generator, trials: int) -> Any:
        zeros, ones = pair.source.label_counts(rng, s, trials)
        T = pair.target.counts(rng, t, trials)
        kept = (zeros + ones) * in_target_boxes(T, boxes)
        chosen = adapted_minimizers(table, zeros, ones, T, boxes, worst=errors)
        return conditioned(errors[chosen], on=is_net(kept, pair.target.weights, sets, epsilon))

    return always(sampled(error) < epsilon, cost=2 * table_cost(table) + table_cost(sets))

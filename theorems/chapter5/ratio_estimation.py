"""Estimating the η-weight ratio from two unlabelled samples."""

import math
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import (
    Comparison,
    Sampler,
    always,
    ceil,
    claim,
    conditioned,
    exceeds,
    mutant,
    probability,
    sampled,
)
from boundcheck.impl import (
    FiniteClass,
    HypothesisClass,
    a_distance,
    is_approximation,
    weight_ratio_estimate,
)
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.strategies import AtomPair, deltas, epsilons, pairs, with_class
from boundcheck.theorems.chapter5 import discrepancy_bugs as bugs
from boundcheck.theorems.chapter5.finite_shifts import listed, table_cost


def _case(drawn: tuple[Any, Any], eta: float, share: float, **rest: float) -> dict[str, Any]:
    epsilon = float(f"{eta * share:.3g}")
    return {"pair": drawn[0], "sets": drawn[1], "eta": eta, "epsilon": epsilon} | rest


PAIRS = with_class(pairs(max_atoms=12, covered=False))
LIMITS = epsilons(0.01, 1), epsilons(0.01, 0.99)  # η, and ε as a share of it.
STATED_SIZE = st.builds(_case, PAIRS, *LIMITS, delta=deltas())
# Samples of size scale/ε² are only just ε-approximations.
SMALL_SIZE = st.builds(_case, PAIRS, *LIMITS, scale=st.sampled_from([1, 0.1, 0.25, 0.5, 2]))

# Ten points a side can be off by exactly ε on the one set, which makes the inequalities tight.
ONE_SET = {
    "pair": AtomPair([0, 1], [1, 1], [1, 1], [0, 0]),
    "sets": FiniteClass([0, 1], [[1, 0]]),
    "epsilon": 0.1,
}
LIGHT_SET = {
    "pair": AtomPair([0, 1], [0, 1], [1, 3], [0, 0]),
    "sets": FiniteClass([0, 1], [[1, 0], [0, 1]]),
    "eta": 0.6,
    "epsilon": 0.05,
}


def approximation_size(dimension: int, epsilon: float, delta: float) -> int:
    """Haussler and Welzl's size for an ε-approximation, as quoted after Definition 39."""
    capacity = dimension * math.log(16 * dimension / epsilon**2) if dimension else 0
    return ceil(16 / epsilon**2 * (capacity + math.log(4 / delta)))


def _ceiling(pair: AtomPair, table: Bools, eta: float, epsilon: float) -> float:
    return pair.weight_ratio(table, eta + epsilon)


def _floor(pair: AtomPair, table: Bools, eta: float, epsilon: float) -> float:
    C = pair.weight_ratio(table, eta - epsilon)
    return (C * (eta - epsilon) - 2 * epsilon) / (eta + epsilon)


@claim(
    "Urner 2013, Theorem 40",
    given=STATED_SIZE,
    mutants=[
        bugs.plain_estimate(pinned=[ONE_SET | {"eta": 0.3, "delta": 0.1}]),
        bugs.unsampled_sets_skipped(pinned=[LIGHT_SET | {"eta": 0.1, "delta": 0.1}]),
        bugs.estimate_without_eta(pinned=[LIGHT_SET | {"delta": 0.1}]),
    ],
    effort=0.5,
)
def estimate_is_bracketed(
    pair: AtomPair, sets: HypothesisClass, eta: float, epsilon: float, delta: float
) -> Comparison:
    """Two unlabelled samples bracket the η-weight ratio over sets of VC dimension V.

    Let each have 16/ε²·(V·ln(16V/ε²) + ln(8/δ)) points, with ε < η. The estimate is the least
    (Ŝ(b) - ε)/(T̂(b) + ε) over sets b with T̂(b) ≥ η. With probability 1-δ it is at most the
    (η+ε)-weight ratio, and at least (C·(η-ε) - 2ε)/(η+ε) for the (η-ε)-weight ratio C.
    """
    table = listed(sets, pair)
    m = approximation_size(sets.vc_dimension, epsilon, delta / 2)
    low, high = _floor(pair, table, eta, epsilon), _ceiling(pair, table, eta, epsilon)
    centre = weight_ratio_estimate(pair.source.weights, pair.target.weights, table, eta, epsilon)

    def way_to_an_end(rng: Generator, trials: int) -> Floats:
        """From 0 at the estimate for endless samples to 1 at an end; more outside."""
        S, T = pair.source.counts(rng, m, trials), pair.target.counts(rng, m, trials)
        estimate = weight_ratio_estimate(S, T, table, eta, epsilon)
        with np.errstate(all="ignore"):
            way = (estimate - centre) / (np.where(estimate > centre, high, low) - centre)
        outside = exceeds(estimate, high) | exceeds(low, estimate)
        return np.where(outside, math.inf, np.nan_to_num(way, posinf=0).clip(0, 1))

    return probability(sampled(way_to_an_end) > 1, cost=2 * table_cost(table)) <= delta


@claim(
    "Urner 2013, Theorem 40, ε-approximations in the proof",
    given=STATED_SIZE,
    pinned=[ONE_SET | {"eta": 1, "delta": 0.1}],
    mutants=[mutant("approximation error ε/20", tighten_limit=20)],
    effort=0.5,
)
def sample_approximates(
    pair: AtomPair, sets: HypothesisClass, eta: float, epsilon: float, delta: float
) -> Comparison:
    """16/ε²·(V·ln(16V/ε²) + ln(4/δ)) points are an ε-approximation with probability 1-δ.

    That is, they get the mass of every set in a collection of VC dimension V right to within ε.
    """
    table, P = listed(sets, pair), pair.source
    m = approximation_size(sets.vc_dimension, epsilon, delta)

    def distance(rng: Generator, trials: int) -> Floats:
        return a_distance(P.counts(rng, m, trials), P.weights, table)

    return probability(sampled(distance) > epsilon, cost=table_cost(table)) <= delta


def _estimates(pair: AtomPair, table: Bools, eta: float, epsilon: float, scale: float) -> Sampler:
    """The estimate, given that both samples are ε-approximations."""
    m = ceil(scale / epsilon**2)

    def estimates(rng: Generator, trials: int) -> Any:
        S, T = pair.source.counts(rng, m, trials), pair.target.counts(rng, m, trials)
        both = is_approximation(S, pair.source.weights, table, epsilon)
        both &= is_approximation(T, pair.target.weights, table, epsilon)
        return conditioned(weight_ratio_estimate(S, T, table, eta, epsilon), on=both)

    return estimates


@claim(
    "Urner 2013, Theorem 40, first inequality",
    given=SMALL_SIZE,
    pinned=[ONE_SET | {"eta": 0.3, "scale": 0.1}],
    mutants=[bugs.numerator_only(), bugs.one_sided_distance()],
    effort=0.5,
)
def estimate_is_cautious(
    pair: AtomPair, sets: HypothesisClass, eta: float, epsilon: float, scale: float
) -> Comparison:
    """From any two ε-approximations, the estimate is at most the (η+ε)-weight ratio."""
    table = listed(sets, pair)
    high = _ceiling(pair, table, eta, epsilon)
    assume(high < math.inf)
    estimates = sampled(_estimates(pair, table, eta, epsilon, scale))
    return always(estimates <= high, cost=3 * table_cost(table))


@claim(
    "Urner 2013, Theorem 40, second inequality",
    given=SMALL_SIZE,
    pinned=[ONE_SET | {"eta": 0.6, "scale": 0.1}],
    mutants=[
        bugs.doubled_allowance(),
        bugs.average_approximation(
            pinned=[
                ONE_SET | {"sets": FiniteClass([0, 1], np.tri(2)), "eta": 0.6, "scale": 0.1},
            ]
        ),
    ],
    effort=0.5,
)
def estimate_is_informative(
    pair: AtomPair, sets: HypothesisClass, eta: float, epsilon: float, scale: float
) -> Comparison:
    """From any two ε-approximations, the estimate is at least (C·(η-ε) - 2ε)/(η+ε).

    Here C is the (η-ε)-weight ratio.
    """
    table = listed(sets, pair)
    low = _floor(pair, table, eta, epsilon)
    assume(low < math.inf)
    estimates = sampled(_estimates(pair, table, eta, epsilon, scale))
    return always(estimates >= low, cost=3 * table_cost(table))

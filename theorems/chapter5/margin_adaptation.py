"""Algorithm A: unlabelled target points stand in for labels when the target is realizable."""

import math

from hypothesis import assume
from hypothesis import strategies as st

from boundcheck import Comparison, Erratum, claim, mutant, probability, sampled
from boundcheck.impl import Constants, HypothesisClass
from boundcheck.strategies import AtomPair, deltas, epsilons
from boundcheck.theorems.arguments import extended
from boundcheck.theorems.chapter5 import adaptation_bugs as bugs
from boundcheck.theorems.chapter5.finite_shifts import listed, table_cost
from boundcheck.theorems.chapter5.target_filtering import (
    DERIVED_CONSTANT,
    HIGH_RATIO,
    WITH_MARGIN,
    algorithm_boxes,
    algorithm_errors,
    assume_right_near_target,
    piece_ratio,
    realizable_targets,
    source_size,
    target_size,
)

# The sizes are lower limits, so a failure at one constant is a failure at every smaller one.
ACCURACY = {
    "epsilon": epsilons(),
    "delta": deltas(),
    "c": st.sampled_from([DERIVED_CONSTANT, DERIVED_CONSTANT, 1000, 10**6]),
}
CASES = extended(WITH_MARGIN, **ACCURACY)
USUAL = {"H": Constants(), "epsilon": 0.1, "delta": 0.1, "c": DERIVED_CONSTANT}

# The target is one point of label 1, and two thirds of the source is another of label 0.
OUTVOTED = AtomPair([0, 0.1], [1, 2], [1, 0], [1, 0])
OUTVOTED_FROM_AFAR = AtomPair([[0.0, 0.0], [0.6, 0.0]], [1, 2], [1, 0], [1, 0])
DISJOINT_SUPPORTS = AtomPair([0, 0.1, 0.2], [0, 1, 1], [1, 0, 0], [1, 1, 1])


@claim(
    "Urner 2013, Theorem 55",
    given=CASES,
    pinned=[USUAL | {"pair": OUTVOTED, "k": 2, "c": 10**6}],
    erratum=Erratum(
        "substantive",
        "The proof takes every box with target mass to have one label throughout, but a margin "
        "with respect to the target (Definition 10) says nothing about points off its support. "
        "Let the target be the point 0, labelled 1, and the source put ⅓ there and ⅔ at 0.1, "
        "labelled 0. With H the two constants and γ = ½, C_I is 1. Both points pass the filter, "
        "and ERM picks the constant 0, whose target error is 1. No constant c helps: the chance "
        "of that tends to 1 as the source sample grows, and the theorem covers every size above "
        "its bound. Separately, C_I can exceed 1 by so much that the bound on |S| is negative for "
        "every c.",
        "Assume that a member of H with no target error is also right on the source in every box "
        "with target mass, as when the margin holds around every target point in the whole cube. "
        "Use min(C_I, 1).",
        "algorithm_a_repaired",
    ),
)
def algorithm_a_as_printed(
    pair: AtomPair, H: HypothesisClass, k: int, epsilon: float, delta: float, c: float
) -> Comparison:
    """Algorithm A reaches target error ε with probability 1-δ, from few labels.

    H has VC dimension V and realizes the target with margin γ. The cube is cut into B = k^d boxes
    of side γ/√d, and C > 0 is the weight ratio over the sets of HΔH cut by a box. For some constant
    c, it takes c·(V + ln(1/δ))/x·ln(V/x) source points, with x = C²(1-ε)²ε, and 2B·ln(3B/δ)/ε
    unlabelled target points.
    """
    table = listed(H, pair)
    C = piece_ratio(pair, table, k)
    assume(math.inf > C)
    s = source_size(c, H.vc_dimension, C, epsilon, delta)
    t = target_size(k**pair.dimension, epsilon, delta)
    errors = algorithm_errors(pair, table, algorithm_boxes(pair, k), s, t)
    return probability(sampled(errors) > epsilon, cost=2 * table_cost(table)) <= delta


@claim(
    "Urner 2013, Theorem 55, repaired",
    given=CASES,
    pinned=[HIGH_RATIO],
    mutants=[
        mutant("weight ratio above 1 in the source size", cap=math.inf),
        bugs.no_filter(pinned=[USUAL | {"pair": OUTVOTED_FROM_AFAR, "k": 2}]),
        bugs.wide_boxes(pinned=[USUAL | {"pair": OUTVOTED_FROM_AFAR, "k": 2}]),
        bugs.exact_matches(pinned=[USUAL | {"pair": DISJOINT_SUPPORTS, "k": 2}]),
    ],
)
def algorithm_a_repaired(
    pair: AtomPair,
    H: HypothesisClass,
    k: int,
    epsilon: float,
    delta: float,
    c: float,
    cap: float = 1,
) -> Comparison:
    """Algorithm A succeeds if the target's best hypothesis is right on the source near the target.

    Near means in every box with target mass. The sample sizes are those of Theorem 55, with
    min(C, 1) for C and any c ≥ 63. The target error is then at most ε with probability 1-δ.
    """
    table = listed(H, pair)
    assume_right_near_target(pair, table, k)
    C = min(piece_ratio(pair, table, k), cap)
    s = source_size(c, H.vc_dimension, C, epsilon, delta)
    t = target_size(k**pair.dimension, epsilon, delta)
    errors = algorithm_errors(pair, table, algorithm_boxes(pair, k), s, t)
    return probability(sampled(errors) > epsilon, cost=2 * table_cost(table)) <= delta


@claim(
    "Urner 2013, Theorem 56",
    given=extended(realizable_targets(covered=True), **ACCURACY),
    mutants=[
        bugs.no_filter(pinned=[USUAL | {"pair": OUTVOTED}]),
        bugs.inverted_filter(pinned=[USUAL | {"pair": OUTVOTED}]),
    ],
)
def finite_form(
    pair: AtomPair, H: HypothesisClass, epsilon: float, delta: float, c: float
) -> Comparison:
    """On a finite domain X, algorithm A needs no margin.

    It keeps the source points that occur in the target sample. H has VC dimension V and realizes
    the target, and C > 0 is the pointwise weight ratio. From c·(V + ln(1/δ))/x·ln(V/x) source
    points, with x = C²(1-ε)²ε and any c ≥ 63, and 2|X|·ln(3|X|/δ)/ε target points, the target
    error is at most ε with probability 1-δ.
    """
    table = listed(H, pair)
    s = source_size(c, H.vc_dimension, pair.weight_ratio(), epsilon, delta)
    errors = algorithm_errors(pair, table, None, s, target_size(len(pair), epsilon, delta))
    return probability(sampled(errors) > epsilon, cost=2 * table_cost(table)) <= delta

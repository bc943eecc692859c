"""The two claims in the proof of Theorem 55: both samples cover the boxes that matter."""

import math
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, afford, claim, exact, mutant, probability, sampled
from boundcheck.impl import Constants, HypothesisClass, Thresholds, in_target_boxes
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.quantities import Quantity
from boundcheck.strategies import AtomPair, deltas, epsilons, pairs, sample_sizes, shifted_lattice
from boundcheck.theorems.arguments import extended
from boundcheck.theorems.chapter5 import adaptation_bugs, discrepancy_bugs
from boundcheck.theorems.chapter5.finite_shifts import disagreements, listed, table_cost
from boundcheck.theorems.chapter5.target_filtering import (
    DERIVED_CONSTANT,
    HIGH_RATIO,
    WITH_MARGIN,
    algorithm_boxes,
    box_side,
    heavy_atoms,
    piece_ratio,
    source_size,
    target_size,
)


def _heavy(pair: AtomPair, k: int, epsilon: float) -> Bools:
    return heavy_atoms(pair.target.weights, pair.cells(box_side(k)), k**pair.dimension, epsilon)


def _barely_heavy_case(k: int, epsilon: float, delta: float) -> dict[str, Any]:
    """k boxes on a line, of which all but the first are only just heavy."""
    pair = shifted_lattice(k - 1, target_mass=round(1.0001 * (k - 1) * epsilon / 2 / k, 9))
    return {"pair": pair, "k": k, "epsilon": epsilon, "delta": delta}


ACCURACY = {"epsilon": epsilons(), "delta": deltas()}


@claim(
    "Urner 2013, Theorem 55, Claim 1 of the proof",
    given=st.one_of(
        st.fixed_dictionaries({"pair": pairs(max_atoms=32), "k": sample_sizes(1, 32)} | ACCURACY),
        st.builds(_barely_heavy_case, k=st.integers(2, 32), **ACCURACY),
    ),
    pinned=[_barely_heavy_case(16, 0.1, 0.3)],
    mutants=[adaptation_bugs.two_hits_needed()],
    effort=0.7,
)
def target_hits_heavy_boxes(pair: AtomPair, k: int, epsilon: float, delta: float) -> Comparison:
    """2B·ln(3B/δ)/ε target points hit every heavy box, with probability 1 - δ/3.

    The cube is cut into B = k^d boxes, and a box is heavy if its target mass is over ε/2B.
    """
    afford(20_000)
    heavy, boxes = _heavy(pair, k, epsilon), algorithm_boxes(pair, k)
    t = target_size(k**pair.dimension, epsilon, delta)

    def misses_one(rng: Generator, trials: int) -> Any:
        return ~in_target_boxes(pair.target.counts(rng, t, trials), boxes)[:, heavy].all(axis=1)

    return probability(misses_one, cost=10 + 6 * len(pair)) <= delta / 3


def miss_probability(count: int, mass: float, draws: int) -> float:
    """The chance that the draws miss one of `count` boxes of this mass: inclusion and exclusion."""
    terms = (math.comb(count, j) * (1 - j * mass) ** draws for j in range(1, count + 1))
    return math.fsum(term * (-1) ** i for i, term in enumerate(terms))


@claim(
    "Urner 2013, Theorem 55, Claim 1 of the proof, worst case",
    given={"boxes": sample_sizes(2, 300), **ACCURACY},
    pinned=[{"boxes": 256, "epsilon": 0.1, "delta": 0.01}],
    mutants=[mutant("heavy box bound × 0.98", tighten=1 / 0.98)],
    effort=0.3,
)
def barely_heavy_boxes_are_hit(boxes: int, epsilon: float, delta: float) -> Comparison:
    """Even barely heavy boxes are all hit, with probability 1 - δ/3.

    There are B boxes, B - 1 of them have mass ε/2B, and the sample has 2B·ln(3B/δ)/ε points.
    """
    afford(200 * boxes)
    t = target_size(boxes, epsilon, delta)
    return exact(miss_probability(boxes - 1, epsilon / 2 / boxes, t), within=(0, 1)) <= delta / 3


# HΔH has at most ten times the VC dimension of H, and the constant pays for that.
NET_CONSTANT = 10 * DERIVED_CONSTANT
NET_CASES = extended(WITH_MARGIN, **ACCURACY, c=st.sampled_from([NET_CONSTANT, 10**6]))


def _not_a_net(pair: AtomPair, table: Bools, k: int, epsilon: float, s: int) -> Quantity:
    heavy, sets = _heavy(pair, k, epsilon), disagreements(table)
    target = pair.target.weights * heavy
    masses = sets @ target / target.sum()

    def heaviest_missed(rng: Generator, trials: int) -> Floats:
        hits = (pair.source.counts(rng, s, trials) * heavy) @ sets.T.astype(float)
        return np.asarray(((hits == 0) * masses).max(axis=1))

    return probability(sampled(heaviest_missed) >= epsilon / 2, cost=table_cost(sets))


@claim(
    "Urner 2013, Theorem 55, Claim 2 of the proof",
    given=NET_CASES,
    pinned=[HIGH_RATIO],
    erratum=Erratum(
        "edge",
        "The size has C_I² in its denominators, which is safe only for C_I ≤ 1. Let H be in doubt "
        "at one point, of source mass ½ and target mass ⅛. Then C_I = 4, and at ε = 0.1 the "
        "logarithm is negative. So for every c a single source point meets the bound, and it "
        "misses the doubtful point half of the time.",
        "Use min(C_I, 1).",
        "source_is_a_net_repaired",
    ),
)
def source_is_a_net_as_printed(
    pair: AtomPair, H: HypothesisClass, k: int, epsilon: float, delta: float, c: float
) -> Comparison:
    """The source points in heavy boxes are an (ε/2)-net for HΔH, with probability 1 - 2δ/3.

    The net is for the target restricted to the heavy boxes. The sample has the size of Theorem 55,
    c·(V + ln(1/δ))/x·ln(V/x) with x = C²(1-ε)²ε.
    """
    table = listed(H, pair)
    C = piece_ratio(pair, table, k)
    assume(math.inf > C)
    s = source_size(c, H.vc_dimension, C, epsilon, delta)
    return _not_a_net(pair, table, k, epsilon, s) <= 2 * delta / 3


@claim(
    "Urner 2013, Theorem 55, Claim 2 of the proof, repaired",
    given=NET_CASES,
    pinned=[HIGH_RATIO],
    gap="The proof uses that the heavy boxes have source mass at least C(1 - ε/2). That needs the "
    "boxes themselves to be in I, as when H holds two complementary hypotheses; otherwise the "
    "mass can be 0 with C = 1. The claim does without it: a set of HΔH that the net must meet has "
    "source mass at least C(1 - ε/2)·ε/2 in the heavy boxes.",
    mutants=[
        discrepancy_bugs.averaged_ratio(
            pinned=[
                HIGH_RATIO
                | {"pair": AtomPair([0, 1], [1, 10**8], [1, 1], [0, 0]), "H": Thresholds()}
                | {"epsilon": 0.1, "c": NET_CONSTANT}
            ]
        )
    ],
)
def source_is_a_net_repaired(
    pair: AtomPair, H: HypothesisClass, k: int, epsilon: float, delta: float, c: float
) -> Comparison:
    """With min(C, 1) for C, the source points in heavy boxes are an (ε/2)-net for HΔH.

    That has probability 1 - 2δ/3 at the sample size of Theorem 55, for any c ≥ 630.
    """
    table = listed(H, pair)
    s = source_size(c, H.vc_dimension, min(piece_ratio(pair, table, k), 1), epsilon, delta)
    return _not_a_net(pair, table, k, epsilon, s) <= 2 * delta / 3


@claim(
    "Urner 2013, Theorem 55, source mass of the heavy boxes in the proof",
    given={"pair": pairs(max_atoms=32), "k": sample_sizes(1, 32), "epsilon": epsilons()},
    pinned=[{"pair": AtomPair([0, 1], [1, 3], [1, 0], [0, 0]), "k": 2, "epsilon": 0.001}],
    mutants=[
        discrepancy_bugs.averaged_ratio(),
        mutant(
            "the boxes need not be in I",
            H=HIGH_RATIO["H"],
            pinned=[{"pair": AtomPair([0, 1], [1, 1], [1, 99], [0, 0]), "k": 2, "epsilon": 0.1}],
        ),
    ],
    effort=0.5,
)
def heavy_boxes_have_source_mass(
    pair: AtomPair, k: int, epsilon: float, H: HypothesisClass | None = None
) -> Comparison:
    """If I holds the boxes themselves, the heavy ones have source mass at least C(1 - ε/2).

    It does when H holds the two constants.
    """
    C = piece_ratio(pair, (H or Constants()).behaviours(pair.points), k)
    return exact(pair.source.weights[_heavy(pair, k, epsilon)].sum()) >= C * (1 - epsilon / 2)

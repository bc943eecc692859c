"""Corollary 65: Theorem 64 at a level where the checks outweigh the points near the other label."""

import numpy as np

from boundcheck import Comparison, Erratum, ceil, claim
from boundcheck.strategies import Atoms, Distribution
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.plal_diameters import (
    capped_diameters,
    queries_given_diameters,
    sure_diameters,
)
from boundcheck.theorems.chapter6.plal_query_bound import (
    CONDITIONED,
    CONDITIONING,
    FOUR_CORNERS,
    ISLAND,
    REPAIR,
    SURE,
    level_terms,
)
from boundcheck.theorems.chapter6.plal_trials import (
    TWO_ENDS,
    case,
    expected_queries,
    real_query_number,
)

# Seven lone atoms cost q₃ each, and all the points on a close pair, about 8·q₃, are asked for.
BOTH_TERMS = case(
    Atoms([*np.arange(7) / 8, 1 - 1e-8, 1], [30] * 7 + [52] * 2, np.arange(9) % 2), 528, 0.4, 0.01
)


def balanced_level(terms: list[tuple[float, float]]) -> int:
    """The least level that the corollary allows, where its bound is strongest."""
    return next(k for k, (checked, near) in enumerate(terms) if near <= checked)


@claim(
    "Urner 2013, Corollary 65",
    given=CONDITIONED,
    pinned=[ISLAND | {"cap": 0.1}],
    erratum=Erratum(
        "substantive",
        CONDITIONING + "against a bound of 148 at k = 1.",
        REPAIR,
        "balanced_level_repaired",
    ),
)
def balanced_level_as_printed(
    P: Atoms, m: int, epsilon: float, delta: float, cap: float
) -> Comparison:
    """If φ(λₖ)·m ≤ qₖ·2^k, PLAL's expected number of queries is at most 2·qₖ·2^k.

    As in Theorem 64, the expectation is conditional on the sample's diameters being at most λₖ,
    which starts at `cap` or below. Rounding and ties are settled in the bound's favour.
    """
    diameters = capped_diameters(P.dimension, cap)
    k = balanced_level(level_terms(m, epsilon, delta, diameters, P.phi_plus, rounded=False))
    bound = ceil(real_query_number(k, epsilon, delta)) * 2.0 ** (k + 1)
    return queries_given_diameters(P, m, epsilon, delta, diameters) <= bound


@claim(
    "Urner 2013, Corollary 65, with diameters that always hold",
    given=SURE,
    pinned=[case(TWO_ENDS, 200)],
    erratum=Erratum(
        "edge",
        "The corollary inherits the ties and the rounding of Theorem 64. Equal atoms at 0 and 1 "
        "have φ(1) = 0, so k = 0 qualifies and the bound is 46.1 at ε = δ = 0.1. PLAL asks for 74 "
        "labels.",
        "Round qₖ up, and take the right limit φ(λₖ+).",
        "balanced_level_repaired",
    ),
)
def balanced_level_at_ties_as_printed(
    P: Distribution, m: int, epsilon: float, delta: float
) -> Comparison:
    """If φ(λₖ)·m ≤ qₖ·2^k, the expected number of queries is at most 2·qₖ·2^k, for real qₖ.

    Here the bounds λₖ on the diameters hold for every sample.
    """
    terms = level_terms(m, epsilon, delta, sure_diameters(P), P.phi, rounded=False)
    return expected_queries(P, m, epsilon, delta) <= 2 * terms[balanced_level(terms)][0]


@claim(
    "Urner 2013, Corollary 65, repaired",
    given=SURE,
    pinned=[BOTH_TERMS, ISLAND, case(TWO_ENDS, 200)],
    mutants=[plal_bugs.one_axis(pinned=[FOUR_CORNERS])],
)
def balanced_level_repaired(P: Distribution, m: int, epsilon: float, delta: float) -> Comparison:
    """If φ(λₖ+)·m ≤ ⌈qₖ⌉·2^k, PLAL's expected number of queries is at most 2·⌈qₖ⌉·2^k.

    Here λₖ bounds the diameter of every sample within each cell of level k of the dyadic tree.
    """
    terms = level_terms(m, epsilon, delta, sure_diameters(P), P.phi_plus)
    return expected_queries(P, m, epsilon, delta) <= 2 * terms[balanced_level(terms)][0]

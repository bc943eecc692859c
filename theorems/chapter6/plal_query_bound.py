"""Theorem 64: PLAL asks for few labels if few points are near the other one."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, always, ceil, claim, sampled
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import (
    Atoms,
    Distribution,
    atoms,
    deltas,
    distributions,
    epsilons,
    lattice,
    lengths,
    sample_sizes,
)
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.plal_diameters import (
    capped_diameters,
    islands,
    queries_given_diameters,
    sure_diameters,
)
from boundcheck.theorems.chapter6.plal_trials import (
    ONE_LABEL,
    TREES,
    TWO_ENDS,
    case,
    expected_queries,
    real_query_number,
    run_cost,
    runs,
)

# Most draws have εm large, since otherwise the bounds exceed m and say nothing.
NUMBERS: dict[str, st.SearchStrategy[Any]] = {
    "m": st.one_of(sample_sizes(), sample_sizes(100, 1000), sample_sizes(200, 500)),
    "epsilon": epsilons() | epsilons(0.1) | epsilons(0.2, 0.5),
    "delta": deltas(),
}
SURE = NUMBERS | {
    "P": st.sampled_from([distributions(), distributions(), islands()]).flatmap(lambda s: s)
}
CONDITIONED = NUMBERS | {
    "P": st.sampled_from([islands(), islands(), islands(), atoms()]).flatmap(lambda kind: kind),
    "cap": lengths(),
}

ISLAND = case(Atoms([0, 0.01, 0.25, 0.5, 0.75, 1], [3, 3, 4, 4, 4, 4], [0, 1, 0, 0, 0, 0]), 200)
EIGHT_ATOMS = case(lattice(8), 240, 0.4, 0.4)
FOUR_CORNERS = case(lattice(4, 2), 200, 0.4, 0.4)

CONDITIONING = (
    "The proof counts φ(λₖ)·m points near the other label on average, but conditioning on the "
    "diameters changes the law of the sample. Put two atoms with opposite labels 0.01 apart, with "
    "mass 3/11 together, and four lighter atoms of label 0 far from them and from each other. "
    "Given a diameter of at most 0.1, a very rare event, the whole sample almost surely lies on "
    "the pair. At ε = δ = 0.1 PLAL then asks for all of m = 200 labels, "
)
REPAIR = (
    "Let the bounds λₖ hold for every sample, as the diameters of the cells do. Round qₖ up, and "
    "take the right limit φ(λₖ+)."
)


def level_terms(
    m: int,
    epsilon: float,
    delta: float,
    diameters: Floats,
    phi: Callable[[float], float],
    rounded: bool = True,
) -> list[tuple[float, float]]:
    """(qₖ·2^k, φ(λₖ)·m) for each level k, until the first term alone exceeds m."""
    terms: list[tuple[float, float]] = []
    for k, diameter in enumerate(diameters):
        q = real_query_number(k, epsilon, delta)
        terms.append(((ceil(q) if rounded else q) * 2**k, phi(diameter) * m))
        if terms[-1][0] > m:
            break
    return terms


def least_sum(terms: list[tuple[float, float]]) -> float:
    return min(checked + near for checked, near in terms)


@claim(
    "Urner 2013, Theorem 64",
    given=CONDITIONED,
    pinned=[ISLAND | {"cap": 0.1}],
    erratum=Erratum(
        "substantive", CONDITIONING + "against a bound of 79.", REPAIR, "queries_repaired"
    ),
)
def queries_as_printed(P: Atoms, m: int, epsilon: float, delta: float, cap: float) -> Comparison:
    """PLAL's expected number of queries is at most the least qₖ·2^k + φ(λₖ)·m over the levels k.

    The expectation is conditional on the sample's diameter in each cell of level k being at most
    λₖ, for a decreasing sequence λₖ; here it starts at `cap` or below. Rounding and ties are
    settled in the bound's favour, so that only the conditioning is tested.
    """
    diameters = capped_diameters(P.dimension, cap)
    bound = least_sum(level_terms(m, epsilon, delta, diameters, P.phi_plus))
    return queries_given_diameters(P, m, epsilon, delta, diameters) <= bound


@claim(
    "Urner 2013, Theorem 64, with labels exactly λₖ apart",
    given=SURE,
    pinned=[case(TWO_ENDS, 200)],
    erratum=Erratum(
        "edge",
        "Opposite labels exactly λ apart do not count towards φ(λ), yet they can share a cell of "
        "diameter λ. Equal atoms at 0 and 1 have φ(1) = 0, so with λ₀ = 1 the bound is q₀, which "
        "is 24 at ε = δ = 0.1. PLAL splits the root and asks for 74 labels.",
        "Take the right limit φ(λₖ+).",
        "queries_repaired",
    ),
)
def queries_at_ties_as_printed(P: Distribution, m: int, epsilon: float, delta: float) -> Comparison:
    """The expected number of queries is at most the least ⌈qₖ⌉·2^k + φ(λₖ)·m.

    Here the bounds λₖ on the diameters hold for every sample.
    """
    bound = least_sum(level_terms(m, epsilon, delta, sure_diameters(P), P.phi))
    return expected_queries(P, m, epsilon, delta) <= bound


@claim(
    "Urner 2013, Theorem 64, with qₖ not rounded",
    given=SURE,
    pinned=[case(ONE_LABEL, 30)],
    erratum=Erratum(
        "edge",
        "The error bound needs at least qₖ labels in a cell, so PLAL rounds qₖ up, but the query "
        "bound does not. With constant labels and ε = δ = 0.1 it asks for 24 labels, and the bound "
        "is q₀ = 23.03.",
        "Round qₖ up in the bound.",
        "queries_repaired",
    ),
)
def queries_unrounded_as_printed(
    P: Distribution, m: int, epsilon: float, delta: float
) -> Comparison:
    """The expected number of queries is at most the least qₖ·2^k + φ(λₖ+)·m, for real qₖ.

    Here qₖ = (2k·ln 2 + ln(1/δ))/ε, and the bounds λₖ on the diameters hold for every sample.
    """
    bound = least_sum(level_terms(m, epsilon, delta, sure_diameters(P), P.phi_plus, rounded=False))
    return expected_queries(P, m, epsilon, delta) <= bound


@claim(
    "Urner 2013, Theorem 64, repaired",
    given=SURE,
    pinned=[EIGHT_ATOMS, ISLAND, case(TWO_ENDS, 200)],
    mutants=[
        plal_bugs.no_reuse(pinned=[EIGHT_ATOMS]),
        plal_bugs.one_axis(pinned=[FOUR_CORNERS]),
        plal_bugs.one_query_too_many(pinned=[FOUR_CORNERS]),
    ],
)
def queries_repaired(P: Distribution, m: int, epsilon: float, delta: float) -> Comparison:
    """PLAL's expected number of queries is at most the least ⌈qₖ⌉·2^k + φ(λₖ+)·m.

    Here qₖ = (2k·ln 2 + ln(1/δ))/ε, and λₖ bounds the diameter of every sample within each cell of
    level k of the dyadic tree. Up to level k each of at most 2^k cells costs ⌈qₖ⌉ labels. Any
    later query is for a point within λₖ of the other label.
    """
    bound = least_sum(level_terms(m, epsilon, delta, sure_diameters(P), P.phi_plus))
    return expected_queries(P, m, epsilon, delta) <= bound


@claim(
    "Urner 2013, Theorem 64, the count of the proof",
    given=SURE | {"tree": TREES},
    pinned=[EIGHT_ATOMS | {"tree": "dyadic"}],
    mutants=[plal_bugs.one_query_too_many(), plal_bugs.no_reuse()],
    effort=0.5,
)
def queries_up_to_each_level(
    P: Distribution, m: int, epsilon: float, delta: float, tree: str
) -> Comparison:
    """In every run, PLAL asks for at most ⌈qₖ⌉·2^k labels beside those in cells split at level k.

    This holds for every level k and every tree.
    """
    run = runs(P, m, epsilon, delta, printed=True, tree=tree)
    terms = level_terms(m, epsilon, delta, np.zeros(64), P.phi)

    def over_the_count(rng: Generator, trials: int) -> Floats:
        result = run(rng, trials)[0]
        level = result.level
        counts = [checked + (level > k).sum(axis=1) for k, (checked, _) in enumerate(terms)]
        return np.asarray(result.queries / np.min(counts, axis=0))

    return always(sampled(over_the_count) <= 1, cost=run_cost(P, m, tree))

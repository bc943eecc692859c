"""Table 6.1: explicit query bounds for the dyadic tree, under polynomial and exponential PL."""

import itertools
import math
from collections.abc import Callable

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from boundcheck import Comparison, Erratum, ceil, claim, exceeds
from boundcheck.strategies import (
    Atoms,
    atoms,
    deltas,
    dimensions,
    epsilons,
    lattice,
    sample_sizes,
    uniform_grid,
)
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.plal_trials import (
    ONE_LABEL,
    TWO_ENDS,
    Case,
    case,
    expected_queries,
    real_query_number,
)

CORNERS = st.builds(uniform_grid, st.just(2), dimensions((1, 5)), seed=st.integers(0, 99))
CROWDS = st.builds(
    lattice, sample_sizes(1, 64), dimensions((2, 8)), epsilons(0.01, 0.25), epsilons()
)
REPAIR = (
    "Use a whole number of halvings: with j the least for which φ(√d/2^j)·m ≤ 2^(jd)/ε, the bound "
    "is (⌈q_jd⌉ + 1/ε)·2^(jd)."
)


def largest_power(P: Atoms) -> float:
    """The largest n for which φ(λ) ≤ λⁿ at every λ."""
    near = exceeds(1, P.steps.radii)
    powers = np.log(P.steps.masses[near]) / np.log(P.steps.radii[near])
    return float(powers.min(initial=math.inf))


@st.composite
def numbers(draw: st.DrawFn, P: Atoms) -> Case:
    """P with m, ε and δ. The formulas depend on εm, and make sense only where it exceeds 1."""
    epsilon = draw(epsilons(0.01))
    m = min(ceil(draw(sample_sizes(101, 10_000)) / 100 / epsilon), 2000)
    return case(P, m, epsilon, draw(deltas()))


@st.composite
def polynomial_cases(draw: st.DrawFn) -> Case:
    P = draw(draw(st.sampled_from([CORNERS, CROWDS, atoms()])))
    n = math.floor(10 * min(draw(st.integers(1, 30)), largest_power(P))) / 10
    assume(n > 0)
    return draw(numbers(P)) | {"n": n}


def whole_level_bound(
    phi: Callable[[float], float], d: int, m: int, epsilon: float, delta: float
) -> float:
    j = next(j for j in itertools.count() if phi(math.sqrt(d) / 2**j) * m <= 2 ** (j * d) / epsilon)
    return float((ceil(real_query_number(j * d, epsilon, delta)) + 1 / epsilon) * 2 ** (j * d))


@claim(
    "Urner 2013, Table 6.1, polynomial row",
    given=polynomial_cases(),
    pinned=[case(TWO_ENDS, 100, n=10)],
    erratum=Erratum(
        "substantive",
        "The derivation applies Corollary 65 at a level that is not a whole number, and its last "
        "step drops the factor 2 of 2·ln 2. This matters when n is large beside d. Equal atoms at "
        "0 and 1 with opposite labels have φ(λ) ≤ λⁿ for every n. At n = 10, m = 100 and "
        "ε = δ = 0.1 PLAL asks for 74 labels, and the formula gives 61.9, or 67.1 with the factor "
        "restored. The growth rate is not affected.",
        REPAIR,
        "polynomial_formula_repaired",
    ),
)
def polynomial_formula_as_printed(
    P: Atoms, m: int, epsilon: float, delta: float, n: float
) -> Comparison:
    """If φ(λ) = λⁿ, PLAL's expected number of queries is at most 2·N·(ln N + ln(1/δ))/ε.

    Here N = (√dⁿ·mε)^(d/(n+d)), and the tree is dyadic. Only samples with εm > 1 are tried, since
    the formula can be negative for smaller ones.
    """
    d = P.dimension
    cells = math.pow(math.sqrt(d) ** n * m * epsilon, d / (n + d))
    bound = 2 * (math.log2(cells) * math.log(2) + math.log(1 / delta)) / epsilon * cells
    return expected_queries(P, m, epsilon, delta) <= bound


@claim(
    "Urner 2013, Table 6.1, polynomial row, repaired",
    given=polynomial_cases(),
    pinned=[case(TWO_ENDS, 400, 0.1, 0.001, n=10)],
    mutants=[
        plal_bugs.no_reuse(),
        plal_bugs.one_axis(pinned=[case(lattice(4, 2), 200, 0.4, 0.4, n=20)]),
    ],
)
def polynomial_formula_repaired(
    P: Atoms, m: int, epsilon: float, delta: float, n: float
) -> Comparison:
    """If φ(λ) = λⁿ, PLAL's expected number of queries is at most (⌈q_jd⌉ + 1/ε)·2^(jd).

    Here j is the least whole number with φ(√d/2^j)·m ≤ 2^(jd)/ε, and the tree is dyadic. This is
    the repaired Theorem 64 at level jd.
    """
    bound = whole_level_bound(lambda lam: min(1, lam**n), P.dimension, m, epsilon, delta)
    return expected_queries(P, m, epsilon, delta) <= bound


# Two labels force φ = 1 beyond √d, so φ(λ) = e^(−1/λ) itself allows only one.
ONE_LABEL_CASES = atoms().map(lambda P: P.relabel(np.zeros(len(P)))).flatmap(numbers)


@claim(
    "Urner 2013, Table 6.1, exponential row",
    given=ONE_LABEL_CASES,
    pinned=[case(ONE_LABEL, 12)],
    erratum=Erratum(
        "edge",
        "The derivation uses the level d·log(√d·log(εm)), which need not be a whole number and is "
        "negative when εm is close to 1. With constant labels, m = 12 and ε = δ = 0.1, PLAL asks "
        "for all 12 labels and the formula gives 8.7; at m = 11 it gives 2.8, and closer to εm = 1 "
        "it is negative. The table also has ln(2/δ) where its derivation has ln(1/δ).",
        REPAIR,
        "exponential_formula_repaired",
    ),
)
def exponential_formula_as_printed(P: Atoms, m: int, epsilon: float, delta: float) -> Comparison:
    """If φ(λ) = e^(−1/λ), PLAL expects to ask for at most 2·N·(ln N + ln(2/δ))/ε labels.

    Here N = (√d·log₂(εm))^d, which needs εm > 1, and the tree is dyadic.
    """
    d = P.dimension
    side = math.sqrt(d) * math.log2(epsilon * m)
    bound = side**d / epsilon * 2 * (math.log2(side) * d * math.log(2) + math.log(2 / delta))
    return expected_queries(P, m, epsilon, delta) <= bound


@claim(
    "Urner 2013, Table 6.1, exponential row, repaired",
    given=ONE_LABEL_CASES | atoms().flatmap(numbers),
    pinned=[case(ONE_LABEL, 12), case(ONE_LABEL, 27, 0.1, 0.21)],
    mutants=[plal_bugs.squared_epsilon(pinned=[case(ONE_LABEL, 140)])],
)
def exponential_formula_repaired(P: Atoms, m: int, epsilon: float, delta: float) -> Comparison:
    """If φ(λ) = C·e^(−1/λ), PLAL's expected number of queries is at most (⌈q_jd⌉ + 1/ε)·2^(jd).

    Here j is the least whole number with φ(√d/2^j)·m ≤ 2^(jd)/ε, and the tree is dyadic. The table
    has C = 1, which allows only constant labels, so C is the least constant from 1 up that fits.
    """
    log_c = np.max(np.log(P.steps.masses) + 1 / P.steps.radii, initial=0)

    def phi(lam: float) -> float:
        return math.exp(min(0, log_c - 1 / lam))

    return expected_queries(P, m, epsilon, delta) <= whole_level_bound(
        phi, P.dimension, m, epsilon, delta
    )

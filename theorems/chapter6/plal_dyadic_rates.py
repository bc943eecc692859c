"""Table 6.1: how PLAL's queries grow with m and 1/ε on the dyadic tree."""

import math

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, claim, growth, mutant
from boundcheck.strategies import (
    Atoms,
    Ball,
    Checkerboard,
    Distribution,
    ExponentialClusters,
    LinearSeparator,
    PolynomialClusters,
    lattice,
)
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.plal_trials import Case, average_queries, real_query_number

DELTA = 0.01  # Small, so that a run rarely saves queries by overlooking a label.
EPSILONS = (0.4, 0.2, 0.1, 0.05, 0.025)
POWERS = st.sampled_from([1.5, 1.75, 2.0])


def log_factor(m: int, epsilon: float, d: int, n: float) -> float:
    """The logarithm in the polynomial row's formula, which its O(·) omits."""
    return real_query_number(d / (n + d) * math.log2(m * epsilon), 1, DELTA)


def crowd(scale: float, d: int, n: float) -> Atoms:
    """A hardest distribution for εm ∝ scale, with φ(λ) ≤ C·λⁿ for one C at every scale.

    Alternating atoms λ ∝ scale^(−1/(n+d)) apart share a mass ∝ λⁿ, so each gets ∝ 1/ε points.
    """
    return lattice(round(4 * scale ** (d / (n + d))), d, 0.49, 0.8 * scale ** (-n / (n + d)))


def off_centre_queries(P: Distribution, m: int, epsilon: float, rng: Generator) -> float:
    """Queries once P is moved along the first axis, so that no dyadic cut follows its boundary.

    Points that would leave the cube stop at its face. That changes φ by a constant factor at most.
    """
    X, y = P.sample(rng, m, trials=max(1, 20_000 // m))
    X[..., 0] = np.minimum(X[..., 0] + 1 / 14, 1)
    return average_queries(X, y, epsilon, DELTA, rng)


@claim(
    "Urner 2013, Table 6.1, polynomial row, rate in ε",
    given={"d": st.integers(1, 3), "n": st.integers(1, 4), "alpha": POWERS},
    pinned=[{"d": 2, "n": 1, "alpha": 2.0}],
    mutants=[mutant("query exponent × 0.85", tighten=1 / 0.85)],
    gap="The derivation applies Corollary 65 at a level that need not be a whole number. Rounding "
    "the level up costs a factor of about 2^d, which leaves the rate as it is.",
)
def polynomial_rate_in_epsilon(d: int, n: int, alpha: float) -> Comparison:
    """If φ(λ) = Cλⁿ and m ∝ 1/ε^α, PLAL's queries grow at most like (1/ε)^((αd + n)/(n + d)).

    That is O(m^(d/(n+d))·(1/ε)^(n/(n+d))), up to the formula's logarithm. Each ε gets the
    distribution that is hardest for it.
    """

    def queries(rng: Generator, epsilon: float) -> float:
        scale = (EPSILONS[0] / epsilon) ** (alpha - 1)
        m = round(100 * scale / epsilon)
        X, y = crowd(scale, d, n).sample(rng, m)
        return average_queries(X, y, epsilon, DELTA, rng) / log_factor(m, epsilon, d, n)

    return growth(queries, over=EPSILONS) <= (alpha * d + n) / (n + d)


SMOOTH: st.SearchStrategy[Case] = st.sampled_from(
    [
        *({"P": PolynomialClusters(n - 1, d), "n": n} for n in (1, 2, 3) for d in (1, 2, 3)),
        *({"P": Ball(radius, d), "n": 1} for radius in (0.3, 0.4) for d in (1, 2, 3)),
        *({"P": LinearSeparator(normal), "n": 1} for normal in ((1, 1), (1, 3), (1, 2, 3))),
        *({"P": Checkerboard(3, d), "n": 1} for d in (1, 2)),
    ]
)


@claim(
    "Urner 2013, Table 6.1, polynomial row, rate in m",
    given=SMOOTH,
    pinned=[{"P": LinearSeparator((1, 3)), "n": 1}],
    mutants=[plal_bugs.one_axis()],
)
def polynomial_rate_in_sample_size(P: Distribution, n: int) -> Comparison:
    """If φ(λ) = Cλⁿ, PLAL's queries at a fixed ε grow at most like m^(d/(n+d)).

    This is up to the formula's logarithm. The rate is measured in m, from 2,000 to 54,000 points,
    at ε = 0.2 and on distributions with a density.
    """
    d, epsilon = P.dimension, 0.2

    def queries(rng: Generator, one_over_m: float) -> float:
        m = round(1 / one_over_m)
        return off_centre_queries(P, m, epsilon, rng) / log_factor(m, epsilon, d, n)

    return growth(queries, over=[1 / (2000 * 3**i) for i in range(4)]) <= d / (n + d)


@claim(
    "Urner 2013, Table 6.1, exponential row, rate in ε",
    given={
        "P": st.builds(ExponentialClusters, st.integers(1, 3))
        | st.builds(Checkerboard, st.integers(2, 3), st.integers(1, 2), st.just(0.25)),
        "alpha": POWERS,
    },
    pinned=[{"P": ExponentialClusters(), "alpha": 2.0}],
    mutants=[plal_bugs.squared_epsilon()],
    gap="As printed, φ(λ) = e^(−1/λ) allows only constant labels, since two labels force φ = 1 "
    "beyond √d. The rate is therefore checked with a constant factor C in φ.",
)
def exponential_rate_in_epsilon(P: Distribution, alpha: float) -> Comparison:
    """If φ(λ) = C·e^(−1/λ) and m ∝ 1/ε^α, PLAL's queries grow at most like 1/ε.

    This is up to the formula's factor log(εm)^d.
    """

    def queries(rng: Generator, epsilon: float) -> float:
        m = round(500 * (EPSILONS[0] / epsilon) ** alpha)
        return off_centre_queries(P, m, epsilon, rng) / math.log(epsilon * m) ** P.dimension

    return growth(queries, over=EPSILONS) <= 1

"""NN∘PLAL, the nearest neighbour within PLAL's final cell (Urner 2013, Lemma 74)."""

import math
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, always, ceil, claim, exceeds, pin, probability, sampled
from boundcheck.impl import (
    nearest_in_cell,
    plal_batch,
    printed_query_numbers,
    repaired_query_numbers,
)
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.impl.labeling import QueryNumbers
from boundcheck.quantities import Quantity
from boundcheck.strategies import (
    Atoms,
    Checkerboard,
    Distribution,
    atoms,
    deltas,
    dimensions,
    distributions,
    epsilons,
    sample_sizes,
    two_points,
)
from boundcheck.theorems.chapter6 import plal_bugs, second_stage_bugs

TEST_POINTS = 16


def neighbor_size(d: int, n: int, epsilon: float, delta: float) -> int:
    """The sample size of Lemma 74."""
    return ceil(epsilon ** -(d / n + 1) * (2 * math.sqrt(d)) ** d / (delta * math.e))


def with_polynomial_pl(drawn: Atoms, n: int, width: float, share: float) -> Atoms:
    """The atoms, shrunk towards the far corner, with `share` of the most mass that φ = λⁿ allows.

    The origin has the rest. As φ stays below 1 up to λ = 1, all within 1 of it have its label, 0.
    """
    points = 1 - width * (1 - drawn.points)
    labels = drawn.labels * (np.linalg.norm(points, axis=1) >= 1)
    excess = Atoms(points, drawn.weights, labels).steps.constant(lambda radii: radii**n)
    mass = share / max(excess, 1)
    weights = np.append(1 - mass, mass * drawn.weights)
    return Atoms(np.vstack([np.zeros(drawn.dimension), points]), weights, np.append(0, labels))


def _case(drawn: Atoms | None, ends: Atoms, n: int, width: float, share: float, **rest: Any) -> Any:
    return {"P": with_polynomial_pl(drawn, n, width, share) if drawn else ends, "n": n, **rest}


POLYNOMIAL_PL = st.builds(
    _case,
    st.none() | atoms((1, 4), max_atoms=32),
    st.builds(two_points, st.integers(-49, 49).map(lambda i: i / 100), dimensions((1, 4))),
    st.sampled_from([1, 1, 2, 2, 3, 4, 6, 10, 30]),
    st.sampled_from([0.25, 0.29, 0.4, 0.5, 0.9]),
    st.sampled_from([1, 1, 0.7, 0.5, 0.3, 0.1]),
    epsilon=epsilons(0.01, 0.499),
    delta=deltas(0.01),
    multiple=st.sampled_from([1, 1, 1, 1, 2, 10]),
)


def error_exceeds(
    limit: float, P: Atoms, m: int, epsilon: float, delta: float, query_numbers: QueryNumbers
) -> Quantity:
    def error(rng: Generator, trials: int) -> Floats:
        run = plal_batch(*P.sample(rng, m, trials), epsilon, delta, query_numbers=query_numbers)
        return P.errors(nearest_in_cell(run, P.points))

    assume(limit < 1)
    return probability(sampled(error) > limit, cost=m * (5 + 2 * P.dimension) + 20 * len(P))


def _ends(bias: float, epsilon: float, delta: float) -> dict[str, Any]:
    return {"P": two_points(bias), "n": 2, "epsilon": epsilon, "delta": delta, "multiple": 1}


ONE_QUERY = _ends(0, 0.2, 0.82)


@claim(
    "Urner 2013, Lemma 74",
    given=POLYNOMIAL_PL,
    pinned=[ONE_QUERY],
    erratum=Erratum(
        "edge",
        "Once δ ≥ exp(-ε), the printed query number at the root is 1, so PLAL gives the whole cube "
        "the label of its first point. On two equal atoms at 0 and 1 with ε = 0.2 and δ = 0.82, "
        "the error is then ½ on every sample. The proof also takes the largest of its cases' "
        "errors, and of their failure probabilities, where they add up.",
        "With the query numbers ⌈(2k ln 2 + ln(4/δ))/ε⌉, the proof gives error at most 3ε with "
        "probability 1-2δ.",
        "cell_neighbor_error_repaired",
    ),
)
def cell_neighbor_error_as_printed(
    P: Atoms, n: int, epsilon: float, delta: float, multiple: int
) -> Comparison:
    """NN∘PLAL learns under polynomial Probabilistic Lipschitzness.

    Let φ(λ) = λⁿ and m ≥ (1/ε)^(d/n+1)·(2√d)^d/(δe). With probability 1-δ, NN∘PLAL at (ε, δ) has
    error at most 2ε.
    """
    m = multiple * neighbor_size(P.dimension, n, epsilon, delta)
    return error_exceeds(2 * epsilon, P, m, epsilon, delta, printed_query_numbers) <= delta


@claim(
    "Urner 2013, Lemma 74, repaired",
    given=POLYNOMIAL_PL,
    pinned=[ONE_QUERY, _ends(0.199, 0.1, 0.45)],
    mutants=[plal_bugs.majority_label(pinned=[_ends(0.15, 0.1, 0.1)])],
)
def cell_neighbor_error_repaired(
    P: Atoms, n: int, epsilon: float, delta: float, multiple: int
) -> Comparison:
    """NN∘PLAL learns under polynomial Probabilistic Lipschitzness, with the errors added up.

    Let φ(λ) = λⁿ and m ≥ (1/ε)^(d/n+1)·(2√d)^d/(δe). With probability 1-2δ, NN∘PLAL at (ε, δ) with
    query numbers ⌈(2k ln 2 + ln(4/δ))/ε⌉ has error at most 3ε.
    """
    m = multiple * neighbor_size(P.dimension, n, epsilon, delta)
    return error_exceeds(3 * epsilon, P, m, epsilon, delta, repaired_query_numbers) <= 2 * delta


@claim(
    "Urner 2013, Lemma 74, for δ < exp(-ε)",
    given=POLYNOMIAL_PL,
    pinned=[_ends(0.001, 0.249, 0.61), pin(_ends(0.4799, 0.01, 0.9802), trials=5000)],
    mutants=[
        plal_bugs.one_dissenter_ignored(pinned=[_ends(0.05, 0.2, 0.55)]),
        plal_bugs.half_the_queries(pinned=[_ends(0.05, 0.2, 0.55)]),
    ],
    gap="The proof bounds the error in homogeneous cells by ε and in the others by 2ε, each with "
    "probability 1-δ. Together that gives 3ε with probability 1-2δ, not 2ε with probability 1-δ.",
)
def cell_neighbor_error_at_ordinary_confidence(
    P: Atoms, n: int, epsilon: float, delta: float, multiple: int
) -> Comparison:
    """Lemma 74 as printed, wherever PLAL asks for at least two labels at the root.

    Let φ(λ) = λⁿ, δ < exp(-ε) and m ≥ (1/ε)^(d/n+1)·(2√d)^d/(δe). With probability 1-δ, NN∘PLAL at
    (ε, δ) has error at most 2ε.
    """
    assume(exceeds(math.exp(-epsilon), delta))
    m = multiple * neighbor_size(P.dimension, n, epsilon, delta)
    return error_exceeds(2 * epsilon, P, m, epsilon, delta, printed_query_numbers) <= delta


_HALVES = Atoms([0, 0.48, 0.8], [50, 1, 50], [0, 0, 1])


@claim(
    "Urner 2013, Lemma 74, the four cases of the proof",
    given={
        "P": distributions((1, 3)),
        "m": sample_sizes(1, 300),
        "k": st.integers(1, 6),
        "epsilon": epsilons(0.01),
        "delta": deltas(),
    },
    mutants=[
        second_stage_bugs.nearest_anywhere(
            pinned=[{"P": _HALVES, "m": 60, "k": 3, "epsilon": 0.3, "delta": 0.3}]
        ),
        second_stage_bugs.first_in_cell(
            pinned=[{"P": Checkerboard(2), "m": 20, "k": 3, "epsilon": 0.1, "delta": 0.1}]
        ),
    ],
    effort=0.5,
)
def causes_of_mistakes(P: Distribution, m: int, k: int, epsilon: float, delta: float) -> Comparison:
    """Every mistake of NN∘PLAL has one of three causes.

    Cut the cube into boxes of side 1/2^k. In a cell declared homogeneous, a point is mislabelled
    only if the cell's label is not its own. Elsewhere, only if its box holds no sample point or
    the other label lies within a box's diameter of it.
    """

    def box(X: Floats) -> Floats:
        return np.asarray(np.minimum(X * 2**k // 1, 2**k - 1) @ 2.0 ** (k * np.arange(P.dimension)))

    def explained(rng: Generator, trials: int) -> Bools:
        (X, y), (tests, truth) = P.sample(rng, m, trials), P.sample(rng, TEST_POINTS, trials)
        run = plal_batch(X, y, epsilon, delta, query_numbers=printed_query_numbers)
        cell_label = np.zeros(len(run.partition.size), bool)
        cell_label[run.cell] = run.labels
        outvoted = cell_label[run.partition.forest.locate(tests)] != truth
        empty = (box(tests)[:, :, None] != box(X)[:, None]).all(axis=2)
        close = ~exceeds(P.radii(tests), math.sqrt(P.dimension) / 2**k)
        excused = np.where(run.in_homogeneous_cell(tests), outvoted, empty | close)
        return np.asarray(((nearest_in_cell(run, tests) == truth) | excused).all(axis=1))

    return always(explained, cost=(m + 2 * TEST_POINTS) * (12 + 3 * P.dimension))

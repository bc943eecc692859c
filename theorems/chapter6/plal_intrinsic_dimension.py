"""Remark 66: with a suitable tree, PLAL's queries follow the dimension of the data, not the cube.

The remark states an expectation and no bound. The rates here are our reading of it.
"""

import math

from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, claim, growth, mutant
from boundcheck.rates import Rate
from boundcheck.strategies import Ball, Continuous, Embedded, LinearSeparator
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.plal_trials import average_queries, real_query_number

EPSILON, DELTA = 0.3, 0.001

LINE, DISC = Ball(0.3, 1), Ball(0.4, 2)
# Lines and planes of data, all with φ(λ) ≤ Cλ.
FLATS = {
    "base": st.sampled_from([LINE, DISC, LinearSeparator((1, 3), 0.2), LinearSeparator((1,), 0.2)]),
    "tilted": st.booleans(),
}
AMBIENT = [1 / dimension for dimension in (4, 8, 16, 32)]
FITTED_TREES = st.sampled_from(["kd", "rp"])


def placed(base: Continuous, dimension: int, tilted: bool, rng: Generator) -> Embedded:
    """Along the axes, or at a new tilt each time, so that no lucky tilt passes for a trend."""
    return Embedded(base, dimension, int(rng.integers(1, 2**31)) if tilted else 0)


def queries(P: Embedded, m: int, tree: str, rng: Generator, trials: int = 1) -> float:
    return average_queries(*P.sample(rng, m, trials), EPSILON, DELTA, rng, tree)


def queries_by_dimension(base: Continuous, tilted: bool, tree: str, m: int) -> Rate:
    def measure(rng: Generator, one_over_dimension: float) -> float:
        P = placed(base, round(1 / one_over_dimension), tilted, rng)
        return queries(P, m, tree, rng, 15_000 // m)

    return growth(measure, over=AMBIENT)


def in_twelve(base: Continuous, tree: str, tilted: bool = False) -> dict[str, object]:
    return {"base": base, "tilted": tilted, "tree": tree, "dimension": 12}


@claim(
    "Urner 2013, Remark 66, rate in m",
    given=FLATS | {"tree": FITTED_TREES, "dimension": st.integers(4, 16)},
    pinned=[in_twelve(DISC, tree, True) for tree in ("kd", "rp")],
    mutants=[
        plal_bugs.narrowest_side(pinned=[in_twelve(DISC, "kd")]),
        plal_bugs.one_direction(pinned=[in_twelve(DISC, "rp")]),
        plal_bugs.lowest_rank(pinned=[in_twelve(DISC, "kd")]),
    ],
    effort=0.05,
)
def rate_follows_the_flat(base: Continuous, tilted: bool, tree: str, dimension: int) -> Comparison:
    """On a k-dimensional flat with φ(λ) = Cλ, PLAL's queries grow at most like m^(k/(k+1)).

    That is the rate of Table 6.1, up to its logarithm, with k in place of the cube's dimension. It
    is measured for the k-d and random-projection trees, from 1,000 to 27,000 points. The dyadic
    tree, which the remark leaves out, misses it at these sizes on a tilted plane.
    """
    rate = base.dimension / (base.dimension + 1)

    def measure(rng: Generator, one_over_m: float) -> float:
        m = round(1 / one_over_m)
        logarithm = real_query_number(rate * math.log2(m * EPSILON), 1, DELTA)
        P = placed(base, dimension, tilted, rng)
        return queries(P, m, tree, rng, max(1, 9000 // m)) / logarithm

    return growth(measure, over=[1 / (1000 * 3**i) for i in range(4)]) <= rate


@claim(
    "Urner 2013, Remark 66, k-d and random-projection trees",
    given=FLATS | {"tree": FITTED_TREES},
    pinned=[{"base": DISC, "tilted": True, "tree": tree} for tree in ("kd", "rp")],
    mutants=[
        mutant(
            "a dyadic tree in place of a fitted one",
            tree="dyadic",
            pinned=[{"base": LINE, "tilted": False, "tree": "kd"}],
        )
    ],
)
def fitted_trees_ignore_the_cube(base: Continuous, tilted: bool, tree: str) -> Comparison:
    """With a tree fitted to the data, PLAL's queries do not grow with the cube's dimension.

    The same 3,000-point line or plane of data is placed in cubes of dimension 4 to 32.
    """
    return queries_by_dimension(base, tilted, tree, 3000) <= 0


@claim(
    "Urner 2013, Remark 66, dyadic tree",
    given=FLATS,
    pinned=[{"base": LINE, "tilted": False}],
    mutants=[plal_bugs.no_reuse()],
)
def dyadic_tree_pays_for_the_cube(base: Continuous, tilted: bool) -> Comparison:
    """With the dyadic tree, PLAL's queries grow at most linearly in the cube's dimension D.

    Halving a cell's diameter takes D levels, and qₖ is linear in the level. The same 15,000-point
    line or plane of data is placed in cubes of dimension 4 to 32.
    """
    return queries_by_dimension(base, tilted, "dyadic", 15_000) <= 1

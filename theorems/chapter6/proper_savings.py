"""PLAL saves labels in proper learning (Urner 2013, Theorem 71 and the first row of Table 6.2)."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import (
    Comparison,
    afford,
    always,
    claim,
    each,
    growth,
    mutant,
    pin,
    probability,
    sampled,
)
from boundcheck.impl import ERM, AfterPLAL, Constants, HypothesisClass, plal_batch
from boundcheck.strategies import (
    Atoms,
    atoms,
    deltas,
    dimensions,
    epsilons,
    sample_sizes,
    two_points,
    with_class,
)
from boundcheck.theorems.arguments import named
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6 import second_stage_bugs as bugs
from boundcheck.theorems.chapter6.label_counts import (
    VANISHING,
    Run,
    checkered_corner,
    hardest_prediction,
    majority_size,
    origin_and_grid_queries,
)
from boundcheck.theorems.chapter6.robustness import hoeffding_size


def proper_run(hypotheses: int, epsilon: float, delta: float) -> Run:
    """Enough for ERM after PLAL to come within ε of the best of so many hypotheses."""
    return Run(hoeffding_size(hypotheses, epsilon / 4, delta / 2), epsilon / 4, delta / 2)


@claim(
    "Urner 2013, Theorem 71",
    given=named(
        "P hypotheses",
        with_class(atoms((1, 2), max_atoms=8)),
        epsilon=epsilons(0.02, 0.5),
        delta=deltas(0.05),
    ),
    mutants=[
        bugs.fitted_to_queries(
            pinned=[
                {"P": two_points(0.25), "hypotheses": Constants(), "epsilon": 0.3, "delta": 0.1}
            ]
        ),
    ],
    effort=0.4,
)
def erm_after_plal_learns(
    P: Atoms, hypotheses: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """ERM on PLAL's labels is a proper learner that needs O(1/ε²) unlabelled points.

    Let m be the class's uniform convergence rate at (ε/4, δ/2), and run PLAL at (ε/4, δ/2) with the
    repaired query numbers. With probability 1-δ, ERM on its labels errs at most ε more than the
    best in the class.
    """
    errors = P.errors(hypotheses.behaviours(P.points))
    run = proper_run(len(errors), epsilon, delta)
    options = {"epsilon": run.epsilon, "delta": run.delta, "scale": False, "shuffle": False}

    @each
    def excess(rng: Generator) -> float:
        (X,), (y,) = P.sample(rng, run.m)
        learner = AfterPLAL(ERM(hypotheses), **options).fit(X, y.take)
        return P.error(learner) - float(errors.min())

    return probability(sampled(excess) > epsilon, cost=60_000 + 20 * run.m) <= delta


_FULL_GRID = {"side": 2, "d": 2, "n": 1, "m": 1200, "epsilon": 0.2, "delta": 0.5}


@claim(
    "Urner 2013, Theorem 71, PLAL's labels on the hardest grids",
    given={
        "side": st.integers(1, 6),
        "d": dimensions((2, 4)),
        "n": st.sampled_from([1, 1, 1, 2, 3]),
        "m": sample_sizes(1, 20_000),
        "epsilon": epsilons(0.01),
        "delta": deltas(),
    },
    pinned=[pin(_FULL_GRID, trials=1000)],
    mutants=[plal_bugs.no_reuse(), plal_bugs.one_axis(), bugs.never_homogeneous()],
    effort=0.5,
)
def queries_on_checkered_grids(
    side: int, d: int, n: int, m: int, epsilon: float, delta: float
) -> Comparison:
    """PLAL never asks for more labels than the count behind the calculated rates of Table 6.2.

    Beside a heavy origin lies a grid with alternating labels and φ(λ) ≤ λⁿ. PLAL asks at most q₁
    times about the origin, and at most qₖ times about each grid point, where k is the first level
    at which every grid point has a cell to itself.
    """
    afford(100 * d * side**d)
    P = checkered_corner(side, d, n)
    origin, grid = origin_and_grid_queries(side, d, Run(m, epsilon, delta))

    def share_of_count(rng: Generator, trials: int) -> Any:
        X, y = P.sample(rng, m, trials)
        hits = (X[..., 0] > 0).sum(axis=1)
        return plal_batch(X, y, epsilon, delta).queries / (origin + np.minimum(hits, grid))

    return always(sampled(share_of_count) <= 1, cost=(m + 10) * (2 + d))


@claim(
    "Urner 2013, Table 6.2, proper learning with PLAL",
    given={"d": st.integers(2, 8), "n": st.integers(1, 8), "delta": deltas()},
    tolerance=0.02,
    mutants=[plal_bugs.squared_epsilon(), mutant("proper PLAL exponent × 0.97", tighten=1 / 0.97)],
    effort=0.1,
)
def proper_rate_with_plal(d: int, n: int, delta: float) -> Comparison:
    """As ε vanishes, PLAL's labels for proper learning grow as (1/ε)^((n+2d)/(n+d)), below 1/ε².

    PLAL is not run here, since no run is that large. The rate is that of a formula for its count on
    the hardest checkered grid with φ(λ) ≤ λⁿ, up to a log factor. The claim
    queries_on_checkered_grids checks the formula against real runs of up to 20,000 points.
    """

    def labels(rng: Generator, epsilon: float) -> float:
        return hardest_prediction(d, n, proper_run(2, epsilon, delta))

    return growth(labels, over=VANISHING, logs=n / (n + d)) <= (n + 2 * d) / (n + d)


@claim(
    "Urner 2013, Table 6.2, passive proper learning",
    given={"delta": deltas(0.02, 0.249)},
    witness=True,
    mutants=[mutant("proper learning exponent × 1.15", tighten=1.15)],
    effort=0.1,
)
def passive_proper_rate(delta: float) -> Comparison:
    """A passive proper learner needs Ω(1/ε²) labels.

    The class cannot tell apart two points at distance 1, whose labels differ and whose masses
    differ by just over ε. The best learner is then a majority vote.
    """

    def labels(rng: Generator, epsilon: float) -> int:
        return majority_size(rng, 1, 0.501 * epsilon, delta)

    return growth(labels, over=[1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6]) >= 2

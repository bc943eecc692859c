"""PLAL saves labels for the nearest neighbour (Urner 2013, Theorem 75 and Table 6.2, third row).

Labels are deterministic, as everywhere in the chapter. With noise NN∘PLAL does not learn at all.
"""

from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, afford, claim, growth, mutant
from boundcheck.strategies import deltas
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.label_counts import (
    VANISHING,
    Run,
    guessing_size,
    hardest_prediction,
    mean_guessing_size,
    unlearnable_grid,
)
from boundcheck.theorems.chapter6.plal_neighbors import neighbor_size

SHAPES = {"d": st.integers(2, 8), "n": st.integers(2, 8), "delta": deltas()}
PLANE = {"d": 2, "n": 2, "delta": 0.2}


def neighbor_run(d: int, n: int, epsilon: float, delta: float) -> Run:
    """Enough for NN∘PLAL to reach (ε, δ), by the repaired Lemma 74."""
    return Run(neighbor_size(d, n, epsilon / 3, delta / 2), epsilon / 3, delta / 2)


@claim(
    "Urner 2013, Theorem 75",
    given=SHAPES,
    pinned=[PLANE],
    witness=True,
    tolerance=0.02,
    mutants=[plal_bugs.squared_epsilon(), mutant("neighbour saving × 1.1", tighten=1.1)],
    gap="At d = n = 2 both printed exponents are 3/2, so the little-o does not follow from them. "
    "It holds all the same: a full grid in [¾, 1]^d raises the passive exponent to 1 + d/n. The "
    "theorem writes Q_φ, which we read as Q_φ,det, since the chapter assumes deterministic labels.",
    effort=0.1,
)
def saving_over_every_passive_learner(d: int, n: int, delta: float) -> Comparison:
    """For d, n ≥ 2 and φ(λ) = λⁿ, NN∘PLAL needs a vanishing share of any passive learner's labels.

    The share falls as ε^(d/(n+d)), up to a log factor. Neither learner is run here, since no run
    is large enough to show a saving. Both counts are formulas: PLAL's on the hardest checkered
    grid, which queries_on_checkered_grids checks against real runs, and the best passive learner's,
    for mean error ε, on a grid with random labels.
    """

    def share(rng: Generator, epsilon: float) -> float:
        passive = mean_guessing_size(*unlearnable_grid(d, n, epsilon), epsilon)
        return hardest_prediction(d, n, neighbor_run(d, n, epsilon, delta)) / passive

    return growth(share, over=VANISHING, logs=n / (n + d)) <= -d / (n + d)


@claim(
    "Urner 2013, Table 6.2, nearest neighbour with PLAL",
    given=SHAPES,
    pinned=[PLANE],
    tolerance=0.02,
    mutants=[mutant("NN∘PLAL exponent × 0.97", tighten=1 / 0.97)],
    effort=0.1,
)
def neighbor_rate_with_plal(d: int, n: int, delta: float) -> Comparison:
    """On Lemma 74's sample, PLAL asks for O((1/ε)^(1+d²/(n(n+d)))) labels, up to a log factor.

    PLAL is not run here, since no run is large enough to settle the exponent. The rate is that of a
    formula for its count on the hardest checkered grid with φ(λ) ≤ λⁿ. The claim
    queries_on_checkered_grids checks the formula against real runs of up to 20,000 points.
    """

    def labels(rng: Generator, epsilon: float) -> float:
        return hardest_prediction(d, n, neighbor_run(d, n, epsilon, delta))

    return growth(labels, over=VANISHING, logs=n / (n + d)) <= 1 + d**2 / (n * (n + d))


@claim(
    "Urner 2013, Table 6.2, passive nearest neighbour",
    given=SHAPES | {"delta": deltas(0.05, 0.499)},
    pinned=[PLANE],
    witness=True,
    mutants=[mutant("passive neighbour exponent × 1.4", tighten=1.4)],
    effort=0.2,
)
def passive_neighbor_rate(d: int, n: int, delta: float) -> Comparison:
    """Under φ(λ) = λⁿ, every passive learner needs Ω((1/ε)^(1+(d-1)/n)) labels.

    A grid in [¾, 1]^d has mass 4ε and fair coins as labels, so that any learner, the nearest
    neighbour included, gets each unseen point wrong with probability ½. Those guesses are what is
    simulated.
    """
    over = [(0.25 / (side - 0.5)) ** n / 4 for side in (3, 4, 6, 9)]
    count, mass = unlearnable_grid(d, n, over[-1])
    afford(max(500 * count, count / mass / 1e8))  # Sample sizes must also stay below 10¹⁵.

    def labels(rng: Generator, epsilon: float) -> int:
        return guessing_size(rng, *unlearnable_grid(d, n, epsilon), epsilon, delta)

    return growth(labels, over=over) >= 1 + (d - 1) / n

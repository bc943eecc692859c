"""The nearest-neighbour rule under Probabilistic Lipschitzness (Urner 2013, Theorems 20 and 21)."""

import math

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, afford, always, claim, floor, mutant, pin, sampled
from boundcheck.impl import grid_boxes, nearest_seen
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import (
    Atoms,
    Distribution,
    Zigzag,
    atoms,
    deltas,
    distributions,
    epsilons,
    lattice,
    sample_sizes,
    two_points,
    with_epsilon,
    with_length,
)
from boundcheck.theorems.arguments import named
from boundcheck.theorems.chapter2.tasks import Case
from boundcheck.theorems.chapter3 import neighbor_bugs as bugs
from boundcheck.theorems.chapter3.neighbor_trials import (
    SET_UP,
    boxes_across,
    neighbor_cost,
    neighbor_error,
    neighbor_fails,
    neighbor_size,
    packing_tail,
    whole_boxes,
)

ONE_ABOVE_THE_OTHER = Atoms([[0, 0], [0, 1]], None, [0, 1])
DETERMINISTIC = named("P epsilon", with_epsilon(distributions()), delta=deltas())


@claim(
    "Urner 2013, Theorem 20",
    given=DETERMINISTIC,
    pinned=[{"P": two_points(0), "epsilon": 0.49, "delta": 0.99}],
    erratum=Erratum(
        "edge",
        "For large ε and δ the bound falls below what two points need. With equal atoms of "
        "opposite labels at 0 and 1, ε = 0.49 and δ = 0.99, it is 1.52, yet one example always "
        "leaves an error of ½. The proof counts (√d/λ)ᵈ boxes, which need not be a whole number, "
        "and does not round the sample size up.",
        "Take ⌈2r/(eεδ)⌉ examples, where r = (⌊√d/φ⁻¹(ε/2)⌋ + 1)ᵈ.",
        "sample_complexity_repaired",
    ),
)
def sample_complexity_as_printed(P: Distribution, epsilon: float, delta: float) -> Comparison:
    """Under PL, the nearest-neighbour rule learns deterministic labels.

    On [0, 1]ᵈ, its sample complexity for error ε with probability 1 − δ is at most
    2/(εδe)·(√d/φ⁻¹(ε/2))ᵈ.
    """
    afford(SET_UP)
    bound = 2 / (epsilon * delta * math.e) * boxes_across(P, epsilon / 2) ** P.dimension
    # A sample complexity is a whole number, so it is at most the bound's floor.
    return neighbor_fails(P, max(floor(bound), 1), epsilon) <= delta


@claim(
    "Urner 2013, Theorem 20, repaired",
    given=DETERMINISTIC,
    pinned=[{"P": two_points(0), "epsilon": 0.49, "delta": 0.99}],
    mutants=[
        bugs.ignored_coordinate(pinned=[{"P": ONE_ABOVE_THE_OTHER, "epsilon": 0.1, "delta": 0.1}])
    ],
)
def sample_complexity_repaired(P: Distribution, epsilon: float, delta: float) -> Comparison:
    """Under PL, the nearest-neighbour rule learns deterministic labels.

    On [0, 1]ᵈ, with r = (⌊√d/φ⁻¹(ε/2)⌋ + 1)ᵈ, its error after ⌈2r/(eεδ)⌉ examples exceeds ε with
    probability at most δ.
    """
    afford(SET_UP)
    return neighbor_fails(P, neighbor_size(P, epsilon, delta), epsilon) <= delta


TWO_CLUSTERS = {"P": Atoms([0, 0.1, 0.9, 1], None, [0, 0, 1, 1]), "lam": 0.3, "m": 4}


@claim(
    "Urner 2013, Theorem 20, the split of the error in the proof",
    given=named("P lam", with_length(atoms()), m=sample_sizes()),
    pinned=[TWO_CLUSTERS, {"P": Atoms([0, 0.01, 1], [8, 1, 1], [0, 1, 1]), "lam": 0.5, "m": 2}],
    mutants=[
        bugs.second_nearest(),
        bugs.left_neighbor(),
        bugs.single_sightings_lost(),
        bugs.rounded_coordinates(pinned=[{"P": lattice(2, width=0.01), "lam": 0.01, "m": 4}]),
        bugs.summed_differences(
            pinned=[{"P": Atoms([[0, 1], [1, 0]], None, [0, 1]), "lam": 1.0, "m": 4}]
        ),
    ],
    effort=0.7,
)
def errors_lie_in_empty_boxes(P: Atoms, lam: float, m: int) -> Comparison:
    """The nearest-neighbour rule errs only in empty boxes and near the other label.

    For deterministic labels and a grid of boxes of diameter λ, the error after any sample is at
    most φ(λ) plus the mass of the boxes that the sample misses.
    """
    afford(SET_UP)
    boxes = grid_boxes(P.points, lam / math.sqrt(P.dimension))
    same_box = (boxes[:, None] == boxes).astype(float)

    def error_beyond_empty_boxes(rng: Generator, trials: int) -> Floats:
        counts = P.counts(rng, m, trials)
        errors = P.errors(P.labels[nearest_seen(P.points, counts)])
        return np.asarray(errors - (counts @ same_box == 0) @ P.weights)

    return always(sampled(error_beyond_empty_boxes) <= P.phi(lam), cost=neighbor_cost(P, m))


@claim(
    "Urner 2013, Theorem 20, a sharp companion",
    given=named("P lam", with_length(atoms(), high=3), m=sample_sizes(), epsilon=epsilons()),
    pinned=[{"P": two_points(0.3999), "lam": 1.0, "m": 10, "epsilon": 0.1}],
    mutants=[bugs.second_nearest(), mutant("binomial tail bound × 0.8", tighten=1 / 0.8)],
    effort=0.7,
)
def error_tail(P: Atoms, lam: float, m: int, epsilon: float) -> Comparison:
    """The error of the nearest-neighbour rule has a binomial tail.

    Let the labels be deterministic, and let at most M points of the support be pairwise λ apart.
    The error exceeds φ(λ) + ε with probability at most Pr[Bin(m − 1, ε) ≤ M − 2]: while more
    than ε of the mass is λ away from the sample, each draw adds such a point with chance over ε.
    """
    afford(SET_UP)
    most = min(len(P), whole_boxes(math.sqrt(P.dimension) / lam, P.dimension))
    return neighbor_fails(P, m, P.phi(lam) + epsilon) <= packing_tail(most, m, epsilon)


def with_radius(P: Distribution, mass: float, factor: float, m: int) -> Case:
    """λ near where φ reaches `mass`. Any λ is allowed, but a small one makes the bound vacuous."""
    return {"P": P, "lam": float(f"{factor * min(P.phi_inverse(mass), 1e6):.4g}"), "m": m}


@claim(
    "Urner 2013, Theorem 21",
    given=st.builds(
        with_radius,
        distributions(noisy=True),
        epsilons(),
        st.sampled_from([0.999, 1.001, 0.5, 0.1, 2]),
        sample_sizes() | sample_sizes(1, 10**12),
    ),
    pinned=[pin({"P": Zigzag(0.01, 0.01), "lam": 1e6, "m": 20}, trials=20_000)],
    mutants=[
        bugs.farthest(pinned=[{"P": two_points(0), "lam": 1.0, "m": 1000}]),
        bugs.ignored_coordinate(pinned=[{"P": ONE_ABOVE_THE_OTHER, "lam": 1.0, "m": 10**6}]),
        mutant("expected error bound × 0.8", tighten=1 / 0.8),
    ],
)
def expected_error(P: Distribution, lam: float, m: int) -> Comparison:
    """Under PL, the nearest-neighbour rule errs about twice as often as the best rule.

    On [0, 1]ᵈ, for any labels and any λ > 0, its mean error after m examples is at most
    2·opt + φ(λ) + 4√d/(λ·m^(1/(d+1))).
    """
    afford(SET_UP)
    d, error = P.dimension, neighbor_error(P, m)
    distance = 4 * math.sqrt(d) * math.pow(m, -1 / (d + 1))
    return error <= 2 * P.bayes_error + P.phi(lam) + distance / lam

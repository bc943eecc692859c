"""The nearest-neighbour rule when the labels are L-Lipschitz on [0, 1]^d."""

import math

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import (
    Comparison,
    Erratum,
    afford,
    ceil,
    claim,
    estimated,
    exact,
    floor,
    mean,
    pin,
    probability,
    sampled,
)
from boundcheck.quantities import Quantity
from boundcheck.samplers import Bracket
from boundcheck.strategies import (
    Atoms,
    Distribution,
    deltas,
    distributions,
    lattice,
    sample_sizes,
    with_epsilon,
)
from boundcheck.theorems.chapter2.tasks import Case, together
from boundcheck.theorems.chapter3 import neighbor_bugs as bugs


def neighbor_cost(P: Distribution, m: int, test_points: int = 32) -> float:
    afford(30_000 if m < 2**62 else math.inf)  # Counts are 64-bit integers.
    if isinstance(P, Atoms):
        return 15 * len(P)
    return 4 * m if P.errors_are_exact else 15_000 + 15 * P.dimension * (m + test_points)


def failure(P: Distribution, m: int, epsilon: float) -> Quantity:
    """The probability that the rule's error exceeds ε."""
    if P.errors_are_exact:
        error = sampled(lambda rng, trials: P.nearest_neighbor_errors(rng, m, trials))
        return probability(error > epsilon, cost=neighbor_cost(P, m))
    tests = ceil(50 / epsilon)

    def too_large(rng: Generator, trials: int) -> Bracket:
        shares = P.nearest_neighbor_errors(rng, m, trials, tests)
        return estimated(np.rint(shares * tests).astype(int), out_of=tests) > epsilon

    return probability(too_large, cost=neighbor_cost(P, m, tests))


@claim(
    "Urner 2013, Theorem 12",
    given={"P": distributions(noisy=True, lipschitz=True), "m": sample_sizes(1, 10**7)},
    pinned=[pin({"P": Atoms([0], None, [0.01]), "m": 1}, trials=400_000)],
    mutants=[
        bugs.ignored_coordinate(pinned=[{"P": Atoms([[0, 0], [0, 1]], None, [0, 1]), "m": 10**4}]),
        bugs.rounded_coordinates(pinned=[{"P": Atoms([0, 0.04], None, [0, 1]), "m": 10**5}]),
    ],
    effort=0.6,
)
def twice_bayes_error(P: Distribution, m: int) -> Comparison:
    """The nearest-neighbour rule approaches twice the Bayes error.

    If P(y = 1 | x) is L-Lipschitz on [0, 1]^d, the expected error after m examples is at most
    2·opt + 4L√d·m^(-1/(d+1)).
    """
    d, cost = P.dimension, neighbor_cost(P, m)
    error = mean(
        lambda rng, trials: P.nearest_neighbor_errors(rng, m, trials), within=(0, 1), cost=cost
    )
    return error <= 2 * P.bayes_error + 4 * P.lipschitz * math.sqrt(d) * math.pow(m, -1 / (d + 1))


def _named(drawn: tuple[Distribution, float]) -> Case:
    return {"P": drawn[0], "epsilon": drawn[1]}


def _with_constant(case: Case, spare: float) -> Case:
    return case | {"L": case["P"].lipschitz + spare}


DETERMINISTIC = with_epsilon(distributions(lipschitz=True)).map(_named)
TASKS = st.builds(
    _with_constant, together(DETERMINISTIC, delta=deltas()), st.sampled_from([0, 0, 0.01, 0.1, 1])
)
TWO_ATOMS = Atoms([0, 1], [0.8999, 0.1001], [0, 1])


def stated_size(L: float, d: int, epsilon: float, delta: float) -> float:
    return (L * math.sqrt(d)) ** d * 6 / (epsilon * delta * math.e)


@claim(
    "Urner 2013, Theorem 13",
    given=TASKS,
    pinned=[{"P": lattice(1, 4), "L": 0.1, "epsilon": 0.1, "delta": 0.1}],
    erratum=Erratum(
        "edge",
        "For L < 1/√d the labels are constant and the bound can be below 1: it is 0.35 at d = 4 "
        "and L = ε = δ = 0.1. Yet it takes one example to tell all 0 from all 1. The summary that "
        "follows Theorem 14 assumes L > 1 and is not affected.",
        "Take at least one example.",
        "lipschitz_neighbors.sample_size_repaired",
    ),
)
def sample_size_as_printed(P: Distribution, L: float, epsilon: float, delta: float) -> Comparison:
    """The nearest-neighbour rule learns deterministic Lipschitz labels.

    If they are L-Lipschitz on [0, 1]^d, the number of examples that it needs for error at most ε
    with probability 1-δ is at most 6·(L√d)^d/(εδe).
    """
    size = stated_size(L, P.dimension, epsilon, delta)
    if floor(size) == 0:
        return exact(1) <= size  # Without an example there is no neighbour.
    return failure(P, floor(size), epsilon) <= delta


@claim(
    "Urner 2013, Theorem 13, repaired",
    given=TASKS,
    pinned=[{"P": TWO_ATOMS, "L": 1, "epsilon": 0.1, "delta": 0.9}],
    mutants=[
        bugs.summed_differences(
            pinned=[
                {"P": Atoms([[0, 1], [1, 0]], None, [0, 1]), "L": 1, "epsilon": 0.1, "delta": 0.1}
            ]
        )
    ],
    gap="The proof of Theorem 20, which this specialises, counts (L√d)^d boxes. A cover takes "
    "(⌊L√d⌋+1)^d, and the constant 6 pays for the difference only up to d = 2 or for large L.",
    effort=0.6,
)
def sample_size_repaired(P: Distribution, L: float, epsilon: float, delta: float) -> Comparison:
    """The nearest-neighbour rule learns deterministic Lipschitz labels.

    If they are L-Lipschitz on [0, 1]^d, the number of examples that it needs for error at most ε
    with probability 1-δ is at most the larger of 1 and 6·(L√d)^d/(εδe).
    """
    m = max(1, floor(stated_size(L, P.dimension, epsilon, delta)))
    return failure(P, m, epsilon) <= delta


@claim(
    "Urner 2013, Theorem 13, a sharp companion",
    given=together(DETERMINISTIC, m=sample_sizes()),
    pinned=[{"P": TWO_ATOMS, "epsilon": 0.1, "m": 10}],
    mutants=[bugs.second_nearest()],
    effort=0.6,
)
def packing_bound(P: Distribution, epsilon: float, m: int) -> Comparison:
    """Few examples can be far from all earlier ones.

    Let the labels be deterministic and L-Lipschitz, and let at most M points of the support be
    pairwise 1/L apart. The rule errs only where no example is closer than 1/L, and while that
    region has mass over ε each example falls there with probability over ε. So the error exceeds ε
    with probability at most Pr[Bin(m-1, ε) ≤ M-2].
    """
    from scipy.special import bdtr

    boxes = (floor(P.lipschitz * math.sqrt(P.dimension)) + 1) ** P.dimension
    apart = min(boxes, m + 1, len(P.support) if isinstance(P, Atoms) else boxes)
    return failure(P, m, epsilon) <= (float(bdtr(apart - 2, m - 1, epsilon)) if apart > 1 else 0)

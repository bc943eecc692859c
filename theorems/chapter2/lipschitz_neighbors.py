"""The nearest-neighbour rule when the labels are L-Lipschitz on [0, 1]^d."""

import math

from hypothesis import strategies as st

from boundcheck import (
    Comparison,
    Erratum,
    afford,
    claim,
    exact,
    floor,
    pin,
)
from boundcheck.strategies import (
    Atoms,
    Distribution,
    deltas,
    distributions,
    lattice,
    sample_sizes,
    with_epsilon,
)
from boundcheck.theorems.arguments import extended, named
from boundcheck.theorems.chapter2.tasks import Case
from boundcheck.theorems.chapter3 import neighbor_bugs as bugs
from boundcheck.theorems.chapter3.neighbor_trials import (
    SET_UP,
    neighbor_error,
    neighbor_fails,
    packing_tail,
    whole_boxes,
)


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
    afford(SET_UP)
    d, error = P.dimension, neighbor_error(P, m)
    return error <= 2 * P.bayes_error + 4 * P.lipschitz * math.sqrt(d) * math.pow(m, -1 / (d + 1))


def _with_constant(case: Case, spare: float) -> Case:
    return case | {"L": case["P"].lipschitz + spare}


DETERMINISTIC = named("P epsilon", with_epsilon(distributions(lipschitz=True)))
TASKS = st.builds(
    _with_constant, extended(DETERMINISTIC, delta=deltas()), st.sampled_from([0, 0, 0.01, 0.1, 1])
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
    afford(SET_UP)
    size = stated_size(L, P.dimension, epsilon, delta)
    if floor(size) == 0:
        return exact(1) <= size  # Without an example there is no neighbour.
    return neighbor_fails(P, floor(size), epsilon) <= delta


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
    afford(SET_UP)
    m = max(1, floor(stated_size(L, P.dimension, epsilon, delta)))
    return neighbor_fails(P, m, epsilon) <= delta


@claim(
    "Urner 2013, Theorem 13, a sharp companion",
    given=extended(DETERMINISTIC, m=sample_sizes()),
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
    afford(SET_UP)
    boxes = whole_boxes(P.lipschitz * math.sqrt(P.dimension), P.dimension)
    most = min(boxes, len(P.support)) if isinstance(P, Atoms) else boxes
    return neighbor_fails(P, m, epsilon) <= packing_tail(most, m, epsilon)

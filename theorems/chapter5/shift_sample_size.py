"""How many source points the nearest neighbour needs, with deterministic labels."""

import math

from hypothesis import strategies as st

from boundcheck import Erratum, afford, ceil, claim, mutant, probability, sampled
from boundcheck.quantities import Comparison, Quantity
from boundcheck.strategies import AtomPair, Pair, deltas, interleaved, with_epsilon
from boundcheck.theorems.arguments import named
from boundcheck.theorems.chapter3 import neighbor_bugs
from boundcheck.theorems.chapter3.neighbor_trials import whole_boxes
from boundcheck.theorems.chapter5.shifted_neighbors import (
    MIXED_PL,
    TARGET_PL_IS_NOT_ENOUGH,
    box_ratio,
    neighbor_errors,
    shifts,
    trial_cost,
)

CASES = named(
    "pair epsilon",
    with_epsilon(shifts(smooth=1)),
    delta=deltas(),
    surplus=st.sampled_from([1, 1, 1, 1, 1.5, 10]),  # The size is "at least" the stated one.
)


def failure(pair: Pair, size: float, epsilon: float) -> Quantity:
    afford(math.inf if size > 1e15 else 0)
    m = ceil(size)
    return probability(sampled(neighbor_errors(pair, m)) > epsilon, cost=trial_cost(pair, m))


@claim(
    "Urner 2013, Theorem 50",
    given=CASES,
    pinned=[{"pair": interleaved(200), "epsilon": 0.1, "delta": 0.1, "surplus": 1}],
    erratum=Erratum(
        "substantive",
        f"{TARGET_PL_IS_NOT_ENOUGH} On 200 points, at ε = δ = 0.1, the theorem asks for 148 "
        "examples; the error then has mean 0.39 and is almost always above ε. A finer grid "
        "defeats any other φ in the same way.",
        f"{MIXED_PL}, and count whole boxes: (⌊√d/φ⁻¹(ε/2)⌋ + 1)^d.",
        "source_size_repaired",
    ),
)
def source_size_as_printed(pair: Pair, epsilon: float, delta: float, surplus: float) -> Comparison:
    """2/(εδCe)·(√d/φ⁻¹(ε/2))^d source points suffice for the nearest neighbour.

    With that many, its target error is at most ε with probability 1-δ. The labels are deterministic
    and φ-Lipschitz with respect to the target, and C is the weight ratio over all boxes.
    """
    d, C = pair.dimension, box_ratio(pair)
    reach = min(pair.target.phi_inverse(epsilon / 2), d**0.5)  # φ may be 1 beyond the diameter.
    size = 2 / (epsilon * delta * C * math.e) * (d**0.5 / reach) ** d
    return failure(pair, surplus * size, epsilon) <= delta


# The source seldom shows an atom that the target cannot afford to lose.
RARE_ATOM = {
    "pair": AtomPair([0, 1], [1, 99], [1, 1], [0, 1]),
    "epsilon": 0.49,
    "delta": 0.9,
    "surplus": 1,
}


@claim(
    "Urner 2013, Theorem 50, repaired",
    given=CASES,
    pinned=[RARE_ATOM],
    mutants=[
        mutant("source size ignores the weight ratio", ratio_power=0),
        neighbor_bugs.farthest(),
    ],
)
def source_size_repaired(
    pair: Pair, epsilon: float, delta: float, surplus: float, ratio_power: int = 1
) -> Comparison:
    """2r/(εδCe) source points suffice for the nearest neighbour, with r = (⌊√d/φ⁻¹(ε/2)⌋ + 1)^d.

    With that many, its target error is at most ε with probability 1-δ. The labels are
    deterministic, φ compares target points with source points, and C is the weight ratio over
    all boxes.
    """
    d, C = pair.dimension, box_ratio(pair) ** ratio_power
    r = whole_boxes(d**0.5 / pair.mixed_phi_inverse(epsilon / 2), d)
    return failure(pair, surplus * 2 * r / (epsilon * delta * C * math.e), epsilon) <= delta

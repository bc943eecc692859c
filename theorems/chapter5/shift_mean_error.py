"""The nearest neighbour's mean target error under covariate shift, with deterministic labels."""

import math
from collections.abc import Callable

import numpy as np
from hypothesis import assume
from numpy.random import Generator

from boundcheck import Erratum, claim, mean, mutant, pin
from boundcheck.impl.arrays import Floats
from boundcheck.quantities import Comparison
from boundcheck.strategies import (
    AtomPair,
    Pair,
    interleaved,
    lengths,
    pairs,
    sample_sizes,
    with_length,
)
from boundcheck.theorems.arguments import named
from boundcheck.theorems.chapter3 import neighbor_bugs
from boundcheck.theorems.chapter5 import discrepancy_bugs
from boundcheck.theorems.chapter5.shifted_neighbors import (
    MIXED_PL,
    TARGET_PL_IS_NOT_ENOUGH,
    box_ratio,
    cover,
    mean_error,
    shifts,
)

CASES = named("pair gamma", with_length(shifts(), side=True), m=sample_sizes(1, 5000))
TWO_ATOMS = {"pair": AtomPair([0, 1], [1, 1], [1, 1], [0, 1]), "gamma": 0.99, "m": 1}


@claim(
    "Urner 2013, Theorem 49",
    given=CASES,
    pinned=[{"pair": interleaved(100), "gamma": 0.5, "m": 20}],
    erratum=Erratum(
        "substantive",
        f"{TARGET_PL_IS_NOT_ENOUGH} On 100 points, with γ = ½ and m = 20, the mean error is 0.49 "
        "against a bound of 0.04. Separately, covering the cube takes ⌈1/γ⌉^d boxes: two equal "
        "atoms at 0 and 1, with γ = 0.99 and m = 1, give ½ against 0.37.",
        f"{MIXED_PL}, count opposite labels exactly γ√d apart, and use ⌈1/γ⌉^d boxes.",
        "mean_error_repaired",
    ),
)
def mean_error_as_printed(pair: Pair, gamma: float, m: int) -> Comparison:
    """Under covariate shift, the nearest neighbour errs at most φ(γ√d) + 1/(γ^d·m·e·C) on average.

    It is trained on m source points and scored on the target. The labels are deterministic and
    φ-Lipschitz with respect to the target, and every box of side γ has at least C times as much
    source mass as target mass.
    """
    d, C = pair.dimension, box_ratio(pair, gamma)
    return mean_error(pair, m) <= pair.target.phi(gamma * d**0.5) + 1 / (gamma**d * m * math.e * C)


@claim(
    "Urner 2013, Theorem 49, repaired",
    given=CASES,
    pinned=[TWO_ATOMS],
    mutants=[
        mutant("1/γ^d boxes cover the cube", boxes=lambda gamma, d: gamma**-d),
        neighbor_bugs.second_nearest(pinned=[TWO_ATOMS | {"m": 3}]),
        neighbor_bugs.ignored_coordinate(pinned=[TWO_ATOMS | {"m": 10}]),
    ],
)
def mean_error_repaired(
    pair: Pair, gamma: float, m: int, boxes: Callable[[float, int], float] = cover
) -> Comparison:
    """Under covariate shift, the nearest neighbour errs at most φ(γ√d+) + ⌈1/γ⌉^d/(Cme) on average.

    Here φ(λ+) is the target mass that has a source point of the other label within λ, and C is
    the weight ratio over the boxes of side γ. The labels are deterministic.
    """
    d, C = pair.dimension, box_ratio(pair, gamma)
    bound = pair.mixed_phi_plus(gamma * d**0.5) + boxes(gamma, d) / (C * m * math.e)
    return mean_error(pair, m) <= bound


# The target's one box has source mass 1/(m + 1), which is where it is hardest to bound.
RARE_BOX = {"pair": AtomPair([0, 1], [1, 100], [1, 0], [0, 0]), "gamma": 0.5, "m": 100}


@claim(
    "Urner 2013, Theorem 49, empty boxes in the proof",
    given={"pair": pairs(max_atoms=32), "gamma": lengths(), "m": sample_sizes()},
    pinned=[pin(RARE_BOX, trials=100_000)],
    mutants=[
        discrepancy_bugs.averaged_ratio(
            pinned=[RARE_BOX | {"pair": AtomPair([0, 1], [1, 100], [1, 1], [0, 0])}]
        ),
        mutant("empty target mass bound × 0.9", tighten=1 / 0.9),
    ],
    effort=0.5,
)
def empty_target_mass(pair: AtomPair, gamma: float, m: int) -> Comparison:
    """The boxes that m source points miss have target mass at most r/(Cme) on average.

    Here r boxes of a grid hold the target, and C is the weight ratio over them.
    """
    C, cells = pair.grid_ratio(gamma), pair.cells(gamma)
    assume(C > 0)
    in_box = cells[:, None] == np.unique(cells[pair.target.support])

    def missed(rng: Generator, trials: int) -> Floats:
        empty = pair.source.counts(rng, m, trials) @ in_box.astype(float) == 0
        return np.asarray(empty @ (pair.target.weights @ in_box))

    return mean(missed, within=(0, 1), cost=5 * len(pair)) <= len(in_box.T) / (C * m * math.e)

"""The nearest neighbour's mean target error under covariate shift, with noisy labels."""

import math

from hypothesis import strategies as st

from boundcheck import Erratum, claim, mutant
from boundcheck.quantities import Comparison
from boundcheck.strategies import AtomPair, Pair, hub, interleaved, lengths, sample_sizes
from boundcheck.theorems.chapter3 import neighbor_bugs
from boundcheck.theorems.chapter5.shifted_neighbors import (
    MIXED_PL,
    TARGET_PL_IS_NOT_ENOUGH,
    box_ratio,
    cover,
    mean_error,
    shifts,
)

ALL_BOXES = {
    "pair": st.one_of(shifts(), shifts(noisy=True)),
    "lam": lengths(0.01, 100),
    "m": sample_sizes(1, 10**6),
}
ONE_SIDE = ALL_BOXES | {"gamma": lengths(0.001, 1)}

TWO_ATOMS = {"pair": AtomPair([0, 1], [1, 1], [1, 1], [0, 1]), "lam": 1, "m": 1000}
# Every box of side 0.51 holds the centre, where all of the source is, so C = 2.
CENTRE = {"pair": hub(0.5, share=0.0, label=0.5), "lam": 1, "gamma": 0.51, "m": 1000}
CONSTANT_NOISE = {"pair": AtomPair([0, 1], [1, 3], [1, 1], [0.05, 0.05]), "lam": 100, "m": 10**5}


@claim(
    "Urner 2013, Theorem 51",
    given=ONE_SIDE,
    pinned=[{"pair": interleaved(200), "lam": 1, "gamma": 0.05, "m": 100}],
    erratum=Erratum(
        "substantive",
        f"{TARGET_PL_IS_NOT_ENOUGH} On 200 points, with λ = 1, γ = 0.05 and m = 100, the mean "
        "error is 0.44 against a bound of 0.14. Separately, the last step divides γ by C, which "
        "needs C ≤ 1; over boxes of one side, C can reach 2^d.",
        f"{MIXED_PL}, use ⌈1/γ⌉^d boxes, and do not divide γ by C.",
        "one_side_repaired",
    ),
)
def one_side_as_printed(pair: Pair, lam: float, gamma: float, m: int) -> Comparison:
    """The nearest neighbour errs at most 2·opt + φ(λ) + √d/(λC)·(1/(meγ^d) + γ) on average.

    It is trained on m source points and scored on the target, whose Bayes error is opt. The labels
    may be noisy and are φ-Lipschitz with respect to the target. C is the weight ratio over the
    boxes of side γ.
    """
    d, C, target = pair.dimension, box_ratio(pair, gamma), pair.target
    distance = math.sqrt(d) / C * (1 / (m * math.e * math.pow(gamma, d)) + gamma)
    return mean_error(pair, m) <= 2 * target.bayes_error + target.phi(lam) + distance / lam


@claim(
    "Urner 2013, Theorem 51, repaired",
    given=ONE_SIDE,
    pinned=[CENTRE, CONSTANT_NOISE | {"gamma": 0.01}],
    mutants=[
        mutant("box side divided by a weight ratio above 1", side_power=1),
        neighbor_bugs.ignored_coordinate(pinned=[TWO_ATOMS | {"gamma": 0.02}]),
    ],
)
def one_side_repaired(
    pair: Pair, lam: float, gamma: float, m: int, side_power: int = 0
) -> Comparison:
    """The nearest neighbour errs at most 2·opt + φ(λ) + √d/λ·(⌈1/γ⌉^d/(Cme) + γ) on average.

    The labels may be noisy, and opt is the target's Bayes error. φ compares target points with
    source points, and C is the weight ratio over the boxes of side γ.
    """
    d, C = pair.dimension, box_ratio(pair, gamma)
    distance = math.sqrt(d) * (cover(gamma, d) / (C * m * math.e) + gamma / math.pow(C, side_power))
    return mean_error(pair, m) <= 2 * pair.target.bayes_error + pair.mixed_phi(lam) + distance / lam


def _all_boxes_bound(pair: Pair, phi: float, lam: float, m: int) -> float:
    d, C = pair.dimension, box_ratio(pair)
    return (
        2 * pair.target.bayes_error + phi + 4 * math.sqrt(d) / (C * lam * math.pow(m, 1 / (d + 1)))
    )


@claim(
    "Urner 2013, Theorem 52",
    given=ALL_BOXES,
    pinned=[{"pair": interleaved(2000), "lam": 1, "m": 1000}],
    erratum=Erratum(
        "substantive",
        f"{TARGET_PL_IS_NOT_ENOUGH} On 2,000 points, with λ = 1 and m = 1,000, the mean error is "
        "0.44 against a bound of 0.25.",
        f"{MIXED_PL}. The constant 4 leaves room for whole boxes, of side 1/⌊m^(1/(d+1))⌋.",
        "all_boxes_repaired",
    ),
)
def all_boxes_as_printed(pair: Pair, lam: float, m: int) -> Comparison:
    """The nearest neighbour errs at most 2·opt + φ(λ) + 4√d/(Cλ·m^(1/(d+1))) on average.

    It is trained on m source points and scored on the target, whose Bayes error is opt. The labels
    may be noisy and are φ-Lipschitz with respect to the target. C is the weight ratio over all
    boxes.
    """
    return mean_error(pair, m) <= _all_boxes_bound(pair, pair.target.phi(lam), lam, m)


@claim(
    "Urner 2013, Theorem 52, repaired",
    given=ALL_BOXES,
    pinned=[CONSTANT_NOISE],
    mutants=[
        neighbor_bugs.ignored_coordinate(pinned=[TWO_ATOMS]),
        mutant("noisy shift bound × 0.8", tighten=1.25),
    ],
)
def all_boxes_repaired(pair: Pair, lam: float, m: int) -> Comparison:
    """The bound 2·opt + φ(λ) + 4√d/(Cλ·m^(1/(d+1))) holds if φ compares target with source points.

    It bounds the mean target error of the nearest neighbour on m source points. The labels may be
    noisy, opt is the target's Bayes error, and C is the weight ratio over all boxes.
    """
    return mean_error(pair, m) <= _all_boxes_bound(pair, pair.mixed_phi(lam), lam, m)

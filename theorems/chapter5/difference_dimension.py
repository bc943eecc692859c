"""The VC dimension of HΔH, the sets on which two hypotheses disagree."""

import itertools
import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from boundcheck import Comparison, Erratum, afford, claim, exact, mutant
from boundcheck.impl import sauer_bound, vc_dimension
from boundcheck.impl.arrays import Bools
from boundcheck.theorems.chapter5.finite_shifts import disagreements


def maximal_class(points: int, dimension: int, seed: int) -> list[int]:
    """Labellings as bit masks, added in random order while the VC dimension stays this small."""
    labellings = np.random.default_rng(seed).permutation(2**points)
    subsets = itertools.combinations(2 ** np.arange(points), dimension + 1)
    traces = labellings[:, None] & np.array([sum(subset) for subset in subsets], int)
    unseen, allowed, members = np.ones(traces.shape, bool), np.ones(len(traces), bool), []
    while allowed.any():
        members.append(chosen := allowed.argmax())
        unseen &= traces != traces[chosen]
        # On a subset with one pattern left, showing it would shatter the subset.
        one_left = unseen.sum(axis=0) == 2 ** (points - dimension - 1)
        allowed &= ~unseen[:, one_left].any(axis=1)
        allowed[chosen] = False
    return sorted(labellings[members].tolist())


def _classes(points: int) -> st.SearchStrategy[dict[str, Any]]:
    """Larger classes have more differences, so most of these are maximal."""
    dimensions = st.sampled_from([1, 1, 2, 2, 3])
    maximal = st.builds(maximal_class, st.just(points), dimensions, st.integers(0, 999))
    free = st.lists(st.integers(0, 2**points - 1), min_size=1, max_size=12)
    return st.one_of(maximal, free).map(lambda masks: {"points": points, "masks": masks})


CLASSES = st.integers(1, 8).flatmap(_classes)
ALL_DIFFERENCES = {"points": 6, "masks": [1, 2, 5, 8, 17, 18, 21, 22, 23, 25, 49, 55, 57, 63]}


def _table(points: int, masks: list[int]) -> Bools:
    afford(20_000 + 300 * 2**points)
    return np.asarray(np.array(masks)[:, None] >> np.arange(points) & 1 == 1)


@claim(
    "Urner 2013, Theorem 55, VC bound in the proof",
    given=CLASSES,
    pinned=[ALL_DIFFERENCES],
    erratum=Erratum(
        "substantive",
        "On 6 points, the 14 labellings with bit masks 1, 2, 5, 8, 17, 18, 21, 22, 23, 25, 49, "
        "55, 57 and 63 have VC dimension 2, yet every one of the 64 sets is a difference of two "
        "of them. Theorem 55 is not affected, since its constant absorbs any linear bound.",
        "VC(HΔH) ≤ 10·VC(H). If HΔH shatters n points then 2ⁿ ≤ (en/V)^(2V) by Sauer's lemma, "
        "which fails from n = 10V on.",
        "difference_dimension_repaired",
    ),
)
def difference_dimension_as_printed(points: int, masks: list[int]) -> Comparison:
    """HΔH has VC dimension at most 2·VC(H) + 1."""
    H = _table(points, masks)
    return exact(vc_dimension(disagreements(H)), within=(0, points)) <= 2 * vc_dimension(H) + 1


def most_shattered(dimension: int) -> int:
    """The most points on which a class of this VC dimension can have all 2ⁿ differences."""
    sizes = range(10 * dimension + 1)
    return max(n for n in sizes if 2**n <= 1 + math.comb(sauer_bound(n, dimension), 2))


@claim(
    "Urner 2013, Theorem 55, VC bound in the proof, repaired",
    given=CLASSES,
    pinned=[{"points": 4, "masks": [0, 1, 3, 7, 15]}],
    mutants=[mutant("VC(HΔH) bound × 0.9", tighten=1 / 0.9)],
)
def difference_dimension_repaired(points: int, masks: list[int]) -> Comparison:
    """HΔH has VC dimension at most 10·VC(H).

    No class small enough to list comes near that, so this checks the count behind it. With Φ(n) the
    bound of Sauer's lemma, HΔH shatters n points only if 2ⁿ ≤ 1 + Φ(n)(Φ(n) - 1)/2. That allows 2
    points at VC(H) = 1, and 11 at VC(H) = 2, which is already more than the 8 that are tried.
    """
    H = _table(points, masks)
    bound = most_shattered(vc_dimension(H))
    return exact(vc_dimension(disagreements(H)), within=(0, points)) <= bound

"""Lipschitz labels still take exponentially many examples in the dimension."""

import math
from functools import reduce

import numpy as np
from hypothesis import strategies as st

from boundcheck import Comparison, afford, claim, exact, floor, mutant, probability, sampled
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.strategies import Atoms, dimensions, epsilons, sample_sizes
from boundcheck.theorems.chapter2.guessing import guessing_cost, guessing_error, success_chances

# Just under a whole number, or under √2, the packings are at their poorest.
CONSTANTS = st.one_of(
    sample_sizes(2, 200).map(float),
    sample_sizes(2, 200).map(lambda whole: whole - 0.01),
    st.integers(101, 400).map(lambda hundredths: hundredths / 100),
)


def _packed_grid(L: float, d: int) -> Bools:
    """A mask on a grid over the cube, of many points that are 1/L apart.

    Grid points whose parities form a word of a binary code with distance k are √k steps apart.
    Codes with k = 2 and k = 3 allow a finer grid, which wins when L is not whole.
    """
    options = []
    for k, parity_checks in ((1, [0] * d), (2, [1] * d), (3, range(1, d + 1))):
        side = floor(L * math.sqrt(k)) + 1
        afford(d * side**d / 4)
        axes = [(np.arange(side) % 2 * check).astype(np.uint8) for check in parity_checks]
        options.append(reduce(np.bitwise_xor.outer, axes) == 0)
    return np.asarray(max(options, key=np.count_nonzero))


def packing(L: float, d: int) -> Floats:
    """Points whose labellings are all L-Lipschitz."""
    mask = _packed_grid(L, d)
    afford(100 * int(mask.sum()))
    return np.argwhere(mask) / (len(mask) - 1)


@claim(
    "Urner 2013, Theorem 14",
    given={"L": CONSTANTS, "d": dimensions(), "share": st.just(1.0) | epsilons()},
    pinned=[{"L": L, "d": d, "share": 1} for L, d in [(1.01, 1), (1.99, 4), (1.41, 7)]],
    mutants=[
        mutant(
            "sample of twice the grid",
            given={"share": st.just(4)},
            pinned=[{"L": 7, "d": 2, "share": 4}],
        )
    ],
    gap="The standard construction, a grid with (L+1)^d points, exists only for whole L. The grid "
    "of (⌊L⌋+1)^d points is too small at L = 1.99 and d = 4, so denser packings are used here, "
    "in up to eight dimensions.",
    witness=True,
    effort=0.5,
)
def large_error_likely(L: float, d: int, share: float) -> Comparison:
    """Every learner fails on some Lipschitz task.

    For L > 1, every learner and m ≤ (L+1)^d/2, there is a distribution on [0, 1]^d with
    deterministic L-Lipschitz labels on which the error is at least 1/8 with probability at least
    1/7.
    """
    points = packing(L, d)
    P, m = Atoms(points, None, np.zeros(len(points))), max(1, floor(share * (L + 1) ** d / 2))
    return probability(sampled(guessing_error(P, m)) >= 1 / 8, cost=guessing_cost(P)) >= 1 / 7


@claim(
    "Urner 2013, Theorem 14, one distribution for all sample sizes",
    given={"L": CONSTANTS, "d": dimensions()},
    pinned=[{"L": 1.01, "d": 1}, {"L": 1.99, "d": 4}, {"L": 1.41, "d": 6}],
    mutants=[mutant("summed success bound ÷ 2", tighten=2)],
    witness=True,
    effort=0.5,
)
def one_task_for_all_sizes(L: float, d: int) -> Comparison:
    """One distribution defeats a learner at every m ≤ (L+1)^d/2 at once, as the theorem says.

    Otherwise each labelling would have an m at which the error is below 1/8 with probability over
    6/7. But the optimal learner's chances of that, summed over m, come to at most 6/7.
    """
    count, most = int(_packed_grid(L, d).sum()), floor((L + 1) ** d / 2)
    afford(most * (1000 + count / 2))
    # Leaving out a few points can lower the number of mistakes that make an error of 1/8.
    counts = {count, count // 8 * 8 or count}
    return exact(min(sum(success_chances(used, most)) for used in counts)) <= 6 / 7

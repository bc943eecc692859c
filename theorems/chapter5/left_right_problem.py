"""The Left/Right problem needs about √n points, because of the birthday paradox."""

import math
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, claim, exact, floor, mutant, probability
from boundcheck.impl import multiplicities, solve_left_right
from boundcheck.impl.arrays import Bools
from boundcheck.quantities import Quantity
from boundcheck.strategies import epsilons, sample_sizes
from boundcheck.theorems.chapter5 import left_right_bugs as bugs
from boundcheck.theorems.chapter5.left_right_game import deal, game_cost, optimal_risk

SIZES = st.just(0) | sample_sizes(1, 60)


def _case(left: int, right: int, middle: int, gamma: float, spare: int) -> dict[str, Any]:
    k = max(left, right) + middle
    least = k**2 / min(math.log(2), math.log(1 / (2 * gamma)))
    n = 2 * (floor(least / 2) + 1 + spare)  # The halves are equal, so n is even.
    return {"n": n, "left": left, "right": right, "middle": middle, "gamma": gamma}


LARGE_DOMAINS = st.builds(
    _case, SIZES, SIZES, SIZES, epsilons(0.001, 0.499), st.just(0) | sample_sizes(1, 10**4)
)


def _solver_errs(n: int, *sizes: int) -> Quantity:
    def wrong(rng: Generator, trials: int) -> Bools:
        (left, right, middle), is_right = deal(rng, trials, n, *sizes)
        return solve_left_right(left, right, middle, rng) != is_right  # type: ignore[no-any-return]

    return probability(wrong, cost=game_cost(*sizes))


@claim(
    "Urner 2013, Lemma 44",
    given=LARGE_DOMAINS,
    pinned=[_case(10, 10, 10, 0.49, 0)],
    witness=True,
    gap="The proof applies Lemma 47 to k draws from n points, but there are l + r + m draws and "
    "each support has n/2 points. With l = r = 20, m = 1, γ = ¼ and n = 638, all draws differ with "
    "probability 0.28, not over ½. Only collisions with the middle sample help much, so the "
    "lemma itself holds in every case tried.",
    mutants=[mutant("Left/Right risk bound × 1.05", tighten=1.05)],
    effort=0.5,
)
def no_solver_succeeds(n: int, left: int, right: int, middle: int, gamma: float) -> Comparison:
    """On a large domain, every algorithm for the Left/Right problem errs with probability γ.

    The samples have sizes l, r and m, and are uniform on the halves of an unknown even split of n
    points. With k = max(l, r) + m and γ < ½, large means n > k²/min(ln 2, ln(1/2γ)). This is the
    exact risk of the optimal algorithm when the split and the answer are uniformly random.
    """
    return exact(optimal_risk(n, left, right, middle), within=(0, 1)) >= gamma


@claim(
    "Urner 2013, Lemma 44, sampled",
    given=LARGE_DOMAINS,
    pinned=[_case(10, 10, 10, 0.4, 0)],
    witness=True,
    mutants=[mutant("Left/Right risk bound × 1.3", tighten=1.3)],
    effort=0.5,
)
def optimal_solver_errs(n: int, left: int, right: int, middle: int, gamma: float) -> Comparison:
    """Run on such a domain, the optimal Left/Right algorithm errs with probability at least γ."""
    return _solver_errs(n, left, right, middle) >= gamma


@claim(
    "Urner 2013, Lemma 44, the optimal algorithm",
    given={
        "n": sample_sizes(1, 500).map(lambda half: 2 * half),
        **dict.fromkeys(("left", "right", "middle"), st.integers(0, 12)),
    },
    mutants=[
        bugs.first_middle_point(pinned=[{"n": 40, "left": 5, "right": 5, "middle": 5}]),
        bugs.coin_without_collision(pinned=[{"n": 10, "left": 8, "right": 1, "middle": 1}]),
    ],
    effort=0.5,
)
def solver_attains_risk(n: int, left: int, right: int, middle: int) -> Comparison:
    """The Left/Right solver errs no more often than the least possible risk.

    It follows any collision, or else picks the side with fewer distinct points. With a and b
    distinct points on the two sides, that risk is ½·E[(1 - max(a, b)/(n/2))^m].
    """
    return _solver_errs(n, left, right, middle) <= optimal_risk(n, left, right, middle)


@claim(
    "Urner 2013, Lemma 47",
    given={"size": sample_sizes(1, 10**5), "beta": epsilons(), "fewer": st.integers(0, 3)},
    pinned=[{"size": 3607, "beta": 0.5, "fewer": 0}],
    mutants=[mutant("chance of a repeat × 0.5", tighten=2)],
    effort=0.5,
)
def birthday_paradox(size: int, beta: float, fewer: int) -> Comparison:
    """A small uniform sample has no repeats, with probability over β.

    Small means at most √(N·min(ln 2, ln(1/β))) draws from N points.
    """
    n = floor(math.sqrt(size * min(math.log(2), math.log(1 / beta)))) - fewer
    assume(n > 0)

    def all_differ(rng: Generator, trials: int) -> Any:
        return multiplicities(rng.integers(size, size=(trials, n))).max(axis=(1, 2)) == 1

    return probability(all_differ, cost=game_cost(n)) > beta

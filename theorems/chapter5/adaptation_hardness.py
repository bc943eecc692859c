"""Domain adaptation needs about √|X| points, even under very strong assumptions."""

import math
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from boundcheck import Comparison, Erratum, afford, ceil, claim, exact, floor, mutant, probability
from boundcheck.impl import Constants, symmetric_differences
from boundcheck.strategies import dimensions, epsilons, left_right, sample_sizes
from boundcheck.theorems.chapter5 import discrepancy_bugs
from boundcheck.theorems.chapter5.left_right_game import (
    filter_fails,
    game_cost,
    optimal_target_error,
)


def threshold(points: float, epsilon: float, delta: float) -> float:
    """Fewer source and target points than this are too few."""
    return math.sqrt(points * min(math.log(2), math.log(1 / (2 * (epsilon + delta))))) - 1


def _budget(points: int, both: float, split: int, factor: float, tenths: int) -> dict[str, Any]:
    """ε and δ that add up to `both`, and s and t that add up to `factor` times the most allowed."""
    epsilon, delta = (round(both * part / 100, 6) for part in (split, 100 - split))
    total = floor(factor * max(ceil(threshold(points, epsilon, delta)) - 1, factor > 1))
    s = total * tenths // 10
    return {"epsilon": epsilon, "delta": delta, "s": s, "t": total - s}


def _budgets(points: int, *factors: float) -> st.SearchStrategy[dict[str, Any]]:
    parts = epsilons(0.01, 0.499), st.integers(1, 99), st.sampled_from(factors), st.integers(0, 10)
    return st.builds(_budget, st.just(points), *parts)


def _finite(size: int) -> st.SearchStrategy[dict[str, Any]]:
    return _budgets(size, 1, 1, 1, 0.5).map(lambda budget: {"size": size} | budget)


def _cube(drawn: tuple[float, int]) -> st.SearchStrategy[dict[str, Any]]:
    L, d = drawn
    budgets = _budgets((floor(L) + 1) ** d, 1, 1, 1, 0.5, 10, 10**15)
    return budgets.map(lambda budget: {"L": L, "d": d} | budget)


FINITE_DOMAINS = sample_sizes(2, 3000).flatmap(_finite)
CONSTANTS = st.integers(101, 400).map(lambda i: i / 100) | sample_sizes(2, 50)
CUBES = st.tuples(CONSTANTS, dimensions()).flatmap(_cube)
NEARLY_A_COIN = {"epsilon": 0.01, "delta": 0.48, "s": 3, "t": 2}


def _even(points: int) -> int:
    return points - points % 2


@claim(
    "Urner 2013, Theorem 41",
    given=FINITE_DOMAINS,
    pinned=[NEARLY_A_COIN | {"size": 2000}],
    witness=True,
    mutants=[mutant("adaptation error bound × 1.05", tighten=1.05)],
    effort=0.5,
)
def finite_domain_is_hard(size: int, epsilon: float, delta: float, s: int, t: int) -> Comparison:
    """No learner adapts with s + t < √(|X|·min(ln 2, ln(1/(2(ε+δ))))) - 1 points, if ε + δ < ½.

    This holds although the weight ratio is ½ and the target's labels are constant. Reaching error
    ε with probability 1-δ would make the mean error less than ε + δ. This is the exact mean error
    of the best learner when the target is a random half of a uniform source.
    """
    assume(s + t < threshold(size, epsilon, delta))
    return exact(optimal_target_error(_even(size), s, t), within=(0, 1)) >= epsilon + delta


@claim(
    "Urner 2013, Theorem 41, sampled",
    given=FINITE_DOMAINS,
    pinned=[{"size": 2000, "epsilon": 0.01, "delta": 0.4, "s": 9, "t": 9}],
    witness=True,
    mutants=[mutant("adaptation failure bound × 1.3", tighten=1.3)],
    effort=0.5,
)
def filtering_fails(size: int, epsilon: float, delta: float, s: int, t: int) -> Comparison:
    """With so few points, algorithm A's finite form has error 1 with probability over δ."""
    assume(s + t < threshold(size, epsilon, delta))
    return probability(filter_fails(_even(size), s, t), cost=2 * game_cost(s, s, t)) > delta


@claim(
    "Urner 2013, Theorem 41, the construction",
    given={
        "L": st.integers(1, 12),
        "d": dimensions((1, 3)),
        "label": st.integers(0, 1),
        "seed": st.integers(0, 99),
    },
    witness=True,
    mutants=[discrepancy_bugs.inverted_ratio(), discrepancy_bugs.atomwise_distance()],
    effort=0.3,
)
def hard_pairs_are_admissible(L: int, d: int, label: int, seed: int) -> Comparison:
    """The hard pairs meet every assumption of the two lower bounds.

    On a grid of spacing 1/L, the weight ratio is at least ½, d_HΔH is 0 for the two constants, one
    of them has no target error, and the labels are L-Lipschitz. This is the largest shortfall.
    """
    afford(100_000 + 200 * (L + 1) ** d)
    pair = left_right(_even((L + 1) ** d), d, label, seed)
    constants = Constants().behaviours(pair.points)
    shortfalls = (
        1 / 2 - pair.weight_ratio(),
        pair.a_distance(symmetric_differences(constants)),
        pair.target.errors(constants).min(),
        pair.source.lipschitz / L - 1,
    )
    return exact(max(shortfalls)) <= 0


def neighbor_failure_bound(L: float, d: int, epsilon: float, s: int) -> float:
    """The most often that the nearest neighbour errs over ε, on any pair of Theorem 42's class.

    This is Markov's inequality on the repaired Theorem 52, with λ = 1/L, C = ½ and opt = φ = 0.
    """
    return min(8 * math.sqrt(d) * L / (math.pow(s, 1 / (d + 1)) * epsilon), 1) if s else 1


@claim(
    "Urner 2013, Theorem 42",
    given=CUBES,
    pinned=[{"L": 2, "d": 1, "epsilon": 0.2, "delta": 0.2, "s": 10**6, "t": 1}],
    erratum=Erratum(
        "misprint",
        'The theorem says that no learner succeeds "unless" the samples are small; "if" is meant, '
        "as in Theorem 41. Large samples do suffice. By the repaired Theorem 52, at d = 1, L = 2 "
        "and ε = δ = 0.2, the nearest neighbour on 10⁶ source points fails with probability at "
        "most 0.08 on every pair of the class.",
        'Read "if" for "unless". The grid has (⌊L⌋ + 1)^d points.',
        "lipschitz_is_hard_repaired",
    ),
    effort=0.5,
)
def lipschitz_is_hard_as_printed(
    L: float, d: int, epsilon: float, delta: float, s: int, t: int
) -> Comparison:
    """No learner adapts to L-Lipschitz labels unless s + t is small.

    Small means below √((L+1)^d·min(ln 2, ln(1/(2(ε+δ))))) - 1, for ε + δ < ½. So with more points,
    even the nearest neighbour fails with probability over δ on some pair. The value is a calculated
    upper limit on that probability over the whole class.
    """
    assume(s + t >= threshold((L + 1) ** d, epsilon, delta))
    return exact(neighbor_failure_bound(L, d, epsilon, s), within=(0, 1)) > delta


@claim(
    "Urner 2013, Theorem 42, repaired",
    given=CUBES,
    pinned=[NEARLY_A_COIN | {"L": 12, "d": 3}],
    witness=True,
    gap="The proof counts (L+1)^d grid points, which needs L to be whole. For other L the grid "
    "gives the bound with ⌊L⌋; we know no counterexample to the bound with L itself.",
    mutants=[mutant("adaptation error bound × 1.05", tighten=1.05)],
    effort=0.5,
)
def lipschitz_is_hard_repaired(
    L: float, d: int, epsilon: float, delta: float, s: int, t: int
) -> Comparison:
    """No learner adapts to L-Lipschitz labels if s + t is small.

    Small means below √((⌊L⌋+1)^d·min(ln 2, ln(1/(2(ε+δ))))) - 1, for ε + δ < ½. The best learner's
    exact mean error on a grid of spacing 1/⌊L⌋ is then at least ε + δ.
    """
    points = (floor(L) + 1) ** d
    assume(s + t < threshold(points, epsilon, delta))
    return exact(optimal_target_error(_even(points), s, t), within=(0, 1)) >= epsilon + delta

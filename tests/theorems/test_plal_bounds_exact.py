"""The exact failure probabilities of PLAL, against the algorithm itself and against each other."""

import itertools
import runpy
from pathlib import Path

import numpy as np
import pytest

from boundcheck.impl import plal_batch, printed_query_numbers
from boundcheck.strategies import Atoms, lattice
from boundcheck.theorems.chapter6.plal_failure_law import failure_bracket, mislabelled_mass_law
from boundcheck.theorems.chapter6.plal_homogeneous_cells import declared_masses
from boundcheck.theorems.chapter6.plal_small_delta import COUNTEREXAMPLE, WORST_FOUND, decoys

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "plal_small_delta.py"))
mistake_law, decoy_lower_limit = BENCHMARK["mistake_law"], BENCHMARK["decoy_lower_limit"]

TWO_PAIRS = Atoms([0, 0.25, 0.5, 1], [5, 2, 1, 3], [0, 1, 0, 1])
CHAIN = Atoms([0, 0.1, 0.6], [6, 1, 2], [0, 1, 1])
PLANE = Atoms([[0, 0], [0, 1], [1, 0.5], [0.3, 0.2]], [4, 1, 2, 2], [1, 0, 0, 0])


def printed_run(X, y, epsilon, delta):
    return plal_batch(X, y, epsilon, delta, query_numbers=printed_query_numbers)


@pytest.mark.parametrize(("P", "m"), [(TWO_PAIRS, 7), (CHAIN, 9), (PLANE, 7)])
def test_mistake_law_against_the_algorithm_on_every_sample(P, m):
    epsilon, delta = 0.9, 0.3  # Query numbers 2, 3, 5, 6: every level can mislabel.
    drawn = np.array(list(itertools.product(range(len(P)), repeat=m)))
    y = P.labels[drawn] > 0
    mistakes = (printed_run(P.points[drawn], y, epsilon, delta).labels != y).sum(axis=1)
    enumerated = np.bincount(mistakes, P.weights[drawn].prod(axis=1), m + 1)
    assert mistake_law(P, m, epsilon, delta) == pytest.approx(enumerated, abs=1e-12)


@pytest.mark.parametrize("P", [TWO_PAIRS, CHAIN, PLANE, lattice(6), decoys(0.2, 4, 0.5, 0.6)])
def test_mass_law_against_the_algorithm(P):
    epsilon, delta, trials = 0.9, 0.1, 6000
    law = mislabelled_mass_law(P, epsilon, delta, printed_query_numbers)
    run = printed_run(*P.sample(0, 150, trials), epsilon, delta)
    wrong = declared_masses(P, run)[1].sum(axis=1)
    assert sum(law.values()) == pytest.approx(1)
    for limit in law:
        exact = sum(chance for mass, chance in law.items() if mass > limit + 1e-9)
        allowed = 5 * np.sqrt(abs(exact * (1 - exact)) / trials) + 3 / trials
        assert abs((wrong > limit + 1e-9).mean() - exact) < allowed


@pytest.mark.parametrize("P", [TWO_PAIRS, PLANE])
def test_mass_law_against_the_mistake_law(P):
    # Once the cells are settled, a further point adds the mislabelled mass to the mean.
    law = mislabelled_mass_law(P, 0.9, 0.3, printed_query_numbers)
    before, after = (mistake_law(P, m, 0.9, 0.3) @ np.arange(m + 1) for m in (59, 60))
    assert after - before == pytest.approx(sum(map(np.prod, law.items())), abs=2e-5)


def test_the_bracket_holds_the_exact_value_and_closes_on_it():
    P = Atoms([0, 1], [1, 1], [0, 1])
    low, high = failure_bracket(P, 100, 0.4, 0.45, printed_query_numbers)
    assert low <= mistake_law(P, 100, 0.4, 0.45)[41:].sum() <= high
    assert failure_bracket(P, 10**5, 0.4, 0.45, printed_query_numbers) == pytest.approx((0.5, 0.5))


@pytest.mark.parametrize(
    ("case", "arguments", "ratio"),
    [
        (COUNTEREXAMPLE, (0.0001, 32, 0.002, 0.13, 0.01), 1.00009),
        (WORST_FOUND, (1e-6, 64, 0.0022, 0.15, 0.001), 1.00023),
    ],
)
def test_the_pinned_decoys_fail_too_often_in_closed_form(case, arguments, ratio):
    assert case["P"] == decoys(*arguments)
    limit = float(decoy_lower_limit(*arguments, case["delta"], case["m"]))
    assert round(limit / case["delta"], 5) == ratio
    bracket = failure_bracket(**case, query_numbers=printed_query_numbers)
    assert bracket == pytest.approx((limit, limit), abs=1e-10)


def test_a_cell_goes_wrong_with_chance_at_most_its_share_of_twice_delta():
    epsilon = np.linspace(0.001, 0.5, 500)
    assert ((1 - epsilon) ** 5 + epsilon**5 <= np.exp(-5 * epsilon)).all()
    assert printed_query_numbers(0, 0.5, 0.1) == 5

"""The samplers, hypotheses and figures behind the claims on PLAL's error and query bounds."""

import itertools
import math

import numpy as np
import pytest
from scipy.special import bdtrc

from boundcheck.impl import data_diameters, plal_batch, printed_query_numbers
from boundcheck.strategies import Atoms, Checkerboard, lattice
from boundcheck.theorems.chapter6 import plal_balanced_level
from boundcheck.theorems.chapter6 import plal_dyadic_formulas as formulas
from boundcheck.theorems.chapter6 import plal_query_bound as query_bound
from boundcheck.theorems.chapter6.plal_diameters import (
    capped_diameters,
    cell_diameters,
    queries_given_diameters,
    sure_diameters,
)
from boundcheck.theorems.chapter6.plal_dyadic_rates import crowd
from boundcheck.theorems.chapter6.plal_homogeneous_cells import declared_masses
from boundcheck.theorems.chapter6.plal_trials import case, speckled


def printed_run(X, y, epsilon=0.1, delta=0.1):
    return plal_batch(X, y, epsilon, delta, query_numbers=printed_query_numbers)


def bound(claim, params):
    return claim.function(**params).right.constant


def test_two_equal_atoms_fail_too_often_against_theory():
    assert printed_query_numbers(0, 0.4, 0.45) == 2
    # The first two labels agree, and over 40 of the other 98 differ from them.
    assert round(bdtrc(40, 98, 0.5) / 2, 2) == 0.48


def test_cell_diameters_against_the_source():
    for d in (1, 2, 3):
        assert cell_diameters(d)[::d][:4] == pytest.approx(math.sqrt(d) / 2 ** np.arange(4))


@pytest.mark.parametrize(
    "P", [lattice(8), lattice(9, 2), lattice(20, 3, 0.3, 0.5), speckled(4, 0.3)]
)
def test_sure_diameters_decrease_and_are_those_of_the_real_tree(P):
    diameters = sure_diameters(P)
    assert (np.diff(diameters) < 0).all()
    real = data_diameters(P.points[None], len(diameters) - 1)[0]
    assert diameters == pytest.approx(real, rel=1e-4, abs=1e-9)


def test_conditioned_queries_against_enumeration():
    # The first three atoms are linked, but cannot all occur in one sample.
    P, m = Atoms([0, 0.15, 0.28, 0.8, 0.85], [3, 2, 2, 3, 2], [0, 1, 0, 1, 1]), 6
    diameters = capped_diameters(1, 0.25)
    drawn = np.array(list(itertools.product(range(len(P)), repeat=m)))
    X, y = P.points[drawn], P.labels[drawn] > 0
    odds = P.weights[drawn].prod(axis=1) * (data_diameters(X, 12) <= diameters).all(axis=1)
    expected = np.average(printed_run(X, y, 0.5, 0.4).queries, weights=odds)

    ((_, source),) = queries_given_diameters(P, m, 0.5, 0.4, diameters).terms
    values = source.draw(np.random.default_rng(0), 10_000).low
    assert 2000 < len(values) < 10_000
    assert abs(values.mean() - expected) < 5 * values.std() / math.sqrt(len(values))


def test_the_island_against_theory():
    params = query_bound.ISLAND | {"cap": 0.1}
    P, diameters = params["P"], capped_diameters(1, 0.1)
    assert (np.diff(diameters) < 0).all()
    assert P.phi(diameters[0]) == pytest.approx(3 / 11)
    assert bound(query_bound.queries_as_printed, params) == pytest.approx(24 + 200 * 3 / 11)
    assert bound(plal_balanced_level.balanced_level_as_printed, params) == 2 * 37 * 2
    # Samples on the pair meet the condition, and all the others that do are far less likely.
    X, y = Atoms([0, 0.01], None, [0, 1]).sample(0, 200, 50)
    assert (data_diameters(X, 12) <= diameters).all()
    assert 4 * (4 / 6) ** 200 < 1e-34
    assert printed_run(X, y).queries.mean() > 199


def test_eight_atoms_attain_the_repaired_query_bound():
    X, y = lattice(8).sample(0, 2000, 5)
    reached = bound(query_bound.queries_repaired, case(lattice(8), 2000))
    assert printed_run(X, y).queries.tolist() == [reached] * 5 == [8 * 65] * 5


def test_figures_of_the_table_errata():
    P = formulas.TWO_ENDS
    assert all(P.phi(lam) <= min(1, lam**10) for lam in np.linspace(0, 2, 201))
    polynomial = formulas.polynomial_formula_as_printed
    assert round(bound(polynomial, case(P, 100, n=10)), 1) == 61.9
    assert round(bound(polynomial, case(P, 200, 0.1, 0.05, n=20)), 1) == 72.4
    assert round(2 * (2 * math.log(10) / 11 + math.log(10)) / 0.1 * 10 ** (1 / 11), 1) == 67.1
    # Each atom is asked for 37 times, or as often as it occurs.
    exact = 2 * sum(math.comb(100, k) * min(k, 37) for k in range(101)) / 2**100
    assert round(exact) == 74
    exponential = formulas.exponential_formula_as_printed
    figures = [round(bound(exponential, case(formulas.ONE_LABEL, m)), 1) for m in (12, 11)]
    assert figures == [8.7, 2.8]
    assert bound(exponential, case(formulas.ONE_LABEL, 101, 0.01)) < 0


def test_largest_power_is_the_largest():
    P = lattice(9, 2, 0.2, 0.05)
    n = formulas.largest_power(P)
    assert max(P.phi_plus(lam) / lam**n for lam in P.steps.radii) == pytest.approx(1)


@pytest.mark.parametrize(("d", "n"), [(1, 1), (1, 4), (2, 2), (3, 1)])
def test_crowds_share_one_constant(d, n):
    constants = [crowd(4.0**i, d, n).steps.constant(lambda lam: lam**n) for i in range(6)]
    assert max(constants) <= (5 / 0.49) ** n


@pytest.mark.parametrize("P", [speckled(4, 0.2, 2), Checkerboard(3, 2)])
def test_declared_masses_against_fresh_points(P):
    run = printed_run(*P.sample(0, 200, 8), 0.9, 0.3)
    mass, wrong = (part.sum(axis=1) for part in declared_masses(P, run))
    X, y = (part[0] for part in P.sample(1, 40_000))
    cell_label = np.zeros(len(run.partition.size), bool)
    cell_label[run.cell] = run.labels
    inside = run.in_homogeneous_cell(X)
    mistaken = inside & (cell_label[run.partition.forest.locate(X)] != y)
    assert wrong.max() > 0.04
    assert mass == pytest.approx(inside.mean(axis=1), abs=0.0125)
    assert wrong == pytest.approx(mistaken.mean(axis=1), abs=0.0125)

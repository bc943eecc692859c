"""The adversaries and counterexamples of Lemmas 68, 70 and 74, against independent calculations."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

from boundcheck.impl import RLM, FiniteClass, NearestInCell, printed_query_numbers
from boundcheck.theorems.chapter6 import after_plal, plal_neighbors, robustness


def worst_by_enumeration(table, atom, y, flips, penalty, errors):
    """The largest true error of any minimiser on any sample with at most `flips` labels changed."""
    worst = 0
    for changed in itertools.product([False, True], repeat=len(y)):
        if sum(changed) <= flips:
            objective = (table[:, atom] != (y ^ changed)).mean(axis=1) + penalty
            worst = max(worst, errors[objective <= objective.min() + 1e-12].max())
    return worst


@pytest.mark.parametrize("rows", [2, 4])
def test_label_changes_against_enumeration(rows):
    rng, found, possible = np.random.default_rng(rows), [], []
    for _ in range(60):
        table, atom, y = rng.random((rows, 4)) < 0.5, rng.integers(4, size=7), rng.random(7) < 0.5
        penalty, errors, flips = rng.integers(3, size=rows) / 7, rng.random(rows), rng.integers(3)
        zeros, ones = (np.bincount(atom[side], minlength=4)[None] for side in (~y, y))
        _, changed = robustness.before_and_after(table, zeros, ones, flips, penalty, errors)
        found.append(errors[changed].max())
        possible.append(worst_by_enumeration(table, atom, y, flips, penalty, errors))
    assert np.all(np.less_equal(found, possible))
    assert np.mean(np.equal(found, possible)) >= (1 if rows == 2 else 0.85)


@pytest.mark.parametrize(("m", "least"), [(738, 0.89), (3000, 0.999)])
def test_rlm_counterexample_in_exact_arithmetic(m, least):
    assert robustness.hoeffding_size(2, 0.05, 0.1) == 738

    def prefers_ones(ones):
        return Fraction(m - ones, m) + Fraction(55, 100) - Fraction(ones, m)

    switching = [k for k in range(m + 1) if prefers_ones(k) < 0 < prefers_ones(k - m // 20)]
    assert Fraction(sum(math.comb(m, k) * 4**k for k in switching), 5**m) > least


def test_rlm_counterexample_with_the_real_learner():
    case = robustness.NEAR_TIE
    P, learner = case["P"], RLM(FiniteClass([0, 1], case["table"]), case["penalty"])
    x = np.repeat([1, 0], [800, 200])
    changed = np.where(np.arange(1000) < 50, 0, x)
    assert P.error(learner.fit(x, x)) == pytest.approx(0.2)
    assert P.error(learner.fit(x, changed)) == pytest.approx(0.8)


@pytest.mark.parametrize("head", [1, 2, 3, 9])
@pytest.mark.parametrize("delta", [0.05, 0.41])
def test_the_fragile_learner_is_robust_by_enumeration(head, delta):
    P = after_plal.with_stray(0.5, 0.1)
    draws = np.array(list(itertools.product(range(3), repeat=8)))
    alarm = after_plal.alarm(P, P.points[draws], P.labels[draws] == 1, head, delta)
    chance = P.weights[draws].prod(axis=1) @ alarm
    assert chance <= delta + 1e-12
    if head in (2, 3):
        assert chance > delta - 0.03


def test_robust_learner_counterexample_by_a_lower_bound():
    epsilon, delta, m = (after_plal.BOTH_FAILURES[key] for key in ("epsilon", "delta", "m"))
    assert [printed_query_numbers(level, epsilon, delta) for level in (0, 1)] == [2, 6]
    root_is_fooled = 0.5 * sum(math.comb(m - 2, k) for k in range(451, m - 1)) / 2 ** (m - 2)
    alarm = delta - 0.5 * 2.0**-after_plal.DIGITS
    # PLAL mislabels a stray unless one is among the left cell's six queries, or none is drawn.
    stray_is_right = 6 * 0.005 / 0.505 + 0.995**m
    assert root_is_fooled + alarm - stray_is_right > 0.84 > 2 * delta


@pytest.mark.parametrize("first", [0, 1])
def test_one_query_at_the_root_leaves_half_the_mass_wrong(first):
    case = plal_neighbors.ONE_QUERY
    P, options = case["P"], {key: case[key] for key in ("epsilon", "delta")}
    x = (first + np.arange(plal_neighbors.neighbor_size(1, 2, **options))) % 2
    learner = NearestInCell(
        **options, query_numbers=printed_query_numbers, scale=False, shuffle=False
    ).fit(x, x.take)
    assert len(learner.labeling.queried) == 1
    assert P.error(learner) == 0.5 > 2 * case["epsilon"]
    assert P.phi(1) == 0


@settings(max_examples=80)
@given(plal_neighbors.POLYNOMIAL_PL)
def test_drawn_distributions_have_polynomial_pl_by_brute_force(case):
    P = case["P"]
    points, weights, labels = (column[P.support] for column in (P.points, P.weights, P.labels))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    radii = np.where(labels[:, None] != labels, distances, np.inf).min(axis=1)
    assert P.bayes_error == 0
    for radius in radii[radii < 1]:
        assert weights[radii <= radius].sum() <= radius ** case["n"] * (1 + 1e-9)

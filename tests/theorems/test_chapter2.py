"""The exact calculations, optimal learners and errata of chapter 2, against enumeration."""

import itertools
import math

import numpy as np
import pytest

from boundcheck.impl import Constants, Intervals, NearestNeighbor, Thresholds, two_coin_risk
from boundcheck.strategies import Atoms, lattice
from boundcheck.theorems.chapter2 import guessing, hard_tasks, sample_sizes, tasks
from boundcheck.theorems.chapter2.lipschitz_lower_bound import packing
from boundcheck.theorems.chapter2.lipschitz_neighbors import stated_size


def labellings(count):
    return np.array(list(itertools.product([False, True], repeat=count)))


def least_risk(targets, weights, m, loss):
    """The least mean loss of any learner at all: the best answer to every labelled sample."""
    losses = loss((labellings(len(weights))[:, None] != targets) @ weights)
    total = 0
    for sample in map(list, itertools.product(range(len(weights)), repeat=m)):
        for labels in np.unique(targets[:, sample], axis=0):
            fitting = (targets[:, sample] == labels).all(axis=1)
            total += weights[sample].prod() * losses[:, fitting].sum(axis=1).min()
    return total / len(targets)


@pytest.mark.parametrize(
    ("dimension", "epsilon", "delta"), [(0, 0.9, 0.9), (1, 0.1, 0.1), (3, 0.3, 0.01), (5, 1, 0.99)]
)
def test_realizable_size_is_the_least_solution(dimension, epsilon, delta):
    def suffices(m):
        growth = sum(math.comb(2 * m, i) for i in range(dimension + 1))
        return m > 2 / epsilon * math.log2(2 * growth / delta)

    least = next(filter(suffices, itertools.count(1)))
    assert sample_sizes.realizable_size(dimension, epsilon, delta) == least


def test_sizes_at_one_tenth():
    assert sample_sizes.net_size(1, 0.1, 0.1) == 268
    assert sample_sizes.agnostic_size(1, 0.1, 0.1) == 68_430


@pytest.mark.parametrize(("count", "m"), [(2, 1), (3, 3), (4, 2), (5, 2)])
def test_guessing_against_the_best_of_all_learners(count, m):
    P, targets = lattice(count), labellings(count)
    least_mean = least_risk(targets, P.weights, m, lambda error: error)
    least_failure = least_risk(targets, P.weights, m, lambda error: error >= 1 / 8)
    assert least_mean == pytest.approx((1 - 1 / count) ** m / 2)
    assert least_failure == pytest.approx(1 - list(guessing.success_chances(count, m))[-1])
    errors = guessing.guessing_error(P, m)(np.random.default_rng(0), 20_000)
    assert errors.mean() == pytest.approx(least_mean, abs=0.01)


def test_success_chances_against_the_real_rule_where_mistakes_are_allowed():
    errors = guessing.guessing_error(lattice(24), 30)(np.random.default_rng(0), 20_000)
    chance = list(guessing.success_chances(24, 30))[-1]
    assert np.mean(errors < 1 / 8 - 1e-9) == pytest.approx(chance, abs=0.015)


@pytest.mark.parametrize(
    ("L", "d"), [(1.01, 1), (2.82, 2), (1.73, 3), (1.99, 4), (1.41, 7), (3, 3)]
)
def test_packings_are_lipschitz_under_any_labels(L, d):
    points = packing(L, d)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert distances[np.triu_indices(len(points), 1)].min() >= 1 / L - 1e-12
    assert points.min() >= 0 and points.max() <= 1
    assert len(points) >= (math.floor(L) + 1) ** d


def test_plain_grid_is_too_small_for_a_fractional_constant():
    *_, success = guessing.success_chances(2**4, math.floor(2.99**4 / 2))
    assert 1 - success < 1 / 7


@pytest.mark.parametrize("hypotheses", [Constants(), Thresholds(), Intervals()])
def test_identification_risk_against_the_best_of_all_learners(hypotheses):
    table = hard_tasks.restricted(hypotheses)[1]
    best = least_risk(table, hard_tasks.light_points(table, 0.1), 3, lambda error: error > 0.1)
    assert hard_tasks.identification_risk(table, 0.1)(3) == pytest.approx(best, abs=1e-12)


def test_exact_sizes_against_erm():
    rng, table = np.random.default_rng(0), hard_tasks.restricted(Intervals())[1]
    exact = hard_tasks.least_size(hard_tasks.identification_risk(table, 0.001), 0.1)
    erm = hard_tasks.first_minimizer(table)
    measured = hard_tasks.identification_size(rng, table, erm, 0.001, 0.1, 10_000)
    assert measured == pytest.approx(exact, rel=0.1)

    coin = labellings(1)
    exact = hard_tasks.least_size(lambda m: two_coin_risk(m, 0.02), 0.1)
    measured = hard_tasks.coin_size(rng, coin, hard_tasks.first_minimizer(coin), 0.01, 0.1, 10_000)
    assert measured == pytest.approx(exact, rel=0.1)


def test_erm_on_counts_is_as_good_as_every_labelling():
    P = Atoms([0, 1, 2, 3], [1, 2, 3, 4], [0.2, 0.6, 0.4, 0.7])
    zeros, ones = P.label_counts(0, 12, 50)
    table = Intervals().behaviours(P.points)
    guesses = tasks.erm_predictions(Intervals(), P.points, zeros, ones)
    least = (zeros @ table.T + ones @ ~table.T).min(axis=1)
    assert np.array_equal(np.where(guesses, zeros, ones).sum(axis=1), least)


def test_one_example_identifies_a_constant():
    for label, point in itertools.product([0, 1], [0, 0.3, 1]):
        assert (Constants().erm([point], [label]).predict([0, 0.3, 1]) == label).all()


def test_repeating_the_first_label_learns_anything_at_one_half():
    P = Atoms([0, 1, 2, 3], [1, 2, 3, 4], [0] * 4)
    for labels in labellings(4):
        task = P.relabel(labels)
        rules = [NearestNeighbor().fit([x], [y]) for x, y in enumerate(labels)]
        assert P.weights @ [task.error(rule) > 0.5 + 1e-9 for rule in rules] < 0.5


def test_stated_neighbor_size_falls_below_one_example():
    assert stated_size(0.1, 4, 0.1, 0.1) == pytest.approx(0.35, abs=0.005)

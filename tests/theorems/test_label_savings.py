"""The calculated counts behind Table 6.2 and Lemma 73, against real runs and enumeration."""

import itertools
import math
import runpy
from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from boundcheck.impl import ERM, AfterPLAL, FiniteClass, plal_batch, two_coin_risk
from boundcheck.strategies import corner_grid
from boundcheck.theorems.chapter6 import class_savings, hidden_majority, label_counts
from boundcheck.theorems.chapter6.label_counts import Run
from boundcheck.theorems.chapter6.neighbor_savings import neighbor_run
from boundcheck.theorems.chapter6.proper_savings import proper_run


@pytest.fixture(scope="module")
def script():
    path = Path(__file__).parents[2] / "benchmarks" / "label_savings.py"
    return SimpleNamespace(**runpy.run_path(str(path)))


def has_polynomial_pl(P, n):
    return P.bayes_error == 0 and P.steps.constant(lambda radii: radii**n) <= 1 + 1e-9


@pytest.mark.parametrize(
    ("side", "d", "n"), [(1, 2, 1), (2, 2, 1), (4, 2, 2), (7, 3, 3), (3, 7, 2)]
)
def test_checkered_corner_meets_its_pl_exactly(side, d, n):
    P = label_counts.checkered_corner(side, d, n)
    assert len(P) == side**d + 1
    assert P.steps.constant(lambda radii: radii**n) == pytest.approx(1)


@pytest.mark.parametrize(("d", "n", "epsilon"), [(7, 2, 0.249), (7, 2, 1 / 81), (11, 3, 0.01)])
def test_biased_face_is_in_the_proofs_family(d, n, epsilon):
    P = label_counts.biased_face(np.random.default_rng(0), d, n, epsilon)
    errors = np.sort(P.errors(class_savings.CLASS[:, P.points[:, 0].astype(int)]))
    assert has_polynomial_pl(P, n)
    assert len(P) - 1 >= epsilon**-1.5 - 1e-6
    assert 2 * epsilon - 1e-12 <= errors[1] - errors[0] <= 2 * epsilon + 2 * epsilon**2


@pytest.mark.parametrize("seed", range(6))
def test_face_shortcut_against_the_real_learner(seed):
    epsilon, delta = 0.1, 0.9
    rng, run = np.random.default_rng(seed), class_savings.class_run(epsilon, delta)
    P = label_counts.biased_face(rng, 7, 2, epsilon)
    (X,), (y,) = P.sample(rng, run.m)
    H = FiniteClass(P.points, class_savings.CLASS[:, P.points[:, 0].astype(int)])
    learner = AfterPLAL(ERM(H), epsilon=run.epsilon, delta=run.delta, scale=False, shuffle=False)
    excess = P.error(learner.fit(X, y.take)) - P.best_error(H)
    shortcut = class_savings.learn_face(np.random.default_rng(seed), 7, 2, epsilon, delta)
    assert shortcut == (pytest.approx(excess), len(learner.labeling.queried))


@pytest.mark.parametrize(
    ("side", "d", "n", "m"),
    [(1, 2, 2, 9000), (2, 2, 1, 3000), (2, 2, 2, 90_000), (4, 2, 1, 200_000), (2, 7, 2, 50_000)],
)
def test_predicted_queries_against_real_runs(side, d, n, m):
    run, P = Run(m, 0.02, 0.1), label_counts.checkered_corner(side, d, n)
    real = np.mean([label_counts.queries(np.random.default_rng(i), P, run) for i in range(3)])
    assert 0.8 < real / label_counts.predicted_queries(side, d, n, run) < 1.05


@pytest.mark.parametrize("run", [proper_run(2, 1 / 128, 0.1), neighbor_run(2, 2, 1 / 128, 0.1)])
def test_hardest_prediction_against_real_runs_at_the_tables_own_settings(script, run):
    real = script.hardest_queries(np.random.default_rng(0), run)
    assert label_counts.hardest_side(2, 2, run) > 1
    assert real == pytest.approx(label_counts.hardest_prediction(2, 2, run), rel=0.1)


@pytest.mark.parametrize(
    "run", [lambda eps: proper_run(2, eps, 0.1), lambda eps: neighbor_run(2, 2, eps, 0.1)]
)
def test_no_distribution_costs_over_a_constant_factor_more_than_the_hardest_grid(script, run):
    for far in map(run, label_counts.VANISHING[:6]):
        assert 1 < script.guaranteed_queries(far) / label_counts.hardest_prediction(2, 2, far) < 20


@pytest.mark.parametrize(("d", "n", "m"), [(2, 2, 10**3), (2, 1, 10**8), (3, 2, 10**14)])
def test_hardest_side_against_a_scan(d, n, m):
    run = Run(m, 0.01, 0.1)
    scan = max(label_counts.predicted_queries(side, d, n, run) for side in range(1, 500))
    assert label_counts.hardest_prediction(d, n, run) == scan


def test_majority_size_against_the_binomial_tail():
    m = label_counts.majority_size(np.random.default_rng(0), 1, 0.01, 0.1, trials=20_000)
    assert two_coin_risk(m, 0.02) == pytest.approx(0.1, abs=0.01)


def test_guessing_sizes_against_the_real_nearest_neighbour():
    rng, epsilon = np.random.default_rng(0), 0.0004
    count, mass = label_counts.unlearnable_grid(2, 2, epsilon)
    grids = [corner_grid(math.sqrt(mass), 2, mass, seed=seed) for seed in range(100)]
    assert all(len(P) == count + 1 and has_polynomial_pl(P, 2) for P in grids)

    def errors(m):
        return np.array([P.nearest_neighbor_errors(rng, round(m), 10) for P in grids])

    for_the_mean = label_counts.mean_guessing_size(count, mass, epsilon)
    assert errors(for_the_mean).mean() == pytest.approx(epsilon, rel=0.05)
    for_the_tail = label_counts.guessing_size(rng, count, mass, epsilon, 0.2)
    assert np.mean(errors(for_the_tail) > epsilon) == pytest.approx(0.2, abs=0.1)


def least_failure_by_enumeration(size, epsilon, m):
    majority = int(size * (Fraction(1, 2) + epsilon))
    outputs = np.array(list(itertools.product([0, 1], repeat=size)))
    family = outputs[np.isin(outputs.sum(axis=1), [majority, size - majority])]
    good = (family[:, None] != outputs).sum(axis=2) <= math.floor(size * (1 - epsilon) / 2)
    successes = 0
    for draws in itertools.product(range(size), repeat=m):
        alike = defaultdict(list)
        for row, labels in enumerate(family[:, list(draws)].tolist()):
            alike[tuple(labels)].append(row)
        successes += sum(good[rows].sum(axis=0).max() for rows in alike.values())
    return 1 - successes / (len(family) * size**m)


@pytest.mark.parametrize("m", range(4))
@pytest.mark.parametrize(("size", "denominator"), [(6, 6), (8, 8), (5, 10), (8, 4)])
def test_least_failure_against_enumeration(size, denominator, m):
    epsilon = Fraction(1, denominator)
    expected = least_failure_by_enumeration(size, epsilon, m)
    assert hidden_majority.least_failure(size, epsilon, m) == pytest.approx(expected, abs=1e-12)


def test_majority_vote_is_all_but_optimal_and_beats_the_printed_constant():
    best, vote = hidden_majority.least_failure(1000, Fraction(1, 10), 50), two_coin_risk(50, 0.2)
    assert 0.9 * vote < best <= vote
    assert vote == pytest.approx(0.08, abs=0.005)
    assert two_coin_risk(500_000, 0.002) == pytest.approx(0.08, abs=0.005)


def test_memorised_vote_against_the_optimal_learner():
    errors = hidden_majority.memorised_vote_errors(1000, Fraction(1, 10), 20)
    failure = np.mean(errors(np.random.default_rng(0), 40_000) > 0.45)
    best = hidden_majority.least_failure(1000, Fraction(1, 10), 20)
    assert best - 0.01 < failure == pytest.approx(two_coin_risk(20, 0.2), abs=0.01)


@pytest.mark.parametrize("side", [2, 3])
def test_later_draws_of_the_origin_never_matter(side):
    run, P = Run(30_000, 0.02, 0.1), label_counts.checkered_corner(side, 2, 2)
    X, y = P.sample(side, run.m)
    kept = (np.arange(run.m) < 4 * run.query_number(1)) | (X[0, :, 0] > 0)
    whole, short = (plal_batch(X[:, rows], y[:, rows], *run[1:]) for rows in (slice(None), kept))
    assert np.array_equal(whole.queried[:, kept], short.queried)
    assert whole.queries == short.queries


def test_short_sample_keeps_the_grids_share(script):
    run, P = Run(10**6, 0.02, 0.1), label_counts.checkered_corner(3, 2, 2)
    X, y = script.short_sample(np.random.default_rng(0), P, run)
    assert np.array_equal(P.label_probability(X), y)
    assert np.bincount(P.index(X)[0])[1:] == pytest.approx(run.m * P.weights[1:], rel=0.1)


def test_crossover_of_known_curves(script):
    epsilons = 0.5 ** np.arange(1, 12)
    assert script.crossover(epsilons, epsilons**-2, 100 / epsilons) == pytest.approx(0.01)
    assert math.isnan(script.crossover(epsilons, epsilons**-2, 1e4 / epsilons))

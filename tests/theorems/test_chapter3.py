"""The calculations behind chapter 3's claims, against the real algorithms and enumeration."""

import itertools
import math

import numpy as np
import pytest

from boundcheck.impl import (
    NearestNeighbor,
    nearest_seen,
    pl_profile,
    vc_dimension,
    voronoi_cells,
)
from boundcheck.mutants import patched
from boundcheck.strategies import Atoms, Ball, far_grid, two_points
from boundcheck.theorems.chapter3 import neighbor_bugs, pl_lower_bound, proper_lower_bound
from boundcheck.theorems.chapter3.neighbor_trials import boxes_across, neighbor_size


def test_the_shell_of_a_disc_against_its_area_and_a_sample():
    P = Ball(0.25, 2)
    X, y = P.sample(0, 40_000)
    profile = pl_profile(X[0], y[0])
    for lam in (0.05, 0.1, 0.2):
        assert P.phi(lam) == pytest.approx(math.pi * lam)
        assert profile(lam) == pytest.approx(math.pi * lam, abs=0.015)


def test_two_points_need_two_examples_where_the_printed_bound_is_lower():
    P = two_points(0)
    assert 2 / (0.49 * 0.99 * math.e) * boxes_across(P, 0.245) == pytest.approx(1.52, abs=0.005)
    for x, y in zip(P.points, P.labels, strict=True):
        assert P.error(NearestNeighbor().fit([x], [y])) == 0.5
    assert neighbor_size(P, 0.49, 0.99) == 4


@pytest.mark.parametrize(("points", "mass", "m"), [(1, 1.0, 0), (1, 0.4, 2), (3, 0.8, 3)])
def test_least_mean_error_against_the_best_guess_after_every_sample(points, mass, m):
    weights = np.append(1 - mass, np.full(points, mass / points))
    labelings = np.array([(0, *bits) for bits in itertools.product((0, 1), repeat=points)])
    total = 0.0
    for sample in map(list, itertools.product(range(points + 1), repeat=m)):
        for truth in labelings:
            possible = labelings[(labelings[:, sample] == truth[sample]).all(axis=1)]
            guess = possible.mean(axis=0) > 0.5
            total += weights[sample].prod() * (weights @ (guess != truth)) / len(labelings)
    assert pl_lower_bound.least_mean_error(points, mass, m) == pytest.approx(total)


@pytest.mark.parametrize(("d", "spacing"), [(1, 0.3), (2, 1.0), (3, 0.51), (4, 0.25), (5, 0.6)])
def test_the_separated_points_exist_and_obey_pl(d, spacing):
    grid, fine = far_grid(spacing, d, 0.5), far_grid(spacing / math.sqrt(2), d, 0.5)
    assert len(grid) - 1 == pl_lower_bound.face_points(d, spacing)
    parity = np.rint((1 - fine.points[1:]).sum(axis=1) * math.sqrt(2) / spacing) % 2
    points = max(grid.points[1:], *(fine.points[1:][parity == p] for p in (0, 1)), key=len)
    assert len(points) >= pl_lower_bound.separated_points(d, spacing)
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(len(points))
    assert distances.min() >= spacing - 1e-9
    assert np.linalg.norm(points, axis=1).min() >= 1


def test_the_proofs_grid_is_too_small_from_twelve_dimensions():
    def error(d):
        m = pl_lower_bound.most_examples(d, 0.50001, 0.001)
        return pl_lower_bound.least_mean_error(pl_lower_bound.face_points(d, 0.50001), 0.008, m)

    assert pl_lower_bound.face_points(3, 0.51) == 7
    assert error(11) > 0.001 > error(12)


@pytest.mark.parametrize("weights", [[1, 1], [1, 99]])
@pytest.mark.parametrize("labels", list(itertools.product((0, 1), repeat=2)))
def test_the_betting_learner_is_exactly_right_at_one_size(weights, labels):
    m = 2 if labels[0] == labels[1] else 1
    assert pl_lower_bound.betting_error(Atoms([0, 1], weights, labels), m) == 0


@pytest.mark.parametrize("v", [1, 2, 4])
def test_a_class_that_ties_two_points_can_have_any_vc_dimension(v):
    assert vc_dimension([(bits[0], *bits) for bits in itertools.product((0, 1), repeat=v)]) == v


def test_proper_learning_fails_as_often_as_a_majority_vote():
    excess = proper_lower_bound.excess_error(0.2, np.random.default_rng(0), 4, 100_000)
    # Heads has probability 0.6; a tie is lost half of the time.
    expected = 0.4**4 + 4 * 0.6 * 0.4**3 + 3 * 0.6**2 * 0.4**2
    assert np.mean(excess > 0.2) == pytest.approx(expected, abs=0.006)


def test_two_points_take_the_size_of_the_normal_approximation():
    # 1.2816² = 1.64, for δ = 0.1.
    excess = proper_lower_bound.excess_error(0.001, np.random.default_rng(0), 1_640_000, 100_000)
    assert np.mean(excess > 0.001) == pytest.approx(0.1, abs=0.004)


@pytest.mark.parametrize("bug", [neighbor_bugs.second_nearest, neighbor_bugs.left_neighbor])
def test_a_bug_is_the_same_in_every_form_of_the_rule(bug):
    rng = np.random.default_rng(0)
    X, y, queries = rng.random(9), np.arange(9), rng.random(200)
    correct = NearestNeighbor().fit(X, y).predict(queries)
    with patched(bug().patch):
        single = NearestNeighbor().fit(X, y).predict(queries)
        batch = nearest_seen(X, np.ones((1, 9), int), queries)[0]
        cuts, cells = voronoi_cells([X], [y])
    assert (single != correct).any()
    assert np.array_equal(single, batch)
    assert np.array_equal(single, cells[0, np.searchsorted(cuts[0], queries)])

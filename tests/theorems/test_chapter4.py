"""The batches and figures behind chapter 4's claims, against the real learners and enumeration."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import bdtrc

from boundcheck.impl import (
    ERM,
    Halfspaces,
    HalfspaceUnions,
    NearestNeighbor,
    TwoStage,
)
from boundcheck.strategies import Atoms, lattice, three_collinear
from boundcheck.theorems.chapter3.neighbor_trials import boxes_across
from boundcheck.theorems.chapter4 import (
    accurate_class,
    halfspace_lower_bound,
    neighbor_two_stage,
    relabeling,
    two_coins,
)
from boundcheck.theorems.chapter4.label_needs import best_proper_excess, close_call, face_grid
from boundcheck.theorems.chapter4.two_stage_cases import far_cluster
from boundcheck.theorems.chapter4.two_stage_trials import MOST_POINTS, two_stage_excess


def subsets(items):
    return (list(s) for k in range(len(items) + 1) for s in itertools.combinations(items, k))


def chance_to_see_exactly(masses, rest, m):
    """The sample meets each atom of these masses, and lies in them or in mass `rest`."""
    return sum((-1) ** len(out) * (rest + sum(masses) - sum(out)) ** m for out in subsets(masses))


def two_stage_error(P, H, seen, copies):
    """The real learner's error, given these atoms' labels and every atom in exact proportion."""
    unlabeled = P.points.repeat(np.rint(P.weights * copies).astype(int), axis=0)
    learner = TwoStage(NearestNeighbor(), ERM(H)).fit(P.points[seen], P.labels[seen], unlabeled)
    return P.error(learner)


def test_the_batch_against_the_real_learner_on_every_sample():
    P, H, m = Atoms([0, 0.3, 0.7, 1], [4, 1, 2, 8], [1, 0, 1, 0]), Halfspaces(1), 3
    excess = two_stage_excess(P, None, H, m, 10**9)(np.random.default_rng(0), 100_000)
    expected = sum(
        chance_to_see_exactly(P.weights[seen], 0, m) * two_stage_error(P, H, seen, 15)
        for seen in subsets(range(4))
        if seen
    )
    assert excess.mean() == pytest.approx(expected - P.best_error(H), abs=0.003)


def test_the_batch_with_an_accurate_class_against_the_real_learner():
    P, accurate, H = three_collinear(0.3), HalfspaceUnions(1), Halfspaces(1)
    rng = np.random.default_rng(0)
    samples = zip(*P.sample(rng, 60, 300), P.sample(rng, 21, 300)[0], strict=True)
    real = [P.error(TwoStage(ERM(accurate), ERM(H)).fit(*sample)) for sample in samples]
    batch = two_stage_excess(P, accurate, H, 60, 21)(rng, 20_000) + P.best_error(H)
    # The batch breaks ties for the worse.
    assert -0.01 < batch.mean() - np.mean(real) < 0.02


def printed_labels(P):
    return math.ceil(2 / (0.1 * 0.1 * math.e) * boxes_across(P, 0.1) ** P.dimension)


def test_the_far_star_fails_with_the_stated_probability():
    P, H = neighbor_two_stage.FAR_STAR["P"], neighbor_two_stage.FAR_STAR["H"]
    m, rest = printed_labels(P), Fraction(9001, 10_000)
    centre, tip = (1 - rest) / 4, (1 - rest) * 3 / 64
    # The rival wins if the sample misses the star, or meets its centre and at most five tips.
    assert two_stage_error(P, H, [0], 50_000) == pytest.approx(0.1001)
    assert two_stage_error(P, H, [0, *range(2, 8)], 50_000) == pytest.approx(0.1001)
    assert two_stage_error(P, H, [0, *range(2, 9)], 50_000) == 0
    assert two_stage_error(P, H, [0, 3], 50_000) == 0
    chance = rest**m + sum(
        math.comb(16, k) * chance_to_see_exactly([centre] + [tip] * k, rest, m) for k in range(6)
    )
    assert (m, round(float(chance), 2)) == (75, 0.58)
    excess = two_stage_excess(P, None, H, m, MOST_POINTS)(np.random.default_rng(0), 20_000)
    assert np.mean(excess > 0.1) == pytest.approx(float(chance), abs=0.015)


def test_eleven_atoms_on_a_line_fail_with_the_stated_probability():
    P = far_cluster(lattice(11), 0.0999, 0.0002)
    m, rest, atom = printed_labels(P), Fraction(9001, 10_000), Fraction(999, 110_000)
    chances = [
        sum((-1) ** j * math.comb(k, j) * (rest + (k - j) * atom) ** m for j in range(k + 1))
        for k in range(12)
    ]

    def wrong(seen, tie):
        guesses = [min(seen, key=lambda s: (abs(s - i), tie * s)) if seen else 1 for i in range(11)]
        return sum((guess - i) % 2 for i, guess in enumerate(guesses))

    for tie in (1, -1):
        chance = sum(chances[len(seen)] for seen in subsets(range(11)) if wrong(seen, tie) >= 6)
        assert (m, round(float(chance), 3)) == (74, 0.111)


@pytest.mark.parametrize("C", [0.1, 1, 3, 6, 9, 10, 24, 100, 10**4, 10**6])
def test_one_example_defeats_any_constant(C):
    epsilon, delta = math.exp(-0.001 / C), math.exp(-0.98 / C)
    case = accurate_class.ONE_EXAMPLE
    assert case["accurate"].vc_dimension == 2
    assert C * (2 * math.log(1 / epsilon) + math.log(1 / delta)) / epsilon < 1
    # The second stage is right only if the seen atom is over half of its n points.
    n = math.ceil(C * (1 + math.log(1 / delta)) / epsilon**2)
    assert 1 - bdtrc(n // 2, n, 1 / len(case["P"])) > delta


def test_three_points_take_the_size_of_the_normal_approximation():
    # 1.2816² / 6 = 0.274, for δ = 0.1.
    excess = best_proper_excess(close_call(0.001), 1, 273_000)(np.random.default_rng(0), 100_000)
    assert np.mean(excess > 0.001) == pytest.approx(0.1, abs=0.004)


def test_majority_size_against_exact_sums():
    def fails(m):
        return sum(math.comb(m, k) * 11**k * 9 ** (m - k) for k in range(m // 2 + 1)) / 20**m

    assert relabeling.majority_size(0.1, 0.1) == 183
    assert fails(182) > 0.1 > fails(184) > 0.098


def test_the_interval_learner_needs_fewer_examples_than_the_printed_bound():
    m = halfspace_lower_bound.interval_size(0.003, 0.1)
    assert (m, math.floor(halfspace_lower_bound.printed_bound(0.003, 0.1))) == (1296, 1549)
    assert 0.997**m + m * 0.003 * 0.997 ** (m - 1) <= 0.1
    # Label 0 everywhere is its worst case.
    X = np.random.default_rng(0).random((4000, m))
    assert np.mean(1 - np.ptp(X, axis=1) > 0.003) == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize("m", [0, 1, 4, 5])
def test_the_best_proper_learner_against_every_choice_after_every_sample(m):
    epsilon, coins = 0.1, (three_collinear(0.4), three_collinear(-0.4))
    table = Halfspaces(1).behaviours(coins[0].points)
    fails = [P.errors(table) > P.errors(table).min() + epsilon for P in coins]
    least = sum(
        min(sum(P.weights[list(s)].prod() * f for P, f in zip(coins, fails, strict=True)) / 2)
        for s in itertools.product(range(3), repeat=m)
    )
    assert least == pytest.approx(two_coins.least_learning_failure(m, 0.4))
    excess = best_proper_excess(0.4, 2, m)(np.random.default_rng(0), 50_000)
    assert np.mean(excess > epsilon) == pytest.approx(least, abs=0.01)


def test_halfspaces_realise_all_labels_on_a_line_if_l_is_below_two():
    points = np.linspace(0, 1, 7)
    for labels in itertools.product((0, 1, None), repeat=len(points)):
        kept = [(x, y) for x, y in zip(points, labels, strict=True) if y is not None]
        gaps = [b - a for (a, y), (b, z) in itertools.pairwise(kept) if y != z]
        assert len(gaps) <= 1 or min(gaps) <= 0.5 + 1e-9


@pytest.mark.parametrize(
    ("phi", "steps", "axes"),
    [(lambda lam: lam**5, 3, 3), (lambda lam: math.exp(1 - 1 / lam), 7, 2)],
)
def test_the_face_grids_obey_their_pl_function(phi, steps, axes):
    P = face_grid(steps, axes, 4, phi(1 / steps))[0]
    for lam in P.steps.radii:
        assert P.phi_plus(lam) <= min(phi(lam), 1) * (1 + 1e-9)

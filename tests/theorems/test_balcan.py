"""The exact calculations and shortcuts behind Balcan's claims, against enumeration."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from boundcheck.impl import FiniteClass
from boundcheck.strategies import Atoms
from boundcheck.theorems.balcan import ghost_sample, random_swap


def imbalance(discordant, threshold):
    heads = range(discordant + 1)
    ways = sum(math.comb(discordant, k) for k in heads if abs(2 * k - discordant) > threshold)
    return Fraction(ways, 2**discordant)


@pytest.mark.parametrize(("discordant", "threshold"), [(1, 0.5), (6, 2), (9, 4.5), (9, 9), (30, 7)])
def test_imbalance_against_counting_and_the_real_swap(discordant, threshold):
    chance = random_swap.imbalance_chance(discordant, threshold)
    assert chance == pytest.approx(float(imbalance(discordant, threshold)))
    rng = np.random.default_rng(0)
    first, second = random_swap.swapped_mistakes(rng, 20_000, 40, 3, 1, discordant - 1)
    assert np.mean(abs(first - second) > threshold) == pytest.approx(chance, abs=0.015)


def test_swap_inequality_fails_only_below_a_threshold_of_one():
    # The hardest case has m = r and εm/2 just under k, where the bound is 2^(-k²/2r).
    failing = {
        (r, k)
        for r in range(1, 61)
        for k in range(1, r + 1)
        if imbalance(r, k - 0.5) ** (2 * r) * 2 ** (k * k) > 1
    }
    assert failing == {(r, 1) for r in range(1, 61, 2)}


def test_a_single_mistake_always_unbalances_the_real_swap():
    first, second = random_swap.swapped_mistakes(np.random.default_rng(0), 100, 3, 0, 0, 1)
    assert (abs(first - second) > 0.6 * 3 / 2).all()
    assert round(2 ** (-(0.6**2) * 3 / 8), 2) == 0.91


def test_hoeffding_implies_the_swap_inequality_from_the_stated_point():
    assert 8 * math.log(2) / (1 - math.log(2)) == pytest.approx(18.1, abs=0.05)


@pytest.mark.filterwarnings("ignore:Using `assume` outside")
def test_sample_given_a_bad_consistent_hypothesis_against_enumeration():
    P, m, epsilon = Atoms([0, 1, 2], [2, 3, 5], [0, 0, 0]), 3, 0.15
    table = np.array([[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]])
    bad = both = 0
    for points in itertools.product(range(3), repeat=2 * m):
        consistent = ~table[:, points[:m]].any(axis=1)
        chance = P.weights[list(points)].prod() * consistent.any()
        bad += chance
        both += chance * table[consistent][:, points[m:]].any()
    stated = ghost_sample.ghost_reveals_error.function(P, FiniteClass(P.points, table), epsilon, m)
    observed = stated.event.draw(np.random.default_rng(0), 100_000).low.mean()
    assert observed == pytest.approx(both / bad, abs=0.008)


def test_mistakes_against_indexing():
    rng = np.random.default_rng(0)
    wrong, sample = rng.random((4, 5)) < 0.5, rng.integers(5, size=(7, 9))
    assert np.array_equal(ghost_sample.mistakes(wrong, sample), wrong[:, sample].sum(axis=2).T)

"""The exact formulas and count-based experiments of chapter 5, tied to the real algorithms."""

import itertools
import math
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest

from boundcheck.impl import (
    ERM,
    AlgorithmA,
    Constants,
    NearestNeighbor,
    TwoStage,
    in_target_boxes,
    vc_dimension,
)
from boundcheck.strategies import AtomPair, Atoms
from boundcheck.theorems.chapter2.sample_sizes import net_size
from boundcheck.theorems.chapter5 import left_right_game as game
from boundcheck.theorems.chapter5 import target_filtering as filtering
from boundcheck.theorems.chapter5.difference_dimension import maximal_class
from boundcheck.theorems.chapter5.heavy_boxes import NET_CONSTANT, miss_probability
from boundcheck.theorems.chapter5.proper_adaptation import two_stages

PAIR = AtomPair([0, 0.2, 0.45, 0.7, 1], [3, 1, 2, 1, 2], [1, 3, 0, 2, 2], [0, 1, 0, 0, 1])


def assert_same_mean(first, second):
    spread = math.sqrt(np.var(first) / len(first) + np.var(second) / len(second))
    assert abs(np.mean(first) - np.mean(second)) < 4 * spread


def outcomes(n, s, t):
    """Each split, target label, labelled source sample and target sample; all equally likely."""
    for ones in itertools.combinations(range(n), n // 2):
        for label, source in itertools.product((0, 1), itertools.product(range(n), repeat=s)):
            support = [x for x in range(n) if (x in ones) == label]
            for target in itertools.product(support, repeat=t):
                yield label, tuple((x, x in ones) for x in source), target


@pytest.mark.parametrize(("n", "s", "t"), [(2, 0, 1), (4, 1, 0), (4, 3, 1), (6, 2, 2)])
def test_optimal_target_error_against_enumeration(n, s, t):
    tallies = defaultdict(lambda: [0, 0])
    for label, *seen in outcomes(n, s, t + 1):  # The last target point is the one to label.
        tallies[tuple(seen)][label] += 1
    best = Fraction(sum(map(min, tallies.values())), sum(map(sum, tallies.values())))
    assert game.optimal_target_error(n, s, t) == pytest.approx(float(best))


@pytest.mark.parametrize(("n", "s", "t"), [(4, 0, 0), (4, 2, 0), (4, 3, 1), (6, 2, 2)])
def test_filter_failure_against_enumeration_and_the_algorithm(n, s, t):
    apart = [all(x not in target for x, _ in source) for _, source, target in outcomes(n, s, t)]
    assert game.filter_failure(n, s, t) == pytest.approx(np.mean(apart) / 2)
    fails = game.filter_fails(n, s, t)(np.random.default_rng(0), 20_000)
    assert fails.mean() == pytest.approx(np.mean(apart) / 2, abs=0.015)


def test_filtered_constant_against_algorithm_a():
    rng = np.random.default_rng(0)
    source, target = rng.integers(6, size=(50, 5)), rng.integers(3, 6, size=(50, 3))
    labels = (source >= 3) ^ (rng.random((50, 1)) < 0.5)
    chosen = game.filtered_constant(rng, source, labels, target)
    met = [i for i in range(50) if set(source[i]) & set(target[i])]
    fits = [AlgorithmA(Constants(), None).fit(source[i], labels[i], target[i]) for i in met]
    assert len(met) > 25
    assert [fit.predict([0])[0] for fit in fits] == chosen[met].tolist()


def test_algorithm_errors_against_algorithm_a():
    rng, table = np.random.default_rng(0), Constants().behaviours(PAIR.points)
    pair = PAIR.relabel([0, 1, 0, 1, 1])
    boxes = filtering.algorithm_boxes(pair, 2)
    assert boxes.tolist() == [0, 0, 0, 1, 1]
    real = []
    for _ in range(600):
        (X,), (y,) = pair.source.sample(rng, 301)  # So many that ties are rare.
        (T,), _ = pair.target.sample(rng, 1)
        learner = AlgorithmA(Constants(), filtering.box_side(2)).fit(X, y, T)
        real.append(pair.target.error(learner))
    assert_same_mean(real, filtering.algorithm_errors(pair, table, boxes, 301, 1)(rng, 10_000))


def test_two_stages_against_the_learner():
    rng, table = np.random.default_rng(0), Constants().behaviours(PAIR.points)
    real = []
    for _ in range(600):
        (X,), (y,) = PAIR.source.sample(rng, 3)
        (T,), _ = PAIR.target.sample(rng, 5)
        real.append(TwoStage(NearestNeighbor(), ERM(Constants())).fit(X, y, T).predict([0])[0])
    assert_same_mean(real, table[two_stages(rng, 10_000, PAIR, table, 3, 5)[1], 0])


def test_miss_probability_against_the_filter():
    P = Atoms(np.arange(5) / 4, [96, 1, 1, 1, 1], np.zeros(5))
    hit = in_target_boxes(P.counts(0, 250, 40_000), np.arange(5))
    assert miss_probability(4, 0.01, 250) == pytest.approx(1 - hit.all(axis=1).mean(), abs=0.01)


def test_the_constants_give_the_net_size_that_balcans_theorem_asks_for():
    shares = (0.001, 0.1, 1 / 3, 0.9, 0.999)
    for V, C, epsilon, delta in itertools.product((1, 2, 10), (0.01, 0.5, 1), shares, shares):
        size = filtering.source_size(filtering.DERIVED_CONSTANT, V, C, epsilon, delta)
        assert size >= net_size(V, C * epsilon / 2, 2 * delta / 3)
        size = filtering.source_size(NET_CONSTANT, V, C, epsilon, delta)
        assert size >= net_size(10 * V, C * (1 - epsilon / 2) * epsilon / 2, 2 * delta / 3)


@pytest.mark.parametrize("dimension", [1, 2])
def test_no_labelling_can_be_added_to_a_maximal_class(dimension):
    def measured(masks):
        return vc_dimension(np.array(masks)[:, None] >> np.arange(5) & 1)

    masks = maximal_class(5, dimension, seed=0)
    assert measured(masks) == dimension
    assert all(measured([*masks, h]) > dimension for h in set(range(32)) - set(masks))

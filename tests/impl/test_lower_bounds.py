import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundcheck.impl import (
    Halfspaces,
    adaptation_sample,
    coin_sample,
    fingerprint,
    from_fingerprint,
    ghost_samples,
    left_right_by_adaptation,
    left_right_risk,
    minimizers,
    multiplicities,
    solve_left_right,
    solve_two_coins,
    swap,
    two_coin_risk,
    two_coins_by_learning,
)

TRIALS = 40_000
NOISE = 0.0125  # Five standard deviations of a rate over that many trials.


@pytest.mark.parametrize("tosses", [0, 1, 2, 7, 30])
def test_two_coins_against_the_bayes_risk(tosses):
    chance = [math.comb(tosses, k) * 0.6**k * 0.4 ** (tosses - k) for k in range(tosses + 1)]
    bayes = sum(map(min, chance, chance[::-1])) / 2
    assert two_coin_risk(tosses, 0.2) == pytest.approx(bayes)
    rng = np.random.default_rng(0)
    guesses = solve_two_coins(rng.binomial(tosses, 0.4, TRIALS), tosses, rng)
    assert guesses.mean() == pytest.approx(bayes, abs=NOISE)


def test_lemma_30_sample_and_reduction():
    rng = np.random.default_rng(0)
    heads = rng.binomial(200, 0.8, TRIALS)
    zeros, ones = coin_sample(heads, 200, rng)
    assert zeros.mean(axis=0) / 200 == pytest.approx([0, 1 / 3, 0], abs=0.002)
    assert ones.mean(axis=0) / 200 == pytest.approx([1.6 / 3, 0, 0.4 / 3], abs=0.002)
    table = Halfspaces(1).behaviours([0, 1, 2])
    guesses = two_coins_by_learning([190, 10], 200, lambda *s: table[minimizers(table, *s)], rng)
    assert guesses.tolist() == [True, False]


@given(st.tuples(*[st.lists(st.integers(0, 5), min_size=1, max_size=6)] * 3))
def test_fingerprints_against_the_definition(samples):
    expected = Counter(tuple(sample.count(x) for sample in samples) for x in range(6))
    del expected[0, 0, 0]
    assert fingerprint(*samples) == fingerprint(*from_fingerprint(expected)) == expected
    for slots in multiplicities(*[[sample, sample[::-1]] for sample in samples]):
        assert Counter(tuple(slot) for slot in slots.tolist() if any(slot)) == expected


@pytest.mark.parametrize(("n", "sizes"), [(2, (1, 1, 1)), (4, (0, 2, 2)), (6, (3, 2, 2))])
def test_left_right_against_the_bayes_risk_over_every_input(n, sizes):
    inputs = {False: Counter(), True: Counter()}
    for left in itertools.combinations(range(n), n // 2):
        right = sorted(set(range(n)) - set(left))
        for answer, counter in inputs.items():
            halves = np.repeat([left, right, right if answer else left], sizes, axis=0)
            counter.update(itertools.product(*halves.tolist()))
    total = 2 * inputs[True].total()
    bayes = (inputs[False] & inputs[True]).total() / total
    assert left_right_risk(n, *sizes) == pytest.approx(bayes)

    every = list(inputs[False] | inputs[True])
    guesses = solve_left_right(*np.split(np.array(every), np.cumsum(sizes)[:2], axis=1), rng=0)
    wrong = sum(inputs[not guess][each] for each, guess in zip(every, guesses, strict=True))
    assert wrong / total == pytest.approx(bayes)


def test_lemma_48_sample_and_reduction():
    left, right, middle = (np.tile(np.arange(3) + shift, (TRIALS, 1)) for shift in (0, 10, 20))
    source, labels, target, held_out = adaptation_sample(left, right, middle, rng=0)
    assert labels.mean() == pytest.approx(0.5, abs=NOISE)
    for points, ones in zip(source[:50], labels, strict=False):
        assert points[ones].tolist() == [10, 11, 12][: ones.sum()]
        assert points[~ones].tolist() == [0, 1, 2][: (~ones).sum()]
    assert np.array_equal(np.sort(np.column_stack([target, held_out])), middle)
    assert np.mean(held_out == 20) == pytest.approx(1 / 3, abs=NOISE)
    guesses = left_right_by_adaptation([[0], [0]], [[1], [1]], [[1], [0]], lambda s, y, t, p: p)
    assert guesses.tolist() == [True, False]


def test_swap_flips_an_independent_fair_coin_for_each_whole_point():
    sample = np.zeros((TRIALS, 2, 3), int)
    first, second = swap(sample, sample + 1, rng=0)
    assert np.all(first + second == 1) and np.all(first == first[..., :1]) and not sample.any()
    assert np.bincount(first[..., 0] @ [1, 2]) / TRIALS == pytest.approx([0.25] * 4, abs=NOISE)


def test_ghost_sample_is_independent():
    sample, ghost = ghost_samples(lambda rng, shape: rng.random(shape) < 0.5, TRIALS, 2, rng=0)
    assert sample.shape == ghost.shape == (TRIALS, 2)
    assert np.mean(sample & ghost) == pytest.approx(0.25, abs=NOISE)


def test_bad_arguments_are_named():
    for call, message in [
        (lambda: two_coin_risk(3, 1.5), "epsilon must lie"),
        (lambda: solve_two_coins([4], 3), "heads must lie between 0 and tosses=3"),
        (lambda: left_right_risk(5, 1, 1, 1), "n must be even"),
        (lambda: solve_left_right([1], [2], [3]), r"must be \(trials, size\)"),
        (lambda: swap([[1, 2]], [[1]]), "must share a shape"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()

from fractions import Fraction
from math import inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import erm as oracle

from boundcheck.impl import (
    Boxes,
    Halfspaces,
    Intervals,
    Rectangles,
    Thresholds,
    a_distance,
    is_approximation,
    is_net,
    weight_ratio,
    weight_ratio_estimate,
)


def boxes_of_side_two(points):
    return oracle.as_set([(points // 2 == corner).all(axis=1) for corner in points // 2])


def by_definition(masses, eta):
    """What `measured` should give, from the exact (source, target) mass of every set."""
    epsilon = eta / 2
    return [
        min((p / q for p, q in masses if q > 0), default=inf),
        min((p / q for p, q in masses if q >= eta), default=inf),
        min(((p - epsilon) / (q + epsilon) for p, q in masses if q >= eta), default=inf),
        max(abs(p - q) for p, q in masses),
        all(p > 0 for p, q in masses if q >= eta),
        all(abs(p - q) <= eta for p, q in masses),
    ]


def measured(source, target, sets, eta):
    return np.array(
        [
            weight_ratio(source, target, sets),
            weight_ratio(source, target, sets, eta),
            weight_ratio_estimate(source, target, sets, eta, eta / 2),
            a_distance(source, target, sets),
            is_net(source, target, sets, eta),
            is_approximation(source, target, sets, eta),
        ]
    )


etas = st.integers(1, 9).map(lambda tenths: Fraction(tenths, 10))


@pytest.mark.parametrize(
    ("sets", "labellings", "d"),
    [
        (Boxes(2), boxes_of_side_two, 2),
        (Thresholds(), oracle.thresholds, 1),
        (Intervals(), oracle.rectangles, 1),
        (Intervals(2), oracle.two_intervals, 1),
        (Rectangles(2), oracle.rectangles, 2),
        (Rectangles(3), oracle.rectangles, 3),
        (Halfspaces(2), oracle.halfspaces, 2),
    ],
    ids=lambda value: getattr(value, "__name__", repr(value)),
)
@settings(max_examples=15)
@given(seed=st.integers(0, 10**6), eta=etas)
def test_samples_against_the_definitions(sets, labellings, d, seed, eta):
    rng = np.random.default_rng(seed)
    support = rng.integers(4 if d > 1 else 9, size=(7, d))
    source, target = rng.integers(7, size=20), rng.integers(7, size=10)
    masses = [
        (Fraction(int(row[source].sum()), 20), Fraction(int(row[target].sum()), 10))
        for row in map(np.array, labellings(support))
    ]
    found = measured(support[source], support[target], sets, float(eta))
    assert found == pytest.approx(np.array(by_definition(masses, eta), float))


@pytest.mark.parametrize(("sets", "n"), [(Intervals(), 120), (Rectangles(2), 16)], ids=repr)
@pytest.mark.parametrize("eta", [0.1, 0.5])
def test_sweeps_against_the_table_of_all_sets(sets, n, eta):
    source, target = np.random.default_rng(n).random((2, n, sets.d))
    table, first = sets.behaviours(np.concatenate([source, target])), np.arange(2 * n) < n
    assert measured(source, target, sets, eta) == pytest.approx(measured(first, ~first, table, eta))


@given(st.integers(0, 10**6), etas, st.booleans())
def test_batches_against_the_definitions(seed, eta, atoms):
    rng = np.random.default_rng(seed)
    table = np.eye(5, dtype=bool) if atoms else rng.random((6, 5)) < 0.4
    counts, tenths = rng.multinomial(10, [0.2] * 5, (2, 3)), rng.multinomial(10, [0.2] * 5)
    found = measured(counts, tenths / 10, None if atoms else table, float(eta))
    for trial in np.ndindex(2, 3):
        masses = [[Fraction(int(w @ row), 10) for w in (counts[trial], tenths)] for row in table]
        assert found[:, *trial] == pytest.approx(np.array(by_definition(masses, eta), float))


def test_a_box_starts_at_its_decimal_edge():
    assert weight_ratio([0.35], [0.3], Boxes(0.1)) == 1


def test_an_empty_sample_is_a_net_only_of_light_sets():
    assert [is_net([0, 0], [1, 1], None, epsilon) for epsilon in (0.5, 0.6)] == [False, True]


def test_bad_arguments_are_named():
    for call, message in [
        (lambda: weight_ratio([1], [1], None, -1), "eta must be at least 0"),
        (lambda: weight_ratio_estimate([1], [1], None, 0.1, 0.2), "greater than epsilon"),
        (lambda: is_net([1], [1], None, 1), "epsilon must lie strictly between"),
        (lambda: weight_ratio([1], [1], Boxes(0)), "side must be positive"),
        (lambda: a_distance([1], [[1, 2]], Thresholds()), "target must have 1 columns"),
        (lambda: a_distance([0, 0], [1, 2], None), "source must have some weight"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()

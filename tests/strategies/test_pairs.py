import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import definitions
from oracles.definitions import assert_phi_is_the_definition, assert_rate, weight_ratio

from boundcheck.strategies import AtomPair, hub, interleaved, pairs, with_class

small_pairs = pairs((1, 3), max_atoms=9, noisy=True, covered=False)
sides = st.integers(1, 20).map(lambda k: Fraction(k, 20)) | st.just(Fraction(1, 3))
etas = st.sampled_from([0, 0, 0.1, 0.25, 0.5, 1])


@given(small_pairs)
def test_mixed_and_target_phi_against_definition(pair):
    target = pair.target
    mixed = pair.mixed_phi, pair.mixed_phi_plus, pair.mixed_phi_inverse
    assert_phi_is_the_definition(target, pair.source, *mixed)
    assert_phi_is_the_definition(target, target, target.phi, target.phi_plus, target.phi_inverse)


@given(small_pairs, sides, etas)
def test_box_ratios_against_every_box(pair, side, eta):
    for ratio, boxes in [
        (pair.box_ratio(float(side), eta), definitions.boxes_of_side(pair.points, side)),
        (pair.grid_ratio(float(side), eta), definitions.grid_boxes(pair.points, side)),
        (pair.box_ratio(eta=eta), definitions.all_boxes(pair.points)),
        (pair.weight_ratio(), itertools.product([False, True], repeat=len(pair))),
    ]:
        every_set = isinstance(boxes, itertools.product)
        assert ratio == pytest.approx(weight_ratio(pair, boxes, 0 if every_set else eta))


@given(with_class(pairs((1, 2), max_atoms=6), max_hypotheses=6), sides)
def test_class_ratios_against_definition(case, side):
    pair, table = case[0], case[1].behaviours(case[0].points)
    differences = {tuple(g != h) for g in table for h in table}
    pieces = definitions.intersections([differences, definitions.grid_boxes(pair.points, side)])
    assert pair.difference_ratio(table) == pytest.approx(weight_ratio(pair, differences))
    assert pair.difference_ratio(table, float(side)) == pytest.approx(weight_ratio(pair, pieces))
    gaps = [abs(pair.source.weights[row].sum() - pair.target.weights[row].sum()) for row in table]
    assert pair.a_distance(table) == pytest.approx(max(gaps))


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_a_box_ratio_can_exceed_one(dimension):
    pair = hub(0.5, dimension, share=0.01)
    assert pair.box_ratio(0.6) == pytest.approx(0.99 * 2**dimension + 0.01)
    assert pair.box_ratio(0.5) == pytest.approx(0.01) == pair.weight_ratio()


def test_nearest_neighbor_errors_against_enumeration():
    pair = AtomPair([1, 0.5, 0, 0.25], [1, 2, 3, 0], [1, 0, 1, 2], [0, 1, 0.2, 0.9])
    errors, chances = definitions.neighbor_error_law(pair.source, pair.target, 3)
    seen = pair.nearest_neighbor_errors(0, 3, 20_000)
    for limit in np.unique(errors.round(9))[:-1] + 1e-8:
        assert_rate((seen <= limit).sum(), 20_000, chances[errors <= limit].sum())
    assert seen.max() == pytest.approx(errors.max())


def test_interleaved_supports_hide_from_the_targets_phi():
    pair = interleaved(2000)
    assert pair.weight_ratio() == pytest.approx(0.5)
    assert (pair.target.phi(1), pair.mixed_phi(0.001)) == (0, pytest.approx(1))


def test_from_data_pools_labels_and_matches_columns():
    source = pd.DataFrame({"a": [0, 0, 4, 8], "b": [1, 1, 1, 3]})
    target = pd.DataFrame({"b": [1, 3], "a": [0, 8]})
    pair = AtomPair.from_data(source, ["n", "n", "y", "y"], target, ["y", "y"])
    assert pair.weight_ratio() == 0.5
    assert pair.target.error(lambda X: ["y"] * len(X)) == pytest.approx(1 / 3)
    assert pair.in_unit_cube().box_ratio(0.75, eta=0.9) == math.inf
    with pytest.raises(ValueError, match="in_unit_cube"):
        pair.box_ratio(0.5)


def test_too_many_boxes_are_refused():
    X = np.random.default_rng(0).random((3000, 3))
    with pytest.raises(ValueError, match="too large"):
        AtomPair(X, np.ones(3000), np.ones(3000), np.zeros(3000)).box_ratio(0.5)

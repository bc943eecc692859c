import json
import math

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from boundcheck import strategies as bs

anything = st.one_of(bs.distributions(noisy=True), bs.pairs(noisy=True), bs.slab_pairs(noisy=True))


def by_chance(strategy, condition):
    """A case among the 200 of a quick run that meets the condition; raises if there is none."""
    return find(strategy, condition, settings=settings(max_examples=200, phases=[Phase.generate]))


@settings(max_examples=150)
@given(anything)
def test_repr_rebuilds_the_case(case):
    again = eval(repr(case), vars(bs))
    assert again == case
    assert hash(again) == hash(case)
    for side in ("source", "target"):
        first, second = getattr(case, side, case), eval(repr(getattr(again, side, again)), vars(bs))
        assert all(map(np.array_equal, first.sample(0, 20), second.sample(0, 20)))


@given(anything | st.just(bs.interleaved(2000)))
def test_sketch_is_small_plain_data(case):
    layers = json.loads(json.dumps(case.sketch()))
    names = ["source", "target"] if isinstance(case, bs.Pair) else ["distribution"]
    assert [layer["name"] for layer in layers] == (names if case.dimension <= 2 else [])
    for layer in layers:
        assert np.shape(layer["points"]) == (len(layer["labels"]), case.dimension)
        assert len(layer["weights"]) == len(layer["labels"]) <= 400
        assert sum(layer["weights"]) == pytest.approx(1)


@given(bs.atoms((2, 3), max_atoms=5), bs.pairs(3, max_atoms=5), bs.distributions(2, lipschitz=True))
def test_keywords_narrow(P, pair, smooth):
    assert (P.dimension in (2, 3), len(P) <= 5, P.bayes_error) == (True, True, 0)
    assert (pair.dimension, len(pair) <= 5, pair.source.bayes_error) == (3, True, 0)
    assert pair.weight_ratio() > 0
    assert (
        0 <= min(P.points.min(), pair.points.min()) <= max(P.points.max(), pair.points.max()) <= 1
    )
    assert (smooth.dimension, smooth.bayes_error) == (2, 0)
    assert smooth.lipschitz < math.inf


@given(bs.with_class(bs.pairs((1, 3), max_atoms=12, noisy=True), realizable=True))
def test_realizable_targets(case):
    pair, hypotheses = case
    assert pair.target.best_error(hypotheses) == 0


@given(
    bs.epsilons(0.0123, 0.2345),
    bs.sample_sizes(3, 777),
    bs.with_epsilon(bs.atoms(), 0.05, 0.3),
    bs.with_length(bs.pairs(max_atoms=9), 0.2, 0.6, side=True),
)
def test_numbers_stay_in_range(epsilon, m, near, tied):
    assert 0.0123 <= epsilon <= 0.2345
    assert 3 <= m <= 777
    assert 0.05 <= near[1] <= 0.3
    assert 0.2 <= tied[1] <= 0.6


@pytest.mark.parametrize(
    ("strategy", "condition"),
    [
        (bs.sample_sizes(), lambda m: m > 1000),
        (bs.deltas(), lambda delta: delta > 0.95),
        (bs.epsilons(), lambda epsilon: epsilon < 0.005),
        (bs.lengths(), lambda side: 0.01 < 1 / side % 1 < 0.1),
        (bs.distributions(), lambda P: P.dimension == 8),
        (bs.with_length(bs.atoms()), lambda c: c[0].phi(c[1]) < c[0].phi_plus(c[1])),
        (bs.with_epsilon(bs.atoms()), lambda c: c[1] < c[0].weights.min() < 1.01 * c[1]),
        (bs.with_length(bs.pairs(), side=True), lambda c: c[0].box_ratio(c[1]) > 1.2),
        (bs.pairs(covered=False), lambda pair: pair.weight_ratio() == 0),
    ],
)
def test_awkward_corners_are_reached(strategy, condition):
    assert condition(by_chance(strategy, condition))


def test_random_pairs_break_theorem_49_as_printed():
    def breaks(case):
        (pair, side), m = case
        d = pair.dimension
        bound = pair.target.phi(side * d**0.5) + 1 / (side**d * m * math.e * pair.box_ratio(side))
        return bound < 0.5 and pair.nearest_neighbor_errors(0, m, 200).mean() > bound + 0.1

    cases = st.tuples(bs.with_length(bs.pairs(), side=True), bs.sample_sizes())
    assert breaks(by_chance(cases, breaks))


def test_cases_shrink_to_few_atoms_on_a_line_and_round_numbers():
    cases = st.tuples(bs.atoms(), bs.epsilons(), bs.sample_sizes())
    P, epsilon, m = find(cases, lambda case: case[0].lipschitz > 0, settings=settings())
    assert (len(P), P.dimension, epsilon, m) == (2, 1, 0.1, 1)

import math
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from boundcheck import always, check, choices, claim, exact, probability
from boundcheck.cases import Cases
from boundcheck.checking import examine
from boundcheck.settings import Settings


def coin(p):
    return lambda rng, trials: rng.random(trials) < p


def needle(width):
    @claim("Test", given={"x": st.floats(0, 1), "y": st.floats(0, 1)})
    def hidden(x, y):
        return probability(coin(0.13 if 0.613 < x < 0.613 + width else 0.08)) <= 0.1

    return hidden


@pytest.mark.parametrize(
    "strategy",
    [
        st.integers(),
        st.integers(max_value=-5),
        st.floats(),
        st.floats(0, 1, exclude_min=True, width=32),
        st.fractions(0, 1, max_denominator=50),
        st.lists(st.integers(0, 9), unique=True).filter(len),
        st.text(),
        st.binary(),
        st.permutations(range(5)),
        st.dictionaries(st.booleans(), st.none() | st.sampled_from("abc")),
        arrays.arrays(float, 3, elements=st.floats(-1, 1)).map(list),
    ],
    ids=repr,
)
def test_any_strategy_is_regenerated_from_its_draw(strategy):
    """Guards the one use of Hypothesis's internals."""
    seen = set()
    for seed in range(25):
        first = choices.Provider((), Random(seed))
        if (drawn := choices.run(first, lambda draw: [draw(strategy)])) is not None:
            word = choices.encode([choice.value for choice in first.choices])
            again = choices.run(choices.Provider(choices.decode(word)), lambda d: [d(strategy)])
            assert again == drawn
            seen.add(repr(drawn))
    assert len(seen) > 3


@given(st.lists(st.booleans() | st.integers() | st.floats(-1e30, 1e30), max_size=6))
def test_any_choices_give_a_value_that_the_strategy_allows(values):
    strategy = st.tuples(st.integers(3, 7), st.floats(0.25, 0.5), st.booleans())
    n, x, flag = choices.run(choices.Provider(values), lambda draw: draw(strategy))
    assert (type(n), type(x), type(flag)) == (int, float, bool)
    assert 3 <= n <= 7 and 0.25 <= x <= 0.5


@pytest.mark.parametrize("seed", range(4))
def test_a_violation_on_a_hundredth_of_the_range_is_found(seed):
    assert 0.613 < check(needle(0.01), seed=seed, store=None).counterexample.params["x"] < 0.623


def test_the_search_climbs_to_a_narrow_peak():
    @claim("Test", given={name: st.floats(0, 1) for name in "xyz"})
    def peak(x, y, z):
        return exact(2 - math.dist((x, y, z), (0.37, 0.61, 0.23))) <= 1.96

    assert check(peak, store=None).verdict == "refuted"


def test_counterexamples_shrink():
    @claim("Test", given={"xs": st.lists(st.integers(0, 1000)), "p": st.floats(0.01, 0.9)})
    def small(xs, p):
        return probability(coin(p if max(xs, default=0) >= 37 else 0)) <= 0.25

    params = check(small, store=None).counterexample.params
    assert params["xs"] == "[37]" and params["p"] == round(params["p"], 1)


@pytest.mark.parametrize(
    "false_claim",
    [
        needle(0.05),
        claim("Test", given={"n": st.integers(1, 9)})(lambda n: always(coin(1 - 3e-6 * n))),
    ],
)
def test_a_replay_repeats_the_counterexample_exactly(false_claim):
    found = check(false_claim, seed=5, store=None).counterexample
    assert examine(false_claim, Settings(5, case=found.draw)).cases == [found]


def test_a_found_counterexample_is_tried_first(tmp_path):
    found = check(needle(0.05), store=tmp_path).counterexample
    later = check(needle(0.05), seed=1, store=tmp_path)
    assert (later.searched, later.counterexample.params) == (0, found.params)


def test_a_damaged_store_is_reported_and_passed_over(tmp_path):
    check(needle(0.05), store=tmp_path)
    next(tmp_path.glob("*/*.json")).write_text("{")
    with pytest.warns(UserWarning, match="cannot read the stored counterexample"):
        assert check(needle(0.05), store=tmp_path).verdict == "refuted"


def test_results_depend_on_the_seed_alone(monkeypatch):
    first = check(needle(0), seed=3, effort=0.1, store=None)
    monkeypatch.setenv("CI", "true")
    np.random.seed(1)
    assert check(needle(0), seed=3, effort=0.1, store=None) == first
    assert check(needle(0), seed=4, effort=0.1, store=None).cases != first.cases


def test_only_a_confirmation_refutes_and_there_are_at_most_ten(monkeypatch):
    """With every case made a suspect, a true claim still stands."""
    real = Cases.test
    monkeypatch.setattr(
        Cases,
        "test",
        lambda self, case, stage, level=1e-3: real(
            self, case, stage, 1e3 if stage == "decide" else level
        ),
    )

    @claim("Test", given={"p": st.floats(0.1, 0.9)})
    def equality(p):
        return probability(coin(p), cost=4000) <= p

    result = examine(equality, Settings(0, shrink=False))
    assert result.verdict != "refuted" and result.confirmations == 10


def test_cases_with_one_repr_stay_distinct():
    class Coy:
        def __init__(self, p):
            self.p = p

        def __repr__(self):
            return "Coy()"

    @claim("Test", given={"coy": st.floats(0, 1).map(Coy), "data": st.data()})
    def hidden(coy, data):
        return exact(coy.p + data.draw(st.integers(0, 5))) <= 5.9

    assert check(hidden, store=None).verdict == "refuted"

import math

import numpy as np
import pytest
from hypothesis import strategies as st

from boundcheck import check, claim, each, exact, mean, probability, sampled


def flips(rng, trials):
    return rng.random(trials) < 0.1


def average(sampler):
    return mean(sampler, within=(0, 1)) <= 0.9


def half_its_own(rng, trials):
    return (rng.random(trials) + np.random.default_rng().random(trials)) / 2


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda: average(lambda rng, n: rng.random(n) * math.nan), "returned NaN"),
        (lambda: probability(sampled(lambda r, n: r.random(n) * math.nan) > 1) <= 0.5, "NaN"),
        (lambda: exact(math.nan) <= 1, "exact value is NaN"),
        (lambda: average(lambda rng, n: rng.random((n, 2))), "shape (2, 2)"),
        (lambda: average(lambda rng, n: rng.random()), "one value per trial"),
        (lambda: average(lambda rng, n: rng.random(n) + 0.5), "outside its range"),
        (lambda: average(each(lambda rng: None)), "real numbers"),
        (lambda: probability(lambda rng, n: rng.random(n)) <= 0.9, "must be boolean"),
        (lambda: probability(lambda rng, n: rng.integers(2, size=n)) <= 0.9, "must be boolean"),
        (lambda: probability(0.1) <= 0.9, "expected a sampler"),
        (lambda: probability(flips) <= math.nan, "the bound is NaN"),
        (lambda: probability(flips) <= "0.1", "must be a real number"),
        (lambda: None, "returned nothing, not a comparison"),
        (lambda: True, "returned a bool, not a comparison"),
        (lambda: probability(flips), "not a comparison"),
        (lambda: 0 <= probability(flips) <= 0.5, "used as a bool"),
        (lambda: probability(flips) == 0.1, "== cannot be checked"),
        (lambda: probability(lambda rng, n: np.random.random(n) < 0.1) <= 0.5, "ignores its rng"),
        (lambda: probability(lambda rng, n: np.random.random(n) < 1e-9) <= 0.5, "ignores its rng"),
        (lambda: average(each(lambda rng: np.random.default_rng(4).random())), "ignores its rng"),
        (lambda: average(half_its_own), "ignores its rng"),
        (lambda: average(lambda rng: rng.random()), "in each()"),
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: exit(0), "SystemExit"),
    ],
)
def test_a_mistake_is_an_error_that_names_the_claim_and_the_cause(body, cause):
    result = check(claim("Test")(body), store=None)
    assert result.verdict == "error"
    assert cause in result.message
    assert repr(result).startswith("test_mistakes.<lambda>: error")


def test_an_error_names_its_case_and_line():
    @claim("Test", given={"n": st.integers(0, 3)})
    def divides(n):
        return exact(1 / n) <= 1

    assert "test_mistakes.py, line" in (message := check(divides, store=None).message)
    assert message.endswith("in the case n=0")


def test_given_must_hold_strategies():
    result = check(claim("Test", given={"n": [1, 2]})(lambda n: exact(n) <= 3), store=None)
    assert "given['n'] is not a Hypothesis strategy" in result.message


def test_a_degenerate_case_may_leave_the_rng_alone():
    @claim("Test", given={"n": st.integers(0, 3)})
    def few_heads(n):
        return probability(lambda rng, trials: rng.binomial(n, 0.5, trials) > 2) <= 0.5

    assert check(few_heads, store=None).verdict == "supported"

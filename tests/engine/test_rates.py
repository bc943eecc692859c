import math

import numpy as np
import pytest
from scipy import stats

from boundcheck import check, claim, growth, sample_size

EPSILONS = np.geomspace(0.05, 0.0005, 6)


def learner(exponent, logs):
    """Needs ln(1/ε)^logs / ε^exponent points, times ln(1/δ), to hit a set of that inverse mass."""

    def measure(rng, epsilon):
        mass = epsilon**exponent / math.log(1 / epsilon) ** logs
        return sample_size(rng, lambda rng, m, trials: rng.binomial(m, mass, trials) == 0, 0.1)

    return measure


def verdict(comparison):
    return check(claim("Test")(lambda: comparison), store=None).verdict


@pytest.mark.parametrize("logs", [0, 1])
@pytest.mark.parametrize("true", [1, 1.5, 2])
@pytest.mark.parametrize("stated", [1, 1.5, 2])
def test_known_rates_are_told_apart(true, stated, logs):
    rate = growth(learner(true, logs), over=EPSILONS, logs=logs)
    assert verdict(rate <= stated) == ("supported" if true <= stated else "refuted")
    assert verdict(rate >= stated) == ("supported" if true >= stated else "refuted")
    assert (verdict(rate < stated) == "supported") == (true < stated)


def test_allowing_a_log_factor_does_not_hide_half_a_power():
    assert verdict(growth(learner(1.5, 0), over=EPSILONS, logs=1) <= 1) == "refuted"
    assert verdict(growth(learner(1, 0), over=EPSILONS, logs=1) <= 1) == "supported"
    assert verdict(growth(learner(1, 1), over=EPSILONS) <= 1) == "refuted"


def test_the_fit_against_scipy():
    result = check(claim("Test")(lambda: growth(learner(1, 0), over=EPSILONS) <= 2), store=None)
    [case] = result.cases
    line = stats.linregress(-np.log(case.fit.epsilons), np.log(case.fit.values))
    reach = stats.t.isf(1e-3, len(case.fit.values) - 2) * line.stderr
    assert case.interval == pytest.approx([line.slope - reach, line.slope + reach])
    assert result.approximate


def test_sample_size_against_exact():
    def fails(rng, m, trials):
        return rng.binomial(m, 0.001, trials) == 0

    found = sample_size(np.random.default_rng(0), fails, 0.1, trials=20_000)
    assert found == pytest.approx(math.log(0.1) / math.log(0.999), rel=0.05)

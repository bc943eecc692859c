import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from boundcheck import evidence, mean, probability
from boundcheck.evidence import Bets, Moments
from boundcheck.sequential import SequentialTest
from boundcheck.trials import RngUse


def coins(hits, count):
    return Moments(count, hits, hits)


def chance_of_ever_rejecting(null, level, trials):
    """Exactly, with a look after every trial: the binomial walk, absorbed at the boundary."""
    bets, alive, rejected, boundary = Bets(null), np.ones(1), 0.0, 1
    for count in range(1, trials + 1):
        alive = np.convolve(alive, [1 - null, null])
        while boundary <= count and bets.evidence(coins(boundary, count), null) < -math.log(level):
            boundary += 1
        rejected += alive[boundary:].sum()
        alive = alive[:boundary]
    return rejected


@pytest.mark.parametrize("level", [1e-3, 1e-10])
@pytest.mark.parametrize("null", [0.001, 0.05, 0.5, 0.95, 0.999])
def test_error_rate_against_exact(null, level):
    chance = chance_of_ever_rejecting(null, level, 3000 if null < 0.999 else 32_000)
    assert level / 100 < chance <= level


@pytest.mark.parametrize("null", [1e-4, 0.1, 0.9])
def test_wealth_has_mean_at_most_one_against_scipy(null):
    bets, count = Bets(null), max(300, round(1 / null))
    logs = [bets.evidence(coins(hits, count), null) for hits in range(count + 1)]
    expected = np.exp(stats.binom.logpmf(range(count + 1), count, null) + logs).sum()
    assert 0.2 < expected <= 1


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40), st.floats(0.001, 0.999))
def test_two_moments_never_overstate_the_wealth(values, null):
    bets, values = Bets(null), np.array(values)
    stakes = evidence._STAKES[:, None]
    wealth = np.exp(bets._log_weights) @ np.prod(1 - stakes + stakes * values / null, axis=1)
    assert bets.evidence(Moments().including(values), null) <= math.log(wealth) + 1e-7


@given(st.integers(1, 10**6), st.floats(0, 1), st.sampled_from([1e-3, 1e-10]))
def test_limits_against_clopper_pearson(count, share, level):
    hits = round(share * count)
    limit = Bets(share).lower_limit(coins(hits, count), level)
    fixed, _ = proportion_confint(hits, count, 2 * level, method="beta")
    far_stricter, _ = proportion_confint(hits, count, 2e-5 * level, method="beta")
    assert far_stricter * 0.99 <= limit <= fixed


def finished(comparison, seed, level, work):
    test = SequentialTest(comparison, level, np.random.Generator(np.random.SFC64(seed)), RngUse())
    test.advance(work)
    return test


@pytest.mark.parametrize(
    ("sampler", "truth"),
    [
        (lambda rng, n: rng.random(n) < 0.3, 0.3),
        (lambda rng, n: rng.random(n) < 0.004, 0.004),
        (lambda rng, n: rng.beta(0.2, 3, n), 0.2 / 3.2),
        # Tiny variance in nearly every sample, with a rare far value that moves the mean.
        (lambda rng, n: np.where(rng.random(n) < 0.002, 0, 0.5 + 1e-6 * rng.random(n)), 0.4990005),
    ],
)
def test_false_alarms_at_a_loose_level(sampler, truth, monkeypatch):
    level, runs = 0.2, 120
    monkeypatch.setattr("boundcheck.sequential.TO_HOLD", -math.log(level))
    comparison = mean(sampler, within=(0, 1)) <= truth
    outcomes = [finished(comparison, seed, level, 6e4).outcome for seed in range(runs)]
    # At equality, either decision is an error of its side.
    for wrong in ("violated", "holds"):
        assert stats.binomtest(outcomes.count(wrong), runs, level, "greater").pvalue > 1e-3
    assert {"violated", "holds"} & set(outcomes)


def test_an_excess_beyond_the_tolerance_is_rarely_tight(monkeypatch):
    level, runs = 0.2, 150
    monkeypatch.setattr("boundcheck.sequential.TO_HOLD", -math.log(level))
    comparison = probability(lambda rng, n: rng.random(n) < 0.1101) <= 0.1
    outcomes = [finished(comparison, seed, 1e-10, 4e4).outcome for seed in range(runs)]
    passes = sum(outcome in ("holds", "tight") for outcome in outcomes)
    assert stats.binomtest(passes, runs, level, "greater").pvalue > 1e-3


def test_tiny_variance_needs_far_fewer_trials_than_hoeffding():
    comparison = mean(lambda rng, n: 0.3 + 1e-6 * rng.random(n), within=(0, 1)) <= 0.301
    test = finished(comparison, 0, 1e-10, 1e8)
    assert test.outcome == "holds"
    assert test.tally.trials < math.log(1e3) / (2 * 0.001**2) / 100


def test_a_small_excess_is_found_near_the_information_limit():
    comparison = probability(lambda rng, n: rng.random(n) < 0.107) <= 0.1
    tests = [finished(comparison, seed, 1e-10, 1e8) for seed in range(20)]
    limit = math.log(1e10) / stats.entropy([0.107, 0.893], [0.1, 0.9])
    assert {test.outcome for test in tests} == {"violated"}
    assert np.mean([test.tally.trials for test in tests]) < 1.5 * limit

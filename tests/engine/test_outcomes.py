import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from scipy import stats

from boundcheck import (
    afford,
    always,
    ceil,
    check,
    claim,
    conditioned,
    each,
    estimated,
    exact,
    exceeds,
    floor,
    mean,
    pin,
    probability,
    sampled,
)


def coin(p):
    return lambda rng, trials: rng.random(trials) < p


def uniform(rng, trials):
    return rng.random(trials)


def unit_in_float32(rng, trials):
    angle = rng.random(trials, np.float32)
    return np.sin(angle) ** 2 + np.cos(angle) ** 2


def checked(function, **options):
    return check(claim("Test", **options)(function), store=None)


def only_case(comparison, **options):
    [case] = checked(lambda: comparison, **options).cases
    return case


@pytest.mark.parametrize(
    ("comparison", "outcome", "verdict"),
    [
        (probability(coin(0.05)) <= 0.1, "holds", "supported"),
        (probability(coin(0.1)) <= 0.1, "tight", "supported"),
        (probability(coin(0.001)) <= 0.001, "tight", "supported"),
        (probability(coin(0.99)) >= 0.99, "tight", "supported"),
        (probability(coin(0.107)) <= 0.1, "violated", "refuted"),
        (probability(coin(0.98)) >= 0.99, "violated", "refuted"),
        (probability(coin(1e-3)) <= 1e-9, "violated", "refuted"),
        (probability(coin(0.5)) <= -0.1, "violated", "refuted"),
        (probability(coin(0)) <= 1e-12, "undecided", "inconclusive"),
        (probability(coin(0)) <= 0, "undecided", "inconclusive"),
        (probability(coin(0.5)) <= 1.2, "vacuous", "inconclusive"),
        (probability(coin(0.5)) >= 0, "vacuous", "inconclusive"),
        (probability(coin(0.5), cost=1e9) <= 0.9, "too_costly", "inconclusive"),
        (mean(uniform, within=(0, 1)) <= 0.5, "tight", "supported"),
        (mean(uniform, within=(-5, 5)) >= 0.55, "violated", "refuted"),
        (mean(uniform, within=(0, 1)) <= math.inf, "vacuous", "inconclusive"),
        (3 * mean(uniform, within=(0, 1)) - 1 <= 0.6, "holds", "supported"),
        (1 - probability(coin(0.3)) / 2 <= 0.8, "violated", "refuted"),
        (np.float64(0.2) >= probability(coin(0.1)), "holds", "supported"),
        (exact(0.2) <= probability(coin(0.1)), "violated", "refuted"),
        (exact(0.1 + 0.2) <= 0.3, "holds", "supported"),
        (exact(0.1 + 0.2 - 0.3) <= 0, "holds", "supported"),
        (exact(1e-15) <= 1e-18, "violated", "refuted"),
        (exact(Fraction(1, 3) + Fraction(1, 10**30)) <= Fraction(1, 3), "violated", "refuted"),
        (exact(10**400 + 1) <= 10**400, "violated", "refuted"),
        (exact(Fraction(1, 2)) < Fraction(1, 2), "violated", "refuted"),
        (exact(1 - 0.5**80) < 1, "undecided", "inconclusive"),
        (exact(np.float32(0.1)) <= 0.1, "holds", "supported"),
        (exact(1 - (1 - 1e-9) ** 2) <= 2e-9 - 1e-16, "undecided", "inconclusive"),
        (exact(1, within=(0, 1)) <= 1 - Fraction(1, 2**60), "violated", "refuted"),
        (always(sampled(lambda r, n: np.exp(-r.uniform(0, 40, n))) > 0), "tight", "supported"),
        (always(sampled(lambda r, n: 1 - 1e-10 - r.random(n) ** 9) < 1), "tight", "supported"),
        (
            always(sampled(lambda r, n: r.integers(3, size=n) + 2**31) <= 2**31),
            "violated",
            "refuted",
        ),
        (always(sampled(lambda r, n: r.integers(3, size=n)) < 2), "violated", "refuted"),
        (always(sampled(unit_in_float32) <= 1), "tight", "supported"),
        (mean(sampled(uniform), within=(-1e8, 1e8)) <= 0, "undecided", "inconclusive"),
        (mean(uniform, within=(-1e8, 1e8)) <= 0.1, "undecided", "inconclusive"),
        (probability(each(lambda rng: rng.random()) > 0.9) <= 0.2, "holds", "supported"),
        (exact(0.5, within=(0, 1)) <= 1.2, "vacuous", "inconclusive"),
    ],
)
def test_outcome_and_verdict(comparison, outcome, verdict):
    result = checked(lambda: comparison)
    assert ([case.outcome for case in result.cases], result.verdict) == ([outcome], verdict)


def test_the_interval_holds_the_truth_and_agrees_with_the_outcome():
    holds = only_case(2 * probability(coin(0.3)) + 1 >= 1.5)
    assert 1.5 <= holds.interval[0] < 1.6 < holds.interval[1]
    violated = only_case(probability(coin(0.3)) <= 0.25)
    assert 0.25 < violated.interval[0] < 0.3 < violated.interval[1]


def test_failure_and_success_forms_agree():
    failure = only_case(probability(coin(0.005)) <= 0.01)
    success = only_case(probability(coin(0.995)) >= 0.99)
    assert failure.ratio == pytest.approx(0.5, abs=0.07) == success.ratio


def test_an_undecided_case_says_what_it_would_take():
    needed = float(only_case(probability(coin(0)) <= 1e-12).note.split()[-2])
    assert 1 < needed / (math.log(1e3) / 1.1e-12) < 2


def test_two_quantities():
    rare, twice = probability(coin(0.1)), probability(coin(0.2))
    assert only_case(twice <= 2 * rare, tolerance=0.01).outcome == "tight"
    assert "needs a tolerance" in only_case(twice <= 2 * rare).note
    assert only_case(twice <= 1.8 * rare).outcome == "violated"
    assert only_case(twice <= 2 * rare + 0.2).ratio == pytest.approx(0.5, abs=0.02)


def test_terms_that_cancel_up_to_rounding_do_not_refute():
    both = 0.1 * probability(coin(1)) + 0.2 * probability(coin(1)) + 0.4 * probability(coin(1))
    assert only_case(both >= 0.7, tolerance=0.01).outcome in ("tight", "holds")


def test_one_failure_refutes_a_property_and_a_pass_says_how_rare_failures_are():
    assert only_case(always(coin(1 - 1e-5))).outcome == "violated"
    passed = only_case(always(sampled(uniform) <= 2))
    assert passed.outcome == "tight" and "rarer than" in passed.note
    assert passed.ratio == pytest.approx(0.5, abs=0.001)


def test_conditioning_keeps_some_trials_and_charges_all():
    def small_given_half(rng, trials):
        x = rng.random(trials)
        return conditioned(x < 0.1, on=x < 0.5)

    assert only_case(probability(small_given_half) <= 0.15).estimate == pytest.approx(0.2, abs=0.05)
    never = only_case(probability(lambda r, n: conditioned(coin(0)(r, n), on=[False] * n)) <= 0.5)
    assert (never.outcome, never.note) == ("undecided", "no trial met the condition")
    assert never.trials > 1000


@pytest.mark.parametrize(
    ("error", "outcome"),
    [(0.05, "holds"), (0.099, "undecided"), (0.101, "undecided"), (0.2, "violated")],
)
def test_an_estimated_error_counts_against_the_declared_outcome(error, outcome):
    def too_large(rng, trials):
        return estimated(rng.binomial(10_000, error, trials), out_of=10_000) > 0.1

    assert only_case(probability(too_large, cost=2000) <= 0.05).outcome == outcome


def test_estimated_against_scipy():
    hits = np.arange(501)
    bracket = estimated(hits, out_of=500) > 0.2
    assert np.array_equal(bracket.surely, stats.binom.sf(hits - 1, 500, 0.2) < 1e-6)
    assert np.array_equal(bracket.possibly, stats.binom.cdf(hits, 500, 0.2) >= 1e-6)


def test_one_trial_at_a_time():
    @each
    def trial(rng):
        x = rng.random()
        return conditioned(x < 0.1, on=x < 0.5)

    assert only_case(probability(trial) <= 0.15).outcome == "violated"
    assert only_case(probability(trial) <= 0.25).outcome == "holds"


def test_slack_is_the_quantile_over_the_limit():
    assert only_case(probability(sampled(uniform) > 2) <= 0.1).slack == pytest.approx(
        0.45, abs=0.01
    )
    assert only_case(probability(sampled(uniform) <= 2) >= 0.9).slack == pytest.approx(
        0.45, abs=0.01
    )


def test_ties_and_sizes_are_safe_from_rounding():
    tied = sampled(lambda rng, trials: 0.1 + 0.2 + 0 * rng.random(trials))
    assert only_case(probability(tied > 0.3) <= 0.1).outcome == "holds"
    assert only_case(probability(tied <= 0.3) <= 0.1).outcome == "violated"
    assert (ceil(1 / (1 / 49)), floor(0.3 / 0.1), ceil(49.001), floor(2.999)) == (49, 3, 50, 2)
    assert exceeds([0.1 + 0.2, 0.31, math.inf], 0.3).tolist() == [False, True, True]


def test_costly_work_never_runs():
    def explode(*_):
        raise AssertionError

    def large():
        afford(1e12)
        explode()

    assert only_case(probability(explode, cost=1e9) <= 0.5).outcome == "too_costly"
    assert checked(large).skipped == {"too_costly": 1}


def test_batches_stay_under_the_memory_cap_without_a_declared_cost():
    sizes = []

    def wide(rng, trials):
        sizes.append(trials * 20_000)
        return rng.random((trials, 20_000))[:, 0] < 0.1

    checked(lambda: probability(wide) <= 0.3)
    assert 100_000 < max(sizes) <= 1_000_000


def test_a_pinned_case_has_its_own_budget():
    def rare(p):
        return probability(coin(p), cost=1e6) <= 0.1

    options = {"given": {"p": st.just(0.0)}}
    assert checked(rare, pinned=[{"p": 0.5}], **options).verdict == "inconclusive"
    assert checked(rare, pinned=[pin({"p": 0.5}, trials=200)], **options).verdict == "refuted"


def test_too_few_informative_cases_are_inconclusive():
    def filtered(x, keep):
        assume(keep(x))
        return exact(x) <= 2

    anywhere = st.floats(0, 1)
    for keep in (lambda x: False, lambda x: 0.5 < x < 0.503):
        assert (
            checked(filtered, given={"x": anywhere, "keep": st.just(keep)}).verdict
            == "inconclusive"
        )

    def mostly_vacuous(n):
        return probability(coin(0.1)) <= n / 5

    assert checked(mostly_vacuous, given={"n": st.integers(1, 50)}).verdict == "inconclusive"
    assert checked(mostly_vacuous, given={"n": st.integers(1, 4)}).verdict == "supported"
    assert checked(mostly_vacuous, given={"n": st.nothing()}).verdict == "inconclusive"


def test_the_output_says_what_was_decided():
    result = checked(lambda n: exact(n) <= 9, given={"n": st.integers(3, 8)})
    assert result.ranges == {"n": (3, 8)}
    assert "evidence, not proof" in repr(result) and "n 3 to 8" in repr(result)
    witness = checked(lambda: exact(2) <= 1, witness=True)
    assert "the construction, not the theorem" in repr(witness)

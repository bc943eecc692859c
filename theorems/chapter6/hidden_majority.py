"""Deterministic labels can hide their majority as well as a coin does (Urner 2013, Lemma 73)."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import (
    Comparison,
    Sampler,
    afford,
    claim,
    exact,
    floor,
    growth,
    mutant,
    probability,
    sample_size,
    sampled,
)
from boundcheck.impl import solve_two_coins
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import deltas
from boundcheck.theorems.chapter4.coin_sizes import coin_bound


def _hypergeometric(size: int, ones: Any, drawn: Any, seen: Any) -> Floats:
    """The chance of `seen` ones among `drawn` distinct points; 0 where that is impossible."""
    from scipy.special import gammaln

    # Index -1 stands for every negative number, whose factorial is infinite.
    table = np.append(gammaln(np.arange(size + 1) + 1), np.inf)

    def log_choose(n: Any, k: Any) -> Any:
        return table[n] - table[np.clip(k, -1, size)] - table[np.clip(n - k, -1, size)]

    ways = log_choose(ones, seen) + log_choose(size - ones, drawn - seen)
    return np.asarray(np.exp(ways - log_choose(size, drawn)))


def _success(unseen: int, ones: Any, allowed: int) -> Floats:
    """The chance of at most `allowed` mistakes on calling t unseen points 1: (ones, t).

    As t grows the mistakes take steps of ±1, so only the flow across `allowed` is needed.
    """
    t = np.arange(unseen)
    right, just_over = np.divmod(ones + t - allowed, 2)
    flow = np.where(just_over, ones - right, t - right - (unseen - ones)) / (unseen - t)
    steps = flow * _hypergeometric(unseen, ones, t, right)
    return np.asarray(np.hstack([ones <= allowed, steps]).cumsum(axis=1))


def least_failure(size: int, epsilon: Fraction, m: int) -> float:
    """The least chance, for any learner, of an error above ½ − ε/2 on a random member of Q.

    Unseen points are alike, so a learner only chooses how many of them to label 1.
    """
    distinct = np.eye(1, m + 1)[0]
    repeat = np.arange(m + 1) / size
    for _ in range(m):
        distinct = distinct * repeat + np.roll(distinct * (1 - repeat), 1)
    majority, allowed = int(size * (1 + 2 * epsilon) / 2), math.floor(size * (1 - epsilon) / 2)
    success = 0.0
    for k in np.flatnonzero(distinct).tolist():
        seen = np.arange(k + 1)[:, None]
        joint = sum(
            _hypergeometric(size, ones, k, seen)
            * _success(size - k, np.clip(ones - seen, 0, size - k), allowed)
            for ones in (majority, size - majority)
        )
        success += distinct[k] * np.max(joint, axis=1).sum() / 2
    return max(1 - success, 0.0)


def too_few(epsilon: Fraction, delta: float) -> int:
    return min(2 * floor(coin_bound(2 * float(epsilon), delta) / 2), floor(1 / (2 * epsilon**2)))


def memorised_vote_errors(size: int, epsilon: Fraction, m: int) -> Sampler:
    """The error of the learner that memorises its sample and elsewhere votes; most labels are 1."""
    majority = int(size * (1 + 2 * epsilon) / 2)

    def errors(rng: Generator, trials: int) -> Floats:
        points = np.sort(rng.integers(size, size=(trials, m)), axis=1)
        ones, distinct = points < majority, np.diff(points, axis=1, prepend=-1) > 0
        vote = solve_two_coins(ones.sum(axis=1), m, rng)
        memorised = (distinct & (ones != vote[:, None])).sum(axis=1)
        return np.asarray((np.where(vote, size - majority, majority) - memorised) / size)

    return errors


def _domain(epsilon: Fraction, least: Fraction, delta: float) -> dict[str, Any]:
    """The first size from `least` on of which ½ + ε is a whole number of points."""
    step = (Fraction(1, 2) + epsilon).denominator
    return {"size": step * math.ceil(least / step), "epsilon": epsilon, "delta": delta}


def _domains(power: int) -> st.SearchStrategy[dict[str, Any]]:
    return st.builds(
        lambda epsilon, multiple, delta: _domain(epsilon, multiple / epsilon**power, delta),
        st.integers(17, 80).map(lambda quarters: Fraction(4, quarters)),
        st.sampled_from([1, 1, 1, 2, 10]),
        deltas(high=0.249),
    )


@claim(
    "Urner 2013, Lemma 73",
    given=_domains(power=3),
    pinned=[_domain(Fraction(1, 10), Fraction(1000), 0.2)],
    mutants=[mutant("a domain of 1/ε points", given=_domains(power=1))],
    gap="Step 1 says that a majority vote needs more than 1/(2ε²) examples for all δ < ¼, but at "
    "that size it fails with probability about 0.08. The cited lemma gives the smaller constant "
    "used here. Step 2 compares expected errors, where the lemma is about failure probabilities.",
)
def every_learner_fails(size: int, epsilon: Fraction, delta: float) -> Comparison:
    """Learning the two constants takes Ω(1/ε²) examples, even with deterministic labels.

    Let ε, δ < ¼. At least 1/ε³ points are equally likely, and a share ½ ± ε of them has label 1.
    Let m be at most 1/(2ε²), and at most the even part of (1-4ε²)/(4ε²)·ln(1/(8δ(1-2δ))). Then any
    learner errs over ε/2 more than the better constant with probability above δ, on some labelling.
    """
    m = too_few(epsilon, delta)
    afford((m + 1) * (15_000 + 3 * (m + 2) * size))
    return exact(least_failure(size, epsilon, m), within=(0, 1)) > delta


@claim(
    "Urner 2013, Lemma 73, sampled",
    given=_domains(power=3),
    pinned=[_domain(Fraction(1, 10), Fraction(1000), 0.2)],
    mutants=[mutant("a domain of 1/ε points", given=_domains(power=1))],
    effort=0.5,
)
def memorised_vote_fails(size: int, epsilon: Fraction, delta: float) -> Comparison:
    """With so few examples, the learner that memorises them and elsewhere votes fails.

    It errs over ε/2 more than the better constant with probability above δ. The domain and the
    sample size are those stated for every learner.
    """
    m = too_few(epsilon, delta)
    errors = sampled(memorised_vote_errors(size, epsilon, m))
    return probability(errors > float((1 - epsilon) / 2), cost=10 + 3 * m) > delta


@claim(
    "Urner 2013, Lemma 73, Step 1 of the proof",
    given={"delta": deltas(0.02, 0.249)},
    mutants=[mutant("majority vote exponent × 1.15", tighten=1.15)],
    effort=0.1,
)
def majority_vote_rate(delta: float) -> Comparison:
    """The learner that memorises its sample and elsewhere votes needs Ω(1/ε²) examples.

    At least 1/ε³ points are equally likely, and a share ½ + ε of them has label 1. The learner
    must come within ε/2 of the better constant. Only its vote is simulated, from the count of ones.
    """

    def examples(rng: Generator, epsilon: float) -> int:
        def fails(rng: Generator, m: int, trials: int) -> Any:
            ones = rng.binomial(m, 0.5 + epsilon, trials)
            # A wrong vote costs 2ε, less at most ε³ for each 1 that was memorised.
            return ~solve_two_coins(ones, m, rng) & (2 * epsilon - ones * epsilon**3 > epsilon / 2)

        return sample_size(rng, fails, delta, start=round(0.5 / epsilon**2))

    return growth(examples, over=[1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6]) >= 2

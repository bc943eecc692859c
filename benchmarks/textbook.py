"""Textbook bounds whose true value is known exactly, and slightly false variants of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st
from numpy import ceil, exp, floor, log, sqrt
from scipy import stats

from boundcheck import claim, mean, probability

binom = stats.binom


@dataclass(frozen=True)
class Fact:
    """`truth` is the exact expectation of `trial`, and is at most `bound`."""

    name: str
    ranges: dict
    trial: Callable
    truth: Callable
    bound: Callable
    is_mean: bool = False

    def points(self, rng, count):
        return {
            name: rng.integers(a, b + 1, count) if type(a) is int else rng.uniform(a, b, count)
            for name, (a, b) in self.ranges.items()
        }

    def claim(self):
        given = {
            name: st.integers(a, b) if type(a) is int else st.floats(a, b)
            for name, (a, b) in self.ranges.items()
        }

        def statement(**case):
            def sampler(rng, trials):
                return self.trial(rng, trials, **case)

            quantity = mean(sampler, within=(0, 1)) if self.is_mean else probability(sampler)
            return quantity <= float(self.bound(**case))

        statement.__name__ = self.name
        return claim("Textbook probability", given=given)(statement)


def binomial_tail(name, ranges, cut, bound):
    return Fact(
        name,
        ranges,
        lambda rng, size, n, p, t: rng.binomial(n, p, size) >= cut(n, p, t),
        lambda n, p, t: binom.sf(ceil(cut(n, p, t)) - 1, n, p),
        bound,
    )


def collides(rng, size, people, days):
    return (np.diff(np.sort(rng.integers(days, size=(size, people)))) == 0).any(axis=1)


COINS = {"n": (5, 200), "p": (0.05, 0.95)}
FACTS = [
    binomial_tail(
        "hoeffding",
        COINS | {"t": (0.02, 0.3)},
        lambda n, p, t: n * (p + t),
        lambda n, p, t: exp(-2 * n * t**2),
    ),
    binomial_tail(
        "chernoff_upper",
        COINS | {"t": (0.05, 1.0)},
        lambda n, p, t: n * p * (1 + t),
        lambda n, p, t: exp(-n * p * t**2 / 3),
    ),
    binomial_tail(
        "bernstein",
        COINS | {"t": (0.5, 10.0)},
        lambda n, p, t: n * p + t,
        lambda n, p, t: exp(-(t**2) / (2 * n * p * (1 - p) + 2 * t / 3)),
    ),
    binomial_tail(
        "cantelli",
        COINS | {"t": (0.5, 4.0)},
        lambda n, p, t: n * p + t * sqrt(n * p * (1 - p)),
        lambda n, p, t: 1 / (1 + t**2),
    ),
    Fact(
        "chernoff_lower",
        COINS | {"t": (0.05, 0.9)},
        lambda rng, size, n, p, t: rng.binomial(n, p, size) <= n * p * (1 - t),
        lambda n, p, t: binom.cdf(floor(n * p * (1 - t)), n, p),
        lambda n, p, t: exp(-n * p * t**2 / 2),
    ),
    Fact(
        "markov_exponential",
        {"scale": (0.1, 2.0), "a": (2.0, 10.0)},
        lambda rng, size, scale, a: rng.exponential(scale, size) >= a,
        lambda scale, a: exp(-a / scale),
        lambda scale, a: scale / a,
    ),
    Fact(
        "markov_poisson",
        {"k": (5, 40), "rate": (0.5, 5.0)},
        lambda rng, size, k, rate: rng.poisson(rate, size) >= k,
        lambda k, rate: stats.poisson.sf(k - 1, rate),
        lambda k, rate: rate / k,
    ),
    Fact(
        "chebyshev_student",
        {"df": (3.0, 30.0), "t": (1.1, 5.0)},
        lambda rng, size, df, t: abs(rng.standard_t(df, size)) >= t * sqrt(df / (df - 2)),
        lambda df, t: 2 * stats.t.sf(t * sqrt(df / (df - 2)), df),
        lambda df, t: 1 / t**2,
    ),
    Fact(
        "gaussian_tail",
        {"t": (0.0, 4.0)},
        lambda rng, size, t: rng.normal(size=size) >= t,
        lambda t: stats.norm.sf(t),
        lambda t: exp(-(t**2) / 2) / 2,
    ),
    Fact(
        "mills_ratio",
        {"t": (0.5, 3.0)},
        lambda rng, size, t: rng.normal(size=size) >= t,
        lambda t: stats.norm.sf(t),
        lambda t: exp(-(t**2) / 2) / (t * sqrt(2 * np.pi)),
    ),
    Fact(
        "birthday",
        {"people": (2, 15), "days": (100, 1000)},
        collides,
        lambda people, days: (
            1 - np.vectorize(lambda k, n: np.prod(1 - np.arange(k) / n))(people, days)
        ),
        lambda people, days: people * (people - 1) / (2 * days),
    ),
    Fact(
        "union_bound",
        {"n": (1, 50), "p": (0.001, 0.02)},
        lambda rng, size, n, p: rng.binomial(n, p, size) > 0,
        lambda n, p: 1 - (1 - p) ** n,
        lambda n, p: n * p,
    ),
    Fact(
        "waiting_time",
        {"n": (1, 60), "p": (0.01, 0.3)},
        lambda rng, size, n, p: rng.geometric(p, size) > n,
        lambda n, p: (1 - p) ** n,
        lambda n, p: exp(-n * p),
    ),
    Fact(
        "paley_zygmund",
        {"shape": (0.2, 10.0), "t": (0.05, 0.9)},
        lambda rng, size, shape, t: rng.gamma(shape, size=size) <= t * shape,
        lambda shape, t: stats.gamma.cdf(t * shape, shape),
        lambda shape, t: 1 - (1 - t) ** 2 * shape / (shape + 1),
    ),
    Fact(
        "chi_square",
        {"k": (1, 100), "x": (0.1, 4.0)},
        lambda rng, size, k, x: rng.chisquare(k, size) >= k + 2 * sqrt(k * x) + 2 * x,
        lambda k, x: stats.chi2.sf(k + 2 * sqrt(k * x) + 2 * x, k),
        lambda k, x: exp(-x),
    ),
    Fact(
        "without_replacement",
        {"n": (5, 100), "t": (0.02, 0.2)},
        lambda rng, size, n, t: rng.hypergeometric(100, 100, n, size) >= n * (0.5 + t),
        lambda n, t: np.cumsum(
            stats.hypergeom.pmf(np.arange(101)[::-1], 200, 100, np.arange(101)[:, None]), axis=1
        )[n, 100 - ceil(n * (0.5 + t)).astype(int)],
        lambda n, t: exp(-2 * n * t**2),
    ),
    Fact(
        "largest_exponential",
        {"n": (2, 30), "c": (0.1, 4.0)},
        lambda rng, size, n, c: rng.exponential(size=(size, n)).max(axis=1) > log(n) + c,
        lambda n, c: 1 - (1 - exp(-c) / n) ** n,
        lambda n, c: exp(-c),
    ),
    Fact(
        "uniform_equality",
        {"a": (0.01, 0.9), "b": (0.5, 1.0)},
        lambda rng, size, a, b: rng.random(size) < a * b,
        lambda a, b: a * b,
        lambda a, b: a * b,
    ),
    Fact(
        "mean_deviation",
        COINS,
        lambda rng, size, n, p: abs(rng.binomial(n, p, size) / n - p),
        lambda n, p: 2 * (floor(n * p) + 1) * (1 - p) * binom.pmf(floor(n * p) + 1, n, p) / n,
        lambda n, p: sqrt(p * (1 - p) / n),
        is_mean=True,
    ),
    Fact(
        "missing_mass",
        {"n": (1, 20), "p": (0.02, 0.5)},
        lambda rng, size, n, p: p * (rng.binomial(n, p, size) == 0),
        lambda n, p: p * (1 - p) ** n,
        lambda n, p: 1 / (np.e * n),
        is_mean=True,
    ),
]

POINTS = 100_000
LEAST_VALUE = 0.01
LEAST_EXCESS = 1.1
WINDOW_EXCESS = 1.25


def scaled(fact, share):
    """The bound with a constant too small for `share` of the range, if it then fails by 10%."""
    points = fact.points(np.random.default_rng(0), POINTS)
    truth = fact.truth(**points)
    ratio = truth / fact.bound(**points)
    constant = np.quantile(ratio, 1 - share)
    if not np.any((ratio > LEAST_EXCESS * constant) & (truth > LEAST_VALUE)):
        return None
    name = f"{fact.name}_scaled"
    return replace(fact, name=name, bound=lambda **case: constant * fact.bound(**case))


def windowed(fact, share):
    """The bound, but broken by 25% in a box that nothing outside it points to."""
    rng = np.random.default_rng(1)
    points = fact.points(rng, POINTS)
    truth = fact.truth(**points)

    def distance(case, centre):
        gaps = [abs(case[name] - centre[name]) / (b - a) for name, (a, b) in fact.ranges.items()]
        return np.max(gaps, axis=0)

    for index in np.flatnonzero(truth > LEAST_VALUE):
        centre = {name: values[index] for name, values in points.items()}
        distances = distance(points, centre)
        radius = np.quantile(distances, share)
        if radius > 0 and truth[distances < radius].min(initial=1) > LEAST_VALUE:
            break

    def bound(**case):
        inside = distance(case, centre) < radius
        if not inside.any():
            return fact.bound(**case)
        return np.where(inside, fact.truth(**case) / WINDOW_EXCESS, fact.bound(**case))

    return replace(fact, name=f"{fact.name}_windowed", bound=bound)


def false_variants(share):
    variants = (make(fact, share) for make in (scaled, windowed) for fact in FACTS)
    return [variant for variant in variants if variant]


def false_share(fact):
    points = fact.points(np.random.default_rng(2), POINTS)
    return np.mean(fact.truth(**points) > fact.bound(**points) * (1 + 1e-9))

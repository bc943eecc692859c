"""How time grows from n to 10n, against the complexity that docs/algorithms.md states."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from timing import Row, duration, number, side_by_side

from boundcheck import impl

ALLOWANCE = 1.5  # For the larger input falling out of a cache.


def erm(hypotheses):
    return lambda X, y, target: hypotheses.erm(X, y)


def ratio(sets, eta=0.0):
    return lambda X, y, target: impl.weight_ratio(X, target, sets, eta)


def profile(X, y, target):
    return impl.pl_profile(X, X.sum(axis=1) > 1)


def algorithm_a(X, y, target):
    return impl.AlgorithmA(impl.Thresholds(), 1e-4).fit(X, y, target)


# Work, call, dimension, n, and the stated powers of n and log n. No class fits the random labels.
CASES = [
    ("ERM, `Thresholds()`", erm(impl.Thresholds()), 1, 10**5, 1, 1),
    ("ERM, `Intervals(3)`", erm(impl.Intervals(3)), 1, 10**5, 1, 1),
    ("ERM, `Rectangles(2)`", erm(impl.Rectangles(2)), 2, 100, 3, 0),
    ("ERM, `Halfspaces(2)`", erm(impl.Halfspaces(2)), 2, 300, 2, 1),
    ("ERM, `HalfspaceUnions(2)`", erm(impl.HalfspaceUnions(2)), 2, 8, 5, 0),
    ("Weight ratio, `Boxes(0.01)`", ratio(impl.Boxes(0.01)), 2, 10**5, 1, 1),
    ("Weight ratio, `Intervals()`", ratio(impl.Intervals(), 0.1), 1, 30_000, 1, 1),
    ("Weight ratio, `Rectangles(2)`", ratio(impl.Rectangles(2), 0.1), 2, 20, 3, 0),
    ("PL profile, d = 2", profile, 2, 20_000, 1, 1),
    ("Algorithm A, `Thresholds()`", algorithm_a, 1, 10**5, 1, 1),
]


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for work, call, d, n, power, logs in CASES:
        inputs = [
            (rng.random((k, d)), rng.random(k) < 0.5, rng.random((k, d))) for k in (n, 10 * n)
        ]
        small, large = side_by_side(*(partial(call, *data) for data in inputs), budget=1)
        limit = ALLOWANCE * 10**power * math.log(10 * n, n) ** logs
        times, growth = (duration(large), duration(small)), large / small
        figures = f"{number(growth)}× the time", f"≤ {number(limit)}×", growth <= limit
        yield Row(f"{work}, n = {10 * n:,} against {n:,}", *times, *figures)

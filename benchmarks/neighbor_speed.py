"""`NearestNeighbor` against scikit-learn's 1-NN with its default search: fit, then predict."""

from collections.abc import Iterator

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from timing import Row, side_by_side, speedup

from boundcheck.impl import NearestNeighbor

DATA = {
    "uniform": lambda rng, shape: rng.random(shape),
    "heavy-tailed": lambda rng, shape: rng.pareto(1, shape),
    # About three times as many grid points as rows, so that most queries meet a tie.
    "integer": lambda rng, shape: np.floor(rng.random(shape) * 150_000 ** (1 / shape[1])),
}
# Data, dimension, training points, queries.
CASES = [
    *[("uniform", 1, n, n) for n in (10**3, 10**5, 10**6)],
    *[("uniform", d, 10**3, 10**3) for d in (2, 8)],
    ("uniform", 2, 10**6, 10**5),
    ("uniform", 4, 10**5, 10**5),
    ("uniform", 8, 10**6, 10**4),
    *[(data, d, 50_000, 10**4) for data in ("heavy-tailed", "integer") for d in (2, 4, 8)],
    ("uniform", 16, 10**5, 10**3),
    ("uniform", 100, 10**3, 10**3),
    *[("uniform", 784, 10**4, queries) for queries in (10, 10**3)],
]


def compare(data: str, d: int, n: int, queries: int) -> Row:
    rng = np.random.default_rng(0)
    X, tests, y = DATA[data](rng, (n, d)), DATA[data](rng, (queries, d)), rng.integers(2, size=n)
    times = side_by_side(
        lambda: NearestNeighbor().fit(X, y).predict(tests),
        lambda: KNeighborsClassifier(1).fit(X, y).predict(tests),
    )
    work = f"1-NN, {n:,} × {d} {data}, {queries:,} queries"
    return speedup(work, *times, 10 if d == 1 else 2 if d <= 8 else 1)


def rows() -> Iterator[Row]:
    return (compare(*case) for case in CASES)

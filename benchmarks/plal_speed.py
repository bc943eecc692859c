"""`plal` against scikit-activeml on 10⁵ points, and against one `argsort` on 10⁷."""

import tracemalloc
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from timing import Row, duration, number, side_by_side, speedup

from boundcheck.impl import NearestNeighbor, plal

QUERIES = 1000
LABELS = {
    "a line": lambda X: X[:, 0] + 0.6 * X[:, 1] > 0.77,
    "a disc": lambda X: ((X - 0.5) ** 2).sum(axis=1) < 0.1,
    "coin flips": lambda X: np.random.default_rng(1).random(len(X)) < 0.5,
}


def usage(labels, asked: int, truth) -> str:
    return f" ({asked:,} labels, {np.mean(labels != truth):.2%} wrong)"


def ask(strategy, X, truth, known, batch: int, **model) -> None:
    """Fill `known` with the labels that a pool strategy asks for."""
    known[:] = np.nan
    for _ in range(QUERIES // batch):
        rows = strategy.query(X, known, batch_size=batch, **model)
        known[rows] = truth[rows]


def against_activeml() -> Iterator[Row]:
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import RandomSampling, UncertaintySampling
    from sklearn.linear_model import LogisticRegression

    warnings.filterwarnings("ignore", ".*could not be fitted")  # Until both labels are seen.
    X = np.random.default_rng(0).random((10**5, 2))
    truth, known = LABELS["a line"](X), np.empty(len(X))
    model = SklearnClassifier(LogisticRegression(), classes=[0, 1], random_state=0)
    for strategy, batch, options in (
        (RandomSampling, 1, {}),
        (RandomSampling, QUERIES, {}),
        (UncertaintySampling, 1, {"clf": model}),
        (UncertaintySampling, 100, {"clf": model}),
    ):
        theirs = partial(ask, strategy(random_state=0), X, truth, known, batch, **options)
        times = side_by_side(partial(plal, X, truth.take), theirs)
        result, asked = plal(X, truth.take), ~np.isnan(known)
        learner = model.fit(X, known) if options else NearestNeighbor().fit(X[asked], known[asked])
        row = speedup(f"`plal`, 10⁵ points; `{strategy.__name__}`, {batch:,} a call", *times, 300)
        yield row._replace(
            ours=row.ours + usage(result.labels, len(result.queried), truth),
            baseline=row.baseline + usage(learner.predict(X), asked.sum(), truth),
        )


def against_argsort() -> Iterator[Row]:
    X = np.random.default_rng(0).random((10**7, 2))
    for name, rule in LABELS.items():
        truth, work = rule(X), f"`plal`, 10⁷ points, {name}"
        ours, sort = side_by_side(partial(plal, X, truth.take), X[:, 0].argsort, budget=1.5)
        tracemalloc.start()
        result = plal(X, truth.take)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        used = duration(ours) + usage(result.labels, len(result.queried), truth)
        ratio = f"{number(ours / sort)}× the time"
        yield Row(work, used, duration(sort), ratio, "≤ 2×", ours <= 2 * sort)
        sizes = (f"{size / 1e6:.0f} MB" for size in (peak, X.nbytes))
        ratio = f"{number(peak / X.nbytes)}× the input"
        yield Row(f"{work}: extra memory", *sizes, ratio, "≤ 3×", peak <= 3 * X.nbytes)

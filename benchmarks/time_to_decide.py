"""Time to decide one nearest-neighbour case, against a hand-written loop.

Ours is the engine's sequential test, from the comparison to the outcome "holds". The loop fits
scikit-learn's 1-NN and scores it on 10,000 points; a few of its trials are timed, and multiplied by
the number that Hoeffding's inequality needs at the same level. Both draw from the same sampler.
"""

import math
from collections.abc import Iterator

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from timing import Row, number, side_by_side, speedup

from boundcheck import exceeds, mean, probability, sampled
from boundcheck import strategies as bs
from boundcheck.impl import neighbors
from boundcheck.sequential import SequentialTest
from boundcheck.settings import DECIDE_LEVEL
from boundcheck.trials import RngUse

GAP = 0.05  # Each bound is this far above the truth, which a pilot run estimates.
HOEFFDING_TRIALS = math.ceil(-math.log(DECIDE_LEVEL) / (2 * GAP**2))
LARGE = 200_000


def scattered(atoms: int, dimension: int) -> bs.Atoms:
    rng = np.random.default_rng(atoms)
    points = rng.random((atoms, dimension))
    return bs.Atoms(points, rng.exponential(size=atoms), np.sin(9 * points).sum(axis=1) > 0.3)


def hand_written_trial(P: bs.Distribution, m: int, rng: np.random.Generator) -> float:
    ((X,), (y,)), ((tests,), (truth,)) = P.sample(rng, m), P.sample(rng, 10_000)
    return 1 - KNeighborsClassifier(1).fit(X, y).score(tests, truth)


def comparison_for(P: bs.Distribution, m: int):
    """Pr[error > its 95% quantile] where errors are exact, and the expected error elsewhere."""

    def errors(rng, trials):
        return P.nearest_neighbor_errors(rng, m, trials)

    if not P.errors_are_exact:
        pilot = P.nearest_neighbor_errors(0, m, 50 if m < LARGE else 1, test_points=1000)
        return mean(errors, within=(0, 1)) <= pilot.mean() + GAP
    pilot = errors(0, 2000 if m < LARGE else 500)
    epsilon = float(np.quantile(pilot, 0.95))
    return probability(sampled(errors) > epsilon) <= np.mean(exceeds(pilot, epsilon)) + GAP


def decide(name: str, P: bs.Distribution, m: int, target: int) -> Row:
    comparison, trials = comparison_for(P, m), []
    seeds, rng = range(10 if m < LARGE else 3), np.random.Generator(np.random.SFC64(0))

    def ours():
        for seed in seeds:
            neighbors._rankings.cache_clear()  # A new case has not ranked its atoms yet.
            stream = np.random.Generator(np.random.SFC64(seed))
            test = SequentialTest(comparison, DECIDE_LEVEL, stream, RngUse())
            test.advance(1e11)
            if test.outcome != "holds":
                raise RuntimeError(f"{name} with m = {m} came out {test.outcome}")
            trials.append(test.tally.trials)

    total, one_trial = side_by_side(ours, lambda: hand_written_trial(P, m, rng), budget=0.15)
    seconds, drawn = total / len(seeds), np.mean(trials)
    note = f" ({number(one_trial * drawn / seconds)}× a trial, {drawn:,.0f} trials)"
    return speedup(f"{name}, m = {m:,}", seconds, one_trial * HOEFFDING_TRIALS, target, note)


def exact_errors() -> Iterator[Row]:
    cases = {
        "a line": bs.Checkerboard(7),
        "a line, noisy": bs.PolynomialClusters(1.5, noise=0.15),
        "30 atoms": scattered(30, 2),
        "300 atoms": scattered(300, 3),
        "2,000 atoms": scattered(2000, 2),
    }
    for name, P in cases.items():
        for m in (60, 2000, LARGE):
            yield decide(f"Decide on {name}", P, m, 500 if m < LARGE else 10)


def expected_errors() -> Iterator[Row]:
    for P in (bs.Ball(0.35, 2), bs.Checkerboard(3, 4), bs.LinearSeparator((3, -1, 2, 1) * 2)):
        for m in (60, 2000, LARGE):
            yield decide(f"Decide a mean, d = {P.dimension}", P, m, 50 if m < LARGE else 10)

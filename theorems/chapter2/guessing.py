"""The prior behind the lower bounds: every atom's label is a fair coin.

Labels of unseen atoms are then independent of the sample, so a learner is optimal, for the mean
error and for every quantile, as soon as it repeats the labels that it saw. A bound on the average
over labellings holds for one of them.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from boundcheck import Sampler, afford
from boundcheck.impl import nearest_seen
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import Atoms


def guessing_error(P: Atoms, m: int) -> Sampler:
    """The true error of the nearest-neighbour rule, an optimal learner, on fresh random labels."""
    afford(30_000 + 1000 * len(P))

    def error(rng: Generator, trials: int) -> Floats:
        labels = rng.integers(2, size=(trials, len(P)), dtype=bool)
        guesses = np.take_along_axis(labels, nearest_seen(P.points, P.counts(rng, m, trials)), 1)
        return np.asarray((guesses != labels) @ P.weights)

    return error


def guessing_cost(P: Atoms) -> float:
    return len(P) * (10 if len(P) <= 250 else 100)


def success_chances(count: int, most: int) -> Iterator[float]:
    """Pr[error < 1/8] of an optimal learner on `count` equal atoms, for m from 1 to `most`."""
    from scipy.special import bdtr

    unseen = np.arange(count + 1)
    success = bdtr(np.minimum((count - 1) // 8, unseen), unseen, 0.5)
    chances = (unseen == count).astype(float)
    for _ in range(most):
        moved = chances * unseen / count
        chances += np.append(moved[1:], 0) - moved
        yield float(chances @ success)

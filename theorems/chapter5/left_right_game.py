"""The prior behind the lower bounds of Section 5.5, and the learners that play against it.

The n points split into a left half, labelled 0, and a right half, labelled 1. A fair coin picks the
half that the third sample comes from. Every learner here ignores the points' names, so a fixed
split stands in for a uniformly random one.
"""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from boundcheck import Sampler, afford
from boundcheck.impl import adapted_minimizers, left_right_risk, multiplicities
from boundcheck.impl.arrays import Bools, Ints


def deal(rng: Generator, trials: int, n: int, *sizes: int) -> tuple[list[Ints], Bools]:
    """The left, right and middle samples, and whether the middle one comes from the right."""
    is_right = rng.random(trials) < 0.5
    left, right, middle = (rng.integers(n // 2, size=(trials, size)) for size in sizes)
    return [left, right + n // 2, middle + n // 2 * is_right[:, None]], is_right


def game_cost(*sizes: int) -> int:
    return 10 + 4 * sum(sizes)


def optimal_risk(n: int, left: int, right: int, middle: int) -> float:
    """`left_right_risk`, with its work declared."""
    afford(3_000 + (left + right) * (500 + max(left, right) // 4))
    return left_right_risk(n, left, right, middle)


def _label_splits(s: int) -> list[tuple[int, float]]:
    return [(ones, math.comb(s, ones) / 2**s) for ones in range(s + 1)]


def optimal_target_error(n: int, s: int, t: int) -> float:
    """The least mean target error of any learner with s source points and t target points.

    Labelling a fresh target point is the Left/Right problem, with that point as one more in the
    middle and the source sample split by label.
    """
    afford(500 * s**2)
    return sum(p * left_right_risk(n, s - ones, ones, t + 1) for ones, p in _label_splits(s))


def filter_failure(n: int, s: int, t: int) -> float:
    """How often `filtered_constant` errs: half of the chance that the two samples do not meet."""
    afford(250 * s**2)
    return sum(p * left_right_risk(n, ones, 0, t) for ones, p in _label_splits(s))


def filtered_constant(rng: Generator, source: Ints, labels: Bools, target: Ints) -> Bools:
    """The constant that algorithm A's finite form picks in each trial, with a coin for a tie."""
    swap = rng.random(len(source)) < 0.5
    ones = labels ^ swap[:, None]
    # -1 pads the two halves of the source sample; the target never holds it.
    counts = multiplicities(np.where(ones, -1, source), np.where(ones, source, -1), target)
    if counts.shape[1] == 0:
        return swap
    constants = np.repeat([[False], [True]], counts.shape[1], axis=1)
    return np.asarray((adapted_minimizers(constants, *np.moveaxis(counts, -1, 0)) == 1) ^ swap)


def filter_fails(n: int, s: int, t: int) -> Sampler:
    """Whether `filtered_constant` has target error 1 rather than 0."""

    def fails(rng: Generator, trials: int) -> Any:
        (_, _, target), is_right = deal(rng, trials, n, 0, 0, t)
        source = rng.integers(n, size=(trials, s))
        return filtered_constant(rng, source, source >= n // 2, target) != is_right

    return fails

"""Measuring how many labels proper learning takes, with unlabelled data and without."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from boundcheck import Sampler, sample_size
from boundcheck.impl import Halfspaces, HypothesisClass, solve_two_coins
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import Atoms, three_collinear
from boundcheck.theorems.chapter4.two_stage_cases import Rivals
from boundcheck.theorems.chapter4.two_stage_trials import two_stage_excess, unlabeled_size

DECADES = (1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7)
JUST_OVER = 1.001


def labels_needed(
    rng: Generator,
    excess: Callable[[int], Sampler],
    epsilon: float,
    delta: float,
    guess: float,
    trials: int = 400,
) -> int:
    """The least m at which `excess(m)` is over ε with probability at most δ."""

    def fails(rng: Generator, m: int, trials: int) -> object:
        return excess(m)(rng, trials) > epsilon

    return sample_size(rng, fails, delta, trials=trials, start=round(guess))


def best_proper_excess(bias: float, d: int, m: int) -> Sampler:
    """The best proper learner when either end of three collinear points may be the heavier.

    It labels only the end that it saw more often 1. Ties go to a fair coin, so by symmetry the
    heavier end can be the first.
    """
    P = three_collinear(bias, d)
    right, wrong = P.errors([[1, 0, 0], [0, 0, 1]])

    def excess(rng: Generator, trials: int) -> Floats:
        first, _, last = P.counts(rng, m, trials).T
        # Only the lead matters, so it is recast as the heads among 2m tosses.
        return np.where(solve_two_coins(m + first - last, 2 * m, rng), 0.0, wrong - right)

    return excess


def close_call(epsilon: float) -> float:
    """The least bias at which only the best halfspace is within ε of the best."""
    return 3 * epsilon * JUST_OVER


def supervised_labels(rng: Generator, d: int, epsilon: float, delta: float) -> int:
    """What every proper learner for halfspaces needs without unlabelled data."""
    excess = partial(best_proper_excess, close_call(epsilon), d)
    return labels_needed(rng, excess, epsilon, delta, 0.3 / epsilon**2)


def rare_end(d: int, epsilon: float) -> Atoms:
    """The three collinear points, with just over ε of the mass at one end and none at the other."""
    rare = JUST_OVER * epsilon
    return Atoms(three_collinear(0, d).points, [rare, 1 - rare, 0], [1, 0, 1])


def two_stage_labels(
    rng: Generator,
    accurate: HypothesisClass | None,
    P: Atoms,
    H: HypothesisClass,
    epsilon: float,
    delta: float,
    trials: int = 400,
) -> int:
    """What the two-stage learner needs on P, and on the three points that are hard without it."""
    d = P.dimension
    halfspaces, hard = Halfspaces(d), three_collinear(close_call(epsilon), d)

    def labels(P: Atoms, H: HypothesisClass, guess: float) -> int:
        n = unlabeled_size(H, epsilon, delta)
        excess = lambda m: two_stage_excess(P, accurate, H, m, n)  # noqa: E731
        return labels_needed(rng, excess, epsilon, delta, guess, trials)

    return max(labels(P, H, 1 / P.weights[P.support].min()), labels(hard, halfspaces, 16))


def face_grid(steps: int, axes: int, d: int, mass: float) -> tuple[Atoms, Rivals]:
    """The origin, and `mass` on a chequered grid 1/steps apart along some axes of the face x₁ = 1.

    φ is 0 up to 1/steps, and `mass` up to 1. The class's other member is wrong on the whole grid.
    """
    digits = np.indices([steps + 1] * axes).reshape(axes, -1).T
    points = np.pad(digits / steps, ((0, 0), (d - axes, 0)), constant_values=1)
    P = Atoms(
        np.vstack([np.zeros(d), points]),
        np.append(1 - mass, np.full(len(points), mass / len(points))),
        np.append(0, digits.sum(axis=1) % 2),
    )
    return P, Rivals(P)

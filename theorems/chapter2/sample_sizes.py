"""Sample sizes with explicit constants, from Balcan's two theorems and Sauer's lemma Φ.

Theorem 16 of Urner 2013 leaves its constants unnamed. These sizes stand in for them wherever a
statement needs a number. `dimension` is a VC dimension, or an upper bound on one.
"""

import math
from collections.abc import Callable
from functools import partial

from boundcheck import floor
from boundcheck.impl import sauer_bound


def symmetrization_size(factor: float, growth: Callable[[int], int], delta: float) -> int:
    """The least m > factor·(log₂(2·growth(2m)) + log₂(1/δ))."""
    m = max(1, floor(factor * math.log2(2 / delta)))
    # The right side grows with m, so jumping to it never passes the least solution.
    while m < (needed := floor(factor * (math.log2(2 * growth(2 * m)) - math.log2(delta))) + 1):
        m = needed
    return m


def realizable_size(dimension: int, epsilon: float, delta: float) -> int:
    """With probability 1-δ, every consistent hypothesis has error at most ε (Theorem 1).

    >>> realizable_size(1, 0.1, 0.1)
    268
    """
    return symmetrization_size(2 / epsilon, partial(sauer_bound, dimension=dimension), delta)


def net_size(dimension: int, epsilon: float, delta: float) -> int:
    """With probability 1-δ, the sample meets every set of the class with mass at least ε.

    A set that the sample misses is a hypothesis consistent with the all-0 target. Mass exactly ε
    is covered because the strict inequality on m also holds at a slightly smaller ε.
    """
    return realizable_size(dimension, epsilon, delta)


def uniform_convergence_size(dimension: int, epsilon: float, delta: float) -> int:
    """With probability 1-δ, every empirical error or mass is within ε of the truth (Theorem 2)."""
    return symmetrization_size(8 / epsilon**2, partial(sauer_bound, dimension=dimension), delta)


def agnostic_size(dimension: int, epsilon: float, delta: float) -> int:
    """With probability 1-δ, every empirical minimiser errs at most ε more than the class's best.

    >>> agnostic_size(1, 0.1, 0.1)
    68430
    """
    return uniform_convergence_size(dimension, epsilon / 2, delta)

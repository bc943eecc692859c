"""The number of tosses that cannot tell two coins apart, which three lower bounds share."""

import math

from boundcheck import ceil


def coin_bound(epsilon: float, delta: float) -> float:
    """The bound of Theorem 29, for coins with heads probability (1 ± ε)/2."""
    return (1 - epsilon**2) / epsilon**2 * math.log(1 / (8 * delta * (1 - 2 * delta)))


def largest_below(bound: float) -> int:
    """The largest whole number under a positive bound."""
    return max(ceil(bound) - 1, 0)

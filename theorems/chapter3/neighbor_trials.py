"""The nearest-neighbour experiment and the box count that several chapters share."""

import math

import numpy as np
from numpy.random import Generator

from boundcheck import ceil, estimated, floor, mean, probability, sampled
from boundcheck.quantities import Quantity
from boundcheck.samplers import Bracket
from boundcheck.strategies import Atoms, Distribution

SET_UP = 40_000  # The work of finding φ and of ranking the atoms.


def boxes_across(P: Distribution, mass: float) -> float:
    """√d/φ⁻¹(mass), the printed number of boxes along each axis."""
    radius = P.phi_inverse(mass)
    return math.sqrt(P.dimension) / radius if radius else math.inf


def whole_boxes(across: float, dimension: int) -> int:
    """How many boxes cover the cube with more than `across` of them along each axis."""
    return int((floor(across) + 1) ** dimension)


def neighbor_size(P: Distribution, epsilon: float, delta: float) -> int:
    """The sample size of Theorem 20, repaired."""
    boxes = whole_boxes(boxes_across(P, epsilon / 2), P.dimension)
    return ceil(2 * boxes / (math.e * epsilon * delta))


def packing_tail(most: int, m: int, epsilon: float) -> float:
    """Pr[Bin(m − 1, ε) ≤ most − 2]: the chance that m draws hold under `most` far-apart points."""
    from scipy.special import bdtr

    return float(bdtr(min(most - 2, m - 1), m - 1, epsilon)) if most > 1 else 0.0


def neighbor_cost(P: Distribution, m: int, test_points: int = 32) -> float:
    """The work of one trial. On atoms it does not depend on m."""
    if isinstance(P, Atoms):
        return 10 + 6 * len(P) if m < 10**18 else math.inf
    return 10 + 3 * m if P.errors_are_exact else 15_000 + 20 * P.dimension * (m + test_points)


def neighbor_error(P: Distribution, m: int) -> Quantity:
    """The mean error of the nearest-neighbour rule after m examples."""
    return mean(
        lambda rng, trials: P.nearest_neighbor_errors(rng, m, trials),
        within=(0, 1),
        cost=neighbor_cost(P, m),
    )


def neighbor_fails(P: Distribution, m: int, epsilon: float) -> Quantity:
    """The probability that the nearest-neighbour rule errs more than ε after m examples."""
    if P.errors_are_exact:
        error = sampled(lambda rng, trials: P.nearest_neighbor_errors(rng, m, trials))
        return probability(error > epsilon, cost=neighbor_cost(P, m))
    tests = ceil(60 / epsilon)

    def fails(rng: Generator, trials: int) -> Bracket:
        mistakes = np.rint(tests * P.nearest_neighbor_errors(rng, m, trials, tests)).astype(int)
        return estimated(mistakes, out_of=tests) > epsilon

    return probability(fails, cost=neighbor_cost(P, m, tests))

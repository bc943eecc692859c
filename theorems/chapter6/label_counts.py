"""What the rows of Table 6.2 share: their hard distributions, and each side's count of labels.

PLAL runs on the dyadic tree with the repaired query numbers, which exceed the printed ones.

The rates of the first and third rows appear only at sample sizes that no run reaches, so they use
`hardest_prediction`, a formula. The claim `queries_on_checkered_grids` holds real runs to it from
above. Tests show that real runs come close to it, and that at d = n = 2 the bound of the repaired
Theorem 64, which covers every distribution, is within a constant factor of it.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from boundcheck import ceil, floor, sample_size
from boundcheck.impl import minimizers, plal_batch, repaired_query_numbers
from boundcheck.strategies import Atoms, corner_grid, two_points

# Far enough out for a grid in eight dimensions to have many points along each axis.
VANISHING = [10.0**-power for power in range(12, 49, 3)]


class Run(NamedTuple):
    """The unlabelled sample size and PLAL's two parameters."""

    m: int
    epsilon: float
    delta: float

    def query_number(self, level: int) -> int:
        return repaired_query_numbers(level, self.epsilon, self.delta)


def queries(rng: Generator, P: Atoms, run: Run) -> int:
    """The labels that PLAL asks for on one sample."""
    return int(plal_batch(*P.sample(rng, run.m), run.epsilon, run.delta).queries[0])


def corner_mass(side: int, n: int) -> float:
    return (0.25 / (side - 1)) ** n if side > 1 else 0.5


def checkered_corner(side: int, d: int, n: int) -> Atoms:
    """The origin, and side^d atoms with alternating labels and all the mass that φ = λⁿ allows.

    They fill [¾, 1]^d, which is at least 1 from the origin if d ≥ 2. Side 1 is two equal atoms.
    """
    if side == 1:
        return two_points(0, d)
    spacing = 0.25 / (side - 1)
    grid = corner_grid(spacing, d, corner_mass(side, n))
    return grid.relabel(np.append(0, 1 - np.rint((1 - grid.points[1:]) / spacing).sum(axis=1) % 2))


def origin_and_grid_queries(side: int, d: int, run: Run) -> tuple[int, int]:
    """The most that PLAL asks about each part of `checkered_corner`, however large the sample.

    It splits until each atom is alone, and then asks for that level's query number of its draws.
    """
    level = d * (4 * (side - 1)).bit_length() if side > 1 else 1
    return run.query_number(1), side**d * run.query_number(level)


def predicted_queries(side: int, d: int, n: int, run: Run) -> float:
    """A bound on PLAL's mean queries on `checkered_corner`, close if the grid far outweighs ε."""
    origin, grid = origin_and_grid_queries(side, d, run)
    return min(origin + min(grid, run.m * corner_mass(side, n)), run.m)


def hardest_side(d: int, n: int, run: Run) -> int:
    """The side with the most predicted queries. Finer grids are lighter; coarser ones end early."""

    def too_light(side: int) -> bool:
        return run.m * corner_mass(side, n) < origin_and_grid_queries(side, d, run)[1]

    fine = least(too_light, 2)
    return max((1, fine - 1, fine), key=lambda side: predicted_queries(side, d, n, run))


def hardest_prediction(d: int, n: int, run: Run) -> float:
    return predicted_queries(hardest_side(d, n, run), d, n, run)


def least(holds: Callable[[int], bool], low: int) -> int:
    """The least whole number from `low` on at which `holds`, which then stays true."""
    high = low
    while not holds(high):
        low, high = high + 1, 2 * high
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return low


def biased_face(rng: Generator, d: int, n: int, epsilon: float) -> Atoms:
    """A member of Theorem 72's family: the origin, and mass √ε on ε^-1.5 points of the face x₁ = 1.

    They are ε^(1/2n) apart, which needs d ≥ 3n + 1, and a share ½ + √ε of them has one label.
    """
    count, mass, spacing = ceil(epsilon**-1.5), math.sqrt(epsilon), epsilon ** (0.5 / n)
    digits = np.unravel_index(np.arange(count), [floor(1 / spacing) + 1] * (3 * n))
    points = np.zeros((count + 1, d))
    points[1:, 0] = 1
    points[1:, 1 : 3 * n + 1] = np.minimum(spacing * np.transpose(digits), 1)
    at_origin, rarer = rng.random(2) < 0.5
    labels = (rng.permutation(count) < ceil((0.5 + mass) * count)) ^ rarer
    weights = np.append(1 - mass, np.full(count, mass / count))
    return Atoms(points, weights, np.append(at_origin, labels))


def majority_size(rng: Generator, mass: float, lean: float, delta: float, trials: int = 400) -> int:
    """The examples that ERM needs to find the better constant on a region, with probability 1-δ.

    The region has `mass`, and a fair coin picks the label that has a share ½ + lean of it.
    """

    def fails(rng: Generator, m: int, trials: int) -> Any:
        hits, better = rng.binomial(m, mass, (trials, 1)), rng.integers(2, size=(trials, 1))
        ones = rng.binomial(hits, 0.5 + lean * (2 * better - 1))
        return minimizers([[0], [1]], hits - ones, ones) != better[:, 0]

    return sample_size(rng, fails, delta, trials=trials, start=ceil(0.5 / (mass * lean**2)))


def unlearnable_grid(d: int, n: int, epsilon: float) -> tuple[int, float]:
    """The size and mass of the finest `corner_grid` of mass 4ε that may take any labels."""
    return (floor(0.25 / (4 * epsilon) ** (1 / n)) + 1) ** d, 4 * epsilon


def guessing_size(rng: Generator, count: int, mass: float, epsilon: float, delta: float) -> int:
    """The examples that any learner needs where `count` equal atoms have fair coins as labels."""

    def fails(rng: Generator, m: int, trials: int) -> Any:
        unseen = rng.multinomial(rng.binomial(m, mass, trials), np.full(count, 1 / count)) == 0
        return rng.binomial(unseen.sum(axis=1), 0.5) > floor(count * epsilon / mass)

    return sample_size(rng, fails, delta, trials=100, start=ceil(count / mass))


def mean_guessing_size(count: int, mass: float, epsilon: float) -> float:
    """The m at which the mean error there, (mass/2)·(1 − mass/count)^m, falls to ε."""
    return math.log(2 * epsilon / mass) / math.log1p(-mass / count)

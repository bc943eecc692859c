"""PLAL's chance of failure on weighted atoms, by a recursion over the dyadic tree.

Let the sample go on for ever, so that every cell has its qₖ points. That run mislabels a random set
of atoms, and the run on the first m points mislabels exactly its own points on those atoms. The law
of the set's mass is computed exactly, and Chernoff's bound carries it over to a finite m.
"""

import math
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from boundcheck import afford
from boundcheck.impl.arrays import Ints
from boundcheck.impl.labeling import QueryNumbers
from boundcheck.strategies import Atoms

UNIT = 2**80  # Masses are whole multiples of 1/UNIT, so that equal sums are equal keys.
STRAY = 1e-12  # The chance allowed for a sample that strays from its distribution.

# Given that a cell's first z points have label b, its mislabelled mass is e with probability
# Σ c·(v / its mass of label b)^z over the entries {(v, e): c}. The cell's z points spread
# binomially over its children, so the parent's entries are products in which both v and e add up.
Terms = dict[tuple[int, int], float]


class Cell(NamedTuple):
    """The masses of labels 0 and 1. A cell that holds both has two children."""

    masses: tuple[int, int]
    children: tuple["Cell", ...] = ()


def dyadic_tree(P: Atoms) -> Cell:
    weights = np.array([round(weight * UNIT) for weight in P.weights], object)

    def grow(atoms: Ints, level: int) -> Cell:
        afford(1000)
        ones = P.labels[atoms] > 0
        masses = sum(weights[atoms[~ones]]), sum(weights[atoms[ones]])
        if not all(masses):
            return Cell(masses)
        earlier, axis = divmod(level, P.dimension)
        places = P.points[atoms, axis]
        right = (places == 1) | (places * 2.0**earlier % 1 >= 0.5)
        return Cell(masses, (grow(atoms[~right], level + 1), grow(atoms[right], level + 1)))

    return grow(P.support, 0)


def _power(part: int, total: int, q: int) -> float:
    """(part/total)^q to full precision, also for q in the millions."""
    if 2 * part < total:
        return (part / total) ** q
    return math.exp(q * math.log1p((part - total) / total))


def mislabelled_mass_law(
    P: Atoms, epsilon: float, delta: float, query_numbers: QueryNumbers
) -> dict[float, float]:
    """The probability of each mass that PLAL can mislabel on an endless sample."""

    @cache
    def terms(cell: Cell, level: int, label: int) -> Terms:
        if not cell.children:
            return {(cell.masses[label], 0): 1.0}
        q, total = query_numbers(level, epsilon, delta), sum(cell.masses)
        law = defaultdict(float, split(cell, level, label))
        # If the first q labels agree, the cell is declared instead of split. They can agree on the
        # other label only if z = 0, which v = 0 expresses.
        for agreed, v in ((label, total), (1 - label, 0)):
            law[v, cell.masses[1 - agreed]] += _power(cell.masses[agreed], total, q)
            for (base, wrong), c in split(cell, level, agreed).items():
                law[v, wrong] -= c * _power(base, total, q)
        return {key: c for key, c in law.items() if c}

    @cache
    def split(cell: Cell, level: int, label: int) -> Terms:
        left, right = (terms(child, level + 1, label) for child in cell.children)
        afford(40 * len(left) * len(right))
        law: Terms = defaultdict(float)
        for (v, e), c in left.items():
            for (w, f), d in right.items():
                law[v + w, e + f] += c * d
        return law

    chances: dict[float, float] = defaultdict(float)
    for (_, wrong), c in terms(dyadic_tree(P), 0, 0).items():
        chances[wrong / UNIT] += c
    return chances


def failure_bracket(
    P: Atoms, m: int, epsilon: float, delta: float, query_numbers: QueryNumbers
) -> tuple[float, float]:
    """Limits on the probability that PLAL mislabels more than εm of m points; close for large m."""
    law = mislabelled_mass_law(P, epsilon, delta, query_numbers)
    # Except with chance STRAY, none of the 2^n sets of atoms is carried across ε from further away.
    nats = (len(P) * math.log(2) - math.log(STRAY)) / m
    margin = math.sqrt(2 * nats * epsilon) + 2 * nats
    low, high = (
        math.fsum(chance for mass, chance in law.items() if mass > epsilon + shift)
        for shift in (margin, -margin)
    )
    return max(low - STRAY, 0.0), min(high + STRAY, 1.0)

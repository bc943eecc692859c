"""Bounds λₖ on a sample's diameter within the dyadic cells of level k, and samples that meet them.

Each sequence is strictly decreasing, as Theorem 64 asks.
"""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import afford, conditioned, exceeds, mean
from boundcheck.impl import data_diameters, plal_batch
from boundcheck.impl.arrays import Floats
from boundcheck.quantities import Quantity
from boundcheck.strategies import Atoms, Distribution, atoms, dimensions, lattice
from boundcheck.theorems.chapter6.plal_trials import query_numbers, run_cost

LEVELS = 12  # Past these, qₖ·2^k exceeds every sample size that the claims draw.


def dyadic_sides(level: Any, dimension: int) -> Floats:
    """The sides of a dyadic cell, on a new last axis."""
    cuts = (np.asarray(level)[..., None] + np.arange(dimension)[::-1]) // dimension
    return np.asarray(0.5**cuts)


def cell_diameters(dimension: int, levels: int = LEVELS) -> Floats:
    return np.asarray(np.linalg.norm(dyadic_sides(np.arange(levels + 1), dimension), axis=1))


def sure_diameters(P: Distribution) -> Floats:
    """Bounds that every sample meets: the diameters of a finite support, or else of the cells."""
    if not isinstance(P, Atoms):
        return cell_diameters(P.dimension)
    afford(100_000)
    # The true tree, not the one in `impl`: a bug there must not move the bound with it.
    points, diameters = P.points[P.support], np.empty(LEVELS + 1)
    distances, below = np.linalg.norm(points[:, None] - points, axis=2), 1e-12
    for level in reversed(range(LEVELS + 1)):
        cell = np.floor(points.clip(max=1 - 1e-15) / dyadic_sides(level, P.dimension))
        together = (cell[:, None] == cell).all(axis=2)
        diameters[level] = below = max(distances[together].max(), below * (1 + 1e-6))
    return diameters


def capped_diameters(dimension: int, cap: float) -> Floats:
    """The lesser of the cells' diameters and a sequence that falls from `cap` to half of it."""
    cells = cell_diameters(dimension, 12 * dimension)
    return np.minimum(cells, cap * (1 + 1 / np.arange(1, len(cells) + 1)) / 2)


def queries_given_diameters(
    P: Atoms, m: int, epsilon: float, delta: float, diameters: Floats
) -> Quantity:
    """PLAL's expected number of queries, given that the sample's diameters meet these bounds.

    Such a sample lies within one group of atoms linked by steps of at most λ₀. So pick a group by
    its mass to the power m, sample from it, and reject. That is exact, however rare the event.
    """
    distances = np.linalg.norm(P.points[:, None] - P.points, axis=2)
    linked = ~exceeds(distances, diameters[0])
    for _ in range(len(P).bit_length()):
        linked = linked @ linked
    groups = np.unique(linked[P.support], axis=0) * P.weights
    masses = groups.sum(axis=1)
    odds = (masses / masses.max()) ** m
    possible = cell_diameters(P.dimension, len(diameters) - 1).clip(max=distances[linked].max())
    depth = int(np.flatnonzero(diameters < possible).max(initial=0))  # Deeper bounds always hold.

    def sampler(rng: Generator, trials: int) -> Any:
        chosen = rng.choice(len(groups), trials, p=odds / odds.sum())
        drawn = np.empty((trials, m), np.intp)
        for group in np.unique(chosen):
            shape = np.count_nonzero(chosen == group), m
            drawn[chosen == group] = rng.choice(len(P), shape, p=groups[group] / masses[group])
        X, y = P.points[drawn], P.labels[drawn] > 0
        met = ~exceeds(data_diameters(X, depth), diameters[: depth + 1]).any(axis=1)
        run = plal_batch(X, y, epsilon, delta, query_numbers=query_numbers(printed=True))
        return conditioned(run.queries, on=met)

    return mean(sampler, within=(0, m), cost=run_cost(P, m) * (2 + depth))


@st.composite
def islands(draw: st.DrawFn) -> Atoms:
    """Any atoms, shrunk into a corner, and a row of lone atoms of label 0 along the diagonal."""
    mixed = st.builds(lattice, st.integers(2, 16), dimensions((1, 3)))
    inner = draw(draw(st.sampled_from([mixed, atoms((1, 3), max_atoms=16)])))
    lone = draw(st.integers(1, 16))
    width = draw(st.sampled_from([0.01, 0.003, 0.03, 0.1])) / 2
    weight = draw(st.sampled_from([0.5, 0.75, 0.9, 1, 0.1, 2]))
    row = np.linspace(0, np.ones(inner.dimension), lone + 1)[1:]
    return Atoms(
        np.vstack([inner.points * width, row]),
        np.append(inner.weights, np.full(lone, weight)),
        np.append(inner.labels, np.zeros(lone)),
    )

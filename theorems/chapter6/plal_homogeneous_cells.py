"""Remark 63: in a tree fixed beforehand, a cell that looks homogeneous nearly is so under P."""

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, claim, probability, sampled
from boundcheck.impl.arrays import Floats
from boundcheck.impl.labeling import BatchLabeling
from boundcheck.strategies import (
    Atoms,
    Continuous,
    atoms,
    balls,
    checkerboards,
    linear_separators,
    margin_clusters,
    polynomial_clusters,
)
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.plal_diameters import dyadic_sides
from boundcheck.theorems.chapter6.plal_trials import case, error_cases, run_cost, runs, speckled

# The families whose mass in a box is known exactly.
DENSITIES = st.one_of(
    checkerboards(), margin_clusters(), polynomial_clusters(), balls(1), linear_separators(1)
)
CASES = error_cases(st.sampled_from([atoms(), DENSITIES]).flatmap(lambda kind: kind))


def declared_masses(P: Atoms | Continuous, run: BatchLabeling) -> tuple[Floats, Floats]:
    """The true mass of each point's cell, and its part with the other label; 0 unless declared.

    Both have shape (trials, m), and only one point of each cell carries the cell's masses.
    """
    partition, forest = run.partition, run.partition.forest
    row = np.zeros(len(partition.size), np.intp)
    row[partition.cell] = np.arange(len(partition.cell))
    cells = np.flatnonzero(partition.homogeneous)
    rows = row[cells]
    if isinstance(P, Atoms):
        home = forest.locate(P.points).ravel()
        zeros, ones = np.array(
            [
                np.bincount(home, np.tile(P.weights * share, forest.trials), len(row))[cells]
                for share in (1 - P.labels, P.labels)
            ],
            float,
        )
    else:
        sides = dyadic_sides(partition.level[cells], P.dimension)
        low = np.minimum(np.floor(forest.X[rows] / sides) * sides, 1 - sides)
        zeros, ones = P.box_masses(low, low + sides)
    masses = np.zeros((2, len(partition.cell)))
    masses[:, rows] = zeros + ones, np.where(run.labels.ravel()[rows], zeros, ones)
    return masses[0].reshape(run.labels.shape), masses[1].reshape(run.labels.shape)


def trial_cost(P: Atoms | Continuous, m: int) -> float:
    return run_cost(P, m) + (30 * len(P) if isinstance(P, Atoms) else 0)


@claim(
    "Urner 2013, Remark 63",
    given=CASES,
    pinned=[case(speckled(1, 0.5), 2, 0.4, 0.45)],
    erratum=Erratum(
        "edge",
        'The remark says "with high probability", and takes its confidence from Theorem 62, whose '
        "union bound adds up to 4δ. Read with that theorem's 1 − δ, it fails at large δ. On two "
        "equal atoms with opposite labels, at ε = 0.4 and δ = 0.45, the root is declared "
        "homogeneous with probability ½, and its label is then wrong on half of the mass.",
        "Use the query numbers ⌈(2k·ln 2 + ln(4/δ))/ε⌉, or read the probability as 1 − 4δ.",
        "declared_cells_repaired",
    ),
)
def declared_cells_as_printed(
    P: Atoms | Continuous, m: int, epsilon: float, delta: float
) -> Comparison:
    """The cells declared homogeneous mislabel a true mass of at most ε, with probability 1 − δ.

    The tree is the dyadic one, fixed before the sample. A cell counts as declared only if all of
    its qₖ labels were checked, with the printed qₖ.
    """
    run = runs(P, m, epsilon, delta, printed=True)

    def wrong_mass(rng: Generator, trials: int) -> Floats:
        return np.asarray(declared_masses(P, run(rng, trials)[0])[1].sum(axis=1))

    return probability(sampled(wrong_mass) > epsilon, cost=trial_cost(P, m)) <= delta


@claim(
    "Urner 2013, Remark 63, repaired",
    given=CASES,
    pinned=[case(speckled(1, 0.5), 50, 0.47, 0.98), case(speckled(2, 0.0505), 200, 0.05, 0.9)],
    mutants=[
        plal_bugs.half_the_queries(pinned=[case(speckled(1, 0.101), 30, 0.1, 0.01)]),
        plal_bugs.root_queries_everywhere(pinned=[case(speckled(32, 0.101), 1200, 0.1, 0.3)]),
    ],
)
def declared_cells_repaired(
    P: Atoms | Continuous, m: int, epsilon: float, delta: float
) -> Comparison:
    """With probability 1 − δ, the other label has at most an ε-share of every declared cell's mass.

    So together those cells mislabel a mass of at most ε. The tree is the dyadic one, fixed before
    the sample, and a cell of level k is declared after ⌈(2k·ln 2 + ln(4/δ))/ε⌉ equal labels.
    """
    run = runs(P, m, epsilon, delta, printed=False)

    def worst_share(rng: Generator, trials: int) -> Floats:
        mass, wrong = declared_masses(P, run(rng, trials)[0])
        return np.asarray((wrong / np.where(mass > 0, mass, 1)).max(axis=1))

    return probability(sampled(worst_share) > epsilon, cost=trial_cost(P, m)) <= delta

"""Lemma 61: a short sample shows both labels, unless one of them is rare."""

import math

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, ceil, claim, floor, mutant, probability
from boundcheck.impl import plal_batch
from boundcheck.impl.arrays import Bools
from boundcheck.strategies import Atoms, atoms, deltas, epsilons, lattice, sample_sizes
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.plal_trials import Case, run_cost, speckled


def sufficient_size(epsilon: float, delta: float) -> int:
    return ceil(math.log(2 / delta) / epsilon)


@st.composite
def two_common_labels(draw: st.DrawFn) -> Case:
    """Atoms on which each label has a mass above ε, often only just."""
    P = draw(atoms().filter(lambda P: np.ptp(P.labels[P.support]) > 0))
    rarer = min(P.weights @ P.labels, P.weights @ (1 - P.labels))
    epsilon = float(f"{rarer * draw(st.just(0.999) | epsilons(0.1)):.5g}")
    return {"P": P, "epsilon": epsilon, "delta": draw(deltas())}


@claim(
    "Urner 2013, Lemma 61",
    given=two_common_labels(),
    pinned=[
        {"P": speckled(1, 0.5), "epsilon": 0.499, "delta": 0.738},
        {"P": speckled(1, 0.0101), "epsilon": 0.01, "delta": 0.2},
    ],
    mutants=[
        mutant("chance of one label only × 0.6", tighten=1 / 0.6),
        mutant("a label rarer than ε", given={"epsilon": epsilons(high=0.49)}),
    ],
    effort=0.25,
)
def both_labels_occur(P: Atoms, epsilon: float, delta: float) -> Comparison:
    """A sample of ln(2/δ)/ε points shows both labels, with probability at least 1 − δ.

    The points are independent, and each label has probability more than ε.
    """

    def one_label_only(rng: Generator, trials: int) -> Bools:
        zeros, ones = P.label_counts(rng, sufficient_size(epsilon, delta), trials)
        return np.asarray(~(zeros.any(axis=1) & ones.any(axis=1)))

    return probability(one_label_only, cost=5 * len(P)) <= delta


@claim(
    "Urner 2013, Lemma 61, without replacement",
    given={
        "m": sample_sizes(2, 500),
        "excess": st.just(1) | sample_sizes(1, 100),
        "epsilon": epsilons(high=0.499),
        "delta": deltas(),
    },
    pinned=[{"m": 100, "excess": 1, "epsilon": 0.499, "delta": 0.738}],
    mutants=[
        plal_bugs.no_shuffle(),
        plal_bugs.one_dissenter_ignored(
            pinned=[{"m": 100, "excess": 1, "epsilon": 0.49, "delta": 0.47}]
        ),
    ],
)
def mixed_cell_is_noticed(m: int, excess: int, epsilon: float, delta: float) -> Comparison:
    """PLAL takes a mixed cell for homogeneous with probability at most δ.

    The cell has m fixed points, of which the rarer label has `excess` more than ⌊εm⌋. PLAL
    checks ln(2/δ)/ε of them, chosen at random without replacement.
    """
    ones = floor(epsilon * m) + excess
    assume(m - ones >= ones)
    labels = np.arange(m) < ones

    def taken_for_homogeneous(rng: Generator, trials: int) -> Bools:
        y = np.tile(labels, (trials, 1))
        X = (y + rng.random(y.shape))[..., None] / 2
        size = sufficient_size(epsilon, delta)
        run = plal_batch(X, y, rng=rng, query_numbers=lambda *_: size, shuffle=True)
        return run.partition.homogeneous[:trials]

    return probability(taken_for_homogeneous, cost=2000 + run_cost(lattice(2), m)) <= delta

"""The two-stage learner on atoms, for a batch of trials and samples of any size.

Samples are counts, and each ERM returns the minimiser with the largest true error.
"""

import numpy as np
from numpy.random import Generator

from boundcheck import Sampler, probability, sampled
from boundcheck.impl import HypothesisClass, minimizers, split_weights
from boundcheck.impl.arrays import Bools, Floats, Ints
from boundcheck.quantities import Quantity
from boundcheck.strategies import Atoms
from boundcheck.theorems.chapter2.sample_sizes import agnostic_size

SET_UP = 60_000  # The work of listing a class and finding its VC dimension.
MOST_POINTS = 10**18


def unlabeled_size(H: HypothesisClass, epsilon: float, delta: float) -> int:
    """What the second stage needs to learn H to within ε/3 with probability 1 − δ/2."""
    return agnostic_size(H.vc_dimension, epsilon / 3, delta / 2)


def erm_excess(P: Atoms, table: Bools, labels: Bools, counts: Ints) -> Floats:
    """ERM's true error beyond the best row's, when the counted atoms carry these labels."""
    errors = P.errors(table)
    chosen = minimizers(table, *split_weights(labels, counts), worst=errors)
    return np.asarray(errors[chosen] - errors.min())


def two_stage_excess(
    P: Atoms, accurate: HypothesisClass | None, H: HypothesisClass, m: int, n: int
) -> Sampler:
    """Learn `accurate`, or else by nearest neighbours, from m labels; then H from n points."""
    table = H.behaviours(P.points)
    teachers = None if accurate is None else accurate.behaviours(P.points)

    def excess(rng: Generator, trials: int) -> Floats:
        if teachers is None:
            labels = P.nearest_neighbor_predictions(rng, m, trials)
        else:
            counts = P.label_counts(rng, m, trials)
            labels = teachers[minimizers(teachers, *counts, worst=P.errors(teachers))]
        return erm_excess(P, table, labels, P.counts(rng, min(n, MOST_POINTS), trials))

    return excess


def table_cost(P: Atoms, *classes: HypothesisClass | None) -> float:
    """The work of one trial with these classes."""
    rows = sum(min(H.growth(len(P)), 2 ** len(P)) for H in classes if H is not None)
    return 20 + 8 * len(classes) * len(P) + rows


def two_stage_fails(
    P: Atoms, accurate: HypothesisClass | None, H: HypothesisClass, m: int, n: int, epsilon: float
) -> Quantity:
    """The probability that the learner errs over ε more than the best of H."""
    cost = table_cost(P, accurate, H) if m < MOST_POINTS else np.inf
    return probability(sampled(two_stage_excess(P, accurate, H, m, n)) > epsilon, cost=cost)

"""For any small class, families of tasks that are as hard as its sample complexity allows.

Label counts cost the same at any sample size, so ε can span several powers of ten.
"""

import bisect
import itertools
from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import exceeds, sample_size
from boundcheck.impl import (
    Constants,
    FiniteClass,
    Halfspaces,
    HalfspaceUnions,
    HypothesisClass,
    Intervals,
    Rectangles,
    Thresholds,
    minimizers,
)
from boundcheck.impl.arrays import Bools, Floats, Ints
from boundcheck.impl.tables import distinct_labellings

# From (trials, points) counts of each label to (trials, points) predictions.
CountLearner = Callable[[Ints, Ints], Bools]

EPSILONS = [10.0**-power for power in range(2, 8)]
LINE = np.linspace(0, 1, 4)
DIAMOND = np.array([[0, 0.5], [0.5, 0], [0.5, 1], [1, 0.5]])


def _table(masks: list[int]) -> HypothesisClass:
    return FiniteClass(LINE, np.array(masks)[:, None] >> np.arange(len(LINE)) & 1)


GEOMETRIC = [Thresholds(), Intervals(1), Intervals(2), Halfspaces(1), HalfspaceUnions(1)]
CLASSES = st.one_of(
    st.sampled_from([*GEOMETRIC, Rectangles(2), Constants()]),
    st.lists(st.integers(0, 15), min_size=1, max_size=8).map(_table),
)


def restricted(hypotheses: HypothesisClass) -> tuple[Floats, Bools]:
    """Four points of the class's domain, and its labellings of them."""
    points = DIAMOND if getattr(hypotheses, "d", 1) == 2 else LINE[:, None]
    return points, hypotheses.behaviours(points)


def nontrivial(table: Bools) -> bool:
    """Whether two different hypotheses agree somewhere."""
    return len(table) > 2 or (len(table) == 2 and bool((table[0] == table[1]).any()))


def first_minimizer(table: Bools) -> CountLearner:
    return lambda zeros, ones: table[minimizers(table, zeros, ones)]


def light_points(table: Bools, epsilon: float) -> Floats:
    """Mass 2ε on each point, and the rest on the one where the class agrees most."""
    weights = np.full(table.shape[1], 2 * epsilon)
    weights[abs(table.mean(axis=0) - 0.5).argmax()] += 1 - weights.sum()
    return weights


def identification_size(
    rng: Generator, table: Bools, learner: CountLearner, epsilon: float, delta: float, trials: int
) -> int:
    """The examples that a learner needs on `light_points` labelled by a random row.

    Any mistake costs more than ε, and all consistent rows are equally likely to be the target, so
    every consistent proper learner is optimal among all learners.
    """
    weights = light_points(table, epsilon)

    def fails(rng: Generator, m: int, trials: int) -> Bools:
        targets = table[rng.integers(len(table), size=trials)]
        counts = rng.multinomial(m, weights, trials)
        guesses = learner(counts * ~targets, counts * targets)
        return exceeds((guesses != targets) @ weights, epsilon)

    return sample_size(rng, fails, delta, trials=trials, start=round(1 / epsilon))


def identification_risk(table: Bools, epsilon: float) -> Callable[[int], float]:
    """The optimal learner's exact chance of failing that task, as a function of m.

    It succeeds on one target for each labelling that the class has of the points seen.
    """
    subsets = np.array(list(itertools.product([False, True], repeat=table.shape[1])))[1:]
    success = np.array([len(distinct_labellings(table[:, seen])) for seen in subsets]) / len(table)
    # Inclusion and exclusion give Pr[exactly these are seen] from Pr[no others are seen].
    sizes, within = subsets.sum(axis=1), (subsets[:, None] >= subsets).all(axis=2)
    terms = (1 - success) @ (within * (-1.0) ** (sizes[:, None] - sizes))
    masses = 1 - ~subsets @ light_points(table, epsilon)
    return lambda m: float(terms @ masses**m)


def least_size(risk: Callable[[int], float], delta: float) -> int:
    """The least m ≥ 1 at which a falling risk is at most δ."""
    return bisect.bisect_left(range(2**60), True, lo=1, key=lambda m: risk(m) <= delta)


def coin_size(
    rng: Generator, table: Bools, learner: CountLearner, epsilon: float, delta: float, trials: int
) -> int:
    """The examples that a learner needs on equal points whose labels lean to a random row.

    Every mistake against that row adds 2ε to the error.
    """
    count = table.shape[1]

    def fails(rng: Generator, m: int, trials: int) -> Bools:
        targets = table[rng.integers(len(table), size=trials)]
        counts = rng.multinomial(m, np.full(count, 1 / count), trials)
        ones = rng.binomial(counts, 0.5 + count * epsilon * (2 * targets - 1))
        mistakes = (learner(counts - ones, ones) != targets).sum(axis=1)
        return exceeds(2 * epsilon * mistakes, epsilon)

    return sample_size(rng, fails, delta, trials=trials, start=round(1 / (count * epsilon**2)))

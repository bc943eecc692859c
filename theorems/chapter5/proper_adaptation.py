"""Proper domain adaptation in two stages: label the target sample, then fit the class to it."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from boundcheck import Comparison, always, ceil, claim, each, mutant, probability, sampled
from boundcheck.impl import ERM, Constants, HypothesisClass, NearestNeighbor, TwoStage, minimizers
from boundcheck.impl.arrays import Bools, Floats, Ints
from boundcheck.strategies import AtomPair, deltas, epsilons, pairs, sample_sizes, with_class
from boundcheck.theorems.arguments import Cases, named
from boundcheck.theorems.chapter2.sample_sizes import agnostic_size
from boundcheck.theorems.chapter3 import neighbor_bugs
from boundcheck.theorems.chapter5 import adaptation_bugs as bugs
from boundcheck.theorems.chapter5.finite_shifts import listed, table_cost


def _cases(max_atoms: int, **more: Any) -> Cases:
    return named("pair H", with_class(pairs(max_atoms=max_atoms)), **more)


def neighbor_size(pair: AtomPair, epsilon: float, delta: float) -> int:
    """Source points for the nearest neighbour to reach target error ε with probability 1-δ.

    It errs only at atoms that it has not seen; Lemma 19 and Markov's inequality bound their mass.
    """
    return ceil(len(pair.target.support) / (pair.weight_ratio() * math.e * epsilon * delta))


def two_stages(
    rng: Generator, trials: int, pair: AtomPair, table: Bools, s: int, t: int
) -> tuple[Bools, Ints]:
    """`TwoStage` on counts: the first stage's labels at the atoms, and the row fitted to them."""
    teacher = pair.source.nearest_neighbor_predictions(rng, s, trials)
    T = pair.target.counts(rng, t, trials)
    return teacher, minimizers(table, T * ~teacher, T * teacher)


# The majority label of the source is the minority label of the target.
REVERSED = {"pair": AtomPair([0, 1], [2, 1], [1, 4], [0, 1]), "H": Constants()}
# The two constants are close enough for the second stage to confuse them.
NEARLY_EVEN = {"pair": AtomPair([0, 1], [1, 1], [497, 503], [0, 1]), "H": Constants()}


@claim(
    "Urner 2013, Theorem 59",
    given=_cases(8, epsilon=epsilons(), delta=deltas()),
    pinned=[case | {"epsilon": 0.5, "delta": 0.1} for case in (REVERSED, NEARLY_EVEN)],
    mutants=[
        bugs.second_stage_on_source(),
        bugs.one_label_for_all(pinned=[REVERSED | {"epsilon": 0.5, "delta": 0.05}]),
    ],
    effort=0.7,
)
def two_stage_learner(
    pair: AtomPair, H: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """A learner that adapts, then an agnostic proper learner, make a proper learner that adapts.

    The labels are deterministic. If each stage has the sample that it needs for (ε/3, δ/2), the
    result errs at most ε more on the target than the best member of H, with probability 1-δ. Here
    the stages are the nearest neighbour and ERM, with Hoeffding's size for a finite class.
    """
    table = listed(H, pair)
    best, s = pair.target.errors(table).min(), neighbor_size(pair, epsilon / 3, delta / 2)
    t = ceil(2 * math.log(2 * len(table) / (delta / 2)) / (epsilon / 3) ** 2)

    @each
    def excess(rng: Generator) -> float:
        (X,), (y,) = pair.source.sample(rng, s)
        (unlabeled,), _ = pair.target.sample(rng, t)
        learner = TwoStage(NearestNeighbor(), ERM(H)).fit(X, y, unlabeled)
        return float(pair.target.error(learner) - best)

    cost = 50_000 + 8 * (s + t) * pair.dimension
    return probability(sampled(excess) > epsilon, cost=cost) <= delta


@claim(
    "Urner 2013, Theorem 59, VC sample size",
    given=_cases(16, epsilon=epsilons(), delta=deltas()),
    mutants=[neighbor_bugs.farthest(pinned=[REVERSED | {"epsilon": 0.1, "delta": 0.1}])],
    effort=0.5,
)
def two_stages_at_vc_size(
    pair: AtomPair, H: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """The two stages also succeed with the agnostic sample size that the VC dimension of H gives.

    The samples are drawn as counts, which reaches small ε and δ.
    """
    table = listed(H, pair)
    errors, s = pair.target.errors(table), neighbor_size(pair, epsilon / 3, delta / 2)
    t = agnostic_size(H.vc_dimension, epsilon / 3, delta / 2)

    def excess(rng: Generator, trials: int) -> Floats:
        return np.asarray(errors[two_stages(rng, trials, pair, table, s, t)[1]] - errors.min())

    return probability(sampled(excess) > epsilon, cost=3 * table_cost(table)) <= delta


@claim(
    "Urner 2013, Theorem 59, the errors add up",
    given=_cases(16, s=sample_sizes(1, 100), t=sample_sizes(1, 100)),
    # The first stage may miss the light atom, which tips the majority label.
    pinned=[
        {"pair": AtomPair([0, 0.1, 1], [4, 1, 5], [4, 2, 4], [0, 1, 1]), "H": Constants()}
        | {"s": 5, "t": 20}
    ],
    mutants=[mutant("two-stage error bound × 0.95", tighten=1 / 0.95)],
    effort=0.5,
)
def stage_errors_add_up(pair: AtomPair, H: HypothesisClass, s: int, t: int) -> Comparison:
    """The excess target error is at most twice the first stage's error plus the second's excess.

    The second stage's excess is measured on the target as the first stage labels it. With both at
    most ε/3 the sum is at most ε. This holds for samples of any sizes s and t.
    """
    table = listed(H, pair)
    errors, weights = pair.target.errors(table), pair.target.weights

    def share_of_bound(rng: Generator, trials: int) -> Floats:
        teacher, chosen = two_stages(rng, trials, pair, table, s, t)
        taught = (teacher * weights) @ ~table.T + (~teacher * weights) @ table.T
        bound = 2 * pair.target.errors(teacher) + taught[range(trials), chosen] - taught.min(axis=1)
        return np.asarray((errors[chosen] - errors.min()) / (bound + 1e-12))

    return always(sampled(share_of_bound) <= 1, cost=4 * table_cost(table))

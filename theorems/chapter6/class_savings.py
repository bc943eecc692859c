"""PLAL saves labels in unrestricted learning (Urner 2013, Theorem 72 and Table 6.2, second row).

The class has one label for the origin and one for everywhere else. The distributions are those of
the proof, `biased_face`, where the wrong label for the face costs 2ε.
"""

import math

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, ceil, claim, each, exceeds, growth, mutant, probability
from boundcheck.impl import minimizers, plal_batch
from boundcheck.strategies import deltas, epsilons
from boundcheck.theorems.chapter6 import plal_bugs, second_stage_bugs
from boundcheck.theorems.chapter6.label_counts import Run, biased_face, majority_size, queries

CLASS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], bool)  # Columns: the origin, everywhere else.
SHAPES = {"n": st.integers(2, 4), "spare": st.integers(0, 3)}  # d = 3n + 1 + spare


def class_run(epsilon: float, delta: float) -> Run:
    """By Bernstein's inequality, the face's majority then survives εm/2 wrong labels."""
    return Run(ceil(2.5 * math.log(2 / delta) / epsilon**1.5), epsilon / 2, delta / 2)


def learn_face(rng: Generator, d: int, n: int, epsilon: float, delta: float) -> tuple[float, int]:
    """One run of ERM after PLAL: its error beyond the best in the class, and the labels asked."""
    P, run = biased_face(rng, d, n, epsilon), class_run(epsilon, delta)
    X, y = P.sample(rng, run.m)
    labeling = plal_batch(X, y, run.epsilon, run.delta)
    column, ones = X[0, :, 0].astype(int), labeling.labels[0]
    chosen = minimizers(CLASS, np.bincount(column, ~ones, 2), np.bincount(column, ones, 2))
    errors = P.errors(CLASS[:, P.points[:, 0].astype(int)])
    return float(errors[chosen] - errors.min()), int(labeling.queries[0])


@claim(
    "Urner 2013, Theorem 72",
    given={**SHAPES, "epsilon": epsilons(0.002, 0.249), "delta": deltas(0.05)},
    witness=True,
    mutants=[
        plal_bugs.majority_label(pinned=[{"n": 2, "spare": 0, "epsilon": 0.02, "delta": 0.1}])
    ],
    gap="The theorem speaks of all distributions with φ(λ) = λⁿ, but the proof counts PLAL's "
    "labels only on the family of its lower bound, and only for VC dimension 2. Outside that "
    "family, ERM on the proof's class needs Ω(1/ε²) unlabelled points, and a checkered grid then "
    "makes PLAL ask for (1/ε)^((n+2d)/(n+d)) labels: an exponent above 1.75, where the passive "
    "bound has 1.5. So the separation over all distributions is unproved. Also, PLAL asks about "
    "the origin once only if labels are cached by location; otherwise it asks O(1/ε) times, which "
    "leaves the rate as it is.",
    effort=0.4,
)
def plal_learns_the_face(n: int, spare: int, epsilon: float, delta: float) -> Comparison:
    """On the proof's family, ERM after PLAL learns the class from O(1/ε) labels.

    Let d ≥ 3n + 1, and run PLAL at (ε/2, δ/2), with the repaired query numbers, on
    2.5·ln(2/δ)/ε^1.5 points. With probability 1-δ, it asks for at most (7·ln(2/δ) + 8)/ε labels and
    ERM then picks the best hypothesis.
    """
    d = 3 * n + 1 + spare

    @each
    def share_of_labels(rng: Generator) -> float:
        excess, asked = learn_face(rng, d, n, epsilon, delta)
        # The origin takes (2·ln(2/δ) + 5.6)/ε, and the face under twice its mean number of hits.
        allowed = (7 * math.log(2 / delta) + 8) / epsilon
        return math.inf if exceeds(excess, 0) else asked / allowed

    cost = 80_000 + 3 * d * class_run(epsilon, delta).m
    return probability(share_of_labels > 1, cost=cost) <= delta


@claim(
    "Urner 2013, Table 6.2, unrestricted learning with PLAL",
    given={**SHAPES, "delta": deltas()},
    witness=True,
    mutants=[
        second_stage_bugs.never_homogeneous(pinned=[{"n": 2, "spare": 0, "delta": 0.5}]),
        plal_bugs.squared_epsilon(pinned=[{"n": 2, "spare": 0, "delta": 0.5}]),
    ],
    effort=0.1,
)
def class_rate_with_plal(n: int, spare: int, delta: float) -> Comparison:
    """On the family in the proof of Theorem 72, PLAL's labels grow as O(1/ε).

    These are real runs, on the Θ(1/ε^1.5) unlabelled points that ERM needs there.
    """

    def labels(rng: Generator, epsilon: float) -> int:
        P = biased_face(rng, 3 * n + 1 + spare, n, epsilon)
        return queries(rng, P, class_run(epsilon, delta))

    return growth(labels, over=np.geomspace(0.03, 0.003, 5).tolist()) <= 1


@claim(
    "Urner 2013, Table 6.2, passive unrestricted learning",
    given={"delta": deltas(0.03, 0.249)},
    witness=True,
    mutants=[mutant("passive unrestricted exponent × 1.15", tighten=1.15)],
    effort=0.1,
)
def passive_class_rate(delta: float) -> Comparison:
    """On the family in the proof of Theorem 72, a passive learner needs Ω(1/ε^1.5) labels.

    To come within ε/2 of the best hypothesis, it must find the majority label of a face of mass √ε
    that leans by √ε. By Lemma 73, a majority vote does that at the best rate.
    """

    def labels(rng: Generator, epsilon: float) -> int:
        return majority_size(rng, math.sqrt(epsilon), math.sqrt(epsilon), delta)

    return growth(labels, over=[1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8]) >= 1.5

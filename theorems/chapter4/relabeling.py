"""An agnostic learner survives labels from a good classifier (Urner 2013, Lemma 26)."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from boundcheck import Comparison, afford, claim, exact, mutant, pin, probability, sampled
from boundcheck.impl import (
    ERM,
    Constants,
    Halfspaces,
    HalfspaceUnions,
    HypothesisClass,
    NearestNeighbor,
    TwoStage,
)
from boundcheck.quantities import Quantity
from boundcheck.strategies import (
    Atoms,
    atoms,
    classes,
    deltas,
    epsilons,
    sample_sizes,
    with_class,
)
from boundcheck.theorems.chapter2.sample_sizes import agnostic_size
from boundcheck.theorems.chapter4 import two_stage_bugs as bugs
from boundcheck.theorems.chapter4.two_stage_trials import SET_UP, erm_excess, table_cost


def learner_fails(P: Atoms, H: HypothesisClass, f: list[int], m: int, limit: float) -> Quantity:
    """The probability that ERM on m points labelled by f errs over `limit` more than H's best."""
    table, labels = H.behaviours(P.points), np.array(f, bool)
    excess = sampled(lambda rng, trials: erm_excess(P, table, labels, P.counts(rng, m, trials)))
    return probability(excess > limit, cost=table_cost(P, H))


@st.composite
def relabelings(draw: st.DrawFn) -> dict[str, Any]:
    """f is wrong on a few atoms, and ε is its error or more."""
    P, H = draw(with_class(atoms(noisy=True)))
    f = P.labels > 0.5
    f[draw(st.lists(st.integers(0, len(P) - 1), max_size=3))] ^= True
    epsilon = max(float(P.errors(f)), draw(epsilons(high=0.33)))
    assume(epsilon < 1 / 3)
    return {
        "P": P,
        "H": H,
        "f": f.astype(int).tolist(),
        "epsilon": epsilon,
        "delta": draw(deltas()),
    }


LOPSIDED = Atoms([0, 0.5, 1], [1, 1, 8], [0, 0, 1])


@claim(
    "Urner 2013, Lemma 26",
    given=relabelings(),
    mutants=[
        bugs.repeats_count_once(
            pinned=[{"P": LOPSIDED, "H": Constants(), "f": [0, 0, 1], "epsilon": 0.1, "delta": 0.1}]
        )
    ],
    effort=0.7,
)
def good_labels_suffice(
    P: Atoms, H: HypothesisClass, f: list[int], epsilon: float, delta: float
) -> Comparison:
    """Labels from a good classifier are nearly as good as true ones.

    Let f have error at most ε. An agnostic learner for H that gets as many points as it needs for
    (ε, δ), labelled by f, errs at most 3ε more than the best of H with probability 1 − δ.
    """
    afford(SET_UP)
    m = agnostic_size(H.vc_dimension, epsilon, delta)
    return learner_fails(P, H, f, m, 3 * epsilon) <= delta


def majority_size(epsilon: float, delta: float) -> int:
    """The exact sample complexity of ERM for the two constants, with ties lost."""
    from scipy.special import bdtr

    hoeffding = math.ceil(2 * math.log(1 / delta) / epsilon**2)
    afford(40 * hoeffding)
    sizes = np.arange(1, hoeffding + 1)
    return int(sizes[bdtr(sizes // 2, sizes, (1 + epsilon) / 2) > delta].max(initial=0)) + 1


@claim(
    "Urner 2013, Lemma 26, at the learner's exact sample complexity",
    given={
        "epsilon": epsilons(0.01, 0.33),
        "delta": deltas(),
        "lead": st.sampled_from([3.001, 3.01, 3.1, 3.5, 4, 6]),
        "moved": st.sampled_from([1, 0.99, 0.9, 0.5, 0]),
        "extra": st.integers(0, 1),
    },
    pinned=[
        pin({"epsilon": 0.1, "delta": 0.1, "lead": 3.001, "moved": 1, "extra": 1}, trials=200_000)
    ],
    mutants=[mutant("relabelling failure bound × 0.8", tighten=1 / 0.8)],
    effort=0.7,
)
def good_labels_suffice_for_constants(
    epsilon: float, delta: float, lead: float, moved: float, extra: int
) -> Comparison:
    """The factor 3 is needed for the two constant classifiers.

    Label 1 leads by `lead`·ε, and f moves mass `moved`·ε to label 0. With at least as many points
    as a majority vote needs for (ε, δ), the excess error is over 3ε with probability at most δ.
    """
    ones = min((1 + lead * epsilon) / 2, 1)
    P = Atoms([0, 0.5, 1], [1 - ones, moved * epsilon, ones - moved * epsilon], [0, 1, 1])
    m = majority_size(epsilon, delta) + extra  # Only even sizes can tie.
    return learner_fails(P, Constants(), [0, 0, 1], m, 3 * epsilon) <= delta


@st.composite
def samples(draw: st.DrawFn) -> dict[str, Any]:
    """Both stages, and both samples as counts. A first stage that is an ERM realises the labels."""
    P = draw(atoms((1, 2), max_atoms=8))
    d, count = P.dimension, len(P)
    accurate = draw(st.sampled_from([None, HalfspaceUnions(d)]) | classes(d))
    if accurate is not None:
        table = accurate.behaviours(P.points)
        P = P.relabel(table[P.errors(table).argmin()])
    labeled = np.ones(count, int)
    labeled[draw(st.lists(st.integers(0, count - 1), max_size=min(2, count - 1)))] = 0
    unlabeled = np.rint(P.weights * draw(sample_sizes(1, 1000))).astype(int)
    unlabeled[draw(st.integers(0, count - 1))] += 1
    H = draw(st.just(Halfspaces(d)) | classes(d))
    return case(P, accurate, H, labeled.tolist(), unlabeled.tolist())


def case(*values: Any) -> dict[str, Any]:
    return dict(zip(("P", "accurate", "H", "labeled", "unlabeled"), values, strict=True))


def three_points(*weights: int) -> dict[str, Any]:
    """Labels 1, 0, 1 from right to left, all seen, and unlabelled points in exact proportion."""
    P = Atoms([1, 0.5, 0], weights, [1, 0, 1])
    return case(P, HalfspaceUnions(1), Halfspaces(1), [1, 1, 1], list(weights))


@claim(
    "Urner 2013, Lemma 26, the argument of the proof for any two samples",
    given=samples(),
    pinned=[
        three_points(2, 4, 3),
        three_points(3, 4, 2),
        three_points(4, 1, 3),
        case(Atoms([0, 1], [1, 3], [0, 1]), None, Constants(), [1, 1], [2, 2]),
    ],
    mutants=[
        bugs.labeled_sample_reused(),
        bugs.labels_out_of_order(),
        bugs.teacher_returned(),
        bugs.least_squares(),
        bugs.upwards_only(),
        bugs.repeats_dropped(),
        bugs.one_halfspace(),
        bugs.intersection(),
    ],
)
def two_stages_add_their_errors(
    P: Atoms,
    accurate: HypothesisClass | None,
    H: HypothesisClass,
    labeled: list[int],
    unlabeled: list[int],
) -> Comparison:
    """The two-stage learner pays twice for what its first stage has not seen.

    Let the first stage be the nearest-neighbour rule, or ERM for a class that realises the labels.
    The output is in H, and its error exceeds the best of H by at most twice the mass of the atoms
    without a label, plus the L¹ distance from the unlabelled sample to the distribution.
    """
    afford(100_000)
    first = NearestNeighbor() if accurate is None else ERM(accurate)
    X, y = P.points.repeat(labeled, axis=0), P.labels.repeat(labeled)
    learner = TwoStage(first, ERM(H)).fit(X, y, P.points.repeat(unlabeled, axis=0))

    masses = np.array([Fraction(weight) for weight in P.relative_weights])
    masses /= masses.sum()
    table, output = H.behaviours(P.points), learner.predict(P.points)
    errors = (table != P.labels) @ masses
    # An output from outside H counts as the worst possible.
    excess = min(errors[(table == output).all(axis=1)], default=1 + min(errors)) - min(errors)
    distance = sum(abs(masses - [Fraction(count, sum(unlabeled)) for count in unlabeled]))
    return exact(excess, within=(0, 1)) <= 2 * sum(masses[np.equal(labeled, 0)]) + distance

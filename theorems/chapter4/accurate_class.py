"""Proper learning by way of a class that realises the labels (Urner 2013, Theorem 27)."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from boundcheck import Comparison, Erratum, afford, ceil, claim, pin
from boundcheck.impl import Constants, FiniteClass, Halfspaces, HalfspaceUnions, HypothesisClass
from boundcheck.strategies import Atoms, atoms, deltas, three_collinear, with_class, with_epsilon
from boundcheck.theorems.chapter2.sample_sizes import realizable_size
from boundcheck.theorems.chapter4 import two_stage_bugs as bugs
from boundcheck.theorems.chapter4.two_stage_cases import output_classes
from boundcheck.theorems.chapter4.two_stage_trials import SET_UP, two_stage_fails, unlabeled_size

C = 100  # Any value fails on the same task, with ε and δ close enough to 1.

ZEROS = Atoms(np.arange(10) / 10, None, np.zeros(10))
ONE_EXAMPLE = {
    "P": ZEROS,
    "accurate": FiniteClass(ZEROS.points, np.vstack([np.zeros(10), 1 - np.eye(10)])),
    "H": Constants(),
    "epsilon": 0.9999,
    "delta": 0.991,
}


@st.composite
def realizable_tasks(draw: st.DrawFn) -> dict[str, Any]:
    P, accurate = draw(with_class(atoms(), realizable=True))
    P, epsilon = draw(with_epsilon(st.just(P)))
    H, delta = draw(output_classes(P)), draw(deltas())
    return {"P": P, "accurate": accurate, "H": H, "epsilon": epsilon, "delta": delta}


@claim(
    "Urner 2013, Theorem 27",
    given=realizable_tasks(),
    pinned=[pin(ONE_EXAMPLE, trials=5000)],
    erratum=Erratum(
        "edge",
        "As ε and δ approach 1 the labelled size tends to 0, whatever C is; the proof's "
        "ln(3/ε) and ln(2/δ) cannot be absorbed into C there. Take ten equal atoms of label 0, "
        "and let H′ hold the truth and the ten labellings with a single 0. After one example "
        "an empirical minimiser is wrong on the other nine atoms, and the second stage, choosing "
        "between the constants, then errs everywhere with probability above δ. The check uses "
        "C = 100.",
        "Keep the proof's sizes: enough labels to learn H′ to (ε/3, δ/2), and enough unlabelled "
        "points to learn H to (ε/3, δ/2).",
        "accurate_class_repaired",
    ),
)
def accurate_class_as_printed(
    P: Atoms, accurate: HypothesisClass, H: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """A class that realises the labels makes proper learning cheap in labels.

    There is a C such that, for all ε and δ in (0, 1), if H′ realises the labels, then after
    C·(VC(H′)·ln(1/ε) + ln(1/δ))/ε labelled and C·(VC(H) + ln(1/δ))/ε² unlabelled points the
    two-stage learner errs at most ε more than the best of H, with probability 1 − δ.
    """
    afford(2 * SET_UP)
    m = ceil(C * (accurate.vc_dimension * math.log(1 / epsilon) + math.log(1 / delta)) / epsilon)
    n = ceil(C * (H.vc_dimension + math.log(1 / delta)) / epsilon**2)
    return two_stage_fails(P, accurate, H, m, n, epsilon) <= delta


CLOSE_CALL = {
    "P": three_collinear(0.00031),
    "accurate": HalfspaceUnions(1),
    "H": Halfspaces(1),
    "epsilon": 0.0001,
    "delta": 0.05,
}


@claim(
    "Urner 2013, Theorem 27, repaired",
    given=realizable_tasks(),
    pinned=[ONE_EXAMPLE, CLOSE_CALL],
    mutants=[bugs.labeled_sample_reused(), bugs.repeats_count_once()],
)
def accurate_class_repaired(
    P: Atoms, accurate: HypothesisClass, H: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """A class that realises the labels makes proper learning cheap in labels.

    Let H′ realise the labels. Take enough labels to learn H′, and enough unlabelled points to learn
    H agnostically, each to (ε/3, δ/2) by Balcan's theorems and Sauer's lemma. The two-stage learner
    then errs at most ε more than the best of H, with probability 1 − δ.
    """
    afford(2 * SET_UP)
    m = realizable_size(accurate.vc_dimension, epsilon / 3, delta / 2)
    n = unlabeled_size(H, epsilon, delta)
    return two_stage_fails(P, accurate, H, m, n, epsilon) <= delta

"""How many labels unlabelled data saves (Urner 2013, Corollary 31 and Section 4.5.3).

Without it, the count is that of the best proper learner on three collinear points, and so a lower
bound. With it, the count is the two-stage learner's on the worse of those points and of a
distribution that is hard for its first stage.
"""

import math
from functools import partial

from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, Sampler, claim, growth, mutant
from boundcheck.impl import Halfspaces, HalfspaceUnions, HypothesisClass
from boundcheck.rates import Rate
from boundcheck.strategies import deltas, two_points
from boundcheck.theorems.chapter4 import two_stage_bugs as bugs
from boundcheck.theorems.chapter4.label_needs import (
    DECADES,
    JUST_OVER,
    face_grid,
    labels_needed,
    rare_end,
    supervised_labels,
    two_stage_labels,
)
from boundcheck.theorems.chapter4.two_stage_trials import erm_excess

SOURCE = "Urner 2013, Section 4.5.3"
ANY_CUBE = {"d": st.integers(1, 8), "delta": deltas(0.05, 0.2)}
FEW_DECADES = (1e-2, 1e-4, 1e-6, 1e-7)


def semi_supervised_labels(
    accurate: HypothesisClass | None, d: int, delta: float, rng: Generator, epsilon: float
) -> int:
    return two_stage_labels(rng, accurate, rare_end(d, epsilon), Halfspaces(d), epsilon, delta)


def saving(accurate: HypothesisClass | None, d: int, delta: float) -> Rate:
    """The rate of the labels needed without unlabelled data over those needed with it."""

    def ratio(rng: Generator, epsilon: float) -> float:
        with_it = semi_supervised_labels(accurate, d, delta, rng, epsilon)
        return supervised_labels(rng, d, epsilon, delta) / with_it

    return growth(ratio, over=FEW_DECADES)


@claim(
    "Urner 2013, Corollary 31",
    given=ANY_CUBE,
    witness=True,
    gap="The argument compares growth rates, so it gives the inequality for small ε, not for each "
    "ε: for ε and δ of at least ½, one example suffices without unlabelled data.",
    mutants=[bugs.labeled_sample_reused()],
)
def accurate_class_saves_labels(d: int, delta: float) -> Comparison:
    """Unlabelled data saves labels when a class of finite VC dimension realises them.

    For halfspaces as the output and unions of two as the accurate class, any proper learner without
    unlabelled data needs Ω(1/ε) times as many labels as the two-stage learner as ε → 0, up to a
    factor ln(1/ε).
    """
    return saving(HalfspaceUnions(d), d, delta) >= 1


@claim(
    f"{SOURCE}, Lipschitz labels",
    given=ANY_CUBE,
    mutants=[bugs.labeled_sample_reused(), mutant("label exponent × 0.8", tighten=1 / 0.8)],
)
def lipschitz_label_rate(d: int, delta: float) -> Comparison:
    """With Lipschitz labels, the two-stage learner needs O(1/ε) labels."""
    return growth(partial(semi_supervised_labels, None, d, delta), over=FEW_DECADES) <= 1


# L is `steepness` times 2/√d.
LIPSCHITZ = ANY_CUBE | {"steepness": st.sampled_from([0.5, 0.9, 1, 2])}


@claim(
    f"{SOURCE}, the range of L",
    given=LIPSCHITZ,
    pinned=[{"d": 1, "delta": 0.1, "steepness": 0.5}],
    erratum=Erratum(
        "misprint",
        "The inequality is the wrong way round. The lower bound needs three collinear points "
        "labelled 1, 0, 1, and so L ≥ 2/√d. On a line, any L < 2 leaves only labels that a "
        "halfspace realises, and ERM learns those from about 1/ε labels and no unlabelled data.",
        "Unlabelled data provably helps for L ≥ 2/√d.",
        "lipschitz_saving_repaired",
    ),
)
def lipschitz_saving_as_printed(d: int, delta: float, steepness: float) -> Comparison:
    """Unlabelled data saves labels for L ≤ 2/√d.

    For deterministic L-Lipschitz labels on [0, 1]ᵈ, proper learning of halfspaces needs Ω(1/ε²)
    labels without it, and O(1/ε) with it.
    """
    # Then halfspaces realise every allowed distribution, and a rare label is as hard as any.
    assume(d == 1 and steepness < 1)

    def erm_labels(rng: Generator, epsilon: float) -> int:
        P = two_points(JUST_OVER * epsilon - 0.5)
        table = Halfspaces(1).behaviours(P.points)

        def excess(m: int) -> Sampler:
            return lambda rng, trials: erm_excess(P, table, P.labels > 0, P.counts(rng, m, trials))

        return labels_needed(rng, excess, epsilon, delta, 2 / epsilon)

    return growth(erm_labels, over=DECADES) >= 2


@claim(
    f"{SOURCE}, the range of L, repaired",
    given=LIPSCHITZ,
    witness=True,
    mutants=[bugs.labeled_sample_reused()],
)
def lipschitz_saving_repaired(d: int, delta: float, steepness: float) -> Comparison:
    """Unlabelled data saves labels for L ≥ 2/√d.

    For deterministic L-Lipschitz labels on [0, 1]ᵈ, any proper learner for halfspaces without it
    needs Ω(1/ε) times as many labels as the nearest-neighbour rule followed by ERM.
    """
    assume(steepness >= 1)
    return saving(None, d, delta) >= 1


def grid_label_rate(masses: dict[int, float], axes: int, d: int, logs: int = 0) -> Rate:
    """The two-stage learner's rate on grids 1/k apart with mass `masses[k]`, which is 2ε."""
    grids = {mass / 2: face_grid(steps, axes, d, mass) for steps, mass in masses.items()}

    def labels(rng: Generator, epsilon: float) -> int:
        return two_stage_labels(rng, None, *grids[epsilon], epsilon, delta=0.1, trials=30)

    return growth(labels, over=list(grids), logs=logs)


@claim(
    f"{SOURCE}, polynomial PL",
    given=st.sampled_from([{"d": d, "n": n} for d, n in [(4, 5), (4, 8), (5, 6), (6, 7)]]),
    mutants=[bugs.labeled_sample_reused(pinned=[{"d": 4, "n": 8}])],
)
def polynomial_label_rate(d: int, n: int) -> Comparison:
    """For φ(λ) = λⁿ, the two-stage learner needs O(1/ε^((d+n)/n)) labels.

    For n > d that is o(1/ε²), while for d ≥ 4 proper learning without unlabelled data needs
    Ω(1/ε²) by Corollary 34.
    """
    return grid_label_rate({k: (1 / k) ** n for k in (2, 3, 4, 5)}, 3, d) <= (d + n) / n


@claim(
    f"{SOURCE}, exponential PL",
    given={"d": st.integers(4, 6)},
    mutants=[bugs.labeled_sample_reused(pinned=[{"d": 4}])],
)
def exponential_label_rate(d: int) -> Comparison:
    """For φ(λ) = exp(1 − 1/λ), the two-stage learner needs O(ln(1/ε)ᵈ/ε) labels.

    That is o(1/ε²), while for d ≥ 4 proper learning without unlabelled data needs Ω(1/ε²) by
    Corollary 34.
    """
    return grid_label_rate({k: math.exp(1 - k) for k in (7, 9, 11, 14)}, 2, d, logs=d) <= 1

"""Proper learning by way of the nearest-neighbour rule (Urner 2013, Theorems 32 and 33)."""

import math
from typing import Any

from hypothesis import strategies as st

from boundcheck import Comparison, Erratum, afford, ceil, claim
from boundcheck.impl import Halfspaces, HypothesisClass
from boundcheck.strategies import Atoms, atoms, deltas, epsilons, three_collinear, with_epsilon
from boundcheck.theorems.chapter3 import neighbor_bugs
from boundcheck.theorems.chapter3.neighbor_trials import boxes_across, neighbor_size
from boundcheck.theorems.chapter4 import two_stage_bugs as bugs
from boundcheck.theorems.chapter4.two_stage_cases import (
    LONE_POINTS,
    STARS,
    Rivals,
    far_cluster,
    far_clusters,
    output_classes,
    star,
)
from boundcheck.theorems.chapter4.two_stage_trials import (
    MOST_POINTS,
    SET_UP,
    two_stage_fails,
    unlabeled_size,
)


@st.composite
def tasks(draw: st.DrawFn, shapes: st.SearchStrategy[Atoms]) -> dict[str, Any]:
    if draw(st.integers(0, 2)) == 0:
        P, epsilon = draw(with_epsilon(atoms()))
    else:
        epsilon = draw(epsilons(high=0.9))
        P = draw(far_clusters(epsilon, shapes))
    delta = draw(deltas(0.02, 0.4) if draw(st.booleans()) else deltas())
    return {"P": P, "H": draw(output_classes(P)), "epsilon": epsilon, "delta": delta}


def against_rival(P: Atoms, epsilon: float, delta: float) -> dict[str, Any]:
    return {"P": P, "H": Rivals(P), "epsilon": epsilon, "delta": delta}


RARE_LABEL = against_rival(Atoms([0, 0.001, 1], [8999, 485, 516], [0, 0, 1]), 0.1, 0.99)
RARE_LABEL_ABOVE = against_rival(Atoms([[0, 0], [0, 1]], [4, 1], [0, 1]), 0.1, 0.1)
CLOSE_CALL = {"P": three_collinear(0.3), "H": Halfspaces(1), "epsilon": 0.05, "delta": 0.1}
FAR_STAR = against_rival(far_cluster(star(8, 0.25), 0.0999, 0.0002), 0.1, 0.1)


@claim(
    "Urner 2013, Theorem 32",
    given=tasks(LONE_POINTS),
    pinned=[RARE_LABEL],
    gap="The proof needs Theorem 13 at (ε/3, δ/2), which asks for six times the stated number of "
    "labels. It also cites Lemma 30 where Lemma 26 is meant. No counterexample was found.",
    mutants=[
        neighbor_bugs.ignored_coordinate(pinned=[RARE_LABEL_ABOVE]),
        neighbor_bugs.farthest(pinned=[RARE_LABEL_ABOVE]),
    ],
    effort=0.6,
)
def separated_clusters(P: Atoms, H: HypothesisClass, epsilon: float, delta: float) -> Comparison:
    """With Lipschitz labels, O(1/ε) labels suffice for proper learning.

    For deterministic L-Lipschitz labels on [0, 1]ᵈ, take (L√d)ᵈ·6/(εδe) labelled points, and enough
    unlabelled ones to learn H to (ε/3, δ/2). The nearest-neighbour rule followed by ERM then errs
    at most ε more than the best of H, with probability 1 − δ.
    """
    afford(SET_UP)
    d = P.dimension
    m = max(ceil((P.lipschitz * math.sqrt(d)) ** d * 6 / (epsilon * delta * math.e)), 1)
    return two_stage_fails(P, None, H, m, unlabeled_size(H, epsilon, delta), epsilon) <= delta


@claim(
    "Urner 2013, Theorem 33",
    given=tasks(STARS),
    pinned=[FAR_STAR],
    erratum=Erratum(
        "substantive",
        "The labelled size uses φ⁻¹(ε), which leaves almost ε of the mass free to be labelled in "
        "any way, while the proof needs the first stage to err at most ε/3. Put mass 0.0999 in a "
        "tiny star at the corner (1, …, 1) of [0, 1]⁸: a quarter of it at a centre of label 0, the "
        "rest on 16 tips of label 1. All else has label 0, at the origin but for 0.0002 beside it. "
        "Let H hold the truth and a rival that is wrong except at the origin. At ε = δ = 0.1 the "
        "75 labels leave most tips unseen, and the rival wins with probability 0.58, however much "
        "unlabelled data there is. On a line, 11 alternating atoms in place of the star give "
        "0.111, with 74 labels.",
        "Use Theorem 20, repaired, at (ε/3, δ/2): ⌈12r/(eεδ)⌉ labels, where "
        "r = (⌊√d/φ⁻¹(ε/6)⌋ + 1)ᵈ.",
        "smooth_clusters_repaired",
    ),
)
def smooth_clusters_as_printed(
    P: Atoms, H: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """Under PL, few labels suffice for proper learning.

    For deterministic φ-Lipschitz labels on [0, 1]ᵈ, take at least 2/(εδe)·(√d/φ⁻¹(ε))ᵈ labelled
    and C·(VC(H) + ln(1/δ))/ε² unlabelled points, for some C. The nearest-neighbour rule followed
    by ERM then errs at most ε more than the best of H, with probability 1 − δ.
    """
    afford(SET_UP)
    m = max(ceil(2 / (epsilon * delta * math.e) * boxes_across(P, epsilon) ** P.dimension), 1)
    # So much unlabelled data that a failure cannot be blamed on C.
    return two_stage_fails(P, None, H, m, MOST_POINTS, epsilon) <= delta


@claim(
    "Urner 2013, Theorem 33, repaired",
    given=tasks(STARS),
    pinned=[FAR_STAR, RARE_LABEL],
    mutants=[
        neighbor_bugs.ignored_coordinate(pinned=[RARE_LABEL_ABOVE]),
        bugs.repeats_count_once(pinned=[CLOSE_CALL]),
    ],
)
def smooth_clusters_repaired(
    P: Atoms, H: HypothesisClass, epsilon: float, delta: float
) -> Comparison:
    """Under PL, few labels suffice for proper learning.

    For deterministic φ-Lipschitz labels on [0, 1]ᵈ and r = (⌊√d/φ⁻¹(ε/6)⌋ + 1)ᵈ, take ⌈12r/(eεδ)⌉
    labelled points, and enough unlabelled ones to learn H to (ε/3, δ/2). The nearest-neighbour rule
    followed by ERM then errs at most ε more than the best of H, with probability 1 − δ.
    """
    afford(SET_UP)
    m = neighbor_size(P, epsilon / 3, delta / 2)
    return two_stage_fails(P, None, H, m, unlabeled_size(H, epsilon, delta), epsilon) <= delta

"""A weight ratio over HΔH turns source error into target error."""

from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from boundcheck import Comparison, Erratum, claim, exact, mutant
from boundcheck.impl import Constants, FiniteClass, HypothesisClass
from boundcheck.impl.arrays import Bools
from boundcheck.strategies import AtomPair, pairs, with_class
from boundcheck.theorems.chapter5 import discrepancy_bugs as bugs
from boundcheck.theorems.chapter5.finite_shifts import disagreements, listed


def _case(drawn: tuple[AtomPair, Any], truth: int | None, member: int, flips: int) -> Any:
    """h is a member of H, perhaps changed at some atoms. The labels may be another member's."""
    pair, H = drawn
    table = H.behaviours(pair.points)
    if truth is not None:
        pair = pair.relabel(table[truth % len(table)])
    h = table[member % len(table)] ^ (flips >> np.arange(len(pair)) & 1)
    return {"pair": pair, "H": H, "h": h.tolist()}


ROWS = st.integers(0, 255)
CASES = st.builds(
    _case,
    with_class(pairs(max_atoms=8, covered=False)),
    ROWS | st.none(),
    ROWS,
    st.just(0) | ROWS,
)


def _transfer(pair: AtomPair, table: Bools, h: list[int]) -> Comparison:
    C = pair.weight_ratio(disagreements(table))
    assume(C > 0)
    return exact(float(pair.target.errors(h)), within=(0, 1)) <= float(pair.source.errors(h)) / C


@claim(
    "Urner 2013, Observation 60",
    given=CASES,
    pinned=[{"pair": AtomPair([0, 1], [1, 0], [1, 1], [0, 1]), "H": Constants(), "h": [0, 0]}],
    erratum=Erratum(
        "substantive",
        "The weight ratio controls the set where h errs only if that set is in HΔH, but the "
        "observation covers every h and assumes no realizability. It fails even for h in H with a "
        "realizable source, which the sentence before it assumes. Let H be the two constants, so "
        "that C = 1, the source one point of label 0, and the target that point and another of "
        "label 1, equally. The constant 0 has source error 0 and target error ½.",
        "Take h in H, and assume that one member of H has no error on both the source and the "
        "target.",
        "error_transfers_repaired",
    ),
)
def error_transfers_as_printed(pair: AtomPair, H: HypothesisClass, h: list[int]) -> Comparison:
    """Every classifier's target error is at most its source error over C.

    Source and target have the same labelling function, and C > 0 is their weight ratio over HΔH.
    """
    return _transfer(pair, listed(H, pair), h)


ONE_DISAGREEMENT = {
    "pair": AtomPair([0, 0.5, 1], [1, 4, 3], [2, 1, 1], [1, 1, 0]),
    "H": FiniteClass([0, 0.5, 1], [[1, 1, 0], [0, 1, 0], [1, 1, 1]]),
    "h": [0, 1, 0],
}


@claim(
    "Urner 2013, Observation 60, repaired",
    given=CASES,
    pinned=[ONE_DISAGREEMENT],
    mutants=[
        bugs.class_for_differences(),
        bugs.averaged_ratio(),
        mutant("transferred error bound × 0.99", tighten=1 / 0.99),
    ],
)
def error_transfers_repaired(pair: AtomPair, H: HypothesisClass, h: list[int]) -> Comparison:
    """A member of H has target error at most its source error over C, if H holds the truth.

    That is, one member has no error on either side. C > 0 is the weight ratio over HΔH.
    """
    table = listed(H, pair)
    assume((table == h).all(axis=1).any())
    assume((pair.source.errors(table) + pair.target.errors(table)).min() == 0)
    return _transfer(pair, table, h)

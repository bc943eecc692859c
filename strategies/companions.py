"""Strategies that draw a distribution together with a class, an ε or a length that suits it."""

from functools import cache
from typing import Any, TypeVar

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from boundcheck.impl import (
    Constants,
    FiniteClass,
    Halfspaces,
    HalfspaceUnions,
    HypothesisClass,
    Intervals,
    Rectangles,
    Thresholds,
)
from boundcheck.impl.arrays import Bools, check_count

from .constructions import Finite
from .finite import Atoms
from .finite_pairs import AtomPair
from .interface import Distribution, Pair
from .parameters import epsilons, lengths

Drawn = TypeVar("Drawn", bound=Distribution | Pair)

_PICKS = 64
_PICK = st.integers(0, _PICKS - 1)
_MASK_BITS = 12


def _pick(options: Any, pick: int) -> Any:
    return options[pick * len(options) // _PICKS]


def _scored(drawn: Distribution | Pair) -> Any:
    return drawn.target if isinstance(drawn, Pair) else drawn


@cache
def _geometric(dimension: int) -> list[HypothesisClass]:
    on_a_line = [Thresholds(), Intervals(1), Intervals(2)] if dimension == 1 else []
    unions = [HalfspaceUnions(dimension)] if dimension <= 2 else []
    return [Constants(), *on_a_line, Halfspaces(dimension), Rectangles(dimension), *unions]


def classes(dimension: int = 1) -> SearchStrategy[HypothesisClass]:
    """The geometric classes of this dimension whose VC dimension is known exactly."""
    return st.sampled_from(_geometric(check_count(dimension, "dimension")))


def with_class(
    finite: SearchStrategy[Finite], *, realizable: bool = False, max_hypotheses: int = 16
) -> SearchStrategy[tuple[Finite, HypothesisClass]]:
    """Atoms or a pair, and a class whose `behaviours` on them are few enough to list.

    It is geometric, a random table, or a table with one row wrong at each atom. With `realizable`
    the labels, of the target in a pair, are changed to those of a member.
    """
    check_count(max_hypotheses, "max_hypotheses", 2)

    def build(drawn: Any, choice: int | list[int] | None) -> tuple[Any, HypothesisClass]:
        count, likelier = len(drawn), drawn.labels >= 0.5
        hypotheses: HypothesisClass
        if isinstance(choice, int) and count <= {1: 16, 2: 8}.get(drawn.dimension, 5):
            hypotheses = _pick(_geometric(drawn.dimension), choice)
            if realizable:
                table = hypotheses.behaviours(drawn.points)
                likelier = table[_scored(drawn).errors(table).argmin()]
        else:
            wrong: Bools = np.eye(min(count, max_hypotheses - 1), count, dtype=bool)
            if isinstance(choice, list):
                wrong = (np.array(choice)[:, None] >> np.arange(count) % _MASK_BITS) & 1 == 1
            truth = [likelier] if realizable or not isinstance(choice, list) else []
            hypotheses = FiniteClass(drawn.points, [*truth, *(likelier ^ wrong)])
        labels = np.where(_scored(drawn).weights > 0, likelier, drawn.labels)
        if realizable and not np.array_equal(labels, drawn.labels):
            drawn = drawn.relabel(labels)
        return drawn, hypotheses

    masks = st.lists(st.integers(0, 2**_MASK_BITS - 1), min_size=1, max_size=max_hypotheses - 1)
    return st.builds(build, finite, st.one_of(_PICK, masks, st.none()))


def with_epsilon(
    drawn: SearchStrategy[Drawn], low: float = 0.001, high: float = 0.999
) -> SearchStrategy[tuple[Drawn, float]]:
    """A distribution or pair and an ε in [low, high].

    On atoms, about half of the time a notable mass is just over ε, 2ε or 3ε: that of one atom, of
    one label, or of all atoms but the heaviest.
    """

    def build(case: Any, epsilon: float, divisor: int, pick: int) -> tuple[Any, float]:
        if divisor and isinstance(P := _scored(case), Atoms):
            ones = P.weights @ P.labels
            masses = np.unique([ones, 1 - ones, 1 - P.weights.max(), *P.weights]) / divisor
            just_under = [float(f"{mass * 0.999:.4g}") for mass in masses]
            epsilon = _pick([x for x in just_under if low <= x <= high] or [epsilon], pick)
        return case, epsilon

    divisors = st.sampled_from([0, 0, 0, 0, 1, 1, 2, 3])
    return st.builds(build, drawn, epsilons(low, high), divisors, _PICK)


def with_length(
    drawn: SearchStrategy[Drawn], low: float = 0.01, high: float = 1.0, *, side: bool = False
) -> SearchStrategy[tuple[Drawn, float]]:
    """A distribution or pair and a λ in [low, high]: on atoms, often exactly where φ jumps.

    With `side` it is a box side instead, and the box's diameter is what meets the jump.
    """

    def build(case: Any, length: float, factor: float, pick: int) -> tuple[Any, float]:
        if factor and isinstance(case, Atoms | AtomPair):
            steps = case.steps if isinstance(case, Atoms) else case.mixed_steps
            jumps = np.unique(steps.radii) * factor / (case.dimension**0.5 if side else 1)
            length = _pick(jumps[(low <= jumps) & (jumps <= high)].tolist() or [length], pick)
        return case, length

    factors = st.sampled_from([0, 0, 0, 0, 1, 1, 0.999, 1.001])
    return st.builds(build, drawn, lengths(low, high), factors, _PICK)

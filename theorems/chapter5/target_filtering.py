"""What the claims about algorithm A share: its hypotheses, its sample sizes and its experiment."""

import math
from typing import Any

import numpy as np
from hypothesis import assume, reject
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Sampler, afford, ceil
from boundcheck.impl import FiniteClass, HypothesisClass, adapted_minimizers, margin_boxes
from boundcheck.impl.arrays import Bools, Floats, Ints
from boundcheck.strategies import AtomPair, epsilons, pairs, shifted_lattice, with_class
from boundcheck.theorems.chapter5.finite_shifts import disagreements

# The unnamed constant. It is enough for S to be a (Cε/2)-net, with probability 1 - 2δ/3, for the
# parts of the heavy boxes where a hypothesis differs from the best one, of VC dimension at most V.
# With x = C²(1-ε)²ε ≤ min(Cε, 4/27), the size max(8/x·log₂(3/δ), 16V/x·log₂(26/x)) of Blumer,
# Ehrenfeucht, Haussler and Warmuth (1989) does that, and it is at most the printed one at c = 63.
DERIVED_CONSTANT = 63

# H is in doubt only at the first point, which the source sees 4 times as often as the target.
HIGH_RATIO: dict[str, Any] = {
    "pair": AtomPair([0, 1], [1, 1], [1, 7], [1, 0]),
    "H": FiniteClass([0, 1], [[0, 0], [1, 0]]),
    "k": 2,
    "epsilon": 0.1,
    "delta": 0.1,
    "c": 10**6,
}


def _opposed(drawn: tuple[AtomPair, HypothesisClass], flip: bool) -> dict[str, Any]:
    pair, H = drawn
    if flip:  # Realizability says nothing about labels off the target's support.
        pair = pair.relabel(np.where(pair.target.weights > 0, pair.labels, 1 - pair.labels))
    return {"pair": pair, "H": H}


def _sure_of_origin(pair: AtomPair) -> tuple[AtomPair, HypothesisClass]:
    """All members agree at the first atom, so the ratio over HΔH can be far above 1."""
    wrong = np.diag(np.arange(len(pair)) > 0)
    return pair, FiniteClass(pair.points, (pair.labels == 1) ^ wrong)


def realizable_targets(*, covered: bool) -> st.SearchStrategy[dict[str, Any]]:
    """A pair and a class H, one of whose members has no target error."""
    drawn = with_class(pairs(max_atoms=16, covered=covered), realizable=True, max_hypotheses=8)
    shifted = st.builds(
        shifted_lattice, st.integers(1, 4), source_mass=epsilons(), target_mass=epsilons()
    )
    return st.builds(_opposed, st.one_of(drawn, shifted.map(_sure_of_origin)), st.booleans())


def _with_margin(case: dict[str, Any], finer: int) -> dict[str, Any]:
    pair = case["pair"]
    return case | {"k": max(ceil(pair.dimension**0.5 * pair.target.lipschitz), 1) + finer}


# The cube splits into k^d boxes of side γ/√d only if k = √d/γ is whole. The target has margin γ.
WITH_MARGIN = st.builds(
    _with_margin, realizable_targets(covered=False), st.sampled_from([0, 0, 0, 1, 1, 2, 5, 20, 500])
)


def box_side(k: int) -> float:
    """A hair over 1/k, so that the cube's upper faces belong to the last of the k boxes."""
    return (1 + 1e-8) / k


def algorithm_boxes(pair: AtomPair, k: int) -> Ints:
    """Step 1 of algorithm A, with margin √d/k."""
    return margin_boxes(pair.points, box_side(k) * pair.dimension**0.5)


def piece_ratio(pair: AtomPair, table: Bools, k: int) -> float:
    """C_I, the weight ratio over the sets of HΔH cut by each box; assumed positive."""
    afford(30_000 + 10 * len(pair) * disagreements(table).size)
    C = pair.difference_ratio(table, box_side(k))
    if C == 0:
        reject()
    return C


def assume_right_near_target(pair: AtomPair, table: Bools, k: int) -> None:
    """The repair: a member has no target error and no source error in any box with target mass."""
    cells = pair.cells(box_side(k))
    weighed = pair.source.weights + pair.target.weights > 0
    near = np.isin(cells, cells[pair.target.support]) & weighed
    assume((table == pair.labels)[:, near].all(axis=1).any())


def heavy_atoms(weights: Floats, cells: Ints, boxes: int, epsilon: float) -> Bools:
    """Which atoms lie in a box of target mass over ε/(2·boxes)."""
    return np.asarray(np.bincount(cells, weights)[cells] > epsilon / 2 / boxes)


def _drawable(size: float) -> int:
    afford(math.inf if size > 1e15 else 0)
    return max(ceil(size), 1)


def source_size(c: float, dimension: int, C: float, epsilon: float, delta: float) -> int:
    """c·(V + ln(1/δ))/x·ln(V/x) with x = C²(1-ε)²ε, and at least one point."""
    x, V = (C * (1 - epsilon)) ** 2 * epsilon, max(dimension, 1)
    return _drawable(c * (V + math.log(1 / delta)) / x * math.log(V / x))


def target_size(boxes: int, epsilon: float, delta: float) -> int:
    return _drawable(2 * boxes * math.log(3 * boxes / delta) / epsilon)


def algorithm_errors(pair: AtomPair, table: Bools, boxes: Ints | None, s: int, t: int) -> Sampler:
    """The target error of algorithm A, with the worst of the empirical minimisers."""
    errors = pair.target.errors(table)

    def sampler(rng: Generator, trials: int) -> Floats:
        zeros, ones = pair.source.label_counts(rng, s, trials)
        T = pair.target.counts(rng, t, trials)
        return errors[adapted_minimizers(table, zeros, ones, T, boxes, worst=errors)]

    return sampler

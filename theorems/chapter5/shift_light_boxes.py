"""Boxes of little target mass need no source mass: the remark that ends Section 5.6."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from boundcheck import Erratum, claim, mutant
from boundcheck.quantities import Comparison
from boundcheck.strategies import (
    AtomPair,
    Pair,
    dimensions,
    epsilons,
    lengths,
    pairs,
    sample_sizes,
    uniform_grid,
)
from boundcheck.theorems.chapter3 import neighbor_bugs
from boundcheck.theorems.chapter5.shifted_neighbors import box_ratio, cover, mean_error


def light_grid(side: int, d: int, gamma: float, mass: float) -> AtomPair:
    """Target atoms of this mass on a grid, labelled 1 beyond γ√d from a source at the origin."""
    grid = uniform_grid(side, d).points
    points = np.vstack([grid[0], np.eye(1, d) / 1000, grid[1:]])
    far = np.linalg.norm(points, axis=1) > gamma * d**0.5 + 0.001
    target = mass * far
    target[0] = max(1 - target.sum(), 0)
    return AtomPair(points, np.arange(len(points)) < 2, target, far)


def _barely_light(side: int, d: int, epsilon: float, whole: bool, m: int) -> dict[str, Any]:
    gamma = round(0.98 / (side - 1), 3)
    eta = epsilon / cover(gamma, d) if whole else epsilon * gamma**d
    pair = light_grid(side, d, gamma, float(f"{0.99 * eta:.3g}"))
    return {"pair": pair, "gamma": gamma, "epsilon": epsilon, "m": m}


SIZES = sample_sizes(1, 10**5)
ANY_PAIR = {"pair": pairs(max_atoms=64, covered=False), "gamma": lengths(), "epsilon": epsilons()}
CASES = st.one_of(
    st.fixed_dictionaries(ANY_PAIR | {"m": SIZES}),
    st.builds(
        _barely_light, st.integers(2, 6), dimensions((1, 3)), epsilons(), st.booleans(), SIZES
    ),
)


@claim(
    "Urner 2013, Section 5.6, η-weight-ratio remark",
    given=CASES,
    pinned=[{"pair": light_grid(3, 2, 0.49, 0.023), "gamma": 0.49, "epsilon": 0.1, "m": 1000}],
    erratum=Erratum(
        "edge",
        "Where 1/γ is not whole, more than 1/γ^d boxes can be waived. In the plane, with γ = 0.49 "
        "and ε = 0.1, six atoms of mass 0.023 each lie below γ²ε and add 0.138 to the error. This "
        "is independent of the flaw in Theorem 49, since φ here also covers the source's points.",
        "Waive the boxes lighter than ε/⌈1/γ⌉^d, in the repaired Theorem 49.",
        "light_boxes_repaired",
    ),
)
def light_boxes_as_printed(pair: Pair, gamma: float, epsilon: float, m: int) -> Comparison:
    """Waiving the boxes lighter than γ^d·ε adds at most ε to the nearest neighbour's mean error.

    That is, the bound φ(γ√d) + 1/(γ^d·m·e·C) + ε holds when C is the weight ratio over only those
    boxes of side γ that have target mass at least γ^d·ε.
    """
    d = pair.dimension
    C = box_ratio(pair, gamma, eta=gamma**d * epsilon)
    phi = max(pair.target.phi_plus(gamma * d**0.5), pair.mixed_phi_plus(gamma * d**0.5))
    return mean_error(pair, m) <= phi + 1 / (gamma**d * m * math.e * C) + epsilon


@claim(
    "Urner 2013, Section 5.6, η-weight-ratio remark, repaired",
    given=CASES,
    pinned=[{"pair": light_grid(10, 1, 0.1, 0.049), "gamma": 0.1, "epsilon": 0.491, "m": 10**5}],
    mutants=[
        mutant("light-box bound × 0.8", tighten=1.25),
        neighbor_bugs.farthest(),
    ],
)
def light_boxes_repaired(pair: Pair, gamma: float, epsilon: float, m: int) -> Comparison:
    """Waiving the boxes lighter than ε/r adds at most ε to the nearest neighbour's mean error.

    With r = ⌈1/γ⌉^d, the bound φ(γ√d+) + r/(Cme) + ε holds when C is the weight ratio over the
    other boxes of side γ, and φ compares target points with source points.
    """
    d, r = pair.dimension, cover(gamma, pair.dimension)
    C = box_ratio(pair, gamma, eta=epsilon / r)
    bound = pair.mixed_phi_plus(gamma * d**0.5) + r / (C * m * math.e) + epsilon
    return mean_error(pair, m) <= bound

"""Without target points, halfspaces cannot be learnt properly under covariate shift."""

from typing import Any

import numpy as np
from numpy.random import Generator

from boundcheck import Comparison, afford, claim, exact, mutant, probability, sampled
from boundcheck.impl import Halfspaces, HalfspaceUnions, minimizers
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.strategies import AtomPair, antipodal, dimensions, epsilons, sample_sizes
from boundcheck.theorems.chapter5 import discrepancy_bugs

BELOW_HALF = epsilons(0.001, 0.499)


def _construction(d: int, family: Any) -> tuple[list[AtomPair], Bools, Floats]:
    """The two pairs, the class's labellings, and each one's error on each target: (2, rows)."""
    afford(100_000)
    pairs = [antipodal(end, d) for end in (0, 1)]
    table = family(d).behaviours(pairs[0].points)
    return pairs, table, np.array([pair.target.errors(table) for pair in pairs])


@claim(
    "Urner 2013, Theorem 57",
    given={"d": dimensions(), "epsilon": BELOW_HALF, "m": sample_sizes(1, 10**6)},
    pinned=[{"d": 2, "epsilon": 0.499, "m": 100}],
    witness=True,
    gap="The origin and two antipodal points of the unit sphere do not all lie in [0, 1]^d. The "
    "ends and the midpoint of the cube's diagonal serve as well.",
    mutants=[mutant("a union of two halfspaces counts as proper", family=HalfspaceUnions)],
    effort=0.3,
)
def source_erm_fails(d: int, epsilon: float, m: int, family: Any = Halfspaces) -> Comparison:
    """A halfspace fitted to the source errs more than ε < ½ on the target half of the time.

    The source is uniform on three collinear points labelled 1, 0, 1. The target is uniform on the
    middle point and an end picked by a fair coin. The size m of the source sample does not matter.
    """
    pairs, table, errors = _construction(d, family)

    def error(rng: Generator, trials: int) -> Floats:
        chosen = minimizers(table, *pairs[0].source.label_counts(rng, m, trials))
        return np.asarray(errors[rng.integers(2, size=trials), chosen])

    return probability(sampled(error) > epsilon, cost=40) >= 1 / 2


@claim(
    "Urner 2013, Theorem 57, every learner",
    given={"d": dimensions((1, 12))},
    witness=True,
    mutants=[mutant("a union of two halfspaces counts as proper", family=HalfspaceUnions)],
)
def every_halfspace_fails(d: int, family: Any = Halfspaces) -> Comparison:
    """Every halfspace errs at least ½ on one of the two targets, though each has a perfect one.

    So a learner that sees only their common source fails on one of them half of the time.
    """
    errors = _construction(d, family)[2]
    excess = errors - errors.min(axis=1, keepdims=True)
    return exact(excess.max(axis=0).min(), within=(0, 1)) >= 1 / 2


@claim(
    "Urner 2013, Corollary 58",
    given={"d": dimensions(), "C": epsilons(0.001, 0.666), "epsilon": BELOW_HALF},
    pinned=[{"d": 2, "C": 0.666, "epsilon": 0.499}],
    witness=True,
    mutants=[
        discrepancy_bugs.inverted_ratio(),
        mutant("weight ratio above 2/3", given={"C": epsilons(0.667, 0.7)}),
    ],
    effort=0.5,
)
def no_conservative_learner(d: int, C: float, epsilon: float) -> Comparison:
    """No learner that ignores the target sample properly learns halfspaces under covariate shift.

    This holds among pairs with a realizable target and a weight ratio over C, for any C < ⅔.
    Whatever halfspace it returns, a coin between two such targets makes it fail half of the time.
    """
    pairs, _, errors = _construction(d, Halfspaces)
    admissible = np.array([pair.weight_ratio() > C for pair in pairs]) & (errors.min(axis=1) == 0)
    failure = ((errors > epsilon) & admissible[:, None]).mean(axis=0)
    return exact(failure.min(), within=(0, 1)) >= 1 / 2

"""No learner does well with few examples under PL (Urner 2013, Theorem 22).

Of φ, the statement uses only φ(1) = 1 and `spacing`, which is φ⁻¹(8ε).
"""

import math

from hypothesis import assume
from hypothesis import strategies as st

from boundcheck import Comparison, Erratum, afford, ceil, claim, exact, floor, mean, mutant
from boundcheck.impl import NearestNeighbor
from boundcheck.strategies import Atoms, dimensions, epsilons, far_grid, lengths
from boundcheck.theorems.chapter2.guessing import guessing_cost, guessing_error

GIVEN = {
    "d": dimensions((1, 24)),
    "spacing": st.just(1.0) | lengths(),
    "epsilon": epsilons(high=0.125),
}


def most_examples(d: int, spacing: float, epsilon: float) -> int:
    """The largest m that the theorem calls too small."""
    return ceil(d / (32 * epsilon) / spacing ** (d - 1)) - 1


def face_points(d: int, spacing: float) -> int:
    """How many points of a grid through (1, …, 1) lie on the faces xᵢ = 1 of the cube."""
    steps = floor(1 / spacing)
    return int((steps + 1) ** d - steps**d)


def separated_points(d: int, spacing: float) -> int:
    """The grid's points or, if more, every other point of a grid that is √2 times finer."""
    return max(face_points(d, spacing), ceil(face_points(d, spacing / math.sqrt(2)) / 2))


def least_mean_error(points: int, mass: float, m: int) -> float:
    """With fair coins as labels of equal atoms, the best learner errs on half of the unseen."""
    share = mass / points
    return mass / 2 * (math.exp(m * math.log1p(-share)) if share < 1 else m == 0)


def betting_error(P: Atoms, m: int) -> float:
    """The most error on atoms at 0 and 1 of a learner that reads only its first example.

    It bets that the two ends have opposite labels if m is 1, and the same label otherwise.
    """
    bets = ([[x, 1 - x], [y, 1 - y if m == 1 else y]] for x, y in enumerate(P.labels))
    return max(P.error(NearestNeighbor().fit(*bet)) for bet in bets)


@claim(
    "Urner 2013, Theorem 22",
    given=GIVEN,
    pinned=[{"d": 1, "spacing": 1.0, "epsilon": 0.01}],
    erratum=Erratum(
        "misprint",
        "The statement chooses one distribution before the sample size, but the proof chooses the "
        "labels for a given m. No single one need serve every m. On a line, let φ be 0 below 1, "
        "so that the labels are constant or differ between atoms at 0 and 1. A learner that bets "
        "on the second kind when m = 1 and on the first when m = 2 is exactly right at one of "
        "these sizes, and both are below the bound at ε = 0.01.",
        "For every learner, every ε ≤ 1/8 and every m below the bound, there is a distribution.",
        "too_few_examples_repaired",
    ),
)
def too_few_examples_as_printed(d: int, spacing: float, epsilon: float) -> Comparison:
    """Under PL, one distribution defeats a learner at every small sample size.

    If φ(1) = 1, then for every learner and ε there is a φ-Lipschitz distribution with deterministic
    labels on which the mean error exceeds ε whenever m < d/(32ε)·(1/φ⁻¹(8ε))^(d−1).
    """
    # Only here can every distribution be listed, up to masses that do not change the result.
    assume(d == 1 and spacing == 1 and most_examples(d, spacing, epsilon) >= 2)
    ends = [Atoms([0, 1], None, labels) for labels in ([0, 0], [1, 1], [0, 1], [1, 0])]
    return exact(max(min(betting_error(P, m) for m in (1, 2)) for P in ends)) > epsilon


@claim(
    "Urner 2013, Theorem 22, repaired",
    given=GIVEN,
    pinned=[{"d": 3, "spacing": 0.51, "epsilon": 0.01}, {"d": 1, "spacing": 1.0, "epsilon": 0.01}],
    witness=True,
    gap="The proof's grid has fewer than the d/λ^(d−1) points that it counts: 7 rather than 11.5 "
    "for d = 3 and λ = 0.51. From d = 12 it can be too small for the conclusion. Every other "
    "point of a grid √2 times finer is enough, and is used here where it gives more points.",
    mutants=[mutant("mean error above 3.2ε", tighten=3.2)],
    effort=0.5,
)
def too_few_examples_repaired(d: int, spacing: float, epsilon: float) -> Comparison:
    """Under PL, every learner needs many examples.

    If φ(1) = 1, ε ≤ 1/8 and m < d/(32ε)·(1/φ⁻¹(8ε))^(d−1), then every learner has mean error above
    ε on some φ-Lipschitz distribution with deterministic labels. The witness spreads mass 8ε with
    random labels over the far faces of the cube, and the error is that of the best learner for it.
    """
    m = most_examples(d, spacing, epsilon)
    error = least_mean_error(separated_points(d, spacing), 8 * epsilon, m)
    return exact(error, within=(0, 1)) > epsilon


@claim(
    "Urner 2013, Theorem 22, repaired, for the nearest-neighbour rule",
    given=GIVEN | {"d": dimensions((1, 11))},
    pinned=[{"d": 3, "spacing": 0.51, "epsilon": 0.1}, {"d": 7, "spacing": 0.501, "epsilon": 0.1}],
    witness=True,
    mutants=[mutant("mean error above 3.5ε", tighten=3.5)],
    effort=0.5,
)
def too_few_examples_for_neighbors(d: int, spacing: float, epsilon: float) -> Comparison:
    """The proof's grid defeats the nearest-neighbour rule in up to 11 dimensions.

    With mass 8ε on a grid of spacing φ⁻¹(8ε) over the far faces of the cube, the rest at the origin
    and random labels, its mean error exceeds ε whenever m < d/(32ε)·(1/φ⁻¹(8ε))^(d−1).
    """
    m, count = most_examples(d, spacing, epsilon), face_points(d, spacing)
    assume(m > 0)
    afford(60 * count**2)
    P = far_grid(spacing, d, 8 * epsilon)
    return mean(guessing_error(P, m), within=(0, 1), cost=guessing_cost(P)) > epsilon

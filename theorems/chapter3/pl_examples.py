"""Probabilistic Lipschitzness and its four examples (Urner 2013, Sections 3.2 and 3.2.1).

A sample holds fewer opposite labels than its distribution, so the mean of the sample's profile is
at most φ(λ), and approaches it as the sample grows.
"""

import math
from fractions import Fraction

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, afford, claim, each, exact, growth, mean, mutant
from boundcheck.impl import pl_profile
from boundcheck.quantities import Quantity
from boundcheck.rates import Rate
from boundcheck.strategies import (
    Atoms,
    Ball,
    Distribution,
    ExponentialClusters,
    LinearSeparator,
    PolynomialClusters,
    atoms,
    balls,
    lattice,
    lengths,
    linear_separators,
)
from boundcheck.theorems.chapter3 import profile_bugs as bugs

SOURCE = "Urner 2013, Section 3.2.1"
ROWS = 200
# Thin clusters leave a wide gap in any sample, although their supports meet at ½.
BORDER = (0.5 - 1e-9, 0.5 + 1e-9)


def share_near_the_other_label(P: Distribution, lam: float, *landmarks: float) -> Quantity:
    """The mean profile of a sample. `landmarks` are points within λ of the other label."""
    extra = np.reshape(landmarks, (-1, P.dimension))

    def profile(rng: Generator) -> float:
        X = np.vstack([P.sample(rng, ROWS)[0][0], extra])
        return float(pl_profile(X, P.label_probability(X))(lam) * len(X) - len(extra)) / ROWS

    return mean(each(profile), within=(0, 1), cost=25_000 if P.dimension == 1 else 40_000)


@claim(
    "Urner 2013, Definition 18, the remark on Lipschitz labels",
    given={"P": atoms()},
    mutants=[bugs.closed_balls(pinned=[{"P": lattice(3)}])],
    effort=0.3,
)
def lipschitz_labels_have_no_close_pairs(P: Atoms) -> Comparison:
    """Lipschitz labels are a special case of PL.

    If deterministic labels are L-Lipschitz, then φ(λ) = 0 for every λ ≤ 1/L.
    """
    afford(30_000)
    assume(P.lipschitz > 0)
    profile = pl_profile(P.points[P.support], P.labels[P.support])
    return exact(float(profile(1 / P.lipschitz)), within=(0, 1)) <= 0


@claim(
    f"{SOURCE}, linear separators",
    given={"P": linear_separators(), "lam": lengths()},
    pinned=[{"P": LinearSeparator(), "lam": 0.3}],
    mutants=[
        bugs.squared_distances(),
        bugs.first_feature_only(pinned=[{"P": LinearSeparator((1, 1)), "lam": 0.1}]),
    ],
)
def linear_separator(P: LinearSeparator, lam: float) -> Comparison:
    """A halfspace has a linear PL function.

    For uniform points in the cube, labelled by a halfspace with normal w, φ(λ) ≤ C·λ. Here
    C = 2‖w‖/max|wᵢ|, since w·x has density at most 1/max|wᵢ|.
    """
    constant = 2 * math.hypot(*P.normal) / max(map(abs, P.normal))
    return share_near_the_other_label(P, lam) <= constant * lam


def ball_exponent(P: Ball) -> Rate:
    """The a in φ(λ) ≈ C·λᵃ, for λ so small that the shell lies in the cube and φ is exact."""
    room = min(P.radius, 0.5 - P.radius)
    return growth(lambda _, share: 1 / P.phi(share * room), over=[1e-2, 1e-3, 1e-4, 1e-5])


@claim(
    f"{SOURCE}, ball",
    given={"P": balls()},
    pinned=[{"P": Ball(0.25, 2)}],
    erratum=Erratum(
        "substantive",
        "The points within λ of the other label form a shell around the sphere, whose volume is "
        "proportional to λ in every dimension. For the disc of radius ¼ in the plane it is "
        "exactly πλ, which no constant times λ² bounds as λ → 0. The example holds for d = 1.",
        "φ(λ) ≤ C·λ, as for a halfspace. C = 4d suffices.",
        "ball_repaired",
    ),
    effort=0.1,
)
def ball_as_printed(P: Ball) -> Comparison:
    """A ball has a PL function of degree d.

    For uniform points in [0, 1]ᵈ, labelled 1 inside a ball, φ(λ) ≤ C·λᵈ for some constant C.
    """
    return ball_exponent(P) >= P.dimension


@claim(
    f"{SOURCE}, ball, repaired",
    given={"P": balls()},
    mutants=[mutant("ball exponent × 1.15", tighten=1.15)],
    effort=0.1,
)
def ball_repaired(P: Ball) -> Comparison:
    """A ball has a linear PL function.

    For uniform points in [0, 1]ᵈ, labelled 1 inside a ball, φ(λ) ≤ C·λ for some constant C.
    """
    return ball_exponent(P) >= 1


@claim(
    f"{SOURCE}, ball, repaired, with its constant",
    given={"P": balls(), "lam": lengths(0.001)},
    pinned=[{"P": Ball(0.25), "lam": 0.15}],
    mutants=[bugs.halved_distances()],
)
def ball_shell(P: Ball, lam: float) -> Comparison:
    """For a ball, φ(λ) ≤ 4d·λ.

    The points are uniform in [0, 1]ᵈ. No convex part of the cube has more surface than the cube's
    own 2d, and the shell around the sphere is 2λ thick.
    """
    return share_near_the_other_label(P, lam) <= 4 * P.dimension * lam


CLUSTERS = {"alpha": st.integers(0, 20).map(lambda halves: halves / 2), "lam": lengths(0.01, 0.5)}


@claim(
    f"{SOURCE}, polynomial clusters",
    given=CLUSTERS,
    pinned=[{"alpha": 1, "lam": 0.5}],
    erratum=Erratum(
        "misprint",
        "For odd α the function (x − ½)^α changes sign at ½ and integrates to 0, so no constant "
        "makes it a density; for fractional α it is not real below ½. The calculation that "
        "follows in the text uses the absolute value.",
        "Take the density c·|x − ½|^α. Then φ(λ) = (2λ)^(α+1) for λ ≤ ½.",
        "polynomial_clusters_repaired",
    ),
)
def polynomial_clusters_as_printed(alpha: float, lam: float) -> Comparison:
    """A multiple of (x − ½)^α is a density on [0, 1].

    So its integrals over [½ − λ, ½] and over [½, ½ + λ] have the same sign.
    """
    assume(alpha % 1 == 0)
    power, reach = int(alpha) + 1, Fraction(lam)
    below, above = -((-reach) ** power) / power, reach**power / power
    return exact(below / above) >= 0


@claim(
    f"{SOURCE}, polynomial clusters, repaired",
    given=CLUSTERS,
    pinned=[{"alpha": 0.5, "lam": 0.35}],
    mutants=[bugs.halved_distances()],
)
def polynomial_clusters_repaired(alpha: float, lam: float) -> Comparison:
    """Clusters that thin out polynomially have a polynomial PL function.

    On [0, 1], with density c·|x − ½|^α and label 1 above ½, φ(λ) ≤ (2λ)^(α+1) for λ ≤ ½.
    """
    share = share_near_the_other_label(PolynomialClusters(alpha), lam, *BORDER)
    return share <= math.pow(2 * lam, alpha + 1)


@claim(
    f"{SOURCE}, exponential clusters",
    given={"lam": lengths(0.01, 0.5)},
    pinned=[{"lam": 0.49}],
    mutants=[bugs.any_neighbor(pinned=[{"lam": 0.2}])],
)
def exponential_clusters(lam: float) -> Comparison:
    """Clusters that thin out exponentially have an exponential PL function.

    On [0, 1], with density c·exp(−1/|x − ½|) and label 1 above ½, φ(λ) ≤ C·exp(−1/λ) for λ ≤ ½.
    Here C = e², since φ(λ)·exp(1/λ) increases and φ(½) = 1.
    """
    return share_near_the_other_label(ExponentialClusters(), lam, *BORDER) <= math.exp(2 - 1 / lam)

"""Distributions and output classes that are hard for the two-stage learner."""

import numpy as np
from hypothesis import strategies as st

from boundcheck.impl import FiniteClass, HypothesisClass
from boundcheck.strategies import Atoms, atoms, with_class

WIDTH = 0.001


class Rivals(FiniteClass):
    """Two hypotheses: the true labels, and their opposite on all but the heaviest atom."""

    def __init__(self, P: Atoms) -> None:
        truth = P.labels > 0.5
        super().__init__(P.points, [truth, truth ^ (np.arange(len(P)) != P.weights.argmax())])

    def __repr__(self) -> str:
        return "Rivals(P)"


def star(dimension: int, share: float) -> Atoms:
    """`share` of the mass at the cube's centre, labelled 0, and the rest at its faces' centres.

    Each outer atom is nearer to the centre than to any other, so it is mislabelled until seen.
    """
    axes = np.eye(dimension)
    points = np.vstack([np.zeros(dimension), axes, -axes]) / 2 + 0.5
    outer = np.arange(len(points)) > 0
    P = Atoms(points, np.where(outer, (1 - share) / (2 * dimension), share), outer)
    P.recipe = f"star({dimension}, {share})"
    return P


def far_cluster(cluster: Atoms, mass: float, speck: float) -> Atoms:
    """`cluster` with this mass, shrunk into the corner (1, …, 1), where PL need not hold.

    The rest has label 0: mass `speck` beside the origin, and all else at the origin.
    """
    near = np.outer([0, WIDTH], np.ones(cluster.dimension))
    P = Atoms(
        np.vstack([near, 1 - WIDTH * cluster.points]),
        np.append([1 - mass - speck, speck], mass * cluster.weights),
        np.append([0, 0], cluster.labels),
    )
    P.recipe = f"far_cluster({cluster!r}, {mass}, {speck})"
    return P


STARS = st.builds(star, st.integers(1, 24), st.sampled_from([0.25, 0.1, 0.5]))
# A cluster with one label leaves the Lipschitz constant at its least.
LONE_POINTS = st.integers(1, 8).map(lambda d: Atoms(np.zeros((1, d)), None, [1]))


@st.composite
def far_clusters(draw: st.DrawFn, epsilon: float, shapes: st.SearchStrategy[Atoms]) -> Atoms:
    """A far cluster with about ε, ε/2, ε/3 or ε/6 of the mass, and a speck that tops it up to ε."""
    cluster = draw(shapes if draw(st.booleans()) else atoms())
    share = draw(
        st.sampled_from([0.999, 0.995, 0.99, 0.98, 0.95, 0.9, 0.8, 1.01, 0.501, 0.333, 0.166])
    )
    top_up = abs(1 - share) * draw(st.sampled_from([1.01, 1.1, 2, 0.5]))
    mass, speck = share * epsilon, min(top_up * epsilon, (1 - share * epsilon) / 2)
    return far_cluster(cluster, float(f"{mass:.4g}"), float(f"{speck:.4g}"))


@st.composite
def output_classes(draw: st.DrawFn, P: Atoms) -> HypothesisClass:
    return Rivals(P) if draw(st.integers(0, 2)) < 2 else draw(with_class(st.just(P)))[1]

"""Distributions that know their true properties, and Hypothesis strategies that draw them."""

from .companions import classes, with_class, with_epsilon, with_length
from .constructions import (
    antipodal,
    corner_grid,
    far_grid,
    hub,
    interleaved,
    lattice,
    left_right,
    shifted_lattice,
    three_collinear,
    two_points,
    uniform_grid,
)
from .continuous import Continuous
from .derived import Embedded, Slab, SlabPair
from .draws import (
    atoms,
    balls,
    checkerboards,
    continuous_distributions,
    dimensions,
    distributions,
    embedded,
    exponential_clusters,
    linear_separators,
    margin_clusters,
    pairs,
    polynomial_clusters,
    slab_pairs,
    zigzags,
)
from .finite import Atoms
from .finite_pairs import AtomPair
from .interface import Distribution, Pair
from .layers import ExponentialClusters, PolynomialClusters, Zigzag
from .parameters import deltas, epsilons, lengths, sample_sizes
from .shapes import Ball, Checkerboard, LinearSeparator
from .steps import PLSteps

__all__ = [
    "AtomPair",
    "Atoms",
    "Ball",
    "Checkerboard",
    "Continuous",
    "Distribution",
    "Embedded",
    "ExponentialClusters",
    "LinearSeparator",
    "PLSteps",
    "Pair",
    "PolynomialClusters",
    "Slab",
    "SlabPair",
    "Zigzag",
    "antipodal",
    "atoms",
    "balls",
    "checkerboards",
    "classes",
    "continuous_distributions",
    "corner_grid",
    "deltas",
    "dimensions",
    "distributions",
    "embedded",
    "epsilons",
    "exponential_clusters",
    "far_grid",
    "hub",
    "interleaved",
    "lattice",
    "left_right",
    "lengths",
    "linear_separators",
    "margin_clusters",
    "pairs",
    "polynomial_clusters",
    "sample_sizes",
    "shifted_lattice",
    "slab_pairs",
    "three_collinear",
    "two_points",
    "uniform_grid",
    "with_class",
    "with_epsilon",
    "with_length",
    "zigzags",
]

"""The algorithms of the sources, in numpy and scipy."""

from .active import AfterPLAL, NearestInCell, nearest_in_cell, statistical_query
from .adaptation import AlgorithmA, adapted_minimizers, in_target_boxes, margin_boxes
from .arrays import whole
from .classes import Constants, FiniteClass, HypothesisClass
from .discrepancy import (
    Boxes,
    a_distance,
    is_approximation,
    is_net,
    weight_ratio,
    weight_ratio_estimate,
)
from .grouping import grid_boxes
from .halfspaces import Halfspaces, HalfspaceUnions
from .intervals import Intervals, Thresholds
from .labeling import plal, plal_batch, printed_query_numbers, repaired_query_numbers
from .learners import ERM, RLM, TwoStage
from .lipschitzness import PLProfile, opposite_distances, pl_profile
from .lower_bounds import (
    adaptation_sample,
    coin_sample,
    fingerprint,
    from_fingerprint,
    left_right_by_adaptation,
    left_right_risk,
    multiplicities,
    solve_left_right,
    solve_two_coins,
    two_coin_risk,
    two_coins_by_learning,
)
from .neighbors import NearestNeighbor, nearest_seen, voronoi_cells
from .rectangles import Rectangles
from .symmetrization import ghost_samples, swap
from .tables import (
    minimizers,
    sauer_bound,
    shatters,
    split_weights,
    symmetric_differences,
    vc_dimension,
)
from .trees import data_diameters

__all__ = [
    "ERM",
    "RLM",
    "AfterPLAL",
    "AlgorithmA",
    "Boxes",
    "Constants",
    "FiniteClass",
    "HalfspaceUnions",
    "Halfspaces",
    "HypothesisClass",
    "Intervals",
    "NearestInCell",
    "NearestNeighbor",
    "PLProfile",
    "Rectangles",
    "Thresholds",
    "TwoStage",
    "a_distance",
    "adaptation_sample",
    "adapted_minimizers",
    "coin_sample",
    "data_diameters",
    "fingerprint",
    "from_fingerprint",
    "ghost_samples",
    "grid_boxes",
    "in_target_boxes",
    "is_approximation",
    "is_net",
    "left_right_by_adaptation",
    "left_right_risk",
    "margin_boxes",
    "minimizers",
    "multiplicities",
    "nearest_in_cell",
    "nearest_seen",
    "opposite_distances",
    "pl_profile",
    "plal",
    "plal_batch",
    "printed_query_numbers",
    "repaired_query_numbers",
    "sauer_bound",
    "shatters",
    "solve_left_right",
    "solve_two_coins",
    "split_weights",
    "statistical_query",
    "swap",
    "symmetric_differences",
    "two_coin_risk",
    "two_coins_by_learning",
    "vc_dimension",
    "voronoi_cells",
    "weight_ratio",
    "weight_ratio_estimate",
    "whole",
]

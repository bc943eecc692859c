"""Realistic bugs in the estimate of a sample's PL function. Each call makes a mutant."""

from functools import partial
from typing import Any

import numpy as np

from boundcheck import mutant
from boundcheck.impl import PLProfile, opposite_distances
from boundcheck.impl.arrays import Floats


def _both_ends_counted(real: Any, profile: PLProfile, radius: float) -> Floats:
    return np.asarray(real(profile, radius * (1 + 1e-6)))


squared_distances = partial(
    mutant,
    "PL profile keeps squared distances",
    patch={opposite_distances: lambda real, X, y: real(X, y) ** 2},
)
halved_distances = partial(
    mutant,
    "PL profile measures to the midpoint between two labels",
    patch={opposite_distances: lambda real, X, y: real(X, y) / 2},
)
any_neighbor = partial(
    mutant,
    "PL profile measures to the nearest point of any label",
    patch={opposite_distances: lambda real, X, y: real(X, np.arange(len(y)))},
)
first_feature_only = partial(
    mutant,
    "PL profile reads only the first feature",
    patch={opposite_distances: lambda real, X, y: real(X[:, :1], y)},
)
closed_balls = partial(
    mutant,
    "PL profile counts labels exactly λ apart",
    patch={PLProfile.__call__: _both_ends_counted},
)

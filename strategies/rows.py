"""Read, merge, rescale and print rows of points."""

import hashlib
import math

import numpy as np
from numpy.typing import ArrayLike

from boundcheck.impl.arrays import Bools, Floats, Ints, as_numbers
from boundcheck.impl.grouping import distinct_rows

from .interface import TIE

LISTED_NUMBERS = 2000  # A repr with more numbers than this gives a digest instead.


def with_coordinates(X: ArrayLike, dimension: int) -> Floats:
    """Points of any leading shape, with the coordinates last. A flat X is points on a line."""
    points = as_numbers(X, "X")
    if dimension == 1 and points.ndim <= 1:
        return points.reshape(-1, 1)
    if points.ndim < 2 or points.shape[-1] != dimension:
        raise ValueError(f"X must have shape (..., n, {dimension}), got {points.shape}")
    return points


def merge_rows(rows: Floats, weights: Floats, ones: Bools) -> tuple[Floats, Floats, Floats, Ints]:
    """The distinct rows, their total weights and shares of label 1, and each row's atom."""
    first, group = distinct_rows(rows)
    totals = np.bincount(group, weights).astype(float)
    return (
        rows[first],
        totals,
        np.bincount(group, weights * ones) / np.where(totals, totals, 1),
        group,
    )


def check_unit_cube(points: Floats) -> None:
    """Every bound takes lengths in the unit cube; in other units it would be silently wrong."""
    low, high = points.min(), points.max()
    if low < -TIE or high > 1 + TIE:
        raise ValueError(
            f"φ, margins and boxes need points in [0, 1], as the bounds do, got {low:g} to "
            f"{high:g}; call in_unit_cube() first, or pl_profile for φ in the features' own units"
        )


def to_unit_cube(points: Floats) -> Floats:
    span = np.ptp(points, axis=0)
    return np.asarray((points - points.min(axis=0)) / np.where(span, span, math.inf))


def describe(name: str, points: Floats, *columns: Floats) -> str:
    """The call that rebuilds a finite object or, if that would be too long, a digest of it."""
    count, dimension = points.shape
    if count * (dimension + len(columns)) > LISTED_NUMBERS:
        digest = hashlib.sha256(np.column_stack([points, *columns]).tobytes()).hexdigest()[:12]
        return f"<{name}: {count} points, dimension {dimension}, too long to list, digest {digest}>"
    arrays = (points[:, 0] if dimension == 1 else points, *columns)
    exact = (a.astype(int) if (a % 1 == 0).all() and abs(a).max() < 1e15 else a for a in arrays)
    return f"{name}({', '.join(str(array.tolist()) for array in exact)})"

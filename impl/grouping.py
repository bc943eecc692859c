"""Group points that coincide or share a grid box, in memory proportional to the points."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, as_points


def distinct_rows(points: Floats) -> tuple[Ints, Ints]:
    """The first row of each group of equal rows, and each row's group.

    Points on a line are grouped in increasing order.
    """
    keys = points[:, 0] if points.shape[1] == 1 else _row_hashes(points)
    order = np.argsort(keys)
    keys = keys[order]
    starts = np.concatenate([[True], keys[1:] != keys[:-1]])
    group = np.empty_like(order)
    group[order] = np.cumsum(starts) - 1
    if starts.all():
        return order, group
    first = np.minimum.reduceat(order, np.flatnonzero(starts))
    if not np.array_equal(points[first[group]], points):  # Two different rows share a hash.
        _, first, group = np.unique(points, axis=0, return_index=True, return_inverse=True)
    return first, group.ravel()


def _row_hashes(points: Floats) -> Ints:
    """One integer per row, which sorts many times faster than the rows do."""
    bits = (points + 0.0).view(np.int64)  # Adding zero turns -0.0 into 0.0.
    bits ^= bits >> 31
    multipliers = np.cumprod(np.full(points.shape[1], 0x2545F4914F6CDD1D))
    return np.asarray(bits @ multipliers)


def grid_boxes(X: ArrayLike, side: float) -> Ints:
    """Number the occupied boxes [i·side, (i+1)·side) × … from 0, and give each point's box."""
    if not 0 < side < math.inf:
        raise ValueError(f"side must be positive and finite, got {side}")
    # The nudge puts 0.3 in the box that starts at 3 × 0.1.
    return distinct_rows(np.floor(as_points(X) / side + 1e-9))[1]

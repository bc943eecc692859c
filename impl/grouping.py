"""Sort points, and group those that coincide or share a grid box, in linear memory."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats, Ints, as_points


def rough_order(values: NDArray[Any]) -> Ints:
    """A stable argsort of floats or int64 that, on long arrays, ignores their last bits.

    Those bits carry the row instead, since sorting is several times faster than an argsort.
    """
    if len(values) < 512:
        return np.argsort(values, kind="stable")
    if values.dtype.kind == "f":
        with np.errstate(over="ignore"):  # The bits of positive floats sort as the floats do.
            values = np.abs(values - values.min(), dtype=float).view(np.int64)
    last_bits = (1 << len(values).bit_length()) - 1
    keys: Ints = values & ~last_bits
    keys |= np.arange(len(keys))
    keys.sort()
    keys &= last_bits
    return keys


def stable_sort(values: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    """The stable argsort of floats or int64, and the values in that order."""
    order = rough_order(values)
    values = values.take(order)
    if (values[1:] < values[:-1]).any():
        repair = np.argsort(values, kind="stable")  # Linear time on what is nearly sorted.
        return order.take(repair), values.take(repair)
    return order, values


def distinct_rows(points: Floats) -> tuple[Ints, Ints]:
    """The first row of each group of equal rows, and each row's group.

    Points on a line are grouped in increasing order.
    """
    order, keys = stable_sort(points[:, 0] if points.shape[1] == 1 else _row_hashes(points))
    starts = np.concatenate([[True], keys[1:] != keys[:-1]])
    group = np.empty_like(order)
    group[order] = np.cumsum(starts) - 1
    if starts.all():
        return order, group
    first = order[starts]
    if points.shape[1] > 1 and (points.take(first, axis=0).take(group, axis=0) != points).any():
        # Two different rows share a hash.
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

"""Turn what people pass in into checked arrays, without ever modifying it."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Labels = NDArray[Any]


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """Finite float64 values of any shape; an array that is already float64 is not copied."""
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise ValueError(f"{name} holds masked values")
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"got values of type {array.dtype}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    if not np.isfinite(array).all():
        first = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0]
        raise ValueError(f"{name} holds NaN or an infinity, first in row {first[0]}")
    return array


def as_points(X: ArrayLike, name: str = "X") -> Floats:
    """An (n, d) float64 array. A flat sequence is n points on a line."""
    points = as_numbers(X, name)
    if points.ndim not in (1, 2):
        raise ValueError(f"{name} must have shape (n,) or (n, d), got {points.shape}")
    if points.size == 0:
        raise ValueError(f"{name} is empty: its shape is {points.shape}")
    points = points.reshape(len(points), -1)
    if getattr(X, "dtype", None) != np.float64 and max(points.max(), -points.min()) >= 2**53:
        _refuse_merged_integers(X, points, name)
    return points


def _refuse_merged_integers(X: Any, points: Floats, name: str) -> None:
    """Past 2⁵³, as with timestamps in nanoseconds, different integers can become one float."""
    # A DataFrame would round an integer column that stands beside a float column.
    exact = np.asarray(X.astype(object) if hasattr(X, "iloc") else X, object).reshape(points.shape)
    for axis in np.flatnonzero(np.abs(points).max(axis=0) >= 2**53):
        if len(set(exact[:, axis])) > len(np.unique(points[:, axis])):
            raise ValueError(
                f"column {axis} of {name} holds integers past 2**53 that floating point cannot "
                "tell apart; subtract an offset, such as the earliest time"
            )


def as_labels(y: ArrayLike, n: int, name: str = "y") -> Labels:
    """A flat array of n labels of any type, none of them missing."""
    labels = np.asarray(y)
    if labels.dtype.kind == "U" and isinstance(y, list | tuple):
        # numpy would turn a NaN or a number among strings into text.
        originals = np.asarray(y, dtype=object)
        if not all(isinstance(label, str) for label in originals.flat):
            labels = originals
    if labels.shape not in ((n,), (n, 1)):
        raise ValueError(f"{name} must hold {n} labels, one per row, got shape {labels.shape}")
    labels = labels.reshape(n)
    try:
        missing = labels.dtype.kind in "fOMm" and (
            not np.all(labels == labels) or (labels.dtype == object and None in labels)
        )
    except TypeError:  # pandas.NA has no truth value.
        missing = True
    if missing or (isinstance(y, np.ma.MaskedArray) and y.mask.any()):
        raise ValueError(f"{name} holds a missing label (NaN, None or masked)")
    return labels


def label_codes(labels: Labels, name: str = "y") -> tuple[Labels, Ints]:
    """The distinct labels in sorted order, and each label's place among them."""
    try:
        return np.unique(labels, return_inverse=True)
    except TypeError as error:
        raise ValueError(f"{name} mixes labels of different types: {error}") from None


def as_bits(values: ArrayLike, name: str) -> Bools:
    """Booleans, from an array that holds only 0 and 1."""
    array = np.asarray(values)
    if array.dtype == bool:
        return array
    other = array[(array != 0) & (array != 1)]
    if other.size:
        raise ValueError(f"{name} must hold only 0 and 1, got {other[:1].tolist()[0]!r}")
    return np.asarray(array == 1)


def as_masses(values: ArrayLike, atoms: int, name: str) -> Floats:
    """Non-negative weights or counts, with one for each atom along the last axis."""
    masses = as_numbers(values, name)
    if masses.shape[-1:] != (atoms,):
        raise ValueError(f"{name} must hold {atoms} numbers, one each, got shape {masses.shape}")
    if masses.min(initial=0) < 0:
        raise ValueError(f"{name} must not be negative, got {masses.min()}")
    return masses


def as_weights(w: ArrayLike | None, n: int, name: str = "weights") -> Floats:
    """n non-negative weights, not all zero. None means equal weights."""
    if w is None:
        return np.ones(n)
    weights = as_masses(w, n, name)
    if weights.ndim != 1:
        raise ValueError(f"{name} must be flat, got shape {weights.shape}")
    if not weights.any():
        raise ValueError(f"{name} must not all be zero")
    return weights


def check_fraction(value: float, name: str) -> float:
    """The value, if it lies strictly between 0 and 1."""
    if not 0 < value < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, got {value}")
    return value


def check_count(value: int, name: str, least: int = 1) -> int:
    """The value, if it is a whole number and large enough."""
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, got {value!r}")
    return int(value)


def whole(x: float) -> int:
    """The ceiling of x, forgiving a relative rounding error of 1e-9."""
    nearest = round(x)
    return nearest if math.isclose(x, nearest, rel_tol=1e-9) else math.ceil(x)


class Columns:
    """The columns of the training data, against which later data is checked and put in order."""

    def __init__(self, X: ArrayLike, count: int) -> None:
        self.names = list(getattr(X, "columns", ()))
        self.count = count

    @staticmethod
    def of(learner: Any) -> "Columns":
        """The columns that a learner was fitted on."""
        columns: Columns | None = getattr(learner, "columns", None)
        if columns is None:
            raise ValueError(f"{type(learner).__name__} is not fitted yet: call fit first")
        return columns

    def points(self, X: Any, name: str = "X") -> Floats:
        """`as_points`, with a DataFrame's columns matched by name."""
        names = list(getattr(X, "columns", ()))
        if names and self.names and names != self.names:
            if set(names) != set(self.names):
                raise ValueError(f"{name} must have the columns {self.names}, got {names}")
            X = X[self.names]
        points = as_points(X, name)
        if points.shape[1] != self.count:
            raise ValueError(f"{name} must have {self.count} columns, got {points.shape[1]}")
        return points

    def frame(self, points: Floats) -> Any:
        """The points under the columns' names, if any, for classifiers that read them by name."""
        if not self.names:
            return points
        import pandas  # type: ignore[import-untyped]

        return pandas.DataFrame(points, columns=self.names)

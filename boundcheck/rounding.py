"""Rounding never refutes: floats within 1e-9 of each other, relatively, are equal."""

import math
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ClaimError

Number = float | Fraction

RELATIVE = 1e-9
# Nothing is relatively close to zero, so what cancellation leaves needs an absolute limit.
RESIDUE = 1e-12


def real(value: Any, name: str) -> Number:
    """`value` as a Python number; integers and fractions stay exact."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        # A float32 means its short decimal, not the binary expansion of that.
        value = float(str(value)) if value.dtype.kind == "f" else value.item()
    if not isinstance(value, Real):
        raise ClaimError(f"{name} must be a real number, got {type(value).__name__}")
    if value != value:
        raise ClaimError(f"{name} is NaN")
    return value  # type: ignore[return-value]


def is_rational(*numbers: Number) -> bool:
    return all(isinstance(number, Rational) for number in numbers)


def to_float(number: Number) -> float:
    """The nearest float, which is infinite for a huge integer or fraction."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def equal(a: Number, b: Number) -> bool:
    """Exact for integers and fractions, up to rounding for floats."""
    if is_rational(a, b):
        return a == b
    residue = RESIDUE if a == 0 or b == 0 else 0.0
    return math.isclose(to_float(a), to_float(b), rel_tol=RELATIVE, abs_tol=residue)


def precision(values: NDArray[Any]) -> float:
    """The relative gap that counts as a tie, which is wider for float32."""
    return (
        max(RELATIVE, 16 * float(np.finfo(values.dtype).eps))
        if values.dtype.kind == "f"
        else RELATIVE
    )


def exceeds(a: ArrayLike, b: ArrayLike) -> NDArray[np.bool_]:
    """`a > b` elementwise, except for ties up to rounding. `~exceeds(b, a)` is `a >= b`."""
    relative = max(precision(np.asarray(a)), precision(np.asarray(b)))
    x, y = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    with np.errstate(invalid="ignore"):
        gap = x - y
    if np.isnan(x).any() or np.isnan(y).any():
        raise ValueError("cannot compare NaN")
    size = np.minimum(np.abs(x), np.abs(y))
    return np.asarray(gap > np.where(size == 0, RESIDUE, relative * size))


def ceil(number: Number) -> int:
    """Round a sample size up: `ceil(1 / (1 / 49))` is 49, where `math.ceil` gives 50."""
    nearest = round(number)
    return (
        nearest if equal(number, nearest) and -1e-3 < number - nearest < 1e-3 else math.ceil(number)
    )


def floor(number: Number) -> int:
    """Round down, with the same care as `ceil`."""
    return -ceil(-number)

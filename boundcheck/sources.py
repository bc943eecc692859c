"""Calling a sampler, and the checks that turn what it returns into numbers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import ClaimError
from .rounding import RESIDUE, precision
from .samplers import Bracket, Conditioned, Floats, Sampler, Threshold, sampled


@dataclass(frozen=True)
class Batch:
    """Accepted trials. `low` and `high` differ only for an estimated event."""

    low: Floats
    high: Floats
    raw: Floats | None = None  # the numbers behind a threshold event


@dataclass(frozen=True, eq=False)
class Source:
    """A sampler with what it promises: events, or numbers within a range."""

    sampler: Sampler
    within: tuple[float, float] | None  # None for an event
    cost: float | None
    threshold: Threshold | None = None

    def __post_init__(self) -> None:
        if not callable(self.sampler):
            raise ClaimError(
                f"expected a sampler, a function of (rng, trials), got {_kind(self.sampler)}"
            )
        if self.cost is not None and not self.cost >= 0:
            raise ClaimError(f"cost must not be negative or NaN, got {self.cost!r}")

    @property
    def overhead(self) -> int:
        """The work of a trial beyond its random numbers, where no cost is declared."""
        return sampled(self.sampler).overhead

    def with_limit(self, limit: float) -> "Source":
        assert self.threshold is not None
        return replace(self, threshold=replace(self.threshold, limit=limit))

    def draw(
        self, rng: np.random.Generator, trials: int, unwelcome: bool = True, decisive: bool = False
    ) -> Batch:
        returned = _call(self.sampler, rng, trials)
        kept: Any = slice(None)
        if isinstance(returned, Conditioned):
            returned, kept = returned.values, _events(_column(returned.on, trials)) > 0
        if isinstance(returned, Bracket) and self.within is None and self.threshold is None:
            surely, possibly = _column(returned.surely, trials), _column(returned.possibly, trials)
            return Batch(_events(surely[kept]), _events(possibly[kept]))
        column, raw = _column(returned, trials)[kept], None
        if self.threshold is not None:
            raw = _numbers(column)
            values = self.threshold.happened(column, unwelcome, decisive).astype(float)
        else:
            values = _events(column) if self.within is None else _bounded(column, *self.within)
        return Batch(values, values, raw)


def _call(sampler: Sampler, rng: np.random.Generator, trials: int) -> Any:
    try:
        return sampler(rng, trials)
    except TypeError as error:
        if "takes 1 positional argument but 2" in str(error):
            raise ClaimError(f"{error}; wrap a function of one trial in each()") from None
        raise


def _kind(value: object) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"


def _column(returned: Any, trials: int) -> NDArray[Any]:
    if np.ma.is_masked(returned):
        raise ClaimError("the sampler returned a masked array; use conditioned(values, on=...)")
    column = np.asarray(returned)
    if column.shape != (trials,):
        got = f"shape {column.shape}" if column.ndim else f"{_kind(returned)}, of shape ()"
        raise ClaimError(
            f"the sampler must return one value per trial, shape ({trials},), but returned {got}"
        )
    return column


def _events(column: NDArray[Any]) -> Floats:
    if column.dtype != bool:
        nan = column.dtype.kind == "f" and np.isnan(column).any()
        raise ClaimError(
            f"an event must be boolean, but the sampler returned {'NaN' if nan else column.dtype}; "
            "compare it with something, or use mean(sampler, within=(low, high))"
        )
    return column.astype(float)


def _numbers(column: NDArray[Any]) -> Floats:
    if column.dtype.kind not in "biufO" or (column.dtype == object and None in column):
        raise ClaimError(f"the sampler must return real numbers, but returned {column[:1]!r}")
    values = column.astype(float, copy=False)
    if np.isnan(values).any():
        raise ClaimError("the sampler returned NaN")
    return values


def _bounded(column: NDArray[Any], low: float, high: float) -> Floats:
    values = _numbers(column)
    least, most = values.min(initial=high), values.max(initial=low)
    margin, residue = precision(column) * (high - low), RESIDUE * (high - low)
    if least < low - margin or most > high + margin:
        outlier = least if least < low - margin else most
        raise ClaimError(
            f"the sampler returned {outlier:.10g}, outside its range within=({low:g}, {high:g})"
        )
    # Snapping keeps rounding from breaking a bound that lies at an end of the range.
    if least < low + residue or most > high - residue:
        values = np.where(values < low + residue, low, values)
        values = np.where(values > high - residue, high, values)
    return values

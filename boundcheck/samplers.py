"""What a sampler may return, and the checks that turn it into numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ClaimError
from .rounding import RELATIVE, RESIDUE, exceeds

Sampler = Callable[[np.random.Generator, int], Any]
Floats = NDArray[np.float64]

# The chance that an estimate is further from the truth than `estimated` allows for.
DOUBT = 1e-6
PYTHON_TRIAL = 1000


class Ordered:
    """Sends <, <=, > and >= to one method, also when a numpy number stands on the left."""

    __array_ufunc__ = None

    def __bool__(self) -> bool:
        raise ClaimError("a quantity has no truth value; return its comparison with a bound")


@dataclass(frozen=True)
class Conditioned:
    values: Any
    on: Any


def conditioned(values: Any, *, on: ArrayLike) -> Conditioned:
    """Return this from a sampler to keep only the trials where `on` is true.

    Rejected trials are charged to the budget.
    """
    return Conditioned(values, on)


@dataclass(frozen=True)
class Bracket:
    """An event that each trial settles only in part: it surely, or at least possibly, happened."""

    surely: Any
    possibly: Any


@dataclass(frozen=True)
class Estimated(Ordered):
    hits: Any
    out_of: int

    def __gt__(self, threshold: float) -> Bracket:
        from scipy.special import betainc

        hits, rate = np.asarray(self.hits), min(max(threshold, 0.0), 1.0)
        if hits.dtype.kind not in "iu" or hits.min() < 0 or hits.max() > self.out_of:
            raise ClaimError(f"estimated() takes whole counts from 0 to {self.out_of}")
        misses = self.out_of - hits
        # Exact binomial tails at the threshold: so many hits, or so few, would be a fluke.
        too_many = (hits > 0) & (betainc(np.maximum(hits, 1), misses + 1, rate) < DOUBT)
        too_few = (misses > 0) & (betainc(np.maximum(misses, 1), hits + 1, 1 - rate) < DOUBT)
        return Bracket(too_many, ~too_few)

    def __le__(self, threshold: float) -> Bracket:
        above = self > threshold
        return Bracket(~above.possibly, ~above.surely)

    __ge__ = __gt__
    __lt__ = __le__


def estimated(hits: ArrayLike, *, out_of: int) -> Estimated:
    """A rate known only from `hits` among `out_of` independent test points in each trial.

    Return `estimated(mistakes, out_of=n) > epsilon` from the sampler of a probability. Trials too
    close to call then count against whichever outcome is declared.
    """
    return Estimated(hits, out_of)


@dataclass(frozen=True)
class Each:
    trial: Callable[[np.random.Generator], Any]

    def __call__(self, rng: np.random.Generator, trials: int) -> Any:
        return _stack([self.trial(rng) for _ in range(trials)])


def each(trial: Callable[[np.random.Generator], Any]) -> Sampler:
    """Make a sampler from a function that runs one trial. Works as a decorator."""
    return Each(trial)


def _stack(results: list[Any]) -> Any:
    if any(isinstance(result, Conditioned) for result in results):
        parts = [r if isinstance(r, Conditioned) else Conditioned(r, True) for r in results]
        return Conditioned(_stack([part.values for part in parts]), [part.on for part in parts])
    if all(isinstance(result, Bracket) for result in results):
        return Bracket([r.surely for r in results], [r.possibly for r in results])
    return results


@dataclass(frozen=True)
class Threshold:
    """The event that a sampled number is above (or below) a limit."""

    sampler: Sampler
    above: bool
    strict: bool
    limit: float

    def __bool__(self) -> bool:
        raise ClaimError("an event was used as a bool; pass it to probability() or always()")

    def happened(self, values: Floats) -> NDArray[np.bool_]:
        big, small = (values, self.limit) if self.above else (self.limit, values)
        return exceeds(big, small) if self.strict else ~exceeds(small, big)


@dataclass(frozen=True)
class Sampled(Ordered):
    sampler: Sampler

    def _event(self, limit: float, above: bool, strict: bool) -> Threshold:
        if limit != limit:
            raise ClaimError("the limit that sampled() is compared with is NaN")
        return Threshold(self.sampler, above, strict, float(limit))

    def __gt__(self, limit: float) -> Threshold:
        return self._event(limit, above=True, strict=True)

    def __ge__(self, limit: float) -> Threshold:
        return self._event(limit, above=True, strict=False)

    def __lt__(self, limit: float) -> Threshold:
        return self._event(limit, above=False, strict=True)

    def __le__(self, limit: float) -> Threshold:
        return self._event(limit, above=False, strict=False)


def sampled(sampler: Sampler) -> Sampled:
    """A random number to compare with a limit: `probability(sampled(error) > epsilon)`.

    Ties are safe from rounding, and the result reports how far the number stayed from the limit.
    """
    return Sampled(sampler)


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
        return PYTHON_TRIAL if isinstance(self.sampler, Each) else 3

    def with_limit(self, limit: float) -> "Source":
        assert self.threshold is not None
        return replace(self, threshold=replace(self.threshold, limit=limit))

    def draw(self, rng: np.random.Generator, trials: int) -> Batch:
        returned = self.sampler(rng, trials)
        kept: Any = slice(None)
        if isinstance(returned, Conditioned):
            returned, kept = returned.values, _events(_column(returned.on, trials)) > 0
        if isinstance(returned, Bracket) and self.within is None and self.threshold is None:
            surely, possibly = _column(returned.surely, trials), _column(returned.possibly, trials)
            return Batch(_events(surely[kept]), _events(possibly[kept]))
        column, raw = _column(returned, trials)[kept], None
        if self.threshold is not None:
            raw = _numbers(column)
            values = self.threshold.happened(raw).astype(float)
        else:
            values = _events(column) if self.within is None else _bounded(column, *self.within)
        return Batch(values, values, raw)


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
    margin, residue = RELATIVE * (high - low), RESIDUE * (high - low)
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

"""Helpers for writing samplers, and for making events of what they return."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ClaimError
from .rounding import Number, exceeds, is_rational, real

Sampler = Callable[[np.random.Generator, int], Any]
Floats = NDArray[np.float64]

# The chance that an estimate is further from the truth than `estimated` allows for.
DOUBT = 1e-6
BATCHED_TRIAL = 3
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
class Threshold:
    """The event that a sampled number is above (or below) a limit."""

    sampler: Sampler
    above: bool
    strict: bool
    limit: Number

    def __bool__(self) -> bool:
        raise ClaimError("an event was used as a bool; pass it to probability() or always()")

    def happened(self, values: NDArray[Any], unwelcome: bool, decisive: bool) -> NDArray[np.bool_]:
        """`unwelcome`: the event counts against the claim. `decisive`: one trial can refute."""
        limit: Any = self.limit
        big, small = (values, limit) if self.above else (limit, values)
        plainly: NDArray[np.bool_] = np.asarray(big > small if self.strict else big >= small, bool)
        fractions = values.dtype == object and is_rational(*values)
        if is_rational(limit) and (values.dtype.kind in "biu" or fractions):
            return plainly
        with_ties = exceeds(big, small) if self.strict else ~exceeds(small, big)
        if decisive or limit == 0:
            # A near tie may be no tie at all, as for exp(-40) > 0, so it must not refute.
            return with_ties & plainly if unwelcome else with_ties | plainly
        return with_ties


@dataclass(frozen=True)
class Sampled(Ordered):
    sampler: Sampler
    overhead: int = BATCHED_TRIAL  # the work of a trial beyond its random numbers

    def __call__(self, rng: np.random.Generator, trials: int) -> Any:
        return self.sampler(rng, trials)

    def _event(self, limit: Number, above: bool, strict: bool) -> Threshold:
        return Threshold(self, above, strict, real(limit, "the limit of a sampled number"))

    def __gt__(self, limit: Number) -> Threshold:
        return self._event(limit, above=True, strict=True)

    def __ge__(self, limit: Number) -> Threshold:
        return self._event(limit, above=True, strict=False)

    def __lt__(self, limit: Number) -> Threshold:
        return self._event(limit, above=False, strict=True)

    def __le__(self, limit: Number) -> Threshold:
        return self._event(limit, above=False, strict=False)


def sampled(sampler: Sampler) -> Sampled:
    """A random number to compare with a limit: `probability(sampled(error) > epsilon)`.

    Ties are safe from rounding, and the result reports how far the number stayed from the limit.
    """
    return sampler if isinstance(sampler, Sampled) else Sampled(sampler)


def each(trial: Callable[[np.random.Generator], Any]) -> Sampled:
    """Make a sampler from a function that runs one trial. Works as a decorator."""
    return Sampled(lambda rng, trials: _stack([trial(rng) for _ in range(trials)]), PYTHON_TRIAL)


def _stack(results: list[Any]) -> Any:
    if any(isinstance(result, Conditioned) for result in results):
        parts = [r if isinstance(r, Conditioned) else Conditioned(r, True) for r in results]
        return Conditioned(_stack([part.values for part in parts]), [part.on for part in parts])
    if all(isinstance(result, Bracket) for result in results):
        return Bracket([r.surely for r in results], [r.possibly for r in results])
    return results

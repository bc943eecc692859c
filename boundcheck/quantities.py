"""The quantities that a claim compares with its bound."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NoReturn

from .errors import ClaimError
from .rounding import Number, real, to_float
from .samplers import Ordered, Sampler, Threshold
from .sources import Source

if TYPE_CHECKING:
    from .rates import Rate

ANYWHERE = (-math.inf, math.inf)


class Comparable(Ordered):
    def _compare(self, relation: str, bound: Any) -> "Comparison":
        raise NotImplementedError

    def __le__(self, bound: "Quantity | Number") -> "Comparison":
        return self._compare("<=", bound)

    def __lt__(self, bound: "Quantity | Number") -> "Comparison":
        return self._compare("<", bound)

    def __ge__(self, bound: "Quantity | Number") -> "Comparison":
        return self._compare(">=", bound)

    def __gt__(self, bound: "Quantity | Number") -> "Comparison":
        return self._compare(">", bound)

    def __eq__(self, bound: object) -> NoReturn:
        raise ClaimError("== cannot be checked; write one claim with <= and one with >=")


@dataclass(frozen=True, eq=False)
class Quantity(Comparable):
    """A constant plus a weighted sum of expectations."""

    constant: Number = 0
    terms: tuple[tuple[float, Source], ...] = ()
    span: tuple[float, float] = ANYWHERE  # the values that it could take

    def __add__(self, other: "Quantity | Number") -> "Quantity":
        other = _quantity(other, "a term")
        span = (self.span[0] + other.span[0], self.span[1] + other.span[1])
        return Quantity(self.constant + other.constant, self.terms + other.terms, span)

    def __mul__(self, factor: Number) -> "Quantity":
        factor = real(factor, "a factor")
        if factor == 0:
            return _quantity(0, "a factor")
        if self.terms and math.isinf(factor):
            raise ClaimError("a sampled quantity was multiplied by infinity")
        scale = to_float(factor)
        low, high = sorted(scale * end for end in self.span)
        terms = tuple((scale * weight, source) for weight, source in self.terms)
        return Quantity(self.constant * factor, terms, (low, high))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Quantity":
        return self * -1

    def __sub__(self, other: "Quantity | Number") -> "Quantity":
        return self + -other

    def __rsub__(self, other: Number) -> "Quantity":
        return -self + other

    def __truediv__(self, divisor: Number) -> "Quantity":
        return replace(self * (1 / divisor), constant=self.constant / divisor)

    def _compare(self, relation: str, bound: Any) -> "Comparison":
        right = _quantity(bound, "the bound")
        real(self.constant, "the quantity"), real(right.constant, "the bound")
        if right.terms and not self.terms:
            return Comparison(right, relation.translate(str.maketrans("<>", "><")), self)
        return Comparison(self, relation, right)


def _quantity(value: Any, name: str) -> Quantity:
    if isinstance(value, Quantity):
        return value
    number = real(value, name)
    return Quantity(number, (), (to_float(number), to_float(number)))


@dataclass(frozen=True, eq=False)
class Comparison:
    """What a claim returns for one case: `left relation right`."""

    left: Quantity
    relation: str
    right: Quantity
    tolerance: float | None = None
    rate: "Rate | None" = None  # stands in for `left` in a claim about growth

    def __bool__(self) -> NoReturn:
        raise ClaimError(
            "a comparison was used as a bool (in assert, if, and, or, or a chain such as "
            "a <= x <= b); return exactly one comparison"
        )

    def tolerating(self, excess: float) -> "Comparison":
        """Call a case tight once its interval passes the bound by less than `excess`."""
        if not 0 <= real(excess, "the tolerance") < math.inf:
            raise ClaimError(f"the tolerance must be finite and not negative, got {excess!r}")
        return replace(self, tolerance=float(excess))

    @property
    def sign(self) -> int:
        """1 for an upper bound, -1 for a lower one."""
        return 1 if "<" in self.relation else -1

    @property
    def strict(self) -> bool:
        return "=" not in self.relation

    @property
    def event(self) -> Source | None:
        """The event, if this compares one plain probability with a number."""
        if len(self.left.terms) == 1 and not self.right.terms and self.left.constant == 0:
            weight, source = self.left.terms[0]
            return source if weight == 1 and source.within is None else None
        return None

    def ratio(self, observed: float, bound: float) -> float | None:
        """How close `observed` comes to `bound`: 1 at equality, more for a violation."""
        small, large = (observed, bound) if self.sign > 0 else (bound, observed)
        if not (0 <= small < math.inf and 0 < large < math.inf and bound > 0):
            return None
        if self.sign < 0 and self.event:
            # `success >= 0.99` must read like `failure <= 0.01`.
            return min(small / large, (1 - observed) / (1 - bound)) if bound < 1 else None
        return small / large

    def tightened(self, factor: float) -> "Comparison":
        """The claim that the ratio is at most `1 / factor`."""
        bound = self.right.constant
        if self.event and self.event.threshold is not None and bound == (self.sign < 0):
            return self.limit_tightened(factor)
        if self.sign < 0 and self.event and bound < 1:
            right = _quantity(min(bound * factor, 1 - (1 - bound) / factor), "the bound")
        else:
            upwards = (self.sign < 0) == (bound >= 0)
            right = self.right * (factor if upwards else 1 / factor)
        return replace(self, right=right)

    def limit_tightened(self, factor: float) -> "Comparison":
        """The same claim with the limit inside its event, such as ε, made stricter."""
        source = self.event
        if source is None or source.threshold is None:
            raise ClaimError("only a probability of `sampled(...) > limit` has a limit to tighten")
        limit = source.threshold.limit
        downwards = (source.threshold.above == (self.sign > 0)) == (limit >= 0)
        stricter = source.with_limit(limit / factor if downwards else limit * factor)
        return replace(self, left=replace(self.left, terms=((1.0, stricter),)))


def probability(event: Sampler | Threshold, *, cost: float | None = None) -> Quantity:
    """The probability of an event: a sampler of booleans, or `sampled(numbers) > limit`.

    `cost` is the work of one trial. By default it is the count of random numbers that it draws.
    """
    if isinstance(event, Threshold):
        return Quantity(0, ((1.0, Source(event.sampler, None, cost, event)),), (0.0, 1.0))
    return Quantity(0, ((1.0, Source(event, None, cost)),), (0.0, 1.0))


def mean(sampler: Sampler, *, within: tuple[float, float], cost: float | None = None) -> Quantity:
    """The expectation of a sampler whose every value lies `within` a known range."""
    low, high = (to_float(real(end, "an end of `within`")) for end in within)
    if not -math.inf < low <= high < math.inf:
        raise ClaimError(f"within must be a finite range (low, high), got {within!r}")
    return Quantity(0, ((1.0, Source(sampler, (low, high), cost)),), (low, high))


def exact(value: Number, *, within: tuple[float, float] = ANYWHERE) -> Quantity:
    """A computed value. Give its range as `within`, so that a bound outside it is vacuous."""
    number = real(value, "the exact value")
    margin = 1e-9 * (within[1] - within[0])
    if number < within[0] - margin or number > within[1] + margin:
        raise ClaimError(f"the exact value {value} is outside its range within={within!r}")
    return Quantity(number, (), within)


def always(event: Sampler | Threshold, *, cost: float | None = None) -> Comparison:
    """A property of every trial. One failure refutes; a pass needs failures rarer than 1%."""
    return (probability(event, cost=cost) >= 1).tolerating(0.01)

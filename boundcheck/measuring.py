"""Measuring one case: a common interface, and the test for exact values."""

import math
from abc import ABC, abstractmethod

from .quantities import Comparison
from .results import Case, Outcome
from .rounding import Number, equal, is_rational, to_float


def finite(number: Number | None) -> float | None:
    """A number as strict JSON can hold it."""
    value = math.nan if number is None else to_float(number)
    return value if math.isfinite(value) else None


class Test(ABC):
    """The evidence about one case, which grows as work is spent on it."""

    work = 0.0  # spent so far
    cost = 0.0  # of one trial
    certain = False  # a violation, once seen, is proof

    def __init__(self, comparison: Comparison, level: float) -> None:
        self.comparison = comparison
        self.level = level  # of the evidence that makes the outcome `violated`

    @property
    def vacuous(self) -> bool:
        claim = self.comparison
        worst = claim.left.span[claim.sign > 0]
        bound = claim.right.span[claim.sign < 0] if claim.right.terms else claim.right.constant
        if claim.sign * bound == math.inf or math.isinf(worst):
            return claim.sign * bound == math.inf
        # Only a tiny share of the range may count as rounding: `success >= 1e-13` is a real bound.
        tied = worst == bound or (
            not is_rational(bound) and math.isclose(worst, bound, rel_tol=1e-15)
        )
        return not claim.strict if tied else claim.sign * worst < claim.sign * bound

    def learn_cost(self) -> None:  # noqa: B027
        """Run the few trials that it takes to know `cost`."""

    def probe(self, work: float) -> None:  # noqa: B027
        """Spend at most about `work` on a rough score."""

    def advance(self, work: float, *, polish: float = 0) -> None:  # noqa: B027
        """Spend up to `work` more on the outcome. The first `polish` also narrows the interval."""

    @property
    def lean(self) -> float:
        """Roughly, the standard errors by which the estimate is on the wrong side."""
        return math.inf if self.outcome == "violated" else -math.inf

    @property
    def work_needed(self) -> float:
        """An estimate of the further work that an informative outcome takes."""
        return 0.0

    @property
    def score(self) -> float:
        """Closeness to the bound, for steering: about 1 at equality."""
        return 0.0

    def closeness(self, observed: float, bound: float) -> float:
        ratio = self.comparison.ratio(observed, bound)
        if ratio is not None:
            return ratio
        excess = self.comparison.sign * (observed - bound)
        return 0.0 if bound > 0 and excess < 0 else 1 + math.atan(excess) * 2 / math.pi

    @property
    @abstractmethod
    def outcome(self) -> Outcome: ...

    @abstractmethod
    def report(self) -> Case: ...


class ExactTest(Test):
    certain = True

    @property
    def outcome(self) -> Outcome:
        claim = self.comparison
        value, bound = claim.left.constant, claim.right.constant
        if not equal(value, bound):
            if claim.sign * value < claim.sign * bound:
                return "holds"
            # Cancellation, as in 1 - (1 - p)**n, leaves a small float with few correct digits.
            slight = abs(to_float(value) - to_float(bound)) < min(
                1e-14, abs(to_float(bound)) / 1000
            )
            return "undecided" if slight and not is_rational(value, bound) else "violated"
        if not claim.strict:
            return "holds"
        return "violated" if is_rational(value, bound) else "undecided"

    @property
    def work_needed(self) -> float:
        return math.inf if self.outcome == "undecided" else 0.0

    @property
    def score(self) -> float:
        claim = self.comparison
        return self.closeness(to_float(claim.left.constant), to_float(claim.right.constant))

    def report(self) -> Case:
        claim = self.comparison
        value, bound = to_float(claim.left.constant), to_float(claim.right.constant)
        ratio = finite(claim.ratio(value, bound))
        tie = "the two sides are too close for floats to settle it; use fractions"
        return Case(
            self.outcome,
            finite(value),
            [finite(value)] * 2,
            finite(bound),
            relation=claim.relation,
            ratio=ratio,
            least_ratio=ratio,
            note=tie if self.outcome == "undecided" else "",
        )

"""Growth rates: how a measured size scales with 1/ε. These are approximate."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .errors import ClaimError
from .measuring import Test
from .quantities import Comparable, Comparison, Quantity
from .results import Case, Fit, Outcome
from .rounding import real
from .sources import Source

Measure = Callable[[np.random.Generator, float], float]

TOLERANCE = 0.1  # in the exponent, for the lower-order terms that a finite range still shows
LEVEL = 1e-3
MOST_SWEEPS = 8
LARGEST_SIZE = 10**15


@dataclass(frozen=True, eq=False)
class Rate(Comparable):
    measure: Measure
    epsilons: tuple[float, ...]
    logs: float

    def _compare(self, relation: str, bound: Any) -> Comparison:
        return Comparison(Quantity(), relation, Quantity(real(bound, "the bound")), rate=self)


def growth(measure: Measure, *, over: Sequence[float], logs: float = 0) -> Rate:
    """The exponent a in `measure(rng, ε) ≈ C · ln(1/ε)^logs · (1/ε)^a`, for ε in `over`.

    Compare it with `<=` for O, `>=` for Ω and `<` for o.
    """
    if len(set(over)) < 4 or not all(0 < epsilon < 1 for epsilon in over):
        raise ClaimError(f"growth needs at least four values of ε in (0, 1), got {list(over)}")
    return Rate(measure, tuple(map(float, over)), logs)


def sample_size(
    rng: np.random.Generator,
    fails: Callable[[np.random.Generator, int, int], Any],
    delta: float,
    *,
    trials: int = 400,
    start: int = 1,
) -> int:
    """Estimate the least m at which `fails(rng, m, trials)` is true at a rate of at most δ.

    The rate must fall as m grows. `start` is a guess, and only saves time.
    """

    def suffices(m: int) -> bool:
        source = Source(lambda rng, count: fails(rng, m, count), None, None)
        return bool(source.draw(rng, trials).high.mean() <= delta)

    enough = max(1, int(start))
    too_few = 0
    while not suffices(enough):
        too_few, enough = enough, 2 * enough
        if enough > LARGEST_SIZE:
            raise ClaimError(f"no sample size up to {LARGEST_SIZE:.0e} reaches δ = {delta}")
    while enough - too_few > max(1, 0.02 * enough):
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if suffices(middle) else (middle, enough)
    return enough


class RateTest(Test):
    """Sweeps over ε until the regression's interval settles the comparison."""

    def __init__(self, comparison: Comparison, level: float, rng: np.random.Generator) -> None:
        super().__init__(comparison, level)
        assert comparison.rate is not None
        self._rate, self._rng = comparison.rate, rng
        self._tolerance = TOLERANCE if comparison.tolerance is None else comparison.tolerance
        self._values: list[float] = []
        self._exponent = self._intercept = 0.0
        self._interval = [-math.inf, math.inf]

    @property
    def _epsilons(self) -> list[float]:
        return list(self._rate.epsilons) * (len(self._values) // len(self._rate.epsilons))

    def advance(self, work: float, *, polish: float = 0) -> None:
        sweep = self._rate.epsilons
        while self.outcome == "undecided" and len(self._values) < MOST_SWEEPS * len(sweep):
            for epsilon in sweep * 2:
                value = real(self._rate.measure(self._rng, epsilon), "a measured size")
                if not 0 < value < math.inf:
                    raise ClaimError(
                        f"a measured size must be positive, got {value} at ε={epsilon}"
                    )
                self._values.append(float(value))
            self._fit()

    def _fit(self) -> None:
        from statsmodels.regression.linear_model import OLS

        scale = -np.log(self._epsilons)
        sizes = np.log(self._values) - self._rate.logs * np.log(scale)
        fit = OLS(sizes, np.column_stack([np.ones_like(scale), scale])).fit()
        self._intercept, self._exponent = map(float, fit.params)
        self._interval = [float(end) for end in fit.conf_int(2 * LEVEL)[1]]

    @property
    def work_needed(self) -> float:
        return math.inf if self._values else 0.0

    @property
    def outcome(self) -> Outcome:
        claim = self.comparison
        least, most = sorted(claim.sign * (end - claim.right.constant) for end in self._interval)
        if least > self._tolerance:
            return "violated"
        if most < -1e-9:
            return "holds"
        return "tight" if most <= self._tolerance and not claim.strict else "undecided"

    def report(self) -> Case:
        claim = self.comparison
        bound = float(claim.right.constant)
        safe_end = self._interval[claim.sign < 0]
        return Case(
            self.outcome,
            self._exponent,
            [*self._interval],
            bound,
            len(self._values),
            relation=claim.relation,
            ratio=claim.ratio(self._exponent, bound),
            least_ratio=claim.ratio(safe_end, bound),
            note="an exponent from a regression, so approximate",
            fit=Fit(self._epsilons, self._values, self._rate.logs, self._intercept),
        )

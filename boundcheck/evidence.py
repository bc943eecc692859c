"""Anytime-valid evidence about the mean of independent values in [0, 1].

Contract: if the true mean is at most `null`, the chance that `Bets.evidence` ever reaches
ln(1/α) is at most α, whatever the distribution, the batch sizes and the rule for stopping.
Nothing is promised for dependent values. docs/method.md has the argument.
"""

import math
from dataclasses import dataclass

import numpy as np

from .samplers import Floats

# Shares of its wealth that each gambler stakes, evenly spaced in log-odds.
_LOG_ODDS = np.arange(-24, 12, 0.4)
_STAKES = 1 / (1 + np.exp(-_LOG_ODDS))
_LOG_KEPT = np.log1p(-_STAKES)


@dataclass(frozen=True)
class Moments:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def including(self, values: Floats) -> "Moments":
        squares = float(np.square(values).sum())
        return Moments(
            self.count + len(values), self.total + float(values.sum()), self.squares + squares
        )

    @property
    def mean(self) -> float:
        return self.total / max(self.count, 1)

    @property
    def variance(self) -> float:
        return max(self.squares / max(self.count, 1) - self.mean**2, 0.0)

    def mirrored(self) -> "Moments":
        """The moments of 1 - x."""
        total = self.count - self.total
        return Moments(self.count, total, total - self.total + self.squares)

    def two_points(self) -> tuple[float, float]:
        """The share and value of the non-zero point in the law on {0, t} with these moments."""
        value = self.mean + self.variance / self.mean
        return self.mean / value, value


def information(seen: Moments, null: float) -> float:
    """Evidence per trial that the best bet in hindsight gains against `mean <= null`."""
    if seen.mean <= max(null, 0):
        return 0.0
    if null <= 0:
        return math.inf
    share, value = seen.two_points()
    losing = (1 - share) * math.log((1 - share) / (1 - null / value)) if share < 1 else 0.0
    return max(share * math.log(share * value / null) + losing, 0.0)


class Bets:
    """A fixed mixture of gamblers who bet that the mean is above some value."""

    def __init__(self, near: float) -> None:
        """`near` is the null that matters most. It affects power, never validity."""
        typical = math.log(min(max(0.6 * near, 1e-8), 0.6))
        weights = 1 / (1 + ((_LOG_ODDS - typical) / 2.2) ** 2) ** 1.5
        self._log_weights = np.log(weights / weights.sum())

    def evidence(self, seen: Moments, null: float) -> float:
        """A lower bound on the log of the gamblers' wealth, exact for values 0 and 1."""
        if null < 0 or (null == 0 and seen.total > 0):
            return math.inf
        if seen.mean <= null:
            return -math.inf
        share, value = seen.two_points()
        winning = np.log1p(_STAKES * min(value / null - 1, 1e300))
        logs = self._log_weights + seen.count * (share * winning + (1 - share) * _LOG_KEPT)
        top = logs.max()
        return float(top + math.log(np.exp(logs - top).sum()))

    def lower_limit(self, seen: Moments, level: float) -> float:
        """The largest null that is rejected at `level`."""
        rejected, standing = 0.0, seen.mean
        for _ in range(60):
            if standing - rejected <= 1e-5 * min(standing, seen.mean - standing):
                break
            middle = (rejected + standing) / 2
            if self.evidence(seen, middle) >= -math.log(level):
                rejected = middle
            else:
                standing = middle
        return rejected

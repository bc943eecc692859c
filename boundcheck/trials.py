"""Running a comparison's samplers and keeping the tally.

Every trial is mapped to [0, 1] so that larger is worse, and the claim reads `mean <= bound`.
"""

from dataclasses import dataclass

import numpy as np

from .errors import ClaimError
from .evidence import Moments
from .quantities import Comparison
from .rounding import RESIDUE, to_float
from .samplers import DOUBT, Floats
from .sources import Source

BATCH_WORK = 1_000_000  # caps memory: an array with one float per unit takes 8 MB
BATCH_TRIALS = 32_768
CALL_WORK = 3000  # Python's overhead for one batch
KEPT_VALUES = 20_000

# Freeing one large block teaches glibc to keep batch-sized ones, which saves a page fault per page.
np.empty(30_000_000, np.uint8)

IGNORES_RNG = "the sampler ignores its rng; draw all randomness from it"


@dataclass
class RngUse:
    """Whether a claim's samplers ever ran, and ever drew from their generator."""

    ran: bool = False
    drew: bool = False


def _drawn(rng: np.random.Generator) -> float:
    """SFC64 counts the numbers it has produced, which measures work without a clock."""
    bits = rng.bit_generator
    spawned: int = getattr(bits.seed_seq, "n_children_spawned", 0)
    state = bits.state
    # A few small draws can come wholly from the unused half of an earlier number.
    return int(state["state"]["state"][3]) - int(state["has_uint32"]) / 2 + spawned


class Tally:
    def __init__(self, comparison: Comparison, rng: np.random.Generator, use: RngUse) -> None:
        self.comparison, self._rng, self._use = comparison, rng, use
        sign = comparison.sign
        self._right = {source: weight for weight, source in comparison.right.terms}
        self._weights: dict[Source, float] = {}
        for side, quantity in ((sign, comparison.left), (-sign, comparison.right)):
            for weight, source in quantity.terms:
                self._weights[source] = self._weights.get(source, 0.0) + side * weight
        ends = [sorted(w * end for end in s.within or (0, 1)) for s, w in self._weights.items()]
        self._low = sum(low for low, _ in ends)
        self.width = (sum(high for _, high in ends) - self._low) or 1.0
        limit = sign * to_float(comparison.right.constant - comparison.left.constant)
        bound = (limit - self._low) / self.width
        self.bound = 0.0 if -RESIDUE < bound < 0 else bound
        self.declared = all(source.cost is not None for source in self._weights)
        self._costs = {s: max(to_float(s.cost or 0), s.overhead) for s in self._weights}
        self.least = self.most = Moments()  # differ only where events are estimated
        self.doubt = 0.0
        self.trials = 0  # rejected ones included
        self.work = 0.0
        self.values: list[Floats] = []  # a sample of the numbers behind a threshold event
        self._right_total = 0.0

    @property
    def cost(self) -> float:
        return sum(self._costs.values())

    @property
    def largest_batch(self) -> int:
        if not (self.declared or self.trials):
            return 2  # enough to learn the cost
        return max(1, min(BATCH_TRIALS, int(BATCH_WORK / self.cost)))

    @property
    def right_mean(self) -> float:
        """The sampled part of the right-hand side."""
        return self._right_total / max(self.least.count, 1)

    def shown(self, unit: float) -> float:
        """A point of [0, 1] in the claim's own terms."""
        value = self.comparison.sign * (self._low + unit * self.width)
        return value + to_float(self.comparison.left.constant)

    def run(self, trials: int) -> None:
        """One batch of at most `largest_batch` trials."""
        batches = {}
        for source, weight in self._weights.items():
            before = _drawn(self._rng)
            batch = batches[source] = source.draw(self._rng, trials, weight > 0, self.bound == 0)
            drawn = _drawn(self._rng) - before
            varied = batch.low if batch.raw is None else batch.raw
            if not drawn and (varied != varied[:1]).any():
                raise ClaimError(IGNORES_RNG)
            self._use.ran, self._use.drew = True, self._use.drew or drawn > 0
            if source.cost is None:
                self._costs[source] = source.overhead + drawn / trials
        self.trials += trials
        self.work += CALL_WORK + trials * self.cost

        count = min(len(batch.low) for batch in batches.values())
        least = most = np.full(count, -self._low)
        doubt = 0.0
        for source, batch in batches.items():
            weight, low, high = self._weights[source], batch.low[:count], batch.high[:count]
            doubt += abs(weight) * DOUBT * (batch.low is not batch.high)
            low, high = (low, high) if weight > 0 else (high, low)
            least = least + weight * low
            most = most + weight * high if doubt else least
            if source in self._right:
                self._right_total += self._right[source] * float(low.sum())
            if batch.raw is not None and count:
                self._keep(batch.raw)
        if len(batches) > 1:  # terms that should cancel must not break a bound at the range's end
            least = np.where(least < RESIDUE * self.width, 0, least)
        self.doubt = max(self.doubt, doubt / self.width)
        self.least = self.least.including((least / self.width).clip(0, 1))
        self.most = (
            self.most.including((most / self.width).clip(0, 1)) if self.doubt else self.least
        )

    def _keep(self, raw: Floats) -> None:
        if self.bound == 0:
            self.values.append(np.array([raw.min(), raw.max()]))
        elif self.least.count < KEPT_VALUES:
            self.values.append(raw)

"""The sequential test of a sampled comparison."""

import math
from functools import cached_property

import numpy as np

from .evidence import Bets, information
from .measuring import Test, finite
from .quantities import Comparison
from .results import Case, Outcome
from .rounding import RESIDUE, to_float
from .settings import DECIDE_LEVEL
from .trials import RngUse, Tally

TO_HOLD = -math.log(DECIDE_LEVEL)
MIXTURE_PRICE = 2.5  # evidence typically lost by not knowing the best bet in advance
FIRST_PROBE = 64
POLISHED = 50_000  # trials that give an interval as narrow as a reader needs
CLEARLY_SAFE = -3.0


class SequentialTest(Test):
    def __init__(
        self, comparison: Comparison, level: float, rng: np.random.Generator, use: RngUse
    ) -> None:
        super().__init__(comparison, level)
        self.tally = tally = Tally(comparison, rng, use)
        self.cost = tally.cost
        self.certain = tally.bound <= 0
        if comparison.tolerance is not None:
            self._tolerance = comparison.tolerance / tally.width
        elif comparison.right.terms or comparison.right.constant == 0:
            self._tolerance = 0.0
        else:
            self._tolerance = 0.1 * min(tally.bound, 1 - tally.bound)

    @cached_property
    def _against(self) -> Bets:
        return Bets(self.tally.bound)

    @cached_property
    def _in_favour(self) -> Bets:
        return Bets(1 - self.tally.bound)

    def _missing_to_violate(self) -> float:
        tally = self.tally
        evidence = self._against.evidence(tally.least, tally.bound + tally.doubt)
        return -math.log(self.level) - evidence

    def _missing_to_stay_below(self, limit: float) -> float:
        tally = self.tally
        return TO_HOLD - self._in_favour.evidence(tally.most.mirrored(), 1 - limit + tally.doubt)

    def _gain_to_violate(self) -> float:
        return information(self.tally.least, self.tally.bound + self.tally.doubt)

    def _gain_to_stay_below(self, limit: float) -> float:
        return information(self.tally.most.mirrored(), 1 - limit + self.tally.doubt)

    @property
    def outcome(self) -> Outcome:
        bound = self.tally.bound
        if self._missing_to_violate() <= 0:
            return "violated"
        if self._missing_to_stay_below(bound) <= 0:
            return "holds"
        near = self._missing_to_stay_below(bound + self._tolerance) <= 0
        # In a very wide range, the tolerance could cover an excess that is plain to see.
        plainly_over = self.tally.least.mean > bound + 5 * self._error(floor=RESIDUE)
        return "tight" if near and not plainly_over else "undecided"

    def _run(self, wanted: float) -> None:
        tally = self.tally
        if self.certain:
            # Fixed batches let a confirmation and a replay meet the very trial that failed.
            wanted = max(tally.trials, min(FIRST_PROBE, 20_000 / tally.cost))
        tally.run(max(1, int(min(wanted, tally.largest_batch))))
        self.work, self.cost = tally.work, tally.cost

    def learn_cost(self) -> None:
        if not self.tally.declared:
            self._run(2)

    def probe(self, work: float) -> None:
        tally = self.tally
        while (left := (work - self.work) / self.cost) >= max(1, tally.trials / 2):
            self._run(min(left, max(FIRST_PROBE, 2000 / self.cost, 7 * tally.trials)))
            if tally.trials >= FIRST_PROBE and not CLEARLY_SAFE < self.lean < 6:
                break

    def advance(self, work: float, *, polish: float = 0) -> None:
        tally, limit, floor = self.tally, self.work + work, self.work + polish
        while (left := (limit - self.work) / self.cost) >= 1:
            wrong_side = tally.least.mean > tally.bound or tally.bound < 0
            if wrong_side:
                missing, gain = self._missing_to_violate(), self._gain_to_violate()
            else:
                missing = self._missing_to_stay_below(tally.bound)
                gain = self._gain_to_stay_below(tally.bound)
            # A mere suspect is tested again, so its interval is not worth narrowing.
            final = not wrong_side or (self.level < DECIDE_LEVEL and not self.certain)
            if missing > 0 or not tally.trials:
                # Go part of the predicted way, so that little is drawn past the decision.
                ahead = 0.6 * missing / gain if 0 < gain < math.inf else math.inf
                wanted = min(max(ahead, tally.trials / 20, 4), max(tally.trials, 12))
            elif final and self.work < floor and tally.least.count < POLISHED:
                wanted = min((floor - self.work) / self.cost + 1, POLISHED)
            else:
                break
            self._run(min(wanted, left))

    def _error(self, floor: float = 0) -> float:
        """A standard error that is not zero when no trial has differed from the others."""
        seen = self.tally.least
        return math.sqrt(seen.variance / max(seen.count, 1)) or floor or 1 / max(seen.count, 1)

    @property
    def lean(self) -> float:
        tally = self.tally
        if tally.bound < 0:
            return math.inf
        if tally.least.mean > tally.bound:
            return math.sqrt(2 * tally.least.count * self._gain_to_violate())
        return -math.sqrt(2 * tally.least.count * self._gain_to_stay_below(tally.bound))

    @property
    def trials_needed(self) -> float:
        """Trials in all for an outcome other than `undecided`, were the estimate to stay."""
        tally = self.tally
        room = tally.bound + self._tolerance - tally.doubt
        gain = room if tally.most.total == 0 else self._gain_to_stay_below(room + tally.doubt)
        gain = max(gain, self._gain_to_violate() * TO_HOLD / -math.log(self.level))
        per_accepted = (tally.trials + 1) / (tally.least.count + 1)
        return per_accepted * (TO_HOLD + MIXTURE_PRICE) / gain if gain > 0 else math.inf

    @property
    def work_needed(self) -> float:
        return self.trials_needed * self.cost

    def _sides(self, unit: float) -> tuple[float, float]:
        right = self.tally.right_mean
        return self.tally.shown(unit) + right, to_float(self.comparison.right.constant) + right

    @property
    def score(self) -> float:
        seen, slack = self.tally.least, self._slack() or 0.0
        if self.certain:
            return slack + 2 * (seen.total > 0)
        if not seen.count:
            return 0.0
        cautious = max(seen.mean - self._error(), 0.0)
        # Where no failure is ever seen, the slack still shows the way.
        return self.closeness(*self._sides(cautious)) + 0.01 * min(slack, 2)

    def _slack(self) -> float | None:
        claim, event = self.comparison, self.comparison.event
        if event is None or event.threshold is None or not self.tally.values:
            return None
        above, limit = event.threshold.above, to_float(event.threshold.limit)
        bound = min(max(to_float(claim.right.constant), 0.0), 1.0)
        values = np.concatenate(self.tally.values)
        rank = round((1 - bound if above else bound) * (len(values) - 1))
        quantile = float(np.partition(values, rank)[rank])
        small, large = (quantile, limit) if above == (claim.sign > 0) else (limit, quantile)
        return finite(small / large) if small >= 0 and large > 0 else None

    def report(self) -> Case:
        tally, claim, outcome = self.tally, self.comparison, self.outcome
        low = max(self._against.lower_limit(tally.least, self.level) - tally.doubt, 0.0)
        high = 1 - self._in_favour.lower_limit(tally.most.mirrored(), DECIDE_LEVEL)
        high = min(high + tally.doubt, 1.0)
        # The bisection rounds outwards, but the outcome's own evidence is exact.
        if outcome == "violated":
            low = max(low, math.nextafter(tally.bound, 1))
        elif outcome == "holds":
            high = min(high, tally.bound)
        middle = (tally.least.mean + tally.most.mean) / 2
        slack = self._slack()
        ratios = [finite(claim.ratio(*self._sides(unit))) for unit in (middle, low)]
        if self.certain:
            ratios = [slack, slack]
        return Case(
            outcome,
            tally.shown(middle) if tally.least.count else None,
            [*sorted(map(tally.shown, (low, high)))],
            finite(claim.right.constant),
            tally.trials,
            relation=claim.relation,
            ratio=ratios[0] if tally.least.count else None,
            least_ratio=ratios[1],
            slack=slack,
            note=self._note(outcome, (high - tally.bound) * tally.width),
        )

    def _extremes(self) -> str:
        event = self.comparison.event
        if event is None or event.threshold is None:
            return ""
        values = np.concatenate(self.tally.values)
        limit = to_float(event.threshold.limit)
        extremes = f"{values.min():.10g} to {values.max():.10g}"
        return f"; values ran from {extremes}, and the limit is {limit:.10g}"

    def _note(self, outcome: Outcome, excess: float) -> str:
        if outcome == "tight":
            if self.certain and self.comparison.event:
                return f"no trial failed, so failures are rarer than {excess:.2g}"
            return f"an excess of up to {excess:.2g} is still possible"
        if outcome == "violated" and self.tally.bound == 0 and self.comparison.event:
            return f"{self.tally.least.total:,.0f} of the trials failed{self._extremes()}"
        if outcome != "undecided":
            return ""
        if self.tally.trials and not self.tally.least.count:
            return "no trial met the condition"
        if self._tolerance == 0 and self.comparison.tolerance is None:
            return "a bound of 0, or one between two quantities, needs a tolerance"
        if math.isinf(self.trials_needed):
            return "more trials would not decide it"
        return (
            f"deciding it would take about {max(self.trials_needed, self.tally.trials):.2g} trials"
        )

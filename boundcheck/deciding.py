"""From cases to a verdict: search, decide, shrink and confirm."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from .cases import Cases, Instance
from .errors import ClaimError
from .measuring import Test
from .results import INFORMATIVE, Case, Result
from .search import Candidate, Search
from .settings import CONFIRM_LEVEL, DECIDE_LEVEL, ENOUGH_CASES
from .shrinking import shrink
from .trials import IGNORES_RNG

WORTH_PURSUING = 1.5  # standard errors on the wrong side


class _Refuted(Exception):
    pass


class Decision:
    """One claim's way to its verdict."""

    def __init__(self, cases: Cases) -> None:
        self.cases, self.confirmations = cases, 0
        self._claim, self._budget = cases.claim, cases.budget
        self._search = Search(cases)
        self._reserve = cases.budget.reserve
        self._decided: dict[int, Case] = {}
        self._open: dict[int, tuple[Instance, Test]] = {}  # undecided, and worth more trials

    def everything(self, stored: Sequence[str]) -> Result:
        cases, budget = self.cases, self._budget
        pins = range(len(self._claim.pinned) if cases.settings.pinned else 0)
        with suppress(_Refuted):
            for instance in filter(None, map(cases.named, stored)):
                self._decide(instance, budget.decide, simple=True)
            for instance in map(cases.pinned, pins):
                self._decide(instance, budget.decide / 4, simple=True, precise=True)
            self._search.run()
            self._decide_chosen()
            self._decide_until_enough()
        return self._result()

    def replay(self, draw: str) -> Result:
        instance = self.cases.named(draw)
        if instance is None:
            return self._claim.result("inconclusive", message="the claim now rejects this case")
        test = self.cases.start(instance, "confirm")
        case = instance.unmeasured(test) if isinstance(test, str) else self._confirm(instance)
        if case.outcome == "violated":
            return self._claim.result("refuted", cases=[case], confirmations=1)
        message = f"this case is not violated ({case.outcome}); one case cannot support a claim"
        return self._claim.result("inconclusive", cases=[case], message=message)

    def _decide_chosen(self) -> None:
        budget, candidates = self._budget, self._search.candidates
        large, small = budget.decide * 0.7 / budget.closest, budget.decide * 0.3 / budget.spread
        leaning = [c for c in candidates if c.proved or c.lean > WORTH_PURSUING]
        leaning.sort(key=lambda c: (not c.proved, -c.lean))
        by_score = sorted((c for c in candidates if c.score > 0), key=lambda c: -c.score)
        spread = [c for c in candidates if c.fresh and c.work_needed <= small]
        if len(candidates) < ENOUGH_CASES:
            spread, small = candidates, large
        for candidate in leaning[: budget.closest // 2] + by_score[: budget.closest]:
            self._decide_candidate(candidate, large, precise=True)
        fresh = [c for c in candidates if c.fresh]
        if 2 * len(spread) < len(fresh):  # or only the cheapest corner would be decided
            for candidate in [c for c in fresh if small < c.work_needed <= large][:2]:
                self._decide_candidate(candidate, large)
        for candidate in spread[: budget.spread]:
            if self._informative() >= ENOUGH_CASES and any(c.fit for c in self._decided.values()):
                break  # a growth rate takes many measurements
            self._decide_candidate(candidate, small)

    def _decide_until_enough(self) -> None:
        """Spend the reserve on the cases that are cheapest to decide."""
        for _ in range(4 * self._budget.spread):
            if self._informative() >= ENOUGH_CASES:
                return
            options = list(self._options())
            if not options:
                return
            needed, identity, candidate = min(options, key=lambda option: option[0])
            if needed > self._reserve:
                return
            work = min(max(1.5 * needed, self._budget.decide / 20), self._reserve)
            self._reserve -= work
            if candidate is not None:
                self._decide_candidate(candidate, work)
            else:
                instance, test = self._open[identity]
                self.cases.current = instance
                test.advance(work)
                self._conclude(instance, test, simple=instance.pin is not None)

    def _options(self) -> Iterator[tuple[float, int, Candidate | None]]:
        for identity, (_, test) in self._open.items():
            # The estimate is noisy near the bound, so move in steps.
            step = min(max(test.work_needed - test.work, test.work / 2), 2 * test.work)
            yield step if test.work_needed < 100 * self._reserve else math.inf, identity, None
        for candidate in self._search.candidates:
            if candidate.identity not in self._decided:
                yield candidate.work_needed, candidate.identity, candidate

    def _decide_candidate(self, candidate: Candidate, work: float, precise: bool = False) -> None:
        if candidate.identity in self._decided:
            return
        instance = self._search.instance(candidate)
        if candidate.proved:
            self._pursue(instance, 0, simple=False)
        self._decide(instance, work, precise=precise)

    def _decide(
        self, instance: Instance, work: float, *, simple: bool = False, precise: bool = False
    ) -> None:
        cases = self.cases
        if instance.identity in self._decided:
            return
        test = cases.start(instance, "decide")
        if isinstance(test, str):
            self._decided[instance.identity] = instance.unmeasured(test)
            return
        if len(self._decided) < 3:
            cases.require_repeatable(instance)
        work = instance.trials * test.cost if instance.trials else work
        test.advance(work, polish=precise * work / 4)
        while test.outcome != "violated" and test.lean > WORTH_PURSUING:
            before = test.work
            test.advance(min(test.work, self._reserve / 2))
            self._reserve -= test.work - before
            if test.work < 1.2 * before or not before:
                break
        self._conclude(instance, test, simple)

    def _conclude(self, instance: Instance, test: Test, simple: bool) -> None:
        self._open.pop(instance.identity, None)
        case = instance.labelled(test.report())
        if case.outcome == "violated":
            self._pursue(instance, test.work, simple or case.fit is not None)
            note = f"it looked violated at level {DECIDE_LEVEL:g}, but that was not confirmed"
            case = replace(case, outcome="undecided", note=note, sketch=[])
        elif case.outcome == "undecided":
            self._open[instance.identity] = instance, test
        self._decided[instance.identity] = case

    def _pursue(self, suspect: Instance, work_to_see: float, simple: bool) -> None:
        """Shrink and confirm. Returns only if fresh trials do not bear the violation out."""
        attempts = [suspect]
        if not simple and self.cases.settings.shrink:
            small = shrink(self.cases, suspect, work_to_see)
            attempts = [suspect] if small is suspect else [small, suspect]
        for instance in attempts:
            if self.confirmations < self.cases.settings.confirmations:
                case = self._confirm(instance)
                if case.outcome == "violated":
                    self._decided[instance.identity] = case
                    raise _Refuted

    def _confirm(self, instance: Instance) -> Case:
        cases = self.cases
        self.confirmations += 1
        cases.require_repeatable(instance)
        certain = cases.test(instance, "confirm").certain
        # Where one failed trial is proof, look again on the streams that could have shown it.
        for stage in ("probe", "decide") if certain else ("confirm",):
            test = cases.test(instance, stage, CONFIRM_LEVEL)
            test.learn_cost()
            own = 4 * (instance.trials or 0) * test.cost
            test.advance(max(self._budget.confirm, own), polish=self._budget.decide / 10)
            if test.outcome == "violated":
                break
        return instance.labelled(test.report())

    def _informative(self) -> int:
        return sum(case.outcome in INFORMATIVE for case in self._decided.values())

    def _result(self) -> Result:
        search, use = self._search, self.cases.rng_use
        if use.ran and not use.drew and not search.seen:
            search.run()  # a pinned counterexample may be degenerate where other cases are not
        if use.ran and not use.drew:
            self.cases.current = None
            raise ClaimError(f"{IGNORES_RNG}, or use exact() for a value that is not random")
        decided = list(self._decided.values())
        result = self._claim.result(
            "refuted",
            cases=decided,
            searched=len(search.seen),
            skipped={reason: count for reason, count in sorted(search.skipped.items()) if count},
            confirmations=self.confirmations,
        )
        if result.counterexample:
            return result
        shown = {case.draw for case in decided}
        decided += [case for case in search.skipped_examples if case.draw not in shown]
        distinct = len({*search.seen, *self._decided})
        needed = min(ENOUGH_CASES, max(distinct, 1)) if search.exhausted else ENOUGH_CASES
        if self._informative() >= needed:
            return replace(result, verdict="supported")
        reasons = [f"{count} {why.replace('_', ' ')}" for why, count in result.skipped.items()]
        if undecided := [case for case in decided if case.outcome == "undecided"]:
            reasons.append(f"{len(undecided)} undecided ({undecided[0].note})")
            reasons.append("more effort, a pin with trials= or a wider tolerance may decide it")
        message = f"{self._informative()} informative cases, {needed} needed; {', '.join(reasons)}"
        return replace(result, verdict="inconclusive", message=message.rstrip("; "))

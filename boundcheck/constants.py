"""The best constant: how far a bound can be tightened before it is refuted."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from . import store
from .cases import Cases, Instance
from .checking import examine
from .claims import Claim
from .display import line, measurement, parameters
from .quantities import Comparison
from .results import Case
from .settings import Settings, choose_seed

LARGEST = 2.0**20
CASES = 3
STEPS = 16
# All the tests together then refute a true tightening with probability under 1e-9.
LEVEL = 1e-9 / (2 * CASES * (STEPS + 1))


@dataclass(frozen=True, repr=False)
class Constant:
    claim: str
    factor: float | None  # None if no tightening was refuted
    of: str = "bound"  # or "limit", the ε inside the event
    case: Case | None = None  # against the tightened bound
    message: str = ""
    error: bool = False

    def __repr__(self) -> str:
        if self.factor is None or self.case is None:
            return f"{self.claim}: no factor found\n{line('cause', self.message)}"
        what = "its bound" if self.of == "bound" else "the limit in its event"
        lines = [f"{self.claim}: refuted once {what} is tightened by {self.factor:.4g}"]
        lines += [
            line("case", parameters(self.case.params)),
            line("observed", measurement(self.case)),
        ]
        return "\n".join(filter(None, [*lines, line("", self.case.note)]))


def best_constant(claim: Claim, *, seed: int | None = None, profile: str = "quick") -> Constant:
    """The smallest factor found by which tightening the claim's bound makes it false.

    For `quantity <= C * rate`, the true constant is at least `C / factor`, with confidence
    1 - 1e-9. A factor below 1 means that the claim is false as it stands.
    """
    stored = store.load(store.DEFAULT, claim.id)
    return find_constant(claim, Settings(choose_seed(seed, profile), profile), stored)


def find_constant(claim: Claim, settings: Settings, stored: Sequence[str]) -> Constant:
    result = examine(claim, replace(settings, shrink=False), stored)
    measured = [case for case in result.cases if case.estimate is not None]
    if not measured:
        return Constant(claim.id, None, message=result.message, error=result.verdict == "error")
    cases = Cases(claim, settings)
    count = 1 if result.approximate else CASES  # a growth rate is slow to measure
    ways = [("bound", Comparison.tightened, lambda c: (c.least_ratio or 0, c.ratio or 0))]
    if any(case.slack is not None for case in measured):
        ways.append(("limit", Comparison.limit_tightened, lambda c: (c.slack or 0, 0)))
    for name, tighten, closeness in ways:
        best = Constant(claim.id, None, name)
        for case in sorted(measured, key=closeness, reverse=True)[:count]:
            instance = cases.named(case.draw)
            assert instance is not None
            if found := _bisect(cases, instance, tighten, best.factor or LARGEST):
                best = Constant(claim.id, found[0], name, found[1])
        if best.factor is not None:
            return best
    message = f"no case breaks the bound even when it is tightened by {LARGEST:.0g}"
    return Constant(claim.id, None, message=message)


def _bisect(
    cases: Cases,
    instance: Instance,
    tighten: Callable[[Comparison, float], Comparison],
    too_tight: float,
) -> tuple[float, Case] | None:
    def violation(factor: float) -> Case | None:
        assert instance.comparison is not None
        tighter = replace(instance, comparison=tighten(instance.comparison, factor))
        test = cases.test(tighter, "constant", LEVEL)
        if test.vacuous:
            return None
        test.advance(cases.budget.decide / 4)
        return tighter.labelled(test.report()) if test.outcome == "violated" else None

    if not (case := violation(too_tight)):
        return None
    standing = 1 / LARGEST
    for _ in range(STEPS):
        middle = math.sqrt(standing * too_tight)
        if found := violation(middle):
            too_tight, case = middle, found
        else:
            standing = middle
        if case.trials and too_tight < 1.005 * standing:
            break
    return too_tight, case

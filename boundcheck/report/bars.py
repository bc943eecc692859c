"""Which cases to show, and where each one's interval lies against its bound."""

from dataclasses import dataclass, replace

from ..results import Case, Result
from ..rounding import equal

MOST_CASES = 6
MOST_OPEN = 2
ROOM = 0.25  # the least room beside the bound, as a share of the rest of the bar


def telling(result: Result) -> list[Case]:
    """The counterexample or closest case, then the runners-up and the likeliest open cases."""
    tightest = result.tightest

    def closest(cases: list[Case]) -> list[Case]:
        others = [case for case in cases if case is not tightest]
        return sorted(
            others, key=lambda c: (-(c.least_ratio or 0), -(c.ratio or 0), -(c.slack or 0))
        )

    if result.counterexample:
        return [result.counterexample]
    first = [tightest] if tightest else []
    undecided = closest([case for case in result.cases if case.outcome == "undecided"])[:MOST_OPEN]
    decided = (first + closest(result.informative))[: MOST_CASES - len(undecided)]
    return decided + undecided or result.cases[:MOST_OPEN]


@dataclass(frozen=True)
class Bar:
    """Positions in percent of the width."""

    low: float
    estimate: float
    high: float
    bound: float
    origin: float
    origin_value: int
    upper: bool  # values to the right of the bound break it


def tied(case: Case) -> bool:
    """A computed value that differs from its bound by rounding alone."""
    if case.trials or case.outcome == "violated" or case.estimate is None or case.bound is None:
        return False
    return case.estimate != case.bound and equal(case.estimate, case.bound)


def bar(case: Case) -> Bar | None:
    """A linear scale from 0, or from 1 for a bound such as `success >= 0.99`."""
    if case.estimate is None or case.bound is None:
        return None
    if tied(case):
        return bar(replace(case, estimate=case.bound, interval=[case.bound] * 2))
    if case.estimate == case.bound and case.bound in (0, 1):
        return None  # as when no trial fails: there is no distance to draw
    upper = "<" in case.relation
    known = [case.estimate, case.bound, *(end for end in case.interval if end is not None)]
    origin = int(not upper and 0.5 < case.bound < 1 and max(known) <= 1)
    unit = max(abs(value) for value in [origin, *known]) or 1  # so that nothing overflows
    scaled = [value / unit for value in [origin, *known]]
    left, right, bound = min(scaled), max(scaled), scaled[2]
    room = ROOM * (right - left) or 1
    left, right = min(left, bound - room), max(right, bound + room)

    def place(value: float | None, unbounded: float = 0) -> float:
        if value is None:
            return unbounded
        return round(100 * (value / unit - left) / (right - left), 1)

    low, high = place(case.interval[0], 0), place(case.interval[1], 100)
    return Bar(low, place(case.estimate), high, place(case.bound), place(origin), origin, upper)

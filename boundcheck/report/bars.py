"""Which cases to show, and where each one's interval lies against its bound."""

from dataclasses import dataclass

from ..results import Case, Result

MOST_CASES = 6
MOST_OPEN = 2
FAILING_SIDE = 0.25  # the least room past the bound, as a share of the rest of the bar


def telling(result: Result) -> list[Case]:
    """The counterexample or closest case, then the runners-up and the likeliest open cases."""

    def closest(cases: list[Case]) -> list[Case]:
        others = [case for case in cases if case is not result.tightest]
        return sorted(
            others, key=lambda c: (-(c.least_ratio or 0), -(c.ratio or 0), -(c.slack or 0))
        )

    if result.counterexample:
        return [result.counterexample]
    first = [result.tightest] if result.tightest else []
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


def bar(case: Case) -> Bar | None:
    """A linear scale from 0, or from 1 for a bound such as `success >= 0.99`."""
    if case.estimate is None or case.bound is None:
        return None
    upper = "<" in case.relation
    known = [case.estimate, case.bound, *(end for end in case.interval if end is not None)]
    origin = int(not upper and case.bound > 0.5 and max(known) <= 1)
    unit = max(abs(value) for value in [origin, *known]) or 1  # so that nothing overflows
    scaled = [value / unit for value in [origin, *known]]
    left, right, bound = min(scaled), max(scaled), scaled[2]
    room = FAILING_SIDE * (right - left) or 1
    left, right = (left, max(right, bound + room)) if upper else (min(left, bound - room), right)

    def place(value: float | None, unbounded: float = 0) -> float:
        if value is None:
            return unbounded
        return round(100 * (value / unit - left) / (right - left), 1)

    low, high = place(case.interval[0], 0), place(case.interval[1], 100)
    return Bar(low, place(case.estimate), high, place(case.bound), place(origin), origin, upper)

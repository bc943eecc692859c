"""Spending a time budget: which claim gets another round, and how rounds add up."""

from dataclasses import replace

from .results import INFORMATIVE, Result
from .settings import CONFIRMATIONS, ENOUGH_CASES, Settings, derive

MOST_ROUNDS = 40


def round_settings(base: Settings, earlier: Result | None) -> Settings:
    """Rounds start small and double. All of a claim's rounds share its ten confirmations."""
    done = earlier.rounds if earlier else 0
    first = 1 / 8 if base.profile == "nightly" else 1
    return replace(
        base,
        seed=derive(base.seed, done) % 2**32 if done else base.seed,
        effort=base.effort * first * 2 ** min(done, 4),
        confirmations=CONFIRMATIONS - (earlier.confirmations if earlier else 0),
    )


def priority(result: Result, seconds: float) -> float:
    """The worth of another second on this claim. Zero where it can buy nothing."""
    undecided = sum(case.outcome == "undecided" for case in result.cases)
    settled = result.searched <= len(result.informative) and all(
        case.outcome == "holds" for case in result.cases
    )
    spent = result.rounds >= MOST_ROUNDS or result.confirmations >= CONFIRMATIONS
    if result.verdict in ("refuted", "error") or settled or spent:
        return 0.0
    tight = 0.0 if result.approximate else min(result.tightness or 0, 1) ** 2
    little_explored = 0.0 if result.approximate else 100 / (100 + result.searched)
    open_share = undecided / max(len(result.cases), 1) + 2 * (not result.as_expected)
    return (0.05 + tight + open_share + little_explored) / (seconds + 0.5)


def merge(earlier: Result, later: Result) -> Result:
    totals = replace(
        later,
        rounds=earlier.rounds + 1,
        confirmations=earlier.confirmations + later.confirmations,
    )
    if later.verdict in ("refuted", "error"):
        return totals
    cases = {repr(case.params): case for case in earlier.cases}
    for case in later.cases:
        known = cases.get(repr(case.params))
        if known is None or known.outcome not in INFORMATIVE:
            cases[repr(case.params)] = case
    repeated = later.searched == earlier.searched  # the same few cases again
    merged = replace(
        totals,
        cases=list(cases.values()),
        searched=later.searched + earlier.searched * (not repeated),
    )
    if "supported" in (earlier.verdict, later.verdict) or len(merged.informative) >= ENOUGH_CASES:
        return replace(merged, verdict="supported", message="")
    return merged

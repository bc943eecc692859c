"""What a check found. These are plain data, and the results file is their JSON form."""

from dataclasses import dataclass, field
from typing import Any, Literal

Outcome = Literal["holds", "tight", "violated", "undecided", "vacuous", "too_costly"]
Verdict = Literal["refuted", "supported", "inconclusive", "error"]
Grade = Literal["substantive", "edge", "misprint"]

INFORMATIVE = ("holds", "tight")


@dataclass(frozen=True)
class Erratum:
    """Why a printed statement is false, and how to mend it."""

    grade: Grade
    explanation: str
    repair: str
    repaired_by: str  # the repaired claim: its id, or its name if it is in the same file


@dataclass(frozen=True)
class Fit:
    """The measurements behind a growth rate."""

    epsilons: list[float]
    values: list[float]
    logs: float  # the power of ln(1/ε) divided out before fitting
    intercept: float


@dataclass(frozen=True)
class Case:
    outcome: Outcome
    estimate: float | None = None
    interval: list[float | None] = field(default_factory=lambda: [None, None])
    bound: float | None = None
    trials: int = 0
    params: dict[str, Any] = field(default_factory=dict)
    relation: str = "<="
    ratio: float | None = None  # observed over bound; bound over observed for a lower bound
    least_ratio: float | None = None  # the same at the interval's safe end
    slack: float | None = None  # the quantile that the bound speaks of, over the event's limit
    note: str = ""
    draw: str = ""  # regenerates the case
    fit: Fit | None = None
    sketch: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True, repr=False)
class Result:
    id: str
    source: str
    expected: Verdict
    verdict: Verdict
    cases: list[Case] = field(default_factory=list)
    statement: str = ""
    group: str = ""  # the chapter of a built-in claim, else the file
    message: str = ""  # the cause of an error or an inconclusive verdict
    witness: bool = False
    erratum: Erratum | None = None
    gap: str = ""
    searched: int = 0  # distinct cases drawn
    skipped: dict[str, int] = field(default_factory=dict)  # vacuous, too_costly, filtered
    confirmations: int = 0
    rounds: int = 1
    replay: str = ""

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.expected

    @property
    def counterexample(self) -> Case | None:
        return next((case for case in self.cases if case.outcome == "violated"), None)

    @property
    def informative(self) -> list[Case]:
        return [case for case in self.cases if case.outcome in INFORMATIVE]

    @property
    def tightest(self) -> Case | None:
        """The counterexample, or the case known to come closest: a lucky estimate does not win."""
        return self.counterexample or max(
            self.informative,
            key=lambda case: (case.least_ratio or 0, case.ratio or 0, case.slack or 0),
            default=None,
        )

    @property
    def tightness(self) -> float | None:
        return self.tightest.ratio if self.tightest else None

    @property
    def slack(self) -> float | None:
        return max((c.slack for c in self.informative if c.slack is not None), default=None)

    @property
    def approximate(self) -> bool:
        return any(case.fit for case in self.cases)

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The least and greatest value of each numeric parameter among the informative cases."""
        seen: dict[str, list[float]] = {}
        for case in self.informative:
            for name, value in case.params.items():
                if type(value) in (int, float):
                    seen.setdefault(name, []).append(value)
        return {name: (min(values), max(values)) for name, values in seen.items()}

    def __repr__(self) -> str:
        from .display import describe

        return describe(self)

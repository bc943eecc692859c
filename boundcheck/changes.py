"""What changed since an earlier run."""

from collections.abc import Sequence
from dataclasses import dataclass

from .results import Result

NOTICEABLE = 0.02


@dataclass(frozen=True)
class Change:
    claim: str
    text: str


def changes(earlier: Sequence[Result], later: Sequence[Result]) -> list[Change]:
    """Changed verdicts first, then the bounds that came closer to failing by more than noise."""
    before = {result.id: result for result in earlier}
    verdicts, closer = [], []
    for result in later:
        if (old := before.get(result.id)) is None:
            verdicts.append(Change(result.id, f"new, {result.verdict}"))
        elif old.verdict != result.verdict:
            verdicts.append(Change(result.id, f"was {old.verdict}, now {result.verdict}"))
        elif result.verdict == "supported" and (case := result.tightest) and case.ratio:
            was = old.tightness or 0
            if (case.least_ratio or 0) > was + NOTICEABLE:
                text = f"closer to failing, ratio {was:.2f} to {case.ratio:.2f}"
                closer.append(Change(result.id, text))
    return verdicts + closer

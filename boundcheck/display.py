"""Results as text for a terminal of 80 columns."""

import re
import shlex
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from .claims import Claim
from .discovery import is_built_in
from .results import Case, Result
from .settings import Settings

WIDTH = 80


def number(value: float | None, digits: int = 4) -> str:
    if type(value) is int:  # which may be too large for a float
        return f"{value:,}" if abs(value) < 10**12 else f"{Decimal(value):.{digits}g}"
    return "-" if value is None else f"{value:.{digits}g}"


def parameters(params: Mapping[str, Any], rounded: bool = False) -> str:
    text = ", ".join(f"{name}={value}" for name, value in params.items())
    return re.sub(r"\d\.\d{7,}", lambda long: number(float(long[0]), 5), text) if rounded else text


def measurement(case: Case) -> str:
    """The estimate, its interval and the bound, with digits enough to tell them apart."""
    pairs = [(value, case.bound) for value in (case.estimate, *case.interval)]
    digits = max(
        next((d for d in range(4, 11) if number(a, d) != number(b, d)), 4) for a, b in pairs
    )
    text = number(case.estimate, digits)
    if case.trials:
        low, high = (number(end, digits) for end in case.interval)
        unit = "measurements" if case.fit else "trials"
        text += f" in [{low}, {high}] ({case.trials:,} {unit})"
    return f"{text}, claimed {case.relation} {number(case.bound, digits)}"


def replay_command(claim: Claim, settings: Settings, result: Result) -> str:
    """The command that repeats this check, or just its counterexample."""
    if not claim.file:
        return ""
    words = ["boundcheck", "run"]
    if not is_built_in(claim.file):
        file = Path(claim.file)
        words.append(str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file))
    words += ["-k", claim.id, "--seed", str(settings.seed)]
    words += ["--profile", settings.profile] * (settings.profile != "quick")
    words += ["--effort", f"{settings.effort:g}"] * (settings.effort != 1)
    if result.counterexample:
        words += ["--case", result.counterexample.draw]
    elif not settings.pinned:
        words.append("--no-pinned")
    return shlex.join(words)


def line(label: str, text: str, indent: int = 12) -> str:
    first, rest = f"  {label}".ljust(indent), " " * indent
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def headline(result: Result) -> str:
    if result.verdict == "refuted":
        what = "refuted (the construction, not the theorem)" if result.witness else "refuted"
        return f"{what}, as expected" if result.as_expected else what
    if result.verdict == "supported" and not result.as_expected:
        return "supported, but a refutation was expected"
    return "supported (evidence, not proof)" if result.verdict == "supported" else result.verdict


def describe(result: Result) -> str:
    lines = [f"{result.id}: {headline(result)}", line("source", result.source)]
    lines.append(line("cause", result.message))
    if case := result.tightest:
        label = "case" if result.counterexample else "closest"
        lines.append(line(label, parameters(case.params, rounded=label == "closest")))
        lines += [line("observed", measurement(case)), line("", case.note)]
    if result.verdict != "refuted" and result.cases:
        counts = Counter(case.outcome for case in result.cases if case.estimate is not None)
        decided = ", ".join(f"{count} {outcome}" for outcome, count in counts.items()) or "none"
        lines.append(line("decided", f"{decided}, of {result.searched} searched"))
        skipped = [f"{count} {why.replace('_', ' ')}" for why, count in result.skipped.items()]
        lines.append(line("skipped", ", ".join(skipped)))
        ranges = [f"{name} {number(a)} to {number(b)}" for name, (a, b) in result.ranges.items()]
        lines.append(line("ranges", ", ".join(ranges)))
        if undecided := [case for case in result.cases if case.outcome == "undecided"]:
            case = max(undecided, key=lambda case: case.least_ratio or 0)
            lines.append(line("open", f"{parameters(case.params, True)}: {case.note}".lstrip(": ")))
        if result.slack is not None:
            lines.append(line("slack", f"reached {result.slack:.2g} of the event's limit"))
    if result.erratum and result.verdict == "refuted":
        lines.append(line("erratum", f"{result.erratum.grade}: {result.erratum.explanation}"))
        lines.append(line("repair", result.erratum.repair))
    if result.replay and (result.verdict != "supported" or not result.as_expected):
        lines.append(f"  replay    {result.replay}")  # unwrapped, so that it can be pasted
    return "\n".join(filter(None, lines))


def row(name: str, rest: str) -> str:
    """A long name gets a line of its own, since a cut one could not be passed to -k."""
    room = WIDTH - len(rest) - 1
    return f"{name:<{room}} {rest}".rstrip() if len(name) <= room else f"{name}\n{rest:>{WIDTH}}"


def _tightness(result: Result) -> str:
    if result.tightness is None:
        return "-"
    return "~" * result.approximate + (
        f"{result.tightness:.2f}" if result.tightness < 100 else ">99"
    )


def table(results: Sequence[Result]) -> str:
    lines = [row("claim", f"{'verdict':<13} {'cases':>5} {'ratio':>5} {'slack':>5}")]
    for result in results:
        verdict = result.verdict + ("" if result.as_expected else "!")
        cases = len(result.informative) + bool(result.counterexample)
        slack = "-" if result.slack is None else f"{result.slack:.2f}"
        lines.append(row(result.id, f"{verdict:<13} {cases:>5} {_tightness(result):>5} {slack:>5}"))
    return "\n".join(lines)


def summary(results: Sequence[Result], seed: int, profile: str) -> str:
    counts = Counter(result.verdict for result in results)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    surprises = sum(not result.as_expected for result in results)
    verdicts += f"; {surprises} not as expected (!)" if surprises else "; all as expected"
    legend = "Supported is evidence, not proof. A ratio of 1 meets the bound."
    if any(result.approximate for result in results):
        legend += " A ~ marks a growth rate, which is approximate."
    totals = f"{verdicts}. Seed {seed}, {profile} profile."
    return f"{textwrap.fill(totals, WIDTH)}\n{textwrap.fill(legend, WIDTH)}"

"""The short summary of a CI job, in GitHub's Markdown.

Users' text goes only in code spans and blocks, since backslashes do not stop GitHub from making
mentions, links and formulas of it.
"""

import re

from ..changes import Change
from ..display import headline, measurement
from ..mutants_file import Entry
from ..results import Result
from ..results_file import Run
from .overview import Overview, shortened

MOST_ITEMS = 25
LONGEST_TEXT = 400


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(ticks) + 1 for ticks in re.findall("`+", text))])


def _code(text: str) -> str:
    text = shortened(" ".join(text.split()), LONGEST_TEXT) or "-"
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _surprise(result: Result) -> str:
    lines = [f"**{headline(result).capitalize()}**: {_code(result.id)}, {_code(result.source)}"]
    if result.message:
        lines.append(f"Cause: {_code(result.message)}")
    if result.counterexample:
        kind = "Approximate growth rate" if result.counterexample.fit else "Observed"
        lines.append(f"{kind}: {_code(measurement(result.counterexample))}")
    if result.replay:
        fence = _fence(result.replay, 3)
        lines.append(f"{fence}sh\n{result.replay}\n{fence}")
    return "\n\n".join(lines)


def _survivor(entry: Entry) -> str:
    missed = f", missed by {_code(', '.join(entry.missed_by))}" if entry.missed_by else ""
    return f"- {_code(entry.name)}{missed}"


def _section(title: str, items: list[str], between: str = "\n") -> list[str]:
    more = [f"And {len(items) - MOST_ITEMS} more."] * (len(items) > MOST_ITEMS)
    return [f"### {title}", between.join(items[:MOST_ITEMS]) or "None.", *more]


def render_markdown(run: Run, mutants: list[Entry] | None, since: list[Change] | None) -> str:
    overview = Overview(run, mutants)
    checked, surprises = len(run.claims), overview.surprises
    state = f"{len(surprises)} not as expected" if surprises else "all as expected"
    blocks = [f"## boundcheck: {checked} checked" + f", {state}" * bool(checked)]
    if overview.partial:
        blocks.append(f"**Partial run.** It stopped early, with {len(run.pending)} not checked.")
    counts = overview.counts
    rows = (counts, ["--:"] * len(counts), counts.values())
    blocks.append("\n".join(f"| {' | '.join(map(str, row))} |" for row in rows))
    blocks.append(
        f"Seed {run.seed}, {_code(run.profile)} profile. Supported is evidence, not proof."
    )
    if surprises:
        blocks += _section("Not as expected", [*map(_surprise, surprises)], "\n\n")
    if since is not None:
        blocks += _section("Changes", [f"- {_code(c.claim)}: {_code(c.text)}" for c in since])
    if mutants is not None:
        title = f"Surviving mutants: {len(overview.survivors)} of {len(mutants)}"
        blocks += _section(title, [*map(_survivor, overview.survivors)])
    return "\n\n".join(blocks) + "\n"

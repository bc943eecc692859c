"""Writes theorems.md and errata.md from the built-in claims. Run it with `make docs`."""

import re
import textwrap
from itertools import groupby
from pathlib import Path

from boundcheck import Claim
from boundcheck.discovery import built_in_folder, discover
from boundcheck.report.overview import reading_order

NOTICE = "<!-- Generated from the claims by `make docs`. -->"
GRADES = {
    "substantive": "Substantive: false at ordinary parameters",
    "edge": "Edge: false only through rounding or at extreme parameters",
    "misprint": "Misprints",
}
ERRATA_INTRO = (
    "Each statement below is refuted as printed, by a pinned counterexample that "
    "`boundcheck run -k ID` shows. The findings are model-made, from OCR text of the sources, and "
    "their authors have not reviewed them. The repairs are tested, not formally proved."
)


def escape(text: str) -> str:
    return re.sub(r"([\\|*_<\[])", r"\\\1", " ".join(text.split()))


def paragraph(text: str) -> str:
    # A line that begins with a sign or a number would turn into a list or a quotation.
    bound = re.sub(r" (?=[-+>#=]|\d+[.)] )", "\0", text)
    lines = textwrap.fill(bound, 100, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")


def link(claim: Claim) -> str:
    return (
        f"[`{claim.id}`](../theorems/{Path(claim.file).relative_to(built_in_folder()).as_posix()})"
    )


def table(claims: list[Claim]) -> str:
    lines = ["# The built-in claims", "", NOTICE, ""]
    lines += [
        "Each claim's docstring has its statement. The [errata](errata.md) have their own page."
    ]
    for group, members in groupby(claims, lambda claim: claim.group):
        lines += [
            "",
            f"## {group}",
            "",
            "| Item | Claim | Expected | Mutants |",
            "|---|---|---|---|",
        ]
        for claim in members:
            expected = f"refuted, {claim.erratum.grade}" if claim.erratum else claim.expected
            expected += " (construction)" * claim.witness + " (gap)" * bool(claim.gap)
            item = escape(claim.source.split(", ", 1)[-1])
            mutants = "; ".join(escape(mutant.name) for mutant in claim.mutants)
            lines.append(f"| {item} | {link(claim)} | {expected} | {mutants} |")
    return "\n".join(lines) + "\n"


def errata(claims: list[Claim]) -> str:
    by_id = {claim.id: claim for claim in claims}
    parts = ["# Errata", NOTICE, paragraph(ERRATA_INTRO)]
    for grade, title in GRADES.items():
        parts.append(f"## {title}")
        for claim in claims:
            if (erratum := claim.erratum) and erratum.grade == grade:
                repaired = by_id[erratum.repaired_by]
                parts += [
                    f"### {escape(claim.source)}",
                    paragraph(f"**As printed.** {escape(claim.statement)}"),
                    paragraph(f"**Why it fails.** {escape(erratum.explanation)}"),
                    paragraph(f"**Repair.** {escape(erratum.repair)}"),
                    f"{link(claim)}, repaired in {link(repaired)}.",
                ]
    parts.append("## Gaps: no counterexample to the statement is known")
    gaps = {claim.gap: claim for claim in reversed(claims) if claim.gap}
    for claim in sorted(gaps.values(), key=claims.index):
        parts += [f"### {escape(claim.source)}", paragraph(escape(claim.gap)), f"{link(claim)}."]
    return "\n\n".join(parts) + "\n"


def pages() -> dict[str, str]:
    found = discover()
    if found.errors:
        raise SystemExit(found.errors[0].message)
    claims = sorted(found.claims.values(), key=reading_order)
    return {"theorems.md": table(claims), "errata.md": errata(claims)}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")

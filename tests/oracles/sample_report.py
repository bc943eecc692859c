"""Runs that reach every part of the report."""

from dataclasses import replace

from boundcheck.changes import Change
from boundcheck.mutants_file import Entry
from boundcheck.results import Case, Erratum, Fit, Result
from boundcheck.results_file import Run

HOLDS = Case("holds", 0.05, [0.04, 0.06], 0.1, 900, {"m": 10}, ratio=0.5, least_ratio=0.4)
VIOLATED = Case("violated", 0.4, [0.2, 0.6], 0.1, 50, {"m": 7}, ratio=4.0, least_ratio=2.0)
LINE = {"name": "source", "points": [[0.0], [1.0]], "weights": [0.9, 0.1], "labels": [0, 1]}
PLANE = LINE | {"points": [[0.0, 0.5], [1.0, 0.2]]}
FIT = Fit([0.1, 0.05, 0.02, 0.01], [100, 400, 2500, 10000], 0, 0.0)
RATE = Case("tight", 2.0, [1.95, 2.05], 2.0, 4, ratio=1.0, least_ratio=0.97, fit=FIT)


def supported(id="a.true", source="Book, Theorem 1", **fields):
    return replace(Result(id, source, "supported", "supported", [HOLDS]), **fields)


def refuted(id="a.false", source="Book, Theorem 2", **fields):
    return replace(Result(id, source, "refuted", "refuted", [VIOLATED]), **fields)


def erratum(repaired_by="mended", grade="substantive"):
    return Erratum(grade, "A factor is lost.", "Double the bound.", repaired_by)


def ordinary():
    claims = [
        refuted("a.printed", "Book, Theorem 5", erratum=erratum(), group="Shift"),
        supported("a.mended", "Book, Theorem 5, repaired", group="Shift"),
        supported("b.rate", "Book, Theorem 51", cases=[RATE], statement="Sizes grow.", group="PAC"),
        supported("b.broken", "Book, Lemma 7", verdict="error", cases=[], group="PAC"),
    ]
    return Run(0, claims), None, None


def saying(text):
    """A run with `text` in every field that a user writes."""
    case = replace(
        VIOLATED, params={text: text}, note=text, sketch=[PLANE | {"name": text}], relation=text
    )
    words = dict.fromkeys(("statement", "group", "message", "gap", "replay"), text)
    claims = [
        refuted(
            text,
            text,
            cases=[case],
            expected="supported",
            erratum=Erratum("substantive", text, text, f"{text}2"),
            **words,
        ),
        supported(f"{text}2", text, cases=[replace(RATE, params={text: 1})], **words),
        refuted("c.lost", text, erratum=erratum(text, "edge")),
    ]
    mutants = [Entry(text, [f"{text}2"], [text], text)]
    return Run(0, claims, text, False, [text]), mutants, [Change(text, text)]

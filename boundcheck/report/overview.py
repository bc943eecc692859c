"""A run, sorted the way a reader meets it."""

import re
from collections import Counter
from typing import get_args

from ..claims import Claim
from ..mutants_file import Entry
from ..results import Result, Verdict
from ..results_file import Run


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _natural(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text.casefold())


def reading_order(result: Result | Claim) -> tuple[str, str, list[str], str, str]:
    """Lemmas and theorems often share a counter, so an item's number outranks its kind."""
    work, item, *_ = [*_natural(result.source).split(","), ""]
    numbers = re.findall(r"\d+", item)
    return _natural(result.group), work, numbers, _natural(result.source), _natural(result.id)


class Overview:
    def __init__(self, run: Run, mutants: list[Entry] | None) -> None:
        self.claims = sorted(run.claims, key=reading_order)
        self._by_id = {result.id: result for result in self.claims}
        self.partial = not run.complete or bool(run.pending)
        seen = Counter(result.verdict for result in self.claims)
        order = sorted(get_args(Verdict), key=lambda verdict: verdict != "supported")
        self.counts = {verdict: seen[verdict] for verdict in order}
        self.surprises = [result for result in self.claims if not result.as_expected]
        self.gaps = [result for result in self.claims if result.gap]
        self.groups: dict[str, list[Result]] = {}
        for result in self.claims:
            self.groups.setdefault(result.group, []).append(result)

        self.survivors = [m for m in mutants or [] if m.missed_by or not m.caught_by]
        self.mutants_of: dict[str, list[tuple[Entry, bool]]] = {}
        for entry in mutants or []:
            for caught, ids in ((False, entry.missed_by), (True, entry.caught_by)):
                for claim_id in ids:
                    self.mutants_of.setdefault(claim_id, []).append((entry, caught))

        self.repaired: dict[str, list[Result]] = {}  # by the id of the repair
        for result in self.claims:
            if repair := self.repair_of(result):
                self.repaired.setdefault(repair.id, []).append(result)

    def find(self, claim_id: str) -> Result | None:
        return self._by_id.get(claim_id)

    def errata(self, *grades: str) -> list[Result]:
        """Only a refutation in this very run counts: a declared erratum is not a finding."""
        return [
            result
            for result in self.claims
            if result.erratum and result.erratum.grade in grades and result.verdict == "refuted"
        ]

    def repair_of(self, result: Result) -> Result | None:
        if result.erratum is None:
            return None
        name, stem = result.erratum.repaired_by, result.id.rpartition(".")[0]
        return self.find(name) or self.find(f"{stem}.{name}")

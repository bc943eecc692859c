"""Rules that hold for the built-in claims as a whole."""

import re

import pytest

from boundcheck import check
from boundcheck.discovery import discover
from boundcheck.mutants import attempt, kind_of
from boundcheck.settings import Settings

FOUND = discover()
CLAIMS = FOUND.claims
NUMBERED = [7, 12, 13, 14, 16, 17, *range(19, 24), *range(26, 35), 40, 41, 42, *range(44, 53)]
NUMBERED += [*range(54, 67), 68, *range(70, 76)]
ITEMS = [
    *(
        rf"Urner 2013, (Theorem|Lemma|Corollary|Remark|Observation|Definition) {n}"
        for n in NUMBERED
    ),
    *(f"Urner 2013, {item}" for item in ("Section 3.2.1", "Section 4.5.3", "Section 5.6")),
    *(f"Urner 2013, Table 6.{n}" for n in (1, 2)),
    *(f"Balcan 2010, Theorem {n}" for n in (1, 2)),
    *(f"Balcan 2010, Claim {n}" for n in (1, 2, 3, 4)),
]
MUTANTS = [(claim, mutant) for claim in CLAIMS.values() for mutant in claim.mutants]
BUGS = {mutant.name: (claim, mutant) for claim, mutant in MUTANTS if kind_of(mutant) == "bug"}
SUBSTANTIVE = [c for c in CLAIMS.values() if c.erratum and c.erratum.grade == "substantive"]


def test_every_module_loads_and_every_item_has_a_claim():
    assert FOUND.errors == []
    sources = "\n".join(claim.source for claim in CLAIMS.values())
    assert [item for item in ITEMS if not re.search(f"^{item}(,|$)", sources, re.M)] == []


def test_every_claim_states_itself_and_can_fail():
    for claim in CLAIMS.values():
        assert claim.statement, claim
        assert claim.mutants or claim.expected == "refuted", claim
    assert len(BUGS) >= 30


def test_every_erratum_has_a_counterexample_and_a_supported_repair():
    for claim in CLAIMS.values():
        if claim.erratum:
            assert claim.pinned or claim.given is None, claim
            assert CLAIMS[claim.erratum.repaired_by].expected == "supported", claim


@pytest.mark.parametrize("name", sorted(BUGS)[::3])
def test_a_third_of_the_bugs_are_caught(name):
    """`boundcheck mutants` runs every mutant."""
    result = attempt(*BUGS[name], Settings(0))
    assert result.caught, result.detail


@pytest.mark.parametrize("claim", SUBSTANTIVE, ids=lambda claim: claim.id)
def test_the_search_alone_finds_a_substantive_erratum(claim):
    assert check(claim, pinned=False, store=None).verdict == "refuted"

import html
import json
import re
from dataclasses import replace

import pytest
from hypothesis import strategies as st
from oracles.sample_report import HOLDS, VIOLATED, erratum, refuted, saying, supported

from boundcheck import check, claim, exact, results_file
from boundcheck.changes import Change
from boundcheck.cli import main
from boundcheck.mutants_file import Entry
from boundcheck.report import render_html, render_markdown
from boundcheck.results import Case
from boundcheck.results_file import Run


def page(*claims, mutants=None, since=None, **fields):
    return render_html(Run(0, list(claims), **fields), mutants, since)


def words(markup):
    markup = re.sub(
        r"<(style|script)>.*?</\1>|</?(a|b|i|code|span)\b[^>]*>", "", markup, flags=re.S
    )
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def section(markup, name):
    return markup.split(f'<section id="{name}">')[1].split("<section id=")[0]


def test_it_opens_with_counts_then_surprises_then_errata():
    markup = page(
        supported(),
        refuted(erratum=erratum()),
        refuted("a.new", expected="supported", replay="boundcheck run -k a.new"),
    )
    assert "1 supported 2 refuted 0 inconclusive 0 error 1 verdict not as" in words(markup)
    assert re.findall(r'<section id="(\w+)"', markup)[:3] == ["surprises", "errata", "claims"]
    assert "boundcheck run -k a.new" in section(markup, "surprises")
    assert "a.false" not in section(markup, "surprises")
    for caveat in ("evidence, not proof", "tested, not proved", "model-made"):
        assert caveat in words(markup.split('<section id="claims"')[0])


def test_claims_are_grouped_and_ordered_by_item_number():
    places = [
        ("chapter 2", "Book, Theorem 9"),
        ("chapter 2", "Book, Theorem 9, repaired"),
        ("chapter 2", "Book, Lemma 10"),
        ("chapter 2", "Book, Corollary 11"),
        ("chapter 10", "Book, Theorem 1"),
    ]
    claims = [supported(f"a.n{9 - i}", source, group=g) for i, (g, source) in enumerate(places)]
    markup = page(*reversed(claims))
    assert re.findall(r'id="claim-([^"]*)"', markup) == [result.id for result in claims]
    assert re.findall(r"<h3>(.*?)</h3>", markup) == ["chapter 2", "chapter 10"]


@pytest.mark.parametrize(("name", "target"), [("mended", "a.mended"), ("b.mended", "b.mended")])
def test_an_erratum_links_to_its_repair(name, target):
    markup = page(refuted(erratum=erratum(name)), supported("b.mended"), supported("a.mended"))
    assert f'href="#claim-{target}">The repaired claim' in section(markup, "errata")


def test_a_repair_is_called_supported_only_if_it_was():
    printed = refuted(erratum=erratum())
    assert "mended, was not checked in this run" in words(page(printed, supported("b.mended")))
    failed = supported("a.mended", verdict="refuted", cases=[VIOLATED])
    assert "The repaired claim is refuted" in words(page(printed, failed))


def test_an_erratum_that_did_not_reproduce_is_no_finding():
    markup = page(refuted(erratum=erratum(), verdict="supported", cases=[HOLDS]))
    assert 'id="errata"' not in markup
    assert "Not reproduced in this run" in markup
    assert "supported, but a refutation was expected" in section(markup, "surprises")


def test_a_failed_witness_refutes_only_the_construction():
    markup = page(refuted(witness=True, expected="supported", erratum=erratum()))
    for name in ("surprises", "errata", "claims"):
        assert "the construction, not the theorem" in section(markup, name)
    assert "not the theorem" not in page(refuted(erratum=erratum()))


@pytest.mark.parametrize("render", [render_html, render_markdown])
def test_a_partial_run_says_so(render):
    assert "Partial run" in render(Run(0, [], complete=False, pending=["a.b"]), None, None)
    assert "Partial run" not in render(Run(0, [supported()]), None, None)


def test_a_claim_shows_its_evidence_and_only_the_ranges_decided():
    cases = [
        replace(HOLDS, params={"m": 2000}, slack=0.25),
        HOLDS,
        Case("undecided", 0.1, [0, 1], 0.1, 5, {"m": 10**6}, note="needs more trials"),
    ]
    result = supported(cases=cases, gap="Step 2 is unclear.", skipped={"too_costly": 3})
    text = words(section(page(result), "claims"))
    for expected in (
        "0.05 in [0.04, 0.06] (900 trials), claimed ≤ 0.1",
        "tightness 0.50",
        "Ranges decided m 10 to 2,000 ",
        "Reached 0.25 of the limit",
        "2 held, 1 undecided, 3 too costly",
        "needs more trials",
        "Step 2 is unclear.",
    ):
        assert expected in text


def test_a_near_miss_is_not_rounded_to_the_bound():
    assert "tightness 0.9996" in words(page(supported(cases=[replace(HOLDS, ratio=0.9996)])))


def test_mutants_and_changes():
    mutants = [Entry("halved", ["a.true"]), Entry("flipped", ["a.other"], ["a.true"])]
    since = [Change("a.true", "was refuted, now supported")]
    markup = page(supported(), supported("a.bare"), mutants=mutants, since=since)
    summary = words(section(markup, "mutants"))
    assert "1 of 2 were caught; these survived: flipped, missed by a.true" in summary
    for expected in ("caught halved survived flipped", "None was tried", "a.true: was refuted"):
        assert expected in words(markup)
    assert "Mutants" not in words(page(supported()))


def test_many_cases_do_not_grow_the_page():
    many = [replace(HOLDS, params={"m": m, "P": "x" * 5000}) for m in range(500)]
    assert len(page(supported(cases=many))) < len(page(supported())) + 8000


def test_a_real_result_with_numbers_past_the_floats(tmp_path):
    @claim("Counting", pinned=[{"size": 2**2000}], given={"size": st.just(3)})
    def huge(size):
        return exact(size) <= 2 * size

    results_file.Writer(tmp_path / "r.json").save(Run(0, [check(huge, store=None)]))
    text = words(render_html(results_file.read(tmp_path / "r.json"), None, None))
    assert "size 3 to 1.148e+602" in text
    assert "3, claimed ≤ 6" in text


@pytest.mark.parametrize(
    ("name", "expected"), [("r.html", "0.25 in [0.2, 0.3]"), ("r.md", "| 1 |")]
)
def test_the_command_reads_files_with_only_the_fixed_keys(tmp_path, monkeypatch, name, expected):
    case = {"params": {}, "outcome": "holds", "estimate": 0.25, "interval": [0.2, 0.3]}
    entry = {"id": "a.b", "source": "S", "expected": "supported", "verdict": "supported"}
    entry["cases"] = [case | {"bound": 0.5, "trials": 10}]
    mutants = [{"name": "unseen", "caught_by": []}]
    (tmp_path / "r.json").write_text(json.dumps({"format": 1, "seed": 1, "claims": [entry]}))
    (tmp_path / "m.json").write_text(json.dumps({"format": 1, "mutants": mutants}))
    monkeypatch.chdir(tmp_path)
    assert main(["report", "r.json", "--mutants", "m.json", "-o", name]) == 0
    text = (tmp_path / name).read_text(encoding="utf-8")
    assert expected in text
    assert "unseen" in text


def test_the_summary_lists_what_needs_attention():
    surprise = refuted(expected="supported", replay="boundcheck run -k a.false --case pin0")
    mutants = [Entry("halved", ["a.true"]), Entry("flipped", [], ["a.true"])]
    text = render_markdown(Run(7, [supported(), surprise]), mutants, [Change("a.false", "new")])
    for expected in (
        "2 checked, 1 not as expected",
        "| supported | refuted | inconclusive | error |\n| --: | --: | --: | --: |\n| 1 | 1 | 0 |",
        "```sh\nboundcheck run -k a.false --case pin0\n```",
        "- `a.false`: `new`",
        "Surviving mutants: 1 of 2\n\n- `flipped`, missed by `a.true`",
    ):
        assert expected in text
    assert "halved" not in text


def test_the_summary_stays_short():
    claims = [supported(f"a.n{i}", verdict="error", message="x" * 10**4) for i in range(300)]
    text = render_markdown(Run(0, claims), None, None)
    assert len(text) < 20_000
    assert "And 275 more." in text


@pytest.mark.parametrize(
    "text", ["<b>USER</b> @USER [USER](x)", "`USER` `` USER`", "a\n```\n# USER\n\n````\nUSER\\"]
)
def test_users_text_stays_inside_code_in_the_summary(text):
    summary = render_markdown(*saying(text))
    assert summary.count("USER") > 8
    # CommonMark: a block ends at a fence at least as long, and a span at one of the same length.
    prose = re.sub(r"^(`{3,})sh\n.*?^ {0,3}\1`* *$", "", summary, flags=re.S | re.M)
    prose = re.sub(r"(?<!`)(`+)(?!`)[^\n]*?(?<!`)\1(?!`)", "", prose)
    assert "USER" not in prose
    assert "Surviving mutants" in prose

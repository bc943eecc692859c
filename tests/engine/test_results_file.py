import json

import pytest
from projects import ROOT

from boundcheck import results_file, store
from boundcheck.errors import UsageError

SAMPLES = ROOT / "tests" / "samples"
SAMPLE = (SAMPLES / "results-1.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("version", range(1, results_file.FORMAT + 1))
def test_every_format_opens_whole(version, tmp_path):
    sample = SAMPLES / f"results-{version}.json"
    results_file.Writer(tmp_path / "r.json").save(results_file.read(sample))
    assert json.loads((tmp_path / "r.json").read_bytes()) == json.loads(sample.read_bytes())


def test_a_stored_counterexample_opens():
    assert len(store.load(SAMPLES / "store-1", "sample.false")) == 1


def test_a_byte_order_mark_changes_nothing(tmp_path):
    (tmp_path / "r.json").write_text(SAMPLE, encoding="utf-8-sig")
    assert results_file.read(tmp_path / "r.json") == results_file.read(SAMPLES / "results-1.json")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SAMPLE[:900], "is truncated or is not JSON"),
        ("", "is truncated or is not JSON"),
        ("[1]", "is not a boundcheck results file"),
        ('{"format": 1, "mutants": []}', "is not a boundcheck results file"),
        (SAMPLE.replace('"format": 1', '"format": 2'), "format 2, newer"),
        (SAMPLE.replace('"verdict": "refuted"', '"verdict": "maybe"'), 'verdict cannot be "maybe"'),
        (SAMPLE.replace('"bound": 0.3', '"bound": NaN'), "bound cannot be NaN"),
        (SAMPLE.replace('"source":', '"sauce":'), "lacks 'source'"),
    ],
    ids=range(8),
)
def test_other_files_are_refused(text, cause, tmp_path):
    (tmp_path / "r.json").write_text(text, encoding="utf-8")
    with pytest.raises(UsageError, match=cause):
        results_file.read(tmp_path / "r.json")

import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from projects import FALSE, TRUE, claims, read, run, write

from boundcheck.cli import main


def test_both_front_ends_and_any_number_of_workers_agree(project):
    write("test_coins.py", TRUE, FALSE)
    write("theorems/more.py", TRUE)
    one = run("run", ".", "-j1", "--seed", 7, "--no-store", "--json", "one.json")
    run("run", ".", "-j3", "--seed", 7, "--no-store", "--json", "three.json")
    options = ["--boundcheck-seed=7", "--boundcheck-no-store", "--junitxml=junit.xml"]
    tested = run("-n2", *options, "--boundcheck-json=pytest.json", module="pytest")

    assert claims("one.json") == claims("three.json") == claims("pytest.json")
    assert list(claims("one.json")) == ["more.doubled", "test_coins.capped", "test_coins.doubled"]
    assert one.returncode == tested.returncode == 1
    assert "[3/3]" in one.stderr
    for output in (one.stdout, tested.stdout):
        assert "2 supported, 1 refuted; 1 not as expected" in output
    assert all(len(line) <= 80 for line in one.stdout.splitlines() if "replay" not in line)
    [failure] = ElementTree.parse("junit.xml").iter("failure")
    assert "boundcheck run test_coins.py -k test_coins.capped" in failure.text


def test_xdist_workers_share_one_nightly_seed(project):
    write("test_a.py", FALSE)
    write("test_b.py", FALSE)
    write("test_c.py", TRUE)
    options = ["--boundcheck-profile=nightly", "--boundcheck-json=r.json"]
    run("-n2", "-k", "capped", *options, module="pytest")
    replays = [claim["replay"] for claim in claims("r.json").values()]
    assert [f"--seed {read('r.json')['seed']} " in replay for replay in replays] == [True, True]


def test_the_printed_command_replays_the_counterexample(project):
    write("my claims/it's.py", FALSE)
    found = run("run", "my claims", "--json", "found.json")
    [command] = [line for line in found.stdout.splitlines() if line.startswith("  replay")]
    assert run(*shlex.split(command)[2:], "--json", "again.json").returncode == 1
    assert claims("again.json")["it's.capped"]["cases"] == [
        case
        for case in claims("found.json")["it's.capped"]["cases"]
        if case["outcome"] == "violated"
    ]
    assert list(project.glob(".boundcheck/it's.capped/*.json"))


def test_broken_files_and_clashing_ids_are_errors_and_the_rest_run(project):
    write("a/test_coins.py", TRUE)
    write("b/test_coins.py", TRUE)
    write("test_twice.py", FALSE, FALSE)
    write("broken.py", "import no_such_module\n")
    write("random.py", TRUE, "print('noise')\n")
    (project / "script.py").write_text("raise SystemExit('must not be imported')")
    assert run("run", ".", "--json", "r.json").returncode == 1
    results = claims("r.json")
    assert results.pop("random.doubled")["verdict"] == "supported"
    assert "broken.py does not import: ModuleNotFoundError" in results.pop("broken")["message"]
    assert list(results) == ["test_coins.doubled", "test_twice.capped"]
    assert all("two claims have the id" in claim["message"] for claim in results.values())

    (project / "random.py").unlink()
    tested = run("--import-mode=importlib", module="pytest")
    assert (
        "3 failed" in tested.stdout and "two claims have the id test_twice.capped" in tested.stdout
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run coins.py -k nothing", "no claim matches 'nothing'"),
        ("list missing.py", "missing.py is not a Python file or a folder"),
        ("list empty", "no claim in empty"),
        ("run coins.py -k capped --case nonsense", "is not a case"),
        ("run coins.py --case pin0", "replays one claim"),
        ("run coins.py --resume", "needs the --json file"),
        ("mutants coins.py -k capped", "declares a mutant"),
        ("report coins.py -o r.html", "is not JSON"),
    ],
)
def test_a_wrong_call_exits_with_two(project, capsys, monkeypatch, words, cause):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("coins.py", TRUE, FALSE)
    (project / "empty").mkdir()
    assert main(words.split()) == 2
    assert cause in capsys.readouterr().err


def test_list_mutants_and_constants(project):
    write(
        "coins.py",
        TRUE,
        TRUE.replace("doubled", "weak").replace("=4", "=1.5").replace("a quarter", "most"),
    )
    assert "Coins 2020, Lemma 1" in run("list", "coins.py", "--json", "list.json").stdout
    assert list(claims("list.json")) == ["coins.doubled", "coins.weak"]

    mutants = run("mutants", "coins.py", "--json", "m.json")
    assert mutants.returncode == 1 and "SURVIVED  most of the bound" in mutants.stdout
    assert [mutant["caught_by"] for mutant in read("m.json")["mutants"]] == [["coins.doubled"], []]

    assert run("constants", "coins.py", "-k", "coins.weak", "--json", "c.json").returncode == 0
    assert 1.9 < read("c.json")["constants"][0]["factor"] < 2.1


def test_the_plugin_and_help_import_nothing_heavy():
    code = "import sys, boundcheck.plugin, boundcheck.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "boundcheck.plugin" in loaded and not {"numpy", "hypothesis", "scipy"} & set(loaded)


def test_pytest_finds_marked_nested_and_listed_claims(project):
    unusual = """
    import pytest

    @pytest.mark.filterwarnings("error")
    @claim("Test")
    def marked():
        return exact(2) <= 1

    @pytest.mark.skip
    @claim("Test")
    def skipped():
        return exact(2) <= 1

    class Holder:
        @claim("Test")
        def nested():
            return exact(2) <= 1

    def make():
        @claim("Test")
        def listed():
            return exact(2) <= 1
        return listed

    MADE = [make()]
    """
    write("test_unusual.py", unusual)
    assert "3 failed, 1 skipped" in run(module="pytest").stdout

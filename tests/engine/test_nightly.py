import json
import signal
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from projects import FALSE, TRUE, claims, read, run, start, wait_until, write

from boundcheck import rounds
from boundcheck.changes import changes
from boundcheck.results import Case, Result
from boundcheck.settings import Settings

WAITS = """
@claim("Test")
def waits():
    with open(os.environ.get("MARK", "waiting"), "a") as mark:
        print(os.getpid(), file=mark)
    while not os.path.exists(os.environ.get("GO", "go")):
        time.sleep(0.02)
    return exact(1) <= 2
"""
COUNTED = """
@claim("Test")
def counted():
    with open("calls", "a") as calls:
        calls.write("x")
    return exact(1) <= 2
"""


def has_text(file):
    return Path(file).exists() and Path(file).read_text().endswith("\n")


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_is_partial_and_resumes(project, how):
    write("c.py", COUNTED, WAITS, TRUE)
    process = start("run", "c.py", "-j1", "--seed", 3, "--json", "r.json")
    wait_until(lambda: has_text("waiting") and claims("r.json"))
    process.send_signal(how)
    process.communicate(timeout=60)
    wait_until(lambda: gone(int(Path("waiting").read_text())))
    assert (read("r.json")["complete"], read("r.json")["pending"]) == (
        False,
        ["c.waits", "c.doubled"],
    )

    calls = Path("calls").read_text()
    Path("go").touch()
    assert run("run", "c.py", "--json", "r.json", "--resume").returncode == 0
    assert Path("calls").read_text() == calls and read("r.json")["complete"]
    run("run", "c.py", "--seed", 3, "--json", "whole.json")
    assert claims("r.json") == claims("whole.json")


def test_resuming_repeats_a_claim_that_was_edited(project):
    write("c.py", FALSE)
    assert run("run", "c.py", "--json", "r.json").returncode == 1
    write("c.py", FALSE.replace("<= 0.3", "<= 0.75"))
    again = run("run", "c.py", "--json", "r.json", "--resume", "--against", "r.json")
    assert again.returncode == 0 and "c.capped: was refuted, now supported" in again.stdout


def test_claims_that_hang_swell_or_crash_are_errors(project):
    unruly = """
    @claim("Test")
    def swells():
        hoard = []
        while len(hoard) < 100:
            hoard.append(b"x" * 10**7)
        time.sleep(60)

    @claim("Test")
    def crashes():
        os._exit(9)
    """
    write("c.py", WAITS, unruly, TRUE)
    run("run", "c.py", "-j2", "--timeout", 8, "--memory", 0.3, "--json", "r.json")
    assert {key: claim["message"] for key, claim in claims("r.json").items()} == {
        "c.waits": "it passed the time limit of 8 s (--timeout); "
        "if its trials are slow, declare their cost=",
        "c.swells": "it passed the memory limit of 0.3 GB (--memory)",
        "c.crashes": "it killed its worker (exit status 9)",
        "c.doubled": "",
    }


def test_a_time_budget_buys_more_rounds_where_they_can_help(project):
    write("c.py", TRUE, COUNTED, FALSE)
    run("run", "c.py", "--minutes", 0.1, "--json", "r.json")
    done = {key: claim["rounds"] for key, claim in claims("r.json").items()}
    assert done["c.counted"] == done["c.capped"] == 1 < done["c.doubled"]


def result(ratio=0.1, outcome="holds", searched=1000, verdict="supported", params=range(5)):
    cases = [Case(outcome, params={"n": n}, ratio=ratio, least_ratio=0.9 * ratio) for n in params]
    return Result("a.b", "", "supported", verdict, cases, searched=searched, confirmations=4)


def test_tight_undecided_and_unexplored_claims_come_first():
    usual = rounds.priority(result(), 1)
    for worthier in (result(ratio=0.95), result(outcome="undecided"), result(searched=20)):
        assert rounds.priority(worthier, 1) > 2 * usual
    assert rounds.priority(result(), 10) < usual


def test_rounds_share_ten_confirmations_and_add_up_their_cases():
    halves = [result(verdict="inconclusive", params=params) for params in ([1, 2, 3], [3, 4, 5])]
    merged = rounds.merge(*halves)
    assert (merged.verdict, len(merged.cases)) == ("supported", 5)
    assert rounds.merge(halves[0], halves[0]).verdict == "inconclusive"
    third = rounds.round_settings(Settings(1), merged)
    assert (
        third.confirmations == 2
        and third.seed != rounds.round_settings(Settings(1), halves[0]).seed
    )
    assert rounds.priority(replace(merged, confirmations=10), 1) == 0


def test_changes_ignore_noise():
    assert changes([result(0.5)], [result(0.54)]) == []
    assert "0.50 to 0.80" in changes([result(0.5)], [result(0.8)])[0].text


def test_a_dask_cluster_gives_the_same_results_and_survives_losing_a_worker(project):
    distributed = pytest.importorskip("distributed")
    waits = WAITS.replace('"waiting"', json.dumps(str(project / "waiting")))
    waits = waits.replace('"go"', json.dumps(str(project / "go")))
    write("mine/c.py", "from strategies import LIMIT\n", waits, TRUE, FALSE.replace("0.3", "LIMIT"))
    Path("mine/strategies.py").write_text("LIMIT = 0.3")
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        words = ["run", "c.py", "--no-store", "--json"]
        remote = start(
            *words, "../remote.json", "--scheduler", cluster.scheduler_address, cwd="mine"
        )
        wait_until(lambda: has_text("waiting"))
        psutil.Process(int(Path("waiting").read_text().split()[0])).parent().kill()
        wait_until(lambda: len(set(Path("waiting").read_text().split())) > 1)
        Path("go").touch()
        remote.communicate(timeout=120)
    run(*words, "../local.json", cwd="mine")
    assert claims("remote.json") == claims("local.json")
    assert [c["verdict"] for c in claims("local.json").values()] == [
        "refuted",
        "supported",
        "supported",
    ]

"""Small projects such as a user would have, and the commands that they would type."""

import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
HEADER = """\
import os, time
from hypothesis import strategies as st
from boundcheck import claim, exact, mutant, probability

def coin(p):
    return lambda rng, trials: rng.random(trials) < p
"""
TRUE = """
@claim("Coins 2020, Lemma 1", given={"p": st.floats(0.1, 0.5)}, effort=0.1,
       mutants=[mutant("a quarter of the bound", tighten=4)])
def doubled(p):
    return probability(coin(p)) <= 1.9 * p
"""
FALSE = """
@claim("Coins 2020, Lemma 2", given={"p": st.floats(0.1, 0.5)}, effort=0.1)
def capped(p):
    return probability(coin(p)) <= 0.3
"""


def write(file, *parts):
    file = Path(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(HEADER + "".join(map(textwrap.dedent, parts)), encoding="utf-8")


def start(*words, module="boundcheck", **options):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, words)],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment} | options,
        encoding="utf-8",
    )


def run(*words, **options):
    process = start(*words, **options)
    out, err = process.communicate(timeout=300)
    return subprocess.CompletedProcess(words, process.returncode, out, err)


def read(file):
    def reject(word):
        raise AssertionError(f"{word} is not strict JSON")

    return json.loads(Path(file).read_bytes(), parse_constant=reject)


def claims(file):
    return {claim["id"]: claim for claim in read(file)["claims"]}


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")

"""Whole commands, by the wall clock: they need a quiet machine, and Linux for their memory."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from timing import Row, duration, number

ROOT = Path(__file__).parents[1]
BOUNDCHECK = str(Path(sys.executable).with_name("boundcheck"))
RUN = BOUNDCHECK, "run", "--no-store"


def seconds_of(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def seconds_and_memory(*command: str) -> tuple[float, int]:
    """The memory is the highest that any one of the command's processes reached, in bytes."""
    start, peak = time.perf_counter(), 0
    main = psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    while main.poll() is None:
        with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
            for process in [main, *main.children(recursive=True)]:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = max(
                    [peak, *(1024 * int(kB) for kB in re.findall(r"VmHWM:\s*(\d+)", status))]
                )
        time.sleep(0.2)
    if main.returncode:
        raise subprocess.CalledProcessError(main.returncode, command)
    return time.perf_counter() - start, peak


def within(work: str, seconds: float, limit: float) -> Row:
    return Row(work, duration(seconds), "", "", f"≤ {limit:g} s", seconds <= limit)


def memory(profile: str, peak: int) -> Row:
    work = f"Peak memory of any worker, {profile} profile"
    return Row(work, f"{peak / 1e6:,.0f} MB", "", "", "≤ 1 GB", peak <= 1e9)


def startup() -> Iterator[Row]:
    for work, command, limit in (
        ("`boundcheck --help`", (BOUNDCHECK, "--help"), 0.3),
        ("`boundcheck run examples/laplace.py`", (*RUN, "examples/laplace.py"), 2),
    ):
        yield within(work, min(seconds_of(*command) for _ in range(3)), limit)


def verify() -> Iterator[Row]:
    (two, peak), (one, other_peak) = (seconds_and_memory(*RUN, "-j", cores) for cores in "21")
    yield within("`make verify`, two cores", two, 90)
    figures = duration(two), duration(one), f"{number(one / two)}×", "≥ 1.8×", one >= 1.8 * two
    yield Row("`make verify`, two cores against one", *figures)
    yield memory("quick", max(peak, other_peak))


def tests() -> Iterator[Row]:
    seconds_of("make", ".venv/.dev")
    seconds = seconds_of("make", "test", "PYTEST_XDIST_AUTO_NUM_WORKERS=2")
    yield within("`make test`, two cores", seconds, 240)


def nightly() -> Iterator[Row]:
    yield memory("nightly", seconds_and_memory(*RUN, "--profile", "nightly", "--minutes", "10")[1])

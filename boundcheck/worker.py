"""A child process that does jobs, and is stopped if one takes too much time or memory."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import psutil

if TYPE_CHECKING:
    from .jobs import Done, Job

# Claims run side by side already, so threads inside numpy would only fight for the cores.
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


@dataclass(frozen=True)
class Limits:
    seconds: float
    gigabytes: float


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        with suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                child.kill()
        self._process.kill()
        self._process.wait()

    def do(self, job: "Job", limits: Limits) -> "Done":
        from .jobs import Done

        process, start = self._process, time.monotonic()
        assert process.stdin and process.stdout
        finished, causes = threading.Event(), list[str]()
        threading.Thread(target=self._watch, args=(limits, finished, causes), daemon=True).start()
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            done: Done = pickle.load(process.stdout)
            return done
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            causes.append(f"it killed its worker (exit status {process.returncode})")
            return Done(failure=causes[0], seconds=time.monotonic() - start)
        finally:
            finished.set()

    def _watch(self, limits: Limits, finished: threading.Event, causes: list[str]) -> None:
        deadline = time.monotonic() + limits.seconds
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            while not finished.wait(0.05):
                if time.monotonic() > deadline:
                    causes.append(
                        f"it passed the time limit of {limits.seconds:g} s (--timeout); "
                        "if its trials are slow, declare their cost="
                    )
                elif process.memory_info().rss > limits.gigabytes * 1e9:
                    causes.append(
                        f"it passed the memory limit of {limits.gigabytes:g} GB (--memory)"
                    )
                if causes:
                    return self.stop()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    # What a claim prints or reads must not touch the pipes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    from .jobs import perform

    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def listen() -> None:
        """Ends the process with its parent, even in the middle of a claim that hangs."""
        try:
            while True:
                jobs.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            done = perform(jobs.get())
            sys.stdout.flush()
            pickle.dump(done, replies)
            replies.flush()
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve()

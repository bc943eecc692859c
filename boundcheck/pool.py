"""Doing jobs side by side on this machine."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Protocol

import psutil

from .worker import Limits, Worker

if TYPE_CHECKING:
    from .jobs import Done, Job


class Pool(Protocol):
    @property
    def size(self) -> int: ...

    def submit(self, job: "Job") -> "Future[Done]": ...

    def close(self) -> None: ...


class Crew:
    """Workers that are started as needed, reused, and replaced when they die."""

    def __init__(self, ready: int = 1) -> None:
        self._lock = threading.Lock()
        # They import numpy while the caller looks for claims.
        self._idle = [Worker() for _ in range(ready)]
        self._everyone = list(self._idle)
        self._closed = False

    def do(self, job: "Job", limits: Limits) -> "Done":
        with self._lock:
            if self._closed:
                raise RuntimeError("the run is over")
            self._idle = [worker for worker in self._idle if worker.alive]
            if not self._idle:
                self._idle.append(Worker())
                self._everyone.append(self._idle[0])
            worker = self._idle.pop()
        done = worker.do(job, limits)
        with self._lock:
            self._idle.append(worker)
        return done

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._everyone:
                if worker.alive:
                    worker.stop()


def usable_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()


class LocalPool:
    def __init__(self, size: int | None, limits: Limits, *, many_jobs: bool) -> None:
        self.size, self._limits = size or usable_cores(), limits
        self._crew = Crew(self.size if many_jobs else 1)
        self._threads = ThreadPoolExecutor(self.size)

    def submit(self, job: "Job") -> "Future[Done]":
        return self._threads.submit(self._crew.do, job, self._limits)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._crew.close()

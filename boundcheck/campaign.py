"""Checking many claims on a pool, saving each result as it arrives."""

import hashlib
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path

from . import rounds, store
from .discovery import Found
from .display import replay_command
from .errors import UsageError
from .jobs import Done, Job
from .pool import Pool
from .results import Result
from .results_file import Run
from .settings import Settings


def outcome(future: "Future[Done]") -> Done:
    """A cluster that keeps losing the worker for a job gives up on it with an exception."""
    error = future.exception()
    done = Done(failure=f"{type(error).__name__}: {error}") if error else future.result()
    if done.wrong_call:
        raise UsageError(done.failure.removeprefix("UsageError: "))
    return done


def digest(file: str | Path) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()[:16]


@dataclass
class Campaign:
    found: Found
    settings: Settings
    pool: Pool
    store: store.Folder
    budget_seconds: float | None
    on_change: Callable[[Run, Result | None], None]

    def run(self, earlier: Run | None) -> Run:
        """Check what `earlier` has not, or what has been edited since, then spend the budget."""
        settings, claims = self.settings, self.found.claims
        run = Run(settings.seed, [], settings.profile, False, [], settings.effort, settings.pinned)
        run.digests = {key: digest(claim.file) for key, claim in claims.items()}
        results: dict[str, Result] = {}
        if earlier:
            current = {key for key, old in earlier.digests.items() if run.digests.get(key) == old}
            results = {result.id: result for result in earlier.claims if result.id in current}
            run.seconds = {key: earlier.seconds.get(key, 0.0) for key in results}
        start = time.monotonic() - (earlier.elapsed if earlier else 0)
        running: dict[Future[Done], Job] = {}

        def publish(latest: Result | None) -> None:
            run.claims = self.found.errors + [results[key] for key in claims if key in results]
            run.pending = [key for key in claims if key not in results]
            run.elapsed = round(time.monotonic() - start, 2)
            self.on_change(run, latest)

        publish(None)
        while True:
            busy = {job.claim_id for job in running.values()}
            # A spare job in the queue keeps a worker from waiting while a result is saved.
            for key in self._next(run, results, busy)[: self.pool.size + 1 - len(running)]:
                job = self._job(key, results.get(key))
                running[self.pool.submit(job)] = job
            if not running:
                break
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, done = running.pop(future), outcome(future)
                key, result = job.claim_id, self._result(job, done)
                store.save(self.store, result)
                results[key] = rounds.merge(results[key], result) if key in results else result
                run.seconds[key] = round(run.seconds.get(key, 0) + done.seconds, 3)
                publish(results[key])
        run.complete = True
        publish(None)
        return run

    def _next(self, run: Run, results: dict[str, Result], busy: set[str]) -> list[str]:
        waiting = [key for key in run.pending if key not in busy]
        if waiting or self.budget_seconds is None:
            return waiting
        left = self.budget_seconds - run.elapsed
        worth = {
            key: rounds.priority(result, run.seconds[key])
            for key, result in results.items()
            # Rounds double at first, so the next one takes at most twice what all before it did.
            if key not in busy and 2 * run.seconds[key] / max(1, result.rounds - 3) < left
        }
        return sorted((key for key in worth if worth[key] > 0), key=lambda key: -worth[key])

    def _job(self, key: str, earlier: Result | None) -> Job:
        settings = self.settings
        if self.budget_seconds is not None:
            settings = rounds.round_settings(settings, earlier)
        stored = () if earlier else tuple(store.load(self.store, key))
        return Job("check", str(self.found.files[key]), key, settings, stored)

    def _result(self, job: Job, done: Done) -> Result:
        claim = self.found.claims[job.claim_id]
        result: Result = done.value or claim.result("error", message=done.failure)
        # A remote worker knows the file under another path.
        return replace(result, replay=replay_command(claim, job.settings, result))

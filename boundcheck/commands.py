"""What each command does. Imports wait until the first worker is starting, which saves time."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from concurrent.futures import as_completed
from contextlib import closing
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from . import display, results_file
from .changes import changes
from .discovery import discover
from .errors import UsageError
from .files import write_atomically
from .pool import LocalPool, Pool
from .results import Result
from .results_file import FORMAT, Run
from .settings import Settings, choose_seed
from .worker import Limits

if TYPE_CHECKING:
    from .jobs import Done, Job

TIMEOUTS = {"quick": 300, "nightly": 1800}


def dispatch(options: Namespace) -> int:
    commands = {"run": _run, "list": _list, "mutants": _mutants, "constants": _constants}
    return commands.get(options.command, _report)(options)


def _settings(options: Namespace) -> Settings:
    profile = options.profile or "quick"
    seed = choose_seed(options.seed, profile)
    return Settings(seed, profile, options.effort or 1.0, pinned=not options.no_pinned)


def _pool(options: Namespace, settings: Settings) -> "closing[Pool]":
    limits = Limits(options.timeout or TIMEOUTS[settings.profile], options.memory)
    if options.scheduler:
        from .cluster import ClusterPool

        return closing(ClusterPool(options.scheduler, limits))
    return closing(LocalPool(options.j, limits, many_jobs=not (options.paths or options.k)))


def _progress(done: int, total: int, text: str) -> None:
    line = f"[{done}/{total}] {text}"[: display.WIDTH - 1]
    if sys.stderr.isatty():
        print(f"\r\033[K{line * (done < total)}", end="", file=sys.stderr, flush=True)
    else:
        print(line, file=sys.stderr, flush=True)


def _resumed(options: Namespace) -> Run | None:
    if options.resume and not options.json:
        raise UsageError("--resume needs the --json file to go on from")
    if not (options.resume and options.json.exists()):
        return None
    earlier = results_file.read(options.json)
    for name in ("seed", "profile", "effort"):
        if getattr(options, name) not in (None, saved := getattr(earlier, name)):
            raise UsageError(f"{options.json} was made with --{name} {saved}, so resume with that")
        setattr(options, name, saved)
    options.no_pinned = not earlier.pinned
    return earlier


def _run(options: Namespace) -> int:
    earlier = _resumed(options)
    baseline = results_file.read(options.against) if options.against else None
    settings = replace(_settings(options), case=options.case)
    writer = results_file.Writer(options.json) if options.json else None

    def on_change(run: Run, latest: Result | None) -> None:
        if writer:
            writer.save(run)
        if latest:
            again = f", round {latest.rounds}" * (latest.rounds > 1)
            total = len(run.claims) + len(run.pending)
            _progress(len(run.claims), total, f"{latest.id}: {latest.verdict}{again}")

    with _pool(options, settings) as pool:
        from .campaign import Campaign

        found = discover(options.paths, options.k)
        if options.case and (len(found.claims) > 1 or options.minutes):
            raise UsageError("--case replays one claim once: name it with -k, without --minutes")
        if earlier and (
            lost := {*earlier.digests} - {*found.claims, *(e.id for e in found.errors)}
        ):
            raise UsageError(
                f"{options.json} has claims that are not selected, such as {min(lost)}"
            )
        budget = options.minutes and 60 * options.minutes
        run = Campaign(found, settings, pool, options.store, budget, on_change).run(earlier)

    few = len(run.claims) <= 5
    for result in run.claims:
        if options.verbose or few or not result.as_expected:
            print(display.describe(result), end="\n\n")
    print(display.table(run.claims), end="\n\n")
    if baseline:
        lines = [
            display.line("", f"{c.claim}: {c.text}", 2)
            for c in changes(baseline.claims, run.claims)
        ]
        print(f"Changes since {options.against}:", *lines or ["  none"], sep="\n", end="\n\n")
    print(display.summary(run.claims, run.seed, run.profile))
    return int(not all(result.as_expected for result in run.claims))


def _complain(errors: Sequence[Result]) -> int:
    for error in errors:
        print(display.describe(error), file=sys.stderr)
    return int(bool(errors))


def _list(options: Namespace) -> int:
    found = discover(options.paths, options.k)
    for claim in found.claims.values():
        print(display.row(claim.id, f"expected {claim.expected:<9}"))
        print(display.line("", claim.source, 4))
    if options.json:
        keys = ("id", "source", "expected", "statement")
        claims = [{key: getattr(claim, key) for key in keys} for claim in found.claims.values()]
        write_atomically(options.json, json.dumps({"format": FORMAT, "claims": claims}, indent=1))
    return _complain(found.errors)


def _do_all(pool: Pool, jobs: Sequence["Job"]) -> list["Done"]:
    from .campaign import outcome

    futures = {pool.submit(job): job for job in jobs}
    for count, future in enumerate(as_completed(futures), 1):
        _progress(count, len(jobs), futures[future].claim_id)
    return [outcome(future) for future in futures]


def _mutants(options: Namespace) -> int:
    settings = _settings(options)
    with _pool(options, settings) as pool:
        from . import mutants_file
        from .jobs import Job
        from .mutants import Attempt, kind_of

        found = discover(options.paths, options.k)
        declared = [(c, i, m) for c in found.claims.values() for i, m in enumerate(c.mutants)]
        if not (declared or found.errors):
            raise UsageError("none of the selected claims declares a mutant")
        jobs = [
            Job("mutant", str(found.files[c.id]), c.id, settings, (), i) for c, i, _ in declared
        ]
        finished = _do_all(pool, jobs)

    attempts: list[Attempt] = []
    for (claim, index, mutant), done in zip(declared, finished, strict=True):
        failed = Attempt(mutant.name, kind_of(mutant), claim.id, False, f"error: {done.failure}")
        attempts.append(attempt := done.value or failed)
        if index == 0:
            print(claim.id)
        print(display.line("caught" if attempt.caught else "SURVIVED", attempt.name))
        if options.verbose or not attempt.caught:
            print(display.line("", f"{attempt.detail} ({done.seconds:.1f} s)"))
    entries = mutants_file.entries(attempts)
    if options.json:
        mutants_file.write(options.json, settings.seed, entries)
    untried = [c.id for c in found.claims.values() if c.expected == "supported" and not c.mutants]
    if untried:
        print("", "Claims without a mutant:", display.line("", ", ".join(untried), 2), sep="\n")
    survivors = sum(bool(entry.missed_by) for entry in entries)
    bugs = sum(entry.kind == "bug" and not entry.missed_by for entry in entries)
    print(
        f"\n{len(entries) - survivors} mutants caught, {bugs} of them bugs; {survivors} survived. "
        f"Seed {settings.seed}, {settings.profile} profile."
    )
    return _complain(found.errors) or int(survivors > 0)


def _constants(options: Namespace) -> int:
    settings = _settings(options)
    with _pool(options, settings) as pool:
        from . import store
        from .constants import Constant
        from .jobs import Job

        found = discover(options.paths, options.k)
        jobs = [
            Job(
                "constant", str(found.files[key]), key, settings, (*store.load(store.DEFAULT, key),)
            )
            for key in found.claims
        ]
        finished = _do_all(pool, jobs)
    constants: list[Constant] = [
        done.value or Constant(job.claim_id, None, message=done.failure, error=True)
        for job, done in zip(jobs, finished, strict=True)
    ]
    print(*constants, sep="\n")
    if options.json:
        data = {"format": FORMAT, "seed": settings.seed, "constants": [*map(asdict, constants)]}
        write_atomically(options.json, json.dumps(data, indent=1, allow_nan=False))
    return _complain(found.errors) or int(any(constant.error for constant in constants))


def _report(options: Namespace) -> int:
    from . import mutants_file
    from .report import render_html, render_markdown

    inputs = [
        file.resolve() for file in (options.results, options.mutants, options.against) if file
    ]
    if options.o.resolve() in inputs:
        raise UsageError(f"-o {options.o} would overwrite an input")
    run = results_file.read(options.results)
    mutants = mutants_file.read(options.mutants) if options.mutants else None
    since = (
        changes(results_file.read(options.against).claims, run.claims) if options.against else None
    )
    render = render_markdown if options.o.suffix == ".md" else render_html
    write_atomically(options.o, render(run, mutants, since))
    print(f"Wrote {options.o}")
    return 0

"""Claims as pytest items."""

import json
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from threadpoolctl import threadpool_limits

from . import discovery, store
from .checking import check
from .claims import Claim
from .display import describe
from .plugin import seed_of
from .results import Result
from .results_file import Run, Writer, build, to_json

SEEN = pytest.StashKey[list[Claim]]()
TAKEN = pytest.StashKey[set[str]]()


class TheoremModule(pytest.Module):
    """Imported as the command line would, so that a built-in module is not loaded twice."""

    def _getobj(self) -> ModuleType:
        return discovery.load(self.path)


class ClaimItem(pytest.Item):
    claim: Claim

    def runtest(self) -> None:
        config = self.config
        clash = discovery.clashes(c for c in config.stash[SEEN] if c.id == self.claim.id)
        folder = config.invocation_params.dir / store.DEFAULT
        with threadpool_limits(1):
            result = (
                self.claim.result("error", message=clash[self.claim.id])
                if clash
                else check(
                    self.claim,
                    seed=seed_of(config),
                    profile=config.getoption("boundcheck_profile"),
                    store=None if config.getoption("boundcheck_no_store") else folder,
                )
            )
        self.boundcheck_result = to_json(result)
        if not result.as_expected:
            pytest.fail(describe(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        code = getattr(self.claim.function, "__code__", None)
        return self.path, code.co_firstlineno - 1 if code else 0, self.claim.id


def collect(collector: Any, value: object) -> list[ClaimItem] | None:
    """An item for each claim in `value` whose id has none in this module yet."""
    if not (claims := discovery.held_by(value)):
        return None
    collector.config.stash.setdefault(SEEN, []).extend(claims)
    taken, items = collector.getparent(pytest.Module).stash.setdefault(TAKEN, set()), []
    for claim in claims:
        if claim.id not in taken:
            taken.add(claim.id)
            items.append(item := ClaimItem.from_parent(collector, name=claim.__name__))
            item.claim = claim
            item.extra_keyword_matches |= {claim.id, claim.source}
            for marked in (claim, claim.function):
                item.own_markers += getattr(marked, "pytestmark", [])
    return items


def finish(session: pytest.Session, reports: Sequence[Any]) -> Run:
    config, results, seconds = session.config, {}, {}
    for report in reports:
        result: Result = build(Result, json.loads(report.boundcheck_result), "a result")
        results[result.id], seconds[result.id] = result, round(report.duration, 3)
    stopped = session.exitstatus == pytest.ExitCode.INTERRUPTED or session.shouldfail
    claims = [results[key] for key in sorted(results)]
    profile = config.getoption("boundcheck_profile")
    run = Run(seed_of(config), claims, profile, complete=not stopped, seconds=seconds)
    if file := config.getoption("boundcheck_json"):
        Writer(config.invocation_params.dir / file).save(run)
    return run

"""A unit of work that another process, perhaps on another machine, can do."""

import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .checking import examine
from .constants import find_constant
from .discovery import claims_in, load
from .errors import UsageError, explain
from .mutants import attempt
from .settings import Settings


@dataclass(frozen=True)
class Job:
    kind: Literal["check", "mutant", "constant"]
    file: str
    claim_id: str
    settings: Settings
    stored: tuple[str, ...] = ()
    mutant: int = 0
    search_path: tuple[str, ...] = ()  # extra folders to import from


@dataclass(frozen=True)
class Done:
    """`value` is None if the job could not be finished, and `failure` then says why."""

    value: Any = None
    failure: str = ""
    seconds: float = 0.0
    wrong_call: bool = False


def perform(job: Job) -> Done:
    sys.path[:0] = [folder for folder in job.search_path if folder not in sys.path]
    try:
        claim = next((c for c in claims_in(load(Path(job.file))) if c.id == job.claim_id), None)
        if claim is None:
            return Done(failure="its file changed during the run, and no longer has it")
        start = time.process_time()
        if job.kind == "mutant":
            value: Any = attempt(claim, claim.mutants[job.mutant], job.settings)
        elif job.kind == "constant":
            value = find_constant(claim, job.settings, job.stored)
        else:
            value = examine(claim, job.settings, job.stored)
    except Exception as error:
        return Done(failure=explain(error, job.file), wrong_call=isinstance(error, UsageError))
    return Done(value, seconds=time.process_time() - start)

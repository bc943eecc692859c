"""The mutants file: who caught what."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .files import write_atomically
from .mutants import Attempt
from .results_file import FORMAT, build, read_json


@dataclass(frozen=True)
class Entry:
    """One mutant, over all the claims that declare it."""

    name: str
    caught_by: list[str]
    missed_by: list[str] = field(default_factory=list)
    kind: str = ""


def entries(attempts: Sequence[Attempt]) -> list[Entry]:
    by_name: dict[str, Entry] = {}
    for attempt in attempts:
        entry = by_name.setdefault(attempt.name, Entry(attempt.name, [], [], attempt.kind))
        (entry.caught_by if attempt.caught else entry.missed_by).append(attempt.claim)
    return list(by_name.values())


def write(file: Path, seed: int, mutants: Sequence[Entry]) -> None:
    data = {"format": FORMAT, "seed": seed, "mutants": [asdict(entry) for entry in mutants]}
    write_atomically(file, json.dumps(data, indent=1) + "\n")


def read(file: Path) -> list[Entry]:
    data = read_json(file, "mutants", "mutants")
    return list(build(list[Entry], data["mutants"], f"{file} is damaged: mutants"))

"""Counterexamples kept between runs: `<folder>/<claim id>/<digest>.json`, one draw each."""

import json
import os
import warnings
from pathlib import Path

from .choices import decode
from .files import write_atomically
from .results import Result
from .settings import derive

DEFAULT = ".boundcheck"
FORMAT = 1

Folder = str | os.PathLike[str] | None


def load(folder: Folder, claim_id: str) -> list[str]:
    """The claim's stored draws, shortest first."""
    draws = []
    for file in Path(folder, claim_id).glob("*.json") if folder else ():
        try:
            entry = json.loads(file.read_bytes())
            if entry["format"] != FORMAT:
                raise ValueError(f"it has format {entry['format']}")
            decode(entry["draw"])
            draws.append(entry["draw"])
        except (ValueError, KeyError, TypeError) as error:
            warnings.warn(f"cannot read the stored counterexample {file}: {error}", stacklevel=2)
    return sorted(draws, key=lambda draw: (len(draw), draw))


def save(folder: Folder, result: Result) -> None:
    case = result.counterexample
    if folder and case and case.params and not case.draw.startswith("pin"):
        entry = {"format": FORMAT, "draw": case.draw, "params": case.params}
        file = Path(folder, result.id, f"{derive(case.draw):032x}"[:12] + ".json")
        try:
            write_atomically(file, json.dumps(entry, indent=1))
        except OSError as error:
            warnings.warn(f"cannot store the counterexample to {result.id}: {error}", stacklevel=2)

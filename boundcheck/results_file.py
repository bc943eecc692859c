"""The results file: strict JSON, described in docs/results-file.md."""

import json
import sys
import types
import typing
from dataclasses import MISSING, asdict, dataclass, field, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from .errors import UsageError
from .files import write_atomically
from .results import Result

FORMAT = 1


@dataclass
class Run:
    seed: int
    claims: list[Result]
    profile: str = "quick"
    complete: bool = True
    pending: list[str] = field(default_factory=list)  # ids not yet checked
    effort: float = 1.0
    pinned: bool = True
    elapsed: float = 0.0  # wall-clock seconds, over all resumptions
    seconds: dict[str, float] = field(default_factory=dict)  # CPU time of each claim
    digests: dict[str, str] = field(default_factory=dict)  # of each claim's file


def to_json(result: Result) -> str:
    derived = {key: getattr(result, key) for key in ("tightness", "slack", "approximate", "ranges")}
    return json.dumps(asdict(result) | derived, allow_nan=False)


class Writer:
    """Saves a run again and again, encoding each result once."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._encoded: dict[int, tuple[Result, str]] = {}

    def save(self, run: Run) -> None:
        self._encoded = {
            id(result): self._encoded.get(id(result)) or (result, to_json(result))
            for result in sorted(run.claims, key=lambda result: result.id)
        }
        head = {"format": FORMAT} | {k: v for k, v in vars(run).items() if k != "claims"}
        claims = ",\n".join(text for _, text in self._encoded.values())
        write_atomically(self._file, f'{json.dumps(head)[:-1]}, "claims": [\n{claims}\n]}}\n')


def read_json(file: Path, kind: str, key: str) -> dict[str, Any]:
    """The object in one of our JSON files, which has `key` and a format that we know."""
    try:
        data = json.loads(file.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is truncated or is not JSON: {error}") from None
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is int and version > FORMAT:
        raise UsageError(
            f"{file} has format {version}, newer than the {FORMAT} that this boundcheck reads; "
            "upgrade boundcheck"
        )
    if type(version) is not int or version < 1 or key not in data:
        raise UsageError(f'{file} is not a boundcheck {kind} file: it needs "format" and "{key}"')
    return dict(data)


def read(file: Path) -> Run:
    run: Run = build(Run, read_json(file, "results", "claims"), f"{file} is damaged: results")
    if any(len(case.interval) != 2 for result in run.claims for case in result.cases):
        raise UsageError(f"{file} is damaged: an interval does not have two ends")
    return run


_hints = cache(typing.get_type_hints)


def build(kind: Any, value: Any, where: str) -> Any:
    """`value` from JSON as the annotated type `kind`. Unknown keys are ignored."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind is Any:
        return value
    if origin in (types.UnionType, typing.Union):
        return None if value is None else build(arguments[0], value, where)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        for part in fields(kind):
            if part.name not in value and part.default is part.default_factory is MISSING:
                raise UsageError(f"{where} lacks {part.name!r}")
        hints = _hints(kind).items()
        return kind(**{k: build(t, value[k], f"{where}.{k}") for k, t in hints if k in value})
    if origin is list and isinstance(value, list):
        return [build(arguments[0], item, f"{where}[{i}]") for i, item in enumerate(value)]
    if origin is dict and isinstance(value, dict):
        return {key: build(arguments[1], item, f"{where}.{key}") for key, item in value.items()}
    if kind is float and type(value) in (int, float) and abs(value) <= sys.float_info.max:
        return value
    if (origin is Literal and value in arguments) or (kind is not float and type(value) is kind):
        return value
    raise UsageError(f"{where} cannot be {json.dumps(value)[:40]}")

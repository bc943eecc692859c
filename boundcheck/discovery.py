"""Finding claims in the built-in package and in users' files."""

import importlib
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from .claims import BUILT_IN, Claim
from .errors import UsageError, explain
from .results import Result
from .settings import derive


@cache
def built_in_folder() -> Path:
    spec = importlib.util.find_spec(BUILT_IN)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).resolve().parent


def is_built_in(file: str | Path) -> bool:
    return Path(file).resolve().is_relative_to(built_in_folder())


def import_root(file: Path) -> Path:
    """The folder from which a user's file is imported: its own, or the one above its package."""
    return next(folder for folder in file.parents if not (folder / "__init__.py").exists())


def load(file: Path) -> ModuleType:
    file = file.resolve()
    if is_built_in(file):
        parts = file.relative_to(built_in_folder()).with_suffix("").parts
        return importlib.import_module(".".join((BUILT_IN, *parts)))
    root = import_root(file)
    for folder in map(str, (Path.cwd(), root)):
        if folder not in sys.path:
            sys.path.insert(0, folder)
    if root != file.parent:
        return importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts))
    # The file may be called random.py, or share its name with another.
    name = f"_claims_{derive(str(file)):x}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec is not None and spec.loader is not None
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def held_by(value: Any) -> list[Claim]:
    items = value if type(value) in (list, tuple) else [value]
    return [item for item in items if type(item) is Claim]


def claims_in(module: ModuleType) -> list[Claim]:
    """Those that it defines, shadowed ones included, imports, or keeps in a list."""
    return list(dict.fromkeys(claim for value in vars(module).values() for claim in held_by(value)))


def _place(claim: Claim) -> str:
    code = getattr(claim.function, "__code__", None)
    return f"{claim.file}, line {code.co_firstlineno if code else '?'}"


def clashes(claims: Iterable[Claim]) -> dict[str, str]:
    """A message for each id that more than one claim has."""
    # One file imported twice gives equal claims in two namespaces, which is no clash.
    places: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for claim in dict.fromkeys(claims):
        places[claim.id][id(getattr(claim.function, "__globals__", None))].append(_place(claim))
    messages = {}
    for claim_id, by_module in places.items():
        groups = sorted({tuple(group) for group in by_module.values()})
        if len(everywhere := [place for group in groups for place in group]) > 1:
            messages[claim_id] = f"two claims have the id {claim_id}: {' and '.join(everywhere)}"
    return messages


def _python_files(path: Path) -> Iterator[Path]:
    if path.is_file() and path.suffix == ".py":
        yield path
    elif not path.is_dir():
        raise UsageError(f"{path} is not a Python file or a folder")
    else:
        for child in sorted(path.iterdir()):
            if child.name.startswith((".", "__")) or (child / "pyvenv.cfg").exists():
                continue
            if child.is_dir() and not child.is_symlink():
                yield from _python_files(child)
            # Importing runs a file, so leave alone the scripts that cannot hold a claim.
            elif child.suffix == ".py" and b"claim" in child.read_bytes():
                yield child


@dataclass
class Found:
    claims: dict[str, Claim] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)  # where each was found
    errors: list[Result] = field(default_factory=list)


def discover(paths: Sequence[Path] = (), text: str | None = None) -> Found:
    """The claims under `paths`, or the built-in ones, whose id or source contains `text`."""
    found, everything = Found(), []
    files = [
        file.resolve() for path in paths or [built_in_folder()] for file in _python_files(path)
    ]
    for file in dict.fromkeys(files):
        try:
            module = load(file)
        except (Exception, SystemExit) as error:
            message = f"{file} does not import: {explain(error, str(file))}"
            found.errors.append(Result(file.stem, "", "supported", "error", message=message))
            continue
        for claim in claims_in(module):
            everything.append(claim)
            if claim.id not in found.claims or claim.file == str(file):
                found.claims[claim.id], found.files[claim.id] = claim, file
    if text in found.claims:
        found.claims = {text: found.claims[text]}
    elif text:
        found.claims = {
            key: claim
            for key, claim in found.claims.items()
            if text.casefold() in f"{key}\n{claim.source}".casefold()
        }
    for claim_id, message in clashes(everything).items():
        if claim_id in found.claims:
            found.errors.append(found.claims.pop(claim_id).result("error", message=message))
    if not (found.claims or found.errors):
        where = ", ".join(map(str, paths)) or "the built-in claims"
        raise UsageError(
            f"no claim matches {text!r} in {where}" if text else f"no claim in {where}"
        )
    return found

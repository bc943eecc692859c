"""Declaring a claim, its pinned cases and its mutants."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .errors import ClaimError
from .results import Erratum, Result, Verdict

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from .quantities import Comparison

    Given = Mapping[str, SearchStrategy[Any]] | SearchStrategy[dict[str, Any]]

BUILT_IN = "boundcheck.theorems"

# A module-level list of this name keeps claims that a later definition shadows.
REGISTRY = "__boundcheck_claims__"


@dataclass(frozen=True)
class Pin:
    params: Mapping[str, Any]
    trials: int | None = None


def pin(params: Mapping[str, Any], *, trials: int) -> Pin:
    """A pinned case with its own budget. A plain dict pins a case on the usual one."""
    return Pin(params, trials)


Pins = Sequence[Pin | Mapping[str, Any]]


def _pins(cases: Pins) -> tuple[Pin, ...]:
    return tuple(case if isinstance(case, Pin) else Pin(case) for case in cases)


@dataclass(frozen=True)
class Mutant:
    name: str
    patch: Mapping[Callable[..., Any], Callable[..., Any]]
    given: "Given | None"
    tighten: float
    tighten_limit: float
    pinned: tuple[Pin, ...]
    arguments: Mapping[str, Any]


def mutant(
    name: str,
    *,
    patch: Mapping[Callable[..., Any], Callable[..., Any]] | None = None,
    given: "Given | None" = None,
    tighten: float = 1,
    tighten_limit: float = 1,
    pinned: Pins = (),
    **arguments: Any,
) -> Mutant:
    """A broken variant that its claim must refute.

    `patch` maps a function or method to a buggy one, called as `buggy(original, *args, **kwargs)`.
    `given` replaces strategies, to drop a hypothesis. `tighten` makes the bound stronger by a
    factor, and `tighten_limit` the limit in `sampled(...) > limit`. Other keywords are passed to
    the claim's function, such as another learner.
    """
    return Mutant(name, patch or {}, given, tighten, tighten_limit, _pins(pinned), arguments)


@dataclass(eq=False, repr=False)
class Claim:
    id: str
    file: str
    group: str
    source: str
    statement: str
    function: Callable[..., "Comparison"]
    given: "Given | None" = None
    expected: Verdict = "supported"
    erratum: Erratum | None = None
    gap: str = ""
    witness: bool = False
    tolerance: float | None = None
    effort: float = 1
    pinned: tuple[Pin, ...] = ()
    mutants: tuple[Mutant, ...] = ()

    @property
    def __name__(self) -> str:
        return self.function.__name__

    def __call__(self, **params: Any) -> "Comparison":
        """The comparison for one case. Being callable also lets a pytest mark decorate a claim."""
        return self.function(**params)

    def __repr__(self) -> str:
        return f"<claim {self.id}: {self.source}>"

    def result(self, verdict: Verdict, **findings: Any) -> Result:
        for name in ("statement", "group", "erratum", "gap", "witness"):
            findings[name] = getattr(self, name)
        return Result(self.id, self.source, self.expected, verdict, **findings)


def _group(module: str, stem: str) -> str:
    package = sys.modules.get(module.rpartition(".")[0]) if module.startswith(BUILT_IN) else None
    return (inspect.getdoc(package) or stem).rstrip(".") if package else stem


def claim(
    source: str,
    *,
    given: "Given | None" = None,
    pinned: Pins = (),
    mutants: Sequence[Mutant] = (),
    expect: Literal["supported", "refuted"] = "supported",
    erratum: Erratum | None = None,
    gap: str = "",
    witness: bool = False,
    tolerance: float | None = None,
    effort: float = 1,
) -> Callable[[Callable[..., "Comparison"]], Claim]:
    """Turn a function that returns a comparison into a claim. Its docstring is the statement.

    source: the citation, such as "Hoeffding 1963, Theorem 1".
    given: a strategy for each argument, or one strategy that draws a dict of them.
    pinned: cases that are always decided, as dicts or with `pin`.
    mutants: broken variants that the claim must refute.
    expect, erratum: an `Erratum` says why the statement is false, and implies `expect="refuted"`.
    gap: a gap in the proof for which no counterexample is known.
    witness: the function builds the object of a "there is", so a failure refutes only that.
    tolerance: the excess over the bound that a `tight` case may leave open.
    effort: a factor on the budgets for searching and deciding.
    """
    if not isinstance(source, str):
        raise ClaimError('claim needs a citation first, as in @claim("Author 2020, Theorem 1")')
    if expect not in ("supported", "refuted"):
        raise ClaimError(f"expect must be 'supported' or 'refuted', got {expect!r}")
    if erratum and erratum.grade not in ("substantive", "edge", "misprint"):
        raise ClaimError(f"a grade is substantive, edge or misprint, got {erratum.grade!r}")

    def decorate(function: Callable[..., "Comparison"]) -> Claim:
        original = inspect.unwrap(function)
        if not inspect.isfunction(original):
            raise ClaimError(f"@claim decorates a plain function, got {function!r}")
        file = original.__globals__.get("__file__", "")
        stem = Path(file).stem or "main"
        linked = erratum
        if erratum and "." not in erratum.repaired_by:
            linked = replace(erratum, repaired_by=f"{stem}.{erratum.repaired_by}")
        made = Claim(
            f"{stem}.{function.__name__}",
            str(Path(file).resolve()) if file else "",
            _group(original.__module__, stem),
            source,
            inspect.getdoc(function) or "",
            function,
            given,
            "refuted" if erratum else expect,
            linked,
            gap,
            witness,
            tolerance,
            effort,
            _pins(pinned),
            tuple(mutants),
        )
        if "<" not in function.__qualname__:
            original.__globals__.setdefault(REGISTRY, []).append(made)
        return made

    return decorate

"""Running a claim's mutants, to show that the check can fail."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from hypothesis import strategies as st

from .cases import Cases
from .checking import examine
from .claims import Claim, Mutant
from .display import measurement, parameters
from .errors import ClaimError, explain
from .quantities import Comparison
from .results import Case
from .settings import Settings


@dataclass(frozen=True)
class Attempt:
    """One claim against one of its mutants."""

    name: str
    kind: str  # bug, hypothesis or bound
    claim: str
    caught: bool
    detail: str  # the deciding case, or why there is none


def kind_of(mutant: Mutant) -> str:
    if mutant.tighten != 1 or mutant.tighten_limit != 1:
        return "bound"
    return "bug" if mutant.patch or mutant.arguments else "hypothesis"


def mutate(claim: Claim, mutant: Mutant) -> Claim:
    def function(**params: Any) -> Comparison:
        comparison = claim.function(**{**params, **mutant.arguments})
        if mutant.tighten != 1:
            comparison = comparison.tightened(mutant.tighten)
        if mutant.tighten_limit != 1:
            comparison = comparison.limit_tightened(mutant.tighten_limit)
        return comparison

    given = claim.given if mutant.given is None else mutant.given
    if isinstance(mutant.given, Mapping) and isinstance(claim.given, Mapping):
        given = {**claim.given, **mutant.given}
    elif isinstance(mutant.given, Mapping) and claim.given is not None:
        both = st.tuples(claim.given, st.fixed_dictionaries(dict(mutant.given)))  # type: ignore[arg-type]
        given = both.map(lambda drawn: drawn[0] | drawn[1])
    return replace(claim, function=function, given=given, pinned=mutant.pinned + claim.pinned)


@contextmanager
def patched(patch: Mapping[Callable[..., Any], Callable[..., Any]]) -> Iterator[list[str]]:
    """Replace each function wherever a module or its class names it. Yields those never called."""
    unused = [original.__qualname__ for original in patch]

    def stand_in(original: Callable[..., Any], buggy: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            if original.__qualname__ in unused:
                unused.remove(original.__qualname__)
            return buggy(original, *args, **kwargs)

        return call

    with ExitStack() as undo:
        for target, buggy in patch.items():
            original = getattr(target, "__func__", target)
            owners: list[Any] = list(sys.modules.values())
            home = getattr(original, "__globals__", {}).get(original.__qualname__.split(".")[0])
            owners += [home] * isinstance(home, type)
            replacement = stand_in(original, buggy)
            for owner in owners:
                for name, value in list(getattr(owner, "__dict__", {}).items()):
                    wrapped = type(value) in (staticmethod, classmethod)
                    if (value.__func__ if wrapped else value) is original:
                        setattr(owner, name, type(value)(replacement) if wrapped else replacement)
                        undo.callback(setattr, owner, name, value)
        yield unused


def _fails_anyway(claim: Claim, mutated: Claim, settings: Settings, case: Case) -> bool:
    """A case that breaks the real claim as well says nothing about the mutant."""
    cases = Cases(replace(mutated, function=claim.function), settings)
    instance = cases.named(case.draw)
    if instance is None or isinstance(test := cases.start(instance, "control", 1e-5), str):
        return False
    test.advance(max(case.trials, 100) * test.cost + cases.budget.decide / 100)
    return test.outcome == "violated"


def attempt(claim: Claim, mutant: Mutant, settings: Settings) -> Attempt:
    def ended(caught: bool, detail: str) -> Attempt:
        return Attempt(mutant.name, kind_of(mutant), claim.id, caught, detail)

    try:
        if claim.expected == "refuted":
            raise ClaimError("a claim that is false already cannot show anything about a mutant")
        mutated = mutate(claim, mutant)
        with patched(mutant.patch) as unused:
            result = examine(mutated, replace(settings, shrink=False))
        if not (case := result.counterexample):
            never = f"{', '.join(unused)} was never called" if unused else ""
            closest = measurement(result.tightest) if result.tightest else ""
            return ended(False, f"{result.verdict}: {result.message or never or closest}")
        if kind_of(mutant) != "hypothesis" and _fails_anyway(claim, mutated, settings, case):
            return ended(False, f"the claim fails without it too, at {parameters(case.params)}")
    except Exception as error:
        return ended(False, f"error: {explain(error, claim.file)}")
    return ended(True, f"{parameters(case.params)}: {measurement(case)}".lstrip(": "))

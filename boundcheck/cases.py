"""Turning a claim and a draw into a case that can be tested."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from . import choices
from .choices import Choice, Provider, Value
from .claims import Claim
from .errors import ClaimError, UsageError
from .measuring import ExactTest, Test, finite
from .quantities import Comparison
from .rates import RateTest
from .results import Case, Outcome
from .sequential import SequentialTest
from .settings import DECIDE_LEVEL, Allowance, Settings, TooCostly, allowance, derive
from .trials import IGNORES_RNG, RngUse

# Python's overhead for drawing a case and calling the claim.
CASE_WORK = 6000
CHOICE_WORK = 800


def _shown(value: Any) -> Any:
    """A parameter as JSON: itself if it is plain, else its repr without memory addresses."""
    value = value.item() if isinstance(value, np.generic) else value
    if (
        value is None
        or type(value) in (bool, int)
        or (type(value) is float and math.isfinite(value))
    ):
        return value
    if isinstance(value, set | frozenset):  # their order varies between processes
        return "{" + ", ".join(sorted(str(_shown(item)) for item in value)) + "}"
    with np.printoptions(floatmode="unique", linewidth=10**6):
        return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))


def _repr_tells_apart(value: Any) -> bool:
    if isinstance(value, list | tuple | set | frozenset):
        return all(map(_repr_tells_apart, value))
    if isinstance(value, dict):
        return all(map(_repr_tells_apart, value.items()))
    plain = Number | str | bytes | np.ndarray | np.generic | None
    return isinstance(value, plain) or type(value).__module__.startswith("boundcheck.")


@dataclass(frozen=True)
class Instance:
    """One case of a claim."""

    params: Mapping[str, Any]
    comparison: Comparison | None  # None if the claim could not afford it
    setup_work: float
    choices: tuple[Choice, ...] = ()
    pin: int | None = None
    trials: int | None = None  # a pinned case's own budget

    @cached_property
    def values(self) -> list[Value]:
        return [choice.value for choice in self.choices]

    @cached_property
    def shown(self) -> dict[str, Any]:
        return {name: _shown(value) for name, value in self.params.items()}

    @cached_property
    def identity(self) -> int:
        """Equal for two draws of the same parameters, where their reprs can tell."""
        text = repr(sorted(self.shown.items()))
        opaque = "<" in text or "..." in text or not _repr_tells_apart([*self.params.values()])
        return derive(text, (self.pin, self.values) if opaque else None)

    @property
    def draw(self) -> str:
        return choices.encode(self.values) if self.pin is None else f"pin{self.pin}"

    def labelled(self, case: Case) -> Case:
        sketch: list[dict[str, Any]] = []
        if case.outcome == "violated":
            drawable = [value for value in self.params.values() if hasattr(value, "sketch")]
            sketch = drawable[0].sketch() if drawable else []
        return replace(case, params=self.shown, draw=self.draw, sketch=sketch)

    def unmeasured(self, outcome: Outcome) -> Case:
        if self.comparison is None:
            return self.labelled(Case(outcome))
        claim = self.comparison
        span, bound = [*map(finite, claim.left.span)], finite(claim.right.constant)
        return self.labelled(Case(outcome, None, span, bound, relation=claim.relation))


class Cases:
    """Makes a claim's cases and their tests, each a pure function of the seed and the draw."""

    def __init__(self, claim: Claim, settings: Settings) -> None:
        self.claim, self.settings = claim, settings
        self.budget = settings.budget(claim.effort)
        self.rng_use = RngUse()
        self.current: Instance | None = None  # for the message, should the claim's code raise

    def drawn(self, provider: Provider) -> Instance | None:
        def body(draw: Callable[[SearchStrategy[Any]], Any]) -> Instance:
            params = self._draw_params(draw)
            work = CASE_WORK + CHOICE_WORK * len(provider.choices)
            # The claim itself may draw more, through st.data() or st.randoms().
            return replace(self._stated(Instance(params, None, work)), choices=(*provider.choices,))

        self.current = None
        return choices.run(provider, body)

    def pinned(self, index: int) -> Instance:
        pin = self.claim.pinned[index]
        blank = Instance(pin.params, None, CASE_WORK, pin=index, trials=pin.trials)
        instance = choices.run(Provider(), lambda _: self._stated(blank))
        if instance is None:
            raise ClaimError("a pinned case fails the claim's own assume()")
        return instance

    def named(self, draw: str) -> Instance | None:
        if not re.fullmatch(r"pin\d+", draw):
            return self.drawn(Provider(choices.decode(draw)))
        if int(draw[3:]) >= len(self.claim.pinned):
            raise UsageError(f"{self.claim.id} has no pinned case {draw!r}")
        return self.pinned(int(draw[3:]))

    def _draw_params(self, draw: Callable[[SearchStrategy[Any]], Any]) -> Mapping[str, Any]:
        given = {} if self.claim.given is None else self.claim.given
        if isinstance(given, SearchStrategy):
            params = draw(given)
            if not isinstance(params, Mapping):
                raise ClaimError(f"`given` must draw a dict of arguments, but drew {params!r}")
            return params
        if not isinstance(given, Mapping):
            raise ClaimError("`given` must be a dict of strategies, one per argument")
        for name, strategy in given.items():
            if not isinstance(strategy, SearchStrategy):
                raise ClaimError(f"given[{name!r}] is not a Hypothesis strategy: {strategy!r}")
        return {name: draw(strategy) for name, strategy in given.items()}

    def _stated(self, blank: Instance) -> Instance:
        self.current = blank
        # A pinned case was chosen on purpose, so it may take longer.
        limit = self.budget.decide / 10 if blank.pin is None else self.budget.confirm
        token = allowance.set(setup := Allowance(limit))
        try:
            comparison = self.claim.function(**blank.params)
        except TooCostly:
            return blank
        finally:
            allowance.reset(token)
        if not isinstance(comparison, Comparison):
            got = "nothing" if comparison is None else f"a {type(comparison).__name__}"
            raise ClaimError(
                f"the claim returned {got}, not a comparison such as probability(sampler) <= bound"
            )
        if self.claim.tolerance is not None:
            comparison = comparison.tolerating(self.claim.tolerance)
        return replace(blank, comparison=comparison, setup_work=blank.setup_work + setup.spent)

    def test(self, instance: Instance, stage: str, level: float = DECIDE_LEVEL) -> Test:
        """A new test on the stream that belongs to this case and stage."""
        self.current, comparison = instance, instance.comparison
        assert comparison is not None
        if comparison.rate is None and not comparison.left.terms:
            return ExactTest(comparison, level)
        seed = derive(self.settings.seed, self.claim.id, instance.pin, instance.values, stage)
        rng = np.random.Generator(np.random.SFC64(seed))
        if comparison.rate is not None:
            return RateTest(comparison, level, rng)
        return SequentialTest(comparison, level, rng, self.rng_use)

    def start(self, instance: Instance, stage: str, level: float = DECIDE_LEVEL) -> Test | Outcome:
        """A test that knows its cost, or the outcome of a case that cannot be measured."""
        if instance.comparison is None:
            return "too_costly"
        test = self.test(instance, stage, level)
        if test.vacuous:
            return "vacuous"
        limit = math.inf if instance.trials else self.budget.largest_trial
        if test.cost <= limit:
            test.learn_cost()
        return test if test.cost <= limit else "too_costly"

    def require_repeatable(self, instance: Instance) -> None:
        """A sampler with randomness of its own gives two answers on one stream."""
        tests = [self.test(instance, "repeat") for _ in range(2)]
        seen = []
        for test in tests:
            if isinstance(test, SequentialTest):
                test.probe(self.budget.decide / 400)
                seen.append((test.tally.least, [values.tolist() for values in test.tally.values]))
        if seen and seen[0] != seen[1]:
            raise ClaimError(f"{IGNORES_RNG}: one seed gave two different results")

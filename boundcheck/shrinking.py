"""Making a violated case simple within a fixed budget. Nothing here is evidence."""

import math
from collections.abc import Iterator

from .cases import Cases, Instance
from .choices import Choice, Provider, Value

ATTEMPTS = 600
# Asking for a clear violation keeps the case away from the edge, where it could not be confirmed.
LEVEL = 1e-5


def _complexity(instance: Instance) -> tuple[int, list[tuple[int, float]]]:
    def rank(choice: Choice) -> tuple[int, float]:
        digits = len(repr(choice.value)) if type(choice.value) is float else 0
        return digits, abs(choice.value - choice.simplest)

    return len(instance.choices), [rank(choice) for choice in instance.choices]


def _simpler_values(choice: Choice) -> Iterator[Value]:
    """The boldest changes first."""
    value, simplest = choice.value, choice.simplest
    if value == simplest and type(value) is not float:
        return
    yield simplest
    if type(value) is int:
        distance = value - int(simplest)
        yield from (simplest + (step if distance > 0 else -step) for step in (1, 2))
        for halvings in range(1, min(abs(distance).bit_length(), 9)):
            yield value - int(distance / 2**halvings)
        yield value - (1 if distance > 0 else -1)
    elif type(value) is float and abs(value) > 1e-300:
        magnitude = math.floor(math.log10(abs(value)))
        for places in sorted({0, 1, *range(-magnitude, 5 - magnitude)}):
            for nudge in (0, -1, 1):
                yield round(round(value, places) + nudge * 10.0**-places, places)


def _edits(choices: tuple[Choice, ...], position: int) -> Iterator[list[Value]]:
    values = [choice.value for choice in choices]
    before, choice, after = values[:position], choices[position], values[position + 1 :]
    if choice.value is True:  # perhaps "one more element": drop the flag with the element
        yield from (before + after[size:] for size in range(1, 5))
    for value in _simpler_values(choice):
        yield [*before, value, *after]
    if type(choice.value) is int and choice.value > choice.simplest:  # perhaps a length
        yield from ([*before, choice.value - 1, *after[size:]] for size in range(1, 4))


def shrink(cases: Cases, instance: Instance, work_to_see: float) -> Instance:
    """`work_to_see` is what it took to see that `instance` is violated."""
    work_left = 2 * cases.budget.decide
    per_attempt = min(max(3 * work_to_see, work_left / 200), cases.budget.confirm / 8)
    tried = {repr(instance.values)}

    def attempt(values: list[Value]) -> Instance | None:
        nonlocal work_left
        if repr(values) in tried or len(tried) > ATTEMPTS or work_left <= 0:
            return None
        tried.add(repr(values))
        other = cases.drawn(Provider(values))
        work_left -= other.setup_work if other else 0
        if other is None or _complexity(other) >= _complexity(instance):
            return None
        test = cases.start(other, "probe", LEVEL)
        if isinstance(test, str):
            return None
        test.advance(per_attempt)
        work_left -= test.work
        return other if test.outcome == "violated" else None

    improved = True
    while improved:
        improved, position = False, 0
        while position < len(instance.choices):
            better = next(filter(None, map(attempt, _edits(instance.choices, position))), None)
            if better is None:
                position += 1
            else:
                instance, improved = better, True
    return instance

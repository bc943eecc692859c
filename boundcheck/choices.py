"""A case as the list of primitive choices that its strategies made.

This is the only module that touches Hypothesis's internals. Supplying the choices ourselves makes
cases independent of Hypothesis's profiles, its database and the constants of imported modules.
"""

import base64
import json
import math
import sys
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import PrimitiveProvider
from hypothesis.strategies import SearchStrategy

from .errors import UsageError

T = TypeVar("T")
Value = bool | int | float


@dataclass(frozen=True)
class Choice:
    value: Value
    low: Value
    high: Value

    @property
    def simplest(self) -> Value:
        return type(self.value)(min(max(0, self.low), self.high))

    def clamp(self, value: Value) -> Value:
        inside = min(max(value, self.low), self.high)
        return float(inside) if type(self.value) is float else type(self.value)(round(inside))


def encode(values: Sequence[Value]) -> str:
    """A word that is safe in a shell and regenerates the case."""
    packed = zlib.compress(json.dumps(values, separators=(",", ":")).encode())
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def decode(word: str) -> list[Value]:
    try:
        values = json.loads(zlib.decompress(base64.urlsafe_b64decode(word + "==")))
        if all(math.isfinite(value) for value in values):
            return list(values)
    except (ValueError, TypeError, zlib.error):
        pass
    raise UsageError(f"{word!r} is not a case as a replay command prints it")


class Provider(PrimitiveProvider):
    """Replays `values`. Past their end it picks fresh choices, or without `random` simple ones.

    `quantile(position)` in [0, 1) places a fresh choice in its range. Without it, fresh choices
    favour the ends of the range, small magnitudes and round numbers.
    """

    def __init__(
        self,
        values: Sequence[Value | None] = (),
        random: Random | None = None,
        quantile: Callable[[int], float] | None = None,
    ) -> None:
        super().__init__(None)
        self._values, self._random, self._quantile = values, random, quantile
        self.choices: list[Choice] = []

    def _choose(self, blank: Choice, fresh: Callable[[Random, float], Value]) -> Any:
        position = len(self.choices)
        value = self._values[position] if position < len(self._values) else None
        if value is None and self._random is not None:
            quantile = self._quantile(position) if self._quantile else self._random.random()
            value = fresh(self._random, quantile)
        value = blank.simplest if value is None else blank.clamp(value)
        self.choices.append(Choice(value, blank.low, blank.high))
        return value

    def draw_boolean(self, p: float = 0.5) -> bool:
        return bool(self._choose(Choice(False, p >= 1, p > 0), lambda _, quantile: quantile < p))

    def draw_integer(
        self,
        min_value: int | None = None,
        max_value: int | None = None,
        *,
        weights: dict[int, float] | None = None,
        shrink_towards: int = 0,
    ) -> int:
        low = -(2**64) + min(max_value or 0, 0) if min_value is None else min_value
        high = 2**64 + max(low, 0) if max_value is None else max_value
        blank = Choice(0, low, high)
        return int(
            self._choose(blank, lambda random, at: _fresh(blank, random, at, not self._quantile))
        )

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float,
    ) -> float:
        largest = sys.float_info.max / 2
        blank = Choice(0.0, max(min_value, -largest), min(max_value, largest))
        return float(
            self._choose(blank, lambda random, at: _fresh(blank, random, at, not self._quantile))
        )

    def _draw_indices(self, alphabet: int, least: int, most: int) -> list[int]:
        size = self.draw_integer(least, min(most, least + 10)) if alphabet else 0
        return [self.draw_integer(0, alphabet - 1) for _ in range(size)]

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        indices = self._draw_indices(len(intervals), min_size, max_size)
        return "".join(intervals.char_in_shrink_order(index) for index in indices)

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        return bytes(self._draw_indices(256, min_size, max_size))


def _fresh(blank: Choice, random: Random, quantile: float, awkward: bool) -> Value:
    low, high, whole = blank.low, blank.high, type(blank.value) is int
    width, style = high - low, random.random()
    if whole and width < 16:
        return low + int(quantile * (width + 1))
    if width > 2**62:  # unbounded: people mean moderate magnitudes
        step = 10 ** (quantile * 6 - 2 * (not whole)) - whole
        step = round(step) if whole else step
        below = blank.simplest == high or (blank.simplest != low and style < 0.5)
        return blank.simplest + (-step if below else step)
    if awkward and style < 0.24:
        return low if style < 0.12 else high
    if awkward and style < 0.55:
        finest = 1 if whole else max(width * 1e-6, min(low, width * 1e-2))
        offset = finest * (width / finest) ** quantile if finest else 0
        return low + (int(offset) if whole else offset)
    if whole:
        return low + int(quantile * (width + 1))
    value = low + quantile * width
    return float(f"{value:.2g}") if awkward and style < 0.85 else value


def run(provider: Provider, body: Callable[[Callable[[SearchStrategy[Any]], Any]], T]) -> T | None:
    """Call `body(draw)` as Hypothesis would a test. None if a filter or `assume` rejects it."""
    data = ConjectureData(random=None, provider=provider)
    try:
        with BuildContext(data, wrapped_test=body):
            return body(data.draw)
    except (StopTest, UnsatisfiedAssumption):
        return None

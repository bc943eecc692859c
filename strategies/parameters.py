"""Hypothesis strategies for the numbers in a statement: ε, δ, sample sizes and lengths."""

from functools import cache

from hypothesis import strategies as st

from boundcheck.impl.arrays import check_count

from .checks import check_range

_STEPS = 100


def _log_scale(start: float, end: float, step: int) -> float:
    """Two significant digits, `step` hundredths of the way from start to end."""
    value = float(f"{start * (end / start) ** (step / _STEPS):.2g}")
    return end if step == _STEPS else min(max(value, min(start, end)), max(start, end))


@cache
def epsilons(low: float = 0.001, high: float = 0.999) -> st.SearchStrategy[float]:
    """Numbers in [low, high], spread both evenly and on a log scale. Shrinks to round numbers."""
    check_range(low, "low", 0, 1, "(]")
    check_range(high, "high", low, 1)
    round_numbers = [x for x in (0.1, 0.2, 0.05, 0.25, 0.5, 0.01) if low <= x <= high]
    even = st.integers(0, 1000).map(
        lambda i: min(max(round(high - (high - low) * i / 1e3, 3), low), high)
    )
    logarithmic = st.integers(0, _STEPS).map(lambda step: _log_scale(high, low, step))
    return st.one_of(st.sampled_from([*round_numbers, high, low]), logarithmic, even)


def deltas(low: float = 0.001, high: float = 0.999) -> st.SearchStrategy[float]:
    """Failure probabilities in [low, high], drawn as `epsilons` are."""
    return epsilons(low, high)


@cache
def sample_sizes(low: int = 1, high: int = 2000) -> st.SearchStrategy[int]:
    """Whole numbers in [low, high] on a log scale, both ends included. Shrinks to `low`."""
    check_count(low, "low")
    check_count(high, "high", least=low)
    # Every number where they are few, about 5% apart elsewhere.
    sizes = [low]
    while sizes[-1] < high:
        sizes.append(min(max(sizes[-1] + 1, int(float(f"{sizes[-1] * 1.05:.2g}"))), high))
    return st.sampled_from(sizes)


@cache
def lengths(low: float = 0.01, high: float = 1.0) -> st.SearchStrategy[float]:
    """Box sides and radii in [low, high]: 1/k, just either side of 1/k, and all in between."""
    check_range(low, "low", 0, high, "(]")
    near = [x / k for k in range(1, 21) for x in (1, 0.99, 1.01) if low <= x / k <= high]
    logarithmic = st.integers(0, _STEPS).map(lambda step: _log_scale(high, low, step))
    return st.one_of(st.sampled_from([*near, high, low]), logarithmic)

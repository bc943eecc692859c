"""The ghost sample and the random swap (Balcan 2010, proof of Theorem 1), in batches of trials."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Samples = NDArray[Any]


def ghost_samples(
    draw: Callable[[np.random.Generator, tuple[int, int]], ArrayLike],
    trials: int,
    m: int,
    rng: Any = None,
) -> tuple[Samples, Samples]:
    """A sample and an independent ghost sample, each from `draw(rng, (trials, m))`."""
    rng = np.random.default_rng(rng)
    return np.asarray(draw(rng, (trials, m))), np.asarray(draw(rng, (trials, m)))


def swap_coins(rng: np.random.Generator, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """An independent fair coin for each position of each trial."""
    return rng.integers(2, size=shape, dtype=bool)


def swap(sample: ArrayLike, ghost: ArrayLike, rng: Any = None) -> tuple[Samples, Samples]:
    """SwapR: exchange the i-th points of two (trials, m, ...) samples where a coin says so."""
    first, second = np.asarray(sample), np.asarray(ghost)
    if first.shape != second.shape or first.ndim < 2:
        shapes = f"{first.shape} and {second.shape}"
        raise ValueError(f"sample and ghost must share a shape (trials, m, ...), got {shapes}")
    heads = swap_coins(np.random.default_rng(rng), first.shape[:2] + (1,) * (first.ndim - 2))
    return np.where(heads, second, first), np.where(heads, first, second)

"""Bugs in the ghost sample and the random swap."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from boundcheck import mutant
from boundcheck.impl.symmetrization import Samples, ghost_samples, swap, swap_coins

Function = Callable[..., Any]


def _same_seed(real: Function, draw: Function, trials: int, m: int, rng: Generator) -> Any:
    seed = rng.integers(2**62)
    return real(draw, trials, m, seed)[0], real(draw, trials, m, seed)[0]


def _overwriting(real: Function, sample: Samples, ghost: Samples, rng: Generator) -> Any:
    return real(sample, ghost, rng)[0], ghost


def _one_coin(real: Function, rng: Generator, shape: tuple[int, ...]) -> Any:
    return np.broadcast_to(real(rng, (shape[0], 1, *shape[2:])), shape)


def _last_column_stays(real: Function, rng: Generator, shape: tuple[int, ...]) -> Any:
    heads = real(rng, shape)
    heads[:, -1] = False
    return heads


REUSED_SEED = mutant("ghost sample drawn with the sample's seed", patch={ghost_samples: _same_seed})
OVERWRITING = mutant("swap that overwrites before it copies", patch={swap: _overwriting})
ONE_COIN = mutant("swap with one coin for all columns", patch={swap_coins: _one_coin})
LAST_COLUMN_STAYS = mutant(
    "swap that skips the last column", patch={swap_coins: _last_column_stays}
)
BIASED_COIN = mutant(
    "swap with a 45% coin", patch={swap_coins: lambda real, rng, shape: rng.random(shape) < 0.45}
)

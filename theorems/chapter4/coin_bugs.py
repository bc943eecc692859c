"""Realistic bugs in the two-coin solver and in Lemma 30's reduction. Each call makes a mutant."""

from functools import partial
from typing import Any

import numpy as np

from boundcheck import mutant
from boundcheck.impl import coin_sample, solve_two_coins, two_coin_risk, two_coins_by_learning
from boundcheck.impl.arrays import Ints


def _no_middle_point(_: Any, heads: Ints, tosses: int, rng: Any) -> tuple[Ints, Ints]:
    ones = np.stack([heads, 0 * heads, tosses - heads], axis=-1)
    return 0 * ones, ones


def _reads_the_middle(real: Any, heads: Ints, tosses: int, learner: Any, rng: Any) -> Any:
    return real(heads, tosses, lambda zeros, ones: learner(zeros, ones)[:, 1:], rng)


majority_off_by_one = partial(
    mutant,
    "two-coin vote asks for one head too many",
    patch={solve_two_coins: lambda _, heads, tosses, rng: heads > tosses // 2 + 1},
)
heads_against_all = partial(
    mutant,
    "two-coin vote compares heads with all tosses",
    patch={solve_two_coins: lambda real, heads, tosses, rng: real(heads, tosses + tosses, rng)},
)
doubled_bias = partial(
    mutant,
    "two-coin risk takes the coins as ½ ± ε",
    patch={two_coin_risk: lambda real, tosses, epsilon: real(tosses, min(2 * epsilon, 0.999))},
)
ends_swapped = partial(
    mutant,
    "coin reduction swaps heads and tails",
    patch={coin_sample: lambda real, heads, tosses, rng: real(tosses - heads, tosses, rng)},
)
no_middle_point = partial(
    mutant, "coin reduction leaves out the middle point", patch={coin_sample: _no_middle_point}
)
reads_the_middle = partial(
    mutant,
    "coin reduction reads the middle point's label",
    patch={two_coins_by_learning: _reads_the_middle},
)

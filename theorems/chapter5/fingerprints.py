"""A property that ignores the points' names can be tested from the samples' fingerprint."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, claim, exact, probability
from boundcheck.impl import fingerprint, from_fingerprint, solve_left_right
from boundcheck.quantities import Quantity
from boundcheck.strategies import sample_sizes
from boundcheck.theorems.chapter5 import left_right_bugs as bugs
from boundcheck.theorems.chapter5.left_right_game import deal, optimal_risk

GAMES = {"n": sample_sizes(1, 50).map(lambda half: 2 * half), "size": st.integers(1, 6)}
SMALL_GAME = {"n": 4, "size": 2}


def _solver_errs(n: int, size: int, indexed: Callable[[tuple[int, ...]], bool]) -> Quantity:
    """How often the solver errs on samples rebuilt from the fingerprint's `indexed` entries."""

    def rebuilt(*samples: list[int]) -> Any:
        counts = {key: count for key, count in fingerprint(*samples).items() if indexed(key)}
        return from_fingerprint(counts) if counts else np.zeros((3, size), int)

    def wrong(rng: Generator, trials: int) -> Any:
        samples, is_right = deal(rng, trials, n, size, size, size)
        copies = np.array([rebuilt(*trial) for trial in np.stack(samples, axis=1).tolist()])
        return solve_left_right(copies[:, 0], copies[:, 1], copies[:, 2], rng) != is_right

    return probability(wrong, cost=2500)


@claim(
    "Urner 2013, Definition 45",
    given=GAMES,
    pinned=[SMALL_GAME],
    erratum=Erratum(
        "misprint",
        "The indices i, j and k are printed as starting at 1, which counts only the points seen in "
        "all three samples. In the Left/Right problem of Lemma 44 there are none, so that "
        "fingerprint is always empty and any algorithm that reads it errs half of the time. The "
        "proof of Lemma 44 itself uses indices of 0.",
        "Let the indices start at 0.",
        "fingerprint_suffices_repaired",
    ),
)
def fingerprint_suffices_as_printed(n: int, size: int) -> Comparison:
    """The fingerprint is enough to solve the Left/Right problem optimally.

    It counts, for all i, j, k ≥ 1, the points seen i, j and k times in the three samples.
    """
    return _solver_errs(n, size, all) <= optimal_risk(n, size, size, size)


@claim(
    "Urner 2013, Definition 45, repaired",
    given=GAMES,
    mutants=[bugs.separate_names(pinned=[SMALL_GAME])],
    tolerance=0.1,
)
def fingerprint_suffices_repaired(n: int, size: int) -> Comparison:
    """With indices from 0, the fingerprint is enough to solve the Left/Right problem optimally."""
    return _solver_errs(n, size, any) <= optimal_risk(n, size, size, size)


def _occurrences(samples: list[list[int]]) -> list[tuple[int, ...]]:
    """How often each point occurs in each sample, without the points' names."""
    return sorted(tuple(s.count(point) for s in samples) for point in set().union(*samples))


@claim(
    "Urner 2013, Lemma 46",
    given={
        "samples": st.lists(
            st.lists(st.integers(0, 7), min_size=1, max_size=8), min_size=1, max_size=3
        )
    },
    mutants=[bugs.repeats_forgotten(), bugs.one_point_per_pattern()],
    effort=0.5,
)
def samples_can_be_rebuilt(samples: list[list[int]]) -> Comparison:
    """The fingerprint gives back the samples, up to a renaming of the points.

    So an algorithm for a property that ignores the names does as well on the rebuilt samples.
    """
    rebuilt = [sample.tolist() for sample in from_fingerprint(fingerprint(*samples))]
    return exact(int(_occurrences(rebuilt) != _occurrences(samples))) <= 0

"""Bugs in the Left/Right solver, its reduction and fingerprints. Each call makes a mutant."""

from typing import Any

import numpy as np

from boundcheck.impl import adaptation_sample, fingerprint, from_fingerprint, solve_left_right
from boundcheck.impl.arrays import Ints
from boundcheck.theorems.chapter5.discrepancy_bugs import bug


def _coin_without_collision(real: Any, left: Ints, right: Ints, middle: Ints, rng: Any) -> Any:
    meets = (np.hstack([left, right])[:, :, None] == middle[:, None]).any(axis=(1, 2))
    return np.where(meets, real(left, right, middle, rng), rng.random(len(left)) < 0.5)


def _labels_swapped(real: Any, *samples: Any) -> Any:
    source, labels, target, held_out = real(*samples)
    return source, ~labels, target, held_out


def _left_only(real: Any, left: Ints, *rest: Any) -> Any:
    return left, np.zeros(left.shape, bool), *real(left, *rest)[2:]


def _held_out_kept(real: Any, left: Ints, right: Ints, middle: Ints, rng: Any) -> Any:
    source, labels, _, held_out = real(left, right, middle, rng)
    return source, labels, middle, held_out


first_middle_point = bug(
    "Left/Right solver checks only the first middle point",
    solve_left_right,
    lambda real, left, right, middle, rng: real(left, right, middle[:, :1], rng),
)
coin_without_collision = bug(
    "Left/Right solver tosses a coin when nothing collides",
    solve_left_right,
    _coin_without_collision,
)
labels_swapped = bug("reduction swaps the two labels", adaptation_sample, _labels_swapped)
left_only = bug("reduction takes every source point from the left", adaptation_sample, _left_only)
held_out_kept = bug(
    "reduction leaves the held-out point in the target sample", adaptation_sample, _held_out_kept
)
repeats_forgotten = bug(
    "fingerprint forgets repeats", fingerprint, lambda real, *samples: real(*map(set, samples))
)
one_point_per_pattern = bug(
    "fingerprint rebuilds one point for each pattern",
    from_fingerprint,
    lambda real, counts: real(dict.fromkeys(counts, 1)),
)
separate_names = bug(
    "fingerprint rebuilds each sample on its own points",
    from_fingerprint,
    lambda real, counts: [sample + 10**6 * i for i, sample in enumerate(real(counts))],
)

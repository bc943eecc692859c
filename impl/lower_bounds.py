"""The decision problems behind the lower bounds (Urner 2013, Sections 4.4.2 and 5.5.1).

Everything runs on a batch of trials. A Left/Right sample is a (trials, size) array of integers.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints, check_count, check_fraction


def _larger(first: Ints, second: Ints, rng: Any) -> Bools:
    """Whether the first count is larger, with a fair coin for a tie."""
    coin = np.random.default_rng(rng).random(np.shape(first - second)) < 0.5
    return np.where(first == second, coin, first > second)


def _heads_and_tails(heads: ArrayLike, tosses: int) -> tuple[Ints, Ints]:
    counts = np.asarray(heads)
    if not np.all((counts >= 0) & (counts <= check_count(tosses, "tosses", 0))):
        raise ValueError(f"heads must lie between 0 and tosses={tosses}")
    return counts, tosses - counts


def solve_two_coins(heads: ArrayLike, tosses: int, rng: Any = None) -> Bools:
    """The optimal guess, a majority vote, at whether the coin is the one that favours heads."""
    return _larger(*_heads_and_tails(heads, tosses), rng)


def two_coin_risk(tosses: int, epsilon: float) -> float:
    """How often the optimal guess errs between coins with heads probability (1 ± ε)/2."""
    from scipy.special import betainc

    # An even number of tosses does exactly as well as one fewer.
    majority = (check_count(tosses, "tosses", 0) + 1) // 2
    low = (1 - check_fraction(epsilon, "epsilon")) / 2
    return float(betainc(majority, majority, low)) if tosses else 0.5


def coin_sample(heads: ArrayLike, tosses: int, rng: Any = None) -> tuple[Ints, Ints]:
    """Lemma 30's sample, as (trials, 3) counts of each label on three collinear points.

    Heads become the first point and tails the last, labelled 1; each toss is replaced with
    probability 1/3 by the middle point, labelled 0.
    """
    rng = np.random.default_rng(rng)
    first, last = (rng.binomial(side, 2 / 3) for side in _heads_and_tails(heads, tosses))
    none = np.zeros_like(first)
    return np.stack([none, tosses - first - last, none], -1), np.stack([first, none, last], -1)


def two_coins_by_learning(
    heads: ArrayLike, tosses: int, learner: Callable[[Ints, Ints], ArrayLike], rng: Any = None
) -> Bools:
    """Lemma 30: guess heads if `learner(zeros, ones)`, (trials, 3), labels the first point 1."""
    return np.asarray(np.asarray(learner(*coin_sample(heads, tosses, rng)))[..., 0] == 1)


def fingerprint(*samples: Iterable[Hashable]) -> dict[tuple[int, ...], int]:
    """Definition 45: how many points occur i times in the first sample, j in the second, and so on.

    >>> fingerprint("aab", "c", "b") == {(2, 0, 0): 1, (1, 0, 1): 1, (0, 1, 0): 1}
    True
    """
    tallies = [Counter(sample) for sample in samples]
    patterns = Counter(tuple(t[point] for t in tallies) for point in set().union(*tallies))
    return dict(sorted(patterns.items()))


def from_fingerprint(counts: Mapping[tuple[int, ...], int]) -> list[Ints]:
    """Lemma 46: samples with this fingerprint, on the points 0, 1, 2, …"""
    patterns = np.repeat(list(counts), list(counts.values()), axis=0)
    return [np.repeat(np.arange(len(patterns)), times) for times in patterns.T]


def _batches(*samples: ArrayLike) -> list[Ints]:
    arrays = [np.asarray(sample) for sample in samples]
    if any(a.ndim != 2 or len(a) != len(arrays[0]) for a in arrays):
        shapes = [a.shape for a in arrays]
        raise ValueError(f"the samples must be (trials, size) with equal trials, got {shapes}")
    return arrays


def multiplicities(*samples: ArrayLike) -> Ints:
    """Fingerprints in a batch, (trials, slots, samples): a slot for each point, then empty ones."""
    arrays = _batches(*samples)
    pooled = np.concatenate(arrays, axis=1)
    order = np.argsort(pooled, axis=1)
    line = np.take_along_axis(pooled, order, axis=1)
    slot = np.cumsum(np.diff(line, axis=1, prepend=line[:, :1]) != 0, axis=1)
    slot += pooled.shape[1] * np.arange(len(pooled))[:, None]
    owner = np.repeat(np.arange(len(arrays)), [a.shape[1] for a in arrays])[order]
    counts = np.bincount((owner * pooled.size + slot).ravel(), minlength=pooled.size * len(arrays))
    return np.moveaxis(counts.reshape(len(arrays), *pooled.shape), 0, -1)


def solve_left_right(
    left: ArrayLike, right: ArrayLike, middle: ArrayLike, rng: Any = None
) -> Bools:
    """The optimal guess at whether `middle` comes from the right half of a random even split.

    It follows any collision; failing that, the side with fewer distinct points has more room.
    """
    in_left, in_right, in_middle = np.moveaxis(multiplicities(left, right, middle) > 0, -1, 0)
    meets_left, meets_right = (in_left & in_middle).any(axis=1), (in_right & in_middle).any(axis=1)
    roomier = _larger(in_left.sum(axis=1), in_right.sum(axis=1), rng)
    return np.where(meets_left != meets_right, meets_right, roomier)


def _distinct_count_cdf(draws: int, points: int, most: int) -> Floats:
    """Pr[at most k distinct points among uniform draws], for k from 0 to `most`."""
    repeat = np.arange(most + 1) / points
    chances = np.eye(1, most + 1)[0]
    for _ in range(draws):
        chances = chances * repeat + np.append(0, (chances * (1 - repeat))[:-1])
    return np.cumsum(chances)


def left_right_risk(n: int, left: int, right: int, middle: int) -> float:
    """How often the optimal guess errs on n points, with samples of these sizes.

    With a and b distinct points on the two sides, it is ½·E[(1 - max(a, b)/(n/2))^middle].
    """
    if check_count(n, "n", 2) % 2:
        raise ValueError(f"n must be even, got {n}")
    half, sizes = n // 2, (check_count(left, "left", 0), check_count(right, "right", 0))
    most = min(half, max(sizes))
    larger = np.prod([_distinct_count_cdf(size, half, most) for size in sizes], axis=0)
    unseen = (1 - np.arange(most + 1) / half) ** check_count(middle, "middle", 0)
    return float(np.diff(larger, prepend=0) @ unseen / 2)


def adaptation_sample(
    left: ArrayLike, right: ArrayLike, middle: ArrayLike, rng: Any = None
) -> tuple[Ints, Bools, Ints, Ints]:
    """Lemma 48's input: source points, their labels, target points and one held-out point.

    A fair coin takes each source point from the left, labelled 0, or the right, labelled 1.
    """
    rng = np.random.default_rng(rng)
    zeros, ones, target = _batches(left, right, middle)
    if zeros.shape != ones.shape or target.shape[1] == 0:
        shapes = f"{zeros.shape}, {ones.shape} and {target.shape}"
        raise ValueError(f"left and right must be equal in size and middle not empty, got {shapes}")
    labels = rng.random(zeros.shape) < 0.5
    following = [
        np.take_along_axis(side, np.cumsum(taken, axis=1) - 1, axis=1)
        for side, taken in ((ones, labels), (zeros, ~labels))
    ]
    target = rng.permuted(target, axis=1)
    return np.where(labels, *following), labels, target[:, 1:], target[:, 0]


def left_right_by_adaptation(
    left: ArrayLike,
    right: ArrayLike,
    middle: ArrayLike,
    learner: Callable[[Ints, Bools, Ints, Ints], ArrayLike],
    rng: Any = None,
) -> Bools:
    """Lemma 48: guess right if `learner(source, labels, target, held_out)` labels that point 1."""
    return np.asarray(np.asarray(learner(*adaptation_sample(left, right, middle, rng))) == 1)

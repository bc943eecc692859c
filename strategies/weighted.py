"""Draw atoms by weight, several times faster than numpy does and with the same result."""

import numpy as np
from numpy.random import Generator

from boundcheck.impl.arrays import Floats, Ints


class WeightedChoice:
    """Cut [0, 1) into equal slots, so that only a slot in which two atoms meet needs a search."""

    def __init__(self, weights: Floats) -> None:
        self.cumulative = weights.cumsum()
        self.cumulative /= self.cumulative[-1]
        count = min(32 << len(weights).bit_length(), 2**17)  # A power of two scales exactly.
        ends = (self.cumulative * count).astype(np.intp)
        self.slots = np.arange(len(weights)).repeat(np.diff(ends, prepend=0))
        self.slots[ends[ends < count]] = -1

    def draw(self, rng: Generator, shape: tuple[int, ...]) -> Ints:
        U = rng.random(shape).ravel()
        drawn = self.slots.take((U * len(self.slots)).astype(np.intp))
        shared = np.flatnonzero(drawn < 0)
        drawn[shared] = self.cumulative.searchsorted(U[shared], side="right")
        return drawn.reshape(shape)

"""The perceptron's mistake bound: a property of every trial, written one trial at a time."""

import numpy as np
from hypothesis import strategies as st

from boundcheck import always, claim, each, mutant, sampled


def mistakes(points, labels):
    weights, count = np.zeros(points.shape[1]), 0
    for point, label in zip(points, labels, strict=True):
        if label * (point @ weights) <= 0:
            weights += label * point
            count += 1
    return count


@claim(
    "Novikoff 1962",
    given={"dimension": st.integers(2, 30), "margin": st.floats(0.1, 1), "n": st.integers(1, 40)},
    mutants=[mutant("two thirds of the mistakes", tighten=1.5)],
)
def mistake_bound(dimension, margin, n):
    """On unit vectors separated with margin γ, the perceptron makes at most 1/γ² mistakes."""

    @each
    def run(rng):
        # The first axis separates, and every point lies as close to the boundary as it may.
        labels = rng.choice([-1, 1], n)
        rest = rng.normal(size=(n, dimension - 1))
        rest *= np.sqrt(1 - margin**2) / np.linalg.norm(rest, axis=1, keepdims=True)
        return mistakes(np.column_stack([margin * labels, rest]), labels)

    return always(sampled(run) <= 1 / margin**2, cost=2000 + 150 * n)

"""Trials that the sequential test draws for a Bernoulli case, over the limit ln(1/α)/KL."""

import math

import numpy as np
from scipy.special import rel_entr

from boundcheck import probability
from boundcheck.sequential import SequentialTest
from boundcheck.settings import CONFIRM_LEVEL, DECIDE_LEVEL
from boundcheck.trials import RngUse

BOUNDS = (0.001, 0.01, 0.05, 0.1, 0.25, 0.5)
HOLDING = (0, 0.1, 0.3, 0.5, 0.7, 0.9)
VIOLATED = (1.1, 1.3, 1.5, 1.9)


def over_the_limit(rate, bound, runs):
    drawn = []
    for seed in range(runs):
        rng = np.random.Generator(np.random.SFC64(seed))
        comparison = probability(lambda rng, trials: rng.random(trials) < rate) <= bound
        test = SequentialTest(comparison, CONFIRM_LEVEL, rng, RngUse())
        test.advance(1e10)
        drawn.append(test.tally.trials)
    level = DECIDE_LEVEL if rate < bound else CONFIRM_LEVEL
    divergence = rel_entr(rate, bound) + rel_entr(1 - rate, 1 - bound)
    return np.mean(drawn) * divergence / -math.log(level)


def ratios(shares, runs=40):
    """One row per bound, one column per true rate as a share of the bound."""
    return np.array([[over_the_limit(s * b, b, runs) for s in shares] for b in BOUNDS])


if __name__ == "__main__":
    for name, shares in (("holds", HOLDING), ("violated", VIOLATED)):
        table = ratios(shares)
        print(f"{name}: mean {table.mean():.2f}, worst {table.max():.2f}\n{table.round(2)}")

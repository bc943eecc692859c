"""Measure the three rows of Table 6.2 in Urner 2013: `python benchmarks/label_savings.py`.

docs/label-savings.md explains the set-up and gives the figures.
"""

import argparse
import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from boundcheck.impl import plal_batch, two_coin_risk
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.strategies import Atoms
from boundcheck.theorems.chapter6 import label_counts as counts
from boundcheck.theorems.chapter6.class_savings import class_run
from boundcheck.theorems.chapter6.label_counts import Run
from boundcheck.theorems.chapter6.neighbor_savings import neighbor_run
from boundcheck.theorems.chapter6.proper_savings import proper_run

DELTA, D, N, FACE_D = 0.1, 2, 2, 7
Measure = Callable[[Generator, float], float]
Curve = Callable[[float], float]


def short_sample(rng: Generator, P: Atoms, run: Run) -> tuple[Floats, Bools]:
    """A sample of size m less its later draws of the origin, which PLAL never asks about."""
    head = min(run.m, 4 * run.query_number(1))
    X, y = P.sample(rng, head)
    later = rng.binomial(run.m - head, P.weights[1:].sum())
    rest = 1 + rng.integers(len(P) - 1, size=(1, later))  # The other atoms are equally likely.
    return np.hstack([X, P.points[rest]]), np.hstack([y, P.labels[rest] == 1])


def queries(rng: Generator, P: Atoms, run: Run) -> int:
    return int(plal_batch(*short_sample(rng, P, run), run.epsilon, run.delta).queries[0])


def hardest_queries(rng: Generator, run: Run) -> int:
    """On the grid predicted to be hardest, or on two atoms where PLAL may ignore that grid."""
    grid = counts.checkered_corner(max(counts.hardest_side(D, N, run), 2), D, N)
    few = run._replace(m=min(run.m, 4 * run.query_number(1)))  # PLAL stops at q₁ for each atom.
    return max(queries(rng, grid, run), queries(rng, counts.checkered_corner(1, D, N), few))


def guaranteed_queries(run: Run) -> float:
    """The repaired Theorem 64: a bound on the mean queries for every distribution with φ = λⁿ."""
    bounds = (
        run.query_number(j * D) * 2.0 ** (j * D) + (math.sqrt(D) / 2**j) ** N * run.m
        for j in range(60)
    )
    return min(run.m, *bounds)


def coin_size(epsilon: float) -> int:
    return counts.least(lambda m: two_coin_risk(m, epsilon) <= DELTA, 1)


def grid_size(epsilon: float) -> float:
    return counts.mean_guessing_size(*counts.unlearnable_grid(D, N, epsilon), epsilon)


@dataclass(frozen=True)
class Row:
    title: str
    halvings: range  # ε is 2 to the minus these.
    run: Callable[[float], Run]
    passive: Measure
    active: Measure
    exact_passive: Curve | None = None


ROWS = [
    Row(
        "Proper learning, d = n = 2",
        range(3, 13),
        proper := lambda eps: proper_run(2, eps, DELTA),
        lambda rng, eps: counts.majority_size(rng, 1, 0.501 * eps, DELTA, trials=20_000),
        lambda rng, eps: hardest_queries(rng, proper(eps)),
        coin_size,
    ),
    Row(
        "Unrestricted learning on the proof's family, d = 7, n = 2",
        range(4, 14),
        face := lambda eps: class_run(eps, DELTA),
        lambda rng, eps: counts.majority_size(rng, eps**0.5, eps**0.5, DELTA, trials=20_000),
        lambda rng, eps: queries(rng, counts.biased_face(rng, FACE_D, N, eps), face(eps)),
    ),
    Row(
        "Nearest neighbour, d = n = 2",
        range(4, 12),
        neighbor := lambda eps: neighbor_run(D, N, eps, DELTA),
        lambda rng, eps: counts.guessing_size(rng, *counts.unlearnable_grid(D, N, eps), eps, DELTA),
        lambda rng, eps: hardest_queries(rng, neighbor(eps)),
        grid_size,
    ),
]


def exponent(epsilons: Floats, sizes: Floats) -> str:
    """The slope of log size on log 1/ε with its 95% interval, taking one point for each ε."""
    from statsmodels.regression.linear_model import OLS

    fit = OLS(np.log(sizes), np.vander(-np.log(epsilons), 2)).fit()
    low, high = fit.conf_int()[0]
    return f"{fit.params[0]:.2f} [{low:.2f}, {high:.2f}]"


def crossover(epsilons: Floats, passive: Floats, active: Floats) -> float:
    """The ε below which PLAL stays ahead, by log interpolation; NaN if that is out of range."""
    lead = np.log(passive / active)
    behind = np.flatnonzero(lead <= 0)
    if not len(behind) or (last := behind[-1]) == len(lead) - 1:
        return math.nan
    return math.exp(np.interp(0, lead[last : last + 2], np.log(epsilons[last : last + 2])))


def measured(row: Row, rng: Generator, repeats: int) -> None:
    epsilons = 0.5 ** np.array(row.halvings)
    passive, active = (
        np.array([[measure(rng, eps) for eps in epsilons.tolist()] for _ in range(repeats)], float)
        for measure in (row.passive, row.active)
    )
    print(f"\n{row.title}\n{'ε':>8}{'passive':>14}{'PLAL':>12}{'predicted':>12}{'unlabelled':>16}")
    for eps, slow, fast in zip(epsilons.tolist(), passive.mean(0), active.mean(0), strict=True):
        run = row.run(eps)
        predicted = f"{counts.hardest_prediction(D, N, run):,.0f}" if row.exact_passive else "-"
        print(f"{f'1/{1 / eps:.0f}':>8}{slow:>14,.0f}{fast:>12,.0f}{predicted:>12}{run.m:>16,}")
    print(f"passive exponent {exponent(epsilons, passive.mean(0))}")
    print(f"PLAL exponent    {exponent(epsilons, active.mean(0))}")
    each = [crossover(epsilons, *pair) for pair in zip(passive, active, strict=True)]
    if np.isnan(each).any():
        print("crossover: none in this range")
    else:
        print(f"crossover: ε = {np.median(each):.2g} (runs {min(each):.2g} to {max(each):.2g})")


def along(curve: Curve, epsilons: Floats) -> Floats:
    return np.array([curve(eps) for eps in epsilons.tolist()], float)


def calculated(row: Row, passive: Curve) -> None:
    far, near = np.array(counts.VANISHING), np.geomspace(1e-2, 1e-14, 241)
    near = near[near >= 1e-7] if passive is coin_size else near  # Exact tails need m < 10¹⁵.
    curves: dict[str, Curve] = {
        "hardest grid": lambda eps: counts.hardest_prediction(D, N, row.run(eps)),
        "guarantee for all distributions": lambda eps: guaranteed_queries(row.run(eps)),
    }
    for name, active in curves.items():
        eps = crossover(near, along(passive, near), along(active, near))
        print(
            f"calculated, {name}: exponent {exponent(far, along(active, far))}, "
            f"crossover at ε = {eps:.2g} with {active(eps):.2g} labels"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error(f"--repeats must be at least 1, got {options.repeats}")
    rng, far = np.random.default_rng(options.seed), np.array(counts.VANISHING)
    for row in ROWS:
        measured(row, rng, options.repeats)
        if row.exact_passive:
            calculated(row, row.exact_passive)
        else:
            beyond = along(
                lambda e: counts.hardest_prediction(FACE_D, N, proper_run(4, e, DELTA)), far
            )
            print(f"calculated, hardest grid outside the family: exponent {exponent(far, beyond)}")
    print(f"calculated, passive: exponent {exponent(far, along(grid_size, far))}")
    print(f"\n{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()

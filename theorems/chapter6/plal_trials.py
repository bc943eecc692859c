"""What the claims about PLAL's own bounds share: hard instances, and runs of Algorithm 1."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import afford, mean
from boundcheck.impl import labeling, plal_batch
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.impl.labeling import BatchLabeling
from boundcheck.quantities import Quantity
from boundcheck.strategies import Atoms, Distribution, deltas, dimensions, epsilons, sample_sizes

Case = dict[str, Any]

TREES = st.sampled_from(["dyadic", "kd", "rp"])
TWO_ENDS = Atoms([0, 1], [1, 1], [0, 1])
ONE_LABEL = Atoms([0, 1], [1, 1], [0, 0])


def speckled(cells: int, share: float, dimension: int = 1) -> Atoms:
    """Equal stretches of the first axis, labelled 0, 1, 0, … but for a `share` of each one."""
    places = (np.arange(2 * cells) + 0.5) / (2 * cells)
    labels = (np.arange(2 * cells) + 1) // 2 % 2
    points = np.pad(places[:, None], ((0, 0), (0, dimension - 1)))
    P = Atoms(points, np.tile([1 - share, share], cells), labels)
    P.recipe = f"speckled({cells}, {share}, {dimension})"
    return P


@st.composite
def error_cases(
    draw: st.DrawFn, ordinary: st.SearchStrategy[Distribution], most_delta: float = 0.999
) -> Case:
    """P, m, ε and δ. In half of the cases, the minority label of some cells has just over ε."""
    epsilon, delta = draw(epsilons()), draw(deltas(high=most_delta))
    if draw(st.booleans()):
        share = round(epsilon + min(epsilon, 1 - epsilon) * draw(st.integers(1, 50)) / 100, 6)
        cells = draw(st.sampled_from([1, 1, 1, 2, 4, 8, 32]))
        P: Distribution = speckled(cells, share, draw(dimensions()))
    else:
        P = draw(ordinary)
    return {"P": P, "m": draw(sample_sizes()), "epsilon": epsilon, "delta": delta}


def case(P: Distribution, m: int, epsilon: float = 0.1, delta: float = 0.1, **rest: Any) -> Case:
    return {"P": P, "m": m, "epsilon": epsilon, "delta": delta, **rest}


def run_cost(P: Distribution, m: int, tree: str = "dyadic") -> float:
    """The work of one run. Also charges the case for the fixed price of its batches."""
    afford(100_000)
    return (m + 10) * (6 + 2 * P.dimension) * (1 if tree == "dyadic" else 2)


def runs(
    P: Distribution,
    m: int,
    epsilon: float,
    delta: float,
    *,
    printed: bool,
    tree: str = "dyadic",
) -> Callable[[Generator, int], tuple[BatchLabeling, Bools]]:
    """Runs on fresh samples, with printed or repaired query numbers, and the true labels."""

    def run(rng: Generator, trials: int) -> tuple[BatchLabeling, Bools]:
        X, y = P.sample(rng, m, trials)
        numbers = query_numbers(printed)
        return plal_batch(X, y, epsilon, delta, rng, tree=tree, query_numbers=numbers), y

    return run


def query_numbers(printed: bool) -> labeling.QueryNumbers:
    return labeling.printed_query_numbers if printed else labeling.repaired_query_numbers


def mislabelled_share(*args: Any, **options: Any) -> Callable[[Generator, int], Any]:
    """A sampler of the share of the sample that PLAL gets wrong. Takes what `runs` takes."""
    run = runs(*args, **options)

    def share(rng: Generator, trials: int) -> Any:
        result, truth = run(rng, trials)
        return (result.labels != truth).mean(axis=1)

    return share


def real_query_number(level: float, epsilon: float, delta: float) -> float:
    """qₖ as the bounds have it: not rounded, and apart from `impl`, which mutants change."""
    return (2 * level * math.log(2) + math.log(1 / delta)) / epsilon


def expected_queries(P: Distribution, m: int, epsilon: float, delta: float) -> Quantity:
    """The mean number of labels that PLAL asks for, with the printed query numbers."""
    run = runs(P, m, epsilon, delta, printed=True)
    return mean(lambda rng, n: run(rng, n)[0].queries, within=(0, m), cost=run_cost(P, m))


def average_queries(
    X: Floats, y: Bools, epsilon: float, delta: float, rng: Generator, tree: str = "dyadic"
) -> float:
    """The same on given samples, for a growth rate."""
    run = plal_batch(X, y, epsilon, delta, rng, tree=tree, query_numbers=query_numbers(True))
    return float(run.queries.mean())

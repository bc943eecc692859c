"""Learning tasks on a finite support, and two ways to run ERM on their label counts."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Sampler, afford
from boundcheck.impl import FiniteClass, Halfspaces, HalfspaceUnions, HypothesisClass, minimizers
from boundcheck.impl.arrays import Bools, Floats, Ints
from boundcheck.strategies import Atoms, atoms, classes, deltas, epsilons, with_class
from boundcheck.theorems.arguments import extended, named

Case = dict[str, Any]

CIRCLE = [(math.cos(i * math.tau / 5), math.sin(i * math.tau / 5)) for i in range(5)]


def tasks(*, realizable: bool = False, noisy: bool = False) -> st.SearchStrategy[Case]:
    """A distribution `P` and a class `hypotheses`, which is geometric or any small table."""
    return named("P hypotheses", with_class(atoms(noisy=noisy), realizable=realizable))


@st.composite
def classes_and_points(draw: st.DrawFn) -> Case:
    """A geometric class or any table, and up to seven points of its domain."""
    if draw(st.booleans()):
        masks = draw(st.lists(st.integers(0, 63), min_size=1, max_size=24))
        table = np.array(masks)[:, None] >> np.arange(6) & 1
        points = draw(st.lists(st.integers(0, 5), min_size=1, max_size=6))
        return {"hypotheses": FiniteClass(range(6), table), "points": points}
    d = draw(st.integers(1, 3))
    anywhere = st.lists(st.tuples(*[st.integers(0, 20)] * d), min_size=1, max_size=7)
    return {"hypotheses": draw(classes(d)), "points": draw(anywhere)}


def pac_tasks(*, realizable: bool = False, noisy: bool = False) -> st.SearchStrategy[Case]:
    return extended(tasks(realizable=realizable, noisy=noisy), epsilon=epsilons(), delta=deltas())


def pac_task(
    P: Atoms, hypotheses: HypothesisClass, epsilon: float = 0.1, delta: float = 0.1
) -> Case:
    return {"P": P, "hypotheses": hypotheses, "epsilon": epsilon, "delta": delta}


def lone_hypothesis(error: float, **more: Any) -> Case:
    """A class of one, with this true error. A union bound over it loses nothing."""
    P = Atoms([0, 1], [1 - error, error], [0, 1])
    return {"P": P, "hypotheses": FiniteClass(P.points, [[0, 0]]), **more}


def listed(P: Atoms, hypotheses: HypothesisClass) -> tuple[Bools, Floats]:
    """Every labelling of the atoms by the class, and its true error."""
    afford(60_000)
    table = hypotheses.behaviours(P.points)
    return table, P.errors(table)


def table_cost(table: Bools) -> float:
    """The work of drawing label counts and scoring every row on them."""
    return float(10 + 8 * table.shape[1] + len(table) + table.size / 20)


def worst_excess(P: Atoms, table: Bools, m: int) -> Sampler:
    """The true error of the worst empirical minimiser, less that of the best row."""
    errors = P.errors(table)

    def excess(rng: Generator, trials: int) -> Floats:
        chosen = minimizers(table, *P.label_counts(rng, m, trials), worst=errors)
        return np.asarray(errors[chosen] - errors.min())

    return excess


def erm_predictions(hypotheses: HypothesisClass, points: Floats, zeros: Ints, ones: Ints) -> Bools:
    """What the class's own ERM says at each point, from (trials, points) counts of each label."""
    X, y = np.vstack([points, points]), np.repeat([False, True], len(points))
    fits = (hypotheses.erm(X[n > 0], y[n > 0], n[n > 0]) for n in np.hstack([zeros, ones]))
    return np.array([fit.predict(points) for fit in fits])


def erm_cost(hypotheses: HypothesisClass) -> float:
    """The work of one fit. Halfspaces off the line solve linear programs."""
    programs = isinstance(hypotheses, Halfspaces | HalfspaceUnions) and hypotheses.d > 1
    return 250_000 if programs else 15_000

"""ERM and RLM when an ε-fraction of the labels may be changed (Urner 2013, Lemma 70).

The domain is the atoms of P, and a class is a table with a row for each hypothesis.
"""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import (
    Comparison,
    Erratum,
    always,
    ceil,
    claim,
    conditioned,
    exceeds,
    floor,
    mutant,
    probability,
    sampled,
)
from boundcheck.impl import HypothesisClass, minimizers
from boundcheck.impl.arrays import Bools, Floats, Ints
from boundcheck.strategies import Atoms, atoms, deltas, epsilons, sample_sizes, with_class
from boundcheck.theorems.chapter6 import second_stage_bugs as bugs

Table = list[list[int]]

CONSTANTS = [[0, 0], [1, 1]]


def hoeffding_size(hypotheses: int, epsilon: float, delta: float) -> int:
    """A uniform convergence rate of any class with this many members."""
    return ceil(math.log(2 * hypotheses / delta) / (2 * epsilon**2))


def before_and_after(
    table: Bools, zeros: Ints, ones: Ints, flips: int, penalty: Any = None, errors: Any = None
) -> tuple[Ints, Ints]:
    """The row chosen on each sample, and on one changed sample per row: (trials,), (trials, rows).

    The change spends `flips` labels where that row errs and the first choice does not. With two
    rows no change does more. Given the true `errors`, ties go to the best row, then to the worst.
    """
    first = minimizers(table, zeros, ones, penalty, None if errors is None else -errors)
    zeros, ones = zeros[:, None], ones[:, None]
    against = np.where(table, zeros, ones) * (table != table[first, None])
    spent = np.diff(np.minimum(against.cumsum(axis=2), flips), axis=2, prepend=0)
    to_one = np.where(table, spent, -spent)
    return first, minimizers(table, zeros - to_one, ones + to_one, penalty, errors)


def worst_rise(risks: Floats, first: Ints, changed: Ints) -> Floats:
    return np.asarray(risks[changed].max(axis=1) - risks[first])


def cost_of(table: Table) -> int:
    return 10 + len(table) * (5 * len(table[0]) + len(table))


def _case(drawn: tuple[Atoms, HypothesisClass], **rest: Any) -> dict[str, Any]:
    P, hypotheses = drawn
    return {"P": P, "table": hypotheses.behaviours(P.points).astype(int).tolist(), **rest}


def _penalized(case: dict[str, Any], against: float, scale: float, seed: int) -> dict[str, Any]:
    """Random penalties, plus a part that works `against` the accurate rows as regularisers do."""
    errors = case["P"].errors(case["table"])
    penalty = against * (errors.max() - errors)
    penalty += scale * np.random.default_rng(seed).random(len(errors))
    return case | {"penalty": penalty.round(3).tolist()}


_TASKS = with_class(atoms((1, 2), max_atoms=6, noisy=True), max_hypotheses=8)
LARGE_SAMPLES = st.builds(
    _case,
    _TASKS,
    epsilon=epsilons(high=0.249),
    delta=deltas(),
    multiple=st.sampled_from([1, 1, 1, 2, 10, 1000]),
)
PENALIZED = st.builds(
    _penalized,
    LARGE_SAMPLES,
    st.sampled_from([0, 0, 0.25, 0.5, 0.9, 1, 1.1]),
    st.sampled_from([0, 0.01, 0.1, 0.5, 1]),
    st.integers(0, 99),
)


def _coin(ones: float, epsilon: float, **rest: Any) -> dict[str, Any]:
    """The two constants, where label 1 has mass `ones`."""
    P = Atoms([0, 1], [round(1 - ones, 9), ones], [0, 1])
    return {"P": P, "table": CONSTANTS, "epsilon": epsilon, **rest}


_USUAL = {"delta": 0.1, "multiple": 1}
NEAR_TIE = _coin(0.8, 0.05, penalty=[0, 0.55], **_USUAL)


@claim(
    "Urner 2013, Lemma 70, ERM",
    given=LARGE_SAMPLES,
    pinned=[_coin(0.6001, 0.05, delta=0.9, multiple=1)],
    mutants=[
        bugs.repeats_count_once(pinned=[_coin(0.9, 0.05, **_USUAL)]),
        bugs.balanced_labels(pinned=[_coin(0.9, 0.05, **_USUAL)]),
        bugs.rounded_risks(pinned=[_coin(0.504, 0.001, **_USUAL)]),
    ],
    effort=0.4,
)
def erm_is_robust(
    P: Atoms, table: Table, epsilon: float, delta: float, multiple: int
) -> Comparison:
    """ERM is robust to changed labels.

    Let m be at least the class's uniform convergence rate at (ε, δ). With probability 1-δ, no
    change to an ε-fraction of the sample's labels raises an ERM's true error by more than 4ε.
    """
    rows, errors = np.array(table, bool), P.errors(table)
    m = multiple * hoeffding_size(len(table), epsilon, delta)

    def rise(rng: Generator, trials: int) -> Floats:
        sample = P.label_counts(rng, m, trials)
        return worst_rise(
            errors, *before_and_after(rows, *sample, floor(epsilon * m), None, errors)
        )

    return probability(sampled(rise) > 4 * epsilon, cost=cost_of(table)) <= delta


@claim(
    "Urner 2013, Lemma 70, the proof for ERM",
    given=st.builds(_case, _TASKS, epsilon=epsilons(0.01, 0.249), m=sample_sizes(1, 2000)),
    pinned=[_coin(0.7, 0.1, m=10)],
    mutants=[mutant("ERM's rise in error × 0.95", tighten_limit=1 / 0.95)],
    effort=0.4,
)
def erm_on_representative_samples(P: Atoms, table: Table, epsilon: float, m: int) -> Comparison:
    """On a representative sample, ERM is robust for certain.

    If every hypothesis's sample error is within ε of its true error, then no change to an
    ε-fraction of the labels raises an ERM's true error by more than 4ε.
    """
    rows, errors = np.array(table, bool), P.errors(table)

    def rise(rng: Generator, trials: int) -> Any:
        zeros, ones = P.label_counts(rng, m, trials)
        deviation = abs((zeros @ rows.T + ones @ ~rows.T) / m - errors).max(axis=1)
        chosen = before_and_after(rows, zeros, ones, floor(epsilon * m), None, errors)
        return conditioned(worst_rise(errors, *chosen), on=~exceeds(deviation, epsilon))

    return always(sampled(rise) <= 4 * epsilon, cost=cost_of(table))


def _rlm_rise(
    risks: Floats, P: Atoms, table: Table, penalty: list[float], epsilon: float, m: int
) -> Any:
    def rise(rng: Generator, trials: int) -> Floats:
        rows, sample = np.array(table, bool), P.label_counts(rng, m, trials)
        return worst_rise(risks, *before_and_after(rows, *sample, floor(epsilon * m), penalty))

    return sampled(rise)


@claim(
    "Urner 2013, Lemma 70, RLM",
    given=PENALIZED,
    pinned=[NEAR_TIE],
    erratum=Erratum(
        "substantive",
        "Step (*) of the proof treats the RLM's choice on the changed sample as if it had the "
        "least sample error, but it only has the least error plus penalty. Where two hypotheses "
        "nearly tie in that sum, a few changed labels switch between them, however far apart "
        "their errors are. Take the two constants with errors 0.8 and 0.2, penalties 0 and 0.55, "
        "and ε = 0.05: the error rises by 0.6, twice the bound, with a probability that tends "
        "to 1 as m grows.",
        "Bound the true error plus penalty, which rises by at most 4ε. The printed 6ε follows "
        "when no two penalties differ by more than 2ε.",
        "rlm_is_robust_repaired",
    ),
    effort=0.4,
)
def rlm_is_robust_as_printed(
    P: Atoms, table: Table, penalty: list[float], epsilon: float, delta: float, multiple: int
) -> Comparison:
    """RLM is robust to changed labels.

    Let m be at least the class's uniform convergence rate at (ε, δ), and let the learner minimise
    sample error plus any penalty. With probability 1-δ, no change to an ε-fraction of the labels
    raises its true error by more than 6ε.
    """
    m = multiple * hoeffding_size(len(table), epsilon, delta)
    rise = _rlm_rise(P.errors(table), P, table, penalty, epsilon, m)
    return probability(rise > 6 * epsilon, cost=cost_of(table)) <= delta


@claim(
    "Urner 2013, Lemma 70, RLM, repaired",
    given=PENALIZED,
    pinned=[NEAR_TIE, _coin(0.8, 0.05, penalty=[0, 0.3999], delta=0.9, multiple=1)],
    mutants=[
        bugs.penalty_subtracted(pinned=[_coin(0.35, 0.05, penalty=[0, 0.25], **_USUAL)]),
        bugs.penalty_on_counts(pinned=[_coin(0.47, 0.05, penalty=[0, 0.5], **_USUAL)]),
    ],
    effort=0.4,
)
def rlm_is_robust_repaired(
    P: Atoms, table: Table, penalty: list[float], epsilon: float, delta: float, multiple: int
) -> Comparison:
    """RLM's own objective is robust to changed labels.

    Let m be at least the class's uniform convergence rate at (ε, δ), and let the learner minimise
    sample error plus any penalty. With probability 1-δ, no change to an ε-fraction of the labels
    raises its true error plus penalty by more than 4ε.
    """
    m = multiple * hoeffding_size(len(table), epsilon, delta)
    rise = _rlm_rise(P.errors(table) + penalty, P, table, penalty, epsilon, m)
    return probability(rise > 4 * epsilon, cost=cost_of(table)) <= delta

"""The steps of Balcan's proof of Theorem 1 that draw a sample S and a ghost sample S′.

The event B is that some hypothesis is consistent with S but has true error above ε. In B′ it errs
on more than εm/2 points of S′ instead. B″ is B′ after the swap, with "at least εm/2".
"""

import math

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import (
    Comparison,
    ceil,
    claim,
    conditioned,
    exact,
    exceeds,
    floor,
    mutant,
    probability,
)
from boundcheck.impl import HypothesisClass, ghost_samples, swap
from boundcheck.impl.arrays import Bools, Ints
from boundcheck.samplers import Conditioned
from boundcheck.strategies import Atoms, atoms, epsilons, sample_sizes
from boundcheck.theorems.arguments import extended
from boundcheck.theorems.balcan.swap_bugs import OVERWRITING, REUSED_SEED
from boundcheck.theorems.chapter2.tasks import Case, listed, lone_hypothesis, table_cost, tasks


def two_samples(P: Atoms, rng: Generator, trials: int, m: int) -> tuple[Ints, Ints]:
    """S and S′, as (trials, m) indices of atoms."""
    return ghost_samples(lambda rng, shape: rng.choice(len(P), shape, p=P.weights), trials, m, rng)


def mistakes(wrong: Bools, sample: Ints) -> Ints:
    """(trials, hypotheses), from each hypothesis's wrong atoms."""
    trials, count = len(sample), wrong.shape[1]
    slots = sample + count * np.arange(trials)[:, None]
    counts = np.bincount(slots.ravel(), minlength=trials * count).reshape(trials, count)
    return np.asarray(counts @ wrong.T.astype(float))


def with_size(case: Case, least: float, extra: int) -> Case:
    return case | {"m": floor(least / case["epsilon"]) + extra}


EXTRA = sample_sizes(1, 200)
TASKS = extended(tasks(), epsilon=epsilons())


@claim(
    "Balcan 2010, Claim 1",
    given=st.builds(with_size, TASKS, st.just(8), EXTRA),
    pinned=[lone_hypothesis(0.01001, epsilon=0.01, m=801)],
    mutants=[
        mutant(
            "ghost sample of at most 8/ε points",
            given=st.builds(with_size, TASKS, st.just(0), EXTRA),
            pinned=[lone_hypothesis(0.11, epsilon=0.1, m=5)],
        )
    ],
    effort=0.5,
)
def ghost_reveals_error(
    P: Atoms, hypotheses: HypothesisClass, epsilon: float, m: int
) -> Comparison:
    """A ghost sample usually exposes a bad hypothesis.

    Let m > 8/ε. Given that some hypothesis with error above ε is consistent with S, with
    probability at least ½ some hypothesis consistent with S errs on more than εm/2 points of S′.
    """
    table, errors = listed(P, hypotheses)
    wrong = table != P.labels
    right = P.weights * ~wrong
    bad = np.flatnonzero(exceeds(errors, epsilon) & right.any(axis=1))
    assume(len(bad) > 0)
    # B is too rare to wait for. Pick a bad hypothesis by its chance to be consistent, draw S where
    # it is right, and keep one in k of the samples that k bad hypotheses fit: that is S given B.
    accuracy = right[bad].sum(axis=1)
    chances = (accuracy / accuracy.max()) ** m

    def exposed(rng: Generator, trials: int) -> Conditioned:
        picked = rng.choice(len(bad), trials, p=chances / chances.sum())
        sample = rng.multinomial(m, (right[bad] / accuracy[:, None])[picked])
        consistent = sample @ wrong.T.astype(float) == 0
        erring = exceeds(P.counts(rng, m, trials) @ wrong.T.astype(float), epsilon * m / 2)
        kept = rng.random(trials) * consistent[:, bad].sum(axis=1) < 1
        return conditioned((consistent & erring).any(axis=1), on=kept)

    return probability(exposed, cost=2 * table_cost(table)) >= 1 / 2


@claim(
    "Balcan 2010, Claim 1, the Chernoff step",
    given={"epsilon": epsilons(), "extra": EXTRA, "excess": epsilons(1e-6)},
    pinned=[{"epsilon": 0.001, "extra": 1, "excess": 1e-6}],
    mutants=[mutant("Chernoff bound ÷ 4", tighten=4)],
    effort=0.5,
)
def few_ghost_mistakes(epsilon: float, extra: int, excess: float) -> Comparison:
    """A bad hypothesis rarely looks good.

    If its error is above ε and m > 8/ε, it makes at most εm/2 mistakes on m fresh points with
    probability below exp(-mε/8).
    """
    from scipy.special import bdtr

    m, error = floor(8 / epsilon) + extra, epsilon + excess * (1 - epsilon)
    tail = float(bdtr(floor(epsilon * m / 2), m, error))
    return exact(tail, within=(0, 1)) < math.exp(-m * epsilon / 8)


@st.composite
def patterns(draw: st.DrawFn) -> Case:
    """Atoms prescribed at some of the 2m places, often at both places of a column."""
    P, m = draw(atoms(1, max_atoms=8)), draw(sample_sizes(1, 20))
    place = st.tuples(st.integers(0, 1), st.integers(0, m - 1))
    pattern = draw(st.dictionaries(place, st.integers(0, len(P) - 1), min_size=1, max_size=4))
    return {"P": P, "m": m, "pattern": pattern}


@claim(
    "Balcan 2010, Claim 2",
    given=patterns(),
    pinned=[{"P": Atoms([0, 1], None, [0, 1]), "m": 1, "pattern": {(0, 0): 1, (1, 0): 1}}],
    mutants=[REUSED_SEED, OVERWRITING],
    gap="The notes conclude that Pr[B″] = Pr[B′]. B″ asks for at least εm/2 mistakes and B′ for "
    "more, so only Pr[B″] ≥ Pr[B′] follows. That is all the proof needs.",
    effort=0.5,
)
def swap_keeps_distribution(P: Atoms, m: int, pattern: dict[tuple[int, int], int]) -> Comparison:
    """Swapping leaves the two samples' distribution as it was.

    Exchange the i-th points of S and S′ on a fair coin, for each i. Any pattern of points is then
    no likelier than among 2m independent draws, and so, as both laws sum to 1, exactly as likely.
    """

    def matches(rng: Generator, trials: int) -> Bools:
        rows = swap(*two_samples(P, rng, trials, m), rng)
        found = [rows[row][:, column] == atom for (row, column), atom in pattern.items()]
        return np.asarray(np.all(found, axis=0))

    return probability(matches, cost=5 * m) <= float(P.weights[list(pattern.values())].prod())


@claim(
    "Balcan 2010, Claim 4",
    given=extended(TASKS, m=sample_sizes(1, 200)),
    pinned=[lone_hypothesis(0.034, epsilon=0.1, m=20)],
    mutants=[mutant("swapped event bound ÷ 2.5", tighten=2.5)],
    effort=0.5,
)
def swapped_event(P: Atoms, hypotheses: HypothesisClass, epsilon: float, m: int) -> Comparison:
    """After the swap, few samples hide a hypothesis's mistakes.

    With probability at most C[2m]·2^(-εm/2), some hypothesis is consistent with the first sample
    and errs on at least εm/2 points of the second.
    """
    wrong = listed(P, hypotheses)[0] != P.labels

    def hidden(rng: Generator, trials: int) -> Bools:
        first, second = (mistakes(wrong, row) for row in swap(*two_samples(P, rng, trials, m), rng))
        return np.asarray(((first == 0) & (second >= ceil(epsilon * m / 2))).any(axis=1))

    bound = hypotheses.growth(2 * m) * 2 ** (-epsilon * m / 2)
    return probability(hidden, cost=5 * m + table_cost(wrong)) <= bound

"""Each term of the lower bounds on class learning, with a derived constant.

For the VC dimension d, a task puts random labels on d shattered points. The optimal learner's
excess error there is at most 8ε and on average at least 2ε, so it exceeds ε with probability at
least (2ε - ε)/(8ε - ε) = 1/7. For ln(1/δ), two hypotheses are enough.
"""

import math

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, claim, exact, floor, mutant, probability, sampled
from boundcheck.impl import minimizers, two_coin_risk
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import deltas, epsilons, lattice, sample_sizes
from boundcheck.theorems.chapter2.guessing import guessing_cost, guessing_error
from boundcheck.theorems.chapter2.hard_tasks import identification_risk

# `share` is the part of the stated sample size that the learner gets.
GIVEN = {
    "d": sample_sizes(1, 200),
    "epsilon": epsilons(0.0001, 1 / 8),
    "share": st.just(1.0) | epsilons(),
}


@claim(
    "Urner 2013, Theorem 16, realizable lower bound in the VC dimension",
    given=GIVEN,
    pinned=[{"d": 2, "epsilon": 0.01, "share": 1}],
    mutants=[mutant("four times the realizable lower bound", given={"share": st.just(4)})],
    witness=True,
    effort=0.5,
)
def realizable_dimension(d: int, epsilon: float, share: float) -> Comparison:
    """A realizable task takes more than (d-1)/(16ε) examples.

    For VC dimension d and ε ≤ 1/8, spread mass 8ε over d-1 shattered points and put the rest on one
    more. With no more examples than that, half of the light mass stays unseen on average, and every
    learner's error exceeds ε with probability at least 1/7.
    """
    m = floor(share * (d - 1) / (16 * epsilon))
    assume(m > 0)
    P = lattice(d - 1, mass=8 * epsilon)
    return probability(sampled(guessing_error(P, m)) > epsilon, cost=guessing_cost(P)) >= 1 / 7


@claim(
    "Urner 2013, Theorem 16, agnostic lower bound in the VC dimension",
    given=GIVEN,
    pinned=[{"d": 1, "epsilon": 0.01, "share": 1}],
    mutants=[mutant("sixteen times the agnostic lower bound", given={"share": st.just(16)})],
    witness=True,
    effort=0.5,
)
def agnostic_dimension(d: int, epsilon: float, share: float) -> Comparison:
    """An arbitrary task takes more than d/(512ε²) examples.

    For VC dimension d and ε ≤ 1/8, give each of d equal, shattered points the label 1 with
    probability (1 ± 8ε)/2. With no more examples than that, Assouad's lemma has every learner wrong
    on a quarter of them on average, and its excess error exceeds ε with probability at least 1/7.
    A vote at each point is optimal.
    """
    m = floor(share * d / (512 * epsilon**2))
    assume(m > 0)

    def excess(rng: Generator, trials: int) -> Floats:
        likelier = rng.integers(2, size=(trials, d, 1))
        counts = rng.multinomial(m, np.full(d, 1 / d), trials)[..., None]
        ones = rng.binomial(counts, 0.5 + 4 * epsilon * (2 * likelier - 1))
        votes = minimizers([[0], [1]], counts - ones, ones)
        return np.asarray(8 * epsilon * (votes != likelier[..., 0]).mean(axis=1))

    return probability(sampled(excess) > epsilon, cost=20 * d) >= 1 / 7


CONFIDENCE = {"epsilon": epsilons(0.001, 1 / 4), "delta": deltas(1e-9, 1 / 4)}


@claim(
    "Urner 2013, Theorem 16, realizable lower bound in the confidence",
    given=CONFIDENCE,
    pinned=[{"epsilon": 0.25, "delta": 0.06}],
    mutants=[mutant("realizable failure bound × 3", tighten=3)],
    witness=True,
    effort=0.3,
)
def realizable_confidence(epsilon: float, delta: float) -> Comparison:
    """A realizable task takes more than ln(1/(2δ))/(4ε) examples.

    Let ε, δ ≤ 1/4, and let two hypotheses agree on a point of mass 1-2ε and differ on one of mass
    2ε. With no more examples than that, every learner errs by more than ε on one of the two targets
    with probability above δ.
    """
    m = floor(math.log(1 / (2 * delta)) / (4 * epsilon))
    assume(m > 0)
    risk = identification_risk(np.array([[False, False], [False, True]]), epsilon)
    return exact(risk(m), within=(0, 1)) > delta


@claim(
    "Urner 2013, Theorem 16, agnostic lower bound in the confidence",
    given=CONFIDENCE,
    pinned=[{"epsilon": 0.01, "delta": 0.24}],
    mutants=[mutant("agnostic failure bound × 2", tighten=2)],
    witness=True,
    effort=0.3,
)
def agnostic_confidence(epsilon: float, delta: float) -> Comparison:
    """An arbitrary task takes more than ln(1/(4δ))/(11ε²) examples.

    Let ε, δ ≤ 1/4, and let a point on which two hypotheses differ have the label 1 with probability
    ½ ± ε. With no more examples than that, the Bretagnolle-Huber inequality has every learner pick
    the wrong label, at an excess error of 2ε, with probability above δ.
    """
    m = floor(math.log(1 / (4 * delta)) / (11 * epsilon**2))
    return exact(two_coin_risk(m, 2 * epsilon), within=(0, 1)) > delta

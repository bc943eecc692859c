"""Theorem 62 with the printed query numbers at δ ≤ 0.1: false, but only just."""

import numpy as np
from hypothesis import strategies as st

from boundcheck import Comparison, Erratum, claim, exact, probability, sampled
from boundcheck.strategies import Atoms, Distribution, atoms, deltas, distributions, epsilons
from boundcheck.theorems.chapter6 import plal_bugs
from boundcheck.theorems.chapter6.plal_failure_law import failure_bracket
from boundcheck.theorems.chapter6.plal_trials import (
    Case,
    case,
    error_cases,
    mislabelled_share,
    query_numbers,
    run_cost,
    speckled,
)

MOST_DELTA = 0.1


def decoys(epsilon: float, count: int, ones: float, room: float, spare: float = 0.01) -> Atoms:
    """Label 1 on a mass of just over ε, of which `ones`·ε is spread over `count` decoys.

    The decoys fill the right half of [0, 1], which has mass `room` and is otherwise labelled 0.
    Label 1 exceeds ε by one decoy and a `spare` part of another, so finding one does not suffice.
    """
    decoy = epsilon * ones / count
    main = epsilon + (1 + spare - count) * decoy
    places = 0.5 + np.arange(2 * count) / (4 * count)
    weights = [1 - room - main, main, *[room / count - decoy, decoy] * count]
    P = Atoms([0, 0.25, *places], weights, [0, 1] * (count + 1))
    P.recipe = f"decoys({epsilon}, {count}, {ones}, {room}, {spare})"
    return P


@st.composite
def large_samples(draw: st.DrawFn) -> Case:
    """Any few atoms, a minority just over ε, or decoys, on samples too large to simulate."""
    kind = draw(st.sampled_from(["any", "minority", "decoys"]))
    epsilon, delta = draw(epsilons(1e-6, 0.01) | epsilons()), draw(deltas(1e-6, MOST_DELTA))
    if kind == "any":
        P = draw(atoms(max_atoms=8))
    elif kind == "minority" or epsilon > 0.25:
        share = epsilon + min(epsilon, 1 - epsilon) * draw(epsilons(1e-5, 0.5))
        P = speckled(draw(st.sampled_from([1, 2, 4])), share)
    else:
        count = draw(st.sampled_from([1, 2, 4, 8, 16]))
        P = decoys(epsilon, count, draw(epsilons(1e-4, 0.04)), draw(epsilons(0.02, 0.5)))
    return case(P, 10 ** draw(st.integers(12, 24)), epsilon, delta)


COUNTEREXAMPLE = case(decoys(0.0001, 32, 0.002, 0.13), 10**19, 0.0001, 0.1)
WORST_FOUND = case(decoys(1e-6, 64, 0.0022, 0.15, 0.001), 10**24, 1e-6, 0.1)


@claim(
    "Urner 2013, Theorem 62, at δ ≤ 0.1",
    given=large_samples(),
    pinned=[COUNTEREXAMPLE, WORST_FOUND],
    erratum=Erratum(
        "edge",
        "At tiny ε, with label 1 on a mass of just over ε, the root alone fails with probability "
        "almost δ. Now spread a small part of that label over many decoys in one half of the "
        "cube. If the root sees a decoy it splits, but PLAL may find only that one, miss the rest "
        "and fail after all. With 32 decoys, ε = 0.0001, δ = 0.1 and m = 10¹⁹, the failure "
        "probability is 0.100009. The excess has no practical weight, but it shows that no "
        "sharper proof can give δ for the printed query numbers.",
        "Use the query numbers ⌈(2k·ln 2 + ln(4/δ))/ε⌉, or keep the printed ones and claim 2δ.",
        "large_samples_repaired",
    ),
)
def large_samples_as_printed(P: Atoms, m: int, epsilon: float, delta: float) -> Comparison:
    """At δ ≤ 0.1, PLAL mislabels more than εm of m points with probability at most δ.

    It uses the dyadic tree and the printed query numbers, rounded up. The value is a lower limit
    on that probability, from an exact recursion over the tree. The searches of
    benchmarks/plal_small_delta.py find at most 1.00024·δ, and an excess only at ε below 0.00025
    and with eight decoys or more. They find one at each δ that they try, down to 10⁻⁶.
    """
    low, _ = failure_bracket(P, m, epsilon, delta, query_numbers(printed=True))
    return exact(low, within=(0, 1)) <= delta


@claim(
    "Urner 2013, Theorem 62, at δ ≤ 0.1, repaired",
    given=large_samples(),
    pinned=[COUNTEREXAMPLE, WORST_FOUND],
    mutants=[plal_bugs.half_the_queries()],
)
def large_samples_repaired(P: Atoms, m: int, epsilon: float, delta: float) -> Comparison:
    """With ln(4/δ) in its query numbers, PLAL mislabels over εm points with probability at most δ.

    The value is an upper limit on that probability, from an exact recursion over the dyadic tree.
    """
    _, high = failure_bracket(P, m, epsilon, delta, query_numbers(printed=False))
    return exact(high, within=(0, 1)) <= delta


@claim(
    "Urner 2013, Theorem 62, at δ ≤ 0.1, repaired with 2δ",
    given=error_cases(distributions(), MOST_DELTA),
    pinned=[case(speckled(1, 0.5), 1000, 0.47)],
    mutants=[plal_bugs.half_the_queries(pinned=[case(speckled(1, 0.5), 200, 0.45, 0.05)])],
)
def printed_numbers_within_twice_delta(
    P: Distribution, m: int, epsilon: float, delta: float
) -> Comparison:
    """At δ ≤ 0.1, the printed query numbers mislabel over εm points with probability at most 2δ.

    Of the two labels that a cell can overlook, only one is likely. For ε < ½ every qₖ is at least
    5, so a cell of level k goes wrong with probability at most (1 − ε)^qₖ + ε^qₖ ≤ δ/4^k; for
    ε ≥ ½ the second term drops out. Over all cells that adds up to 2δ.
    """
    wrong = mislabelled_share(P, m, epsilon, delta, printed=True)
    return probability(sampled(wrong) > epsilon, cost=run_cost(P, m)) <= 2 * delta

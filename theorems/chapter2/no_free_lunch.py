"""No learner does well on every labelling of a domain that it has only half seen."""

from fractions import Fraction

from hypothesis import strategies as st

from boundcheck import Comparison, claim, exact, mean, mutant, probability, sampled
from boundcheck.strategies import lattice, sample_sizes
from boundcheck.theorems.chapter2.guessing import guessing_cost, guessing_error
from boundcheck.theorems.chapter2.tasks import Case


@st.composite
def domains(draw: st.DrawFn, share: float = 1 / 2) -> Case:
    """A domain size, and a sample size of at most this share of it."""
    size = draw(sample_sizes(2, 2000))
    most = int(share * size)
    return {"size": size, "m": draw(st.just(most) | st.integers(1, most))}


@claim(
    "Urner 2013, Theorem 7",
    given=domains(),
    pinned=[{"size": 2, "m": 1}],
    mutants=[
        mutant("sample of twice the domain", given=domains(2), pinned=[{"size": 50, "m": 100}])
    ],
    witness=True,
    effort=0.5,
)
def large_error_likely(size: int, m: int) -> Comparison:
    """Every learner fails on some task.

    On a finite domain X, for every learner and m ≤ |X|/2, there is a distribution with
    deterministic labels on which the error is at least 1/8 with probability at least 1/7.
    """
    P = lattice(size)
    return probability(sampled(guessing_error(P, m)) >= 1 / 8, cost=guessing_cost(P)) >= 1 / 7


@claim(
    "Urner 2013, Theorem 7, in expectation",
    given=domains(),
    pinned=[{"size": 2, "m": 1}],
    mutants=[mutant("sample as large as the domain", given=domains(1))],
    witness=True,
    effort=0.5,
)
def large_mean_error(size: int, m: int) -> Comparison:
    """Every learner has a large mean error on some task.

    On a finite domain X, for every learner and m ≤ |X|/2, there is a distribution with
    deterministic labels on which the expected error is at least 1/4.
    """
    P = lattice(size)
    return mean(guessing_error(P, m), within=(0, 1), cost=guessing_cost(P)) >= 1 / 4


@claim(
    "Urner 2013, Theorem 7, in expectation and exactly",
    given=domains(),
    pinned=[{"size": 2, "m": 1}],
    mutants=[mutant("no-free-lunch mean error × 1.01", tighten=1.01)],
    witness=True,
    effort=0.3,
)
def optimal_mean_error(size: int, m: int) -> Comparison:
    """The best learner errs on half of what it has not seen.

    On N equal atoms with random labels that is ½·(1 - 1/N)^m, at least 1/4 for m ≤ N/2.
    """
    return exact((1 - Fraction(1, size)) ** m / 2, within=(0, 1)) >= Fraction(1, 4)

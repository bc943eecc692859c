"""The steps of Balcan's proofs that fix both samples and flip only the swap's coins.

The two samples are the rows of a table with m columns. For one hypothesis all that matters is
where it is wrong: in both rows of a column, in the top or the bottom row alone, or in neither.
"""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, Erratum, ceil, claim, exact, exceeds, floor, mutant, probability
from boundcheck.impl import HypothesisClass, swap
from boundcheck.impl.arrays import Bools, Ints
from boundcheck.impl.symmetrization import Samples
from boundcheck.strategies import Atoms, epsilons, sample_sizes
from boundcheck.theorems.balcan.swap_bugs import BIASED_COIN, LAST_COLUMN_STAYS, ONE_COIN
from boundcheck.theorems.chapter2.tasks import Case, listed, lone_hypothesis, table_cost, tasks


def swapped(rows: Samples, rng: Generator, trials: int) -> tuple[Samples, Samples]:
    """Independent swaps of one (2, m) table."""
    sample, ghost = np.broadcast_to(rows[:, None], (2, trials, rows.shape[1]))
    return swap(sample, ghost, rng)


def swapped_mistakes(
    rng: Generator, trials: int, m: int, both: int, top: int, bottom: int
) -> tuple[Ints, Ints]:
    """The number of mistakes in each row after the swap."""
    kinds = np.array([[0, 1, 1, 0], [0, 1, 0, 1]], bool)
    rows = np.repeat(kinds, [m - both - top - bottom, both, top, bottom], axis=1)
    first, second = swapped(rows, rng, trials)
    return first.sum(axis=1), second.sum(axis=1)


def table(m: int, epsilon: float, bottom: int) -> Case:
    return {"m": m, "epsilon": epsilon, "both": 0, "top": 0, "bottom": bottom}


@st.composite
def tables(draw: st.DrawFn) -> Case:
    """Any table and any ε ≤ 1, often with εm/2 just under a whole number."""
    m = draw(sample_sizes(1, 400))
    discordant = draw(st.just(m) | sample_sizes(1, m) | st.integers(0, min(m, 8)))
    top = draw(st.integers(0, discordant))
    both = draw(st.just(0) | st.integers(0, m - discordant))
    just_under = sample_sizes(1, m).map(lambda count: 1.999 * count / m)
    epsilon = min(draw(epsilons() | just_under), 1)
    return {"m": m, "epsilon": epsilon, "both": both, "top": top, "bottom": discordant - top}


@claim(
    "Balcan 2010, Claim 3",
    given=tables(),
    pinned=[table(20, 0.299, 3)],
    mutants=[BIASED_COIN, LAST_COLUMN_STAYS, ONE_COIN],
    effort=0.5,
)
def mistakes_all_move(m: int, epsilon: float, both: int, top: int, bottom: int) -> Comparison:
    """The swap rarely puts all mistakes in the second sample.

    For one hypothesis and any two samples, the swap leaves no mistake in the first and more than
    εm/2 in the second with probability at most 2^(-εm/2).
    """

    def hidden(rng: Generator, trials: int) -> Bools:
        first, second = swapped_mistakes(rng, trials, m, both, top, bottom)
        return np.asarray((first == 0) & exceeds(second, epsilon * m / 2))

    return probability(hidden, cost=5 + m / 2) <= 2 ** (-epsilon * m / 2)


@st.composite
def fixed_samples(draw: st.DrawFn) -> Case:
    task = draw(tasks())
    atom = st.integers(0, len(task["P"]) - 1)
    columns = draw(st.lists(st.tuples(atom, atom), min_size=1, max_size=16))
    whole = st.integers(1, (len(columns) + 1) // 2).map(lambda k: min(2 * k / len(columns), 1))
    return task | {"columns": columns, "epsilon": draw(epsilons() | whole)}


@claim(
    "Balcan 2010, Claim 4, the union bound",
    given=fixed_samples(),
    pinned=[lone_hypothesis(0.5, columns=[(0, 1), (0, 1), (0, 0), (0, 0)], epsilon=1)],
    mutants=[ONE_COIN],
    effort=0.5,
)
def union_over_labellings(
    P: Atoms, hypotheses: HypothesisClass, columns: list[tuple[int, int]], epsilon: float
) -> Comparison:
    """Only the labellings of the two samples count.

    For fixed samples S and S′, the swap leaves some hypothesis with no mistake in the first and at
    least εm/2 in the second with probability at most |C(S ∪ S′)|·2^(-εm/2).
    """
    wrong, m = listed(P, hypotheses)[0] != P.labels, len(columns)
    rows = np.transpose(columns)

    def hidden(rng: Generator, trials: int) -> Bools:
        first, second = (wrong[:, row].sum(axis=2) for row in swapped(rows, rng, trials))
        return np.asarray(((first == 0) & (second >= ceil(epsilon * m / 2))).any(axis=0))

    labellings = len(hypotheses.behaviours(P.points[rows.ravel()]))
    cost = table_cost(wrong) + m * len(wrong) / 2
    return probability(hidden, cost=cost) <= labellings * 2 ** (-epsilon * m / 2)


def stays_balanced(m: int, epsilon: float, both: int, top: int, bottom: int) -> Comparison:
    def unbalanced(rng: Generator, trials: int) -> Bools:
        first, second = swapped_mistakes(rng, trials, m, both, top, bottom)
        return exceeds(abs(first - second), epsilon * m / 2)

    return probability(unbalanced, cost=5 + m / 2) <= 2 ** (-(epsilon**2) * m / 8)


@claim(
    "Balcan 2010, Theorem 2, the swap inequality",
    given=tables(),
    pinned=[table(3, 0.6, 1)],
    erratum=Erratum(
        "edge",
        "The proof sketch quotes the inequality without a condition on m, and it needs one. If "
        "the hypothesis makes a single mistake on the two samples, the counts differ by 1 after "
        "every swap. For εm < 2 the probability is then 1, against a bound of 0.91 at m = 3 and "
        "ε = 0.6. Theorem 2 is not affected, since its sample sizes are larger.",
        "Require εm ≥ 2.",
        "balance_repaired",
    ),
    effort=0.5,
)
def balance_as_printed(m: int, epsilon: float, both: int, top: int, bottom: int) -> Comparison:
    """The swap shares the mistakes out evenly.

    For one hypothesis and any two samples, the numbers of mistakes after the swap differ by more
    than εm/2 with probability at most 2^(-ε²m/8).
    """
    return stays_balanced(m, epsilon, both, top, bottom)


@claim(
    "Balcan 2010, Theorem 2, the swap inequality, repaired",
    given=tables(),
    pinned=[table(400, 0.00999, 400)],
    mutants=[ONE_COIN],
    gap="The inequality is given without proof. Hoeffding's inequality yields 2·exp(-ε²m/8), "
    "which implies it only for ε²m ≥ 18.1.",
    effort=0.5,
)
def balance_repaired(m: int, epsilon: float, both: int, top: int, bottom: int) -> Comparison:
    """The swap shares the mistakes out evenly.

    If εm ≥ 2, then for one hypothesis and any two samples, the numbers of mistakes after the swap
    differ by more than εm/2 with probability at most 2^(-ε²m/8).
    """
    assume(epsilon * m >= 2)
    return stays_balanced(m, epsilon, both, top, bottom)


def imbalance_chance(discordant: int, threshold: float) -> float:
    """Pr[|heads - tails| > threshold] among this many fair coins."""
    from scipy.special import bdtrc

    heads = min(floor((discordant + threshold) / 2), discordant)
    return 2 * float(bdtrc(heads, discordant, 0.5))


@claim(
    "Balcan 2010, Theorem 2, the swap inequality at the theorem's sample sizes",
    given={"epsilon": epsilons(high=1), "extra": sample_sizes(1, 10**6), "share": epsilons(high=1)},
    pinned=[{"epsilon": 0.9999, "extra": 2, "share": 0.9}],
    mutants=[mutant("swap inequality ÷ 3", tighten=3)],
    effort=0.5,
)
def exact_imbalance(epsilon: float, extra: int, share: float) -> Comparison:
    """The same holds at every size that the theorem asks for.

    If m > 8/ε² and any share of the columns hold exactly one mistake, the binomial chance of a
    difference above εm/2 is at most 2^(-ε²m/8).
    """
    m = floor(8 / epsilon**2) + extra
    chance = imbalance_chance(ceil(share * m), epsilon * m / 2)
    return exact(chance, within=(0, 1)) <= 2 ** (-(epsilon**2) * m / 8)

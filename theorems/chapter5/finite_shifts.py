"""A class on the atoms of a finite pair, and what it costs to work with."""

from boundcheck import afford
from boundcheck.impl import FiniteClass, HypothesisClass, symmetric_differences
from boundcheck.impl.arrays import Bools
from boundcheck.strategies import AtomPair


def listed(H: HypothesisClass, pair: AtomPair) -> Bools:
    """Every labelling of the pair's atoms by the class: (labellings, atoms)."""
    afford(50_000 if isinstance(H, FiniteClass) else 50_000 + 1000 * len(pair) ** 2)
    return H.behaviours(pair.points)


def disagreements(table: Bools) -> Bools:
    """HΔH, if it is small enough to list."""
    afford(5_000 + len(table) * (table.size + 20 * len(table)))
    return symmetric_differences(table)


def table_cost(table: Bools) -> float:
    """The work of drawing counts on the atoms and scoring every row on them."""
    return 10 + 5 * len(table.T) + len(table) + table.size / 20

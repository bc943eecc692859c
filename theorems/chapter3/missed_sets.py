"""The mass of the sets that a sample misses (Urner 2013, Lemma 19)."""

import math
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from boundcheck import Comparison, claim, exact, mean, mutant
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.strategies import Atoms, atoms, lattice, sample_sizes


@dataclass(frozen=True)
class Runs:
    """Sets of `length` consecutive atoms, one from every `step`-th. They may overlap or skip."""

    length: int = 1
    step: int = 1

    def members(self, P: Atoms) -> Bools:
        offsets = np.arange(len(P)) - np.arange(0, len(P), self.step)[:, None]
        return np.asarray((offsets >= 0) & (offsets < self.length))


GIVEN = {
    "P": atoms(1, max_atoms=128),
    "sets": st.builds(Runs, st.just(1) | sample_sizes(1, 16), st.just(1) | sample_sizes(1, 16)),
    "m": sample_sizes(),
}
TIGHT = {"P": lattice(101), "sets": Runs(), "m": 100}


@claim(
    "Urner 2013, Lemma 19",
    given=GIVEN,
    pinned=[TIGHT],
    mutants=[mutant("missed mass bound × 0.9", tighten=1 / 0.9)],
    effort=0.5,
)
def missed_mass(P: Atoms, sets: Runs, m: int) -> Comparison:
    """A sample misses little mass.

    Of any r sets, those that hold none of m sample points have masses that sum to at most r/(me)
    on average.
    """
    members = sets.members(P)
    masses = members @ P.weights

    def missed(rng: Generator, trials: int) -> Floats:
        return np.asarray((P.counts(rng, m, trials) @ members.T.astype(float) == 0) @ masses)

    average = mean(missed, within=(0, masses.sum()), cost=5 + 4 * len(P))
    return average <= len(members) / (m * math.e)


@claim(
    "Urner 2013, Lemma 19, exactly",
    given=GIVEN,
    pinned=[TIGHT],
    mutants=[mutant("missed mass bound × 0.99", tighten=1 / 0.99)],
    effort=0.4,
)
def missed_mass_exactly(P: Atoms, sets: Runs, m: int) -> Comparison:
    """The same bound holds for the exact mean.

    Over any r sets with masses p, the sum of p·(1 − p)ᵐ is at most r/(me).
    """
    masses = (sets.members(P) @ P.weights).clip(0, 1)
    average = exact(masses @ (1 - masses) ** m, within=(0, masses.sum()))
    return average <= len(masses) / (m * math.e)

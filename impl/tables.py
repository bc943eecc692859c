"""Classes on a finite support, as boolean tables: a row per hypothesis, a column per atom."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints, as_bits, as_masses, as_numbers

MAX_CELLS = 10**8


def as_table(table: ArrayLike, name: str = "table") -> Bools:
    """A boolean matrix with at least one row."""
    bits = as_bits(table, name)
    if bits.ndim != 2 or bits.size == 0:
        raise ValueError(f"{name} must have shape (rows, atoms), neither 0, got {bits.shape}")
    return bits


def check_size(size: float, limit: float, task: str, unit: str) -> None:
    """Refuse, before starting, an exact computation that would take too long."""
    if size > limit:
        needed = f"{size:,.0f}" if size < 1e15 else "over 10¹⁵"
        raise ValueError(
            f"{task} is too large to do exactly: {needed} {unit}, and the limit is {limit:,.0f}. "
            "Use fewer distinct points, or a learner that is not exact."
        )


def distinct_labellings(table: Bools) -> Bools:
    """The distinct rows, in lexicographic order."""
    packed = np.ascontiguousarray(np.packbits(table, axis=1))
    return table[np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)[1]]


def combine(operation: np.ufunc, left: Bools, right: Bools) -> Bools:
    """The distinct results of a logical operation on a row of each table."""
    check_size(len(left) * right.size, MAX_CELLS, "Combining every two labellings", "table cells")
    return distinct_labellings(operation(left[:, None], right).reshape(-1, left.shape[1]))


def symmetric_differences(table: ArrayLike) -> Bools:
    """HΔH: every set on which two hypotheses disagree (Urner 2013, Section 5.4.2)."""
    rows = distinct_labellings(as_table(table))
    return combine(np.logical_xor, rows, rows)


def shatters(table: ArrayLike, atoms: Iterable[int] | None = None) -> bool:
    """Whether the rows label these atoms, by default all, in every possible way."""
    rows = as_table(table)
    if atoms is not None:
        rows = rows[:, sorted(set(atoms))]
    return rows.size == 0 or len(distinct_labellings(rows)) == 1 << rows.shape[1]


def vc_dimension(table: ArrayLike) -> int:
    """The size of the largest shattered set of atoms."""
    columns = distinct_labellings(distinct_labellings(as_table(table)).T)
    count, rows = columns.shape
    best = work = 0

    def grow(size: int, patterns: Ints, candidates: Ints) -> None:
        """Extend a shattered set, on which each row shows one of 2^size patterns."""
        nonlocal best, work
        best, work = max(best, size), work + len(candidates) * rows + 5000
        check_size(work, 10 * MAX_CELLS, "The VC dimension of this table", "steps so far")
        extended = 2 * patterns + columns[candidates]
        slots = extended + (2 << size) * np.arange(len(candidates))[:, None]
        counts = np.bincount(slots.ravel(), minlength=len(candidates) * (2 << size))
        rarest = counts.reshape(-1, 2 << size).min(axis=1)
        viable = np.flatnonzero(rarest)
        for place, i in enumerate(viable):
            # Each further atom halves the rows that show the rarest pattern.
            if size + min(len(viable) - place, int(rarest[i]).bit_length()) > best:
                grow(size + 1, extended[i], candidates[viable[place + 1 :]])

    grow(0, np.zeros(rows, np.intp), np.arange(count))
    return best


def sauer_bound(m: int, dimension: int) -> int:
    """The most labellings of m points that a class of this VC dimension can have."""
    return sum(math.comb(m, i) for i in range(min(m, dimension) + 1))


def split_weights(labels: ArrayLike, weights: ArrayLike) -> tuple[Floats, Floats]:
    """The weight on label 0 and on label 1, from 0/1 labels and their weights or counts."""
    ones = np.multiply(labels, weights, dtype=float)
    return np.asarray(weights) - ones, ones


def empirical_risks(table: Bools, zeros: Floats, ones: Floats) -> Floats:
    """The share of each sample's weight that each row gets wrong: (trials, rows)."""
    wrong = zeros @ table.T.astype(float) + ones @ (~table).T.astype(float)
    total = (zeros + ones).sum(axis=-1, keepdims=True)
    return np.asarray(wrong / np.where(total > 0, total, 1))


def choose_minimizer(objective: Floats, worst: Floats | None) -> Ints:
    """The first row that ties for the least objective, or the one with the largest `worst`."""
    tied = objective <= objective.min(axis=-1, keepdims=True) * (1 + 1e-12)
    return np.asarray((tied if worst is None else np.where(tied, worst, -np.inf)).argmax(axis=-1))


def minimizers(
    table: ArrayLike,
    zeros: ArrayLike,
    ones: ArrayLike,
    penalty: ArrayLike | None = None,
    worst: ArrayLike | None = None,
) -> Ints:
    """For each trial, the row with the least empirical error rate plus penalty.

    `zeros` and `ones` are (trials, atoms) counts or weights of each label. Ties go to the first
    row or, given each row's true error as `worst`, to the row that errs most.

    >>> minimizers([[0, 0], [0, 1], [1, 1]], [[3, 0]], [[0, 0]], worst=[0.1, 0.4, 0.9]).tolist()
    [1]
    """
    rows = as_table(table)
    count, atoms = rows.shape
    zeros, ones = np.broadcast_arrays(
        as_masses(zeros, atoms, "zeros"), as_masses(ones, atoms, "ones")
    )
    extra = np.zeros(count) if penalty is None else _per_row(penalty, count, "penalty")
    errors = None if worst is None else _per_row(worst, count, "worst")
    blocks = 1 + zeros.size // atoms * count // 2**21
    chosen = [
        choose_minimizer(empirical_risks(rows, z, o) + (extra - extra.min()), errors)
        for z, o in zip(
            *(np.array_split(side.reshape(-1, atoms), blocks) for side in (zeros, ones)),
            strict=True,
        )
    ]
    return np.concatenate(chosen).reshape(zeros.shape[:-1])


def _per_row(values: ArrayLike, count: int, name: str) -> Floats:
    numbers = as_numbers(values, name)
    if numbers.shape != (count,):
        raise ValueError(f"{name} must hold {count} numbers, one each, got shape {numbers.shape}")
    return numbers

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles.erm import as_set, largest_shattered

from boundcheck.impl import minimizers, sauer_bound, shatters, symmetric_differences, vc_dimension


def from_masks(masks, atoms):
    return np.array([[mask >> i & 1 for i in range(atoms)] for mask in masks], bool)


tables = st.lists(st.integers(0, 63), min_size=1, max_size=40).map(lambda m: from_masks(m, 6))


@given(tables)
def test_shattering_against_brute_force(table):
    rows = as_set(table)
    assert vc_dimension(table) == largest_shattered(rows)
    assert len(rows) <= sauer_bound(6, vc_dimension(table))
    assert shatters(table, [0, 4]) == (len({(row[0], row[4]) for row in rows}) == 4)
    assert as_set(symmetric_differences(table)) == as_set([a ^ b for a in table for b in table])


def test_symmetric_differences_can_triple_the_vc_dimension():
    table = from_masks([1, 2, 5, 8, 17, 18, 21, 22, 23, 25, 49, 55, 57, 63], 6)
    assert vc_dimension(table) == 2
    assert vc_dimension(symmetric_differences(table)) == 6
    assert shatters(symmetric_differences(table))


@given(tables, st.integers(0, 10**6), st.booleans(), st.booleans())
def test_minimizers_against_exact_fractions(table, seed, penalized, adversarial):
    rng = np.random.default_rng(seed)
    zeros, ones = rng.poisson(0.4, (2, 8, 6))
    tenths = rng.integers(-2, 3, len(table)) * penalized
    worst = rng.random(len(table)) if adversarial else None
    chosen = minimizers(table, zeros / 10, ones / 10, tenths / 10 if penalized else None, worst)
    for row, z, o in zip(chosen, zeros, ones, strict=True):
        total = max(1, int(z.sum() + o.sum()))
        losses = [
            Fraction(int(np.where(h, z, o).sum()), total) + Fraction(int(p), 10)
            for h, p in zip(table, tenths, strict=True)
        ]
        least = min(losses)
        tied = [i for i, loss in enumerate(losses) if loss == least]
        assert row == (max(tied, key=worst.__getitem__) if adversarial else tied[0])


def test_one_point_in_a_billion_breaks_a_tie():
    assert minimizers([[0], [1]], [[10**9]], [[10**9 + 1]]).tolist() == [1]


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="ones must hold 2 numbers"):
        minimizers([[0, 1]], [1, 1], [1])
    with pytest.raises(ValueError, match="penalty must hold 1 numbers"):
        minimizers([[0, 1]], [1, 1], [1, 1], penalty=[0, 0])
    with pytest.raises(ValueError, match="table must hold only 0 and 1, got 2"):
        vc_dimension([[0, 2]])

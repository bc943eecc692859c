import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles.plal_literal import unit_cube

from boundcheck.impl.trees import Forest, data_diameters

seeds = st.integers(0, 2**32)


@given(seeds, st.integers(1, 25), st.integers(1, 3), st.sampled_from([1, 3, 8, 1000]))
def test_diameters_against_all_pairs(seed, m, d, grid):
    points = np.random.default_rng(seed).integers(grid + 1, size=(3, m, d)) / grid
    for X, diameters in zip(points, data_diameters(points, 5), strict=True):
        cells = [unit_cube(X)]
        for diameter in diameters:
            pairs = (pair for cell in cells for pair in itertools.product(cell.members, repeat=2))
            assert diameter == pytest.approx(max(math.dist(X[i], X[j]) for i, j in pairs))
            cells = [child for cell in cells if cell.members for child in cell.split(X)]


@given(seeds, st.sampled_from(["dyadic", "kd", "rp"]), st.integers(1, 4), st.sampled_from([2, 99]))
def test_fitted_cuts_part_every_cell_and_new_points_follow_them(seed, tree, d, grid):
    rng = np.random.default_rng(seed)
    points = rng.integers(grid, size=(3, 40, d)) * 10.0 ** rng.integers(-30, 30, d)
    forest = Forest(points, tree, True, rng)
    cells, last = forest.roots(), np.empty(120, int)
    while True:
        last[cells.rows] = cells.per_row(cells.ids)
        parents = cells.where(~forest.coincide(cells, among=cells.sizes > 0))
        if not len(parents.ids):
            break
        cells = forest.split(parents)
        assert len(cells.ids) == 2 * len(parents.ids)
        assert sorted(cells.rows) == sorted(parents.rows)
        assert all((np.diff(rows) > 0).all() for rows in np.split(cells.rows, cells.starts))
    assert len(set(last)) == sum(len(np.unique(X, axis=0)) for X in points)
    assert forest.locate(points).ravel().tolist() == last.tolist()


@pytest.mark.parametrize(("tree", "share"), [("dyadic", 0.5**0.5), ("kd", 0.5), ("rp", 0.5)])
def test_dyadic_halves_the_range_and_the_others_the_points(tree, share):
    points = np.tile(np.linspace(0, 1, 200)[:, None] ** 2 * 7 - 3, (500, 1, 1))
    forest = Forest(points, tree, True, np.random.default_rng(0))
    assert forest.split(forest.roots()).sizes[:500].mean() / 200 == pytest.approx(share, abs=0.02)


def test_only_adaptive_trees_follow_a_line_in_a_large_cube():
    points = np.full((1, 500, 12), 0.3)
    points[0, :, -1] = np.linspace(0, 1, 500)
    assert data_diameters(points, 6)[0, -1] == 1
    assert data_diameters(points, 6, tree="kd")[0, -1] < 0.1
    assert data_diameters(points, 6, tree="rp")[0, -1] < 0.1


def test_new_points_of_the_wrong_shape_are_named():
    forest = Forest(np.zeros((2, 3, 2)), "dyadic", False, np.random.default_rng(0))
    for shape in ((2,), (5, 3), (3, 5, 2)):
        with pytest.raises(ValueError, match=r"X must have shape \(n, 2\) or \(2, n, 2\)"):
            forest.locate(np.zeros(shape))

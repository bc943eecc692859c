import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import erm as oracle

from boundcheck import impl
from boundcheck.impl import (
    Constants,
    FiniteClass,
    Halfspaces,
    HalfspaceUnions,
    Intervals,
    Rectangles,
    Thresholds,
    vc_dimension,
)

CASES = [
    (Constants(), oracle.constants, oracle.lattice_points(2, 2, 5)),
    (Thresholds(), oracle.thresholds, oracle.lattice_points(1, 8, 8)),
    (Intervals(), oracle.rectangles, oracle.lattice_points(1, 8, 8)),
    (Intervals(2), oracle.two_intervals, oracle.lattice_points(1, 12, 9)),
    (Rectangles(1), oracle.rectangles, oracle.lattice_points(1, 8, 7)),
    (Rectangles(2), oracle.rectangles, oracle.lattice_points(2, 4, 8)),
    (Rectangles(3), oracle.rectangles, oracle.lattice_points(3, 3, 8)),
    (Halfspaces(1), oracle.halfspaces, oracle.lattice_points(1, 8, 8)),
    (Halfspaces(2), oracle.halfspaces, oracle.lattice_points(2, 3, 10)),
    (Halfspaces(3), oracle.halfspaces, oracle.lattice_points(3, 2, 8)),
    (HalfspaceUnions(1), oracle.halfspace_unions, oracle.lattice_points(1, 8, 8)),
    (HalfspaceUnions(2), oracle.halfspace_unions, oracle.lattice_points(2, 3, 8)),
]


def circle(n):
    angles = 2 * np.pi * np.arange(n) / n
    return np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize(("cls", "labellings", "points"), CASES, ids=[repr(c[0]) for c in CASES])
@settings(max_examples=20)
@given(data=st.data(), seed=st.integers(0, 10**6))
def test_behaviours_and_erm_against_brute_force(cls, labellings, points, data, seed):
    lattice, rng = data.draw(points), np.random.default_rng(seed)
    # Tenths are not exact in binary, so collinear points are so only up to rounding.
    X = data.draw(
        st.sampled_from([lattice, 0.1 * lattice + 0.7, 0.1 * lattice + 1e6, 1e-12 * lattice])
    )
    expected, table = labellings(lattice), cls.behaviours(X)
    assert oracle.as_set(table) == expected
    assert len(table) == len(expected) <= cls.growth(len(X))
    for _ in range(2):
        y, weights = rng.integers(2, size=len(X)), rng.integers(1, 9, len(X))
        predicted = cls.erm(X, y, weights).predict(X)
        assert tuple(predicted.tolist()) in expected
        assert (predicted != y) @ weights == ((table != y) @ weights).min()


@pytest.mark.parametrize(
    ("cls", "n"),
    [
        (Intervals(3), 14),
        (Rectangles(2), 30),
        (Rectangles(3), 22),
        (Rectangles(4), 11),
        (Halfspaces(2), 40),
        (Halfspaces(3), 14),
        (HalfspaceUnions(2), 14),
        (HalfspaceUnions(3), 10),
    ],
    ids=repr,
)
def test_erm_on_noise_against_all_behaviours(cls, n):
    rng = np.random.default_rng(n)
    for X in (rng.random((n, cls.d)), rng.integers(6, size=(n, cls.d)) / 10):
        table = cls.behaviours(X)
        for _ in range(4):
            y, weights = rng.integers(2, size=n), rng.random(n)
            error = (cls.erm(X, y, weights).predict(X) != y) @ weights
            assert error == pytest.approx(((table != y) @ weights).min())


def test_rectangles_in_many_dimensions_against_brute_force():
    rng = np.random.default_rng(0)
    X, y = rng.integers(50, size=(10, 7)), np.arange(10) < 7
    X[7:] = (X[:3] + X[3:6]) // 2
    best = min(np.sum(np.array(row) != y) for row in oracle.rectangles(X))
    assert np.sum(Rectangles(7).erm(X, y).predict(X) != y) == best > 0


@pytest.mark.parametrize(
    "cls", [Constants(), Thresholds(), Intervals(2), Halfspaces(1), Halfspaces(2), Halfspaces(4)]
)
def test_growth_and_vc_dimension_are_attained_in_general_position(cls):
    X = np.random.default_rng(0).random((8, getattr(cls, "d", 1)))
    assert [len(cls.behaviours(X[:m])) for m in range(1, 9)] == [cls.growth(m) for m in range(1, 9)]
    assert vc_dimension(cls.behaviours(X)) == cls.vc_dimension
    assert cls.growth(0) == 1


def test_rectangles_shatter_a_cross():
    cross = np.concatenate([np.eye(3), -np.eye(3), [[0, 0, 0]]])
    assert vc_dimension(Rectangles(3).behaviours(cross)) == Rectangles(3).vc_dimension == 6


def test_vc_dimension_of_unions():
    plane, line = HalfspaceUnions(2), HalfspaceUnions(1)
    assert vc_dimension(plane.behaviours(circle(9))) == plane.vc_dimension == 5
    assert vc_dimension(plane.behaviours(np.random.default_rng(0).random((12, 2)))) == 5
    assert vc_dimension(line.behaviours(range(6))) == line.vc_dimension == 2
    t, space = np.linspace(0, 1, 9), HalfspaceUnions(3)
    assert not space.vc_is_exact
    assert vc_dimension(space.behaviours(np.column_stack([t, t**2, t**3]))) <= space.vc_dimension


@pytest.mark.parametrize(("n", "d"), [(20_000, 2), (600, 30)])
def test_separable_samples_are_fitted_at_any_size_and_scale(n, d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    y = X @ rng.normal(size=d) > 0.3
    X = X * np.logspace(-6, 6, d) + np.logspace(-3, 9, d)
    assert np.array_equal(Halfspaces(d).erm(X, y).predict(X), y)


def test_an_outlier_or_a_constant_column_does_not_blur_halfspaces():
    rng = np.random.default_rng(0)
    X, y = rng.random((200, 2)), rng.integers(2, size=200)
    errors = np.sum(Halfspaces(2).erm(X, y).predict(X) != y)
    wide = np.column_stack([X, np.full(200, 7)])
    assert np.sum(Halfspaces(3).erm(wide, y).predict(wide) != y) == errors
    far = np.vstack([X, [1e12, 3e11]])
    for label in (0, 1):
        assert np.sum(Halfspaces(2).erm(far, [*y, label]).predict(X) != y) <= errors + 1


@pytest.mark.parametrize("d", [2, 3])
def test_tight_clusters_and_skewed_columns_keep_every_labelling(d):
    rng, cls = np.random.default_rng(0), Halfspaces(d)
    for _ in range(10):
        clusters = rng.integers(2, size=(11, d)) + 1e-4 * rng.random((11, d))
        for X in (clusters, rng.lognormal(0, 4, (11, d))):
            table, y = cls.behaviours(X), rng.integers(2, size=11)
            assert len(table) == cls.growth(11)
            assert np.sum(cls.erm(X, y).predict(X) != y) == (table != y).sum(axis=1).min()


def test_neighbouring_floats_are_told_apart_on_a_line():
    X = [1.0, np.nextafter(1.0, 2)]
    for cls, y in itertools.product([Intervals(), Halfspaces(1)], [[0, 1], [1, 0]]):
        assert cls.erm(X, y).predict(X).tolist() == y


@pytest.mark.parametrize(
    ("cls", "n"),
    [
        (Halfspaces(2), 20_000),
        (Halfspaces(5), 300),
        (Rectangles(4), 900),
        (HalfspaceUnions(2), 120),
    ],
    ids=repr,
)
def test_an_inexact_answer_is_refused(cls, n):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match=r"too large to do exactly.*the limit is"):
        cls.erm(rng.random((n, cls.d)), rng.integers(2, size=n))


def test_finite_class():
    cls = FiniteClass([0.1, 0.2, 0.3], [[0, 0, 0], [0, 1, 1], [1, 1, 0], [0, 1, 0]])
    assert cls.erm([0.3, 0.1, 0.1], [1, 1, 0], [1, 3, 1]).index == 2
    assert cls.erm([0.3], [1]).predict([0.1 + 0.2, 0.1]).tolist() == [True, False]
    assert [cls.growth(m) for m in range(5)] == [1, 2, 3, 4, 4]
    assert cls.vc_dimension == 1
    assert cls.behaviours([0.2, 0.2]).tolist() == [[False, False], [True, True]]
    with pytest.raises(ValueError, match=r"\[0.25\], not one of"):
        cls.erm([0.25], [1])
    with pytest.raises(ValueError, match="copies of a point"):
        FiniteClass([1, 1], [[0, 1]])


@pytest.mark.parametrize("cls", [*(case[0] for case in CASES), FiniteClass([1, 2], [[0, 1]])])
def test_repr_rebuilds_the_class(cls):
    X = np.tile([[1], [2]], getattr(cls, "d", 1))
    assert np.array_equal(eval(repr(cls), vars(impl).copy()).behaviours(X), cls.behaviours(X))


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="k must be a whole number, at least 1, got 0"):
        Intervals(0)
    with pytest.raises(ValueError, match="X must have 1 columns, got 2"):
        Thresholds().erm([[0, 1]], [1])
    with pytest.raises(ValueError, match="y must hold only 0 and 1, got -1"):
        Thresholds().erm([0, 1], [-1, 1])

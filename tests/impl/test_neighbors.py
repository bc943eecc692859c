import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundcheck.impl import (
    NearestNeighbor,
    grouping,
    nearest_seen,
    opposite_distances,
    pl_profile,
    voronoi_cells,
)
from boundcheck.impl.search import BlockSearch, DirectSearch, LineSearch, TreeSearch, scan

seeds = st.integers(0, 10**6)


def squared(queries, points):
    return ((queries[:, None] - points) ** 2).sum(axis=2)


@pytest.mark.parametrize(
    ("path", "d"),
    [
        (LineSearch, 1),
        (DirectSearch, 3),
        (TreeSearch, 2),
        (TreeSearch, 5),
        (BlockSearch, 2),
        (BlockSearch, 40),
    ],
)
@settings(max_examples=25)
@given(seeds, st.integers(1, 60), st.sampled_from([1, 3, 1000]), st.sampled_from([0, 1e12]))
def test_every_path_takes_the_earliest_nearest_row(path, d, seed, n, side, offset):
    rng = np.random.default_rng(seed)
    points, queries = 2 * rng.integers(side, size=(n, d)), rng.integers(-2, 2 * side, size=(50, d))
    found = path(points + float(offset)).nearest(queries + float(offset))
    assert np.array_equal(found, squared(queries, points).argmin(axis=1))


@pytest.mark.parametrize(
    ("n", "d", "side"), [(5000, 1, 900), (9000, 3, 24), (3000, 9, 3), (9000, 16, 2)]
)
def test_large_samples_with_ties_against_brute_force(n, d, side):
    rng = np.random.default_rng(0)
    X, queries = 2 * rng.integers(side, size=(n, d)), rng.integers(-1, 2 * side, size=(4200, d))
    found = NearestNeighbor().fit(X, np.arange(n)).predict(queries)
    assert np.array_equal(found[::60], squared(queries[::60], X).argmin(axis=1))


def test_tree_on_heavy_tails_against_brute_force():
    X, queries = np.random.default_rng(0).pareto(0.5, (2, 800, 3)).round()
    assert np.array_equal(TreeSearch(X).nearest(queries), squared(queries, X).argmin(axis=1))


def test_distances_that_overflow_are_an_error():
    X, queries = 1e200 * np.random.default_rng(0).random((2, 3000, 2))
    with pytest.raises(ValueError, match="overflow"):
        NearestNeighbor().fit(X, np.arange(3000)).predict(queries[:3])


@pytest.mark.parametrize(("n", "d"), [(1, 2), (9000, 2), (9000, 7), (300, 900)])
def test_scan_against_brute_force(n, d):
    rng = np.random.default_rng(0)
    points, queries = rng.random((n, d)), rng.random((16, d))
    assert np.array_equal(scan(points, queries), squared(queries, points).argmin(axis=1))


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (0.1, 0), (1, 1e9), (1e-160, 0), (1e150, 0)])
def test_few_queries_get_the_same_rows_as_many(scale, offset):
    rng = np.random.default_rng(0)
    X, queries = offset + scale * rng.integers(40, size=(2, 3000, 3))
    many = NearestNeighbor().fit(X, np.arange(3000)).predict(queries)
    for row in range(25):
        assert NearestNeighbor().fit(X, np.arange(3000)).predict(queries[[row]]) == many[row]


def test_points_on_a_line_that_differ_in_their_last_bits():
    x = np.append(-1, 1 + np.random.default_rng(0).integers(500, size=700) * 2.0**-52)
    found = NearestNeighbor().fit(x, np.arange(701)).predict(x)
    assert np.array_equal(found, (x[:, None] == x).argmax(axis=1))


@pytest.mark.parametrize("far", [1e4, 1e9, 1e60])
def test_single_precision_never_decides_a_close_call(far):
    rng = np.random.default_rng(0)
    X, queries = rng.random((2, 200, 20))
    X[::2] += far if far < 1e10 else 0
    queries[::2] += min(far, 1e9)
    X[0] = far
    found = NearestNeighbor().fit(X, np.arange(200)).predict(queries)
    distances = squared(queries, X)
    assert distances[np.arange(200), found] == pytest.approx(distances.min(axis=1), rel=1e-14)


@pytest.mark.parametrize("scale", [1e-30, 1e-21, 1e18, 6e18, 1e19, 1e45])
def test_scales_beyond_single_precision(scale):
    X, queries = scale * np.random.default_rng(0).normal(size=(2, 200, 5))
    assert np.array_equal(BlockSearch(X).nearest(queries), squared(queries, X).argmin(axis=1))


@pytest.mark.parametrize("d", [1, 2, 8, 50])
def test_against_scikit_learn(d):
    neighbors = pytest.importorskip("sklearn.neighbors")
    X, queries = np.random.default_rng(d).normal(size=(2, 500, d))
    y = np.arange(500) % 7
    expected = neighbors.KNeighborsClassifier(1).fit(X, y).predict(queries)
    assert np.array_equal(NearestNeighbor().fit(X, y).predict(queries), expected)


@pytest.mark.parametrize("scale", [1, 1e-320, 0.1, 5e305, 2**-52])
@pytest.mark.parametrize("offset", [0, 1])
def test_stable_sort_against_numpy(scale, offset):
    rng = np.random.default_rng(0)
    x = np.append(offset + scale * rng.integers(-300, 300, 2000), [0.0, -0.0, 0.0])
    for values in (x, abs(x), x.view(np.int64)):
        order, result = grouping.stable_sort(values)
        assert np.array_equal(order, np.argsort(values, kind="stable"))
        assert np.array_equal(result, np.sort(values))


def test_rows_are_grouped_exactly_even_when_hashes_collide(monkeypatch):
    points = np.array([[0.0, 1], [2, 3], [-0.0, 1], [3, 2]])
    for _ in range(2):
        first, group = grouping.distinct_rows(points)
        assert first[group].tolist() == [0, 1, 0, 3]
        monkeypatch.setattr(grouping, "_row_hashes", lambda rows: np.zeros(len(rows), int))


@settings(max_examples=25)
@given(seeds, st.integers(1, 3), st.sampled_from([1, 5, 70, 400]), st.sampled_from([0.002, 0.1, 1]))
def test_nearest_seen_against_the_general_rule(seed, d, atoms, rate):
    rng = np.random.default_rng(seed)
    support, queries = rng.integers(12, size=(atoms, d)), rng.integers(-2, 14, size=(30, d))
    counts = rng.poisson(rate, (4, atoms))
    counts[np.arange(4), rng.integers(atoms, size=4)] += 1
    at_queries, at_atoms = nearest_seen(support, counts, queries), nearest_seen(support, counts)
    for trial, row in enumerate(counts):
        rule = NearestNeighbor().fit(support[row > 0], np.flatnonzero(row))
        assert np.array_equal(at_queries[trial], rule.predict(queries))
        assert np.array_equal(at_atoms[trial], rule.predict(support))


@given(seeds, st.integers(1, 30), st.sampled_from([4, 10**9]))
def test_voronoi_cells_against_the_general_rule(seed, m, side):
    rng = np.random.default_rng(seed)
    samples, labels = rng.integers(side, size=(3, m)) / side, rng.integers(5, size=(3, m))
    queries = rng.uniform(-0.2, 1.2, 200)
    for asked, y in [(labels, labels), (lambda x: x > 0.3, samples > 0.3)]:
        for trial, (cuts, cells) in enumerate(zip(*voronoi_cells(samples, asked), strict=True)):
            expected = NearestNeighbor().fit(samples[trial], y[trial]).predict(queries)
            assert np.array_equal(cells[np.searchsorted(cuts, queries)], expected)


def test_a_trial_that_saw_nothing_is_an_error():
    with pytest.raises(ValueError, match="at least one atom in every trial"):
        nearest_seen([0, 1], [[1, 0], [0, 0]])


@given(seeds, st.integers(1, 40), st.integers(1, 3), st.integers(1, 9))
def test_opposite_distances_against_brute_force(seed, n, d, classes):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(5, size=(n, d)), rng.integers(classes, size=n).astype(str)
    expected = np.sqrt(np.where(y[:, None] != y, squared(X, X), np.inf).min(axis=1))
    assert np.array_equal(opposite_distances(X, y), expected)
    assert pl_profile(X, y)([0, 1, 1.5]).tolist() == [np.mean(expected < r) for r in (0, 1, 1.5)]


def test_profile_is_strict_and_its_inverse_an_infimum():
    phi = pl_profile([0.0, 0.2, 0.3, 0.9], [0, 0, 1, 1])
    assert phi([0.1, 0.1001]).tolist() == [0, 0.5]
    assert [phi.inverse(e) for e in (0.5, 0.51)] == pytest.approx([0.1, 0.3])


def test_profile_of_a_threshold_against_theory():
    x = np.random.default_rng(0).random(20_000)
    assert pl_profile(x, x > 0.5)([0.05, 0.2]) == pytest.approx([0.1, 0.4], abs=0.02)

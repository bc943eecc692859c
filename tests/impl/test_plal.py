import doctest
import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.plal_literal import literal_plal
from scipy.special import bdtr, bdtrc

from boundcheck.impl import labeling
from boundcheck.impl.labeling import plal, plal_batch, printed_query_numbers, repaired_query_numbers
from boundcheck.impl.trees import Cells

TREES = ["dyadic", "kd", "rp"]
seeds = st.integers(0, 2**32)
fractions = st.floats(0.15, 0.95)


def run(X, y, *args, **options):
    """`plal` with an oracle that holds it to its promises, and spoils its own argument."""
    y, asked = np.asarray(y), []

    def oracle(rows):
        assert len(rows) and rows.dtype == np.intp
        asked.extend(rows.tolist())
        answer = y[rows]
        rows[:] = 0
        return answer

    result = plal(X, oracle, *args, **options)
    assert sorted(asked) == result.queried.tolist() == sorted(set(asked))
    assert (result.labels[asked] == y[asked]).all()
    return result


def agrees_with_chance(count, trials, p):
    return min(bdtr(count, trials, p), bdtrc(count - 1, trials, p)) > 1e-7


def test_query_numbers():
    assert [printed_query_numbers(k, 0.1, 0.05) for k in range(3)] == [30, 44, 58]
    assert [repaired_query_numbers(k, 0.1, 0.05) for k in range(3)] == [44, 58, 72]
    assert printed_query_numbers(0, 1 / 49, math.exp(-1)) == 49


@settings(max_examples=80)
@given(
    seeds,
    st.integers(1, 70),
    st.integers(1, 3),
    st.sampled_from([1, 4, 7, 64]),
    st.sampled_from([0, 0.1]),
    fractions,
    fractions,
    st.sampled_from([printed_query_numbers, repaired_query_numbers]),
)
def test_against_algorithm_1(seed, m, d, grid, noise, epsilon, delta, numbers):
    rng = np.random.default_rng(seed)
    points = rng.integers(grid + 1, size=(3, m, d)) / grid
    truth = (points @ rng.random(d) * 3).astype(int) + (rng.random((3, m)) < noise)
    batch = plal_batch(points, truth, epsilon, delta, query_numbers=numbers)
    for t, (X, y) in enumerate(zip(points, truth, strict=True)):
        labels, queried, root = literal_plal(X, y, lambda k: numbers(k, epsilon, delta))
        one = run(X, y, epsilon, delta, query_numbers=numbers, scale=False, shuffle=False)
        assert one.labels.tolist() == batch.labels[t].tolist() == labels
        assert set(one.queried) == set(np.flatnonzero(batch.queried[t])) == queried
        assert batch.queries[t] == len(queried)
        assert batch.distinct_queries[t] == len({tuple(X[i]) for i in queried})
        leaves = [root.leaf(x) for x in X]
        assert batch.homogeneous[t].tolist() == [leaf.homogeneous for leaf in leaves]
        assert batch.partition.size[batch.cell[t]].tolist() == [len(c.members) for c in leaves]
        if not noise:  # Duplicates that disagree are settled at an earlier level.
            assert batch.level[t].tolist() == [leaf.level for leaf in leaves]


def test_two_atoms_against_exact_failure_rates():
    # The printed numbers ask for 3 points, which agree a quarter of the time: more than delta.
    side = np.random.default_rng(0).integers(2, size=(20_000, 21))
    for numbers, q in ((printed_query_numbers, 3), (repaired_query_numbers, 6)):
        batch = plal_batch(side[..., None], side, 0.48, 0.237, query_numbers=numbers)
        failures = ((batch.labels != side).mean(axis=1) > 0.48).sum()
        assert agrees_with_chance(failures, len(side), 2 ** (1 - q) * bdtrc(10, 21 - q, 0.5))


@pytest.mark.parametrize("size", [6, 5000])
def test_lazy_shuffle_is_uniform(size):
    # Two rounds, the second running past the part that the first one shuffled.
    rng, trials, q = np.random.default_rng(0), 600, size * 9 // 10
    cells = Cells(np.arange(trials), np.full(trials, size), np.arange(trials * size))
    shuffled = np.zeros(trials * size, bool)
    labeling.shuffle_front(cells, 1, shuffled, rng)
    first = cells.rows[cells.starts]
    labeling.shuffle_front(cells, q, shuffled, rng)
    order = cells.rows.reshape(trials, size) % size
    assert (cells.rows[cells.starts] == first).all()
    assert (np.sort(order) == np.arange(size)).all()
    for position in (0, q // 2, q - 1):
        assert agrees_with_chance((order[:, position] < size // 2).sum(), trials, 0.5)


@pytest.mark.parametrize("tree", TREES)
def test_sorted_rows_against_hypergeometric_miss_rate(tree):
    # 21 of 40 rows, sorted to the front, have one label. The root is missed if 4 rows agree.
    y = np.tile(np.arange(40) < 21, (2000, 1))
    points = np.tile(np.arange(40.0)[:, None], (2000, 1, 1))
    batch = plal_batch(points, y, 0.45, 0.8, tree=tree, scale=True, shuffle=True)
    chance = (math.comb(21, 4) + math.comb(19, 4)) / math.comb(40, 4)
    assert agrees_with_chance((batch.level[:, 0] == 0).sum(), 2000, chance)
    assert (batch.queries == batch.queried.sum(axis=1)).all()


@pytest.mark.parametrize("tree", TREES)
def test_cuts_do_not_depend_on_the_order_of_rows(tree):
    # The union bound needs this. Same points, opposite orders: the same law of the left child.
    x = np.exp(np.arange(100.0))
    points = np.repeat([x, x[::-1]], 1000, axis=0)[..., None]
    forest = labeling.Forest(points, tree, True, np.random.default_rng(0))
    children = forest.split(forest.roots())
    low = points.ravel()[children.rows] == 1
    sizes = children.per_row(children.sizes)[low][np.argsort(children.rows[low])].reshape(2, -1)
    assert abs(np.diff(sizes.mean(axis=1))) < 5 * sizes.std() * math.sqrt(2 / 1000)


@pytest.mark.parametrize("epsilon", [0.05, 0.3, 0.5, 0.7, 0.95])
@pytest.mark.parametrize("delta", [0.001, 0.3, 0.999])
def test_union_bound_over_the_worst_mix_of_classes(epsilon, delta):
    # Σ p^q is convex, so among shares of at most 1 - ε it peaks when all but one are that large.
    full, rest = divmod(1, 1 - Fraction(epsilon))
    numbers = [repaired_query_numbers(k, epsilon, delta) for k in range(60)]
    total = sum(
        2**k * (full * (1 - epsilon) ** q + float(rest) ** q) for k, q in enumerate(numbers)
    )
    assert total <= math.e / 4 * delta


@pytest.mark.parametrize("classes", [2, 3, 10])
def test_several_classes_keep_the_guarantee(classes):
    epsilon, delta = 1 - 1 / classes - 0.05, 0.9
    truth = np.random.default_rng(classes).integers(classes, size=(2000, 300))
    batch = plal_batch(truth[..., None] / classes, truth, epsilon, delta)
    q = repaired_query_numbers(0, epsilon, delta)
    assert agrees_with_chance((batch.level[:, 0] == 0).sum(), 2000, classes ** (1.0 - q))
    assert 0 < ((batch.labels != truth).mean(axis=1) > epsilon).mean() < math.e / 4 * delta


def with_rows(u, rows, value):
    return np.where(np.isin(np.arange(len(u)), rows)[:, None], value, u)


AWKWARD = {
    "plain": lambda u: u,
    "cauchy": lambda u: np.tan(np.pi * (u - 0.5)),
    "600 orders of magnitude": lambda u: 10 ** (600 * u - 300),
    "far outliers": lambda u: with_rows(u, [0, 1], [1.7e308, -1.7e308]),
    "outliers to tiny data": lambda u: with_rows(u * 1e-300, [0], 1e300),
    "huge": lambda u: (2 * u - 1) * 1.7e308,
    "subnormal": lambda u: u * 1e-320,
    "unlike units": lambda u: u * [1e-9, 1e12] + [5, -1e15],
    "constant columns": lambda u: np.c_[np.ones((len(u), 20)), u, np.zeros(len(u))],
    "one ulp apart": lambda u: 1 + (u > 0.4) * 2.0**-52,
    "integers": lambda u: (u * 250).astype(np.uint8),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("tree", "name"), list(itertools.product(TREES, AWKWARD)))
def test_awkward_features_still_save_labels(tree, name):
    u = np.random.default_rng(0).random((20_000, 2))
    u = u[np.argsort(u[:, 0])]
    X, y = AWKWARD[name](u), u[:, 0] > 0.4
    X.flags.writeable = False
    result = run(X, y, tree=tree)
    assert (result.labels != y).mean() <= 0.1
    assert len(result.queried) < len(X) / 2
    assert result.partition.level.max() < 40


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize("scale", [True, False])
def test_duplicates_that_disagree_are_all_asked_for_at_once(tree, scale):
    X = np.repeat([[0.25, 0.5], [0.75, 0.5]], 10_000, axis=0)
    y = np.r_[np.arange(10_000) % 2, np.full(10_000, 2)]
    result = run(X, y, tree=tree, scale=scale)
    assert (result.labels == y).all()
    assert len(result.queried) == 10_000 + repaired_query_numbers(1, 0.1, 0.05)
    assert result.partition.level.max() == 1


@pytest.mark.parametrize("pair", [(0.0, 5e-324), (1 - 2**-53, 1.0), (0.3, np.nextafter(0.3, 1))])
def test_neighbouring_floats_on_the_unit_cube(pair):
    y = np.arange(2000) % 2
    X = np.take(pair, y)
    result = run(X, y, 0.9, 0.5, scale=False, shuffle=False)
    assert (result.labels == y).all()
    assert len(result.queried) < 2000 or pair[0] == 0


def test_one_row_one_class_and_tiny_parameters():
    assert run([[3, 4]], ["a"]).labels.tolist() == ["a"]
    assert len(run(np.arange(1000), np.ones(1000)).queried) == 44
    assert len(run(np.arange(1000), np.ones(1000), 1e-300, 5e-324).queried) == 1000


def test_seeds():
    X = np.random.default_rng(0).random((3000, 2))
    a, b, c = (run(X, X[:, 0] > 0.3, rng=r).queried for r in (1, np.random.default_rng(1), 2))
    assert a.tolist() == b.tolist() != c.tolist()


@pytest.mark.parametrize(
    "wrap", [list, np.array, lambda a: pd.Series(a, index=range(len(a), 0, -1))]
)
@pytest.mark.parametrize("names", [("a", "b", "a longer name"), (-1, 1, 0.5), (0, 1, "other")])
def test_labels_that_first_appear_in_a_later_batch(wrap, names):
    x = np.r_[np.tile([0, 1], 100), np.full(200, 2)]
    expected = [names[i] for i in x]

    def oracle(rows):
        answer = [expected[i] for i in rows]
        return answer if names[2] == "other" else wrap(answer)

    for X in ((x**3).tolist(), pd.DataFrame({"x": x**3, "flag": True}, index=x)):
        assert plal(X, oracle, shuffle=False).labels.tolist() == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [1, np.nan]}, "X holds NaN"),
        ({"X": [1, np.inf]}, "infinity"),
        ({"X": []}, "X is empty"),
        ({"epsilon": 0}, "epsilon must lie strictly between 0 and 1, got 0"),
        ({"delta": 1.5}, "delta must"),
        ({"tree": "oak"}, "tree must be one of .*'oak'"),
        ({"scale": False}, r"needs points in \[0, 1\]"),
        ({"oracle": lambda rows: [0]}, "oracle's answer must hold 3 labels"),
        ({"oracle": lambda rows: [0, None, 1]}, "missing label"),
        ({"oracle": [0, 1, 1]}, "oracle must be a function"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        plal(**{"X": [1, 2, 3], "oracle": lambda rows: rows} | change)


def test_bad_batches_are_named():
    with pytest.raises(ValueError, match=r"points must have shape \(trials, m, d\)"):
        plal_batch(np.zeros((2, 3)), np.zeros((2, 3)))
    with pytest.raises(ValueError, match=r"true_labels must have shape \(2, 3\)"):
        plal_batch(np.zeros((2, 3, 1)), np.zeros((3, 2)))


@pytest.mark.parametrize(
    ("step", "broken"),
    [
        ("labeling.printed_query_numbers", lambda level, epsilon, delta: 2),
        ("labeling.rows_to_ask", lambda rows, queried: rows),
        ("labeling.is_homogeneous", lambda checked, seen: checked.sizes > 0),
        ("labeling.cell_label", lambda checked, seen: ~seen[checked.starts]),
        ("trees.split_axis", lambda previous, dimension: previous * 0),
    ],
)
def test_each_step_can_be_replaced_from_outside(monkeypatch, step, broken):
    points = np.random.default_rng(0).random((5, 500, 2))
    before = plal_batch(points, points[..., 1] > 0.5)
    monkeypatch.setattr(f"boundcheck.impl.{step}", broken)
    after = plal_batch(points, points[..., 1] > 0.5)
    assert (after.labels != before.labels).any() or after.queries.sum() > before.queries.sum()


def test_docstring_example():
    assert doctest.testmod(labeling)[:2] == (0, 3)

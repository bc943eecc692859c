import numpy as np
import pandas as pd
import pytest

from boundcheck.impl import (
    ERM,
    FiniteClass,
    Halfspaces,
    NearestNeighbor,
    Thresholds,
    TwoStage,
    plal,
)

NANOSECONDS = 1_700_000_000 * 10**9 + np.arange(4)


@pytest.mark.parametrize(
    "wrap", [np.asarray, np.ndarray.tolist, pd.Series, lambda t: pd.DataFrame({"x": 0.5, "t": t})]
)
def test_huge_integers_are_refused_only_if_they_would_merge(wrap):
    with pytest.raises(ValueError, match=r"past 2\*\*53.*subtract an offset"):
        NearestNeighbor().fit(wrap(NANOSECONDS), [0, 0, 1, 1])
    apart = wrap(NANOSECONDS + 10**6 * np.arange(4))
    assert NearestNeighbor().fit(apart, [0, 1, 0, 1]).predict(apart).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([10**400, 1], [0, 1], "X must be .* too large"),
        (np.ma.masked_equal([1, -999], -999), [0, 1], "X holds masked"),
        ([1, 2], np.ma.masked_equal([1, -9], -9), "missing label"),
        ([1, 2], np.array(["2020-01-01", "NaT"], "M8[D]"), "missing label"),
    ],
)
def test_hidden_gaps_are_refused(X, y, message):
    with pytest.raises(ValueError, match=message):
        NearestNeighbor().fit(X, y)


def test_a_second_later_is_another_point_of_a_finite_class():
    with pytest.raises(ValueError, match="not one of"):
        FiniteClass([1.7e9, 1.7e9 + 10], [[0, 1]]).atoms([1.7e9 + 1])


def test_an_absent_positive_label_leaves_the_other_as_it_is():
    assert ERM(Thresholds(), positive="x").fit([1, 2], [0, 0]).predict([1]).tolist() == [0]


def test_an_oracle_that_reads_positions_as_index_labels_is_refused():
    X = pd.DataFrame({"x": np.arange(400)}, index=np.random.default_rng(0).permutation(400))
    y = X.x >= 200
    with pytest.raises(ValueError, match=r"write y\.iloc"):
        plal(X, lambda rows: y[rows])
    assert np.mean(plal(X, lambda rows: y.iloc[rows]).labels != y) <= 0.1
    X, y = X.reset_index(drop=True), y.reset_index(drop=True)
    assert np.mean(plal(X, lambda rows: y[rows]).labels != y) <= 0.1


def test_stages_that_pick_columns_by_name_also_get_arrays_by_name():
    pytest.importorskip("sklearn")
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline
    from sklearn.tree import DecisionTreeClassifier

    stage = make_pipeline(make_column_transformer(("passthrough", ["b"])), DecisionTreeClassifier())
    X, y = pd.DataFrame({"a": [0, 1, 0, 1], "b": [0, 1, 2, 3]}), ["u", "u", "v", "v"]
    assert TwoStage(stage, stage).fit(X, y, X.to_numpy()).predict(X.to_numpy()).tolist() == y


# At 28 and 206 the simplex method returns a point that is not feasible.
@pytest.mark.parametrize("seed", [28, 206, *range(6)])
def test_halfspace_erm_on_clusters_a_millionth_wide(seed):
    rng, cls = np.random.default_rng(seed), Halfspaces(2 + seed % 3)
    X = rng.integers(2, size=(11, cls.d)) + 1e-6 * rng.random((11, cls.d))
    y, table = rng.integers(2, size=11), cls.behaviours(X)
    assert len(table) == cls.growth(11)
    assert np.sum(cls.erm(X, y).predict(X) != y) == (table != y).sum(axis=1).min()


def test_a_far_cluster_is_not_taken_for_outliers():
    rng = np.random.default_rng(0)
    X = (np.arange(11) < 4)[:, None] + 1e-8 * rng.random((11, 2))
    assert len(Halfspaces(2).behaviours(X)) == Halfspaces(2).growth(11)


def test_a_fill_value_in_many_rows_does_not_blur_halfspaces():
    X = np.random.default_rng(0).random((200, 2))
    X[:60, 0] = 1e10
    y = X.sum(axis=1) > 1
    assert np.array_equal(Halfspaces(2).erm(X, y).predict(X), y)

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles.plal_literal import literal_plal

from boundcheck.impl import ERM, RLM, Constants, Intervals, Thresholds, active
from boundcheck.impl.active import AfterPLAL, NearestInCell, nearest_in_cell, statistical_query
from boundcheck.impl.labeling import plal, plal_batch, repaired_query_numbers


@given(st.integers(0, 2**32), st.integers(1, 60), st.integers(1, 3), st.sampled_from([0, 20, 8192]))
def test_within_cell_rule_against_its_definition(seed, m, d, most_pairs):
    rng = np.random.default_rng(seed)
    points = rng.integers(rng.integers(2, 18), size=(3, m, d)) / 16
    truth = (points @ rng.random(d) * 6).astype(int)
    new = rng.integers(17, size=(3, 20, d) if seed % 2 else (20, d)) / 16
    run = plal_batch(points, truth, 0.6, 0.9)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(active, "MOST_PAIRS", most_pairs)
        predicted, homogeneous = nearest_in_cell(run, new), run.in_homogeneous_cell(new)
    for t, X in enumerate(points):
        labels, _, root = literal_plal(X, truth[t], lambda k: repaired_query_numbers(k, 0.6, 0.9))
        for j, x in enumerate(new[t] if seed % 2 else new):
            cell = root.leaf(x)
            row = min(cell.members or cell.parent.members, key=lambda i: ((X[i] - x) ** 2).sum())
            assert (predicted[t, j], homogeneous[t, j]) == (labels[row], cell.homogeneous)


def test_a_nearer_point_in_another_cell_is_ignored():
    x = np.tile([0.0, 0.51], 50)
    rule = NearestInCell(scale=False, shuffle=False).fit(x, lambda rows: x[rows] > 0)
    assert rule.predict([0.49, 0.5, -7, 7]).tolist() == [False, True, False, True]


@pytest.mark.parametrize("tree", ["dyadic", "kd", "rp"])
def test_nearest_in_cell_on_a_table(tree):
    X = np.random.default_rng(0).normal(size=(8000, 2)) * [1, 2] + 1000
    y = np.where(X[:, 0] > X[:, 1], "below", "above it")
    table = pd.DataFrame(X[:6000], columns=["a", "b"])
    rule = NearestInCell(tree=tree).fit(table, y.__getitem__)
    assert (rule.predict(table) == rule.labeling.labels).all()
    swapped = pd.DataFrame(X[6000:, ::-1], columns=["b", "a"])
    assert (rule.predict(swapped) != y[6000:]).mean() < 0.05


def test_nearest_in_cell_keeps_its_own_points():
    x = np.arange(4.0)
    rule = NearestInCell().fit(x, lambda rows: rows)
    x[:] = 0
    assert rule.predict([2.9, 0.8]).tolist() == [3, 1]


@pytest.mark.parametrize("learner", [ERM(Thresholds()), RLM([Constants(), Intervals()], [0, 0.1])])
def test_proper_learners_after_plal(learner):
    x = np.linspace(0, 9, 5000)
    y = np.where(x > 4, "yes", "no")
    model = AfterPLAL(learner, epsilon=0.05).fit(x, y.__getitem__)
    assert len(model.labeling.queried) < 1500
    assert (model.predict(x) != y).mean() <= 0.05
    assert model.student.hypothesis == learner.fit(x, model.labeling.labels).hypothesis


@pytest.mark.parametrize("classes", [1, 3])
def test_scikit_learn_after_plal(classes):
    pytest.importorskip("sklearn")
    from sklearn.linear_model import LogisticRegression

    X = np.random.default_rng(0).random((2000, 2))
    y = (X[:, 0] * classes).astype(int)
    model = AfterPLAL(LogisticRegression()).fit(X, y.__getitem__)
    assert (model.predict(X) != y).mean() < 0.05


@pytest.mark.parametrize("model", [AfterPLAL(ERM(Thresholds())), NearestInCell()])
def test_predict_before_fit_is_named(model):
    with pytest.raises(ValueError, match="not fitted"):
        model.predict([1])


def test_statistical_queries_are_off_by_at_most_the_share_of_wrong_labels():
    x = np.linspace(0, 1, 4000)
    y = (x > 0.3) & (np.arange(4000) % 200 > 0)
    run = plal(x, y.__getitem__)
    wrong = (run.labels != y).mean()
    assert 0 < wrong <= 0.1
    assert statistical_query(lambda _, labels: labels != y, x, run) == wrong
    assert abs(statistical_query(lambda x, labels: x * labels, x, run) - (x * y).mean()) <= wrong
    for query, X, message in (
        (lambda x, _: 2 * x, x, r"stay in \[0, 1\]"),
        (lambda x, _: 0.5, x, "return 4000 values"),
        (lambda x, _: x, x[1:], "4000 rows, got 3999"),
    ):
        with pytest.raises(ValueError, match=message):
            statistical_query(query, X, run)

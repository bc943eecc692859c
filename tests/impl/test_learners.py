import doctest
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundcheck import impl
from boundcheck.impl import (
    ERM,
    RLM,
    AlgorithmA,
    Constants,
    FiniteClass,
    Halfspaces,
    HalfspaceUnions,
    Intervals,
    NearestNeighbor,
    Rectangles,
    Thresholds,
    TwoStage,
    adapted_minimizers,
    margin_boxes,
    whole,
)

X = np.array([[0, 5, 7], [1, 9, 7], [2, 4, 7], [6, 5, 7], [7, 8, 7], [9, 6, 7]], float)
Y = np.array([0, 0, 0, 1, 1, 1])
FITS = {
    "NearestNeighbor": lambda X, y: NearestNeighbor().fit(X, y),
    "Rectangles": lambda X, y: ERM(Rectangles(3)).fit(X, y),
    "Halfspaces": lambda X, y: ERM(Halfspaces(3)).fit(X, y),
    "HalfspaceUnions": lambda X, y: ERM(HalfspaceUnions(3)).fit(X, y),
    "RLM": lambda X, y: RLM([Constants(), Halfspaces(3)], [0, 0.1]).fit(X, y),
    "TwoStage": lambda X, y: TwoStage(NearestNeighbor(), ERM(Rectangles(3))).fit(X, y, X),
    "AlgorithmA": lambda X, y: AlgorithmA(Halfspaces(3), 1.0).fit(X, y, X),
}
MODULES = [
    impl.discrepancy,
    impl.learners,
    impl.lipschitzness,
    impl.lower_bounds,
    impl.neighbors,
    impl.tables,
]
every_learner = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)


@every_learner
@pytest.mark.parametrize("names", [(0, 1), (-1, 1), (1, 2), ("no", "yes"), (False, True)])
def test_any_two_labels_or_one_and_points_out_of_range(fit, names):
    y = [names[i] for i in Y]
    model = pickle.loads(pickle.dumps(fit(X.astype(np.uint8).tolist(), y)))
    assert model.predict([*X, [-50, 6, 7], [50, 6, 7]]).tolist() == [*y, *names]
    for name in names:
        assert fit(X, [name] * 6).predict([[-9, 99, 0], [3, 3, 3]]).tolist() == [name] * 2


@every_learner
def test_data_frames_are_matched_by_column_name(fit):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(X, columns=list("abc"), index=[5, 3, 1, 0, 2, 4]).astype({"a": "Int64"})
    model = fit(frame, pd.Series(["no"] * 3 + ["yes"] * 3, dtype="category"))
    assert model.predict(frame[list("cab")]).tolist() == ["no"] * 3 + ["yes"] * 3
    with pytest.raises(ValueError, match="must have the columns"):
        model.predict(frame.rename(columns={"a": "z"}))


def test_a_hypothesis_matches_columns_by_name_too():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=list("abc"))
    for hypothesis in (Rectangles(3).erm(frame, Y), ERM(Halfspaces(3)).fit(frame, Y).hypothesis):
        assert np.array_equal(hypothesis.predict(frame[list("cab")]), Y)


@every_learner
def test_inputs_are_neither_modified_nor_kept(fit):
    points, labels = X.copy(), Y.copy()
    model = fit(points, labels)
    assert np.array_equal(points, X) and np.array_equal(labels, Y)
    points[:], labels[:] = 0, 0
    assert np.array_equal(model.predict(X), Y)


@every_learner
def test_bad_input_gets_a_message_that_names_the_cause(fit):
    for points, labels, message in [
        (np.where(X == 4, np.nan, X), Y, "NaN or an infinity, first in row 2"),
        (np.where(X == 4, np.inf, X), Y, "NaN or an infinity"),
        ([], [], "X is empty"),
        ([["a", "b", "c"]], [0], "real numbers"),
        ([[1, 2, 3], [1]], [0, 1], "rectangular"),
        (X, Y[1:], "y must hold 6 labels"),
        (X, [0, 0, 0, 1, 1, np.nan], "missing label"),
        (X, ["a", "a", "a", "b", "b", None], "missing label"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(points, labels)
    with pytest.raises(ValueError, match="must have 3 columns, got 2"):
        fit(X, Y).predict([[1, 2]])


def test_other_misuse_is_named():
    for call, message in [
        (lambda: NearestNeighbor().predict(X), "not fitted"),
        (lambda: ERM(Constants()).fit(X, range(6)), "at most two labels, got 6"),
        (lambda: ERM(Constants()).fit(X, Y, -np.ones(6)), "sample_weight must not be negative"),
        (lambda: ERM(Constants(), positive="a").fit(X, Y), "positive must be one of"),
        (lambda: AlgorithmA(Constants(), 0).fit(X, Y, X), "margin must be positive"),
        (lambda: AlgorithmA(Constants(), 1).fit(X, Y, X + 99), "no row of X shares a box"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_whole_forgives_rounding_only():
    assert [whole(x) for x in (1 / (1 / 49), 49.000001, 0, 1e-30)] == [49, 50, 0, 1]


def test_erm_uses_weights_and_the_named_positive_label():
    assert ERM(Constants()).fit([0, 1, 2], list("aab"), [1, 1, 3]).predict([0]).tolist() == ["b"]
    y = ["out", "in", "out"]
    assert ERM(Intervals(), positive="in").fit([0, 1, 2], y).predict([0, 1, 2]).tolist() == y


@pytest.mark.parametrize(("price", "row"), [(0.24, 1), (0.26, 0)])
def test_rlm_trades_error_rate_against_penalty(price, row):
    points, y = [0, 0, 0, 1], [0, 0, 0, 1]
    table = RLM(FiniteClass([0, 1], [[0, 0], [0, 1]]), [0, price]).fit(points, y)
    nested = RLM([Constants(), Thresholds()], [0, price]).fit(points, y)
    assert table.predict([1]).tolist() == nested.predict([1]).tolist() == [row]


def test_two_stage_learner_fits_the_target_not_the_source():
    learner = TwoStage(NearestNeighbor(), ERM(Halfspaces(1)))
    for target, y in [([0, 0.5], [1, 0]), ([0.5, 1], [0, 1])]:
        assert learner.fit([0, 0.5, 1], [1, 0, 1], target).predict(target).tolist() == y
    assert not hasattr(learner.first, "search")


def test_first_stage_may_adapt():
    learner = TwoStage(AlgorithmA(Constants(), None), ERM(Constants()))
    assert learner.fit([0, 0, 1], [0, 0, 1], [1], X_first=[1]).predict([1]).tolist() == [1]


def test_proper_learning_of_a_halfspace_on_digits():
    images, digits = pytest.importorskip("sklearn.datasets").load_digits(return_X_y=True)
    images, digits = (a[np.isin(digits, [0, 1])] for a in (images, digits))
    model = TwoStage(NearestNeighbor(), ERM(Halfspaces(64)))
    model.fit(images[:20], digits[:20], images[20:260])
    assert np.array_equal(model.predict(images[20:260]), model.teacher.predict(images[20:260]))
    assert np.mean(model.predict(images[260:]) != digits[260:]) < 0.1


def test_stages_may_be_scikit_learn_classifiers():
    linear = pytest.importorskip("sklearn.linear_model").LogisticRegression()
    model = TwoStage(linear, linear)
    assert np.array_equal(model.fit(X, Y, X + 0.1).predict(X), Y)
    assert model.fit(X, Y, X[3:]).predict(X).tolist() == [1] * 6


@given(st.integers(0, 10**6), st.sampled_from([None, 0.3, 1.0]))
def test_algorithm_a_against_its_pseudocode(seed, margin):
    rng = np.random.default_rng(seed)
    support, y = rng.uniform(-1, 1, (12, 2)), rng.integers(2, size=12)
    source, target = np.append(rng.integers(12, size=15), 0), np.append(rng.integers(12, size=4), 0)
    boxes = [tuple(x if margin is None else x // (margin / 2**0.5)) for x in support]
    kept = np.array([boxes[s] in {boxes[t] for t in target} for s in source])
    table = Rectangles(2).behaviours(support)
    errors = (table != y)[:, source[kept]].sum(axis=1)

    model = AlgorithmA(Rectangles(2), margin).fit(support[source], y[source], support[target])
    assert np.array_equal(model.kept, kept)
    assert np.sum((model.predict(support) != y)[source[kept]]) == errors.min()

    counts, seen = np.bincount(source, minlength=12)[None], np.bincount(target, minlength=12)[None]
    numbered = None if margin is None else margin_boxes(support, margin)
    rows = adapted_minimizers(table, counts * (1 - y), counts * y, seen, numbered)
    assert rows.tolist() == [errors.argmin()]


def test_algorithm_a_never_builds_the_grid():
    points = np.random.default_rng(0).random((100, 50))
    model = AlgorithmA(Constants(), 1e-9).fit(points, np.arange(100) < 10, points[:10])
    assert model.kept.sum() == 10 and model.predict(points).all()


@pytest.mark.parametrize("module", MODULES)
def test_docstring_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed

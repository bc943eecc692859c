import numpy as np
import pandas as pd
import pytest

from boundcheck.impl import Halfspaces, NearestNeighbor, Rectangles
from boundcheck.strategies import AtomPair, Atoms, Checkerboard, LinearSeparator

X = pd.DataFrame({"a": [0, 10, 20, 30], "b": [30, 0, 20, 10]}, index=[7, 3, 9, 1])
Y = ["u", "u", "v", "v"]


@pytest.mark.parametrize(
    "ask",
    [
        lambda pair: pair.source.phi(0.1),
        lambda pair: pair.source.phi_inverse(0.1),
        lambda pair: pair.source.lipschitz,
        lambda pair: pair.source.margin(lambda X: X[:, 0] > 0.5),
        lambda pair: pair.mixed_phi(0.1),
        lambda pair: pair.grid_ratio(0.5),
        lambda pair: pair.box_ratio(0.5),
    ],
)
def test_lengths_outside_the_unit_cube_are_refused(ask):
    pair = AtomPair.from_data(X, Y, X, Y)
    with pytest.raises(ValueError, match=r"got 0 to 30; call in_unit_cube"):
        ask(pair)
    assert ask(pair.in_unit_cube()) == ask(AtomPair.from_data(X / 30, Y, X / 30, Y))


def test_the_unit_cube_keeps_the_names_of_the_labels():
    for P in (
        Atoms.from_data(X, Y).in_unit_cube(),
        AtomPair.from_data(X, Y, X, Y).in_unit_cube().target,
    ):
        assert P.error(lambda X: np.where(X[:, 0] > 0.9, "v", "u")) == 0.25


def test_errors_match_columns_by_name():
    rule = NearestNeighbor().fit(X[["b", "a"]], Y)
    assert Atoms.from_data(X, Y).error(rule) == 0
    assert AtomPair.from_data(X, Y, X, Y).target.error(rule) == 0


def test_error_of_a_pipeline_that_picks_columns_by_name():
    pytest.importorskip("sklearn")
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline
    from sklearn.tree import DecisionTreeClassifier

    rule = make_pipeline(make_column_transformer(("passthrough", ["a"])), DecisionTreeClassifier())
    assert Atoms.from_data(X, Y).error(rule.fit(X, Y)) == 0


def test_a_label_that_one_class_of_data_lacks_is_a_mistake():
    assert Atoms.from_data([1, 2], ["u", "u"]).error(lambda X: ["u", "v"]) == 0.5


def test_false_cannot_be_the_positive_label():
    with pytest.raises(ValueError, match="negate y"):
        Atoms.from_data([1, 2], [True, False], positive=False)


@pytest.mark.parametrize("light", [1e-6, 1e-13, 1e-22, 1e-200])
def test_box_ratio_sees_a_very_light_atom(light):
    pair = AtomPair([0, 0.5, 1], [1, light / 1000, 1], [1, light, 1], [0, 1, 0])
    assert pair.box_ratio(0.1) == pytest.approx((2 + light) / (2000 + light), rel=1e-9)


def test_a_class_of_another_dimension_gets_no_certificate():
    with pytest.raises(ValueError, match="must have shape"):
        Checkerboard().error(Rectangles(2).erm([[0, 0], [1, 1]], [1, 1]))
    with pytest.raises(NotImplementedError):
        LinearSeparator((1, 1)).best_error(Halfspaces(1))

import itertools
import math

import numpy as np
import pytest

from boundcheck import impl
from boundcheck import strategies as bs


@pytest.mark.parametrize(
    ("spacing", "dimension"), [(0.51, 3), (0.1, 2), (1 / 3, 4), (0.2, 1), (2, 2)]
)
def test_far_grid_is_the_grid_on_the_far_faces(spacing, dimension):
    P = bs.far_grid(spacing, dimension, 0.4)
    values = [round(1 - i * spacing, 9) for i in range(11) if i * spacing < 1 + 1e-9]
    expected = [x for x in itertools.product(values, repeat=dimension) if 1 in x]
    assert sorted(map(tuple, P.points[1:].round(9))) == sorted(expected)
    assert P.weights[0] == pytest.approx(0.6)
    assert P.phi(min(spacing, 1)) == 0
    assert P.phi(1) <= 0.4 + 1e-12


def test_corner_grid():
    P = bs.corner_grid(0.05, 2, 0.2, ones=0.25)
    assert (len(P), P.labels.sum(), P.points[1:].min()) == (37, 9, 0.75)
    assert (P.phi(0.05), P.phi(1)) == (0, pytest.approx(0.2))


def test_uniform_grid():
    P = bs.uniform_grid(10, 3, ones=0.6)
    assert P.lipschitz == pytest.approx(9)
    assert P.best_error(impl.Constants()) == pytest.approx(0.4)
    assert not np.array_equal(P.labels, bs.uniform_grid(10, 3, ones=0.6, seed=1).labels)


def test_lattice():
    P = bs.lattice(4, width=0.2, mass=0.1, run=2)
    assert P.points[:, 0] == pytest.approx([0, 1, 0.95, 0.9, 0.85])
    assert P.weights == pytest.approx([0.9, 0.025, 0.025, 0.025, 0.025])
    assert P.labels.tolist() == [0, 1, 1, 0, 0]


@pytest.mark.parametrize("dimension", [1, 3])
def test_points_on_a_line(dimension):
    halfspaces = impl.Halfspaces(dimension)
    two, three = bs.two_points(0.1, dimension), bs.three_collinear(0.3, dimension)
    assert (two.best_error(impl.Constants()), two.lipschitz) == pytest.approx((0.4, 1))
    assert three.best_error(halfspaces) == pytest.approx(0.7 / 3)
    assert three.best_error(impl.HalfspaceUnions(dimension)) == 0
    assert three.lipschitz == pytest.approx(2 / math.sqrt(dimension))
    first, second = (bs.antipodal(end, dimension) for end in (0, 1))
    table = halfspaces.behaviours(first.points)
    assert first.weight_ratio() == pytest.approx(2 / 3)
    assert first.target.best_error(halfspaces) == second.target.best_error(halfspaces) == 0
    assert np.maximum(first.target.errors(table), second.target.errors(table)).min() == 0.5


@pytest.mark.parametrize("label", [0, 1])
def test_left_right_meets_the_hypotheses_of_theorem_41(label):
    pair = bs.left_right(36, 2, label, seed=3)
    constants = impl.Constants().behaviours(pair.points)
    assert pair.weight_ratio() == pytest.approx(0.5)
    assert pair.a_distance(impl.symmetric_differences(constants)) == pytest.approx(0)
    assert pair.target.errors(constants)[label] == 0
    assert pair.source.lipschitz == pytest.approx(5)

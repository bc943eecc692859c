import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import definitions
from oracles.definitions import assert_phi_is_the_definition, assert_rate

from boundcheck import impl
from boundcheck.strategies import Atoms, atoms, lattice, uniform_grid, with_class


@given(atoms(max_atoms=12, noisy=True) | atoms(max_atoms=12))
def test_phi_against_definition(P):
    assert_phi_is_the_definition(P, P, P.phi, P.phi_plus, P.phi_inverse)
    assert P.lipschitz == pytest.approx(1 / math.sqrt(min(definitions.squared_radii(P, P))))


@pytest.mark.parametrize("dimension", [1, 3])
def test_radii_of_many_atoms_against_all_pairs(dimension):
    rng = np.random.default_rng(0)
    X, labels = rng.random((400, dimension)), rng.choice([0, 0.3, 0.5, 1], 400)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.linalg.norm(X[:, None] - X, axis=2) / abs(labels[:, None] - labels)
    assert Atoms(X, None, labels).radii(X) == pytest.approx(np.nanmin(ratios, axis=1))


def test_a_tie_spoilt_by_rounding_is_still_a_tie():
    assert 0.3 - 0.2 < 0.1 < 0.8 - 0.7
    for points in ([0.2, 0.3], [0.7, 0.8]):
        P = Atoms(points, None, [0, 1])
        assert (P.phi(0.1), P.phi_plus(0.1)) == (0, 1)


def test_atoms_of_weight_zero_are_nobodys_neighbour():
    P = Atoms([0, 0.1, 1], [1, 0, 1], [0, 1, 1])
    assert P.phi_inverse(0.5) == 1
    assert P.margin(lambda X: X[:, 0] > 0.05) == 1
    assert P.margin(lambda X: X[:, 0] > 2) == math.inf


@given(atoms(max_atoms=12))
def test_least_constant_of_a_shape(P):
    constant = P.steps.constant(lambda lam: lam**2)
    radii = [*P.steps.radii, 0.01, 0.3, 1]
    assert max(P.phi_plus(lam) / lam**2 for lam in radii) == pytest.approx(constant)


@given(with_class(atoms((1, 3), max_atoms=8, noisy=True)))
def test_best_error_against_every_behaviour(case):
    P, hypotheses = case
    errors = [
        sum(
            w * (1 - p if guess else p)
            for w, p, guess in zip(P.weights, P.labels, row, strict=True)
        )
        for row in hypotheses.behaviours(P.points)
    ]
    assert P.errors(hypotheses.behaviours(P.points)) == pytest.approx(errors)
    assert P.best_error(hypotheses) == pytest.approx(min(errors))
    assert P.bayes_error == pytest.approx(P.errors(P.labels >= 0.5))


@given(atoms(max_atoms=6, noisy=True), st.sampled_from([1, 5, 60]))
def test_samples_and_counts_against_their_law(P, m):
    X, y = P.sample(0, m, 300)
    zeros, ones = P.label_counts(1, m, 300)
    assert ((zeros + ones).sum(axis=1) == m).all()
    for atom, (weight, chance) in enumerate(zip(P.weights, P.labels, strict=True)):
        here = (P.points[atom] == X).all(axis=2)
        for count in ((here & y).sum(), ones[:, atom].sum()):
            assert_rate(count, 300 * m, weight * chance)
        for count in ((here & ~y).sum(), zeros[:, atom].sum()):
            assert_rate(count, 300 * m, weight * (1 - chance))
    assert P.label_probability(X).shape == y.shape


def test_counts_of_a_huge_sample():
    assert (Atoms([0, 1, 2], [1, 3, 0], [0, 1, 1]).counts(0, 10**12, 2)[:, 2] == 0).all()
    assert_rate(lattice(2).counts(0, 10**9)[0, 0], 10**9, 0.5)


@given(atoms(max_atoms=4, noisy=True), st.integers(1, 3))
def test_nearest_neighbor_errors_against_enumeration(P, m):
    # Eighths make every distance exact, so both sides see the same ties.
    points, first = np.unique((P.points * 8).round() / 8, axis=0, return_index=True)
    P = Atoms(points[::-1], P.weights[first], P.labels[first])
    errors, chances = definitions.neighbor_error_law(P, P, m)
    seen = P.nearest_neighbor_errors(0, m, 3000)
    for limit in np.unique(errors.round(9)) + 1e-8:
        assert_rate((seen <= limit).sum(), 3000, chances[errors <= limit].sum() * (1 + 1e-12))


@pytest.mark.parametrize(("side", "m"), [(9, 20), (17, 3), (17, 200)])
def test_predictions_are_those_of_the_learner_on_the_sorted_sample(side, m):
    P = uniform_grid(side, 2)
    for counts, guesses in zip(
        P.counts(0, m, 5), P.nearest_neighbor_predictions(0, m, 5), strict=True
    ):
        X = np.array(sorted(P.points.repeat(counts, axis=0).tolist()))
        rule = impl.NearestNeighbor().fit(X, P.label_probability(X))
        assert np.array_equal(guesses, rule.predict(P.points))


@pytest.mark.parametrize("atoms", [2, 40, 9000])
def test_large_samples_against_numpy_choice(atoms):
    weights = np.random.default_rng(0).exponential(size=atoms) ** 4 * (np.arange(atoms) % 3 > 0)
    P = Atoms(np.arange(atoms), weights, np.zeros(atoms))
    expected = np.random.default_rng(1).choice(atoms, (3, 9000), p=P.weights)
    assert np.array_equal(P.sample(1, 9000, 3)[0][..., 0], expected)


def test_from_data_matches_the_rows():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 250, (3000, 2)) // 5, columns=["r", "g"])
    y = np.where(X.r + rng.normal(size=3000) > 25, "skin", "other")
    P = Atoms.from_data(X, y)
    rule = impl.NearestNeighbor().fit(X[:50], y[:50])
    assert P.error(rule) == pytest.approx(np.mean(rule.predict(X) != y))
    assert P.error(lambda X: X[:, 0] > 25) == pytest.approx(np.mean((X.r > 25) != (y == "skin")))
    flipped = Atoms.from_data(X, y, positive="other")
    assert flipped.labels == pytest.approx(1 - P.labels)
    assert flipped.error(rule) == pytest.approx(P.error(rule))
    scaled = Atoms.from_data(X / 49, y)
    assert P.in_unit_cube().phi_plus(2 / 49) == pytest.approx(scaled.phi_plus(2 / 49))
    assert len(repr(P)) < 100
    assert Atoms.from_data(X[::-1], y[::-1]) == P != flipped


def test_from_data_agrees_with_the_empirical_profile():
    X = np.random.default_rng(0).random((2000, 3))
    y = X.sum(axis=1) > 1.5
    P, profile = Atoms.from_data(X, y), impl.pl_profile(X, y)
    assert P.phi(0.1) == pytest.approx(profile(0.1))
    assert P.phi_inverse(0.2) == pytest.approx(profile.inverse(0.2))


@pytest.mark.parametrize("label", [0, 1, "only"])
def test_from_data_with_one_label(label):
    P = Atoms.from_data([0, 1], [label, label])
    assert P.error(lambda X: [label] * len(X)) == 0
    assert (P.lipschitz, P.phi_inverse(0.1)) == (0, math.inf)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Atoms([0, 0], None, [0, 1]), "distinct"),
        (lambda: Atoms([0, 1], None, [0, 2]), "2 probabilities"),
        (lambda: Atoms([0, 1], [1, -1], [0, 1]), "negative"),
        (lambda: Atoms.from_data([0, 1, 2], [0, 1, 2]), "two labels"),
        (lambda: Atoms.from_data([0, 1], ["a", "b"]).error(lambda X: ["a", "c"]), "got 'c'"),
        (lambda: lattice(2).label_probability([0.3]), "not an atom"),
        (lambda: lattice(2).phi(math.nan), "lam must"),
        (lambda: lattice(2).phi_inverse(0), "epsilon must"),
        (lambda: lattice(2).nearest_neighbor_errors(0, 0, 1), "m must"),
        (lambda: lattice(2).errors([0, 1, 1]), "2 columns"),
        (lambda: uniform_grid(100, 8), "number of atoms"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()

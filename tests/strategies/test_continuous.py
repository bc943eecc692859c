import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.definitions import assert_rate
from scipy.integrate import quad
from scipy.spatial.distance import cdist
from scipy.stats import ks_2samp

from boundcheck import impl
from boundcheck.impl.hyperplanes import Halfspace
from boundcheck.impl.rectangles import Rectangle
from boundcheck.strategies import (
    Atoms,
    Ball,
    Checkerboard,
    Embedded,
    ExponentialClusters,
    LinearSeparator,
    PolynomialClusters,
    Slab,
    SlabPair,
    Zigzag,
    classes,
    continuous_distributions,
    embedded,
    lattice,
    lengths,
    slab_pairs,
)

N = 8000
on_a_line = continuous_distributions(1, noisy=True)
everything = continuous_distributions(noisy=True) | embedded(noisy=True)
FIXED = [
    LinearSeparator((-1,), 0.2),
    LinearSeparator((3, -1), 1.2, noise=0.1),
    Ball(0.3, 1),
    Ball(0.25, 2),
    Checkerboard(5, 1, noise=0.2),
    Checkerboard(3, 2, 0.1),
    PolynomialClusters(0.5, 2),
    ExponentialClusters(noise=0.1),
    Zigzag(0.2, 0.7, 3),
    Embedded(Checkerboard(3), 5, rotation=1),
]


def brute_radii(X, labels, Y, other_labels):
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.nanmin(cdist(X, Y) / abs(labels[:, None] - other_labels), axis=1)


@settings(max_examples=80)
@given(everything)
def test_no_neighbour_is_nearer_than_the_radius(P):
    X = P.sample(0, 300)[0][0]
    labels = P.label_probability(X).round(14)
    assert 0 <= X.min() <= X.max() <= 1
    assert (brute_radii(X, labels, X, labels) >= P.radii(X) * (1 - 1e-5)).all()
    assert P.lipschitz * P.radii(X).min() >= 1 - 1e-9 if P.lipschitz else np.ptp(labels) == 0


def test_radii_of_a_separator_are_distances_to_its_part_inside_the_square():
    P = LinearSeparator((3, -1), 1.2)
    X, segment = P.sample(0, 200)[0][0], np.linspace([2.2 / 3, 0], [1, 0.8], 5000)
    assert P.radii(X) == pytest.approx(cdist(X, segment).min(axis=1), abs=1e-4)


@pytest.mark.parametrize("P", FIXED[2:], ids=repr)
def test_some_neighbour_is_about_as_near_as_the_radius(P):
    X, Y = P.sample(0, 100)[0][0], P.sample(1, 20_000)[0][0]
    found = brute_radii(X, P.label_probability(X), Y, P.label_probability(Y))
    # The exponential clusters have next to no mass within 0.1 of their boundary.
    gap = 0.15 if isinstance(P, ExponentialClusters) else 0.04
    assert -1e-6 <= (found - P.radii(X)).min() <= (found - P.radii(X)).max() < gap


@settings(max_examples=120)
@given(everything, lengths(0.003))
def test_phi_is_the_mass_of_small_radii(P, lam):
    base, scale = (P.base, P.scale) if isinstance(P, Embedded) else (P, 1)
    spills = isinstance(base, Ball) and base.radius + lam / scale > 0.5
    is_a_bound = spills or isinstance(base, LinearSeparator)
    near = P.radii(P.sample(0, 2000)[0]) < lam * (1 - 1e-9)
    assert_rate(near.sum(), 2000, P.phi(lam), at_most=is_a_bound)


@given(everything | slab_pairs(noisy=True).map(lambda pair: pair.target), st.floats(1e-6, 0.999))
def test_phi_inverse_is_the_infimum(P, epsilon):
    lam = P.phi_inverse(epsilon)
    if lam == math.inf:
        assert P.phi(1e6) == 0
    else:
        assert P.phi(lam) <= epsilon * (1 + 1e-9)
        assert P.phi(lam * (1 - 1e-6)) < epsilon <= P.phi_plus(lam * (1 + 1e-9)) * (1 + 1e-9)


@pytest.mark.parametrize(
    ("P", "density"),
    [
        (PolynomialClusters(2.5), lambda t: t**2.5),
        (ExponentialClusters(), lambda t: math.exp(-1 / t)),
    ],
)
def test_clusters_against_their_density(P, density):
    for lam in (0.1, 0.3, 0.45):
        assert P.phi(lam) == pytest.approx(quad(density, 0, lam)[0] / quad(density, 0, 0.5)[0])


def test_stated_formulas():
    assert Ball(0.25, 2).phi(0.1) == pytest.approx(0.1 * math.pi)
    assert LinearSeparator((1, 0, 0)).phi(0.1) == pytest.approx(0.2)
    assert all(ExponentialClusters().phi(x) <= math.exp(2 - 1 / x) for x in (0.02, 0.2, 0.5))
    assert Zigzag(0.01, 0.01).bayes_error == pytest.approx(0.01)
    assert Zigzag(0, 1, 3).bayes_error == pytest.approx(0.25)
    assert (Zigzag(0, 1, 10).phi(0.1), Zigzag(0, 1, 10).phi_plus(0.1)) == (0, 1)


@settings(max_examples=100)
@given(
    continuous_distributions((1, 5), noisy=True)
    | slab_pairs((1, 3), noisy=True).map(lambda p: p.target),
    st.integers(0, 99),
)
def test_box_masses_and_bayes_error_against_the_sampler(P, seed):
    rng = np.random.default_rng(seed)
    (X,), (y,) = P.sample(rng, N)
    assert_rate(((P.label_probability(X) >= 0.5) != y).sum(), N, P.bayes_error)
    low, high = rng.uniform(-0.2, 0.5, P.dimension), rng.uniform(0.5, 1.2, P.dimension)
    if isinstance(getattr(P, "base", P), Ball) and P.dimension > 1:
        if isinstance(P, Slab):
            return
        low, high = np.minimum(low, 0.01), np.maximum(high, 0.99)
    box = Rectangle(tuple(low), tuple(high))
    for label, mass in enumerate(P.box_masses(low, high)):
        assert_rate((box.predict(X) & (y == label)).sum(), N, mass[0])
    assert_rate((box.predict(X) != y).sum(), N, P.error(box))


@given(on_a_line, classes(1), st.integers(1, 40))
def test_errors_on_a_line_against_the_sampler(P, hypotheses, m):
    (X,), (y,) = P.sample(0, m)
    two_stage = impl.TwoStage(impl.NearestNeighbor(), impl.ERM(hypotheses)).fit(X, y, X)
    for rule in (hypotheses.erm(X, y), impl.NearestNeighbor().fit(X, y), two_stage):
        assert_rate(round(P.estimate_error(rule, 1, N) * N), N, P.error(rule))


@pytest.mark.parametrize("normal", [(1, 1), (-2, 0.5), (3, -1), (0, 1)])
def test_error_of_a_halfplane_against_the_sampler(normal):
    P, rule = LinearSeparator((3, -1), 0.4, noise=0.1), Halfspace(normal, 0.1, (0.4, 0.6))
    assert_rate(round(P.estimate_error(rule, 0, 10**5) * 10**5), 10**5, P.error(rule))


@given(on_a_line, classes(1))
def test_best_error_against_a_fine_discretisation(P, hypotheses):
    edges = np.linspace(0, 1, 4001)
    zeros, ones = P.box_masses(edges[:-1], edges[1:])
    fine = Atoms(edges[1:], zeros + ones, ones / np.maximum(zeros + ones, 1e-300))
    # Only the slices that hold both labels separate the two.
    slack = fine.bayes_error - P.bayes_error
    assert -1e-9 <= fine.best_error(hypotheses) - P.best_error(hypotheses) <= slack + 1e-9


def test_best_error_in_higher_dimensions():
    assert LinearSeparator((1, 2, 3), noise=0.1).best_error(impl.Halfspaces(3)) == 0.1
    assert Ball(0.25, 2).best_error(impl.Constants()) == pytest.approx(math.pi / 16)
    assert Zigzag(0, 1, 2, 3).best_error(impl.Rectangles(3)) == pytest.approx(0.25)
    assert Zigzag(0, 1, 2, 3).best_error(impl.Halfspaces(3)) == pytest.approx(0.375)
    assert Embedded(Checkerboard(3), 4, 1).best_error(impl.Halfspaces(4)) == pytest.approx(1 / 3)


def test_what_is_not_exact_is_refused():
    with pytest.raises(NotImplementedError, match="estimate_error"):
        Checkerboard(3, 2).error(lambda X: X[:, 0] > 0.5)
    with pytest.raises(NotImplementedError, match="estimate_error"):
        Ball(0.25, 2).error(Rectangle((0, 0), (0.5, 0.5)))
    with pytest.raises(NotImplementedError, match="not known"):
        Checkerboard(3, 2).best_error(impl.Halfspaces(2))


@given(continuous_distributions(1), st.integers(1, 30))  # Small enough that every point is drawn.
def test_batched_errors_on_a_line_are_those_of_the_learner(P, m):
    errors = [
        P.error(impl.NearestNeighbor().fit(X, y)) for X, y in zip(*P.sample(0, m, 4), strict=True)
    ]
    assert P.nearest_neighbor_errors(0, m, 4) == pytest.approx(errors, abs=1e-12)


@pytest.mark.parametrize(
    "case",
    [
        *FIXED[1::2],
        Zigzag(0.1, 1, 2),
        SlabPair(Checkerboard(4, noise=0.1), 0, 0.2),
        SlabPair(Ball(0.4, 2), 0, 0.1),
    ],
    ids=repr,
)
def test_mean_nearest_neighbor_error_against_brute_force(case):
    source, target = getattr(case, "source", case), getattr(case, "target", case)
    (X, y), (tests, truth) = source.sample(1, 8, 20_000), target.sample(2, 1, 20_000)
    nearest = np.linalg.norm(X - tests, axis=2).argmin(axis=1)
    wrong = y[np.arange(20_000), nearest] != truth[:, 0]
    errors = case.nearest_neighbor_errors(0, 8, 5000 if case.errors_are_exact else 400)
    spread = math.sqrt(errors.var() / len(errors) + wrong.var() / len(wrong))
    assert abs(errors.mean() - wrong.mean()) < 5 * spread


@pytest.mark.parametrize(
    ("P", "m"),
    [
        (ExponentialClusters(), 33),
        (PolynomialClusters(3), 200),
        (Ball(0.01), 60),
        (Checkerboard(4, margin=0.01), 70),
        (Slab(Checkerboard(5), 0.39, 0.9), 90),
    ],
    ids=repr,
)
def test_drawing_only_the_extremes_keeps_the_law_of_the_error(P, m):
    cuts, cells = impl.voronoi_cells(*(part.reshape(4000, m) for part in P.sample(1, m, 4000)))
    edges = np.pad(cuts, ((0, 0), (1, 1)), constant_values=(0, 1))
    zeros, ones = P.box_masses(edges[:, :-1], edges[:, 1:])
    whole = np.where(cells.ravel(), zeros, ones).reshape(4000, m).sum(axis=1)
    assert (
        ks_2samp(whole.round(12), P.nearest_neighbor_errors(0, m, 20_000).round(12)).pvalue > 1e-6
    )


@pytest.mark.parametrize("m", [1, 3])
def test_extremes_of_pieces_with_one_draw_or_none(m):
    P = Ball(0.2)
    extremes, whole = (
        P._extremes(np.random.default_rng(0), m, 4000),
        P.sample(1, m, 4000)[0][..., 0],
    )
    for statistic in (np.min, np.max, np.ptp):
        assert ks_2samp(statistic(extremes, axis=1), statistic(whole, axis=1)).pvalue > 1e-6


@given(continuous_distributions((1, 2)))
def test_quantiles_invert_the_distribution_function(P):
    U = np.random.default_rng(0).random((200, P.dimension)) ** 3 / 2
    for levels in (U, 0.5 + U, 0.5 - U):
        assert P._cdf(P._quantile(levels)) == pytest.approx(levels, abs=1e-12)


@pytest.mark.parametrize("test_points", [5, 100])
def test_estimates_are_the_learners_mistakes_on_fresh_points(test_points):
    P, rng = Checkerboard(3, 3, noise=0.1), np.random.default_rng(0)
    ((X,), (y,)), ((tests,), (truth,)) = P.sample(rng, 50), P.sample(rng, test_points)
    expected = np.mean(impl.NearestNeighbor().fit(X, y).predict(tests) != truth)
    assert P.nearest_neighbor_errors(0, 50, 1, test_points) == [expected]


@given(slab_pairs((1, 3), noisy=True), lengths())
def test_slab_pair_certificates(pair, lam):
    X = pair.source.sample(0, N)[0][0, :, 0]
    assert_rate(((pair.low <= X) & (pair.high >= X)).sum(), N, pair.weight_ratio())
    assert pair.box_ratio(0.1) == pair.weight_ratio()
    near = pair.source.radii(pair.target.sample(1, 1000)[0]) < lam * (1 - 1e-9)
    assert_rate(near.sum(), 1000, pair.mixed_phi(lam), at_most=True)


@pytest.mark.parametrize(
    ("P", "step", "broken"),
    [
        (lattice(8), "neighbors.nearest_seen", lambda atoms, seen, X: np.zeros(seen.shape, int)),
        (Ball(), "neighbors.voronoi_cells", lambda X, labels: (np.sort(X)[:, 1:], X < 0)),
        (Checkerboard(2, 2), "search.choose", lambda rows, gaps: np.zeros(gaps.shape[1:], int)),
    ],
)
def test_errors_go_through_the_algorithm(P, step, broken, monkeypatch):
    assert P.nearest_neighbor_errors(0, 300, 20).mean() < 0.1
    monkeypatch.setattr(f"boundcheck.impl.{step}", broken)
    assert P.nearest_neighbor_errors(0, 300, 20).mean() > 0.4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Ball(0.5), "radius must"),
        (lambda: Ball(noise=0.5), "noise must"),
        (lambda: Checkerboard(3, margin=0.5), "margin must"),
        (lambda: LinearSeparator((0, 0)), "normal must"),
        (lambda: LinearSeparator((1, 1), 1), "offset must"),
        (lambda: Embedded(Ball(dimension=3), 2), "dimension must"),
        (lambda: SlabPair(Checkerboard(margin=0.5), 0.3, 0.7), "the mass between"),
        (lambda: Ball(dimension=2).label_probability([0.1, 0.2, 0.3]), "X must"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()

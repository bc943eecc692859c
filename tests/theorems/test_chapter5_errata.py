"""The counterexamples and gaps of chapter 5, recomputed without the code that checks them."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import bdtr

from boundcheck.strategies import AtomPair
from boundcheck.theorems.chapter5 import (
    adaptation_hardness,
    difference_dimension,
    heavy_boxes,
    margin_adaptation,
    shift_light_boxes,
    shift_mean_error,
    shift_noisy_labels,
    shift_sample_size,
    source_error_transfer,
    target_filtering,
)


def pinned(claim):
    return claim.pinned[0].params


def stated_bound(claim):
    return claim.function(**pinned(claim)).right.constant


def neighbor_error(pair, m):
    """The exact mean error: an atom is the neighbour if it is seen and no nearer one is."""
    total = 0.0
    for x in pair.target.support:
        distances = np.linalg.norm(pair.points - pair.points[x], axis=1).round(12)
        order = np.argsort(distances, kind="stable")
        none_yet = (1 - np.cumsum(pair.source.weights[order])).clip(0) ** m
        chances = -np.diff(none_yet, prepend=1)
        total += pair.target.weights[x] * chances @ (pair.labels[order] != pair.labels[x])
    return total


@pytest.mark.parametrize(
    ("claim", "error", "bound"),
    [
        (shift_mean_error.mean_error_as_printed, 0.49, 0.04),
        (shift_noisy_labels.one_side_as_printed, 0.44, 0.14),
        (shift_noisy_labels.all_boxes_as_printed, 0.44, 0.25),
        (shift_light_boxes.light_boxes_as_printed, 0.138, 0.10),
    ],
)
def test_mean_error_counterexamples_against_exact(claim, error, bound):
    case = pinned(claim)
    assert neighbor_error(case["pair"], case["m"]) == pytest.approx(error, abs=0.005)
    assert stated_bound(claim) == pytest.approx(bound, abs=0.005)


def test_two_atoms_break_the_box_count_alone():
    case = shift_mean_error.TWO_ATOMS
    assert case["pair"].mixed_phi_plus(case["gamma"]) == 0
    assert neighbor_error(case["pair"], case["m"]) == 0.5
    printed = shift_mean_error.mean_error_as_printed.function(**case)
    assert printed.right.constant == pytest.approx(0.37, abs=0.005)


def test_a_box_ratio_of_two_breaks_the_noisy_bound_alone():
    case = shift_noisy_labels.CENTRE
    assert case["pair"].box_ratio(case["gamma"]) == 2
    assert case["pair"].mixed_phi(case["lam"]) == 0
    printed = shift_noisy_labels.one_side_as_printed.function(**case)
    assert printed.right.constant < 0.26  # The source's one point has label 1 half of the time.


def test_sample_size_counterexample_against_exact():
    case = pinned(shift_sample_size.source_size_as_printed)
    m = math.ceil(2 / (case["epsilon"] * case["delta"] * 0.5 * math.e))
    error = neighbor_error(case["pair"], m)
    assert (m, case["pair"].weight_ratio()) == (148, pytest.approx(0.5))
    assert error == pytest.approx(0.39, abs=0.005)
    # An error that is at most 1 and has this mean exceeds ε with at least this probability.
    assert (error - case["epsilon"]) / (1 - case["epsilon"]) > case["delta"]


def test_outvoting_meets_the_hypotheses_and_defeats_every_sample_size():
    case = pinned(margin_adaptation.algorithm_a_as_printed)
    pair, table = case["pair"], case["H"].behaviours(case["pair"].points)
    assert pair.target.errors(table).min() == pair.target.lipschitz == 0
    assert target_filtering.piece_ratio(pair, table, case["k"]) == pytest.approx(1)
    assert len(set(target_filtering.algorithm_boxes(pair, case["k"]))) == 1
    sizes = np.array([*range(10, 2000), 10**4, 10**6])
    outvoted = bdtr((sizes - 1) // 2, sizes, pair.source.weights[0])
    assert outvoted.min() > 0.75
    assert outvoted[-1] == pytest.approx(1)


@pytest.mark.parametrize("c", [1.01, 63, 1e12])
def test_a_high_ratio_asks_for_one_point_at_every_constant(c):
    case = pinned(heavy_boxes.source_is_a_net_as_printed)
    C = target_filtering.piece_ratio(case["pair"], case["H"].table, case["k"])
    assert pytest.approx(0.5 / 0.125) == C
    assert target_filtering.source_size(c, 1, C, case["epsilon"], case["delta"]) == 1


def test_heavy_boxes_can_have_no_source_mass():
    pair = AtomPair([0, 0.5, 1], [0, 1, 99], [99, 1, 0], [0, 0, 0])
    table = np.array([[0, 0, 0], [0, 1, 0]], bool)
    assert target_filtering.piece_ratio(pair, table, 3) == pytest.approx(1)
    heavy = target_filtering.heavy_atoms(pair.target.weights, np.arange(3), 3, 0.1)
    assert pair.source.weights @ heavy == 0


def test_differences_of_a_class_of_dimension_two_shatter_six_points():
    masks = difference_dimension.ALL_DIFFERENCES["masks"]
    shattered = [s for s in range(64) if len({h & s for h in masks}) == 2 ** s.bit_count()]
    assert max(s.bit_count() for s in shattered) == 2
    assert {a ^ b for a, b in itertools.product(masks, masks)} == set(range(64))


def test_ten_times_the_dimension_is_never_shattered():
    assert [difference_dimension.most_shattered(V) for V in range(3)] == [0, 2, 11]
    for V in range(1, 60):
        assert sum(math.comb(10 * V, i) for i in range(V + 1)) ** 2 < 2 ** (10 * V)


def test_transfer_counterexample_has_a_realizable_source_and_a_member_of_the_class():
    case = pinned(source_error_transfer.error_transfers_as_printed)
    pair, wrong = case["pair"], case["pair"].labels != case["h"]
    assert len(set(case["h"])) == 1
    assert (pair.source.weights @ wrong, pair.target.weights @ wrong) == (0, 0.5)


def test_the_left_right_proof_overstates_the_chance_of_no_repeats():
    half, k = 319, 21
    assert 2 * half > k**2 / math.log(2)
    differ = math.prod(Fraction(half - i, half) for draws in (20, 21) for i in range(draws))
    assert float(differ) == pytest.approx(0.28, abs=0.005)


def test_the_guarantee_against_the_misprint_is_the_repaired_noisy_bound():
    case = pinned(adaptation_hardness.lipschitz_is_hard_as_printed)
    L, epsilon, s = case["L"], case["epsilon"], case["s"]
    pair = AtomPair([0, 1 / L], [1, 1], [1, 0], [0, 1])  # C = ½, and the labels are L-Lipschitz.
    mean_error = shift_noisy_labels.all_boxes_repaired.function(pair, 1 / L, s).right.constant
    bound = adaptation_hardness.neighbor_failure_bound(L, case["d"], epsilon, s)
    assert bound == pytest.approx(mean_error / epsilon) == pytest.approx(0.08)

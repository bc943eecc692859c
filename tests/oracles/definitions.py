"""The definitions of Urner 2013, evaluated by brute force and in fractions where ties matter."""

import itertools
import math
from fractions import Fraction

import numpy as np
from pytest import approx


def rational(x):
    """The fraction that a drawn coordinate or label was rounded from."""
    return Fraction(float(x)).limit_denominator(10**7)


def rational_points(points):
    return [tuple(map(rational, point)) for point in points]


def squared_distance(x, y):
    return sum((a - b) ** 2 for a, b in zip(x, y, strict=True))


def squared_radii(P, neighbours):
    """For each atom, the least (distance / label difference)² to an atom of `neighbours`."""
    atoms = list(zip(rational_points(P.points), map(rational, P.labels), strict=True))
    others = [atom for atom, weight in zip(atoms, neighbours.weights, strict=True) if weight]
    return [
        min(
            (squared_distance(x, y) / (lx - ly) ** 2 for y, ly in others if lx != ly),
            default=math.inf,
        )
        for x, lx in atoms
    ]


def mass_within(P, squares, lam_squared, strict=True):
    """Definition 18, from `squared_radii`."""
    near = [s < lam_squared if strict else s <= lam_squared for s in squares]
    return P.weights[near].sum()


def weight_ratio(pair, sets, eta=0.0):
    """Definition 38, for sets given as tuples of flags."""
    masses = [
        (pair.source.weights[list(s)].sum(), pair.target.weights[list(s)].sum()) for s in sets
    ]
    return min((p / q for p, q in masses if q > 0 and q >= eta - 1e-12), default=math.inf)


def intersections(sets_by_axis):
    return {tuple(map(all, zip(*sets, strict=True))) for sets in itertools.product(*sets_by_axis)}


def all_boxes(points):
    return intersections(
        {tuple(bool(low <= x <= high) for x in axis) for low in axis for high in axis}
        for axis in points.T
    )


def boxes_of_side(points, side):
    """The contents of every cube of this side in the unit cube, with any faces open."""
    sets_by_axis = []
    for axis in zip(*rational_points(points), strict=True):
        ends = {0, 1 - side, *axis, *(x - side for x in axis)}
        lows = sorted(low for low in ends if 0 <= low <= 1 - side)
        lows += [(a + b) / 2 for a, b in itertools.pairwise(lows)]
        sets_by_axis.append(
            {
                tuple(low < x < low + side or x in closed for x in axis)
                for low in lows
                for closed in ((), (low,), (low + side,), (low, low + side))
            }
        )
    return intersections(sets_by_axis)


def grid_boxes(points, side):
    cells = [tuple(x // side for x in point) for point in rational_points(points)]
    return {tuple(cell == other for other in cells) for cell in cells}


def neighbor_error_law(source, target, m):
    """Every error of the nearest-neighbour rule on m draws, and its probability."""
    outcomes = [
        (tuple(point), label, weight * (chance if label else 1 - chance))
        for point, weight, chance in zip(source.points, source.weights, source.labels, strict=True)
        for label in (0, 1)
    ]
    errors, chances = [], []
    for sample in itertools.product([each for each in outcomes if each[2]], repeat=m):
        guesses = [
            min(sample, key=lambda draw, x=x: (squared_distance(x, draw[0]), draw[0]))[1]
            for x in target.points
        ]
        errors.append(target.weights @ np.where(guesses, 1 - target.labels, target.labels))
        chances.append(math.prod(draw[2] for draw in sample))
    return np.array(errors), np.array(chances)


def assert_rate(count, trials, probability, at_most=False):
    """A binomial count is not in a tail of mass 1e-9."""
    from scipy.special import bdtr, bdtrc

    p = min(max(float(probability), 0), 1)
    assert count == 0 or bdtrc(int(count) - 1, trials, p) > 1e-9, (count / trials, p)
    assert at_most or bdtr(int(count), trials, p) > 1e-9, (count / trials, p)


def assert_phi_is_the_definition(P, neighbours, phi, phi_plus, phi_inverse):
    squares = squared_radii(P, neighbours)
    jumps = sorted({s for s, w in zip(squares, P.weights, strict=True) if w and s < math.inf})
    for square in [0, *jumps, *(s * 1.001 for s in jumps), 1e9]:
        lam = math.sqrt(square)
        assert phi(lam) == approx(mass_within(P, squares, square))
        assert phi_plus(lam) == approx(mass_within(P, squares, square, strict=False))
    for square in jumps:
        below, above = (mass_within(P, squares, square, strict) for strict in (True, False))
        assert phi_inverse(above) == approx(math.sqrt(square))
        assert phi_inverse((below + above) / 2) == approx(math.sqrt(square))
    assert phi_inverse(phi(1e5) + 1e-6) == math.inf

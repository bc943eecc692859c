"""Hard instances: those of the lower-bound proofs in Urner 2013, and of the counterexamples.

Where a proof draws the labels at random, `seed` picks them: fair coins or, given `ones`, a random
set with that share of the points, rounded.
"""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np

from boundcheck.impl.arrays import Floats, Ints, check_count, whole

from .checks import check_range
from .finite import Atoms
from .finite_pairs import AtomPair
from .interface import TIE

Arguments = ParamSpec("Arguments")
Finite = TypeVar("Finite", bound=Atoms | AtomPair)

MAX_ATOMS = 2_000_000


def _recipe(build: Callable[Arguments, Finite]) -> Callable[Arguments, Finite]:
    """Make the call itself the repr of what it returns."""
    signature = inspect.signature(build)

    @functools.wraps(build)
    def named(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Finite:
        made = build(*args, **kwargs)
        given = signature.bind(*args, **kwargs).arguments.items()
        listed = [f"{k}={v!r}" for k, v in given if v != signature.parameters[k].default]
        made.recipe = f"{build.__name__}({', '.join(listed)})"
        if isinstance(made, AtomPair):
            made.source.recipe, made.target.recipe = (
                made.recipe + ".source",
                made.recipe + ".target",
            )
        return made

    return named


def _grid(side: int, dimension: int, count: int | None = None) -> Ints:
    """The first `count` points of {0, …, side − 1}^dimension, by default all."""
    count = side ** check_count(dimension, "dimension") if count is None else count
    check_range(count, "the number of atoms", 1, MAX_ATOMS)
    rest, digits = np.arange(count), np.empty((count, dimension), np.intp)
    for axis in range(dimension):
        rest, digits[:, axis] = np.divmod(rest, side)
    return digits


def _grid_holding(count: int, dimension: int) -> Ints:
    side = whole(check_count(count, "count") ** (1 / check_count(dimension, "dimension")))
    return _grid(side, dimension, count)


def _random_labels(count: int, ones: float | None, seed: int) -> Floats:
    rng = np.random.default_rng(check_count(seed, "seed", 0))
    if ones is None:
        return rng.integers(2, size=count).astype(float)
    check_range(ones, "ones", 0, 1)
    return (rng.permutation(count) < round(ones * count)).astype(float)


def _beside_origin(points: Floats, labels: Floats, mass: float) -> Atoms:
    """Equal atoms of total `mass`, after an atom of label 0 at the origin that has the rest."""
    check_range(mass, "mass", 0, 1, "(]")
    weights = np.append(1 - mass, np.full(len(points), mass / len(points)))
    return Atoms(np.vstack([np.zeros_like(points[0]), points]), weights, np.append(0, labels))


def _noisy(labels: Floats, noise: float) -> Floats:
    check_range(noise, "noise", 0, 0.5)
    return np.where(labels, 1 - noise, noise)


def _lattice(
    count: int, dimension: int, width: float, run: int, *, spare_origin: bool
) -> tuple[Floats, Floats]:
    check_range(width, "width", 0, 1, "(]")
    digits = _grid_holding(count, dimension)
    labels = 1.0 - (digits // check_count(run, "run")).sum(axis=1) % 2
    return 1 - width * (digits / max(digits.max() + spare_origin, 1)), labels


@_recipe
def lattice(
    count: int,
    dimension: int = 1,
    width: float = 1.0,
    mass: float = 1.0,
    run: int = 1,
    noise: float = 0.0,
) -> Atoms:
    """Equal atoms on a grid in [1 − width, 1]^d, labelled 1, 0, 1, … in blocks of side `run`.

    With `mass` below 1 that is all they share, and an atom of label 0 at the origin comes first.
    """
    points, labels = _lattice(count, dimension, width, run, spare_origin=mass != 1)
    if mass == 1:
        return Atoms(points, None, _noisy(labels, noise))
    clean = _beside_origin(points, labels, mass)
    return clean.relabel(_noisy(clean.labels, noise)) if noise else clean


@_recipe
def uniform_grid(side: int, dimension: int = 1, ones: float | None = None, seed: int = 0) -> Atoms:
    """side^d equal atoms 1/(side − 1) apart with random labels: Theorems 7 and 14, Lemma 73."""
    points = _grid(check_count(side, "side", 2), dimension) / (side - 1)
    return Atoms(points, None, _random_labels(len(points), ones, seed))


@_recipe
def far_grid(
    spacing: float, dimension: int, mass: float, ones: float | None = None, seed: int = 0
) -> Atoms:
    """The origin, and `mass` on a grid over the faces xᵢ = 1: Theorems 22 and 72.

    Whatever the labels, φ is 0 up to min(spacing, 1) and at most `mass` up to 1.
    """
    check_range(spacing, "spacing", 0, np.inf, "()")
    side = int(1 / spacing + TIE) + 1
    face = _grid(side, dimension, side ** (check_count(dimension, "dimension") - 1))
    check_range(dimension * len(face), "the number of atoms", 1, MAX_ATOMS)
    # A point belongs to the first face that it lies on.
    faces = [np.insert(face[:, :-1], axis, 0, axis=1) for axis in range(dimension)]
    digits = np.vstack([part[part[:, :axis].all(axis=1)] for axis, part in enumerate(faces)])
    points = np.maximum(1 - spacing * digits, 0)
    return _beside_origin(points, _random_labels(len(points), ones, seed), mass)


@_recipe
def corner_grid(
    spacing: float, dimension: int, mass: float, ones: float | None = None, seed: int = 0
) -> Atoms:
    """As `far_grid`, on a full grid in [¾, 1]^d (far enough if d ≥ 2): Theorem 75."""
    check_range(spacing, "spacing", 0, np.inf, "()")
    points = 1 - spacing * _grid(int(0.25 / spacing + TIE) + 1, dimension)
    return _beside_origin(points, _random_labels(len(points), ones, seed), mass)


@_recipe
def two_points(bias: float, dimension: int = 1) -> Atoms:
    """Label 0 with mass ½ − bias, at distance 1 from label 1 with mass ½ + bias: Theorem 23."""
    check_range(bias, "bias", -0.5, 0.5)
    points = np.outer([0, 1], np.eye(1, check_count(dimension, "dimension")))
    return Atoms(points, [0.5 - bias, 0.5 + bias], [0, 1])


def _diagonal(positions: list[float], dimension: int) -> Floats:
    return np.outer(positions, np.ones(check_count(dimension, "dimension")))


@_recipe
def three_collinear(bias: float, dimension: int = 1) -> Atoms:
    """Labels 1, 0, 1 along the diagonal, with masses (1 + bias, 1, 1 − bias)/3: Theorems 28, 34."""
    check_range(bias, "bias", -1, 1)
    return Atoms(_diagonal([0, 0.5, 1], dimension), [1 + bias, 1, 1 - bias], [1, 0, 1])


@_recipe
def antipodal(end: int, dimension: int = 1) -> AtomPair:
    """The same three points equally weighted; the target drops all but one `end`: Theorem 57."""
    if end not in (0, 1):
        raise ValueError(f"end must be 0 or 1, got {end!r}")
    return AtomPair(_diagonal([0, 0.5, 1], dimension), [1, 1, 1], [1 - end, 1, end], [1, 0, 1])


@_recipe
def left_right(count: int, dimension: int = 1, label: int = 1, seed: int = 0) -> AtomPair:
    """A uniform source on a grid; the target is the random half with `label`: Theorems 41, 42."""
    if count % 2 or label not in (0, 1):
        raise ValueError(f"count must be even and label 0 or 1, got {count!r} and {label!r}")
    digits, labels = _grid_holding(count, dimension), _random_labels(count, 0.5, seed)
    return AtomPair(digits / digits.max(), np.ones(count), labels == label, labels)


@_recipe
def interleaved(
    count: int, dimension: int = 1, width: float = 1.0, share: float = 0.5, noise: float = 0.0
) -> AtomPair:
    """A `lattice` whose atoms of label 1 are the target. They get `share` of the source.

    The target's labels are constant, yet the source's other label is everywhere close by.
    """
    check_range(share, "share", 0, 1)
    check_count(count, "count", 2)
    points, ones = _lattice(count, dimension, width, 1, spare_origin=False)
    source = np.where(ones, share / ones.sum(), (1 - share) / (count - ones.sum()))
    return AtomPair(points, source, ones, _noisy(ones, noise))


@_recipe
def shifted_lattice(
    count: int,
    dimension: int = 1,
    width: float = 1.0,
    source_mass: float = 0.5,
    target_mass: float = 1.0,
    run: int = 1,
    noise: float = 0.0,
) -> AtomPair:
    """A `lattice` and the origin, to which source and target give different masses."""
    points, labels = _lattice(count, dimension, width, run, spare_origin=True)
    source, target = (_beside_origin(points, labels, mass) for mass in (source_mass, target_mass))
    return AtomPair(source.points, source.weights, target.weights, _noisy(source.labels, noise))


@_recipe
def hub(
    reach: float, dimension: int = 1, share: float = 0.01, label: float = 1, noise: float = 0.0
) -> AtomPair:
    """A target at the 2^d corners ½ ± reach, labelled 0, which get only `share` of the source.

    The rest is at the centre, with `label`. Boxes of a side over ½ all hold the centre, so their
    weight ratio can approach 2^d.
    """
    check_range(reach, "reach", 0, 0.5, "(]")
    check_range(share, "share", 0, 1)
    corners = 0.5 + reach * (2 * _grid(2, dimension) - 1)
    points, target = (
        np.vstack([_diagonal([0.5], dimension), corners]),
        np.arange(len(corners) + 1) > 0,
    )
    source = np.where(target, share / len(corners), 1 - share)
    return AtomPair(points, source, target, np.where(target, noise, label))

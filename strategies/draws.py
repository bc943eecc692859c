"""Hypothesis strategies for distributions and pairs. Every draw is valid; none is filtered.

`dimension` is a number or a range (low, high), of which the low end is favoured. Labels are
deterministic unless `noisy` is true, and then only some are.
"""

import math
from functools import cache
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from boundcheck.impl.arrays import check_count

from .constructions import (
    hub,
    interleaved,
    lattice,
    left_right,
    shifted_lattice,
    uniform_grid,
)
from .continuous import Continuous
from .derived import Embedded, SlabPair
from .finite import Atoms
from .finite_pairs import AtomPair
from .interface import Distribution
from .layers import ExponentialClusters, PolynomialClusters, Zigzag
from .parameters import epsilons, sample_sizes
from .shapes import Ball, Checkerboard, LinearSeparator

Dimension = int | tuple[int, int]
UP_TO_EIGHT = (1, 8)

_PLACES = 9973  # A prime, so that every coordinate varies however fine the grid.
_RESOLUTIONS = st.sampled_from([2, 3, 5, 6, 11, 21, 101, 1001])
_WEIGHTS = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 300, 1000]
_WIDTHS = st.sampled_from([1.0, 1.0, 1.0, 0.9, 0.75, 0.5, 0.3, 0.2, 0.1, 0.03, 0.01, 0.001])
_RUNS = st.sampled_from([1, 1, 1, 1, 2, 3, 5, 100])
_SEEDS = st.integers(0, 99)


def _hundredths(low: int, high: int) -> SearchStrategy[float]:
    return st.integers(low, high).map(lambda count: count / 100)


def _labels(noisy: bool) -> SearchStrategy[float]:
    return _hundredths(0, 100) if noisy else st.integers(0, 1)


def _noise(noisy: bool) -> SearchStrategy[float]:
    return st.sampled_from([0.0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.49]) if noisy else st.just(0.0)


def _ends(dimension: Dimension) -> tuple[int, int]:
    low, high = dimension if isinstance(dimension, tuple) else (dimension, dimension)
    return check_count(low, "dimension"), check_count(high, "the highest dimension", low)


@cache
def dimensions(dimension: Dimension = UP_TO_EIGHT) -> SearchStrategy[int]:
    """The lowest dimensions most often, as few bounds say anything in the higher ones."""
    low, high = _ends(dimension)
    return st.sampled_from([d for d in range(low, high + 1) for _ in range(8 >> (d - low) or 1)])


def _scattered(dimension: int, resolution: int, rows: list[tuple[Any, ...]]) -> list[Any]:
    """Columns from rows (place, …). A place picks a grid point, and the first row there stays."""
    kept: dict[int, tuple[Any, ...]] = {}
    for place, *rest in rows:
        kept.setdefault(place * resolution**dimension // _PLACES, tuple(rest))
    digits = [[cell // resolution**axis % resolution for axis in range(dimension)] for cell in kept]
    return [np.divide(digits, resolution - 1), *zip(*kept.values(), strict=True)]


def _rows(most: int, *columns: SearchStrategy[Any]) -> SearchStrategy[list[tuple[Any, ...]]]:
    row = st.tuples(st.integers(0, _PLACES - 1), *columns)
    return st.lists(row, min_size=1, max_size=min(most, 8))


@cache
def atoms(
    dimension: Dimension = UP_TO_EIGHT, *, max_atoms: int = 64, noisy: bool = False
) -> SearchStrategy[Atoms]:
    """Up to eight atoms placed freely; equal atoms; and a heavy atom beside many light ones."""
    check_count(max_atoms, "max_atoms", 2)
    d = dimensions(dimension)

    def free(dimension: int, resolution: int, rows: list[tuple[Any, ...]]) -> Atoms:
        return Atoms(*_scattered(dimension, resolution, rows))

    def random_grid(count: int, dimension: int, seed: int) -> Atoms:
        side = int(count ** (1 / dimension) + 1e-9)
        return uniform_grid(side, dimension, seed=seed) if side > 1 else lattice(count, dimension)

    shared = {"dimension": d, "width": _WIDTHS, "run": _RUNS, "noise": _noise(noisy)}
    rows = _rows(max_atoms, st.sampled_from(_WEIGHTS), _labels(noisy))
    return st.one_of(
        st.builds(free, d, _RESOLUTIONS, rows),
        st.builds(lattice, sample_sizes(2, max_atoms), **shared),
        st.builds(lattice, sample_sizes(1, max_atoms - 1), mass=epsilons(), **shared),
        st.builds(random_grid, sample_sizes(2, max_atoms), d, _SEEDS),
    )


@cache
def pairs(
    dimension: Dimension = UP_TO_EIGHT,
    *,
    max_atoms: int = 200,
    noisy: bool = False,
    covered: bool = True,
) -> SearchStrategy[AtomPair]:
    """Finite pairs: free, interleaved, shifted, Left/Right, and with box ratios above one.

    The source covers the target, so every weight ratio is positive, unless `covered` is false.
    """
    check_count(max_atoms, "max_atoms", 3)
    d = dimensions(dimension)

    def free(dimension: int, resolution: int, rows: list[tuple[Any, ...]]) -> AtomPair:
        points, source, target, labels = _scattered(dimension, resolution, rows)
        source, target = ([*w] if any(w) else [1, *w[1:]] for w in (source, target))
        return AtomPair(points, source, target, labels)

    def centred(reach: float, dimension: int, **rest: float) -> AtomPair:
        if 2**dimension < max_atoms:
            return hub(reach, dimension, **rest)
        return interleaved(3, dimension, 2 * reach, rest["share"], rest["noise"])

    source = st.sampled_from(_WEIGHTS if covered else [*_WEIGHTS[:3], 0, 0, 0, *_WEIGHTS[3:]])
    target = st.sampled_from([1, 0, 0, 0, 0, *_WEIGHTS[1:]])
    shares = st.sampled_from([0.5, 0.5, 0.5, 0.75, 0.25, 0.1, 0.01] + [0.0] * (not covered))
    shared = {"dimension": d, "width": _WIDTHS, "noise": _noise(noisy)}
    masses = {"source_mass": epsilons(), "target_mass": st.just(1.0) | epsilons()}
    reaches = _hundredths(0, 49).map(lambda less: round(0.5 - less, 2))
    halves = sample_sizes(1, max_atoms // 2).map(lambda half: 2 * half)
    return st.one_of(
        st.builds(free, d, _RESOLUTIONS, _rows(max_atoms, source, target, _labels(noisy))),
        st.builds(interleaved, sample_sizes(2, max_atoms), share=shares, **shared),
        st.builds(shifted_lattice, sample_sizes(1, max_atoms - 1), run=_RUNS, **masses, **shared),
        st.builds(left_right, halves, dimension=d, label=st.integers(0, 1), seed=_SEEDS),
        st.builds(centred, reaches, d, share=shares, label=_labels(noisy), noise=_noise(noisy)),
    )


@cache
def linear_separators(
    dimension: Dimension = UP_TO_EIGHT, *, noisy: bool = False
) -> SearchStrategy[LinearSeparator]:
    def build(dimension: int, tilt: list[int], shift: int, noise: float) -> LinearSeparator:
        normal = (4, *tilt)[:dimension]
        common = math.gcd(*normal)
        reach = sum(map(abs, normal)) / common / 2
        offset = round(reach * shift / 10, 6)
        return LinearSeparator(tuple(w // common for w in normal), offset, noise=noise)

    tilts = st.tuples(*[st.integers(-6, 6)] * (_ends(dimension)[1] - 1))
    return st.builds(build, dimensions(dimension), tilts, st.integers(-9, 9), _noise(noisy))


@cache
def balls(dimension: Dimension = UP_TO_EIGHT, *, noisy: bool = False) -> SearchStrategy[Ball]:
    radii = st.integers(-24, 24).map(lambda step: (25 + step) / 100)
    return st.builds(Ball, radii, dimensions(dimension), noise=_noise(noisy))


@cache
def checkerboards(
    dimension: Dimension = UP_TO_EIGHT, *, noisy: bool = False
) -> SearchStrategy[Checkerboard]:
    cells = sample_sizes(2, 32)
    return st.builds(Checkerboard, cells, dimensions(dimension), noise=_noise(noisy))


@cache
def margin_clusters(
    dimension: Dimension = UP_TO_EIGHT, *, noisy: bool = False
) -> SearchStrategy[Checkerboard]:
    def build(cells: int, dimension: int, empty: float, noise: float) -> Checkerboard:
        return Checkerboard(cells, dimension, float(f"{empty / (cells - 1):.3g}"), noise=noise)

    empty_shares = st.sampled_from([0.5, 0.75, 0.9, 0.99, 0.25, 0.1, 0.03])
    return st.builds(build, sample_sizes(2, 16), dimensions(dimension), empty_shares, _noise(noisy))


@cache
def polynomial_clusters(
    dimension: Dimension = UP_TO_EIGHT, *, noisy: bool = False
) -> SearchStrategy[PolynomialClusters]:
    alphas = st.integers(0, 20).map(lambda halves: halves / 2)
    return st.builds(PolynomialClusters, alphas, dimensions(dimension), noise=_noise(noisy))


@cache
def exponential_clusters(
    dimension: Dimension = UP_TO_EIGHT, *, noisy: bool = False
) -> SearchStrategy[ExponentialClusters]:
    return st.builds(ExponentialClusters, dimensions(dimension), noise=_noise(noisy))


@cache
def zigzags(dimension: Dimension = UP_TO_EIGHT) -> SearchStrategy[Zigzag]:
    """Noisy Lipschitz labels; a third of them have a constant P(y = 1)."""

    def build(low: int, rise: int, slopes: int, dimension: int) -> Zigzag:
        return Zigzag(low / 100, min(low + rise, 100) / 100, slopes, dimension)

    rises = st.sampled_from([0, 0, 0, 1, 5, 10, 25, 50, 100])
    return st.builds(build, st.integers(0, 99), rises, sample_sizes(1, 16), dimensions(dimension))


@cache
def continuous_distributions(
    dimension: Dimension = UP_TO_EIGHT, *, noisy: bool = False
) -> SearchStrategy[Continuous]:
    """Every family with a density."""
    families = (
        polynomial_clusters,
        linear_separators,
        margin_clusters,
        checkerboards,
        balls,
        exponential_clusters,
    )
    choices: list[SearchStrategy[Continuous]] = [each(dimension, noisy=noisy) for each in families]
    return st.one_of(choices + [zigzags(dimension)] * noisy)


@cache
def embedded(dimension: Dimension = (2, 8), *, noisy: bool = False) -> SearchStrategy[Embedded]:
    """A line or a plane of data in a cube of this dimension."""
    bases = continuous_distributions((1, min(2, _ends(dimension)[0])), noisy=noisy)
    return st.builds(Embedded, bases, dimensions(dimension), st.integers(0, 9))


@cache
def distributions(
    dimension: Dimension = UP_TO_EIGHT, *, noisy: bool = False, lipschitz: bool = False
) -> SearchStrategy[Distribution]:
    """Every family, and atoms about half of the time. With `lipschitz`, those with a constant."""
    low, high = _ends(dimension)
    smooth: list[SearchStrategy[Distribution]] = [margin_clusters(dimension, noisy=noisy)]
    if lipschitz:
        smooth += [zigzags(dimension)] * noisy
    else:
        smooth = [continuous_distributions(dimension, noisy=noisy)]
        smooth += [embedded((max(low, 2), high), noisy=noisy)] if high > 1 else []
    # `one_of` would flatten these, and give each side a share by its number of families.
    kinds = [atoms(dimension, noisy=noisy)] * len(smooth) + smooth
    return st.sampled_from(kinds).flatmap(lambda kind: kind)


@cache
def slab_pairs(
    dimension: Dimension = UP_TO_EIGHT, *, noisy: bool = False
) -> SearchStrategy[SlabPair]:
    """Pairs with a density, whose target is the source's part on one side of a cut."""

    def build(source: Continuous, cut: float, upper: bool) -> SlabPair:
        return SlabPair(source, 1 - cut, 1.0) if upper else SlabPair(source, 0.0, cut)

    cuts = st.sampled_from([0.5, 0.75, 0.625, 0.375, 0.25, 0.125])
    return st.builds(build, continuous_distributions(dimension, noisy=noisy), cuts, st.booleans())

"""Realistic bugs in the nearest-neighbour rule. Each call makes a mutant: `second_nearest()`.

A bug is planted in `NearestNeighbor`, `nearest_seen` and, where it shows on a line,
`voronoi_cells`, so it reaches a claim whichever of them it runs. Add cases with `pinned=`.
"""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from boundcheck import mutant
from boundcheck.claims import Mutant
from boundcheck.impl import NearestNeighbor, nearest_seen, voronoi_cells
from boundcheck.impl.arrays import Floats, Ints, as_points

# Atoms, their (trials, atoms) counts and one query, to the atom that each trial takes as nearest.
Rule = Callable[[Floats, Ints, Floats], Ints]


def _bug(name: str, rule: Rule, cells: Callable[..., Any] | None = None) -> Callable[..., Mutant]:
    def in_batch(_: Any, support_points: Any, seen: Any, queries: Any = None) -> Ints:
        atoms, counts = as_points(support_points), np.asarray(seen)
        targets = atoms if queries is None else as_points(queries)
        return np.stack([rule(atoms, counts, query) for query in targets], axis=1)

    def fit(real: Any, learner: NearestNeighbor, X: Any, y: Any) -> NearestNeighbor:
        real(learner, X, y)
        once = np.ones((1, len(learner.labels)), int)
        vars(learner)["search"] = SimpleNamespace(nearest=lambda q: in_batch(None, X, once, q)[0])
        return learner

    patch: dict[Any, Any] = {nearest_seen: in_batch, NearestNeighbor.fit: fit}
    return partial(mutant, name, patch=patch | ({voronoi_cells: cells} if cells else {}))


def _least(distances: Floats, counts: Ints, rank: int = 1) -> Ints:
    """The atom of the sample point with the rank-th least distance, or else with the greatest."""
    order = np.argsort(distances, kind="stable")
    passed = np.cumsum(counts[:, order], axis=1)
    return np.asarray(order[(passed >= np.minimum(rank, passed[:, -1:])).argmax(axis=1)])


def _squared(gaps: Floats) -> Floats:
    return np.asarray((gaps**2).sum(axis=1))


def _second_nearest_cells(real: Any, samples: Any, labels: Any) -> tuple[Floats, Any]:
    """A cell splits where its two neighbours are equally far, and takes their labels."""
    middles, cells = real(samples, labels)
    if cells.shape[1] == 1:
        return middles, cells
    line = np.sort(samples, axis=1)
    cuts = np.sort(np.hstack([middles, (line[:, :-2] + line[:, 2:]) / 2]), axis=1)
    return cuts, np.stack([cells[:, 1:], cells[:, :-1]], axis=2).reshape(len(cells), -1)


def _from_the_left(atoms: Floats, counts: Ints, query: Floats) -> Ints:
    gaps = query - atoms
    distances = _squared(gaps)
    return _least(distances + (gaps[:, 0] < 0) * (1 + distances.max()), counts)


def _repeated_only(atoms: Floats, counts: Ints, query: Floats) -> Ints:
    repeated = counts > 1
    kept = np.where(repeated.any(axis=1, keepdims=True), repeated, counts)
    return _least(_squared(atoms - query), kept)


second_nearest = _bug(
    "second-nearest neighbour",
    lambda atoms, counts, query: _least(_squared(atoms - query), counts, rank=2),
    _second_nearest_cells,
)
ignored_coordinate = _bug(
    "distance ignores the last coordinate",
    lambda atoms, counts, query: _least(_squared((atoms - query)[:, :-1]), counts),
)
summed_differences = _bug(
    "distance sums the differences before squaring",
    lambda atoms, counts, query: _least((atoms - query).sum(axis=1) ** 2, counts),
)
farthest = _bug(
    "farthest neighbour",
    lambda atoms, counts, query: _least(-_squared(atoms - query), counts),
)
left_neighbor = _bug(
    "neighbour search looks only to the left",
    _from_the_left,
    lambda real, samples, labels: (np.sort(samples, axis=1)[:, 1:], real(samples, labels)[1]),
)
rounded_coordinates = _bug(
    "neighbour search rounds coordinates to one decimal",
    lambda atoms, counts, query: _least(_squared(atoms.round(1) - query.round(1)), counts),
)
single_sightings_lost = _bug("neighbour search skips points seen only once", _repeated_only)

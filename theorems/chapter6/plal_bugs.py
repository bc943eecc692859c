"""Realistic bugs in PLAL and its trees. Call one to make a mutant: `no_reuse(pinned=[...])`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from boundcheck import mutant
from boundcheck.impl import labeling, trees
from boundcheck.impl.trees import Array, Cells, Forest

Real = Callable[..., Any]


def _ones(checked: Cells, seen: Array) -> Array:
    return np.add.reduceat(seen, checked.starts, dtype=np.intp)


def _majority(real: Real, checked: Cells, seen: Array) -> Array:
    return np.asarray(2 * _ones(checked, seen) > checked.sizes).astype(seen.dtype)


def _has_majority(real: Real, checked: Cells, seen: Array) -> Array:
    return np.asarray(2 * _ones(checked, seen) != checked.sizes)


def _all_but_one_agree(real: Real, checked: Cells, seen: Array) -> Array:
    ones = _ones(checked, seen)
    return np.asarray(np.minimum(ones, checked.sizes - ones) <= 1)


def _narrowest_side(real: Real, forest: Forest, cells: Cells, *rest: Array) -> tuple[Array, Array]:
    axis, direction = real(forest, cells, *rest)
    if forest.tree == "kd":
        axis = np.ptp(forest.X[cells.rows[forest._sketch(cells)]], axis=1).argmin(axis=1)
    return axis, direction


def _one_direction(real: Real, forest: Forest, *rest: Any) -> tuple[Array, Array]:
    axis, direction = real(forest, *rest)
    reseeded = np.random.default_rng(0).normal(size=direction.shape[1])
    return axis, np.broadcast_to(reseeded, direction.shape)


def _lowest_rank(real: Real, forest: Forest, cells: Cells, *rest: Array) -> tuple[Array, Array]:
    values, _ = real(forest, cells, *rest)
    least = np.minimum.reduceat(values, cells.starts)
    return values, np.maximum(
        values[forest._sketch(cells)].min(axis=1), np.nextafter(least, np.inf)
    )


# These mislabel too many points. The repaired query numbers are made from the printed ones.
half_the_queries = partial(
    mutant,
    "PLAL with half the queries",
    patch={labeling.printed_query_numbers: lambda real, *args: max(real(*args) // 2, 1)},
)
root_queries_everywhere = partial(
    mutant,
    "PLAL's query numbers do not grow with the level",
    patch={labeling.repaired_query_numbers: lambda real, level, *args: real(0, *args)},
)
majority_label = partial(
    mutant,
    "PLAL labels a mixed cell by majority",
    patch={labeling.is_homogeneous: _has_majority, labeling.cell_label: _majority},
)
one_dissenter_ignored = partial(
    mutant,
    "PLAL takes one dissenting label for noise",
    patch={labeling.is_homogeneous: _all_but_one_agree, labeling.cell_label: _majority},
)
no_shuffle = partial(
    mutant, "PLAL does not shuffle sorted rows", patch={labeling.shuffle_front: lambda *_: None}
)

# These ask for too many labels.
squared_epsilon = partial(
    mutant,
    "PLAL's query numbers divide by ε²",
    patch={labeling.printed_query_numbers: lambda real, k, eps, delta: real(k, eps**2, delta)},
)
no_reuse = partial(
    mutant,
    "PLAL without reuse of labels",
    patch={labeling.rows_to_ask: lambda real, rows, queried: rows},
)
one_query_too_many = partial(
    mutant,
    "PLAL checks one point too many in each cell",
    patch={labeling.rows_to_check: lambda real, cells, q: real(cells, q + 1)},
)
one_axis = partial(
    mutant,
    "dyadic tree splits one axis only",
    patch={trees.split_axis: lambda real, previous, dimension: np.zeros_like(previous)},
)
narrowest_side = partial(
    mutant, "k-d tree cuts the narrowest side", patch={Forest._orient: _narrowest_side}
)
lowest_rank = partial(
    mutant,
    "tree cuts at its lowest sampled point, not the median",
    patch={Forest._fit: _lowest_rank},
)
one_direction = partial(
    mutant, "random-projection tree reuses one direction", patch={Forest._orient: _one_direction}
)

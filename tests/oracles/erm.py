"""Every labelling of small integer points by each class, straight from the class's definition."""

import itertools

import numpy as np
from hypothesis import strategies as st


def lattice_points(d, side, most):
    """Points with coordinates 0..side: so few places that copies and collinear triples abound."""
    point = st.tuples(*[st.integers(0, side)] * d)
    return st.lists(point, min_size=1, max_size=most).map(np.array)


def as_set(table):
    return set(map(tuple, np.asarray(table).tolist()))


def unions(first, second):
    return {tuple(a or b for a, b in zip(u, v, strict=True)) for u in first for v in second}


def constants(points):
    return {(label,) * len(points) for label in (False, True)}


def thresholds(points):
    return as_set([points[:, 0] >= cut for cut in range(points.max() + 2)])


def rectangles(points):
    """A labelling is a rectangle's when the box around its 1s holds no 0."""
    found = {(False,) * len(points)}
    for labels in itertools.product([False, True], repeat=len(points)):
        if any(labels):
            ones = points[list(labels)]
            found.add(tuple(((points >= ones.min(0)) & (points <= ones.max(0))).all(1).tolist()))
    return found


def two_intervals(points):
    return unions(rectangles(points), rectangles(points))


def halfspaces(points):
    """In integers. Each open cone of normals holds a sum of d edges, whose entries are minors."""
    n, d = points.shape
    side = int(points.max())
    reach = {1: 1, 2: 2 * side + 1, 3: 6 * side**2 + 1}[d]
    heights = points @ (np.indices((2 * reach + 1,) * d).reshape(d, -1) - reach)
    masks = {0}
    for cut in heights:
        masks.update(np.flatnonzero(np.bincount(2 ** np.arange(n) @ (heights >= cut))).tolist())
    return {tuple(bool(mask >> i & 1) for i in range(n)) for mask in masks}


def halfspace_unions(points):
    single = halfspaces(points)
    return unions(single, single)


def largest_shattered(rows):
    atoms = range(len(next(iter(rows))))
    return max(
        size
        for size in range(len(atoms) + 1)
        for subset in itertools.combinations(atoms, size)
        if len({tuple(row[i] for i in subset) for row in rows}) == 2**size
    )

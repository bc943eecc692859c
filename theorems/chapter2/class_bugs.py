"""Bugs in the hypothesis classes: their ERM, their error counts and their combinatorics.

A bug that needs a particular task brings it along as a pinned case.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from boundcheck import mutant, pin
from boundcheck.claims import Mutant
from boundcheck.impl import (
    Constants,
    FiniteClass,
    Halfspaces,
    HalfspaceUnions,
    HypothesisClass,
    Intervals,
    Rectangles,
    Thresholds,
    classes,
    hyperplanes,
    intervals,
    rectangles,
    tables,
)
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.strategies import Atoms
from boundcheck.theorems.chapter2.tasks import pac_task

Function = Callable[..., Any]


def _bug(name: str, real: Function, buggy: Function, P: Atoms, H: HypothesisClass) -> Mutant:
    return mutant(name, patch={real: buggy}, pinned=[pin(pac_task(P, H), trials=40)])


def _richest_runs(real: Function, gains: Floats, k: int) -> list[tuple[int, int]]:
    runs = sorted(real(gains, len(gains)), key=lambda run: -gains[run[0] : run[1]].sum())
    return sorted(runs[:k])


def _upwards_only(real: Function, H: Halfspaces, points: Floats, gains: Floats) -> Any:
    return Thresholds().erm(points, gains > 0, abs(gains)) if H.d == 1 else real(H, points, gains)


def _without_intercept(real: Function, frame: hyperplanes.Frame, labels: Bools) -> Any:
    found = real(frame, labels)
    return found and hyperplanes.Halfspace(found.normal, 0.0, (0.0,) * len(found.normal))


def _one_halfspace(real: Function, H: HalfspaceUnions, points: Floats, gains: Floats) -> Any:
    return Halfspaces(H.d).erm(points, gains > 0, abs(gains))


def _slab(real: Function, H: Rectangles, points: Floats, gains: Floats) -> Any:
    box = real(H, points, gains)
    return rectangles.Rectangle((*box.low[:-1], -np.inf), (*box.high[:-1], np.inf))


def _false_positives_only(real: Function, table: Bools, zeros: Floats, ones: Floats) -> Any:
    return real(table, zeros, 0 * ones)


_LINE = [0, 0.5, 1]
_STEP = Atoms(_LINE, None, [0, 1, 1])
_BUMP = Atoms([[0.0, 0.0], [0.5, 0.5], [1.0, 1.0]], None, [0, 1, 0])

CUT_ON_A_POINT = _bug(
    "threshold placed on the last 0 instead of after it",
    intervals.cuts_between,
    lambda real, line: np.append(-np.inf, line),
    _STEP,
    Thresholds(),
)
UNBOUNDED_AXIS = _bug(
    "rectangle ERM that leaves the last axis unbounded",
    Rectangles._erm,
    _slab,
    Atoms([[0.0, 0.0], [0, 0.5], [0, 1.0]], None, [0, 1, 0]),
    Rectangles(2),
)
UPWARD_RAYS = _bug(
    "halfspace ERM that tries one orientation",
    Halfspaces._erm,
    _upwards_only,
    _STEP.relabel([1, 1, 0]),
    Halfspaces(1),
)
NO_INTERCEPT = _bug(
    "halfspace ERM that drops the intercept",
    hyperplanes.separate,
    _without_intercept,
    _BUMP.relabel([0, 0, 1]),
    Halfspaces(2),
)
ONE_HALFSPACE = _bug(
    "union ERM that fits one halfspace",
    HalfspaceUnions._erm,
    _one_halfspace,
    _STEP.relabel([1, 0, 1]),
    HalfspaceUnions(1),
)
LAST_ROW_SKIPPED = _bug(
    "table ERM that skips the last hypothesis",
    classes.best_row,
    lambda real, table, gains: real(table[: max(len(table) - 1, 1)], gains),
    _STEP,
    FiniteClass(_LINE, [[0, 0, 0], [1, 1, 1], [0, 1, 1]]),
)
IGNORES_WEIGHTS = _bug(
    "ERM that ignores weights",
    classes.tally,
    lambda real, points, y, weights: real(points, y, None),
    Atoms(_LINE, [1, 1, 8], [1, 1, 0]),
    Thresholds(),
)
GREEDY_INTERVALS = _bug(
    "interval ERM that never bridges a 0",
    intervals.best_runs,
    _richest_runs,
    Atoms(_LINE, [4, 1, 4], [1, 0, 1]),
    Intervals(),
)
BOUNDING_BOX = _bug(
    "rectangle ERM that encloses every 1",
    Rectangles._erm,
    lambda real, H, points, gains: rectangles.enclose(points, gains > 0),
    Atoms(_BUMP.points, [1, 4, 1], [1, 0, 1]),
    Rectangles(2),
)
UNWEIGHTED_SWEEP = _bug(
    "halfplane sweep that counts points instead of weight",
    hyperplanes.best_halfplane,
    lambda real, points, gains, flat: real(points, np.sign(gains), flat),
    Atoms(
        [[0.0, 0], [0.2, 0], [0.4, 0], [0.8, 0], [1.0, 0], [0, 1.0]],
        [1, 1, 9, 9, 1, 1],
        [1, 1, 0, 1, 0, 1],
    ),
    Halfspaces(2),
)
ONE_SIDED_ERROR = _bug(
    "empirical error that misses false negatives",
    tables.empirical_risks,
    _false_positives_only,
    _STEP,
    Thresholds(),
)
REPEATS_COUNT_ONCE = _bug(
    "empirical error that counts a repeated point once",
    tables.empirical_risks,
    lambda real, table, zeros, ones: real(table, np.sign(zeros), np.sign(ones)),
    Atoms(_LINE, [1, 1, 8], [1, 1, 0]),
    Constants(),
)

SHORT_SAUER_SUM = mutant(
    "Sauer's sum stops one term early",
    patch={tables.sauer_bound: lambda real, m, dimension: real(m, dimension - 1)},
)
HOMOGENEOUS_GROWTH = mutant(
    "growth of halfspaces without the intercept",
    patch={Halfspaces._growth: lambda real, H, m: 2 * tables.sauer_bound(m - 1, H.d - 1)},
)
FIRST_POINTS_GROWTH = mutant(
    "growth of a table from its first points only",
    patch={FiniteClass._growth: lambda real, H, m: len(H.behaviours(H.domain[:m]))},
)


def _greedy_dimension(real: Function, table: Bools) -> int:
    kept: list[int] = []
    for atom in range(table.shape[1]):
        kept += [atom] * tables.shatters(table, [*kept, atom])
    return len(kept)


GREEDY_DIMENSION = mutant(
    "VC dimension by greedy search",
    patch={tables.vc_dimension: _greedy_dimension},
    pinned=[
        {
            "hypotheses": FiniteClass(
                range(4), [[int(n == 0), n % 2, n // 2 % 2, n // 4] for n in range(8)]
            ),
            "points": [0, 1, 2, 3],
        }
    ],
)
SHATTERS_BY_COUNT = mutant(
    "shattering that counts repeated labellings",
    patch={tables.shatters: lambda real, table, atoms: len(table) >= 2 ** len(set(atoms))},
)
NO_EMPTY_INTERVAL = mutant(
    "interval labellings without the empty one",
    patch={Intervals._behaviours: lambda real, H, points: real(H, points)[1:]},
)

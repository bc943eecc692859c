"""Affine halfspaces and unions of two, with ERM that is exact or refuses."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, check_count
from .classes import Hypothesis, HypothesisClass, best_row
from .hyperplanes import Frame, Halfspace, best_halfplane, linear_labellings, realize, separate
from .intervals import Intervals, Thresholds, best_runs, cuts_between, prefix_sums
from .tables import check_size, combine, distinct_labellings, sauer_bound

__all__ = ["Halfspace", "HalfspaceUnion", "HalfspaceUnions", "Halfspaces"]

MAX_UNION_LABELLINGS = 10_000


@dataclass(frozen=True)
class HalfspaceUnion(Hypothesis):
    first: Halfspace
    second: Halfspace

    def _predict(self, points: Floats) -> Bools:
        return self.first.predict(points) | self.second.predict(points)


def _ray(cut: float, upwards: bool) -> Halfspace:
    """The points of a line from the cut upwards, or all the others."""
    if upwards:
        return Halfspace((1.0,), float(cut), (0.0,))
    return Halfspace((-1.0,), -math.nextafter(cut, -math.inf), (0.0,))


@dataclass(frozen=True)
class Halfspaces(HypothesisClass):
    """Affine halfspaces in d dimensions."""

    d: int

    def __post_init__(self) -> None:
        check_count(self.d, "d")

    @property
    def vc_dimension(self) -> int:
        return self.d + 1

    def _growth(self, m: int) -> int:
        return 2 * sauer_bound(m - 1, self.d)  # Cover's count for points in general position.

    def _behaviours(self, points: Floats) -> Bools:
        if self.d == 1:
            rays = Thresholds().behaviours(points)
            return np.concatenate([rays, ~rays])
        frame = Frame(points)
        return distinct_labellings(linear_labellings(frame.directions(), frame.flat))

    def _erm(self, points: Floats, gains: Floats) -> Halfspace:
        if self.d == 1:
            below = prefix_sums(gains)
            upwards = bool(below[-1] - below.min() >= below.max())
            cut = below.argmin() if upwards else below.argmax()
            return _ray(cuts_between(points[:, 0])[cut], upwards)
        frame = Frame(points)
        if found := separate(frame, gains > 0):
            return found
        varying = frame.scaled[:, np.isfinite(frame.spread)]
        if varying.shape[1] == 1:
            labels = Halfspaces(1).erm(varying, gains > 0, np.abs(gains)).predict(varying)
        elif varying.shape[1] == 2:
            labels = best_halfplane(varying, gains, frame.flat)
        else:
            try:
                table = self._behaviours(points)
            except ValueError as error:
                raise ValueError(f"No halfspace separates the labels. {error}") from None
            labels = table[best_row(table, gains)]
        return realize(frame, labels)


@dataclass(frozen=True)
class HalfspaceUnions(HypothesisClass):
    """Unions of two affine halfspaces in d dimensions.

    The VC dimension is 2 on a line and 5 in the plane: the 0s form a convex set, so shattered
    points are in convex position, where each halfplane takes one arc. Above that it is a bound.
    """

    d: int

    def __post_init__(self) -> None:
        check_count(self.d, "d")

    @property
    def vc_is_exact(self) -> bool:
        return self.d <= 2

    @property
    def vc_dimension(self) -> int:
        if self.vc_is_exact:
            return {1: 2, 2: 5}[self.d]
        return next(m for m in itertools.count(self.d) if self._pairs(m + 1) < 2 ** (m + 1))

    def _pairs(self, m: int) -> int:
        return math.comb(Halfspaces(self.d).growth(m) + 1, 2)

    def _growth(self, m: int) -> int:
        return min(super()._growth(m), self._pairs(m))

    def _behaviours(self, points: Floats) -> Bools:
        if self.d == 1:
            return ~Intervals().behaviours(points)
        table = Halfspaces(self.d).behaviours(points)
        return combine(np.logical_or, table, table)

    def _erm(self, points: Floats, gains: Floats) -> HalfspaceUnion:
        if self.d == 1:
            cuts, (start, stop) = cuts_between(points[:, 0]), [*best_runs(-gains, 1), (0, 0)][0]
            return HalfspaceUnion(_ray(cuts[start], False), _ray(cuts[stop], True))
        frame = Frame(points)
        if found := separate(frame, gains > 0):
            return HalfspaceUnion(found, found)
        table = Halfspaces(self.d).behaviours(points)
        check_size(len(table), MAX_UNION_LABELLINGS, "ERM for unions", "halfspace labellings")
        # The best pair leaves out the least gain.
        outside = (~table).astype(float)
        blocks = np.array_split(outside * gains, 1 + len(table) // 256)
        first = np.concatenate([(block @ outside.T).min(axis=1) for block in blocks]).argmin()
        second = (outside @ (outside[first] * gains)).argmin()
        return HalfspaceUnion(realize(frame, table[first]), realize(frame, table[second]))

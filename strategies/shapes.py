"""Uniform points in the cube, labelled by a halfspace, a ball or a checkerboard."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from boundcheck.impl import Halfspaces, HypothesisClass
from boundcheck.impl.arrays import Floats, as_numbers, check_count
from boundcheck.impl.hyperplanes import Halfspace

from .checks import check_range
from .continuous import Continuous, unwrap
from .interface import Classifier


@dataclass(eq=False)
class LinearSeparator(Continuous):
    """Label 1 where normal·(x − centre of the cube) > offset. φ(λ) = min(1, Cλ), an upper bound."""

    normal: tuple[float, ...] = (1,)
    offset: float = 0.0

    def __post_init__(self) -> None:
        self._normal = as_numbers(self.normal, "normal")
        if self._normal.ndim != 1 or not self._normal.any():
            raise ValueError(f"normal must be a vector that is not zero, got {self.normal!r}")
        self.normal = tuple(np.asarray(self.normal).tolist())
        self.dimension = len(self.normal)
        reach = np.abs(self._normal).sum() / 2
        check_range(self.offset, "offset", -reach, reach, "()")
        self._level = self.offset + self._normal.sum() / 2
        super().__post_init__()

    def best_error(self, hypotheses: HypothesisClass) -> float:
        if hypotheses == Halfspaces(self.dimension):
            return self.bayes_error
        return super().best_error(hypotheses)

    def error(self, classifier: Classifier) -> float:
        rule = unwrap(classifier)
        if not (
            isinstance(rule, Halfspace) and self.dimension == 2 == np.count_nonzero(rule.normal)
        ):
            return super().error(classifier)
        truth = np.append(self._normal, -self._level)
        guess = np.append(rule.normal, -rule.offset - np.dot(rule.normal, rule.origin))
        return self.noise + self._contrast * (_area(truth, -guess) + _area(-truth, guess))

    def _rule(self, X: Floats) -> Floats:
        return np.asarray(X @ self._normal > self._level, dtype=float)

    def _phi(self, lam: float) -> float:
        # The slab within λ of the plane; normal·x has density at most 1 / max|normal|.
        return 2 * lam * math.hypot(*self.normal) / max(map(abs, self.normal))

    def _radii(self, X: Floats) -> Floats:
        # The closest point of the plane inside the cube is clip(x − t·normal) for some t.
        reach = np.full(X.shape[:-1], 1 / np.abs(self._normal[self._normal != 0]).min())
        low, high = -reach, reach
        for _ in range(60):
            middle = (low + high) / 2
            closest = np.clip(X - middle[..., None] * self._normal, 0, 1)
            above = closest @ self._normal > self._level
            low, high = np.where(above, middle, low), np.where(above, high, middle)
        return np.asarray(np.linalg.norm(closest - X, axis=-1))

    def _ones(self, low: Floats, high: Floats) -> Floats:
        if self.dimension == 1:
            cut = np.clip(self._level / self._normal, low, high)
            return np.ravel(high - cut if self.normal[0] > 0 else cut - low)
        spans = (high - low) * self._normal
        slack = self._level - low @ self._normal - np.minimum(spans, 0).sum(axis=1)
        below = [_share_below(abs(span), room) for span, room in zip(spans, slack, strict=True)]
        return np.asarray(self._mass(low, high) * (1 - np.array(below)))

    def _cuts(self) -> list[float] | None:
        return None if any(self.normal[1:]) else [self._level / self.normal[0]]


def _area(*sides: Floats) -> float:
    """The area of the unit square's part in which side·(x, y, 1) ≥ 0 for every side."""
    polygon = list(np.array([[0.0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]]))
    for side in sides:
        edges, polygon = pairwise(polygon + polygon[:1]), []
        for a, b in edges:
            polygon += [a] if a @ side >= 0 else []
            if (a @ side >= 0) != (b @ side >= 0):
                polygon.append(a + (b - a) * (a @ side) / (a @ side - b @ side))
    return float(
        abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise(polygon + polygon[:1]))) / 2
    )


def _share_below(spans: Floats, level: float) -> float:
    """Pr[spans·U ≤ level] for U uniform in the cube. In fractions, as the terms nearly cancel."""
    sides = [Fraction(span) for span in spans if span]
    corners = [(Fraction(level), 1)]
    for side in sides:
        corners += [(rest - side, -sign) for rest, sign in corners if rest > side]
    volume = sum(sign * rest ** len(sides) for rest, sign in corners if rest > 0)
    return float(volume / (math.factorial(len(sides)) * math.prod(sides)))


@dataclass(eq=False)
class Ball(Continuous):
    """Label 1 within `radius` of the centre of the cube.

    φ(λ) is the volume of the shell within λ of the sphere: exact while that lies in the cube.
    """

    radius: float = 0.25
    dimension: int = 1

    def __post_init__(self) -> None:
        check_range(self.radius, "radius", 0, 0.5, "()")
        super().__post_init__()

    def _volume(self, radius: float) -> float:
        half = self.dimension / 2
        return float((math.pi * radius**2) ** half / math.gamma(half + 1))

    def _rule(self, X: Floats) -> Floats:
        shifted = X - 0.5
        return np.asarray(np.einsum("...i,...i", shifted, shifted) <= self.radius**2, dtype=float)

    def _phi(self, lam: float) -> float:
        return self._volume(self.radius + lam) - self._volume(max(self.radius - lam, 0))

    def _radii(self, X: Floats) -> Floats:
        return np.asarray(abs(np.linalg.norm(X - 0.5, axis=-1) - self.radius))

    def _ones(self, low: Floats, high: Floats) -> Floats:
        left, right = 0.5 - self.radius, 0.5 + self.radius
        if self.dimension == 1:
            return np.ravel(high.clip(left, right) - low.clip(left, right))
        if (low <= left).all() and (high >= right).all():
            return np.full(len(low), self._volume(self.radius))
        raise NotImplementedError("a box that cuts a ball has no exact mass; use estimate_error")

    def _cuts(self) -> list[float] | None:
        return [0.5 - self.radius, 0.5 + self.radius] if self.dimension == 1 else None


@dataclass(eq=False)
class Checkerboard(Continuous):
    """`cells` cubes a side with alternating labels, and empty strips `margin` wide between them.

    With a margin these are separated clusters, and the labels are (1/margin)-Lipschitz. φ is exact.
    """

    cells: int = 2
    dimension: int = 1
    margin: float = 0.0

    def __post_init__(self) -> None:
        check_count(self.cells, "cells", least=2)
        check_range(self.margin, "margin", 0, 1 / (self.cells - 1), "[)")
        self._period = (1 + self.margin) / self.cells
        self._width = self._period - self.margin
        super().__post_init__()

    @property
    def lipschitz(self) -> float:
        return self._contrast / self.margin if self.margin else math.inf

    def _quantile(self, U: Floats) -> Floats:
        X = U * self.cells
        return X * self._width + np.floor(X) * self.margin

    def _locate(self, X: Floats) -> tuple[Floats, Floats]:
        """On each axis, the nearest cell and the position in it."""
        cell = np.floor((X + self.margin / 2) / self._period).clip(0, self.cells - 1)
        return cell, (X - cell * self._period).clip(0, self._width)

    def _rule(self, X: Floats) -> Floats:
        cell = ((X + self.margin / 2) / self._period).astype(np.int32).clip(0, self.cells - 1)
        return np.asarray(sum(np.moveaxis(cell, -1, 0)) & 1, dtype=float)

    def _phi(self, lam: float) -> float:
        depth = max(lam - self.margin, 0) / self._width
        share = min(2 * (self.cells - 1) * depth, self.cells - 2 + 2 * depth) / self.cells
        return 1.0 if share >= 1 else -math.expm1(self.dimension * math.log1p(-share))

    def _radii(self, X: Floats) -> Floats:
        cell, position = self._locate(X)
        left = np.where(cell > 0, position, np.inf)
        right = np.where(cell < self.cells - 1, self._width - position, np.inf)
        return np.asarray(np.minimum(left, right).min(axis=-1) + self.margin)

    def _cdf(self, X: Floats) -> Floats:
        cell, position = self._locate(X)
        return (cell + position / self._width) / self.cells

    def _ones(self, low: Floats, high: Floats) -> Floats:
        def even_less_odd(X: Floats) -> Floats:
            return (1 - abs(self._cdf(X) * self.cells % 2 - 1)) / self.cells

        surplus = (even_less_odd(high) - even_less_odd(low)).prod(axis=1)
        return np.asarray((self._mass(low, high) - surplus) / 2)

    def _cuts(self) -> list[float] | None:
        walls = [i * self._period - self.margin / 2 for i in range(1, self.cells)]
        return walls if self.dimension == 1 else None

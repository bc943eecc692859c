"""Can PLAL with the printed query numbers fail more often than δ, at δ ≤ 0.1? (Theorem 62)

    python benchmarks/plal_small_delta.py

Nothing is simulated. Three searches print the largest failure probability over δ that they find:
on small samples, on huge samples with a few atoms, and on huge samples with many decoys. The first
two are local searches from seeded starts, so a ratio below 1 there is evidence, not proof.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from decimal import Decimal, localcontext

import numpy as np
from scipy.optimize import minimize
from scipy.special import comb, softmax

from boundcheck import floor
from boundcheck.impl import printed_query_numbers
from boundcheck.impl.arrays import Floats
from boundcheck.strategies import Atoms
from boundcheck.theorems.chapter6.plal_failure_law import Cell, dyadic_tree, failure_bracket
from boundcheck.theorems.chapter6.plal_small_delta import COUNTEREXAMPLE, WORST_FOUND, decoys

HUGE = 10**30
# Atoms on the line, by the dyadic trees that they make: a pair, a chain, two pairs, and so on.
SHAPES = [
    [0, 0.5],
    [0, 0.25, 0.5],
    [0, 0.25, 0.5, 0.75],
    [0, 0.125, 0.25, 0.5],
    [0, 0.125, 0.25, 0.5, 0.75],
    [0, 0.25, 0.5, 0.625, 0.75, 0.875],
]


def mistake_law(P: Atoms, m: int, epsilon: float, delta: float) -> Floats:
    """The exact probabilities of 0, 1, …, m mistakes on a sample of m points."""
    roots = np.exp(-2j * np.pi * np.arange((m + 1) // 2 + 1) / (m + 1))
    counts = np.arange(m + 1)

    def binomial(size: int, share: float) -> Floats:
        n, k = np.ogrid[: size + 1, : size + 1]
        return comb(n, k) * share**k * (1 - share) ** np.maximum(n - k, 0)

    def transforms(cell: Cell, level: int, most: int) -> np.ndarray:
        """E[root^mistakes] at [b, z, r]: z ≤ `most` points of label b, then r ≤ m − z more."""
        if not cell.children:
            return np.ones((2, most + 1, m + 1, len(roots)), complex)
        q, total = min(printed_query_numbers(level, epsilon, delta), m), sum(cell.masses)
        left, right = (transforms(child, level + 1, q) for child in cell.children)
        rest_left = binomial(m, sum(cell.children[0].masses) / total)
        split = np.zeros_like(left)
        for b in (0, 1):
            first_left = binomial(q, cell.children[0].masses[b] / cell.masses[b])
            for j in range(q + 1):
                for i in range(m + 1 - j):
                    odds = np.outer(first_left[j:, j], rest_left[i : m + 1 - j, i])[..., None]
                    both = left[b, j, i] * right[b, : q + 1 - j, : m + 1 - j - i]
                    split[b, j:, i : m + 1 - j] += odds * both
        result = split[:, : most + 1].copy()
        for b in (0, 1):
            share = cell.masses[b] / total
            declared = (share + (1 - share) * roots) ** counts[: m + 1 - q, None]
            change = declared - split[b, q, : m + 1 - q]
            for z in range(most + 1):
                result[b, z, q - z : m + 1 - z] += share ** (q - z) * change
            result[1 - b, 0, q:] += share**q * change
        return result

    return np.fft.irfft(transforms(dyadic_tree(P), 0, 0)[0, 0, m], m + 1)


def decoy_lower_limit(
    epsilon: float, count: int, ones: float, room: float, spare: float, delta: float, m: int
) -> Decimal:
    """A lower limit on the failure probability for `decoys`, in closed form and to 50 digits.

    It shares nothing with the recursions. `count` is a power of two. These events are disjoint:
    the root sees label 0 only; or, for one decoy, the root sees that decoy while every cell beside
    the path to it sees label 0 only. Each mislabels all of label 1 but for one decoy at most.
    """
    with localcontext(prec=50):
        eps, ones_, room_, spare_ = (Decimal(str(x)) for x in (epsilon, ones, room, spare))
        decoy, depth = eps * ones_ / count, count.bit_length()
        main, missed = eps + (1 + spare_ - count) * decoy, eps + spare_ * decoy
        q = [math.ceil((4**k / Decimal(str(delta))).ln() / eps) for k in range(depth + 1)]
        density = count * decoy / room_
        overlooked = (1 - main / (1 - room_)) ** q[1] * (1 - density) ** sum(q[2:])
        events = (1 - missed - decoy) ** q[0] + count * (1 - (1 - decoy) ** q[0]) * overlooked
        # Less the chance that a cell on a path sees label 1 only, or that too few are missed.
        all_ones = (missed + decoy) ** q[0] + 2 * count * density ** q[1]
        too_few = count * (-m * (missed - eps) ** 2 / (2 * missed)).exp()
        return events - all_ones - too_few


def layouts() -> Iterator[tuple[list[float], tuple[int, ...]]]:
    """Each shape with each labelling that keeps its deepest pair mixed, up to swapping labels."""
    for places in SHAPES:
        for rest in itertools.product((0, 1), repeat=len(places) - 2):
            yield places, (0, 1, *rest)


def climb(ratio: Callable[[Floats], float], start: Floats, steps: int) -> tuple[float, Floats]:
    simplex = np.vstack([start, start + 0.5 * np.eye(len(start))])
    options = {"maxfev": steps, "initial_simplex": simplex, "xatol": 1e-9, "fatol": 1e-10}
    best = minimize(lambda x: -ratio(x), start, method="Nelder-Mead", options=options)
    return -best.fun, best.x


def best_atoms(
    failure: Callable[[Atoms], float], epsilon: float, starts: int, steps: int, climbs: int
) -> tuple[float, Atoms]:
    """Try seeded weights on every layout, with label 1 a little over ε, and climb from the best."""
    rng, tried = np.random.default_rng(0), []
    for places, labels in layouts():
        ones, options = np.array(labels) > 0, []
        for _ in range(starts):
            weights = rng.dirichlet(np.full(len(places), 0.5)) + 1e-6
            share = epsilon + (1 - epsilon) * min(epsilon, 0.4) * rng.random() ** 2
            weights /= np.where(
                ones, weights[ones].sum() / share, weights[~ones].sum() / (1 - share)
            )
            options.append(Atoms(places, weights, labels))
        tried.append(max(((failure(P), P) for P in options), key=lambda pair: pair[0]))

    def improved(P: Atoms) -> tuple[float, Atoms]:
        def weighted(x: Floats) -> Atoms:
            return Atoms(P.points, softmax(np.append(0, x)), P.labels)

        value, x = climb(
            lambda x: failure(weighted(x)), np.log(P.weights[1:] / P.weights[0]), steps
        )
        return value, weighted(x)

    chosen = [tried[0], *sorted(tried[1:], key=lambda pair: -pair[0])[:climbs]]
    return max((improved(P) for _, P in chosen), key=lambda pair: pair[0])


def show(ratio: float, setting: str, P: Atoms) -> None:
    ones = P.weights @ P.labels
    print(f"  {ratio:.6f}  {setting}, {len(P)} atoms, label 1 on {ones:.6g}", flush=True)


def small_samples() -> None:
    print("Small samples. Any mistake needs m > q₀, so εm > ln 10 and a failure takes three.")
    for m, allowed in ((10, 4), (12, 4), (12, 5), (20, 4), (20, 6), (20, 9), (32, 6), (32, 14)):
        # The hardest ε and δ: one more mistake is only just over ε, and q₀ needs no rounding.
        epsilon = (allowed + 0.999) / m
        delta = math.exp(-epsilon * math.ceil(math.log(10) / epsilon))

        def ratio(P: Atoms, m: int = m, eps: float = epsilon, delta: float = delta) -> float:
            return float(mistake_law(P, m, eps, delta)[floor(eps * m) + 1 :].sum() / delta)

        value, P = best_atoms(ratio, epsilon, starts=2, steps=40, climbs=2)
        show(value, f"m = {m}, ε = {epsilon:.4f}, δ = {delta:.4f}", P)


def few_atoms() -> None:
    print("Huge samples, up to six atoms. δ = 0.1, and ε = ln(10)/q₀ wastes nothing on rounding.")
    for q in (5, 6, 8, 24, 231, 23026):
        epsilon = math.log(10) / q

        def ratio(P: Atoms, epsilon: float = epsilon) -> float:
            return failure_bracket(P, HUGE, epsilon, 0.1, printed_query_numbers)[0] / 0.1

        value, P = best_atoms(ratio, epsilon, starts=20, steps=300, climbs=8)
        show(value, f"ε = {epsilon:.4g}", P)


def best_decoys(epsilon: float, delta: float, count: int) -> Atoms:
    """Climb on the closed form, which is much faster than the recursion."""

    def shape(x: Floats) -> tuple[float, float]:
        ones, room = np.exp(x).clip([1e-5, 0.01], [0.2, 0.9])
        return float(f"{ones:.4g}"), float(f"{room:.4g}")

    def ratio(x: Floats) -> float:
        return float(decoy_lower_limit(epsilon, count, *shape(x), 0.001, delta, HUGE)) / delta

    _, x = climb(ratio, np.log([0.003 / math.log(1 / delta), 0.1]), 100)
    return decoys(epsilon, count, *shape(x), 0.001)


def many_decoys() -> None:
    print("Huge samples, with decoys. The root's failure and those of deeper cells add up.")
    settings = [(0.1, 1e-6, count) for count in (4, 8, 16, 32, 64, 128)]
    settings += [(0.1, math.log(10) / q, 64) for q in (2303, 9211, 11513, 23026)]
    settings += [(delta, 1e-6, 64) for delta in (0.05, 0.01, 0.001, 1e-6)]
    for delta, epsilon, count in settings:
        P = best_decoys(epsilon, delta, count)
        low, _ = failure_bracket(P, HUGE, epsilon, delta, printed_query_numbers)
        print(f"  {low / delta:.6f}  δ = {delta}, {P}", flush=True)


def pinned_cases() -> None:
    for case in (COUNTEREXAMPLE, WORST_FOUND):
        low, high = failure_bracket(**case, query_numbers=printed_query_numbers)
        print(f"Pinned: {case}\n  fails with a probability in [{low:.10f}, {high:.10f}]")


if __name__ == "__main__":
    small_samples()
    few_atoms()
    many_decoys()
    pinned_cases()

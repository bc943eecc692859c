"""Realistic bugs in weight ratios, d_A, ε-nets and HΔH. Each call makes a mutant."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from boundcheck import mutant
from boundcheck.claims import Mutant
from boundcheck.impl import (
    a_distance,
    is_approximation,
    is_net,
    symmetric_differences,
    weight_ratio,
    weight_ratio_estimate,
)
from boundcheck.impl.arrays import Bools, Floats
from boundcheck.impl.discrepancy import heavy_sets, set_masses, shrunk_ratios
from boundcheck.impl.tables import as_table, combine


def bug(name: str, function: Any, buggy: Callable[..., Any]) -> Callable[..., Mutant]:
    return partial(mutant, name, patch={function: buggy})


def _inverted(real: Any, source: Any, target: Any, *rest: Any) -> Any:
    return real(target, source, *rest)


def _unsampled_skipped(
    _: Any, source: Any, target: Any, sets: Any, eta: float, epsilon: float
) -> Any:
    p, q = set_masses(source, target, sets)
    counted = heavy_sets(q, eta) & (p > 0)
    return np.where(counted, shrunk_ratios(p, q, epsilon), np.inf).min(axis=-1)


def _averaged(_: Any, source: Any, target: Any, sets: Any = None, eta: float = 0) -> Any:
    p, q = set_masses(source, target, sets)
    counted = heavy_sets(q, eta)
    return np.mean(p[counted] / q[counted]) if counted.any() else np.inf


def _one_sided(_: Any, source: Any, target: Any, sets: Any) -> Floats:
    return np.asarray(np.subtract(*set_masses(source, target, sets)).max(axis=-1))


def _right_on_average(_: Any, sample: Any, distribution: Any, sets: Any, epsilon: float) -> Bools:
    gaps = np.subtract(*set_masses(sample, distribution, sets))
    return np.asarray(abs(gaps).mean(axis=-1) <= epsilon)


inverted_ratio = bug("weight ratio of target over source", weight_ratio, _inverted)
averaged_ratio = bug("weight ratio averages over the sets", weight_ratio, _averaged)
unsampled_sets_skipped = bug(
    "weight-ratio estimate skips sets that the source misses",
    weight_ratio_estimate,
    _unsampled_skipped,
)
plain_estimate = bug(
    "weight-ratio estimate without its ε",
    weight_ratio_estimate,
    lambda _, source, target, sets, eta, epsilon: weight_ratio(source, target, sets, eta),
)
estimate_without_eta = bug(
    "weight-ratio estimate counts sets lighter than η",
    weight_ratio_estimate,
    lambda real, source, target, sets, eta, epsilon: real(
        source, target, sets, 1.000001 * epsilon, epsilon
    ),
)
numerator_only = bug(
    "weight-ratio estimate moves only the source mass",
    shrunk_ratios,
    lambda _, source, target, epsilon: (source - epsilon) / target,
)
doubled_allowance = bug(
    "weight-ratio estimate moves each mass by 2ε",
    shrunk_ratios,
    lambda real, source, target, epsilon: real(source, target, 2 * epsilon),
)
one_sided_distance = bug("d_A without the absolute value", a_distance, _one_sided)
atomwise_distance = bug(
    "d_A over single points instead of the sets",
    a_distance,
    lambda real, source, target, sets: real(source, target, None),
)
average_approximation = bug(
    "ε-approximation is only right on average", is_approximation, _right_on_average
)
strict_net = bug(
    "ε-net may miss a set of mass exactly ε",
    is_net,
    lambda real, sample, distribution, sets, epsilon: real(
        sample, distribution, sets, epsilon * (1 + 1e-6)
    ),
)
atomwise_net = bug(
    "ε-net meets heavy points instead of heavy sets",
    is_net,
    lambda real, sample, distribution, sets, epsilon: real(sample, distribution, None, epsilon),
)
class_for_differences = bug("H in place of HΔH", symmetric_differences, lambda _, H: as_table(H))
unions_for_differences = bug(
    "HΔH takes unions",
    symmetric_differences,
    lambda _, H: combine(np.logical_or, as_table(H), as_table(H)),
)
one_sided_differences = bug(
    "HΔH takes one-sided differences",
    symmetric_differences,
    lambda _, H: combine(np.greater, as_table(H), as_table(H)),
)

"""A fast part of benchmarks/search_power.py."""

import numpy as np
import pytest
from textbook import FACTS, false_share, scaled, windowed

from boundcheck import check


def names(fact):
    return fact.name


@pytest.mark.parametrize("fact", FACTS, ids=names)
def test_a_facts_formula_against_its_sampler(fact):
    rng = np.random.default_rng(0)
    points = fact.points(rng, 300)
    truths = fact.truth(**points)
    assert np.all(truths <= fact.bound(**points) * (1 + 1e-9))
    for index in np.argsort(truths)[[200, -1]]:
        case = {name: values[index] for name, values in points.items()}
        observed = fact.trial(rng, 40_000, **case).mean()
        assert abs(observed - truths[index]) <= 5 * np.sqrt(truths[index] / 40_000) + 1e-4


@pytest.mark.parametrize("fact", FACTS[::5], ids=names)
def test_a_true_fact_stands_and_its_slightly_false_variants_fall(fact):
    assert check(fact.claim(), store=None).verdict == "supported"
    for variant in filter(None, (scaled(fact, 0.01), windowed(fact, 0.01))):
        assert 0.005 < false_share(variant) < 0.012
        assert check(variant.claim(), store=None).verdict == "refuted"

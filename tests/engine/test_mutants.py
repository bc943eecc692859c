import pytest
from hypothesis import strategies as st

from boundcheck import always, best_constant, check, claim, exact, mutant, probability, sampled
from boundcheck.mutants import attempt
from boundcheck.settings import Settings


def smallest(rng, trials, n):
    return rng.random((trials, n)).min(axis=1)


class Die:
    def sides(self):
        return 6

    @staticmethod
    def count():
        return 1


def tail_claim(*mutants, limit=0.5):
    @claim("Test", given={"n": st.integers(2, 4)}, mutants=mutants)
    def tail(n, scale=1):
        return probability(sampled(lambda r, k: scale * smallest(r, k, n)) > limit) <= 0.3

    return tail


def run(checked):
    return attempt(checked, checked.mutants[0], Settings(0))


@pytest.mark.parametrize(
    ("broken", "kind", "caught"),
    [
        (mutant("m", patch={smallest: lambda real, r, k, n: real(r, k, n - 1)}), "bug", True),
        (mutant("m", patch={smallest: lambda real, r, k, n: real(r, k, n + 1)}), "bug", False),
        (mutant("m", scale=1.3), "bug", True),
        (mutant("m", given={"n": st.integers(1, 4)}), "hypothesis", True),
        (mutant("m", tighten=1.3), "bound", True),
        (mutant("m", tighten=1.1), "bound", False),
        (mutant("m", tighten_limit=1.3), "bound", True),
    ],
)
def test_mutants_are_caught_when_they_break_the_bound(broken, kind, caught):
    result = run(tail_claim(broken))
    assert (result.kind, result.caught) == (kind, caught)
    assert check(tail_claim(), store=None).verdict == "supported"


@pytest.mark.parametrize("method", [Die.sides, Die.count])
def test_a_method_is_patched_and_restored(method):
    @claim("Test", mutants=[mutant("m", patch={method: lambda real, *die: real(*die) + 1})])
    def six():
        return exact(Die().sides() * Die().count()) <= 6

    assert run(six).caught and Die().sides() * Die().count() == 6


@pytest.mark.parametrize(
    ("checked", "why"),
    [
        (tail_claim(mutant("m", patch={smallest: lambda *_: 1 / 0})), "ZeroDivisionError"),
        (tail_claim(mutant("m", patch={Die.sides: lambda *_: 1})), "Die.sides was never called"),
        (tail_claim(mutant("m", scale=1.01), limit=0.1), "fails without it too"),
    ],
)
def test_a_catch_must_be_the_mutants_doing(checked, why):
    result = run(checked)
    assert not result.caught and why in result.detail


def test_best_constant_against_exact():
    constant = best_constant(tail_claim())
    assert 0.3 / 0.25 <= constant.factor < 1.25 and constant.case.params == {"n": 2}

    lower = claim("Test")(lambda: probability(lambda r, k: r.random(k) < 0.995) >= 0.99)
    assert 2 <= best_constant(lower).factor < 2.3
    assert best_constant(claim("Test")(lambda: exact(3) <= 2)).factor == pytest.approx(2 / 3, 1e-3)
    every = claim("Test")(lambda: always(sampled(lambda r, k: r.random(k)) <= 4))
    assert best_constant(every).factor == pytest.approx(4, 0.01)


def test_where_nothing_fails_the_limit_is_tightened():
    constant = best_constant(tail_claim(limit=2))
    assert constant.of == "limit" and 1 <= constant.factor / (2 / (1 - 0.3**0.5)) < 1.03

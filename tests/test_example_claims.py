import pytest
from projects import ROOT

from boundcheck import check
from boundcheck.discovery import claims_in, load
from boundcheck.mutants import attempt
from boundcheck.settings import Settings


@pytest.mark.parametrize("name", ["perceptron", "ucb", "laplace"])
def test_an_example_is_supported_and_catches_its_mutant(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")  # restores sys.path, which `load` extends
    [claim] = claims_in(load(ROOT / "examples" / f"{name}.py"))
    assert check(claim, store=None).verdict == "supported"
    assert attempt(claim, claim.mutants[0], Settings(0)).caught

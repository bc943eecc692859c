"""Theorems as executable specifications: state a `claim`, then `check` it.

Names load on first use, so that the pytest plugin costs other projects nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .checking import check
    from .claims import Claim, claim, mutant, pin
    from .constants import best_constant
    from .quantities import Comparison, always, exact, mean, probability
    from .rates import growth, sample_size
    from .results import Erratum, Result
    from .rounding import ceil, exceeds, floor
    from .samplers import Sampler, conditioned, each, estimated, sampled
    from .settings import afford

__all__ = [
    "Claim",
    "Comparison",
    "Erratum",
    "Result",
    "Sampler",
    "afford",
    "always",
    "best_constant",
    "ceil",
    "check",
    "claim",
    "conditioned",
    "each",
    "estimated",
    "exact",
    "exceeds",
    "floor",
    "growth",
    "mean",
    "mutant",
    "pin",
    "probability",
    "sample_size",
    "sampled",
]
_HOMES = "claims rounding settings samplers quantities results rates checking constants"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in __all__:
            for home in _HOMES.split():
                if name in vars(module := import_module(f".{home}", __name__)):
                    return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

"""How hard a check tries, and how its random streams derive from the seed.

Budgets count work, never seconds. One unit is one random number drawn and used, about 20 ns.
"""

import hashlib
import secrets
from contextvars import ContextVar
from dataclasses import dataclass, replace

from .errors import UsageError

DECIDE_LEVEL = 1e-3
CONFIRM_LEVEL = 1e-10
CONFIRMATIONS = 10
ENOUGH_CASES = 5
QUICK_SEED = 0


@dataclass(frozen=True)
class Budget:
    cases: int  # most cases that the search draws
    search: float  # work for drawing and probing them
    closest: int  # cases decided because they come closest to the bound
    spread: int  # other cases decided
    decide: float  # work for deciding all of those
    reserve: float  # extra work for a case that leans the wrong way, or to reach five cases
    confirm: float  # work for one confirmation

    @property
    def largest_trial(self) -> float:
        """A costlier trial leaves too few trials to decide anything."""
        return self.decide / 40


PROFILES = {
    "quick": Budget(900, 2.4e7, 4, 8, 2e7, 3e8, 4e8),
    "nightly": Budget(8000, 2.4e8, 10, 20, 2e8, 2e9, 4e9),
}


@dataclass(frozen=True)
class Settings:
    seed: int
    profile: str = "quick"
    effort: float = 1.0
    pinned: bool = True
    shrink: bool = True
    case: str | None = None  # replay this case alone
    confirmations: int = CONFIRMATIONS  # those left, when a run checks a claim several times

    def __post_init__(self) -> None:
        if self.profile not in PROFILES:
            raise UsageError(f"profile must be quick or nightly, got {self.profile!r}")
        if not 0 < self.effort < float("inf"):
            raise UsageError(f"effort must be a positive number, got {self.effort!r}")

    def budget(self, claim_effort: float) -> Budget:
        """The profile's budget with more or less search and more or fewer trials."""
        base, effort = PROFILES[self.profile], self.effort * claim_effort
        return replace(
            base,
            cases=max(20, round(base.cases * effort)),
            search=base.search * effort,
            decide=base.decide * effort,
            reserve=base.reserve * max(1, effort),
            confirm=base.confirm * max(1, effort),
        )


def choose_seed(seed: int | None, profile: str) -> int:
    if seed is not None:
        return int(seed)
    return QUICK_SEED if profile == "quick" else secrets.randbits(32)


def derive(*parts: object) -> int:
    """A 128-bit seed that is the same in every process."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=16).digest())


class TooCostly(Exception):
    """The case asks for more work than the profile allows."""


@dataclass
class Allowance:
    limit: float
    spent: float = 0.0


allowance: ContextVar[Allowance] = ContextVar("allowance")


def afford(work: float) -> None:
    """Declare, inside a claim, the work that its next lines take to set up or compute a case.

    The search is charged for it. Past the profile's limit the case ends here, as `too_costly`.
    """
    current = allowance.get(Allowance(float("inf")))
    if current.spent + work > current.limit:
        raise TooCostly
    current.spent += work

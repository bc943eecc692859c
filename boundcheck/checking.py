"""`check`, which every front end calls."""

import os
from collections.abc import Sequence
from dataclasses import replace

from . import store as counterexamples
from .cases import Cases
from .claims import Claim
from .deciding import Decision
from .display import parameters, replay_command
from .errors import UsageError, explain
from .results import Result
from .settings import Settings, choose_seed


def check(
    claim: Claim,
    *,
    seed: int | None = None,
    profile: str = "quick",
    effort: float = 1,
    pinned: bool = True,
    store: str | os.PathLike[str] | None = counterexamples.DEFAULT,
) -> Result:
    """Check a claim. A mistake in it gives the verdict `error`, not an exception.

    The quick profile has a fixed default seed and the nightly one draws a new seed. Counterexamples
    are kept in the folder `store` and tried first. With `pinned=False, store=None` the search has
    to find them alone.
    """
    if not isinstance(claim, Claim):
        raise UsageError(f"check takes a function decorated with @claim(...), got {claim!r}")
    settings = Settings(choose_seed(seed, profile), profile, effort, pinned)
    result = examine(claim, settings, counterexamples.load(store, claim.id))
    counterexamples.save(store, result)
    return result


def examine(claim: Claim, settings: Settings, stored: Sequence[str] = ()) -> Result:
    """`check` as a pure function."""
    run = Decision(Cases(claim, settings))
    try:
        result = run.replay(settings.case) if settings.case else run.everything(stored)
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        message = explain(error, claim.file)
        if (culprit := run.cases.current) and culprit.params:
            message += f", in the case {parameters(culprit.shown)}"
        result = claim.result("error", message=message, confirmations=run.confirmations)
    return replace(result, replay=replay_command(claim, settings, result))
